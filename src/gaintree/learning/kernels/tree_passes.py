"""Passes over a grown tree that need no rows: collapse, CART's complexity, and laying it out as a model."""

from gaintree.learning.kernels.grower_state import COLLAPSED
from gaintree.model.records import (
    COMPLEXITY,
    FALLBACK,
    FIRST_CHILD,
    FIRST_COUNT,
    FIRST_ROUTE,
    FIRST_SPLIT,
    IMPROVEMENT,
    N_CHILDREN,
    N_COUNTS,
    N_ROUTES,
    N_SPLITS,
    NODE,
    NUMBER,
    REASON,
    RIGHT,
    RISK,
    SCORE,
    SPLIT,
    THRESHOLD,
    WEIGHT,
    TreeState,
)
from gaintree.runtime.kernel import Floats, Ints, helper, kernel, prefetch

LIST, COLLAPSE, RATE, LAY_OUT = range(4)
_COLLAPSE_SLACK = 0.001
_LOOK_AHEAD = 12
_ROUNDING = 1e-12


class Finisher(TreeState):
    """A tree's records, and the arrays of the model that they become."""

    task: int
    renumbers: bool
    alpha: float
    order: Ints
    """The nodes that the root reaches, level by level."""
    n_listed: int
    listed_splits: int
    listed_counts: int
    listed_routes: int
    risks: Floats
    sizes: Floats
    """For each node, the risk and the number of splits of its subtree."""
    # The model's arrays, one field after another.
    node_ints: Ints
    node_floats: Floats
    split_ints: Ints
    split_floats: Floats
    count_labels: Ints
    count_weights: Floats
    route_ints: Ints
    fallbacks: Floats


@helper
def make_leaf(s: TreeState, node: int, reason: int) -> None:
    """Drop a node's split. Its descendants stay in the records, but nothing reaches them."""
    at = node * NODE
    s.nodes[at + N_CHILDREN], s.nodes[at + N_SPLITS], s.nodes[at + REASON] = 0.0, 0.0, float(reason)
    s.nodes[at + SCORE], s.nodes[at + IMPROVEMENT] = 0.0, 0.0


@helper
def list_nodes(s: Finisher) -> None:
    """Fill `order`, and count the splits, routes and class counts of the nodes in it."""
    s.order[0], s.n_listed, s.listed_splits, s.listed_counts, s.listed_routes = 0, 1, 0, 0, 0
    place = 0
    while place < s.n_listed:
        at = s.order[place] * NODE
        place += 1
        if s.renumbers:
            s.nodes[at + NUMBER] = float(place)
        for branch in range(int(s.nodes[at + N_CHILDREN])):
            s.order[s.n_listed] = int(s.nodes[at + FIRST_CHILD]) + branch
            s.n_listed += 1
        for via in range(int(s.nodes[at + N_SPLITS])):
            s.listed_routes += int(s.splits[(int(s.nodes[at + FIRST_SPLIT]) + via) * SPLIT + N_ROUTES])
        s.listed_splits += int(s.nodes[at + N_SPLITS])
        s.listed_counts += int(s.nodes[at + N_COUNTS])


@helper
def collapse(s: Finisher, node: int) -> None:
    """Release 8 drops a subtree that makes no fewer training errors than its root would."""
    first, risk = int(s.nodes[node * NODE + FIRST_CHILD]), 0.0
    for child in range(first, first + int(s.nodes[node * NODE + N_CHILDREN])):
        risk += s.risks[child]
    s.risks[node] = risk
    if risk >= s.nodes[node * NODE + RISK] - _COLLAPSE_SLACK:
        make_leaf(s, node, COLLAPSED)


@helper
def rate(s: Finisher, node: int) -> None:
    """CART's complexity: what the subtree saves for each split, not counting children that go before it.

    A split that saves 10, above one that saves 2, saves 6 for each. The lower is weaker than that, so it will
    be cut first; without it, the node's complexity is 10.
    """
    at = node * NODE
    right = int(s.nodes[at + FIRST_CHILD] + s.nodes[at + RIGHT])
    left = int(s.nodes[at + FIRST_CHILD] + 1.0 - s.nodes[at + RIGHT])
    is_left_weaker = s.nodes[left * NODE + COMPLEXITY] < s.nodes[right * NODE + COMPLEXITY]
    saving = 0.0
    for turn in range(3):
        s.risks[node], s.sizes[node] = s.risks[left] + s.risks[right], s.sizes[left] + s.sizes[right] + 1.0
        saving = (s.nodes[at + RISK] - s.risks[node]) / s.sizes[node]
        child = left if is_left_weaker == (turn == 0) else right
        if turn == 2 or saving <= s.nodes[child * NODE + COMPLEXITY]:
            break
        s.risks[child], s.sizes[child] = s.nodes[child * NODE + RISK], 0.0
    saving = saving if saving > _ROUNDING * s.nodes[at + RISK] else 0.0
    s.nodes[at + COMPLEXITY] = saving
    if saving <= s.alpha:
        s.risks[node], s.sizes[node] = s.nodes[at + RISK], 0.0


