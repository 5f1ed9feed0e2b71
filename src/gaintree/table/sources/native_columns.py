"""One column of pandas, Polars, Arrow, NumPy or plain Python, brought to our cells with the least work."""

import sys
from collections.abc import Sequence
from dataclasses import replace
from datetime import date, datetime, time, timedelta
from numbers import Number
from typing import Any

import numpy as np

from gaintree.table.cells import Cells, Listed, Typed, list_numbers, list_values
from gaintree.table.dates import DAY, microseconds
from gaintree.table.numerals import EXACT_WHOLE
from gaintree.table.schema import MISSING
from gaintree.table.sources.byte_strings import is_worth_a_kernel, list_arrow_text, list_by_address
from gaintree.table.sources.polars_threads import can_use_polars
from gaintree.table.words import as_text

_SAMPLE = 200
_HEAD = 4000
_SLOT_BITS = 16
_FEW_ROWS = 16


class UnusableColumn(Exception):
    """The column holds something that a tree cannot test. The argument is the catalogue's key for what."""


def library_of(data: Any) -> str:
    """The package that defines the data's type or a base of it, found without importing any."""
    for kind in type(data).__mro__:
        package = kind.__module__.partition(".")[0]
        if package in ("numpy", "pandas", "polars", "pyarrow"):
            return package
    return ""


def plain_numbers(native: Any) -> np.ndarray | None:
    """The column itself, if it is numbers that NumPy already holds."""
    dtype = getattr(native, "dtype", None)
    if not isinstance(dtype, np.dtype) or dtype.kind not in "fiu" or isinstance(native, np.ma.MaskedArray):
        return None
    return native if type(native) is np.ndarray else np.asarray(getattr(native, "values", native))


def to_cells(native: Any) -> Cells:
    """A column whose type is taken as it is."""
    match library_of(native):
        case "numpy":
            return _from_numpy(native)
        case "pandas":
            return _from_pandas(native)
        case "polars":
            return _from_polars(native)
        case "pyarrow":
            return _from_arrow(native)
    return _from_objects(native)


def _from_numpy(array: np.ndarray) -> Cells:
    kind = array.dtype.kind
    if isinstance(array, np.ma.MaskedArray):
        return _from_objects(array.tolist())
    if kind in "fiu":
        return Typed(array)
    if kind == "b":
        return list_numbers(array)
    if kind == "m":
        return Typed(array / np.timedelta64(1, "s"))
    if kind == "M":
        return _moments(np.where(np.isnat(array), np.nan, array.astype("M8[us]").view(np.int64)))
    if kind == "U" and array.dtype.itemsize == 4:
        letters = list_numbers(array.view(np.int32))
        return Listed([chr(point).rstrip("\0") for point in letters.values], letters.codes)
    return _from_objects(array if kind == "O" else array.tolist())


def _moments(counts: np.ndarray) -> Typed:
    has_time = (counts[:_SAMPLE] % DAY > 0).any() or (counts % DAY > 0).any()
    return Typed(counts, "datetime" if has_time else "date")


def _in_utc(cells: Cells, zone: object) -> Cells:
    return replace(cells, had_zone=True) if zone and isinstance(cells, Typed) else cells


def _whole_with_gaps(array: np.ndarray, gaps: np.ndarray) -> Cells:
    if not gaps.any():
        return Typed(array)
    if array.max() > EXACT_WHOLE or array.min() < -EXACT_WHOLE:
        return list_numbers(array, gaps)
    return Typed(np.where(gaps, np.nan, array), is_whole=True)


