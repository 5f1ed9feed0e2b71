"""The public `Tree`."""

from collections.abc import Sequence

from gaintree.model.model import Model
from gaintree.model.outline import outline


class Tree:
    """A fitted decision tree."""

    def __init__(self, model: Model, notes: Sequence[object] = ()) -> None:
        self.model = model
        self.notes = tuple(notes)

    def __str__(self) -> str:
        return outline(self.model)
