"""The compact tree, from a table to a model."""

from bisect import bisect
from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from functools import partial
from threading import Event
from typing import Any, NamedTuple

import numpy as np

from gaintree import progress
from gaintree.errors import GaintreeError
from gaintree.learning.folds import Fold, Folds
from gaintree.learning.search.goal import Goal
from gaintree.learning.search.guide import pooled, share_of_new_rows
from gaintree.learning.search.held_out_scores import scores_at, search_record
from gaintree.learning.search.objective import SMOOTHING
from gaintree.learning.search.order_repair import in_order
from gaintree.learning.search.sample import draw_sample
from gaintree.learning.search.searcher import Searcher
from gaintree.learning.search.settler import LEAF, Found, found_tree, settle
from gaintree.learning.search.size_choice import (
    Trial,
    choose_size,
    explained_by_guide,
    sizes_to_try,
    try_fold,
    usual_budget,
    without_idle_leaves,
)
from gaintree.model.arrays import Model
from gaintree.model.build import build
from gaintree.model.search_record import LaterScores, SearchRecord
from gaintree.model.splits import Routing, SplitKind
from gaintree.runtime.threads import side_by_side, take_turns
from gaintree.settings import Settings
from gaintree.table.table import Table
from gaintree.text.catalogue import Message

N_FOLDS = 5
_WIDER = 1.25
MOST_CLASSES = 200


class Finding(NamedTuple):
    """What the search makes of a sample."""

    goal: Goal
    tree: Found | None
    """None for a single leaf."""
    record: SearchRecord | None
    trials: Sequence[tuple[Fold, Trial]] = ()
    sizes: Sequence[int] = ()
    """Those that the folds tried within the budget."""


def learn_compact(
    table: Table,
    settings: Settings,
    folds: Any,
    n_threads: int,
    fold_trees: list[tuple[Model, Table]] | None = None,
) -> Model:
    """`folds` is their number, each line's fold, or None."""
    if len(table.schema.target.categories) > MOST_CLASSES:
        target = table.schema.target
        raise GaintreeError(
            "compact.too many classes", target=target.name, n=len(target.categories), most=MOST_CLASSES
        )
    sample = draw_sample(table, settings.seed)
    weight = table.n_rows if table.weights is None else float(table.weights.sum())
    goal = Goal(sample.of(table), settings, settings.least_leaf(weight) / weight)
    finding = search_sample(goal, folds[sample.lines] if np.ndim(folds) else folds, n_threads)
    if fold_trees is not None:
        fold_trees += _fold_trees(finding)
    model = finish(finding, table)
    if settings.prune != "none":
        model = replace(without_idle_leaves(model), search=model.search)
    if model.search is None or table.times is not None or np.ndim(folds):
        return model
    return replace(model, search=replace(model.search, later=_later_scores(goal, model, n_threads)))


def search_sample(goal: Goal, folds: Any, n_threads: int) -> Finding:
    """Try every size in each fold, choose one, and search all the rows for the best tree of that size."""
    sample, settings = goal.sample, goal.settings
    budget = settings.max_leaves or usual_budget(len(sample.schema.target.categories))
    sizes = sizes_to_try(budget, sample.n_rows)
    dealt = list(Folds(sample, folds if folds is not None else N_FOLDS, settings.seed))
    if not dealt or not sample.columns or goal.width < 2:
        return Finding(goal, None, None)
    trials = _try_folds(goal, dealt, sizes, n_threads)
    allowed = [size for size in sizes if size <= budget]
    size = sizes[choose_size(goal, trials, allowed)]
    # The last search starts as one thread's work, so another works out the scores meanwhile.
    is_scored = Event()

    def score() -> SearchRecord:
        record = search_record(goal, trials, sizes, budget, size)
        is_scored.set()
        return record

    def count_threads() -> int:
        return n_threads if is_scored.is_set() else max(n_threads - 1, 1)

    jobs: tuple[Callable[[], Any], ...] = partial(_search, goal, trials, sizes, size, count_threads), score
    tree, record = side_by_side(lambda job: job(), jobs) if n_threads > 1 else [job() for job in jobs]
    return Finding(goal, tree, record, list(zip(dealt, trials, strict=True)), allowed)


