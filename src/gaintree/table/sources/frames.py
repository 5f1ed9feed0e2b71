"""Tables in memory as sheets: frames, arrays, dicts of columns, one row, or a list of rows."""

from collections.abc import Callable, Mapping, Sequence
from functools import lru_cache
from typing import Any

import numpy as np

from gaintree.errors import GaintreeError
from gaintree.table.sources.native_columns import library_of
from gaintree.table.sources.polars_threads import require_polars
from gaintree.table.sources.sheet import Sheet, check_names
from gaintree.table.words import shown
from gaintree.text.catalogue import Message

_THE_TABLE = Message("table.the table")
_SCALARS = (str, int, float, type(None), bytes, np.generic)


def frame_sheet(data: Any) -> Sheet:
    if isinstance(data, Mapping):
        return _from_mapping(data)
    library = library_of(data)
    if library == "numpy":
        return _from_array(data)
    if library == "pandas" and hasattr(data, "columns"):
        return _named(data.columns.tolist(), len(data), _pandas_columns(data))
    if library == "pandas" and hasattr(data, "to_dict"):
        return _from_mapping(data.to_dict())  # A row, as frame.iloc[0] gives it.
    if library == "polars" and hasattr(data, "collect"):
        require_polars()
        data = data.collect()
    if library == "polars" and hasattr(data, "to_series"):
        return _named(data.columns, data.height, data.to_series)
    if library == "pyarrow" and hasattr(data, "column_names"):
        return _named(data.column_names, data.num_rows, data.column)
    if isinstance(data, list | tuple):
        return _from_rows(data)
    if hasattr(data, "__arrow_c_stream__"):
        import polars as pl

        return frame_sheet(pl.DataFrame(data))
    if hasattr(data, "__array__"):
        return _from_array(np.asarray(data))
    raise GaintreeError("table.unknown type", type=type(data).__name__)


def _pandas_columns(frame: Any) -> Callable[[int], Any]:
    """Making a Series takes longer than reading a short column, and only a private method avoids it."""
    return getattr(frame, "_get_column_array", lambda position: frame.iloc[:, position])


def _named(labels: Sequence[Any], n_rows: int, fetch: Any) -> Sheet:
    names = list(map(str, labels))
    check_names(names, _THE_TABLE)
    return Sheet(names, n_rows, fetch)


def _is_column(value: Any) -> bool:
    return not isinstance(value, _SCALARS) and hasattr(value, "__len__") and getattr(value, "ndim", 1) > 0


def as_column(values: Any, what: Message) -> Any:
    """Something that stands for one column, in a form that `to_cells` takes."""
    if not library_of(values) and not isinstance(values, list | tuple):
        values = np.asarray(values) if hasattr(values, "__array__") else values
    if not _is_column(values) or isinstance(values, Mapping | set):
        raise GaintreeError("table.not a column", what=what)
    if len(shape := getattr(values, "shape", (0,))) > 1:
        if shape[1:] != (1,):
            raise GaintreeError("table.column shape", what=what, shape=str(shape))
        return values.iloc[:, 0] if hasattr(values, "iloc") else frame_sheet(values).fetch(0)
    return values if library_of(values) or isinstance(values, list) else list(values)


def _one_cell(value: Any) -> Any:
    return np.array([value]) if isinstance(value, float) else [value]


def _from_mapping(data: Mapping[Any, Any]) -> Sheet:
    values = list(data.values())
    if not any(map(_is_column, values)):
        return _named(list(data), 1 if values else 0, lambda position: _one_cell(values[position]))
    columns = [as_column(column, Message("table.column", name=shown(name))) for name, column in data.items()]
    for name, column in zip(data, columns, strict=True):
        if len(column) != len(columns[0]):
            first = shown(next(iter(data)))
            raise GaintreeError(
                "table.uneven", name=shown(name), n=len(column), first=first, expected=len(columns[0])
            )
    return _named(list(data), len(columns[0]), columns.__getitem__)


@lru_cache(maxsize=8)
def _numbered(width: int) -> tuple[str, ...]:
    names = tuple(f"x{position}" for position in range(width))
    check_names(names, Message("table.the array"))
    return names


def _from_array(array: np.ndarray) -> Sheet:
    if fields := array.dtype.names:
        return _from_mapping({name: array[name] for name in fields})
    if array.ndim != 2:
        raise GaintreeError("table.array shape", shape=str(array.shape))
    columns = (np.asarray(array) if isinstance(array, np.matrix) else array).T
    return Sheet(_numbered(len(columns)), len(array), columns.__getitem__, has_names=False)


def _from_rows(rows: Sequence[Any]) -> Sheet:
    if all(isinstance(row, Mapping) for row in rows):
        names = list(dict.fromkeys(name for row in rows for name in row))
        return _named(names, len(rows), lambda position: [row.get(names[position]) for row in rows])
    for number, row in enumerate(rows, 1):
        if not _is_column(row) or isinstance(row, Mapping) or len(row) != len(rows[0]):
            raise GaintreeError("table.ragged", row=number)
    columns = list(zip(*rows, strict=True))
    return Sheet(_numbered(len(columns)), len(rows), columns.__getitem__, has_names=False)
