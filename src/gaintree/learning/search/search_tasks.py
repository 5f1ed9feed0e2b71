"""The search's one kernel, and what it can be asked to do."""

from gaintree.learning.search.guide_trees import add_trees
from gaintree.learning.search.moves import find_opening, grow, look_ahead, move_leaves, polish, shrink, split
from gaintree.learning.search.new_rows import make_rows
from gaintree.learning.search.search_nodes import copy_test, count_leaves, make_leaf, record_leaves, refit
from gaintree.learning.search.search_state import OPENING, ROOT, Search
from gaintree.learning.search.sparse_cells import list_entries
from gaintree.learning.search.trend import fit_trend
from gaintree.runtime.kernel import Kernel, helper, kernel

MAKE_ROWS, FIND_OPENING, FIT_TREND, ADD_TREES, LIST_ENTRIES = range(5)
GROW, SHRINK, RECORD, LOOK_AHEAD, MOVE_LEAVES = range(5, 10)


@helper
def run_task(s: Search) -> int:
    """Returns the number of leaves under `top`. `Searcher` puts these steps in order."""
    if s.task == MAKE_ROWS:
        make_rows(s)
    elif s.task == FIND_OPENING:
        find_opening(s)
    elif s.task == FIT_TREND:
        fit_trend(s)
    elif s.task == ADD_TREES:
        add_trees(s)
    elif s.task == LIST_ENTRIES:
        list_entries(s)
    elif s.task == GROW:
        make_leaf(s, ROOT)
        refit(s, ROOT)
        if s.has_opening:
            copy_test(s, OPENING, ROOT)
            split(s, ROOT)
        grow(s, ROOT, s.size)
    elif s.task == SHRINK:
        shrink(s, ROOT, s.size)
        polish(s, ROOT, s.n_passes)
    elif s.task == RECORD:
        record_leaves(s, ROOT)
    elif s.task == LOOK_AHEAD:
        if count_leaves(s, s.top) > 2:
            look_ahead(s, s.top)
    else:
        move_leaves(s)
    make_leaf(s, s.rival)
    return count_leaves(s, s.top)


@kernel("searches for a compact tree")
def search(s: Search) -> int:
    return run_task(s)


@kernel("searches for a compact tree", is_whole=True)
def search_in_order(s: Search) -> int:
    return run_task(s)


def kernel_for(is_monotone: bool) -> Kernel:
    """Only those who ask for a monotone tree wait for `order.py` to be compiled."""
    return search_in_order if is_monotone else search
