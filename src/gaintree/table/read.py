"""The ways to read a table: to learn from, or by the schema of a model that has learnt."""

from collections.abc import Collection, Iterable, Iterator, Sequence
from dataclasses import replace
from itertools import chain
from typing import Any, Unpack

import numpy as np

from gaintree.errors import GaintreeError
from gaintree.table.cells import Bulk, Cells
from gaintree.table.encode.assembly import Piece, Stretch, assemble, combine, require_rows
from gaintree.table.encode.column_arrays import parse_cell
from gaintree.table.encode.column_lookup import find_columns
from gaintree.table.infer.column_summary import Summary
from gaintree.table.infer.counts import has_count_header
from gaintree.table.infer.file_options import with_declared_roles, with_file_markers
from gaintree.table.infer.plan import Plan, Purpose, find_counts, make_plan
from gaintree.table.notes import gathered, note
from gaintree.table.parts import Loader, locate_in, summarise_pieces
from gaintree.table.questions import with_questions
from gaintree.table.read_options import FileOptions, Options, ReadOptions, checked_options
from gaintree.table.schema import MISSING, Column, Schema
from gaintree.table.sources.frames import as_column, frame_sheet
from gaintree.table.sources.header import Request
from gaintree.table.sources.native_columns import library_of
from gaintree.table.sources.sheet import NameFinder, Sheet
from gaintree.table.sources.source import Content, list_parts, open_sheets
from gaintree.table.table import Roles, Table
from gaintree.table.words import are_the_only_markers, without
from gaintree.text.catalogue import Message
from gaintree.text.reader import notice_header

__all__ = ["batches_by_schema", "parse_cell", "read_by_schema", "read_table"]

_NO_ROLES = Roles()


def read_table(
    data: Any,
    *,
    textbook: bool = False,
    prefer_classes: bool = False,
    prefer_codes: bool = False,
    conditions: str = "",
    usual_counts: Sequence[str] = (),
    labels: Any = None,
    weights: Any = None,
    n_threads: int | None = None,
    **options: Unpack[ReadOptions],
) -> Table:
    """A table to learn from: a path, a pattern or list of paths, a frame, an array or a dict of columns.

    With `prefer_classes`, any whole numbers in the target are classes, and with `prefer_codes` a few small
    ones in an attribute are categories, unless `conditions` compare it. `labels` and `weights` are given
    apart from the data; with `labels`, every column of the data is an attribute. `usual_counts` counted
    the rows of a given tree, and do so here if the table has them.
    """
    checked, parts = checked_options(options), list_parts(data)
    apart = {"target": labels, "weight": weights}
    apart = {
        role: as_column(values, Message(f"table.{role}"))
        for role, values in apart.items()
        if values is not None
    }
    if both := [role for role in apart if getattr(checked, role) is not None]:
        raise GaintreeError("table.given twice", what=Message(f"table.{both[0]}"))

    def load(**choices: Any) -> Iterator[Piece]:
        nonlocal checked
        loader = Loader(checked, n_threads=n_threads, **choices)
        sheets: Iterable[Sheet] = chain.from_iterable(map(loader.sheets, parts))
        if apart:
            sheets, names = _with_columns(list(sheets), apart)
            checked = replace(checked, **names)
        return map(replace(loader, options=checked).piece, sheets)

    pieces = list(load())

    def list_columns(names: set[str]) -> Summary:
        # Numbers converted in bulk have lost their spelling, so only they are read again.
        if any(isinstance(piece.cells[name], Bulk) for piece in pieces for name in names):
            for piece, again in zip(pieces, load(only=names, must_list=names), strict=True):
                piece.cells.update({name: again.cells[name] for name in names})
        return summarise_pieces(pieces, names)

    def locate(name: str, cell: str) -> Message:
        return next(
            filter(None, (locate_in(piece, name, cell) for piece in pieces)), Message("table.some row")
        )

    summary = summarise_pieces(pieces)
    declared = with_declared_roles(checked, summary)
    is_reread = (declared.weight, declared.ignore) != (checked.weight, checked.ignore)
    checked = declared
    if is_reread:
        pieces = list(load())
        summary = summarise_pieces(pieces)
    if counts := labels is None and find_counts(summary, checked, textbook, list_columns, usual_counts):
        # Lines that count no row go before typing, so the table is read again.
        checked = replace(checked, counts=counts)
        pieces = list(load())
        summary = summarise_pieces(pieces)
    if not summary.n_rows and any(piece.n_dropped for piece in pieces):
        raise GaintreeError("table.all weightless")
    purpose = Purpose(
        textbook,
        prefer_classes,
        labels is not None,
        [getattr(checked, role) for role in apart],
        bool(counts),
        prefer_codes,
        conditions,
    )
    plan = make_plan(summary, with_file_markers(checked, summary), purpose, list_columns, locate)
    positions = range(len(plan.schema.columns))
    stretches = [assemble(pieces.pop(0), plan, positions) for _ in range(len(pieces))]
    table = require_rows(combine(stretches))
    if textbook and not table.roles.counts[1:] and table.source_rows is not None:
        table = with_questions(table, _without_targets(stretches))
    return _with_pandas_gaps(table) if textbook and library_of(data) == "pandas" else table


