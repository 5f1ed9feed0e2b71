"""How kernels read a table's own arrays, without copying them."""

import math
from collections.abc import Sequence
from typing import Annotated, Any

import numpy as np

from gaintree.runtime.kernel import ArrayList, Floats, Ints, State, helper
from gaintree.table.schema import MISSING

DOUBLE, SINGLE, LONG, CODE = range(4)
_CELL_TYPES = {np.dtype(name): at for at, name in enumerate(["float64", "float32", "int64", "int32"])}


class Cells(State):
    n_rows: int
    # The same list of columns under each type: `cell_types` says which is right for a column.
    doubles: Annotated[Any, "float64", "list"]
    singles: Annotated[Any, "float32", "list"]
    longs: Annotated[Any, "int64", "list"]
    categories: Annotated[Any, "int32", "list"]
    cell_types: Ints
    strides: Ints


def cell_fields(columns: Sequence[np.ndarray]) -> dict[str, Any]:
    arrays = ArrayList(columns)
    return dict.fromkeys(["doubles", "singles", "longs", "categories"], arrays) | {
        "cell_types": np.array([_CELL_TYPES[column.dtype] for column in columns], np.int64),
        "strides": arrays.strides,
    }


@helper
def cell(s: Cells, column: int, row: int) -> float:
    """A number or a category's code; NaN for a gap."""
    at, cell_type = row * s.strides[column], s.cell_types[column]
    if cell_type == DOUBLE:
        return s.doubles[column][at]
    if cell_type == SINGLE:
        return s.singles[column][at] + 0.0
    if cell_type == LONG:
        return float(s.longs[column][at])
    code = s.categories[column][at]
    return math.nan if code == MISSING else float(code)


@helper
def load_cells(s: Cells, column: int, first_row: int, count: int, into: Floats, at: int) -> None:
    """A run of `cell`s, with the type decided once."""
    stride, cell_type = s.strides[column], s.cell_types[column]
    if cell_type == DOUBLE:
        doubles = s.doubles[column]
        for i in range(count):
            into[at + i] = doubles[(first_row + i) * stride]
    elif cell_type == SINGLE:
        singles = s.singles[column]
        for i in range(count):
            into[at + i] = singles[(first_row + i) * stride]
    elif cell_type == LONG:
        longs = s.longs[column]
        for i in range(count):
            into[at + i] = float(longs[(first_row + i) * stride])
    else:
        codes = s.categories[column]
        for i in range(count):
            code = codes[(first_row + i) * stride]
            into[at + i] = math.nan if code == MISSING else float(code)
