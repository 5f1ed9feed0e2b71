"""The cross-validated error of each subtree in a complexity table."""

from dataclasses import replace

import numpy as np

from gaintree.learning.validation import losses
from gaintree.model.cells import only_columns
from gaintree.model.model import ComplexityRow, Model
from gaintree.model.predicting import visits
from gaintree.table.table import Table

_ROWS_AT_ONCE = 50_000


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
        self.changes = np.zeros((2, len(cps) + 1))

    def add_fold(self, fold: Model, fallbacks: np.ndarray, table: Table, held: np.ndarray) -> None:
        """Count the losses of a fold's tree on the rows that it held out, which have these weights."""
        assert table.target is not None
        strengths = fold.nodes.complexity * fold.nodes.risk[0]
        bars = self.typical * (fold.nodes.weight[0] / self.model.nodes.weight[0])
        # A row goes on from a node in the subtrees before this one.
        stops_from = np.searchsorted(bars, strengths * (1 - 1e-14))
        reached_until = np.concatenate([[len(bars)], stops_from[fold.parents[1:]]])
        used, all_rows = set(fold.splits.column.tolist()), np.flatnonzero(held)
        for start in range(0, len(all_rows), _ROWS_AT_ONCE):
            rows = all_rows[start : start + _ROWS_AT_ONCE]
            held_out = Table(table.schema, tuple(only_columns(table, used, rows)), len(rows))
            path = visits(fold, held_out, fallbacks)
            answers = fold.nodes.value if fold.schema.is_regression else fold.nodes.value.astype(np.int64)
            loss = losses(fold.schema, fold.settings.costs, table.target[rows][path.row], answers[path.node])
            first = np.where(path.ends_here, 0, stops_from[path.node])
            for changes, power in zip(self.changes, (1, 2), strict=True):
                amounts = held[rows][path.row] * path.share * (loss / self.unit) ** power
                changes += np.bincount(first, amounts, len(changes))
                changes -= np.bincount(reached_until[path.node], amounts, len(changes))

    def validated(self) -> Model:
        """The model, with the errors in its table."""
        weight = self.model.nodes.weight[0]
        total, squares = np.maximum(self.changes.cumsum(axis=1)[:, -2::-1], 0.0)
        deviations = np.sqrt(np.maximum(squares - total**2 / weight, 0.0))
        errors = zip(
            self.model.complexity_table,
            (total / weight).tolist(),
            (deviations / weight).tolist(),
            strict=True,
        )
        table = tuple(row._replace(cv_error=error, cv_std=deviation) for row, error, deviation in errors)
        return replace(self.model, complexity_table=table)


def chosen_row(model: Model) -> ComplexityRow:
    """The smallest subtree with the least error or, under the 1-SE rule, within a standard error of it."""
    table = model.complexity_table
    errors = np.array([row.cv_error or 0.0 for row in table])
    least = table[int(np.argmax(errors <= errors.min() + 1e-12))]
    allowed = errors.min() + (least.cv_std or 0.0) * (model.settings.cv_rule == "1se")
    return table[int(np.argmax(errors <= allowed + 1e-12))]
