"""Parts of pessimistic pruning that stand alone, so that another thread or machine can do them."""

from collections.abc import Iterable
from typing import NamedTuple

import numpy as np

from gaintree.learning.kernels.partition import STRIP
from gaintree.learning.kernels.pruner import LOG_HEAD
from gaintree.learning.kernels.pruner_state import (
    ACTION,
    COUNT,
    FIRST_KEPT,
    GAP_COUNT,
    GAP_START,
    IF_RAISED,
    IS_WHOLE,
    JOB,
    JOB_NODE,
    KEPT_COUNT,
    KEPT_START,
    N_KEPT,
    NOTE,
    SEND,
    START,
    TOP,
    Pruner,
)
from gaintree.model.arrays import starts
from gaintree.model.records import (
    COLUMN,
    FIRST_CHILD,
    FIRST_COUNT,
    FIRST_ROUTE,
    FIRST_SPLIT,
    N_CHILDREN,
    N_COUNTS,
    N_ROUTES,
    N_SPLITS,
    Records,
    no_records,
)
from gaintree.runtime.memory import passing_array


class Piece(NamedTuple):
    """Some jobs, with the subtrees and the rows that they work on. Node i is the root of job i."""

    records: Records
    notes: np.ndarray
    jobs: np.ndarray
    rows: np.ndarray
    """The arena, and then the kept rows."""
    weights: np.ndarray | None
    """None if all are 1."""

    @classmethod
    def whole(cls, records: Records, rows: np.ndarray, weights: np.ndarray | None) -> "Piece":
        """The pruning of a tree that was grown from these rows."""
        jobs = np.zeros((1, JOB))
        jobs[0, [COUNT, TOP]] = len(rows)
        records = records._replace(counts=records.counts[:0])
        return cls(records, np.empty((0, NOTE)), jobs, rows.astype(np.int32), weights)


def take_up(blank: Pruner, piece: Piece) -> Pruner:
    """A pruner for a piece, whose records it will change. `blank` knows the settings and the table."""
    n_groups, top = blank.most_children + 1, int(piece.jobs[0, TOP])
    s = blank.fork(
        **piece.records._asdict(),
        **{f"n_{name}": len(table) for name, table in piece.records._asdict().items()},
        **{name: np.empty(n_groups) for name in ("group_weights", "group_codes", "keys")},
        **{name: np.empty(n_groups, np.int64) for name in ("group_starts", "group_sizes", "items")},
        class_weights=np.zeros(blank.n_classes),
        present=np.empty(blank.n_classes, np.int64),
        totals=np.empty(blank.n_classes),
        group_of_code=np.zeros(n_groups, np.int64),
        cell_strip=np.empty(STRIP),
        next_number=len(piece.records.nodes) + 1,
        notes=piece.notes,
        log=np.empty(0),
        job=np.empty(JOB),
        jobs=piece.jobs.copy(),
        n_jobs=len(piece.jobs),
        is_plain=piece.weights is None,
        rows=piece.rows[:top],
        kept_rows=piece.rows[top:],
        weights=np.empty(0) if piece.weights is None else piece.weights[:top],
        kept_weights=np.empty(0) if piece.weights is None else piece.weights[top:],
        n_kept=len(piece.rows) - top,
    )
    make_room(s)
    return s


def make_room(s: Pruner, n_nodes: int = 0, n_kept: int = 0) -> None:
    """See that the next job fits, and so many more nodes and kept rows."""
    job = s.jobs[s.n_jobs - 1]
    top, count = int(job[TOP]), int(job[COUNT] + job[GAP_COUNT] + job[KEPT_COUNT])
    if top + count > s.row_room:
        s.row_room = 3 * (top + count) // 2
        s.rows = _enlarged(s.rows[:top], s.row_room)
        s.weights = _enlarged(s.weights[: 0 if s.is_plain else top], s.row_room)
    if s.n_kept + count + n_kept > s.kept_room:
        s.kept_room = 2 * (s.n_kept + n_kept) + count
        s.kept_rows = _enlarged(s.kept_rows[: s.n_kept], s.kept_room)
        s.kept_weights = _enlarged(s.kept_weights[: s.n_kept], s.kept_room)
    if count > s.spare_room:
        s.spare_room, s.spare_weights = count, np.empty(count)
        s.spare_rows, s.groups = np.empty((2, count), np.int32)
    if s.n_nodes + s.most_children + n_nodes > s.node_room:
        s.node_room = 5 * (s.n_nodes + s.most_children + n_nodes) // 4
        s.nodes, s.notes = (_enlarged(table[: s.n_nodes], s.node_room) for table in (s.nodes, s.notes))
    s.route_room, s.count_room = s.make_room("routes", s.most_children), s.make_room("counts", s.n_classes)
    s.job_room = s.make_room("jobs", s.most_children + 256)
    s.log_room = s.make_room("log", LOG_HEAD + 2 * s.most_children)


