"""Putting cells together as a `Table`: coding each column, dropping rows with no target, joining pieces."""

from collections.abc import Callable, Collection, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import lru_cache
from typing import Any

import numpy as np

from gaintree.errors import GaintreeError
from gaintree.runtime.threads import share_out, thread_count
from gaintree.table.cell_errors import cell_error
from gaintree.table.cells import Bulk, Cells, CellTexts, Listed
from gaintree.table.encode.column_arrays import encode, parse_cell
from gaintree.table.infer.plan import Plan
from gaintree.table.notes import Note, gathered, note
from gaintree.table.numerals import any_number
from gaintree.table.schema import MISSING, UNSEEN, Column
from gaintree.table.sources.sheet import Origin
from gaintree.table.table import TARGET, Roles, RowNames, Table
from gaintree.table.words import as_text, clean, shown
from gaintree.text.catalogue import Message
from gaintree.text.numbers import word_whole

_ROWS_KEPT_AS_WRITTEN = 20_000
_ROWS_FOR_A_THREAD = 100_000
_MOST_COUNTED = 2.0**53
"""Past this, a float cannot count rows one by one."""


@dataclass(slots=True)
class Piece:
    """The cells of one sheet, by the name that the schema gives each column."""

    cells: dict[str, Cells]
    n_rows: int
    origin: Origin
    names: Sequence[str] = ()
    has_names: bool = True
    notes: tuple[Note, ...] = ()
    declared: Mapping[str, Any] = field(default_factory=dict)
    kept: np.ndarray | None = None
    """If rows were dropped, the positions in the sheet of those that are left."""
    n_dropped: int = 0

    def without_zeros(self, roles: Roles) -> "Piece":
        """Less the lines that have no weight, or that stand for no row."""
        if roles.weight is None and not roles.counts:
            return self
        is_zero = np.zeros(self.n_rows, bool) if roles.weight is None else _is_zero(self.cells[roles.weight])
        if roles.counts:
            is_zero = is_zero | np.all([_is_zero(self.cells[name]) for name in roles.counts], axis=0)
        if not is_zero.any():
            return self
        rows = np.flatnonzero(~is_zero)
        numbers = self.origin.row_numbers
        origin = replace(self.origin, row_numbers=rows + 1 if numbers is None else np.asarray(numbers)[rows])
        cells = {name: column.take(rows) for name, column in self.cells.items()}
        n_dropped = self.n_rows - len(rows)
        return replace(self, cells=cells, n_rows=len(rows), origin=origin, kept=rows, n_dropped=n_dropped)


def _is_zero(cells: Cells) -> np.ndarray:
    if isinstance(cells, Listed):
        texts = [clean(as_text(value)).replace("False", "0") for value in cells.values]
        numerals = [any_number(text) for text in texts]
        return np.array([bool(numeral and numeral.value == 0) for numeral in numerals] + [False])[cells.codes]
    is_zero = cells.array == 0
    return is_zero | _is_zero(cells.others) if isinstance(cells, Bulk) and cells.others else is_zero


@dataclass(slots=True)
class Stretch:
    """A piece once it is coded, before any row is dropped for its target."""

    table: Table
    texts: dict[int | str, Cells]
    """The cells to keep as written: by position, and the identifier's by its name."""
    needed: Collection[int]
    n_dropped: int
    counts: np.ndarray | None
    """For each line, a number for each column of counts."""


@lru_cache(maxsize=4)
def _all_missing(n_rows: int) -> tuple[np.ndarray, np.ndarray]:
    """Stand-ins, which take no memory, for a column of numbers and one of categories that nothing reads."""
    return np.broadcast_to(np.float64(np.nan), n_rows), np.broadcast_to(np.int32(MISSING), n_rows)


