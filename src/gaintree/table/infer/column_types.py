"""Deciding from its summary whether one column holds numbers, dates or categories."""

import re
from collections.abc import Callable, Collection, Container, Iterable
from dataclasses import replace
from itertools import islice
from typing import Any

import numpy as np
from msgspec import Struct, field

from gaintree.table.cell_errors import NO_DATE_ORDER, TWO_READINGS
from gaintree.table.dates import DAY, fitting_orders, has_offset, has_zone, is_date, parse_date
from gaintree.table.infer.column_summary import ColumnSummary
from gaintree.table.notes import Note, note
from gaintree.table.numerals import (
    EXACT_WHOLE,
    OTHER_MARK,
    Numeral,
    any_number,
    has_two_readings,
    is_code,
    marker_numbers,
    only_mark,
    parse_number,
)
from gaintree.table.read_options import Options
from gaintree.table.schema import CLOCK, MISSING, Column, DateOrder, Mark
from gaintree.table.words import (
    MISSING_AMONG_NUMBERS,
    MISSING_ANYWHERE,
    all_markers,
    as_text,
    clean,
    is_gap,
    shown,
    without,
)
from gaintree.text.catalogue import Message

_PROBE = 200
_LETTERED_CODES = (re.compile("[1-9][0-9]{0,2}B?"), re.compile("(?:[1-9]|1[0-2])M?"))
_GRADE, _BAND = re.compile("[0-9]{1,2}[-+]?"), re.compile("[0-9]?[05]-")


class ListNeeded(Exception):
    """The sample does not settle the column: its cells must all be listed."""


class Ambiguous(Exception):
    """A clean cell, and the `Message` that says what is wrong with it and how to cure it."""


class Context(Struct, frozen=True):
    """What the rest of the table, and the user, say about spelling."""

    options: Options
    point: str
    """As in `Origin`."""
    marks_elsewhere: Callable[[], set[Mark]]


class Reading(Struct):
    column: Column
    notes: list[Note] = field(default_factory=list)
    numbers: Collection[float] = ()
    """Of a column of numbers, the listed ones and the sample."""


def known_cells(summary: ColumnSummary, markers: tuple[str, ...] | None) -> dict[str, int]:
    """The listed cells and the sample as clean text with counts, less those missing in any column."""
    numbers = marker_numbers(markers or ())
    cells: dict[str, int] = {}
    for value, count in (*summary.values.items(), *((value, 1) for value in summary.sample)):
        cell = clean(as_text(value))
        is_marker = numbers and (numeral := parse_number(cell)) and numeral.value in numbers
        if not is_marker and not is_gap(cell, markers, among_numbers=False):
            cells[cell] = cells.get(cell, 0) + count
    return cells


def proven_marks(cells: Iterable[str]) -> set[Mark]:
    """The decimal marks that a column proves, if it starts as one of numbers."""
    solid = [cell for cell in cells if not is_gap(cell, None, among_numbers=True)]
    if not all(any_number(cell) for cell in solid[:_PROBE]):
        return set()
    return set(filter(None, map(only_mark, solid)))


def read_quantities(name: str, summary: ColumnSummary, context: Context, is_forced: bool) -> Reading | None:
    """The column as numbers or dates; None if it holds words. If forced, words among numbers are gaps."""
    markers = context.options.missing
    if summary.unlisted and not summary.is_text:
        return _read_typed(name, summary, markers)
    if not summary.is_text and set(map(type, summary.values)) <= {int, float} | (
        {bool} if is_forced else set()
    ):
        if summary.is_declared and not is_forced:
            return None
        numbers = summary.values.keys() - set(marker_numbers(markers or ()))
        notes = _check_large(name, {as_text(n): n for n in numbers if abs(n) >= EXACT_WHOLE}, is_forced)
        return Reading(Column(name, "number", missing=markers), notes, numbers)
    if not is_forced and (summary.is_declared or not summary.is_text):
        return None
    try:
        reading = _read_text(name, summary, context, is_forced)
    except Ambiguous:
        if not summary.unlisted:
            raise
        reading = None
    if summary.unlisted and (
        reading is None or summary.unlisted != {reading.column.kind} or summary.is_large
    ):
        raise ListNeeded
    return reading


