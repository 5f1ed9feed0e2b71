"""What a worker does: keep a shard of the columns, and do the small jobs whose rows are brought to it."""

import threading
from collections import Counter
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field, replace
from typing import Any, NamedTuple

import numpy as np

from gaintree.cluster.connection import WorkerLost
from gaintree.learning.grow.shard import Shard
from gaintree.learning.grow.subtrees import COORDINATOR
from gaintree.learning.grow.team import Growth
from gaintree.learning.kernels.grower_state import JOB_NODE
from gaintree.model.profiles import ColumnProfile, profiles_of
from gaintree.settings import Settings
from gaintree.table.digest import Digest, digest_of
from gaintree.table.encode.assembly import joined_row_arrays
from gaintree.table.notes import Note, note
from gaintree.table.schema import Column, Schema
from gaintree.table.table import Table
from gaintree.text.numbers import word_whole


@dataclass
class Holding:
    """One fit's columns on one worker."""

    columns: list[int]
    parts: dict[int, Table] = field(default_factory=dict)
    lock: threading.Lock = field(default_factory=threading.Lock)
    table: Table = field(init=False)
    shard: Shard = field(init=False)


_holdings: dict[str, Holding] = {}
_COUNTED = ("no_target", "no_weight")

Reader = Callable[..., Table]
"""Reads the `needed` columns of a part."""
Recodings = Mapping[int, tuple[Column, Callable[[np.ndarray], np.ndarray]]]
"""By position, the arguments of `Table.recoded`."""


class Packed(NamedTuple):
    """Rows' branches for the wire: a bit each where there are two, else as few bytes as will do."""

    data: np.ndarray
    n_bits: int | None

    @classmethod
    def of(cls, branches: np.ndarray) -> "Packed":
        highest = int(branches.max(initial=0))
        if highest < 2:
            return cls(np.packbits(branches.astype(bool)), len(branches))
        return cls(branches.astype(np.min_scalar_type(highest)), None)

    def opened(self) -> np.ndarray:
        return self.data if self.n_bits is None else np.unpackbits(self.data, count=self.n_bits)


class PackedRows(NamedTuple):
    """Positions of rows for the wire: a bit for each row of the table, if they rise and that is shorter."""

    data: Any
    n_bits: int | None

    @classmethod
    def of(cls, rows: np.ndarray | slice, n_rows: int) -> "PackedRows":
        if isinstance(rows, slice):
            return cls(rows, None)
        if 32 * len(rows) < n_rows or (rows[1:] <= rows[:-1]).any():
            return cls(rows.astype(np.int32, copy=False), None)
        is_taken = np.zeros(n_rows, bool)
        is_taken[rows] = True
        return cls(np.packbits(is_taken), n_rows)

    def opened(self) -> np.ndarray | slice:
        if self.n_bits is not None:
            return np.flatnonzero(np.unpackbits(self.data).view(bool))
        return self.data if isinstance(self.data, slice) else self.data.astype(np.intp)


class Sealed:
    """A value that Dask is not to search for futures, which is slow on long lists."""

    def __init__(self, value: Any) -> None:
        self.value = value


class Cutting(NamedTuple):
    """One shard's columns for the rows of some nodes, node after node."""

    columns: dict[int, np.ndarray]
    target: np.ndarray
    weights: np.ndarray | None
    jobs: np.ndarray


class Coding(NamedTuple):
    """How a shard coded its features, which must be the same wherever they are coded again."""

    binned: list[int]
    with_gaps: list[int]


def load(name: str, columns: list[int], read: Reader, position: int, part: Any) -> None:
    table = read(part, needed=columns)
    # Copies, or a view could keep the other columns of the part in memory.
    own = tuple(np.array(table.columns[column]) for column in columns)
    arrays = {field: np.array(array) for field, array in table.row_arrays().items()}
    kept = replace(table, columns=own, source_rows=None, row_names=None, written={}, **arrays)  # type: ignore[arg-type]
    _holdings.setdefault(name, Holding(columns)).parts[position] = kept


def join_parts(name: str, n_parts: int, is_first: bool) -> Table | None:
    """Put the parts end to end. The first worker returns all of the table but its attributes."""
    holding = _holding(name)
    if len(holding.parts) < n_parts:  # This worker was restarted at the same address.
        raise WorkerLost
    parts = [holding.parts.pop(position) for position in sorted(holding.parts)]
    notes, n_rows = (
        _added_up([note for part in parts for note in part.notes if isinstance(note, Note)]),
        sum(part.n_rows for part in parts),
    )
    table = replace(parts[0], columns=(), n_rows=n_rows, notes=notes, **joined_row_arrays(parts))
    pieces = [list(column) for column in zip(*(part.columns for part in parts), strict=True)]
    del parts
    columns = [np.broadcast_to(np.nan, n_rows)] * len(table.schema.columns)
    for column in holding.columns:
        columns[column] = np.concatenate(pieces.pop(0))
    holding.table = replace(table, columns=tuple(columns), groups=None, times=None)
    return table if is_first else None


