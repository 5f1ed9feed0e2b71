"""Whom errors and progress are addressed to: the language of the call that is under way."""

import os
import re
from collections.abc import Sequence
from contextvars import ContextVar
from dataclasses import dataclass

from gaintree.text.catalogue import LANGUAGES

_SCRIPTS: dict[str, str] = {"zh": "[\u3400-\u9fff]"}
"""For each language but English, a pattern that finds its script."""


@dataclass
class Reader:
    asked: str | None = None
    of_table: str | None = None

    @property
    def lang(self) -> str:
        """The language asked for; or else the table's or the locale's, whichever is not English."""
        if self.asked in LANGUAGES:
            return self.asked
        return self.of_table if self.of_table and self.of_table != "en" else language_of_locale()


_reader: ContextVar[Reader | None] = ContextVar("reader", default=None)


def current_reader() -> Reader:
    return _reader.get() or Reader()


class addressing:
    """Wrap a command or a public call. One inside another keeps the same reader.

    It is a class because a generator would add too much to the time of predicting one row.
    """

    __slots__ = ("_reader", "_token")

    def __init__(self, lang: str | None = None, of_table: str | None = None) -> None:
        self._reader = reader = _reader.get() or Reader()
        reader.asked, reader.of_table = lang or reader.asked, reader.of_table or of_table

    def __enter__(self) -> Reader:
        self._token = _reader.set(self._reader)
        return self._reader

    def __exit__(self, *raised: object) -> None:
        _reader.reset(self._token)


def notice_header(names: Sequence[str]) -> None:
    """Called as soon as a table's names are known, so that what goes wrong next is told in its language."""
    reader = _reader.get()
    if reader is not None and reader.of_table is None:
        reader.of_table = language_of_names(names)


def language_of_names(names: Sequence[str]) -> str:
    """The language in which most of them are written."""
    foreign = [name for name in names if not name.isascii()]
    for lang, script in _SCRIPTS.items():
        if 2 * sum(bool(re.search(script, name)) for name in foreign) > len(names):
            return lang
    return "en"


def language_of_locale() -> str:
    name = next(filter(None, map(os.environ.get, ("LC_ALL", "LC_MESSAGES", "LANG"))), None)
    if name is None and os.name == "nt":
        import ctypes
        import locale

        name = locale.windows_locale.get(ctypes.windll.kernel32.GetUserDefaultUILanguage())  # type: ignore[attr-defined]
    lang = (name or "")[:2].lower()
    return lang if lang in LANGUAGES else "en"
