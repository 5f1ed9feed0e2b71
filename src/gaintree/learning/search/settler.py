"""From the search's tests on codes to tests on the table's own values, settled on every row.

Only the columns that the tree tests are read, and only through `Table.at_column`.
"""

from typing import NamedTuple

import numpy as np

from gaintree.learning.search.column_surveys import Neighbourhood, category_sizes, cells_of, neighbourhood
from gaintree.learning.search.goal import Goal
from gaintree.learning.search.round_numbers import roundest
from gaintree.learning.search.search_state import NO_CHILD, ROOT, Search
from gaintree.model.arrays import Reason
from gaintree.model.routing import branches_of
from gaintree.model.splits import Routing, Split, SplitKind
from gaintree.model.structure import Decision, Leaf, Structure
from gaintree.table.table import Table

LEAF = Leaf(reason=Reason.COMPLEXITY)
REACH = 1
"""How many bins a threshold may move either way."""
AS_GOOD = 1.84
"""Thresholds whose losses are this close are not told apart, and the roundest is taken.

That is about a 95% interval for where the change lies. In regression its unit is 4 times the variance nearby.
"""


class Found(NamedTuple):
    """A node of the tree that the search found. In a test of a number, side 0 takes the low values."""

    prices: np.ndarray
    column: int = -1
    sides: np.ndarray = np.empty(0, np.uint8)
    """For each code."""
    children: tuple["Found", ...] = ()

    @property
    def n_leaves(self) -> int:
        return sum(child.n_leaves for child in self.children) or 1


def found_tree(s: Search, columns: np.ndarray, node: int = ROOT) -> Found:
    """`columns` has the position in the table of each column that was searched."""
    if s.child[node] == NO_CHILD:
        return Found(s.prices[node].copy())
    column = int(s.column[node])
    sides = s.sides[node, : s.n_codes[column]]
    first = int(sides[0])
    children = tuple(found_tree(s, columns, s.child[node] + side) for side in (first, 1 - first))
    return Found(s.prices[node].copy(), int(columns[column]), sides ^ first, children)


def settle(found: Found, goal: Goal, table: Table) -> Structure:
    rows = np.arange(table.n_rows)
    moving = _Settler(goal, table, REACH)
    structure = moving.settled(found, rows)
    if not moving.n_lost:
        return structure
    # A threshold that moved may have left a leaf below it too small.
    staying = _Settler(goal, table, 0)
    other = staying.settled(found, rows)
    return other if staying.n_lost < moving.n_lost else structure


