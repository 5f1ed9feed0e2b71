"""How one tree or rule list did on held-out rows."""

import math
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import asdict, dataclass, field
from functools import cached_property
from typing import Any, NamedTuple

import numpy as np

from gaintree.learning.prune.validation import Costs, losses, row_weights
from gaintree.model.arrays import Model
from gaintree.model.event import event_of
from gaintree.predict.answers import predict
from gaintree.reports.evaluation.calibration import Promises, calibration
from gaintree.reports.evaluation.leaves import Landing, Leaves
from gaintree.reports.evaluation.metrics import (
    Cells,
    ChanceScores,
    ClassScore,
    ClassTally,
    Forecast,
    Mean,
    r_squared,
)
from gaintree.reports.evaluation.segments import Segmentation
from gaintree.reports.evaluation.trials import Part
from gaintree.rules.predictors import predictor_of
from gaintree.rules.rule_list import RuleList
from gaintree.table.table import Table

_MOST_CLASSES_IN_A_MATRIX = 1000
_CELLS_AT_ONCE = 1 << 21


@dataclass(frozen=True, eq=False)
class Result:
    """A score that does not apply, or has nothing to divide by, is None."""

    name: str
    """The algorithm, followed by "rules" for a simplified list."""
    fitted: Model | RuleList = field(repr=False)
    """The tree or list from all the training rows."""
    accuracy: float | None = None
    standard_error: float | None = None
    """Of the accuracy, or of R²."""
    baseline: float | None = None
    """The accuracy of always giving the commonest class of the training rows."""
    auc: float | None = None
    """The mean over the classes, each against the rest."""
    cost: float | None = None
    """For each row, on average."""
    baseline_cost: float | None = None
    """Of always giving the class that costs least on the training rows."""
    classes: tuple[ClassScore, ...] = field(default=(), repr=False)
    confusion_cells: Cells | None = field(default=None, repr=False)
    """Those of `confusion` that are not 0."""
    rmse: float | None = None
    mae: float | None = None
    r2: float | None = None
    baseline_rmse: float | None = None
    """Of always giving the mean of the training rows."""
    brier: float | None = None
    """The squared error of the probabilities: summed over the classes, but of one where there are two."""
    log_loss: float | None = None
    baseline_brier: float | None = None
    """Of always giving the class shares of the training rows, as is the next."""
    baseline_log_loss: float | None = None
    promises: Sequence[Promises] = field(default=(), repr=False)
    segmentation: Segmentation = field(kw_only=True, repr=False)
    lang: str = field(kw_only=True, repr=False)

    @cached_property
    def segments(self) -> list[dict[str, Any]]:
        """Each leaf or rule, with its held-out rate. See docs/evaluation.md."""
        return self.segmentation.to_dicts(self.lang)

    @cached_property
    def calibration(self) -> list[dict[str, float]]:
        """Bins of held-out rows, each with what was `predicted` and `observed`, and its `share` of them."""
        return calibration(self.promises) if self.promises else []

    @cached_property
    def confusion(self) -> np.ndarray | None:
        """Actual by predicted. If some rows have a class that training lacked, a last row counts them."""
        if self.confusion_cells is None:
            return None
        actual, predicted, weights = self.confusion_cells
        matrix = np.zeros((max(len(self.classes), actual.max() + 1), len(self.classes)))
        matrix[actual, predicted] = weights
        return matrix

    @property
    def size(self) -> dict[str, int]:
        if isinstance(self.fitted, Model):
            return {"n_leaves": self.fitted.n_leaves, "depth": self.fitted.depth}
        return {
            "n_rules": len(self.fitted),
            "n_conditions": sum(len(rule.conditions) for rule in self.fitted),
        }

    def to_dict(self) -> dict[str, Any]:
        if not self.promises:
            scores = {}
        elif self.confusion_cells is None:
            scores = {name: getattr(self, name) for name in ("rmse", "mae", "r2", "baseline_rmse")}
        else:
            names = ("accuracy", "standard_error", "baseline", "auc", "cost", "baseline_cost")
            of_chances = ("brier", "log_loss", "baseline_brier", "baseline_log_loss")
            scores = {name: getattr(self, name) for name in (*names, *of_chances)}
            scores["classes"] = list(map(asdict, self.classes))
            if len(self.classes) > _MOST_CLASSES_IN_A_MATRIX:
                cells = zip(*(array.tolist() for array in self.confusion_cells), strict=True)
                scores |= {"confusion": None, "confusion_cells": list(map(list, cells))}
            else:
                scores["confusion"] = np.asarray(self.confusion).tolist()
        scores |= {"segments": self.segments, "calibration": self.calibration}
        return {"name": self.name, **self.size, **scores}


def event_code_of(model: Model) -> int | None:
    event = event_of(model)
    return None if event is None else event.code


