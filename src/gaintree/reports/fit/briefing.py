"""A fitted tree for a reader who decides by it but did not make it: two pages at most, in plain words."""

from collections.abc import Iterable, Iterator, Sequence
from copy import copy
from typing import Any

import numpy as np
from msgspec import structs

from gaintree.describe.conditions import word_value
from gaintree.describe.rates import spread_of
from gaintree.describe.visible_nodes import leaves_below
from gaintree.document.blocks import Bullets, Document, Figure, Paragraph, Section, Table
from gaintree.model.arrays import Model
from gaintree.model.monotony import broken_columns
from gaintree.model.search_record import Scores
from gaintree.model.splits import SplitKind
from gaintree.reports.evaluation.intervals import Z_95
from gaintree.reports.evaluation.segment_sections import SegmentWriter, text_table
from gaintree.reports.fit.briefing_evidence import Evidence
from gaintree.reports.fit.briefing_layout import (
    GAINS_HEIGHT,
    TABLE_ROOM,
    picture_height,
    picture_room,
    shortened,
    smaller_trees,
    table_height,
    tops_in,
    tree_picture,
)
from gaintree.reports.fit.stability import TOP_LEVELS, Recurrence
from gaintree.reports.fit.summary import ranked_importances
from gaintree.reports.plain_notes import plain_notes
from gaintree.table.words import shown
from gaintree.text.catalogue import Joined, Message, Wording
from gaintree.text.counts import counted
from gaintree.text.numbers import rounded, word_share, word_weight

_MOST_MEMBERS, _MOST_NAMES, _LONGEST_RULE, _MOST_LINES = 4, 4, 260, 32
_STEADY = 0.8
"""The share of the refits that must begin alike for the top of a tree to be called stable."""
_UNEVEN, _TELLING = 0.5, 0.1
"""The standard deviation, over the mean, of an amount that a few rows hold much of; and the share of the
importance from which a column is named."""


def briefing(model: Model, evidence: Evidence, notes: Sequence[Wording], lang: str) -> Document:
    return _Writer(model, evidence, lang).document(notes)


