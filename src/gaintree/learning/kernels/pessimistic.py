"""C4.5's pessimistic pruning, with subtree raising.

To judge raising, C4.5 sends all of a node's rows down its heaviest child's subtree. That subtree already
has the counts of its own rows, so only the *change* is sent: the other rows and, wherever those alter a
split's shares, that split's own gap rows with the difference in weight.
"""

import math

from gaintree.compiling import Floats, Int32s, Ints, helper, kernel
from gaintree.learning.kernels.finishing import make_leaf
from gaintree.learning.kernels.opening import collect_classes, copy_floats, record_classes
from gaintree.learning.kernels.partition import gap_share
from gaintree.learning.kernels.sorting import sort_pairs
from gaintree.learning.kernels.state import EPSILON, PRUNED, PURE, ClassTally
from gaintree.model.cells import cell
from gaintree.model.records import (
    COLUMN,
    FIRST_CHILD,
    FIRST_COUNT,
    FIRST_ROUTE,
    FIRST_SPLIT,
    GAP,
    KIND,
    MULTIWAY,
    N_CHILDREN,
    N_COUNTS,
    N_ROUTES,
    NODE,
    NUMBER,
    REASON,
    SPLIT,
    STOP,
    VALUE,
    WEIGHT,
    branch_of,
)

# A job's rows are a stretch, plus a share of some gap rows, plus a change in the share of some kept ones.
ACTION, JOB_NODE, START, COUNT, GAP_START, GAP_COUNT, SHARE, KEPT_START, KEPT_COUNT, CHANGE, TOP = range(11)
JOB = 11
VISIT, COMPARE, SEND, DECIDE = range(4)

# What is noted of each node when it is visited.
ESTIMATE, LEAF_ESTIMATE, ERRORS, OWN_START, OWN_COUNT, OWN_WEIGHT, OWN_SHARE, FIRST_KEPT, N_KEPT = range(9)
"""OWN: its rows that had its parent's attribute. KEPT: its rows that lack its own."""
NOTE = 9

KEPT, MADE_LEAF, RAISED = range(3)
LOG_HEAD = 9
"""A decision's record: node, weight, errors, the three estimates, heaviest, outcome, children. Pairs follow."""
DONE, NEEDS_ROOM, PAUSED = range(3)
_FAVOUR_SMALLER = 0.1
_WORK_BETWEEN_PAUSES = 10_000_000


class Pruner(ClassTally):
    release8: bool
    raises: bool
    recording: bool
    confidence: float
    deviate: float
    mistake_costs: Floats
    """For each class, the mean cost of giving it wrongly."""
    labels: Int32s
    pairs: Floats
    """The arena of rows: each is its position in the table and its weight."""
    kept: Floats
    n_kept: int
    notes: Floats
    jobs: Floats
    n_jobs: int
    job: Floats
    log: Floats
    n_log: int
    most_children: int
    next_number: int
    pair_room: int
    kept_room: int
    node_room: int
    job_room: int
    count_room: int
    route_room: int
    log_room: int
    spare_room: int
    errors: float
    change: float
    # Scratch for dividing rows. Group 0 is the gap rows; the branches follow, then any new categories.
    groups: Int32s
    spare: Floats
    group_starts: Ints
    group_sizes: Ints
    group_weights: Floats
    group_codes: Floats
    group_of_code: Ints
    keys: Floats
    items: Ints


@helper
def added_errors(weight: float, errors: float, confidence: float, deviate: float) -> float:
    """How many more errors than were seen the upper confidence limit allows."""
    seen = max(errors, 1.0)
    added = max(weight - seen, 0.0)
    if seen + 0.5 < weight:
        rate, z2 = (seen + 0.5) / weight, deviate * deviate
        spread = deviate * math.sqrt(rate / weight - rate * rate / weight + z2 / (4.0 * weight * weight))
        added = weight * (rate + z2 / (2.0 * weight) + spread) / (1.0 + z2 / weight) - seen
    if errors >= 1.0:
        return added
    if_perfect = weight * (1.0 - math.pow(confidence, 1.0 / weight))
    return if_perfect + errors * (added - if_perfect)


@helper
def estimate(s: Pruner, label: int) -> float:
    """For the rows just collected. With costs, the added errors cost what the seen ones do on average."""
    if s.weight < EPSILON:
        return 0.0
    s.errors = s.weight
    for slot in range(s.width):
        s.errors -= s.totals[slot] * (s.present[slot] == label)
    each = 1.0
    if s.has_costs:
        each = s.answer_cost / s.errors if s.errors > EPSILON else s.mistake_costs[label]
    return s.answer_cost + each * added_errors(s.weight, max(s.errors, 0.0), s.confidence, s.deviate)


