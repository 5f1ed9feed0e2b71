"""Growing the top of a tree a step at a time, so that threads or machines can share a node by column."""

from collections import deque
from typing import NamedTuple, Protocol

import numpy as np

from gaintree import progress
from gaintree.learning.features import as_column_splits, many_valued, precedence
from gaintree.learning.kernels.growing import CHOOSE, grow
from gaintree.learning.kernels.state import BOOK_SCORE, FOUND, GAIN, ONE_VALUE, STANDING, UNPLACED, Grower
from gaintree.learning.shard import Divided, Opened, Placing, Planting
from gaintree.learning.subtrees import Subtrees, joined
from gaintree.learning.workspace import blank_grower
from gaintree.model.records import (
    AGREEMENT,
    COLUMN,
    FALLBACK,
    FIRST_CHILD,
    FIRST_COUNT,
    FIRST_ROUTE,
    FIRST_SPLIT,
    IMPROVEMENT,
    N_CHILDREN,
    N_SPLITS,
    NODE,
    REASON,
    RIGHT,
    SCORE,
    SPLIT,
    WEIGHT,
    Records,
)
from gaintree.settings import Settings
from gaintree.table.schema import Schema


class Team(Protocol):
    """Whoever holds the columns: a `Shard`, which describes these methods, or a cluster of them."""

    schema: Schema
    settings: Settings
    compiled: bool
    batch_size: int

    def plant(self, planting: Planting) -> int: ...
    def steers(self, count: int, weight: float, depth: int) -> bool: ...
    def score(self, nodes: list[int]) -> list[Opened]: ...
    def describe(self, choices: list[tuple[int, int, np.ndarray]]) -> list[Placing]: ...
    def stand_ins(self, splits: list[tuple[int, int, np.ndarray]]) -> list[list[Placing]]: ...
    def divide(self, splits: list[tuple[int, int, np.ndarray, np.ndarray | None, int]]) -> list[Divided]: ...
    def drop(self, nodes: list[int]) -> None: ...
    def finish(self, nodes: list[int]) -> list[Subtrees]: ...


class Choice(NamedTuple):
    feature: int
    found: np.ndarray
    placing: Placing | None = None
    """Given only for a split that is not the feature's own best."""


