"""What each thread needs of its own to work on a tree that others work on too: scratch, and spare nodes."""

from collections.abc import Iterator
from contextlib import contextmanager

import numpy as np

from gaintree.learning.search.code_histogram import stride_for
from gaintree.learning.search.search_state import MOST_CODES, NO_CHILD, Search

SET_ASIDE = 2
"""The pairs of nodes that a workspace takes for its `rival`, `kept` and `part`."""


def with_workspace(s: Search, free: np.ndarray) -> Search:
    """A state with the same rows and tree. It takes new nodes only from the pairs that start at `free`."""
    n_nodes, width = len(s.child), s.width
    aside, free = free[:SET_ASIDE].tolist(), free[SET_ASIDE:]
    # A pair that was once in use may still name its children.
    s.child[aside[0]] = NO_CHILD
    return s.fork(
        rival=aside[0],
        kept=aside[1],
        part=aside[1] + 1,
        free=np.resize(free, n_nodes // 2),
        n_free=len(free),
        listed=np.empty(n_nodes, np.int64),
        visiting=np.empty(n_nodes, np.int64),
        spare_rows=np.empty(s.n_rows, np.int32),
        spare_sums=np.empty((n_nodes, width)),
        tried=s.tried.copy(),
        offsets=np.empty(s.n_columns, np.int64),
        bins=_aligned_zeros(s.first_bin[-1] * stride_for(width)),
        real_weights=np.zeros(MOST_CODES),
        keys=np.empty(MOST_CODES),
        ranking=np.empty(MOST_CODES, np.int64),
        is_barred=np.zeros(MOST_CODES, np.int64),
        present=np.empty(width, np.int64),
        shares=np.empty(width),
        running=np.empty(2 * width),
    )


@contextmanager
def divided(s: Search, count: int, least_free: int) -> Iterator[list[Search]]:
    """Lend the free nodes to so many workspaces, or to fewer, so that each has `least_free` pairs."""
    count = max(min(count, s.n_free // (least_free + SET_ASIDE)), 1)
    # Sorted, the nodes of two threads seldom share a cache line.
    twins = [with_workspace(s, free) for free in np.array_split(np.sort(s.free[: s.n_free]), count)]
    yield twins.copy()
    free = np.concatenate([np.append(twin.free[: twin.n_free], [twin.rival, twin.kept]) for twin in twins])
    s.free[: len(free)], s.n_free = free, len(free)


def _aligned_zeros(size: int) -> np.ndarray:
    """They start on a cache line, so that no bin lies across two."""
    zeros = np.zeros(size + 8)
    return zeros[-zeros.ctypes.data % 64 // 8 :]
