"""The state of pessimistic pruning, and how it hands rows down a tree."""

import math

from gaintree.learning.kernels.grower_state import ClassTally
from gaintree.learning.kernels.node_totals import copy_floats
from gaintree.learning.kernels.partition import STRIP
from gaintree.model.cell_reader import cell
from gaintree.model.records import (
    BELOW,
    COLUMN,
    FIRST_SPLIT,
    GAP,
    KIND,
    N_CHILDREN,
    N_ROUTES,
    NODE,
    SPLIT,
    STOP,
    THRESHOLD,
    branch_of,
)
from gaintree.runtime.kernel import Floats, Int32s, Ints, helper

# A job's rows are a stretch, plus a share of some gap rows, plus a change in the share of some kept ones.
ACTION, JOB_NODE, START, COUNT, GAP_START, GAP_COUNT, SHARE, KEPT_START, KEPT_COUNT, CHANGE, TOP = range(11)
IS_WHOLE = 11
"""Whether the rows that are sent include those that the subtree has already counted."""
JOB = 12
VISIT, SEND, COMPARE, ADD_UP, DECIDE, AWAIT = range(6)
"""Only the first two read cells, and each touches only its own subtree, so they can be done elsewhere. A
job that has been handed over is left as AWAIT."""

# What is noted of each node when it is visited.
ESTIMATE, LEAF_ESTIMATE, ERRORS, OWN_START, OWN_COUNT, OWN_WEIGHT, OWN_SHARE, FIRST_KEPT, N_KEPT = range(9)
"""OWN: its rows that had its parent's attribute. KEPT: its rows that lack its own."""
KEPT_BELOW = 9
"""The kept rows of its whole subtree."""
IF_RAISED = 10
"""Its estimate with the rows that were last sent to it."""
NOTE = 11


class Pruner(ClassTally):
    """A tree, its rows, and a stack of jobs that stands in for recursion."""

    release8: bool
    raises: bool
    recording: bool
    confidence: float
    deviate: float
    mistake_costs: Floats
    """For each class, the mean cost of giving it wrongly."""
    labels: Int32s
    rows: Int32s
    weights: Floats
    """The arena of rows: the position of each in the table, and its weight."""
    is_plain: bool
    """Whether every weight so far is 1, in which case `weights` is neither read nor written."""
    kept_rows: Int32s
    kept_weights: Floats
    n_kept: int
    lacks_cells: bool
    """Whether the table is elsewhere, so that the caller must fill `groups` for each job that reads it."""
    has_groups: bool
    only_groups: bool
    """Whether this call is only to fill `groups`, for such a pruner."""
    most_work: int
    """The rows to handle before a pause."""
    notes: Floats
    jobs: Floats
    n_jobs: int
    job: Floats
    log: Floats
    n_log: int
    most_children: int
    next_number: int
    row_room: int
    kept_room: int
    node_room: int
    job_room: int
    count_room: int
    route_room: int
    log_room: int
    spare_room: int
    errors: float
    # Scratch for dividing rows. Group 0 is the gap rows; the branches follow, then any new categories.
    cell_strip: Floats
    groups: Int32s
    spare_rows: Int32s
    spare_weights: Floats
    group_starts: Ints
    group_sizes: Ints
    group_weights: Floats
    group_codes: Floats
    group_of_code: Ints
    keys: Floats
    items: Ints


@helper
def append_rows(s: Pruner, rows: Int32s, weights: Floats, start: int, count: int, factor: float) -> None:
    """Add rows to the job's stretch, which ends at the top of the arena."""
    top, to_rows, to_weights = int(s.job[TOP]), s.rows, s.weights
    for i in range(count):
        to_rows[top + i] = rows[start + i]
    for i in range(0 if s.is_plain else count):
        to_weights[top + i] = weights[start + i] * factor
    s.job[TOP] += count
    s.job[COUNT] += count