class Trunk:
    def __init__(self, team: Team, planting: Planting) -> None:
        self.team, self.planting = team, planting
        self.turns = precedence(team.schema, team.settings)
        self.records: dict[int, np.ndarray] = {}
        self.counts: list[np.ndarray] = []
        self.placings: list[Placing] = []
        self.n_nodes, self.n_counts, self.n_routes = 1, 0, 0
        self.queue: deque[tuple[int, int]] = deque()
        self.left_over: list[int] = []

    def grow(self) -> Records:
        self._queue_up(0, self.team.plant(self.planting), self.planting.weight, 0)
        while self.queue:
            progress.report(self.planting.activity)
            self._split(dict(self.queue.popleft() for _ in range(min(len(self.queue), self.team.batch_size))))
        harvests = self.team.finish(self.left_over) if self.left_over else []
        records = joined(self._own_records() if self.records else None, harvests)
        as_column_splits(records.splits, self.team.schema, self.team.settings)
        return records

    def steers(self, node: int, count: int, weight: float, depth: int) -> bool:
        return self.team.steers(count, weight, depth)

    def choose(self, nodes: list[int]) -> list[tuple[Opened, Choice | None]]:
        """Score some nodes and choose their splits. A leaf's record says why it has none."""
        results = []
        for opened in self.team.score(nodes):
            judge = None if opened.found is None else self.judge(opened)
            results.append((opened, judge and self.choice_of(judge)))
        return results

    def judge(self, opened: Opened) -> Grower:
        """Compare the features. The result holds `found` for every feature, and the winner as `column`."""
        schema, settings = self.team.schema, self.team.settings
        found = np.zeros((len(self.turns), FOUND))
        found[:, STANDING], found[opened.features] = ONE_VALUE, opened.found
        judge = blank_grower(settings, 0).fork(
            task=CHOOSE,
            n_columns=len(found),
            order=np.argsort(self.turns),
            many_valued=many_valued(schema, settings, self.planting.weight),
            found=found,
            weight=float(opened.record[WEIGHT]),
            tolerance=opened.tolerances[0],
            relative_tolerance=opened.tolerances[1],
        )
        opened.record[REASON] = grow(judge, self.team.compiled)
        return judge

    @staticmethod
    def choice_of(judge: Grower) -> Choice | None:
        return None if judge.column < 0 else Choice(judge.column, judge.found[judge.column])

    def _queue_up(self, node: int, count: int, weight: float, depth: int) -> None:
        if self.steers(node, count, weight, depth):
            self.queue.append((node, depth))
        else:
            self.left_over.append(node)

    def _split(self, depths: dict[int, int]) -> None:
        choices: dict[int, Choice] = {}
        for node, (opened, choice) in zip(depths, self.choose(list(depths)), strict=True):
            self.records[node], opened.record[FIRST_COUNT] = opened.record, self.n_counts
            self.counts.append(opened.counts)
            self.n_counts += len(opened.counts)
            if choice:
                choices[node] = choice
        self.team.drop([node for node in depths if node not in choices])
        asked = [
            (node, choice.feature, choice.found) for node, choice in choices.items() if not choice.placing
        ]
        described = iter(self.team.describe(asked))
        splits = {node: choice.placing or next(described) for node, choice in choices.items()}
        wanting = [
            (node, choices[node].feature, s.branches) for node, s in splits.items() if s.wants_surrogates
        ]
        surrogates = {
            node: self._best(found)
            for (node, _, _), found in zip(wanting, self.team.stand_ins(wanting), strict=True)
        }
        orders = []
        for node, split in splits.items():
            stand_ins = surrogates.get(node, [])
            orders.append((node, split.n_branches, split.branches, _first_placement(stand_ins), self.n_nodes))
            self._record_split(self.records[node], choices[node].found, [split, *stand_ins])
        for (node, _, _, _, first), divided in zip(orders, self.team.divide(orders), strict=True):
            self.records[node][[RIGHT, FALLBACK]] = divided.right, divided.fallback
            for child, (count, weight) in enumerate(
                zip(divided.counts.tolist(), divided.weights.tolist(), strict=True)
            ):
                self._queue_up(first + child, int(count), weight, depths[node] + 1)

    def _best(self, surrogates: list[Placing]) -> list[Placing]:
        surrogates = sorted(
            surrogates, key=lambda s: (-s.record[AGREEMENT], self.turns[int(s.record[COLUMN])])
        )
        return surrogates[: self.team.settings.surrogates]

    def _record_split(self, record: np.ndarray, found: np.ndarray, placings: list[Placing]) -> None:
        record[[REASON, SCORE, IMPROVEMENT]] = 0, found[BOOK_SCORE], max(found[GAIN], 0.0)
        record[[FIRST_CHILD, N_CHILDREN]] = self.n_nodes, placings[0].n_branches
        record[[FIRST_SPLIT, N_SPLITS]] = len(self.placings), len(placings)
        self.n_nodes += placings[0].n_branches
        for placing in placings:
            placing.record[FIRST_ROUTE] = self.n_routes
            self.n_routes += len(placing.routes)
            self.placings.append(placing._replace(branches=np.empty(0)))

    def _own_records(self) -> Records:
        nodes = np.zeros((self.n_nodes, NODE))
        nodes[list(self.records)] = list(self.records.values())
        splits = np.array([placing.record for placing in self.placings]).reshape(-1, SPLIT)
        routes = np.concatenate([np.empty((0, 2)), *(placing.routes for placing in self.placings)])
        return Records(nodes, splits, np.concatenate(self.counts), routes)


def _first_placement(surrogates: list[Placing]) -> np.ndarray | None:
    """For each unplaced row, its branch by the first surrogate that can place it."""
    if not surrogates or not len(surrogates[0].branches):
        return None
    branches = surrogates[0].branches
    for surrogate in surrogates[1:]:
        branches = np.where(branches == UNPLACED, surrogate.branches, branches)
    return branches
