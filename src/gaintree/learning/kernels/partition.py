"""Rearranging a node's stretch into its branches, keeping order, and making jobs of them."""

from gaintree.learning.kernels.grower_state import (
    COUNT,
    DEPTH,
    EPSILON,
    FLOOR,
    GAP_COUNT,
    GAP_START,
    HIGHEST,
    JOB,
    JOB_NODE,
    LOWEST,
    MOST_COMPLEXITY,
    PLACE,
    PLAIN,
    SHARE,
    START,
    Grower,
)
from gaintree.learning.kernels.level_bounds import draw_line
from gaintree.learning.kernels.node_totals import copy_floats, copy_ints, read_ahead
from gaintree.model.records import FIRST_CHILD, N_CHILDREN, NODE
from gaintree.runtime.kernel import Floats, count_bits, helper

STRIP = 128


@helper
def branch_in_turn(s: Grower, turn: int, largest: int) -> int:
    """The order in which children's jobs are pushed. The largest is done last, so the stack stays low."""
    return (largest + turn) % s.n_branches


@helper
def largest_branch(s: Grower) -> int:
    largest = 0
    for branch in range(s.n_branches):
        largest = branch if s.group_sizes[branch] > s.group_sizes[largest] else largest
    return largest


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
    if not s.plain and is_two_way(s):
        first, second = 0.0, 0.0
        for place in range(s.count):
            first += s.weights[s.start + place] * (1 - branches[place])
            second += s.weights[s.start + place] * branches[place]
        weights[0], weights[1] = first, second
    elif not s.plain:
        for place in range(s.count):
            weights[branches[place]] += s.weights[s.start + place]
    start = 0
    for group in range(n_groups):
        s.group_starts[group] = start
        start += sizes[group]
        if s.plain:
            weights[group] = float(sizes[group])
    if sizes[s.n_branches] and not s.uses_surrogates:
        # The gap rows go first, and the branches in the order of their jobs. Each child is then the last
        # of the rows in use when its turn comes, so it has room to take in the gap rows where it stands.
        s.group_starts[s.n_branches], start, largest = 0, sizes[s.n_branches], largest_branch(s)
        for turn in range(s.n_branches):
            branch = branch_in_turn(s, turn, largest)
            s.group_starts[branch] = start
            start += sizes[branch]


@helper
def is_two_way(s: Grower) -> bool:
    """Whether every row is in one of the first two groups."""
    return s.group_sizes[0] + s.group_sizes[1] == s.count


@helper
def plan_moves(s: Grower) -> None:
    """Work out each row's place in its group.

    With two groups that is a bit for each row and, above each 32 bits, how many were set before: small
    enough to stay in the cache while the lists look it up at random.

        place        0  1  2  3  4
        branch       1  0  0  1  0
        ones before  0  1  1  1  2
        new place    0  0  1  1  2     the ones before it in branch 1; in branch 0, its place less those
    """
    branches, moves, count = s.branches, s.new_places, s.count
    if is_two_way(s):
        ones = 0
        for start in range(0, count, 32):
            bits = 0
            for bit in range(min(32, count - start)):
                bits |= int(branches[start + bit]) << bit
            s.side_bits[start >> 5] = (ones << 32) | bits
            ones += count_bits(bits)
        return
    for group in range(s.n_branches + 2):
        s.group_cursors[group] = 0
    for place in range(count):
        moves[place] = s.group_cursors[branches[place]]
        s.group_cursors[branches[place]] += 1


@helper
def move_floats(s: Grower, values: Floats) -> None:
    """Rearrange the node's weights or targets as `move_rows` does its rows."""
    buffer, branches, start, ones = s.float_buffer, s.branches, s.start, 0
    if is_two_way(s):
        for place in range(s.count):
            values[start + place - ones] = buffer[ones] = values[start + place]
            ones += branches[place]
        copy_floats(buffer, 0, values, start + s.count - ones, ones)
        return
    for place in range(s.count):
        buffer[s.group_starts[branches[place]] + s.new_places[place]] = values[start + place]
    copy_floats(buffer, 0, values, start, s.count)


