"""The scores of probabilities, and each leaf's rate on rows that it has not seen."""

import numpy as np
import pandas as pd
import pytest
from scipy import stats
from sklearn import metrics
from sklearn.calibration import calibration_curve
from support.browsing import visit  # noqa: F401
from support.customers import customers

import gaintree

QUICK = {"algorithm": "cart", "prune": "none"}


def loans(seed, n_rows):
    """Three segments, whose true rates are 50%, 20% and 5%."""
    rng = np.random.default_rng(seed)
    frame = pd.DataFrame({"debt": rng.integers(0, 10, n_rows), "job": rng.choice(["no", "yes"], n_rows)})
    chance = np.where(frame.debt >= 8, 0.5, np.where(frame.job == "no", 0.2, 0.05))
    return frame.assign(y=np.where(rng.random(n_rows) < chance, "bad", "good"))


def coins(seed, n_rows):
    rng = np.random.default_rng(seed)
    frame = pd.DataFrame(rng.integers(0, 30, (n_rows, 4)), columns=list("abcd"))
    return frame.assign(y=rng.choice(["heads", "tails"], n_rows))


@pytest.mark.parametrize("target", ["two", "three"])
@pytest.mark.parametrize("algorithm", ["c4.5", "cart", "compact"])
def test_brier_and_log_loss_are_scikit_learns(target, algorithm):
    training, test = (pd.DataFrame(customers(seed, 150, 0.1, target)) for seed in (0, 1))
    test["w"] = np.random.default_rng(0).uniform(0.5, 3, 150)
    tree = gaintree.fit(training, algorithm=algorithm)
    evaluation, order = tree.evaluate(test, weight="w"), np.argsort(tree.classes)
    chances = tree.predict_proba(test)[:, order]
    prior = np.tile(training.y.value_counts(normalize=True).sort_index(), (150, 1))
    for name, given in (("", chances), ("baseline_", prior)):
        found = [getattr(evaluation, name + score) for score in ("brier", "log_loss")]
        scorers = metrics.brier_score_loss, metrics.log_loss
        assert found == pytest.approx([score(test.y, given, sample_weight=test.w) for score in scorers])


def test_segments_on_a_test_table_are_counts_with_wilsons_interval():
    tree, test = gaintree.fit(loans(0, 1000), **QUICK, max_depth=2), loans(1, 500)
    evaluation, leaf, is_bad = tree.evaluate(test), tree.apply(test), (test.y == "bad").to_numpy()
    found = 0
    for segment in evaluation.segments:
        own = is_bad[leaf == segment["node"]]
        found += own.sum()
        bounds = stats.binomtest(int(own.sum()), len(own)).proportion_ci(method="wilson")
        expected = len(own), own.mean(), *bounds, own.mean() / is_bad.mean(), found / is_bad.sum()
        keys = "rows", "rate", "low", "high", "lift", "capture"
        assert [segment[key] for key in keys] == pytest.approx(expected)
    assert found == is_bad.sum()
    assert evaluation.segments[0]["rule"].startswith("debt ≥ ")
    observed, predicted = calibration_curve(
        is_bad, tree.predict_proba(test)[:, tree.classes == "bad"], n_bins=999
    )
    assert [(each["predicted"], each["observed"]) for each in evaluation.calibration] == [
        pytest.approx(pair) for pair in zip(predicted, observed, strict=True)
    ]


def test_segments_of_a_number_are_means_with_students_interval():
    training, test = (pd.DataFrame(customers(seed, 200, 0, "number")) for seed in (0, 1))
    tree = gaintree.fit(training, **QUICK, max_depth=2, min_leaf=20)
    segments, leaf = tree.evaluate(test).segments, tree.apply(test)
    assert len(segments) == 4
    for segment in segments:
        own = test.y[leaf == segment["node"]]
        bounds = stats.t.interval(0.95, len(own) - 1, own.mean(), stats.sem(own))
        assert [segment[key] for key in ("rate", "low", "high")] == pytest.approx([own.mean(), *bounds], 1e-4)


def test_with_many_classes_a_segment_has_the_rate_of_its_own():
    training, test = (pd.DataFrame(customers(seed, 200, 0, "three")) for seed in (0, 1))
    tree = gaintree.fit(training, **QUICK, max_depth=2, min_leaf=10)
    segments, leaf, is_right = tree.evaluate(test).segments, tree.apply(test), tree.predict(test) == test.y
    assert [each["rate"] for each in segments] == pytest.approx(
        [is_right[leaf == each["node"]].mean() for each in segments]
    )
    named = tree.evaluate(test, event=test.y[0]).segments
    assert {each["class"] for each in named} == {test.y[0]}
    assert named[-1]["capture"] == pytest.approx(1)


def test_coin_tosses_have_no_lift():
    runs = [
        gaintree.evaluate(
            coins(seed, 300), **QUICK, max_depth=4, min_leaf=10, folds=5, event="heads"
        ).segments
        for seed in range(20)
    ]
    assert np.mean([run[0]["training_rate"] for run in runs]) > 0.75
    assert np.mean([run[0]["lift"] for run in runs]) == pytest.approx(1, abs=0.12)
    assert np.mean([each["low"] <= 0.5 <= each["high"] for run in runs for each in run]) >= 0.95