def rows_of(s: Pruner, job: np.ndarray) -> np.ndarray:
    """A job's rows, in the order in which it will gather them."""
    own, gaps, kept = (_stretch(job, start) for start in (START, GAP_START, KEPT_START))
    return np.concatenate([s.rows[own], s.rows[gaps], s.kept_rows[kept]])


def tested_columns(records: Records) -> set[int]:
    return set(np.flatnonzero(np.bincount(records.splits[:, COLUMN].astype(np.int64))).tolist())


def split_alone(s: Pruner, node: int) -> Records:
    """A node's record and its split, without its children."""
    return _with_splits(s, s.nodes[[node]], s.counts[:0])


def sends_changes(jobs: np.ndarray) -> np.ndarray:
    """Only such a job reads the counts, notes and kept rows that its subtree was left with."""
    return (jobs[:, ACTION] == SEND) & (jobs[:, IS_WHOLE] == 0)


def cut_out(s: Pruner, jobs: np.ndarray, *, with_notes: bool = False) -> Piece:
    """Copy what some jobs need."""
    with_notes = with_notes or sends_changes(jobs)[0]
    listed, jobs = _subtrees(s.nodes, jobs[:, JOB_NODE].astype(np.int64)), jobs.copy()
    nodes, notes = s.nodes.take(listed, 0), s.notes.take(listed if with_notes else listed[: len(jobs)], 0)
    nodes[:, FIRST_CHILD] = starts(nodes[:, N_CHILDREN], len(jobs))[:-1]
    counts = s.counts[:0]
    kept: list[np.ndarray | slice] = []
    if with_notes:
        counts = s.counts.take(_repacked(nodes, FIRST_COUNT, N_COUNTS), 0)
        notes[nodes[:, N_CHILDREN] == 0, FIRST_KEPT : N_KEPT + 1] = 0
        kept.append(_repacked(notes, FIRST_KEPT, N_KEPT))
    arena = _moved_stretches(jobs, (START, GAP_START), 0)
    kept += _moved_stretches(jobs, (KEPT_START,), int(notes[:, N_KEPT].sum()) if with_notes else 0)
    jobs[:, JOB_NODE], jobs[:, TOP] = np.arange(len(jobs)), sum(part.stop - part.start for part in arena)

    def copied(own: np.ndarray, of_kept: np.ndarray) -> np.ndarray:
        return np.concatenate([*(own[part] for part in arena), *(of_kept[part] for part in kept)])

    weights = None if s.is_plain else copied(s.weights, s.kept_weights)
    return Piece(_with_splits(s, nodes, counts), notes, jobs, copied(s.rows, s.kept_rows), weights)


def outcome(s: Pruner, jobs: np.ndarray) -> Piece:
    """What a pruner that has done a piece's jobs has to hand back. Sending rows changes only notes."""
    if jobs[0, ACTION] == SEND:
        return Piece(no_records(), s.notes[: len(jobs)].copy(), jobs, np.empty(0, np.int32), None)
    # A job with a share of gap rows worked on a copy, and left its own rows as they were.
    jobs = jobs.copy()
    jobs[jobs[:, GAP_COUNT] > 0, COUNT], jobs[:, GAP_COUNT] = 0, 0
    return cut_out(s, jobs, with_notes=True)


def graft(s: Pruner, done: Piece) -> None:
    """Leave a pruner as it would be had it done the jobs at the top of its stack itself."""
    jobs = s.jobs[s.n_jobs - len(done.jobs) : s.n_jobs]
    roots = jobs[:, JOB_NODE].astype(np.int64)
    if done.jobs[0, ACTION] == SEND:
        s.notes[roots, IF_RAISED] = done.notes[:, IF_RAISED]
    else:
        make_room(s, len(done.notes), len(done.rows) - int(done.jobs[0, TOP]))
        _graft_subtrees(s, done, roots)
        _graft_rows(s, done, jobs)
    s.n_jobs -= len(roots)