def _read_typed(name: str, summary: ColumnSummary, markers: tuple[str, ...] | None) -> Reading:
    kinds = summary.unlisted
    if summary.values or summary.is_large or ("number" in kinds and len(kinds) > 1):
        raise ListNeeded
    if "number" not in kinds:
        notes = [note("utc", name)] * summary.had_zone
        column = Column(name, "datetime" if "datetime" in kinds else "date", has_zone=summary.had_zone)
        return Reading(column, notes)
    numbers = summary.sample
    if markers:
        numbers = [number for number in numbers if number not in marker_numbers(markers)]
    return Reading(Column(name, "number", missing=markers), [], numbers)


def _read_text(name: str, summary: ColumnSummary, context: Context, is_forced: bool) -> Reading | None:
    markers = context.options.missing
    known = known_cells(summary, markers)
    cells = {cell: n for cell, n in known.items() if not is_gap(cell, markers, among_numbers=True)}
    probe = list(islice(cells, _PROBE))
    n_numbers = sum(bool(any_number(cell)) for cell in probe)
    n_dates = sum(map(is_date, probe)) if n_numbers < len(probe) else 0
    if n_dates > n_numbers:
        reading = _read_dates(name, cells, context.options.date_order, is_forced)
    elif n_numbers or is_forced:
        reading = _read_numbers(name, cells, context, is_forced)
    else:
        return None
    if reading is not None:
        # Until here, the column's markers are the words that the user chose to pass over.
        markers = all_markers(markers, among_numbers=True)
        if strays := reading.column.missing:
            usual = MISSING_ANYWHERE | MISSING_AMONG_NUMBERS | (known.keys() - cells.keys())
            markers = (*(sorted(usual - {""}) if markers is None else markers), *strays)
        gaps = gap_spellings(summary, cells.keys() - set(strays or ()))
        gaps = tuple(gap for gap in gaps if not parse_number(clean(gap[0])))  # Those are matched by value.
        reading.column = replace(reading.column, spellings=gaps, missing=markers, is_inferred=True)
        reading.notes += gap_notes(name, summary, gaps)
    return reading


def gap_spellings(summary: ColumnSummary, known: Container[str]) -> tuple[tuple[str, int], ...]:
    """The cells that are not empty, and yet are not among the known ones."""
    texts = (text for text in map(as_text, summary.values) if text and text not in known)
    return tuple((text, MISSING) for text in texts if clean(text) not in known)


def gap_notes(name: str, summary: ColumnSummary, gaps: Iterable[tuple[str, int]]) -> list[Note]:
    cells = [clean(text) for text, _ in gaps]
    has_blanks = summary.has_blanks or "" in summary.values or "" in cells
    return [note("missing", cell) for cell in cells if cell] + [note("blank", name)] * has_blanks


def _are_strays(cells: dict[str, int], words: list[str]) -> bool:
    """Whether a few words among numbers or dates look like slips, rather than like categories such as 3+."""
    n_words = sum(cells[word] for word in words)
    n_others, n_different = sum(cells.values()) - n_words, len(cells) - len(words)
    if (n_words == 1 and n_others >= 3 and n_different > 1) or n_words * 50 <= n_others:
        return True
    return len(words) <= 5 and n_different > max(5, 3 * len(words))


def _settle_words(cells: dict[str, int], words: list[str], holds: str, is_forced: bool) -> bool:
    """Whether the column is to be read as numbers or dates despite these words."""
    if not words or (is_forced and len(words) < len(cells)):
        return True
    if is_forced:
        raise Ambiguous(words[0], Message("cells.only words"))
    if _are_strays(cells, words):
        raise Ambiguous(words[0], Message(f"cells.among {holds}"))
    return False


