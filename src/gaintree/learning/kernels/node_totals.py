"""Taking up a node: gathering its rows, summing them, and seeing whether it is a leaf."""

import math

from gaintree.learning.kernels.grower_state import (
    COUNT,
    DEPTH,
    EPSILON,
    GAP_COUNT,
    GAP_START,
    JOB_NODE,
    MAX_DEPTH,
    MIN_SPLIT,
    MOST_COMPLEXITY,
    PLACE,
    PLAIN,
    PURE,
    SHARE,
    START,
    TOO_COMPLEX,
    ClassTally,
    Grower,
)
from gaintree.learning.kernels.scorer import gain_scale
from gaintree.model.impurity import DEVIATION
from gaintree.model.records import FIRST_COUNT, N_COUNTS, NODE, REASON, RISK, VALUE, WEIGHT, best_class
from gaintree.runtime.kernel import Floats, Ints, helper, prefetch

FEW_CLASSES = 5
"""Up to here, a pass on vectors for each class is quicker than one pass that adds to memory."""
_READ_AHEAD, _ITEMS_IN_A_LINE = 512, 8


@helper
def copy_ints(source: Ints, start: int, target: Ints, place: int, count: int) -> None:
    """Kernels take no slices. Where the two stretches overlap, the target must come first."""
    for i in range(count):
        target[place + i] = source[start + i]


@helper
def copy_floats(source: Floats, start: int, target: Floats, place: int, count: int) -> None:
    """Likewise."""
    for i in range(count):
        target[place + i] = source[start + i]


@helper
def read_ahead(items: Ints, start: int, count: int) -> None:
    """Start loading what follows a run, which is likely to be read next. It may lie past the array's end."""
    for at in range(start + _READ_AHEAD, start + _READ_AHEAD + count, _ITEMS_IN_A_LINE):
        prefetch(items, at)


@helper
def collect_classes(s: ClassTally) -> int:
    """Move `class_weights` into `present` and `totals`, and return the best class."""
    width, weight = 0, 0.0
    for label in range(s.n_classes):
        s.present[width], s.totals[width] = label, s.class_weights[label]
        weight += s.class_weights[label]
        width += s.class_weights[label] > 0.0
        s.class_weights[label] = 0.0
    s.width, s.weight = width, weight
    return best_class(s, s.present, s.totals, width, weight)


@helper
def record_classes(s: ClassTally, node: int) -> None:
    """Write the classes in `class_weights`, and the answer that they give, into a node's record."""
    at = node * NODE
    s.nodes[at + VALUE] = float(collect_classes(s))
    s.nodes[at + WEIGHT], s.nodes[at + RISK] = s.weight, s.answer_cost
    s.nodes[at + FIRST_COUNT], s.nodes[at + N_COUNTS] = float(s.n_counts), float(s.width)
    for slot in range(s.width):
        s.counts[2 * s.n_counts], s.counts[2 * s.n_counts + 1] = float(s.present[slot]), s.totals[slot]
        s.n_counts += 1


@helper
def merge_rows(s: Grower) -> None:
    """Put a job's own rows and its share of the gap rows into one stretch, own rows first."""
    start, own = int(s.job[START]), int(s.job[COUNT])
    gap_start, gaps = int(s.job[GAP_START]), int(s.job[GAP_COUNT])
    copy_ints(s.rows, start, s.int_buffer, 0, own)
    copy_ints(s.rows, gap_start, s.int_buffer, own, gaps)
    copy_ints(s.int_buffer, 0, s.rows, s.start, s.count)
    for i in range(own):
        s.float_buffer[i] = 1.0 if s.job[PLAIN] else s.weights[start + i]
    for i in range(gaps):
        s.float_buffer[own + i] = s.job[SHARE] * (1.0 if s.job[PLAIN] else s.weights[gap_start + i])
    copy_floats(s.float_buffer, 0, s.weights, s.start, s.count)
    if s.is_regression:
        copy_floats(s.targets, start, s.float_buffer, 0, own)
        copy_floats(s.targets, gap_start, s.float_buffer, own, gaps)
        copy_floats(s.float_buffer, 0, s.targets, s.start, s.count)


@helper
def merge_lists(s: Grower) -> None:
    """Merge each list's own entries with those of the gap rows, whose places now follow the own rows'.

    As (value, place), own entries (3, 1) (8, 0) and a gap row's (5, 0) become (3, 1) (5, 2) (8, 0).
    """
    lists, merged, count = s.lists, s.int_buffer, s.count
    shift = int(s.job[COUNT]) << s.label_bits
    for column in range(s.n_lists):
        own, gap = column * s.capacity + int(s.job[START]), column * s.capacity + int(s.job[GAP_START])
        own_end, gap_end, at = own + int(s.job[COUNT]), gap + int(s.job[GAP_COUNT]), 0
        while own < own_end and gap < gap_end:
            mine, shared = lists[own], lists[gap] + shift
            merged[at] = min(mine, shared)
            own += mine < shared
            gap += mine > shared
            at += 1
        copy_ints(lists, own, merged, at, own_end - own)
        for i in range(gap_end - gap):
            merged[at + i] = lists[gap + i] + shift
        copy_ints(merged, 0, lists, column * s.capacity + s.start, count)


