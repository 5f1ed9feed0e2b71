"""From whatever the user gave to its parts, and from a part to its sheets."""

import io
import os
import re
import sys
import zlib
from collections.abc import Iterable, Iterator
from contextlib import ExitStack, suppress
from dataclasses import replace
from importlib import import_module
from itertools import chain
from typing import IO, Any

from msgspec import Struct

from gaintree.errors import GaintreeError
from gaintree.runtime.files import cause_of, matching_files, refuse_if_in_use
from gaintree.table.notes import note
from gaintree.table.read_options import Options
from gaintree.table.sources import c45, latex, orange
from gaintree.table.sources.blocks import line_blocks
from gaintree.table.sources.decoding import decode
from gaintree.table.sources.frames import frame_sheet
from gaintree.table.sources.header import Request, expects_numbered_columns
from gaintree.table.sources.sheet import Origin, Sheet, Source
from gaintree.table.sources.sideways import sheet_either_way
from gaintree.table.sources.text_files import delimited_sheets
from gaintree.table.words import listing, shown
from gaintree.text.catalogue import Message
from gaintree.text.escapes import printable

_STANDARD_INPUT = Message("files.standard input")
_WORKBOOK_STARTS = (b"PK\x03\x04", b"\xd0\xcf\x11\xe0")
_OTHER_STARTS = (b"%PDF-", b"\x89PNG", b"\xff\xd8\xff", b"SQLite format 3", b"\xfd7zXZ", b"\x28\xb5\x2f\xfd")
_ARFF_START = re.compile(rb"(?:\s|%[^\r\n]*+)*+@relation\b", re.IGNORECASE)
_JSON_START = re.compile(rb'(?:\s|(?://|#|```)[^\r\n]*+)*+(?:\[\s*)?\{\s*"')
_START_BYTES = 1 << 16
_PACKERS = {re.compile(rb"\x1f\x8b"): "gzip", re.compile(rb"BZh[1-9]1AY&SY"): "bz2"}


class Content(Struct, frozen=True):
    """A file held in memory, as typing may need a second look at what a pipe gives only once."""

    name: Source
    data: bytes
    encoding: str | None = None


def list_parts(data: Any, *, is_streamed: bool = False) -> list[Any]:
    """The files that a path, a pattern, a folder or a list of them stands for; or else the data itself."""
    if isinstance(data, list | tuple) and data and all(isinstance(part, str | os.PathLike) for part in data):
        return [part for each in data for part in list_parts(each, is_streamed=is_streamed)]
    if isinstance(data, io.IOBase):
        content = data.read()
        if isinstance(content, str):
            return [Content(Message("files.the text"), content.encode(errors="replace"), "utf-8")]
        return [Content(Message("files.the file"), content)]
    if not isinstance(data, str | os.PathLike):
        return [data]
    name = os.fspath(data)
    if name == "-":
        return [name if is_streamed else Content(_STANDARD_INPUT, sys.stdin.buffer.read())]
    if "\n" in name.strip():
        return list_parts(io.StringIO(name))
    files = [] if "\0" in name else matching_files(name)
    if not files:
        raise GaintreeError("files.remote" if "://" in name else "files.absent", name=printable(name))
    files = list(dict.fromkeys(c45.data_beside(file) or file for file in files))
    return [file if os.path.isfile(file) else _drained(file) for file in files]


def _drained(pipe: str) -> Content:
    try:
        with open(pipe, "rb") as stream:
            return Content(printable(pipe), stream.read())
    except OSError as error:
        raise _unreadable(pipe, error) from None


def _unreadable(source: Source, error: Exception) -> GaintreeError:
    refuse_if_in_use(source, error)
    return GaintreeError("files.unreadable", source=source, cause=cause_of(error))


def open_sheets(part: Any, options: Options, request: Request) -> Iterator[Sheet]:
    """A part's rows in order, in one sheet or more. A file's format is told by its content."""
    if not isinstance(part, str | Content):
        yield from _upright([part if isinstance(part, Sheet) else frame_sheet(part)], options)
        return
    source = part.name if isinstance(part, Content) else _STANDARD_INPUT if part == "-" else printable(part)
    if isinstance(part, Content) and part.encoding:
        options = replace(options, encoding=part.encoding)
    try:
        with ExitStack() as stack:
            yield from _file_sheets(_opened(part, stack), part, source, options, request)
    except (OSError, EOFError, zlib.error) as error:
        raise _unreadable(source, error) from None


def _opened(part: str | Content, stack: ExitStack) -> Any:
    stream: Any
    if isinstance(part, Content):
        stream = io.BufferedReader(io.BytesIO(part.data))
    elif part == "-":
        stream = sys.stdin.buffer
        stream = stream if hasattr(stream, "peek") else io.BufferedReader(io.BytesIO(stream.read()))
    else:
        stream = stack.enter_context(open(part, "rb"))  # noqa: SIM115
    start = stream.peek(16)
    for signature, module in _PACKERS.items():
        if signature.match(start):
            return stack.enter_context(import_module(module).open(stream))
    return stream