@helper
def move_rows(s: Grower) -> None:
    """Rearrange the node's rows into its groups, keeping their order within each.

    rows      a b c d e
    branches  1 0 0 1 0
    after     b c e a d     branch 0 closes up in place; branch 1 waits in the buffer, and then follows
    """
    rows, buffer, branches, start, count, ones = s.rows, s.int_buffer, s.branches, s.start, s.count, 0
    if is_two_way(s):
        # Each row is written to both sides and one advances, so there is no jump to mispredict.
        for place in range(count):
            rows[start + place - ones] = buffer[ones] = rows[start + place]
            ones += branches[place]
        copy_ints(buffer, 0, rows, start + count - ones, ones)
    else:
        for place in range(count):
            buffer[s.group_starts[branches[place]] + s.new_places[place]] = rows[start + place]
        copy_ints(buffer, 0, rows, start, count)
    if not s.plain:
        move_floats(s, s.weights)
    if s.is_regression:
        move_floats(s, s.targets)


@helper
def part_list(s: Grower, base: int) -> None:
    """Split a list in two, so that each side stays in order of value, and give its entries their new places.

    With the branches 1 0 0 1 0, a list of the places 3 1 4 0 2 becomes 1 4 2 | 3 0, renumbered 0 2 1 | 1 0.

    Looking up, renumbering and moving are separate loops, so the middle one can run on vectors. Between the
    last two, an entry bound for the second side is complemented.
    """
    lists, buffer, sides, strip, end = s.lists, s.int_buffer, s.side_bits, s.entry_strip, base + s.count
    label_bits, low, ones = s.label_bits, (1 << s.rank_shift) - 1, 0
    for start in range(base, end, STRIP):
        size = min(STRIP, end - start)
        read_ahead(lists, start, size)
        read_ahead(buffer, ones, size >> 1)
        for i in range(size):
            strip[i] = sides[(lists[start + i] & low) >> (label_bits + 5)]
        for i in range(size):
            entry, word = lists[start + i], strip[i]
            place = (entry & low) >> label_bits
            ones_before = (word >> 32) + count_bits(word & ((1 << (place & 31)) - 1))
            if_second = -((word >> (place & 31)) & 1)
            others_before = ones_before + ((place - 2 * ones_before) & if_second)
            strip[i] = (entry - (others_before << label_bits)) ^ if_second
        for i in range(size):
            entry = strip[i]
            lists[start + i - ones], buffer[ones] = entry, entry
            ones -= entry >> 63
    for i in range(ones):
        lists[end - ones + i] = ~buffer[i]


@helper
def move_lists(s: Grower) -> None:
    """Rearrange each of this thread's lists into the groups, so that no child has to sort."""
    lists, buffer, cursors, count = s.lists, s.int_buffer, s.group_cursors, s.count
    label_bits, low = s.label_bits, (1 << s.rank_shift) - 1
    # Backwards, as the last lists to be scored are the likeliest to be in the cache.
    for column in range(s.last_list - 1, s.first_list - 1, -1):
        base = column * s.capacity + s.start
        if is_two_way(s):
            part_list(s, base)
            continue
        copy_ints(s.group_starts, 0, cursors, 0, s.n_branches + 2)
        for at in range(base, base + count):
            place = (lists[at] & low) >> label_bits
            group = s.branches[place]
            buffer[cursors[group]] = lists[at] - ((place - s.new_places[place]) << label_bits)
            cursors[group] += 1
        copy_ints(buffer, 0, lists, base, count)


@helper
def gap_share(weight: float, known_weight: float, release8: bool) -> float:
    """The part of a row with a gap that goes down a branch."""
    share = weight / known_weight
    return 0.0 if release8 and share <= EPSILON else share


@helper
def push_children(s: Grower) -> None:
    """Give the node its children, and push a job for each with its share of the gap rows."""
    n_branches, known_weight, largest = s.n_branches, 0.0, largest_branch(s)
    for branch in range(n_branches):
        known_weight += s.group_weights[branch]
    s.nodes[s.node * NODE + FIRST_CHILD] = float(s.n_nodes)
    s.nodes[s.node * NODE + N_CHILDREN] = float(n_branches)
    n_gaps = 0 if s.uses_surrogates else s.group_sizes[n_branches]
    floor = s.job[FLOOR]
    for turn in range(n_branches):
        branch, at = branch_in_turn(s, turn, largest), s.n_jobs * JOB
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
        # The last to be done can be merged over its parent.
        s.jobs[at + PLACE], s.jobs[at + FLOOR] = floor if turn else min(floor, float(s.start)), floor
        floor = max(floor, s.jobs[at + START] + size)
        s.jobs[at + MOST_COMPLEXITY] = s.job[MOST_COMPLEXITY] - s.alpha
        s.jobs[at + LOWEST], s.jobs[at + HIGHEST] = s.job[LOWEST], s.job[HIGHEST]
    if s.is_monotone and s.directions[s.column]:
        draw_line(s, s.n_jobs - 2 + largest)
    s.n_nodes += n_branches
