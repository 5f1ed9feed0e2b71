"""The tree that `fit` gives with no options: what it prints, and everything that is done with a tree."""

import csv
import io
import json
import math
import pickle
import re

import numpy as np
import pandas as pd
import pytest
from scipy.stats import binomtest
from sklearn.metrics import roc_auc_score
from support.commands import run
from support.customers import customers, matches, rows_of
from support.places import CASES, ROOT

import gaintree

APPLICANTS = ROOT / "examples" / "applicants.csv"


def flowed(tree, lang=None):
    return " ".join(tree.summary(lang).split())


@pytest.fixture(scope="module")
def tree():
    return gaintree.fit(customers(0, 800, 0.05, "three"))


@pytest.fixture
def files(tree, tmp_path):
    pd.DataFrame(customers(1, 300, 0.05, "three")).to_csv(tmp_path / "new.csv", index=False)
    tree.save(tmp_path / "model.json")
    return tmp_path / "model.json", tmp_path / "new.csv"


def test_the_printed_score_is_that_of_new_rows(tree):
    new = customers(1, 20_000, 0.05, "three")
    score, low, high = map(
        float, re.search(r"gets (\S+)% right \D+95% interval (\S+)% to (\S+)%", flowed(tree)).groups()
    )
    expected = binomtest(round(8 * score), 800).proportion_ci(method="wilson")
    assert (low, high) == pytest.approx((100 * expected.low, 100 * expected.high), abs=0.051)
    assert low < 100 * (tree.predict(new) == new["y"]).mean() < high + 1
    commonest = pd.Series(customers(0, 800, 0.05, "three")["y"]).value_counts(normalize=True)
    assert f'against {commonest.iloc[0]:.1%} for always answering "{commonest.index[0]}"' in flowed(tree)


def test_the_error_of_the_auc_is_the_bootstraps():
    random = np.random.default_rng(0)
    band = random.integers(3, size=1500)
    y = random.random(1500) < np.array([0.05, 0.25, 0.6])[band]
    draws = [roc_auc_score(y[rows], band[rows]) for rows in random.integers(1500, size=(300, 1500))]
    assert gaintree.fit({"band": band, "y": y}).scores.held_out.auc_error == pytest.approx(
        np.std(draws), rel=0.15
    )


def test_rows_of_one_class_are_not_split():
    x = np.random.default_rng(0).normal(size=200)
    assert gaintree.fit({"x": x, "y": x > 0}).n_leaves == 2


def test_a_perfect_score_still_has_an_interval():
    perfect = gaintree.fit({"x": ["a", "b"] * 50, "y": ["p", "q"] * 50})
    assert "100.0% right (95% interval 96.3% to 100.0%)" in flowed(perfect)


def test_the_table_has_fewer_leaves_more_leaves_and_the_guide(tree):
    sizes = [int(size) for size in re.findall(r"^  (\d+) lea", tree.summary(), re.MULTILINE)]
    assert sizes == sorted(sizes)
    assert sizes[0] == 1 < sizes[1] < tree.n_leaves < 32 < sizes[-1]
    shown = float(re.search(r"the guide ([\d.]+)%", flowed(tree))[1])
    assert shown == pytest.approx(100 * tree.scores.guide.score, abs=0.051)
    assert re.search("（这棵树）.*（超出上限）.*引导模型", flowed(tree, "zh"))
    assert len(re.findall(r"^  \d+ lea", tree.summary(full=True), re.MULTILINE)) >= len(tree.scores.sizes)


def test_the_scores_are_saved_but_do_not_outlive_the_tree_that_earned_them(tree, files):
    assert gaintree.load(files[0]).scores == pickle.loads(pickle.dumps(tree)).scores == tree.scores
    assert "On rows it has not seen" in run("show", files[0]).stdout
    assert "has not seen" not in run("show", files[0], "--leaves", 2).stdout
    assert gaintree.fit(customers(0, 200), simplify=True).scores is None


def test_a_rare_class_gives_its_three_bands_and_advice_to_rank():
    bands = gaintree.fit(APPLICANTS)
    probe = {"score": [565, 595, 665, 695], "income": [50] * 4}
    rates = bands.predict_proba(probe)[:, list(bands.classes).index("yes")]
    assert (bands.n_leaves, rates) == (3, pytest.approx([0.2, 0.05, 0.05, 0.01], abs=0.005))
    assert "use it to rank rows" in flowed(bands)
    assert "use it to rank rows" not in flowed(gaintree.fit(APPLICANTS, costs={"yes": 10}))


def test_rules_and_exports_that_would_hide_the_bands_say_so(tmp_path):
    assert "Leave out --simplify" in flowed(gaintree.fit(APPLICANTS, simplify=True))
    run("fit", APPLICANTS, "-o", tmp_path / "model.json")
    assert "this is a constant" in run("export", tmp_path / "model.json").stderr
    with_rates = run("export", tmp_path / "model.json", "--probabilities")
    assert ("WHEN" in with_rates.stdout, with_rates.stderr) == (True, "")


def test_a_large_table_is_scored_on_a_sample_and_counted_whole():
    lines = {"x": ["a", "a", "b", "b"], "n": [40_000, 10_000, 10_000, 40_000], "y": ["p", "q", "p", "q"]}
    assert re.search("100,000 rows.* on a sample of ", flowed(gaintree.fit(lines, counts="n")))


