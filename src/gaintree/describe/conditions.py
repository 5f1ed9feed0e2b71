"""The one place where a value or a condition is put into words. `condition_parser.py` reads them back."""

import math
import re
from collections.abc import Callable, Sequence
from datetime import datetime, timedelta
from functools import cache, partial

import msgspec
import numpy as np

from gaintree.model.splits import Condition, among
from gaintree.table.dates import word_clock
from gaintree.table.schema import CLOCK, Column, Schema
from gaintree.text.catalogue import say

SIGNS = {"=": "=", "!=": "≠", "in": "∈", "not in": "∉", "<": "<", "<=": "≤", ">": ">", ">=": "≥"}
_TURNED = {">": "<", ">=": "<="}
_EPOCH = datetime(1970, 1, 1)
_BLURS_A_SET = re.compile(r"""[,，;；、{}｛｝]|^[\s"'“‘「…]|\s$|^$""")
_POWERS_OF_TEN = np.array([float(f"1e{power}") for power in range(-4, 19)])
_WORDS_IN_OR_UNSEEN = 2
"""A set is worded by its complement "or unseen" only if that saves more members than this."""


def word_value(column: Column, value: float) -> str:
    """A known cell (a category's code, a number or a date) as text that loses nothing."""
    if column.kind == "category":
        return str(column.categories[int(value)])
    try:
        if column.unit == CLOCK and value >= 0:
            return word_clock(value)
        if column.kind == "date":
            return (_EPOCH + timedelta(days=value)).date().isoformat()
        if column.kind == "datetime":
            return (_EPOCH + timedelta(microseconds=value)).isoformat(" ")
    except OverflowError:
        pass  # Beyond the calendar, the count itself is all there is to show.
    return repr(float(value)).removesuffix(".0")


def word_member(name: str) -> str:
    """A member of a list: in quotes, as a CSV file has them, if it could be taken for two or for none."""
    return '"' + name.replace('"', '""') + '"' if _BLURS_A_SET.search(name) else name


def condition_parts(
    schema: Schema, condition: Condition, lang: str = "en", most: int | None = None
) -> tuple[str, str, str]:
    """The column's name, the sign and the rest, apart, so that a formula can keep names as text.

    A set is shortened past `most` members.
    """
    column = schema.columns[condition.column]
    if condition.operator in ("known", "missing"):
        return column.name, say(f"condition.{condition.operator}", lang), ""
    if column.is_ordered and (cut := _as_cut(column, condition)):
        sign, value = cut
    elif column.kind == "category":
        sign, value = _word_categories(column, condition, lang, most)
    else:
        operator, bound = plain_bound(column, condition.operator, condition.threshold)
        sign, value = SIGNS[operator], word_value(column, bound)
    if says_or_missing(condition):
        value += say("condition.or missing", lang)
    return column.name, sign, value


def word_condition(schema: Schema, condition: Condition, lang: str = "en", most: int | None = None) -> str:
    return " ".join(filter(None, condition_parts(schema, condition, lang, most)))


def says_or_missing(condition: Condition) -> bool:
    return condition.or_missing and not condition.is_tacit


def conjunction_writer(
    schema: Schema, lang: str, joint: str, most: int | None = None, *, as_ranges: bool = False
) -> Callable[[Sequence[Condition]], str]:
    """A function that words merged conditions with `joint` between them. It words each only once.

    With `as_ranges`, a column's two bounds are one clause, 10 < x ≤ 40. Those that take gaps always are.
    """
    word = cache(partial(word_condition, schema, lang=lang, most=most))

    @cache
    def has_or(condition: Condition) -> bool:
        return says_or_missing(condition) or bool(_complement(schema.columns[condition.column], condition))

    def write(conditions: Sequence[Condition]) -> str:
        if not as_ranges and not any(map(has_or, conditions)):
            return joint.join(map(word, conditions))
        clauses: list[tuple[str, bool]] = []
        for before, condition in zip([None, *conditions], conditions, strict=False):
            text = word(condition)
            is_range = before and before.column == condition.column and before.operator in _TURNED
            if before and is_range and (as_ranges or has_or(before)):
                column = schema.columns[before.column]
                operator, bound = plain_bound(column, before.operator, before.threshold)
                low = word_value(column, bound)
                if as_ranges and (operator, text) == (">=", f"{column.name} {SIGNS['<=']} {low}"):
                    text = f"{column.name} = {low}"
                else:
                    text = f"{low} {SIGNS[_TURNED[operator]]} {text}"
                clauses.pop()
            clauses.append((text, has_or(condition)))
        return joint.join(
            say("condition.bracketed", lang, condition=text) if is_loose and len(clauses) > 1 else text
            for text, is_loose in clauses
        )

    return write


