"""A recount keeps what the tree was held to, and how its rows were counted."""

import numpy as np
import pytest

import gaintree
from gaintree import GaintreeError

RISING = {"x": [1.5, 1.5, 1.5, 8.5, 8.5, 8.5] * 4, "y": ["good", "good", "good", "bad", "bad", "good"] * 4}
FALLING = RISING | {"x": RISING["x"][::-1]}
CART = {"algorithm": "cart", "prune": "none"}


def test_a_recount_keeps_monotone(tmp_path):
    tree = gaintree.fit(RISING, monotone={"x": "up"}, **CART)
    tree.save(tmp_path / "m.json")
    assert "never falls as x rises" in gaintree.fit(RISING, tree=tree.outline()).summary()
    for given in (tree, tree.outline(), tmp_path / "m.json"):
        again = gaintree.fit(FALLING, tree=given)
        assert again.predict_proba({"x": [1.5, 8.5]}).max(axis=1) == pytest.approx([8 / 12, 1])
        again.save(tmp_path / "again.json")
        for summary in (again.summary(), gaintree.load(tmp_path / "again.json").summary()):
            said = " ".join(summary.split())
            assert "not monotone in x, at node 2 (66.7%) against node 3 (0%), where x ≥ 5" in said
            assert "never falls" not in said
        assert "never falls as x rises" in gaintree.fit(RISING, tree=again).summary()
        with pytest.raises(GaintreeError, match="not monotone"):
            gaintree.fit(FALLING, tree=given, monotone={"x": "up"})
    freed = tree.outline().replace('@monotone {"x": "up"}', "")
    assert list(gaintree.fit(FALLING, tree=freed).predict({"x": [1.5, 8.5]})) == ["bad", "good"]


def test_a_report_does_not_claim_an_order_that_is_broken(tmp_path):
    gaintree.fit(FALLING, tree=gaintree.fit(RISING, monotone={"x": "up"}, **CART), report=tmp_path / "r.md")
    report = (tmp_path / "r.md").read_text()
    assert "on these rows it does not" in report
    assert "was held to" not in report


@pytest.mark.parametrize("algorithm", ["compact", "cart"])
def test_a_tree_that_is_grown_on_has_a_held_out_score(algorithm, tmp_path):
    """One row in ten is mislabelled, so no tree is right more than 90% of the time."""
    a, b = np.arange(400) % 2, np.arange(400) // 2 % 2
    is_flipped = np.arange(400) // 4 % 10 == 0
    data = {"a": a + 0.5, "b": b + 0.5, "y": np.where((a & b == 1) ^ is_flipped, "bad", "good")}
    tree = gaintree.fit(data, tree="a <= 1\nelse ...", algorithm=algorithm, report=tmp_path / "r.md")
    assert (tree.scores.held_out.score, tree.scores.baseline.score) == pytest.approx((0.9, 0.7))
    tree.save(tmp_path / "m.json")
    assert "It gets 90.0% right" in gaintree.load(tmp_path / "m.json").summary()
    assert "90%" in (tmp_path / "r.md").read_text()
    assert gaintree.fit(data, tree="a <= 1", algorithm=algorithm).scores is None


def test_a_large_table_is_grown_on_in_two_folds():
    data = {"a": list("ppqq"), "b": list("rsrs"), "n": [40_000] * 4, "y": ["good", "good", "good", "bad"]}
    scores = gaintree.fit(data, counts="n", tree="a = p\na = q ...", algorithm="cart").scores
    assert (scores.n_folds, scores.held_out.score, scores.baseline.score) == (2, 1, 0.75)


def test_a_fold_that_upsets_the_order_is_still_scored():
    data = {"x": [1.5] * 10 + [8.5] * 10, "y": list("bbbgggggggbbbbgggggg")}
    report = gaintree.evaluate(
        data, tree="x <= 5", algorithm="cart", monotone={"x": "up"}, folds=[0] * 10 + [1] * 2 + [2] * 8
    )
    assert "ccuracy" in str(report)


@pytest.mark.parametrize("option", ["weight", "counts"])
def test_a_recount_keeps_how_rows_count(option, tmp_path):
    data = {"job": ["clerk", "clerk", "cook", "cook"], "w": [9, 1, 2, 6], "y": ["good", "bad", "good", "bad"]}
    gaintree.fit(data, textbook=True, **{option: "w"}).save(tmp_path / "m.json")
    again = gaintree.fit(data | {"w": [1, 3, 4, 1]}, tree=tmp_path / "m.json")
    assert again.predict_proba({"job": ["clerk", "cook"]}).max(axis=1) == pytest.approx([3 / 4, 4 / 5])
    del data["w"]
    if option == "counts":  # A table with no counts has a line for each row.
        assert gaintree.fit(data, tree=again).predict_proba(data).tolist() == [[0.5, 0.5]] * 4
    else:
        with pytest.raises(GaintreeError, match="weight"):
            gaintree.fit(data, tree=again)


def test_a_recount_keeps_the_markers_of_gaps():
    data = {"x": [1.5, 1.5, 8.5, 8.5, -999.0], "y": ["a", "a", "b", "b", "b"]}
    again = gaintree.fit(data, tree=gaintree.fit(data, algorithm="c4.5", textbook=True, missing=-999))
    assert again.predict_proba({"x": [1.5]})[0] == pytest.approx([2 / 2.5, 0.5 / 2.5])
