"""How well a compact tree does on rows that it has not seen, in words and beside other sizes of tree."""

from collections.abc import Iterator

from gaintree.document.blocks import Block, Paragraph, Section, Table, TableRow
from gaintree.model.arrays import Model
from gaintree.model.search_record import Scores, SearchRecord, SizeScores
from gaintree.reports.evaluation.intervals import Z_95, wilson
from gaintree.text.catalogue import Joined, Message, say
from gaintree.text.counts import counted
from gaintree.text.numbers import rounded, significant, word_mean

_MEASURES = {"accuracy": "score", "r2": "score", "auc": "auc", "rmse": "rmse", "cost": "cost"}
"""The field of `Scores` under each heading."""


def scores_section(model: Model, lang: str, is_brief: bool) -> Section:
    record = model.search
    assert record is not None
    rows = counted(record.n_rows, "row")
    if round(model.nodes.weight[0]) > record.n_rows:
        rows = Message("scores.sample", rows=rows)
    method = Message("scores.method", folds=record.n_folds, rows=rows)
    parts: list[Block] = [Paragraph(each.line(lang)) for each in verdicts(model)]
    if record.guide is not None:
        parts.append(_table(model, record, record.guide, lang, is_brief))
    caveat = Message("given.in folds" if record.guide is None else "scores.guide is")
    return Section((say("scores.title", lang),), (*parts, Paragraph(_sentences(method, caveat).line(lang))))


def verdicts(model: Model) -> list[Joined]:
    """The score against the baseline; and then, if the tree tests a date, the same on later days."""
    record = model.search
    if record is None or model.n_leaves == 1:
        return []
    said = [_sentences(*_verdict(model, record))]
    if later := record.later:
        name = _measures(model, later.held_out)[-1] if model.settings.costs else _main_measure(model)
        here, there = (_cell(name, scores) for scores in (later.held_out, later.baseline))
        measure = Message(f"scores.{name} inline")
        warning = Message("scores.later", name=later.column, measure=measure, score=here, baseline=there)
        said.append(_sentences(warning))
    return said


def _verdict(model: Model, record: SearchRecord) -> Iterator[Message]:
    own, baseline = record.held_out, record.baseline
    if model.schema.is_regression:
        margin = Z_95 * own.standard_error
        r2, low_text, high_text = map(_decimal, (own.score, own.score - margin, min(own.score + margin, 1.0)))
        errors = {"rmse": _cell("rmse", own), "baseline": _cell("rmse", baseline)}
        yield Message("scores.of numbers", r2=r2, low=low_text, high=high_text, **errors)
        return
    usual = str(model.schema.target.categories[int(model.nodes.value[0])])
    if own.cost is not None:
        yield Message(
            "scores.of costs", cost=_cell("cost", own), baseline=_cell("cost", baseline), label=usual
        )
    low, high = _interval_of_share(own, record.n_rows)
    shares = {"score": _percent(own.score), "low": _percent(low), "high": _percent(high)}
    yield Message("scores.of classes", **shares, baseline=_percent(baseline.score), label=usual)
    if own.auc is not None and own.auc_error is not None:
        ends = max(own.auc - Z_95 * own.auc_error, 0.0), min(own.auc + Z_95 * own.auc_error, 1.0)
        yield Message("scores.of ranks", auc=_decimal(own.auc), low=_decimal(ends[0]), high=_decimal(ends[1]))
        if own.cost is None and low <= baseline.score and ends[0] > 0.5:
            yield Message("scores.ranks only")
    elif own.auc is not None:
        yield Message("scores.of ranks alone", auc=_decimal(own.auc))


def _interval_of_share(scores: Scores, n_rows: int) -> tuple[float, float]:
    """Wilson's, which keeps its width at 100%. Weights and groups count as the rows that they are worth."""
    share, variance = scores.score, scores.standard_error**2
    is_mixed = 1e-9 < share < 1 - 1e-9 and variance > 0
    return wilson(share, min(share * (1 - share) / variance if is_mixed else n_rows, n_rows), Z_95)


def _table(model: Model, record: SearchRecord, guide: Scores, lang: str, is_brief: bool) -> Table:
    measures = _measures(model, record.held_out)

    def row(name: Message, scores: Scores, best: bool = False) -> TableRow:
        cells = name.text(lang), *(_cell(measure, scores) for measure in measures)
        return TableRow(tuple((cell,) for cell in cells), best)

    own = Message("scores.this tree", leaves=counted(model.n_leaves, "leaf"))
    rows = {model.n_leaves: row(own, record.held_out if model.n_leaves > 1 else record.baseline, best=True)}
    for size in _other_sizes(record, model.n_leaves, is_brief):
        kind = "baseline" if size.n_leaves == 1 else "past" if size.n_leaves > record.budget else "other"
        name = Message(f"scores.{kind}", leaves=counted(size.n_leaves, "leaf"))
        rows[size.n_leaves] = row(name, size.scores)
    header = tuple((say(f"scores.{name}", lang),) for name in ("model", *measures))
    body = *(rows[size] for size in sorted(rows)), row(Message("scores.guide"), guide)
    return Table(header, body, "l" + "r" * len(measures))


def _other_sizes(record: SearchRecord, n_leaves: int, is_brief: bool) -> list[SizeScores]:
    """In brief: one leaf, about half and twice the tree's, the budget, and the most that were tried."""
    sizes = list(record.sizes)
    if is_brief:
        aims = 1, n_leaves / 2, min(2 * n_leaves, record.budget), record.budget, sizes[-1].n_leaves
        sizes = [min(sizes, key=lambda size: abs(size.n_leaves - aim)) for aim in aims]
    return [size for size in sizes if size.n_leaves != n_leaves]


def _main_measure(model: Model) -> str:
    return "r2" if model.schema.is_regression else "accuracy"


def _measures(model: Model, scores: Scores) -> list[str]:
    others = [name for name in ("auc", "rmse", "cost") if getattr(scores, name) is not None]
    return [_main_measure(model), *others]


def _cell(measure: str, scores: Scores) -> str:
    value = getattr(scores, _MEASURES[measure])
    if measure in ("rmse", "cost"):
        return word_mean(float(significant(value, 4)))
    return _percent(value) if measure == "accuracy" else _decimal(value)


def _percent(share: float) -> str:
    return rounded(100 * share, 1) + "%"


def _decimal(value: float) -> str:
    return rounded(value, 3)


def _sentences(*sentences: Message) -> Joined:
    return Joined(sentences, joint="common.sentence gap")
