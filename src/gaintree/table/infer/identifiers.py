"""Telling a column that only names the rows from one that describes them."""

import re
from collections.abc import Collection
from functools import lru_cache
from itertools import islice

import numpy as np

from gaintree.table.dates import is_date
from gaintree.table.infer.column_summary import ColumnSummary
from gaintree.table.numerals import any_number, is_code
from gaintree.table.words import alike, as_text, case_has_meaning, clean, is_gap

_SUBJECTS = (
    "customer|cust|client|user|patient|subject|subj|participant|respondent|person|student|member|employee"
    "|account|household|passenger"
)
_ID = (
    r"(?i:[a-z]{0,2}(?<![ab])(?<!gr)id|.*[\W_]id|id[\W_].*|u?uid|guid"
    rf"|(?:{_SUBJECTS}|order|item|record|session|device)id"
    rf"|(?:{_SUBJECTS}|serial|case|record|sample|order|ticket|invoice|roll)[\W_]*(?:no\.?|num|number)"
    r"|.*(?:编号|編號|学号|學號|工号|单号|账号|证号|卡号|客户号|用户号|会员号|病历号))"
    r"|.*(?:[a-z]Id|[^A-Z]ID)"
)
_COUNTER = (
    r"(?i:no\.?|nr\.?|#|№|idx|index|row|row[\W_]*(?:no\.?|num|number|names?)|serial|key|unnamed:? [01]"
    r"|sl?[\W_]*(?:no\.?|number)|.*(?:序号|序號))|i"
)
_ID_HEADER = re.compile(_ID)
_COUNTER_HEADER = re.compile(_COUNTER)
"""Headers that also have other meanings (a musical key, a row of a field), so repeats count against them."""
_SUBJECT_HEADER = re.compile(
    rf"(?i:(?:{_SUBJECTS}|客户|用户|患者|病人|会员|学生|员工|被试)?[\W_]*(id|no\.?|num|number|编号|号)?)"
)
_WORDS_IN_ID = frozenset({"acid", "mid", "lid", "kid", "void", "skid", "arid", "avid"})

_FEWEST_NAMES = 4
_FEWEST_WITH_A_REPEAT = 8
_FEWEST_SUBJECTS, _FEWEST_GROUPS = 5, 15
_TOO_VARIED = ((50, 1 / 3), (20, 1 / 2), (9, 0.7))
"""So many values, with more than this many for each row, let a split sort the rows by their targets."""
_MOST_GAP_SPELLINGS = 50


@lru_cache(maxsize=256)
def has_identifier_header(name: str) -> bool:
    return _is_id(name) or bool(_COUNTER_HEADER.fullmatch(name))


@lru_cache(maxsize=256)
def may_name_groups(name: str) -> bool:
    return _is_id(name) or is_about_people(name)


def is_about_people(name: str) -> bool:
    """Whether a header is such as id, customer or patient_no."""
    return bool(_SUBJECT_HEADER.fullmatch(name)) and not _may_only_count(name)


def _may_only_count(name: str) -> bool:
    """Whether a header is such as nr or number, which may head an identifier or a quantity."""
    return bool(_COUNTER_HEADER.fullmatch(name)) or name.lower() in ("num", "number")


def _is_id(name: str) -> bool:
    return bool(_ID_HEADER.fullmatch(name)) and name.lower() not in _WORDS_IN_ID


