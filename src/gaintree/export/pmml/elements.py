"""PMML's elements: the predicates of a tree, and the expressions of derived fields."""

import math
import re
from collections.abc import Container, Sequence
from xml.etree.ElementTree import Element

from gaintree.errors import GaintreeError
from gaintree.export.cell_readings import Reading, reading_of
from gaintree.export.forks import Check, Guard, OrGap, Vote
from gaintree.table.schema import Schema, Value

_COMPARISONS = {"<": "lessThan", "<=": "lessOrEqual", ">": "greaterThan", ">=": "greaterOrEqual"}
_NOT_XML = re.compile("[\0-\b\v\f\x0e-\x1f\ufffe\uffff]")
_FRAGILE = re.compile(r'^$|["\\<>&]|[^\S ]|^ | $|  ')
"""Text that engines misread in an Array or a Constant, and that therefore goes in attributes."""


def element(tag: str, /, *content: Element | str, **attributes: Value | None) -> Element:
    """With children, or with one text."""
    made = Element(tag)
    for name, value in attributes.items():
        if value is not None:
            made.set(name, word(value))
    if content and isinstance(content[0], str):
        made.text = content[0]
    else:
        made.extend(content)  # type: ignore[arg-type]
    return made


def truth(is_true: bool = True) -> Element:
    return Element(str(is_true))


def word(value: Value) -> str:
    if isinstance(value, str):
        if not value.isprintable() and _NOT_XML.search(value):
            raise GaintreeError("export.not xml", text=repr(value))
        return value
    if isinstance(value, float) and math.isinf(value):
        return "INF" if value > 0 else "-INF"
    return str(value).lower()


def apply(function: str, *arguments: Element) -> Element:
    return element("Apply", *arguments, function=function)


def reference(field: str) -> Element:
    return element("FieldRef", field=field)


def constant(value: Value, kind: str = "double") -> Element:
    return element("Constant", word(value), dataType=kind)


def simple(field: str, operator: str, value: Value | None = None) -> Element:
    return element("SimplePredicate", field=field, operator=operator, value=value)


def compound(operator: str, predicates: Sequence[Element]) -> Element:
    if len(predicates) == 1:
        return predicates[0]
    return element("CompoundPredicate", *predicates, booleanOperator=operator)


class Fields:
    """The derived fields, under names that no column has."""

    def __init__(self, schema: Schema) -> None:
        self.elements: list[Element] = []
        self._prefix = "_"
        while any(column.name.startswith(self._prefix) for column in (*schema.columns, schema.target)):
            self._prefix += "_"

    def add(self, name: str, expression: Element, kind: str = "double") -> str:
        name = self._prefix + name
        optype = "categorical" if kind in ("boolean", "string") else "continuous"
        self.elements.append(element("DerivedField", expression, name=name, optype=optype, dataType=kind))
        return name


