"""Scores of predictions on held-out rows, gathered one fold at a time. Rows count by weight."""

import math
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from gaintree.learning.folds import group_codes
from gaintree.learning.prune.validation import row_weights
from gaintree.learning.ranking import ordered_pairs
from gaintree.table.schema import Value
from gaintree.table.table import Table


@dataclass(frozen=True)
class ClassScore:
    """One class against the rest. A score is None where nothing was there to divide by."""

    name: Value
    rows: float
    precision: float | None
    recall: float | None
    f1: float | None
    auc: float | None
    weight: float
    """Of its rows, in the user's units. The scores and the confusion matrix go by this."""


class Mean:
    """The weighted mean of a number for each row, and its standard error."""

    def __init__(self) -> None:
        self._sums = np.zeros(5)

    def add(self, values: np.ndarray, table: Table) -> None:
        """A line with a count is that many pieces of evidence. All the rows of a group are only one."""
        weights, counts = row_weights(table), 1.0 if table.counts is None else table.counts
        weighted = weights * values
        if table.groups is not None:
            groups = group_codes(table.groups)
            weights, weighted, counts = np.bincount(groups, weights), np.bincount(groups, weighted), 1.0
        each = weights / counts
        # Not by `@`: BLAS would start threads that fight the learner's for the cores.
        terms = weights, weighted, each * weights, each * weighted, weighted * weighted / counts
        self._sums += [term.sum() for term in terms]

    @property
    def value(self) -> float:
        return float(self._sums[1] / self._sums[0])

    @property
    def standard_error(self) -> float:
        weight, _, squared_weights, cross, squares = self._sums.tolist()
        return math.sqrt(max(squares - 2 * self.value * cross + self.value**2 * squared_weights, 0)) / weight


class Cells(NamedTuple):
    """The cells of a matrix that are not 0. With thousands of classes, the whole would not fit in memory."""

    row: np.ndarray
    column: np.ndarray
    value: np.ndarray

    @classmethod
    def summed(cls, row: np.ndarray, column: np.ndarray, value: np.ndarray) -> "Cells":
        """With each cell once, row by row."""
        width = int(column.max(initial=0)) + 1
        places, place_of_cell = np.unique(row.astype(np.int64) * width + column, return_inverse=True)
        return cls(*np.divmod(places, width), np.bincount(place_of_cell, value))

    @classmethod
    def joined(cls, parts: list["Cells"]) -> "Cells":
        return cls(*map(np.concatenate, zip(*parts, strict=True)))


class Forecast(NamedTuple):
    """What a model says of some rows. Those of one kind, such as a leaf's, have the same probabilities."""

    predicted: np.ndarray
    kind_of_row: np.ndarray
    chances: Cells
    """Kinds by classes."""

    def chance_of(self, classes: np.ndarray | int) -> np.ndarray:
        """For each row, the probability of one class, or of a class of its own. Unseen classes have none."""
        kinds, columns, values = self.chances
        width = int(max(columns.max(), np.max(classes))) + 2
        places, wanted = kinds * width + columns + 1, self.kind_of_row * width + np.maximum(classes, -1) + 1
        found = np.searchsorted(places, wanted).clip(max=len(places) - 1)
        return np.where(places[found] == wanted, values[found], 0.0)

    def squares(self) -> np.ndarray:
        """For each row, the sum of its squared probabilities."""
        return np.bincount(self.chances.row, self.chances.value**2)[self.kind_of_row]


class ChanceScores:
    """How good probabilities were, by scikit-learn's conventions."""

    def __init__(self, n_classes: int) -> None:
        self.brier, self.log_loss, self._scale = Mean(), Mean(), 0.5 if n_classes == 2 else 1.0

    def add(self, of_actual: np.ndarray, squares: np.ndarray | float, table: Table) -> None:
        self.brier.add(self._scale * (1 - 2 * of_actual + squares), table)
        self.log_loss.add(-np.log(of_actual.clip(np.finfo(float).eps, 1)), table)


class ClassTally:
    """The confusion matrix and the ranking of each class. The last row is for classes never trained on."""

    def __init__(self, classes: tuple[Value, ...]) -> None:
        self.classes = classes
        self._confusions: list[Cells] = []
        self._pairs, self._rows = np.zeros((2, len(classes))), np.zeros(len(classes) + 1)

    def add(self, actual: np.ndarray, forecast: Forecast, table: Table) -> None:
        actual = np.where(actual < 0, len(self.classes), actual)
        weights = row_weights(table) * (table.weight_unit or 1.0)
        self._rows += np.bincount(actual, table.counts, len(self._rows))
        self._confusions.append(Cells.summed(actual, forecast.predicted, weights))
        # Only rows scored by one tree are ranked against each other. Pooled folds would punish a tree
        # for the small shifts in class shares that holding rows out brings.
        members = Cells.summed(forecast.kind_of_row, actual, weights)
        self._pairs += ordered_pairs(*_with_zeros(forecast.chances, members, len(self.classes)))[:, :-1]

    def confusion(self) -> Cells:
        return Cells.summed(*Cells.joined(self._confusions))

    def scores(self) -> tuple[ClassScore, ...]:
        (rows, columns, weights), size = self.confusion(), len(self.classes) + 1
        right = np.bincount(rows, weights * (rows == columns), size)
        actual, predicted = np.bincount(rows, weights, size), np.bincount(columns, weights, size)
        return tuple(
            ClassScore(
                name,
                rows=float(self._rows[code]),
                weight=float(actual[code]),
                precision=_ratio(right[code], predicted[code]),
                recall=_ratio(right[code], actual[code]),
                f1=_ratio(2 * right[code], actual[code] + predicted[code]),
                auc=_ratio(*self._pairs[:, code]),
            )
            for code, name in enumerate(self.classes)
        )


def r_squared(mean_squared_error: float, actual: np.ndarray, weights: np.ndarray) -> float | None:
    """None if the held-out values are all the same."""
    if actual.min() == actual.max():
        return None
    variance = np.average((actual - np.average(actual, weights=weights)) ** 2, weights=weights)
    return float(1 - mean_squared_error / variance)


def _with_zeros(chances: Cells, members: Cells, n_classes: int) -> tuple[np.ndarray, ...]:
    """What `ordered_pairs` takes. One entry for each class stands for the rows that have no chance of it.

    `members` is the weight of each class in each kind of row, with a last class for those never trained on.
    """
    width, (kinds, classes, scores) = n_classes + 1, chances
    places, wanted = members.row * width + members.column, kinds * width + classes
    found = np.searchsorted(places, wanted).clip(max=len(places) - 1)
    inside = np.where(places[found] == wanted, members.value[found], 0.0)
    outside = np.bincount(members.row, members.value)[kinds] - inside
    of_class = np.bincount(members.column, members.value, width)
    inside_left = of_class - np.bincount(classes, inside, width)
    outside_left = of_class.sum() - of_class - np.bincount(classes, outside, width)
    zeros = np.arange(width), np.zeros(width), inside_left, outside_left
    return tuple(map(np.concatenate, zip((classes, scores, inside, outside), zeros, strict=True)))


def _ratio(part: float, whole: float) -> float | None:
    return float(part / whole) if whole else None