@helper
def gather(s: Pruner) -> None:
    """Make the job's rows one stretch, copying them only if it has a share of gap rows."""
    job = s.job
    if job[GAP_COUNT] or job[KEPT_COUNT]:
        start, count = int(job[START]), int(job[COUNT])
        job[START], job[COUNT] = job[TOP], 0.0
        append_rows(s, s.rows, s.weights, start, count, 1.0)
        append_rows(s, s.rows, s.weights, int(job[GAP_START]), int(job[GAP_COUNT]), job[SHARE])
        append_rows(s, s.kept_rows, s.kept_weights, int(job[KEPT_START]), int(job[KEPT_COUNT]), job[CHANGE])
        job[GAP_COUNT], job[KEPT_COUNT] = 0.0, 0.0


@helper
def add_stretch(s: Pruner, rows: Int32s, weights: Floats, start: float, count: float, factor: float) -> None:
    sums, labels, is_plain = s.class_weights, s.labels, s.is_plain
    for at in range(int(start), int(start + count)):
        sums[labels[rows[at]]] += 1.0 if is_plain else weights[at] * factor


@helper
def add_classes(s: Pruner, jobs: Floats, at: int) -> None:
    """Add a job's rows to `class_weights`. They need not have been gathered."""
    add_stretch(s, s.rows, s.weights, jobs[at + START], jobs[at + COUNT], 1.0)
    add_stretch(s, s.rows, s.weights, jobs[at + GAP_START], jobs[at + GAP_COUNT], jobs[at + SHARE])
    add_stretch(
        s, s.kept_rows, s.kept_weights, jobs[at + KEPT_START], jobs[at + KEPT_COUNT], jobs[at + CHANGE]
    )


@helper
def push(s: Pruner, action: int, node: int) -> int:
    """Push a copy of the job in hand, and return where it stands."""
    at = s.n_jobs * JOB
    copy_floats(s.job, 0, s.jobs, at, JOB)
    s.jobs[at + ACTION], s.jobs[at + JOB_NODE] = float(action), float(node)
    s.n_jobs += 1
    return at


@helper
def push_group(s: Pruner, action: int, node: int, group: int, share: float) -> int:
    """Push a job for one group of the rows just divided, with its share of the gap rows."""
    at = push(s, action, node)
    s.jobs[at + START], s.jobs[at + COUNT] = float(s.group_starts[group]), float(s.group_sizes[group])
    s.jobs[at + GAP_START], s.jobs[at + SHARE] = float(s.group_starts[0]), share
    s.jobs[at + GAP_COUNT] = float(s.group_sizes[0]) if share > 0.0 else 0.0
    return at


@helper
def group_of(s: Pruner, split: int, value: float) -> int:
    """A category that has no branch gets the complement of its code."""
    branch = branch_of(s, split, value)
    return ~int(value) if branch == STOP else branch - GAP


@helper
def group_numbers(s: Pruner, split: int, first: int, count: int) -> None:
    """`group_of` for the cells in the strip. At a threshold there are only four cases to ask it about."""
    cells, groups, threshold = s.cell_strip, s.groups, s.splits[split * SPLIT + THRESHOLD]
    low, high = group_of(s, split, -math.inf), group_of(s, split, math.inf)
    equal, gap = group_of(s, split, threshold), group_of(s, split, math.nan)
    for i in range(count):
        value = cells[i]
        known = high if value > threshold else equal if value == threshold else low
        groups[first + i] = gap if math.isnan(value) else known


