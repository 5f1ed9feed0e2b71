"""A rule, a set of rules, and their IF-THEN text."""

import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cache, partial
from typing import Any, NamedTuple, overload

from gaintree.language import choose_language
from gaintree.model.amounts import word_mean, word_share, word_weight
from gaintree.model.splits import Condition
from gaintree.model.wording import word_condition
from gaintree.table.schema import Schema, Value

_MOST_NODES_NAMED = 6
_WORDS = {
    "en": {
        "if": "IF {} THEN {} = {}",
        "and": " AND ",
        "always": "ALWAYS {} = {}",
        "otherwise": "OTHERWISE {} = {}",
        "line": "{}. {}  ({})",
        "comma": ", ",
        "node": "node {}: ",
        "nodes": "nodes {}: ",
        "empty": "empty branch of node {}, whose answer it takes",
        "none": "no training rows",
        "row": "{} row, coverage {}, ",
        "rows": "{} rows, coverage {}, ",
        "confidence": "confidence {}",
        "rmse": "RMSE {}",
    },
    "zh": {
        "if": "如果 {}，那么 {} = {}",
        "and": " 且 ",
        "always": "总是 {} = {}",
        "otherwise": "否则 {} = {}",
        "line": "{}. {}（{}）",
        "comma": "、",
        "node": "结点 {}：",
        "nodes": "结点 {}：",
        "empty": "结点 {} 的空分支，沿用该结点的结果",
        "none": "没有训练样本",
        "row": "{} 个样本，覆盖率 {}，",
        "rows": "{} 个样本，覆盖率 {}，",
        "confidence": "置信度 {}",
        "rmse": "均方根误差 {}",
    },
}


class Rule(NamedTuple):
    """If a row meets every condition, it gets the answer. Rows are counted by weight."""

    schema: Schema
    conditions: tuple[Condition, ...]
    answer: Value
    nodes: tuple[int, ...]
    """The numbers of its leaves; for an empty branch, of the node above. A simplified rule has none."""
    rows: float
    """The training rows that it decides: 0 for an empty branch."""
    coverage: float
    """Their share of the training table."""
    confidence: float | None
    """The share of them that it gets right. None if there are none, or for regression."""
    rmse: float | None = None

    @property
    def is_empty_branch(self) -> bool:
        return bool(self.nodes) and not self.rows

    def statement(self, lang: str | None = None) -> str:
        """The IF and the THEN."""
        return _Writer(self.schema, lang).statement(self)

    def support(self, lang: str | None = None) -> str:
        """The node's number, the rows, the coverage and the confidence."""
        return _Writer(self.schema, lang).support(self)

    def text(self, lang: str | None = None) -> str:
        return _Writer(self.schema, lang).line("", self).removeprefix(". ")

    def to_dict(self, lang: str | None = None) -> dict[str, Any]:
        """The rule as plain data for JSON, with names in place of positions and codes."""
        return {
            "text": self.statement(lang),
            "conditions": [_condition_data(self.schema, condition) for condition in self.conditions],
            "answer": self.answer,
            "nodes": list(self.nodes),
            "rows": self.rows,
            "coverage": self.coverage,
            **({"rmse": self.rmse} if self.schema.is_regression else {"confidence": self.confidence}),
        }

    def __repr__(self) -> str:
        return self.text()


@dataclass(frozen=True, repr=False)
class RuleSet(Sequence[Rule]):
    """Rules in the order in which they are shown."""

    schema: Schema
    rules: tuple[Rule, ...]

    @overload
    def __getitem__(self, at: int) -> Rule: ...
    @overload
    def __getitem__(self, at: slice) -> Sequence[Rule]: ...
    def __getitem__(self, at: int | slice) -> Rule | Sequence[Rule]:
        return self.rules[at]

    def __len__(self) -> int:
        return len(self.rules)

    def __iter__(self) -> Iterator[Rule]:
        return iter(self.rules)

    def lines(self, lang: str | None = None) -> list[str]:
        """One numbered line for each rule."""
        return list(map(_Writer(self.schema, lang).line, range(1, len(self) + 1), self.rules))

    def text(self, lang: str | None = None) -> str:
        return "\n".join(self.lines(lang))

    def to_dicts(self, lang: str | None = None) -> list[dict[str, Any]]:
        lang = choose_language(self.schema, lang)
        return [rule.to_dict(lang) for rule in self.rules]

    def __repr__(self) -> str:
        return self.text()


class _Writer:
    """Words each condition and amount once, as the rules of a large tree share most of them."""

    def __init__(self, schema: Schema, lang: str | None) -> None:
        lang = choose_language(schema, lang)
        self.words = _WORDS[lang]
        self.target, self.is_regression = schema.target.name, schema.is_regression
        self.condition = cache(partial(word_condition, schema, lang=lang))
        self.amounts = cache(self._amounts)

    def line(self, number: int | str, rule: Rule) -> str:
        return self.words["line"].format(number, self.statement(rule), self.support(rule))

    def statement(self, rule: Rule) -> str:
        words = self.words
        answer = word_mean(float(rule.answer)) if self.is_regression else rule.answer
        if not rule.conditions:
            decides_all = math.isclose(rule.coverage, 1)
            return words["always" if decides_all else "otherwise"].format(self.target, answer)
        return words["if"].format(
            words["and"].join(map(self.condition, rule.conditions)), self.target, answer
        )

    def support(self, rule: Rule) -> str:
        words, nodes = self.words, rule.nodes
        if not rule.rows:
            return words["empty"].format(*nodes) if nodes else words["none"]
        amounts = self.amounts(rule.rows, rule.coverage, rule.confidence, rule.rmse)
        if len(nodes) < 2:
            return words["node"].format(*nodes) + amounts if nodes else amounts
        named = [*map(str, nodes[:_MOST_NODES_NAMED]), *["…"] * (len(nodes) > _MOST_NODES_NAMED)]
        return words["nodes"].format(words["comma"].join(named)) + amounts

    def _amounts(self, rows: float, coverage: float, confidence: float | None, rmse: float | None) -> str:
        size = self.words["row" if rows == 1 else "rows"].format(word_weight(rows), word_share(coverage))
        if confidence is None:
            return size + self.words["rmse"].format(word_mean(rmse or 0.0))
        return size + self.words["confidence"].format(word_share(confidence))


def _condition_data(schema: Schema, condition: Condition) -> dict[str, Any]:
    column, operator = schema.columns[condition.column], condition.operator
    value: Any = None
    if operator in ("=", "!=", "in"):
        names = [column.categories[code] for code in condition.categories]
        value = names if operator == "in" else names[0]
    elif operator not in ("known", "missing"):
        value = condition.threshold
    return {"column": column.name, "operator": operator, "value": value}
