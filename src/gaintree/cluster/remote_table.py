"""A table as the client sees it: the target and the like are here, and the attributes on the workers."""

from collections.abc import Callable, Collection
from dataclasses import dataclass, field, replace
from operator import attrgetter
from typing import Any

import numpy as np

from gaintree.cluster.worker import Recodings
from gaintree.cluster.worker_team import Cluster
from gaintree.table.schema import Column
from gaintree.table.table import Result, Table


@dataclass(frozen=True, kw_only=True)
class RemoteTable(Table):
    """Its `columns` are empty, so whatever reads a cell must go through one of these methods."""

    cluster: Cluster
    recodings: Recodings = field(default_factory=dict)

    @classmethod
    def of(cls, cluster: Cluster, table: Table) -> "RemoteTable":
        return cls(**vars(table), cluster=cluster)

    @property
    def most_cells(self) -> int:
        return self.cluster.most_cells

    def take(self, rows: np.ndarray) -> Table:
        """Only for a sample, as these rows do come to the client."""
        rest = Table(**{name: getattr(self, name) for name in Table.__annotations__}).take(rows)
        return replace(
            rest, columns=self.at_rows(rows, range(len(self.schema.columns)), attrgetter("columns"))
        )

    def at_column(self, column: int, function: Callable[..., Result], rows: Any, *arguments: Any) -> Result:
        return self.cluster.at_column(column, self.recodings, function, rows, arguments)

    def at_rows(
        self, rows: np.ndarray, columns: Collection[int], function: Callable[..., Result], *arguments: Any
    ) -> Result:
        return self.cluster.at_rows(rows, columns, self.recodings, function, arguments)

    def recoded(self, position: int, column: Column, recode: Callable[[np.ndarray], np.ndarray]) -> Table:
        schema, recodings = self.schema.with_column(position, column), {position: (column, recode)}
        return replace(self, schema=schema, recodings={**self.recodings, **recodings})
