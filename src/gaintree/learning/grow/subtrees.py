"""Growing whole subtrees, depth first, on several threads. A thread with work to spare gives some away."""

import threading
from itertools import pairwise
from typing import NamedTuple

import numpy as np

from gaintree import progress
from gaintree.learning.grow.frontier import Segment, Task
from gaintree.learning.grow.limits import Allowance, Effort
from gaintree.learning.grow.stepper import Stepper
from gaintree.learning.grow.workspace import make_room
from gaintree.learning.kernels.grower import DONE, NEEDS_RECORDS, NEEDS_ROWS
from gaintree.learning.kernels.grower_state import GAP_COUNT, JOB_NODE, PLACE
from gaintree.model.records import FIRST_CHILD, FIRST_COUNT, FIRST_ROUTE, FIRST_SPLIT, Records
from gaintree.runtime.threads import share_out, side_by_side
from gaintree.text.catalogue import Wording

_CELLS_WORTH_GIVING = 20_000
COORDINATOR = -1


class Handover(NamedTuple):
    """Nodes that one thread (or the coordinator) left as placeholders, and where another grew them."""

    giver: int
    placeholders: np.ndarray
    taker: int
    roots: np.ndarray


class Subtrees(NamedTuple):
    records: list[Records]
    handovers: list[Handover]
    effort: Effort