@helper
def append_rows(s: Pruner, source: Floats, start: int, count: int, factor: float) -> None:
    """Add rows to the job's stretch, which ends at the top of the arena."""
    top = int(s.job[TOP])
    for i in range(count):
        s.pairs[2 * (top + i)] = source[2 * (start + i)]
        s.pairs[2 * (top + i) + 1] = source[2 * (start + i) + 1] * factor
    s.job[TOP] += count
    s.job[COUNT] += count


@helper
def gather(s: Pruner) -> None:
    if s.job[GAP_COUNT] or s.job[KEPT_COUNT]:
        start, count = int(s.job[START]), int(s.job[COUNT])
        s.job[START], s.job[COUNT] = s.job[TOP], 0.0
        append_rows(s, s.pairs, start, count, 1.0)
        append_rows(s, s.pairs, int(s.job[GAP_START]), int(s.job[GAP_COUNT]), s.job[SHARE])
        append_rows(s, s.kept, int(s.job[KEPT_START]), int(s.job[KEPT_COUNT]), s.job[CHANGE])
        s.job[GAP_COUNT], s.job[KEPT_COUNT] = 0.0, 0.0


@helper
def add_classes(s: Pruner) -> None:
    for at in range(2 * int(s.job[START]), 2 * int(s.job[START] + s.job[COUNT]), 2):
        s.class_weights[s.labels[int(s.pairs[at])]] += s.pairs[at + 1]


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
    at = push(s, action, node)
    s.jobs[at + START], s.jobs[at + COUNT] = float(s.group_starts[group]), float(s.group_sizes[group])
    s.jobs[at + GAP_START], s.jobs[at + SHARE] = float(s.group_starts[0]), share
    s.jobs[at + GAP_COUNT] = float(s.group_sizes[0]) if share > 0.0 else 0.0
    return at


@helper
def divide(s: Pruner, node: int) -> int:
    """Rearrange the job's rows into groups by the node's split, and return how many groups there are."""
    split, start, count = int(s.nodes[node * NODE + FIRST_SPLIT]), int(s.job[START]), int(s.job[COUNT])
    column, n_old = int(s.splits[split * SPLIT + COLUMN]), int(s.nodes[node * NODE + N_CHILDREN]) + 1
    pairs, groups, sizes, weights, n_groups = s.pairs, s.groups, s.group_sizes, s.group_weights, n_old
    for group in range(n_groups):
        sizes[group], weights[group] = 0, 0.0
    # Fetching the cells first lets their cache misses overlap.
    for i in range(count):
        s.spare[i] = cell(s, column, int(pairs[2 * (start + i)]))
    for i in range(count):
        group = branch_of(s, split, s.spare[i]) - GAP
        if group == STOP - GAP:
            code = int(s.spare[i])
            if s.group_of_code[code] == 0:
                s.group_of_code[code], s.group_codes[n_groups] = n_groups, float(code)
                sizes[n_groups], weights[n_groups] = 0, 0.0
                n_groups += 1
            group = s.group_of_code[code]
        groups[i] = group
        sizes[group] += 1
        weights[group] += pairs[2 * (start + i) + 1]
    end = 0
    for group in range(n_groups):
        s.items[group], s.group_starts[group] = 2 * end, start + end
        end += sizes[group]
        if group >= n_old:
            s.group_of_code[int(s.group_codes[group])] = 0
    for i in range(count):
        at = s.items[groups[i]]
        s.spare[at], s.spare[at + 1], s.items[groups[i]] = (
            pairs[2 * (start + i)],
            pairs[2 * (start + i) + 1],
            at + 2,
        )
    copy_floats(s.spare, 0, pairs, 2 * start, 2 * count)
    return n_groups


@helper
def list_children(s: Pruner, node: int, n_groups: int) -> int:
    """Put in `items` the group of each child. After raising, empty branches may fill: they become leaves."""
    at = node * NODE
    split, first = int(s.nodes[at + FIRST_SPLIT]) * SPLIT, int(s.nodes[at + FIRST_CHILD])
    n_old, n_children = int(s.nodes[at + N_CHILDREN]), 0
    is_multiway = s.splits[split + KIND] == MULTIWAY
    for group in range(1, n_groups):
        if is_multiway and group <= n_old:
            s.group_codes[group] = s.routes[2 * (int(s.splits[split + FIRST_ROUTE]) + group - 1)]
        if s.group_weights[group] >= (EPSILON if s.release8 else 1e-300):
            s.keys[n_children], s.items[n_children] = s.group_codes[group] if is_multiway else 0.0, group
            n_children += 1
    if n_children < 2 or (n_children == n_old and s.items[n_children - 1] == n_old):
        return n_children
    sort_pairs(s.keys, s.items, n_children)
    s.nodes[at + FIRST_CHILD], s.nodes[at + N_CHILDREN] = float(s.n_nodes), float(n_children)
    s.splits[split + FIRST_ROUTE], s.splits[split + N_ROUTES] = float(s.n_routes), float(n_children)
    for branch in range(n_children):
        child = s.n_nodes * NODE
        if s.items[branch] <= n_old:
            copy_floats(s.nodes, (first + s.items[branch] - 1) * NODE, s.nodes, child, NODE)
        else:
            for field in range(NODE):
                s.nodes[child + field] = 0.0
            s.nodes[child + NUMBER], s.nodes[child + REASON] = float(s.next_number), float(PRUNED)
            s.next_number += 1
        s.routes[2 * s.n_routes], s.routes[2 * s.n_routes + 1] = s.keys[branch], float(branch)
        s.n_nodes += 1
        s.n_routes += 1
    return n_children


