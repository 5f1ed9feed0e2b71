"""The merged conditions that lead to many nodes at once."""

from collections.abc import Sequence
from itertools import pairwise

import numpy as np

from gaintree.describe.conditions import SIGNS, conjunction_writer, word_bounds
from gaintree.model.arrays import Model, starts
from gaintree.model.merging import merge_conditions
from gaintree.model.routing import at_most
from gaintree.model.splits import Condition, Operator, Routing, SplitKind

_OTHER, _LOWER, _UPPER = range(3)
"""A path has three slots for each column that it tests: its two bounds, and all else."""
_OPERATORS: dict[tuple[int, int], Operator] = {
    (SplitKind.AT_MOST, _UPPER): "<=",
    (SplitKind.AT_MOST, _LOWER): ">",
    (SplitKind.BELOW, _UPPER): "<",
    (SplitKind.BELOW, _LOWER): ">=",
}
_SIDES = np.array([[f" {SIGNS[each]} " for each in side] for side in (("<=", "<"), (">", ">="))], object)
"""For each branch, its sign under a test that is not strict, and under one that is."""


class Paths:
    """`merge_conditions` for every path of a tree that may have a million nodes.

    A path is held as the nodes on it whose conditions still count. A plain bound only has to be compared
    with the one in its slot, by its limit, which is done for a whole level at once.
    """

    def __init__(self, model: Model, nodes: Sequence[int] | np.ndarray) -> None:
        self._model, self._nodes = model, np.asarray(nodes, np.int64)
        on_a_path = np.zeros(model.n_nodes, bool)
        on_a_path[self._nodes] = True
        levels = list(pairwise(model.levels[: model.depths[self._nodes].max(initial=0) + 2]))
        for start, end in reversed(levels[1:]):
            on_a_path[model.parents[start:end][on_a_path[start:end]]] = True
        passed = np.flatnonzero(on_a_path[1:]) + 1
        parents = model.parents[passed]
        splits, is_first = model.first_split[parents], passed == model.first_child[parents]
        kinds = model.splits.kind[splits]
        is_bound = (kinds <= SplitKind.BELOW) & (model.routing != Routing.SIDES)
        self._bounds = passed[is_bound]
        self._column, self._slot = np.full(model.n_nodes, -1), np.zeros(model.n_nodes, np.int64)
        self._column[passed] = model.splits.column[splits]
        self._slot[self._bounds] = np.where(is_first, _UPPER, _LOWER)[is_bound]
        self._looseness = np.full(model.n_nodes, np.inf)
        limits = at_most(kinds, model.splits.threshold[splits])
        self._looseness[self._bounds] = np.where(is_first, limits, -limits)[is_bound]
        self._says_known = np.zeros(model.n_nodes, bool)
        self._others: dict[int, list[Condition]] = {0: []}
        self._fill(np.split(passed, np.searchsorted(passed, [end for _, end in levels[1:-1]])))

    def conditions(self) -> list[tuple[Condition, ...]]:
        """For each of the nodes. Columns stand in the order of their first tests."""
        splits, at = self._model.splits, self._model.first_split[self._model.parents[self._bounds]]
        fields = (
            self._bounds,
            splits.column[at],
            splits.kind[at],
            self._slot[self._bounds],
            splits.threshold[at],
        )
        of_node = self._others | {
            node: [Condition(column, _OPERATORS[kind, slot], threshold)]
            for node, column, kind, slot, threshold in zip(*(field.tolist() for field in fields), strict=True)
        }
        held = self._held.tolist()
        return [
            tuple([condition for node in held[start:end] for condition in of_node[node]])
            for start, end in self._spans()
        ]

    def texts(self, lang: str, joint: str) -> list[str]:
        """The same conditions in words, without making them: a threshold is worded once for both sides."""
        model, write = self._model, conjunction_writer(self._model.schema, lang, joint)
        if model.routing == Routing.SIDES:
            return list(map(write, self.conditions()))
        words = np.empty(model.n_nodes, object)
        for node, conditions in self._others.items():
            words[node] = write(conditions)
        parents = np.flatnonzero(np.bincount(model.parents[self._bounds]))
        at, firsts = model.first_split[parents], model.first_child[parents]
        columns, is_strict = model.splits.column[at], model.splits.kind[at] == SplitKind.BELOW
        is_strict, values = word_bounds(model.schema, columns, is_strict, model.splits.threshold[at])
        names = np.array([column.name for column in model.schema.columns], object)[columns]
        for side, signs in enumerate(_SIDES):
            words[firsts + side] = names + signs[is_strict.astype(int)] + values
        held = words[self._held].tolist()
        return [joint.join(held[start:end]) for start, end in self._spans()]

    def _spans(self) -> zip:
        return zip(self._first[self._nodes].tolist(), self._last[self._nodes].tolist(), strict=True)

    def _fill(self, levels: list[np.ndarray]) -> None:
        """Level by level, each node takes its parent's slots and fills one. The root marks an empty slot."""
        model = self._model
        is_wanted = np.zeros(model.n_nodes, bool)
        is_wanted[self._nodes] = True
        self._first, self._last = np.zeros((2, model.n_nodes), np.int64)
        above, slots, columns = np.zeros(1, np.int64), np.zeros((1, 1, 3), np.int32), np.full((1, 1), -1)
        held, n_held = [np.zeros(0, np.int32)], 0
        for nodes in filter(len, levels):
            if (columns[:, -1] >= 0).any():
                slots = np.concatenate([slots, np.zeros_like(slots[:, :1])], axis=1)
                columns = np.concatenate([columns, np.full((len(columns), 1), -1)], axis=1)
            inherited, rows = above.searchsorted(model.parents[nodes]), np.arange(len(nodes))
            slots, columns = slots[inherited], columns[inherited]
            column, slot = self._column[nodes], self._slot[nodes]
            place = ((columns == column[:, None]) | (columns < 0)).argmax(axis=1)
            others = np.flatnonzero(slot == _OTHER)
            for node, before in zip(
                nodes[others].tolist(), slots[others, place[others], _OTHER].tolist(), strict=True
            ):
                condition = model.condition(node)
                self._others[node] = (
                    merge_conditions([*self._others[before], condition]) if before else [condition]
                )
                self._says_known[node] = self._others[node] == [Condition(condition.column, "known")]
            # In an edited tree, a bound may be looser than one above it.
            holders = slots[rows, place, slot]
            is_looser = (
                (holders > 0) & (self._looseness[nodes] >= self._looseness[holders]) & (slot != _OTHER)
            )
            columns[rows, place], slots[rows, place, slot] = column, np.where(is_looser, holders, nodes)
            # A bound already says that the value is known.
            own = slots[rows, place]
            is_idle = self._says_known[own[:, _OTHER]] & own[:, _LOWER:].any(axis=1)
            slots[rows[is_idle], place[is_idle], _OTHER] = 0
            wanted = is_wanted[nodes]
            finished = slots[wanted]
            bounds = starts(np.count_nonzero(finished, axis=(1, 2)), n_held)
            self._first[nodes[wanted]], self._last[nodes[wanted]] = bounds[:-1], bounds[1:]
            held.append(finished[finished > 0])
            above, n_held = nodes, bounds[-1]
        self._held = np.concatenate(held)
