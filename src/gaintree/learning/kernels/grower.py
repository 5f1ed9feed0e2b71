"""The grower. It can finish whole subtrees, or take one step at a node for a caller that steers."""

from gaintree.learning.kernels.column_choice import choose_column, score_column, score_columns
from gaintree.learning.kernels.grower_state import (
    BOOK_SCORE,
    COUNT,
    DEPTH,
    FOUND,
    GAIN,
    GAP_COUNT,
    JOB,
    LOG,
    NO_FLOOR,
    PLACE,
    UNPLACED,
    Grower,
)
from gaintree.learning.kernels.histogram import fill_bins
from gaintree.learning.kernels.kept_bins import hand_down_bins
from gaintree.learning.kernels.node_totals import copy_floats, merge_lists, open_node
from gaintree.learning.kernels.partition import count_groups, move_lists, move_rows, plan_moves, push_children
from gaintree.learning.kernels.split_records import add_split, mark_branches, midpoint, value_beside
from gaintree.learning.kernels.surrogates import (
    add_surrogates,
    compare_sides,
    place_by_splits,
    score_surrogates,
)
from gaintree.model.records import FALLBACK, FIRST_SPLIT, IMPROVEMENT, N_SPLITS, NODE, REASON, SCORE
from gaintree.runtime.kernel import helper, kernel

# The steps. Each is a documented method of `Stepper`.
(
    GROW_JOBS,
    OPEN_NODE,
    SCORE_COLUMNS,
    SCORE_ONE,
    CHOOSE_COLUMN,
    RECORD_SPLIT,
    WEIGH_BRANCHES,
    SCORE_SURROGATES,
    ADD_SURROGATES,
    PLACE_BY_LAST_SPLIT,
    PLAN_MOVES,
    MOVE_LISTS,
    MOVE_ROWS,
) = range(13)
DONE, NEEDS_RECORDS, NEEDS_ROWS, PAUSED = range(4)

_WORK_BETWEEN_PAUSES = 20_000_000
_WORK_BEFORE_SHARING = 20_000
MOST_WORK_UNCOMPILED = 4_000_000
"""A few seconds of Python. Work is counted in cells read."""
ROWS_LIKE_A_NODE = 8


@helper
def record_split(s: Grower) -> None:
    """Write the best split of `column` into the node's record, and mark each row's branch."""
    at = s.node * NODE
    s.nodes[at + FIRST_SPLIT], s.nodes[at + N_SPLITS] = float(s.n_splits), 1.0
    s.nodes[at + SCORE] = s.found[s.column * FOUND + BOOK_SCORE]
    s.nodes[at + IMPROVEMENT] = max(s.found[s.column * FOUND + GAIN], 0.0)
    s.n_branches = add_split(s, s.column, s.category_kind)
    mark_branches(s)


@helper
def weigh_branches(s: Grower) -> None:
    """Count the groups and, where CART will need to know, compare its two sides."""
    count_groups(s)
    if s.uses_surrogates and (s.max_surrogates > 0 or s.alpha >= 0.0 or s.group_sizes[UNPLACED] > 0):
        compare_sides(s)


@helper
def wants_surrogates(s: Grower) -> bool:
    """A fold's tree needs them only if some row could lack the column, or hold a category not seen here."""
    column = s.column
    could_miss = s.has_gaps[column] or (s.is_nominal[column] and s.n_buckets[column] < s.n_values[column])
    return s.max_surrogates > 0 and (could_miss != 0 or not s.spares_surrogates)


@helper
def place_and_plan(s: Grower, first_surrogate: int) -> None:
    """Place CART's unplaced rows by the surrogates from this one on, and then plan the moves."""
    if s.uses_surrogates and s.group_sizes[UNPLACED]:
        place_by_splits(s, first_surrogate, s.n_splits, int(s.nodes[s.node * NODE + FALLBACK]))
        count_groups(s)
    plan_moves(s)


