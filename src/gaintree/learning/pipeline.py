"""Growing a tree and then pruning it as the settings say, wherever the columns are."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from gaintree.errors import GaintreeError
from gaintree.learning.folds import Folds
from gaintree.learning.grow.coordinator import Coordinator
from gaintree.learning.grow.draft import Draft, with_seen_thresholds
from gaintree.learning.grow.limits import check_target
from gaintree.learning.grow.team import Growth, Team
from gaintree.learning.prune.budget import cut_to_budget, n_subtrees_within
from gaintree.learning.prune.chi_square import prune_by_chi_square
from gaintree.learning.prune.complexity import (
    cut_at,
    weakest_link_steps,
    weakest_link_strengths,
    with_complexities,
)
from gaintree.learning.prune.cross_validation import ErrorTally, chosen_row
from gaintree.learning.prune.leaf_penalty import prune_by_penalty
from gaintree.learning.prune.pessimistic import prune_pessimistically
from gaintree.learning.prune.validation import prune_by_validation, row_weights, subtree_losses
from gaintree.learning.trace.steps import PruningStep, moved
from gaintree.model.arrays import Model, Reason
from gaintree.model.cut import renumber
from gaintree.model.monotony import cut_to_monotone
from gaintree.model.tallies import Tally
from gaintree.settings import GROWTH_CP, Settings
from gaintree.table.table import Table
from gaintree.text.catalogue import Message, Option, Wording

GROWING = Message("folds.growing")
_FROM_COUNTS_ALONE: dict[str, Callable[[Model, bool], tuple[Model, tuple[PruningStep, ...]]]] = {
    "penalty": prune_by_penalty,
    "chi2": prune_by_chi_square,
}


@dataclass
class Notebook:
    """Where the steps of pruning are written for the working. With one, nodes keep their first numbers."""

    n_shown: int
    given_tests: list[int]
    """The numbers of the nodes whose splits the user gave."""
    grown: Model | None = None
    collapsed: tuple[int, ...] = ()
    pruning: tuple[PruningStep, ...] = ()


def check_validation(settings: Settings, is_given: bool) -> None:
    if settings.prune in ("pre", "post") and not is_given:
        raise GaintreeError("folds.no validation", method=Option("prune", settings.prune))
    if is_given and (settings.prune not in ("pre", "post", "cost_complexity") or settings.cp is not None):
        raise GaintreeError("folds.unused validation")


class Pipeline:
    """Learns from samples of one table, whose columns a team holds."""

    def __init__(
        self, team: Team, table: Table, validation: Table | None, folds: Any, n_threads: int
    ) -> None:
        check_target(table)
        self.team, self.table, self.settings = team, table, team.settings
        self.validation, self.folds, self.n_threads = validation, folds, n_threads
        self.notebook: Notebook | None = None
        settings = team.settings
        self.by_complexity = settings.prune in ("cv", "cost_complexity")
        self.cp = GROWTH_CP if settings.prune == "cv" and not settings.textbook else settings.cp or 0.0
        # Beside a given cp, folds choose nothing, but they fill in the complexity table.
        self.cross_validates = settings.prune == "cv" or (settings.cp is not None and folds is not None)

    def model(
        self, sample: np.ndarray | None = None, is_last: bool = True, activity: Wording = GROWING
    ) -> Model:
        """`sample` is as in `Growth`. After the last model, the team's columns are spent."""
        model = self.run(Coordinator(self.team, self.growth(sample, is_last, activity)))
        return model if model.nodes.number[-1] == model.n_nodes else renumber(model)

    def growth(
        self, sample: np.ndarray | None = None, is_last: bool = True, activity: Wording = GROWING
    ) -> Growth:
        is_plain = sample is None and self.table.weights is None
        weight = float(self.table.n_rows if is_plain else self._weights(sample).sum())
        alpha = (
            self.cp * self._root_risk(sample)
            if self.by_complexity and self.settings.uses_surrogates
            else -1.0
        )
        return Growth(sample, weight, activity, alpha, is_last=is_last and not self.cross_validates)

    def run(self, coordinator: Coordinator) -> Model:
        draft, sample, notebook = self._draft(coordinator), coordinator.growth.sample, self.notebook
        if notebook:
            notebook.grown = self._with_final_thresholds(draft.model(), sample)
            draft.keeps_numbers = True
        if self.settings.is_release8:
            draft.collapse()
            if notebook:
                nodes = draft.model().nodes
                notebook.collapsed = tuple((nodes.number[nodes.reason == Reason.COLLAPSED] - 1).tolist())
        if self.by_complexity:
            return self._choose_subtree(self._rated(draft, coordinator.growth, self.cp), coordinator.growth)
        if self.settings.prune == "pessimistic":
            rows = self._rows(sample)
            weights = None if self.table.weights is None else self._weights(sample)[rows]
            steps = prune_pessimistically(
                draft, self.table, rows, weights, notebook is not None, self.n_threads
            )
            if notebook:
                notebook.pruning = steps
        model = self._with_final_thresholds(draft.model(), sample)
        if pruner := _FROM_COUNTS_ALONE.get(self.settings.prune):
            whole, (model, verdicts) = model, pruner(model, notebook is not None)
            if notebook:
                notebook.pruning = _by_first_numbers(verdicts, whole)
        if self.validation is not None:
            tried, model, trials = prune_by_validation(model, self.validation, self.n_threads)
            if notebook:
                notebook.grown = tried if self.settings.prune == "pre" else notebook.grown
                notebook.pruning = _by_first_numbers(trials, tried)
        # Raising a subtree counts it on other rows, which may put it out of order.
        return cut_to_budget(self._in_order(model), self.settings.max_leaves)

    def _in_order(self, model: Model) -> Model:
        """A given tree is not cut to be monotone. Its reports say where it is not."""
        return model if self.settings.given == "whole" else cut_to_monotone(model)

    def _draft(self, coordinator: Coordinator) -> Draft:
        return Draft(coordinator.grow(), self.table.schema, self.settings, self.team.compiled)

    def _rows(self, sample: np.ndarray | None) -> np.ndarray:
        return np.arange(self.table.n_rows) if sample is None else np.flatnonzero(sample)

    def _weights(self, sample: np.ndarray | None) -> np.ndarray:
        if sample is None:
            return row_weights(self.table)
        return row_weights(self.table) * sample if sample.dtype == bool else sample

    def _root_risk(self, sample: np.ndarray | None) -> float:
        rows, costs = self._rows(sample), self.settings.costs
        tally = Tally.of_rows(self.table, rows, self._weights(sample)[rows])
        if self.table.schema.is_regression:
            return tally.squared_error
        return float((np.array(tally.counts) @ costs).min() if costs else tally.weight - max(tally.counts))

    def _with_final_thresholds(self, model: Model, sample: np.ndarray | None) -> Model:
        if not self.settings.is_release8:
            return model
        given_tests = self.notebook.given_tests if self.notebook else []
        return with_seen_thresholds(model, self.table, sample, given_tests, self.n_threads)

    def _rated(self, draft: Draft, growth: Growth, cp: float) -> Model:
        if self.settings.uses_surrogates:
            draft.rate(growth.alpha)
        model = self._with_final_thresholds(draft.model(), growth.sample)
        # The grower judges a split before surrogates place its gaps, which may carry a side over a bound.
        grown, model = model, self._in_order(model)
        is_rated = self.settings.uses_surrogates and model is grown
        if model is not grown:
            draft.fallbacks = draft.fallbacks[model.nodes.number - 1]
        return with_complexities(
            model, model.nodes.complexity if is_rated else weakest_link_strengths(model), cp
        )

    def _choose_subtree(self, model: Model, growth: Growth) -> Model:
        table, losses = model.complexity_table, None
        if self.cross_validates and len(table) > 1:
            model = self._cross_validated(model, growth)
        elif self.validation is not None:
            losses = subtree_losses(model, self.validation, self.n_threads)
        best, reason = self._best_row(model, losses, len(table)), Reason.PRUNED
        if best >= (n_within := n_subtrees_within(model, self.settings.max_leaves)):
            best, reason = self._best_row(model, losses, n_within), Reason.MAX_LEAVES
        chosen = cut_at(cut_at(model, table[-1].cp), table[best].cp, reason)
        if self.notebook:
            steps = weakest_link_steps(model, chosen, losses, self.notebook.n_shown)
            self.notebook.pruning = _by_first_numbers(steps, model)
        return chosen

    def _best_row(self, model: Model, losses: list[float] | None, n_rows: int) -> int:
        """Which of the first rows of the complexity table to keep."""
        rows = model.complexity_table[:n_rows]
        if self.settings.prune == "cv":
            return rows.index(chosen_row(replace(model, complexity_table=rows)))
        if losses is None:
            return n_rows - 1
        return int(np.argmax(np.array(losses[:n_rows]) <= min(losses[:n_rows]) * (1 + 1e-12)))

    def _cross_validated(self, model: Model, growth: Growth) -> Model:
        table, tally = self.table, ErrorTally(model)
        weights = None if growth.sample is None else self._weights(growth.sample)
        folds = Folds(table, self.folds, self.settings.seed, weights)
        for number, sides in enumerate(folds, 1):
            weight = float(sides.training.sum())
            fold = Growth(
                sides.sample(table),
                weight,
                Message("folds.inner fold", activity=growth.activity, number=number),
                growth.alpha * weight / growth.weight,
                spares_surrogates=True,
                is_last=False,
            )
            draft = self._draft(Coordinator(self.team, fold))
            if self.settings.is_release8:
                draft.collapse()
            fold_model = self._rated(draft, fold, 0.0)
            tally.add_fold(fold_model, draft.fallbacks, table, sides.held_out, self.n_threads)
        return tally.validated()


def _by_first_numbers(steps: Iterable[PruningStep], model: Model) -> tuple[PruningStep, ...]:
    """Steps that name positions in a model, as positions in the tree that was grown."""
    positions = (model.nodes.number - 1).tolist()
    return tuple(moved(step, positions) for step in steps)
