"""The engine beside a brute-force oracle, on random tables and settings."""

from itertools import product

import numpy as np
import oracle_pruning
import pytest
from oracle_cases import (
    FAMILIES,
    PATHS,
    assert_identical,
    assert_same_table,
    assert_same_tree,
    random_table,
    small_case,
    take_path,
)

from gaintree.learning.learner import learn
from gaintree.settings import resolve

# In these, rounding could keep a split that saves nothing, or reorder categories of equal mean.
DELICATE = [("cart", 93), ("cart", 153), ("cart", 211)]


@pytest.mark.parametrize(("family", "seed"), [*product(FAMILIES, range(60)), *DELICATE])
def test_small_tables_on_every_path(monkeypatch, family, seed):
    table, settings, folds = small_case(family, seed)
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
}
TABLES = {
    "strong": {"kinds": "cccc", "gaps": 0, "weights": "none", "noise": 0.05},
    "weak": {"kinds": "cccf", "gaps": 0, "weights": "none", "noise": 10},
    "gaps": {"kinds": "ccfn", "gaps": 0.1, "weights": "none", "noise": 0.5},
    "weights": {"kinds": "cnfc", "gaps": 0.05, "weights": "tenths", "noise": 1},
}
LARGE = [(name, n) for name in LEARNERS for n in (2, 3, 12)] + [("gini", 0), ("textbook", 0)]


@pytest.mark.parametrize("shape", TABLES)
@pytest.mark.parametrize(("learner", "n_classes"), LARGE)
def test_thousands_of_rows_where_blocks_are_skipped(monkeypatch, learner, n_classes, shape):
    random = np.random.default_rng([LARGE.index((learner, n_classes)), list(TABLES).index(shape)])
    table = random_table(random, 3000, n_classes, **TABLES[shape])
    # Heavy ties: a few hundred values, and one of them in a third of the rows.
    table.columns[0][:] = np.round(np.maximum(table.columns[0], -0.5) * 64) / 64
    options = LEARNERS[learner] | {"min_leaf": random.choice([1, 2, 40])}
    settings = resolve(table.schema, **options | ({} if n_classes else {"algorithm": "cart"}))
    root, _ = oracle_pruning.learn(table, settings, exact=False)
    for path in ("as it comes", "threads by listed column"):
        with monkeypatch.context() as patch:
            take_path(patch, path)
            assert_same_tree(learn(table, settings, n_jobs=2), root)
