"""Sharing one pessimistic pruning among threads, or among the workers of a cluster.

A pruner hands waiting jobs over as a `Piece`, and grafts the outcome when their turn comes, so the tree is
that of one pruner alone. Where the columns are on a cluster, a piece with few rows is done by a worker that
is brought their cells. A larger job asks the worker that holds its column for each row's group.
"""

import threading
from collections.abc import Collection
from functools import partial
from typing import TYPE_CHECKING, NamedTuple

import numpy as np

from gaintree import progress
from gaintree.learning.kernels.pruner import AWAITS, DONE, NEEDS_CELLS, NEEDS_ROOM, prune
from gaintree.learning.kernels.pruner_state import (
    ACTION,
    AWAIT,
    COUNT,
    GAP_COUNT,
    JOB_NODE,
    KEPT_BELOW,
    KEPT_COUNT,
    SEND,
    Pruner,
)
from gaintree.learning.prune.pieces import (
    Piece,
    cut_out,
    graft,
    make_room,
    outcome,
    rows_of,
    sends_changes,
    split_alone,
    take_up,
    tested_columns,
)
from gaintree.model.cell_reader import cell_fields
from gaintree.model.records import N_CHILDREN, Records, no_records, tree_fields
from gaintree.runtime.threads import in_background
from gaintree.settings import Settings
from gaintree.table.table import Table
from gaintree.text.catalogue import Message

if TYPE_CHECKING:
    from concurrent.futures import Future

_WORK_BETWEEN_PAUSES, _WORK_BETWEEN_OFFERS = 10_000_000, 100_000
_ROWS_WORTH_GIVING = 10_000
_BATCHES_FOR_A_THREAD = 2


class Terms(NamedTuple):
    """What every pruner of one tree is told."""

    settings: Settings
    confidence: float
    deviate: float
    compiled: bool
    recording: bool


class Batch(NamedTuple):
    """Jobs that are next to each other in a stack, and the rows whose cells they will read."""

    start: int
    stop: int
    n_rows: int


