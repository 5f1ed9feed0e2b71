"""The moves of the search: grow, remove a leaf, retest a node, and rebuild a subtree from another test.

Each takes a subtree that is fitted to its rows, and leaves it so.
"""

import math

from gaintree.learning.search.best_split import find_test, halve
from gaintree.learning.search.objective import set_prices
from gaintree.learning.search.order import IN_ORDER, offender
from gaintree.learning.search.search_nodes import (
    add_children,
    add_row,
    copy_test,
    count_leaves,
    leaf_reached,
    list_nodes,
    make_leaf,
    move_subtree,
    refit,
    subtree_loss,
)
from gaintree.learning.search.search_state import (
    FORBIDDEN,
    NO_CHILD,
    NOTHING,
    OPENING,
    ROOT,
    Search,
)
from gaintree.runtime.kernel import helper, optional_helper

_UNKNOWN = -1.0
_WORTH_ANOTHER_PASS = 0.5
_WORTH_POLISHING = 0.015
"""A rival that trails by more than this share of what the subtree saves seldom catches up."""


@helper
def split(s: Search, leaf: int) -> bool:
    """Split a leaf by the test that it holds, unless that breaks a constraint."""
    add_children(s, leaf)
    if refit(s, leaf) < 0.5 * FORBIDDEN:
        return True
    make_leaf(s, leaf)
    return False


@helper
def grow(s: Search, top: int, size: int) -> None:
    """Split the leaf that gains most, until there are `size` leaves or none gains."""
    nodes = s.visiting
    n_nodes = list_nodes(s, top, nodes)
    for at in range(n_nodes):
        s.gain[nodes[at]] = _UNKNOWN if s.child[nodes[at]] == NO_CHILD else 0.0
    while n_nodes < 2 * size - 1:
        best = top
        for at in range(n_nodes):
            node = nodes[at]
            if s.gain[node] == _UNKNOWN:
                may_split = s.depth[node] < s.max_depth
                s.gain[node] = find_test(s, node, s.n_searched, False, 0.0) if may_split else 0.0
            if s.gain[node] > s.gain[best]:
                best = node
        if s.gain[best] <= 0.0:
            return
        s.gain[best] = 0.0
        if split(s, best):
            for child in range(s.child[best], s.child[best] + 2):
                nodes[n_nodes], s.gain[child] = child, _UNKNOWN
                n_nodes += 1
            s.polished_at[best] = subtree_loss(s, best)


@helper
def sibling_of(s: Search, node: int) -> int:
    return 2 * s.child[s.parent[node]] + 1 - node


@helper
def worth_of(s: Search, leaf: int) -> float:
    """How much the loss would rise if a leaf went, and its rows went down its sibling instead."""
    sibling, width, moved = sibling_of(s, leaf), s.width, s.spare_sums
    n_nodes = list_nodes(s, sibling, s.listed)
    for at in range(n_nodes):
        for slot in range(width):
            there = s.listed[at] * width + slot
            moved[there] = s.sums[there] + (s.sums[leaf * width + slot] if n_nodes == 1 else 0.0)
    for place in range(s.start[leaf], s.start[leaf] + (s.count[leaf] if n_nodes > 1 else 0)):
        add_row(s, s.rows[place], moved, leaf_reached(s, sibling, s.rows[place]) * width)
    rise = -s.loss[leaf] - s.charge[s.parent[leaf]]
    for at in range(n_nodes):
        node = s.listed[at]
        if s.child[node] == NO_CHILD:
            rise += set_prices(s, moved, node * width, s.part) - s.loss[node]
    return rise


@helper
def remove_leaf(s: Search, leaf: int) -> None:
    """Its sibling takes its parent's place."""
    parent = s.parent[leaf]
    move_subtree(s, sibling_of(s, leaf), parent)
    refit(s, parent)
    s.gain[parent] = -math.inf


@optional_helper
def restore_order(s: Search, top: int) -> None:
    """The rows of a leaf that went may have put others out of order. Those go too, if they can."""
    leaf = offender(s, list_nodes(s, top, s.listed))
    while leaf != IN_ORDER and leaf != top:
        remove_leaf(s, leaf)
        leaf = offender(s, list_nodes(s, top, s.listed))