def _from_pandas(series: Any) -> Cells:
    pd, dtype = sys.modules["pandas"], series.dtype
    if isinstance(dtype, np.dtype):
        return _from_numpy(np.asarray(series))
    array = getattr(series, "array", series)
    if isinstance(dtype, pd.CategoricalDtype):
        return _declared(dtype.categories.tolist(), array.codes, bool(dtype.ordered))
    if isinstance(array, pd.arrays.ArrowExtensionArray):
        return _from_arrow(array.__arrow_array__())
    if isinstance(dtype, pd.DatetimeTZDtype):
        return _in_utc(_from_numpy(array.tz_convert(None).to_numpy()), dtype.tz)
    if isinstance(dtype, pd.PeriodDtype):
        return _from_numpy(array.to_timestamp().to_numpy())
    if isinstance(array, pd.arrays.IntegerArray):
        return _whole_with_gaps(array.to_numpy(dtype.numpy_dtype, na_value=0), array.isna())
    if isinstance(array, pd.arrays.FloatingArray):
        return Typed(array.to_numpy(dtype.numpy_dtype, na_value=np.nan))
    return _from_numpy(np.asarray(array, None if isinstance(dtype, pd.SparseDtype) else object))


def _declared(values: list[Any], codes: np.ndarray, is_ordered: bool = False) -> Listed:
    plain = values if set(map(type, values)) == {str} else list(map(_plain_value, values))
    return Listed(plain, codes.astype(np.int32), is_declared=True, is_ordered=is_ordered)


def _from_arrow(column: Any) -> Cells:
    import pyarrow as pa

    kind, types = column.type, pa.types
    if types.is_floating(kind) or types.is_timestamp(kind) or types.is_duration(kind) or types.is_date(kind):
        return _in_utc(_from_numpy(column.to_numpy(zero_copy_only=False)), getattr(kind, "tz", None))
    if types.is_integer(kind):
        if not column.null_count:
            return Typed(column.to_numpy())
        return _whole_with_gaps(column.fill_null(0).to_numpy(), np.asarray(column.is_null()))
    if types.is_dictionary(kind) and not kind.ordered:
        return _from_arrow(column.cast(kind.value_type))
    if types.is_string_view(kind):
        column = column.cast(pa.large_string())
    elif not (types.is_string(kind) or types.is_large_string(kind) or types.is_dictionary(kind)):
        return _from_objects(column.to_pylist())
    if not types.is_dictionary(kind):
        if len(column) <= _FEW_ROWS:
            return list_values(column.to_pylist())
        if is_worth_a_kernel(len(column)) and (listed := list_arrow_text(column)):
            return listed
    coded = column.dictionary_encode()
    if isinstance(coded, pa.ChunkedArray):
        if not coded.num_chunks:
            return _from_objects([])
        coded = coded.chunk(0) if coded.num_chunks == 1 else coded.combine_chunks()
    indices = coded.indices.cast(pa.int32()) if types.is_dictionary(kind) else coded.indices
    codes = (indices.fill_null(MISSING) if indices.null_count else indices).to_numpy()
    values = coded.dictionary.to_pylist()
    return _declared(values, codes, kind.ordered) if types.is_dictionary(kind) else Listed(values, codes)


def _from_polars(series: Any) -> Cells:
    pl, dtype = sys.modules["polars"], series.dtype
    if dtype.is_float():
        return Typed(series.to_numpy())
    if dtype in (pl.String, pl.Categorical):
        return list_strings(series.cast(pl.String))
    if dtype.is_integer() and not str(dtype).endswith("128"):
        if not series.null_count():
            return Typed(series.to_numpy())
        return _whole_with_gaps(series.fill_null(0).to_numpy(), series.is_null().to_numpy())
    if dtype == pl.Enum:
        return _declared(dtype.categories.to_list(), _enum_codes(series))
    if dtype == pl.Boolean:
        return list_numbers(series.fill_null(False).to_numpy(), series.is_null().to_numpy())
    if dtype in (pl.Date, pl.Datetime, pl.Duration):
        return _in_utc(_from_numpy(series.to_numpy()), getattr(dtype, "time_zone", None))
    return _from_objects(series.to_list())


def _enum_codes(series: Any) -> np.ndarray:
    return series.to_physical().cast(sys.modules["polars"].Int32).fill_null(MISSING).to_numpy()


