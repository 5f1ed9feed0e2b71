"""Guards and lists of choices as SQL."""

import math
from bisect import bisect_left
from collections.abc import Callable, Sequence
from datetime import date, datetime, timedelta

from gaintree.errors import GaintreeError
from gaintree.export.cells import Reading, exact_bound, reading_of
from gaintree.export.forks import Check, Guard, Vote
from gaintree.export.layout import Choice
from gaintree.export.sql_dialects import Writer, call, chain, indent
from gaintree.table.schema import Column, Schema, Value

_POSTGRES_NAME_BYTES = 63
_EPOCH = datetime(1970, 1, 1)
_READ_AS_BOOLEANS = (["no", "yes"], ["f", "t"])
"""The columns that DuckDB turns into booleans when it reads a CSV file."""


class Guards:
    """A comparison with a gap is NULL, or false if the gap is a word."""

    def __init__(self, sql: Writer, schema: Schema, columns: Sequence[int]) -> None:
        _refuse_clashes(sql, schema, columns)
        self.sql = sql
        self._schema = schema
        self._cells: dict[int, str] = {}
        self._literals: dict[int, list[list[str]]] = {}
        self._gaps: dict[int, list[str]] = {}
        self._read_first: list[str] = []
        self._written: dict[Guard, str] = {}
        for at in columns:
            self._add_column(at, schema.columns[at])

    def enclose(self, expression: str) -> str:
        """An expression made from these guards, with what it needs around it."""
        if not self._read_first:
            return expression
        return (
            f"(SELECT\n{indent(expression)}\nFROM (SELECT\n" + indent(",\n".join(self._read_first)) + "\n))"
        )

    def case(self, choices: Sequence[Choice], result: Callable[[Choice], str]) -> str:
        if len(choices) == 1:
            return result(choices[0])
        lines = []
        for choice in choices:
            guards = chain(" AND ", list(map(self.guard, choice.guards)))
            head = f"WHEN {guards} THEN" if guards else "ELSE"
            if choice.inner:
                lines.append(f"{head}\n{indent(self.case(choice.inner, result))}")
            elif (answer := result(choice)) != "NULL" or guards:
                lines.append(f"{head} {answer}")
        return "CASE\n" + indent("\n".join(lines)) + "\nEND"

    def guard(self, guard: Guard) -> str:
        if guard not in self._written:
            self._written[guard] = self._vote(guard) if isinstance(guard, Vote) else self.check(guard)
        return self._written[guard]

    def check(self, check: Check, cell: str | None = None) -> str:
        """`cell` stands in for the column."""
        column, cell = self._schema.columns[check.column], cell or self._cells[check.column]
        gaps = self._gaps[check.column]
        match check.operator:
            case "in":
                return _is_among(cell, self._spelt(check.column, check.codes))
            case "not in":
                return _is_among(cell, self._spelt(check.column, check.codes) + gaps, False)
            case "known":
                return _is_among(cell, gaps, False) if gaps else f"{cell} IS NOT NULL"
            case "missing":
                return f"({cell} IS NULL OR {_is_among(cell, gaps)})" if gaps else f"{cell} IS NULL"
            case "missing or unseen":
                return f"({cell} IS NULL OR NOT {self._is_seen(check.column)})"
        if column.kind == "number":
            operator, bound = exact_bound(column, check)
            return f"{cell} {operator} {self.sql.double(bound)}"
        operator, moment = _moment_bound(column, check)
        return f"{cell} {operator} {self.sql.moment(moment)}"

    def null_if_gap(self, gap: Check) -> str:
        """The cell, but NULL wherever it passes this check for a gap."""
        cell = self._cells[gap.column]
        if gap.operator == "missing or unseen":
            return f"CASE WHEN {self._is_seen(gap.column)} THEN {cell} END"
        if self.check(gap) == f"{cell} IS NULL":
            return cell
        return f"CASE WHEN {self.check(Check(gap.column, 'known'))} THEN {cell} END"

    def _is_seen(self, column: int) -> str:
        return self.guard(
            Check(column, "in", codes=tuple(range(len(self._schema.columns[column].categories))))
        )

    def _vote(self, vote: Vote) -> str:
        has_booleans = self.sql.dialect.name != "tsql"
        yes, no = self.sql.value(True), self.sql.value(False)
        side = vote.side or 0
        answers = []
        for pair in vote.sides:
            answer = self.guard(pair[side])
            if pair[0].operator == "in" or not has_booleans:
                answer = f"CASE WHEN {answer} THEN {yes} WHEN {self.guard(pair[1 - side])} THEN {no} END"
            answers.append(answer)
        if vote.side is None:
            return f"({call('COALESCE', answers)}) IS NULL"
        if len(answers) == 1 and vote.fallback != side:
            return self.guard(vote.sides[0][side])
        answers += [yes] * (vote.fallback == side)
        return call("COALESCE", answers, ",\n" + " " * len("WHEN COALESCE(")) + (
            "" if has_booleans else " = 1"
        )

    def _add_column(self, at: int, column: Column) -> None:
        sql = self.sql
        cell, reading = _allow_for_quirks(sql, column, reading_of(column))
        if sql.dialect.name == "sqlite":
            # Its readings are too long to repeat at every test.
            self._read_first.append(f"{cell} AS {sql.name(column.name)}")
            cell = sql.name(column.name)
        self._cells[at] = cell
        self._literals[at] = [list(map(sql.value, spelt)) for spelt in reading.spellings]
        self._gaps[at] = list(map(sql.value, reading.gaps)) if reading.kind is str else []

    def _spelt(self, column: int, codes: Sequence[int]) -> list[str]:
        return [literal for code in codes for literal in self._literals[column][code]]


