"""What holds of every compact tree, and the search's parts against slower ways to the same answer."""

from itertools import product

import numpy as np
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy.stats import ks_2samp
from sklearn.metrics import roc_auc_score

import gaintree
from gaintree.learning.problem import prepare
from gaintree.learning.ranking import ordered_pairs
from gaintree.learning.search import guide, sample
from gaintree.learning.search.goal import Goal
from gaintree.learning.search.round_numbers import roundest
from gaintree.learning.search.searcher import Searcher
from gaintree.model.build import arrivals
from gaintree.model.splits import Routing, SplitKind
from gaintree.model.structure import Decision, structure_of
from gaintree.table.schema import CLOCK, Column

NUMBER = Column("x", "number")


def awkward_table(seed, n_rows, n_classes):
    """Gaps, ties, infinities, a constant and many categories. 0 classes is regression."""
    random = np.random.default_rng(seed)
    number, few, many = (
        random.normal(size=n_rows),
        random.integers(4, size=n_rows),
        random.integers(25, size=n_rows),
    )
    signal = number + few % 2 + (many % 3 == 0) + random.normal(size=n_rows) / 2
    frame = pd.DataFrame(
        {
            "number": number.astype("float32"),
            "few": few * 1e-9,
            "many": [f"c{at}" for at in many],
            "wild": random.choice([-np.inf, -1e308, 0.0, 1e308, np.inf], n_rows),
            "same": 1.0,
        }
    ).mask(random.random((n_rows, 5)) < 0.1)
    classes = [f"k{int(value) % max(n_classes, 1)}" for value in signal * 1.5 + 9]
    return frame.assign(y=classes if n_classes else signal)


@settings(max_examples=40)
@given(
    seed=st.integers(0, 1000),
    n_rows=st.sampled_from([3, 12, 60, 400]),
    n_classes=st.sampled_from([0, 2, 3, 6]),
    max_leaves=st.sampled_from([1, 2, 5, 12]),
    max_depth=st.sampled_from([None, 0, 2, 3]),
    least=st.sampled_from([0, 4, 30]),
)
def test_limits_hold_and_thresholds_are_round(seed, n_rows, n_classes, max_leaves, max_depth, least):
    limits = {"max_leaves": max_leaves, "max_depth": max_depth, "min_leaf": least, "prune": "none"}
    task = "classification" if n_classes else "regression"
    problem = prepare(awkward_table(seed, n_rows, n_classes), algorithm="compact", task=task, **limits)
    model, table = problem.learn(), problem.table
    assert model.n_leaves <= max_leaves
    assert max_depth is None or model.depth <= max_depth
    assert model.nodes.weight[0] == n_rows
    assert model.nodes.weight.min() >= min(max(least, 1), n_rows)
    for node, rows, *_ in arrivals(structure_of(model), table, Routing.SIDES):
        if isinstance(node, Decision) and table.schema.columns[node.split.column].name == "number":
            cells, threshold = table.columns[node.split.column][rows].astype(float), node.split.threshold
            if node.split.kind != SplitKind.IS_MISSING:
                # No number with fewer decimals lies between the rows on its two sides.
                decimals = next(places for places in range(20) if round(threshold, places) == threshold)
                low, high = cells[cells < threshold].max(initial=threshold), cells[cells > threshold].min()
                scale = 10 ** (decimals - 1)
                assert decimals == 0 or np.floor(low * scale) + 1 >= high * scale


@pytest.mark.parametrize("n_classes", [0, 2, 6])
def test_the_kernel_gives_the_same_tree_as_python_which_checks_its_indices(monkeypatch, n_classes):
    monkeypatch.setattr(guide, "NEW_FOR_A_ROW", 1)
    for recipe in ("FOREST", "BOOSTING", "BOOSTING_NUMBERS"):
        monkeypatch.setattr(guide, recipe, getattr(guide, recipe)._replace(n_trees=3, rate=1 / 3))
    options = {"algorithm": "compact", "max_leaves": 5, "prune": "none", "min_leaf": 2, "folds": 2}
    models = []
    for policy in ("always", "never"):
        monkeypatch.setenv("GAINTREE_COMPILE", policy)
        models.append(gaintree.fit(awkward_table(1, 60, n_classes), **options).model)
    assert models[0].n_leaves == 5
    assert structure_of(models[0]) == structure_of(models[1])
    assert models[0].search == models[1].search


def least_squared_error(cells, y, n_leaves):
    """Of every tree on true/false columns."""
    best = ((y - y.mean()) ** 2).sum()
    for column, first in product(cells.T, range(1, n_leaves)):
        if column.any() and not column.all():
            sides = (column, first), (~column, n_leaves - first)
            best = min(best, sum(least_squared_error(cells[rows], y[rows], n) for rows, n in sides))
    return best


def test_the_search_comes_nearer_than_a_greedy_tree_to_the_best_of_all_trees():
    from sklearn.tree import DecisionTreeRegressor

    excess = []
    for seed in range(8):
        random = np.random.default_rng(seed)
        cells = random.random((800, 4)) < 0.5
        y = random.normal(size=16)[cells @ [1, 2, 4, 8]]
        frame = pd.DataFrame(cells, columns=list("abcd")).assign(y=y)
        tree = gaintree.fit(frame, task="regression", algorithm="compact", max_leaves=5, prune="none")
        greedy = DecisionTreeRegressor(max_leaf_nodes=5).fit(cells, y)
        errors = [((answers - y) ** 2).sum() for answers in (tree.predict(frame), greedy.predict(cells))]
        excess.append(np.array(errors) / least_squared_error(cells, y, 5) - 1)
    searched, greedy = np.mean(excess, axis=0)
    assert -1e-9 < searched < 0.03
    assert greedy > 0.1


