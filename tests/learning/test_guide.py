"""The guide of the compact tree: its trend, its blend, and its word on faint signals."""

import numpy as np
import pandas as pd
import pytest
from sklearn.ensemble import RandomForestClassifier
from sklearn.linear_model import LinearRegression, LogisticRegression
from sklearn.model_selection import cross_val_score

import gaintree
from gaintree.learning.search import guide


def numbers(n_rows, n_columns, seed):
    random = np.random.default_rng(seed)
    return pd.DataFrame(random.normal(size=(n_rows, n_columns))).add_prefix("x"), random


def tossed(log_odds, random):
    return np.where(random.random(len(log_odds)) < 1 / (1 + np.exp(-log_odds)), "yes", "no")


def trend_of_last_fold(frame, monkeypatch):
    """The rows that taught it, and its answers for every real row, when it is not shrunk."""
    found, fit_trend = [], guide._trend

    def keeping(searcher):
        scores = fit_trend(searcher)
        found.append((np.sort(searcher.s.taught), guide._as_answers(searcher, scores[: len(frame)].copy())))
        return scores

    monkeypatch.setattr(guide, "TREND", guide.TREND._replace(n_trees=400, ridge=1e-9))
    monkeypatch.setattr(guide, "_trend", keeping)
    gaintree.fit(frame, algorithm="compact", max_leaves=2, n_jobs=1)
    return found[-1]


@pytest.mark.parametrize("n_classes", [0, 2, 3])
@pytest.mark.parametrize("seed", range(3))
def test_the_trend_is_a_linear_or_logistic_regression(n_classes, seed, monkeypatch):
    random = np.random.default_rng(seed)
    frame = pd.DataFrame(random.integers(12, size=(500, 2)), columns=["a", "b"])
    frame = frame.assign(b=frame.b.mask(random.random(500) < 0.2), kind=random.choice(list("pqr"), 500))
    cells = pd.get_dummies(frame.fillna({"b": 0}), drop_first=True).assign(gap=frame.b.isna()).astype(float)
    level = cells @ random.normal(size=5) / 4 + 3 * random.normal(size=500)
    if n_classes:
        labels = pd.factorize(pd.qcut(level, n_classes))[0]
        taught, answers = trend_of_last_fold(frame.assign(y=[f"c{at}" for at in labels]), monkeypatch)
        peer = LogisticRegression(C=1e12, solver="newton-cg", tol=1e-9).fit(
            cells.iloc[taught], labels[taught]
        )
        assert answers == pytest.approx(peer.predict_proba(cells), abs=1e-4)
    else:
        taught, answers = trend_of_last_fold(frame.assign(y=level), monkeypatch)
        standard = (level - level.mean()) / level.std(ddof=0)
        peer = LinearRegression().fit(cells.iloc[taught], standard[taught])
        assert answers[:, 1] == pytest.approx(peer.predict(cells), abs=1e-4)


def test_where_many_columns_each_add_a_little_the_guide_nears_a_logistic_regression():
    frame, random = numbers(600, 20, 0)
    y = tossed(frame.sum(axis=1) / 2, random)
    linear = cross_val_score(LogisticRegression(), frame, y, scoring="roc_auc").mean()
    assert gaintree.fit(frame.assign(y=y)).scores.guide.auc > linear - 0.02


def test_where_no_line_fits_the_guide_nears_a_forest():
    frame, random = numbers(1500, 3, 0)
    y = tossed(8 * np.sin(3 * frame.x0) * np.sign(frame.x1) + 2 * frame.x2, random)
    forest = cross_val_score(RandomForestClassifier(50, random_state=0), frame, y).mean()
    assert gaintree.fit(frame.assign(y=y)).scores.guide.score > forest - 0.03


@pytest.mark.parametrize("noise", ["numbers", "categories"])
def test_the_trend_does_not_swamp_the_guide_with_many_columns_or_categories_of_noise(noise, monkeypatch):
    frame, random = numbers(*((200, 600) if noise == "numbers" else (600, 2)), seed=0)
    if noise == "categories":
        frame = frame.assign(**{name: [f"v{at}" for at in random.integers(100, size=600)] for name in "abcd"})
    y = 2 * frame.x0.abs() + random.normal(size=len(frame)) / 4
    with_trend = gaintree.fit(frame.assign(y=y)).scores.guide.score
    monkeypatch.setattr(guide, "TREND", guide.TREND._replace(n_trees=0))
    assert with_trend > gaintree.fit(frame.assign(y=y)).scores.guide.score - 0.05


def test_a_few_rows_that_stand_apart_get_a_leaf():
    for seed in range(5):
        frame, _ = numbers(400, 4, seed)
        assert gaintree.fit(frame.assign(y=frame.x0.rank() <= 3)).n_leaves == 2


def n_trees_in_twenty(slope):
    tables = (numbers(300, 6, seed) for seed in range(20))
    labelled = (frame.assign(y=tossed(slope * frame.sum(axis=1), random)) for frame, random in tables)
    return sum(gaintree.fit(table).n_leaves > 1 for table in labelled)


def test_a_faint_signal_gets_a_tree_and_noise_does_not():
    assert n_trees_in_twenty(0.45) >= 15
    assert n_trees_in_twenty(0.0) <= 1
