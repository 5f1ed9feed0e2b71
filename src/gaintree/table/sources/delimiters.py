"""Cutting text into rows of cells: by a delimiter, as Markdown, or where spaces line the columns up."""

import csv
import io
import re
import unicodedata
from collections import Counter
from collections.abc import Collection, Iterator
from contextlib import suppress
from itertools import islice, pairwise

import numpy as np

from gaintree.errors import GaintreeError
from gaintree.table.read_options import MAX_CELL_LENGTH
from gaintree.table.sources.sheet import Source, loose_name

MARKDOWN = "markdown"
WIDE_GAPS = "two spaces"
SPACES = " "
ALIGNED = "aligned"
BOTH_COMMAS = ",，"
WHOLE_LINE = "\x1f"
"""A delimiter that no text has, for a table of one column."""

_CHARACTERS = ("\t", ";", "|", ",", "，", BOTH_COMMAS, "；", "、")
_SAMPLE_ROWS = 100
_RULE = re.compile(r"[-=:+| \t\u2500-\u257f]{3,}")
_BAR = re.compile(r"(?<!\\)[|│┃]")
_EMPHASIS = re.compile(r"(\*\*|__|`)(.+)\1")
_LINE_END = re.compile(r"\r\n?|\n")
_LONE_RETURN = re.compile(r"\r[^\r\n]")
_WIDE_GAP = re.compile(r"\s{2,}|[\t\u3000]")
_SPACED_NUMBERS = re.compile(r"(?:^|\t) *(?:[-+0-9.eE?]+ {2,})+[-+0-9.eE?]+ *(?:\t|$)")
_WORD = re.compile(r'"([^"]*)"(?!\S)|(\S+)')


def is_character(delimiter: str) -> bool:
    return len(delimiter) == 1 and delimiter != SPACES


def count_byte(text: bytes, character: bytes, end: int | None = None) -> int:
    """Several times as fast as `bytes.count`, where the character is common."""
    if character not in text:
        return 0
    return int(np.count_nonzero(np.frombuffer(text, np.uint8)[:end] == ord(character)))


def loose_rows(lines: list[str], delimiter: str) -> Iterator[list[str]]:
    """Lines from anywhere in a table, each cut by itself, less any that is no whole row."""
    for line in lines:
        with suppress(csv.Error):
            yield from csv.reader([line], delimiter=delimiter, strict=True)


def loose_cells(line: str, delimiter: str) -> list[str]:
    """One line's cells, whatever its quotes."""
    return next(_rows(line, delimiter, strict=False), [])


def choose_delimiter(text: str, expected: Collection[str]) -> str:
    """The way of cutting that gives the most rows the same number of cells."""
    lines = [line for line in _LINE_END.split(text, 2 * _SAMPLE_ROWS)[: 2 * _SAMPLE_ROWS] if line.strip()]
    if not lines or loose_name(lines[0].strip('"')) in map(loose_name, expected):
        return WHOLE_LINE
    if _is_markdown(lines):
        return MARKDOWN
    text = "\n".join(lines[:_SAMPLE_ROWS])
    scores = {each: _regularity(text, each) for each in _CHARACTERS if each[-1] in text}
    best = max(scores, key=scores.__getitem__, default=WHOLE_LINE)
    best_score = scores.get(best, 0.0)
    if best_score == 1:
        # Numbers lined up with spaces may still have a tab before the last column.
        is_lined_up = best == "\t" and all(_SPACED_NUMBERS.search(line) for line in lines[1:] or lines)
        return SPACES if is_lined_up and _regularity(text, SPACES) == 1 else best
    # Names that are divided by a delimiter are not divided by spaces; but tabs and spaces get mixed.
    if best == "\t" and "\t\t" not in text and _regularity(text, SPACES) == 1:
        return SPACES
    if best_score and best[0] in lines[0]:
        return best
    is_padded = 2 * sum("  " in line for line in lines) >= len(lines)
    for spacing in (WIDE_GAPS, SPACES, ALIGNED) if is_padded else (WIDE_GAPS, SPACES):
        if (score := _regularity(text, spacing)) > best_score:
            best, best_score = spacing, score
    return best if best_score else WHOLE_LINE


def _is_markdown(lines: list[str]) -> bool:
    if any(
        _RULE.fullmatch(line) and "-" in line and _BAR.search(above) for above, line in pairwise(lines[:20])
    ):
        return True
    return all(line.strip()[0] in "|│" and line.strip()[-1] in "|│" for line in lines[:20])


def _regularity(text: str, delimiter: str) -> float:
    """The share of rows that have the commonest width above one cell."""
    try:
        widths = [len(row) for row in islice(_rows(text, delimiter, strict=False), _SAMPLE_ROWS) if row]
    except csv.Error:
        return 0.0
    counts = Counter(width for width in widths if width > 1)
    return max(counts.values()) / len(widths) if counts.total() * 3 > len(widths) else 0.0


