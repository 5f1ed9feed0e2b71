"""Keeping the tree in hand monotone.

Two rows that differ only in a monotone column part at a test of it. So two leaves *face* each other if such a
test parts them and one row could meet the rest of both their rules, and only leaves that do must be in order.
A leaf's *level* is its rate of the event, or its mean, among the table's own rows: what a user will read.
"""

import math

from gaintree.learning.search.search_state import MOST_CODES, NO_CHILD, Search
from gaintree.runtime.kernel import helper, optional_helper

IN_ORDER = -1


@optional_helper
def tally(s: Search, leaf: int) -> None:
    """Set a leaf's `real_sums`."""
    weight, total = 0.0, 0.0
    for at in range(s.start[leaf], s.start[leaf] + s.count[leaf]):
        if s.rows[at] < s.n_real:
            weight += s.weights[s.rows[at]]
            total += s.outcomes[s.rows[at]]
    s.real_sums[2 * leaf], s.real_sums[2 * leaf + 1] = weight, total


@helper
def level_of(s: Search, leaf: int, added: float) -> float:
    """With so many rows of the whole table's level added."""
    return (s.real_sums[2 * leaf + 1] + added * s.usual_level) / max(s.real_sums[2 * leaf] + added, 1e-100)


@helper
def side_of(s: Search, node: int) -> int:
    return (s.rivalled if node == s.rival else node) - s.child[s.parent[node]]


@helper
def admits(s: Search, node: int, column: int, code: int) -> bool:
    """Whether the tests above a node let a row with this code through."""
    for _ in range(s.depth[node]):
        parent = s.parent[node]
        if s.column[parent] == column and s.sides[parent * MOST_CODES + code] != side_of(s, node):
            return False
        node = parent
    return True


@helper
def could_share(s: Search, one: int, other: int, column: int) -> bool:
    """Whether some code of a column is let through to both nodes."""
    code = 0
    while code < s.n_codes[column] and not (admits(s, other, column, code) and admits(s, one, column, code)):
        code += 1
    return code < s.n_codes[column]


@optional_helper
def list_facing(s: Search, leaf: int) -> None:
    """Fill in the leaves that face this one, or that would if it were a leaf."""
    s.n_facing, node = 0, leaf
    for _ in range(s.depth[leaf]):
        side, node = side_of(s, node), s.parent[node]
        column, first = s.column[node], node * MOST_CODES
        # A test that only asks whether the value is missing puts nothing in order.
        if not s.directions[column] or s.sides[first] == s.sides[first + s.n_codes[column] - 2]:
            continue
        s.unseen[0], n_unseen = s.child[node] + 1 - side, 1
        while n_unseen:
            n_unseen -= 1
            other = s.unseen[n_unseen]
            if s.child[other] == NO_CHILD:
                s.facing[s.n_facing], s.facing_across[s.n_facing] = other, column
                s.facing_signs[s.n_facing] = s.directions[column] * (1 if side == s.sides[first] else -1)
                s.n_facing += 1
                continue
            for child in range(s.child[other], s.child[other] + 2):
                s.unseen[n_unseen] = child
                n_unseen += s.column[other] == column or could_share(s, leaf, child, s.column[other])


@optional_helper
def offender(s: Search, n_listed: int) -> int:
    """The lightest `listed` leaf that is out of order, by its rate or its probability, or IN_ORDER."""
    lightest, least = IN_ORDER, math.inf
    for at in range(n_listed):
        leaf = s.listed[at]
        if s.child[leaf] != NO_CHILD or s.real_sums[2 * leaf] >= least:
            continue
        list_facing(s, leaf)
        for turn in range(2 * s.n_facing):
            added, other = s.smoothing * (turn % 2), s.facing[turn // 2]
            if s.facing_signs[turn // 2] * (level_of(s, other, added) - level_of(s, leaf, added)) < 0.0:
                lightest, least = leaf, s.real_sums[2 * leaf]
    return lightest


@optional_helper
def bar_cuts(s: Search, node: int, column: int, n_ranked: int) -> None:
    """Mark the cuts of the ranking that would put a side out of order. `list_facing` must have run."""
    sums, weight, total = s.code_sums, 0.0, 0.0
    for at in range(2 * s.n_codes[column]):
        sums[at] = 0.0
    for place in range(s.start[node], s.start[node] + s.count[node]):
        row = s.rows[place]
        if row < s.n_real:
            at = 2 * s.codes[row * s.n_columns + column]
            sums[at], sums[at + 1] = sums[at] + s.weights[row], sums[at + 1] + s.outcomes[row]
            weight, total = weight + s.weights[row], total + s.outcomes[row]
    for from_the_end in range(2):
        lowest, highest, side_weight, side_total = -math.inf, math.inf, 1e-100, 0.0
        for step in range(n_ranked - 1):
            code = s.ranking[n_ranked - 1 - step if from_the_end else step]
            side_weight, side_total = side_weight + sums[2 * code], side_total + sums[2 * code + 1]
            for turn in range(s.n_facing):
                level, is_above = level_of(s, s.facing[turn], 0.0), s.facing_signs[turn] > 0
                if (level < highest if is_above else level > lowest) and (
                    s.facing_across[turn] == column or admits(s, s.facing[turn], column, code)
                ):
                    lowest, highest = (lowest, level) if is_above else (level, highest)
            is_barred = not lowest <= side_total / side_weight <= highest
            if from_the_end:
                s.is_barred[n_ranked - 2 - step] |= is_barred
            else:
                is_a_threshold = max(code, s.ranking[step + 1]) < s.n_codes[column] - 1
                rise = s.directions[column] * (total * side_weight - side_total * weight)
                s.is_barred[step] = is_barred or (is_a_threshold and rise < 0.0)