def _read_numbers(name: str, cells: dict[str, int], context: Context, is_forced: bool) -> Reading | None:
    mark: Mark = context.options.decimal or "."
    numerals = {cell: parse_number(cell, mark) for cell in cells}
    words = [cell for cell, numeral in numerals.items() if numeral is None]
    other_way = [] if context.options.decimal else [cell for cell in words if parse_number(cell, ",")]
    words = [word for word in words if not parse_number(word, ",")] if other_way else words
    if not is_forced and (any(map(is_code, cells)) or all(cell[0] in "(（" for cell in cells)):
        return None
    if words and not is_forced and all(cell[:-1].isdigit() and cell[-1].isupper() for cell in cells):
        return None  # Beside 1A, 2B is a seat and not two billion.
    if not is_forced and (_are_lettered_codes(cells) or _are_grades(cells)):
        return None
    if times := [cell for cell, numeral in numerals.items() if numeral and numeral.unit == CLOCK]:
        return _read_times(name, cells, times, is_forced, words)
    if not _settle_words(cells, words, "numbers", is_forced):
        return None
    if not context.options.decimal and (mark := _choose_mark(cells, other_way, context)) == ",":
        numerals = {cell: parse_number(cell, mark) for cell in cells}
    read = {cell: numeral for cell, numeral in numerals.items() if numeral}
    units = {numeral.unit: cell for cell, numeral in reversed(read.items()) if numeral.unit}
    if len(units) > 1:
        first, second = list(units.values())[-2:]
        raise Ambiguous(first, Message("cells.two units", other=shown(second)))
    large = {cell: numeral.value for cell, numeral in read.items() if abs(numeral.value) >= EXACT_WHOLE}
    unit = next(iter(units), "%" * any(cell.endswith(("%", "％")) for cell in read))
    column = Column(name, "number", missing=tuple(words) or None, decimal=mark, unit=unit)
    column = replace(column, is_grouped=mark == "." and any("," in cell for cell in read))
    notes = _spelling_notes(name, read, mark) + _check_large(name, large, is_forced)
    return Reading(column, notes, {numeral.value for numeral in read.values()})


def _are_lettered_codes(cells: Collection[str]) -> bool:
    """Flats 1B to 4B, or terms of 3M and 6M. Amounts would have a fraction, a currency or other scales."""
    is_lettered = any(cell[-1] in "BM" for cell in cells)
    return is_lettered and any(all(map(form.fullmatch, cells)) for form in _LETTERED_CODES)


def _are_grades(cells: Collection[str]) -> bool:
    """Grades such as 2+, 2 and 2-, or the bands 0-, 20- and 40-, whose dashes are no ledger's minus."""
    has_both_signs = all(map(_GRADE.fullmatch, cells)) and {"+", "-"} <= {cell[-1] for cell in cells}
    return has_both_signs or all(map(_BAND.fullmatch, cells))


def _read_times(
    name: str, cells: dict[str, int], times: list[str], is_forced: bool, words: list[str]
) -> Reading | None:
    """A column with times of day in it. `words` are its cells that are neither times nor numbers."""
    others = without(cells, times)
    if len(others) > len(times) and not is_forced:
        _settle_words(cells, times + words, "numbers", is_forced)
        return None
    if is_forced and len(others) > len(words):
        raise Ambiguous(times[0], Message("cells.time among numbers"))
    # Beside 4:3, a cell such as 16:10 is a ratio. Beside 1:02:03, it may be in minutes or in hours.
    if not is_forced and (any(":" in cell for cell in others) or len({t.count(":") for t in times}) > 1):
        return None
    if not _settle_words(cells, others, "times", is_forced):
        return None
    column = Column(name, "number", missing=tuple(others) or None, unit=CLOCK)
    return Reading(column, [], {numeral.value for numeral in map(parse_number, times) if numeral})


