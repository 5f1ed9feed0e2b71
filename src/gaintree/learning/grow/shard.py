"""One process's part in growing a tree: some of the columns (on one machine, all) for every row.

The `Coordinator` steers it a step at a time through the large nodes, which its threads share by column,
and leaves it the rest to finish.
"""

from collections.abc import Callable, Collection

import numpy as np

from gaintree.learning.grow.coded_columns import code_features
from gaintree.learning.grow.features import features_of, many_valued, precedence
from gaintree.learning.grow.frontier import Segment, Task, Waiting
from gaintree.learning.grow.limits import Allowance
from gaintree.learning.grow.stepper import Stepper
from gaintree.learning.grow.subtrees import Subtrees, SubtreeThreads
from gaintree.learning.grow.team import Choice, Divided, Division, Growth, Opened, Placing
from gaintree.learning.grow.workspace import blank_grower, column_scratch, make_room, node_scratch, shelves
from gaintree.learning.kernels.grower import grow
from gaintree.learning.kernels.grower_state import (
    COUNT,
    DEPTH,
    FOUND,
    GAP_COUNT,
    HIGHEST,
    JOB,
    JOB_NODE,
    LOWEST,
    MOST_COMPLEXITY,
    PLAIN,
    SHARE,
    START,
    UNPLACED,
)
from gaintree.model.arrays import starts
from gaintree.model.records import COLUMN, FALLBACK, FIRST_ROUTE, MULTIWAY, N_ROUTES, RIGHT, no_records
from gaintree.runtime.threads import ranges, share_out, side_by_side
from gaintree.settings import Settings
from gaintree.table.table import Table

_CELLS_FOR_A_THREAD = 50_000
_CELLS_WORTH_SHARING = 300_000
_FEW_CATEGORIES, _SUMS_LIKE_A_CELL = 8, 16


def _row_effort(s: Stepper) -> float:
    """What a row costs, in cells of a list. A cell of a histogram costs less, unless it has many subsets."""
    is_nominal, n_values = s.is_nominal[s.n_lists :], s.n_values[s.n_lists :]
    n_light = np.count_nonzero(is_nominal * n_values <= _FEW_CATEGORIES)
    return s.n_columns - n_light * max(0.0, 1 - max(s.n_classes, 2) / _SUMS_LIKE_A_CELL)


