"""The standard error of a subtree's cross-validated error, where rows come in groups."""

import numpy as np
import pytest

from gaintree.learning.folds import Folds
from gaintree.learning.problem import prepare


def customers(is_regression):
    """Sixty of them, with from 1 to 8 rows that are much alike."""
    random = np.random.default_rng(4)
    who = np.repeat(np.arange(60), random.integers(1, 9, 60))
    x = random.normal(size=60)[who] + random.normal(0, 0.2, len(who))
    y = x + random.normal(size=60)[who] + random.normal(0, 0.3, len(who))
    return {"who": who, "x": x, "y": y if is_regression else np.where(y > 0, "p", "q")}


@pytest.mark.parametrize("is_regression", [False, True])
def test_the_root_has_the_cluster_standard_error(is_regression):
    data = customers(is_regression)
    problem, y = prepare(data, algorithm="cart", group="who"), data["y"]
    y = y if is_regression else (y == "p").astype(float)

    def losses(held, learnt):
        return (held - (learnt.mean() if is_regression else round(learnt.mean()))) ** 2

    found = np.zeros(len(y))
    for training, held in Folds(problem.table):
        found[held > 0] = losses(y[held > 0], y[training > 0])
    found /= losses(y, y).mean()
    by_customer = np.bincount(data["who"], found - found.mean())
    root = problem.learn().complexity_table[0]
    assert root.cv_error == pytest.approx(found.mean())
    assert root.cv_std == pytest.approx(np.sqrt((by_customer**2).sum()) / len(y))
    assert root.cv_std > 1.5 * found.std() / np.sqrt(len(y))


@pytest.mark.parametrize("is_regression", [False, True])
def test_copies_of_a_row_are_no_more_evidence_for_any_subtree(is_regression):
    data = customers(is_regression)
    data["who"] = np.arange(len(data["who"]))
    options = {"algorithm": "cart", "min_split": 2, "min_leaf": 1, "max_depth": 4}
    copied = prepare({name: np.repeat(cells, 3) for name, cells in data.items()}, group="who", **options)
    folds = np.argmax([held[::3] for _, held in Folds(copied.table)], axis=0)
    once = prepare(data, ignore="who", folds=folds, **options).learn().complexity_table
    assert len(once) > 3
    np.testing.assert_allclose(copied.learn().complexity_table, once, rtol=1e-9)