@helper
def grow_jobs(s: Grower) -> int:
    """Split nodes, depth first, until none waits. This loop is the algorithm.

    It returns early for more room, to share its jobs with an idle thread, and now and then for Ctrl-C.
    """
    work, most_work = 0, _WORK_BETWEEN_PAUSES
    if not s.compiled:
        most_work = min(most_work, MOST_WORK_UNCOMPILED)
    while s.n_jobs:
        if work > most_work or (s.has_idle_thread[0] and s.n_jobs > 1 and work > _WORK_BEFORE_SHARING):
            return PAUSED
        if (
            s.n_nodes + s.most_children > s.node_room
            or s.n_jobs + s.most_children > s.job_room
            or s.n_splits + 1 + s.max_surrogates > s.split_room
            or s.n_counts + s.n_classes > s.count_room
            or s.n_routes + (1 + s.max_surrogates) * s.most_values > s.route_room
        ):
            return NEEDS_RECORDS
        copy_floats(s.jobs, (s.n_jobs - 1) * JOB, s.job, 0, JOB)
        if s.job[GAP_COUNT] and s.job[PLACE] + s.job[COUNT] + s.job[GAP_COUNT] > s.capacity:
            return NEEDS_ROWS
        s.n_jobs -= 1
        reason = open_node(s)
        s.nodes_opened += 1
        s.rows_opened += s.count
        if not reason:
            work += (s.count + ROWS_LIKE_A_NODE) * s.n_columns
            if s.job[GAP_COUNT]:
                merge_lists(s)
            score_columns(s)
            reason = choose_column(s)
        if reason:
            s.nodes[s.node * NODE + REASON] = float(reason)
            s.finished_weight += s.weight
            continue
        record_split(s)
        weigh_branches(s)
        first_surrogate = s.n_splits
        if wants_surrogates(s):
            score_surrogates(s)
            s.nodes[s.node * NODE + N_SPLITS] += add_surrogates(s)
        place_and_plan(s, first_surrogate)
        move_rows(s)
        push_children(s)
        if s.job[DEPTH] + 1 < s.max_depth and s.count > 2:
            move_lists(s)
            hand_down_bins(s)
    return DONE


@helper
def score_one(s: Grower) -> None:
    """Score `column` by itself, and complete the log of its candidates if one is kept."""
    s.gain_to_beat, s.n_log = NO_FLOOR, 0
    if s.column >= s.n_lists:
        fill_bins(s, s.column - s.n_lists, s.column - s.n_lists + 1, False)
    score_column(s, s.column)
    for at in range(0, 0 if s.is_nominal[s.column] else s.n_log * LOG, LOG):
        key = int(s.log[at + 1])
        low, high = value_beside(s, s.column, key, 0), value_beside(s, s.column, key, 1)
        s.log[at + 2], s.log[at + 3], s.log[at + 4] = midpoint(low, high), low, high


@kernel("grows trees")
def grow(s: Grower) -> int:
    """Take one step."""
    step = s.step
    if step == GROW_JOBS:
        return grow_jobs(s)
    if step == OPEN_NODE:
        reason = open_node(s)
        if s.job[GAP_COUNT] and not reason:
            merge_lists(s)
        return reason
    if step == CHOOSE_COLUMN:
        return choose_column(s)
    if step == RECORD_SPLIT:
        record_split(s)
        return int(wants_surrogates(s))
    if step == ADD_SURROGATES:
        return add_surrogates(s)
    if step == SCORE_COLUMNS:
        score_columns(s)
    elif step == SCORE_ONE:
        score_one(s)
    elif step == WEIGH_BRANCHES:
        weigh_branches(s)
    elif step == SCORE_SURROGATES:
        score_surrogates(s)
    elif step == PLACE_BY_LAST_SPLIT:
        place_by_splits(s, s.n_splits - 1, s.n_splits, -1)
    elif step == PLAN_MOVES:
        place_and_plan(s, s.n_splits)
    elif step == MOVE_LISTS:
        move_lists(s)
    else:
        move_rows(s)
        push_children(s)
    return 0
