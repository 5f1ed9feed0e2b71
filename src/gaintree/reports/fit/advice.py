"""What a user would want to be told about a fit that may not be the one they hoped for."""

import math
from collections.abc import Iterable

import numpy as np

from gaintree.describe.tree_text import leaf_reason
from gaintree.learning.given.changes import path_to
from gaintree.model.arrays import Model, Reason
from gaintree.model.event import shares_of
from gaintree.model.monotony import broken_columns, conflicts
from gaintree.model.profiles import ColumnProfile
from gaintree.model.tallies import SplitScore, Tally
from gaintree.settings import Settings
from gaintree.table.schema import Schema
from gaintree.table.table import Table
from gaintree.text.catalogue import Joined, Message
from gaintree.text.numbers import word_mean, word_rate, word_share

_TELLING_SHARE = 0.05
"""Gaps are worth a word if they explain this much of the target's entropy or variance."""
_FALSE_ALARMS = 0.01
"""How often a table whose gaps fall at random may draw that word."""
_MOST_COLUMNS_NAMED, _MOST_BRANCHES_NAMED = 3, 2
_LOPSIDED_SHARE = 0.75
_CLEAR_LEAD = 3
"""In standard errors."""


class Advice(Message):
    """A remark on the result, which a report sets apart from what was assumed of the table."""


def tree_notes(model: Model) -> list[Advice]:
    """Those that the model alone shows, so that a saved one has them too."""
    return [*single_leaf_notes(model), *(_disorder_note(model, at) for at in broken_columns(model))]


def _disorder_note(model: Model, column: int) -> Advice:
    event = model.settings.event
    levels, word = (model.nodes.value, word_mean) if event is None else (shares_of(model, event), word_rate)
    found = list(conflicts(model, column))
    items: list[Message | None] = [None] * len(found)
    for at, nodes in enumerate(found[:_MOST_BRANCHES_NAMED]):
        named = (
            Message("order.node", number=model.nodes.number.item(n), level=word(levels[n])) for n in nodes
        )
        items[at] = Message(
            "order.branch", nodes=Joined(named, joint="order.against"), rule=path_to(model, max(nodes))
        )
    branches = Joined(items, _MOST_BRANCHES_NAMED, "given.between")
    return Advice("order.broken", column=model.schema.columns[column].name, branches=branches)


def single_leaf_notes(model: Model) -> list[Advice]:
    """If the tree is a single leaf: why, and what to change."""
    if model.n_nodes > 1:
        return []
    if model.settings.algorithm == "compact" and not model.settings.given:
        cause = _cause_of_compact_leaf(model)
        why = Message(f"advice.why {cause}", target=model.schema.target.name)
        return [Advice("advice.single leaf", reason=why, cure=Message(f"advice.cure {cause}"))]
    reason, method = Reason(model.nodes.reason[0]), model.settings.prune
    if reason in (Reason.GIVEN, Reason.GIVEN_ANSWER):
        return [Advice("advice.given leaf")]
    has_own_cure = reason == Reason.PRUNED and method in ("pessimistic", "cv")
    cause = "min_gain" if reason == Reason.NO_GAIN and model.settings.min_gain else reason.name.lower()
    cures = [Message(f"advice.cure {method if has_own_cure else cause}")]
    is_lopsided = model.counts.weight.max(initial=0) >= _LOPSIDED_SHARE * model.nodes.weight[0]
    if is_lopsided and reason in (Reason.COLLAPSED, Reason.COMPLEXITY, Reason.PRUNED):
        cures.append(Message("advice.rare class"))
    cure = Joined(cures, joint="common.sentence gap")
    return [Advice("advice.single leaf", reason=leaf_reason(model, 0), cure=cure)]