def _only_member(content: bytes, source: Source) -> io.BufferedReader | None:
    """The one file in a zip archive; None if the archive is a workbook."""
    import zipfile

    with suppress(zipfile.BadZipFile):
        archive = zipfile.ZipFile(io.BytesIO(content))
        names = [name for name in archive.namelist() if not re.search(r"/$|(^|/)(\.|__MACOSX)", name)]
        if {"[Content_Types].xml", "mimetype", "xl/workbook.xml", "xl/workbook.bin"} & set(names):
            return None
        if len(names) != 1:
            raise GaintreeError("files.archive", source=source, n=len(names))
        try:
            return io.BufferedReader(io.BytesIO(archive.read(names[0])))
        except (zipfile.BadZipFile, RuntimeError) as error:
            raise GaintreeError("files.bad archive", source=source, cause=shown(error)) from None
    return None


def _file_sheets(
    stream: Any, part: Any, source: Source, options: Options, request: Request
) -> Iterator[Sheet]:
    start = stream.peek(16)
    if start.startswith(_OTHER_STARTS):
        raise GaintreeError("files.no table", source=source)
    if start.startswith(_WORKBOOK_STARTS):
        from gaintree.table.sources.workbooks import workbook_sheet

        content = stream.read()
        if (member := _only_member(content, source)) and not member.peek(2).startswith(b"PK"):
            yield from _file_sheets(member, None, source, options, request)
        else:
            yield workbook_sheet(member.read() if member else content, source, options, request)
    elif start.startswith(b"PAR1") and not start[4:5].isalnum() and start[4:5] not in b",;\t_ ":
        from gaintree.table.sources.parquet import parquet_sheets

        is_on_disk = isinstance(part, str) and part != "-" and isinstance(stream, io.BufferedReader)
        file = os.path.abspath(part) if is_on_disk else stream.read()
        yield from _upright(parquet_sheets(file, source, request), options)
    else:
        yield from _text_sheets(stream, part if isinstance(part, str) else None, source, options, request)


def _text_sheets(
    stream: IO[bytes], path: str | None, source: Source, options: Options, request: Request
) -> Iterator[Sheet]:
    chunks, notes, is_plain_utf8 = decode(stream, source, options.encoding)
    origin = Origin(source, needs_byte_order_mark=not is_plain_utf8)
    for sheet in _by_format(chunks, path, origin, options, request):
        yield replace(sheet, notes=notes + sheet.notes)


def _by_format(
    chunks: Iterator[bytes], path: str | None, origin: Origin, options: Options, request: Request
) -> Iterable[Sheet]:
    first = next(chunks)
    chunks = chain([first], chunks)
    if _ARFF_START.match(first):
        from gaintree.table.sources.arff import arff_sheet

        return _upright([arff_sheet(_whole_text(chunks, origin), origin)], options)
    if _JSON_START.match(first):
        from gaintree.table.sources.json_lines import json_sheets

        return _upright(json_sheets(chunks, origin), options)
    start = first[:_START_BYTES]
    if options.delimiter is None and latex.is_latex(start):
        return [_latex_sheet(_whole_text(chunks, origin), origin, options, request)]
    # Whoever says where the header is, or what divides the cells, wants the file read as plain rows.
    if options.header is None and options.delimiter is None and not options.transpose:
        names = None if expects_numbered_columns(request.expected) else c45.names_beside(path)
        attributes = c45.parse_names(_text_of(names, options)) if names else None
        if attributes and c45.fits(attributes, start.decode(errors="replace")):
            return [c45.c45_sheet(_whole_text(chunks, origin), attributes, origin)]
        if (header := orange.Header(start)).attributes:
            return [orange.orange_sheet(_whole_text(chunks, origin), header, origin)]
    if options.delimiter in (None, ",") and c45.has_c45_endings(start, path):
        chunks = map(c45.without_c45_endings, chunks)
    return delimited_sheets(chunks, origin, options, request)


def _upright(sheets: Iterable[Sheet], options: Options) -> Iterable[Sheet]:
    """Sheets of a format whose columns have types, and so cannot be sideways."""
    if options.transpose:
        raise GaintreeError("files.not turnable")
    return sheets


def _latex_sheet(text: str, origin: Origin, options: Options, request: Request) -> Sheet:
    """The tables of a document are numbered as the sheets of a workbook are."""
    tables = latex.latex_tables(text)
    numbers = [str(number + 1) for number in range(len(tables))]
    largest = max(numbers, key=lambda number: sum(map(len, tables[int(number) - 1])))
    chosen = largest if options.sheet is None else str(options.sheet)
    if chosen not in numbers:
        raise GaintreeError(
            "files.no sheet", source=origin.source, name=shown(chosen), choices=listing(numbers)
        )
    sheet = sheet_either_way(tables[int(chosen) - 1], origin, options, request)
    notes = (note("tabular", chosen, len(tables)),) if len(tables) > 1 and options.sheet is None else ()
    return replace(sheet, notes=notes + sheet.notes)


def _whole_text(chunks: Iterator[bytes], origin: Origin) -> str:
    return b"".join(block for block, _ in line_blocks(chunks, origin.source, minds_quotes=False)).decode()


def _text_of(path: str, options: Options) -> str:
    with open(path, "rb") as stream:
        return b"".join(decode(stream, printable(path), options.encoding).chunks).decode()