def assemble(piece: Piece, plan: Plan, needed: Collection[int]) -> Stretch:
    """Code the needed attributes, the plan's row columns, and the target if the piece has it."""
    schema, options, origin = plan.schema, plan.options, piece.origin
    no_numbers, no_codes = _all_missing(piece.n_rows)
    arrays = [no_codes if column.kind == "category" else no_numbers for column in schema.columns]
    texts: dict[int | str, Cells] = {}

    def coded(position: int, column: Column) -> np.ndarray:
        cells = piece.cells[column.name]
        array = encode(cells, column, origin, options)
        if column.kind == "category":
            is_unchanged = isinstance(cells, Listed) and array is cells.codes
            if piece.n_rows <= _ROWS_KEPT_AS_WRITTEN or (not is_unchanged and array.min() == UNSEEN):
                texts[position] = cells
        elif piece.n_rows <= _ROWS_KEPT_AS_WRITTEN and isinstance(cells, Listed):
            texts[position] = cells
        return array

    for position in needed:
        arrays[position] = coded(position, schema.columns[position])
    target = coded(TARGET, schema.target) if schema.target.name in piece.cells else None
    if target is not None and schema.is_regression:
        target = np.ascontiguousarray(target, np.float64)
        _refuse(np.isinf(target), piece, schema.target.name, "columns.infinite target")
    weights, counts, groups, times = _row_numbers(piece, plan) if plan.row_columns else (None,) * 4
    if plan.identifier in piece.cells:
        texts[plan.identifier] = piece.cells[plan.identifier]
    # The weights that a file declares are taken as they stand, as J48 takes them.
    unit = 1.0 if plan.roles.weight and plan.roles.weight == piece.declared.get("weight") else None
    table = Table(
        schema,
        tuple(arrays),
        piece.n_rows,
        target,
        weights,
        plan.notes,
        piece.kept,
        groups=groups,
        times=times,
        roles=plan.roles,
        weight_unit=unit,
    )
    return Stretch(table, texts, needed, piece.n_dropped, counts)


def _row_numbers(piece: Piece, plan: Plan) -> tuple[np.ndarray | None, ...]:
    """The weights, the counts, the groups and the times, each if the plan has it."""

    def numbers(name: str, is_good: Callable[[np.ndarray], np.ndarray] | None, complaint: str) -> np.ndarray:
        column = plan.row_columns[name]
        array = np.ascontiguousarray(encode(piece.cells[name], column, piece.origin, plan.options), float)
        if column.kind == "category":
            array = np.where(array < 0, np.nan, array)
        if is_good:
            _refuse(~is_good(array), piece, name, complaint)
        return array

    def is_amount(array: np.ndarray) -> np.ndarray:
        return (array >= 0) & (array < np.inf)

    def is_count(array: np.ndarray) -> np.ndarray:
        return is_amount(array) & (array == np.floor(array))

    weight, counted, group, time = plan.roles
    counts = [numbers(name, is_count, "columns.bad count") for name in counted]
    return (
        None if weight is None else numbers(weight, is_amount, "columns.bad weight"),
        np.column_stack(counts) if counts else None,
        None if group is None else numbers(group, None, ""),
        None if time is None else numbers(time, np.isfinite, "columns.bad time"),
    )


def _refuse(is_bad: np.ndarray, piece: Piece, name: str, complaint: str) -> None:
    if is_bad.any():
        row = int(is_bad.argmax())
        raise cell_error(piece.origin.row(row), name, piece.cells[name].text(row), Message(complaint))


