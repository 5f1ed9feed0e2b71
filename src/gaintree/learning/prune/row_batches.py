"""Sending rows that were held out down a tree, a batch at a time, wherever the table's columns are."""

from collections.abc import Callable, Iterator

import numpy as np

from gaintree.model.arrays import Model
from gaintree.runtime.threads import map_ahead
from gaintree.table.table import Result, Table

_MOST_CELLS, _USUAL_ROWS = 2_000_000, 20_000


def by_batch(
    function: Callable[..., Result],
    model: Model,
    table: Table,
    weights: np.ndarray,
    *of_rows: np.ndarray,
    n_threads: int,
    is_costly: bool = False,
) -> Iterator[Result]:
    """`function(batch, model, weights, *of_rows)` for the rows that have weight, and the arrays at those.

    A batch has the target and the columns that the model uses. It is larger if the model is, or if the
    function `is_costly` to start. Threads and workers have no say in that, so sums come out the same.
    """
    used, all_rows = set(model.splits.column.tolist()), np.flatnonzero(weights)
    most_rows = _MOST_CELLS // max(len(used), 1)
    size = max(_USUAL_ROWS, most_rows if is_costly else min(most_rows, model.n_nodes))

    def send(rows: np.ndarray) -> Result:
        return table.at_rows(rows, used, function, model, *(array[rows] for array in (weights, *of_rows)))

    return map_ahead(send, np.array_split(all_rows, 1 + len(all_rows) // size), n_threads)
