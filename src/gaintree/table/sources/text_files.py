"""Delimited text of any size as sheets. Polars cuts long regular stretches, and `csv` all the rest."""

import re
import sys
from collections.abc import Iterator
from dataclasses import replace
from functools import partial
from itertools import chain
from typing import Any

from gaintree import progress
from gaintree.errors import GaintreeError
from gaintree.runtime.threads import map_ahead
from gaintree.table.cells import Bulk
from gaintree.table.notes import Note
from gaintree.table.read_options import Options
from gaintree.table.sources.blocks import Block, end_of_rows, line_blocks, without_blank_runs
from gaintree.table.sources.delimiters import ALIGNED, choose_delimiter, count_byte, is_character, split_rows
from gaintree.table.sources.header import Layout, Request, find_layout, rows_to_sheet
from gaintree.table.sources.polars_threads import can_use_polars
from gaintree.table.sources.prose import without_prose
from gaintree.table.sources.quoting import find_quoting
from gaintree.table.sources.sheet import Lines, NameFinder, Origin, Sheet
from gaintree.table.sources.sideways import sideways_sheet
from gaintree.text.catalogue import Message

SMALL_BYTES = 1 << 18
"""Up to this size, importing Polars takes longer than doing without it."""

_Cut = tuple[int, list[Any], Lines | None]
"""A block's number of rows, its columns, and its lines if they are to be copied."""

_FENCE = re.compile(rb"^(?:```|~~~)[a-z]*[ \r]*$", re.MULTILINE)
_SEPARATOR_LINE = re.compile(rb'"?sep=(.)"?[ ,;]*(?=[\r\n])', re.IGNORECASE)


def delimited_sheets(
    chunks: Iterator[bytes], origin: Origin, options: Options, request: Request
) -> Iterator[Sheet]:
    source = origin.source
    blocks = without_blank_runs(line_blocks(chunks, source))
    block, is_last, _ = next(blocks, Block(b"", True))
    delimiter = options.delimiter
    if declared := _SEPARATOR_LINE.match(block):
        delimiter, block = delimiter or declared[1].decode(), block[declared.end() :]
    notes: tuple[Note, ...] = ()
    if options.transpose:
        block, is_last = b"".join([block, *(later.text for later in blocks)]), True
    if _is_fenced(block):
        block = _FENCE.sub(b"", block)
        blocks = (later._replace(text=_FENCE.sub(b"", later.text)) for later in blocks)
    may_have_prose = len(block) <= SMALL_BYTES and is_last and options.header is None
    if may_have_prose and (passage := without_prose(block.decode(), source, delimiter)):
        block, notes = passage.text.encode(), passage.notes
    head = block if options.transpose else _head(block)
    delimiter = delimiter or choose_delimiter(head.decode(), request.expected)
    if delimiter == ALIGNED and not is_last:
        raise GaintreeError("files.large and aligned", source=source)
    head = head if is_character(delimiter) else block
    rows = split_rows(head.decode(), delimiter, source)
    if delimiter == ";":
        origin = replace(origin, point="doubtful", semicolons="declared" if declared else "bare")
    if is_last and len(head) == len(block) and (sheet := sideways_sheet(rows, origin, options, request)):
        yield replace(sheet, notes=notes + sheet.notes)
        return
    # R writes a name before each row, and none above them.
    may_name_rows = not is_character(delimiter) or all(
        line[:1] == b'"' for line in head.splitlines()[:20] if line
    )
    layout = find_layout(rows, source, options.header, request.expected, may_name_rows=may_name_rows)
    n_above, keeps_blank = layout.first_row, request.keeps_blank_rows
    quoting = find_quoting(block, head, n_above, delimiter, is_last)
    markers = {"missing": quoting.markers} if quoting and quoting.markers else {}
    notes += layout.notes

    def by_csv(text: bytes, n_skipped: int, is_last: bool) -> tuple[Sheet, int]:
        """The sheet under the first `n_skipped` rows of the text, and how many rows the text has there."""
        below = (rows if text is head else split_rows(text.decode(), delimiter, source, n_above - n_skipped))[
            n_skipped:
        ]
        return rows_to_sheet(below, n_above, layout, origin, keeps_blank=keeps_blank, is_last=is_last), len(
            below
        )

    start = None if len(head) == len(block) else _start_of_data(head, rows, n_above, delimiter)
    if start is None:
        sheet, n_lines = by_csv(quoting.applied(block) if quoting else block, n_above, is_last)
        yield replace(sheet, notes=notes + sheet.notes, declared=markers)
        n_above, notes = n_above + n_lines, ()
    else:
        blocks = chain([Block(block[start:], is_last)], blocks)

    def cut(block: Block) -> tuple[Block, _Cut | None]:
        text, is_last, n_blank = block
        if keeps_blank and len(layout.header) == 1:  # In a table of one column, each is a row to predict.
            text, n_blank = b"\n" * n_blank + text, 0
        text = quoting.applied(text) if quoting else text
        return Block(text, is_last, n_blank), _cut_by_polars(text, delimiter, layout, is_last, request)

    for (block, is_last, n_blank), found in map_ahead(cut, blocks):
        progress.report(Message("files.reading", source=source))
        n_above += n_blank
        if found:
            n_lines, columns, lines = found
            numbered = replace(origin, row_numbers=range(n_above + 1, n_above + 1 + n_lines))
            sheet = Sheet(layout.names, n_lines, columns.__getitem__, numbered, is_text=True, lines=lines)
        else:
            sheet, n_lines = by_csv(block, 0, is_last)
        yield replace(sheet, notes=notes + sheet.notes, declared=markers)
        n_above, notes = n_above + n_lines, ()


