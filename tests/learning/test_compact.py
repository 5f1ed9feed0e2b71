"""The compact tree, on tables whose truth is known because they were made from it."""

import numpy as np
import pandas as pd
import pytest
from sklearn.metrics import r2_score, roc_auc_score
from support.places import CASES
from support.searched import columns_tested, noise, splits_of

import gaintree
from gaintree import GaintreeError
from gaintree.learning.search import sample
from gaintree.learning.search.size_choice import without_idle_leaves
from gaintree.model.splits import SplitKind


def compact(data, **options):
    return gaintree.fit(data, algorithm="compact", **options)


def loans(n_rows, seed=0):
    """Risk rises smoothly with two numbers and a category. One number has gaps."""
    frame, random = noise(n_rows, 4, seed)
    kind = random.integers(5, size=n_rows)
    odds = 1.5 * frame.x0 - frame.x1 + (kind % 2) - 1.5
    is_bad = random.random(n_rows) < 1 / (1 + np.exp(-odds))
    return frame.assign(
        x1=frame.x1.mask(random.random(n_rows) < 0.1),
        kind=np.array(list("abcde"))[kind],
        y=np.where(is_bad, "bad", "good"),
    )


def same_tests(one, other):
    return splits_of(one) == splits_of(other) and one.n_leaves > 2


@pytest.mark.parametrize(("name", "options"), [("coin.csv", {}), ("survey_noise.csv", {"weight": "w"})])
def test_noise_gives_one_leaf(name, options):
    assert compact(CASES / name, **options).n_leaves == 1


def test_a_rare_class_gets_its_bands_and_keeps_the_best_when_cut_back():
    tree = compact(CASES / "rare.csv")
    assert columns_tested(tree) == {"score"}
    assert sorted(split.threshold for split in splits_of(tree)) == [580, 680]
    smaller = tree.prune(leaves=2)
    assert [split.threshold for split in splits_of(smaller)] == [580]
    assert smaller.model.search is None


@pytest.mark.parametrize("seed", range(8))
def test_the_bands_are_the_same_whatever_the_seed(seed):
    assert sorted(split.threshold for split in splits_of(compact(CASES / "rare.csv", seed=seed))) == [
        580,
        680,
    ]


def test_a_split_goes_if_the_real_rows_do_not_pay_for_it():
    outline = "score < 580\n  score <= 575\n  score > 575\nscore >= 580\n  score < 680\n  score >= 680\n"
    model = compact(CASES / "rare.csv", tree=outline).model
    assert (model.n_leaves, without_idle_leaves(model).n_leaves) == (4, 3)


@pytest.mark.parametrize("is_binary", [True, False])
def test_a_parity_is_found_among_noise(is_binary):
    frame, random = noise(1000, 30)
    y = (frame.x7 > 0) ^ (frame.x19 > 0) ^ (random.random(1000) < 0.05)
    tree = compact((frame > 0 if is_binary else frame).assign(y=y))
    assert (tree.n_leaves, columns_tested(tree)) == (4, {"x7", "x19"})
    assert tree.model.search.held_out.score > 0.9


@pytest.mark.parametrize("n_categories", [40, 300])
def test_many_categories_of_noise_are_not_tested_and_those_that_matter_are(n_categories):
    frame, random = noise(3000, 1)
    town, street = random.integers(n_categories, size=(2, 3000))
    frame = frame.assign(town=[f"t{at % 40}" for at in town], street=[f"s{at}" for at in street])
    y = 2.0 * (frame.x0 > 0) + (town % 40 % 3 == 0) + random.normal(size=3000)
    assert columns_tested(compact(frame.assign(y=y), keep="street")) == {"x0", "town"}


def test_no_leaf_is_built_round_an_outlier_but_a_rare_segment_gets_one():
    smallest, explained = [], []
    for seed in range(4):
        frame, random = noise(4000, 3, seed)
        frame["y"] = np.exp(0.4 * frame.x0 + random.normal(size=4000))
        tree = compact(frame[:2000])
        smallest.append(tree.model.nodes.weight.min())
        explained.append(r2_score(frame.y[2000:], tree.predict(frame[2000:])))
    assert min(smallest) >= 15
    assert np.mean(explained) > 0.04
    frame = frame.assign(is_fleet=np.arange(4000) % 400 == 0)
    tree = compact(frame.assign(y=frame.y + 40 * frame.is_fleet), target="y")
    assert np.mean(tree.predict(frame[frame.is_fleet])) == pytest.approx(42, abs=2)


def test_a_name_for_each_row_does_not_swamp_a_number():
    tree = compact(CASES / "street_names.csv", keep="street")
    assert columns_tested(tree) == {"sqm"}
    assert tree.model.search.held_out.score > 0.65


