"""Rearranging a node's stretch into its branches, keeping order, and making jobs of them."""

from gaintree.compiling import Floats, helper
from gaintree.learning.impurity import SQUARED_ERROR
from gaintree.learning.kernels.opening import copy_floats, copy_ints
from gaintree.learning.kernels.state import (
    BOUND,
    COUNT,
    DEPTH,
    EPSILON,
    GAP_COUNT,
    GAP_START,
    JOB,
    JOB_NODE,
    PLACE,
    PLAIN,
    SHARE,
    START,
    TOP,
    Grower,
)
from gaintree.model.records import FIRST_CHILD, N_CHILDREN, NODE


@helper
def count_groups(s: Grower) -> None:
    """The size, weight and start of each group: the branches, the gap rows, and the negligible rows."""
    branches, sizes, weights, n_groups = s.branches, s.group_sizes, s.group_weights, s.n_branches + 2
    for group in range(n_groups):
        sizes[group], weights[group] = 0, 0.0
    if s.n_branches == 2:
        ones, twos, threes = 0, 0, 0
        for place in range(s.count):
            ones += branches[place] == 1
            twos += branches[place] == 2
            threes += branches[place] == 3
        sizes[0], sizes[1], sizes[2], sizes[3] = s.count - ones - twos - threes, ones, twos, threes
    else:
        for place in range(s.count):
            sizes[branches[place]] += 1
    for place in range(0 if s.plain else s.count):
        weights[branches[place]] += s.weights[s.start + place]
    start = 0
    for group in range(n_groups):
        s.group_starts[group] = start
        start += sizes[group]
        if s.plain:
            weights[group] = float(sizes[group])


@helper
def is_two_way(s: Grower) -> bool:
    return s.group_sizes[0] + s.group_sizes[1] == s.count


@helper
def plan_moves(s: Grower) -> None:
    """For each place: the bits that differ in its new place, and below them the side if there are two."""
    branches, moves = s.branches, s.moves
    if is_two_way(s):
        ones = 0
        for place in range(s.count):
            side = int(branches[place])
            moves[place] = ((place ^ (ones if side else place - ones)) << 1) | side
            ones += side
        return
    for group in range(s.n_branches + 2):
        s.cursors[group] = 0
    for place in range(s.count):
        moves[place] = (place ^ s.cursors[branches[place]]) << 1
        s.cursors[branches[place]] += 1


@helper
def move_floats(s: Grower, values: Floats) -> None:
    start = s.start
    for place in range(s.count):
        s.spare_floats[s.group_starts[s.branches[place]] + (place ^ (s.moves[place] >> 1))] = values[
            start + place
        ]
    copy_floats(s.spare_floats, 0, values, start, s.count)


@helper
def move_rows(s: Grower) -> None:
    start = s.start
    for place in range(s.count):
        s.spare[s.group_starts[s.branches[place]] + (place ^ (s.moves[place] >> 1))] = s.rows[start + place]
    copy_ints(s.spare, 0, s.rows, start, s.count)
    if not s.plain:
        move_floats(s, s.weights)
    if s.impurity == SQUARED_ERROR:
        move_floats(s, s.targets)


@helper
def move_lists(s: Grower) -> None:
    lists, spare, moves, cursors, count = s.lists, s.spare, s.moves, s.cursors, s.count
    label_bits, low = s.label_bits, (1 << s.rank_shift) - 1
    for column in range(s.first_list, s.last_list):
        base = column * s.capacity + s.start
        if is_two_way(s):
            # Each entry is written to both sides and one advances, so there is no jump to mispredict.
            ones = 0
            for at in range(base, base + count):
                move = int(moves[(lists[at] & low) >> label_bits])
                entry = lists[at] ^ ((move >> 1) << label_bits)
                lists[at - ones], spare[ones] = entry, entry
                ones += move & 1
            copy_ints(spare, 0, lists, base + count - ones, ones)
            continue
        copy_ints(s.group_starts, 0, cursors, 0, s.n_branches + 2)
        for at in range(base, base + count):
            place = (lists[at] & low) >> label_bits
            group = s.branches[place]
            spare[cursors[group]] = lists[at] ^ ((int(moves[place]) >> 1) << label_bits)
            cursors[group] += 1
        copy_ints(spare, 0, lists, base, count)


@helper
def gap_share(weight: float, known_weight: float, release8: bool) -> float:
    """The part of a row with a gap that goes down a branch."""
    share = weight / known_weight
    return 0.0 if release8 and share <= EPSILON else share


@helper
def push_children(s: Grower) -> None:
    n_branches, known_weight, largest = s.n_branches, 0.0, 0
    for branch in range(n_branches):
        known_weight += s.group_weights[branch]
        largest = branch if s.group_sizes[branch] > s.group_sizes[largest] else largest
    s.nodes[s.node * NODE + FIRST_CHILD] = float(s.n_nodes)
    s.nodes[s.node * NODE + N_CHILDREN] = float(n_branches)
    n_gaps = 0 if s.uses_surrogates else s.group_sizes[n_branches]
    for turn in range(n_branches):
        # The largest waits until the others are done, so it can be merged over its parent.
        branch, at = (largest + turn) % n_branches, s.n_jobs * JOB
        s.n_jobs += 1
        share = gap_share(s.group_weights[branch], known_weight, s.release8 != 0)
        size, gaps = s.group_sizes[branch], n_gaps if share > 1e-100 else 0
        s.jobs[at + JOB_NODE], s.jobs[at + DEPTH] = float(s.n_nodes + branch), s.job[DEPTH] + 1.0
        s.jobs[at + START], s.jobs[at + COUNT] = float(s.start + s.group_starts[branch]), float(size)
        s.jobs[at + GAP_START], s.jobs[at + GAP_COUNT] = (
            float(s.start + s.group_starts[n_branches]),
            float(gaps),
        )
        s.jobs[at + SHARE], s.jobs[at + PLAIN] = share, float(s.plain)
        s.jobs[at + PLACE] = s.job[TOP] if turn else float(s.start)
        s.jobs[at + TOP] = s.job[TOP] + (size + gaps if turn and gaps else 0)
        s.jobs[at + BOUND] = s.job[BOUND] - s.alpha
    s.n_nodes += n_branches