def combine(stretches: list[Stretch]) -> Table:
    """The stretches end to end, without the rows that have no target."""
    table = stretches[0].table if len(stretches) == 1 else _joined(stretches)
    written, row_names = {}, None
    for key in dict.fromkeys(key for stretch in stretches for key in stretch.texts):
        texts = CellTexts((_texts_of(stretch, key), stretch.table.n_rows) for stretch in stretches)
        if isinstance(key, str):
            row_names = RowNames(key, texts)
        elif _is_whole_column(stretches, key):
            written[key] = texts
    notes = []
    if table.roles.weight is not None and (n_weightless := sum(stretch.n_dropped for stretch in stretches)):
        notes.append(note("no_weight", word_whole(n_weightless)))
    if written or row_names:
        table = replace(table, written=written, row_names=row_names)
    if any(stretch.counts is not None for stretch in stretches):
        counts = [np.ones((s.table.n_rows, 1)) if s.counts is None else s.counts for s in stretches]
        table = _counted(table, np.concatenate(counts))
    if table.target is not None:
        gaps = np.isnan(table.target) if table.schema.is_regression else table.target == MISSING
        if n_gaps := int(np.count_nonzero(gaps)):
            notes.append(note("no_target", word_whole(n_gaps), table.schema.target.name))
            table = table.take(np.flatnonzero(~gaps))
    return replace(table, notes=gathered((*table.notes, *notes))) if notes else table


def _counted(table: Table, counts: np.ndarray) -> Table:
    """With a column of counts for each class, a line becomes one line for each class that it has."""
    if counts.sum() >= _MOST_COUNTED:
        raise GaintreeError("columns.many rows")
    lines, columns = np.nonzero(counts)
    if counts.shape[1] > 1:
        codes = np.array([parse_cell(table.schema.target, name) for name in table.roles.counts], np.int32)
        table = replace(table.take(lines), target=codes[columns])
    counts = counts[lines, columns]
    return replace(table, counts=counts, weights=counts if table.weights is None else counts * table.weights)


def _described(table: Table, position: int) -> tuple[Column, np.ndarray]:
    if position == TARGET and table.target is not None:
        return table.schema.target, table.target
    return table.schema.columns[position], table.columns[position]


def _is_whole_column(stretches: list[Stretch], position: int) -> bool:
    is_category = _described(stretches[0].table, position)[0].kind == "category"
    return is_category or all(position in stretch.texts for stretch in stretches)


def _texts_of(stretch: Stretch, key: int | str) -> Cells:
    """The cells that were kept or, where none is unseen, the categories that their codes stand for."""
    if key in stretch.texts or isinstance(key, str):
        return stretch.texts[key]
    column, codes = _described(stretch.table, key)
    return Listed(list(column.categories), codes)


def _joined(stretches: list[Stretch]) -> Table:
    tables = [stretch.table for stretch in stretches]
    first, n_rows = tables[0], sum(table.n_rows for table in tables)
    source_rows = None
    if any(stretch.n_dropped for stretch in stretches):
        starts = np.cumsum([0] + [stretch.table.n_rows + stretch.n_dropped for stretch in stretches])
        kept = (np.arange(t.n_rows) if t.source_rows is None else t.source_rows for t in tables)
        source_rows = np.concatenate([rows + start for rows, start in zip(kept, starts, strict=False)])

    columns = [_all_missing(n_rows)[column.kind == "category"] for column in first.schema.columns]

    def join(position: int) -> None:
        columns[position] = np.concatenate([table.columns[position] for table in tables])

    share_out(join, list(stretches[0].needed), min(thread_count(None), 1 + n_rows // _ROWS_FOR_A_THREAD))
    arrays = joined_row_arrays(tables)
    return replace(first, columns=tuple(columns), n_rows=n_rows, source_rows=source_rows, **arrays)


def joined_row_arrays(tables: list[Table]) -> dict[str, Any]:
    """Each of `Table.row_arrays`, end to end. A part of a test table that has no weights has weights of 1."""
    parts = [(table.row_arrays(), table.n_rows) for table in tables]
    return {
        name: np.concatenate([own[name] if name in own else np.ones(n_rows) for own, n_rows in parts])
        for name in {name for own, _ in parts for name in own}
    }


def require_rows(table: Table) -> Table:
    if not table.n_rows:
        raise GaintreeError("columns.no targets", target=shown(table.schema.target.name))
    return table