@pytest.mark.parametrize(
    ("low", "high", "expected"),
    [
        (4.8612, 4.8754, 4.87),
        (579, 580, 580),
        (0.29, 0.31, 0.3),
        (-3.2, 41, 0),
        (-0.0172, -0.0131, -0.015),
        (1700000002, 1700000002.4, 1700000002),
        (1.2e-300, 2.6e-300, 2e-300),
        (1.1e308, 1.7e308, 1.5e308),
        (-np.inf, 7.25, 7.25),
        (-np.inf, np.inf, 0),
    ],
)
def test_the_roundest_number(low, high, expected):
    assert roundest(NUMBER, low, high, low) == expected


@pytest.mark.parametrize(
    ("kind", "low", "high", "expected"),
    [
        ("date", "2023-12-20", "2024-02-10", "2024-01-01"),
        ("date", "1961-02-11", "1961-03-09", "1961-03-01"),
        ("datetime", "2024-05-06T21:13", "2024-05-07T03:00", "2024-05-07T00:00"),
        ("datetime", "2024-05-06T09:13", "2024-05-06T09:41", "2024-05-06T09:30"),
    ],
)
def test_the_roundest_date(kind, low, high, expected):
    unit = "D" if kind == "date" else "us"
    low, high, expected = (
        float(np.datetime64(text, unit).astype(np.int64)) for text in (low, high, expected)
    )
    assert roundest(Column("x", kind), low, high, low) == expected


def test_the_roundest_time_of_day():
    assert roundest(Column("x", "number", unit=CLOCK), 8.8 * 3600, 9.4 * 3600, 8.8 * 3600) == 9 * 3600


@settings(max_examples=200)
@given(
    st.floats(allow_nan=False), st.floats(allow_nan=False), st.sampled_from(["number", "date", "datetime"])
)
def test_a_round_number_is_finite_and_between_its_bounds(one, other, kind):
    low, high = sorted((one, other))
    value = roundest(Column("x", kind), low, high, low)
    assert np.isfinite(value)
    assert low <= value <= high or low == high


def test_ordered_pairs_give_the_auc_of_scikit_learn():
    random = np.random.default_rng(0)
    chances, members = random.integers(4, size=(30, 3)) / 4, random.random((30, 3))
    others = members.sum(axis=1, keepdims=True) - members
    right, whole = ordered_pairs(np.tile(np.arange(3), 30), chances.ravel(), members.ravel(), others.ravel())
    for label in range(3):
        is_member, scores = np.tile(np.arange(3) == label, 30), chances[:, label].repeat(3)
        expected = roc_auc_score(is_member, scores, sample_weight=members.ravel())
        assert right[label] / whole[label] == pytest.approx(expected)


def test_a_sample_takes_a_rare_class_whole_and_stands_for_every_row(monkeypatch):
    monkeypatch.setattr(sample, "MOST_ROWS", 300)
    y = np.where(np.arange(5000) % 100 == 0, "rare", "common")
    table = prepare(pd.DataFrame({"x": np.arange(5000) % 7, "y": y})).table
    lines, weights = sample.draw_sample(table, 0)
    assert len(set(lines)) == 300
    assert (y[lines] == "rare").sum() == 50
    assert [weights[y[lines] == name].sum() for name in ("rare", "common")] == pytest.approx([50, 4950])
    assert not np.array_equal(lines, sample.draw_sample(table, 1).lines)


def real_and_new_codes(frame, n_new):
    problem = prepare(frame, algorithm="compact")
    goal = Goal(sample.draw_sample(problem.table, 0).of(problem.table), problem.settings, 0.0)
    room = np.empty((n_new, frame.shape[1] - 1), np.uint8)
    searcher = Searcher(goal, goal.binned, goal.sample.weights, room, 2, 0)
    searcher.make_rows()
    return goal.binned.codes, searcher.s.codes[len(frame) :]


@pytest.mark.parametrize("seed", range(3))
def test_new_rows_keep_each_columns_spread_and_how_columns_go_together(seed):
    random = np.random.default_rng(seed)
    size = random.normal(size=400)
    frame = pd.DataFrame(
        {
            "size": size,
            "price": size + random.normal(size=400) / 4,
            "extra": np.where(random.random(400) < 0.6, 0, random.exponential(size=400)),
            "age": np.where(random.random(400) < 0.2, np.nan, random.choice([1, 7, 28, 365], 400)),
            "y": random.normal(size=400),
        }
    )
    real, new = real_and_new_codes(frame, 4000)
    for column in range(4):
        assert ks_2samp(real[:, column], new[:, column], method="asymp").statistic < 0.03
    correlations = [np.corrcoef(codes[:, :2].T)[0, 1] for codes in (real, new)]
    assert correlations[1] == pytest.approx(correlations[0], abs=0.02)
    assert len({*map(bytes, new)} - {*map(bytes, real)}) > 1500


def test_new_rows_come_from_all_over_a_sorted_table():
    kinds = np.repeat(list("abcd"), 1000)
    frame = pd.DataFrame({"kind": kinds, "y": np.random.default_rng(0).normal(size=4000)})
    _, new = real_and_new_codes(frame, 1000)
    assert np.bincount(new[:, 0], minlength=4) / 1000 == pytest.approx([0.25] * 4, abs=0.05)
