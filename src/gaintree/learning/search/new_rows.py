"""Making the new rows that the guide labels.

A small tree has few rows for its lower tests, and follows their noise. New rows give it as many as it needs.
Each lies between a real row and a similar one, so that columns go together as they do in the table, and no
leaf is spent on rows that could not exist.
"""

from gaintree.learning.search.search_state import Search
from gaintree.runtime.kernel import helper

MODULUS = 2**31 - 1
FARTHEST = 0.55
"""Of the way from its own row to the similar one."""
FAR = 160
"""The most that one column adds to the distance between two rows. A number's whole range would add 256."""
WHOLE = 1024
"""Shares, and places in a column's order, are counted in so many parts."""
_NO_PLACE = -1


@helper
def draw(s: Search, count: int) -> int:
    """A random number below `count`, by Park and Miller's generator, which is the same on every machine."""
    s.random = s.random * 48271 % MODULUS
    return s.random * count >> 31


@helper
def shuffle_taught(s: Search, count: int) -> None:
    """Bring a random choice of the rows that are taught to the front."""
    for at in range(count):
        other = at + draw(s, s.n_taught - at)
        s.taught[at], s.taught[other] = s.taught[other], s.taught[at]


@helper
def steps_between(one: int, other: int) -> int:
    """Compiled, a code has no sign until it is passed as an `int`."""
    return abs(one - other)


@helper
def similar_row(s: Search, source: int) -> int:
    n_columns, codes, nearest, least = s.n_columns, s.codes, source, FAR * s.n_columns + 1
    for _ in range(s.n_candidates):
        other, distance = s.taught[draw(s, s.n_taught)], 0
        for column in range(n_columns):
            one, two = codes[source * n_columns + column], codes[other * n_columns + column]
            distance += min(steps_between(one, two) * s.code_lengths[column], FAR)
        if distance < least and other != source:
            nearest, least = other, distance
    return nearest


@helper
def rank_values(s: Search, column: int) -> None:
    """Set `share_below` for each code of a column, among the rows that have a value."""
    below, gap = s.share_below, s.n_codes[column] - 1
    for code in range(gap + 2):
        below[code] = 0.0
    for at in range(s.n_taught):
        below[s.codes[s.taught[at] * s.n_columns + column] + 1] += 1.0
    for code in range(gap):
        below[code + 1] += below[code]
    for code in range(gap + 1):
        below[code] /= max(below[gap], 1.0)


@helper
def place_of(s: Search, code: int, part: int) -> float:
    """In the column's order, `part` of the way through the rows that have this code."""
    return WHOLE * s.share_below[code] + part * (s.share_below[code + 1] - s.share_below[code])


@helper
def blend_column(s: Search, column: int) -> int:
    """Give each new row the cell of one of its two rows or, for a number, a place between theirs.

    Places are kept in `rows`, which no tree is using yet. Returns how many there are.
    """
    n_columns, codes, gap, n_placed, turn = s.n_columns, s.codes, s.n_codes[column] - 1, 0, 0
    for row in range(s.n_real, s.n_rows):
        own, other = codes[s.taught[turn] * n_columns + column], codes[s.similar[row] * n_columns + column]
        turn = turn + 1 if turn + 1 < s.n_taught else 0
        dice, way = draw(s, WHOLE * WHOLE), s.ways[row]
        if s.is_nominal[column] or max(own, other) == gap:
            own = other = other if dice % WHOLE < way else own
        if s.is_nominal[column] or own == gap:
            codes[row * n_columns + column], s.rows[row] = own, _NO_PLACE
        else:
            start, end = place_of(s, own, dice % WHOLE), place_of(s, other, dice // WHOLE)
            s.rows[row] = min(int(start + (end - start) * way / WHOLE), WHOLE - 1)
            s.at_place[s.rows[row]] += 1
            n_placed += 1
    return n_placed


@helper
def give_values(s: Search, column: int, n_placed: int) -> None:
    """Turn places into codes, so that each code is as common as it is among the real rows.

    Blending alone draws numbers towards the middle, and a column would seem to matter less than it does.
    """
    n_before, code = 0, 0
    for place in range(WHOLE):
        n_here = s.at_place[place]
        while s.share_below[code + 1] * n_placed < n_before + 0.5 * n_here:
            code += 1
        s.at_place[place] = code
        n_before += n_here
    for row in range(s.n_real, s.n_rows):
        if s.rows[row] != _NO_PLACE:
            s.codes[row * s.n_columns + column] = s.at_place[s.rows[row]]


@helper
def make_rows(s: Search) -> None:
    """Move each real row in turn a part of the way to a similar one."""
    # There may be fewer new rows than real ones, and a table is often sorted.
    shuffle_taught(s, s.n_taught)
    for row in range(s.n_real, s.n_rows):
        s.similar[row] = similar_row(s, s.taught[(row - s.n_real) % s.n_taught])
        s.ways[row] = draw(s, int(FARTHEST * WHOLE))
    for column in range(s.n_columns):
        rank_values(s, column)
        for place in range(WHOLE):
            s.at_place[place] = 0
        n_placed = blend_column(s, column)
        if n_placed:
            give_values(s, column, n_placed)