@pytest.mark.parametrize(
    ("name", "options"),
    [("coin", {}), ("survey_noise", {"weight": "w"}), ("panel", {}), ("repeated_id", {})],
)
def test_noise_is_one_leaf(name, options):
    assert "single leaf because no tree predicted" in flowed(gaintree.fit(CASES / f"{name}.csv", **options))


@pytest.mark.parametrize(
    ("change", "options", "words"),
    [
        ({"y": ["p"] * 200}, {}, "every row has the same y"),
        ({}, {"max_depth": 0}, "Raise --max-depth"),
        ({}, {"max_leaves": 1}, "Raise --max-leaves"),
        ({}, {"min_leaf": 101}, "Lower --min-leaf"),
    ],
)
def test_a_single_leaf_names_its_cause(change, options, words):
    assert words in flowed(gaintree.fit(customers(0, 200) | change, **options))


def test_a_tree_of_dates_says_what_it_scores_on_later_days(tmp_path):
    gaintree.fit(CASES / "by_day.csv").save(tmp_path / "model.json")
    days = gaintree.load(tmp_path / "model.json")
    assert days.scores.later.held_out.score < 0.56 < days.scores.held_out.score
    assert f"On later days its accuracy is {days.scores.later.held_out.score:.1%}" in flowed(days)
    assert gaintree.fit(CASES / "by_day.csv", time="date").scores.later is None


def test_a_notebook_shows_the_score_and_the_notes_that_matter():
    shown = gaintree.fit(CASES / "log_price.csv")._repr_html_()
    assert [words for words in ("<svg", "95% interval", "log_price alone gives") if words not in shown] == []
    assert "Numbers:" not in shown
    assert "Left out" in gaintree.fit(CASES / "street_names.csv")._repr_html_()


def test_why_and_the_leaf_agree_with_the_prediction(tree, files):
    scored = list(csv.DictReader(io.StringIO(run("predict", *files, "--why", "--leaf").stdout)))
    assert [row["prediction"] for row in scored] == tree.predict(files[1]).tolist()
    assert len({(row["leaf"], row["prediction"]) for row in scored}) <= tree.n_leaves
    assert all(f"→ {row['prediction']}" in row["why"] for row in scored)
    assert any("missing" in row["why"] for row in scored)


@pytest.mark.parametrize("simplify", [False, True])
def test_the_rules_give_the_predictions(simplify):
    fitted, new = gaintree.fit(customers(0, 800, target="three"), simplify=simplify), customers(1, 300)
    rules = [rule.to_dict() for rule in fitted.rules()]
    by_rules = [next(rule["answer"] for rule in rules if matches(rule, row)) for row in rows_of(new)]
    assert by_rules == fitted.predict(new).tolist()
    assert (np.array(by_rules) == customers(1, 300, target="three")["y"]).mean() > 0.8


def test_it_is_cut_back_and_drawn(tree, files, tmp_path):
    outputs = [tmp_path / name for name in ("small.json", "tree.svg", "tree.html", "tree.dot")]
    run("show", files[0], "--leaves", 3, *(word for path in outputs for word in ("-o", path)))
    small = gaintree.load(outputs[0])
    assert (small.n_leaves, small.model.nodes.weight[0]) == (3, 800)
    assert set(small.importances) == set(tree.importances)
    tested = next(iter(small.importances))
    assert all(tested in path.read_text("utf-8") for path in outputs)
    assert "because it was cut back" in flowed(tree.prune(leaves=1))


@pytest.mark.parametrize(
    "options", [{}, {"costs": {"yes": 3}}, {"weight": "n"}, {"group": "n"}, {"counts": "n"}], ids=str
)
def test_evaluating_it_is_fitting_it_on_each_fold(options):
    frame = pd.DataFrame(customers(0, 300, 0.05) | {"n": np.arange(300) % 7 + 1})
    frame, test = frame[:200], frame[200:]
    result = gaintree.evaluate(frame, test=test, target="y", **options)[0]
    is_right = gaintree.fit(frame, target="y", **options).predict(test) == test.y
    weights = test.n if options.keys() & {"weight", "counts"} else None
    assert (result.name, result.accuracy) == ("compact", pytest.approx(np.average(is_right, weights=weights)))
    folded = gaintree.evaluate(frame, target="y", folds=3, **options)
    assert math.isclose(folded.accuracy, result.accuracy, abs_tol=0.15)


def test_it_is_compared_and_plotted_beside_the_classic_algorithms(files, tmp_path):
    arguments = "-a", "compact,c4.5,cart", "--folds", 3, "--plot", tmp_path / "sizes.svg", "--json"
    results = json.loads(run("evaluate", files[1], *arguments).stdout)["results"]
    assert [result["name"] for result in results] == ["compact", "c4.5", "cart"]
    assert min(result["accuracy"] for result in results) > 0.7
    assert "compact" in (tmp_path / "sizes.svg").read_text("utf-8").lower()


def test_days_that_are_coin_tosses_score_about_half_later_on():
    assert gaintree.evaluate(CASES / "by_day.csv", folds=3).later[0].accuracy < 0.6
    assert gaintree.evaluate(CASES / "by_day.csv", folds=3, time="date").accuracy < 0.6
