"""The one document model. Every string in it is plain text, which a renderer must escape."""

from collections.abc import Callable, Iterable, Iterator
from itertools import groupby, pairwise
from typing import TYPE_CHECKING, Literal

from msgspec import Struct, structs

from gaintree.describe.tree_text import TreeLine, tree_lines
from gaintree.document.formula import Formula, Sign
from gaintree.model.arrays import Model
from gaintree.text.catalogue import Code, Strong, say

if TYPE_CHECKING:
    from gaintree.document.practice import Practice
    from gaintree.pictures.scene import TreeOptions


class Math(Struct, frozen=True):
    formula: Formula


Inline = str | Math | Strong | Code
Line = tuple[Inline, ...]
Role = Literal[
    "data", "validation", "method", "node", "attribute", "choice", "pruning", "tree", "rules", "page", "other"
]


class Paragraph(Struct, frozen=True):
    content: Line


class Bullets(Struct, frozen=True):
    items: tuple[Line, ...]
    numbered: bool = False
    depths: tuple[int, ...] = ()
    """In a nested list, which has no numbers: for each item, how many items it stands within."""

    def branches(self) -> Iterator[tuple[Line, "Bullets"]]:
        """Each outermost item, and the list within it."""
        depths = [depth for depth, _ in self.indented()]
        starts = [at for at, depth in enumerate(depths) if not depth]
        for start, end in pairwise([*starts, len(depths)]):
            within = tuple(depth - 1 for depth in depths[start + 1 : end])
            yield self.items[start], Bullets(self.items[start + 1 : end], depths=within)

    def indented(self) -> Iterator[tuple[int, Line]]:
        return zip(self.depths or (0,) * len(self.items), self.items, strict=True)


class Step(Struct, frozen=True):
    relation: Sign
    formula: Formula


class Equation(Struct, frozen=True):
    """left = step = step ≈ step. A long step may break between its `formula.terms`."""

    left: Formula
    steps: tuple[Step, ...]
    has_result: bool = True
    """Whether the last step is an answer, to be stressed. False in a definition."""
    table_line: int | None = None
    """The line of the table just above that it works out. See `Table.worked`."""


class TableRow(Struct, frozen=True):
    cells: tuple[Line, ...]
    best: bool = False
    """The winner of a comparison, to be stressed."""
    rows: tuple[int, ...] = ()
    """The rows of the data that this line is (in the data table) or counts (a branch), from 0."""

    def printed_cells(self) -> tuple[Line, ...]:
        """For a format with no styles for a row: a winner's text is stressed, and its maths stays maths."""
        return tuple(map(_stressed, self.cells)) if self.best else self.cells


class Form(Struct, frozen=True):
    """What makes a table a ruled grid to write in, as wide as the page."""

    shares: tuple[float, ...]
    """Of that width, for each column."""
    height: float
    """Of each line below the header, in points."""


class Table(Struct, frozen=True):
    header: tuple[Line, ...]
    body: tuple[TableRow, ...]
    align: str
    """For each column, l or r."""
    is_data: bool = False
    """The training table, or its first rows."""
    max_lines: int | None = None
    """How many lines a terminal prints. Other formats have them all."""
    worked: Line = ()
    """The heading of one more column, in which paper may set the equations that follow, to save room."""
    form: Form | None = None


class Figure(Struct, frozen=True):
    """A chart of numbers that the text also gives, so that plain text can do without it."""

    draw: Callable[[], str]
    """Returns SVG. Only formats that show the picture call it."""
    caption: str
    is_extra: bool = False
    """Whether it only repeats a table beside it, so that a hand-in leaves it to the page for the screen."""
    is_captioned: bool = False
    """Whether its caption is printed, as it is in a report."""


class Gallery(Struct, frozen=True):
    """Consecutive figures, to be set side by side."""

    figures: tuple[Figure, ...]


class TreeFigure(Struct, frozen=True):
    model: Model
    caption: str
    lit: tuple[int, ...] = ()
    """The nodes (positions in `model`) on the path of a classified row."""
    lit_empty: tuple[int, int] | None = None
    """The node and the branch, if that row ends in an empty one."""
    cut: tuple[int, ...] = ()
    """The nodes that pruning makes leaves."""
    max_lines: int | None = None
    """Where the tree folds, as text or as a picture."""
    shares: tuple[tuple[int, float], ...] = ()
    """Each lit node, and how much of the row reaches it."""

    def options(self, document: "Document") -> "TreeOptions":
        """How `pictures` is to draw it."""
        marks: TreeOptions = {"lit": self.lit, "lit_empty": self.lit_empty, "cut": self.cut}
        marks["shares"] = dict(self.shares)
        return {"lang": document.lang, "digits": document.digits, "max_nodes": self.max_lines, **marks}

    def lines(self, document: "Document") -> list[TreeLine]:
        return list(tree_lines(self.model, document.lang, self.max_lines, self.lit, document.digits))

    def text(self, document: "Document") -> str:
        return "\n".join(line.text for line in self.lines(document))


class Section(Struct, frozen=True):
    title: Line
    blocks: tuple["Block", ...]
    role: Role = "other"
    """A "page" starts a new one on paper, and is headed as the document is."""
    node: int | None = None
    """With the role "node": its position in `Document.grown`. Such sections stand at the top level."""
    rows: tuple[int, ...] = ()
    """With the role "node": those of the data table's rows that reach it, from 0."""
    leaves: tuple[tuple[int, tuple[int, ...]], ...] = ()
    """With the role "node": each child that is a leaf, with its rows likewise."""


Block = Paragraph | Bullets | Equation | Table | Figure | TreeFigure | Section
Laid = Paragraph | Bullets | Equation | Table | Gallery | TreeFigure | Section


class Document(Struct, frozen=True):
    title: str
    lang: str
    blocks: tuple[Block, ...]
    grown: Model | None = None
    """The tree before pruning, if the document grows one."""
    digits: int | None = None
    """The decimal places of the numbers in its trees, if they are set."""
    author: str = ""
    remarks: tuple[Line, ...] = ()
    """The tool's own words on how it was made. They go to the user's screen, and into no file."""
    practice: "Callable[[], Practice | None] | None" = None
    """Writes the same exercise as questions, if it can be. Only a whole page calls it."""


def with_remarks(document: Document, notes: Iterable[Line] = ()) -> Document:
    """For a screen that has no other place for them."""
    remarks = (*notes, *document.remarks)
    title = (say("typesetting.remarks", document.lang),)
    return (
        structs.replace(document, blocks=(*document.blocks, Section(title, (Bullets(remarks),))))
        if remarks
        else document
    )


def _stressed(line: Line) -> Line:
    stressed: list[Inline] = []
    for is_text, run in groupby(line, lambda inline: isinstance(inline, str)):
        inlines = list(run)
        if not is_text:
            stressed += inlines
        elif (text := "".join(map(str, inlines))).strip():
            stressed.append(Strong(text))
    return tuple(stressed)


def with_galleries(blocks: Iterable[Block]) -> Iterator[Laid]:
    for is_figure, run in groupby(blocks, lambda block: isinstance(block, Figure)):
        if is_figure:
            yield Gallery(tuple(block for block in run if isinstance(block, Figure)))
        else:
            yield from (block for block in run if not isinstance(block, Figure))


def without_extras(blocks: Iterable[Block]) -> list[Block]:
    return [block for block in blocks if not (isinstance(block, Figure) and block.is_extra)]


def walk(blocks: Iterable[Block]) -> Iterator[Block]:
    """Every block in reading order, each section before its contents."""
    for block in blocks:
        yield block
        if isinstance(block, Section):
            yield from walk(block.blocks)
