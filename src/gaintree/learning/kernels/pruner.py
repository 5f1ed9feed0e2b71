"""C4.5's pessimistic pruning, with subtree raising.

To judge raising, C4.5 sends all of a node's rows down its heaviest child's subtree. That subtree already
has the counts of its own rows, so only the *change* is sent: the other rows and, wherever those alter a
split's shares, that split's own gap rows with the difference in weight. Where gaps are so many that the
change would be the greater work, all the rows are sent.
"""

import math

from gaintree.learning.kernels.grower_state import EPSILON, PRUNED, PURE
from gaintree.learning.kernels.node_totals import collect_classes, copy_floats, record_classes
from gaintree.learning.kernels.partition import gap_share
from gaintree.learning.kernels.pruner_state import (
    ACTION,
    ADD_UP,
    AWAIT,
    CHANGE,
    COMPARE,
    COUNT,
    DECIDE,
    ERRORS,
    ESTIMATE,
    FIRST_KEPT,
    GAP_COUNT,
    IF_RAISED,
    IS_WHOLE,
    JOB,
    JOB_NODE,
    KEPT_BELOW,
    KEPT_COUNT,
    KEPT_START,
    LEAF_ESTIMATE,
    N_KEPT,
    NOTE,
    OWN_COUNT,
    OWN_SHARE,
    OWN_START,
    OWN_WEIGHT,
    SEND,
    START,
    TOP,
    VISIT,
    Pruner,
    add_classes,
    append_rows,
    divide,
    find_groups,
    gather,
    push,
    push_group,
)
from gaintree.learning.kernels.sorts import sort_pairs
from gaintree.learning.kernels.tree_passes import make_leaf
from gaintree.model.records import (
    FIRST_CHILD,
    FIRST_COUNT,
    FIRST_ROUTE,
    FIRST_SPLIT,
    KIND,
    MULTIWAY,
    N_CHILDREN,
    N_COUNTS,
    N_ROUTES,
    NODE,
    NUMBER,
    REASON,
    SPLIT,
    VALUE,
    WEIGHT,
)
from gaintree.runtime.kernel import helper, kernel

KEPT, MADE_LEAF, RAISED = range(3)
LOG_HEAD = 9
"""A decision: node, weight, errors, three estimates, heaviest, outcome, children. A pair for each follows."""
DONE, NEEDS_ROOM, NEEDS_CELLS, AWAITS, PAUSED = range(5)
_FAVOUR_SMALLER = 0.1


@helper
def added_errors(weight: float, errors: float, confidence: float, deviate: float) -> float:
    """How many more errors than were seen the upper confidence limit allows.

    With no errors in N rows, the limit U solves (1 - U)^N = confidence: 6 rows at 0.25 give U = 0.206, or
    1.24 errors. From one error up it is the upper end of Wilson's interval, with half an error added for
    continuity. Between the two it is interpolated.
    """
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
    add_classes(s, s.job, 0)
    record_classes(s, node)
    s.notes[note + ESTIMATE] = s.notes[note + LEAF_ESTIMATE] = estimate(s, int(s.nodes[at + VALUE]))
    s.notes[note + ERRORS], s.notes[note + KEPT_BELOW] = s.answer_cost, 0.0
    if s.nodes[at + REASON] == PURE and s.width > 1 and s.errors >= EPSILON:
        s.nodes[at + REASON] = float(PRUNED)
    if not s.nodes[at + N_CHILDREN]:
        return
    n_children = list_children(s, node, divide(s, node))
    if n_children < 2:
        make_leaf(s, node, PRUNED)
        return
    s.notes[note + FIRST_KEPT], s.notes[note + N_KEPT] = float(s.n_kept), float(s.group_sizes[0] * s.raises)
    for gap in range(s.group_starts[0], s.group_starts[0] + s.group_sizes[0] * s.raises):
        s.kept_rows[s.n_kept], s.kept_weights[s.n_kept] = s.rows[gap], s.weights[gap]
        s.n_kept += 1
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
    """Of children that weigh the same, the last, as in release 8."""
    first, heaviest = int(s.nodes[node * NODE + FIRST_CHILD]), -1
    for child in range(first, first + int(s.nodes[node * NODE + N_CHILDREN])):
        if heaviest < 0 or s.nodes[heaviest * NODE + WEIGHT] - s.nodes[child * NODE + WEIGHT] < EPSILON:
            heaviest = child
    return heaviest


@helper
def compare(s: Pruner, node: int) -> None:
    """With the children pruned, start sending the heaviest the rows that it does not have."""
    push(s, DECIDE, node)
    heaviest = heaviest_child(s, node)
    if not s.raises or not s.nodes[heaviest * NODE + N_CHILDREN]:
        return
    note, start, end = heaviest * NOTE, int(s.job[START]), int(s.job[START] + s.job[COUNT])
    n_gaps, own = int(s.notes[node * NOTE + N_KEPT]), int(s.notes[note + OWN_START])
    after = own + int(s.notes[note + OWN_COUNT])
    s.job[START], s.job[COUNT] = s.job[TOP], 0.0
    if 2 * s.notes[note + KEPT_BELOW] > end - start:
        s.job[IS_WHOLE] = 1.0
        append_rows(s, s.rows, s.weights, start, end - start, 1.0)
    else:
        append_rows(s, s.rows, s.weights, start, n_gaps, 1.0 - s.notes[note + OWN_SHARE])
        append_rows(s, s.rows, s.weights, start + n_gaps, own - start - n_gaps, 1.0)
        append_rows(s, s.rows, s.weights, after, end - after, 1.0)
    push(s, SEND, heaviest)