@helper
def shrink(s: Search, top: int, size: int) -> None:
    """Remove the leaf that is worth least, until there are `size`."""
    nodes = s.visiting
    for at in range(list_nodes(s, top, nodes)):
        s.gain[nodes[at]] = -math.inf
    while count_leaves(s, top) > size:
        # A removal changes the worth of few other leaves, so only the least is worked out again.
        n_nodes, least, checked = list_nodes(s, top, nodes), top, -1
        while least != checked:
            checked, lowest = least, math.inf
            if checked != top:
                s.gain[checked] = worth_of(s, checked)
            for at in range(n_nodes):
                if s.child[nodes[at]] == NO_CHILD and s.gain[nodes[at]] < lowest:
                    least, lowest = nodes[at], s.gain[nodes[at]]
        remove_leaf(s, least)
        if s.is_monotone:
            restore_order(s, top)
    if s.is_monotone:
        grow(s, top, size)


@helper
def saving_of(s: Search, row: int, leaf: int, other: int) -> float:
    """How much less a row loses in one leaf than in another."""
    prices, first, here, there = s.prices, row * s.width, leaf * s.width, other * s.width
    saved = s.amounts[first] * (prices[there] - prices[here])
    if s.width == 2 or row < s.n_labelled:
        slot = 1 if s.width == 2 else max(s.labels[row], 1)
        return saved + s.amounts[first + slot] * (prices[there + slot] - prices[here + slot])
    for slot in range(1, s.width):
        saved += s.amounts[first + slot] * (prices[there + slot] - prices[here + slot])
    return saved


@helper
def weigh_sides(s: Search, node: int) -> float:
    """Fill `differences` for a node's rows, and `part` with their sums. Returns the score of its own test."""
    width, amounts, child = s.width, s.amounts, s.child[node]
    weight, total, score = 0.0, 0.0, 0.0
    for side in range(2):
        for at in range(list_nodes(s, child + side, s.listed)):
            leaf = s.listed[at]
            for place in range(s.start[leaf], s.start[leaf] + s.count[leaf] * (s.child[leaf] == NO_CHILD)):
                row = s.rows[place]
                saved = saving_of(s, row, leaf, leaf_reached(s, child + 1 - side, row))
                difference = saved if side else -saved
                s.differences[2 * row], s.differences[2 * row + 1] = amounts[row * width], difference
                weight += amounts[row * width]
                total += difference
                score += 0.5 * saved
    s.sums[s.part * width], s.sums[s.part * width + 1] = weight, total
    return score - s.charge[node]


@helper
def retest(s: Search, node: int) -> None:
    """Keep a node's two subtrees, and find the test that best sends each row to the one that suits it."""
    score = weigh_sides(s, node)
    copy_test(s, node, s.kept)
    if find_test(s, node, s.n_searched, True, score) > score:
        before = subtree_loss(s, node) - s.charge[node] + s.charge[s.kept]
        if refit(s, node) > before:
            copy_test(s, s.kept, node)
            refit(s, node)


@helper
def resplit(s: Search, node: int) -> None:
    """Give a node with two leaves its best split, which unlike a retest may change what they answer."""
    before, child, width = subtree_loss(s, node), s.child[node], s.width
    for slot in range(width):
        s.sums[node * width + slot] = s.sums[child * width + slot] + s.sums[(child + 1) * width + slot]
    s.loss[node] = set_prices(s, s.sums, node * width, node)
    copy_test(s, node, s.kept)
    gain = s.loss[node] - before
    if find_test(s, node, s.n_searched, False, gain) > gain and refit(s, node) > before:
        copy_test(s, s.kept, node)
        refit(s, node)


@helper
def polish(s: Search, top: int, most_passes: int) -> float:
    """Retest every node from the top down, until that gains little. Returns the loss."""
    loss, n_nodes = subtree_loss(s, top), list_nodes(s, top, s.visiting)
    for _ in range(most_passes):
        for at in range(n_nodes):
            node = s.visiting[at]
            before = subtree_loss(s, node)
            if s.child[node] == NO_CHILD or before == s.polished_at[node]:
                continue
            if count_leaves(s, node) == 2:
                resplit(s, node)
            else:
                retest(s, node)
            s.polished_at[node] = before
        before, loss = loss, subtree_loss(s, top)
        if before - loss < _WORTH_ANOTHER_PASS:
            break
    return loss