class _Writer:
    def __init__(self, model: Model, evidence: Evidence, lang: str) -> None:
        self.model, self.evidence, self.lang = model, evidence, lang
        self.segments = copy(evidence.result.segmentation)
        if model.schema.is_regression:
            # Where no row is far from the mean, as with prices or heights, even a perfect tree finds
            # the total no sooner than chance does. Lift and capture would then say that it is useless.
            self.segments.has_shares &= bool(spread_of(model) > _UNEVEN * model.nodes.value[0])
        self.about = SegmentWriter(self.segments, lang)
        self.kind, self.value = self.about.kind, self.about.value

    def message(self, key: str, **fields: Any) -> Message:
        names = {"target": shown(self.model.schema.target.name), "subject": shown(self.about.subject)}
        return Message(f"briefing.{key}", **names, **fields)

    def say(self, key: str, **fields: Any) -> str:
        return self.message(key, **fields).text(self.lang)

    def paragraph(self, sentences: Iterable[Message]) -> Paragraph:
        return Paragraph(Joined(sentences, joint="common.sentence gap").line(self.lang))

    def document(self, notes: Sequence[Wording]) -> Document:
        leaks = [
            note.fields["name"]
            for note in notes
            if isinstance(note, Message) and note.key == "folds.restates"
        ]
        opening = [self.paragraph([self.message("leak", names=Joined(leaks))])] * bool(leaks)
        opening += [self.paragraph(self.findings()), self.paragraph(self.scores())]
        sections = []
        if self.model.n_nodes > 1:
            opening.append(self.paragraph(self.stability()))
            sections = self.tree_and_segments(picture_room(opening))
        assumed = Bullets(tuple(each.line(self.lang) for each in self.assumptions(notes)))
        sections.append(Section((self.say("assumed"),), (assumed,)))
        return Document(self.say("title"), self.lang, (*opening, *sections))

    def findings(self) -> Iterator[Message]:
        segments, leaves = self.segments, self.segments.leaves
        rows = counted(round(segments.rows.sum()), "row")
        if self.kind == "classes":
            yield self.message("overall classes", rows=rows, n=len(self.model.schema.target.categories))
        else:
            rates = leaves.rates(segments.event)
            yield self.message(f"overall {self.kind}", rows=rows, value=self.value(float(rates[0])))
        if self.model.n_nodes == 1:
            yield self.message("one leaf")
            return
        yield self.message("sorts", n=np.count_nonzero(leaves.weights))
        if self.model.settings.given != "whole" and len(self.model.tested_columns) > 1:
            ranked = [name for name, share in ranked_importances(self.model).items() if share >= _TELLING]
            if ranked:
                yield self.message("matters", names=Joined(map(shown, ranked[:_MOST_NAMES])))
        if self.kind == "classes":
            return
        # Training alone says which segments are high, so the held-out rows can still test the claim.
        order = leaves.ranking(segments.event)
        sides = segments.to_dicts(self.lang, tops=np.where(rates > rates[0], order[0], order[-1]))
        high, low = sides[0], sides[-1]
        if high["low"] is None or low["high"] is None or high["low"] <= low["high"]:
            yield self.message("no difference")
            return
        values = {"high": self.value(high["rate"]), "low": self.value(low["rate"])}
        shares = {"share": _percent(high["share"]), "capture": _percent(high["capture"] or 0.0)}
        yield self.message(f"contrast {self.kind}", **values, **shares)

    def scores(self) -> Iterator[Message]:
        own, baseline, later = self.evidence.held_out, self.evidence.baseline, self.evidence.later
        yield self.message("given scores" if self.model.settings.given else "scores")
        if self.kind == "means":
            errors = {"error": self.value(own.rmse), "baseline": self.value(baseline.rmse)}
            yield self.message("misses", **errors, explained=_percent(max(own.score, 0.0)))
        else:
            yield from self.class_scores(own, baseline)
        if later is not None:
            here, there = (
                self.value(each.rmse) if self.kind == "means" else word_share(each.score)
                for each in (later.held_out, later.baseline)
            )
            key = "later misses" if self.kind == "means" else "later right"
            yield self.message(key, name=shown(later.column), score=here, baseline=there)

    def class_scores(self, own: Scores, baseline: Scores) -> Iterator[Message]:
        model = self.model
        usual = shown(str(model.schema.target.categories[int(model.class_counts(0).argmax())]))
        yield self.message(
            "right", score=word_share(own.score), baseline=word_share(baseline.score), label=usual
        )
        if own.cost is not None and baseline.cost is not None:
            yield self.message("cost", cost=rounded(own.cost, 3), baseline=rounded(baseline.cost, 3))
        elif own.score - Z_95 * own.standard_error <= baseline.score and model.n_nodes > 1:
            yield self.message("no better")
        auc = own.auc
        if self.kind == "event" and len(self.evidence.result.classes) > 2:
            auc = self.evidence.result.classes[self.segments.event or 0].auc
        if auc is not None and model.n_nodes > 1:
            yield self.message(f"ranks {self.kind}", auc=_percent(auc))

    def stability(self) -> Iterator[Message]:
        found, n = self.evidence.recurrences, self.evidence.n_folds
        if self.model.settings.given:
            yield self.message(f"given {self.model.settings.given}")
            return
        first = shown(self.model.schema.columns[found[0].column].name)
        yield self.message(
            "rebuilt" if found[0].n_first else "rebuilt otherwise", n=n, kept=found[0].n_first, name=first
        )
        kept = Joined((self.recurrence(each) for each in found), joint="common.semicolon")
        yield self.message("near the top", levels=TOP_LEVELS, kept=kept)
        if found[0].n_first >= _STEADY * n:
            yield self.message("stable")
        else:
            yield self.message("reordered" if found[0].n_near_top >= _STEADY * n else "unstable")

    def recurrence(self, found: Recurrence) -> Message:
        column = self.model.schema.columns[found.column]
        counts = {"name": shown(column.name), "kept": found.n_near_top, "n": self.evidence.n_folds}
        if not found.thresholds or column.kind == "category":
            return self.message("kept", **counts)
        ends = min(found.thresholds), max(found.thresholds)
        is_plain = column.kind == "number"
        low, high = (word_value(column, float(f"{end:.6g}") if is_plain else end) for end in ends)
        return self.message("kept at" if low == high else "kept between", **counts, low=low, high=high)

    def tree_and_segments(self, room: float) -> list[Section]:
        """The gains curve follows the tree, unless the tree needs its room and the second page has some."""
        if not len(self.segments.places):
            return [Section((self.say("tree"),), (self.tree_figure(room),))]
        gains, (table, notes) = self.about.gains_figure(), self.segment_table()
        can_move = table_height(table) + GAINS_HEIGHT <= TABLE_ROOM
        tree = self.tree_figure(room if can_move else room - GAINS_HEIGHT)
        moves = can_move and picture_height(tree.draw()) + GAINS_HEIGHT > room
        return [
            Section((self.say("tree"),), (tree,) if moves else (tree, gains)),
            Section((self.say("segments"),), (table, notes, gains) if moves else (table, notes)),
        ]

    def tree_figure(self, room: float) -> Figure:
        svg, is_whole = tree_picture(self.model, room, self.lang)
        caption = [self.message("how to read"), *[self.message("folded")] * (not is_whole)]
        return Figure(
            lambda: svg, Joined(caption, joint="common.sentence gap").text(self.lang), is_captioned=True
        )

    def segment_table(self) -> tuple[Table, Paragraph]:
        for smaller in smaller_trees(self.model):
            tops = tops_in(self.model, smaller)
            table = self.table(tops)
            if table_height(table) <= TABLE_ROOM:
                break
        while table_height(table) > TABLE_ROOM:
            table = structs.replace(table, body=table.body[:-1])
        notes = [self.message(f"expected {self.kind}")]
        notes.append(
            self.message("range is" if self.segments.folds else "range given", n=self.evidence.n_folds)
        )
        notes += [self.message(f"lift {self.kind}")] * self.segments.has_shares
        has_sets = np.isin(smaller.splits.kind, (SplitKind.SUBSET, SplitKind.EQUALS)).any()
        notes += [self.message("signs")] * bool(has_sets)
        notes += [self.message("joined")] * (smaller.n_nodes < self.model.n_nodes)
        if left_out := len(np.unique(tops[self.segments.places])) - len(table.body):
            notes.append(self.message("left out", n=left_out))
        return table, self.paragraph(notes)

    def table(self, tops: np.ndarray) -> Table:
        segments, body = self.segments, []
        sizes = dict(zip(self.model.nodes.number.tolist(), leaves_below(self.model).tolist(), strict=True))
        for each in segments.to_dicts(self.lang, tops=tops, most=_MOST_MEMBERS, limit=_MOST_LINES):
            rule = shortened(each["rule"], _LONGEST_RULE)
            is_joined = np.count_nonzero(self.model.nodes.number[tops] == each["node"]) > 1
            rule = self.say("group", rule=rule, n=sizes[each["node"]]) if is_joined else rule
            answer = [shown(str(each["class"]))] * segments.is_by_class
            body.append(
                [
                    str(each["node"]),
                    rule,
                    *answer,
                    word_weight(round(each["rows"])),
                    *self.about.measures(each),
                ]
            )
        keys = ["box", "who", *["answer"] * segments.is_by_class, "rows", "expected", "range"]
        keys += ["lift", "found"] * segments.has_shares
        align = "".join("l" if key in ("who", "answer") else "r" for key in keys)
        return text_table(list(map(self.say, keys)), body, align)

    def assumptions(self, notes: Sequence[Wording]) -> Iterator[Message]:
        settings, columns = self.model.settings, self.model.schema.columns
        yield self.message("future")
        if settings.given != "whole":
            method = (
                self.message("compact")
                if settings.algorithm == "compact"
                else self.message("classic", name=settings.algorithm.upper())
            )
            yield self.message("method", method=method, n=len(columns))
        if settings.costs:
            yield self.message("costs")
        broken = broken_columns(self.model)
        kept = [at for at, _ in settings.monotone if at not in broken]
        for key, named in (("monotone", kept), ("not monotone", broken)):
            if named:
                yield self.message(key, names=Joined((shown(columns[at].name) for at in named), _MOST_NAMES))
        yield from plain_notes(notes, self.model.schema.target.name, self.lang)


def _percent(share: float) -> str:
    return rounded(100 * share, 0) + "%" if 0.01 <= share <= 0.99 else word_share(share)
