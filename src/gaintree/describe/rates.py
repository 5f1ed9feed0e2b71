"""The words for a node's rate of the event."""

import math
from collections.abc import Callable

from gaintree.model.arrays import Model
from gaintree.model.event import shares_of, shown_event
from gaintree.table.schema import Schema, Value
from gaintree.text.catalogue import templates
from gaintree.text.escapes import printable
from gaintree.text.numbers import word_rate, word_share


def event_label(schema: Schema, event: Value) -> str:
    """A class such as 1 or True says nothing beside a percentage, so the target's name goes with it."""
    is_word = isinstance(event, str) and any(map(str.isalpha, event))
    return str(event) if is_word else f"{schema.target.name} = {event}"


def rate_writer(schema: Schema, event: Value, lang: str) -> Callable[[float], str]:
    """A function that words a rate: 27.5% bad."""
    sentence, label = templates("tree", lang)["rate"], event_label(schema, event)
    return lambda rate: sentence.format(rate=word_rate(rate), event=label)


def spread_of(model: Model) -> float:
    """The standard deviation of a regression tree's target."""
    return math.sqrt(model.nodes.risk[0] / model.nodes.weight[0])


def share_writer(model: Model, lang: str) -> Callable[[int], str]:
    """A function that words a node's rate of the event or, if none is shown, the share of its own class."""
    if event := shown_event(model):
        rates, word = event.rates, rate_writer(model.schema, event.name, lang)
        return lambda node: printable(word(rates.item(node)))
    shares = shares_of(model, model.nodes.value)
    return lambda node: word_share(shares.item(node))
