"""Finding the table among rows of text: its header, and the rows and columns that are no part of it."""

import re
from collections import Counter
from collections.abc import Collection, Sequence
from dataclasses import replace
from typing import Any

from msgspec import Struct

from gaintree.errors import GaintreeError
from gaintree.table.notes import Note, note
from gaintree.table.numerals import any_number, parse_number
from gaintree.table.read_options import Name
from gaintree.table.sources.polars_threads import can_use_polars
from gaintree.table.sources.sheet import Origin, Sheet, Source, check_names, loose_name
from gaintree.table.words import clean, is_gap, shown
from gaintree.text.catalogue import Message

Row = Sequence[str]

_TITLE_ROWS = 40
_SAMPLE_ROWS = 200
_CELLS_WORTH_POLARS = 100_000
TOTAL = re.compile(r"(?:(?:grand )?totals?|sum|summe|gesamt|合计|总计|合計|總計|小计)[:：]?", re.IGNORECASE)
_REMARK = re.compile(
    r"#|\(?[0-9]+ rows?\b|\[[0-9]+ rows|(?:source|notes?|注|备注|说明|(?:数据)?来源)[:：]", re.I
)


class Request(Struct, frozen=True):
    """What is known of a table before it is opened."""

    expected: Collection[str] = ()
    """The names that a model will look for."""
    keeps_blank_rows: bool = False
    """In a table to predict, a row of bare delimiters is a row with nothing known."""
    is_streamed: bool = False
    spelt: Collection[Name] | None = None
    """The columns whose text is wanted even if it is all plain numbers. None means every column."""
    is_for_names: bool = False
    """Whether only the header is wanted, so that no column should be read ahead."""


class Layout(Struct, frozen=True):
    names: list[str]
    positions: list[int]
    """Where each named column lies in a row."""
    header: Row
    first_row: int
    """How many rows lie above the data."""
    notes: tuple[Note, ...]
    is_distinctive: bool
    """Whether a row equal to the header must be the header again, as some name is no value of its column."""


def _filled(row: Row) -> list[int]:
    return [position for position, cell in enumerate(row) if cell.strip()]


def expects_numbered_columns(expected: Collection[str]) -> bool:
    """Whether a model learnt from a file that had no header."""
    return bool(expected) and all(re.fullmatch("column [0-9]+", name) for name in expected)


def find_layout(
    rows: Sequence[Row],
    source: Source,
    header: int | None,
    expected: Collection[str],
    *,
    may_name_rows: bool = False,
) -> Layout:
    """From the first rows of a table, or all of them. `header` is the user's word on where the names are."""
    used = [number for number, row in enumerate(rows) if any(map(str.strip, row))]
    if not used:
        raise GaintreeError("files.empty", source=source)
    sample = {number: list(map(clean, rows[number])) for number in used[:_SAMPLE_ROWS]}
    notes: tuple[Note, ...] = ()
    if header is None:
        known = _row_of_names(sample, expected)
        top = _find_header(sample) if known is None else known
        below = _below(sample, top)
        is_data = _is_data(sample[top], below) or (
            expects_numbered_columns(expected) and not _heads_numbers(sample[top], below)
        )
        has_names = known is not None or not is_data
        if not has_names or top != used[0]:
            notes = (note("title" if has_names else "no_header", top + 1),)
    else:
        top, has_names = header - 1 if header else used[0], header > 0
        if top not in used:
            raise GaintreeError("files.no names", row=header, source=source)
    body = [rows[number] for number in used if number >= top + has_names]
    cells = list(map(clean, rows[top])) if has_names else [""] * len(rows[top])
    if has_names:
        cells = _with_row_names(_with_group_names(cells, sample.get(top - 1, [])), body, may_name_rows)
    positions = [
        position
        for position, cell in enumerate(cells)
        if cell or any(position < len(row) and row[position].strip() for row in body)
    ]
    unnamed = "unnamed" if has_names else "column"
    names = [cells[position] or f"{unnamed} {position + 1}" for position in positions]
    check_names(names, Message("table.row of", row=top + 1, source=source))
    data = [row for row in _below(sample, top) if row != cells]
    is_distinctive = has_names and any(cells[at] not in _column(data, at) for at in positions)
    return Layout(names, positions, cells, top + has_names, notes, is_distinctive and len(names) > 1)


def _below(sample: dict[int, list[str]], top: int) -> list[list[str]]:
    return [row for number, row in sample.items() if number > top]


def _row_of_names(sample: dict[int, list[str]], expected: Collection[str]) -> int | None:
    if not expected:
        return None
    wanted = set(map(loose_name, expected))
    hits = {}
    for number in list(sample)[:_TITLE_ROWS]:
        hits[number] = len(wanted.intersection(map(loose_name, sample[number])))
        if hits[number] >= max(2, len(wanted) - 1):  # Only the target may be absent.
            break
    best = max(hits, key=hits.__getitem__)
    return best if hits[best] else None


