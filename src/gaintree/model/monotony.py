"""Whether a tree's rate or mean moves only one way along the columns of `Settings.monotone`.

Two rows that differ only in such a column part at a test of it. So it is enough that, at each of its tests,
every place where one row may end is in order with every place where the other may.
"""

from collections.abc import Iterator, Sequence
from itertools import pairwise, product

import numpy as np

from gaintree.model.arrays import Model, Reason
from gaintree.model.cut import cut
from gaintree.model.event import shares_of
from gaintree.model.merging import merge_conditions
from gaintree.model.routing import limit_of
from gaintree.model.splits import Condition, Routing, SplitKind


def conflicts(model: Model, column: int | None = None) -> Iterator[tuple[int, ...]]:
    """Groups of nodes, of each of which one must go, for one column or all. A monotone tree has none."""
    if not (directions := dict(model.settings.monotone)):
        return
    levels, inner = _levels(model), np.flatnonzero(model.nodes.n_children)
    columns = list(directions) if column is None else [column]
    for node in inner[np.isin(model.splits.column[model.first_split[inner]], columns)].tolist():
        split = model.split(node)
        if split.kind == SplitKind.IS_MISSING:
            continue
        signed, children = levels * directions[split.column], list(model.children(node))
        if split.groups and split.kind != SplitKind.MULTIWAY:
            low, high = (
                split.groups[0],
                split.groups[1:] or [range(len(model.schema.columns[split.column].categories))],
            )
            others = sorted(set(high[0]).difference(low))
            if others[0] < low[-1] and low[0] < others[-1]:
                yield tuple(children)  # The sets interleave, which no answers could put in order.
                continue
            children = children if low[-1] < others[0] else children[::-1]
        for first, second in pairwise(children):
            sides = _nodes_below(model, first), _nodes_below(model, second)
            if model.routing == Routing.SIDES:
                yield from _leaves_in_conflict(model, signed, split.column, *sides)
            else:
                yield from _nodes_in_conflict(signed[:, 0], *sides)


def broken_columns(model: Model) -> list[int]:
    """The monotone columns that the tree breaks. Only a given tree can, as its tests are never cut."""
    return [at for at, _ in model.settings.monotone if model.settings.given and any(conflicts(model, at))]


def cut_to_monotone(model: Model) -> Model:
    """The tree with as many of its lowest splits undone as it takes."""
    while found := list(conflicts(model)):
        model = cut(model, model.parents[[max(nodes) for nodes in found]], Reason.MONOTONE)
    return model


def _levels(model: Model) -> np.ndarray:
    """A row for each node: its mean; or the event's probability, and the rate that is shown."""
    event = model.settings.event
    if event is None:
        return model.nodes.value[:, None]
    rates = shares_of(model, event)
    chances = model.probabilities(np.arange(model.n_nodes))[:, event] if model.smoothing else rates
    return np.column_stack([chances, rates])


def _nodes_below(model: Model, node: int) -> np.ndarray:
    """The node itself first. The nodes below it at each depth stand together."""
    levels, first, end = [], node, node + 1
    while first < end:
        levels.append(np.arange(first, end))
        first, end = model.first_child[first], model.first_child[end]
    return np.concatenate(levels)


def _nodes_in_conflict(levels: np.ndarray, lows: np.ndarray, highs: np.ndarray) -> Iterator[tuple[int, ...]]:
    """Gaps in other columns can take a row anywhere on either side, and it may stop at an inner node."""
    low, high = levels[lows], levels[highs]
    if low[0] > high[0]:
        yield int(lows[0]), int(highs[0])
    elif low.max() > high.min():
        # The line between the two sides is drawn where the fewest nodes are on the wrong side of it.
        lines = np.unique(np.concatenate([low, high]).clip(low[0], high[0]))
        n_wrong = np.sort(high).searchsorted(lines) - np.sort(low).searchsorted(lines, "right")
        line = lines[n_wrong.argmin()]
        yield from ((node,) for node in [*lows[low > line].tolist(), *highs[high < line].tolist()])


def _leaves_in_conflict(
    model: Model, levels: np.ndarray, column: int, *sides: np.ndarray
) -> Iterator[tuple[int, ...]]:
    """Every row ends in one leaf, so two leaves matter only if one row could meet the rest of both rules."""
    lows, highs = (
        [(leaf, model.path(leaf)) for leaf in side.tolist() if model.is_leaf(leaf)] for side in sides
    )
    for (low, low_path), (high, high_path) in product(lows, highs):
        if (levels[low] > levels[high]).any():
            both = [*low_path, *high_path]
            is_known = Condition(column, "missing") not in both
            if is_known and _can_be_met([condition for condition in both if condition.column != column]):
                yield low, high


def _can_be_met(conditions: Sequence[Condition]) -> bool:
    merged = merge_conditions(conditions)
    for column in {condition.column for condition in merged}:
        own = {condition.operator: condition for condition in merged if condition.column == column}
        limits = [limit_of(own[operator]) for operator in (">", ">=", "<", "<=") if operator in own]
        has_no_value = (len(limits) == 2 and limits[0] >= limits[1]) or (
            "in" in own and not own["in"].categories
        )
        if has_no_value or ("missing" in own and len(own) > 1):
            return False
    return True