@helper
def begin_rival(s: Search, node: int) -> None:
    """Make the rival a leaf with a node's rows."""
    make_leaf(s, s.rival)
    s.start[s.rival], s.count[s.rival], s.depth[s.rival] = s.start[node], s.count[node], s.depth[node]
    s.parent[s.rival], s.rivalled = s.parent[node], node
    # What the last rival left here depends on which thread had which node.
    s.polished_at[s.rival] = math.inf
    refit(s, s.rival)


@helper
def challenge(s: Search, node: int, loss: float) -> float:
    """Build a subtree of a node's size on the rival's test, and keep the better. Returns its loss."""
    size, saving = count_leaves(s, node), s.loss[s.rival] - loss
    if split(s, s.rival):
        # Growing past the size finds splits that pay only through those below them.
        grow(s, s.rival, size + 1 + size // 3)
        shrink(s, s.rival, size)
        unpolished = subtree_loss(s, s.rival)
        if unpolished > loss + _WORTH_POLISHING * saving:
            return loss
        rival_loss = polish(s, s.rival, 1)
        # A second pass seldom gains as much as the first.
        if 2.0 * rival_loss - unpolished < loss:
            rival_loss = polish(s, s.rival, s.n_passes - 1)
        if rival_loss < loss - NOTHING and not (s.is_monotone and refit(s, s.rival) > 0.5 * FORBIDDEN):
            move_subtree(s, s.rival, node)
            return rival_loss
    return loss


@helper
def look_ahead(s: Search, node: int) -> None:
    """Challenge a subtree with its children's tests, and with the best splits of the next best columns."""
    loss, n_tried = subtree_loss(s, node), s.n_searched
    for side in range(2):
        child = s.child[node] + side
        if s.child[child] != NO_CHILD:
            begin_rival(s, node)
            copy_test(s, child, s.rival)
            loss = challenge(s, node, loss)
    for rank in range(min(1 + s.n_rivals, s.n_searched)):
        begin_rival(s, node)
        if find_test(s, s.rival, n_tried, False, 0.0) <= 0.0:
            break
        n_tried -= 1
        for turn in range(n_tried):
            if s.tried[turn] == s.column[s.rival]:
                s.tried[turn], s.tried[n_tried] = s.tried[n_tried], s.tried[turn]
        # The very best is how the subtree was first grown, and would only give it again.
        if rank:
            loss = challenge(s, node, loss)
    refit(s, node)


@helper
def move_leaves(s: Search) -> None:
    """Let leaves go to where they are worth more. A rival cannot do so, as it keeps its subtree's size."""
    grow(s, ROOT, s.size + 1 + s.size // 4)
    shrink(s, ROOT, s.size)
    polish(s, ROOT, s.n_passes)


@helper
def two_level_gain(s: Search) -> float:
    """What the rival's test saves, with the best split of each side."""
    gain = s.loss[s.rival]
    if not split(s, s.rival):
        return 0.0
    for child in range(s.child[s.rival], s.child[s.rival] + 2):
        gain += find_test(s, child, s.n_columns, False, 0.0) - s.loss[child]
    return gain


@helper
def find_opening(s: Search) -> None:
    """Seek a first test that gains nothing itself but much with the next, as in the parity of two columns.

    Columns are halved in turn. The best is kept in OPENING, if it far outdoes the greedy test.
    """
    begin_rival(s, ROOT)
    greedy = two_level_gain(s) if find_test(s, s.rival, s.n_columns, False, 0.0) > 0.0 else 0.0
    best = 1.5 * greedy
    for turn in range(s.n_halved):
        begin_rival(s, ROOT)
        halve(s, s.rival, s.tried[turn])
        gain = two_level_gain(s)
        if gain > best + NOTHING:
            best, s.has_opening = gain, True
            copy_test(s, s.rival, OPENING)
