"""An evaluation as a document."""

import math
from collections.abc import Callable, Iterator, Sequence
from typing import Literal, NamedTuple

import numpy as np

from gaintree.criteria import scoring_of
from gaintree.document.blocks import Block, Bullets, Document, Figure, Paragraph, Section, Table
from gaintree.model.arrays import Model
from gaintree.reports.evaluation.curves import Curves
from gaintree.reports.evaluation.drift import Drift
from gaintree.reports.evaluation.held_out import Result
from gaintree.reports.evaluation.segment_sections import NONE, DriftWriter, SegmentWriter, text_table
from gaintree.reports.fit.advice import Advice, tree_notes
from gaintree.rules.rule_list import RuleList
from gaintree.settings import Settings
from gaintree.text.catalogue import Message, Wording, say
from gaintree.text.counts import word_count
from gaintree.text.numbers import rounded, significant, word_mean, word_weight

_MOST_CLASSES, _WIDEST_MATRIX, _MOST_MISTAKES = 40, 12, 15


class Method(NamedTuple):
    """How rows were held out. Under "training" they were not: they are those that the tree learnt from.

    Under "unscored" a saved model was given a table with no target.
    """

    kind: Literal["folds", "test", "saved", "training", "unscored"]
    n_rows: int
    """That the folds divide, or that were scored."""
    n_training: int | None = None
    n_folds: int | None = None
    group: str | None = None
    time: str | None = None
    later_by: str | None = None
    """A date that a tree tests, by which it was also scored on later rows."""


def report(
    results: Sequence[Result],
    later: Sequence[Result],
    method: Method,
    settings: Settings,
    notes: Sequence[Wording],
    draw: Callable[[], str] | None,
    drift: Drift | None,
    lang: str,
) -> Document:
    writer, schema, first = _Writer(lang), results[0].fitted.schema, results[0]
    verdict, changes = [], []
    if drift is not None and method.kind != "training":
        watcher = DriftWriter(first.segmentation, lang)
        verdict, changes = [watcher.verdict(drift)], [watcher.changes(drift, method.kind != "unscored")]
    if method.kind == "unscored":
        said = *notes, Message("drift.no target", target=schema.target.name)
        bullets = Bullets(tuple((note.text(lang),) for note in said))
        return Document(
            say("drift.heading", lang, target=schema.target.name), lang, (*verdict, bullets, *changes)
        )
    rows, training = (word_count(n or 0, "row", lang) for n in (method.n_rows, method.n_training))
    assumed = [
        *(note.text(lang) for note in notes if not isinstance(note, Advice)),
        *[writer.say("textbook")] * settings.textbook,
        writer.say(f"by {method.kind}", folds=method.n_folds, rows=rows, training=training),
    ]
    blocks: list[Block] = [*verdict, Bullets(tuple((line,) for line in assumed))]
    named = [(writer.name(result), result) for result in results]
    named += [(writer.say("later", name=writer.name(result)), result) for result in later]
    blocks.append(writer.numbers(named) if schema.is_regression else writer.classes(named))
    if method.kind == "training":
        blocks.append(Paragraph((writer.say("flattered"),)))
    if later:
        blocks.append(Paragraph((writer.say("why later", name=method.later_by),)))
    blocks += [Paragraph((note.text(lang),)) for note in notes if isinstance(note, Advice)]
    for result in results:
        for remark in tree_notes(result.fitted) if isinstance(result.fitted, Model) else ():
            blocks.append(Paragraph((writer.say("remark", name=writer.name(result), remark=remark),)))
    if draw:
        blocks.append(Figure(draw, writer.say("curve"), is_captioned=True))
    blocks += changes
    if len(first.segmentation.places) > 1:
        section = SegmentWriter(first.segmentation, lang).section(
            lambda: first.calibration, method.kind == "folds"
        )
        title = writer.say("remark", name=writer.name(first), remark=section.title)
        blocks.append(section if len(results) == 1 else Section((title,), section.blocks))
    if not schema.is_regression:
        blocks += [Section((writer.name(result),), tuple(writer.details(result))) for result in results]
    return Document(writer.say("title", target=schema.target.name), lang, tuple(blocks))


def chart(curves: Curves, method: Method, settings: Settings, lang: str) -> str:
    """One algorithm's error on training and held-out rows, or the held-out errors of several."""
    from gaintree.pictures.charts import error_curve

    writer, is_single = _Writer(lang), len(curves.held_out) == 1
    scored = writer.say("training" if method.kind == "training" else "held out")
    names = {name: scored if is_single else _algorithm(name, lang) for name in curves.held_out}
    errors = {writer.say("training"): values for values in curves.training.values() if is_single}
    errors |= {names[name]: values for name, values in curves.held_out.items()}
    spreads = {names[name]: values for name, values in curves.standard_errors.items()}
    title = writer.say(
        "rmse" if scoring_of(settings.criterion).for_numbers else "cost" if settings.costs else "error"
    )
    return error_curve(curves.sizes, errors, spreads=spreads, title=title, lang=lang)


