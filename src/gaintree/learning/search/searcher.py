"""The Python side of the kernel: room for one search, and its steps as methods."""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from gaintree.learning.search import search_tasks as tasks
from gaintree.learning.search.bins import Binned
from gaintree.learning.search.code_histogram import LANES
from gaintree.learning.search.column_pairs import best_paired
from gaintree.learning.search.goal import Goal, by_class
from gaintree.learning.search.new_rows import FAR, MODULUS, WHOLE
from gaintree.learning.search.objective import SMOOTHING, objective_fields
from gaintree.learning.search.search_state import MOST_CODES, N_RESERVED, NO_CHILD, OPENING, ROOT, Search
from gaintree.learning.search.sparse_cells import find_usual_codes
from gaintree.learning.search.workspaces import SET_ASIDE, divided, with_workspace
from gaintree.model.arrays import starts
from gaintree.runtime.threads import share_out

LEAST_ROWS = 3
"""In a leaf, unless the table is tiny."""
_NOISY_ROWS, _MOST_NOISY_ROWS = 1.5, 75
"""Where numbers are all noise, a side is small under 1.5 times the root of the table's rows, or else 75.

Such a side may be built round an outlier, and answer with it. Less noise asks for fewer rows in proportion.
"""
N_PASSES, N_RIVALS = 2, 2
CATEGORY_CHARGE = 0.7
"""In units of the noise. By chance alone, the best subset gains about 2/π of it for each category."""
CLASS_NOISE = 0.35
"""What one more free choice takes off the loss of two classes, by chance alone."""
_ROWS_FOR_A_CANDIDATE, _FEWEST_CANDIDATES, _MOST_CANDIDATES = 500, 3, 30
"""The more real rows there are, the closer to them the new ones keep."""
_GUIDE_LEAVES = 1024
WIDE = 32
"""A table with more columns has them shortlisted, as a small tree can test only a few."""
_MOST_OPENING_COLUMNS, _OPENING_ROWS, _BEST_PAIRED = 300, 2000, 8


class NewRows(NamedTuple):
    codes: np.ndarray
    amounts: np.ndarray
    noise: float
    """The variance that the guide could not explain."""


class Snapshot(NamedTuple):
    """The fields of a `Search` that hold one tree, for its own nodes only. `found_tree` reads it."""

    child: np.ndarray
    column: np.ndarray
    sides: np.ndarray
    prices: np.ndarray
    n_codes: np.ndarray
    root: int

    @classmethod
    def of(cls, s: Search, nodes: np.ndarray) -> "Snapshot":
        kept = np.sort(nodes)
        child = np.where(s.child[kept] == NO_CHILD, NO_CHILD, kept.searchsorted(s.child[kept]))
        return cls(
            child, s.column[kept], s.sides[kept], s.prices[kept], s.n_codes, int(kept.searchsorted(ROOT))
        )


class Leaves(NamedTuple):
    """The `LeafRecords` of one tree."""

    sums: np.ndarray
    prices: np.ndarray
    of_held: np.ndarray
    columns: np.ndarray
    """Those that the tree tests."""
    snapshot: Snapshot


