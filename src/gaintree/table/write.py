"""Writing a table with added columns, a stretch at a time, so that no cell can run as a formula."""

import codecs
import gzip
import io
import os
import re
import shutil
import stat
import sys
import tempfile
from collections.abc import Iterable, Iterator, Mapping
from contextvars import copy_context
from itertools import chain, count, groupby, islice
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np

from gaintree.errors import GaintreeError
from gaintree.options.kinds import alternatives
from gaintree.runtime.files import PathLike, replacing
from gaintree.runtime.threads import map_ahead
from gaintree.table.cells import Bulk, Listed, Typed
from gaintree.table.numerals import any_number, only_mark
from gaintree.table.sources.delimiters import WHOLE_LINE
from gaintree.table.sources.native_columns import list_strings
from gaintree.table.sources.polars_threads import require_polars
from gaintree.table.sources.sheet import Lines, Sheet
from gaintree.table.sources.text_columns import WIDE
from gaintree.table.written_formats import WRITTEN_FORMATS
from gaintree.text.escapes import printable

Batch = tuple[Sheet, Mapping[str, Any]]
"""Original cells, and the columns to add to them by name."""

_FORMULA = r"^(?:\s*[-+=@＝＋－＠]|[\t\r])"
_PLAIN_NUMBER = r"^ *[-+][0-9]+(?:[.,][0-9]*)?(?:[eE][-+]?[0-9]+)? *$"
_UNPRINTABLE = r"[\p{Cc}\u2028-\u202e\u2066-\u2069]"
_ROWS_SHOWING_THE_MARK = 50


class _Dialect(NamedTuple):
    """How text is written, so that it opens in the spreadsheet that the input opened in."""

    form: str
    """The delimiter, or "json"."""
    start: bytes = b""
    has_decimal_comma: bool = False
    is_for_terminal: bool = False


class _Stretch(NamedTuple):
    sheet: Sheet
    added: list[Any]
    names: list[str]
    """Of all the columns, in the order of the first stretch."""

    @property
    def is_in_order(self) -> bool:
        return self.names == [*self.sheet.names, *(column.name for column in self.added)]

    def frame(self) -> Any:
        frame = self.sheet.frame().hstack(self.added)
        return frame if self.is_in_order else frame[:, list(map(frame.get_column_index, self.names))]


def safe_cell(text: str) -> str:
    """The cell, after an apostrophe if a spreadsheet would run it. Numbers and a lone + or - are safe."""
    if not re.match(_FORMULA, text):
        return text
    bare = text.strip(" ")
    return text if bare in ("+", "-", "＋", "－") or any_number(bare) else "'" + text


def write_batches(path: PathLike | None, batches: Iterable[Batch]) -> int:
    """Write CSV, TSV, JSON Lines (each perhaps .gz) or Parquet, by the extension; count the rows.

    With no path, or "-", CSV goes to standard output. An added column whose name is taken gets a number.
    """
    require_polars()
    name = "" if path is None or path == "-" else os.fspath(path).lower()
    suffix = os.path.splitext(name.removesuffix(".gz"))[1]
    format = next((each for each in WRITTEN_FORMATS if suffix in each.extensions), None)
    if format is None or (format.name == "parquet" and name.endswith(".gz")):
        endings = alternatives([each.extensions[0] for each in WRITTEN_FORMATS])
        written = suffix + ".gz" * name.endswith(".gz")
        raise GaintreeError("files.unwritable format", suffix=printable(written), endings=endings)
    remaining = iter(batches)
    first = list(islice(remaining, 1))
    dialect = _Dialect(format.delimiter or "json")
    if first and dialect.form != "json":
        dialect = _dialect_of(first[0][0], dialect.form)
    dialect = dialect._replace(is_for_terminal=not name and sys.stdout.isatty())
    stretches = _stretches(chain(iter([first.pop()] if first else []), remaining), dialect)
    if path is None or path == "-":
        sys.stdout.flush()
        dialect = dialect if _is_start_of_file(sys.stdout) else dialect._replace(start=b"")
        return _write_text(stretches, sys.stdout.buffer, dialect)
    if format.name == "parquet":
        with replacing(path) as temporary:
            return _write_parquet(map(_Stretch.frame, stretches), temporary)
    with replacing(path) as temporary, open(temporary, "wb") as file:
        if not name.endswith(".gz"):
            return _write_text(stretches, file, dialect)
        with gzip.GzipFile("", "wb", 6, file, mtime=0) as zipped:
            return _write_text(stretches, zipped, dialect)