@helper
def visit(s: Pruner, node: int) -> None:
    """Count the node's rows afresh and hand them to its children, which are pruned first."""
    at, note = node * NODE, node * NOTE
    add_classes(s)
    record_classes(s, node)
    s.notes[note + ESTIMATE] = s.notes[note + LEAF_ESTIMATE] = estimate(s, int(s.nodes[at + VALUE]))
    s.notes[note + ERRORS] = s.answer_cost
    if s.nodes[at + REASON] == PURE and s.width > 1 and s.errors >= EPSILON:
        s.nodes[at + REASON] = float(PRUNED)
    if not s.nodes[at + N_CHILDREN]:
        return
    n_children = list_children(s, node, divide(s, node))
    if n_children < 2:
        make_leaf(s, node, PRUNED)
        return
    s.notes[note + FIRST_KEPT], s.notes[note + N_KEPT] = float(s.n_kept), float(s.group_sizes[0] * s.raises)
    copy_floats(s.pairs, 2 * s.group_starts[0], s.kept, 2 * s.n_kept, 2 * s.group_sizes[0] * s.raises)
    s.n_kept += s.group_sizes[0] * s.raises
    push(s, COMPARE, node)
    known_weight = 0.0
    for branch in range(n_children):
        known_weight += s.group_weights[s.items[branch]]
    for branch in range(n_children - 1, -1, -1):
        group, child = s.items[branch], int(s.nodes[at + FIRST_CHILD]) + branch
        share, note = gap_share(s.group_weights[group], known_weight, s.release8 != 0), child * NOTE
        s.notes[note + OWN_START], s.notes[note + OWN_COUNT] = (
            float(s.group_starts[group]),
            float(s.group_sizes[group]),
        )
        s.notes[note + OWN_WEIGHT], s.notes[note + OWN_SHARE] = s.group_weights[group], share
        push_group(s, VISIT, child, group, share)


@helper
def heaviest_child(s: Pruner, node: int) -> int:
    first, heaviest = int(s.nodes[node * NODE + FIRST_CHILD]), -1
    for child in range(first, first + int(s.nodes[node * NODE + N_CHILDREN])):
        if heaviest < 0 or s.nodes[heaviest * NODE + WEIGHT] - s.nodes[child * NODE + WEIGHT] < EPSILON:
            heaviest = child
    return heaviest


@helper
def compare(s: Pruner, node: int) -> None:
    """With the children pruned, start sending the heaviest the rows that it does not have."""
    push(s, DECIDE, node)
    heaviest, s.change = heaviest_child(s, node), 0.0
    if not s.raises or not s.nodes[heaviest * NODE + N_CHILDREN]:
        return
    note, start, end = heaviest * NOTE, int(s.job[START]), int(s.job[START] + s.job[COUNT])
    n_gaps, own = int(s.notes[node * NOTE + N_KEPT]), int(s.notes[note + OWN_START])
    after = own + int(s.notes[note + OWN_COUNT])
    s.job[START], s.job[COUNT] = s.job[TOP], 0.0
    append_rows(s, s.pairs, start, n_gaps, 1.0 - s.notes[note + OWN_SHARE])
    append_rows(s, s.pairs, start + n_gaps, own - start - n_gaps, 1.0)
    append_rows(s, s.pairs, after, end - after, 1.0)
    push(s, SEND, heaviest)


