"""A column's cells before they have a meaning, in the three forms that every source is brought to."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from typing import Any, overload

import numpy as np

from gaintree.table.dates import DAY
from gaintree.table.schema import MISSING, DateOrder, Kind, Mark
from gaintree.table.words import as_text, clean

_DENSE_RANGE = 1 << 16
_HEAD = 1000


@dataclass(slots=True)
class Listed:
    """Each different value once, and for each row its position among them, or MISSING."""

    values: list[Any]
    """By first appearance, unless declared."""
    codes: np.ndarray
    is_text: bool = False
    """Whether the values are a file's text, whose type is still to be inferred."""
    is_declared: bool = False
    is_ordered: bool = False

    def take(self, rows: np.ndarray) -> "Listed":
        if self.is_declared:
            return replace(self, codes=self.codes[rows])
        used = list_numbers(self.codes[rows], gaps=self.codes[rows] == MISSING)
        return Listed([self.values[code] for code in used.values], used.codes, self.is_text)

    def text(self, row: int) -> str:
        return "" if self.codes[row] == MISSING else as_text(self.values[self.codes[row]])

    def first_row(self, value: Any) -> int:
        return int(np.argmax(self.codes == self.values.index(value)))


@dataclass(slots=True)
class Typed:
    """Numbers, or the microseconds of dates and times, from a source that knows their type. NaN is a gap."""

    array: np.ndarray
    kind: Kind = "number"
    is_whole: bool = False
    """Whether these are integers that became floats only to make room for gaps."""
    had_zone: bool = False

    def take(self, rows: np.ndarray) -> "Typed":
        return replace(self, array=self.array[rows])

    def text(self, row: int) -> str:
        value = self.array[row].item()
        return "" if value != value else as_text(self._value(value))

    def listed(self) -> Listed:
        cells = list_numbers(self.array, np.isnan(self.array) if self.array.dtype.kind == "f" else None)
        return replace(cells, values=list(map(self._value, cells.values)))

    def _value(self, number: float) -> Any:
        if self.kind == "number":
            return int(number) if self.is_whole else number
        moment = np.datetime64(int(number), "us")
        return str(moment.astype("M8[D]") if number % DAY == 0 else moment.item())


@dataclass(slots=True)
class Bulk:
    """A long column of text, most of which is numbers or moments in one spelling, which is not kept."""

    array: np.ndarray
    """NaN wherever the cell is empty, or among the others."""
    others: Listed | None
    """The remaining cells, if there are any."""
    mark: Mark | None
    """The decimal mark, which the sample proves; None if the array has only whole numbers."""
    sample: list[str]
    is_spelled: bool = False
    """Whether the cells have more than the array shows: a unit, a scale, groups or the form of a date."""
    kind: Kind = "number"
    order: DateOrder | None = None
    """Of day and month, which the sample proves."""

    def take(self, rows: np.ndarray) -> "Bulk":
        kept = self.array[rows]
        sample = [
            as_text(value).replace(".", self.mark or ".") for value in kept[:32].tolist() if value == value
        ]
        others = self.others and self.others.take(rows)
        return replace(self, array=kept, others=others, sample=self.sample if self.is_spelled else sample)

    def text(self, row: int) -> str:
        return Typed(self.array, self.kind).text(row) or (self.others.text(row) if self.others else "")


Cells = Listed | Typed | Bulk


def list_values(values: Sequence[Any], *, is_text: bool = False) -> Listed:
    """From Python values, of which None and NaN are missing."""
    codes: dict[Any, int] = dict.fromkeys(values, MISSING)
    known = [value for value in codes if value is not None and value == value]
    codes.update(zip(known, range(len(known)), strict=True))
    return Listed(known, np.fromiter(map(codes.__getitem__, values), np.int32, len(values)), is_text)


def spread_out(cells: Listed, rows: Sequence[int], n_rows: int, filler: Any = None) -> Listed:
    """A longer column with these cells at `rows`, and in the others the `filler`, or a gap."""
    is_filled = filler is not None and len(rows) < n_rows
    values = [*cells.values, filler] if is_filled and filler not in cells.values else cells.values
    codes = np.full(n_rows, values.index(filler) if is_filled else MISSING, np.int32)
    codes[np.asarray(rows, np.intp)] = cells.codes
    return replace(cells, values=values, codes=codes)


def list_numbers(array: np.ndarray, gaps: np.ndarray | None = None) -> Listed:
    """From a NumPy array of any type that sorts."""
    if gaps is not None and gaps.any():
        known = list_numbers(array[~gaps])
        codes = np.full(len(array), MISSING, np.int32)
        codes[~gaps] = known.codes
        return Listed(known.values, codes)
    if len(array) < 200:
        return list_values(array.tolist())
    keys, n_keys = _keys_of(array)
    first_rows = _first_rows(keys, n_keys)
    code_of_key = np.empty(n_keys, np.int32)
    code_of_key[keys[first_rows]] = np.arange(len(first_rows))
    return Listed(array[first_rows].tolist(), code_of_key.take(keys))


def _keys_of(array: np.ndarray) -> tuple[np.ndarray, int]:
    """A key from 0 up for each cell, and their range. Whole numbers that lie close together need no sort."""
    if array.dtype.kind in "bif":
        low, high = array.min().item(), array.max().item()
        if -_DENSE_RANGE < low <= high < _DENSE_RANGE:
            keys = array.astype(np.intp, copy=False)
            if array.dtype.kind != "f" or np.array_equal(keys, array):
                return keys - int(low) if low else keys, int(high) - int(low) + 1
    values, keys = np.unique(array, return_inverse=True)
    return keys, len(values)


def _first_rows(keys: np.ndarray, n_keys: int) -> np.ndarray:
    """Where each key first appears, in rising order. The first few rows usually hold them all."""
    firsts, head = np.full(n_keys, len(keys)), keys[:_HEAD]
    np.minimum.at(firsts, head, np.arange(len(head)))
    if len(keys) > _HEAD and (is_unmet := firsts == len(keys)).any():
        later = np.flatnonzero(is_unmet.take(keys))
        np.minimum.at(firsts, keys[later], later)
    return np.sort(firsts[firsts < len(keys)])


class CellTexts(Sequence[str]):
    """A column as it was written, each cell put into words only when it is asked for."""

    def __init__(self, pieces: Iterable[tuple[Cells, int]], rows: np.ndarray | None = None) -> None:
        """`pieces` are stretches of the column with their lengths; `rows` picks from all of them."""
        self._pieces = list(pieces)
        self._rows = rows

    def take(self, rows: np.ndarray) -> "CellTexts":
        return CellTexts(self._pieces, rows if self._rows is None else self._rows[rows])

    def __len__(self) -> int:
        return sum(length for _, length in self._pieces) if self._rows is None else len(self._rows)

    @overload
    def __getitem__(self, row: int) -> str: ...
    @overload
    def __getitem__(self, row: slice) -> list[str]: ...
    def __getitem__(self, row: int | slice) -> str | list[str]:
        if isinstance(row, slice):
            return [self[each] for each in range(len(self))[row]]
        place = range(len(self))[row] if self._rows is None else int(self._rows[row])
        for cells, length in self._pieces:
            if place < length:
                return clean(cells.text(place))
            place -= length
        raise IndexError(row)
