"""Changes to the columns of a table that has been read."""

from collections.abc import Collection, Sequence
from dataclasses import replace
from typing import Any

import numpy as np

from gaintree.errors import GaintreeError
from gaintree.options.kinds import as_list
from gaintree.table.schema import MISSING, Column, Schema, Value
from gaintree.table.sources.sheet import NameFinder
from gaintree.table.table import TARGET, Table
from gaintree.text.catalogue import Joined, Option


def as_categories(table: Table, position: int) -> Table:
    """With a column of numbers as categories, in rising order."""
    column, cells = table.schema.columns[position], table.columns[position].astype(np.float64)
    values = np.unique(cells[~np.isnan(cells)])
    codes = np.where(np.isnan(cells), MISSING, values.searchsorted(cells)).astype(np.int32)
    are_whole = all(value.is_integer() for value in values.tolist())
    categories = tuple(map(int if are_whole else float, values.tolist()))
    return with_column(table, position, replace(column, kind="category", categories=categories), codes)


def with_categories(table: Table, position: int, values: Sequence[Value]) -> Table:
    """With these among a column's categories, though no row may have them. The position may be TARGET."""
    if position != TARGET and table.schema.columns[position].kind == "number":
        table = as_categories(table, position)
    column = table.schema.target if position == TARGET else table.schema.columns[position]
    if column.kind != "category":
        return table
    codes = _codes_of(column, values)
    added = dict.fromkeys(value for value, code in zip(values, codes, strict=True) if code is None)
    column = replace(column, categories=(*column.categories, *added))
    if position == TARGET:
        return replace(table, schema=replace(table.schema, target=column))
    return with_column(table, position, column, table.columns[position])


def without_columns(table: Table, columns: Collection[int]) -> Table:
    """With nothing but gaps in these columns, so that the schema stays the same."""
    arrays = list(table.columns)
    for at in columns:
        is_category = table.schema.columns[at].kind == "category"
        arrays[at] = (
            np.full(table.n_rows, MISSING, np.int32) if is_category else np.full(table.n_rows, np.nan)
        )
    return replace(table, columns=tuple(arrays))


def with_column(table: Table, position: int, column: Column, cells: np.ndarray) -> Table:
    return table.recoded(position, column, lambda _: cells)


def _codes_of(column: Column, values: Sequence[Value]) -> list[int | None]:
    """A value may be of another type or case than in the table: 1 for "1", or "TRUE" for True."""
    exact = {value: code for code, value in enumerate(column.categories)}
    as_text = {str(value): code for value, code in exact.items()}
    loose = {
        str(value).casefold(): code
        for value, code in exact.items()
        if column.ignores_case or not isinstance(value, str)
    }
    return [exact.get(value, as_text.get(str(value), loose.get(str(value).casefold()))) for value in values]


def attribute_named(schema: Schema, name: str, option: str) -> int:
    """The position of the attribute that an option names, as loosely as `target` may name a column."""
    names = [column.name for column in schema.columns]
    if name == schema.target.name or (position := NameFinder(names).find(str(name))) is None:
        raise GaintreeError(
            "settings.no attribute", option=Option(option), name=name, choices=Joined(names, 20)
        )
    return position


def with_order(table: Table, name: str, values: Any) -> Table:
    """With a column's categories in this order. It must list all that rows have, and may list more."""
    position = attribute_named(table.schema, name, "ordered")
    name = table.schema.columns[position].name
    if table.schema.columns[position].kind in ("date", "datetime"):
        raise GaintreeError("order.of dates", column=name)
    listed = [getattr(value, "item", lambda value=value: value)() for value in as_list(values)]
    if isinstance(values, set | frozenset) or not all(
        isinstance(value, str | int | float) for value in listed
    ):
        raise GaintreeError("order.not a list", column=name, value=repr(values))
    table = with_categories(table, position, listed)
    column, cells = table.schema.columns[position], table.columns[position]
    order = [code for code in _codes_of(column, listed) if code is not None]
    if len(set(order)) < max(len(listed), 2):
        raise GaintreeError("order.not a list", column=name, value=repr(values))
    if left_out := sorted(set(np.unique(cells[cells >= 0]).tolist()).difference(order)):
        raise GaintreeError(
            "order.left out", column=name, values=Joined([column.categories[c] for c in left_out], 20)
        )
    table = with_codes_kept(table, position, order)
    column = replace(table.schema.columns[position], is_ordered=True)
    return with_column(table, position, column, table.columns[position])


def with_codes_kept(table: Table, position: int, order: Sequence[int]) -> Table:
    """With only these of a column's categories, in this order. No row may have another."""
    column = table.schema.columns[position]
    # The last place is that of a gap, whose code is -1.
    new_codes = np.full(len(column.categories) + 1, MISSING, np.int32)
    new_codes[order] = np.arange(len(order))
    kept = {MISSING, *order}
    column = replace(
        column,
        categories=tuple(column.categories[code] for code in order),
        spellings=tuple((text, int(new_codes[code])) for text, code in column.spellings if code in kept),
    )
    return with_column(table, position, column, new_codes[table.columns[position]])
