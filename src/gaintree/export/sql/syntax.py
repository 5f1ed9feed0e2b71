"""Names and values as SQL, written so that each engine takes them exactly."""

import math
import re
from collections.abc import Callable, Mapping, Sequence
from datetime import date, datetime
from decimal import Decimal

from gaintree.errors import GaintreeError
from gaintree.export.cell_readings import plain_categories
from gaintree.export.sql.dialects import DIALECTS
from gaintree.table.schema import Column, Value
from gaintree.text.catalogue import Joined, Option

_MOST_OPERANDS = 50
"""SQLite takes 127 arguments, and counts each operator of a chain towards a depth of 1,000."""
_TOO_LONG_TO_COMPILE = 100_000
_BREAK_IN_NAME = "\0"
"""Stands in until the end, so that indenting cannot change a name."""
_CONTROLS = r"[\x01-\x1f\x7f-\x9f]"
_PLAIN_NAME = re.compile(r"[A-Za-z_][A-Za-z0-9_$]*")
_SHORT_NUMBER = re.compile(r"-?[0-9.]{1,15}")
_SPELLINGS = {"postgresql": "postgres", "sqlserver": "tsql", "mssql": "tsql"}


class Writer:
    """The smallest pieces of SQL. Larger ones are joined as text, as sqlglot's own trees recurse."""

    def __init__(self, dialect: str, fold_names: bool | None = None) -> None:
        import sqlglot

        word = re.sub(r"[ _-]", "", str(dialect).lower())
        word = _SPELLINGS.get(word, word)
        if word not in DIALECTS:
            raise GaintreeError(
                "common.bad choice", option=Option("dialect"), value=repr(dialect), choices=Joined(DIALECTS)
            )
        self.dialect = DIALECTS[word]
        self._fold = (
            self.dialect.fold if (self.dialect.folds_names if fold_names is None else fold_names) else None
        )
        self._exp = sqlglot.exp
        self._generate = sqlglot.Dialect.get_or_raise(word).generator().generate
        self._unsafe = re.compile(f"({'|'.join([_CONTROLS, *self.dialect.spelt_out])})")

    def column(self, name: str) -> str:
        """SQLite would read a double-quoted name that the table lacks as a string, and answer wrongly."""
        return self._identifier(self._stored(name), "mysql" if self.dialect.name == "sqlite" else None)

    def name(self, name: str) -> str:
        """Of a value or a result."""
        return self._identifier(self._stored(name))

    def table(self, name: str) -> str:
        parts = name.split(".")
        if not all(parts):
            raise GaintreeError("export.bad table", table=repr(name))
        return ".".join(self._identifier(self._folded(part)) for part in parts)

    def result_name(self, name: str) -> str:
        """One that the engine allows, with room for the underscores that may set it apart."""
        name = "_".join(filter(None, re.split(self.dialect.not_in_names, name)))
        return name.encode()[: self.dialect.longest_name - 8].decode(errors="ignore")

    def as_read(self, name: str) -> str | bytes:
        """What the engine tells columns apart by."""
        name = self._stored(name)
        if self.dialect.name == "postgres":
            return name.encode()[: self.dialect.longest_name]
        return name if self.dialect.fold else name.lower()

    def finish(self, sql: str) -> str:
        if len(sql) > self.dialect.longest_query:
            raise GaintreeError(
                "export.too long", engine=self.dialect.title, most=self.dialect.longest_query, n=len(sql)
            )
        if self.dialect.name == "postgres" and len(sql) > _TOO_LONG_TO_COMPILE:
            sql = f"/* Run SET jit = off first, or PostgreSQL may spend minutes compiling this. */\n{sql}"
        return sql.replace(_BREAK_IN_NAME, "\n")

    def value(self, value: Value) -> str:
        if isinstance(value, str):
            return self.text(value)
        if isinstance(value, bool):
            return str(int(value)) if self.dialect.name == "tsql" else str(value).upper()
        return str(value) if isinstance(value, int) else self.double(value)

    def labels(self, target: Column) -> list[str]:
        """The classes, all in one type."""
        is_whole = all(type(label) is int and abs(label) < 2**63 for label in target.categories)
        return list(map(self.value, target.categories if is_whole else plain_categories(target)))

    def text(self, text: str) -> str:
        if "\0" in text:
            raise GaintreeError("export.nul", text=repr(text))
        pieces = [
            self.dialect.character.format(code=ord(piece), utf8=piece.encode().hex())
            if at % 2
            else self._quoted(piece)
            for at, piece in enumerate(self._unsafe.split(text))
            if piece or not text
        ]
        if len(pieces) == 1:
            return pieces[0]
        if self.dialect.name in ("mysql", "tsql"):
            return call("CONCAT", pieces)
        return f"({chain(' || ', pieces)})"

    def bound(self, number: float) -> str:
        """A number that is compared with a double. A short one is then read exactly, with no cast."""
        literal = repr(number).removesuffix(".0")
        is_plain = number.is_integer() or self.dialect.name != "sqlite"
        return literal if is_plain and _SHORT_NUMBER.fullmatch(literal) else self.double(number)

    def double(self, number: float) -> str:
        if math.isinf(number):
            return self._infinity(number)
        if self.dialect.name == "sqlite":
            return _sqlite_double(number)
        literal = repr(number)
        if self.dialect.double == "{0}":
            # Without an exponent, most engines read a decimal.
            return literal if "e" in literal else literal.removesuffix(".0") + "e0"
        literal = self.dialect.double.format(literal.removesuffix(".0"))
        return f"({literal})" if literal.startswith("-") else literal

    def moment(self, moment: date) -> str:
        written = moment.isoformat(" ") if isinstance(moment, datetime) else moment.isoformat()
        if self.dialect.name == "sqlite":
            # Times are compared as text. With no zeros at its end, a bound sorts before its longer spellings.
            return self.text(re.sub(r"( 00:00:00|:00|(?<=\.)(\d*?)0+)$", r"\2", written))
        if isinstance(moment, datetime) and self.dialect.name in ("mysql", "bigquery"):
            return self.text(written)  # It is read as the cell's type, where a cast might lose microseconds.
        kind = self.dialect.timestamp if isinstance(moment, datetime) else "date"
        return self._generate(self._exp.cast(self._exp.Literal.string(written), kind))

    def field(self, scope: str, name: str) -> str:
        """How to refer to a value that `let` names. An inner subquery's columns hide the outer ones."""
        return self.name(name) if self.dialect.naming == "subquery" else f"{scope}.{self.name(name)}"

    def let(self, scope: str, values: Mapping[str, str], expression: str) -> str:
        """An expression over some named values, each of which is written and worked out only once."""
        form = "{0}: {1}" if self.dialect.naming == "list" else "{1} AS {0}"
        named = indent(",\n".join(map(form.format, map(self.name, values), values.values())))
        if self.dialect.naming == "list":
            return f"[\n{indent(expression)}\nFOR {scope} IN [{{\n{named}\n}}]][1]"
        if self.dialect.naming == "lambda":
            return f"TRANSFORM(ARRAY(STRUCT(\n{named}\n)), {scope} ->\n{indent(expression)}\n)[0]"
        # The offset stops PostgreSQL from copying each value back to every place that names it.
        fence = "OFFSET 0" if self.dialect.name == "postgres" else ""
        return f"(SELECT\n{indent(expression)}\nFROM (SELECT\n{named}\n{fence}) AS {scope})"

    def _stored(self, name: str) -> str:
        """BigQuery's loader puts an underscore for each character that it forbids."""
        return self._folded(re.sub(self.dialect.not_in_names, "_", name))

    def _folded(self, name: str) -> str:
        """A name that must be quoted was quoted when the table was made, and so kept its case."""
        return self._fold(name) if self._fold and _PLAIN_NAME.fullmatch(name) else name

    def _identifier(self, name: str, style: str | None = None) -> str:
        if "\0" in name or (self.dialect.name == "spark" and "${" in name):
            raise GaintreeError("export.bad column name", engine=self.dialect.title, name=repr(name))
        quoted = self._exp.to_identifier(name, quoted=True).sql(style or self.dialect.name)
        return quoted.replace("\n", _BREAK_IN_NAME)

    def _quoted(self, text: str) -> str:
        literal = self._generate(self._exp.Literal.string(text))
        if self.dialect.name == "tsql":
            return "N" + literal
        return "_utf8mb4" + literal if self.dialect.name == "mysql" and not text.isascii() else literal

    def _infinity(self, number: float) -> str:
        if self.dialect.name in ("mysql", "tsql"):
            raise GaintreeError("export.no infinity", engine=self.dialect.title)
        sign = "-" if number < 0 else ""
        if self.dialect.name == "sqlite":
            return f"{sign}9e999"
        return self._generate(self._exp.cast(self._exp.Literal.string(f"{sign}inf"), "double"))


