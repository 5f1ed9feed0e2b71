"""A document as text for a terminal, where a Chinese character is two cells wide."""

import re
from collections.abc import Iterable, Iterator
from itertools import zip_longest
from typing import NamedTuple

from msgspec import structs
from rich.cells import cell_len

from gaintree.document.blocks import (
    Block,
    Bullets,
    Document,
    Equation,
    Line,
    Paragraph,
    Section,
    Table,
    TreeFigure,
)
from gaintree.document.formula import Formula, row
from gaintree.document.line_breaks import break_equation, goes_on, hanging_width
from gaintree.document.plain import formula_text, inline_text, line_text
from gaintree.model.event import shown_event
from gaintree.pictures.rate_scale import RateScale
from gaintree.text.catalogue import Code, Strong, say
from gaintree.text.escapes import printable
from gaintree.text.wrapping import BREAK, filled, wrapped

WIDTH = 100
_NARROWEST_COLUMN = 20
_BOLD, _HEADING, _CODE, _FAINT = "1", "1;36", "33", "2"
_STYLE = re.compile("\x1b\\[[0-9;]*m")


def render(document: Document, width: int = WIDTH) -> str:
    return _STYLE.sub("", _text(_Screen(document, is_coloured=False), width))


def styled(document: Document, width: int = WIDTH) -> str:
    """With ANSI styles. The user's own text never carries a control character."""
    return _text(_Screen(document, is_coloured=True), width)


class _Screen(NamedTuple):
    document: Document
    is_coloured: bool


def _text(screen: _Screen, width: int) -> str:
    document = screen.document
    title = printable(document.title)
    lines = [_paint(title, _HEADING), _paint("═" * min(cell_len(title), width), _HEADING)]
    lines += [printable(document.author)] * bool(document.author)
    lines += _blocks(document.blocks, screen, width, 0)
    return "\n".join(line.rstrip() for line in lines) + "\n"


def _blocks(blocks: Iterable[Block], screen: _Screen, width: int, depth: int) -> Iterator[str]:
    before: Block | None = None
    for block in blocks:
        lines = list(_block(block, screen, width, depth))
        if not lines:
            continue
        runs_on = isinstance(block, Equation) and isinstance(before, Equation | Paragraph)
        if not runs_on and (before is not None or not depth):
            yield ""
        yield from lines
        before = block


def _block(block: Block, screen: _Screen, width: int, depth: int) -> Iterator[str]:
    match block:
        case Section(title, blocks) if not depth:
            yield from (_paint(line, _HEADING) for line in _wrap((line_text(title),), width))
            yield _paint("─" * width, _FAINT)
            yield from _blocks(blocks, screen, width, 1)
        case Section(title, blocks):
            yield "▸ " + _paint(printable(line_text(title)), _BOLD)
            yield from ("  " + line for line in _blocks(blocks, screen, width - 2, depth + 1))
        case Paragraph(content):
            yield from _wrap(content, width)
        case Bullets(items, numbered):
            for number, (depth, item) in enumerate(block.indented(), 1):
                mark = f"{number:>{len(str(len(items)))}}. " if numbered else "  " * depth + "• "
                for at, line in enumerate(_wrap(item, width - len(mark))):
                    yield (" " * len(mark) if at else mark) + line
        case Equation():
            yield from ("  " + line for line in _equation(block, width - 4))
        case Table(_, body, max_lines=int(most)) if len(body) > most + 2:
            yield from ("  " + line for line in _table(structs.replace(block, body=body[:most]), width - 2))
            yield "  " + say("evaluation.more lines", screen.document.lang, n=len(body) - most)
        case Table():
            yield from ("  " + line for line in _table(block, width - 2))
        case TreeFigure():
            yield from ("  " + line for line in _tree(block, screen))


def _tree(figure: TreeFigure, screen: _Screen) -> Iterator[str]:
    """In colour, each rate stands on its own colour, and a legend follows."""
    lines, lang = figure.lines(screen.document), screen.document.lang
    event = shown_event(figure.model) if screen.is_coloured else None
    if event is None:
        yield from (line.text for line in lines)
        return
    scale = RateScale(event)
    for text, rate, words in lines:
        before, _, after = text.rpartition(words) if words else (text, "", "")
        yield before + _paint(words, None if rate is None else scale.terminal_style(rate)) + after
    marks = (_paint(f" {scale.word_mark(rate, lang)} ", scale.terminal_style(rate)) for rate in scale.marks)
    title = say("tree.scale", lang, target=figure.model.schema.target.name, event=event.name)
    yield from ("", f"{_paint(printable(title), _FAINT)}  {''.join(marks)}")