class _Settler:
    def __init__(self, goal: Goal, table: Table, reach: int) -> None:
        assert table.target is not None
        self.goal, self.table, self.targets, self.reach, self.n_lost = goal, table, table.target, reach, 0
        self.weights = np.ones(table.n_rows) if table.weights is None else table.weights
        self.least = max(goal.least_share * float(self.weights.sum()) * (1 - 1e-12), 1e-300)

    def settled(self, node: Found, rows: np.ndarray) -> Structure:
        # A threshold that moved above may have taken away the very rows that this test was for.
        if not node.children or not np.ptp(self.targets[rows]):
            return LEAF
        is_nominal = self.goal.binned.is_nominal[node.column]
        split, order = self._subset(node, rows) if is_nominal else self._threshold(node, rows)
        weights, is_second = self.weights[rows], np.zeros(len(rows), bool)
        if split is not None:
            is_second = branches_of(self.table, split, Routing.SIDES, rows) == 1
        second = float(weights[is_second].sum())
        first = float(weights[~is_second].sum())
        if split is None or min(first, second) < self.least:
            self.n_lost += 1
            return self.settled(node.children[order[second > first]], rows)
        parts = rows[~is_second], rows[is_second]
        branches = (self.settled(node.children[side], part) for side, part in zip(order, parts, strict=True))
        return Decision(split, tuple(branches))

    def _losses(self, node: Found, rows: np.ndarray) -> np.ndarray:
        """What each row would lose in a subtree, for a weight of 1."""
        if not node.children or not len(rows):
            return self.goal.losses(node.prices[None], 0, self.targets[rows])
        cells = self.table.at_column(node.column, cells_of, rows, node.column)
        losses, sides = np.empty(len(rows)), node.sides[self.goal.binned.code(node.column, cells)]
        for side, child in enumerate(node.children):
            taken = np.flatnonzero(sides == side)
            losses[taken] = self._losses(child, rows[taken])
        return losses

    def _subset(self, node: Found, rows: np.ndarray) -> "_Test":
        """Branch 0 lists its categories. Branch 1 takes the rest: the rare ones, or else the most weight."""
        codes = self.goal.binned.meanings[node.column]
        sizes, has_gaps = self.table.at_column(node.column, category_sizes, rows, node.column)
        sides = node.sides[codes]
        if len(taken := np.unique(sides[sizes > 0])) < 2:
            return _asking_for_gaps(node, taken)
        is_pooled = (np.bincount(codes)[codes] > 1) & (sizes > 0)
        rest = int(
            sides[is_pooled][0] if is_pooled.any() else sizes[sides == 1].sum() >= sizes[sides == 0].sum()
        )
        order = 1 - rest, rest
        groups = tuple(tuple(np.flatnonzero((sides == side) & (sizes > 0)).tolist()) for side in order)
        gap_side = int(node.sides[-1] == rest) if has_gaps else None
        split = Split(node.column, SplitKind.SUBSET, groups=groups, gap_side=gap_side, other_side=1)
        return split, order

    def _threshold(self, node: Found, rows: np.ndarray) -> "_Test":
        tops, n_low = self.goal.binned.meanings[node.column], int(np.argmax(node.sides[:-1]))
        edges = np.concatenate([[-np.inf], tops[:-1], [np.inf]])
        low, high = edges[max(n_low - self.reach, 0)], edges[min(n_low + self.reach, len(edges) - 1)]
        aim, gap_side = float(tops[n_low - 1]) if n_low else np.inf, int(node.sides[-1])
        near = self.table.at_column(node.column, neighbourhood, rows, node.column, low, aim, high, gap_side)
        if not all(near.sides_taken):
            return _asking_for_gaps(node, np.flatnonzero(near.sides_taken))
        values, costs = self._cuts(node, rows, near)
        # The run of cuts about the best that are as good as it. Cut i lies between values i and i + 1.
        best = int(np.argmin(costs))
        worse = np.flatnonzero(costs > costs[best] + AS_GOOD)
        first, last = worse[worse < best].max(initial=-1) + 1, worse[worse > best].min(initial=len(costs)) - 1
        column = self.table.schema.columns[node.column]
        threshold = roundest(column, float(values[first]), float(values[last + 1]), aim)
        at_most, below = (int(np.searchsorted(values, threshold, side)) - 1 for side in ("right", "left"))
        is_strict = at_most > last or (below >= first and costs[below] < costs[at_most])
        # Where no row is on the cut, a round date opens a period, as in "before 2018".
        is_strict |= below == at_most and column.kind != "number"
        kind = SplitKind.BELOW if is_strict else SplitKind.AT_MOST
        return Split(node.column, kind, threshold, gap_side=gap_side if near.has_gaps else None), (0, 1)

    def _cuts(self, node: Found, rows: np.ndarray, around: Neighbourhood) -> tuple[np.ndarray, np.ndarray]:
        """The values near the search's cut, and the loss of a cut between each two."""
        near = around.positions
        values, value_of_row = np.unique(around.cells, return_inverse=True)
        if len(values) == 2:
            return values, np.zeros(1)
        weights = self.weights[rows]
        first, second = (self._losses(child, rows[near]) for child in node.children)
        costs = np.bincount(value_of_row, weights[near] * (first - second)).cumsum()[:-1]
        if (scale := self.goal.scale) is not None:
            squares = weights[near] * (second + scale.applied(self.targets[rows[near]]) ** 2)
            costs /= 4 * max((squares.sum() + costs.min()) / weights[near].sum(), 1e-12)
        below = around.weight_before + np.bincount(value_of_row, weights[near]).cumsum()[:-1]
        needs = [self.least * child.n_leaves for child in node.children]
        is_allowed = (below >= needs[0]) & (weights.sum() - below >= needs[1])
        return values, np.where(is_allowed | (not is_allowed.any()), costs, np.inf)


_Test = tuple[Split | None, tuple[int, int]]
"""A split, or None if all rows go the first way; and the side of the search's test that each branch is."""


def _asking_for_gaps(node: Found, taken: np.ndarray) -> _Test:
    """For a test that sends all the known values one way. `taken` has that side, if any value is known."""
    gap_side = int(node.sides[-1])
    known = int(taken[0]) if len(taken) else 1 - gap_side
    split = None if known == gap_side else Split(node.column, SplitKind.IS_MISSING, gap_side=1)
    return split, (known, 1 - known)
