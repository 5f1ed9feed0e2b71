"""What the columns of a table mean. A model carries its schema, so it needs no training data."""

from dataclasses import dataclass
from typing import Literal

Value = str | bool | int | float
Kind = Literal["category", "number", "date", "datetime"]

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


@dataclass(frozen=True)
class Schema:
    columns: tuple[Column, ...]
    """The attributes, in file order, without the target and the columns left out."""
    target: Column

    @property
    def is_regression(self) -> bool:
        return self.target.kind != "category"
