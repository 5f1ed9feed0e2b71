"""A long, regular stretch of delimited text, cut by Polars, which also parses the plainest numbers."""

from collections.abc import Collection, Sequence
from contextlib import suppress
from typing import Any, NamedTuple

import numpy as np
import polars as pl

from gaintree.table.cells import Bulk, Listed
from gaintree.table.numerals import EXACT_WHOLE
from gaintree.table.schema import MISSING, Mark
from gaintree.table.sources.census import Census, take_census
from gaintree.table.sources.delimiters import loose_rows
from gaintree.table.sources.header import Layout, is_footer
from gaintree.table.sources.text_columns import SAMPLE, plain_mark, starts_as_code
from gaintree.table.words import as_text, is_gap

_CELLS_SAMPLED, _MOST_ROWS_SAMPLED, _FEWEST_ROWS_SAMPLED = 20_000, 300, 8


class _Guess(NamedTuple):
    """What some rows say of a column of plain numbers. Polars refuses the block if another row differs."""

    mark: Mark | None
    marker: str | None
    sample: list[str]


def cut_block(
    block: bytes, delimiter: str, layout: Layout, is_last: bool, may_parse: Collection[int]
) -> tuple[int, list[Any]] | None:
    """The number of rows and the named columns, if each line is a row of data that `csv` would cut alike.

    A column comes as text or, if its position is in `may_parse`, perhaps as `Bulk`.
    """
    if is_last and block.endswith((b"\n\n", b"\n\r\n")):
        block = block.rstrip(b"\r\n")
    census = take_census(block, delimiter)
    if census.n_spaced_quotes or census.n_lone_returns:
        return None
    width, columns = len(layout.header), None
    if guesses := _guess(block, delimiter, width, may_parse):
        frame = _read(block, delimiter, width, guesses)
        columns = None if frame is None else _with_numbers(frame, guesses, census.n_codes)
    if columns is None:
        frame = _read(block, delimiter, width, {})
        columns = None if frame is None else frame.get_columns()
    if frame is None or columns is None or not _is_regular(frame, census, delimiter, layout, is_last):
        return None
    return frame.height, [columns[position] for position in layout.positions]


def cut_as_written(block: bytes, delimiter: str, layout: Layout, n_rows: int) -> list[Any]:
    """The named columns as text, of a block that `cut_block` took."""
    frame: Any = _read(block, delimiter, len(layout.header), {})
    return [frame.to_series(position).head(n_rows) for position in layout.positions]


