"""Pre- and post-pruning against a validation table.

Both start from the fully grown tree: cutting a node changes nothing in how rows reach the nodes above it,
so one walk of the validation rows serves every step.
"""

from dataclasses import replace
from typing import NamedTuple

import numpy as np
from msgspec import structs

from gaintree.learning.prune.complexity import subtrees
from gaintree.learning.prune.row_batches import by_batch
from gaintree.learning.trace.steps import ValidationStep
from gaintree.model.arrays import Model
from gaintree.model.cut import cut
from gaintree.predict.answers import predict, visits
from gaintree.predict.walk import Handling
from gaintree.table.schema import Schema
from gaintree.table.table import Table

Costs = tuple[tuple[float, ...], ...] | None

_TOLERANCE = 1e-10
"""A change in loss counts only above this share of the losses compared, so that rounding decides nothing."""


def losses(
    schema: Schema, costs: Costs, actual: np.ndarray, predicted: np.ndarray | np.integer
) -> np.ndarray:
    """For each row: 1 if it is wrong, or its cost, or its squared error."""
    if schema.is_regression:
        return (actual - predicted) ** 2
    if costs is None:
        return (actual != predicted).astype(np.float64)
    # A class that training never saw is a mistake with no stated cost, which is 1.
    return np.where(actual < 0, 1.0, np.array(costs)[actual.clip(0), predicted.astype(np.int64)])


def validation_loss(model: Model, table: Table) -> float:
    """The weight of the model's errors on the table, their cost, or the sum of squared errors."""
    assert table.target is not None
    lost = losses(model.schema, model.settings.costs, table.target, predict(model, table))
    return float((lost * row_weights(table)).sum())


def subtree_losses(model: Model, table: Table, n_threads: int) -> list[float]:
    """The `validation_loss` of each of the nested subtrees."""
    batches = by_batch(_subtree_losses, model, table, row_weights(table), n_threads=n_threads, is_costly=True)
    return np.sum(list(batches), axis=0).tolist()


def _subtree_losses(table: Table, model: Model, weights: np.ndarray) -> list[float]:
    table = replace(table, weights=weights)
    return [validation_loss(subtree, table) for _, subtree in subtrees(model)]


def row_weights(table: Table) -> np.ndarray:
    return np.ones(table.n_rows) if table.weights is None else table.weights


def prune_by_validation(
    model: Model, validation: Table, n_threads: int = 1
) -> tuple[Model, Model, tuple[ValidationStep, ...]]:
    """The tree as grown, the pruned tree, and the steps, whose nodes are positions in the first.

    Pre-pruning goes from the root down and splits only if the loss falls; nothing is grown below the
    children of a refused split. Post-pruning goes deepest first and cuts only if the loss falls. Nodes
    keep their numbers.
    """
    trial = _Trial(model, validation, n_threads)
    if model.settings.prune == "post":
        trial.prune_upward()
        return model, cut(model, trial.refused), tuple(trial.steps)
    trial.prune_downward()
    grown = cut(model, np.flatnonzero(np.isin(model.parents, trial.refused)))
    moved = grown.nodes.number.searchsorted(model.nodes.number).tolist()
    steps = tuple(structs.replace(step, node=moved[step.node]) for step in trial.steps)
    return grown, cut(grown, [moved[node] for node in trial.refused]), steps


class _MixedRows(NamedTuple):
    """Rows that are spread over branches, and then their visits, row after row."""

    actual: np.ndarray
    weights: np.ndarray
    n_visits: np.ndarray
    node: np.ndarray
    share: np.ndarray
    ends_here: np.ndarray


def _walk(table: Table, model: Model, weights: np.ndarray) -> tuple[np.ndarray, _MixedRows]:
    """By node, the whole rows' loss if it is a leaf, and that of those which end there; and the rest."""
    assert table.target is not None
    walk, is_mixed = visits(model, table), np.zeros(table.n_rows, bool)
    is_mixed[walk.row[walk.handling == Handling.SPREAD]] = True
    mixed, ends_here = is_mixed[walk.row], walk.ends_here
    rows, nodes = walk.row[~mixed], walk.node[~mixed]
    lost = losses(model.schema, model.settings.costs, table.target[rows], model.nodes.value[nodes])
    lost *= weights[rows]
    by_node = np.array([np.bincount(nodes, each, model.n_nodes) for each in (lost, lost * ends_here[~mixed])])
    of_rows = (each[is_mixed] for each in (table.target, weights, np.bincount(walk.row)))
    return by_node, _MixedRows(*of_rows, *(each[mixed] for each in (walk.node, walk.share, ends_here)))