@helper
def find_groups(s: Pruner, node: int) -> None:
    """Fill `groups` for the job's rows. Nothing else in pruning reads a cell."""
    split, start, count = int(s.nodes[node * NODE + FIRST_SPLIT]), int(s.job[START]), int(s.job[COUNT])
    column, rows, groups, cells = int(s.splits[split * SPLIT + COLUMN]), s.rows, s.groups, s.cell_strip
    # The first categories are looked up once, if the rows are many enough to repay that.
    known, n_known = s.items, min(int(s.splits[split * SPLIT + N_ROUTES]), count // 4)
    for code in range(n_known):
        known[code] = group_of(s, split, float(code))
    for first in range(0, count, STRIP):
        size = min(STRIP, count - first)
        # Fetching the cells first lets their cache misses overlap.
        for i in range(size):
            cells[i] = cell(s, column, rows[start + first + i])
        if s.splits[split * SPLIT + KIND] <= BELOW:
            group_numbers(s, split, first, size)
            continue
        for i in range(size):
            value = cells[i]
            groups[first + i] = known[int(value)] if 0.0 <= value < n_known else group_of(s, split, value)


@helper
def count_groups(s: Pruner, n_old: int) -> int:
    """Size and weigh the groups, giving one to each new category. Returns how many there are."""
    start, groups, sizes, totals, weights = (
        int(s.job[START]),
        s.groups,
        s.group_sizes,
        s.group_weights,
        s.weights,
    )
    n_groups, is_plain = n_old, s.is_plain
    for group in range(n_groups):
        sizes[group], totals[group] = 0, 0.0
    for i in range(int(s.job[COUNT])):
        group = groups[i]
        if group < 0:
            if s.group_of_code[~group] == 0:
                s.group_of_code[~group], s.group_codes[n_groups] = n_groups, float(~group)
                sizes[n_groups], totals[n_groups] = 0, 0.0
                n_groups += 1
            groups[i] = group = s.group_of_code[~group]
        sizes[group] += 1
        if not is_plain:
            totals[group] += weights[start + i]
    for group in range(n_old, n_groups):
        s.group_of_code[int(s.group_codes[group])] = 0
    return n_groups


@helper
def count_sides(s: Pruner) -> None:
    """The same for the three groups of a threshold, whose sums can stay in registers."""
    start, count, groups, weights = int(s.job[START]), int(s.job[COUNT]), s.groups, s.weights
    n_low, n_high, low, high = 0, 0, 0.0, 0.0
    for i in range(count):
        n_low += groups[i] & 1
        n_high += groups[i] >> 1
    for i in range(0 if s.is_plain else count):
        low += weights[start + i] * (groups[i] & 1)
        high += weights[start + i] * (groups[i] >> 1)
    s.group_sizes[0], s.group_sizes[1], s.group_sizes[2] = count - n_low - n_high, n_low, n_high
    s.group_weights[1], s.group_weights[2] = low, high


@helper
def divide(s: Pruner, node: int) -> int:
    """Rearrange the job's rows into the groups that were found, and return how many there are."""
    start, count, groups, cursors = int(s.job[START]), int(s.job[COUNT]), s.groups, s.items
    n_groups, end, is_plain = int(s.nodes[node * NODE + N_CHILDREN]) + 1, start, s.is_plain
    if s.splits[int(s.nodes[node * NODE + FIRST_SPLIT]) * SPLIT + KIND] <= BELOW:
        count_sides(s)
    else:
        n_groups = count_groups(s, n_groups)
    for group in range(n_groups):
        s.group_starts[group] = cursors[group] = end
        end += s.group_sizes[group]
        if is_plain:
            s.group_weights[group] = float(s.group_sizes[group])
    rows, weights, spare_rows, spare_weights = s.rows, s.weights, s.spare_rows, s.spare_weights
    for i in range(count):
        spare_rows[i] = rows[start + i]
    copy_floats(weights, start, spare_weights, 0, 0 if is_plain else count)
    for i in range(count):
        group = groups[i]
        at = cursors[group]
        rows[at], cursors[group] = spare_rows[i], at + 1
        if not is_plain:
            weights[at] = spare_weights[i]
    if is_plain and s.group_sizes[0]:
        s.is_plain = False
        for at in range(int(s.job[TOP])):
            weights[at] = 1.0
    return n_groups
