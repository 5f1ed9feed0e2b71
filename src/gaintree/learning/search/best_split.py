"""The best test at a node, from a histogram of its rows.

Each column's codes are put in a row (`ranking`), and a test cuts that row in two. A number's bins keep their
order, with the gap at one end and then at the other. Categories are ranked by their mean.
"""

from gaintree.learning.kernels.level_bounds import MONOTONE_HANDICAP
from gaintree.learning.kernels.sorts import sort_pairs
from gaintree.learning.search.code_histogram import bin_at, fill_histogram
from gaintree.learning.search.objective import set_prices
from gaintree.learning.search.order import bar_cuts, list_facing
from gaintree.learning.search.search_state import MOST_CODES, NOTHING, Search
from gaintree.model.impurity import square_purity
from gaintree.runtime.kernel import helper

_FREE_CATEGORIES = 3
"""So few categories offer no more choice than a threshold does, and are not charged."""


@helper
def most_varied_slot(s: Search, column: int, n_ranked: int, width: int, node: int) -> int:
    """The class whose share differs most between a column's categories."""
    best, widest = 1, 0.0
    for slot in range(1, width if width > 2 else 0):
        spread = -square_purity(s.sums[node * width + slot] ** 2, s.sums[node * width])
        for rank in range(n_ranked):
            at = bin_at(s, column, s.ranking[rank])
            spread += square_purity(s.bins[at + slot] ** 2, s.bins[at])
        if spread > widest:
            best, widest = slot, spread
    return best


@helper
def rank_codes(s: Search, node: int, column: int, width: int) -> int:
    """Put in `ranking` the codes that the node's rows have. Returns how many there are."""
    bins, ranking, n_ranked = s.bins, s.ranking, 0
    for code in range(s.n_codes[column]):
        ranking[n_ranked] = code
        n_ranked += bins[bin_at(s, column, code)] > 0.0
    if s.is_nominal[column] and n_ranked > 2:
        slot = most_varied_slot(s, column, n_ranked, width, node)
        for rank in range(n_ranked):
            at = bin_at(s, column, ranking[rank])
            s.keys[rank] = bins[at + slot] / bins[at]
        sort_pairs(s.keys, ranking, n_ranked)
    if s.min_leaf > 0.0:
        for code in range(s.n_codes[column]):
            s.real_weights[code] = 0.0
        for place in range(s.start[node], s.start[node] + s.count[node]):
            row = s.rows[place]
            if row < s.n_real:
                s.real_weights[s.codes[row * s.n_columns + column]] += s.amounts[row * s.width]
    return n_ranked


@helper
def codes_needed(s: Search, column: int, rank: int, step: int, n_ranked: int) -> int:
    """How many codes, from one end of the ranking, make a side that is large enough."""
    weight, real_weight, n_taken = 0.0, 0.0, 0
    while n_taken < n_ranked and (n_taken == 0 or weight < s.least_weight or real_weight < s.min_leaf):
        code = s.ranking[rank + step * n_taken]
        weight += s.bins[bin_at(s, column, code)]
        real_weight += s.real_weights[code]
        n_taken += 1
    return n_taken


@helper
def list_present(s: Search, node: int, width: int) -> None:
    """A node low in the tree has few of many classes. In boosting a sum of 0 proves nothing."""
    s.n_present = 0
    for slot in range(2, width):
        s.present[s.n_present] = slot
        s.n_present += s.sums[node * width + slot] != 0.0 or (s.is_boosting and s.is_guiding)


@helper
def best_cut(s: Search, node: int, column: int, n_ranked: int, is_retest: bool) -> float:
    """Set `cut` to the best number of ranked codes for one side, or to 0. Returns its score.

    A split scores its fall in squared error, summed over the classes: Gini, for real rows. In a retest the
    histogram holds `differences`, and a cut is as good as the sums of its two sides are far apart.
    """
    bins, ranking, running, best, cut = s.bins, s.ranking, s.running, 0.0, 0
    first_cut = codes_needed(s, column, 0, 1, n_ranked)
    last_cut = n_ranked - codes_needed(s, column, n_ranked - 1, -1, n_ranked)
    totals = (s.part if is_retest else node) * s.width
    total, left, away = s.sums[totals], 0.0, -0.5 * s.sums[totals + 1] if is_retest else 0.0
    mean = 0.0 if is_retest else s.sums[totals + 1] / total
    present, n_present = s.present, s.n_present
    for turn in range(n_present):
        running[turn], s.shares[turn] = 0.0, s.sums[totals + present[turn]] / total
    for rank in range(last_cut):
        at = bin_at(s, column, ranking[rank])
        weight = bins[at]
        left += weight
        away += bins[at + 1] - mean * weight
        # The first class has no slot. It is as far below its share as the others together are above theirs.
        squares, others = away * away, away
        for turn in range(n_present):
            lead = running[turn] = running[turn] + (bins[at + present[turn]] - s.shares[turn] * weight)
            squares += lead * lead
            others += lead
        squares += others * others
        score = abs(away) if is_retest else square_purity(0.5 * squares * total, left * (total - left))
        if score <= best or rank + 1 < first_cut or (not is_retest and s.is_barred[rank]):
            continue
        if min(left, total - left) >= s.small_weight or score > s.outlier_loss:
            best, cut = score, rank + 1
    s.cut = cut
    return best


