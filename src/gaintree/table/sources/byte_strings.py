"""Numbering the different values in a long column of byte strings, such as Arrow's text.

Categories are short, so most are hashed and compared as two words, with no loop and no call. That is several
times quicker than the general routines of Arrow and pandas, which still serve where there are very many.
"""

from collections.abc import Iterable
from typing import Any

import numpy as np

from gaintree.runtime.kernel import Bytes, Int32s, Ints, State, helper, kernel, read_word
from gaintree.table.cells import Listed
from gaintree.table.schema import MISSING

_SLOT_BITS = 16
_LAST_SLOT = (1 << _SLOT_BITS) - 1
_MOST_VALUES, _MOST_WORDS = 1 << 15, 1 << 18
_FEWEST_ROWS, _ROWS_AT_ONCE = 50_000, 1 << 16
_HEAD = 16
"""The bytes of each string that are read whatever its length."""
_MASKS = np.array([(1 << 8 * size) - 1 for size in range(8)] + [-1])
_ODD = 0x2545F4914F6CDD1D
CODE, LENGTH, WORDS = range(3)
"""The record of a value. Its words are at least two, and are padded with zeros."""


class Numberer(State):
    """A run of rows, and the values met so far."""

    first_row: int
    n_rows: int
    text: Bytes
    offsets: Ints
    """Where each row begins, and where the last ends. `text` begins at the first of them."""
    masks: Ints
    codes: Int32s
    """For every row of the column. One that is negative already is left alone."""
    slots: Int32s
    """A hash table of places in `records`, where the first record matches nothing."""
    records: Ints
    n_words: int
    first_rows: Ints
    n_values: int


@helper
def word_of(s: Numberer, start: int, length: int, at: int) -> int:
    """The eight bytes from `at` of a string, with zeros past its end."""
    return read_word(s.text, start + at) & s.masks[min(max(length - at, 0), 8)]


@helper
def mixed_in(mixed: int, word: int) -> int:
    """A hash, whose top bits are the best, after one more word."""
    return (mixed + (word ^ (word >> 29))) * _ODD


@helper
def find_or_add(s: Numberer, row: int, mixed: int) -> int:
    """The place of the record of a row's value, given the hash of its head. 0 if there is no room."""
    start, length = s.offsets[row] - s.offsets[0], s.offsets[row + 1] - s.offsets[row]
    n_words, new = max(length + 7, _HEAD) >> 3, s.n_words
    if s.n_values == _MOST_VALUES or new + WORDS + n_words > _MOST_WORDS:
        return 0
    s.records[new + CODE], s.records[new + LENGTH] = s.n_values, length
    for at in range(n_words):
        s.records[new + WORDS + at] = word_of(s, start, length, 8 * at)
        if 8 * at >= _HEAD:
            mixed = mixed_in(mixed >> 29, s.records[new + WORDS + at])
    slot = (mixed >> (64 - _SLOT_BITS)) & _LAST_SLOT
    while s.slots[slot]:
        at = LENGTH
        while at < WORDS + n_words and s.records[s.slots[slot] + at] == s.records[new + at]:
            at += 1
        if at == WORDS + n_words:
            return s.slots[slot]
        slot = (slot + 1) & _LAST_SLOT
    s.slots[slot], s.first_rows[s.n_values] = new, s.first_row + row
    s.n_values, s.n_words = s.n_values + 1, new + WORDS + n_words
    return new