@helper
def count_class(s: Grower, items: Ints, begin: int, end: int, label: int) -> float:
    """How many of some rows, or entries of a list, have a class."""
    count, mask = 0, (1 << s.label_bits) - 1
    for i in range(begin, end):
        count += items[i] & mask == label
    return float(count)


@helper
def sum_classes(s: Grower) -> bool:
    """Record the node's classes, and give each a slot. Returns whether the node is pure."""
    rows, start, mask = s.rows, s.start, (1 << s.label_bits) - 1
    if s.plain and s.n_classes <= FEW_CLASSES:
        s.class_weights[0] = float(s.count)
        for label in range(1, s.n_classes):
            s.class_weights[label] = count_class(s, rows, start, start + s.count, label)
            s.class_weights[0] -= s.class_weights[label]
    elif s.n_classes == 2:
        first, second = 0.0, 0.0
        for i in range(start, start + s.count):
            first += s.weights[i] * (1 - (rows[i] & 1))
            second += s.weights[i] * (rows[i] & 1)
        s.class_weights[0], s.class_weights[1] = first, second
    else:
        for i in range(start, start + s.count):
            s.class_weights[rows[i] & mask] += 1.0 if s.plain else s.weights[i]
    record_classes(s, s.node)
    heaviest, s.slot_of[s.event] = 0.0, -1
    for slot in range(s.width):
        s.slot_of[s.present[slot]] = slot
        heaviest = max(heaviest, s.totals[slot])
    return s.width == 1 or (s.release8 != 0 and s.weight - heaviest < EPSILON)


@helper
def sum_numbers(s: Grower) -> bool:
    """Record the node's mean and squared error, and fill `deviations`. Returns whether it is pure."""
    start, targets, plain = s.start, s.targets, s.plain
    weight, total, is_pure = 0.0, 0.0, True
    for i in range(start, start + s.count):
        w = 1.0 if plain else s.weights[i]
        weight += w
        total += w * targets[i]
        is_pure &= targets[i] == targets[start]
    mean = targets[start] if is_pure else total / weight
    total, squares = 0.0, 0.0
    for i in range(s.count):
        deviation = (targets[start + i] - mean) * (1.0 if plain else s.weights[start + i])
        s.deviations[i] = deviation
        total += deviation
        squares += deviation * (targets[start + i] - mean)
    s.width, s.weight, s.mean = 3 if s.impurity == DEVIATION else 2, weight, mean
    s.totals[0], s.totals[1], s.totals[2] = weight, total, squares
    at = s.node * NODE
    s.nodes[at + WEIGHT], s.nodes[at + VALUE], s.nodes[at + RISK] = weight, mean, squares
    return is_pure


@helper
def set_tolerances(s: Grower, risk: float) -> None:
    """Set what counts as a tie, and as no gain: in the books, in release 8, or in rpart."""
    scale = gain_scale(s, risk)
    s.tolerance, s.relative_tolerance, s.least_gain = 1e-12 * scale + 1e-300, 0.0, 0.0
    s.slack = EPSILON if s.release8 else 1e-12 * s.weight
    if s.textbook:
        s.least_gain = -4.0 * s.tolerance
    elif s.release8:
        s.tolerance = EPSILON * scale
    elif s.uses_surrogates:
        s.tolerance, s.relative_tolerance, s.least_gain = 1e-13 * scale, 1e-10, 1e-10 * scale


@helper
def open_node(s: Grower) -> int:
    """Make `job` the node in hand and write its record. Returns why it is a leaf, or 0."""
    is_spread = s.job[GAP_COUNT] > 0
    s.node, s.count = int(s.job[JOB_NODE]), int(s.job[COUNT] + s.job[GAP_COUNT])
    s.start = int(s.job[PLACE] if is_spread else s.job[START])
    s.plain = s.job[PLAIN] > 0 and not is_spread
    if is_spread:
        merge_rows(s)
    at = s.node * NODE
    for field in range(NODE):
        s.nodes[at + field] = 0.0
    is_pure = sum_numbers(s) if s.is_regression else sum_classes(s)
    set_tolerances(s, s.nodes[at + RISK])
    s.job[MOST_COMPLEXITY] = min(s.job[MOST_COMPLEXITY], s.nodes[at + RISK]) if s.alpha >= 0.0 else math.inf
    reason = 0
    if is_pure:
        reason = PURE
    elif s.job[DEPTH] >= s.max_depth:
        reason = MAX_DEPTH
    elif s.weight < s.min_split - s.slack:
        reason = MIN_SPLIT
    elif s.job[MOST_COMPLEXITY] <= s.alpha:
        reason = TOO_COMPLEX
    s.nodes[at + REASON] = float(reason)
    return reason