def split_rows(text: str, delimiter: str, source: Source, n_above: int = 0) -> list[list[str]]:
    """Every row, an empty line being one with no cells. `n_above` rows came before this text."""
    rows: list[list[str]] = []
    try:
        if row := _row_with_a_return(text, delimiter):
            raise GaintreeError("files.bare return", row=n_above + row, source=source)
        rows.extend(_rows(text, delimiter, strict=True))
    except csv.Error as error:
        # Tab-separated text often has quotes that quote nothing, and a space may follow a closing one.
        lenient = list(_rows(text, delimiter, strict=False)) if "limit" not in str(error) else None
        if lenient is not None and not any(
            "\n" in cell or "\r" in cell for row in lenient[len(rows) :] for cell in row
        ):
            return lenient
        raise GaintreeError(
            "files.open quote", row=n_above + len(rows) + 1, source=source, most=MAX_CELL_LENGTH
        ) from None
    return rows


def _row_with_a_return(text: str, delimiter: str) -> int | None:
    """The first row with a carriage return in an unquoted cell, which `csv` would take for the row's end.

    It is no line end if the cells on its two sides make one row as wide as most others.
    """
    if not is_character(delimiter) or "\n" not in text or not _LONE_RETURN.search(text):
        return None
    lines, reader = io.StringIO(text, newline="").readlines(), _rows(text, delimiter, strict=False)
    pieces: dict[int, list[int]] = {}  # By the row that a line feed's line starts with, its pieces' widths.
    first = 1
    with suppress(csv.Error):  # The caller will meet it too, and knows its row.
        for number, row in enumerate(reader, 1):
            if len(row) > 1 or "".join(row).strip():
                pieces.setdefault(first, []).append(len(row))
            if lines[reader.line_num - 1].endswith("\n"):  # type: ignore[attr-defined]
                first = number + 1
    widths = {row: sum(each) - len(each) + 1 for row, each in pieces.items()}
    usual = {width for width, n in Counter(widths.values()).items() if n > max(1, len(widths) / 2)}
    return next((row for row, width in widths.items() if width in usual and len(pieces[row]) > 1), None)


def _rows(text: str, delimiter: str, *, strict: bool) -> Iterator[list[str]]:
    if delimiter == BOTH_COMMAS:
        text, delimiter = text.replace("，", ","), ","
    if is_character(delimiter):
        csv.field_size_limit(max(csv.field_size_limit(), MAX_CELL_LENGTH))
        lines = io.StringIO(text, newline="")
        has_spaced_quotes = f'{delimiter} "' in text
        return csv.reader(lines, delimiter=delimiter, skipinitialspace=has_spaced_quotes, strict=strict)
    texts = ["" if is_rule(line) else line.rstrip() for line in _LINE_END.split(text.removesuffix("\n"))]
    if delimiter == MARKDOWN:
        first_bar = next((place for place, line in enumerate(texts[:-1]) if _BAR.search(line)), None)
        if first_bar is not None and _RULE.fullmatch(texts[first_bar + 1]):
            texts[first_bar + 1] = ""  # Under the names, even single dashes are the rule.
        return map(_markdown_cells, texts)
    if delimiter == ALIGNED:
        return _aligned_rows(texts)
    if delimiter == WIDE_GAPS:
        return (_WIDE_GAP.split(line.strip()) if line else [] for line in texts)
    return ([quoted or word for quoted, word in _WORD.findall(line)] for line in texts)


def is_rule(line: str) -> bool:
    """Whether a line is drawn across the table. Single dashes between spaces or bars are missing cells."""
    return bool(_RULE.fullmatch(line) and re.search("[-=─═━]{2}|:-|-:", line))


def _markdown_cells(line: str) -> list[str]:
    cells = [cell.strip().replace("\\|", "|") for cell in _BAR.split(line)]
    if len(cells) == 1:
        return cells if line else []
    cells = cells[(cells[0] == "") : len(cells) - (cells[-1] == "")]
    return [found[2] if (found := _EMPHASIS.fullmatch(cell)) else cell for cell in cells]


def _aligned_rows(lines: list[str]) -> Iterator[list[str]]:
    """Cut wherever every line has a space, so that a cell may be empty or hold a space."""
    # A wide character takes two places on the screen.
    padded = ["".join(c + "\0" * (unicodedata.east_asian_width(c) in "WF") for c in line) for line in lines]
    inked = {place for line in padded for place, character in enumerate(line) if not character.isspace()}
    heading = next(filter(None, padded), "")
    starts = [place for place in sorted(inked) if place - 1 not in inked]
    spans = zip(starts, [*starts[1:], None], strict=False)
    # Where every cell has a space at the same place, the second half lies under no name.
    starts = [start for start, end in spans if start == starts[0] or heading[start:end].strip()]
    for line in padded:
        spans = zip(starts, [*starts[1:], None], strict=False)
        yield [line[start:end].replace("\0", "").strip() for start, end in spans] if line else []
