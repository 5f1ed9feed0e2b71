"""The one document model. Every string in it is plain text, which a renderer must escape."""

from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from typing import TYPE_CHECKING, Literal

from gaintree.document.formula import Formula, Sign
from gaintree.model.model import Model

if TYPE_CHECKING:
    from gaintree.pictures.scene import TreeOptions


@dataclass(frozen=True)
class Math:
    formula: Formula


@dataclass(frozen=True)
class Strong:
    text: str


@dataclass(frozen=True)
class Code:
    """An option or a command, to be typed as it stands."""

    text: str


@dataclass(frozen=True)
class Result:
    """An answer, which practice mode hides until it is asked for."""

    content: "Line"


Inline = str | Math | Strong | Code | Result
Line = tuple[Inline, ...]


@dataclass(frozen=True)
class Paragraph:
    content: Line


@dataclass(frozen=True)
class Bullets:
    items: tuple[Line, ...]
    numbered: bool = False


@dataclass(frozen=True)
class Step:
    relation: Sign
    formula: Formula


@dataclass(frozen=True)
class Equation:
    """left = step = step ≈ step. A long step may break between its `formula.terms`."""

    left: Formula
    steps: tuple[Step, ...]
    has_result: bool = True
    """Whether the last step is an answer, for practice mode to hide. False in a definition."""


@dataclass(frozen=True)
class TableRow:
    cells: tuple[Line, ...]
    best: bool = False
    """The winner of a comparison, to be stressed. Practice mode should not give it away."""
    rows: tuple[int, ...] = ()
    """The rows of the data that this line is (in the data table) or counts (a branch), from 0."""


@dataclass(frozen=True)
class Table:
    header: tuple[Line, ...]
    body: tuple[TableRow, ...]
    align: str
    """For each column, l or r."""
    is_data: bool = False
    """The training table, or its first rows."""


@dataclass(frozen=True)
class Figure:
    """A chart of numbers that the text also gives, so a format without pictures may leave it out."""

    draw: Callable[[], str]
    """Returns SVG. Only formats that show the picture call it."""
    caption: str
    is_result: bool = False
    """Whether it gives an answer away."""


@dataclass(frozen=True)
class TreeFigure:
    model: Model
    caption: str
    lit: tuple[int, ...] = ()
    """The nodes (positions in `model`) on the path of a classified row."""
    lit_empty: tuple[int, int] | None = None
    """The node and the branch, if that row ends in an empty one."""
    cut: tuple[int, ...] = ()
    """The nodes that pruning makes leaves."""
    max_lines: int | None = None
    """Where the tree folds, if it is written as text."""

    def options(self, document: "Document") -> "TreeOptions":
        """How `pictures` is to draw it."""
        marks: TreeOptions = {"lit": self.lit, "lit_empty": self.lit_empty, "cut": self.cut}
        return {"lang": document.lang, "digits": document.digits, **marks}


@dataclass(frozen=True)
class Section:
    title: Line
    blocks: tuple["Block", ...]
    role: Literal["data", "method", "node", "attribute", "choice", "pruning", "tree", "rules", "other"] = (
        "other"
    )
    node: int | None = None
    """With the role "node": its position in `Document.grown`. Such sections stand at the top level."""
    rows: tuple[int, ...] = ()
    """With the role "node": those of the data table's rows that reach it, from 0."""


Block = Paragraph | Bullets | Equation | Table | Figure | TreeFigure | Section


@dataclass(frozen=True)
class Document:
    title: str
    lang: str
    blocks: tuple[Block, ...]
    grown: Model | None = None
    """The tree before pruning, if the document grows one."""
    digits: int = 3


def walk(blocks: Iterable[Block]) -> Iterator[Block]:
    """Every block in reading order, each section before its contents."""
    for block in blocks:
        yield block
        if isinstance(block, Section):
            yield from walk(block.blocks)
