"""The guide: many trees, too many to read, which label new rows for the search to learn from.

No tree of the guide is kept: each adds its answers to the `scores` of every row, real or new, as soon as it
is grown.
"""

import math

from gaintree.learning.search.best_split import find_test
from gaintree.learning.search.new_rows import draw, shuffle_taught
from gaintree.learning.search.search_nodes import (
    add_children,
    add_up,
    copy_test,
    deal_rows,
    divide_rows,
    make_leaf,
)
from gaintree.learning.search.search_state import NO_CHILD, OPENING, ROOT, Search
from gaintree.runtime.kernel import add_floats, helper


@helper
def set_residuals(s: Search, row: int) -> float:
    """Make a row's amounts what the trees so far get wrong. Returns the square of that.

    For classes, scores are log-odds, and the row's weight is that of a Newton step.
    """
    width, shares, first, weight, curvature = s.width, s.shares, row * s.width, s.weights[row], 1.0
    scale = 1.0
    if not s.is_regression:
        total, squares, base = 1.0, 1.0, s.scores[first]
        for slot in range(1, width):
            odds = shares[slot] = math.exp(min(s.scores[first + slot] - base, 30.0))
            total += odds
            squares += odds * odds
        scale, curvature = 1.0 / total, max(1.0 - squares / (total * total), 1e-4)
    else:
        for slot in range(width):
            shares[slot] = s.scores[first + slot]
    s.amounts[first], squares, others = weight * curvature, 0.0, 0.0
    for slot in range(1, width):
        residual = weight * (s.truths[first + slot] - scale * shares[slot])
        s.amounts[first + slot] = residual
        squares += residual * residual
        others += residual
    return 0.5 * (squares + others * others)


@helper
def draw_rows(s: Search) -> None:
    """Give the root a random part of the rows."""
    shuffle_taught(s, s.n_drawn)
    for at in range(s.n_drawn):
        s.rows[at] = s.taught[at]
    s.start[ROOT], s.count[ROOT] = 0, s.n_drawn


@helper
def aim_at_residuals(s: Search) -> None:
    """Make the drawn rows' amounts their residuals, and charge for categories by how noisy those are."""
    squares = 0.0
    for at in range(s.n_drawn):
        squares += set_residuals(s, s.rows[at])
    add_up(s, ROOT)
    for slot in range(1, s.width):
        squares -= s.sums[slot] * s.sums[slot] / s.n_drawn
    s.noise = max(squares, 0.0) / s.sums[0]
    s.category_charge = s.noise / (s.width - 1)


@helper
def is_of_one_class(s: Search, node: int) -> bool:
    if s.is_regression or s.is_boosting:
        return False
    first, others = node * s.width, 0.0
    for slot in range(1, s.width):
        if s.sums[first + slot] == s.sums[first]:
            return True
        others += s.sums[first + slot]
    return others == 0.0


@helper
def choose_test(s: Search, node: int, n_tried: int) -> bool:
    """Whether any test gains. The forest credits its column."""
    gain = 0.0 if is_of_one_class(s, node) else find_test(s, node, n_tried, False, 0.0)
    if gain > 0.0 and not s.is_boosting:
        s.importances[s.column[node]] += gain * gain
    return gain > 0.0


@helper
def grow_at_random(s: Search, takes_opening: bool) -> None:
    """Grow a tree level by level, trying a random few of the columns at each node."""
    s.visiting[0], n_nodes, at = ROOT, 1, 0
    while at < n_nodes and s.n_free:
        node = s.visiting[at]
        at += 1
        if s.depth[node] >= s.guide_depth or s.sums[node * s.width] < 2.0 * s.least_weight:
            continue
        for turn in range(s.n_tried):
            other = turn + draw(s, s.n_columns - turn)
            s.tried[turn], s.tried[other] = s.tried[other], s.tried[turn]
        if node == ROOT and takes_opening:
            copy_test(s, OPENING, ROOT)
        elif not choose_test(s, node, s.n_columns if takes_opening and at < 4 else s.n_tried):
            continue
        add_children(s, node)
        divide_rows(s, node)
        for child in range(s.child[node], s.child[node] + 2):
            add_up(s, child)
            s.visiting[n_nodes] = child
            n_nodes += 1


@helper
def add_answers(s: Search) -> None:
    """Add the tree's answers to the scores. A forest's tree gives none for the rows that it drew."""
    width, steps, scores, count = s.width, s.shares, s.scores, 0
    for row in range(s.n_rows):
        s.rows[count] = row
        count += s.is_boosting or row >= s.n_real or s.weights[row] == 0.0
    for at in range(s.n_taught if s.is_boosting else s.n_drawn, s.n_taught):
        s.rows[count] = s.taught[at]
        count += 1
    s.count[ROOT] = count
    for at in range(deal_rows(s, ROOT)):
        leaf = s.listed[at]
        if s.child[leaf] != NO_CHILD:
            continue
        # An opening may leave a side with none of the rows that were drawn.
        steps[0], weight = 0.0, max(s.sums[leaf * width] + s.ridge, 1e-300)
        for slot in range(1, width):
            steps[slot] = s.rate * s.sums[leaf * width + slot] / weight
            steps[0] -= steps[slot]
        if not s.is_boosting:
            # A forest counts its votes here.
            steps[0] = s.rate
        for place in range(s.start[leaf], s.start[leaf] + s.count[leaf]):
            first = s.rows[place] * width
            for slot in range(0, width - 1, 2):
                add_floats(scores, first + slot, steps, slot, 2)
            if width % 2:
                scores[first + width - 1] += steps[width - 1]


@helper
def add_trees(s: Search) -> None:
    """Boost, or grow a forest, which is the same but for each tree learning the targets afresh."""
    for tree in range(s.n_trees):
        draw_rows(s)
        if s.is_boosting:
            aim_at_residuals(s)
        else:
            add_up(s, ROOT)
        grow_at_random(s, s.has_opening != 0 and tree % 4 != 3)
        add_answers(s)
        make_leaf(s, ROOT)
