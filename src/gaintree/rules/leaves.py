"""A tree read as rules: one for each leaf."""

import math
from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from gaintree.model.model import Model
from gaintree.model.paths import Paths
from gaintree.model.splits import Condition, SplitKind
from gaintree.rules.rule import Rule, RuleSet

_MOST_EMPTY_NAMED = 10


class _Group(NamedTuple):
    """Branches of one node that share a rule: some of its children, or else some empty branches."""

    parent: int
    children: list[int]
    conditions: list[Condition]


def leaf_rules(model: Model, *, grouped: bool | None = None) -> RuleSet:
    """The rules of a tree from left to right, with the bounds on each column merged.

    A split whose branches all give one answer is said once. With `grouped`, so are any sibling leaves of
    one class, and the empty branches of one node; it is off for textbook trees, as the books list each.
    """
    grouped = not model.settings.textbook if grouped is None else grouped
    schema, nodes, paths = model.schema, model.nodes, Paths(model)
    first_child, is_settled = model.first_child.tolist(), _settled(model).tolist()
    numbers, weights, answers = nodes.number.tolist(), nodes.weight.tolist(), nodes.value.tolist()
    is_regression = schema.is_regression
    if not is_regression:
        answers = [schema.target.categories[code] for code in nodes.value.astype(np.int64).tolist()]
    merits = (nodes.risk if is_regression else _right_weights(model)).tolist()
    multiway = set(
        np.repeat(np.arange(model.n_nodes), nodes.n_splits)[model.splits.kind == SplitKind.MULTIWAY]
    )

    def rule(ends: list[int], conditions: tuple[Condition, ...]) -> Rule:
        node = ends[0]
        rows, merit = weights[node], merits[node]
        leaves: tuple[int, ...] = (numbers[node],)
        if len(ends) > 1 or first_child[node] < first_child[node + 1]:
            rows, merit = sum(weights[end] for end in ends), sum(merits[end] for end in ends)
            leaves = tuple(sorted(numbers[leaf] for leaf in _leaves_below(first_child, ends)))
        confidence, rmse = (None, math.sqrt(merit / rows)) if is_regression else (merit / rows, None)
        return Rule(schema, conditions, answers[node], leaves, rows, rows / weights[0], confidence, rmse)

    rules: list[Rule] = []
    waiting: list[int | _Group] = [0]
    while waiting:
        item = waiting.pop()
        if isinstance(item, _Group):
            conditions = paths.beyond(item.parent, item.conditions)
            empty = Rule(schema, conditions, answers[item.parent], (numbers[item.parent],), 0.0, 0.0, None)
            rules.append(rule(item.children, conditions) if item.children else empty)
        elif is_settled[item]:
            rules.append(rule([item], paths.to(item)))
        elif item not in multiway:
            waiting += first_child[item] + 1, first_child[item]
        elif grouped:
            waiting += reversed(_grouped_branches(model, item, is_settled))
        else:
            waiting += [
                _Group(item, [], [condition]) if child is None else child
                for condition, child in reversed(model.branches(item))
            ]
    return RuleSet(schema, tuple(rules))


def _grouped_branches(model: Model, node: int, is_settled: list[bool]) -> list[int | _Group]:
    split = model.split(node)
    code_of = {child: code for child, (code,) in zip(model.children(node), split.groups, strict=True)}
    alike: dict[float | tuple[int], list[int]] = {}
    for child in code_of:
        alike.setdefault(model.nodes.value[child].item() if is_settled[child] else (child,), []).append(child)
    branches: list[int | _Group] = [
        _Group(node, children, [_one_of(split.column, [code_of[child] for child in children])])
        if len(children) > 1
        else children[0]
        for children in alike.values()
    ]
    n_empty = model.n_branches[node] - len(code_of)
    if n_empty > max(len(code_of), _MOST_EMPTY_NAMED):
        branches.append(
            _Group(node, [], [Condition(split.column, "!=", 0.0, codes) for codes in split.groups])
        )
    elif n_empty:
        absent = sorted(set(range(model.n_branches[node])).difference(code_of.values()))
        branches.append(_Group(node, [], [_one_of(split.column, absent)]))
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


def _leaves_below(first_child: list[int], nodes: list[int]) -> Iterator[int]:
    waiting = list(nodes)
    while waiting:
        node = waiting.pop()
        if first_child[node] == first_child[node + 1]:
            yield node
        waiting += range(first_child[node], first_child[node + 1])