def _paint(text: str, style: str | None) -> str:
    return f"\x1b[{style}m{text}\x1b[0m" if style and text else text


def _pieces(line: Line) -> Iterator[tuple[str, str | None]]:
    """The unbreakable pieces of a line, each with its style."""
    for inline in line:
        if isinstance(inline, str):
            yield from ((piece, None) for piece in BREAK.split(printable(inline)) if piece)
        else:
            yield printable(inline_text(inline)), {Strong: _BOLD, Code: _CODE}.get(type(inline))


def _wrap(content: Line, width: int) -> list[str]:
    words = [""]
    before = ""
    for text, style in _pieces(content):
        if before and BREAK.match(before[-1] + text, 1):
            words.append("")
        words[-1] += _paint(text, style)
        before = text
    return filled(words, width, _width)


def _width(text: str) -> int:
    return cell_len(_STYLE.sub("", text))


def _text_width(formula: Formula) -> int:
    return cell_len(formula_text(formula))


def _equation(equation: Equation, width: int) -> Iterator[str]:
    left = printable(formula_text(equation.left))
    lines = break_equation(equation, width, _text_width)
    hang = int(hanging_width(equation, width, _text_width)) if len(lines) > 1 else 0
    for at, line in enumerate(lines):
        if not line.items:
            yield left
            continue
        sign, rest = line.items[0], row(*line.items[1:])
        margin = " " * (hang + 2 * goes_on(line)) if at else left
        text = f"{margin} {formula_text(sign)} {printable(formula_text(rest))}"
        result = printable(formula_text(equation.steps[-1].formula))
        if equation.has_result and at == len(lines) - 1 and text.endswith(result):
            text = text.removesuffix(result) + _paint(result, _BOLD)
        yield text


def _table(table: Table, room: int) -> Iterator[str]:
    grid = [
        [printable(line_text(cell)) for cell in cells]
        for cells in (table.header, *(r.cells for r in table.body))
    ]
    widths = _column_widths(grid, table.align, room - 3 * any(line.best for line in table.body))

    def laid_out(cells: list[str]) -> Iterator[str]:
        parts = (
            wrapped(cell, width) if cell_len(cell) > width else [cell]
            for cell, width in zip(cells, widths, strict=True)
        )
        for line in zip_longest(*parts, fillvalue=""):
            gaps = (" " * (width - cell_len(cell)) for cell, width in zip(line, widths, strict=True))
            sides = zip(line, gaps, table.align, strict=True)
            yield "  ".join(cell + gap if side == "l" else gap + cell for cell, gap, side in sides)

    yield from laid_out(grid[0])
    yield _paint("  ".join("─" * width for width in widths), _FAINT)
    for line, cells in zip(table.body, grid[1:], strict=True):
        first, *others = laid_out(cells)
        yield _paint(first + "  ◀", _BOLD) if line.best else first
        yield from others


def _column_widths(grid: list[list[str]], align: str, room: int) -> list[int]:
    """The widest column of text wraps first. If that is not enough, headings and the other text do too."""
    columns = list(zip(*grid, strict=True))
    widths, room = [max(map(cell_len, column)) for column in columns], room - 2 * (len(columns) - 1)
    widest = max(reversed(range(len(widths))), key=lambda at: widths[at] * (align[at] == "l"))
    if align[widest] == "l":
        narrowest = max(_NARROWEST_COLUMN, cell_len(grid[0][widest]))
        widths[widest] = min(widths[widest], max(widths[widest] - (sum(widths) - room), narrowest))
    if sum(widths) <= room:
        return widths
    least = [_least_width(column, side) for column, side in zip(columns, align, strict=True)]
    if sum(least) > room:
        return widths  # It cannot be made to fit, so more wrapping would only add to the untidiness.
    texts = [at for at, side in enumerate(align) if side == "l"]
    for at in texts * room:
        least[at] += sum(least) < room and least[at] < max(map(cell_len, columns[at]))
    return least


def _least_width(column: tuple[str, ...], side: str) -> int:
    """A number stays whole. Text may break between words."""
    texts, whole = (column, ()) if side == "l" else (column[:1], column[1:])
    words = [word.rstrip() for text in texts for word in BREAK.split(text)]
    return max(map(cell_len, (*words, *whole)))