class Crew:
    def __init__(self, table: Table, terms: Terms, tested: Collection[int], n_threads: int = 1) -> None:
        self.table, self.terms, self.blank = table, terms, _blank_pruner(table, terms, tested)
        self.blank.most_work = _WORK_BETWEEN_PAUSES if n_threads == 1 else _WORK_BETWEEN_OFFERS
        if table.most_cells is None:
            self.batch_rows = 1 + table.n_rows // (_BATCHES_FOR_A_THREAD * n_threads)
            self.least_rows = _ROWS_WORTH_GIVING
        else:
            # However few a batch's rows, the wait for a worker is worth sharing.
            self.batch_rows, self.least_rows = 1 + table.most_cells // max(len(tested), 1), 1
        self.free_threads = threading.Semaphore(n_threads - 1)
        self.failure: BaseException | None = None

    def run(self, s: Pruner) -> None:
        """Do a pruner's jobs, handing the oldest over whenever a thread is free."""
        given: dict[int, Future[Piece]] = {}
        try:
            while (status := prune(s, self.terms.compiled)) != DONE:
                if self.failure:
                    raise self.failure
                if status == NEEDS_ROOM:
                    make_room(s)
                    continue
                progress.report(Message("learning.pruning"))
                self._offer(s, given)
                if status == AWAITS:
                    graft(s, self._awaited(given.pop(s.n_jobs)))
                elif status == NEEDS_CELLS:
                    self._ask_workers(s)
        except BaseException as error:
            self.failure = self.failure or error
            raise

    def _batches(self, s: Pruner) -> list[Batch]:
        """The stack, oldest first, in runs of jobs that can be handed over. A large job is a run alone."""
        jobs = s.jobs[: s.n_jobs]
        nodes, may_go = jobs[:, JOB_NODE].astype(np.int64), jobs[:, ACTION] <= SEND
        sizes = jobs[:, [COUNT, GAP_COUNT, KEPT_COUNT]].sum(axis=1)
        sizes += np.where(sends_changes(jobs), s.notes[nodes, KEPT_BELOW], 0)
        is_alone = ~may_go | (sizes > self.batch_rows)
        turns = (sizes * ~is_alone)[::-1].cumsum()[::-1] // self.batch_rows
        firsts = np.flatnonzero(np.r_[True, is_alone[1:] | is_alone[:-1] | (turns[1:] != turns[:-1])])
        totals = np.add.reduceat(sizes * (may_go & (s.nodes[nodes, N_CHILDREN] > 0)), firsts).astype(np.int64)
        return list(map(Batch, firsts.tolist(), [*firsts[1:].tolist(), len(jobs)], totals.tolist()))

    def _offer(self, s: Pruner, given: "dict[int, Future[Piece]]") -> None:
        while self.free_threads.acquire(blocking=False):
            batch = next((each for each in self._batches(s)[:-1] if each.n_rows >= self.least_rows), None)
            if batch is None:
                self.free_threads.release()
                return
            # Nothing that these jobs read is written before their turn, so the other thread can copy it.
            jobs = s.jobs[batch.start : batch.stop]
            given[batch.stop] = in_background(partial(self._help, [s.fork()], jobs.copy()), batch.n_rows)
            jobs[:, ACTION] = AWAIT

    def _help(self, giver: list[Pruner], jobs: np.ndarray, n_rows: int) -> Piece:
        """The list is emptied, so that it does not keep arrays that the giver outgrows."""
        try:
            piece = cut_out(giver.pop(), jobs)
            if self.blank.lacks_cells and self._fits_a_worker(len(jobs), n_rows):
                return self._done_by_a_worker(piece)
            s, jobs = take_up(self.blank, piece), piece.jobs
            del piece
            self.run(s)
            return outcome(s, jobs)
        finally:
            self.free_threads.release()

    def _awaited(self, future: "Future[Piece]") -> Piece:
        """While this thread waits, another may work in its place."""
        if not future.done():
            self.free_threads.release()
            future.result()
            self.free_threads.acquire()
        return future.result()

    def _fits_a_worker(self, n_jobs: int, n_rows: int) -> bool:
        return n_jobs > 1 or n_rows <= self.batch_rows

    def _ask_workers(self, s: Pruner) -> None:
        """See to the next job, which reads cells that are not here."""
        batch = self._batches(s)[-1]
        jobs = s.jobs[batch.start : batch.stop]
        if self._fits_a_worker(len(jobs), batch.n_rows):
            graft(s, self._done_by_a_worker(cut_out(s, jobs)))
            return
        rows, records = rows_of(s, jobs[0]), split_alone(s, int(jobs[0, JOB_NODE]))
        (column,) = tested_columns(records)
        s.groups[: len(rows)] = self.table.at_column(column, _groups_of, rows, self.terms, records)
        s.has_groups = True

    def _done_by_a_worker(self, piece: Piece) -> Piece:
        rows, tested = piece.rows, tested_columns(piece.records)
        done = self.table.at_rows(rows, tested, _do_piece, self.terms, piece._replace(rows=rows[:0]))
        return done._replace(rows=rows[done.rows])


def _do_piece(table: Table, terms: Terms, piece: Piece) -> Piece:
    """The table has just the piece's rows, in order."""
    crew = Crew(table, terms, tested_columns(piece.records))
    s = take_up(crew.blank, piece._replace(rows=np.arange(table.n_rows, dtype=np.int32)))
    crew.run(s)
    return outcome(s, piece.jobs)


def _groups_of(table: Table, rows: np.ndarray, terms: Terms, records: Records) -> np.ndarray:
    s = take_up(_blank_pruner(table, terms, tested_columns(records)), Piece.whole(records, rows, None))
    s.only_groups = True
    prune(s, terms.compiled)
    return s.groups[: len(rows)].astype(np.min_scalar_type(-s.most_children - 1))


def _blank_pruner(table: Table, terms: Terms, tested: Collection[int]) -> Pruner:
    assert table.target is not None
    settings, n_classes = terms.settings, len(table.schema.target.categories)
    lacks_cells = table.most_cells is not None
    s = Pruner(
        **tree_fields(no_records(), settings, n_classes),
        **cell_fields(table.excerpt(slice(None), () if lacks_cells else tested).columns),
        lacks_cells=lacks_cells,
        release8=settings.is_release8,
        # A raised subset would have no branch for the categories that it has not met.
        raises=settings.subtree_raising and settings.splits != "subset",
        recording=terms.recording,
        confidence=terms.confidence,
        deviate=terms.deviate,
        labels=np.require(table.target, requirements=["C", "A"]),
        most_children=max([2, *(len(column.categories) for column in table.schema.columns)]),
    )
    if s.has_costs:
        s.mistake_costs = (s.costs.sum(axis=0) - s.costs.diagonal()) / max(n_classes - 1, 1)
    return s
