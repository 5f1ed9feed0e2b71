"""The search's one kernel, and what it can be asked to do."""

from gaintree.learning.search.code_histogram import list_entries
from gaintree.learning.search.guide_trees import add_trees
from gaintree.learning.search.moves import find_opening, grow, improve, polish, shrink, split
from gaintree.learning.search.new_rows import make_rows
from gaintree.learning.search.search_nodes import copy_test, count_leaves, make_leaf, record_leaves, refit
from gaintree.learning.search.search_state import OPENING, RIVAL, ROOT, Search
from gaintree.learning.search.trend import fit_trend
from gaintree.runtime.kernel import Kernel, helper, kernel

MAKE_ROWS, FIND_OPENING, FIT_TREND, ADD_TREES, LIST_ENTRIES, GROW, SHRINK, RECORD, IMPROVE = range(9)


@helper
def run_task(s: Search) -> int:
    """Returns the number of leaves. `Searcher` puts these steps in order."""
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
    else:
        improve(s)
    make_leaf(s, RIVAL)
    return count_leaves(s, ROOT)


@kernel("searches for a compact tree")
def search(s: Search) -> int:
    return run_task(s)


@kernel("searches for a compact tree", is_whole=True)
def search_in_order(s: Search) -> int:
    return run_task(s)


def kernel_for(is_monotone: bool) -> Kernel:
    """Only those who ask for a monotone tree wait for `order.py` to be compiled."""
    return search_in_order if is_monotone else search
