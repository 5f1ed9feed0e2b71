"""Histograms that are kept for a waiting job, so that the larger child of a split need not be summed.

Its histogram is its parent's less its sibling's. That is exact only for whole numbers, so it is done only
for classes at a plain node. There is a *shelf* for each of the lowest positions in the stack of jobs.
"""

from gaintree.learning.kernels.grower_state import COUNT, JOB, JOB_NODE, START, Grower
from gaintree.learning.kernels.histogram import fill_bins
from gaintree.learning.kernels.node_totals import copy_floats
from gaintree.runtime.kernel import helper


@helper
def has_shelf(s: Grower, shelf: int) -> bool:
    """Whether the node in hand may use one. If it lacks a class, its sums are laid out differently."""
    return shelf < s.n_shelves and s.plain != 0 and s.width == s.n_classes


@helper
def fill_or_fetch_bins(s: Grower) -> None:
    """Fill this thread's histograms for the node in hand, and leave a copy on its shelf if that may pay."""
    shelf, size = s.n_jobs, s.shelf_size
    if has_shelf(s, shelf) and s.shelf_owners[shelf] == s.node:
        copy_floats(s.shelves, shelf * size, s.bins, 0, size)
        return
    fill_bins(s, s.first_binned, s.last_binned, False)
    if has_shelf(s, shelf) and s.count * s.n_binned > size:
        copy_floats(s.bins, 0, s.shelves, shelf * size, size)
        s.shelf_owners[shelf] = s.node


@helper
def hand_down_bins(s: Grower) -> None:
    """Divide the node's kept histograms between the two jobs just pushed. The node is then out of hand."""
    shelf, size, shelves, bins = s.n_jobs - s.n_branches, s.shelf_size, s.shelves, s.bins
    if s.n_branches > 2 or not has_shelf(s, shelf + 1) or s.shelf_owners[shelf] != s.node:
        return
    larger, smaller = shelf * JOB, (shelf + 1) * JOB
    n_larger = s.jobs[larger + COUNT]
    if n_larger + s.jobs[smaller + COUNT] < s.count or n_larger * s.n_binned <= size:
        return
    s.start, s.count = int(s.jobs[smaller + START]), int(s.jobs[smaller + COUNT])
    fill_bins(s, s.first_binned, s.last_binned, False)
    for at in range(size):
        shelves[shelf * size + at] -= bins[at]
        shelves[(shelf + 1) * size + at], bins[at] = bins[at], 0.0
    s.shelf_owners[shelf] = int(s.jobs[larger + JOB_NODE])
    s.shelf_owners[shelf + 1] = int(s.jobs[smaller + JOB_NODE])
