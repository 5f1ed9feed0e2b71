import json

import numpy as np
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from sklearn import metrics
from support.commands import refusal, run
from support.customers import customers
from support.places import CASES, TEXTBOOK

import gaintree

TENNIS = TEXTBOOK / "tennis.csv"
MELONS, LATER_MELONS = TEXTBOOK / "watermelon2_train.csv", TEXTBOOK / "watermelon2_validation.csv"


def weighted(seed, n_rows, target):
    frame = pd.DataFrame(customers(seed, n_rows, 0.1, target))
    frame.insert(0, "w", np.random.default_rng(seed).uniform(0.5, 3, n_rows))
    return frame


@settings(max_examples=8)
@given(seed=st.integers(0, 1000), target=st.sampled_from(["two", "three"]), simplify=st.booleans())
def test_class_scores_are_scikit_learns(seed, target, simplify):
    training, test = weighted(seed, 120, target), weighted(seed + 1, 120, target)
    tree = gaintree.fit(training, weight="w", simplify=simplify)
    result = gaintree.evaluate(training, test=test, weight="w", simplify=simplify)[-1]
    predicted, chances, weights = tree.predict(test), tree.predict_proba(test), {"sample_weight": test.w}
    assert result.accuracy == pytest.approx(metrics.accuracy_score(test.y, predicted, **weights))
    commonest = training.groupby("y").w.sum().idxmax()
    assert result.baseline == pytest.approx(np.average(test.y == commonest, weights=test.w))
    weights["labels"] = tree.classes
    np.testing.assert_allclose(result.confusion, metrics.confusion_matrix(test.y, predicted, **weights))
    expected = metrics.precision_recall_fscore_support(
        test.y, predicted, average=None, zero_division=np.nan, **weights
    )
    found = np.array([(one.precision, one.recall, one.f1, one.weight) for one in result.classes], float)
    np.testing.assert_allclose(found.T, expected)
    aucs = [
        metrics.roc_auc_score(test.y == name, column, sample_weight=test.w)
        for name, column in zip(tree.classes, chances.T, strict=True)
    ]
    assert [one.auc for one in result.classes] == pytest.approx(aucs)
    assert result.auc == pytest.approx(np.mean(aucs))
    assert tree.evaluate(test, weight="w").results[0].to_dict() == result.to_dict()


def by_hand(frame, folds, **options):
    for fold in np.unique(folds):
        yield gaintree.fit(frame[folds != fold], **options), frame[folds == fold]


def test_regression_scores_are_scikit_learns():
    frame, folds = weighted(0, 120, "number"), np.arange(120) % 3
    options = {"weight": "w", "max_depth": 2, "prune": "none"}
    parts = list(by_hand(frame, folds, **options))
    held_out = pd.concat([test for _, test in parts])
    predicted = np.concatenate([tree.predict(test) for tree, test in parts])
    means = np.full(120, np.average(frame.y, weights=frame.w))
    result, weights = gaintree.evaluate(frame, folds=folds, **options), {"sample_weight": held_out.w}
    assert result.rmse == pytest.approx(metrics.root_mean_squared_error(held_out.y, predicted, **weights))
    assert result.mae == pytest.approx(metrics.mean_absolute_error(held_out.y, predicted, **weights))
    assert result.r2 == pytest.approx(metrics.r2_score(held_out.y, predicted, **weights))
    assert result.baseline_rmse == pytest.approx(
        metrics.root_mean_squared_error(held_out.y, means, **weights)
    )


@pytest.mark.parametrize("simplify", [False, True])
def test_cross_validation_equals_fitting_each_fold(simplify):
    frame, folds = pd.DataFrame(customers(4, 240)), np.arange(240) % 3
    options = {
        "algorithm": "cart",
        "max_depth": 3,
        "prune": "none",
        "costs": {"yes": 2.9},
        "simplify": simplify,
    }
    parts = list(by_hand(frame, folds, **options))
    result = gaintree.evaluate(frame, folds=folds, **options)[-1]
    wrong = pd.concat([test.y[tree.predict(test) != test.y] for tree, test in parts])
    assert result.accuracy == pytest.approx(1 - len(wrong) / 240)
    assert result.standard_error == pytest.approx((result.accuracy * (1 - result.accuracy) / 240) ** 0.5)
    assert result.cost == pytest.approx(wrong.map({"yes": 2.9, "no": 1}).sum() / 240)
    assert result.baseline_cost == pytest.approx((frame.y == "no").mean())
    aucs = [
        metrics.roc_auc_score(test.y == tree.classes[0], tree.predict_proba(test)[:, 0])
        for tree, test in parts
    ]
    pairs = [test.y.value_counts().prod() for _, test in parts]
    assert result.auc == pytest.approx(np.average(aucs, weights=pairs))


