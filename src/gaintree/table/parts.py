"""A table to learn from, in one part or many: summarise each, decide the schema once, then read each by it.

`plan_parts` and `read_part` keep nothing between calls, so each part may be on another machine.
"""

from collections.abc import Callable, Collection, Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from functools import partial
from typing import Any, Unpack

from gaintree.errors import GaintreeError
from gaintree.runtime.threads import map_ahead
from gaintree.table.cells import Bulk, Listed, Typed
from gaintree.table.encode.assembly import Piece, assemble, combine
from gaintree.table.infer.column_summary import Summary, summarise
from gaintree.table.infer.file_options import with_declared_roles, with_file_markers
from gaintree.table.infer.identifiers import counts_up, has_identifier_header, may_name_groups
from gaintree.table.infer.plan import Plan, Purpose, find_counts, make_plan
from gaintree.table.infer.row_columns import named_roles
from gaintree.table.read_options import Options, ReadOptions, checked_options
from gaintree.table.sources.header import Request
from gaintree.table.sources.sheet import NameFinder, Sheet
from gaintree.table.sources.source import open_sheets
from gaintree.table.table import Table
from gaintree.table.words import are_the_only_markers, as_text, clean
from gaintree.text.catalogue import Message

Run = Callable[[Callable[[Any], Any], Sequence[Any]], Iterable[Any]]
"""Like `map`: calls a function on each part, anywhere, and gives the results in order."""


@dataclass(frozen=True)
class Loader:
    """Brings the columns of a part to cells, less the rows of no weight."""

    options: Options
    only: Collection[str] | None = None
    must_list: Collection[str] = ()
    n_threads: int | None = None

    def sheets(self, part: Any) -> Iterator[Sheet]:
        target = () if self.options.target is None else (self.options.target,)
        spelt = {*self.must_list, *self.options.categorical, *self.options.ignore, *target}
        # Parsing takes an empty cell for the file's NA. Under other markers, only typing can put that right.
        may_parse = self.only is None or not are_the_only_markers(self.options.missing)
        return open_sheets(part, self.options, Request(spelt=spelt if may_parse else None))

    def pieces(self, part: Any) -> Iterator[Piece]:
        return map(self.piece, self.sheets(part))

    def piece(self, sheet: Sheet) -> Piece:
        finder, options = NameFinder(sheet.names), self.options
        ignored = {finder.require(name, "ignore") for name in options.ignore}
        roles = named_roles(finder, options)
        listed = {*self.must_list, *(finder.require(name, "categorical") for name in options.categorical)}
        wanted = {
            position: name
            for position, name in enumerate(sheet.names)
            if name in roles.names or (name not in ignored and (self.only is None or name in self.only))
        }
        found = sheet.cells(wanted, {at for at, name in wanted.items() if name in listed}, self.n_threads)
        cells = {name: found[position] for position, name in wanted.items()}
        piece = Piece(
            cells, sheet.n_rows, sheet.origin, sheet.names, sheet.has_names, sheet.notes, sheet.declared
        )
        # They go before typing, so that categories come in the order of the rows that count.
        return piece.without_zeros(roles)

    def summary(self, part: Any) -> Summary:
        return summarise_pieces(self.pieces(part), self.only)

    def locate(self, cell: str, part: Any) -> Message | None:
        """The first row that holds a cell in the one column that this loads."""
        for piece in self.pieces(part):
            if row := locate_in(piece, next(iter(self.only or ())), cell):
                return row
        return None


def summarise_pieces(pieces: Iterable[Piece], only: Collection[str] | None = None) -> Summary:
    """Of every column, or of only some with all their cells listed."""
    return _added(map_ahead(partial(_summarise_piece, only=only), pieces))


def _summarise_piece(piece: Piece, only: Collection[str] | None) -> Summary:
    large_arrays: dict[int, bool] = {}
    columns = {}
    for name, cells in piece.cells.items():
        if only is None or name in only:
            if only is not None and isinstance(cells, Typed):
                cells = piece.cells[name] = cells.listed()
            is_text = isinstance(cells, Bulk) or (isinstance(cells, Listed) and cells.is_text)
            is_headed = only is None and (has_identifier_header(name) or may_name_groups(name))
            is_first = only is None and is_text and name == piece.names[0]
            column = columns[name] = summarise(cells, is_headed or is_first, large_arrays)
            if column.serials and not is_headed and not counts_up(column.serials[0]):
                column.serials = None
    origin = replace(piece.origin, row_numbers=None)
    return Summary(piece.names, columns, piece.n_rows, origin, piece.has_names, piece.notes, piece.declared)


def _added(summaries: Iterable[Summary]) -> Summary:
    remaining = iter(summaries)
    total = next(remaining, None)
    if total is None:
        raise GaintreeError("table.no parts")
    for summary in remaining:
        total.add(summary)
    return total


def locate_in(piece: Piece, name: str, cell: str) -> Message | None:
    cells = piece.cells[name]
    listed = (
        cells.others if isinstance(cells, Bulk) else cells.listed() if isinstance(cells, Typed) else cells
    )
    for value in listed.values if listed else ():
        if listed and clean(as_text(value)) == cell:
            return piece.origin.row(listed.first_row(value))
    return None


def plan_parts(
    parts: Sequence[Any],
    run: Run = map,
    *,
    textbook: bool = False,
    prefer_classes: bool = False,
    prefer_codes: bool = False,
    conditions: str = "",
    **options: Unpack[ReadOptions],
) -> Plan:
    """The plan of the table that these paths or frames make end to end. Only summaries leave `run`."""
    checked = checked_options(options)

    def list_columns(names: set[str]) -> Summary:
        return _added(run(Loader(checked, names, names).summary, parts))

    def locate(name: str, cell: str) -> Message:
        return next(
            filter(None, run(partial(Loader(checked, [name], [name]).locate, cell), parts)),
            Message("table.some row"),
        )

    summary = _added(run(Loader(checked).summary, parts))
    if (declared := with_declared_roles(checked, summary)) != checked:
        checked, summary = declared, _added(run(Loader(declared).summary, parts))
    if counts := find_counts(summary, checked, textbook, list_columns):
        checked = replace(checked, counts=counts)
        summary = _added(run(Loader(checked).summary, parts))
    purpose = Purpose(
        textbook, prefer_classes, found_counts=bool(counts), prefer_codes=prefer_codes, conditions=conditions
    )
    return make_plan(summary, with_file_markers(checked, summary), purpose, list_columns, locate)


def read_part(part: Any, plan: Plan, needed: Iterable[int] | None = None) -> Table:
    """One part under the plan's schema, with its target and weights. It may have no rows left."""
    schema = plan.schema
    positions = range(len(schema.columns)) if needed is None else set(needed)
    columns = [
        schema.target,
        *(schema.columns[position] for position in positions),
        *plan.row_columns.values(),
    ]
    listed = {column.name for column in columns if column.kind == "category"}
    loader = Loader(plan.options, {column.name for column in columns}, listed)
    tables = [assemble(piece, plan, positions) for piece in loader.pieces(part)]
    return combine(tables)