def _cell(sql: Writer, column: Column, reading: Reading) -> str:
    cell, dialect = sql.column(column.name), sql.dialect
    if column.kind in ("date", "datetime"):
        if dialect.name == "sqlite":
            return f"CASE WHEN {cell} GLOB '[0-9]*' THEN REPLACE(RTRIM({cell}, 'Z'), 'T', ' ') END"
        return cell
    if reading.kind is bool:
        return cell
    if reading.kind is str:
        cell = dialect.text_cell.format(cell)
        cell = f"TRIM({cell})" if reading.trims else cell
        return dialect.exact_text.format(f"LOWER({cell})" if reading.folds else cell)
    cell = dialect.number_cell.format(cell)
    for marker in reading.gaps:
        cell = f"NULLIF({cell}, {sql.double(float(marker))})"
    return cell


def _allow_for_quirks(sql: Writer, column: Column, reading: Reading) -> tuple[str, Reading]:
    cell = _cell(sql, column, reading)
    if sql.dialect.name == "tsql" and reading.kind is str and not reading.trims:
        # SQL Server ignores spaces at the end of a string, so something must come after them.
        groups: list[list[Value]] = [
            [f"{text}|" for text in texts] for texts in [*reading.spellings, reading.gaps]
        ]
        return f"({cell} + N'|')", reading._replace(spellings=groups[:-1], gaps=groups[-1])
    words = [str(spelt[0]).lower() for spelt in reading.spellings]
    if sql.dialect.name == "duckdb" and column.is_inferred and sorted(words) in _READ_AS_BOOLEANS:
        groups = [
            [*spelt, str(word in ("yes", "t")).lower()]
            for spelt, word in zip(reading.spellings, words, strict=True)
        ]
        return cell, reading._replace(spellings=groups)
    return cell, reading


def _moment_bound(column: Column, check: Check) -> tuple[str, date]:
    """A comparison with the first day or microsecond of the later side, for cells of any precision."""
    is_strict = check.operator in ("<", ">=")

    def is_later(count: int) -> bool:
        return float(count) >= check.threshold if is_strict else float(count) > check.threshold

    # Beyond the year 2255, several microseconds share a double, so the first has to be searched for.
    reach = int(math.ulp(check.threshold)) + 2
    try:
        near = range(int(check.threshold) - reach, int(check.threshold) + reach)
        first = near[bisect_left(near, True, key=is_later)]
        moment = _EPOCH + (timedelta(days=first) if column.kind == "date" else timedelta(microseconds=first))
    except OverflowError:
        raise GaintreeError(
            f"{column.name} is cut outside the years 1 to 9999, where SQL has no dates. Drop those rows."
        ) from None
    return "<" if "<" in check.operator else ">=", moment.date() if column.kind == "date" else moment


def _is_among(cell: str, literals: list[str], wanted: bool = True) -> str:
    if len(literals) == 1:
        return f"{cell} {'=' if wanted else '<>'} {literals[0]}"
    return f"{cell} {'IN' if wanted else 'NOT IN'} ({', '.join(literals)})"


def _refuse_clashes(sql: Writer, schema: Schema, used: Sequence[int]) -> None:
    """An engine that takes two names for one would read the wrong column, and say nothing."""

    def as_read(name: str) -> str | bytes:
        if sql.dialect.name == "postgres":
            return name.encode()[:_POSTGRES_NAME_BYTES]
        return name.lower() if sql.dialect.ignores_name_case else name

    used_as = {as_read(schema.columns[at].name): schema.columns[at].name for at in used}
    for column in schema.columns:
        if (other := used_as.get(as_read(column.name), column.name)) != column.name:
            raise GaintreeError(
                f"{sql.dialect.title} cannot tell the columns {column.name} and {other} apart. "
                "Rename one and fit again."
            )
