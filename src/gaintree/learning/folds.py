"""Holding rows out, for pruning, for the search and for evaluation alike.

A row is never on both sides of a fold. A line with a count is that many rows, which are dealt one by one.
Rows of one group stay together, and where the table has times, each fold learns only from earlier rows.
"""

from collections.abc import Iterator
from numbers import Integral
from typing import Any, NamedTuple

import numpy as np

from gaintree.errors import GaintreeError
from gaintree.model.arrays import starts
from gaintree.table.table import Table

DEFAULT_FOLDS = 10
_TURNS = 3
"""With both groups and times, the groups take turns at being held out, one in so many at a time."""


class Fold(NamedTuple):
    """Two weights for every line, 0 where it takes no part. `Table.part` makes a table of either side."""

    training: np.ndarray
    held_out: np.ndarray

    def sample(self, table: Table) -> np.ndarray:
        """The training side as a `Growth` takes it. Rows with no weights are grown on faster."""
        return self.training > 0 if table.weights is None else self.training


class Folds:
    """The folds of a table, made one at a time, as often as they are asked for. One row alone has none.

    `folds` is their number or each line's fold. `weights` confines them to a part of the table, such as the
    training side of an outer fold. There are fewer folds than asked for if rows, groups or times run out.
    """

    def __init__(self, table: Table, folds: Any = None, seed: int = 0, weights: np.ndarray | None = None):
        folds = checked_folds(folds, table.n_rows)
        if weights is None:
            weights = np.broadcast_to(1.0, table.n_rows) if table.weights is None else table.weights
        self._weights, self._seed = weights, seed
        self._rows = rows = np.flatnonzero(weights)
        self._fold_of_row: np.ndarray | None = None
        self._period_of_row: np.ndarray | None = None
        self._counts = counts = table.counts_within(weights)
        if isinstance(folds, np.ndarray):
            self._fold_of_row = folds[rows]
        else:
            sizes = np.ones(len(rows)) if counts is None else counts[rows]
            if table.times is not None:
                self._period_of_row = _periods(table.times[rows], sizes, folds + 1)
            if table.groups is not None:
                self._group_of_row = group_codes(table.groups[rows])
                n_folds = folds if table.times is None else _TURNS
                self._fold_of_row = _deal_groups(table, rows, self._group_of_row, sizes, n_folds, seed)
        self._numbers = self._usable_folds()
        if self._numbers or isinstance(folds, np.ndarray):
            return
        # With no groups or times, or too few to divide, the rows themselves are dealt.
        self._fold_of_row = self._period_of_row = None
        order = _by_class(table, rows)
        n_folds = min(folds, int(sizes.sum()))
        self._numbers = list(range(n_folds)) if n_folds > 1 else []
        if counts is None:
            self._fold_of_row = _deal(order, n_folds, seed)
        else:
            self._rows = rows[order]

    def __len__(self) -> int:
        return len(self._numbers)

    @property
    def run_forward(self) -> bool:
        return self._period_of_row is not None

    def __iter__(self) -> Iterator[Fold]:
        if self._fold_of_row is None and self._period_of_row is None:
            return self._dealt_counts()
        return (Fold(*map(self._weights_of, self._sides(fold))) for fold in self._numbers)

    def _usable_folds(self) -> list[int]:
        if self._period_of_row is not None:
            periods = range(1, self._period_of_row.max() + 1)
            return [fold for fold in periods if all(side.any() for side in self._sides(fold))]
        used = [] if self._fold_of_row is None else np.flatnonzero(np.bincount(self._fold_of_row)).tolist()
        return used if len(used) > 1 else []

    def _sides(self, fold: int) -> tuple[np.ndarray, np.ndarray]:
        periods, folds = self._period_of_row, self._fold_of_row
        if periods is None:
            return folds != fold, folds == fold  # type: ignore[return-value]
        if folds is None:
            return periods < fold, periods == fold
        # Both at once: the groups that are new in this period, and those whose turn it is.
        is_training = (periods < fold) & (folds != fold % _TURNS)
        is_learnt = np.bincount(self._group_of_row, is_training)[self._group_of_row] > 0
        return is_training, (periods == fold) & ~is_learnt

    def _weights_of(self, is_taken: np.ndarray) -> np.ndarray:
        if len(is_taken) == len(self._weights):
            return self._weights * is_taken
        weights, rows = np.zeros(len(self._weights)), self._rows[is_taken]
        weights[rows] = self._weights[rows]
        return weights

    def _dealt_counts(self) -> Iterator[Fold]:
        """What `_deal` would give if each line were repeated, without repeating any."""
        assert self._counts is not None
        rows, n_folds = self._rows, max(len(self), 1)
        counts = self._counts[rows]
        each = self._weights[rows] / counts
        rounds, dealt = np.divmod(starts(counts), n_folds)
        first = random_numbers(rounds, self._seed) % n_folds
        for fold in self._numbers:
            n_held = np.diff(rounds + ((fold - first) % n_folds < dealt))
            sides = np.zeros((2, len(self._weights)))
            sides[:, rows] = (counts - n_held) * each, n_held * each
            yield Fold(*sides)


