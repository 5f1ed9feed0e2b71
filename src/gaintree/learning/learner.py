"""From a table and settings to a model: grow, then prune as the settings say."""

from collections.abc import Callable, Iterator
from dataclasses import replace
from functools import partial
from typing import Any

import numpy as np

from gaintree.errors import GaintreeError
from gaintree.learning.complexity import (
    cut_at,
    subtrees,
    weakest_link_steps,
    weakest_link_strengths,
    with_complexities,
)
from gaintree.learning.cross_validation import ErrorTally, chosen_row
from gaintree.learning.finishing import Draft, with_seen_thresholds
from gaintree.learning.folds import DEFAULT_FOLDS, held_out_weights
from gaintree.learning.pessimistic import prune_pessimistically
from gaintree.learning.recording import Recorder
from gaintree.learning.scores import Tally
from gaintree.learning.shard import Planting, Shard
from gaintree.learning.steps import Forced, NodeStep, PruningStep, Steps
from gaintree.learning.trunk import Team, Trunk
from gaintree.learning.validation import prune_by_validation, row_weights, validation_loss
from gaintree.model.cutting import renumber
from gaintree.model.model import Model, Reason
from gaintree.settings import GROWTH_CP, Settings, thread_count
from gaintree.table.table import Table

_GROWING = "Growing the tree"


def learn(
    table: Table,
    settings: Settings,
    *,
    validation: Table | None = None,
    folds: Any = None,
    n_jobs: int | None = None,
) -> Model:
    return _local(table, settings, validation, folds, n_jobs).model()


def learn_folds(
    table: Table,
    settings: Settings,
    fold_of_row: np.ndarray,
    *,
    validation: Table | None = None,
    n_jobs: int | None = None,
) -> Iterator[tuple[np.ndarray, Model]]:
    """For each fold, its rows and the model learnt from the others. They share one coding and one sort."""
    folds = np.unique(fold_of_row)
    learner = _local(table, settings, validation, None, n_jobs, len(folds))
    for at, fold in enumerate(folds, 1):
        is_held_out, activity = fold_of_row == fold, f"Growing the tree of fold {at} of {len(folds)}"
        yield np.flatnonzero(is_held_out), learner.model(~is_held_out, at == len(folds), activity)


def learn_with_steps(
    table: Table,
    settings: Settings,
    *,
    n_recorded: int,
    forced: Forced | None = None,
    validation: Table | None = None,
    folds: Any = None,
    n_jobs: int | None = None,
) -> Steps:
    """Learn, keeping the working of the first `n_recorded` nodes and of the pruning."""
    learner, recorders = _local(table, settings, validation, folds, n_jobs), []

    def recorder(shard: Any, planting: Planting) -> Recorder:
        recorders.append(Recorder(shard, planting, table, n_recorded, forced or {}))
        return recorders[0]

    steps = learner.run(None, True, _GROWING, recorder, n_recorded)
    if beyond := [number for number in forced or {} if not 0 < number <= recorders[0].n_nodes]:
        raise GaintreeError(f"The tree has no node {beyond[0]}. Force the test of a node that it has.")
    return _renumbered(replace(steps, nodes=tuple(recorders[0].steps)))


def survey(table: Table, settings: Settings) -> NodeStep:
    """Score every attribute on the table's rows, even if they are all of one class."""
    shard = Shard(table, settings, thread_count(None))
    planting = Planting(None, float(row_weights(table).sum()), -1.0, False, True, _GROWING)
    shard.plant(planting)
    shard.take_up(0)
    return Recorder(shard, planting, table, 1, {}).record(0, is_leaf=False)[0]


def _local(
    table: Table,
    settings: Settings,
    validation: Table | None,
    folds: Any,
    n_jobs: int | None,
    n_models: int = 1,
) -> "Learner":
    check_validation(settings, validation is not None)
    n_trees = n_models * (1 + DEFAULT_FOLDS * (settings.prune == "cv"))
    shard = Shard(table, settings, thread_count(n_jobs), n_trees=n_trees)
    return Learner(shard, table, validation, folds, shard.n_threads)


