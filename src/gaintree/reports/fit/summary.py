"""The report of a fitted tree: what was assumed, the tree, its scores and its importances."""

from collections.abc import Iterator, Sequence

import numpy as np

from gaintree.describe.constraints import order_lines
from gaintree.describe.explanation import Explanation
from gaintree.describe.tree_text import outline
from gaintree.document import blocks
from gaintree.document.blocks import Block, Bullets, Document, Paragraph, Section, TableRow, TreeFigure
from gaintree.learning.prune.chi_square import significance_of
from gaintree.learning.prune.leaf_penalty import penalty_of
from gaintree.model.arrays import Model
from gaintree.reports.fit.advice import Advice, tree_notes
from gaintree.reports.fit.scores import scores_section, verdicts
from gaintree.rules.rule import Rule, RuleSet
from gaintree.table.notes import Note
from gaintree.text.catalogue import Message, Wording, say
from gaintree.text.counts import word_count
from gaintree.text.numbers import rounded, significant, word_whole

_MOST_SUBTREES, _MOST_IMPORTANCES, _BAR_CELLS = 12, 10, 20
_ROUTINE = ("classification", "regression", "category", "number", "date", "time", "blank")
"""The kinds of note that say only what type each column is."""


def summarize(
    model: Model,
    notes: Sequence[Wording],
    rule_list: RuleSet | None,
    lang: str,
    max_lines: int | None,
    path: Explanation | Rule | None = None,
) -> Document:
    """`max_lines` folds the tree and shortens the tables. A row's `path` takes the place of the tables."""
    assumed = [note.text(lang) for note in notes if not isinstance(note, Advice)]
    assumed += method_lines(model, lang, rule_list is None)
    parts: list[Block] = [Bullets(tuple((line,) for line in assumed))] if assumed else []
    if rule_list is not None:
        parts.append(_rules(rule_list, lang, max_lines))
        if len(rule_list) == 1 and model.n_leaves > 1:
            parts.append(Paragraph((say("advice.one rule", lang),)))
    else:
        parts.append(_tree(model, lang, max_lines, path.shares if isinstance(path, Explanation) else {}))
    parts += [Paragraph((note.text(lang),)) for note in notes if isinstance(note, Advice)]
    if path is not None:
        lines = path.lines(lang) if isinstance(path, Explanation) else [path.text(lang)]
        parts.append(Section((_say("path", lang),), (Bullets(tuple((line,) for line in lines)),)))
    elif rule_list is None:
        if model.search is not None:
            parts.append(scores_section(model, lang, max_lines is not None))
        if len(model.complexity_table) > 1:
            parts.append(_complexity(model, lang, max_lines is not None))
        if model.importances().any():
            parts.append(_importances(model, lang, max_lines is not None))
    return Document(title_of(model, rule_list is not None).text(lang), lang, tuple(parts))


def glance(
    model: Model, notes: Sequence[Wording], rule_list: RuleSet | None, lang: str, max_lines: int
) -> Document:
    """For a notebook: the tree, its score, and only the notes that could change a reader's mind."""
    parts: list[Block] = []
    if rule_list is None:
        parts += [TreeFigure(model, title_of(model).text(lang), max_lines=max_lines)]
        parts += [Paragraph(each.line(lang)) for each in (*verdicts(model), *tree_notes(model))]
    else:
        parts += [_rules(rule_list, lang, max_lines)]
    telling = [note for note in notes if not isinstance(note, Note) or note.kind not in _ROUTINE]
    if telling:
        parts.append(Bullets(tuple((note.text(lang, keywords=True),) for note in telling)))
    return Document(title_of(model, rule_list is not None).text(lang), lang, tuple(parts))


def title_of(model: Model, as_rules: bool = False) -> Message:
    algorithm = model.settings.algorithm
    key = f"fit.{'compact ' * (algorithm == 'compact')}{'rules ' * as_rules}title"
    key = "given.title" if model.settings.given == "whole" and not as_rules else key
    return Message(key, algorithm=algorithm.upper(), target=model.schema.target.name)


def ranked_importances(model: Model) -> dict[str, float]:
    """Each attribute's share of the whole, greatest first."""
    earned = model.importances()
    shares = earned / (earned.sum() or 1.0)
    return {model.schema.columns[at].name: float(shares[at]) for at in np.argsort(-shares, kind="stable")}


def _say(key: str, lang: str, **values: object) -> str:
    return say(f"fit.{key}", lang, **values)


