"""Hashes by which a model knows its training table again, in any order of rows. They hold no cell."""

from collections.abc import Iterable

import numpy as np

from gaintree.table.table import TARGET, Table

Digest = tuple[tuple[int, str], ...]
"""Positions of columns, each with the hash of its cells paired with the target's."""

_MOST_COLUMNS, _MOST_CELLS = 8, 200_000
_ROWS_AT_ONCE = 1 << 16
_ODD = np.uint64(0x9E3779B97F4A7C15)
_HALF = np.uint64(32)


def digested_columns(table: Table, tested: Iterable[int]) -> list[int]:
    """The target and a few attributes, the tested ones first. One is enough to know a large table by."""
    n_columns = max(1, min(_MOST_COLUMNS, _MOST_CELLS // table.n_rows))
    columns = dict.fromkeys([*tested, *range(min(n_columns, len(table.schema.columns)))])
    return [TARGET, *list(columns)[:n_columns]]


def digest_of(table: Table, positions: Iterable[int]) -> Digest:
    assert table.target is not None
    columns = {at: table.target if at == TARGET else table.columns[at] for at in positions}
    sums = dict.fromkeys(columns, 0)
    for start in range(0, table.n_rows, _ROWS_AT_ONCE):
        rows = slice(start, start + _ROWS_AT_ONCE)
        targets = _stirred(_bits(table.target[rows]) + _ODD)
        for at, cells in columns.items():
            hashes = targets if at == TARGET else _stirred(_bits(cells[rows]) ^ targets)
            sums[at] += int(hashes.sum())
    return tuple((at, f"{total % 2**64:016x}") for at, total in sums.items())


def row_hashes(table: Table) -> np.ndarray:
    """A number for each row that depends only on its cells and its target."""
    assert table.target is not None
    hashes = np.zeros(table.n_rows, np.uint64)
    for cells in (table.target, *table.columns):
        hashes = _stirred((_bits(cells) ^ hashes) + _ODD)
    return hashes


def _bits(cells: np.ndarray) -> np.ndarray:
    """The same for equal numbers of any type, for either zero, and for every NaN."""
    numbers = np.add(cells, 0.0, dtype=np.float64)
    if cells.dtype.kind == "f" and np.isnan(numbers).any():
        np.fmax(numbers, -np.inf, numbers)
    return numbers.view(np.uint64)


def _stirred(bits: np.ndarray) -> np.ndarray:
    bits ^= bits >> _HALF
    bits *= _ODD
    bits ^= bits >> _HALF
    return bits