def _dialect_of(sheet: Sheet, delimiter: str) -> _Dialect:
    origin = sheet.origin
    delimiter = ";" if origin.semicolons and delimiter == "," else delimiter
    # Excel takes a CSV with no mark to be in the computer's own code page.
    start = codecs.BOM_UTF8 * origin.needs_byte_order_mark
    start += b"sep=;\n" * (delimiter == ";" and origin.semicolons == "declared")
    if not sheet.is_text or origin.point == "certain":
        return _Dialect(delimiter, start)
    tops = (sheet.fetch(at) for at in range(min(WIDE, len(sheet.names))))
    texts = (
        top.sample if isinstance(top, Bulk) else top for top in tops if not isinstance(top, Listed | Typed)
    )
    cells = {cell for top in texts for cell in top[:_ROWS_SHOWING_THE_MARK]}
    marks = {only_mark(cell.strip()) for cell in cells if isinstance(cell, str)}
    return _Dialect(delimiter, start, "." not in marks and ("," in marks or origin.semicolons == "bare"))


def _is_start_of_file(stream: Any) -> bool:
    """False for a terminal or a pipe, where a byte-order mark would be noise."""
    try:
        status = os.fstat(stream.fileno())
    except OSError:
        return False
    return stat.S_ISREG(status.st_mode) and not status.st_size


def _stretches(batches: Iterable[Batch], dialect: _Dialect) -> Iterator[_Stretch]:
    import polars as pl

    names = None
    for sheet, added in batches:
        taken, columns = dict.fromkeys(sheet.names), []
        for name, values in added.items():
            if isinstance(values, np.ndarray) and values.dtype == object:
                values = values.tolist()
            free = next(n for n in chain([name], (f"{name}_{i}" for i in count(2))) if n not in taken)
            taken[free] = None
            column = pl.Series(free, values, strict=False)
            if dialect.has_decimal_comma and column.dtype.is_float():
                column = column.cast(pl.String).str.replace(".", ",", literal=True)
            columns.append(column)
        names = names or list(taken)
        if taken.keys() != set(names):
            raise GaintreeError("files.other columns", source=sheet.origin.name)
        yield _Stretch(sheet, columns, names)


def _can_be_copied(sheet: Sheet, lines: Lines, dialect: _Dialect) -> bool:
    """Whether the lines are already what writing their cells would give, which is far slower."""
    import polars as pl

    if (
        lines.delimiter != dialect.form
        or dialect.is_for_terminal
        or not lines.is_all_named
        or b'"' in lines.text
        or WHOLE_LINE.encode() in lines.text
    ):
        return False
    columns = list(map(sheet.fetch, range(len(sheet.names))))
    texts = [column for column in columns if not isinstance(column, Bulk)]
    markers = [column.others.values for column in columns if isinstance(column, Bulk) and column.others]
    return not _changes([*texts, pl.Series(list(chain(*markers)), dtype=pl.String)], dialect)


def _write_text(stretches: Iterable[_Stretch], stream: Any, dialect: _Dialect) -> int:
    """Python does the writing, so that a full disk or a closed pipe raises its usual error."""
    import polars as pl

    n_rows = 0
    texts = map_ahead(lambda each: (each.names, each.sheet.n_rows, _text(each, dialect)), stretches)
    for number, (names, height, text) in enumerate(texts):
        if not number and dialect.form != "json":
            header = pl.DataFrame({str(place): [name] for place, name in enumerate(names)})
            stream.write(dialect.start + _delimited(header, dialect))
        stream.write(text)
        n_rows += height
    stream.flush()
    return n_rows


def _text(stretch: _Stretch, dialect: _Dialect) -> bytes:
    import polars as pl

    sheet = stretch.sheet
    if dialect.form == "json":
        return stretch.frame().write_ndjson().encode()
    if not (sheet.lines and stretch.is_in_order and _can_be_copied(sheet, sheet.lines, dialect)):
        return _delimited(stretch.frame(), dialect)
    whole: Any = {"separator": WHOLE_LINE, "quote_char": None, "schema": {sheet.names[0]: pl.String}}
    lines = pl.read_csv(sheet.lines.text, has_header=False, **whole).head(sheet.n_rows)
    return _delimited(lines.hstack(stretch.added), dialect, starts_with_lines=True)