def _nearly_all_differ(n_values: int, n_cells: int) -> bool:
    """A row that was entered twice does not make an identifier an attribute."""
    return n_cells - n_values <= (0 if n_values < _FEWEST_WITH_A_REPEAT else max(1, n_cells // 20))


def _n_different(numbers: np.ndarray) -> int:
    if (numbers[1:] > numbers[:-1]).all():
        return len(numbers)
    ordered = np.sort(numbers)
    return 1 + int(np.count_nonzero(ordered[1:] != ordered[:-1]))


def counts_up(numbers: np.ndarray) -> bool:
    """Whether the numbers rise throughout, or go up by one with a few exceptions."""
    steps = np.diff(numbers)
    return bool((steps > 0).all() or np.count_nonzero(steps != 1) <= max(1, len(steps) // 7))


def numbers_the_rows(name: str, summary: ColumnSummary, n_rows: int, is_first: bool) -> bool:
    """Whole numbers that nearly all differ, under a header such as id or rising in a file's first column."""
    if summary.serials is None or summary.is_declared:
        return False
    numbers = np.concatenate(summary.serials)
    if len(numbers) < 2 or len(numbers) * 2 <= n_rows:
        return False
    if not has_identifier_header(name):
        if not (is_first and summary.is_text and len(numbers) > 2 and numbers[0] in (0, 1)):
            return False
        if not counts_up(numbers):
            return False
    return _nearly_all_differ(_n_different(numbers), len(numbers))


def names_the_rows(name: str, summary: ColumnSummary, n_rows: int, markers: tuple[str, ...] | None) -> bool:
    """Words that nearly all differ. Numbers and dates may all differ and still be measurements."""
    if summary.is_declared or len(summary.values) * 2 <= n_rows or not _holds_words(summary):
        return False
    words, n_cells = _known_words(summary, markers)
    if not _nearly_all_differ(len(words), n_cells) or len(words) * 2 <= n_rows or len(words) < 2:
        return False
    first = list(islice(words, 200))
    if (variants := alike(first, str.casefold)) and not case_has_meaning(first, variants):
        return False
    return (
        len(words) >= _FEWEST_NAMES
        or has_identifier_header(name)
        or all(cell[-1].isdigit() for cell in first)
    )


def names_groups(name: str, summary: ColumnSummary, markers: tuple[str, ...] | None) -> bool:
    """An identifier that repeats throughout: one customer, many rows. A few stores' ids are categories."""
    if not may_name_groups(name):
        return has_identifier_header(name) and _comes_in_runs(summary)
    if summary.serials is not None and len(numbers := np.concatenate(summary.serials)):
        n_values, n_cells = _n_different(numbers), len(numbers)
    elif _holds_words(summary):
        words, n_cells = _known_words(summary, markers)
        n_values = len(words)
    else:
        return False
    if is_about_people(name):
        return n_values >= (_FEWEST_SUBJECTS if _is_id(name) else _FEWEST_GROUPS)
    return n_values >= _FEWEST_GROUPS and n_cells <= 4 * n_values**2


def _comes_in_runs(summary: ColumnSummary) -> bool:
    """Whether there are many whole numbers, each on its own run of rows, as the subjects of a panel are."""
    if summary.serials is None or not len(numbers := np.concatenate(summary.serials)):
        return False
    n_runs = 1 + np.count_nonzero(numbers[1:] != numbers[:-1])
    return bool(_FEWEST_GROUPS <= n_runs <= len(numbers) / 2 and n_runs == _n_different(numbers))


def is_varied_text(summary: ColumnSummary, markers: tuple[str, ...] | None) -> bool:
    if len(summary.values) < _FEWEST_WITH_A_REPEAT:
        return False
    # Most columns are cleared without reading a word, even if their commonest values were all gaps.
    fewest_cells = summary.n_listed - sum(sorted(summary.values.values())[-_MOST_GAP_SPELLINGS:])
    if not is_too_varied(len(summary.values), fewest_cells) or not _holds_words(summary):
        return False
    words, n_cells = _known_words(summary, markers)
    return is_too_varied(len(words), n_cells)


def is_too_varied(n_values: int, n_cells: int) -> bool:
    """Whether a column of words has so nearly a value for each row that it would swamp a tree."""
    return any(n_values >= fewest and n_values > share * n_cells for fewest, share in _TOO_VARIED)


def _holds_words(summary: ColumnSummary) -> bool:
    is_text = not summary.unlisted and all(isinstance(value, str) for value in summary.values)
    return is_text and not holds_quantities(summary.values)


def _known_words(summary: ColumnSummary, markers: tuple[str, ...] | None) -> tuple[Collection[str], int]:
    """The different words that are not gaps, and how many cells hold them."""
    words, n_cells = {}, summary.n_listed
    for value, count in summary.values.items():
        cell = clean(value)
        if len(cell) < 9 and is_gap(cell, markers, among_numbers=True):
            n_cells -= count
        elif count:
            words[cell] = count
    return words, n_cells


def holds_quantities(values: Collection[object]) -> bool:
    """Whether most of the first values, whatever their type, are written as numbers or dates."""
    texts = (clean(as_text(value)) for value in islice(values, 20))
    cells = [cell for cell in texts if not is_gap(cell, None, among_numbers=True)]
    numbers = [cell for cell in cells if any_number(cell)]
    if any(map(is_code, numbers)):
        return False
    return len(numbers) * 2 > len(cells) or sum(map(is_date, cells)) * 2 > len(cells)
