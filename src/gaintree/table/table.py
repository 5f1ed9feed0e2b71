"""A table as the learner takes it: a schema and one array for each column."""

from dataclasses import dataclass

import numpy as np

from gaintree.table.schema import Schema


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

    def take(self, rows: np.ndarray) -> "Table":
        """The rows at these positions, under the same schema."""
        return Table(
            self.schema,
            tuple(column[rows] for column in self.columns),
            len(rows),
            None if self.target is None else self.target[rows],
            None if self.weights is None else self.weights[rows],
        )