def check_validation(settings: Settings, is_given: bool) -> None:
    if settings.prune in ("pre", "post") and not is_given:
        raise GaintreeError(f"{settings.prune}-pruning tests each split on a table. Give one as validation.")
    if is_given and (settings.prune not in ("pre", "post", "cost_complexity") or settings.cp is not None):
        raise GaintreeError(
            "Nothing here uses the validation table. Set prune to pre, post or cost_complexity."
        )


class Learner:
    """Learns from samples of one table, whose columns a team holds."""

    def __init__(
        self, team: Team, table: Table, validation: Table | None, folds: Any, n_threads: int
    ) -> None:
        self.team, self.table, self.settings = team, table, team.settings
        self.validation, self.folds, self.n_threads = validation, folds, n_threads
        # Beside a given cp, folds choose nothing, but they fill in the complexity table.
        self.cross_validates = self.settings.prune == "cv" or (
            self.settings.cp is not None and folds is not None
        )

    def model(
        self, sample: np.ndarray | None = None, is_last: bool = True, activity: str = _GROWING
    ) -> Model:
        """`sample` says which rows to learn from. After the last model, the team's columns are spent."""
        model = self.run(sample, is_last, activity).model
        return model if model.nodes.number[-1] == model.n_nodes else renumber(model)

    def run(
        self,
        sample: np.ndarray | None,
        is_last: bool,
        activity: str,
        trunk: Callable[[Team, Planting], Trunk] = Trunk,
        n_shown: int = 0,
    ) -> Steps:
        """Grow and prune. The grown tree and the steps of pruning are kept only if some nodes are shown."""
        settings = self.settings
        weights = self.table.weights if sample is None else row_weights(self.table) * sample
        weight = float(self.table.n_rows if weights is None else weights.sum())
        cp = GROWTH_CP if settings.prune == "cv" and not settings.textbook else settings.cp or 0.0
        by_complexity = settings.prune in ("cv", "cost_complexity")
        alpha = cp * self._root_risk(sample) if by_complexity and settings.uses_surrogates else -1.0
        planting = Planting(sample, weight, alpha, False, is_last and not self.cross_validates, activity)
        draft = self._draft(trunk(self.team, planting))
        as_seen = partial(self._as_seen, sample=sample)
        grown = as_seen(draft.model()) if n_shown else None
        pruning: tuple[PruningStep, ...] = ()
        collapsed: tuple[int, ...] = ()
        if settings.is_release8:
            draft.collapse()
            if n_shown:
                nodes = draft.model(renumber=False).nodes
                collapsed = tuple((nodes.number[nodes.reason == Reason.COLLAPSED] - 1).tolist())
        if settings.prune == "pessimistic":
            rows = np.arange(self.table.n_rows) if sample is None else np.flatnonzero(sample)
            own = 1.0 if self.table.weights is None else self.table.weights[rows]
            pruning = prune_pessimistically(draft, self.table, rows, own, n_shown > 0)
        model = as_seen(
            self._rated(draft, alpha, cp, not n_shown) if by_complexity else draft.model(renumber=not n_shown)
        )
        if by_complexity:
            return self._choose_subtree(model, planting._replace(is_last=is_last), n_shown, grown, collapsed)
        if settings.prune in ("pre", "post"):
            assert self.validation is not None
            shown, model, trials = prune_by_validation(model, self.validation)
            grown = shown if settings.prune == "pre" else grown
            pruning = tuple(
                replace(step, node=int(shown.nodes.number[step.node]) - 1) for step in trials if n_shown
            )
        return Steps(grown or model, model, (), collapsed, pruning)

    def _draft(self, trunk: Trunk) -> Draft:
        return Draft(trunk.grow(), self.table.schema, self.settings, self.team.compiled)

    def _as_seen(self, model: Model, sample: np.ndarray | None) -> Model:
        return (
            with_seen_thresholds(model, self.table, sample, self.n_threads)
            if self.settings.is_release8
            else model
        )

    def _root_risk(self, sample: np.ndarray | None) -> float:
        rows = np.arange(self.table.n_rows) if sample is None else np.flatnonzero(sample)
        tally = Tally.of_rows(self.table, rows, row_weights(self.table)[rows])
        if self.table.schema.is_regression:
            return tally.squared_error
        costs = self.settings.costs
        return (
            tally.weight - max(tally.counts)
            if costs is None
            else float((np.array(tally.counts) @ costs).min())
        )

    def _rated(self, draft: Draft, alpha: float, cp: float, renumber: bool = True) -> Model:
        if self.settings.uses_surrogates:
            draft.rate(alpha)
        model = draft.model(renumber=renumber)
        strengths = model.nodes.complexity if self.settings.uses_surrogates else weakest_link_strengths(model)
        return with_complexities(model, strengths, cp)

    def _choose_subtree(
        self, model: Model, planting: Planting, n_shown: int, grown: Model | None, collapsed: tuple[int, ...]
    ) -> Steps:
        table, losses = model.complexity_table, None
        row, reason = table[-1], Reason.COMPLEXITY
        if self.cross_validates and len(table) > 1:
            model = self._cross_validated(model, planting)
        if self.settings.prune == "cv" and len(table) > 1:
            row, reason = chosen_row(model), Reason.PRUNED
        elif self.validation is not None:
            losses = [validation_loss(subtree, self.validation) for _, subtree in subtrees(model)]
            least = min(losses) * (1 + 1e-12)
            row, reason = (
                next(r for r, loss in zip(table, losses, strict=True) if loss <= least),
                Reason.PRUNED,
            )
        chosen = cut_at(cut_at(model, table[-1].cp), row.cp, reason)
        positions = (model.nodes.number - 1).tolist() if n_shown else []
        steps = weakest_link_steps(model, chosen, losses, n_shown) if n_shown else ()
        return Steps(grown or model, chosen, (), collapsed, tuple(_moved(step, positions) for step in steps))

    def _cross_validated(self, model: Model, planting: Planting) -> Model:
        table, tally = self.table, ErrorTally(model)
        weights = row_weights(table) if planting.sample is None else row_weights(table) * planting.sample
        for fold, held in enumerate(held_out_weights(table, weights, self.folds, self.settings.seed), 1):
            kept = weights - held
            weight = float(kept.sum())
            alpha = planting.alpha * weight / planting.weight
            sample = kept > 0 if table.weights is None else kept
            activity = f"{planting.activity}: cross-validation, fold {fold}"
            draft = self._draft(Trunk(self.team, Planting(sample, weight, alpha, True, False, activity)))
            if self.settings.is_release8:
                draft.collapse()
            fold_model = self._as_seen(self._rated(draft, alpha, 0.0), sample)
            tally.add_fold(fold_model, draft.fallbacks, table, held)
        return tally.validated()


def _moved(step: Any, positions: Any) -> Any:
    """A step with each node that it names at its position in another layout of the tree."""
    if hasattr(step, "links"):
        links = tuple(_moved(link, positions) for link in step.links)
        return replace(step, links=links, weakest=tuple(positions[node] for node in step.weakest))
    return replace(step, node=positions[step.node])


def _renumbered(steps: Steps) -> Steps:
    """Close the gaps that pre-pruning leaves in the numbers of the grown tree."""
    numbers = steps.grown.nodes.number
    if numbers[-1] == len(numbers):
        return steps
    positions = {number - 1: position for position, number in enumerate(numbers.tolist())}
    pruned = steps.model.nodes._replace(number=np.searchsorted(numbers, steps.model.nodes.number) + 1)
    return Steps(
        renumber(steps.grown),
        replace(steps.model, nodes=pruned),
        tuple(_moved(step, positions) for step in steps.nodes if step.node in positions),
        tuple(positions[node] for node in steps.collapsed if node in positions),
        tuple(_moved(step, positions) for step in steps.pruning),
    )
