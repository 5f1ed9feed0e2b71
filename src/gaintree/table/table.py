"""A table as the learner takes it: a schema and one array for each column."""

from collections.abc import Callable, Collection, Mapping
from dataclasses import dataclass, field, replace
from functools import lru_cache
from typing import Any, NamedTuple, TypeVar

import numpy as np

from gaintree.table.cells import CellTexts
from gaintree.table.schema import Column, Schema
from gaintree.text.catalogue import Wording

TARGET = -1
"""The target's position in `Table.written` and `Table.cell_text`."""
_SAMPLE_ROWS, _SAMPLE_CELLS = 10_000, 5_000_000
_LIGHTEST = 1e-300
Result = TypeVar("Result")


@lru_cache(maxsize=1)
def _even_shares(size: int) -> np.ndarray:
    """Steps of the golden ratio cover a table evenly, and fall in step with no period of its rows."""
    steps = np.arange(size) * (5**0.5 - 1) / 2
    return np.sort(steps - np.floor(steps))


class Roles(NamedTuple):
    """The names of the columns that say how rows count and how they are held out. None is an attribute."""

    weight: str | None = None
    counts: tuple[str, ...] = ()
    """One column of the rows that each line stands for, or a column for each class."""
    group: str | None = None
    time: str | None = None

    @property
    def names(self) -> list[str]:
        return [name for name in (self.weight, *self.counts, self.group, self.time) if name is not None]


class RowNames(NamedTuple):
    """An identifier column that was left out."""

    name: str
    cells: CellTexts


class Question(NamedTuple):
    """A row whose target is left open."""

    name: str | None
    cells: Mapping[str, object]
    """By attribute. None is a gap."""


@dataclass(frozen=True)
class Table:
    schema: Schema
    columns: tuple[np.ndarray, ...]
    """Categories as int32 codes. Others as float64, float32 or int64, perhaps a strided view of the input."""
    n_rows: int
    target: np.ndarray | None = None
    """Classes as int32 codes, or float64. A training table has no gaps here; a table to predict has none."""
    weights: np.ndarray | None = None
    """Of each line: its count times its weight. Positive float64, or None when every row counts once."""
    notes: tuple[Wording, ...] = ()
    """What was assumed in reading it, each a `Note`; and then what a fit has to add."""
    source_rows: np.ndarray | None = None
    """Each row's position in the data that was read, or None if no row was dropped."""
    row_names: RowNames | None = None
    written: Mapping[int, CellTexts] = field(default_factory=dict)
    """By position, the columns whose cells are kept as they were written."""
    counts: np.ndarray | None = None
    """The rows that each line stands for, as whole float64. None is one each."""
    groups: np.ndarray | None = None
    """Rows with the same number stay in one fold. A row with NaN is in no group."""
    times: np.ndarray | None = None
    """Numbers that rise with time, by which folds run forward."""
    roles: Roles = field(default_factory=Roles)
    weight_unit: float | None = None
    """The user's weight that is 1 in `weights`. None until that is settled."""
    questions: tuple[Question, ...] = ()
    """Kept only from a textbook's table. They are none of its rows."""

    def take(self, rows: np.ndarray) -> "Table":
        """The rows at these positions, under the same schema."""
        return replace(
            self,
            columns=tuple(column[rows] for column in self.columns),
            n_rows=len(rows),
            source_rows=rows if self.source_rows is None else self.source_rows[rows],
            row_names=self.row_names and RowNames(self.row_names.name, self.row_names.cells.take(rows)),
            written={position: cells.take(rows) for position, cells in self.written.items()},
            **{name: array[rows] for name, array in self.row_arrays().items()},  # type: ignore[arg-type]
        )

    def at_column(self, column: int, function: Callable[..., Result], rows: Any, *arguments: Any) -> Result:
        """`function(self, rows, *arguments)`, which reads no other attribute.

        On a cluster it runs on the worker that holds the column, so that only its result travels.
        """
        return function(self, rows, *arguments)

    def at_rows(
        self, rows: np.ndarray, columns: Collection[int], function: Callable[..., Result], *arguments: Any
    ) -> Result:
        """`function(part, *arguments)`, where the part has these rows of these columns, and of the target.

        On a cluster they are brought together on one worker, so they should come to about `most_cells`.
        """
        return function(self.excerpt(rows, columns), *arguments)

    def excerpt(self, rows: np.ndarray | slice, columns: Collection[int]) -> "Table":
        """Some rows of the target and of some columns. The other columns are left empty."""
        assert self.target is not None
        target, unused = self.target[rows], np.empty(0)
        cells = (
            self.columns[at][rows] if at in columns else unused for at in range(len(self.schema.columns))
        )
        return Table(self.schema, tuple(cells), len(target), target)

    @property
    def most_cells(self) -> int | None:
        """If the attributes are on a cluster, how many cells may be brought to one worker. Else None."""
        return None

    def recoded(self, position: int, column: Column, recode: Callable[[np.ndarray], np.ndarray]) -> "Table":
        """With an attribute replaced by a function of each of its cells."""
        cells = recode(self.columns[position])
        columns = (*self.columns[:position], cells, *self.columns[position + 1 :])
        return replace(self, schema=self.schema.with_column(position, column), columns=columns)

    def row_arrays(self) -> dict[str, np.ndarray]:
        """By field, whatever the table has for each row beside its attributes."""
        names = ("target", "weights", "counts", "groups", "times")
        return {name: getattr(self, name) for name in names if getattr(self, name) is not None}

    @property
    def n_counted(self) -> int:
        """How many rows the lines stand for."""
        return self.n_rows if self.counts is None else int(self.counts.sum())

    def counts_within(self, weights: np.ndarray) -> np.ndarray | None:
        """How many of each line's rows make up these parts of the lines' weights."""
        if self.counts is None or self.weights is None:
            return None
        return np.rint(self.counts * (weights / self.weights))

    def part(self, weights: np.ndarray) -> "Table":
        """The rows that make up these parts of the lines' weights, such as one side of a fold."""
        rows, counts = np.flatnonzero(weights), self.counts_within(weights)
        table = self.take(rows)
        return table if counts is None else replace(table, weights=weights[rows], counts=counts[rows])

    def sample_rows(self) -> np.ndarray:
        """Enough rows to advise on the table by, spread evenly through it."""
        size = min(_SAMPLE_ROWS, _SAMPLE_CELLS // max(1, len(self.schema.columns)))
        if self.n_rows <= size:
            return np.arange(self.n_rows)
        return (_even_shares(size) * self.n_rows).astype(np.int64)

    def scaled(self, unit: float | None = None) -> "Table":
        """With `unit` of weight counting as one row. By default that is the mean, so only ratios matter."""
        if self.weights is None or self.weight_unit is not None:
            return self
        each = self.weights if self.counts is None else self.weights / self.counts
        heaviest = float(each.max())
        if unit is None and each.min() >= heaviest * (1 - 1e-15):
            return replace(self, weights=self.counts, weight_unit=heaviest)
        # The sum of the weights themselves could overflow.
        unit = unit or heaviest * float(np.average(each / heaviest, weights=self.counts))
        return replace(self, weights=np.maximum(self.weights / unit, _LIGHTEST), weight_unit=unit)

    def cell_text(self, column: int, row: int) -> str | None:
        """A cell as it was written (8.5K), or None if that was not kept. An unseen cell always is."""
        return self.written[column][row] if column in self.written else None
