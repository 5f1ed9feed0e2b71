"""A document as Markdown with $ maths, in one file."""

import re
from collections.abc import Iterable, Iterator

from gaintree.document.blocks import (
    Block,
    Bullets,
    Code,
    Document,
    Equation,
    Inline,
    Line,
    Math,
    Paragraph,
    Result,
    Section,
    Strong,
    Table,
    TreeFigure,
)
from gaintree.document.formula import row
from gaintree.document.plain import formula_text, line_text
from gaintree.document.tex_math import tex, tex_equation
from gaintree.files import printable
from gaintree.model.outline import outline
from gaintree.pictures.graph_text import to_mermaid
from gaintree.pictures.scene import Scene

_MARKUP = re.compile(r"[\\`*\[\]<>|$&#~]|(?<![^\W_])_|_(?![^\W_])")
_OPENS_A_BLOCK = re.compile(r"^\s*(\d*)([-+=]|(?<=\d)[.)](?= |$))")
# KaTeX, MathJax and GitHub disagree on how these are escaped inside \text.
_UNPORTABLE = re.compile(r'[\\`*\[\]<>|$&#~^%"]')


class _UnportableError(Exception):
    """A name that cannot stand inside maths, so its formula is written as text."""


def render(document: Document) -> str:
    return "\n\n".join([f"# {_escape(document.title)}", *_blocks(document.blocks, document, 2)]) + "\n"


def _blocks(blocks: Iterable[Block], document: Document, level: int) -> Iterator[str]:
    for block in blocks:
        match block:
            case Section(title, inner):
                yield f"{'#' * level} {_line(title)}"
                yield from _blocks(inner, document, level + 1)
            case Paragraph(content):
                yield _paragraph(content)
            case Bullets(items, numbered):
                marks = (f"{number}." if numbered else "-" for number in range(1, len(items) + 1))
                yield "\n".join(f"{mark} {_paragraph(item)}" for mark, item in zip(marks, items, strict=True))
            case Equation():
                yield _equation(block)
            case Table():
                yield _table(block)
            case TreeFigure(model):
                yield _fenced("text", outline(model, document.lang, max_lines=block.max_lines, lit=block.lit))
                yield _fenced("mermaid", to_mermaid(Scene(model, block.options(document))))


def _escape(text: str) -> str:
    return _MARKUP.sub(r"\\\g<0>", printable(text))


def _paragraph(line: Line) -> str:
    return _OPENS_A_BLOCK.sub(r"\1\\\2", _line(line))


def _line(line: Line) -> str:
    written, needs_gap = "", False
    for inline in _opened(line):
        text = _inline(inline)
        # Stars and dollars open and close only beside a space, which Chinese does not supply.
        is_marked = isinstance(inline, Strong | Math)
        if (is_marked and written and written[-1] not in " (") or (needs_gap and text[:1].isalnum()):
            written += " "
        written, needs_gap = written + text, is_marked
    return written


def _opened(line: Line) -> Iterator[Inline]:
    for inline in line:
        yield from _opened(inline.content) if isinstance(inline, Result) else (inline,)


def _inline(inline: Inline) -> str:
    match inline:
        case Math(formula):
            try:
                return f"${tex(formula, _math_text).strip()}$"
            except _UnportableError:
                return _escape(formula_text(formula))
        case Strong(text):
            return f"**{_escape(text.strip())}**"
        case Code(text):
            ticks = _ticks(text, 1)
            return f"{ticks} {printable(text)} {ticks}" if "`" in text else f"`{printable(text)}`"
        case _:
            return _escape(line_text((inline,)))


def _math_text(text: str) -> str:
    if _UNPORTABLE.search(text):
        raise _UnportableError
    pieces = filter(None, re.split("([_{}])", printable(text)))
    return "".join(f"\\{piece}" if piece in "_{}" else rf"\text{{{piece}}}" for piece in pieces)


def _equation(equation: Equation) -> str:
    try:
        return f"$$\n{tex_equation(equation, _math_text)}\n$$"
    except _UnportableError:
        steps = (Math(row(step.relation, step.formula)) for step in equation.steps)
        return _paragraph((Math(equation.left), *steps))


def _table(table: Table) -> str:
    lines = [list(map(_line, table.header)), [":--" if side == "l" else "--:" for side in table.align]]
    for line in table.body:
        cells = line.cells
        if line.best:
            cells = tuple((Strong(text),) if (text := line_text(cell)).strip() else () for cell in cells)
        lines.append(list(map(_line, cells)))
    return "\n".join(f"| {' | '.join(cells)} |" for cells in lines)


def _fenced(language: str, text: str) -> str:
    ticks = _ticks(text, 3)
    return "\n".join([f"{ticks}{language}", *map(printable, text.splitlines()), ticks])


def _ticks(text: str, least: int) -> str:
    return "`" * max([least, *(len(run) + 1 for run in re.findall("`+", text))])