def code(name: str, settings: Settings, n_threads: int) -> Coding:
    holding = _holding(name)
    if not settings.textbook:
        holding.table = holding.table.scaled()
    shard = holding.shard = Shard(holding.table, settings, n_threads, columns=holding.columns)
    return Coding(shard.binned, shard.features[shard.lead.has_gaps != 0].tolist())


def call(name: str, method: str, argument: Sealed, is_first: bool) -> Sealed:
    """One step of the shard. Every worker gives the same answer to some, so only the first sends it."""
    holding, value = _holding(name), argument.value
    if method in ("find_surrogates", "divide"):
        value = [division._replace(branches=division.branches.opened()) for division in value]
    with holding.lock:
        result = getattr(holding.shard, method)(value)
    if method == "describe":
        result = [placing._replace(branches=Packed.of(placing.branches)) for placing in result]
    return Sealed(result if is_first or method != "divide" else None)


def cut_out(name: str, nodes: Sealed) -> Cutting:
    holding, rows, weights, jobs = _holding(name), [], [], []
    with holding.lock:
        for node in nodes.value:
            job, own_rows, own_weights = holding.shard.give_up(node)
            jobs.append(job)
            rows.append(own_rows)
            weights.append(own_weights)
    table, all_rows, all_weights = holding.table, np.concatenate(rows), np.concatenate(weights)
    assert table.target is not None
    columns = {column: table.columns[column][all_rows] for column in holding.columns}
    return Cutting(
        columns, table.target[all_rows], None if (all_weights == 1).all() else all_weights, np.array(jobs)
    )


def finish(context: Sealed, n_threads: int, *cuttings: Cutting) -> Sealed:
    schema: Schema
    growth: Growth
    schema, settings, growth, coding, allowance = context.value
    columns, first = {at: cells for cutting in cuttings for at, cells in cutting.columns.items()}, cuttings[0]
    table = Table(
        schema, tuple(columns[at] for at in sorted(columns)), len(first.target), first.target, first.weights
    )
    shard = Shard(table, settings, n_threads, binned=coding.binned)
    shard.lead.has_gaps = np.isin(shard.features, coding.with_gaps).astype(np.int64)
    (grown,) = shard.finish(shard.start_subtrees(growth, first.jobs), allowance)
    placeholders = first.jobs[:, JOB_NODE].astype(np.int64)
    handovers = [
        g._replace(placeholders=placeholders[g.placeholders]) if g.giver == COORDINATOR else g
        for g in grown.handovers
    ]
    return Sealed(grown._replace(handovers=handovers))


def at_column(name: str, work: Sealed) -> Sealed:
    holding, (recodings, function, rows, arguments) = _holding(name), work.value
    holding.table = holding.table.scaled()
    return Sealed(function(_recoded(holding.table, recodings), rows.opened(), *arguments))


def excerpt(name: str, wanted: Sealed) -> Table:
    rows, columns = wanted.value
    return _holding(name).table.excerpt(rows.opened(), columns)


def at_excerpts(work: Sealed, *excerpts: Table) -> Sealed:
    """Each excerpt has the same rows of other columns."""
    recodings, function, arguments = work.value
    columns = tuple(max(copies, key=len) for copies in zip(*(each.columns for each in excerpts), strict=True))
    return Sealed(function(_recoded(replace(excerpts[0], columns=columns), recodings), *arguments))


def digest(name: str, positions: list[int]) -> Digest:
    return digest_of(_holding(name).table, positions)


def profiles(name: str, positions: list[int]) -> tuple[ColumnProfile, ...]:
    return profiles_of(_holding(name).table, positions)


def release(name: str) -> None:
    _holdings.pop(name, None)


def _recoded(table: Table, recodings: Recodings) -> Table:
    for position, (column, recode) in recodings.items():
        table = table.recoded(position, column, recode)
    return table


def _added_up(notes: list[Note]) -> tuple[Note, ...]:
    """The parts' notes, with one count of the rows that were left out for each reason."""
    counts: Counter[tuple[str, ...]] = Counter()
    for each in notes:
        for count, *rest in each.items if each.kind in _COUNTED else ():
            counts[each.kind, *rest] += int(count.replace(",", ""))
    totals = (note(kind, word_whole(count), *rest) for (kind, *rest), count in counts.items())
    return (*(each for each in notes if each.kind not in _COUNTED), *totals)


def _holding(name: str) -> Holding:
    if name not in _holdings:
        raise WorkerLost
    return _holdings[name]