def is_among(cell: str, literals: Sequence[str], wanted: bool = True) -> str:
    if not literals:
        return f"{cell} {'<>' if wanted else '='} {cell}"
    if len(literals) == 1:
        return f"{cell} {'=' if wanted else '<>'} {literals[0]}"
    return f"{cell} {'IN' if wanted else 'NOT IN'} ({', '.join(literals)})"


def chain(operator: str, operands: Sequence[str]) -> str:
    return operator.join(_grouped(operands, lambda group: f"({operator.join(group)})"))


def call(function: str, arguments: Sequence[str], separator: str = ", ") -> str:
    """Of a function that can be applied to its arguments in groups, and leaves a single one as it is."""

    def apply(group: Sequence[str]) -> str:
        return f"{function}({separator.join(group)})" if len(group) > 1 else group[0]

    return apply(_grouped(arguments, apply))


def indent(text: str) -> str:
    return "  " + text.replace("\n", "\n  ")


def _grouped(items: Sequence[str], join: Callable[[Sequence[str]], str]) -> Sequence[str]:
    while len(items) > _MOST_OPERANDS:
        items = [join(items[at : at + _MOST_OPERANDS]) for at in range(0, len(items), _MOST_OPERANDS)]
    return items


def _sqlite_double(number: float) -> str:
    """SQLite can misread a literal that lies nearly halfway between two doubles, or far from 1."""
    if number == 0 or 1e-20 < abs(number) < 1e20:
        for literal in (repr(number), f"{number:.17g}", f"{number:.18g}"):
            # Doubles are twice as dense just below a power of two, so the gap towards zero is the safe one.
            gap = abs(number - math.nextafter(number, 0))
            if abs(float(Decimal(literal) - Decimal(number))) <= 0.495 * gap:
                return literal + ".0" if literal.lstrip("-").isdigit() else literal
    fraction, exponent = math.frexp(number)
    steps, rest = divmod(abs(exponent - 53), 62)
    operator = " * " if exponent > 53 else " / "
    powers = [str(2**62)] * steps + [str(2**rest)]
    return f"(CAST({int(fraction * 2**53)} AS REAL){operator}{operator.join(powers)})"
