"""The tree as indented text, and why a node is a leaf."""

import math
from collections.abc import Collection, Iterator
from typing import NamedTuple

from gaintree.describe.conditions import word_condition
from gaintree.describe.rates import share_writer, spread_of
from gaintree.describe.visible_nodes import fold, leaves_below
from gaintree.model.arrays import Branch, Model, Reason
from gaintree.model.event import shown_event
from gaintree.model.splits import Condition
from gaintree.table.schema import Schema, choose_language
from gaintree.text.catalogue import Message, say, templates
from gaintree.text.counts import word_count
from gaintree.text.escapes import printable
from gaintree.text.numbers import significant, telling_digits, word_mean, word_spread

SCREENFUL = 100
"""The lines at which a tree is folded, where nobody asked for all of it."""
_MAX_INDENT = 40
_MAX_BRANCHES = 30
_MAX_NAMES, _WIDEST_SET = 12, 80


def leaf_reason(model: Model, node: int) -> Message:
    """Why a node is a leaf, as a clause that can follow "because"."""
    reason = Reason(model.nodes.reason[node])
    key = reason.name.lower()
    if reason == Reason.PRUNED and model.settings.prune not in ("none", "cost_complexity"):
        key = model.settings.prune
    elif reason == Reason.PURE and model.schema.is_regression:
        key = "constant"
    elif reason == Reason.NO_GAIN and model.settings.min_gain:
        return Message("leaf.min_gain", least=significant(model.settings.min_gain, 6))
    return Message(f"leaf.{key}", max_depth=model.settings.max_depth)


def outline(
    model: Model,
    lang: str | None = None,
    *,
    max_lines: int | None = None,
    lit: Collection[int] = (),
    digits: int | None = None,
) -> str:
    """One line for each branch. Past `max_lines`, the lightest subtrees fold. Nodes in `lit` are starred."""
    return "\n".join(line.text for line in tree_lines(model, lang, max_lines, lit, digits))


def brief_condition(schema: Schema, condition: Condition, lang: str) -> str:
    """With as many of a set's members as leave room on a terminal's line for the rest of it."""
    for most in range(min(len(condition.categories), _MAX_NAMES) or 1, 0, -1):
        if len(text := word_condition(schema, condition, lang, most)) <= _WIDEST_SET:
            break
    return text


class TreeLine(NamedTuple):
    text: str
    rate: float | None = None
    rate_words: str = ""
    """How the rate is worded near the end of the text, for a terminal to colour."""


def tree_lines(
    model: Model, lang: str | None, max_lines: int | None, lit: Collection[int], digits: int | None
) -> Iterator[TreeLine]:
    return _Outline(model, choose_language(model.schema, lang), max_lines, set(lit), digits).lines()


class _Line(NamedTuple):
    indent: str
    depth: int
    is_last: bool
    parent: int
    branch: Branch | int
    """A number stands for that many branches that are not shown."""


class _Outline:
    def __init__(
        self, model: Model, lang: str, max_lines: int | None, lit: set[int], digits: int | None
    ) -> None:
        self.model, self.lang, self.lit = model, lang, lit
        self.words, self.comma = templates("tree", lang), say("common.comma", lang)
        self.is_brief, self.digits = max_lines is not None, digits
        self.opened = fold(model, math.inf if max_lines is None else max_lines, _MAX_BRANCHES, first=lit)
        self.n_leaves = leaves_below(model)
        self.event = shown_event(model)
        if not model.schema.is_regression:
            self._share = share_writer(model, lang)

    def lines(self) -> Iterator[TreeLine]:
        yield self._node(0, "", self.words["root"])
        waiting = self._below(0, "", 1)
        while waiting:
            indent, depth, is_last, parent, branch = waiting.pop()
            start = indent + ("└─ " if is_last else "├─ ")
            if depth > _MAX_INDENT:
                start += self.words["depth"].format(depth=depth)
            else:
                indent += "   " if is_last else "│  "
            if isinstance(branch, int):
                branches = word_count(branch, "branch", self.lang)
                yield TreeLine(start + self.words["hidden"].format(branches=branches))
            elif branch.child is None:
                details = self.words["details"].format(details=self.words["no rows"])
                yield TreeLine(
                    f"{start}{self._condition(branch.condition)} → {self._answer(parent)}{details}"
                )
            else:
                yield self._node(branch.child, start, self._condition(branch.condition))
                waiting += self._below(branch.child, indent, depth + 1)

    def _below(self, node: int, indent: str, depth: int) -> list[_Line]:
        """The lines of a node's branches, last first."""
        shown = reversed(self.opened.get(node, []))
        return [_Line(indent, depth, at == 0, node, branch) for at, branch in enumerate(shown)]

    def _node(self, node: int, start: str, label: str) -> TreeLine:
        model, words = self.model, self.words
        line = f"{start}{'* ' if node in self.lit else ''}[{model.nodes.number[node]}] {label}"
        details = [word_count(model.nodes.weight[node], "row", self.lang)]
        line += f" → {self._answer(node)}" if model.is_leaf(node) else ""
        rate, rate_words = None, ""
        if not model.nodes.weight[node]:
            details = [words["no rows"]]
        elif self.event:
            rate = self.event.rates.item(node)
            details.append(rate_words := self._share(node))
        elif model.is_leaf(node):
            if not model.schema.is_regression:
                details.append(self._share(node))
            elif not model.is_of_the_books:
                spread = math.sqrt(model.nodes.risk.item(node) / model.nodes.weight.item(node))
                details.append(words["spread"].format(spread=word_spread(spread)))
        elif model.schema.is_regression:
            details.append(words["mean"].format(mean=self._answer(node)))
        else:
            # Without a colon, the class 0 and its share would read as one number: 0 50%.
            answer = self._answer(node)
            details.append(f"{answer}{':' * answer[-1:].isdigit()} {self._share(node)}")
        line += words["details"].format(details=self.comma.join(details))
        if not model.is_leaf(node) and node not in self.opened:
            line += words["folded"].format(leaves=word_count(self.n_leaves[node], "leaf", self.lang))
        return TreeLine(line, rate, rate_words)

    def _condition(self, condition: Condition) -> str:
        return printable(
            brief_condition(self.model.schema, condition, self.lang)
            if self.is_brief
            else word_condition(self.model.schema, condition, self.lang)
        )

    def _answer(self, node: int) -> str:
        answer = self.model.answer(node)
        if not self.model.schema.is_regression:
            return printable(str(answer))
        if self.digits is None and self.model.settings.algorithm == "compact":
            answer = telling_digits(float(answer), spread_of(self.model))
        return word_mean(float(answer), self.digits)
