"""One way of scoring for every tree: 5 folds, the same for all, and means over folds and then tables."""

import json
from pathlib import Path
from typing import NamedTuple

import numpy as np
from sklearn.metrics import r2_score, roc_auc_score

from benchmarks.quality.learners import Answers, Learner
from benchmarks.quality.suites import Suite, load

N_FOLDS = 5


class Result(NamedTuple):
    suite: Suite
    learner: Learner
    scores: dict[str, float]
    n_leaves: float
    """The geometric mean."""
    n_cut_short: int

    @property
    def score(self) -> float:
        return self.scores[self.suite.metric]


def score_suite(suite: Suite, learner: Learner, cache: Path | None) -> Result:
    folds = [fold for table in suite.tables for fold in _cached(table, suite, learner, cache)]
    means = {name: float(np.mean([fold[name] for fold in folds])) for name in folds[0]}
    n_leaves, n_cut_short = float(np.exp(means.pop("log leaves"))), round(means.pop("cut short") * len(folds))
    return Result(suite, learner, means, n_leaves, n_cut_short)


def _cached(table: str, suite: Suite, learner: Learner, cache: Path | None) -> list[dict[str, float]]:
    path = cache and cache / f"{learner.label} on {table.split(':')[0].replace('/', ' ')}.json"
    if path and path.exists():
        return json.loads(path.read_text())
    frame = load(table, suite.metric == "R²")
    fold_of_row = np.random.default_rng(0).permutation(len(frame)) % N_FOLDS
    answers, y = learner.answer(frame, fold_of_row), frame["y"].to_numpy()
    turns = [*range(N_FOLDS)] * learner.n_runs
    folds = [_score_fold(y[fold_of_row == fold], own) for fold, own in zip(turns, answers, strict=True)]
    if path:
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_text(json.dumps(folds))
    return folds


def _score_fold(actual: np.ndarray, answers: Answers) -> dict[str, float]:
    values, n_leaves, is_cut_short = answers
    scores = {"log leaves": float(np.log(n_leaves)), "cut short": float(is_cut_short)}
    if values.ndim == 1:
        return scores | {"R²": float(r2_score(actual, values))}
    areas = [roc_auc_score(actual == label, values[:, label]) for label in np.unique(actual)]
    return scores | {
        "AUC": float(np.mean(areas)),
        "Accuracy": float(np.mean(values.argmax(axis=1) == actual)),
    }
