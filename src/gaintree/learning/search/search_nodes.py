"""The nodes of the tree in hand: their rows, their sums and their loss."""

from gaintree.learning.search.objective import set_prices
from gaintree.learning.search.order import IN_ORDER, offender, tally
from gaintree.learning.search.search_state import FORBIDDEN, MOST_CODES, NO_CHILD, Search
from gaintree.runtime.kernel import Floats, Ints, helper


@helper
def list_nodes(s: Search, top: int, nodes: Ints) -> int:
    """Put a subtree's nodes in `nodes`, parents first. Returns how many there are."""
    nodes[0], n_nodes, at = top, 1, 0
    while at < n_nodes:
        child = s.child[nodes[at]]
        if child != NO_CHILD:
            nodes[n_nodes], nodes[n_nodes + 1] = child, child + 1
            n_nodes += 2
        at += 1
    return n_nodes


@helper
def count_leaves(s: Search, top: int) -> int:
    return (list_nodes(s, top, s.listed) + 1) // 2


@helper
def leaf_reached(s: Search, node: int, row: int) -> int:
    child, first = s.child[node], row * s.n_columns
    while child != NO_CHILD:
        node = child + s.sides[node * MOST_CODES + s.codes[first + s.column[node]]]
        child = s.child[node]
    return node


@helper
def copy_test(s: Search, source: int, target: int) -> None:
    s.column[target], s.charge[target] = s.column[source], s.charge[source]
    for code in range(s.n_codes[s.column[source]]):
        s.sides[target * MOST_CODES + code] = s.sides[source * MOST_CODES + code]


@helper
def add_children(s: Search, node: int) -> None:
    s.n_free -= 1
    child = s.child[node] = s.free[s.n_free]
    s.child[child] = s.child[child + 1] = NO_CHILD


@helper
def make_leaf(s: Search, top: int) -> None:
    for at in range(1, list_nodes(s, top, s.listed), 2):
        s.free[s.n_free] = s.listed[at]
        s.n_free += 1
    s.child[top] = NO_CHILD


@helper
def move_subtree(s: Search, source: int, target: int) -> None:
    """Put one subtree in the place of another, which may hold it. Its rows are yet to be dealt."""
    child, s.child[source] = s.child[source], NO_CHILD
    copy_test(s, source, target)
    make_leaf(s, target)
    s.child[target] = child


@helper
def divide_rows(s: Search, node: int) -> None:
    """Hand a node's rows to its children. Each row is written to both sides, so that nothing is guessed."""
    rows, spare, codes, sides, n_columns = s.rows, s.spare_rows, s.codes, s.sides, s.n_columns
    start, column, first_side, child = s.start[node], s.column[node], node * MOST_CODES, s.child[node]
    end, n_second = start, 0
    for at in range(start, start + s.count[node]):
        row = rows[at]
        side = sides[first_side + codes[row * n_columns + column]]
        rows[end] = spare[n_second] = row
        end += 1 - side
        n_second += side
    for at in range(n_second):
        rows[end + at] = spare[at]
    s.start[child], s.count[child], s.start[child + 1], s.count[child + 1] = start, end - start, end, n_second
    s.depth[child] = s.depth[child + 1] = s.depth[node] + 1
    s.parent[child] = s.parent[child + 1] = node


@helper
def deal_rows(s: Search, top: int) -> int:
    """Send a node's rows down to its leaves. Returns how many nodes that leaves in `listed`."""
    n_nodes = list_nodes(s, top, s.listed)
    for at in range(n_nodes):
        if s.child[s.listed[at]] != NO_CHILD:
            divide_rows(s, s.listed[at])
    return n_nodes


@helper
def add_row(s: Search, row: int, sums: Floats, at: int) -> None:
    first = row * s.width
    if row < s.n_labelled:
        sums[at] += s.amounts[first]
        sums[at + s.labels[row]] += s.amounts[first] if s.labels[row] else 0.0
    else:
        for slot in range(s.width):
            sums[at + slot] += s.amounts[first + slot]


@helper
def add_up(s: Search, node: int) -> None:
    """Sum the amounts of a node's rows."""
    width, amounts, rows, start = s.width, s.amounts, s.rows, s.start[node]
    if width == 2:
        first, second = 0.0, 0.0
        for at in range(start, start + s.count[node]):
            first += amounts[2 * rows[at]]
            second += amounts[2 * rows[at] + 1]
        s.sums[2 * node], s.sums[2 * node + 1] = first, second
        return
    for slot in range(width):
        s.sums[node * width + slot] = 0.0
    for at in range(start, start + s.count[node]):
        add_row(s, rows[at], s.sums, node * width)


@helper
def is_allowed(s: Search, leaf: int) -> bool:
    """Whether a leaf keeps the constraints that concern it alone. `refit` checks every move by this."""
    real_weight, n_real = 0.0, 0
    for at in range(s.start[leaf], s.start[leaf] + s.count[leaf]):
        if s.rows[at] < s.n_real:
            real_weight += s.amounts[s.rows[at] * s.width]
            n_real += 1
            if real_weight >= s.min_leaf and n_real >= s.fewest_real:
                return s.depth[leaf] <= s.max_depth
    return False


@helper
def refit(s: Search, top: int) -> float:
    """Deal a node's rows, and fit the leaves to them. Returns the subtree's loss, with its tests' charges."""
    total, n_nodes = 0.0, deal_rows(s, top)
    for at in range(n_nodes):
        node = s.listed[at]
        if s.child[node] == NO_CHILD:
            add_up(s, node)
            if s.is_monotone:
                tally(s, node)
            s.loss[node] = set_prices(s, s.sums, node * s.width, node)
            total += s.loss[node] if is_allowed(s, node) else FORBIDDEN
        else:
            total += s.charge[node]
    return total + FORBIDDEN if s.is_monotone and offender(s, n_nodes) != IN_ORDER else total


@helper
def subtree_loss(s: Search, top: int) -> float:
    """What `refit` would return, for a subtree that is already fitted."""
    total = 0.0
    for at in range(list_nodes(s, top, s.listed)):
        node = s.listed[at]
        total += s.loss[node] if s.child[node] == NO_CHILD else s.charge[node]
    return total


@helper
def record_leaves(s: Search, top: int) -> None:
    """Fill in the `LeafRecords`. Leaves are numbered in the order of `list_nodes`."""
    width, numbers, n_leaves = s.width, s.visiting, 0
    for at in range(list_nodes(s, top, s.listed)):
        leaf = s.listed[at]
        if s.child[leaf] != NO_CHILD:
            continue
        for place in range(s.start[leaf], s.start[leaf] + s.count[leaf]):
            row = s.rows[place]
            if row < s.n_real:
                slot = 1 if s.is_regression else s.labels[row]
                s.leaf_sums[n_leaves * width] += s.weights[row]
                if slot:
                    s.leaf_sums[n_leaves * width + slot] += s.weights[row] * s.truths[row * width + slot]
        set_prices(s, s.leaf_sums, n_leaves * width, s.part)
        for slot in range(width):
            s.leaf_prices[n_leaves * width + slot] = s.prices[s.part * width + slot]
        numbers[leaf] = n_leaves
        n_leaves += 1
    for at in range(s.n_held):
        s.leaf_of_held[at] = numbers[leaf_reached(s, top, s.held[at])]
