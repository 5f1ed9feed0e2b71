"""The cross-validated error of each subtree in a complexity table."""

from collections.abc import Iterable, Iterator
from dataclasses import replace
from functools import partial
from itertools import chain
from typing import NamedTuple

import numpy as np

from gaintree.learning.folds import group_codes
from gaintree.learning.prune.row_batches import by_batch
from gaintree.learning.prune.validation import losses
from gaintree.model.arrays import ComplexityRow, Model
from gaintree.predict.answers import end_nodes, set_fallbacks, visits
from gaintree.table.table import Table


class _Span(NamedTuple):
    """Some rows' losses, each in the subtrees from `first` to before `end`."""

    first: np.ndarray
    end: np.ndarray
    loss: np.ndarray
    weights: np.ndarray
    groups: np.ndarray


class ErrorTally:
    def __init__(self, model: Model) -> None:
        self.model = model
        cps = np.array([row.cp for row in model.complexity_table])
        # Each subtree is tried at a typical cp of the range over which it is the best. These rise.
        self.typical = (
            np.concatenate([[10 * cps[0]], np.sqrt(cps[:-1] * cps[1:])])[::-1] * model.nodes.risk[0]
        )
        self.unit = model.nodes.risk[0] / model.nodes.weight[0]
        """Losses are counted in the root's mean loss, so that their squares stay in range."""
        self.changes = np.zeros((3, len(cps) + 1))
        """From each subtree to the next: in the sums of the losses, of their squares, and of each times its
        weight. These are sums over independent pieces: groups, or else rows of weight 1."""
        self.held_weight = self.squared_weights = 0.0

    def add_fold(
        self, fold: Model, fallbacks: np.ndarray, table: Table, held: np.ndarray, n_threads: int
    ) -> None:
        """Count the losses of a fold's tree on the rows that it held out, which have these weights."""
        self.held_weight += float(held.sum())
        groups, size = None if table.groups is None else group_codes(table.groups), self.changes.shape[1]
        of_rows = (held,) if groups is None else (held, groups)
        endings = by_batch(partial(_endings, fallbacks=fallbacks), fold, table, *of_rows, n_threads=n_threads)
        batches = (self._spans(fold, *batch) for batch in endings)
        if groups is not None:
            self._add_groups(batches, np.bincount(groups, held))
            return
        self.squared_weights += float(held.sum())
        for first, end, loss, weights, _ in chain.from_iterable(batches):
            for sums, amounts in ((np.s_[::2], weights * loss), (1, weights * loss**2)):
                self.changes[sums] += np.bincount(first, amounts, size) - np.bincount(end, amounts, size)

    def _add_groups(self, batches: Iterable[Iterator[_Span]], group_weights: np.ndarray) -> None:
        """A group's loss is the sum of its rows', so it changes wherever one of theirs does."""
        size, found = self.changes.shape[1], []
        for spans in batches:
            first, end, loss, weights, groups = map(np.concatenate, zip(*spans, strict=True))
            cells = np.concatenate([groups * size + first, groups * size + end])
            found.append(_summed(cells, np.concatenate([weights * loss, -weights * loss])))
        cells, steps = _summed(*map(np.concatenate, zip(*found, strict=True)))
        # A group's steps come back to 0, so one running sum serves them all.
        (groups, subtrees), after = np.divmod(cells, size), steps.cumsum()
        terms = steps, after**2 - (after - steps) ** 2, steps * group_weights[groups]
        self.changes += [np.bincount(subtrees, term, size) for term in terms]
        self.squared_weights += float((group_weights**2).sum())

    def _spans(self, fold: Model, nodes: np.ndarray, *of_rows: np.ndarray) -> Iterator[_Span]:
        """The rows' losses where they end, and then at each node above, as the tree is pruned to it."""
        bars = self.typical * (fold.nodes.weight[0] / self.model.nodes.weight[0])
        # A row goes on from a node only in the subtrees before this one.
        stops_from = np.searchsorted(bars, fold.nodes.complexity * fold.nodes.risk[0] * (1 - 1e-14))
        reached_until = np.concatenate([[len(bars)], stops_from[fold.parents[1:]]])
        answers = fold.nodes.value if fold.schema.is_regression else fold.nodes.value.astype(np.int64)
        first = np.zeros(len(nodes), np.int64)
        while len(nodes):
            targets, weights, groups = of_rows
            loss = losses(fold.schema, fold.settings.costs, targets, answers[nodes]) / self.unit
            yield _Span(first, reached_until[nodes], loss, weights, groups)
            below_root = nodes > 0
            nodes, of_rows = fold.parents[nodes[below_root]], tuple(each[below_root] for each in of_rows)
            first = stops_from[nodes]

    def validated(self) -> Model:
        """The model, with the errors in its table."""
        # Folds that run forward never hold out the earliest rows.
        weight = self.held_weight or self.model.nodes.weight[0]
        total, squares, cross = np.maximum(self.changes.cumsum(axis=1)[:, -2::-1], 0.0)
        mean = total / weight
        deviations = np.sqrt(np.maximum(squares - 2 * mean * cross + mean**2 * self.squared_weights, 0.0))
        errors = zip(
            self.model.complexity_table,
            mean.tolist(),
            (deviations / weight).tolist(),
            strict=True,
        )
        table = tuple(row._replace(cv_error=error, cv_std=deviation) for row, error, deviation in errors)
        return replace(self.model, complexity_table=table)


def _summed(keys: np.ndarray, amounts: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Each key once, in order, with the sum of its amounts."""
    distinct, position = np.unique(keys, return_inverse=True)
    return distinct, np.bincount(position, amounts)


def _endings(
    table: Table, fold: Model, weights: np.ndarray, groups: np.ndarray | None = None, *, fallbacks: np.ndarray
) -> tuple[np.ndarray, ...]:
    """The nodes at which held-out rows (or their parts) end, with targets, weights and groups."""
    assert table.target is not None
    rows, n_classes = np.arange(table.n_rows), len(table.schema.target.categories)
    if fold.settings.uses_surrogates:
        fold = replace(fold)  # Other threads have the same model.
        set_fallbacks(fold, fallbacks)
        nodes = end_nodes(fold, table, 1)
    else:
        path = visits(fold, table)
        rows, nodes = path.row[path.ends_here], path.node[path.ends_here]
        weights = weights[rows] * path.share[path.ends_here]
    targets = table.target[rows]
    if n_classes and groups is None:
        pairs, weights = _summed(nodes * n_classes + targets, weights)
        nodes, targets = np.divmod(pairs, n_classes)
    return nodes, targets, weights, np.zeros(len(nodes), np.int8) if groups is None else groups[rows]


def chosen_row(model: Model) -> ComplexityRow:
    """The smallest subtree with the least error or, under the 1-SE rule, within a standard error of it."""
    table = model.complexity_table
    errors = np.array([row.cv_error or 0.0 for row in table])
    least = table[int(np.argmax(errors <= errors.min() + 1e-12))]
    allowed = errors.min() + (least.cv_std or 0.0) * (model.settings.cv_rule == "1se")
    return table[int(np.argmax(errors <= allowed + 1e-12))]
