"""A rule, a set of rules, and their IF-THEN text."""

import math
import re
from collections.abc import Iterator, Sequence
from functools import cache
from typing import Any, NamedTuple, overload

from gaintree.describe.conditions import conjunction_writer
from gaintree.describe.rates import rate_writer
from gaintree.model.splits import Condition
from gaintree.table.schema import Schema, Value, choose_language
from gaintree.text.catalogue import say, templates
from gaintree.text.numbers import word_mean, word_share, word_weight

Outcome = tuple[
    Value, tuple[int, ...], float, float, float | None, float | None, bool, Value | None, float | None
]
"""The fields of a rule that follow its conditions."""

_MOST_NODES_NAMED = 6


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
    """The share of them that it gets right. None with no rows, or in regression."""
    rmse: float | None = None
    is_empty_branch: bool = False
    event: Value | None = None
    """The class whose rate it shows, if it shows one."""
    rate: float | None = None
    """That class's share of its rows. None with no rows."""

    def statement(self, lang: str | None = None, digits: int | None = None) -> str:
        """The IF and the THEN."""
        writer = Writer(self.schema, lang, digits)
        return writer.statement(writer.premise(self.conditions), self[2:])

    def support(self, lang: str | None = None) -> str:
        """The node's number, the rows, the coverage, and the rate or the confidence."""
        return Writer(self.schema, lang).support(self[2:])

    def text(self, lang: str | None = None, digits: int | None = None) -> str:
        """`digits`: the decimal places of a mean and its error."""
        writer = Writer(self.schema, lang, digits)
        return writer.line(writer.premise(self.conditions), self[2:])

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
            **({} if self.event is None else {"event": self.event, "rate": self.rate}),
        }

    def __repr__(self) -> str:
        return self.text()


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
        writer = Writer(self.schema, lang)
        starts = [f"{number}. " for number in range(1, len(self) + 1)]
        return list(map(writer.line, self._premises(writer), self._outcomes(), starts))

    def text(self, lang: str | None = None) -> str:
        return "\n".join(self.lines(lang))

    def to_dicts(self, lang: str | None = None) -> list[dict[str, Any]]:
        lang = choose_language(self.schema, lang)
        return [rule.to_dict(lang) for rule in self.rules]

    def __repr__(self) -> str:
        return self.text()

    def _premises(self, writer: "Writer") -> list[str]:
        return [writer.premise(rule.conditions) for rule in self.rules]

    def _outcomes(self) -> Iterator[Outcome]:
        return (rule[2:] for rule in self.rules)


class Writer:
    """Words each condition and amount once, as the rules of a large tree share most of them."""

    def __init__(self, schema: Schema, lang: str | None, digits: int | None = None) -> None:
        self.schema, self.lang, self.digits = schema, choose_language(schema, lang), digits
        self.words = templates("rules", self.lang)
        self.joint = self.words["and"]
        self.comma = say("common.list comma", self.lang)
        self.premise = conjunction_writer(schema, self.lang, self.joint)
        self.amounts, self.conclusion = cache(self._amounts), cache(self._conclusion)
        self._rate_writer = cache(lambda event: rate_writer(schema, event, self.lang))
        self._usual_parts = cache(self._parts_around)

    def line(self, premise: str, outcome: Outcome, start: str = "") -> str:
        answer, nodes, rows, coverage, confidence, rmse, _, event, rate = outcome
        if premise and rows and len(nodes) == 1:
            before, between, after = self._usual_parts(answer, rows, coverage, confidence, rmse, event, rate)
            return f"{start}{before}{premise}{between}{nodes[0]}{after}"
        return start + self.words["line"].format(
            statement=self.statement(premise, outcome), support=self.support(outcome)
        )

    def statement(self, premise: str, outcome: Outcome) -> str:
        key = "if" if premise else "always" if math.isclose(outcome[3], 1) else "otherwise"
        return self.words[key].format(premise=premise, conclusion=self.conclusion(outcome[0]))

    def support(self, outcome: Outcome) -> str:
        words, (_, nodes, rows, coverage, confidence, rmse, is_empty_branch, event, rate) = (
            self.words,
            outcome,
        )
        if is_empty_branch:
            return words["empty"].format(node=nodes[0])
        amounts = self.amounts(rows, coverage, confidence, rmse, event, rate) if rows else words["none"]
        if len(nodes) < 2:
            return words["node"].format(nodes=nodes[0], amounts=amounts) if nodes else amounts
        named = [*map(str, nodes[:_MOST_NODES_NAMED]), *["…"] * (len(nodes) > _MOST_NODES_NAMED)]
        return words["nodes"].format(nodes=self.comma.join(named), amounts=amounts)

    def _parts_around(self, answer: Value, *amounts: Any) -> list[str]:
        """Nearly every line of a large tree differs from many others only in its premise and its node."""
        form = self.words["line"].format(statement=self.words["if"], support=self.words["node"])
        fields = {"conclusion": self.conclusion(answer), "amounts": self.amounts(*amounts)}
        return [part.format_map(fields) for part in re.split("{premise}|{nodes}", form)]

    def _conclusion(self, answer: Value) -> str:
        value = word_mean(float(answer), self.digits) if self.schema.is_regression else answer
        return f"{self.schema.target.name} = {value}"

    def _amounts(
        self,
        rows: float,
        coverage: float,
        confidence: float | None,
        rmse: float | None,
        event: Value | None,
        rate: float | None,
    ) -> str:
        if event is not None and rate is not None:
            quality = self._rate_writer(event)(rate)
        elif confidence is None:
            quality = self.words["rmse"].format(rmse=word_mean(rmse or 0.0, self.digits))
        else:
            quality = self.words["confidence"].format(share=word_share(confidence))
        sentence = self.words["row" if rows == 1 else "rows"]
        return sentence.format(n=word_weight(rows), coverage=word_share(coverage), quality=quality)


def _condition_data(schema: Schema, condition: Condition) -> dict[str, Any]:
    column, operator = schema.columns[condition.column], condition.operator
    value: Any = None
    if operator in ("=", "!=", "in", "not in"):
        names = [column.categories[code] for code in condition.categories]
        value = names if operator in ("in", "not in") else names[0]
    elif operator not in ("known", "missing"):
        value = condition.threshold
    return {"column": column.name, "operator": operator, "value": value} | (
        {"or_missing": True} if condition.or_missing else {}
    )
