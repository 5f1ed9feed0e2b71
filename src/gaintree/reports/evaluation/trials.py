"""The ways of holding rows out: cross-validation, a test table, or new rows for a saved model."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from typing import NamedTuple

import numpy as np

from gaintree.learning.folds import Folds
from gaintree.learning.learner import learn_folds
from gaintree.learning.problem import Problem
from gaintree.learning.prune.validation import row_weights
from gaintree.model.arrays import Model
from gaintree.rules.rule_list import RuleList
from gaintree.rules.simplifier import learn_rules, simplify, unpruned
from gaintree.settings import Settings
from gaintree.table.table import Table


class Part(NamedTuple):
    """Something fitted, and rows that it has not seen."""

    fitted: Model | RuleList
    held_out: Table


@dataclass(frozen=True)
class Trial:
    """Has either folds or a test table."""

    problem: Problem
    folds: Folds | None = None
    test: Table | None = None

    def fit(self, settings: Settings, as_rules: bool = False) -> Model | RuleList:
        """What `fit` gives on the whole table."""
        problem = self.problem
        if as_rules:
            return learn_rules(problem.table, settings, n_jobs=problem.n_jobs)
        # Under cross-validation the folds are the evaluation's own, and pruning keeps its default.
        folds = problem.folds if self.folds is None else None
        return replace(problem, settings=settings, validation=self._validation(settings), folds=folds).tree()

    def parts(self, settings: Settings, whole: Model | RuleList) -> Iterator[Part]:
        """Each is fitted as `whole` was."""
        if self.test is not None:
            yield Part(whole, self.test)
            return
        assert self.folds is not None
        table, n_jobs, as_rules = self.problem.table, self.problem.n_jobs, isinstance(whole, RuleList)
        settings = unpruned(table.schema, settings) if as_rules else settings
        validation = self._validation(settings)
        models = learn_folds(table, settings, self.folds, validation=validation, n_jobs=n_jobs)
        if self.problem.given is not None:
            recount = replace(self.problem, settings=settings, validation=validation, folds=None)
            models = ((fold, replace(recount, table=table.part(fold.training)).tree()) for fold in self.folds)
        for fold, model in models:
            fitted = simplify(model, table.part(fold.training), n_jobs=n_jobs) if as_rules else model
            yield Part(fitted, table.part(fold.held_out))

    def forward_by(self, date: int) -> "Trial | None":
        """The same on folds that run forward by this attribute, unless rows are not held out at random."""
        table, folds = self.problem.table, self.problem.folds
        if self.folds is None or self.folds.run_forward or isinstance(folds, np.ndarray):
            return None
        times = table.columns[date]
        weights = row_weights(table) * ~np.isnan(times)
        forward = Folds(replace(table, times=times), folds, self.problem.settings.seed, weights)
        return replace(self, folds=forward) if forward.run_forward else None

    def _validation(self, settings: Settings) -> Table | None:
        return None if settings.prune == "none" else self.problem.validation


def tested_date(fitted: Model | RuleList, chosen: str | None = None) -> int | None:
    """The first date that a tree or its rules test. Once one is `chosen`, all are compared by that."""
    schema = fitted.schema
    dates = [at for at in fitted.tested_columns if schema.columns[at].kind in ("date", "datetime")]
    if not dates:
        return None
    return dates[0] if chosen is None else schema.positions[chosen]