@kernel("reads text")
def number_rows(s: Numberer) -> int:
    """Fill `codes` for the run. Returns whether there was room for all its values."""
    records, offsets, first_row, origin = s.records, s.offsets, s.first_row, s.offsets[0]
    for row in range(s.n_rows):
        if s.codes[first_row + row] < 0:
            continue
        start, length = offsets[row] - origin, offsets[row + 1] - offsets[row]
        first, second = word_of(s, start, length, 0), word_of(s, start, length, 8)
        mixed = mixed_in(second * _ODD, first)
        at = int(s.slots[(mixed >> (64 - _SLOT_BITS)) & _LAST_SLOT])
        differences = (records[at + WORDS] ^ first) | (records[at + WORDS + 1] ^ second)
        if differences | (records[at + LENGTH] ^ length) or length > _HEAD:
            at = find_or_add(s, row, mixed)
            if not at:
                return 0
        s.codes[first_row + row] = records[at + CODE]
    return 1


def is_worth_a_kernel(n_rows: int) -> bool:
    """Only compiled is it quicker than the libraries."""
    return n_rows >= _FEWEST_ROWS and number_rows.pays_to_compile(n_rows)


def _number(pieces: Iterable[tuple[np.ndarray, np.ndarray]], codes: np.ndarray) -> np.ndarray | None:
    """Number the values by first appearance, and return the row of each, or None if they are too many.

    A piece is some rows' bytes, and the offsets at which they begin and end. `codes` comes with 0 in the rows
    to be numbered, and a negative number in the others.
    """
    s = Numberer(
        masks=_MASKS,
        codes=codes,
        slots=np.zeros(_LAST_SLOT + 1, np.int32),
        records=np.empty(_MOST_WORDS, np.int64),
        n_words=WORDS + 2,
        first_rows=np.empty(_MOST_VALUES, np.int64),
    )
    s.records[: s.n_words] = -1
    compiled = number_rows.pays_to_compile(len(codes))
    for text, offsets in pieces:
        for start in range(0, len(offsets) - 1, _ROWS_AT_ONCE):
            s.offsets = np.require(offsets[start : start + _ROWS_AT_ONCE + 1], np.int64, ["C", "A"])
            begin, end, s.n_rows = s.offsets[0], s.offsets[-1] + _HEAD, len(s.offsets) - 1
            s.text = text[begin:end] if end <= len(text) else np.append(text[begin:], np.zeros(_HEAD, "B"))
            if not number_rows(s, compiled):
                return None
            s.first_row += s.n_rows
    return s.first_rows[: s.n_values]


def list_arrow_text(column: Any) -> Listed | None:
    """An array of `string` or `large_string`, in chunks or not. None if it has too many values."""
    chunks = [chunk for chunk in getattr(column, "chunks", [column]) if len(chunk)]
    width = np.int32 if column.type == "string" else np.int64

    def piece(chunk: Any) -> tuple[np.ndarray, np.ndarray]:
        _, offsets, text = chunk.buffers()
        bounds = np.frombuffer(offsets, width, chunk.offset + len(chunk) + 1)[chunk.offset :]
        return np.frombuffer(text or b"", np.uint8), bounds

    codes = np.zeros(len(column), np.int32)
    if column.null_count:
        np.multiply(np.asarray(column.is_null()), MISSING, codes)
    if (rows := _number(map(piece, chunks), codes)) is None:
        return None
    # Taking from the whole column would first join its chunks.
    values: list[str] = []
    starts = np.cumsum([0, *map(len, chunks)])
    for chunk, start, own in zip(chunks, starts, np.split(rows, rows.searchsorted(starts[1:])), strict=False):
        values += chunk.take(own - start).to_pylist() if len(own) else []
    return Listed(values, codes)


def list_by_address(objects: np.ndarray) -> Listed | None:
    """The values are the first row of each different object. None if there are too many."""
    size, codes = objects.itemsize, np.zeros(len(objects), np.int32)
    offsets = np.arange(0, size * (_ROWS_AT_ONCE + 1), size)
    runs = (objects[start : start + _ROWS_AT_ONCE].tobytes() for start in range(0, len(codes), _ROWS_AT_ONCE))
    rows = _number(((np.frombuffer(run, np.uint8), offsets[: len(run) // size + 1]) for run in runs), codes)
    return None if rows is None else Listed(rows.tolist(), codes)
