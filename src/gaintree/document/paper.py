"""The printed page, which PDF, LaTeX and Word share. Lengths are in points."""

from collections.abc import Iterable, Iterator, Sequence
from functools import cache
from itertools import islice, takewhile, zip_longest

from msgspec import structs

from gaintree.document.blocks import (
    Block,
    Equation,
    Figure,
    Gallery,
    Laid,
    Line,
    Math,
    Paragraph,
    Table,
    TableRow,
    with_galleries,
    without_extras,
)
from gaintree.document.formula import on_one_line, row
from gaintree.document.line_breaks import typeset_width
from gaintree.document.plain import inline_text, line_text
from gaintree.pictures.fonts import text_width
from gaintree.pictures.svg import size_of

A4 = (595.3, 841.9)
MARGIN, INDENT = 51, 12
WIDTH = A4[0] - 2 * MARGIN
TEXT_SIZE, TABLE_SIZE = 10, 9
CELL_PADDING = 4
"""On each side of a cell's text."""
_POINTS_PER_PIXEL = 0.75
_HALVED_LENGTHS, _GUTTER = range(10, 81), ("\N{NO-BREAK SPACE}",)
_WIDEST_SUM = 50
"""In digits. A table has no room for a longer one."""
_PICTURE_SCALE, _TALLEST_PICTURE = 0.75, 640


def printed(blocks: Iterable[Block]) -> Iterator[Laid]:
    for block in with_galleries(map(_in_halves, _with_worked_tables(without_extras(blocks)))):
        is_captioned = isinstance(block, Gallery) and block.figures[0].is_captioned
        yield from _with_captions(block.figures) if is_captioned else (block,)  # type: ignore[union-attr]


def _with_captions(figures: Sequence[Figure]) -> Iterator[Laid]:
    """Side by side if they fit, with their captions under them."""
    drawn = [structs.replace(figure, draw=cache(figure.draw)) for figure in figures]
    are_narrow = sum(picture_width(figure.draw()) + INDENT for figure in drawn) <= WIDTH
    for line in [drawn] if are_narrow else [[figure] for figure in drawn]:
        yield Gallery(tuple(line))
        yield from (Paragraph((figure.caption,)) for figure in line)


def _with_worked_tables(blocks: Sequence[Block]) -> Iterator[Block]:
    remaining = iter(enumerate(blocks, 1))
    for after, block in remaining:
        if isinstance(block, Table) and block.worked:
            following = takewhile(lambda it: isinstance(it, Equation), islice(blocks, after, None))
            sums = {
                it.table_line: row(
                    *(part for step in it.steps for part in (step.relation, on_one_line(step.formula)))
                )
                for it in following
                if isinstance(it, Equation) and it.table_line is not None
            }
            if sums and max(map(typeset_width, sums.values())) <= _WIDEST_SUM:
                # The column's heading is the left side of each, so their first relation is dropped.
                cells = {at: (Math(row(*formula.items[1:])),) for at, formula in sums.items()}
                body = (
                    structs.replace(line, cells=(*line.cells, cells.get(at, ())))
                    for at, line in enumerate(block.body)
                )
                block = Table((*block.header, block.worked), tuple(body), block.align + "l")
                list(islice(remaining, len(sums)))
        yield block


def _in_halves(block: Block) -> Block:
    """A long, narrow table of data, with its second half beside its first."""
    if not (isinstance(block, Table) and block.is_data and len(block.body) in _HALVED_LENGTHS):
        return block
    half, blank = (len(block.body) + 1) // 2, TableRow(((),) * len(block.header))
    pairs = zip_longest(block.body[:half], block.body[half:], fillvalue=blank)
    body = tuple(TableRow((*left.cells, _GUTTER, *right.cells)) for left, right in pairs)
    halves = Table((*block.header, _GUTTER, *block.header), body, f"{block.align}l{block.align}")
    return block if any(column_widths(halves)[1]) else halves


def leads_on(paragraph: Paragraph) -> bool:
    """Whether it announces what follows, and so must not end a page."""
    return line_text(paragraph.content).endswith((":", "："))


def picture_width(svg: str) -> float:
    """Pictures are drawn for a screen. On paper their text is made about as large as a table's."""
    width, height = (_POINTS_PER_PIXEL * side for side in size_of(svg))
    return width * min(_PICTURE_SCALE, (WIDTH - INDENT) / width, _TALLEST_PICTURE / height)


def column_widths(table: Table, digit: float = TABLE_SIZE / 2) -> tuple[list[float], list[bool]]:
    """The room for each column's text, and whether it must wrap. The widest give way until all fit.

    `digit`: the width of one in a formula.
    """
    columns = list(zip(table.header, *(line.cells for line in table.body), strict=True))
    wanted = [max(_cell_width(cell, digit) for cell in column) for column in columns]
    # A formula cannot wrap.
    is_rigid = [any(isinstance(inline, Math) for cell in column for inline in cell) for column in columns]
    yielding = sorted(width for width, rigid in zip(wanted, is_rigid, strict=True) if not rigid)
    most = room = WIDTH - INDENT - 2 * CELL_PADDING * len(wanted) - sum(wanted) + sum(yielding)
    for at, width in enumerate(yielding):
        most = max(room / (len(yielding) - at), TABLE_SIZE)
        if width > most:
            break
        room -= width
    wraps = [width > most and not rigid for width, rigid in zip(wanted, is_rigid, strict=True)]
    return [most if wrap else width for width, wrap in zip(wanted, wraps, strict=True)], wraps


def _cell_width(cell: Line, digit: float) -> float:
    """With some to spare, for bold type and for a font that stands in for ours."""
    return 0.5 + 1.02 * sum(
        (typeset_width(inline.formula) + 2) * digit
        if isinstance(inline, Math)
        else text_width(inline_text(inline), TABLE_SIZE)
        for inline in cell
    )