@pytest.mark.parametrize("gaps_are", ["low", "high"])
def test_gaps_go_to_the_side_that_they_resemble(gaps_are):
    x = np.arange(300.0) % 100
    frame = pd.DataFrame({"x": x, "y": np.where(x < 30, "low", "high")})
    frame.loc[200:, ["x", "y"]] = np.nan, gaps_are
    (split,) = splits_of(compact(frame))
    assert (split.kind, split.threshold, split.gap_side) == (SplitKind.BELOW, 30, int(gaps_are == "high"))


@pytest.mark.parametrize("values", [[1.5, 2.5, 7.0], ["a", "b", "c"]])
def test_gaps_get_a_test_of_their_own(values):
    frame = pd.DataFrame({"x": [*values, None] * 50, "y": ["no", "no", "no", "yes"] * 50})
    tree = compact(frame)
    assert [split.kind for split in splits_of(tree)] == [SplitKind.IS_MISSING]
    assert list(tree.predict(frame)) == list(frame.y)


def test_an_unseen_value_goes_with_most_rows_and_no_leaf_is_certain():
    tree = compact(pd.DataFrame({"fuel": ["coal", "gas", "oil", "sun"] * 30, "y": list("nnny") * 30}))
    rows = pd.DataFrame({"fuel": ["wind", "sun"]})
    assert list(tree.predict(rows)) == ["n", "y"]
    # Each leaf's rows, and one more that is a quarter y.
    assert np.asarray(tree.predict_proba(rows))[:, 1] == pytest.approx([0.25 / 91, 30.25 / 31])


def test_a_date_is_cut_at_the_start_of_a_month():
    days = pd.date_range("2023-01-03", periods=150, freq="5D")
    (split,) = splits_of(compact(pd.DataFrame({"day": days, "y": days >= "2023-11-01"})))
    per_day = 1 if split.threshold < 1e6 else 86_400e6
    assert np.datetime64(round(split.threshold / per_day), "D") == np.datetime64("2023-11-01")
    assert split.kind == SplitKind.BELOW


def test_the_tree_is_the_same_on_any_number_of_threads():
    frame = loans(1200)
    one, other = compact(frame, n_jobs=1), compact(frame, n_jobs=3)
    assert same_tests(one, other)
    assert one.model.search == other.model.search


def test_counts_are_repeated_rows_and_only_the_ratios_of_weights_matter():
    frame = loans(400)
    counts = np.random.default_rng(1).integers(1, 4, 400)
    repeated = frame.loc[frame.index.repeat(counts)]
    assert same_tests(compact(frame.assign(n=counts), target="y", counts="n"), compact(repeated))
    light, heavy = (compact(frame.assign(w=counts * unit), target="y", weight="w") for unit in (2**-20, 1024))
    assert same_tests(light, heavy)


def test_weights_decide_which_rows_are_believed():
    frame, _ = noise(600, 2)
    is_trusted = np.arange(600) % 3 == 0
    frame = frame.assign(w=np.where(is_trusted, 100, 1), y=np.where(is_trusted, frame.x0, frame.x1) > 0)
    assert columns_tested(compact(frame, max_leaves=2, weight="w")) == {"x0"}
    assert columns_tested(compact(frame.drop(columns="w"), max_leaves=2)) == {"x1"}


def test_costs_move_the_cut_towards_where_the_two_mistakes_cost_the_same():
    random = np.random.default_rng(0)
    x = random.random(8000)
    frame = pd.DataFrame({"x": x, "y": np.where(random.random(8000) < x, "bad", "good")})
    (plain,), (wary,) = (splits_of(compact(frame, max_leaves=2, costs=costs)) for costs in (None, {"bad": 4}))
    assert plain.threshold == pytest.approx(0.5, abs=0.06)
    assert 0.15 < wary.threshold <= 0.35


