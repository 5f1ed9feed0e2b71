"""What a tree was made to respect, in words: the order of some categories, and monotone columns."""

from collections.abc import Iterator

from gaintree.model.arrays import Model
from gaintree.model.monotony import broken_columns
from gaintree.model.orders import is_cut_in_order
from gaintree.text.catalogue import Joined, Message

_MOST_VALUES = 12


def order_lines(model: Model) -> Iterator[Message]:
    schema, settings = model.schema, model.settings
    for column in schema.columns:
        if is_cut_in_order(column, settings):
            yield Message("order.ordered", column=column.name, values=Joined(column.categories, _MOST_VALUES))
    broken = broken_columns(model)
    ways = [
        Message("order.up" if sign > 0 else "order.down", column=schema.columns[at].name)
        for at, sign in settings.monotone
        if at not in broken
    ]
    if ways and settings.event is None:
        yield Message("order.of mean", target=schema.target.name, ways=Joined(ways, joint="common.comma"))
    elif ways and settings.event is not None:
        event = schema.target.categories[settings.event]
        yield Message("order.of rate", event=event, ways=Joined(ways, joint="common.comma"))