def test_noise_scores_no_better_than_chance():
    data = customers(0, 400) | {"y": np.random.default_rng(1).choice(["p", "q"], 400).tolist()}
    evaluation = gaintree.evaluate(data, algorithm="id3", folds=5)
    assert (gaintree.Tree(evaluation.fitted).predict(data) == data["y"]).mean() > 0.95
    assert evaluation.accuracy < 0.58


def test_algorithms_side_by_side_are_as_they_are_alone():
    data = customers(1, 90)
    together = gaintree.evaluate(data, algorithm=["cart", "C45", "id3"], folds=3)
    for name in ("cart", "c4.5", "id3"):
        assert together[name].to_dict() == gaintree.evaluate(data, algorithm=name, folds=3)[0].to_dict()
        assert together[name].size["n_leaves"] == gaintree.fit(data, algorithm=name).n_leaves


def test_a_class_that_training_lacked_is_always_wrong():
    evaluation = gaintree.evaluate(
        CASES / "unseen.csv", test={"fuel": ["petrol"] * 2, "pass": ["yes", "maybe"]}
    )
    assert evaluation.accuracy == 0.5
    assert evaluation.confusion.tolist() == [[1, 0], [0, 0], [1, 0]]
    assert "(not in training)" in str(evaluation)


def test_the_curve_scores_each_subtree():
    # With two classes, `prune` would keep the leaves that tell rates apart, not those that save errors.
    training, test = (customers(seed, 100, target="three") for seed in (0, 1))
    curves = gaintree.evaluate(training, test=test, algorithm="cart").curves
    tree = gaintree.fit(training, algorithm="cart", prune="none")
    for errors, data in ((curves.held_out, test), (curves.training, training)):
        expected = [(tree.prune(leaves=size).predict(data) != data["y"]).mean() for size in curves.sizes]
        assert errors["cart"] == pytest.approx(expected)
    assert (curves.sizes[0], curves.sizes[-1]) == (1, tree.n_leaves)


def test_many_classes_list_the_commonest_mistakes():
    names = [f"c{at}" for at in range(50)]
    training = {"x": [0.5 + at for at in range(50)], "y": names}
    text = str(
        gaintree.evaluate(training, test={"x": [0.5, 0.5, 1.5], "y": ["c7", "c7", "c1"]}, textbook=True)
    )
    assert "40 largest of 50 classes" in text
    assert text.splitlines()[-1].split() == ["c7", "c0", "2"]


def test_the_command_gives_zhous_accuracies():
    options = ("--test", LATER_MELONS, "--textbook", "--prefer", "脐部")
    assert "42.9%" in run("evaluate", MELONS, *options).stdout
    pruned = run("evaluate", MELONS, *options, "--prune", "post", "--validation", LATER_MELONS).stdout
    assert "71.4%" in pruned
    assert "查准率" in pruned


def test_the_command_scores_a_saved_model_as_json(tmp_path):
    run("fit", TENNIS, "-o", tmp_path / "model.json")
    (result,) = json.loads(run("evaluate", tmp_path / "model.json", TENNIS, "--json").stdout)["results"]
    assert (result["accuracy"], result["baseline"], result["n_leaves"]) == (1, 9 / 14, 5)
    assert result["confusion"] == [[5, 0], [0, 9]]
    assert "100.0%" in run("evaluate", tmp_path / "model.json", "--test", TENNIS).stdout
    assert "Name the table" in refusal("evaluate", tmp_path / "model.json")


def test_the_command_writes_a_plot_and_a_report(tmp_path):
    plot, page = tmp_path / "sizes.svg", tmp_path / "report.html"
    run("evaluate", TENNIS, "-a", "id3,c4.5", "--simplify", "--folds", 3, "--plot", plot, "-o", page)
    assert "ID3" in plot.read_text(encoding="utf-8")
    assert "C4.5 rules" in page.read_text(encoding="utf-8")


def test_a_single_leaf_is_explained():
    assert "single leaf because" in run("evaluate", CASES / "xor.csv", "--folds", 2).stdout


