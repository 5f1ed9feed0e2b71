"""What the tested columns were like in training, so that a later table can be compared with them."""

from dataclasses import dataclass
from itertools import pairwise

import numpy as np

from gaintree.table.schema import MISSING
from gaintree.table.table import Table

_N_RANGES, _MOST_CATEGORIES = 10, 20
_RANGE_ENDS = np.arange(1.0, _N_RANGES)
_FINITE_AND_GAP = np.array([np.finfo(float).min, np.inf, np.nan])


@dataclass(frozen=True)
class ColumnProfile:
    """It counts rows, whatever their weights."""

    column: int
    """A position in the schema."""
    gap_share: float
    marks: tuple[float, ...] = ()
    """Rising: the top of each tenth of a number but the last, or the codes of the commonest categories."""
    counts: tuple[int, ...] = ()
    """In a sample of the rows: those at each mark, those beyond the marks, and those with a gap."""


def profiles_of(table: Table, columns: list[int]) -> tuple[ColumnProfile, ...]:
    rows = table.sample_rows() if table.counts is None else np.arange(table.n_rows)
    is_whole, profiles = len(rows) == table.n_rows, []
    for column in columns:
        # Counting first brings the column into the cache, from which the sample is then drawn.
        n_gaps = 0 if is_whole else count_gaps(table, column)
        cells = table.columns[column] if is_whole else table.columns[column][rows]
        summarise = _commonest if table.schema.columns[column].kind == "category" else _tenths
        marks, counts = summarise(cells, table.counts)
        share = (counts[-1] if is_whole else n_gaps) / table.n_counted
        profiles.append(ColumnProfile(column, share, tuple(map(float, marks)), tuple(map(int, counts))))
    return tuple(profiles)


def count_gaps(table: Table, column: int) -> int:
    is_gap = _are_gaps(table, column, table.columns[column])
    return int(np.count_nonzero(is_gap) if table.counts is None else table.counts[is_gap].sum())


def count_by_marks(table: Table, column: int, marks: tuple[float, ...]) -> np.ndarray:
    """As in `ColumnProfile.counts`. A category that training never saw is beyond the marks."""
    cells = table.columns[column]
    bins = np.searchsorted(np.array(marks), cells)
    if table.schema.columns[column].kind == "category":
        bins[np.array([*marks, np.nan])[bins] != cells] = len(marks)
    bins[_are_gaps(table, column, cells)] = len(marks) + 1
    return np.bincount(bins, table.counts, len(marks) + 2)


def _are_gaps(table: Table, column: int, cells: np.ndarray) -> np.ndarray:
    return cells == MISSING if table.schema.columns[column].kind == "category" else np.isnan(cells)


def _commonest(codes: np.ndarray, row_counts: np.ndarray | None) -> tuple[list[int], list[float]]:
    """The marks and counts of a category."""
    tally = np.bincount(codes - MISSING, row_counts)
    n_gaps, sizes = tally.item(0), tally[1:]
    marks = sorted((-sizes).argsort(kind="stable")[: min(_MOST_CATEGORIES, np.count_nonzero(sizes))].tolist())
    counts = sizes.take(marks).tolist()
    return marks, [*counts, sizes.sum() - sum(counts), n_gaps]


def _tenths(cells: np.ndarray, row_counts: np.ndarray | None) -> tuple[list[float], list[float]]:
    """The marks and counts of a number, from one sort. That puts the gaps last."""
    cells = cells.astype(np.float64)
    if row_counts is None:
        cells.sort()
        n_before = np.arange(len(cells) + 1.0)
    else:
        order = cells.argsort()
        cells, n_before = cells[order], np.append(0.0, row_counts[order].cumsum())
    start, end, first_gap = cells.searchsorted(_FINITE_AND_GAP).tolist()
    marks = []
    if start < end:
        tenths = n_before[start] + _RANGE_ENDS * (n_before[end] - n_before[start]) / _N_RANGES
        tops = cells[n_before.searchsorted(tenths) - 1].tolist()
        # A value that fills several tenths is set apart from the rarer ones below it.
        common = {top for top, following in pairwise(tops) if top == following}
        marks = sorted({*tops, *(cells.item(max(start, cells.searchsorted(top) - 1)) for top in common)})
    ends = n_before.take([0, *cells.searchsorted(marks, "right").tolist(), first_gap, -1]).tolist()
    return marks, [high - low for low, high in pairwise(ends)]
