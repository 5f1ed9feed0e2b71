"""A column as an expression that reads it rightly, however it was loaded, or else stops the query."""

from typing import NamedTuple

from gaintree.errors import GaintreeError
from gaintree.export.cell_readings import COMMON_GAPS, Reading, gap_words, in_words, numeral_edits, reading_of
from gaintree.export.sql.dialects import Dialect
from gaintree.export.sql.syntax import Writer, is_among
from gaintree.table.schema import CLOCK, Column, Value

_IS_CLOCK = "TRIM({0}) GLOB '[0-9]*:[0-9][0-9]*'"
"""For SQLite, the one lenient engine that is given times."""


class Operand(NamedTuple):
    expression: str
    """A number may still be NaN."""
    reading: Reading
    """What to compare it with."""
    check: str | None = None
    """If the expression takes bad text for a gap, a condition that raises an error there, and never holds."""


def read_column(sql: Writer, column: Column, *, checks_apart: bool, is_flag: bool) -> Operand:
    """A column that `is_flag` may have held just 1 and 0, and so may be stored as a boolean."""
    cell, reading = sql.column(column.name), reading_of(column)
    if reading.kind is bool and sql.dialect.boolean_cell:
        return Operand(sql.dialect.boolean_cell.format(cell), reading)
    if reading.kind in (str, bool):
        return Operand(*_words(sql, cell, in_words(reading)))
    cell, check = _quantity(sql, cell, column, checks_apart, is_flag)
    for marker in reading.gaps if column.kind in ("number", "category") else ():
        cell = f"NULLIF({cell}, {sql.bound(float(marker))})"
    return Operand(cell, reading, check)


def _words(sql: Writer, cell: str, reading: Reading) -> tuple[str, Reading]:
    dialect = sql.dialect
    if dialect.name == "mysql" and any({"true", "1"} <= {*spelt} for spelt in reading.spellings):
        cell = f"IF(HEX({cell}) IN ('0', '1'), HEX({cell}), {cell})"  # A BIT is no digit as text.
    # In SQLite, a function's result is text already, and has no collation.
    is_plain = dialect.name == "sqlite" and reading.trims
    cell = cell if is_plain else dialect.text_cell.format(cell)
    cell = f"TRIM({cell})" if reading.trims else cell
    cell = f"LOWER({cell})" if reading.folds else cell
    cell = cell if is_plain else dialect.exact_text.format(cell)
    if dialect.name != "tsql" or reading.trims:
        return cell, reading
    # SQL Server ignores spaces at the end of a string, so something must come after them.
    groups: list[list[Value]] = [
        [f"{text}|" for text in texts] for texts in [*reading.spellings, reading.gaps]
    ]
    return f"({cell} + N'|')", reading._replace(spellings=groups[:-1], gaps=groups[-1])


def _quantity(
    sql: Writer, cell: str, column: Column, checks_apart: bool, is_flag: bool
) -> tuple[str, str | None]:
    """A number, a date or a time. As text, it may have the units and the gaps that the training file had."""
    dialect, cast = sql.dialect, _cast(sql.dialect, column, is_flag)
    wanted = "time" if column.unit == CLOCK else "date" if "date" in column.kind else "number"
    as_text, is_misread = dialect.text_cell.format(cell), None
    if column.decimal == "," and wanted == "number":
        # In a file with decimal commas, the text 1.200 is a thousand and two hundred. Engines read 1.2.
        is_misread = f"{dialect.is_text.format(cell)} AND TRIM({as_text}) LIKE '%.___'"
    elif column.date_order in ("dmy", "ymd") and not dialect.lenience:
        # A cast would take the first number of 01/02/24 for the month.
        is_misread = f"{dialect.is_text.format(cell)} AND {as_text} <> '' AND {as_text} NOT LIKE '____-%'"

    def edited(text: str) -> str:
        for old, new in numeral_edits(column):
            text = f"REPLACE({text}, {sql.text(old)}, {sql.text(new)})"
        return text

    def read(form: str) -> str:
        return dialect.instant_cell.format(cell, cast.format(form)) if column.has_zone else cast.format(form)

    if lenience := dialect.lenience:
        is_sound = {"number": lenience.is_number, "date": lenience.is_moment, "time": _IS_CLOCK}[wanted]
        and_plain = f" AND NOT ({is_misread})" if is_misread else ""
        forms = dict.fromkeys([cell, edited(cell)])
        sound = " ".join(f"WHEN {is_sound.format(form)}{and_plain} THEN {read(form)}" for form in forms)
        gaps = dict.fromkeys(word.strip(" ").lower() for word in (*COMMON_GAPS, *gap_words(column)))
        is_word = is_among(f"LOWER(TRIM({cell}))", list(map(sql.text, gaps)), False)
        refusal = lenience.refusal.format(cell, wanted=wanted)
        if checks_apart:
            return f"CASE {sound} END", f"IF(CASE {sound} END IS NULL AND {is_word},\n  {refusal}, 0)"
        return f"CASE {sound}\n  WHEN {is_word} THEN {refusal} END", None
    form = cell
    if dialect.prints_exactly and (gap_words(column) or numeral_edits(column)):
        form = as_text
        for word in gap_words(column):
            form = f"NULLIF({form}, {sql.text(word)})"
        form = edited(form)
    if is_misread:
        refusal = (cast if wanted == "date" else dialect.number_cell).format(
            f"CONCAT('not a {wanted}: ', {as_text})"
        )
        is_misread += f" AND {form} IS NOT NULL" * (wanted == "date" and form != cell)
        return f"CASE WHEN {is_misread} THEN /* stop */ {refusal}\n  ELSE {read(form)} END", None
    return read(form), None


def _cast(dialect: Dialect, column: Column, is_flag: bool) -> str:
    if column.unit == CLOCK:
        if dialect.clock_cell is None:
            raise GaintreeError("export.no times", name=column.name, engine=dialect.title)
        return dialect.clock_cell
    if "date" in column.kind:
        return dialect.date_cell if column.kind == "date" and dialect.date_cell else dialect.datetime_cell
    is_bit = is_flag and {*column.categories} <= {0, 1}
    return dialect.bit_cell if is_bit and dialect.bit_cell else dialect.number_cell
