"""The schema of a table, decided once from its summary: the target, the attributes and what is left out."""

import math
from collections.abc import Callable, Collection, Mapping, Sequence
from dataclasses import replace
from functools import cache
from typing import Any

from msgspec import Struct, structs

from gaintree.errors import GaintreeError
from gaintree.table.cell_errors import cell_error
from gaintree.table.infer.categories import are_codes, is_compared, read_categories, small_numbers
from gaintree.table.infer.column_summary import ColumnSummary, Summary
from gaintree.table.infer.column_types import (
    Ambiguous,
    Context,
    ListNeeded,
    Reading,
    known_cells,
    proven_marks,
    read_quantities,
)
from gaintree.table.infer.counts import class_count_columns, count_column, has_count_header, may_have_counts
from gaintree.table.infer.file_options import has_written_gaps
from gaintree.table.infer.identifiers import (
    has_identifier_header,
    holds_quantities,
    is_about_people,
    is_varied_text,
    names_groups,
    names_the_rows,
    numbers_the_rows,
)
from gaintree.table.infer.row_columns import class_column, named_roles, read_amounts, read_groups, read_times
from gaintree.table.notes import Note, gathered, note
from gaintree.table.numerals import is_code, parse_number
from gaintree.table.read_options import MAX_CATEGORIES, MAX_CLASSES, Options
from gaintree.table.schema import CLOCK, Column, Mark, Schema
from gaintree.table.sources.sheet import NameFinder
from gaintree.table.table import Roles
from gaintree.table.words import are_the_only_markers, as_text, clean, is_gap, shown, without
from gaintree.text.catalogue import Message, Wording

_FEW_CLASSES = 10


class Purpose(Struct, frozen=True):
    """What the caller, rather than the user, says about how the table will be used."""

    textbook: bool = False
    prefer_classes: bool = False
    keeps_every_column: bool = False
    given_apart: Collection[str] = ()
    """The names that were made up for a target and weights that came beside the table."""
    found_counts: bool = False
    """Whether it was its header, and not the user, that named the column of counts."""
    prefer_codes: bool = False
    """Whether a few small whole numbers are categories, where the target is classes."""
    conditions: str = ""
    """Those that the user typed. A column that they compare is of numbers, however few."""


class Plan(Struct, frozen=True):
    """All that is needed to read any part of a table as the whole of it would be read."""

    schema: Schema
    options: Options
    roles: Roles
    row_columns: Mapping[str, Column]
    """How to read each column that `roles` names."""
    identifier: str | None
    notes: tuple[Wording, ...]


def find_counts(
    summary: Summary,
    options: Options,
    textbook: bool,
    list_columns: Callable[[set[str]], Summary],
    usual: Sequence[str] = (),
) -> tuple[str, ...]:
    """The columns that are `usual` or plain counts, unless the options name some or give them another use."""
    if options.counts or not (usual or may_have_counts(summary)):
        return ()
    finder = NameFinder(summary.names)
    uses = (*options.keep, *options.numeric, *options.categorical, options.target)
    claimed = [
        summary.names[at] for name in uses if name is not None and (at := finder.find(name)) is not None
    ]
    usable = without(summary.columns, named_roles(finder, options).names)
    if usual and set(usual) <= set(without(usable, claimed)):
        return tuple(usual)
    if name := count_column(summary, usable, claimed, options.target is not None, list_columns):
        return (name,)
    if options.target is not None or options.task is not None or set(claimed) & set(usable[-2:]):
        return ()
    return class_count_columns(summary, usable, textbook, list_columns)