def plain_bound(column: Column, operator: str, threshold: float) -> tuple[str, float]:
    """A comparison that the very same cells pass, with the threshold as a person would write it."""
    strict = operator in ("<", ">=")
    if column.kind != "number":
        return operator, math.ceil(threshold) if strict else math.floor(threshold)
    # A midpoint can miss its decimal by one bit: x < 0.8500000000000001 is exactly x <= 0.85.
    if strict and (short := float(f"{threshold:.15g}")) == math.nextafter(threshold, -math.inf):
        return {"<": "<=", ">=": ">"}[operator], short
    return operator, threshold


def word_bounds(
    schema: Schema, columns: np.ndarray, is_strict: np.ndarray, thresholds: np.ndarray
) -> tuple[np.ndarray, np.ndarray]:
    """`plain_bound` and `word_value` for many tests: which are still strict (`<`), and the words."""
    is_bare = np.array([column.kind == "number" and column.unit != CLOCK for column in schema.columns], bool)
    # Within these limits JSON spells a fraction as `repr` does, and in a tenth of the time.
    is_usual = is_bare[columns] & (abs(thresholds) > 1e-4) & (abs(thresholds) < 1e13)
    fractions = np.where(is_usual, thresholds, 1.0)
    below = np.nextafter(fractions, -np.inf)
    scales = _POWERS_OF_TEN[-_POWERS_OF_TEN.searchsorted(abs(below), "right")]  # Each makes 15 digits whole.
    misses_decimal = is_strict & (np.rint(below * scales) / scales == below)
    words = np.array(msgspec.json.encode(fractions.tolist())[1:-1].decode().split(","), object)[
        : len(columns)
    ]
    is_strict = is_strict.copy()
    for at in np.flatnonzero(misses_decimal | (fractions % 1 == 0)).tolist():
        column = schema.columns[columns[at]]
        operator, bound = plain_bound(column, "<" if is_strict[at] else "<=", thresholds.item(at))
        is_strict[at], words[at] = operator == "<", word_value(column, bound)
    return is_strict, words


def _as_cut(column: Column, condition: Condition) -> tuple[str, str] | None:
    """The sign and the value, if the condition takes the lowest or the highest of some ordered categories."""
    codes, n_categories = set(condition.categories), len(column.categories)
    if condition.operator == "not in":
        codes = set(range(n_categories)) - codes
    if condition.operator in ("=", "!=") or not 0 < len(codes) < n_categories:
        return None
    if max(codes) == len(codes) - 1:
        return SIGNS["<="], word_value(column, max(codes))
    return (
        (SIGNS[">"], word_value(column, min(codes) - 1)) if min(codes) == n_categories - len(codes) else None
    )


def _complement(column: Column, condition: Condition) -> tuple[int, ...]:
    """The known categories that meet `not in`, if it is much shorter to name those."""
    n_left = len(column.categories) - len(condition.categories)
    if (
        column.is_ordered
        or condition.operator != "not in"
        or _goes_unsaid(column, condition)
        or n_left + _WORDS_IN_OR_UNSEEN >= len(condition.categories)
    ):
        return ()
    return _unlisted(column, condition)


def _unlisted(column: Column, condition: Condition) -> tuple[int, ...]:
    return tuple(sorted(set(range(len(column.categories))).difference(condition.categories)))


def _goes_unsaid(column: Column, condition: Condition) -> bool:
    """Whether to name the few members of `not in`. Unseen values, like gaps, take the larger side."""
    n_left = len(column.categories) - len(condition.categories)
    return condition.operator == "not in" and condition.is_tacit and 0 < n_left <= len(condition.categories)


def _word_categories(column: Column, condition: Condition, lang: str, most: int | None) -> tuple[str, str]:
    if _goes_unsaid(column, condition):
        return _word_categories(column, among(condition.column, _unlisted(column, condition)), lang, most)
    if others := _complement(column, condition):
        sign, value = _word_categories(column, among(condition.column, others), lang, most)
        return sign, value + say("condition.or unseen", lang)
    codes = condition.categories
    if len(codes) == 1 and condition.operator != "in":
        return SIGNS["=" if condition.operator == "=" else "!="], word_value(column, codes[0])
    # To say "and 1 more" would take as much room as the member.
    shown = codes if most is None or len(codes) <= most + 1 else codes[:most]
    members = [word_member(word_value(column, code)) for code in shown]
    if len(shown) < len(codes):
        members.append(say("condition.more", lang, n=len(codes) - len(shown)))
    return SIGNS[condition.operator], "{" + ", ".join(members) + "}"