class _Trial:
    """Rows that stay whole add their losses up by node. A row that is spread over branches gets one answer
    from many leaves, so its running mixture is kept, and it is judged again at each step that it meets."""

    def __init__(self, model: Model, table: Table, n_threads: int) -> None:
        self.model, weights = model, row_weights(table)
        self.steps: list[ValidationStep] = []
        self.refused: list[int] = []
        self.total = float(weights.sum())
        sums, batches = np.zeros((2, model.n_nodes)), []
        for by_node, mixed in by_batch(_walk, model, table, weights, n_threads=n_threads):
            sums += by_node
            batches.append(mixed)
        self.as_leaf, self.ending = sums

        # The visits of mixed rows, by node and then by row. Such rows get numbers of their own.
        mixed = _MixedRows(*map(np.concatenate, zip(*batches, strict=True)))
        order = np.argsort(mixed.node, kind="stable")
        self.actual, self.weights = mixed.actual, mixed.weights
        self.row = np.arange(len(mixed.actual)).repeat(mixed.n_visits)[order]
        self.node, self.share, self.ends_here = mixed.node[order], mixed.share[order], mixed.ends_here[order]
        self.first_visit = np.searchsorted(self.node, np.arange(model.n_nodes + 1))
        self.mixture = np.zeros((len(self.actual), len(model.schema.target.categories) or 1))
        self.mixed_loss = np.zeros(len(self.actual))
        self.loss = 0.0

    def prune_downward(self) -> None:
        model = self.model
        self._start(self.as_leaf[0], self._own(0))
        is_reached = np.zeros(model.n_nodes, bool)
        is_reached[0] = True
        for depth in range(model.depth):
            nodes = self._inner(depth)
            nodes = nodes[is_reached[nodes]]
            if not len(nodes):
                break
            as_split = self._sum_children(depth, self.as_leaf)
            change = self._gather(depth, self._own(depth + 1)) - self._own(depth)
            for node in nodes.tolist():
                whole = self.as_leaf[node], as_split[node - model.levels[depth]]
                before = self.loss
                is_split, after = self._try(node, *whole, change[self._visits(node, depth)])
                self._record(node, before, after, is_split)
                is_reached[model.first_child[node] : model.first_child[node + 1]] = is_split

    def prune_upward(self) -> None:
        model = self.model
        for depth in range(model.depth + 1):
            level = self._level(depth)
            np.add.at(self.mixture, self.row[level], self._own(depth) * self.ends_here[level, None])
        self._start(self.ending.sum(), self.mixture)
        standing, below = self.as_leaf.copy(), self._own(model.depth)
        for depth in reversed(range(model.depth)):
            as_split = self._sum_children(depth, standing)
            own, below = self._own(depth), self._gather(depth, below)
            for node in self._inner(depth).tolist():
                here, kept_loss = self._visits(node, depth), as_split[node - model.levels[depth]]
                before = self.loss
                is_cut, after = self._try(node, kept_loss, self.as_leaf[node], own[here] - below[here])
                self._record(node, after, before, not is_cut)
                if is_cut:
                    below[here] = own[here]
                else:
                    standing[node] = kept_loss

    def _start(self, whole_loss: float, mixture: np.ndarray) -> None:
        self.mixture = mixture
        self.mixed_loss = self._judge(np.arange(len(mixture)), mixture)
        self.loss = float(whole_loss + self.mixed_loss.sum())

    def _try(self, node: int, before: float, after: float, change: np.ndarray) -> tuple[bool, float]:
        """Make a change at a node if it lowers the loss. Gives whether it did, and the loss with it."""
        if len(change):
            rows = self.row[self.first_visit[node] : self.first_visit[node + 1]]
            mixture = self.mixture[rows] + change
            mixed_loss = self._judge(rows, mixture)
            before, after = before + self.mixed_loss[rows].sum(), after + mixed_loss.sum()
        loss = max(float(self.loss + (after - before)), 0.0)
        is_better = bool(after < before * (1 - _TOLERANCE))
        if is_better:
            self.loss = loss
            if len(change):
                self.mixture[rows], self.mixed_loss[rows] = mixture, mixed_loss
        return is_better, loss

    def _record(self, node: int, as_leaf: float, as_split: float, kept: bool) -> None:
        if self.model.schema.is_regression:
            measure = "squared_error"
        elif self.model.settings.costs:
            measure = "cost"
        else:
            measure, as_leaf, as_split = "right", self.total - as_leaf, self.total - as_split
        self.steps.append(ValidationStep(node, as_leaf, as_split, self.total, measure, kept))
        if not kept:
            self.refused.append(node)

    def _judge(self, rows: np.ndarray, mixture: np.ndarray) -> np.ndarray:
        model = self.model
        predicted = mixture[:, 0] if model.schema.is_regression else model.choose_classes(mixture)
        return losses(model.schema, model.settings.costs, self.actual[rows], predicted) * self.weights[rows]

    def _inner(self, depth: int) -> np.ndarray:
        start, end = self.model.levels[depth : depth + 2]
        return start + np.flatnonzero(self.model.nodes.n_children[start:end])

    def _sum_children(self, depth: int, by_node: np.ndarray) -> np.ndarray:
        """For each node at a depth, the loss of its children and of the whole rows that stop at it."""
        start, middle, end = self.model.levels[depth : depth + 3]
        parents = self.model.parents[middle:end] - start
        return self.ending[start:middle] + np.bincount(parents, by_node[middle:end], middle - start)

    def _level(self, depth: int) -> slice:
        return slice(*self.first_visit[self.model.levels[depth : depth + 2]])

    def _visits(self, node: int, depth: int) -> slice:
        """Where a node's visits stand among those of its level."""
        start = self.first_visit[self.model.levels[depth]]
        return slice(self.first_visit[node] - start, self.first_visit[node + 1] - start)

    def _own(self, depth: int) -> np.ndarray:
        """What each visit at a depth would add to its row's mixture if its node were a leaf."""
        model, level = self.model, self._level(depth)
        nodes = self.node[level]
        answers = model.nodes.value[nodes, None] if model.schema.is_regression else model.probabilities(nodes)
        return answers * self.share[level, None]

    def _gather(self, depth: int, below: np.ndarray) -> np.ndarray:
        """What each visit at a depth adds with its node's split, given what those one deeper add."""
        level, deeper, n_rows = self._level(depth), self._level(depth + 1), len(self.actual)
        keys = self.node[level].astype(np.int64) * n_rows + self.row[level]
        parents = np.searchsorted(keys, self.model.parents[self.node[deeper]] * n_rows + self.row[deeper])
        added = self._own(depth) * self.ends_here[level, None]
        np.add.at(added, parents, below)
        return added