def make_plan(
    summary: Summary,
    options: Options,
    purpose: Purpose,
    list_columns: Callable[[set[str]], Summary],
    locate: Callable[[str, str], Wording],
) -> Plan:
    """`list_columns` summarises some columns again with every cell listed; `locate` finds a cell's row."""
    if not summary.n_rows:
        raise GaintreeError("columns.no rows", source=summary.origin.name)
    if purpose.textbook and not purpose.keeps_every_column and not are_the_only_markers(options.missing):
        for column in summary.columns.values():
            column.is_text |= has_written_gaps(column)
    planner = _Planner(summary, options, purpose)
    readings: dict[str, Reading | None] = {}
    while True:
        waiting = set()
        names = without(summary.columns, readings)
        if purpose.prefer_codes:  # Then the attributes depend on the target.
            names.sort(key=planner.target.__ne__)
        for name in names:
            try:
                readings[name] = planner.read(name, readings.get(planner.target))
            except ListNeeded:
                waiting.add(name)
                if purpose.prefer_codes and name == planner.target:
                    break
            except Ambiguous as doubt:
                if waiting:
                    break  # A column to the left may have a fault too, and the first is reported.
                cell, complaint = doubt.args
                raise cell_error(locate(name, cell), name, cell, complaint) from None
        if not waiting:
            return planner.plan(readings)
        for name, column in list_columns(waiting).columns.items():
            summary.columns[name] = structs.replace(column, serials=summary.columns[name].serials)
        if waiting != {planner.target}:
            # What looked like numbers may turn out to be codes that all differ.
            earlier, planner = planner, _Planner(summary, options, purpose)
            changed = {*planner.unused, *planner.roles.names, *earlier.roles.names}
            readings = {name: read for name, read in readings.items() if read and name not in changed}