class Tests:
    """Guards in PMML's two languages. A comparison with a gap is unknown, and so does not pass."""

    def __init__(
        self, schema: Schema, columns: Sequence[int], fields: Fields, with_gaps: Container[int]
    ) -> None:
        """In text that is tidied, markers are looked for only in the columns `with_gaps`."""
        self._columns = schema.columns
        self._readings = {at: reading_of(schema.columns[at]) for at in columns}
        self._names = {at: schema.columns[at].name for at in columns}
        for at, reading in self._readings.items():
            if reading.trims:
                self._names[at] = _tidied(self._names[at], reading, fields, at in with_gaps)

    def markers(self, column: int) -> list[Value]:
        """The cells that the data dictionary must declare missing."""
        return [] if self._readings[column].trims else self._readings[column].gaps

    def predicate(self, guard: Guard) -> Element:
        if isinstance(guard, Vote):
            return self._vote(guard)
        if isinstance(guard, OrGap):
            return compound("surrogate", [self.predicate(guard.check), truth()])
        name = self._names[guard.column]
        match guard.operator:
            case "known":
                return simple(name, "isNotMissing")
            case "missing":
                return simple(name, "isMissing")
            case "missing or unseen":
                return self._lacks(guard.column, range(len(self._columns[guard.column].categories)))
            case "in" | "not in":
                return self._among(guard.column, guard.codes, guard.operator == "in")
        return simple(name, _COMPARISONS[guard.operator], guard.threshold)

    def expression(self, check: Check) -> Element:
        """Unless it asks for a gap, only for a cell that is known."""
        column = self._columns[check.column]
        cell = reference(self._names[check.column])
        match check.operator:
            case "known":
                return apply("isNotMissing", cell)
            case "missing":
                return apply("isMissing", cell)
            case "missing or unseen":
                unseen = Check(check.column, "not in", codes=tuple(range(len(column.categories))))
                return apply(
                    "if", apply("isMissing", cell), constant(True, "boolean"), self.expression(unseen)
                )
            case "in" | "not in":
                is_in = _is_in(self._names[check.column], self._readings[check.column].spelt(check.codes))
                return is_in if check.operator == "in" else apply("not", is_in)
        return apply(_COMPARISONS[check.operator], cell, constant(check.threshold))

    def _vote(self, vote: Vote) -> Element:
        assert vote.side is not None, "a row that has no side takes the last choice, which needs no predicate"
        later = [truth(vote.fallback == vote.side)]
        for pair in reversed(vote.sides):
            ours, theirs = pair[vote.side], pair[1 - vote.side]
            if ours.operator != "in":
                later.insert(0, self.predicate(ours))
                continue
            # `surrogate` passes over a gap, but not over a category that neither side lists.
            passed_on = compound(
                "and", [self._lacks(ours.column, theirs.codes), compound("surrogate", later)]
            )
            later = [compound("or", [self.predicate(ours), passed_on]), truth(False)]
        return compound("surrogate", later)

    def _lacks(self, column: int, codes: Sequence[int]) -> Element:
        """True of a gap too."""
        return compound("surrogate", [self._among(column, codes, False), truth()])

    def _among(self, at: int, codes: Sequence[int], wanted: bool) -> Element:
        name, values = self._names[at], self._readings[at].spelt(codes)
        words = list(map(word, values))
        if not words:
            return truth(False) if wanted else simple(name, "isNotMissing")
        if self._readings[at].kind in (int, float):
            array = element("Array", " ".join(words), n=len(words), type="real")
        elif len(words) == 1 or any(map(_FRAGILE.search, words)):
            operator, joint = ("equal", "or") if wanted else ("notEqual", "and")
            return compound(joint, [simple(name, operator, text) for text in words])
        else:
            array = element("Array", " ".join(f'"{text}"' for text in words), n=len(words), type="string")
        return element(
            "SimpleSetPredicate", array, field=name, booleanOperator="isIn" if wanted else "isNotIn"
        )


def _is_in(field: str, values: Sequence[Value]) -> Element:
    """For a field that is known."""
    plain, tests = [], []
    for value in values:
        if _FRAGILE.search(word(value)):
            tests.append(apply("equal", element("NormDiscrete", field=field, value=value), constant(1)))
        else:
            plain.append(constant(value, "string" if isinstance(value, str | bool) else "double"))
    tests += [apply("isIn", reference(field), *plain)] * bool(plain)
    return apply("or", *tests) if len(tests) > 1 else tests[0]


def _tidied(name: str, reading: Reading, fields: Fields, has_gaps: bool) -> str:
    """A field of the cell as the tree compares it. With no third argument, `if` gives a missing value."""
    cell = apply("trimBlanks", reference(name))
    cell = apply("lowercase", cell) if reading.folds else cell
    bare = fields.add(f"bare {name}", apply("if", apply("isNotMissing", reference(name)), cell), "string")
    if not has_gaps:
        return bare
    is_gap = apply(
        "if", apply("isMissing", reference(bare)), constant(True, "boolean"), _is_in(bare, reading.gaps)
    )
    return fields.add(f"value of {name}", apply("if", apply("not", is_gap), reference(bare)), "string")
