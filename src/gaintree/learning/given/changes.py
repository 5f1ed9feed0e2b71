"""What a table's rows make of a given tree, where that differs from what was written."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass

import numpy as np

from gaintree.describe.conditions import conjunction_writer, word_value
from gaintree.errors import GaintreeError
from gaintree.learning.given.counting import counted
from gaintree.model.arrays import Model, Reason
from gaintree.model.build import arrivals
from gaintree.model.merging import merge_conditions
from gaintree.model.monotony import conflicts
from gaintree.model.splits import SplitKind
from gaintree.model.structure import Leaf, Structure
from gaintree.settings import Settings, attribute_named
from gaintree.table.table import Table
from gaintree.text.catalogue import LANGUAGES, Joined, Message, Voice, Wording, say
from gaintree.text.escapes import printable

_MOST_NAMED = 4


@dataclass(frozen=True, repr=False)
class _Path(Wording):
    by_language: dict[str, str]

    def pieces(self, voice: Voice) -> Iterator[str]:
        yield self.by_language[voice.lang]


def path_to(model: Model, node: int) -> Wording:
    conditions = merge_conditions(model.path(node))
    writers = {lang: conjunction_writer(model.schema, lang, say("given.and", lang)) for lang in LANGUAGES}
    return _Path(
        {lang: printable(write(conditions)) or say("tree.root", lang) for lang, write in writers.items()}
    )


def require_order(model: Model, asked: Iterable[str]) -> None:
    """For the columns that are `asked` to be monotone now. Any that a recount only inherits gets a note."""
    for at in {attribute_named(model.schema, name, "monotone") for name in asked}:
        for nodes in conflicts(model, at):
            raise GaintreeError("order.given", rule=path_to(model, min(nodes)))


def changes(structure: Structure, table: Table, settings: Settings, named: dict[str, list]) -> list[Message]:
    """`named` has the values of each column that the outline declares."""
    model = counted(structure, table, settings)
    found: dict[str, list[tuple[int, float | None]]] = {
        "changed": [],
        "overruled": [],
        "added": [],
        "empty": [],
    }
    has_reports = False
    for node, (leaf, *_) in enumerate(arrivals(structure, table, model.routing)):
        if not isinstance(leaf, Leaf):
            continue
        if not model.nodes.weight[node]:
            found["empty"] += [(node, None)] * (leaf.answer is None)
        elif not leaf.line and node:
            found["added"].append((node, None))
        elif not model.schema.is_regression and leaf.reason != Reason.OPEN:
            own, has_reports = (
                float(model.choose_classes(model.probabilities([node]))[0]),
                has_reports or leaf.was is not None,
            )
            counts = model.class_counts(node)
            if (
                leaf.answer is not None
                and leaf.answer != own
                and (settings.costs or counts[int(leaf.answer)] < counts.max())
            ):
                found["overruled"].append((node, own))
            elif leaf.answer is None and leaf.was not in (None, own):
                found["changed"].append((node, leaf.was))
    notes = [_note(kind, leaves, model) for kind, leaves in found.items() if leaves]
    if has_reports and not found["changed"]:
        notes.insert(0, Message("given.unchanged"))
    return [*notes, *_new_values(model, table, named)]


def _note(kind: str, leaves: list[tuple[int, float | None]], model: Model) -> Message:
    items: list[Message | None] = [None] * len(leaves)
    for at, (node, other) in enumerate(leaves[:_MOST_NAMED]):
        target = model.schema.target
        answers = {} if other is None else {"answer": model.answer(node), "other": word_value(target, other)}
        items[at] = Message(
            f"given.each {kind}" if answers else "given.each", path=path_to(model, node), **answers
        )
    return Message(f"given.{kind}", n=len(leaves), leaves=Joined(items, _MOST_NAMED, "given.between"))


def _new_values(model: Model, table: Table, named: dict[str, list]) -> Iterator[Message]:
    """At a multiway split they get leaves, which are noted as added."""
    two_way = np.isin(model.splits.kind, (SplitKind.SUBSET, SplitKind.EQUALS))
    is_own = np.isin(np.arange(len(two_way)), model.first_split[:-1][model.nodes.n_children > 0])
    for at in np.unique(model.splits.column[two_way & is_own]).tolist():
        column = table.schema.columns[at]
        known = {str(value).casefold() for value in named.get(column.name, column.categories)}
        if new := [value for value in column.categories if str(value).casefold() not in known]:
            yield Message(
                "given.new values", column=column.name, values=Joined(new, 2 * _MOST_NAMED), n=len(new)
            )