def _find_header(sample: dict[int, list[str]]) -> int:
    """The first row that names every column in use, unless a row above has the better claim."""
    numbers = list(sample)
    filled = {number: _filled(row) for number, row in sample.items()}
    uses = Counter(position for number in numbers[len(numbers) // 2 :] for position in filled[number])
    in_use = {position for position, count in uses.items() if count * 4 > len(numbers)} or set(uses)
    if len(in_use) < 2:
        return numbers[0]
    candidates = [
        number
        for number in numbers[:-1][:_TITLE_ROWS]
        if (len(filled[number]) > 1 or (len(in_use) == 2 and filled[number] == [max(in_use)]))
        and not _is_label(sample[number], len(in_use))
    ]
    # The corner above a column of row names is often empty.
    needed = in_use - {min(in_use)}
    full = next((number for number in candidates if needed.issubset(filled[number])), None)
    if full is None:
        return max(candidates or numbers[:1], key=lambda number: len(filled[number]))
    after = next((number for number in candidates if number > full), full)
    if after > full and _is_title(sample[full], sample[after], _below(sample, after), after > full + 1):
        return after
    above = [number for number in candidates if number < full]
    if not above:
        return full
    rival, below = max(above, key=lambda number: len(filled[number])), _below(sample, full)
    # Under a name that spans columns, the next row names just those.
    if rival + 1 in candidates and _completes(sample[rival + 1], sample[rival], in_use):
        return rival + 1
    lacks_one_name = len(filled[rival]) >= max(3, len(in_use) - 1)
    return full if (_heads_numbers if lacks_one_name else _is_header)(sample[full], below) else rival


def _completes(row: Row, upper: Row, in_use: set[int]) -> bool:
    unnamed = in_use.difference(_filled(upper))
    is_spanned = row[0] in ("", upper[0])
    return is_spanned and bool(unnamed) and unnamed <= set(_filled(row)) and not any(map(any_number, row))


def _is_title(row: Row, following: Row, below: Sequence[Row], is_set_apart: bool) -> bool:
    """Whether a full row is only a title that happens to hold the delimiter."""
    if len(row) > len(following) and all(len(other) == len(following) for other in below):
        return bool(row[-1]) and _is_header(following, below)
    return is_set_apart and _heads_numbers(following, below)


def _is_label(row: Row, width: int) -> bool:
    """Whether a row is a comment, or a detail of the export such as "Date:, 1 May"."""
    filled = [cell for cell in row if cell]
    if filled[0].startswith(("#", "//")) and len(filled) < width - 1:
        return True
    return len(filled) == 2 and filled[0].endswith((":", "：")) and not filled[1].endswith((":", "："))


def _column(rows: Sequence[Row], position: int) -> list[str]:
    return [row[position] for row in rows if position < len(row) and row[position]]


def _is_header(row: Row, below: Sequence[Row]) -> bool:
    return not any(
        any_number(cell) or (cell in _column(below, position) and list(row) not in below)
        for position, cell in enumerate(row)
        if cell
    )


def _heads_numbers(row: Row, below: Sequence[Row]) -> bool:
    """Whether a row is all names, one of them over a column of numbers."""
    if any(cell and is_gap(cell, None, among_numbers=True) for cell in row) or not _is_header(row, below):
        return False
    columns = (_column(below, position) for position, cell in enumerate(row) if cell)
    return any(len(column) > 1 and all(map(any_number, column)) for column in columns)


def _is_data(row: Row, below: Sequence[Row]) -> bool:
    """Whether every cell of the supposed header is just like the cells under it."""
    if not below or list(row) in ([str(n + start) for n in range(len(row))] for start in (0, 1)):
        return False
    if "abcdefghijklmnopqrstuvwxyz".startswith("".join(row).lower()):
        return False
    n_numbers = n_words = 0
    may_end_in_name = _holds_measurements(row[:-1])
    others = [other for other in below if other != row]
    for position, cell in enumerate(row):
        column = _column(others, position)
        if is_gap(cell, None, among_numbers=False):
            continue
        if any_number(cell) and any(map(any_number, column[:5])):
            n_numbers += 1
        elif cell in column:
            n_words += 1
        elif may_end_in_name and 2 * len(set(column)) > len(column) and not any(map(any_number, column[:5])):
            continue
        elif position or len(set(column)) < len(column) or any(map(any_number, column[:5])):
            return False  # Only a first column of names can be new in every row.
    is_years = all(re.fullmatch("(19|20)[0-9][0-9]", cell) for cell in row[1:])
    return not is_years and (n_words >= 3 or (n_numbers > 0 and n_numbers + n_words >= 2))


def _holds_measurements(cells: Row) -> bool:
    """Whether these are three or more numbers in no order. Numbers that name columns rise or fall."""
    numbers = [numeral.value for numeral in map(parse_number, cells) if numeral]
    return len(numbers) == len(cells) >= 3 and sorted(set(numbers)) not in (numbers, numbers[::-1])


def _with_group_names(cells: list[str], above: Row) -> list[str]:
    """Under a row of group names, a name that spans both rows is written only in the upper one."""
    if len(_filled(above)) < 2:
        return cells
    return [cell or (above[place] if place < len(above) else "") for place, cell in enumerate(cells)]


def _with_row_names(cells: list[str], body: Sequence[Row], may_name_rows: bool) -> list[str]:
    """R and pandas print no name above the names of the rows."""
    is_one_short = len(body) > 1 and all(len(row) == len(cells) + 1 for row in body)
    if is_one_short and any(row[-1].strip() for row in body):
        firsts = [row[0].strip() for row in body]
        is_counted = firsts[0] in ("0", "1") and all(map(str.isdigit, firsts))
        is_named = may_name_rows and (all(map(str.isdigit, firsts)) or not any(map(any_number, firsts)))
        if (is_counted or is_named) and len(set(firsts)) == len(firsts):
            return ["", *cells]
    return cells


def is_footer(row: Row, width: int, follows_gap: bool) -> bool:
    """Whether a last row is a line of totals or a remark."""
    cells = [clean(cell) for cell in row if cell.strip()]
    if not cells or width < 2:
        return False
    if TOTAL.fullmatch(cells[0]):
        return all(any_number(cell) or is_gap(cell, None, among_numbers=True) for cell in cells[1:])
    if len(cells) > 1 or not row[0].strip():
        return False
    if len(row) < width:
        return follows_gap or bool(_REMARK.match(cells[0]))
    return bool(_REMARK.match(cells[0].lstrip("#"))) or (follows_gap and " " in cells[0])


def _is_header_again(row: Row, layout: Layout) -> bool:
    return layout.is_distinctive and list(map(clean, row)) == list(layout.header)


def rows_to_sheet(
    rows: Sequence[Row], n_above: int, layout: Layout, origin: Origin, *, keeps_blank: bool, is_last: bool
) -> Sheet:
    """The data among rows that lie under the header, with `n_above` rows of the file before them."""
    width, last = len(layout.header), layout.positions[-1]
    notes: list[Note] = []
    rows = _without_footer(rows, n_above, len(layout.names), notes) if is_last else rows
    unnamed = sorted(set(range(width)) - set(layout.positions))
    kept, numbers = [], []
    for number, row in enumerate(rows, n_above + 1):
        if not any(map(str.strip, row)):
            if not keeps_blank or (len(row) <= last and width > 1):
                continue
            row = [""] * width
        elif len(row) != width or unnamed:
            _check_width(row, unnamed, layout, number, origin.source)
        if row[last].strip() == layout.header[last] and _is_header_again(row, layout):
            notes.append(note("repeated_header", number))
        else:
            kept.append(row)
            numbers.append(number)
    # Rows may differ in how many empty cells trail them.
    every_column = list(zip(*kept, strict=False)) or [()] * width
    columns: list[Any] = [every_column[position] for position in layout.positions]
    origin = replace(origin, row_numbers=numbers)
    return Sheet(layout.names, len(kept), long_texts(columns).__getitem__, origin, True, notes=tuple(notes))


def sheet_of_grid(
    rows: Sequence[Row], origin: Origin, header: int | None, expected: Collection[str]
) -> Sheet:
    """From every row of a table that is already cut into cells."""
    layout = find_layout(rows, origin.source, header, expected)
    top = layout.first_row
    sheet = rows_to_sheet(rows[top:], top, layout, origin, keeps_blank=False, is_last=True)
    return replace(sheet, notes=layout.notes + sheet.notes)


def long_texts(columns: list[Any]) -> list[Any]:
    """Columns of strings, handed to Polars if they are long enough to repay importing it."""
    lengths = [len(cells) for cells in columns if isinstance(cells, tuple)]
    if sum(lengths) < _CELLS_WORTH_POLARS or lengths[0] < 2000 or not can_use_polars():
        return columns
    import polars as pl

    return [pl.Series(cells, dtype=pl.String) if isinstance(cells, tuple) else cells for cells in columns]


def _without_footer(rows: Sequence[Row], n_above: int, width: int, notes: list[Note]) -> Sequence[Row]:
    end = len(rows)
    while end and not rows[end - 1]:
        end -= 1
    footer: list[Note] = []
    for place in reversed(range(1, end)):
        if not (filled := _filled(rows[place])):
            continue
        label = rows[place][filled[0]]
        follows_gap = any(not _filled(row) for row in rows[max(0, place - 3) : place])
        if not is_footer(rows[place], width, follows_gap) or any(label in row for row in rows[:place]):
            break
        footer.append(note("footer", n_above + place + 1, clean(label)))
        end = place
    notes += reversed(footer)
    return rows[:end]


def _check_width(row: Row, unnamed: list[int], layout: Layout, number: int, source: Source) -> None:
    width = layout.positions[-1] + 1
    if len(row) < width:
        lacking = next(
            name for name, at in zip(layout.names, layout.positions, strict=True) if at >= len(row)
        )
        raise GaintreeError(
            "files.short row", row=number, source=source, n=len(row), width=width, column=shown(lacking)
        )
    for position in (*unnamed, *range(len(layout.header), len(row))):
        if position < len(row) and row[position].strip():
            cell, last = repr(shown(row[position].strip())), shown(layout.names[-1])
            raise GaintreeError(
                "files.long row", row=number, source=source, cell=cell, position=position + 1, last=last
            )
