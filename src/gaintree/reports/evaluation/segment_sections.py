"""The segments and the drift as parts of a document, and their charts."""

from collections.abc import Callable, Iterator, Sequence
from typing import Any

import numpy as np

from gaintree.describe.rates import event_label, spread_of
from gaintree.document.blocks import Block, Figure, Paragraph, Section, Table, TableRow
from gaintree.reports.evaluation.drift import FEW_ROWS, NOTABLE_PSI, Drift
from gaintree.reports.evaluation.segments import Segmentation
from gaintree.rules.rule_list import RuleList
from gaintree.text.catalogue import Joined, Message
from gaintree.text.counts import counted
from gaintree.text.numbers import rounded, significant, telling_digits, word_rate, word_share, word_weight

NONE = "–"
MOST_MEMBERS = 5
"""Of a set of categories in a rule."""
_ON_SCREEN, _IN_A_FILE, _MOST_CURVES, _MOST_NAMED = 4, 200, 5, 4
_LEAVES_ON_SCREEN = 2


def text_table(
    header: Sequence[str], body: Sequence[Sequence[str]], align: str, most: int | None = None
) -> Table:
    """A terminal prints only the first `most` lines."""
    rows = tuple(TableRow(tuple((cell,) for cell in cells)) for cells in body)
    return Table(tuple((cell,) for cell in header), rows, align, max_lines=most)


class SegmentWriter:
    def __init__(self, segments: Segmentation, lang: str) -> None:
        self.segments, self.schema, self.lang = segments, segments.schema, lang
        self.kind = "means" if self.schema.is_regression else "classes" if segments.is_by_class else "event"
        self.is_of_rules = isinstance(segments.leaves.fitted, RuleList)
        target = self.schema.target
        self.subject = target.name
        """What the rates are of."""
        if segments.event is not None:
            self.subject = event_label(self.schema, target.categories[segments.event])

    def say(self, key: str, **fields: object) -> str:
        return Message(f"segments.{key}", subject=self.subject, **fields).text(self.lang)

    def value(self, value: float | None) -> str:
        if value is None:
            return NONE
        if not self.schema.is_regression:
            return word_rate(value)
        short = telling_digits(value, spread_of(self.segments.leaves.fitted))  # type: ignore[arg-type]
        return word_weight(short) if 1e4 <= short < 1e12 and short % 1 == 0 else significant(short, 12)

    def measures(self, segment: dict[str, Any]) -> list[str]:
        """The rate, its interval and, where they mean something, the lift and the capture."""
        bounds = {name: self.value(segment[name]) for name in ("low", "high")}
        is_signed = segment["low"] is not None and segment["low"] < 0
        span = NONE if segment["low"] is None else self.say("from to" if is_signed else "range", **bounds)
        lift = NONE if segment["lift"] is None else rounded(segment["lift"], 1) + "×"
        capture = NONE if segment["capture"] is None else word_share(segment["capture"])
        return [self.value(segment["rate"]), span, *[lift, capture] * self.segments.has_shares]

    def section(self, calibration: Callable[[], list[dict[str, float]]], has_folds: bool) -> Section:
        source = "by rank" if self.segments.folds else "as given" if has_folds else "by count"
        found = self.segments.to_dicts(self.lang, most=MOST_MEMBERS, limit=_IN_A_FILE)
        measures = [
            "mean" if self.kind == "means" else "rate",
            "interval",
            *["lift", "capture"] * self.segments.has_shares,
        ]
        keys = [
            "number" if self.is_of_rules else "node",
            *["class"] * self.segments.is_by_class,
            "rows",
            *measures,
            "rule",
        ]
        body = [
            [
                str(each["node"]),
                *[str(each["class"])] * self.segments.is_by_class,
                word_weight(each["rows"]),
                *self.measures(each),
                each["rule"],
            ]
            for each in found
        ]
        align = "".join("l" if key in ("class", "rule") else "r" for key in keys)
        blocks: list[Block] = [text_table(list(map(self.say, keys)), body, align, _ON_SCREEN)]
        notes = [self.say(source), *[self.say("first rule")] * self.is_of_rules]
        if len(found) < len(self.segments.places):
            notes.append(self.say("first few", shown=len(found), n=len(self.segments.places)))
        blocks.append(Paragraph((Joined(notes, joint="common.sentence gap").text(self.lang),)))
        plot = Figure(
            lambda: self.calibration_chart(calibration()), self.say("calibration caption"), is_captioned=True
        )
        return Section((self.say(f"title {self.kind}"),), (*blocks, self.gains_figure(), plot))

    def gains_figure(self) -> Figure:
        kind = self.kind if self.segments.has_shares else "signed"
        return Figure(self.gains_chart, self.say(f"gains caption {kind}"), is_captioned=True)

    def gains_chart(self) -> str:
        from gaintree.pictures.risk_charts import gains_curve

        segments, classes = self.segments, self.schema.target.categories
        curves = {
            str(classes[code or 0]) if segments.is_by_class else self.say("by tree"): segments.gains(code)
            for code in segments.codes(segments.places)[:_MOST_CURVES]
        }
        return gains_curve(
            curves,
            mean=None if segments.has_shares else segments.measures(None).overall,
            title=self.say(f"gains {self.kind if segments.has_shares else 'signed'}"),
            across=self.say("gains across"),
            chance=self.say("by chance"),
        )

    def calibration_chart(self, bins: list[dict[str, float]]) -> str:
        from gaintree.pictures.risk_charts import calibration_plot

        return calibration_plot(
            (np.array([each["predicted"] for each in bins]), np.array([each["observed"] for each in bins])),
            are_shares=self.kind != "means",
            title=self.say(f"observed {self.kind}"),
            across=self.say("predicted mean" if self.kind == "means" else "predicted chance"),
            ideal=self.say("ideal"),
        )


