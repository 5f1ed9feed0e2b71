"""Ties between tests: which are equally best at some rows, and every tree that choosing among them gives."""

import math
from collections.abc import Iterator
from dataclasses import dataclass, field, replace
from functools import cached_property
from itertools import islice, product
from typing import NamedTuple

import numpy as np

from gaintree.errors import GaintreeError
from gaintree.learning.learner import learn_with_steps
from gaintree.learning.prune.validation import row_weights
from gaintree.learning.trace.steps import ColumnStep, NodeStep
from gaintree.model.arrays import Model, Reason
from gaintree.model.build import arrivals
from gaintree.model.splits import Routing, Split, SplitKind
from gaintree.model.structure import Decision, Leaf, Structure
from gaintree.model.tallies import SplitScore
from gaintree.settings import Settings
from gaintree.table.table import Table

MOST_FORKS = 1000
"""The different sets of rows that may have to be scored, over all the trees."""
_MOST_DEPTH = 100


def best_tests(step: NodeStep, criterion: str) -> list[SplitScore]:
    """Those that are equally best, the learner's own first. Cuts of one attribute may tie too."""
    if step.winner is None:
        return []
    columns = (step.columns[at] for at in (step.winner, *step.tied))
    return [test for column in columns for test in best_candidates(column, criterion)]


def best_candidates(column: ColumnStep, criterion: str) -> list[SplitScore]:
    """An attribute's best test, and its others that score the same."""
    assert column.best is not None
    own = column.candidates[column.best]
    # An attribute's thresholds are compared by gain, so those that tie may still differ in ratio.
    return [own] + [
        rival
        for rival in (column.candidates[at] for at in column.tied)
        if math.isclose(rival.score(criterion), own.score(criterion), rel_tol=1e-9, abs_tol=1e-12)
    ]


def one_step(
    table: Table, settings: Settings, rows: np.ndarray, weights: np.ndarray | None, depth: int
) -> tuple[NodeStep, Model]:
    """What the learner makes of these rows when it may ask one question."""
    own = table.take(rows) if weights is None else replace(table.take(rows), weights=weights)
    has_room = settings.max_depth is None or depth < settings.max_depth
    min_leaf = settings.least_leaf(float(row_weights(table).sum()))
    limits = replace(settings, prune="none", cp=None, max_leaves=None, given=None, min_leaf=min_leaf)
    steps = learn_with_steps(own, replace(limits, max_depth=int(has_room)), n_recorded=1, n_jobs=1)
    return steps.nodes[0], steps.grown


class Way(NamedTuple):
    """One of the best tests at some rows, and what each of its branches that has rows leads to."""

    split: Split
    branches: tuple["Fork", ...]

    @property
    def n_trees(self) -> int:
        return math.prod(branch.n_trees for branch in self.branches)


@dataclass(eq=False)
class Fork:
    """Some rows, and every way on from them. Paths that come to the same rows share one."""

    rows: np.ndarray
    stump: Model
    """Its root has these rows' answer and, if they are a leaf, the reason."""
    ways: list[Way] = field(default_factory=list)

    @cached_property
    def n_trees(self) -> int:
        return sum(way.n_trees for way in self.ways) or 1

    @cached_property
    def sizes(self) -> tuple[int, int]:
        """The fewest leaves of its trees, and the most. Empty branches count."""
        ranges = [
            np.sum([branch.sizes for branch in way.branches], axis=0) + self._n_empty(way)
            for way in self.ways
        ] or [(1, 1)]
        return int(min(low for low, _ in ranges)), int(max(high for _, high in ranges))

    def structures(self, most: int) -> Iterator[Structure]:
        """Its trees, the learner's own first. Past the first `most`, some may be left out."""
        if not self.ways:
            yield Leaf(reason=Reason(self.stump.nodes.reason[0]))
        for way in self.ways:
            below = (list(islice(branch.structures(most), most)) for branch in way.branches)
            yield from (Decision(way.split, branches) for branches in product(*below))

    def _n_empty(self, way: Way) -> int:
        if way.split.kind != SplitKind.MULTIWAY:
            return 0
        return len(self.stump.schema.columns[way.split.column].categories) - len(way.branches)


def explore_ties(table: Table, settings: Settings) -> Fork:
    """Follow every test that ties for best, at every node. A tie between classes makes no further tree."""
    forks: dict[tuple[bytes, bytes, int], Fork] = {}

    def fork_at(rows: np.ndarray, weights: np.ndarray, depth: int) -> Fork:
        key = rows.tobytes(), weights.round(12).tobytes(), 0 if settings.max_depth is None else depth
        if key in forks:
            return forks[key]
        if len(forks) >= MOST_FORKS or depth > _MOST_DEPTH:
            raise GaintreeError("ties.too many", most=MOST_FORKS)
        step, stump = one_step(table, settings, rows, weights, depth)
        fork = forks[key] = Fork(rows, stump)
        own = replace(table.take(rows), weights=weights)
        for score in best_tests(step, settings.criterion):
            assert score.split is not None
            leaves = Decision(score.split, (Leaf(),) * score.split.n_branches)
            top, *parts = arrivals(leaves, own, Routing.of(settings))
            assert isinstance(top.node, Decision)
            branches = []
            for part in parts:
                assert part.weights is not None
                order = np.argsort(part.rows)
                branches.append(fork_at(rows[part.rows[order]], part.weights[order], depth + 1))
            fork.ways.append(Way(top.node.split, tuple(branches)))
        return fork

    return fork_at(np.arange(table.n_rows), row_weights(table), 0)
