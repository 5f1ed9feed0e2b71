"""Formulas as small typed trees, so that every format has one source and users' names stay text."""

from typing import Literal

from msgspec import Struct

Symbol = Literal[
    "+", "−", "×", "/", "=", "≈", "≠", "<", "≤", ">", "≥", "∈", "∉", "|", ",", "∑",
    "¬", "∧", "∨", "⊕", "→", "↔",
]  # fmt: skip
SPACED = frozenset("+−×=≈≠<≤>≥∈∉|∧∨⊕→↔")
"""The signs that stand between two operands, with space on both sides."""


class Number(Struct, frozen=True):
    """Digits with perhaps a point, already rounded, with no sign."""

    text: str


class Variable(Struct, frozen=True):
    """One Latin or Greek letter, in italics. A tilde marks the rows whose value is known."""

    letter: str
    tilde: bool = False


class Word(Struct, frozen=True):
    """One of our own upright names: Ent, Gain_ratio, log."""

    name: str


class Text(Struct, frozen=True):
    """Any text, such as a user's column or category. A renderer must escape it."""

    text: str


class Sign(Struct, frozen=True):
    symbol: Symbol


class Row(Struct, frozen=True):
    items: tuple["Formula", ...]


class Fraction(Struct, frozen=True):
    top: "Formula"
    bottom: "Formula"


class Script(Struct, frozen=True):
    """A base with a subscript, a superscript or both. On the sign ∑ the subscript goes underneath."""

    base: "Formula"
    sub: "Formula | None" = None
    sup: "Formula | None" = None


class Fenced(Struct, frozen=True):
    body: "Formula"
    fences: Literal["()", "[]", "||"] = "()"


class Root(Struct, frozen=True):
    body: "Formula"


Formula = Number | Variable | Word | Text | Sign | Row | Fraction | Script | Fenced | Root


def row(*items: Formula) -> Row:
    """The items side by side. Rows among them are opened, so that a line can break at any of their signs."""
    return Row(tuple(part for item in items for part in (item.items if isinstance(item, Row) else (item,))))


def terms(formula: Formula) -> list[Formula]:
    """The pieces between which a line may break: each but the first starts with + or −."""
    if not isinstance(formula, Row):
        return [formula]
    pieces: list[list[Formula]] = [[]]
    for item in formula.items:
        if item in (Sign("+"), Sign("−")) and pieces[-1] and not isinstance(pieces[-1][-1], Sign):
            pieces.append([])
        pieces[-1].append(item)
    return [Row(tuple(piece)) for piece in pieces]


def is_infix(item: Formula, before: Formula | None) -> bool:
    """Whether an item of a row is a sign between two operands, and not the minus of a negative."""
    return isinstance(item, Sign) and item.symbol in SPACED and not isinstance(before, Sign | None)


def is_logarithm(formula: Formula) -> bool:
    return (formula.base if isinstance(formula, Script) else formula) in (Word("log"), Word("ln"))


def on_one_line(formula: Formula) -> Formula:
    """With slashes for its simple fractions, which would be tall or tiny in a table."""
    match formula:
        case Fraction(Number() as top, Number() as bottom):
            return row(top, Sign("/"), bottom)
        case Row(items):
            # A fraction that stands beside anything but a sign needs brackets.
            beside = zip((None, *items), items, (*items[1:], None), strict=False)
            return row(
                *(
                    Fenced(on_one_line(item))
                    if isinstance(item, Fraction)
                    and not all(isinstance(it, Sign | None) for it in (before, after))
                    else on_one_line(item)
                    for before, item, after in beside
                )
            )
        case Script(base, sub, sup):
            return Script(on_one_line(base), sub, sup)
        case Fenced(body, fences):
            return Fenced(on_one_line(body), fences)
        case _:
            return formula
