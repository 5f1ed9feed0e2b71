"""An exercise as questions to answer on a page. It is written apart from the working, so it quotes none.

A *gate* is a name that a right answer opens. Whatever would tell that answer waits behind it.
"""

from msgspec import Struct

from gaintree.document.blocks import Block, Line
from gaintree.document.formula import Formula

Gates = tuple[str, ...]


class Blank(Struct, frozen=True):
    """A number to type. It is judged by looking its text up, as `check` does."""

    name: Formula
    answer: str
    right: tuple[str, ...]
    most_places: int
    """Further digits are not looked at."""
    slips: tuple[tuple[str, tuple[str, ...]], ...]
    """Each comment, and the wrong numbers that earn it."""
    hint: tuple[Block, ...]
    working: tuple[Block, ...]
    is_signed: bool = False
    """Whether a quantity of this kind can be negative, so that a phone must offer a minus."""


class Option(Struct, frozen=True):
    text: str
    is_right: bool
    comment: str = ""
    opens: Gates = ()
    needs: Gates = ()


class Choice(Struct, frozen=True):
    prompt: Line
    options: tuple[Option, ...]
    """In an order that does not depend on which are right."""
    hint: tuple[Block, ...]
    working: tuple[Block, ...] = ()


class Group(Struct, frozen=True):
    items: tuple["Item", ...]
    title: str = ""
    needs: Gates = ()
    waiting: str = ""
    """What stands in its place until then."""


Item = Blank | Choice | Group | Block


class Ending(Struct, frozen=True):
    """What a node has proved to be, once a gate is open. Its children wait behind the same one."""

    gate: str
    label: str
    cut_by: str = ""
    """The gate of the answer that prunes it."""


class Stage(Struct, frozen=True):
    """The questions at one node; or, with no `endings`, about the whole tree."""

    questions: Group
    rows: tuple[int, ...] = ()
    branch: str = ""
    endings: tuple[Ending, ...] = ()


class Practice(Struct, frozen=True):
    task: tuple[Block, ...]
    tables: tuple[tuple[str, tuple[Block, ...]], ...]
    """What stays in view beside the questions, each with its title."""
    stages: tuple[Stage, ...]
    sheet: tuple[Block, ...] = ()
    """What is printed. Without one, the questions are."""
