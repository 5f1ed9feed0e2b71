"""The question asked at a node, and the condition that each answer stands for."""

from dataclasses import dataclass
from enum import IntEnum
from typing import Literal, NamedTuple

Operator = Literal["=", "!=", "in", "<", "<=", ">", ">=", "known", "missing"]


class SplitKind(IntEnum):
    AT_MOST = 0
    """Branch 0 takes x <= threshold, and branch 1 the rest."""
    BELOW = 1
    """Branch 0 takes x < threshold, and branch 1 the rest."""
    MULTIWAY = 2
    """One branch for each group of one category. Other categories are empty branches."""
    SUBSET = 3
    """Two groups of categories. Others did not occur at the node."""
    EQUALS = 4
    """Branch 0 takes the one category of the one group, and branch 1 the rest."""
    IS_MISSING = 5
    """Branch 0 takes known values, and branch 1 the gaps."""


class Condition(NamedTuple):
    column: int
    operator: Operator
    threshold: float = 0.0
    categories: tuple[int, ...] = ()
    """Codes: one for = and !=, several for `in`."""


@dataclass(frozen=True)
class Split:
    column: int
    kind: SplitKind
    threshold: float = 0.0
    groups: tuple[tuple[int, ...], ...] = ()
    """The category codes of each branch, rising."""
    reverse: bool = False
    """Only in a surrogate with a threshold: the low values take branch 1."""
    agreement: float = 1.0
    """Of a surrogate: the share of rows that it sends the same way as the split."""
    adjusted: float = 1.0
    """Of a surrogate: its agreement beyond that of always taking the larger side."""

    def conditions(self) -> tuple[Condition, ...]:
        """One for each branch, in order."""
        column = self.column
        if self.kind == SplitKind.IS_MISSING:
            return Condition(column, "known"), Condition(column, "missing")
        if self.kind == SplitKind.EQUALS:
            return Condition(column, "=", 0.0, self.groups[0]), Condition(column, "!=", 0.0, self.groups[0])
        if self.kind in (SplitKind.MULTIWAY, SplitKind.SUBSET):
            return tuple(
                Condition(column, "in" if len(group) > 1 else "=", 0.0, group) for group in self.groups
            )
        strict = self.kind == SplitKind.BELOW
        low = Condition(column, "<" if strict else "<=", self.threshold)
        high = Condition(column, ">=" if strict else ">", self.threshold)
        return (high, low) if self.reverse else (low, high)