def test_groups_are_held_out_whole():
    frame, random = noise(80, 3)
    frame = frame.assign(person=np.arange(80), y=random.random(80) < 0.5).loc[np.arange(800) // 10]
    assert compact(frame, group="person").model.search.held_out.score < 0.65
    assert compact(frame.drop(columns="person")).model.search.held_out.score > 0.9


def test_folds_run_forward_in_time():
    frame, _ = noise(1200, 1)
    month = np.arange(1200) // 200
    frame = frame.assign(month=month, season=month + 0.0, y=(frame.x0 > 0) ^ (month % 2 == 0))
    assert compact(frame, time="month").model.search.held_out.score < 0.6
    assert compact(frame.drop(columns="month")).model.search.held_out.score > 0.85


def test_the_held_out_scores_are_near_those_on_new_rows():
    old, new = loans(3000), loans(20_000, seed=1)
    tree = compact(old)
    record, chances = (
        tree.model.search,
        np.asarray(tree.predict_proba(new))[:, list(tree.classes).index("bad")],
    )
    assert record.held_out.score == pytest.approx(np.mean(tree.predict(new) == new.y), abs=0.02)
    assert record.held_out.auc == pytest.approx(roc_auc_score(new.y == "bad", chances), abs=0.02)
    assert record.held_out.brier == pytest.approx(np.mean((chances - (new.y == "bad")) ** 2), abs=0.01)
    assert record.baseline.score == pytest.approx(np.mean(old.y == "good"))
    assert record.baseline.auc == pytest.approx(0.5)
    assert record.guide.auc > record.held_out.auc
    assert record.sizes[-1].n_leaves == 2 * record.budget == 64


def test_choosing_the_size_does_not_flatter_noise():
    claimed, best = [], []
    for seed in range(20):
        frame, _ = noise(120, 4, seed)
        record = compact(frame.assign(y=np.arange(120) % 2 == 0)).model.search
        claimed.append(record.held_out.score)
        best.append(max(size.scores.score for size in record.sizes))
    assert np.mean(claimed) < 0.51
    assert np.mean(best) > 0.53


def test_the_scores_are_saved_with_the_model(tmp_path):
    tree = compact(loans(300))
    tree.save(tmp_path / "model.json")
    assert gaintree.load(tmp_path / "model.json").model.search == tree.model.search is not None


def test_the_budget_grows_with_the_classes_and_can_be_spent_in_full():
    x = np.arange(2000) % 40
    assert compact(pd.DataFrame({"x": x, "y": [f"k{at}" for at in x]})).n_leaves == 40
    assert compact(loans(500), max_leaves=13, prune="none").n_leaves == 13


def test_a_large_table_is_sampled_and_then_settled_and_counted_on_every_row(monkeypatch):
    monkeypatch.setattr(sample, "MOST_ROWS", 500)
    x = np.random.default_rng(0).permutation(20_000)
    tree = compact(pd.DataFrame({"x": x / 4, "y": x >= 12_347}))
    assert tree.model.search.n_rows == 500
    assert tree.model.nodes.weight.tolist() == [20_000, 12_347, 7653]


@pytest.mark.parametrize("options", [{"cp": 0.1}, {"criterion": "gini"}, {"prune": "pre"}])
def test_an_option_of_the_classic_algorithms_is_refused_by_name(options):
    with pytest.raises(GaintreeError, match=f"does not take {next(iter(options))}"):
        compact(loans(50), **options)


def test_too_many_classes_and_a_request_for_the_working_are_refused():
    frame = pd.DataFrame({"x": np.arange(900) / 2, "y": [f"k{at % 300}" for at in range(900)]})
    with pytest.raises(GaintreeError, match="up to 200 classes"):
        compact(frame)
    for textbook in (None, False):
        with pytest.raises(GaintreeError, match="no working"):
            gaintree.solve(loans(20), algorithm="compact", textbook=textbook)


def test_one_row_of_a_class_buys_no_leaves():
    frame, _ = noise(200, 1)
    assert compact(frame.assign(y=["c"] + ["a"] * 199)).n_leaves == 1


def test_one_number_can_tell_more_classes_apart_than_it_usually_has_bins():
    frame = pd.DataFrame({"x": np.arange(1400) / 2, "y": [f"k{at // 20}" for at in range(1400)]})
    assert np.mean(compact(frame).predict(frame) == frame.y) > 0.9


def test_a_column_of_two_values_is_worded_by_both_and_reads_back_the_same():
    frame = pd.DataFrame({"owner": ["yes", "no", "no"] * 40, "y": list("abb") * 40})
    tree, rows = compact(frame), pd.DataFrame({"owner": ["yes", "no", "maybe", None]})
    assert "owner = no" in tree.text() and "≠" not in tree.text()
    assert list(compact(frame, tree=tree.outline()).predict(rows)) == list(tree.predict(rows)) == list("abbb")


def test_an_unseen_category_goes_with_the_most_rows_and_not_the_most_lines():
    lines = [("a", "yes", 20)] * 3 + [("b", "no", 300)]
    tree = compact(pd.DataFrame(lines, columns=["kind", "y", "n"]), target="y", counts="n")
    assert tree.n_leaves == 2
    assert list(tree.predict(pd.DataFrame({"kind": ["a", "new"]}))) == ["yes", "no"]
