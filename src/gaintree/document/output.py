"""A document in a format that is named, or that a file's extension implies."""

import os
from importlib import import_module
from pathlib import Path

from gaintree.document.blocks import Document
from gaintree.errors import GaintreeError
from gaintree.files import write_atomically

# Each is imported when asked for, so that the terminal never pays for pictures.
_RENDERERS = {
    "txt": ("terminal", "render"),
    "md": ("markdown", "render"),
    "tex": ("latex", "render"),
    "html": ("html", "render"),
    "pdf": ("typst", "render_pdf"),
}
_SPELLINGS = {"text": "txt", "markdown": "md", "latex": "tex", "htm": "html"}
FORMATS = tuple(_RENDERERS)


def render(document: Document, format: str) -> str | bytes:
    """Bytes for PDF, and text for the others."""
    name = _SPELLINGS.get(format.lower(), format.lower())
    if name not in _RENDERERS:
        raise GaintreeError(f"A document cannot be written as {format!r}. Choose from {', '.join(FORMATS)}.")
    module, function = _RENDERERS[name]
    return getattr(import_module(f"gaintree.document.{module}"), function)(document)


def format_of(path: str | os.PathLike[str]) -> str:
    extension = Path(path).suffix[1:].lower()
    if extension not in _RENDERERS | _SPELLINGS:
        endings = ", ".join(f".{name}" for name in FORMATS)
        raise GaintreeError(
            f"The name {path} does not say which format to write. End it with one of {endings}."
        )
    return extension


def save(document: Document, path: str | os.PathLike[str]) -> None:
    write_atomically(path, render(document, format_of(path)))
