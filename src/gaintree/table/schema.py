"""What the columns of a table mean. A model carries its schema, so it needs no training data."""

from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any, Literal

import numpy as np

from gaintree.errors import GaintreeError
from gaintree.text.catalogue import LANGUAGES, Joined, Option
from gaintree.text.reader import language_of_names

Value = str | bool | int | float
Kind = Literal["category", "number", "date", "datetime"]
Mark = Literal[".", ","]
DateOrder = Literal["dmy", "mdy", "ymd"]

CLOCK = "hh:mm"
"""The unit of times of day and lengths of time, which are held as numbers of seconds."""
MISSING = -1
"""The code of a missing category. A missing number or date is NaN."""
UNSEEN = -2
"""The code, in a table to predict, of a category that the training table did not have."""


@dataclass(frozen=True)
class Column:
    """A date counts days, and a datetime microseconds, from the start of 1970."""

    name: str
    kind: Kind
    categories: tuple[Value, ...] = ()
    """In declared order, or else by first appearance. A category's code is its position."""
    spellings: tuple[tuple[str, int], ...] = ()
    """The other cells of a training file: spellings of a category with its code, and markers with MISSING."""
    is_inferred: bool = False
    """Whether the column came from text, where stray spaces and the usual markers mean nothing."""
    ignores_case: bool = False
    missing: tuple[str, ...] | None = None
    """The markers of a missing cell, if they are not the usual ones."""
    decimal: Mark = "."
    is_grouped: bool = False
    """Whether the training file put commas between thousands."""
    unit: str = ""
    date_order: DateOrder | None = None
    is_ordered: bool = False
    """Whether the categories run from lowest to highest."""
    has_zone: bool = False
    """Whether the training times were instants, given with a zone, rather than readings of some clock."""

    @cached_property
    def memo(self) -> dict[str, Any]:
        """Where readers keep their look-up tables, so that predicting one row does not build them again."""
        return {}


@dataclass(frozen=True)
class Schema:
    columns: tuple[Column, ...]
    """The attributes, in file order, without the target and the columns left out."""
    target: Column
    array_names: tuple[str, ...] = ()
    """If the training table was an array with no names, those given to all of its columns."""

    @property
    def is_regression(self) -> bool:
        return self.target.kind != "category"

    def with_column(self, position: int, column: Column) -> "Schema":
        return replace(self, columns=(*self.columns[:position], column, *self.columns[position + 1 :]))

    @cached_property
    def positions(self) -> dict[str, int]:
        """Each attribute's position by its name, and -1 for the target's."""
        return {column.name: position for position, column in enumerate(self.columns)} | {
            self.target.name: -1
        }


def class_array(schema: Schema) -> np.ndarray:
    """The classes in the user's type, to be indexed by codes. Text is held as Python strings."""
    memo, classes = schema.target.memo, schema.target.categories
    if "classes" not in memo:
        types = set(map(type, classes))
        is_native = types in ({bool}, {float}) or (
            types == {int} and all(abs(int(value)) < 2**63 for value in classes)
        )
        memo["classes"] = np.array(classes, dtype=None if is_native else object)
    return memo["classes"].copy()


def choose_language(schema: Schema | None, lang: str | None = None) -> str:
    """The language of an answer: the one asked for, or else that of most names in the header."""
    if lang is None:
        return language_of_names(
            [column.name for column in (*schema.columns, schema.target)] if schema else []
        )
    if lang not in LANGUAGES:
        raise GaintreeError(
            "common.bad choice", option=Option("lang"), value=repr(lang), choices=Joined(LANGUAGES)
        )
    return lang