class DriftWriter(SegmentWriter):
    """Its segments need no target."""

    def verdict(self, drift: Drift) -> Paragraph:
        if not drift.has_drifted:
            key = "drift.steady" if drift.n_rows >= FEW_ROWS else "drift.too few"
            return Paragraph(Message(key, rows=counted(drift.n_rows, "row")).line(self.lang))
        findings = Joined(self._findings(drift), joint="common.semicolon")
        return Paragraph(Message("drift.drifted", findings=findings).line(self.lang))

    def changes(self, drift: Drift, has_target: bool) -> Section:
        blocks: list[Block] = []
        if drift.columns:
            body = [
                [
                    each["name"],
                    rounded(each["psi"], 3),
                    NONE if each["training_gaps"] is None else word_share(each["training_gaps"]),
                    word_share(each["gaps"]),
                    self._word("changed") * each["has_drifted"],
                ]
                for each in drift.columns
            ]
            header = [*map(self._word, ("column", "psi", "gaps then", "gaps now")), ""]
            blocks.append(text_table(header, body, "lrrrl", _ON_SCREEN))
        blocks.append(self._leaves(drift, has_target))
        notes = [Message("drift.about psi", least=NOTABLE_PSI)]
        notes += [Message("drift.no profile")] * any(each["training_gaps"] is None for each in drift.columns)
        if drift.leaf_psi is None:
            notes.append(Message("drift.weighted"))
        else:
            notes.append(Message("drift.leaf psi", psi=rounded(drift.leaf_psi, 3)))
        blocks.append(Paragraph(Joined(notes, joint="common.sentence gap").line(self.lang)))
        return Section((self._word("title"),), tuple(blocks))

    def _word(self, key: str) -> str:
        return Message(f"drift.{key}").text(self.lang)

    def _findings(self, drift: Drift) -> Iterator[Message]:
        if names := [each["name"] for each in drift.columns if each["has_drifted"]]:
            yield Message("drift.columns", n=len(names), names=Joined(names, _MOST_NAMED))
        if drift.have_leaves_shifted:
            yield Message("drift.shares")
        for each in drift.overall[:_MOST_NAMED]:
            name = self.subject if each["class"] is None else event_label(self.schema, each["class"])
            key = "drift.mean" if each["class"] is None else "drift.rate"
            yield Message(key, subject=name, then=self.value(each["then"]), now=self.value(each["now"]))
        if drift.changed_leaves:
            key = "drift.rules" if self.is_of_rules else "drift.leaves"
            yield Message(key, n=len(drift.changed_leaves), numbers=Joined(drift.changed_leaves, _MOST_NAMED))

    def _leaves(self, drift: Drift, has_target: bool) -> Table:
        """Those that have changed most come first."""
        segments, leaves, now = self.segments, self.segments.leaves, drift.shares
        then, places = leaves.weights / leaves.weights.sum(), np.flatnonzero(leaves.weights + now)
        is_changed = np.isin(leaves.numbers, drift.changed_leaves)
        places = places[np.lexsort((-np.abs(now - then)[places], ~is_changed[places]))][:_IN_A_FILE]
        has_target &= len(segments.places) > 0
        rated = {each["node"]: each for each in segments.to_dicts(self.lang, most=1)} if has_target else {}
        body = []
        for place, rule in zip(
            places.tolist(), leaves.rules(places.tolist(), self.lang, MOST_MEMBERS), strict=True
        ):
            number = int(leaves.numbers[place])
            rates = [self.value(rated.get(number, {}).get(key)) for key in ("training_rate", "rate")]
            body.append(
                [str(number), word_share(then[place]), word_share(now[place]), *rates * has_target, rule]
            )
        rate = "mean" if self.kind == "means" else "rate"
        keys = ["share then", "now", *[f"{rate} then", "now"] * has_target]
        header = [
            self.say("number" if self.is_of_rules else "node"),
            *map(self._word, keys),
            self.say("rule"),
        ]
        return text_table(header, body, "r" * (len(header) - 1) + "l", _LEAVES_ON_SCREEN)
