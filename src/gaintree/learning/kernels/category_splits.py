"""The best split of a column of categories. Bucket b, one present category, is row b + 1 of `sums`."""

import math

from gaintree.learning.kernels.gain_bounds import is_hopeless
from gaintree.learning.kernels.grower_state import BY_MASK, BY_PREFIX, BY_VALUE, Grower
from gaintree.learning.kernels.scorer import (
    begin_search,
    improvement,
    is_allowed,
    offer,
    purity,
    scores_everything,
)
from gaintree.learning.kernels.sorts import rank_keys, rounded_key
from gaintree.learning.kernels.subset_bounds import MOST_IN_A_RUN, is_run_hopeless, pair_bound, tabulate_run
from gaintree.model.impurity import QUADRATIC
from gaintree.model.records import EQUALS, NODE, RISK
from gaintree.runtime.kernel import helper, lowest_bit

MOST_FOR_ALL_SUBSETS = 16
MOST_SHOWN_IN_FULL = 8
"""With two classes, sorting finds the best subset; a book lists them all, so with textbook on we do too."""
_POWER_STEPS = 25
_WORTH_A_TABLE, _WORTH_A_GUESS = 7, 12
_GROUPS = MOST_FOR_ALL_SUBSETS + 1


@helper
def multiway_gain(s: Grower, n_buckets: int) -> float:
    """The gain of a branch for each bucket."""
    total = 0.0
    for row in range(1, n_buckets + 1):
        total += purity(s, s.sums, row * s.width, s.sum_weights[row])
    return total - s.known_purity


@helper
def subset_bound(s: Grower, n_buckets: int) -> float:
    """No grouping of the categories gains more than keeping them all apart, and a pair has a closer bound."""
    return pair_bound(s, n_buckets) if s.bound == QUADRATIC and s.width == 2 else multiway_gain(s, n_buckets)


@helper
def add_bucket(s: Grower, bucket: int, sign: float) -> float:
    """Add a multiple of a bucket to `left_sum`, and return the weight that this adds."""
    for slot in range(s.width):
        s.left_sum[slot] += sign * s.sums[(bucket + 1) * s.width + slot]
    return sign * s.sum_weights[bucket + 1]


@helper
def try_left(s: Grower, weight: float, key: int) -> None:
    """Offer the split of `left_sum` from the rest, if both sides are heavy enough."""
    if is_allowed(s, weight):
        s.any_allowed = True
        offer(s, improvement(s, s.left_sum, 0, weight), weight, key)


@helper
def project(s: Grower, n_buckets: int) -> None:
    """Set each bucket's key to how far its class shares lie from the node's along the axis in `left`."""
    for bucket in range(n_buckets):
        key, at = 0.0, (bucket + 1) * s.width
        for slot in range(s.width):
            key += s.left_sum[slot] * (s.sums[at + slot] / s.sum_weights[bucket + 1] - s.known_shares[slot])
        s.bucket_keys[bucket] = key


@helper
def principal_keys(s: Grower, n_buckets: int) -> None:
    """Keys along the first principal component of the buckets' class shares, by power iteration."""
    for slot in range(s.width):
        s.left_sum[slot] = 1.0 / (1.5 + slot)
    for _ in range(_POWER_STEPS):
        project(s, n_buckets)
        for slot in range(s.width):
            s.left_sum[slot] = 0.0
        for bucket in range(n_buckets):
            # The keys' weighted mean is zero, so the shares need no centring here.
            add_bucket(s, bucket, s.bucket_keys[bucket])
        length = 1e-300
        for slot in range(s.width):
            length += s.left_sum[slot] * s.left_sum[slot]
        for slot in range(s.width):
            s.left_sum[slot] /= math.sqrt(length)
    project(s, n_buckets)


@helper
def rank_buckets(s: Grower, n_buckets: int) -> None:
    """Fill `ranking` with the buckets in order of mean, first class's share, or principal key."""
    if s.n_classes > 2:
        principal_keys(s, n_buckets)
    else:
        unit = math.sqrt(s.nodes[s.node * NODE + RISK] / s.weight) if s.is_regression else 1.0
        for bucket in range(n_buckets):
            at = (bucket + 1) * s.width + (s.is_regression != 0)
            s.bucket_keys[bucket] = rounded_key(s.sums[at] / s.sum_weights[bucket + 1] / max(unit, 1e-150))
    rank_keys(s.bucket_keys, s.ranking, n_buckets, s.float_buffer, s.int_buffer)


@helper
def next_in_book_order(mask: int, n_buckets: int) -> int:
    """The subset after this one: by size, and then by first members.

    Of a, b, c, d: a, b, c, d, ab, ac, ad, bc and so on. The members that have reached the end are lifted off,
    the last of the others moves up one, and they are put back right after it: ad becomes bc.
    """
    highest, n_at_end = n_buckets - 1, 0
    while mask and (mask >> highest) & 1:
        mask, highest, n_at_end = mask ^ (1 << highest), highest - 1, n_at_end + 1
    if not mask:
        return (2 << n_at_end) - 1
    while not (mask >> highest) & 1:
        highest -= 1
    return (mask ^ (1 << highest)) | (((2 << n_at_end) - 1) << (highest + 1))


