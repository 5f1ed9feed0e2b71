"""Long text cut into blocks of whole rows, so that memory does not grow with the file."""

import re
from collections.abc import Iterable, Iterator
from functools import cache
from typing import NamedTuple

from gaintree.errors import GaintreeError
from gaintree.table.read_options import MAX_CELL_LENGTH
from gaintree.table.sources.delimiters import count_byte
from gaintree.table.sources.sheet import Source

MAX_LINE_BYTES = 4 * MAX_CELL_LENGTH
_BLANK_RUNS = (b"\n" * 1000, b"\r\n" * 1000)
_STRIDE = 250
_LINE_ENDS = re.compile(rb"[\r\n]*+")


class Block(NamedTuple):
    text: bytes
    is_last: bool
    """Whether the file's end, or a long run of empty lines, comes next."""
    n_blank: int = 0
    """How many empty lines were passed over since the block before."""


def line_blocks(
    chunks: Iterator[bytes], source: Source, *, minds_quotes: bool = True
) -> Iterator[tuple[bytes, bool]]:
    """Stretches of whole rows, each with whether it is the last."""
    pending = next(chunks)
    for chunk in chunks:
        end = end_of_rows(pending, minds_quotes)
        if len(pending) - end > MAX_LINE_BYTES:
            # No cell is so long, so a quote was left open. Whoever cuts the block will name its row.
            end = end_of_rows(pending, minds_quotes=False)
            if len(pending) - end > MAX_LINE_BYTES:
                raise GaintreeError(
                    "files.long line", source=source, most=MAX_LINE_BYTES, cell=MAX_CELL_LENGTH
                )
        if end:
            yield pending[:end], False
        pending = pending[end:] + chunk
    yield pending, True


def end_of_rows(text: bytes, minds_quotes: bool = True) -> int:
    """Just after the last line end that is outside quotes; 0 if there is none."""
    line_end = b"\n" if b"\n" in text else b"\r"
    end = text.rfind(line_end) + 1
    if not minds_quotes or count_byte(text, b'"', end) % 2 == 0:
        return end
    rows = _whole_rows(line_end).match(text)
    return rows.end() if rows else 0


@cache
def _whole_rows(line_end: bytes) -> re.Pattern[bytes]:
    """A quote opens a cell only at its start. Anywhere else it is a sign like any other, as in 12" pizza."""
    starts = rb"[,;\t|\r\n]"
    at_start = rb"(?:\A|(?<=%s)|(?<=%s )|(?<=\xef\xbc\x8c))" % (starts, starts)
    quoted = rb'%s"[^"]*+(?:""[^"]*+)*+"' % at_start
    return re.compile(rb'(?:(?:[^"%s]++|%s|(?!%s)")*+%s)*+' % (line_end, quoted, at_start, line_end))


def without_blank_runs(blocks: Iterable[tuple[bytes, bool]]) -> Iterator[Block]:
    """The blocks, cut again around each long run of empty lines, which is only counted."""
    n_blank = 0
    for text, is_last in blocks:
        start = 0
        run = _BLANK_RUNS[b"\r" in text[:4096]]
        glimpse = text[::_STRIDE]  # Such a run shows here too, which saves searching most blocks.
        may_have_run = any(run[offset::_STRIDE] in glimpse for offset in (0, 1))
        while may_have_run and (found := text.find(run, start)) >= 0:
            if found > start:
                found += len(run) // 1000  # The first line end belongs to the row above.
                yield Block(text[start:found], True, n_blank)
                n_blank = 0
            blanks = _LINE_ENDS.match(text, found)
            start = blanks.end() if blanks else len(text)
            n_blank += text.count(b"\n", found, start)
        if start < len(text):
            yield Block(text[start:], is_last, n_blank)
            n_blank = 0