@helper
def send(s: Pruner, node: int) -> None:
    """Add to `change` what the job's rows would add to the estimate below a node (-1: an empty branch)."""
    at = node * NODE
    if node < 0 or not s.nodes[at + N_CHILDREN]:
        add_classes(s)
        if node >= 0:
            first = int(s.nodes[at + FIRST_COUNT])
            for count in range(first, first + int(s.nodes[at + N_COUNTS])):
                s.class_weights[int(s.counts[2 * count])] += s.counts[2 * count + 1]
            s.change -= s.notes[node * NOTE + ESTIMATE]
        s.change += estimate(s, collect_classes(s))
        return
    n_groups, first, n_old = divide(s, node), int(s.nodes[at + FIRST_CHILD]), int(s.nodes[at + N_CHILDREN])
    known_weight = 0.0
    for group in range(1, n_groups):
        if group <= n_old:
            s.group_weights[group] += s.notes[(first + group - 1) * NOTE + OWN_WEIGHT]
        known_weight += s.group_weights[group]
    for group in range(1, n_groups):
        child = first + group - 1 if group <= n_old else -1
        share = gap_share(s.group_weights[group], known_weight, s.release8 != 0)
        change = share - (s.notes[child * NOTE + OWN_SHARE] if child >= 0 else 0.0)
        n_kept = s.notes[node * NOTE + N_KEPT] if change != 0.0 else 0.0
        if s.group_sizes[group] or s.group_sizes[0] or n_kept:
            job = push_group(s, SEND, child, group, share)
            s.jobs[job + KEPT_START], s.jobs[job + KEPT_COUNT] = s.notes[node * NOTE + FIRST_KEPT], n_kept
            s.jobs[job + CHANGE] = change


@helper
def decide(s: Pruner, node: int) -> None:
    at, note, heaviest = node * NODE, node * NOTE, heaviest_child(s, node)
    first, n_children = int(s.nodes[at + FIRST_CHILD]), int(s.nodes[at + N_CHILDREN])
    as_leaf, as_tree, as_branch = s.notes[note + LEAF_ESTIMATE], 0.0, math.inf
    for child in range(first, first + n_children):
        as_tree += s.notes[child * NOTE + ESTIMATE]
    if s.raises:
        is_leaf = s.nodes[heaviest * NODE + N_CHILDREN] == 0.0
        as_branch = as_leaf if is_leaf else s.notes[heaviest * NOTE + ESTIMATE] + s.change
    outcome = KEPT
    if as_leaf - min(as_tree, as_branch) < _FAVOUR_SMALLER + EPSILON:
        outcome = MADE_LEAF
    elif as_branch - as_tree < _FAVOUR_SMALLER + EPSILON:
        outcome = RAISED
    if s.recording:
        log, entry = s.log, s.n_log
        log[entry], log[entry + 1], log[entry + 2] = (
            s.nodes[at + NUMBER],
            s.nodes[at + WEIGHT],
            s.notes[note + ERRORS],
        )
        log[entry + 3], log[entry + 4], log[entry + 5] = as_leaf, as_tree, as_branch
        log[entry + 6], log[entry + 7], log[entry + 8] = (
            s.nodes[heaviest * NODE + NUMBER],
            float(outcome),
            float(n_children),
        )
        s.n_log += LOG_HEAD
        for child in range(first, first + n_children):
            log[s.n_log], log[s.n_log + 1] = s.nodes[child * NODE + NUMBER], s.notes[child * NOTE + ESTIMATE]
            s.n_log += 2
    if outcome == KEPT:
        s.notes[note + ESTIMATE] = as_tree
        return
    # The subtree's gap rows and counts were the last to be stored, so their room can be used again.
    s.n_kept, s.n_counts = (
        int(s.notes[note + FIRST_KEPT]),
        int(s.nodes[at + FIRST_COUNT] + s.nodes[at + N_COUNTS]),
    )
    if outcome == MADE_LEAF:
        make_leaf(s, node, PRUNED)
    else:
        copy_floats(s.nodes, heaviest * NODE, s.nodes, at, NODE)
        push(s, VISIT, node)


@kernel("prunes trees")
def prune(s: Pruner) -> int:
    work = 0
    while s.n_jobs:
        copy_floats(s.jobs, (s.n_jobs - 1) * JOB, s.job, 0, JOB)
        count = int(s.job[COUNT] + s.job[GAP_COUNT] + s.job[KEPT_COUNT])
        if (
            s.job[TOP] + count > s.pair_room
            or count > s.spare_room
            or s.n_kept + count > s.kept_room
            or s.n_nodes + s.most_children > s.node_room
            or s.n_jobs + s.most_children + 2 > s.job_room
            or s.n_counts + s.n_classes > s.count_room
            or s.n_routes + s.most_children > s.route_room
            or s.n_log + LOG_HEAD + 2 * s.most_children > s.log_room
        ):
            return NEEDS_ROOM
        work += count
        s.n_jobs -= 1
        gather(s)
        action, node = s.job[ACTION], int(s.job[JOB_NODE])
        if action == VISIT:
            visit(s, node)
        elif action == COMPARE:
            compare(s, node)
        elif action == SEND:
            send(s, node)
        else:
            decide(s, node)
        if work > _WORK_BETWEEN_PAUSES:
            return PAUSED
    return DONE
