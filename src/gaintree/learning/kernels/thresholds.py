"""The best threshold of a number.

Where the criterion declares a bound, few cuts are scored. The bound rules out whole blocks of a list, and
a running total rules out most cuts inside the others. Neither can drop a cut that would have won.
"""

from gaintree.learning.kernels.gain_bounds import BITS_IN_A_NAT, gain_bound, is_hopeless, may_hold_winner
from gaintree.learning.kernels.grower_state import CODE_LIMIT, NO_FLOOR, Grower
from gaintree.learning.kernels.histogram import add_row, place_of
from gaintree.learning.kernels.node_totals import copy_floats
from gaintree.learning.kernels.scorer import begin_search, improvement, is_allowed, offer, weight_log
from gaintree.model.impurity import LOGARITHMIC, NO_BOUND, QUADRATIC
from gaintree.runtime.kernel import helper


@helper
def end_of_cuts(s: Grower, block: int) -> int:
    """The position after the last cut inside a block. What lies beyond the usual size is all one value."""
    return min(s.block_ends[block], s.block_ends[block - 1] + s.block_size, s.last_cut + 1)


@helper
def scan_every_cut(s: Grower, base: int, block: int) -> None:
    """Score each cut inside a block. This serves any criterion; the two scans below are its shortcuts."""
    left, shift = s.sum_weights[block - 1], s.rank_shift
    copy_floats(s.sums, (block - 1) * s.width, s.left_sum, 0, s.width)
    for cut in range(s.block_ends[block - 1] + 1, end_of_cuts(s, block)):
        entry = s.lists[base + cut - 1]
        left += add_row(s, place_of(s, entry), s.left_sum, 0)
        if cut >= s.first_cut and entry >> shift != s.lists[base + cut] >> shift:
            offer(s, improvement(s, s.left_sum, 0, left), left, cut)


@helper
def scan_pairs(s: Grower, base: int, block: int) -> None:
    """The cuts inside a block, when one running sum describes a side: two classes, or regression.

    Two classes have one |d| (see `gain_bounds`), so a cut gains at most `scale` × d² / (LR), where `scale` is
    W for squared error and 2W for Gini. For entropy it is W / (p(1 - p)) nats, the sum of the four d² / e,
    and a cut that passes is tried against the tighter d² / (2e - |d|), with the least of the four e.
    """
    lists, start, plain, shift, label_bits = s.lists, s.start, s.plain, s.rank_shift, s.label_bits
    total, share, is_regression = s.known_weight, s.known_shares[1], s.is_regression != 0
    scale = total * (1.0 if is_regression else 2.0)
    if s.bound == LOGARITHMIC:
        scale = total * BITS_IN_A_NAT / max(share * (1.0 - share), 1e-100)
    left, second, limit = s.sum_weights[block - 1], s.sums[2 * block - 1], s.skip_below / scale
    low, second_label, label_mask = (1 << shift) - 1, s.present[1], (1 << label_bits) - 1
    for cut in range(s.block_ends[block - 1] + 1, end_of_cuts(s, block)):
        entry = lists[base + cut - 1]
        place = (entry & low) >> label_bits
        weight = 1.0 if plain else s.weights[start + place]
        left += weight
        second += s.deviations[place] if is_regression else weight * (entry & label_mask == second_label)
        surplus = second - share * left
        if surplus * surplus < limit * left * (total - left):
            continue
        if cut < s.first_cut or entry >> shift == lists[base + cut] >> shift:
            continue
        if s.bound == LOGARITHMIC and limit > 0.0:
            expected = min(share, 1.0 - share) * min(left, total - left)
            if surplus * surplus * expected < limit * left * (total - left) * (2.0 * expected - abs(surplus)):
                continue
        s.left_sum[0], s.left_sum[1] = left if is_regression else left - second, second
        offer(s, improvement(s, s.left_sum, 0, left), left, cut)
        limit = s.skip_below / scale