class Searcher:
    """Learns from the sample's rows by `weights`, and from new rows whose codes follow them."""

    def __init__(
        self,
        goal: Goal,
        binned: Binned,
        weights: np.ndarray,
        new_codes: np.ndarray,
        most_leaves: int,
        seed: int,
    ) -> None:
        self.goal, self.columns, width = goal, binned.columns, goal.width
        n_real, n_columns = binned.codes.shape
        n_rows = n_real + len(new_codes)
        n_nodes = N_RESERVED + 2 * (max(3 * most_leaves + 4, _GUIDE_LEAVES) + SET_ASIDE)
        first_bin, taught = starts(binned.n_codes), np.flatnonzero(weights).astype(np.int32)
        # Uneven weights are worth fewer rows than there are. They are scaled to add up to that number.
        weights = weights / weights.max()
        weights *= weights.sum() / (weights * weights).sum()
        self.weight = float(weights.sum())
        self.means = np.einsum("r,rs->s", weights, goal.truths) / self.weight
        of_nodes = ("child", "parent", "column", "start", "count", "depth")
        shared = Search(
            **objective_fields(goal.settings, None if goal.is_regression else by_class(self.means)),
            n_columns=n_columns,
            n_codes=binned.n_codes,
            is_nominal=binned.is_nominal,
            n_real=n_real,
            n_rows=n_rows,
            codes=np.concatenate([binned.codes, new_codes]),
            amounts=np.zeros((n_rows + LANES, width)),
            n_taught=len(taught),
            taught=taught,
            truths=goal.truths,
            labels=goal.labels,
            n_labelled=goal.n_labelled,
            weights=weights,
            max_depth=goal.max_depth,
            rows=np.empty(n_rows, np.int32),
            **{name: np.zeros(n_nodes, np.int64) for name in of_nodes},
            **{name: np.zeros(n_nodes) for name in ("charge", "loss", "gain", "polished_at")},
            **{name: np.empty((n_nodes, width)) for name in ("sums", "prices")},
            sides=np.empty((n_nodes, MOST_CODES), np.uint8),
            tried=np.arange(n_columns),
            n_searched=n_columns,
            importances=np.zeros(n_columns),
            first_bin=first_bin,
            differences=np.empty((n_rows, 2)),
            random=1 + (seed + 1) * 1_103_515_245 % (MODULUS - 1),
            n_passes=1,
        )
        self.s = with_workspace(shared, np.arange(n_nodes - 2, N_RESERVED - 1, -2))
        np.multiply(goal.truths, weights[:, None], out=self.s.amounts[:n_real])

    def run(self, task: int, size: int = 0) -> int:
        self.s.task, self.s.size = task, size
        return self.goal.kernel(self.s, self.goal.compiled)

    def make_rows(self) -> None:
        s = self.s
        s.code_lengths = np.where(s.is_nominal, FAR, 256 // np.maximum(s.n_codes - 2, 1)).astype(np.int32)
        s.n_candidates = min(max(s.n_taught // _ROWS_FOR_A_CANDIDATE, _FEWEST_CANDIDATES), _MOST_CANDIDATES)
        s.similar, s.ways = np.empty((2, s.n_rows), np.int32)
        s.share_below, s.at_place = np.empty(MOST_CODES + 1), np.empty(WHOLE, np.int64)
        self.run(tasks.MAKE_ROWS)

    def find_opening(self) -> None:
        """Its work grows as the square of the columns, so a wide table halves only the likeliest."""
        s, count = self.s, min(self.s.n_taught, _OPENING_ROWS)
        if s.n_columns > _MOST_OPENING_COLUMNS:
            return
        rows = s.taught[np.arange(count) * s.n_taught // count]
        s.rows[:count], s.count[ROOT], s.n_halved = rows, count, s.n_columns
        if s.n_columns > WIDE:
            targets = s.truths[rows, 1] if s.is_regression else s.labels[rows]
            best, rest = np.split(best_paired(s.codes[rows], targets, s.is_regression), [_BEST_PAIRED])
            # Three or more categories can be halved in several ways, and only one of them was judged.
            is_open = (s.is_nominal[rest] > 0) & (s.n_codes[rest] > 3)
            s.tried[:] = np.concatenate([best, rest[is_open], rest[~is_open]])
            s.n_halved = min(len(best) + int(is_open.sum()), WIDE)
        s.least_weight, s.category_charge = min(LEAST_ROWS, self.weight / 20), 1.0
        self.run(tasks.FIND_OPENING)

    def shortlist_columns(self, count: int) -> None:
        """From here on, trees test only so many columns: those that the guide's forest relied on most."""
        s = self.s
        if count < s.n_columns:
            if s.has_opening:
                s.importances[s.column[OPENING]] = np.inf
            s.tried[:], s.n_searched = np.argsort(-s.importances, kind="stable"), count

    def take_in(self, new: NewRows, most_share: float) -> None:
        """Put the real and the new rows at the root. Together they weigh what the real ones did."""
        s, n_new = self.s, len(new.amounts)
        share = min(most_share, n_new / (n_new + s.n_taught))
        np.multiply(s.truths, (s.weights * (1 - share))[:, None], out=s.amounts[: s.n_real])
        s.amounts[s.n_real : s.n_rows] = new.amounts * (share * self.weight / new.amounts[:, 0].sum())
        s.count[ROOT] = s.n_taught + n_new
        s.rows[: s.count[ROOT]] = np.concatenate([np.sort(s.taught), np.arange(s.n_real, s.n_rows)])
        s.least_weight, s.fewest_real = (
            min(LEAST_ROWS, self.weight / 20),
            min(LEAST_ROWS, 1 + s.n_taught // 50),
        )
        if s.is_regression:
            noisy_rows = new.noise * min(_NOISY_ROWS * self.weight**0.5, _MOST_NOISY_ROWS)
            s.small_weight = min(noisy_rows, self.weight / 20)
            s.outlier_loss = float((s.weights * s.truths[:, 1] ** 2).max())
        s.min_leaf = self.goal.least_share * self.weight * (1 - share) * (1 - 1e-9)
        noise = new.noise if s.is_regression else CLASS_NOISE * (s.width - 1) ** 0.5
        s.category_charge = CATEGORY_CHARGE * noise
        find_usual_codes(s)
        if s.is_sparse:
            self.run(tasks.LIST_ENTRIES)
        if self.goal.settings.monotone:
            self._keep_order()

    def _keep_order(self) -> None:
        """The guide and the opening are free. The trees from here on are not."""
        s, settings, n_nodes = self.s, self.goal.settings, len(self.s.child)
        signs = dict(settings.monotone)
        s.is_monotone, s.smoothing = True, 0.0 if s.is_regression else SMOOTHING
        s.directions = np.array([signs.get(column, 0) for column in self.columns.tolist()], np.int64)
        levels = s.truths[:, 1] if s.is_regression else by_class(s.truths)[:, settings.event]
        s.outcomes, s.real_sums = s.weights * levels, np.zeros(2 * n_nodes)
        s.usual_level = float(s.outcomes.sum()) / self.weight
        s.code_sums = np.zeros(2 * MOST_CODES)
        s.facing, s.facing_across, s.facing_signs, s.unseen = np.zeros((4, n_nodes), np.int64)

    def descend(self, sizes: list[int], held: np.ndarray) -> list[Leaves]:
        """A tree of each of these rising sizes. The largest is grown, and each is shrunk to give the next."""
        s, trees = self.s, []
        s.held, s.n_held = held, len(held)
        self.run(tasks.GROW, sizes[-1])
        for size in reversed(sizes):
            n_leaves = self.run(tasks.SHRINK, size)
            s.leaf_sums, s.leaf_prices = np.zeros((2, n_leaves, s.width))
            s.leaf_of_held = np.empty(len(held), np.int64)
            self.run(tasks.RECORD)
            nodes = s.listed[: 2 * n_leaves - 1]
            columns = s.column[nodes[s.child[nodes] != NO_CHILD]]
            trees.append(Leaves(s.leaf_sums, s.leaf_prices, s.leaf_of_held, columns, Snapshot.of(s, nodes)))
        return trees[::-1]

    def search(self, size: int, count_threads: Callable[[], int]) -> None:
        """Leave in the state the best tree that can be found with at most so many leaves.

        `count_threads` tells how many are free at the moment, which changes only the time taken.
        """
        self.s.n_passes, self.s.n_rivals = N_PASSES, N_RIVALS
        self.run(tasks.GROW, 2 * size + 2)
        self.run(tasks.SHRINK, size + 1 + size // 3)
        self.run(tasks.SHRINK, size)
        level = np.array([ROOT])
        while len(level := level[self.s.child[level] != NO_CHILD]):
            # Under `monotone`, what a subtree may do depends on its neighbours.
            self._look_ahead(level, size, 1 if self.s.is_monotone else count_threads())
            children = self.s.child[level]
            level = (children[children != NO_CHILD, None] + [0, 1]).ravel()
        self.run(tasks.MOVE_LEAVES, size)

    def _look_ahead(self, nodes: np.ndarray, size: int, n_threads: int) -> None:
        """At nodes of one depth. They share no rows, so each can have a thread."""
        columns = self.s.tried.copy()
        with divided(self.s, min(n_threads, len(nodes)), 2 * size) as idle:

            def look_ahead(node: int) -> None:
                s = idle.pop()
                # Ties between columns go by this order, which the last node has changed.
                s.task, s.top, s.tried[:] = tasks.LOOK_AHEAD, node, columns
                self.goal.kernel(s, self.goal.compiled)
                idle.append(s)

            share_out(look_ahead, nodes[np.argsort(-self.s.count[nodes], kind="stable")].tolist(), len(idle))