class Shard:
    """A `Team` of threads."""

    batch_size = 1

    def __init__(
        self,
        table: Table,
        settings: Settings,
        n_threads: int,
        *,
        n_trees: int = 1,
        columns: list[int] | None = None,
        binned: Collection[int] | None = None,
    ) -> None:
        assert table.target is not None
        self.schema, self.settings = table.schema, settings
        features = features_of(
            table, settings, list(range(len(table.columns))) if columns is None else columns
        )
        cells, n_classes = table.n_rows * max(len(features), 1), len(table.schema.target.categories)
        self.compiled = grow.pays_to_compile(cells * n_trees)
        coded = code_features(
            features,
            table.target if n_classes else np.zeros(table.n_rows, np.int32),
            n_classes,
            n_threads=min(n_threads, 1 + cells // _CELLS_WORTH_SHARING),
            compiled=self.compiled,
            drops_infinity=settings.uses_surrogates,
            binned=binned,
        )
        self.features, self.binned = coded.features, coded.binned
        self.whole: Segment | None = Segment(
            coded.rows, coded.lists, table.weights, None if n_classes else table.target
        )
        s = blank_grower(settings, n_classes, self.compiled).fork(**coded.fields, n_rows=table.n_rows)
        s.order = np.argsort(precedence(self.schema, settings)[self.features])
        signs = dict(settings.monotone)
        s.directions = np.array([signs.get(feature, 0) for feature in self.features.tolist()], np.int64)
        s.is_monotone, s.event = bool(signs), settings.event or 0
        # A monotone column that stood in for another could send a row either way as it rose.
        s.may_be_surrogate = ((self.features < len(table.columns)) & (s.directions == 0)).astype(np.int64)
        s.most_values = int(s.n_values.max(initial=2))
        s.most_children = (
            int((s.n_values * s.is_nominal).max(initial=2)) if s.category_kind == MULTIWAY else 2
        )
        s.last_list, s.last_binned = s.n_lists, s.n_binned
        self.n_threads = min(n_threads, 1 + int(s.n_rows * _row_effort(s)) // _CELLS_FOR_A_THREAD)
        self.spreads = not settings.uses_surrogates and (columns is not None or bool(s.has_gaps.any()))
        self.scratch = [column_scratch(s) for _ in range(self.n_threads)]
        self.lead = s.fork(**node_scratch(s), **self.scratch[0])
        self.spare_lists: np.ndarray | None = None

    def start_tree(self, growth: Growth) -> int:
        whole, sample, s = self.whole, growth.sample, self.lead
        assert whole is not None
        self.growth, self.in_hand, n_rows = growth, -1, len(whole.rows)
        s.alpha, s.spares_surrogates = growth.alpha, growth.spares_surrogates
        s.min_leaf = self.settings.least_leaf(growth.weight)
        s.min_split = float(max(self.settings.min_split, 2 * s.min_leaf))
        s.many_valued = many_valued(self.schema, self.settings, growth.weight)[self.features]
        weights = sample if sample is not None and sample.dtype != bool else whole.weights
        segment = Segment(
            whole.rows if growth.is_last else whole.rows.copy(),
            whole.lists if growth.is_last else self._copy_lists(whole.lists),
            np.array(weights) if weights is not None else np.empty(n_rows) if self.spreads else None,
            None if whole.targets is None else np.array(whole.targets),
        )
        if growth.is_last:
            self.whole = self.spare_lists = None
        job = np.zeros((1, JOB))
        job[0, [COUNT, PLAIN, MOST_COMPLEXITY]] = n_rows, weights is None, np.inf
        job[0, [LOWEST, HIGHEST]] = -np.inf, np.inf
        if sample is not None:
            job[0, COUNT] = np.count_nonzero(sample)
            self._regroup(segment, sample == 0, 2, weights is None)
        self.waiting = Waiting(Task(segment, job))
        return int(job[0, COUNT])

    def start_subtrees(self, growth: Growth, jobs: np.ndarray) -> list[int]:
        """Start the nodes that another shard gave up, whose rows are this table's in turn. Returns them."""
        self.start_tree(growth)
        sizes = jobs[:, COUNT].astype(np.int64)
        root, jobs = self.waiting.open(0), jobs.copy()
        groups = np.repeat(np.arange(len(jobs)), sizes)
        self._regroup(root.segment, groups, max(len(jobs), 2), bool(root.jobs[0, PLAIN]))
        jobs[:, JOB_NODE], jobs[:, START] = np.arange(len(jobs)), starts(sizes)[:-1]
        jobs[:, PLAIN] = np.maximum(jobs[:, PLAIN], root.jobs[0, PLAIN])
        self.waiting = Waiting(Task(root.segment, jobs))
        return list(range(len(jobs)))

    def give_up(self, node: int) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
        """A node's job, rows and weights, for it to be grown elsewhere."""
        self.take_up(node)
        return self.waiting.close(node).jobs[0], *self.rows_in_hand()

    def steers(self, count: int, weight: float, depth: int) -> bool:
        is_large = count * len(self.features) >= _CELLS_WORTH_SHARING
        return is_large and weight * self.n_threads > 1.5 * self.growth.weight

    def score(self, nodes: list[int]) -> list[Opened]:
        results = []
        for node in nodes:
            is_leaf = self.take_up(node)
            if not is_leaf:
                self._by_columns(Stepper.score_columns)
                self.is_scored = True
            results.append(self.opened(is_leaf))
        return results

    def opened(self, is_leaf: bool) -> Opened:
        """The node in hand, as scored so far."""
        s = self.lead
        found = None if is_leaf else s.found.reshape(-1, FOUND).copy()
        tolerances = s.tolerance, s.relative_tolerance
        return Opened(s.nodes[0].copy(), s.counts[: s.n_counts].copy(), tolerances, self.features, found)

    def drop(self, nodes: list[int]) -> None:
        for node in nodes:
            self.waiting.close(node)

    def describe(self, choices: list[Choice]) -> list[Placing]:
        results, s = [], self.lead
        for choice in choices:
            self.take_up(choice.node)
            s.column = self._column_of(choice.feature)
            if s.is_nominal[s.column] and not self.is_scored:
                s.score_column()
            s.found.reshape(-1, FOUND)[s.column] = choice.found
            s.n_splits = s.n_routes = 0
            wants_surrogates = s.record_split()
            branches = s.branches[: s.count].astype(np.min_scalar_type(s.n_branches + 1))
            results.append(Placing(*self._split_at(0), s.n_branches, branches, wants_surrogates))
        return results

    def find_surrogates(self, divisions: list[Division]) -> list[list[Placing]]:
        results, s = [], self.lead
        for division in divisions:
            self._weigh(division)
            s.column, s.n_splits, s.n_routes = self._column_of(division.feature), 0, 0
            self._by_columns(Stepper.score_surrogates)
            unplaced, surrogates = np.flatnonzero(division.branches == UNPLACED), []
            for at in range(s.add_surrogates()):
                s.n_splits = at + 1
                if len(unplaced):
                    s.place_by_last_split()
                surrogates.append(Placing(*self._split_at(at), 2, s.branches[unplaced].astype(np.int8)))
                s.branches[unplaced] = UNPLACED
            results.append(surrogates)
        return results

    def divide(self, divisions: list[Division]) -> list[Divided]:
        results, s = [], self.lead
        for division in divisions:
            self._weigh(division)
            if division.by_surrogates is not None:
                s.branches[: s.count][division.branches == UNPLACED] = division.by_surrogates
            s.n_jobs, s.n_nodes = 0, division.first_child
            self._move(s)
            jobs = s.jobs[np.argsort(s.jobs[: s.n_jobs, JOB_NODE])]
            children = Task(self.waiting.close(division.node).segment, jobs)
            self.waiting.add(division.first_child, children)
            weights = s.group_weights[: len(jobs)] + jobs[:, SHARE] * s.group_weights[len(jobs)]
            sizes = list(zip(children.sizes.astype(np.int64).tolist(), weights.tolist(), strict=True))
            results.append(Divided(s.nodes[0, RIGHT], s.nodes[0, FALLBACK], sizes))
        return results

    def finish(self, nodes: list[int], allowance: Allowance) -> list[Subtrees]:
        tasks, s = list(self.waiting.dealt(nodes, self.n_threads)), self.lead
        Segment.take_from(s)
        s = s.fork(**no_records()._asdict(), n_nodes=0, n_splits=0, n_counts=0, n_routes=0, n_jobs=0)
        others = (s.fork(**node_scratch(s), **scratch) for scratch in self.scratch[1:])
        growers = [each.fork(**shelves(s)) for each in (s, *others)]
        threads = SubtreeThreads(growers, self.spreads, self.growth.activity, allowance)
        subtrees = threads.finish(tasks, self.growth.weight)
        self.compiled = self.lead.compiled = any(grower.compiled for grower in growers)
        if self.growth.is_last:
            del self.lead, self.scratch  # With them go the coded columns.
        for records in subtrees.records:
            records.splits[:, COLUMN] = self.features[records.splits[:, COLUMN].astype(np.int64)]
        return [subtrees]

    def take_up(self, node: int) -> bool:
        """Make a node the one in hand. Returns whether it is a leaf whatever its columns hold."""
        s = self.lead
        if node != self.in_hand:
            task = self.waiting.open(node)
            task.segment.hand_to(s)
            s.job[:], s.job[JOB_NODE] = task.jobs[0], 0
            s.n_nodes = s.n_splits = s.n_counts = s.n_routes = s.n_jobs = 0
            make_room(s, 1)
            self.is_leaf = s.open_node()
            task.jobs[0, [START, COUNT, GAP_COUNT, PLAIN]] = s.start, s.count, 0, s.plain
            self.in_hand, self.is_scored, self.is_weighed = node, False, False
        return self.is_leaf

    def rows_in_hand(self) -> tuple[np.ndarray, np.ndarray]:
        """By place: each row's position in the table, and its weight."""
        s = self.lead
        stretch = slice(s.start, s.start + s.count)
        return s.rows[stretch] >> s.label_bits, np.ones(s.count) if s.plain else s.weights[stretch].copy()

    def _column_of(self, feature: int) -> int:
        found = np.flatnonzero(self.features == feature)
        return int(found[0]) if len(found) else -1

    def _split_at(self, at: int) -> tuple[np.ndarray, np.ndarray]:
        """A split's record, naming its feature, and its routes."""
        record = self.lead.splits[at].copy()
        record[COLUMN], first = self.features[int(record[COLUMN])], int(record[FIRST_ROUTE])
        return record, self.lead.routes[first : first + int(record[N_ROUTES])].copy()

    def _weigh(self, division: Division) -> None:
        s = self.lead
        self.take_up(division.node)
        if not self.is_weighed:
            self._widen(division.n_branches)
            s.n_branches, s.branches[: s.count] = division.n_branches, division.branches
            s.weigh_branches()
            self.is_weighed = True

    def _widen(self, n_branches: int) -> None:
        """Make room for more branches than any column here has: another shard's may have more."""
        s = self.lead
        if n_branches <= s.most_children:
            return
        s.most_children = n_branches
        s.group_sizes, s.group_starts, s.group_weights = (np.empty(n_branches + 2, kind) for kind in "qqd")
        for scratch in self.scratch:
            scratch["group_cursors"] = np.empty(n_branches + 2, np.int64)
        s.group_cursors = self.scratch[0]["group_cursors"]
        s.make_room("jobs", n_branches)

    def _parts(self, s: Stepper) -> list[Stepper]:
        """The node in hand for each thread, with its share of the columns. The first has the fewest lists."""
        n_parts = self.n_threads if s.count * s.n_columns >= _CELLS_FOR_A_THREAD else 1
        shares = zip(
            self.scratch, ranges(s.n_lists, n_parts), ranges(s.n_binned, n_parts)[::-1], strict=False
        )
        return [
            s.fork(**scratch, first_list=first, last_list=last, first_binned=bins[0], last_binned=bins[1])
            for scratch, (first, last), bins in shares
        ]

    def _by_columns(self, step: Callable[[Stepper], None]) -> None:
        side_by_side(step, self._parts(self.lead))

    def _move(self, s: Stepper) -> None:
        s.plan_moves()
        parts = self._parts(s) if s.n_lists and s.job[DEPTH] + 1 < s.max_depth else []

        def move(thread: int) -> None:
            if thread == 0:
                s.move_rows()
            if parts:
                parts[thread].move_lists()

        side_by_side(move, range(max(len(parts), 1)))

    def _copy_lists(self, lists: np.ndarray) -> np.ndarray:
        copy = self.spare_lists = np.empty_like(lists) if self.spare_lists is None else self.spare_lists
        parts = [slice(*part) for part in ranges(len(lists), self.n_threads)]
        share_out(lambda part: np.copyto(copy[part], lists[part]), parts, self.n_threads)
        return copy

    def _regroup(self, segment: Segment, groups: np.ndarray, n_groups: int, is_plain: bool) -> None:
        """Put each group of rows together, as a split would, so that the lists need no second sort."""
        self.lead.n_nodes = self.lead.n_jobs = 0
        self._widen(n_groups)
        make_room(self.lead, 1)
        s = self.lead.fork(node=0, start=0, count=len(groups), plain=is_plain, n_branches=n_groups)
        segment.hand_to(s)
        s.job[:], s.branches[:], s.uses_surrogates, s.max_depth = 0.0, groups, False, 2
        s.is_monotone = False
        s.weigh_branches()
        self._move(s)