def _choose_mark(cells: Collection[str], comma_only: list[str], context: Context) -> Mark:
    point_only = next((cell for cell in cells if only_mark(cell) == "."), None)
    if not comma_only and point_only:
        return "."
    doubtful = next((cell for cell in cells if not cell.isdigit() and has_two_readings(cell)), None)
    if comma_only:
        rival = point_only or (doubtful if context.point == "certain" and "." in (doubtful or "") else None)
        if rival:
            raise Ambiguous(comma_only[0], Message("cells.two marks", other=shown(rival)))
        return ","
    if doubtful is None:
        return "."
    marks = set() if context.point == "certain" else context.marks_elsewhere()
    if len(marks) == 1:
        return next(iter(marks))
    if marks or context.point == "doubtful" or _points_may_group(cells):
        raise Ambiguous(doubtful, TWO_READINGS)
    return "."


def _points_may_group(cells: Collection[str]) -> bool:
    """Whether a column is like 781, 1.169, 5.951, 426, where the points would turn the order over."""
    pointed = [numeral.value for cell in cells if "." in cell and (numeral := parse_number(cell))]
    hundreds = [int(cell) for cell in cells if len(cell) == 3 and cell.isdecimal()]
    return len(pointed) > 2 and max(hundreds, default=0) > max(99, *pointed)


def _spelling_notes(name: str, numerals: dict[str, Numeral], mark: Mark) -> list[Note]:
    """One example of a cell that was not read just as it stands."""
    spelled = [cell for cell, numeral in numerals.items() if not numeral.is_plain or "," in cell]
    if not spelled:
        return []
    cell = next((cell for cell in spelled if mark in cell or OTHER_MARK[mark] in cell), spelled[0])
    kind = "grouped" if mark == "," or "," in cell else "spelled"
    return [note(kind, name, cell, as_text(numerals[cell].value))]


def _check_large(name: str, numbers: dict[str, Any], is_forced: bool) -> list[Note]:
    """Refuse whole numbers that would become one float, unless the user asked for numbers."""
    seen: dict[float, Any] = {}
    for cell, number in numbers.items():
        if abs(number) > 1e308 and isinstance(number, int):
            raise Ambiguous(cell, Message("cells.too large"))
        if (rival := seen.setdefault(float(number), number)) != number:
            if is_forced:
                return [note("rounded", name)]
            raise Ambiguous(cell, Message("cells.inexact", other=rival))
    return []


def _read_dates(name: str, cells: dict[str, int], order: DateOrder | None, is_forced: bool) -> Reading | None:
    moments = {cell: parse_date(cell) for cell in cells}
    unread = {cell: is_date(cell) for cell, moment in moments.items() if moment is None}
    words = [cell for cell, is_one in unread.items() if not is_one]
    if not _settle_words(cells, words, "dates", is_forced):
        return None
    notes = [note("utc", name)] * any(map(has_offset, islice(cells, _PROBE)))
    if unordered := [cell for cell, is_one in unread.items() if is_one]:
        order = order or _choose_order(unordered)
        moments |= {cell: parse_date(cell, order) for cell in unordered}
        for cell in unordered:
            if moments[cell] is None:
                raise Ambiguous(cell, Message("cells.not in order", order=order))
        day = np.datetime64((moments[unordered[0]] or 0) // DAY, "D")
        notes.append(note("date_order", name, unordered[0], day))
    has_time = any(moment % DAY for moment in moments.values() if moment)
    column = Column(name, "datetime" if has_time else "date", missing=tuple(words) or None, date_order=order)
    return Reading(replace(column, has_zone=any(map(has_zone, islice(cells, _PROBE)))), notes)


def _choose_order(cells: list[str]) -> DateOrder:
    orders = fitting_orders(cells)
    if len(orders) > 1:
        telling = (cell for cell in cells if parse_date(cell, orders[0]) != parse_date(cell, orders[1]))
        raise Ambiguous(next(telling), NO_DATE_ORDER)
    if not orders:
        month_first = next(cell for cell in cells if parse_date(cell, "dmy") is None)
        day_first = next(cell for cell in cells if parse_date(cell, "mdy") is None)
        raise Ambiguous(month_first, Message("cells.two orders", other=shown(day_first)))
    return orders[0]
