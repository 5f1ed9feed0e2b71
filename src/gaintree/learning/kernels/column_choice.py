"""Scoring each column at a node, and choosing among them."""

import math

from gaintree.learning.kernels.category_splits import multiway_gain, search_subsets
from gaintree.learning.kernels.grower_state import (
    ALIKE,
    BELOW_MEAN,
    BOOK_SCORE,
    COMPARED,
    EPSILON,
    FOUND,
    GAIN,
    GAINS_NOTHING,
    HANDICAP,
    KEY,
    MANY_VALUED,
    MAX_LEAVES,
    MERIT,
    METHOD,
    MIN_LEAF,
    NO_FLOOR,
    NO_GAIN,
    ONE_VALUE,
    PENALTY,
    SPLIT_INFO,
    STANDING,
    TOO_SMALL,
    TOO_WIDE,
    Grower,
)
from gaintree.learning.kernels.histogram import known_count, sum_bins, sum_list
from gaintree.learning.kernels.kept_bins import fill_or_fetch_bins
from gaintree.learning.kernels.level_bounds import MONOTONE_HANDICAP, is_within_bounds, level_of
from gaintree.learning.kernels.scorer import impurity_after, is_allowed, margin, offer, purity, weight_log
from gaintree.learning.kernels.thresholds import count_list_cuts, search_thresholds
from gaintree.model.records import MULTIWAY
from gaintree.runtime.kernel import helper

_LARGEST_LEAST_SIDE = 25.0
_MEAN_GAIN_SLACK = 0.001
_TIED_RATIOS = 1e-12


@helper
def total_known(s: Grower, n_sums: int, accumulate: bool) -> None:
    """Total the table of sums, leaving running totals in it if asked."""
    width, sums, known, weight = s.width, s.sums, s.known_sum, 0.0
    s.sum_weights[0], s.block_ends[0] = 0.0, 0
    for slot in range(width):
        total = 0.0
        for row in range(1, n_sums + 1):
            total += sums[row * width + slot]
            if accumulate:
                sums[row * width + slot] = total
        known[slot] = total
    for row in range(1, n_sums + 1):
        weight += s.sum_weights[row]
        if accumulate:
            s.sum_weights[row] = weight
    for slot in range(width):
        s.known_shares[slot] = known[slot] / weight
    s.known_weight, s.known_purity = weight, purity(s, known, 0, weight)


@helper
def score_multiway(s: Grower, column: int, n_buckets: int) -> int:
    """Score a branch for each category, and return the column's standing."""
    if s.n_values[column] > s.max_leaves:
        return TOO_WIDE
    first, n_large, n_branches = s.first_bin[column], 0, 0
    for bucket in range(n_buckets):
        weight = s.sum_weights[bucket + 1]
        is_negligible = s.release8 != 0 and weight < EPSILON
        s.bucket_branches[first + bucket] = -1 if is_negligible else n_branches
        n_branches += not is_negligible
        n_large += weight >= s.least_side and not is_negligible
        if s.is_monotone and not is_within_bounds(s, level_of(s, s.sums, (bucket + 1) * s.width, weight)):
            return GAINS_NOTHING
        if s.by_ratio:
            s.found[column * FOUND + SPLIT_INFO] -= weight_log(s, weight)
    if n_large < 2:
        return TOO_SMALL
    gain = multiway_gain(s, n_buckets)
    s.best = NO_FLOOR
    offer(s, gain, 0.0, 0)
    if s.release8:
        s.best = gain if gain * s.known_weight >= EPSILON * s.weight else 0.0
    elif gain <= s.least_gain + s.tolerance:
        return GAINS_NOTHING
    return COMPARED


@helper
def score_number(s: Grower, column: int, n_sums: int) -> int:
    """Find a number's best threshold, and return the column's standing."""
    if s.release8:
        least = min(0.1 * s.known_weight / s.n_classes, _LARGEST_LEAST_SIDE)
        s.least_side = max(least, s.min_leaf) - s.slack
    n_cuts = 0
    if column < s.n_lists:
        n_cuts = count_list_cuts(s, column * s.capacity + s.start, s.block_ends[n_sums])
    else:
        for row in range(1, n_sums):
            n_cuts += is_allowed(s, s.sum_weights[row])
    if n_cuts == 0:
        return TOO_SMALL
    penalty = math.log2(n_cuts) if s.penalises_cuts else 0.0
    search_thresholds(s, column, n_sums, penalty if s.penalises_cuts else s.gain_to_beat)
    s.found[column * FOUND + PENALTY] = penalty
    s.best -= penalty
    return GAINS_NOTHING if s.best_key < 0 or (s.release8 and s.best < s.tolerance) else COMPARED


