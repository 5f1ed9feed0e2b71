"""Formulas as MathML."""

from gaintree.document.blocks import Equation
from gaintree.document.formula import (
    Fenced,
    Formula,
    Fraction,
    Number,
    Root,
    Row,
    Script,
    Sign,
    Text,
    Variable,
    Word,
    is_infix,
    terms,
)
from gaintree.pictures.svg import safe

# A browser draws these for a root or an italic letter, though the page's text does not hold them.
IMPLIED_CHARACTERS = "√ℎ" + "".join(map(chr, (*range(0x1D434, 0x1D468), *range(0x1D6FC, 0x1D715))))
_THIN_SPACE = '<mspace width="0.17em"></mspace>'


def inline_math(formula: Formula) -> str:
    return f"<math>{_mathml(formula)}</math>"


def equation_parts(equation: Equation) -> tuple[str, list[tuple[str, list[str]]]]:
    """The left side, and each step's relation and terms. Each stands alone, as MathML cannot break a line."""
    steps = []
    for step in equation.steps:
        first, *others = terms(step.formula)
        pieces = [_mathml(first), *(_mathml(term, before=first) for term in others)]
        steps.append((_displayed(_infix(step.relation)), [*map(_displayed, pieces)]))
    return _displayed(_mathml(equation.left)), steps


def _displayed(mathml: str) -> str:
    return f'<math displaystyle="true">{mathml}</math>'


def _mathml(formula: Formula, before: Formula | None = None) -> str:
    """One element. `before` is what a row goes on from."""
    match formula:
        case Number(text):
            return f"<mn>{safe(text)}</mn>"
        case Variable(letter, tilde):
            name = f"<mi>{safe(letter)}</mi>"
            return f'<mover accent="true">{name}<mo stretchy="false">˜</mo></mover>' if tilde else name
        case Word(name):
            return f'<mi mathvariant="normal">{safe(name)}</mi>'
        case Text(text):
            return f"<mtext>{safe(text)}</mtext>"
        case Sign(symbol):
            after = "0.25em" if symbol == "," else "0"
            return f'<mo lspace="0" rspace="{after}" stretchy="false">{safe(symbol)}</mo>'
        case Row(items):
            return f"<mrow>{''.join(map(_item, items, (before, *items)))}</mrow>"
        case Fraction(top, bottom):
            return f"<mfrac>{_mathml(top)}{_mathml(bottom)}</mfrac>"
        case Script(base, sub, sup):
            low, high = ("under", "over") if base == Sign("∑") else ("sub", "sup")
            tag = "m" + low * bool(sub) + high * bool(sup)
            inner = "".join(_mathml(part) for part in (base, sub, sup) if part)
            return f"<{tag}>{inner}</{tag}>" if sub or sup else inner
        case Fenced(body, fences):
            left, right = (
                f'<mo lspace="0" rspace="0" stretchy="{str(_is_tall(body)).lower()}">{f}</mo>' for f in fences
            )
            return f"<mrow>{left}{_mathml(body)}{right}</mrow>"
        case Root(body):
            return f"<msqrt>{_mathml(body)}</msqrt>"


def _item(item: Formula, before: Formula | None) -> str:
    if isinstance(item, Sign):
        return _infix(item) if is_infix(item, before) else _mathml(item)
    is_argument = (
        isinstance(item, Fenced) and item.fences == "()" and isinstance(before, Word | Variable | Script)
    )
    is_joined = is_argument or isinstance(before, Sign | None)
    return _THIN_SPACE * (not is_joined) + _mathml(item)


def _infix(sign: Sign) -> str:
    return f'<mo lspace="0.3em" rspace="0.3em" stretchy="false">{safe(sign.symbol)}</mo>'


def _is_tall(formula: Formula) -> bool:
    match formula:
        case Row(items):
            return any(map(_is_tall, items))
        case Fenced(body) | Root(body) | Script(body):
            return _is_tall(body)
        case _:
            return isinstance(formula, Fraction) or formula == Sign("∑")
