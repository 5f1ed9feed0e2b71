"""Printing that is safe for any terminal."""

import codecs
import io
import sys
from typing import TextIO

from gaintree.cli.progress import clear_progress
from gaintree.files import printable

_SPELLINGS = {
    "≤": "<=", "≥": ">=", "≠": "!=", "∈": "in", "→": "->", "…": "...", "−": "-", "–": "-", "×": "x", "·": "*",
    "≈": "~", "±": "+/-", "│": "|", "├": "+", "└": "`", "─": "-", "━": "=", "█": "#", "²": "^2", "₂": "2",
    "Σ": "sum", "∑": "sum", "α": "alpha", "ρ": "rho",
}  # fmt: skip


def show(text: str = "") -> None:
    """Print text for a reader on standard output, with no control characters but line breaks."""
    _print(_printable_lines(text), sys.stdout)


def show_styled(text: str) -> None:
    """Print text whose renderer has already made it safe, keeping its colours."""
    _print(text, sys.stdout)


def note(text: str) -> None:
    """Print a remark on standard error, where it stays out of piped data."""
    _print(_printable_lines(text), sys.stderr)


def write(data: str | bytes) -> None:
    """Send a file's contents (CSV, SQL, JSON) to standard output: unchanged, as UTF-8, unless to a terminal."""
    if sys.stdout.isatty():
        text = data if isinstance(data, str) else data.decode(errors="replace")
        show(text.replace("\r\n", "\n").expandtabs())
    else:
        sys.stdout.flush()
        sys.stdout.buffer.write(data.encode() if isinstance(data, str) else data)


def spell_out_unencodable() -> None:
    """Where the output's encoding lacks a sign, print `<=` and the like instead of failing."""
    codecs.register_error("gaintree.spell_out", _spell_out)
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(errors="gaintree.spell_out")


def _spell_out(error: UnicodeError) -> tuple[str, int]:
    assert isinstance(error, UnicodeEncodeError)
    signs = error.object[error.start : error.end]
    return "".join(_SPELLINGS.get(sign) or ascii(sign)[1:-1] for sign in signs), error.end


def _printable_lines(text: str) -> str:
    return "\n".join(map(printable, text.split("\n")))


def _print(text: str, stream: TextIO) -> None:
    clear_progress()
    stream.write(text.removesuffix("\n") + "\n")
    stream.flush()