def _graft_subtrees(s: Pruner, done: Piece, roots: np.ndarray) -> None:
    n_nodes, n_splits, n_counts, n_routes = s.n_nodes, s.n_splits, s.n_counts, s.n_routes
    for name, added in done.records._asdict().items():
        s.make_room(name, len(added))
        used = getattr(s, f"n_{name}")
        getattr(s, name)[used : used + len(added)] = added
        setattr(s, f"n_{name}", used + len(added))
    nodes, notes = s.nodes[n_nodes : s.n_nodes], s.notes[n_nodes : s.n_nodes]
    nodes[:, [FIRST_CHILD, FIRST_SPLIT, FIRST_COUNT]] += n_nodes, n_splits, n_counts
    s.splits[n_splits : s.n_splits, FIRST_ROUTE] += n_routes
    notes[:] = done.notes
    notes[:, FIRST_KEPT] += s.n_kept
    s.nodes[roots], s.notes[roots] = nodes[: len(roots)], notes[: len(roots)]


def _graft_rows(s: Pruner, done: Piece, jobs: np.ndarray) -> None:
    """The order in which a visit leaves its rows is that in which their weights will next be summed."""
    if s.is_plain and done.weights is not None:
        s.is_plain, s.weights[: int(jobs[-1, TOP])] = False, 1.0
    top = int(done.jobs[0, TOP])
    kept = slice(s.n_kept, s.n_kept + len(done.rows) - top)
    s.n_kept = kept.stop
    for array, of_kept, source in (
        (s.rows, s.kept_rows, done.rows),
        (s.weights, s.kept_weights, done.weights),
    ):
        if source is not None:
            of_kept[kept] = source[top:]
            for start, job in zip(jobs[:, START].astype(np.int64), done.jobs, strict=True):
                array[start : start + int(job[COUNT])] = source[_stretch(job, START)]


def _with_splits(s: Pruner, nodes: np.ndarray, counts: np.ndarray) -> Records:
    splits = s.splits.take(_repacked(nodes, FIRST_SPLIT, N_SPLITS), 0)
    return Records(nodes, splits, counts, s.routes.take(_repacked(splits, FIRST_ROUTE, N_ROUTES), 0))


def _subtrees(nodes: np.ndarray, roots: np.ndarray) -> np.ndarray:
    """The nodes that these reach, level by level."""
    levels = [roots]
    while len(levels[-1]):
        levels.append(_spans(nodes[levels[-1], FIRST_CHILD], nodes[levels[-1], N_CHILDREN])[0])
    return np.concatenate(levels)


def _spans(firsts: np.ndarray, counts: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """The positions in some runs, laid end to end, and where each run then begins."""
    counts = counts.astype(np.int64)
    bounds = starts(counts)
    return np.arange(bounds[-1]) + (firsts.astype(np.int64) - bounds[:-1]).repeat(counts), bounds[:-1]


def _repacked(owners: np.ndarray, first: int, count: int) -> np.ndarray:
    """The positions of the items that some records own. The records then point into a copy of those."""
    positions, owners[:, first] = _spans(owners[:, first], owners[:, count])
    return positions


def _stretch(job: np.ndarray, start: int) -> slice:
    """In a job, each count follows its start."""
    return slice(int(job[start]), int(job[start] + job[start + 1]))


def _moved_stretches(jobs: np.ndarray, fields: Iterable[int], end: int) -> list[slice]:
    """The jobs' stretches, each once. The jobs then point into a copy of those, which begins at `end`."""
    places: dict[tuple[int, int], int] = {}
    for job in jobs:
        for field in fields:
            part = _stretch(job, field)
            if (part.start, part.stop) not in places:
                places[part.start, part.stop], end = end, end + part.stop - part.start
            job[field] = places[part.start, part.stop]
    return [slice(*part) for part in places]


def _enlarged(array: np.ndarray, room: int) -> np.ndarray:
    larger = passing_array((room, *array.shape[1:]), array.dtype)
    larger[: len(array)] = array
    return larger