class _Planner:
    def __init__(self, summary: Summary, options: Options, purpose: Purpose) -> None:
        self.summary, self.options, self.purpose = summary, options, purpose
        self.context = Context(options, summary.origin.point, cache(self._marks))
        finder = NameFinder(summary.names)
        self.keep, self.categorical, self.numeric, self.keep_case = (
            {finder.require(name, option) for name in getattr(options, option)}
            for option in ("keep", "categorical", "numeric", "keep_case")
        )
        if both := self.categorical & self.numeric:
            raise GaintreeError("columns.two types", name=shown(min(both)))
        self.roles = named_roles(finder, options)
        others = without(summary.columns, self.roles.names)
        self.empty = [] if purpose.keeps_every_column else [name for name in others if self._is_empty(name)]
        others = without(others, self.empty)
        self.classes = class_column(summary.names, self.roles, options)
        self.target = self.classes.name if self.classes else self._find_target(finder, others)
        others = without(others, [self.target])
        if not others:
            raise GaintreeError("columns.no attribute", source=summary.origin.name, target=shown(self.target))
        self._leave_out([] if purpose.keeps_every_column else others)
        self.attributes = without(others, {*self.left_out, *self.varied})
        self.unused = {*self.empty, *self.left_out, *self.varied}

    def _leave_out(self, names: list[str]) -> None:
        """Find the columns that would only tell the rows apart. One attribute always remains."""
        columns, markers = self.summary.columns, self.options.missing
        asked_for = self.keep | self.categorical | self.numeric
        self.identifiers = list(filter(self._is_identifier, names))
        others = without(names, {*self.identifiers, *asked_for})
        repeating = [name for name in others if names_groups(name, columns[name], markers)]
        self.varied = []
        # The books show how such a column misleads. With counts, one line is not one row.
        if not self.purpose.textbook and not self.roles.counts:
            self.varied = [
                name for name in without(others, repeating) if is_varied_text(columns[name], markers)
            ]
        unique = without(self.identifiers, asked_for)
        if names and len(unique) + len(repeating) + len(self.varied) == len(names):
            self.identifiers = without(self.identifiers, [(self.varied or repeating or unique).pop()])
        self.row_name = next(iter(unique), None)
        self.left_out = unique + repeating
        if repeating and self.roles.group is None and self.roles.time is None:
            self.roles = self.roles._replace(group=max(repeating, key=is_about_people))

    def _marks(self) -> set[Mark]:
        texts = [column for column in self.summary.columns.values() if column.is_text]
        return {mark for column in texts for mark in proven_marks(known_cells(column, self.options.missing))}

    def _is_empty(self, name: str) -> bool:
        column, markers = self.summary.columns[name], self.options.missing
        if column.unlisted or column.is_declared:
            return False
        if not column.is_text:
            return not column.values
        return all(is_gap(clean(as_text(value)), markers, among_numbers=False) for value in column.values)

    def _is_stray(self, name: str) -> bool:
        """Whether a column has no name and one cell, such as a remark beside the table."""
        column = self.summary.columns[name]
        if not name.startswith("unnamed ") or not column.is_text or column.unlisted:
            return False
        return sum(count for value, count in column.values.items() if value) == 1 < self.summary.n_rows

    def _find_target(self, finder: NameFinder, usable: list[str]) -> str:
        if self.options.target is None:
            if not usable:
                raise GaintreeError("columns.no values", source=self.summary.origin.name)
            return next((name for name in reversed(usable) if not self._is_stray(name)), usable[-1])
        target = finder.require(self.options.target, "target")
        if target not in usable:
            fault = "columns.empty target" if target in self.empty else "columns.busy target"
            raise GaintreeError(fault, target=shown(target))
        return target

    def _is_identifier(self, name: str) -> bool:
        column, n_rows = self.summary.columns[name], self.summary.n_rows
        if numbers_the_rows(name, column, n_rows, name == self.summary.names[0]):
            return True
        if self.roles.counts and not has_identifier_header(name):
            return False
        return names_the_rows(name, column, n_rows, self.options.missing)

    def read(self, name: str, target: Reading | None) -> Reading | None:
        column = self.summary.columns[name]
        if name == self.target:
            return self._read_target(name, column)
        if name == self.roles.weight or name in self.roles.counts:
            return read_amounts(
                name, column, self.context, "weight" if name == self.roles.weight else "counts"
            )
        if name == self.roles.time:
            return read_times(name, column, self.context)
        if name == self.roles.group:
            return read_groups(name, column, self.context)
        takes_codes = self.purpose.prefer_codes and (target is None or target.column.kind == "category")
        return None if name in self.unused else self._read_attribute(name, column, takes_codes)

    def _categories(self, name: str, column: ColumnSummary) -> Reading:
        is_target = name == self.target
        reading = read_categories(
            name, column, self.options.missing, is_target=is_target, keeps_case=name in self.keep_case
        )
        count = len(reading.column.categories)
        if is_target and count > MAX_CLASSES:
            raise GaintreeError("columns.many classes", target=shown(name), n=count, limit=MAX_CLASSES)
        if count > MAX_CATEGORIES:
            raise GaintreeError("columns.many categories", name=shown(name), n=count, limit=MAX_CATEGORIES)
        return reading

    def _read_attribute(self, name: str, column: ColumnSummary, takes_codes: bool) -> Reading:
        is_forced, textbook = name in self.numeric, self.purpose.textbook
        if name in self.categorical or (textbook and not is_forced and name in self.identifiers):
            return self._categories(name, column)
        reading = read_quantities(name, column, self.context, is_forced)
        if reading is None:
            reading = self._categories(name, column)
            reading.notes += self._doubts(reading.column, column)
        elif not is_forced and not self.purpose.keeps_every_column and (textbook or takes_codes):
            values = small_numbers(reading)
            is_binary = values is not None and values <= {0, 1}
            if takes_codes and values is not None and column.unlisted:
                raise ListNeeded
            is_coded = textbook if is_binary else takes_codes and are_codes(values, self.summary.n_rows)
            if is_coded and not is_compared(name, self.purpose.conditions):
                reading = self._categories(name, column)
                reading.notes += [note("small_codes", name)] * (not is_binary)
                if not column.is_text:
                    codes = tuple(int(value) for value in reading.column.categories)
                    reading.column = replace(reading.column, categories=codes)
        return reading

    def _doubts(self, column: Column, summary: ColumnSummary) -> list[Note]:
        """What a user may not expect of a column that was read as categories."""
        if summary.is_declared or not column.categories or not isinstance(column.categories[0], str):
            return []
        cells = list(map(as_text, column.categories[:20]))
        if summary.is_text and any(map(parse_number, cells)):
            codes = (cell for cell in map(as_text, column.categories) if is_code(cell) and parse_number(cell))
            if code := next(codes, None):
                return [note("codes", column.name, code)]
        if any(map(str.isdigit, "".join(cells))) and holds_quantities(cells):
            words = (cell for cell in cells if not holds_quantities([cell]))
            return [note("codes", column.name, next(words, cells[0]))]
        is_varied = len(column.categories) > max(8, 0.8 * self.summary.n_rows)
        is_doubtful = is_varied and column.name not in self.keep and not self.roles.counts
        return [note("near_identifier", column.name)] if is_doubtful else []

    def _read_target(self, name: str, column: ColumnSummary) -> Reading:
        retyped = (
            "classification" if name in self.categorical else "regression" if name in self.numeric else None
        )
        task = self.options.task or retyped
        if task == "classification":
            return self._categories(name, column)
        reading = read_quantities(name, column, self.context, name in self.numeric)
        if reading is None and task:
            reading = read_quantities(name, column, self.context, is_forced=True)
            for text, _ in reading.column.spellings if reading else ():
                if not is_gap(clean(text), self.options.missing, among_numbers=True):
                    raise Ambiguous(clean(text), Message("cells.no number"))
        if reading is None or reading.column.kind != "number":
            if task:
                raise GaintreeError("columns.date target", target=shown(name))
            return self._categories(name, column)
        numbers = {number for number in reading.numbers if number == number}
        is_whole = all(math.isfinite(number) and number == int(number) for number in numbers)
        if not task and is_whole and (self.purpose.prefer_classes or len(numbers) <= _FEW_CLASSES):
            return self._categories(name, column)
        return reading

    def plan(self, readings: dict[str, Any]) -> Plan:
        target, roles = self.classes or readings[self.target].column, self.roles
        columns = tuple(readings[name].column for name in self.attributes)
        notes = [*self.summary.notes, _target_note(target)]
        notes += [each for reading in readings.values() if reading for each in reading.notes]
        lists = {
            "identifier": [name for name in self.left_out if name != roles.group],
            "varied": self.varied,
            "empty": self.empty,
        }
        lists |= self._role_lists()
        for column in columns:
            kind = "time" if column.unit == CLOCK else column.kind.removesuffix("time")
            lists.setdefault(kind, []).append(column.name)
        notes += [Note(kind, tuple((name,) for name in names)) for kind, names in lists.items() if names]
        own_names = () if self.summary.has_names else without(self.summary.names, self.purpose.given_apart)
        schema = Schema(columns, target, tuple(own_names))
        row_columns = {name: readings[name].column for name in roles.names}
        return Plan(schema, self.options, roles, row_columns, self.row_name, gathered(notes))

    def _role_lists(self) -> dict[str, list[str]]:
        """By kind of note, the columns that say how rows count or are held out."""
        roles, is_found = self.roles, self.purpose.found_counts
        counts = "found_" * is_found + ("class_counts" if self.classes else "counts")
        group = "found_group" if self.options.group is None else "group"
        lists: dict[str, Sequence[str | None]]
        lists = {counts: list(roles.counts), group: [roles.group], "forward": [roles.time]}
        if not roles.counts and not self.purpose.keeps_every_column:
            numbers = without(self.attributes, self.keep | self.numeric | self.categorical)
            lists["not_counts"] = [name for name in numbers if has_count_header(name)]
        return {kind: [name for name in names if name is not None] for kind, names in lists.items()}


def _target_note(target: Column) -> Note:
    if target.kind != "category":
        return note("regression", target.name)
    n_classes = len(target.categories)
    return note("classification", target.name, n_classes) if n_classes > 1 else note("one_class", target.name)