def test_refusals(tmp_path):
    model = tmp_path / "model.json"
    run("fit", TENNIS, "--simplify", "-o", model)
    assert "Leave out --max-depth" in refusal("evaluate", model, TENNIS, "--max-depth", 2)
    assert "no column w" in refusal("evaluate", model, TENNIS, "--weight", "w")
    assert "no plot" in refusal("evaluate", model, TENNIS, "--plot", tmp_path / "sizes.svg")
    assert "model.json" in refusal("evaluate", model, TENNIS, "-o", model)
    assert ".svg" in refusal("evaluate", TENNIS, "--plot", tmp_path / "sizes.gif")
    assert "Choose from" in refusal("evaluate", TENNIS, "-a", "id3,c6")
    assert "One row" in refusal("evaluate", "-", stdin="x,y\na,p\n")
    assert "folds" in refusal("evaluate", TENNIS, "--folds", 1)


def test_tables_to_validate_and_test_on_are_read_as_the_training_table_is(tmp_path):
    path = tmp_path / "sales.csv"
    path.write_bytes(("город;цена;да\n" + "Омск;1.200;да\nТула;1.500;нет\n" * 4).encode("cp1251"))
    options = {"encoding": "cp1251", "decimal": "point", "validation": path}
    assert gaintree.evaluate(path, test=path, **options).results[0].accuracy == 1


def test_a_table_of_counts_is_scored_as_its_repeated_rows():
    counts = {"deck": list("aaaabbbb"), "sex": list("ffmmffmm"), "lived": list("ynynynyn")}
    n = [90, 10, 20, 80, 70, 30, 5, 95]
    repeated = {name: np.repeat(cells, n) for name, cells in counts.items()}
    result = gaintree.evaluate(counts | {"n": n}, counts="n").results[0]
    assert result.accuracy == (90 + 80 + 70 + 95) / 400
    found, expected = result.to_dict(), gaintree.evaluate(repeated).results[0].to_dict()
    for key in ("segments", "calibration"):
        assert found.pop(key) == [pytest.approx(each) for each in expected.pop(key)]
    for key in ("brier", "log_loss", "baseline_brier", "baseline_log_loss"):
        assert found.pop(key) == pytest.approx(expected.pop(key), rel=1e-12)
    assert found == expected
    many = gaintree.evaluate(counts | {"n": [count * 10**7 for count in n]}, counts="n", folds=2).results[0]
    assert many.accuracy == pytest.approx(result.accuracy)


def test_a_class_has_its_count_of_rows_beside_their_weight():
    data = {"x": list("aabbb"), "w": [1000, 500, 30, 20, 10], "y": list("ppqqq")}
    found = gaintree.evaluate(data, test=data, weight="w", algorithm="id3")
    assert [(one.rows, one.weight) for one in found.results[0].classes] == [(2, 1500), (3, pytest.approx(60))]
    said = " ".join(str(found).split())
    assert "Class Rows Weight" in said and "p 2 1,500" in said and "predicted, by weight" in said
    counted = gaintree.evaluate(data, test=data, counts="w", algorithm="id3")
    assert [one.rows for one in counted.results[0].classes] == [1500, 60]
    assert "Weight" not in str(counted)


def test_a_survey_weight_is_never_divided_between_training_and_testing():
    random = np.random.default_rng(0)
    noise = {
        "age": random.permutation(300),
        "w": random.integers(50, 99, 300),
        "y": random.integers(2, size=300),
    }
    assert gaintree.evaluate(noise, weight="w", prune="none").results[0].accuracy < 0.6


def test_a_saved_report_keeps_what_bears_on_the_scores_and_leaves_options_to_the_terminal(tmp_path):
    rows = [f"R{at},{'café' if at % 2 else 'tea'},{'yes' if at % 2 else 'no'}" for at in range(30)]
    (table := tmp_path / "orders.csv").write_text("\n".join(["order_id,drink,y", *rows]), "utf-8")
    shown, saved = run("evaluate", table), run("evaluate", table, "-o", tmp_path / "report.md")
    report = (tmp_path / "report.md").read_text("utf-8")
    assert "Left out, as it only names the rows: order" in report
    for note in ("UTF-8 (--encoding)", "order_id (--keep)"):
        assert (shown.stdout.count(note), shown.stderr.count(note), saved.stderr.count(note)) == (1, 0, 1)
    assert not any(word in report for word in ("UTF-8", "encoding", "keep", "--task"))