@helper
def try_in_book_order(s: Grower, n_buckets: int) -> None:
    """Try the first half of the subsets in that order. The others are their complements."""
    mask, weight = 0, 0.0
    for _ in range(1, 1 << (n_buckets - 1)):
        wanted = next_in_book_order(mask, n_buckets)
        while mask != wanted:
            bucket = lowest_bit(mask ^ wanted)
            mask ^= 1 << bucket
            weight += add_bucket(s, bucket, 2.0 * ((mask >> bucket) & 1) - 1.0)
        try_left(s, weight, mask)


@helper
def try_in_gray_order(s: Grower, n_buckets: int) -> None:
    """Try every subset that could win, as CART orders them: step i takes the bits of i ^ (i >> 1).

    A run of 2^k steps agrees on the buckets from k up. An impurity with a bound is concave, so parting rows
    never loses purity. Hence no subset in the run gains more than those two sides would with every other
    bucket kept apart, and most runs are skipped whole.

    With buckets a to d, steps 4 to 7 are bc, abc, ac and c, which all set c against d. If the four-way split
    into a, b, c and d cannot win, none of them is scored. Steps 4 and 5 set bc against d, and are skipped if
    the split into a, bc and d cannot win.
    """
    width, sums, weights, purities, apart = (
        s.width,
        s.sums,
        s.sum_weights,
        s.side_purities,
        s.gains_apart,
    )
    apart[0] = -s.known_purity
    for bucket in range(n_buckets):
        apart[bucket + 1] = apart[bucket] + purity(s, sums, (bucket + 1) * width, weights[bucket + 1])
    # Row 0 is the empty group. The group that bucket k has joined is row _GROUPS + k.
    firsts, seconds, level = s.first_sides, s.second_sides, n_buckets - 1
    firsts[level], seconds[level] = 0, n_buckets
    purities[0], purities[n_buckets] = 0.0, apart[n_buckets] - apart[level]
    step, tabled_level = 0, -1
    if n_buckets >= _WORTH_A_TABLE and s.bound == QUADRATIC and not s.recording:
        tabled_level = min(n_buckets // 2, MOST_IN_A_RUN)
        tabulate_run(s, tabled_level)
    while step < 1 << (n_buckets - 1):
        mask, level = step ^ (step >> 1), lowest_bit(step | (1 << (n_buckets - 2))) + 1
        is_beaten = False
        while level and not is_beaten:
            level -= 1
            firsts[level], seconds[level] = firsts[level + 1], seconds[level + 1]
            groups, row = firsts if (mask >> level) & 1 else seconds, _GROUPS + level
            for slot in range(width):
                sums[row * width + slot] = (
                    sums[groups[level] * width + slot] + sums[(level + 1) * width + slot]
                )
            weights[row], groups[level] = weights[groups[level]] + weights[level + 1], row
            purities[row] = purity(s, sums, row * width, weights[row])
            is_beaten = purities[firsts[level]] + purities[seconds[level]] + apart[level] <= s.skip_below
            if level == tabled_level and not is_beaten:
                is_beaten = is_run_hopeless(s, firsts[level], level)
        if level:
            s.any_allowed = True
        elif mask and is_allowed(s, weights[firsts[0]]):
            s.any_allowed = True
            if not is_beaten:
                offer(
                    s, improvement(s, sums, firsts[0] * width, weights[firsts[0]]), weights[firsts[0]], mask
                )
        step += 1 << level


@helper
def try_prefixes(s: Grower, n_buckets: int) -> None:
    """Try the first bucket of the ranking against the rest, then the first two, and so on."""
    rank_buckets(s, n_buckets)
    for slot in range(s.width):
        s.left_sum[slot] = 0.0
    weight = 0.0
    for length in range(1, n_buckets):
        weight += add_bucket(s, s.ranking[length - 1], 1.0)
        if not (s.any_allowed and s.bound == QUADRATIC and is_hopeless(s, s.left_sum, 0, weight)):
            try_left(s, weight, length)


@helper
def search_subsets(s: Grower, column: int, n_buckets: int) -> int:
    """Find the best two-way split and set `bucket_branches`. Returns how its key is to be read."""
    method = BY_PREFIX
    if s.category_kind == EQUALS:
        method = BY_VALUE
    elif n_buckets <= (MOST_SHOWN_IN_FULL * s.textbook if s.ranks_categories else MOST_FOR_ALL_SUBSETS):
        method = BY_MASK
    begin_search(s, s.gain_to_beat)
    s.any_allowed = False
    if not s.settled and subset_bound(s, n_buckets) <= s.skip_below:
        s.any_allowed = True
        return method
    for slot in range(s.width):
        s.left_sum[slot] = 0.0
    if method == BY_PREFIX:
        try_prefixes(s, n_buckets)
    elif method == BY_VALUE:
        for bucket in range(n_buckets if n_buckets > 2 else 1):
            try_left(s, add_bucket(s, bucket, 1.0), bucket)
            add_bucket(s, bucket, -1.0)
    elif s.textbook:
        try_in_book_order(s, n_buckets)
    else:
        if n_buckets >= _WORTH_A_GUESS and s.bound != QUADRATIC and not scores_everything(s):
            try_prefixes(s, n_buckets)
            begin_search(s, max(s.gain_to_beat, s.best))
        try_in_gray_order(s, n_buckets)
    first, key = s.first_bin[column], s.best_key
    for at in range(n_buckets if key >= 0 else 0):
        if method == BY_PREFIX:
            s.bucket_branches[first + s.ranking[at]] = int(at >= key)
        else:
            s.bucket_branches[first + at] = int(at != key) if method == BY_VALUE else 1 - ((key >> at) & 1)
    return method