class _Writer:
    def __init__(self, lang: str) -> None:
        self.lang = lang

    def say(self, key: str, **fields: object) -> str:
        return Message(f"evaluation.{key}", **fields).text(self.lang)

    def header(self, *keys: str) -> list[str]:
        return list(map(self.say, keys))

    def name(self, result: Result) -> str:
        algorithm = _algorithm(result.name.split()[0], self.lang)
        return self.say("rules", name=algorithm) if isinstance(result.fitted, RuleList) else algorithm

    def size(self, result: Result) -> str:
        fitted = result.fitted
        if isinstance(fitted, RuleList):
            return self.say("rule count", n=len(fitted))
        return self.say(
            "tree size", leaves=word_count(fitted.n_leaves, "leaf", self.lang), depth=fitted.depth
        )

    def numbers(self, named: list[tuple[str, Result]]) -> Table:
        body = [
            [name, _amount(result.rmse), _amount(result.mae), _score(result.r2), self.size(result)]
            for name, result in named
        ]
        body.append([self.say("always mean"), _amount(named[0][1].baseline_rmse), "", "", ""])
        return text_table(self.header("model", "rmse", "mae", "r2", "size"), body, "lrrrl")

    def classes(self, named: list[tuple[str, Result]]) -> Table:
        first = named[0][1]
        body = [
            [
                name,
                *(_percent(result.accuracy), _percent(result.standard_error)),
                *map(_score, (result.auc, result.brier, result.log_loss)),
                *(_amount(result.cost), self.size(result)),
            ]
            for name, result in named
        ]
        header = self.header(
            "model", "accuracy", "standard error", "auc", "brier", "log loss", "cost", "size"
        )
        flat = _score(first.baseline_brier), _score(first.baseline_log_loss)
        body.append([self.say("always commonest"), _percent(first.baseline), "", "", *flat, "", ""])
        if first.cost is not None:
            body.append([self.say("always cheapest"), *[""] * 5, _amount(first.baseline_cost), ""])
            return text_table(header, body, "lrrrrrrl")
        header, *body = ([*cells[:6], cells[7]] for cells in (header, *body))
        return text_table(header, body, "lrrrrrl")

    def details(self, result: Result) -> Iterator[Block]:
        shown = result.classes
        if len(shown) > _MOST_CLASSES:
            shown = tuple(sorted(shown, key=lambda one: -one.rows)[:_MOST_CLASSES])
        is_weighted = not all(math.isclose(one.rows, one.weight) for one in result.classes)
        sizes, scores = ["rows", *["weight"] * is_weighted], ["precision", "recall", "f1", "auc"]
        body = [
            [
                str(one.name),
                *(word_weight(getattr(one, name)) for name in sizes),
                *(_score(getattr(one, name)) for name in scores),
            ]
            for one in shown
        ]
        yield text_table(self.header("class", *sizes, *scores), body, "l" + "r" * len(sizes + scores))
        if len(shown) < len(result.classes):
            yield Paragraph((self.say("more classes", shown=len(shown), n=len(result.classes)),))
        yield from self.confusion(result, is_weighted)

    def confusion(self, result: Result, is_weighted: bool) -> Iterator[Block]:
        names = [*(str(one.name) for one in result.classes), self.say("unseen")]
        if len(result.classes) <= _WIDEST_MATRIX:
            rows = np.asarray(result.confusion).tolist()
            body = [[name, *map(word_weight, row)] for name, row in zip(names, rows, strict=False)]
            corner = self.say("matrix by weight" if is_weighted else "matrix")
            yield text_table([corner, *names[:-1]], body, "l" + "r" * len(result.classes))
            return
        assert result.confusion_cells is not None
        actual, predicted, weights = result.confusion_cells
        mistakes = np.flatnonzero(actual != predicted)
        worst = mistakes[np.argsort(-weights[mistakes], kind="stable")[:_MOST_MISTAKES]]
        if len(worst):
            body = [[names[actual[at]], names[predicted[at]], word_weight(weights[at])] for at in worst]
            yield Paragraph((self.say("more mistakes"),))
            yield text_table(
                self.header("actual", "predicted", "weight" if is_weighted else "rows"), body, "llr"
            )


def _algorithm(name: str, lang: str) -> str:
    return say("evaluation.compact", lang) if name == "compact" else name.upper()


def _percent(share: float | None) -> str:
    return NONE if share is None else rounded(100 * share, 1) + "%"


def _score(value: float | None) -> str:
    return NONE if value is None else rounded(value, 3)


def _amount(value: float | None) -> str:
    return NONE if value is None else significant(value, 4) if value < 1000 else word_mean(value)