def checked_folds(folds: Any, n_rows: int) -> int | np.ndarray:
    """A number of folds, or each row's fold counted from 0."""
    if folds is None:
        return DEFAULT_FOLDS
    if isinstance(folds, Integral) and int(folds) >= 2:
        return int(folds)
    if np.ndim(folds) != 1:
        raise GaintreeError("folds.bad folds", value=repr(folds))
    if len(folds) != n_rows:
        raise GaintreeError("folds.wrong length", n=len(folds), n_rows=n_rows)
    names, fold_of_row = np.unique(np.asarray(folds), return_inverse=True)
    if len(names) < 2:
        raise GaintreeError("folds.one fold")
    return fold_of_row


def group_codes(groups: np.ndarray) -> np.ndarray:
    """Groups numbered from 0, with a number of its own for each row that is in none."""
    return np.unique(groups, return_inverse=True, equal_nan=False)[1]


def _deal(order: np.ndarray, n_folds: int, seed: int) -> np.ndarray:
    """Each item's fold. A round of the deal gives every fold the next item, starting from a random fold."""
    rounds, turns = np.divmod(np.arange(len(order)), n_folds)
    folds = np.empty(len(order), np.min_scalar_type(n_folds))
    folds[order] = (turns + random_numbers(np.arange(rounds[-1] + 1), seed)[rounds]) % n_folds
    return folds


def _by_class(table: Table, rows: np.ndarray) -> np.ndarray:
    """The order of dealing that gives every fold its share of every class."""
    assert table.target is not None
    if table.schema.is_regression:
        return np.arange(len(rows))
    return np.argsort(table.target[rows].astype(np.uint16), kind="stable")


def _deal_groups(
    table: Table, rows: np.ndarray, group_of_row: np.ndarray, sizes: np.ndarray, n_folds: int, seed: int
) -> np.ndarray:
    """Each row's fold. Groups are dealt by their mean class and then their size, to keep the folds alike."""
    assert table.target is not None
    totals = np.bincount(group_of_row, sizes)
    keys = [random_numbers(np.arange(len(totals)), seed), -totals]
    if not table.schema.is_regression:
        keys.append(np.round(np.bincount(group_of_row, sizes * table.target[rows]) / totals, 1))
    return _deal(np.lexsort(keys), min(n_folds, len(totals)), seed)[group_of_row]


def _periods(times: np.ndarray, sizes: np.ndarray, n_periods: int) -> np.ndarray:
    """Each row's period, from 0. Periods have about as many rows each, and one moment is never divided."""
    moments, moment_of_row = np.unique(times, return_inverse=True)
    if len(moments) <= n_periods:
        return moment_of_row
    totals = np.bincount(moment_of_row, sizes)
    middles = (totals.cumsum() - totals / 2) / totals.sum()
    return np.unique((middles * n_periods).astype(np.int64), return_inverse=True)[1][moment_of_row]


def random_numbers(numbers: np.ndarray, seed: int) -> np.ndarray:
    """A random number for each number (SplitMix64), the same on every machine and release of NumPy."""
    bits = (numbers.astype(np.uint64) + np.uint64((seed * 0x2545F4914F6CDD1D + 1) % 2**64)) * np.uint64(
        0x9E3779B97F4A7C15
    )
    bits = (bits ^ (bits >> np.uint64(30))) * np.uint64(0xBF58476D1CE4E5B9)
    bits = (bits ^ (bits >> np.uint64(27))) * np.uint64(0x94D049BB133111EB)
    return (bits >> np.uint64(33)).astype(np.int64)
