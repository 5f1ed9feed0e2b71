"""Parquet as sheets, a column at a time, so that only the columns in use are read."""

from collections.abc import Callable, Iterator
from functools import partial
from typing import Any

from gaintree.runtime.threads import map_ahead
from gaintree.table.sources.header import Request
from gaintree.table.sources.polars_threads import require_polars
from gaintree.table.sources.sheet import Origin, Sheet, Source, check_names, damaged
from gaintree.text.catalogue import Message

STREAMED_CELLS = 4_000_000
_COLUMNS_READ_SINGLY = 200


def parquet_sheets(file: str | bytes, source: Source, request: Request) -> Iterator[Sheet]:
    require_polars()
    import polars as pl

    def collected(query: Callable[[], Any]) -> Any:
        try:
            return query()
        except (pl.exceptions.PolarsError, pl.exceptions.PanicException, OSError) as error:
            raise damaged(source, "Parquet", error) from None

    def read(stretch: Any, height: int) -> Any:
        frame = collected(stretch.collect)
        if frame.height != height:
            raise damaged(source, "Parquet", Message("files.uneven columns"))
        return frame

    def read_column(stretch: Any, height: int, position: int) -> Any:
        return read(stretch.select(pl.nth(position)), height).to_series()

    scan = pl.scan_parquet(file, glob=False, hive_partitioning=False)
    scan = scan.select(pl.exclude(r"^__index_level_\d+__$", "__null_dask_index__"))
    names = collected(scan.collect_schema).names()
    check_names(names, source)
    n_rows = collected(scan.select(pl.len()).collect).item()
    step = max(1, STREAMED_CELLS // max(1, len(names)) if request.is_streamed else n_rows)

    def sheet_from(start: int) -> Sheet:
        stretch, numbers = scan.slice(start, step), range(start + 1, min(start + step, n_rows) + 1)
        # A table that is streamed is copied, so all of its columns are in use.
        is_singly = request.is_for_names or (len(names) <= _COLUMNS_READ_SINGLY and not request.is_streamed)
        fetch = (
            partial(read_column, stretch, len(numbers))
            if is_singly
            else read(stretch, len(numbers)).to_series
        )
        return Sheet(names, len(numbers), fetch, Origin(source, numbers))

    yield from map_ahead(sheet_from, range(0, max(1, n_rows), step))