@helper
def estimate_with(s: Pruner, leaf: int, job: int) -> float:
    """The estimate of a leaf (-1: an empty branch) that had a job's rows too."""
    add_classes(s, s.jobs, job)
    if leaf >= 0 and not s.job[IS_WHOLE]:
        first = int(s.nodes[leaf * NODE + FIRST_COUNT])
        for count in range(first, first + int(s.nodes[leaf * NODE + N_COUNTS])):
            s.class_weights[int(s.counts[2 * count])] += s.counts[2 * count + 1]
    return estimate(s, collect_classes(s))


@helper
def send(s: Pruner, node: int) -> None:
    """Start working out the estimate that a subtree would have with the job's rows too."""
    at, note, is_whole = node * NODE, node * NOTE, s.job[IS_WHOLE] > 0.0
    n_groups, first, n_old = divide(s, node), int(s.nodes[at + FIRST_CHILD]), int(s.nodes[at + N_CHILDREN])
    known_weight, s.notes[note + IF_RAISED] = 0.0, 0.0
    for group in range(1, n_groups):
        if group <= n_old and not is_whole:
            s.group_weights[group] += s.notes[(first + group - 1) * NOTE + OWN_WEIGHT]
        known_weight += s.group_weights[group]
    push(s, ADD_UP, node)
    for group in range(1, n_groups):
        child = first + group - 1 if group <= n_old else -1
        share = gap_share(s.group_weights[group], known_weight, s.release8 != 0)
        job = push_group(s, SEND, child, group, share)
        if not is_whole:
            change = share - (s.notes[child * NOTE + OWN_SHARE] if child >= 0 else 0.0)
            s.jobs[job + KEPT_START], s.jobs[job + CHANGE] = s.notes[note + FIRST_KEPT], change
            s.jobs[job + KEPT_COUNT] = s.notes[note + N_KEPT] if change != 0.0 else 0.0
        if not (s.group_sizes[group] or s.group_sizes[0] or s.jobs[job + KEPT_COUNT]):
            s.n_jobs -= 1
            s.notes[child * NOTE + IF_RAISED] = 0.0 if is_whole else s.notes[child * NOTE + ESTIMATE]
        elif child < 0 or not s.nodes[child * NODE + N_CHILDREN]:
            s.n_jobs -= 1
            errors = estimate_with(s, child, job)
            if child < 0:
                s.notes[note + IF_RAISED] += errors
            else:
                s.notes[child * NOTE + IF_RAISED] = errors


@helper
def add_up(s: Pruner, node: int) -> None:
    """The sum goes by the tree's shape, so it is the same to the last bit wherever its parts were done."""
    first = int(s.nodes[node * NODE + FIRST_CHILD])
    for child in range(first, first + int(s.nodes[node * NODE + N_CHILDREN])):
        s.notes[node * NOTE + IF_RAISED] += s.notes[child * NOTE + IF_RAISED]


@helper
def decide(s: Pruner, node: int) -> None:
    """Keep the subtree, make it a leaf or raise its heaviest child, by the least estimate of errors."""
    at, note, heaviest = node * NODE, node * NOTE, heaviest_child(s, node)
    first, n_children = int(s.nodes[at + FIRST_CHILD]), int(s.nodes[at + N_CHILDREN])
    as_leaf, as_tree, as_branch = s.notes[note + LEAF_ESTIMATE], 0.0, math.inf
    for child in range(first, first + n_children):
        as_tree += s.notes[child * NOTE + ESTIMATE]
    if s.raises:
        is_leaf = s.nodes[heaviest * NODE + N_CHILDREN] == 0.0
        as_branch = as_leaf if is_leaf else s.notes[heaviest * NOTE + IF_RAISED]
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
        s.notes[note + ESTIMATE], s.notes[note + KEPT_BELOW] = as_tree, s.n_kept - s.notes[note + FIRST_KEPT]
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


@helper
def has_room(s: Pruner, count: int) -> bool:
    """Whether the job in hand, which has so many rows, is sure to fit."""
    return (
        s.job[TOP] + count <= s.row_room
        and count <= s.spare_room
        and s.n_kept + count <= s.kept_room
        and s.n_nodes + s.most_children <= s.node_room
        and s.n_jobs + s.most_children + 2 <= s.job_room
        and s.n_counts + s.n_classes <= s.count_room
        and s.n_routes + s.most_children <= s.route_room
        and s.n_log + LOG_HEAD + 2 * s.most_children <= s.log_room
    )


@kernel("prunes trees")
def prune(s: Pruner) -> int:
    """Do jobs until none waits, or it needs something, or it is time to share work and let Ctrl-C through."""
    work = 0
    while s.n_jobs:
        copy_floats(s.jobs, (s.n_jobs - 1) * JOB, s.job, 0, JOB)
        action, node = s.job[ACTION], int(s.job[JOB_NODE])
        count = int(s.job[COUNT] + s.job[GAP_COUNT] + s.job[KEPT_COUNT])
        reads_cells = action <= SEND and s.nodes[node * NODE + N_CHILDREN] > 0.0
        if action == AWAIT:
            return AWAITS
        if work > s.most_work:
            return PAUSED
        if not has_room(s, count):
            return NEEDS_ROOM
        if reads_cells and s.lacks_cells and not s.has_groups:
            return NEEDS_CELLS
        work += count
        s.n_jobs -= 1
        if reads_cells:
            gather(s)
            if not s.has_groups:
                find_groups(s, node)
            s.has_groups = False
        if s.only_groups:
            break
        if action == VISIT:
            visit(s, node)
        elif action == SEND:
            send(s, node)
        elif action == COMPARE:
            compare(s, node)
        elif action == ADD_UP:
            add_up(s, node)
        else:
            decide(s, node)
    return DONE