class SubtreeThreads:
    """A grower for each thread, and the tasks that none has taken yet."""

    def __init__(
        self, growers: list[Stepper], spreads: bool, activity: Wording, allowance: Allowance
    ) -> None:
        self.growers, self.spreads, self.activity, self.allowance = growers, spreads, activity, allowance
        self.has_idle_thread = np.zeros(32, np.int32)
        self.changed = threading.Condition()
        self.waiting: list[tuple[int, Task]] = []
        self.handovers: list[Handover] = []
        self.n_busy = self.n_idle = 0
        self.has_failed = False

    def finish(self, tasks: list[Task], total_weight: float) -> Subtrees:
        """Grow jobs that the coordinator numbered. The list is emptied, to free its rows."""
        self.total_weight = total_weight
        self.waiting = [(COORDINATOR, task) for task in sorted(tasks, key=lambda task: task.sizes.sum())]
        tasks.clear()
        if self.spreads:
            self._separate()
        side_by_side(self._work, range(len(self.growers)))
        return Subtrees([s.records() for s in self.growers], self.handovers, self._effort())

    def _separate(self) -> None:
        """Give each task a segment to itself. Of those that share one, the largest may keep it."""
        keepers = {id(task.segment): at for at, (_, task) in enumerate(self.waiting)}

        def settle(at: int) -> None:
            task = self.waiting[at][1]
            keeps = keepers[id(task.segment)] == at and 4 * len(task.segment.rows) >= 3 * _room_for(task)
            self.waiting[at] = COORDINATOR, task.alone() if keeps else task.detached(_room_for(task))

        share_out(settle, range(len(self.waiting)), len(self.growers))

    def _effort(self) -> Effort:
        return Effort().plus(Effort(s.nodes_opened, s.rows_opened) for s in self.growers)

    def _work(self, thread: int) -> None:
        s = self.growers[thread]
        s.has_idle_thread = self.has_idle_thread
        try:
            while self._take(thread):
                self._grow(thread)
                Segment.take_from(s)
                with self.changed:
                    self.n_busy -= 1
        except BaseException:
            self.has_failed = True
            raise
        finally:
            with self.changed:
                self.changed.notify_all()

    def _take(self, thread: int) -> bool:
        s = self.growers[thread]
        with self.changed:
            while not self.waiting and self.n_busy and not self.has_failed:
                self.n_idle += 1
                self.has_idle_thread[0] = 1
                self.changed.wait()
                self.n_idle -= 1
            if not self.waiting or self.has_failed:
                return False
            giver, task = self.waiting.pop()
            self.n_busy += 1
            self.has_idle_thread[0] = self.n_idle > len(self.waiting)
            roots = np.arange(s.n_nodes, s.n_nodes + len(task.jobs))
            self.handovers.append(Handover(giver, task.jobs[:, JOB_NODE].astype(np.int64), thread, roots))
        s.make_room("jobs", len(roots))
        # A least complexity keeps a tree small, however many its rows.
        n_levels = min(s.max_depth + 1, 10 if s.alpha > 0 else 18)
        make_room(s, len(roots) + min(int(task.sizes.sum()), 1 << n_levels))
        s.jobs[: len(roots)] = task.jobs
        s.jobs[: len(roots), JOB_NODE] = roots
        s.n_jobs, s.n_nodes = len(roots), s.n_nodes + len(roots)
        make_room(s, 1)
        task.segment.hand_to(s)
        return True

    def _grow(self, thread: int) -> None:
        s = self.growers[thread]
        while not self.has_failed and (status := s.grow_jobs()) != DONE:
            self.allowance.after([self._effort()])
            if status == NEEDS_RECORDS:
                make_room(s, 1)
            elif status == NEEDS_ROWS:
                self._enlarge(s)
            elif self.has_idle_thread[0]:
                self._give(thread)
            else:
                progress.report(
                    self.activity, sum(g.finished_weight for g in self.growers) / self.total_weight
                )

    def _enlarge(self, s: Stepper) -> None:
        task = Task(Segment.take_from(s), s.jobs[: s.n_jobs])
        needed = int(task.jobs[-1, PLACE] + task.sizes[-1])
        task.segment.copied([(0, int(task.ends.max()))], needed + s.capacity // 3).hand_to(s)

    def _give(self, thread: int) -> None:
        """Hand over the oldest jobs, which are the largest: about half of what waits here."""
        s = self.growers[thread]
        segment = Segment(s.rows, s.lists, s.weights, s.targets)
        sizes = Task(segment, s.jobs[: s.n_jobs]).sizes.cumsum()
        n_given = min(max(1, int(np.searchsorted(sizes, sizes[-1] / 2))), s.n_jobs - 1)
        if not n_given or sizes[n_given - 1] * s.n_columns < _CELLS_WORTH_GIVING:
            return
        gift = Task(segment, s.jobs[:n_given].copy())
        gift = gift.detached(_room_for(gift)) if self.spreads else gift
        s.jobs[: s.n_jobs - n_given] = s.jobs[n_given : s.n_jobs]
        s.n_jobs -= n_given
        with self.changed:
            self.waiting.append((thread, gift))
            self.has_idle_thread[0] = self.n_idle > len(self.waiting)
            self.changed.notify()


def _room_for(task: Task) -> int:
    """The task's rows, and the gap rows that will wait along a path if they go on as they have begun."""
    return int(1.2 * task.sizes.sum() + 3 * task.jobs[:, GAP_COUNT].max())


def joined(top: Records | None, finished: list[Subtrees]) -> Records:
    """One set of records, rooted at 0, from a tree's top (None if the root itself waited) and subtrees.

    Those are emptied, so that the tree is never held twice.
    """
    pieces = [] if top is None else [top]
    handovers = []
    for subtrees in finished:
        for handover in subtrees.handovers:
            giver = 0 if handover.giver == COORDINATOR else len(pieces) + handover.giver
            handovers.append(handover._replace(giver=giver, taker=len(pieces) + handover.taker))
        pieces += subtrees.records
        subtrees.records.clear()
    if len(pieces) == 1:
        return pieces[0]
    firsts = np.cumsum([(0, 0, 0, 0), *(tuple(map(len, piece)) for piece in pieces)], axis=0)
    tables = list(map(list, zip(*pieces, strict=True)))
    pieces.clear()
    whole = Records(*map(_drained, tables))
    with np.errstate(all="ignore"):  # A placeholder's record was never written.
        for (node, split, count, route), (last_node, last_split, _, _) in pairwise(firsts[1:]):
            for field, offset in ((FIRST_CHILD, node), (FIRST_SPLIT, split), (FIRST_COUNT, count)):
                whole.nodes[node:last_node, field] += offset
            whole.splits[split:last_split, FIRST_ROUTE] += route
    # A root may itself have been given away, and that handover was made later.
    for giver, placeholders, taker, roots in reversed(handovers):
        whole.nodes[firsts[giver, 0] + placeholders] = whole.nodes[firsts[taker, 0] + roots]
    return whole


def _drained(tables: list[np.ndarray]) -> np.ndarray:
    """The tables end to end. Each is freed as soon as it has been copied."""
    whole = np.empty((end := sum(map(len, tables)), tables[0].shape[1]))
    while tables:
        end -= len(tables[-1])
        whole[end : end + len(tables[-1])] = tables[-1]
        tables.pop()
    return whole
