"""What a briefing says of a fitted tree on rows that it has not seen."""

from dataclasses import replace
from typing import NamedTuple

from gaintree.errors import GaintreeError
from gaintree.learning.default_algorithm import FEWEST_ROWS
from gaintree.learning.folds import Folds
from gaintree.learning.problem import Problem
from gaintree.model.arrays import Model
from gaintree.model.search_record import LaterScores, Scores, SearchRecord, SizeScores
from gaintree.reports.evaluation.held_out import Judge, Result, event_code_of
from gaintree.reports.evaluation.trials import Part, Trial, tested_date
from gaintree.reports.fit.stability import Recurrence, recurrences
from gaintree.table.table import Table

_N_FOLDS = 5
"""As in the compact search. Each is a whole fit, and ten would add little."""
_AMPLE_ROWS = 100_000
"""From here half of a table learns much the same small tree as all of it, so two folds will do."""


class Evidence(NamedTuple):
    result: Result
    held_out: Scores
    baseline: Scores
    later: LaterScores | None
    n_folds: int
    recurrences: list[Recurrence]


def with_scores(problem: Problem, model: Model, fold_trees: list[tuple[Model, Table]]) -> Model:
    """A tree that was grown on from a given top, with the held-out scores of the whole.

    Each branch chose its size on its own rows, so the folds are learnt afresh, and added to `fold_trees`.
    """
    n_rows = problem.table.n_counted
    if n_rows < FEWEST_ROWS or model.settings.textbook:
        return model
    if n_rows >= _AMPLE_ROWS and problem.folds is None:
        problem = replace(problem, folds=2)
    found = evidence_for(problem, model, fold_trees, "en")
    sizes, size = (SizeScores(1, found.baseline),), model.n_leaves
    record = SearchRecord(n_rows, found.n_folds, size, size, found.held_out, None, sizes, found.later)
    return replace(model, search=record)


def evidence_for(
    problem: Problem, model: Model, fold_trees: list[tuple[Model, Table]], lang: str
) -> Evidence:
    """A compact search has cross-validated itself, and its `fold_trees` serve. Other trees are learnt again.

    The folds by which CART is pruned would not serve: they chose the very size that they would score.
    """
    table, settings = problem.table, model.settings
    judge = Judge(settings.costs, event_code_of(model), lang, problem.n_jobs, table)
    parts, record = [Part(*each) for each in fold_trees], model.search if fold_trees else None
    if record is None:
        problem = replace(problem, folds=_N_FOLDS if problem.folds is None else problem.folds)
        trial = Trial(problem, Folds(table, problem.folds, settings.seed))
        parts = list(trial.parts(problem.settings, model))
        if not parts:
            raise GaintreeError("briefing.one row")
        fold_trees += [(fitted, rows) for fitted, rows in parts if isinstance(fitted, Model)]
    result = judge.score(settings.algorithm, model, parts)
    found = recurrences(model, [part.fitted for part in parts if isinstance(part.fitted, Model)])
    if record is not None:
        return Evidence(result, record.held_out, record.baseline, record.later, len(parts), found)
    date, later = tested_date(model), None
    if date is not None and (forward := trial.forward_by(date)):
        on_later_days = judge.score(settings.algorithm, model, forward.parts(problem.settings, model))
        later = LaterScores(table.schema.columns[date].name, *_scores(on_later_days))
    return Evidence(result, *_scores(result), later, len(parts), found)


def _scores(result: Result) -> tuple[Scores, Scores]:
    """The tree's and the baseline's, as a search records them."""
    if result.accuracy is None:
        own = Scores(result.r2 or 0.0, result.standard_error or 0.0, rmse=result.rmse)
        return own, Scores(0.0, 0.0, rmse=result.baseline_rmse)
    own = Scores(result.accuracy, result.standard_error or 0.0, auc=result.auc, cost=result.cost)
    return own, Scores(result.baseline or 0.0, 0.0, cost=result.baseline_cost)
