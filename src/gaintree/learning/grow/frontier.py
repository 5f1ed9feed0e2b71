"""The nodes that wait to be grown, and where their rows are."""

from bisect import bisect_right
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

import numpy as np

from gaintree.learning.kernels.grower_state import (
    COUNT,
    FLOOR,
    GAP_COUNT,
    GAP_START,
    JOB_NODE,
    PLACE,
    START,
    Grower,
)
from gaintree.model.arrays import starts
from gaintree.runtime.memory import passing_array

_OPENED = -1


@dataclass
class Segment:
    """The arrays of which nodes are stretches."""

    rows: np.ndarray
    lists: np.ndarray
    weights: np.ndarray | None
    targets: np.ndarray | None

    @classmethod
    def take_from(cls, s: Grower) -> "Segment":
        """The grower's arrays, which it then no longer keeps alive."""
        segment = cls(s.rows, s.lists, s.weights, s.targets)
        s.rows = s.lists = s.weights = s.targets = None
        s.forget_addresses()
        return segment

    def hand_to(self, s: Grower) -> None:
        s.rows, s.lists, s.weights, s.targets = self.rows, self.lists, self.weights, self.targets
        s.capacity = len(self.rows)

    def copied(self, stretches: list[tuple[int, int]], capacity: int) -> "Segment":
        """These (start, end) stretches, laid end to end in new arrays."""

        def copy(array: Any) -> Any:
            if array is None:
                return None
            result, at = passing_array((*array.shape[:-1], capacity), array.dtype), 0
            for start, end in stretches:
                result[..., at : at + end - start] = array[..., start:end]
                at += end - start
            return result

        return Segment(copy(self.rows), copy(self.lists), copy(self.weights), copy(self.targets))


@dataclass
class Task:
    """Jobs whose rows are in one segment."""

    segment: Segment
    jobs: np.ndarray

    @property
    def sizes(self) -> np.ndarray:
        return self.jobs[:, COUNT] + self.jobs[:, GAP_COUNT]

    @property
    def ends(self) -> np.ndarray:
        """Where each job's rows end. Its gap rows stand before its own."""
        return self.jobs[:, START] + self.jobs[:, COUNT]

    def alone(self) -> "Task":
        """The same jobs, free to write anywhere in a segment that nothing else uses."""
        jobs = self.jobs.copy()
        jobs[:, PLACE] = jobs[:, FLOOR] = np.r_[0, np.maximum.accumulate(self.ends[:-1])]
        return Task(self.segment, jobs)

    def detached(self, room: int = 0) -> "Task":
        """The same jobs in a segment of their own, with room for so many rows if that is more than they have.

        A node that divides its gap rows needs room beyond its own stretch, which a shared segment lacks.
        """
        jobs = self.jobs.copy()
        has_gaps = jobs[:, GAP_COUNT] > 0
        firsts = np.concatenate([jobs[:, START], jobs[has_gaps, GAP_START]]).astype(np.int64)
        counts = np.concatenate([jobs[:, COUNT], jobs[has_gaps, GAP_COUNT]]).astype(np.int64)
        firsts, once, position = np.unique(firsts, return_index=True, return_inverse=True)
        counts = counts[once]
        places = starts(counts)
        jobs[:, START], jobs[has_gaps, GAP_START] = np.split(places[position], [len(jobs)])
        breaks = np.flatnonzero(firsts[1:] != (firsts + counts)[:-1]) + 1
        begins, ends = firsts[np.r_[0, breaks]], (firsts + counts)[np.r_[breaks - 1, -1]]
        segment = self.segment.copied(list(zip(begins, ends, strict=True)), max(int(places[-1]), room))
        return Task(segment, jobs).alone()


class Waiting:
    """The coordinator's nodes by number. Siblings are kept as one task, as there may be very many."""

    def __init__(self, roots: Task) -> None:
        self._firsts: list[int] = []
        self._families: dict[int, Task] = {}
        self._n_left: dict[int, int] = {}
        self._opened: dict[int, Task] = {}
        self.add(0, roots)

    def add(self, first: int, siblings: Task) -> None:
        self._firsts.append(first)
        self._families[first], self._n_left[first] = siblings, len(siblings.jobs)

    def open(self, node: int) -> Task:
        """A node's job, in a segment of its own if it has a share of gap rows. It is kept until closed."""
        if node not in self._opened:
            first = self._first_sibling(node)
            family = self._families[first]
            task = Task(family.segment, family.jobs[[node - first]])
            family.jobs[node - first, JOB_NODE] = _OPENED
            self._n_left[first] -= 1
            if not self._n_left[first]:
                del self._families[first]
            self._opened[node] = self._with_room(task) if task.jobs[0, GAP_COUNT] else task
        return self._opened[node]

    def close(self, node: int) -> Task:
        return self._opened.pop(node)

    def dealt(self, nodes: list[int], n_hands: int) -> Iterator[Task]:
        """Give up all the unopened nodes, each family in up to so many tasks of like size."""
        siblings: dict[int, list[int]] = {}
        for node in nodes:
            first = self._first_sibling(node)
            siblings.setdefault(first, []).append(node - first)
        for first, branches in siblings.items():
            family = self._families.pop(first)
            jobs = family.jobs[branches][np.argsort(-family.sizes[branches], kind="stable")]
            yield from (Task(family.segment, jobs[turn::n_hands]) for turn in range(min(n_hands, len(jobs))))

    def _with_room(self, task: Task) -> Task:
        """The task moves out of its segment or, if it fills most of that, all the others do."""
        if 2 * task.sizes[0] <= len(task.segment.rows):
            return task.detached()
        for other in (*self._families.values(), *self._opened.values()):
            if other.segment is task.segment:
                waits = other.jobs[:, JOB_NODE] != _OPENED
                moved = Task(other.segment, other.jobs[waits]).detached()
                other.segment, other.jobs[waits] = moved.segment, moved.jobs
        return task.alone()

    def _first_sibling(self, node: int) -> int:
        return self._firsts[bisect_right(self._firsts, node) - 1]
