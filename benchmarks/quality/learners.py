"""The trees that are compared. Each learns from the rows that are not held out, and answers the rest."""

import time
from collections.abc import Callable, Iterable
from functools import partial
from typing import NamedTuple

import numpy as np
import pandas as pd

import gaintree
from benchmarks.peers import NotInstalled, is_regression, run_in_r

N_SEEDS = 5
"""The compact tree's score is the mean over so many seeds, as any one may be lucky."""
TIME_LIMIT = 10
"""Seconds for one fit of an optimal tree, after which it gives its best so far."""


class Answers(NamedTuple):
    values: np.ndarray
    """For each held-out row, a number or the probability of each class."""
    n_leaves: int
    is_cut_short: bool = False


class Learner(NamedTuple):
    name: str
    answer: Callable[[pd.DataFrame, np.ndarray], Iterable[Answers]]
    """From a table and each row's fold, the answers for each fold in turn, `n_runs` times over."""
    takes_numbers: bool = True
    is_slow: bool = False
    max_leaves: int | None = None
    n_runs: int = 1

    @property
    def label(self) -> str:
        return self.name if self.max_leaves is None else f"{self.name}, at most {self.max_leaves} leaves"


def _by_class(frame, classes, probabilities):
    """With a column for every class, in order, whether or not the training rows had it."""
    whole = np.zeros((len(probabilities), frame["y"].max() + 1))
    whole[:, np.asarray(classes, int)] = probabilities
    return whole


def _ours(frame, held, **options):
    task = "regression" if is_regression(frame) else "classification"
    tree = gaintree.fit(frame[~held], target="y", task=task, **options)
    if is_regression(frame):
        return Answers(np.asarray(tree.predict(frame[held])), tree.n_leaves)
    return Answers(_by_class(frame, tree.classes, tree.predict_proba(frame[held])), tree.n_leaves)


def _as_numbers(frame, held):
    """Text as a column for each value, and gaps as the training median with a column that marks them."""
    attributes = pd.get_dummies(frame.drop(columns="y")).astype(float)
    marks = attributes.loc[:, attributes.isna().any()].isna()
    return np.hstack([attributes.fillna(attributes[~held].median()), marks]).astype(float)


def _sklearn(frame, held, max_leaves=None):
    """With the number of leaves that has the best Brier score or squared error in 5 folds."""
    from sklearn.model_selection import KFold
    from sklearn.tree import DecisionTreeRegressor

    # Squared error on a column for each class is Gini, so one kind of tree serves for both.
    cells, y = _as_numbers(frame, held), frame["y"].to_numpy()
    truths = y[:, None] if is_regression(frame) else np.eye(y.max() + 1)[y]
    budget, rows = max_leaves or max(32, 4 * truths.shape[1]), np.flatnonzero(~held)

    def by_size(training, asked):
        """The tree grows best first, so its first nodes are the tree of each smaller size."""
        tree = DecisionTreeRegressor(max_leaf_nodes=budget, random_state=0).fit(
            cells[training], truths[training]
        )
        paths = tree.decision_path(cells[asked]).toarray() * np.arange(tree.tree_.node_count)
        ends = [paths[:, : 2 * size - 1].max(axis=1) for size in range(1, budget + 1)]
        return tree.tree_.value[np.array(ends), :, 0], tree.get_n_leaves()

    errors = np.zeros(budget)
    for training, asked in KFold(5, shuffle=True, random_state=0).split(rows):
        errors += ((by_size(rows[training], rows[asked])[0] - truths[rows[asked]]) ** 2).sum(axis=(1, 2))
    (answers, n_leaves), best = by_size(rows, held), int(errors.argmin())
    return Answers(answers[best, :, 0] if is_regression(frame) else answers[best], min(best + 1, n_leaves))