class Judge(NamedTuple):
    """What the scores of one evaluation share."""

    costs: Costs
    event: int | None
    lang: str
    n_jobs: int | None
    folded: Table | None = None
    """Under cross-validation, the table that the parts divide. Otherwise there is one part."""

    def score(self, name: str, whole: Model | RuleList, parts: Iterable[Part]) -> Result:
        landings: list[Landing] = []

        def landed() -> Iterator[Part]:
            for part in parts:
                landings.append(Leaves(part.fitted).landing(part.held_out, self.n_jobs))
                yield part

        if isinstance(whole, Model) and whole.schema.is_regression:
            scores = _score_numbers(landed(), whole.nodes.value[0], self.n_jobs)
        else:
            scores = _score_classes(whole, landed(), self)
        if self.folded is None:
            segmentation = Segmentation(landings[0], self.event)
        else:
            # Leaves that were given are the same in every fold, and need no matching.
            is_given = isinstance(whole, Model) and (whole.settings.given, whole.settings.prune) == (
                "whole",
                "none",
            )
            own = Leaves(whole).landing(self.folded, self.n_jobs)
            segmentation = Segmentation(own, self.event, () if is_given else landings)
        return Result(name, whole, **scores, segmentation=segmentation, lang=self.lang)


def _score_classes(whole: Model | RuleList, parts: Iterable[Part], judge: Judge) -> dict[str, Any]:
    tally, costs, n_jobs = ClassTally(whole.schema.target.categories), judge.costs, judge.n_jobs
    # From the whole table, as among near-equal classes a fold's commonest is the one least held out.
    trained_on = predictor_of(whole).class_weights
    accuracy, baseline, cost, baseline_cost = Mean(), Mean(), Mean(), Mean()
    prior, promises = trained_on / trained_on.sum(), []
    chances, flat = ChanceScores(len(prior)), ChanceScores(len(prior))
    for fitted, table in parts:
        assert table.target is not None
        actual, forecast = table.target, _forecast(fitted, table, n_jobs)
        tally.add(actual, forecast, table)
        accuracy.add(actual == forecast.predicted, table)
        baseline.add(actual == trained_on.argmax(), table)
        chances.add(forecast.chance_of(actual), forecast.squares(), table)
        flat.add(np.where(actual < 0, 0.0, prior[actual.clip(0)]), float((prior * prior).sum()), table)
        promised = forecast.predicted if judge.event is None else judge.event
        promises.append(Promises(forecast.chance_of(promised), actual == promised, row_weights(table)))
        if costs:
            cost.add(losses(whole.schema, costs, actual, forecast.predicted), table)
            cheapest = (trained_on @ np.array(costs)).argmin()
            baseline_cost.add(losses(whole.schema, costs, actual, cheapest), table)
    classes = tally.scores()
    aucs = [one.auc for one in classes if one.auc is not None]
    return {
        "accuracy": accuracy.value,
        "standard_error": accuracy.standard_error,
        "baseline": baseline.value,
        "auc": sum(aucs) / len(aucs) if aucs else None,
        "cost": cost.value if costs else None,
        "baseline_cost": baseline_cost.value if costs else None,
        "classes": classes,
        "confusion_cells": tally.confusion(),
        "brier": chances.brier.value,
        "log_loss": chances.log_loss.value,
        "baseline_brier": flat.brier.value,
        "baseline_log_loss": flat.log_loss.value,
        "promises": promises,
    }


def _forecast(fitted: Model | RuleList, table: Table, n_jobs: int | None) -> Forecast:
    """Probabilities are worked out for one row of each kind, and for a few kinds at a time."""
    predictor = predictor_of(fitted)
    predicted, ends = predictor.codes(table, n_jobs), predictor.ends(table, n_jobs)
    if isinstance(fitted, Model):
        # A row that a gap has divided is a kind of its own.
        is_divided = np.isin(ends, fitted.nodes.number[fitted.nodes.n_children > 0])
        ends = np.where(is_divided, -np.arange(table.n_rows), ends)
    _, examples, kind_of_row = np.unique(ends, return_index=True, return_inverse=True)
    step, parts = max(1, _CELLS_AT_ONCE // len(table.schema.target.categories)), []
    for start in range(0, len(examples), step):
        chances = predictor.probabilities(table.take(examples[start : start + step]), n_jobs)
        kinds, classes = np.nonzero(chances)
        parts.append(Cells(kinds + start, classes, chances[kinds, classes]))
    return Forecast(predicted, kind_of_row, Cells.joined(parts))


def _score_numbers(parts: Iterable[Part], mean: float, n_jobs: int | None) -> dict[str, Any]:
    squared, absolute, baseline = Mean(), Mean(), Mean()
    promises = []
    for fitted, table in parts:
        assert isinstance(fitted, Model) and table.target is not None
        predicted = predict(fitted, table, n_jobs)
        errors = table.target - predicted
        squared.add(errors**2, table)
        absolute.add(np.abs(errors), table)
        baseline.add((table.target - mean) ** 2, table)
        promises.append(Promises(predicted, table.target, row_weights(table)))
    _, actual, weights = map(np.concatenate, zip(*promises, strict=True))
    r2 = r_squared(squared.value, actual, weights)
    return {
        "rmse": math.sqrt(squared.value),
        "mae": absolute.value,
        "r2": r2,
        "standard_error": None if r2 is None else (1 - r2) * squared.standard_error / (squared.value or 1.0),
        "promises": promises,
        "baseline_rmse": math.sqrt(baseline.value),
    }
