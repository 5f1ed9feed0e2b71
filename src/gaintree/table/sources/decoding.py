"""A stream of bytes in any encoding as chunks of UTF-8, each of which ends with a line."""

import codecs
import io
from collections.abc import Iterable, Iterator
from functools import partial
from itertools import chain
from typing import IO, NamedTuple

from gaintree.errors import GaintreeError
from gaintree.table.notes import Note, note
from gaintree.table.sources.sheet import Source

BLOCK_BYTES = 1 << 24

_ENCODINGS = {"utf_8": "UTF-8", "gb18030": "GB18030 (GBK)", "cp950": "Big5 (cp950)", "cp1252": "Windows-1252"}
_ENCODINGS |= dict.fromkeys(("utf_16", "utf_16_le", "utf_16_be"), "UTF-16")


class Decoded(NamedTuple):
    chunks: Iterator[bytes]
    notes: tuple[Note, ...]
    is_plain_utf8: bool
    """Whether it was UTF-8 already, with no byte-order mark."""


def decode(stream: IO[bytes], source: Source, encoding: str | None) -> Decoded:
    first = _read_lines(stream, BLOCK_BYTES)
    # The first block must show how the file is written. Several later ones are in memory at once.
    chunks = iter(partial(_read_lines, stream, BLOCK_BYTES // 2), b"")
    notes: tuple[Note, ...] = ()
    if encoding is None:
        from charset_normalizer import from_bytes

        # Tables are full of signs, hence the high threshold; and bytes are hardly ever UTF-8 by chance.
        matches = from_bytes(
            first, cp_isolation=["ascii", *_ENCODINGS], threshold=3, preemptive_behaviour=False
        )
        match = min(matches, key=lambda each: "utf_8" not in each.could_be_from_charset, default=None)
        if match is None:
            raise GaintreeError("files.unknown encoding", source=source)
        encoding = "utf_8" if {"ascii", "utf_8"} & set(match.could_be_from_charset) else match.encoding
        if match.encoding != "ascii":
            notes = (note("encoding", _ENCODINGS[encoding]),)
    is_plain_utf8 = codecs.lookup(encoding).name == "utf-8" and not first.startswith(codecs.BOM_UTF8)
    return Decoded(_recoded(chain([first], chunks), source, encoding), notes, is_plain_utf8)


def _read_lines(stream: IO[bytes], size: int) -> bytes:
    """About so many bytes, to a line's end, so that no character is cut and few blocks need cutting again."""
    is_on_disk = isinstance(stream, io.BufferedReader) and stream.seekable()
    chunk = stream.read(_size_to_line_end(stream, size) if is_on_disk else size)
    if len(chunk) >= size:
        chunk += b"" if is_on_disk else stream.readline(BLOCK_BYTES)
        chunk += stream.read(len(chunk) % 2 if b"\0" in chunk[:100] else 0)  # UTF-16 comes in pairs.
    return chunk


def _size_to_line_end(file: IO[bytes], size: int) -> int:
    """Looking ahead saves copying a block in order to add the end of its last line."""
    start = file.tell()
    file.seek(start + size)
    size += len(file.readline(BLOCK_BYTES))
    file.seek(start)
    return size


def _recoded(chunks: Iterable[bytes], source: Source, encoding: str) -> Iterator[bytes]:
    decoder = codecs.getincrementaldecoder(encoding)()
    is_utf8 = codecs.lookup(encoding).name == "utf-8"
    try:
        for number, chunk in enumerate(chunks):
            if not (is_utf8 and chunk.isascii() and not decoder.getstate()[0]):
                chunk = decoder.decode(chunk).encode()
            yield chunk if number else chunk.removeprefix(codecs.BOM_UTF8)
        decoder.decode(b"", final=True)
    except UnicodeError:
        raise GaintreeError(
            "files.wrong encoding", source=source, encoding=encoding.replace("_", "-")
        ) from None