def _without_targets(stretches: list[Stretch]) -> Table:
    return combine([replace(each, table=replace(each.table, target=None)) for each in stretches])


def _with_pandas_gaps(table: Table) -> Table:
    """With a note of the columns of words that have gaps, unless the book's own signs account for them."""
    notes = [
        note("pandas_gaps", column.name)
        for column, cells in zip(table.schema.columns, table.columns, strict=True)
        if any(isinstance(value, str) for value in column.categories[:1])
        and not column.is_inferred
        and (cells == MISSING).any()
    ]
    return replace(table, notes=gathered((*table.notes, *notes)))


def _with_columns(sheets: list[Sheet], apart: dict[str, Any]) -> tuple[list[Sheet], dict[str, Any]]:
    """The sheets with the target and weights as further columns, and the name that each was given."""
    n_rows = sum(sheet.n_rows for sheet in sheets)
    names: dict[str, Any] = {}
    for role, values in apart.items():
        if len(values) != n_rows:
            raise GaintreeError(
                "table.other length", n=n_rows, what=Message(f"table.{role}"), given=len(values)
            )
        name = getattr(values, "name", None)
        name = name if isinstance(name, str) and name else "y" if role == "target" else role
        while name in sheets[0].names or name in names.values():
            name += "_"
        names[role] = name
    added = frame_sheet(dict(zip(names.values(), apart.values(), strict=True))).cells(range(len(apart)))
    extended, start = [], 0
    for sheet in sheets:
        own = [added[position] for position in range(len(apart))]
        if len(sheets) > 1:
            own = [cells.take(np.arange(start, start + sheet.n_rows)) for cells in own]
        extended.append(_extended(sheet, list(names.values()), own))
        start += sheet.n_rows
    return extended, names


def _extended(sheet: Sheet, names: list[str], columns: list[Cells]) -> Sheet:
    width = len(sheet.names)
    return replace(
        sheet,
        names=[*sheet.names, *names],
        fetch=lambda position: sheet.fetch(position) if position < width else columns[position - width],
    )


def read_by_schema(
    data: Any,
    schema: Schema,
    *,
    with_target: bool = False,
    may_be_empty: bool = False,
    needed: Iterable[int] | None = None,
    weight: str | None = None,
    counts: Sequence[str] | None = (),
    usual_counts: Sequence[str] = (),
    n_threads: int | None = None,
    **options: Unpack[FileOptions],
) -> Table:
    """A table to predict or, `with_target`, to test on. Columns are found by name, an array's by position.

    Only the attributes at the positions `needed` are read; the rest may be absent, and count as missing.
    `weight` and `counts` name columns that the table need not have. If `counts` is None, they are the
    `usual_counts`, or else a column that is plainly headed as a count and has no other use in the schema.
    """
    checked = checked_options(options)
    reader = _SchemaReader(schema, checked, needed, n_threads, with_target, weight, counts, usual_counts)
    table = combine([reader.stretch(sheet) for sheet in reader.sheets(data, is_streamed=False)])
    return require_rows(table) if with_target and not may_be_empty else table


def read_new_rows(
    data: Any,
    schema: Schema,
    *,
    needed: Iterable[int] | None = None,
    weight: str | None = None,
    counts: Sequence[str] | None = (),
    usual_counts: Sequence[str] = (),
    **options: Unpack[FileOptions],
) -> tuple[Table, Table | None]:
    """As `read_by_schema`, where the target may be absent: all the rows, and any that have a target."""
    reader = _SchemaReader(schema, checked_options(options), needed, None, True, weight, counts, usual_counts)
    stretches = [
        reader.stretch(sheet, may_lack_target=True) for sheet in reader.sheets(data, is_streamed=False)
    ]
    whole = _without_targets(stretches)
    known = [each for each in stretches if each.table.target is not None]
    scored = combine(known) if known else whole
    return whole, scored if scored.target is not None and scored.n_rows else None


