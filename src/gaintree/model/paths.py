"""The merged conditions that lead to nodes, worked out once for all the nodes below."""

from collections.abc import Iterable
from itertools import chain

from gaintree.model.model import Model
from gaintree.model.splits import Condition, Operator, SplitKind
from gaintree.model.wording import merge_conditions

_ByColumn = dict[int, tuple[Condition, ...]]
_SIDES: dict[int, tuple[Operator, Operator]] = {SplitKind.AT_MOST: ("<=", ">"), SplitKind.BELOW: ("<", ">=")}


class Paths:
    """Columns stand in the order of their first tests."""

    def __init__(self, model: Model) -> None:
        self._model = model
        self._known: dict[int, _ByColumn] = {0: {}}

    def to(self, node: int) -> tuple[Condition, ...]:
        return tuple(chain.from_iterable(self._by_column(node).values()))

    def beyond(self, node: int, conditions: Iterable[Condition]) -> tuple[Condition, ...]:
        """The path to a node, narrowed by some more conditions."""
        return tuple(merge_conditions([*self.to(node), *conditions]))

    def _by_column(self, node: int) -> _ByColumn:
        model, known, unknown = self._model, self._known, []
        while node not in known:
            unknown.append(node)
            node = model.parents.item(node)
        path = known[node]
        for child in reversed(unknown):
            at = model.first_split.item(node)
            column, sides = model.splits.column.item(at), _SIDES.get(model.splits.kind.item(at))
            path, above = path.copy(), path.get(column, ())
            # Thresholds make up nearly all of a large tree, so they skip the general merge: each lies
            # between rows that met the bounds above it, and so is the tighter bound.
            if not sides:
                path[column] = tuple(merge_conditions([*above, model.condition(child)]))
            elif child == model.first_child.item(node):
                upper = Condition(column, sides[0], model.splits.threshold.item(at))
                path[column] = (above[0], upper) if above and above[0].operator[0] == ">" else (upper,)
            else:
                lower = Condition(column, sides[1], model.splits.threshold.item(at))
                path[column] = (lower, above[-1]) if above and above[-1].operator[0] == "<" else (lower,)
            if child != unknown[0]:
                known[child] = path
            node = child
        return path
