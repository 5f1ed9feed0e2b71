"""From a column at a node to its table of `sums`: one row for each value, or each block of a list.

For surrogates (`by_branch`), a sum holds the weights of the split's two branches and of the unplaced rows.
"""

import math

from gaintree.learning.kernels.grower_state import Grower
from gaintree.learning.kernels.node_totals import FEW_CLASSES, copy_floats, count_class, read_ahead
from gaintree.runtime.kernel import Floats, helper, lowest_bit, prefetch

LONGEST_BLOCK = 512
_SHORT_LIST = 96
_LOOK_AHEAD = 24
_LEAP = 64


@helper
def add_row(s: Grower, place: int, sums: Floats, at: int) -> float:
    """Add a row to the sum that begins at `at`, and return its weight. The hot loops below unroll this."""
    weight = 1.0 if s.plain else s.weights[s.start + place]
    if not s.is_regression:
        sums[at + s.slot_of[s.rows[s.start + place] & ((1 << s.label_bits) - 1)]] += weight
        return weight
    sums[at] += weight
    sums[at + 1] += s.deviations[place]
    if s.width > 2:
        sums[at + 2] += s.deviations[place] * (s.targets[s.start + place] - s.mean)
    return weight


@helper
def fill_bins(s: Grower, first: int, last: int, by_branch: bool) -> None:
    """Add the node's rows to the histograms of the binned columns from `first` to `last`."""
    if first == last:
        return
    rows, codes, bins, first_bin, n_lists = s.rows, s.codes, s.bins, s.first_bin, s.n_lists
    start, count, label_bits, n_binned, plain = s.start, s.count, s.label_bits, s.n_binned, s.plain
    width, label_mask = 3 if by_branch else s.width, (1 << label_bits) - 1
    is_regression = s.is_regression != 0 and not by_branch
    if is_regression and width > 2:
        for place in range(count):
            base = (rows[start + place] >> label_bits) * n_binned
            for column in range(first, last):
                add_row(s, place, bins, width * (first_bin[n_lists + column] + codes[base + column]))
        return
    for place in range(count):
        ahead = (rows[start + min(place + _LOOK_AHEAD, count - 1)] >> label_bits) * n_binned
        prefetch(codes, ahead + first)
        prefetch(codes, ahead + last - 1)
        row = rows[start + place]
        base = (row >> label_bits) * n_binned
        weight = 1.0 if plain else s.weights[start + place]
        if is_regression:
            deviation = s.deviations[place]
            for column in range(first, last):
                at = 2 * (first_bin[n_lists + column] + codes[base + column])
                bins[at] += weight
                bins[at + 1] += deviation
        else:
            slot = int(s.branches[place]) if by_branch else s.slot_of[row & label_mask]
            for column in range(first, last):
                bins[(first_bin[n_lists + column] + codes[base + column]) * width + slot] += weight


@helper
def mark_filled_bins(s: Grower, column: int, width: int) -> None:
    """Set a bit in `seen_codes` for each code that the node's rows have, and perhaps for the gap's."""
    first, n_values, bins, seen = s.first_bin[column], s.n_values[column], s.bins, s.seen_codes
    if 5 * s.count < n_values * width:
        # With few rows and many bins, it is quicker to ask the rows.
        for at in range(s.start, s.start + s.count):
            code = int(s.codes[(s.rows[at] >> s.label_bits) * s.n_binned + column - s.n_lists])
            seen[code >> 5] |= 1 << (code & 31)
        return
    for start in range(0, n_values, 32):
        word, size, at = 0, min(32, n_values - start), (first + start) * width
        if width == 2:
            for bit in range(size):
                word |= int((bins[at + 2 * bit] != 0.0) | (bins[at + 2 * bit + 1] != 0.0)) << bit
        else:
            for slot in range(width):
                for bit in range(size):
                    word |= int(bins[at + width * bit + slot] != 0.0) << bit
        seen[start >> 5] = word


@helper
def sum_bins(s: Grower, column: int, by_branch: bool) -> int:
    """Move a column's filled bins into `sums`, leaving its histogram empty. Returns how many there are."""
    width, first, bins, sums = 3 if by_branch else s.width, s.first_bin[column], s.bins, s.sums
    is_regression, gap, seen = s.is_regression != 0 and not by_branch, s.n_values[column], s.seen_codes
    mark_filled_bins(s, column, width)
    seen[gap >> 5] &= ~(1 << (gap & 31))
    for slot in range(width):
        sums[slot], bins[(first + gap) * width + slot] = 0.0, 0.0
    n_buckets = 0
    for at in range((gap >> 5) + 1):
        word, seen[at] = seen[at], 0
        while word:
            code = s.bucket_codes[first + n_buckets] = (at << 5) + lowest_bit(word)
            word, n_buckets = word & (word - 1), n_buckets + 1
            source, target, total = (first + code) * width, n_buckets * width, 0.0
            if width == 2:
                total = bins[source] + bins[source + 1]
                sums[target], sums[target + 1] = bins[source], bins[source + 1]
                bins[source], bins[source + 1] = 0.0, 0.0
            else:
                for slot in range(width):
                    total += bins[source + slot]
                    sums[target + slot], bins[source + slot] = bins[source + slot], 0.0
            s.sum_weights[n_buckets] = sums[target] if is_regression else total
    return n_buckets