@helper
def score_column(s: Grower, column: int) -> None:
    """Fill the column's record in `found`. A binned column's histogram must be filled."""
    at, is_nominal, n_sums = column * FOUND, s.is_nominal[column] != 0, 0
    for field in range(FOUND):
        s.found[at + field] = 0.0
    s.found[at + STANDING], s.found[at + KEY] = float(ONE_VALUE), -1.0
    s.direction = s.directions[column]
    s.found[at + HANDICAP] = MONOTONE_HANDICAP * abs(s.direction)
    if column >= s.n_lists:
        n_sums = sum_bins(s, column, False)
        if n_sums < 2:
            return
    else:
        base, n_known = column * s.capacity + s.start, known_count(s, column)
        if n_known < 2 or s.lists[base] >> s.rank_shift == s.lists[base + n_known - 1] >> s.rank_shift:
            return
        n_sums = sum_list(s, column, n_known, False)
    total_known(s, n_sums, not is_nominal)
    s.n_buckets[column], s.least_side, s.best_key = n_sums, s.min_leaf - s.slack, -1
    is_multiway = is_nominal and s.category_kind == MULTIWAY
    if is_multiway:
        standing = score_multiway(s, column, n_sums)
    elif is_nominal:
        s.found[at + METHOD] = float(search_subsets(s, column, n_sums))
        standing = COMPARED if s.best_key >= 0 else GAINS_NOTHING if s.any_allowed else TOO_SMALL
    else:
        standing = score_number(s, column, n_sums)
    s.found[at + STANDING] = float(standing)
    if s.best_key < 0:
        return
    s.found[at + GAIN], s.found[at + KEY] = s.best, float(s.best_key)
    score = s.best / s.weight
    if s.by_ratio:
        info = s.found[at + SPLIT_INFO] + weight_log(s, s.weight) - weight_log(s, s.weight - s.known_weight)
        if not is_multiway:
            info -= weight_log(s, s.best_weight) + weight_log(s, s.known_weight - s.best_weight)
        s.found[at + SPLIT_INFO] = info
        score = s.best / info if info >= s.slack else 0.0
    elif s.least_wins:
        score = impurity_after(s, column)
    s.found[at + BOOK_SCORE] = max(score, 0.0)
    if standing == COMPARED and not (s.by_ratio or s.release8):
        s.gain_to_beat = max(s.gain_to_beat, s.best * (1.0 - s.found[at + HANDICAP]))


@helper
def score_columns(s: Grower) -> None:
    """Score this thread's columns. The binned ones are cheap, so they go first and set a gain to beat."""
    s.gain_to_beat = NO_FLOOR
    fill_or_fetch_bins(s)
    for column in range(s.n_lists + s.first_binned, s.n_lists + s.last_binned):
        score_column(s, column)
    for column in range(s.first_list, s.last_list):
        score_column(s, column)


@helper
def reason_against(standing: int) -> int:
    """Why a node is a leaf if all its columns stand like this. Of several reasons, the highest is given."""
    if standing == TOO_WIDE:
        return MAX_LEAVES
    return MIN_LEAF if standing == TOO_SMALL else ALIKE if standing == ONE_VALUE else NO_GAIN


@helper
def choose_column(s: Grower) -> int:
    """Set `column` to the winner in `found`. Returns why there is none, or 0.

    The *merit* is the gain for each unit of weight, or the ratio. The winner is the first column within the
    tolerance of the highest merit. Release 8 instead keeps each column that clearly beats the one before.
    """
    found, reason, total, n_counted, n_compared = s.found, ALIKE, 0.0, 0, 0
    for rank in range(s.n_columns):
        column = s.order[rank]
        standing = found[column * FOUND + STANDING]
        if standing == COMPARED:
            n_compared += 1
            if not s.many_valued[column]:
                total += found[column * FOUND + GAIN] / s.weight
                n_counted += 1
        reason = max(reason, reason_against(int(standing)))
    s.column, s.mean_gain = -1, total / max(n_counted, 1)
    if n_counted == 0:
        return MANY_VALUED if n_compared else reason
    least = s.mean_gain - (_MEAN_GAIN_SLACK if s.release8 else _TIED_RATIOS)
    highest = -math.inf
    for at in range(0, s.n_columns * FOUND, FOUND):
        found[at + MERIT] = found[at + BOOK_SCORE] if s.by_ratio else found[at + GAIN] / s.weight
        found[at + MERIT] *= 1.0 - found[at + HANDICAP]
        if found[at + STANDING] == COMPARED:
            if s.above_mean_only and found[at + GAIN] / s.weight < least:
                found[at + STANDING] = float(BELOW_MEAN)
            else:
                highest = max(highest, found[at + MERIT])
    s.merit_tolerance = _TIED_RATIOS if s.by_ratio else margin(s, highest * s.weight) / s.weight
    if s.release8:
        s.merit_tolerance, highest = EPSILON, 0.0
    for rank in range(s.n_columns):
        column = s.order[rank]
        merit = found[column * FOUND + MERIT]
        if found[column * FOUND + STANDING] != COMPARED:
            continue
        if s.release8:
            if merit > highest + EPSILON:
                s.column, highest = column, merit
        elif merit >= highest - s.merit_tolerance:
            s.column = column
            break
    if s.column >= 0 and s.min_gain > 0.0:
        least = s.min_gain / s.weight if s.is_total else s.min_gain
        at = s.column * FOUND
        if found[at + MERIT] / (1.0 - found[at + HANDICAP]) < least - s.merit_tolerance:
            s.column = -1
    return NO_GAIN if s.column < 0 else 0
