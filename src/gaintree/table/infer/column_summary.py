"""What typing needs to know of some rows. Summaries of parts, added in order, stand for the whole table."""

import re
from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np
from msgspec import Struct, field

from gaintree.errors import GaintreeError
from gaintree.table.cells import Bulk, Cells, Listed, Typed
from gaintree.table.notes import Note
from gaintree.table.numerals import EXACT_WHOLE
from gaintree.table.schema import MISSING, Kind
from gaintree.table.sources.sheet import Origin
from gaintree.table.words import as_text, clean, shown

_FEW_VALUES = 8
"""No more than this many declared values need counting: they cannot be an identifier's."""
_AMPLE_SAMPLE = 32
_WHOLE = re.compile(r"([+-]?[0-9]{1,100})(?:\.0+)?")


class ColumnSummary(Struct):
    values: dict[Any, int] = field(default_factory=dict)
    """The listed values by first appearance, each with its count if it is text or declared."""
    n_listed: int = 0
    """How many cells hold those values."""
    is_text: bool = False
    is_declared: bool = False
    has_blanks: bool = False
    is_ordered: bool = False
    had_zone: bool = False
    unlisted: frozenset[Kind] = frozenset()
    """What the other cells hold. Typing asks for their list if the sample does not settle it."""
    sample: list[Any] = field(default_factory=list)
    is_large: bool = False
    """Whether an unlisted whole number is too large for a float to hold exactly."""
    serials: list[np.ndarray] | None = None
    """For a column that may number the rows: its numbers, part by part, if all are whole."""

    def add(self, later: "ColumnSummary") -> None:
        for value, count in later.values.items():
            self.values[value] = self.values.get(value, 0) + count
        self.n_listed += later.n_listed
        self.is_text |= later.is_text
        self.is_declared |= later.is_declared
        self.is_ordered |= later.is_ordered
        self.has_blanks |= later.has_blanks
        self.had_zone |= later.had_zone
        self.unlisted |= later.unlisted
        # The cells that prove how a part is spelt are at the ends of its sample, and typing reads every one.
        is_ample = later.is_text and len(self.sample) > _AMPLE_SAMPLE
        self.sample += later.sample[:1] + later.sample[1:][-1:] if is_ample else later.sample
        self.is_large |= later.is_large
        self.serials = None if self.serials is None or later.serials is None else self.serials + later.serials


class Summary(Struct):
    names: Sequence[str]
    columns: dict[str, ColumnSummary]
    n_rows: int
    origin: Origin
    has_names: bool
    notes: tuple[Note, ...]
    declared: Mapping[str, Any]
    """As in `Sheet`. The first part speaks for all."""

    def add(self, later: "Summary") -> None:
        if odd := sorted(set(self.names) ^ set(later.names)):
            raise GaintreeError(
                "table.parts differ", first=self.origin.name, second=later.origin.name, name=shown(odd[0])
            )
        for name, column in later.columns.items():
            self.columns[name].add(column)
        self.n_rows += later.n_rows
        self.notes += later.notes


_UNLISTED: dict[Kind, frozenset[Kind]] = {kind: frozenset({kind}) for kind in ("number", "date", "datetime")}


def summarise(cells: Cells, may_number_rows: bool, large_arrays: dict[int, bool]) -> ColumnSummary:
    """`large_arrays` remembers, between the columns of one table, which arrays were looked through."""
    if isinstance(cells, Typed):
        summary = ColumnSummary(unlisted=_UNLISTED[cells.kind], sample=cells.array[:32].tolist())
        summary.had_zone = cells.had_zone
        summary.is_large = cells.array.dtype.kind != "f" and _is_large(cells.array, large_arrays)
    elif isinstance(cells, Bulk):
        summary = _of_listed(cells.others) if cells.others else ColumnSummary(is_text=True)
        summary.unlisted, summary.sample = _UNLISTED[cells.kind], list(cells.sample)
        summary.has_blanks = int(np.count_nonzero(np.isnan(cells.array))) > summary.n_listed
    else:
        summary = _of_listed(cells)
    if may_number_rows and (serials := _serials(cells)) is not None:
        summary.serials = [serials]
    return summary


def _of_listed(cells: Listed) -> ColumnSummary:
    if cells.is_text or (cells.is_declared and len(cells.values) > _FEW_VALUES):
        tally = np.zeros(len(cells.values) + 1, np.intp)
        np.add.at(tally, cells.codes, 1)  # Unlike `bincount`, it makes no copy. Gaps come last.
        counts = tally[:-1].tolist()
        values, n_listed = dict(zip(cells.values, counts, strict=True)), sum(counts)
    else:
        values, n_listed = dict.fromkeys(cells.values, 1), int(np.count_nonzero(cells.codes != MISSING))
    return ColumnSummary(
        values, n_listed, cells.is_text, cells.is_declared, n_listed < len(cells.codes), cells.is_ordered
    )


def _is_large(array: np.ndarray, known: dict[int, bool]) -> bool:
    if array.dtype.itemsize < 8 or not len(array):
        return False
    base = array.base
    if not array.flags.contiguous and isinstance(base, np.ndarray) and base.dtype == array.dtype:
        # One pass along the whole array is far quicker than one across it for each column.
        if id(base) not in known:
            known[id(base)] = _exceeds(base)
        if not known[id(base)]:
            return False
    return _exceeds(array)


def _exceeds(array: np.ndarray) -> bool:
    return bool(array.max() > EXACT_WHOLE or array.min() < -EXACT_WHOLE)


def _serials(cells: Cells) -> np.ndarray | None:
    """The column's numbers in order, if all are whole."""
    if isinstance(cells, Listed):
        return _listed_serials(cells)
    if cells.kind != "number" or (isinstance(cells, Bulk) and cells.is_spelled):
        return None
    if isinstance(cells, Bulk) and cells.others:
        others = _listed_serials(cells.others)
        if others is None:
            return None
        if len(others):
            return _listed_serials(Listed(*_in_row_order(cells)))
    numbers = cells.array
    if numbers.dtype.kind == "f":
        numbers = numbers[~np.isnan(numbers)]
        if not (np.abs(numbers) < 2.0**63).all() or (numbers != np.floor(numbers)).any():
            return None
        numbers = numbers.astype(np.int64)
    return numbers


def _in_row_order(cells: Bulk) -> tuple[list[str], np.ndarray]:
    return [cells.text(row) for row in range(len(cells.array))], np.arange(len(cells.array))


def _listed_serials(cells: Listed) -> np.ndarray | None:
    numbers, codes = [], []
    for code, value in enumerate(cells.values):
        cell = clean(as_text(value))
        if whole := _WHOLE.fullmatch(cell):
            numbers.append(int(whole[1]))
            codes.append(code)
        elif any(map(str.isdigit, cell)):
            return None
    whole_numbers = np.array(numbers, np.int64 if all(abs(number) < 2**63 for number in numbers) else object)
    places = np.full(len(cells.values) + 1, -1)
    places[codes] = np.arange(len(codes))
    places = places[cells.codes]
    return whole_numbers[places[places >= 0]] if numbers else whole_numbers