def batches_by_schema(
    data: Any,
    schema: Schema,
    *,
    needed: Iterable[int] | None = None,
    n_threads: int | None = None,
    **options: Unpack[FileOptions],
) -> Iterator[tuple[Sheet, Table]]:
    """A table to predict, a stretch at a time: its original cells, and the same rows under the schema."""
    reader = _SchemaReader(schema, checked_options(options), needed, n_threads)
    for sheet in reader.sheets(data, is_streamed=True):
        yield sheet, combine([reader.stretch(sheet)])


class _SchemaReader:
    def __init__(
        self,
        schema: Schema,
        options: Options,
        needed: Iterable[int] | None,
        n_threads: int | None,
        with_target: bool = False,
        weight: str | None = None,
        counts: Sequence[str] | None = (),
        usual_counts: Sequence[str] = (),
    ) -> None:
        notice_header(list(schema.positions))
        self.schema, self.options, self.n_threads = schema, options, n_threads
        self.with_target, self.weight, self.counts = with_target, weight, counts
        self.usual_counts = usual_counts
        self.needed: Collection[int] = range(len(schema.columns)) if needed is None else set(map(int, needed))
        self.columns = [schema.columns[position] for position in self.needed] + [schema.target] * with_target

    def sheets(self, data: Any, *, is_streamed: bool) -> Iterator[Sheet]:
        for part in list_parts(data, is_streamed=is_streamed):
            spelt = self._spelt() if isinstance(part, str | Content) else None
            request = Request(self.schema.positions, not self.with_target, is_streamed, spelt)
            yield from open_sheets(part, self.options, request)

    def _spelt(self) -> list[str] | None:
        """The columns that are not to be parsed as they are cut, which knows only the usual markers."""
        if self.schema.array_names or are_the_only_markers(self.options.missing):
            return None
        return [
            column.name for column in self.columns if column.kind != "number" or column.missing is not None
        ]

    def stretch(self, sheet: Sheet, *, may_lack_target: bool = False) -> Stretch:
        roles = self._roles(sheet)
        lacks_target = may_lack_target and len(roles.counts) < 2 and not self._has_target(sheet)
        # A column of counts for each class takes the place of the target.
        columns = self.columns[:-1] if len(roles.counts) > 1 or lacks_target else self.columns
        names = [column.name for column in columns]
        positions = find_columns(sheet, self.schema, names, self.with_target and not lacks_target)
        listed = {at for at, column in zip(positions, columns, strict=True) if column.kind == "category"}
        row_columns, notes = {}, sheet.notes
        for name in roles.names:
            names.append(name)
            positions.append(list(sheet.names).index(name))
            row_columns[name] = Column(name, "number")
            if self.counts is None and name in roles.counts:
                notes += (note("class_counts" if len(roles.counts) > 1 else "saved_counts", name),)
        found = sheet.cells(positions, listed, self.n_threads)
        piece = Piece(
            dict(zip(names, map(found.__getitem__, positions), strict=True)), sheet.n_rows, sheet.origin
        )
        options = self.options
        if "missing" in sheet.declared and not are_the_only_markers(options.missing):
            options = replace(options, missing=(*(options.missing or ()), *sheet.declared["missing"]))
        plan = Plan(self.schema, options, roles, row_columns, None, notes and gathered(notes))
        return assemble(piece.without_zeros(roles), plan, self.needed)

    def _has_target(self, sheet: Sheet) -> bool:
        try:
            find_columns(sheet, self.schema, [self.schema.target.name], True)
        except GaintreeError:
            return False
        return True

    def _roles(self, sheet: Sheet) -> Roles:
        """Those of the weight and the counts that the sheet has."""
        if not self.with_target:
            return _NO_ROLES
        finder = NameFinder(sheet.names)

        def found(names: Iterable[str | None]) -> list[str]:
            return [
                sheet.names[at]
                for name in names
                if name is not None and (at := finder.find(name)) is not None
            ]

        weight = next(iter(found([self.weight or sheet.declared.get("weight")])), None)
        if self.counts is None:
            if 0 < len(usual := found(self.usual_counts)) == len(self.usual_counts):
                return Roles(weight, tuple(usual))
            spare = without(
                sheet.names, {*self.schema.positions, *found([self.weight or sheet.declared.get("weight")])}
            )
            return Roles(weight, tuple(filter(has_count_header, spare))[:1])
        counts = [finder.require(name, "counts") for name in self.counts] if found(self.counts) else []
        return Roles(weight, tuple(counts))