def list_strings(series: Any, *, is_text: bool = False) -> Listed:
    if len(series) <= _SAMPLE or not can_use_polars():
        return list_values(series.to_list(), is_text=is_text)
    pl = sys.modules["polars"]
    # Most cells have a value that the first rows have, and its hash finds it sooner than any exact search.
    values = series.head(_HEAD).unique(maintain_order=True)
    code_of_slot = np.zeros(1 << _SLOT_BITS, np.uint32)
    code_of_slot[_slots(values)] = np.arange(len(values))
    guesses = code_of_slot.take(_slots(series))
    is_wrong = values.gather(guesses).ne_missing(series)
    codes = guesses.view(np.int32)
    if values.null_count():
        codes = np.insert(np.arange(len(values) - 1, dtype=np.int32), values.is_null().arg_max(), MISSING)
        values, codes = values.drop_nulls(), codes.take(guesses)
    if is_wrong.any():
        rest = series.filter(is_wrong)
        values = pl.concat([values, rest]).unique(maintain_order=True).drop_nulls()
        codes[is_wrong.to_numpy()] = _enum_codes(rest.cast(pl.Enum(values)))
    return Listed(values.to_list(), codes, is_text)


def _slots(texts: Any) -> np.ndarray:
    return (texts.hash().to_numpy() >> (64 - _SLOT_BITS)).view(np.int64)


def _from_objects(objects: Any) -> Cells:
    """Python values: numbers if all are numbers, dates if all are dates, and otherwise categories."""
    if len(objects) > _SAMPLE and type(objects[0]) is float and set(map(type, objects)) == {float}:
        return Typed(np.array(objects, np.float64))
    cells = _list_objects(objects)
    types = set(map(type, cells.values))
    if types <= {str} or types == {bool}:
        return cells
    if any(issubclass(kind, complex) for kind in types):
        raise UnusableColumn("table.complex")
    if all(issubclass(kind, date | np.datetime64) for kind in types):
        counts = _spread([_microseconds_of(value) for value in cells.values], cells.codes)
        return _in_utc(_moments(counts), getattr(cells.values[0], "tzinfo", None))
    if types == {time} and not any(value.tzinfo for value in cells.values):
        return Listed(list(map(str, cells.values)), cells.codes, is_text=True)
    values = [_plain_value(value) for value in cells.values]
    if len(set(values)) == len(values):
        return Listed(values, cells.codes)
    merged = list_values(values)
    return Listed(merged.values, np.append(merged.codes, np.int32(MISSING))[cells.codes])


def _list_objects(objects: Any) -> Listed:
    pd = sys.modules.get("pandas")
    try:
        if pd is None or (len(objects) <= _SAMPLE and not any(value is pd.NA for value in objects)):
            return list_values(objects.tolist() if isinstance(objects, np.ndarray) else objects)
        if not isinstance(objects, np.ndarray):
            objects = np.fromiter(objects, object, len(objects))
        # Equal cells tend to be one object, and addresses are hashed far faster than strings.
        alike = list_by_address(objects) if is_worth_a_kernel(len(objects)) else None
        codes, values = pd.factorize(objects if alike is None else objects[alike.values])
        if alike is None:
            return Listed(values.tolist(), codes.astype(np.int32))
        is_same = len(values) == len(codes)
        return Listed(values.tolist(), alike.codes if is_same else codes.astype(np.int32).take(alike.codes))
    except TypeError:
        raise UnusableColumn("table.nested") from None


def _spread(numbers: Sequence[float], codes: np.ndarray) -> np.ndarray:
    return np.array([*numbers, np.nan], np.float64)[codes]


def _microseconds_of(moment: Any) -> int:
    if isinstance(moment, np.datetime64):
        return int(moment.astype("M8[us]").view(np.int64))
    return microseconds(moment if isinstance(moment, datetime) else datetime.combine(moment, time()))


def _plain_value(value: Any) -> str | bool | int | float:
    """A value in a type that a model can save."""
    if isinstance(value, np.generic):
        value = value.item()
    if type(value) in (str, bool, int, float):
        return value
    if isinstance(value, timedelta):
        return value.total_seconds()
    if isinstance(value, bytes):
        return value.decode(errors="backslashreplace")
    if isinstance(value, Number):
        number: Any = value
        return int(number) if float(number).is_integer() and number == int(number) else float(number)
    return str.__str__(value) if isinstance(value, str) else as_text(value)
