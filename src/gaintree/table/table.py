"""A table as the learner takes it: a schema and one array for each column."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import NamedTuple

import numpy as np

from gaintree.table.cells import CellTexts
from gaintree.table.notes import Note
from gaintree.table.schema import Schema

TARGET = -1
"""The target's position in `Table.written` and `Table.cell_text`."""


class RowNames(NamedTuple):
    """An identifier column that was left out."""

    name: str
    cells: CellTexts


@dataclass(frozen=True)
class Table:
    schema: Schema
    columns: tuple[np.ndarray, ...]
    """Categories as int32 codes. Others as float64, float32 or int64, perhaps a strided view of the input."""
    n_rows: int
    target: np.ndarray | None = None
    """Classes as int32 codes, or float64. A training table has no gaps here; a table to predict has none."""
    weights: np.ndarray | None = None
    """Positive float64, or None when every row counts once."""
    notes: tuple[Note, ...] = ()
    source_rows: np.ndarray | None = None
    """Each row's position in the data that was read, or None if no row was dropped."""
    row_names: RowNames | None = None
    written: Mapping[int, CellTexts] = field(default_factory=dict)
    """By position, the columns whose cells are kept as they were written."""

    def take(self, rows: np.ndarray) -> "Table":
        """The rows at these positions, under the same schema."""
        return Table(
            self.schema,
            tuple(column[rows] for column in self.columns),
            len(rows),
            None if self.target is None else self.target[rows],
            None if self.weights is None else self.weights[rows],
            self.notes,
            rows if self.source_rows is None else self.source_rows[rows],
            self.row_names and RowNames(self.row_names.name, self.row_names.cells.take(rows)),
            {position: cells.take(rows) for position, cells in self.written.items()},
        )

    def cell_text(self, column: int, row: int) -> str | None:
        """A cell as it was written (8.5K), or None if that was not kept. An unseen cell always is."""
        return self.written[column][row] if column in self.written else None
