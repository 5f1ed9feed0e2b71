"""The engine beside a brute-force oracle, on random tables and settings."""

from dataclasses import replace
from itertools import product

import numpy as np
import pytest
from support import oracle_pruning
from support.oracle_cases import (
    FAMILIES,
    PATHS,
    assert_identical,
    assert_same_table,
    assert_same_tree,
    random_table,
    small_case,
    table_of,
    take_path,
)

from gaintree.learning.learner import learn
from gaintree.settings import resolve

# In these, rounding could keep a split that saves nothing, or part equal means, agreements or complexities.
DELICATE = [("cart", seed) for seed in (93, 153, 211, 1060, 1188, 1363)]


@pytest.mark.parametrize(("family", "seed"), [*product(FAMILIES, range(60)), *DELICATE])
def test_small_tables_on_every_path(monkeypatch, family, seed):
    check_small(monkeypatch, seed, *small_case(family, seed))


@pytest.mark.parametrize(("family", "seed"), list(product(FAMILIES, range(100, 130))))
def test_criteria_that_have_no_bound(monkeypatch, family, seed):
    table, settings, folds = small_case(family, seed)
    criterion = "sdr" if table.schema.is_regression else "error"
    check_small(monkeypatch, seed, table, replace(settings, criterion=criterion), folds)


@pytest.mark.parametrize(("family", "seed"), list(product(FAMILIES, range(200, 215))))
def test_a_least_gain(monkeypatch, family, seed):
    table, settings, folds = small_case(family, seed)
    unbounded = "sdr" if table.schema.is_regression else "error"
    criterion = unbounded if seed % 3 == 0 else settings.criterion
    settings = replace(settings, criterion=criterion, min_gain=(0.05, 0.125, 0.25, 0.5)[seed % 4])
    check_small(monkeypatch, seed, table, settings, folds)


def check_small(monkeypatch, seed, table, settings, folds):
    root, complexity_table = oracle_pruning.learn(table, settings, folds=folds)
    runs = [(path, "always") for path in PATHS] + [(list(PATHS)[seed % len(PATHS)], "never")]
    for path, policy in runs:
        with monkeypatch.context() as patch:
            take_path(patch, path, policy)
            model = learn(table, settings, folds=folds, n_jobs=1)
            assert_same_table(model, complexity_table)
            assert_same_tree(model, root)
            if path.startswith("threads"):
                assert_identical(learn(table, settings, folds=folds, n_jobs=2), model)


LEARNERS = {
    "gini": {"algorithm": "cart", "prune": "none", "max_depth": 5},
    "entropy": {"algorithm": "cart", "criterion": "gain", "prune": "none", "max_depth": 5},
    "textbook": {"algorithm": "c4.5", "textbook": True, "max_depth": 4},
    "release 8": {"algorithm": "c4.5", "max_depth": 6},
    "error": {"algorithm": "cart", "criterion": "error", "prune": "none", "max_depth": 4},
    "sdr": {"algorithm": "cart", "criterion": "sdr", "prune": "none", "max_depth": 4},
}
TABLES = {
    "strong": {"kinds": "cccc", "gaps": 0, "weights": "none", "noise": 0.05},
    "weak": {"kinds": "cccf", "gaps": 0, "weights": "none", "noise": 10},
    "gaps": {"kinds": "ccfn", "gaps": 0.1, "weights": "none", "noise": 0.5},
    "weights": {"kinds": "cnfc", "gaps": 0.05, "weights": "tenths", "noise": 1},
}
LARGE = [
    *product(("gini", "entropy", "textbook", "release 8"), (2, 3, 12)),
    *(("gini", 0), ("textbook", 0), ("error", 2), ("error", 3), ("sdr", 0)),
]