@helper
def read_records_ahead(s: Finisher, place: int) -> None:
    """Start loading later nodes' records, which were written depth first and so lie far apart."""
    far = s.order[min(place + 2 * _LOOK_AHEAD, s.n_listed - 1)] * NODE
    near = s.order[min(place + _LOOK_AHEAD, s.n_listed - 1)] * NODE
    split = int(s.nodes[near + FIRST_SPLIT]) * SPLIT
    for at in range(0, NODE + 7, 8):
        prefetch(s.nodes, far + at)
    prefetch(s.counts, 2 * int(s.nodes[near + FIRST_COUNT]))
    prefetch(s.splits, split)
    prefetch(s.splits, split + SPLIT - 1)


@helper
def lay_out(s: Finisher) -> None:
    """Copy the listed records into the model's arrays."""
    n_counts, n_splits, n_routes = 0, 0, 0
    for place in range(s.n_listed):
        read_records_ahead(s, place)
        at = s.order[place] * NODE
        for field in range(WEIGHT):
            s.node_ints[field * s.n_listed + place] = int(s.nodes[at + field])
        for field in range(WEIGHT, FIRST_CHILD):
            s.node_floats[(field - WEIGHT) * s.n_listed + place] = s.nodes[at + field]
        s.fallbacks[place] = s.nodes[at + (FALLBACK if s.nodes[at + FALLBACK] >= 0.0 else RIGHT)]
        first = int(s.nodes[at + FIRST_COUNT])
        for count in range(first, first + int(s.nodes[at + N_COUNTS])):
            s.count_labels[n_counts], s.count_weights[n_counts] = (
                int(s.counts[2 * count]),
                s.counts[2 * count + 1],
            )
            n_counts += 1
        first = int(s.nodes[at + FIRST_SPLIT])
        for split in range(first * SPLIT, (first + int(s.nodes[at + N_SPLITS])) * SPLIT, SPLIT):
            for field in range(THRESHOLD):
                s.split_ints[field * s.listed_splits + n_splits] = int(s.splits[split + field])
            for field in range(THRESHOLD, FIRST_ROUTE):
                s.split_floats[(field - THRESHOLD) * s.listed_splits + n_splits] = s.splits[split + field]
            n_splits += 1
            route = int(s.splits[split + FIRST_ROUTE])
            for pair in range(2 * route, 2 * (route + int(s.splits[split + N_ROUTES])), 2):
                s.route_ints[n_routes] = int(s.routes[pair])
                s.route_ints[s.listed_routes + n_routes] = int(s.routes[pair + 1])
                n_routes += 1


@kernel("finishes trees")
def finish(s: Finisher) -> int:
    """Do one pass. Collapsing and rating go from the leaves up."""
    if s.task == LAY_OUT:
        lay_out(s)
        return 0
    list_nodes(s)
    if s.task == LIST:
        return 0
    for place in range(s.n_listed - 1, -1, -1):
        node = s.order[place]
        if not s.nodes[node * NODE + N_CHILDREN]:
            s.risks[node], s.sizes[node] = s.nodes[node * NODE + RISK], 0.0
            s.nodes[node * NODE + COMPLEXITY] = s.alpha
        elif s.task == COLLAPSE:
            collapse(s, node)
        else:
            rate(s, node)
    for place in range(s.n_listed if s.task == RATE else 0):
        at = s.order[place] * NODE
        first = int(s.nodes[at + FIRST_CHILD]) * NODE + COMPLEXITY
        for child in range(first, first + int(s.nodes[at + N_CHILDREN]) * NODE, NODE):
            s.nodes[child] = min(s.nodes[child], s.nodes[at + COMPLEXITY])
    return 0