@pytest.mark.parametrize("is_regression", [False, True])
def test_intervals_cover_the_true_rates_of_an_unpruned_tree(is_regression):
    """The truth is a formula, averaged over each leaf's share of many new rows."""

    def rows(seed, n_rows):
        random = np.random.default_rng(seed)
        x = random.random((n_rows, 6)).round(3)
        chance = 1 / (1 + np.exp(3.5 - 4 * x[:, 0] - 3 * x[:, 1] * x[:, 2]))
        y = chance + random.normal(0, 0.3, n_rows) if is_regression else random.random(n_rows) < chance
        return pd.DataFrame(x, columns=list("abcdef")).assign(y=y), chance

    (new, chance), is_covered = rows(99, 100_000), []
    event = {} if is_regression else {"event": True}
    for seed in range(3):
        table = rows(seed, 8000)[0]
        found = gaintree.evaluate(table, algorithm="cart", prune="none", max_depth=6, folds=5, **event)
        truth = pd.Series(chance).groupby(gaintree.Tree(found.fitted).apply(new)).mean()
        for each in found.segments:
            if each["low"] is not None:
                is_covered.append(each["low"] <= truth[each["node"]] <= each["high"])
                assert float(table.y.min()) <= each["low"] < each["high"] <= float(table.y.max())
                assert each["rows"] < 300 or each["high"] - each["low"] < 0.25
    assert len(is_covered) > 150
    assert np.mean(is_covered) >= 0.95


def test_cross_validation_finds_the_true_rates():
    segments = gaintree.evaluate(
        loans(0, 4000), algorithm="cart", max_leaves=3, min_leaf=200, costs={"bad": {"good": 9}}, folds=5
    ).segments
    assert sum(each["rows"] for each in segments) == 4000
    for segment, truth in zip(segments, (0.5, 0.2, 0.05), strict=True):
        assert segment["low"] < truth < segment["high"] < segment["low"] + 0.11


def test_copies_of_a_row_in_one_group_are_no_more_evidence():
    frame = loans(0, 400).assign(person=range(400))
    options = {"tree": "debt < 7.5\ndebt >= 7.5", "group": "person", "folds": 3}
    once, many = (gaintree.evaluate(table, **options).segments for table in (frame, pd.concat([frame] * 5)))
    assert once[0]["rate"] == pytest.approx((frame.y[frame.debt >= 8] == "bad").mean())
    for one, other in zip(once, many, strict=True):
        assert (other["rows"], other["low"], other["high"]) == pytest.approx(
            (5 * one["rows"], one["low"], one["high"])
        )


def test_folds_that_run_forward_do_not_credit_a_pattern_that_keeps_turning():
    day, x = np.repeat(np.arange(3), 200), np.tile([0, 1], 300)
    frame = pd.DataFrame({"day": day, "x": x, "y": np.where(x == day % 2, "up", "down")})
    top = gaintree.evaluate(frame[:500], **QUICK, time="day", folds=2, event="up").segments[0]
    assert top["training_rate"] == 0.6 > 0.4 > top["rate"]


def test_rows_that_a_gap_divides_are_shared_between_segments():
    training, test = (pd.DataFrame(customers(seed, 200, 0.3, "two")) for seed in (0, 1))
    segments = gaintree.fit(training, algorithm="c4.5").evaluate(test).segments
    assert any(each["rows"] % 1 for each in segments)
    assert sum(each["rows"] for each in segments) == pytest.approx(200)
    events = sum(each["rows"] * (each["rate"] or 0) for each in segments)
    assert events == pytest.approx((test.y == segments[0]["class"]).sum())


def test_the_terminal_has_the_first_segments_and_a_page_has_all():
    evaluation = gaintree.evaluate(coins(0, 300), **QUICK, max_depth=5, folds=2)
    n_segments = len(evaluation.segments)
    assert f"and {n_segments - 4} more" in str(evaluation)
    assert evaluation.render("md").count("×") == n_segments > 10


def test_the_page_has_captions_and_no_practice_button(visit, tmp_path):  # noqa: F811
    evaluation = gaintree.evaluate(loans(0, 300), **QUICK, max_depth=2, folds=2)
    with visit(evaluation.render("html")) as page:
        assert page.locator("button:visible").all_inner_texts() == ["Print"]
        captions = page.locator("figure:has(svg) figcaption:visible").all_inner_texts()
        assert [caption.split()[0] for caption in captions] == ["Error", "Gains:", "Calibration:"]
    for chart, title in (("gains", "Share of all"), ("calibration", "Observed rate of bad")):
        evaluation.plot(tmp_path / "chart.svg", chart)
        assert title in (tmp_path / "chart.svg").read_text("utf-8")


def test_a_segment_between_a_bound_and_itself_is_one_value():
    data, tree = {"wind": [25, 30, 35] * 4, "y": list("aba") * 4}, "wind < 30\nelse\n wind <= 30\n else"
    rules = {each["rule"] for each in gaintree.evaluate(data, tree=tree, numeric="wind", folds=2).segments}
    assert rules == {"wind < 30", "wind = 30", "wind > 30"}


def test_a_segment_between_two_bounds_is_one_range():
    table = {"x": list(range(100, 400, 10)), "y": ["p"] * 10 + ["q"] * 10 + ["p"] * 10}
    tree = gaintree.fit(table, tree="x <= 195\nx > 195\n  x <= 295\n  x > 295", keep="x")
    assert {each["rule"] for each in tree.evaluate(table).segments} == {"x ≤ 195", "195 < x ≤ 295", "x > 295"}