def _in_r(frame, fold_of_row, package, fit, size):
    """Every fold in one run, as R is slow to start. C5.0 refuses a column of one value, and some signs."""
    frame = frame.loc[:, frame.nunique() > 1].replace(r"[,:]", "_", regex=True)
    script = f"""
        folds <- scan(text='{" ".join(map(str, fold_of_row))}', quiet=TRUE)
        for (fold in sort(unique(folds))) {{
            held <- which(folds == fold)
            m <- {fit}
            p <- as.matrix(predict(m, d[held, ], type=if (is.factor(d$y)) 'prob' else 'vector'))
            if (is.factor(d$y)) p <- p[, order(as.integer(colnames(p)))]
            cat({size}, t(p), fill=1e9)
        }}"""
    for fold, line in enumerate(run_in_r(frame, package, script)().splitlines()):
        n_leaves, *values = map(float, line.split())
        shape = (-1,) if is_regression(frame) else ((fold_of_row == fold).sum(), -1)
        yield Answers(np.reshape(values, shape), int(n_leaves))


def _optimal(frame, held, make, count_leaves):
    cells, y = _as_numbers(frame, held), frame["y"].to_numpy()
    try:
        tree = make(is_regression(frame), int((~held).sum()))
    except ImportError as error:
        raise NotInstalled(error.name) from None
    start = time.perf_counter()
    tree.fit(cells[~held], y[~held])
    is_cut_short = time.perf_counter() - start > TIME_LIMIT
    if is_regression(frame):
        return Answers(tree.predict(cells[held]), count_leaves(tree), is_cut_short)
    chances = _by_class(frame, np.unique(y[~held]), tree.predict_proba(cells[held]))
    return Answers(chances, count_leaves(tree), is_cut_short)


def _streed(is_numeric, n_rows):
    """Depth 4, with 5 thresholds for a column. A leaf costs 3 rows' loss."""
    from pystreed import STreeDClassifier, STreeDRegressor

    options = {"max_depth": 4, "cost_complexity": 3 / n_rows, "time_limit": TIME_LIMIT}
    return STreeDRegressor(**options) if is_numeric else STreeDClassifier("cost-complex-accuracy", **options)


def _contree(is_numeric, n_rows):
    from pycontree import ConTree

    return ConTree(max_depth=3, time_limit=TIME_LIMIT)


def _each_fold(answer, **options):
    return lambda frame, folds: (answer(frame, folds == fold, **options) for fold in np.unique(folds))


def _each_seed(**options):
    runs = [_each_fold(_ours, seed=seed, **options) for seed in range(N_SEEDS)]
    return lambda frame, folds: (answers for run in runs for answers in run(frame, folds))


_C50 = {"package": "C50", "fit": "C5.0(x[-held, ], d$y[-held])", "size": "m$size"}
_RPART = {"package": "rpart", "fit": "rpart(y ~ ., d[-held, ])", "size": "sum(m$frame$var == '<leaf>')"}
_STREED = _each_fold(_optimal, make=_streed, count_leaves=lambda tree: tree.get_n_leaves())
_CONTREE = _each_fold(_optimal, make=_contree, count_leaves=lambda tree: tree.get_num_leaf_nodes())
OURS = [
    *(
        Learner("compact", _each_seed(algorithm="compact", max_leaves=most), max_leaves=most, n_runs=N_SEEDS)
        for most in (None, 8, 4)
    ),
    Learner("our C4.5", _each_fold(_ours, algorithm="c4.5"), takes_numbers=False),
    Learner("our CART", _each_fold(_ours, algorithm="cart")),
]
PEERS = [
    Learner("C5.0", partial(_in_r, **_C50), takes_numbers=False),
    Learner("rpart", partial(_in_r, **_RPART)),
    *(
        Learner("scikit-learn, tuned", _each_fold(_sklearn, max_leaves=most), max_leaves=most)
        for most in (None, 8, 4)
    ),
    Learner("STreeD", _STREED, is_slow=True),
    Learner("ConTree", _CONTREE, takes_numbers=False, is_slow=True),
]
