"""From a column's winning candidate to a split in the tree, and to the branch of each row."""

import math

from gaintree.learning.kernels.grower_state import CODE_LIMIT, FOUND, KEY, Grower
from gaintree.learning.kernels.histogram import known_count, place_of
from gaintree.model.cell_reader import cell
from gaintree.model.records import (
    ADJUSTED,
    AGREEMENT,
    AT_MOST,
    BELOW,
    COLUMN,
    EQUALS,
    FIRST_ROUTE,
    HIGH,
    KIND,
    LOW,
    N_ROUTES,
    SPLIT,
    THRESHOLD,
)
from gaintree.runtime.kernel import helper


@helper
def midpoint(low: float, high: float) -> float:
    """A finite threshold t with low <= t < high."""
    middle = (low + high) / 2.0
    if math.isinf(middle):
        middle = low / 2.0 + high / 2.0
    if math.isinf(low):
        return 0.0 if math.isinf(high) else max(high - max(abs(high), 1.0), -1.7976931348623157e308)
    return middle if middle < high else low


@helper
def value_beside(s: Grower, column: int, key: int, side: int) -> float:
    """The training value just below (side 0) or above (side 1) a cut."""
    if column >= s.n_lists:
        return s.bin_values[s.first_bin[column] + (key % CODE_LIMIT if side else key // CODE_LIMIT)]
    entry = s.lists[column * s.capacity + s.start + key - 1 + side]
    return cell(s, column, s.rows[s.start + place_of(s, entry)] >> s.label_bits) + 0.0


@helper
def add_split(s: Grower, column: int, category_kind: int) -> int:
    """Append the split that `found` holds for a column. Returns its number of branches."""
    at, n_branches = s.n_splits * SPLIT, 2
    s.n_splits += 1
    for field in range(SPLIT):
        s.splits[at + field] = 0.0
    s.splits[at + COLUMN], s.splits[at + FIRST_ROUTE] = float(column), float(s.n_routes)
    s.splits[at + AGREEMENT], s.splits[at + ADJUSTED] = 1.0, 1.0
    if not s.is_nominal[column]:
        key = int(s.found[column * FOUND + KEY])
        low, high = value_beside(s, column, key, 0), value_beside(s, column, key, 1)
        threshold = midpoint(low, high)
        s.splits[at + KIND] = float(BELOW if s.uses_surrogates and threshold > low else AT_MOST)
        s.splits[at + THRESHOLD], s.splits[at + LOW], s.splits[at + HIGH] = threshold, low, high
        return n_branches
    s.splits[at + KIND] = float(category_kind)
    for bucket in range(s.first_bin[column], s.first_bin[column] + s.n_buckets[column]):
        branch = s.bucket_branches[bucket]
        if branch == 0 or (branch > 0 and category_kind != EQUALS):
            s.routes[2 * s.n_routes], s.routes[2 * s.n_routes + 1] = (
                float(s.bucket_codes[bucket]),
                float(branch),
            )
            s.n_routes += 1
            s.splits[at + N_ROUTES] += 1.0
        n_branches = max(n_branches, branch + 1)
    return n_branches


@helper
def mark_entries(s: Grower, begin: int, end: int, branch: int) -> None:
    """Give one branch to the rows of some entries of a list."""
    branches, lists, low, label_bits = s.branches, s.lists, (1 << s.rank_shift) - 1, s.label_bits
    for at in range(begin, end):
        branches[(lists[at] & low) >> label_bits] = branch


@helper
def mark_branches(s: Grower) -> None:
    """Set `branches` from the winning candidate of `column`."""
    column, branches, branch_of_code, gap = s.column, s.branches, s.branch_of_code, s.n_branches
    key, is_nominal = int(s.found[column * FOUND + KEY]), s.is_nominal[column] != 0
    if is_nominal:
        for bucket in range(s.first_bin[column], s.first_bin[column] + s.n_buckets[column]):
            branch = s.bucket_branches[bucket]
            branch_of_code[s.bucket_codes[bucket]] = gap + 1 if branch < 0 else branch
    label_bits = s.label_bits
    if column < s.n_lists:
        base, n_known = column * s.capacity + s.start, known_count(s, column)
        if is_nominal:
            for at in range(base, base + n_known):
                branches[place_of(s, s.lists[at])] = branch_of_code[s.lists[at] >> s.rank_shift]
        else:
            # Scattered stores are slow, so all start on the larger side.
            larger = int(2 * key < n_known)
            for place in range(s.count):
                branches[place] = larger
            mark_entries(s, base if larger else base + key, base + (key if larger else n_known), 1 - larger)
        mark_entries(s, base + n_known, base + s.count, gap)
        return
    rows, codes, start, n_values = s.rows, s.column_codes, s.start, s.n_values[column]
    first, last_low = s.first_code[column], key // CODE_LIMIT
    branch_of_code[n_values] = gap
    for place in range(s.count):
        code = int(codes[first + (rows[start + place] >> label_bits)])
        branches[place] = int(branch_of_code[code]) if is_nominal else (code > last_low) + (code == n_values)