def _is_fenced(block: bytes) -> bool:
    """Whether Markdown's code fence opens near the top. One inside a quoted cell is part of the data."""
    top = block[:SMALL_BYTES]
    fence = _FENCE.search(top) if b"`" in top or b"~" in top else None
    return fence is not None and end_of_rows(top[: fence.start()]) == fence.start()


def _head(block: bytes) -> bytes:
    """Enough whole rows to show the layout: all of a small file."""
    if len(block) <= SMALL_BYTES:
        return block
    limit = SMALL_BYTES // 8
    while limit < len(block):
        head = block[:limit]
        n_lines = 50 if limit < 4 * SMALL_BYTES else 8  # Fewer will do when they are very long.
        if head.count(b"\n") > n_lines and (end := end_of_rows(head)):
            return head[:end]
        limit *= 4
    return block


def _start_of_data(head: bytes, rows: list[list[str]], n_above: int, delimiter: str) -> int | None:
    """Where the first row of data starts, if each row above it is one line."""
    lines = head.splitlines(keepends=True)[:n_above]
    is_plain = not any("\n" in cell or "\r" in cell for row in rows[:n_above] for cell in row)
    return sum(map(len, lines)) if is_plain and is_character(delimiter) else None


def _cut_by_polars(
    block: bytes, delimiter: str, layout: Layout, is_last: bool, request: Request
) -> _Cut | None:
    if len(block) <= SMALL_BYTES // 8 or not is_character(delimiter) or not delimiter.isascii():
        return None
    is_modest = len(block) <= 8 * SMALL_BYTES and count_byte(block, delimiter.encode()) < SMALL_BYTES // 4
    if (is_modest and "polars" not in sys.modules) or not can_use_polars() or block.isspace():
        return None
    from gaintree.table.sources.polars_blocks import cut_as_written, cut_block

    may_parse = set()
    if request.spelt is not None:
        # The last column is usually the target, whose every value will be wanted.
        spelt = {*map(NameFinder(layout.names).find, request.spelt), len(layout.names) - 1}
        may_parse = {position for at, position in enumerate(layout.positions) if at not in spelt}
    if not (found := cut_block(block, delimiter, layout, is_last, may_parse)):
        return None
    n_rows, columns = found
    if not request.is_streamed or not any(isinstance(column, Bulk) for column in columns):
        return n_rows, columns, None
    cut = partial(cut_as_written, block, delimiter, layout, n_rows)
    return n_rows, columns, Lines(block, delimiter, len(layout.positions) == len(layout.header), cut)