def _cause_of_compact_leaf(model: Model) -> str:
    settings, record, weight = model.settings, model.search, float(model.nodes.weight[0])
    if model.nodes.reason[0] != Reason.COMPLEXITY:
        return "cut back"
    if not model.nodes.risk[0] if model.schema.is_regression else np.count_nonzero(model.counts.weight) < 2:
        return "pure"
    if settings.max_depth == 0:
        return "max_depth"
    if settings.max_leaves == 1:
        return "max_leaves"
    if 2 * settings.least_leaf(weight) > weight:
        return "large leaves"
    if record is None or record.guide is None:
        return "too little"
    lead = record.guide.score - record.baseline.score
    return "no small tree" if lead > _CLEAR_LEAD * record.guide.standard_error else "no signal"


def gap_notes(table: Table, settings: Settings, profiles: Iterable[ColumnProfile] = ()) -> list[Advice]:
    """The columns whose gaps predict the target (in a sample), unless the tree may ask about gaps."""
    if settings.split_missing or settings.algorithm == "compact":
        return []
    rows, complete = table.sample_rows(), {profile.column for profile in profiles if not profile.gap_share}
    others = (at for at in range(len(table.columns)) if at not in complete)
    gaps = {at: is_gap for at in others if (is_gap := _gaps(table, at, rows)) is not None}
    if not gaps:
        return []
    weights = np.ones(len(rows)) if table.weights is None else table.weights[rows]
    n_rows = len(rows) if table.counts is None else table.counts[rows].sum()
    telling = []
    for at, is_gap in gaps.items():
        sides = tuple(Tally.of_rows(table, rows[side], weights[side]) for side in (is_gap, ~is_gap))
        share = _explained_share(SplitScore(None, Tally.joined(sides), sides), n_rows, len(gaps))
        if share >= _TELLING_SHARE:
            telling.append((-share, at, sides))
    return [_gap_note(table.schema, at, *sides) for _, at, sides in sorted(telling)[:_MOST_COLUMNS_NAMED]]


def _gaps(table: Table, at: int, rows: np.ndarray) -> np.ndarray | None:
    """Which of the rows lack the column, if some do and some do not."""
    column, is_category = table.columns[at], table.schema.columns[at].kind == "category"
    if not is_category and column.dtype.kind != "f":
        return None
    cells = column if len(rows) == len(column) else column[rows]
    is_gap = cells < 0 if is_category else np.isnan(cells)
    return is_gap if 0 < np.count_nonzero(is_gap) < len(rows) else None


def _explained_share(score: SplitScore, n_rows: float, n_tests: int) -> float:
    """The share of the impurity that a split removes, or 0 if chance could do as much."""
    if score.node.counts:
        share = score.gain and score.gain / score.node.entropy
        statistic, freedom = 2 * math.log(2) * n_rows * score.gain, sum(map(bool, score.node.counts)) - 1
    else:
        share = score.squared_error_gain and score.squared_error_gain / score.node.squared_error
        statistic, freedom = n_rows * share, 1
    return share if is_beyond_chance(statistic, freedom, n_tests) else 0.0


def is_beyond_chance(statistic: float, freedom: int, n_tests: int) -> bool:
    """By chance the statistic is chi-squared, whose tail this bounds (Laurent and Massart, 2000)."""
    rarity = math.log(n_tests / _FALSE_ALARMS)
    return statistic > freedom + 2 * math.sqrt(freedom * rarity) + 2 * rarity


def _gap_note(schema: Schema, at: int, missing: Tally, known: Tally) -> Advice:
    if schema.is_regression:
        here, there = Message("advice.gaps mean", mean=word_mean(missing.mean)), word_mean(known.mean)
    else:
        shares = [np.array(side.counts) / side.weight for side in (missing, known)]
        code = int(np.argmax(shares[0] - shares[1]))
        label, there = str(schema.target.categories[code]), word_share(shares[1][code])
        here = Message("advice.gaps share", share=word_share(shares[0][code]), label=label)
    name, target = schema.columns[at].name, schema.target.name
    return Advice("advice.gaps", name=name, target=target, missing=here, known=there)
