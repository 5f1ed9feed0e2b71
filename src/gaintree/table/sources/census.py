"""Counts of the signs in a block of delimited text, against which Polars' cutting of it is checked."""

import numpy as np
from msgspec import Struct

_BYTES_IN_CACHE = 1 << 19
_LINE_FEED, _RETURN, _QUOTE, _SPACE, _ZERO = b'\n\r" 0'


class Census(Struct):
    has_quotes: bool
    n_lines: int
    n_codes: int
    """At least the number of cells that start with a zero and another digit."""
    n_delimiters: int = 0
    n_spaced_quotes: int = 0
    """Quotes that follow a delimiter and a space."""
    n_lone_returns: int = 0


def take_census(block: bytes, delimiter: str) -> Census:
    census = Census(b'"' in block, int(not block.endswith(b"\n")), int(b"00" <= block[:2] <= b"09"))
    text, has_returns = np.frombuffer(block, np.uint8), b"\r" in block
    for start in range(0, len(text), _BYTES_IN_CACHE):
        # Each sign of the part is seen with the two after it, where the block has so many.
        part = text[start : start + _BYTES_IN_CACHE + 2]
        signs, second, third = part[:_BYTES_IN_CACHE], part[1:-1], part[2:]
        is_delimiter, is_line_end = signs == ord(delimiter), signs == _LINE_FEED
        census.n_delimiters += _count(is_delimiter)
        census.n_lines += _count(is_line_end)
        opens_cell = (is_delimiter | is_line_end)[: len(third)]
        if census.has_quotes:
            opens_cell |= part[:-2] == _QUOTE
            census.n_spaced_quotes += _count(
                is_delimiter[: len(third)] & (second == _SPACE) & (third == _QUOTE)
            )
        census.n_codes += _count(opens_cell & (second == _ZERO) & (third - _ZERO < 10))
        if has_returns:
            following = part[1 : _BYTES_IN_CACHE + 1]
            census.n_lone_returns += _count((signs[: len(following)] == _RETURN) & (following != _LINE_FEED))
    return census


def _count(marks: np.ndarray) -> int:
    return int(np.count_nonzero(marks))