def _delimited(frame: Any, dialect: _Dialect, *, starts_with_lines: bool = False) -> bytes:
    """The first column may hold whole lines, which are copied as they stand."""
    import polars as pl

    columns = frame.get_columns()
    lines, cells = (
        columns[:starts_with_lines],
        pl.DataFrame(list(map(_writable, columns[starts_with_lines:]))),
    )
    if changes := _changes([column for column in cells.get_columns() if column.dtype == pl.String], dialect):
        cells = cells.with_columns(pl.col(pl.String).replace(changes))
    if lines:  # They must have no quotes put around them, so the other cells get theirs here.
        cells = pl.DataFrame([*lines, *(_quoted(column, dialect.form) for column in cells.get_columns())])
    buffer = io.BytesIO()
    style: Any = "never" if lines else "necessary"
    cells.write_csv(buffer, include_header=False, separator=dialect.form, quote_style=style)
    return buffer.getvalue()


def _quoted(column: Any, delimiter: str) -> Any:
    """Each different text is looked at once, as reasons are long and often repeated."""
    import polars as pl

    if column.dtype != pl.String:
        return column
    listed = list_strings(column)
    text = pl.Series(column.name, [*listed.values, None], pl.String)
    quoted = '"' + text.str.replace_all('"', '""', literal=True) + '"'
    needs_quotes = text.str.contains(f'^$|[{delimiter}"\r\n]').fill_null(False)
    return quoted.zip_with(needs_quotes, text).alias(column.name).gather(listed.codes)


def _changes(texts: list[Any], dialect: _Dialect) -> dict[str, str]:
    """The cells of these columns that are not safe as they stand, each with its safe form."""
    import polars as pl

    # All the text is searched at once, as a call for each of thousands of columns is slow.
    cells = pl.concat(texts, rechunk=len(texts) > WIDE) if texts else pl.Series(dtype=pl.String)
    risky = cells.filter(~cells.is_between(pl.lit("A"), pl.lit("~")))  # Far quicker than the pattern.
    risky = risky.filter(risky.str.contains(_FORMULA))
    risky = risky.filter(~risky.str.contains(_PLAIN_NUMBER)).unique()
    changes = {cell: safe for cell in risky.to_list() if (safe := safe_cell(cell)) != cell}
    if dialect.is_for_terminal:
        unprintable = cells.filter(cells.str.contains(_UNPRINTABLE)).unique().to_list()
        changes |= {cell: printable(safe_cell(cell)) for cell in unprintable}
    return changes


def _writable(column: Any) -> Any:
    """As text, unless its type is one that cannot hold a formula."""
    import polars as pl

    dtype = column.dtype
    if dtype == pl.String or dtype.is_numeric() or dtype in (pl.Boolean, pl.Date, pl.Datetime, pl.Time):
        return column
    if dtype in (pl.Categorical, pl.Enum):
        return column.cast(pl.String)
    return pl.Series(column.name, [None if v is None else str(v) for v in column.to_list()], pl.String)


def _write_parquet(frames: Iterable[Any], path: Path) -> int:
    """A file has one type for each column. Stretches of other types wait on disk, and are then joined."""
    import polars as pl

    n_rows = 0
    parts: list[str] = []
    with tempfile.TemporaryDirectory(prefix=".gaintree-", dir=path.parent) as folder:
        try:
            for schema, alike in groupby(frames, lambda frame: frame.schema):
                parts.append(os.path.join(folder, f"{len(parts)}.parquet"))
                n_rows += _sink(alike, schema, parts[-1])
            if len(parts) == 1:
                with open(parts[0], "rb") as part, open(path, "wb") as file:
                    shutil.copyfileobj(part, file)
            else:
                scans = [pl.scan_parquet(part, glob=False, hive_partitioning=False) for part in parts]
                pl.concat(scans, how="vertical_relaxed").sink_parquet(path)
        except pl.exceptions.PolarsError as error:
            raise OSError(str(error).partition("\n")[0]) from error
    return n_rows


def _sink(frames: Iterator[Any], schema: Any, path: str) -> int:
    """Polars packs each frame while the next is made. It asks for them on a thread of its own."""
    from polars.io.plugins import register_io_source

    context, heights, errors = copy_context(), [], []

    def source(*_: object) -> Iterator[Any]:
        try:
            while (frame := context.run(next, frames, None)) is not None:
                heights.append(frame.height)
                yield frame
        except Exception as error:  # Polars would put an error of its own in this one's place.
            errors.append(error)

    register_io_source(source, schema=schema).sink_parquet(path)
    if errors:
        raise errors[0]
    return sum(heights)