@helper
def gain_of_cut(s: Search, node: int, column: int) -> float:
    """What the cut saves by the objective itself, which is too slow to work out for every cut."""
    width, running = s.width, s.running
    for slot in range(width):
        total = 0.0
        for rank in range(s.cut if s.sums[node * width + slot] else 0):
            total += s.bins[bin_at(s, column, s.ranking[rank]) + slot]
        running[slot], running[width + slot] = total, s.sums[node * width + slot] - total
    return s.loss[node] - set_prices(s, running, 0, s.part) - set_prices(s, running, width, s.part)


@helper
def write_test(s: Search, node: int, column: int, n_ranked: int, is_retest: bool) -> None:
    """Make the cut the node's test. Codes that no row here has go with the heavier side, or the nearer."""
    ranking, first, gap, cut = s.ranking, node * MOST_CODES, s.n_codes[column] - 1, s.cut
    lead, difference = 0.0, 0.0
    for rank in range(n_ranked):
        at, sign = bin_at(s, column, ranking[rank]), 1.0 if rank < cut else -1.0
        lead += sign * s.bins[at]
        difference += sign * s.bins[at + 1]
    low = int(is_retest and difference > 0.0)
    heavier = low if lead >= 0.0 else 1 - low
    last_low = (ranking[cut - 1] + ranking[cut] - 1) // 2
    if ranking[cut] == gap or ranking[cut - 1] == gap:
        last_low = gap if ranking[cut] == gap else -1
    for code in range(gap + 1):
        is_placed = code < gap and not s.is_nominal[column]
        s.sides[first + code] = heavier if not is_placed else low if code <= last_low else 1 - low
    for rank in range(n_ranked):
        s.sides[first + ranking[rank]] = low if rank < cut else 1 - low
    s.column[node] = column


@helper
def find_test(s: Search, node: int, n_tried: int, is_retest: bool, to_beat: float) -> float:
    """Give a node its best test on the first columns of `tried`, if that scores more than `to_beat`.

    Returns the score, after the test's charge. The node's children, if it has any, stay as they are.
    """
    width, best = 2 if is_retest else s.width, to_beat
    fill_histogram(s, node, n_tried, is_retest)
    list_present(s, node, width)
    is_bound = s.is_monotone and not is_retest
    if is_bound:
        list_facing(s, node)
    for turn in range(n_tried):
        column = turn if n_tried == s.n_columns else s.tried[turn]
        n_ranked = rank_codes(s, node, column, width)
        if n_ranked < 2:
            continue
        is_nominal, gap = s.is_nominal[column], s.n_codes[column] - 1
        charge = s.category_charge * max(n_ranked - _FREE_CATEGORIES, 0) if is_nominal else 0.0
        for gap_is_first in range(2 if not is_nominal and s.ranking[n_ranked - 1] == gap else 1):
            if gap_is_first:
                for rank in range(n_ranked - 1, 0, -1):
                    s.ranking[rank] = s.ranking[rank - 1]
                s.ranking[0] = gap
            if is_bound:
                bar_cuts(s, node, column, n_ranked)
            score = best_cut(s, node, column, n_ranked, is_retest)
            if s.cut and not (is_retest or s.is_regression or s.is_guiding):
                score = gain_of_cut(s, node, column)
            if is_bound and s.directions[column]:
                score *= 1.0 - MONOTONE_HANDICAP
            if s.cut and score - charge > best + NOTHING:
                best, s.charge[node] = score - charge, charge
                write_test(s, node, column, n_ranked, is_retest)
    return best


@helper
def halve(s: Search, node: int, column: int) -> None:
    """Give a node the test on a column that divides its rows most evenly."""
    for code in range(s.n_codes[column]):
        s.keys[code] = 0.0
    for place in range(s.start[node], s.start[node] + s.count[node]):
        s.keys[s.codes[s.rows[place] * s.n_columns + column]] += 1.0
    below = 0.0
    for code in range(s.n_codes[column]):
        s.sides[node * MOST_CODES + code] = int(2.0 * below + s.keys[code] > s.count[node])
        below += s.keys[code]
    s.column[node], s.charge[node] = column, 0.0