@helper
def scan_classes(s: Grower, base: int, block: int) -> None:
    """The cuts inside a block, for any number of classes. A row changes one term of each purity.

    Under Gini, a row of weight 1 joining 3 of its class on the left turns 3² into 4², which adds 2 × 3 + 1.
    Such running totals drift by rounding, so they only pick out the cuts that `improvement` then scores.
    """
    lists, counts, known, plain, shift = s.lists, s.left_sum, s.known_sum, s.plain, s.rank_shift
    total, left, label_mask = s.known_weight, s.sum_weights[block - 1], (1 << s.label_bits) - 1
    copy_floats(s.sums, (block - 1) * s.width, counts, 0, s.width)
    is_gini, on_left, on_right = s.bound == QUADRATIC, 0.0, 0.0
    for slot in range(s.width):
        rest = known[slot] - counts[slot]
        on_left += counts[slot] * counts[slot] if is_gini else weight_log(s, counts[slot])
        on_right += rest * rest if is_gini else weight_log(s, rest)
    needed = s.skip_below + s.known_purity
    for cut in range(s.block_ends[block - 1] + 1, end_of_cuts(s, block)):
        entry = lists[base + cut - 1]
        weight = 1.0 if plain else s.weights[s.start + place_of(s, entry)]
        slot = s.slot_of[entry & label_mask]
        count, rest = counts[slot], known[slot] - counts[slot]
        counts[slot] = count + weight
        left += weight
        if is_gini:
            on_left += weight * (2.0 * count + weight)
            on_right -= weight * (2.0 * rest - weight)
            if on_left * (total - left) + on_right * left < needed * left * (total - left):
                continue
        else:
            on_left += weight_log(s, count + weight) - weight_log(s, count)
            on_right += weight_log(s, rest - weight) - weight_log(s, rest)
            if on_left + on_right - weight_log(s, left) - weight_log(s, total - left) < needed:
                continue
        if cut >= s.first_cut and entry >> shift != lists[base + cut] >> shift:
            offer(s, improvement(s, counts, 0, left), left, cut)
            needed = s.skip_below + s.known_purity


@helper
def count_list_cuts(s: Grower, base: int, n_known: int) -> int:
    """Set the first and last positions at which a list may be cut, and count the cuts between them.

    Only release 8 needs the number: otherwise it is 1 if there are any.
    """
    s.first_cut, s.last_cut = 0, n_known
    weight = 0.0
    while s.first_cut < n_known and (s.first_cut == 0 or weight < s.least_side):
        weight += 1.0 if s.plain else s.weights[s.start + place_of(s, s.lists[base + s.first_cut])]
        s.first_cut += 1
    weight = 0.0
    while s.last_cut > 0 and (s.last_cut == n_known or weight < s.least_side):
        s.last_cut -= 1
        weight += 1.0 if s.plain else s.weights[s.start + place_of(s, s.lists[base + s.last_cut])]
    lists, shift, n_cuts = s.lists, s.rank_shift, 0
    if s.first_cut > s.last_cut:
        return 0
    if not s.release8:
        return int(lists[base + s.first_cut - 1] >> shift != lists[base + s.last_cut] >> shift)
    for at in range(base + s.first_cut, base + s.last_cut + 1):
        n_cuts += lists[at - 1] >> shift != lists[at] >> shift
    return n_cuts


@helper
def search_thresholds(s: Grower, column: int, n_sums: int, gain_to_beat: float) -> None:
    """Find the best cut, with `sums` accumulated, trying the inside of each block and then its end.

    A key is a position in the list, or the codes on the two sides of the cut. If starting from a gain leaves
    the winner in doubt, the search is run again from nothing.
    """
    is_listed, base, codes = column < s.n_lists, column * s.capacity + s.start, s.first_bin[column]
    has_bound = s.bound != NO_BOUND
    if has_bound and n_sums > 4 and (is_listed or s.bound == LOGARITHMIC):
        # A good boundary, scored first, spares scoring the climb towards it.
        likeliest, highest = 0, -1.0
        for block in range(1, n_sums):
            promise = gain_bound(s, block, block)
            if promise > highest and is_allowed(s, s.sum_weights[block]):
                likeliest, highest = block, promise
        if likeliest and highest > gain_to_beat:
            gain_to_beat = max(
                gain_to_beat, improvement(s, s.sums, likeliest * s.width, s.sum_weights[likeliest])
            )
    while True:
        begin_search(s, gain_to_beat)
        for block in range(1, n_sums + 1):
            if is_listed and not has_bound:
                scan_every_cut(s, base, block)
            elif is_listed and (n_sums == 1 or may_hold_winner(s, block)):
                if s.width == 2:
                    scan_pairs(s, base, block)
                else:
                    scan_classes(s, base, block)
            weight = s.sum_weights[block]
            if block == n_sums or not is_allowed(s, weight):
                continue
            if s.bound == QUADRATIC and is_hopeless(s, s.sums, block * s.width, weight):
                continue
            if s.bound != LOGARITHMIC or gain_bound(s, block, block) > s.skip_below:
                key = s.block_ends[block]
                if not is_listed:
                    key = s.bucket_codes[codes + block - 1] * CODE_LIMIT + s.bucket_codes[codes + block]
                offer(s, improvement(s, s.sums, block * s.width, weight), weight, key)
        if s.settled or s.best_key < 0:
            return
        gain_to_beat = NO_FLOOR
