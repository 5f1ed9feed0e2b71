"""A tree read as rules: one for each leaf."""

import math
from collections.abc import Iterator
from itertools import chain

import numpy as np

from gaintree.model.model import Model
from gaintree.model.splits import Condition, SplitKind
from gaintree.model.wording import merge_conditions
from gaintree.rules.rule import Rule, RuleSet

_MOST_EMPTY_NAMED = 10

_End = tuple[int, ...]
"""The sibling nodes that one rule speaks for. An empty branch is its parent, as ~node."""


def leaf_rules(model: Model, *, grouped: bool | None = None) -> RuleSet:
    """The rules of a tree from left to right, with the bounds on each column merged.

    A split whose branches all give one answer is said once. With `grouped`, so are any sibling leaves of
    one class, and the empty branches of one node; it is off for textbook trees, as the books list each.
    """
    grouped = not model.settings.textbook if grouped is None else grouped
    schema, classes, nodes = model.schema, model.schema.target.categories, model.nodes
    is_regression, first_child = schema.is_regression, model.first_child.tolist()
    numbers, weights, values = nodes.number.tolist(), nodes.weight.tolist(), nodes.value.tolist()
    merits = (nodes.risk if is_regression else _right_weights(model)).tolist()
    rules = []
    for end, conditions in paths(model, _settled(model), grouped):
        node = end[0]
        value = values[node if node >= 0 else ~node]
        answer = value if is_regression else classes[int(value)]
        if node < 0:
            rules.append(Rule(schema, conditions, answer, (numbers[~node],), 0.0, 0.0, None))
            continue
        rows, merit = weights[node], merits[node]
        leaves: tuple[int, ...] = (numbers[node],)
        if len(end) > 1 or first_child[node] < first_child[node + 1]:
            rows, merit = sum(weights[at] for at in end), sum(merits[at] for at in end)
            leaves = tuple(sorted(numbers[leaf] for leaf in _leaves_below(first_child, end)))
        confidence, rmse = (None, math.sqrt(merit / rows)) if is_regression else (merit / rows, None)
        rules.append(Rule(schema, conditions, answer, leaves, rows, rows / weights[0], confidence, rmse))
    return RuleSet(schema, tuple(rules))


def paths(model: Model, is_end: np.ndarray, grouped: bool) -> Iterator[tuple[_End, tuple[Condition, ...]]]:
    """Depth first, the highest nodes marked as ends and the empty branches, with their merged conditions."""
    ends, first_child, first_split = is_end.tolist(), model.first_child.tolist(), model.first_split.tolist()
    splits = model.splits
    columns, kinds, thresholds = splits.column.tolist(), splits.kind.tolist(), splits.threshold.tolist()
    at_most, below = int(SplitKind.AT_MOST), int(SplitKind.BELOW)
    waiting: list[tuple[_End, dict[int, tuple[Condition, ...]]]] = [((0,), {})]
    while waiting:
        end, path = waiting.pop()
        node = end[0]
        if node < 0 or ends[node]:
            yield end, tuple(chain.from_iterable(path.values()))
            continue
        at = first_split[node]
        column, kind, threshold = columns[at], kinds[at], thresholds[at]
        above = path.get(column, ())
        if kind != at_most and kind != below:
            waiting += [
                (end, path | {column: tuple(merge_conditions([*above, *conditions]))})
                for end, conditions in reversed(_branches(model, node, ends, grouped))
            ]
            continue
        # Thresholds make up nearly all of a large tree, so they skip the general merge: each lies
        # between rows that met the bounds above it, and so is the tighter bound.
        lower = above[:1] if above and above[0].operator[0] == ">" else ()
        upper = above[-1:] if above and above[-1].operator[0] == "<" else ()
        high_side = path.copy()
        high_side[column] = (Condition(column, ">" if kind == at_most else ">=", threshold), *upper)
        path[column] = (*lower, Condition(column, "<=" if kind == at_most else "<", threshold))
        waiting += ((first_child[node] + 1,), high_side), ((first_child[node],), path)


def _branches(model: Model, node: int, ends: list[bool], grouped: bool) -> list[tuple[_End, list[Condition]]]:
    if not grouped or model.splits.kind[model.first_split[node]] != SplitKind.MULTIWAY:
        return [((~node if b.child is None else b.child,), [b.condition]) for b in model.branches(node)]
    split = model.split(node)
    groups: dict[tuple[bool, float], list[tuple[int, int]]] = {}
    for child, (code,) in zip(model.children(node), split.groups, strict=True):
        groups.setdefault((ends[child], model.nodes.value[child] if ends[child] else child), []).append(
            (child, code)
        )
    branches = [
        (tuple(child for child, _ in group), [_one_of(split.column, [code for _, code in group])])
        for group in groups.values()
    ]
    present = [code for (code,) in split.groups]
    n_empty = model.n_branches[node] - len(present)
    if n_empty > max(len(present), _MOST_EMPTY_NAMED):
        branches.append(((~node,), [Condition(split.column, "!=", 0.0, (code,)) for code in present]))
    elif n_empty:
        absent = sorted(set(range(model.n_branches[node])).difference(present))
        branches.append(((~node,), [_one_of(split.column, absent)]))
    return branches


def _one_of(column: int, codes: list[int]) -> Condition:
    return Condition(column, "in" if len(codes) > 1 else "=", 0.0, tuple(codes))


def _settled(model: Model) -> np.ndarray:
    """Whether each node and every node below it give one answer."""
    settled = np.ones(model.n_nodes, bool)
    for depth in range(model.depth, 0, -1):
        level = slice(model.levels[depth], model.levels[depth + 1])
        parents = model.parents[level]
        settled[parents[~settled[level] | (model.nodes.value[level] != model.nodes.value[parents])]] = False
    return settled


def _right_weights(model: Model) -> np.ndarray:
    """At each node, the weight of its own class."""
    node_of_count = np.repeat(np.arange(model.n_nodes), model.nodes.n_counts)
    is_own = model.counts.label == model.nodes.value[node_of_count]
    return np.bincount(node_of_count, model.counts.weight * is_own, model.n_nodes)


def _leaves_below(first_child: list[int], nodes: _End) -> Iterator[int]:
    waiting = list(nodes)
    while waiting:
        node = waiting.pop()
        if first_child[node] == first_child[node + 1]:
            yield node
        waiting += range(first_child[node], first_child[node + 1])