def method_lines(model: Model, lang: str, with_pruning: bool) -> Iterator[str]:
    """How the tree was made, in a sentence or three."""
    settings = model.settings
    if settings.given:
        yield say(f"given.{settings.given}", lang)
    if settings.textbook:
        yield _say("textbook on", lang)
    if settings.algorithm == "compact":
        if with_pruning and model.search is not None and not settings.given:
            key = "whole budget" if settings.prune == "none" else "within budget"
            yield _say(key, lang, leaves=word_count(model.search.budget, "leaf", lang))
    elif with_pruning and settings.prune in ("penalty", "chi2"):
        penalty, level = (significant(value, 10) for value in (penalty_of(model), significance_of(model)))
        yield say(f"pruning.fit {settings.prune}", lang, penalty=penalty, level=level)
    elif with_pruning:
        key = settings.cv_rule if settings.prune == "cv" else settings.prune if settings.cp is None else "cp"
        yield _say(key, lang, confidence=settings.confidence, cp=settings.cp)
    if settings.costs is not None:
        yield _say("costs", lang)
    yield from (line.text(lang) for line in order_lines(model))


def _tree(model: Model, lang: str, max_lines: int | None, shares: dict[int, float]) -> Section:
    title = _say("size", lang, leaves=word_count(model.n_leaves, "leaf", lang), depth=model.depth)
    remarks = [note.text(lang) for note in tree_notes(model)]
    if max_lines is not None and 1 + model.n_branches.sum() > max_lines:
        remarks.append(_say("folded", lang))
    elif max_lines is not None and outline(model, lang, max_lines=max_lines) != outline(model, lang):
        remarks.append(_say("shortened", lang))
    figure = TreeFigure(model, title, tuple(shares), max_lines=max_lines, shares=tuple(shares.items()))
    return Section((title,), (figure, *(Paragraph((remark,)) for remark in remarks)), "tree")


def _rules(rule_list: RuleSet, lang: str, max_lines: int | None) -> Section:
    shown = rule_list[:max_lines]
    parts: list[Block] = [Bullets(tuple((rule.text(lang),) for rule in shown), numbered=True)]
    if len(shown) < len(rule_list):
        parts.append(Paragraph((_say("more rules", lang, n=len(rule_list) - len(shown)),)))
    return Section((_say("rules", lang),), tuple(parts), "rules")


def _complexity(model: Model, lang: str, is_brief: bool) -> Section:
    table = model.complexity_table
    n_splits = np.count_nonzero(model.nodes.n_children)
    chosen = next((at for at, row in enumerate(table) if row.n_splits == n_splits), None)
    shown = set(range(len(table)))
    if is_brief and len(table) > _MOST_SUBTREES:
        least = min(shown, key=lambda at: (table[at].cv_error or 0.0, at))
        spread = np.geomspace(1, len(table), _MOST_SUBTREES - 2).round().astype(int) - 1
        shown = {*spread.tolist(), least, chosen or 0}
    width = 3 if table[0].cv_error is None else 5
    rows = []
    for at in sorted(shown):
        cp, splits, errors = table[at].cp, table[at].n_splits, table[at][2:width]
        cells = (
            _word_cp(cp, table[at - 1].cp if at else np.inf),
            word_whole(splits),
            *(rounded(error or 0.0, 4) for error in errors),
        )
        rows.append(_row(cells, best=at == chosen))
    header = _row(
        [_say(f"heading {name}", lang) for name in ("cp", "splits", "error", "cv error", "cv std")[:width]]
    ).cells
    parts = blocks.Table(header, tuple(rows), "r" * width), Paragraph((_say("complexity note", lang),))
    return Section((_say("complexity", lang),), parts)


def _word_cp(cp: float, above: float) -> str:
    """Short, but rounded up, so that typing it as --cp gives this very row's tree."""
    for digits in range(3, 16):
        short = float(f"{cp:.{digits}g}")
        if short < cp:
            short += 10.0 ** (np.floor(np.log10(cp)) - digits + 1)
        text = f"{short:.{digits}g}"
        if cp <= float(text) < above:
            return text
    return repr(cp)


def _importances(model: Model, lang: str, is_brief: bool) -> Section:
    ranked = [(name, share) for name, share in ranked_importances(model).items() if share > 0]
    if is_brief and len(ranked) > _MOST_IMPORTANCES + 1:
        rest = ranked[_MOST_IMPORTANCES:]
        ranked[_MOST_IMPORTANCES:] = [(_say("others", lang, n=len(rest)), sum(share for _, share in rest))]
    longest = max(share for _, share in ranked)
    rows = (
        _row((name, rounded(100 * share, 1) + "%", "█" * round(_BAR_CELLS * share / longest)))
        for name, share in ranked
    )
    header = _row([_say("heading attribute", lang), _say("heading share", lang), ""]).cells
    return Section((_say("importances", lang),), (blocks.Table(header, tuple(rows), "lrl"),))


def _row(cells: Sequence[str], best: bool = False) -> TableRow:
    return TableRow(tuple((cell,) for cell in cells), best)