@helper
def known_count(s: Grower, column: int) -> int:
    """How many entries of a list come before its gaps."""
    base, gap = column * s.capacity + s.start, ((2**63 - 1) >> s.rank_shift) << s.rank_shift
    if s.lists[base + s.count - 1] < gap:
        return s.count
    low, high = 0, s.count - 1
    while low < high:
        middle = (low + high) >> 1
        if s.lists[base + middle] < gap:
            low = middle + 1
        else:
            high = middle
    return low


@helper
def place_of(s: Grower, entry: int) -> int:
    """The place in the node of the row that a list's entry stands for."""
    return (entry & ((1 << s.rank_shift) - 1)) >> s.label_bits


@helper
def sum_entries(s: Grower, begin: int, end: int, block: int, by_branch: bool) -> None:
    """Sum some entries of a list into row `block` of `sums`, by the tightest loop that suits them."""
    lists, sums, start, plain = s.lists, s.sums, s.start, s.plain
    width = 3 if by_branch else s.width
    at, low, label_bits = block * width, (1 << s.rank_shift) - 1, s.label_bits
    total, second, unsigned = 0.0, 0.0, 0.0
    if plain and not (by_branch or s.is_regression) and width <= FEW_CLASSES:
        total = sums[at] = float(end - begin)
        for slot in range(1, width):
            sums[at + slot] = count_class(s, lists, begin, end, s.present[slot])
            sums[at] -= sums[at + slot]
    elif by_branch or (not s.is_regression and (s.n_classes != 2 or width != 2)):
        label_mask = (1 << label_bits) - 1
        for slot in range(width):
            sums[at + slot] = 0.0
        for i in range(begin, end):
            place = (lists[i] & low) >> label_bits
            weight = 1.0 if plain else s.weights[start + place]
            sums[at + (int(s.branches[place]) if by_branch else s.slot_of[lists[i] & label_mask])] += weight
        for slot in range(width):
            total += sums[at + slot]
    elif s.is_regression and width > 2:
        sums[at], sums[at + 1], sums[at + 2] = 0.0, 0.0, 0.0
        for i in range(begin, end):
            total += add_row(s, place_of(s, lists[i]), sums, at)
    elif s.is_regression:
        for i in range(begin, end):
            place = (lists[i] & low) >> label_bits
            total += 1.0 if plain else s.weights[start + place]
            second += s.deviations[place]
            unsigned += abs(s.deviations[place])
        sums[at], sums[at + 1], s.absolute_deviations[block] = total, second, unsigned
    else:
        for i in range(begin, end):
            weight = s.weights[start + ((lists[i] & low) >> 1)]
            total += weight
            second += weight * (lists[i] & 1)
        sums[at], sums[at + 1] = total - second, second
    s.sum_weights[block] = total


@helper
def sum_list(s: Grower, column: int, n_known: int, by_branch: bool) -> int:
    """Sum a list by category, or in blocks that end between values. Returns how many sums there are.

    With blocks of 3, the values 1 2 2 2 5 6 7 9 give (1 2 2 2), (5 6 7) and (9). Blocks of about the root of
    the count make as many bounds to work out as there are cuts in each block that must be scanned.
    """
    base, lists, shift, is_nominal = (
        column * s.capacity + s.start,
        s.lists,
        s.rank_shift,
        s.is_nominal[column],
    )
    for slot in range(3 if by_branch else s.width):
        s.sums[slot] = 0.0
    s.block_size = 1
    if not is_nominal:
        if n_known == s.count and n_known <= _SHORT_LIST:
            copy_floats(s.totals, 0, s.sums, s.width, s.width)
            s.sum_weights[1], s.block_ends[1], s.block_size = s.weight, n_known, n_known
            return 1
        # Plain counts are quicker to scan than weights or numbers, so their blocks can be longer.
        root = int(math.sqrt(n_known)) * (2 if s.plain and not s.is_regression else 1)
        s.block_size = min(LONGEST_BLOCK, (max(root, 2 * s.width) + 15) & ~15)
    n_blocks, at = 0, 0
    while at < n_known:
        end = min(at + s.block_size, n_known)
        rank = lists[base + end - 1] >> shift
        # One value, such as zero, may fill most of a list.
        while end < n_known and lists[base + end] >> shift == rank:
            end += _LEAP if lists[base + min(end + _LEAP, n_known) - 1] >> shift == rank else 1
        end = min(end, n_known)
        if is_nominal:
            s.bucket_codes[s.first_bin[column] + n_blocks] = lists[base + at] >> shift
        n_blocks += 1
        read_ahead(lists, base + at, end - at)
        sum_entries(s, base + at, base + end, n_blocks, by_branch)
        s.block_ends[n_blocks] = at = end
    return n_blocks