def _search(
    goal: Goal, trials: list[Trial], sizes: list[int], size: int, count_threads: Callable[[], int]
) -> Found | None:
    # A column that no fold tests, even in a somewhat larger tree, would only slow the search and tempt it.
    tested = [tree.columns for trial in trials for tree in trial.trees[: bisect(sizes, _WIDER * size + 2)]]
    columns = np.unique(np.concatenate(tested))
    if size == 1 or not len(columns):
        return None
    progress.report(Message("compact.searching", n=size))
    share = share_of_new_rows(goal, explained_by_guide(goal, trials))
    new = pooled([trial.new for trial in trials], columns, goal.sample.n_rows, share)
    assert goal.sample.weights is not None
    binned = goal.binned.narrowed(columns)
    searcher = Searcher(goal, binned, goal.sample.weights, new.codes, 2 * size + 2, goal.settings.seed)
    if any(trial.has_opening for trial in trials):
        searcher.find_opening()
    searcher.take_in(new, share)
    searcher.search(size, count_threads)
    return found_tree(searcher.s, columns)


def finish(finding: Finding, table: Table) -> Model:
    """Settle the thresholds and count the leaves on every row. Only the tested columns are read."""
    goal, tree, record, *_ = finding
    structure = LEAF if tree is None else settle(tree, goal, table)
    model = build(structure, table, goal.settings, Routing.SIDES, SMOOTHING)
    return replace(in_order(model, table) if goal.settings.monotone else model, search=record)


def _later_scores(goal: Goal, model: Model, n_threads: int) -> LaterScores | None:
    """How a tree of this size does on later days, if the model tests a date."""
    sample, record, columns = goal.sample, model.search, model.schema.columns
    assert record is not None and sample.weights is not None
    tested = model.splits.column[model.splits.kind != SplitKind.IS_MISSING].tolist()
    date = next((at for at in tested if columns[at].kind in ("date", "datetime")), None)
    if date is None:
        return None
    times = sample.columns[date]
    folds = Folds(
        replace(sample, times=times), N_FOLDS, goal.settings.seed, sample.weights * ~np.isnan(times)
    )
    if not folds.run_forward:
        return None
    sizes = [1, record.chosen]
    trials = _try_folds(goal, list(folds), sizes, n_threads)
    return LaterScores(columns[date].name, scores_at(goal, trials, 1), scores_at(goal, trials, 0))


def _fold_trees(finding: Finding) -> Iterator[tuple[Model, Table]]:
    """The trees behind the held-out score: each fold's, at the size that the other folds chose."""
    goal, sample = finding.goal, finding.goal.sample
    for fold, trial in finding.trials:
        others = [other for _, other in finding.trials if other is not trial]
        snapshot = trial.trees[choose_size(goal, others, list(finding.sizes))].snapshot
        tree = found_tree(snapshot, np.arange(len(sample.columns)), snapshot.root)  # type: ignore[arg-type]
        yield finish(Finding(goal, tree, None), sample.part(fold.training)), sample.part(fold.held_out)


def _try_folds(goal: Goal, folds: list[Fold], sizes: list[int], n_threads: int) -> list[Trial]:
    """Each fold has a seed of its own, so the number of threads changes nothing."""
    trials: dict[int, Trial] = {}

    def run(at: int) -> Iterator[None]:
        progress.report(Message("compact.choosing"), len(trials) / len(folds))
        trials[at] = yield from try_fold(goal, folds[at], sizes, goal.settings.seed * len(folds) + at)

    take_turns([run(at) for at in range(len(folds))], n_threads)
    return [trials[at] for at in range(len(folds))]