@pytest.mark.parametrize("shape", TABLES)
@pytest.mark.parametrize(("learner", "n_classes"), LARGE)
def test_thousands_of_rows_where_blocks_are_skipped(monkeypatch, learner, n_classes, shape):
    random = np.random.default_rng([LARGE.index((learner, n_classes)), list(TABLES).index(shape)])
    table = random_table(random, 3000, n_classes, **TABLES[shape])
    # Heavy ties: a few hundred values, and one of them in a third of the rows.
    table.columns[0][:] = np.round(np.maximum(table.columns[0], -0.5) * 64) / 64
    options = LEARNERS[learner] | {"min_leaf": random.choice([1, 2, 40])}
    settings = resolve(table.schema, **options | ({} if n_classes else {"algorithm": "cart"}))
    check_large(monkeypatch, table, settings)


def check_large(monkeypatch, table, settings):
    root, _ = oracle_pruning.learn(table, settings, exact=False)
    for path in ("as it comes", "threads by listed column"):
        with monkeypatch.context() as patch:
            take_path(patch, path)
            assert_same_tree(learn(table, settings, n_jobs=2), root)


@pytest.mark.parametrize(
    ("n_classes", "n_categories", "options"),
    [
        (2, 300, LEARNERS["gini"]),
        (2, 40, LEARNERS["entropy"] | {"min_leaf": 30}),
        (0, 300, LEARNERS["gini"] | {"min_leaf": 30}),
        (3, 11, LEARNERS["gini"]),
        (2, 40, LEARNERS["error"]),
        (3, 12, LEARNERS["error"] | {"max_depth": 2}),
        (0, 12, LEARNERS["sdr"] | {"max_depth": 2}),
        (2, 12, LEARNERS["textbook"] | {"splits": "subset"}),
        (4, 90, {"algorithm": "cart", "textbook": True, "max_depth": 6}),
        (3, 40, {"algorithm": "c4.5"}),
    ],
)
def test_many_categories(monkeypatch, n_classes, n_categories, options):
    random = np.random.default_rng([n_classes, n_categories])
    codes = (random.random((2, 1500)) ** 2 * n_categories).astype(np.int32)
    signal = random.normal(size=n_categories)[codes].sum(0) + random.normal(size=1500)
    codes[1, ::13] = -1
    target = np.digitize(signal, [-1, 0, 1][: n_classes - 1]).astype(np.int32) if n_classes else signal
    table = table_of([*codes, np.round(signal + random.normal(size=1500) * 3)], target)
    check_large(monkeypatch, table, resolve(table.schema, **options))


def test_beyond_sixteen_categories_the_split_is_the_best_along_the_principal_component():
    random = np.random.default_rng(0)
    tilts = random.random(40)[:, None]
    counts = np.round(tilts * [60, 0, 20] + (1 - tilts) * [0, 50, 30]) + random.integers(1, 6, (40, 3))
    codes, labels = np.indices(counts.shape, np.int32).reshape(2, -1)
    table = table_of([codes], labels, counts.ravel())
    model = learn(table, resolve(table.schema, algorithm="cart", prune="none", max_depth=1))
    shares = counts / counts.sum(1, keepdims=True)
    ranking = np.argsort(shares @ np.linalg.eigh(np.cov(shares.T, aweights=counts.sum(1)))[1][:, -1])
    low = counts[ranking].cumsum(0)[:-1]
    size = 1 + np.argmax(sum((side**2).sum(1) / side.sum(1) for side in (low, counts.sum(0) - low)))
    assert tuple(sorted(ranking[:size])) in model.split(0).groups


@pytest.mark.parametrize("gaps", [0, 0.05])
@pytest.mark.parametrize("n_classes", [2, 3, 7])
@pytest.mark.parametrize("learner", ["gini", "release 8"])
def test_histograms_handed_down_while_classes_run_out(monkeypatch, learner, n_classes, gaps):
    random = np.random.default_rng(n_classes)
    table = random_table(random, 3000, n_classes, kinds="fnffnf", gaps=gaps, weights="none", noise=0.1)
    check_large(monkeypatch, table, resolve(table.schema, **LEARNERS[learner] | {"max_depth": 9}))