def _guess(block: bytes, delimiter: str, width: int, positions: Collection[int]) -> dict[int, _Guess]:
    """From lines spread through the block, as a table is often sorted."""
    if not positions:
        return {}
    n_lines = max(_FEWEST_ROWS_SAMPLED, min(_MOST_ROWS_SAMPLED, _CELLS_SAMPLED // width))
    starts = {block.rfind(b"\n", 0, at) + 1 for at in range(0, len(block), len(block) // n_lines + 1)}
    lines = [block[start : block.find(b"\n", start) + 1].decode() for start in sorted(starts)]
    has_quotes = any('"' in line for line in lines)
    cut = (
        loose_rows(lines, delimiter)
        if has_quotes
        else (line.rstrip("\r\n").split(delimiter) for line in lines)
    )
    rows = [row for row in cut if len(row) == width]
    columns = list(zip(*rows, strict=True))
    guesses = {position: _guess_column(columns[position]) for position in positions if rows}
    # A file spells its gaps one way, and some columns have too few for a sample to catch.
    usual = next((guess.marker for guess in guesses.values() if guess and guess.marker), None)
    return {at: guess._replace(marker=guess.marker or usual) for at, guess in guesses.items() if guess}


def _guess_column(cells: Sequence[str]) -> _Guess | None:
    sample = list(dict.fromkeys(filter(None, cells)))
    marker, found = None, plain_mark(sample)
    if not found and (marker := next((cell for cell in sample if not cell[-1].isdigit()), None)):
        sample.remove(marker)
        found = plain_mark(sample) if is_gap(marker, None, among_numbers=True) else None
    if not found:
        return None
    return _Guess(found.mark, marker, [found.proof, *sample[:SAMPLE]])


def _read(block: bytes, delimiter: str, width: int, guesses: dict[int, _Guess]) -> pl.DataFrame | None:
    schema: dict[str, Any] = dict.fromkeys(map(str, range(width)), pl.String)
    schema |= {str(at): pl.Float64 if guess.mark else pl.Int64 for at, guess in guesses.items()}
    markers = {str(at): guess.marker for at, guess in guesses.items() if guess.marker}
    # Polars takes text that starts with x^ for a zlib stream, and fails to unpack it.
    with suppress(pl.exceptions.PolarsError, OSError):
        return pl.read_csv(
            block, has_header=False, separator=delimiter, schema=schema, null_values=markers or None
        )
    return None


def _with_numbers(frame: pl.DataFrame, guesses: dict[int, _Guess], n_codes: int) -> list[Any] | None:
    """None if parsing lost something: the zero of a code, the digits of a huge number, or the word nan."""
    columns: list[Any] = frame.get_columns()
    if n_codes:
        texts = (column for column in columns if column.dtype == pl.String)
        if n_codes > sum(starts_as_code(column).sum() for column in texts):
            return None
    # One large array is far quicker to get from the system than one for each column.
    arrays = np.empty((len(guesses), frame.height))
    for array, (position, (mark, marker, sample)) in zip(arrays, guesses.items(), strict=True):
        series = columns[position]
        array[:] = series.to_numpy()
        gaps = np.isnan(array)
        is_exact = np.fmin.reduce(array) > -EXACT_WHOLE and np.fmax.reduce(array) < EXACT_WHOLE
        if not is_exact or np.count_nonzero(gaps) > series.null_count():
            return None
        others = None
        if marker and series.null_count():
            others = Listed([marker], gaps.astype(np.int32) + MISSING, is_text=True)
        columns[position] = Bulk(array, others, mark, sample)
    return columns


def _is_regular(frame: pl.DataFrame, census: Census, delimiter: str, layout: Layout, is_last: bool) -> bool:
    width, last, texts = frame.width, frame.to_series(layout.positions[-1]), pl.col(pl.String)
    # Polars pads a short row without a word, which leaves a gap at its end, so count the delimiters.
    n_quoted = census.n_delimiters - frame.height * (width - 1)
    if last.null_count() or census.has_quotes:
        in_cells = pl.sum_horizontal(texts.str.count_matches(delimiter, literal=True).sum())
        if census.n_lines != frame.height or n_quoted != (
            census.has_quotes and frame.select(in_cells).item()
        ):
            return False
    # Text that is all spaces sorts before the first visible character.
    if (ends_blank := (last < "!").fill_null(True)).any():
        is_blank = pl.all_horizontal(pl.all().cast(pl.String).fill_null("").str.strip_chars() == "")
        if frame.filter(ends_blank).select(is_blank.any()).item():
            return False
    unnamed = set(range(width)) - set(layout.positions)
    if any(frame.to_series(position).null_count() < frame.height for position in unnamed):
        return False
    if is_last and is_footer(list(map(as_text, frame.row(-1))), width, follows_gap=False):
        return False
    return not _may_repeat_header(frame, layout)


def _may_repeat_header(frame: pl.DataFrame, layout: Layout) -> bool:
    """Both ends of a row are tried, as a class often has its column's name: spam and not spam."""
    first, last = layout.positions[0], layout.positions[-1]
    if not layout.header[last]:
        return False
    starts = frame.to_series(first).filter(frame.to_series(last).str.ends_with(layout.header[last]))
    word = layout.header[first].partition(" ")[0]
    return bool(starts.cast(pl.String).fill_null("").str.contains(word, literal=True).any())
