"""Sentences from the catalogue of a language.

In an entry, {name} is a field, `this` is code and *this* is stressed. Fields are never read as markup.
"""

import re
import shlex
from collections.abc import Iterable, Iterator, Mapping

from gaintree.document.blocks import Code, Inline, Line, Strong
from gaintree.document.plain import line_text
from gaintree.working import chinese, english

Field = Inline | Line | int
CATALOGUES = {"en": english.WORDS, "zh": chinese.WORDS}
_MARKUP = re.compile(r"(`[^`]+`|\*[^*]+\*|\{\w+\})")
_OPTION = re.compile(r"(?<![\w-])(--[a-z][a-z-]+)", re.ASCII)
_NEEDS_QUOTES = re.compile(r"[^\w.,:=+@%/\-（）]")


class Words:
    def __init__(self, lang: str) -> None:
        self.lang, self._entries = lang, CATALOGUES[lang]

    def __call__(self, key: str, /, **fields: Field) -> Line:
        return tuple(_filled(self._entries[key], fields))

    def text(self, key: str, /, **fields: Field) -> str:
        return line_text(self(key, **fields))

    def listed(self, items: Iterable[str], most: int | None = None, *, are_clauses: bool = False) -> str:
        """a, b, c; shortened past `most`. Chinese has one comma for names and another for clauses."""
        items = list(items)
        shown = self.text("comma" if are_clauses else "list comma").join(items[:most])
        return (
            shown
            if most is None or len(items) <= most
            else self.text("more", items=shown, n=len(items) - most)
        )

    def named(self, names: Iterable[str], most: int | None = None) -> str:
        """A list in the middle of a sentence, where Chinese needs quotation marks."""
        return self.listed((self.text("quoted", name=name) for name in names), most)

    def sentences(self, *lines: Line) -> Line:
        """Several sentences as one paragraph."""
        gap = self("sentence gap")
        return tuple(inline for line in lines if line for inline in (*gap, *line))[len(gap) :]


def typed(argument: str) -> str:
    """A name as it must be typed in a shell."""
    return shlex.quote(argument) if _NEEDS_QUOTES.search(argument) else argument


def with_options(text: str) -> Line:
    """A finished sentence from another part of the program, with the options in it marked as code."""
    return tuple(Code(piece) if at % 2 else piece for at, piece in enumerate(_OPTION.split(text)) if piece)


def _filled(entry: str, fields: Mapping[str, Field]) -> Iterator[Inline]:
    for piece in filter(None, _MARKUP.split(entry)):
        if not _MARKUP.fullmatch(piece):
            yield piece
        elif piece[0] == "{":
            field = fields[piece[1:-1]]
            yield from (
                field if isinstance(field, tuple) else (str(field) if isinstance(field, int) else field,)
            )
        else:
            yield (Code if piece[0] == "`" else Strong)(line_text(tuple(_filled(piece[1:-1], fields))))
