"""The report that `fit` writes to be sent, and a node's runners-up."""

import re
import shutil
import subprocess

import numpy as np
import pandas as pd
import pytest
from sklearn.tree import DecisionTreeClassifier
from support.browsing import visit  # noqa: F401
from support.commands import refusal, run
from support.customers import customers
from support.places import TEXTBOOK, require
from support.typeset import pdf_text

import gaintree
from gaintree.learning.search import compact_tree


def applicants(target, n_rows=1400):
    rng = np.random.default_rng(0)
    towns = [f"Town with a long name {number}" for number in range(60)]
    frame = pd.DataFrame({f"a_rather_long_column_{at}": rng.integers(0, 500, n_rows) for at in range(4)})
    frame["town"] = rng.choice(towns, n_rows)
    signal = (
        frame.iloc[:, 0] + frame.iloc[:, 1] + 9 * frame.town.str[-2:].astype(int) + rng.normal(0, 250, n_rows)
    )
    targets = {
        "two": np.where(signal > 900, "bad", "good"),
        "many": pd.qcut(signal, 7, list("ABCDEFG")).astype(str),
        "number": signal - 700,
    }
    return frame.assign(y=targets[target])


def written(folder, data, name="report.md", **options):
    tree = gaintree.fit(data, report=folder / name, **options)
    text = pdf_text(folder / name) if name.endswith("pdf") else (folder / name).read_text("utf-8")
    return tree, text


@pytest.mark.parametrize(
    ("target", "options", "least_leaves"),
    [
        ("two", {"algorithm": "cart", "max_leaves": 32, "prune": "none"}, 30),
        ("two", {"algorithm": "id3"}, 300),
        ("many", {"algorithm": "cart", "prune": "none", "lang": "zh"}, 300),
        ("number", {"algorithm": "cart", "prune": "none"}, 300),
    ],
)
def test_any_tree_fits_two_pages_and_names_no_flag(tmp_path, target, options, least_leaves):
    tree, text = written(tmp_path, applicants(target), "report.pdf", folds=2, **options)
    assert tree.n_leaves >= least_leaves
    assert text.count("\f") <= 2
    assert not re.search(r"--[a-z]|AUC|RMSE|cross-valid|[Gg]ini", text)
    assert ("所作的假设" if "lang" in options else "What was assumed") in text


def test_a_large_tree_fits_two_pages_in_word(tmp_path):
    require(shutil.which("soffice"), "LibreOffice is not installed")
    gaintree.fit(applicants("two"), algorithm="cart", prune="none", folds=2, report=tmp_path / "report.docx")
    profile = f"-env:UserInstallation={(tmp_path.parent / 'libreoffice').as_uri()}"
    command = ["soffice", profile, "--headless", "--convert-to", "pdf", "report.docx"]
    subprocess.run(command, cwd=tmp_path, capture_output=True, check=True, timeout=300)
    assert pdf_text(tmp_path / "report.pdf").count("\f") <= 2


def test_a_small_tree_fits_one_page(tmp_path):
    _, text = written(
        tmp_path, applicants("two").drop(columns="town"), "report.pdf", algorithm="cart", max_depth=1
    )
    assert text.count("\f") == 1


def test_a_tree_of_eight_leaves_and_five_levels_is_drawn_whole(tmp_path):
    frame = applicants("two").rename(columns=lambda name: name.replace("a_rather_long_column_", "income_"))
    tests = [
        "income_0 <= 400",
        " income_1 <= 400",
        "  income_2 <= 400",
        "   income_3 <= 400",
        "    income_0 <= 200",
    ]
    lines = [*tests, "    else", "   else", "  else", " else", "  income_2 <= 250", "  else"]
    outline = "\n".join([*lines, "else", " income_1 <= 250", " else"])
    tree, text = written(tmp_path, frame, "report.pdf", tree=outline)
    assert (tree.n_leaves, tree.depth) == (8, 5)
    assert "Only the top is drawn" not in " ".join(text.split())
    assert text.count("\f") == 2


def test_a_number_that_stays_near_its_mean_has_no_lift(tmp_path):
    x = np.arange(120) % 6
    for target, has_lift in ((170 + 2 * x, False), (3**x, True)):
        _, text = written(tmp_path, {"x": x + 0.5, "y": target + 0.5}, algorithm="cart")
        assert ("Lift" in text) == has_lift


def test_rows_with_no_target_are_not_said_to_be_kept(tmp_path):
    (tmp_path / "table.csv").write_text("x,z,y\n" + "1.5,,a\n2.5,3.5,b\n" * 20 + "2.5,1.5,\n")
    _, text = written(tmp_path, tmp_path / "table.csv")
    assert "Empty cells in z mean" in text and "Rows with no y were left out: 1." in text


def test_the_columns_that_matter_are_named(tmp_path):
    a, b, c = (np.arange(240) // step % 2 for step in (1, 2, 4))
    data = {"c": c + 0.5, "b": b + 0.5, "a": a + 0.5, "y": 10 * a + 6 * b + c + 0.5}
    _, text = written(tmp_path, data, algorithm="cart", prune="none")
    assert "It relies most on a, b." in text  # Their shares are 100, 36 and 1 in 137.


def test_the_search_is_not_run_again_and_its_score_is_the_one_reported(tmp_path, monkeypatch):
    searches, search = [], compact_tree.search_sample
    monkeypatch.setattr(compact_tree, "search_sample", lambda *given: searches.append(1) or search(*given))
    frame = pd.DataFrame({"x": np.arange(400) % 20, "z": np.arange(400) % 7})
    frame["y"] = np.where((frame.x >= 15) != (frame.index % 50 == 0), "bad", "good")
    tree, text = written(tmp_path, frame)
    assert len(searches) == 1
    assert tree.scores.held_out.score == pytest.approx(0.98)
    assert "right **98%** of the time, against 73%" in text
    assert "rebuilt 5 times, each from a part of the rows, and 5 of those began with x" in text
    capture = re.search(r"25% of the rows and (\d+)% of all", text)[1]
    assert int(capture) == pytest.approx(100 * 100 / 108, abs=1)
    assert tree.text() == gaintree.fit(frame).text()


def test_a_tree_of_coin_tosses_is_not_recommended(tmp_path):
    frame = applicants("two", 400).assign(y=np.random.default_rng(1).choice(["heads", "tails"], 400))
    _, text = written(tmp_path, frame, algorithm="cart", prune="none", max_depth=4)
    assert "may be chance" in text and "no clear gain" in text


def test_a_given_tree_is_counted_and_said_to_be_given(tmp_path):
    frame = pd.DataFrame({"x": [1] * 40 + [2] * 60, "y": ["bad"] * 20 + ["good"] * 74 + ["bad"] * 6})
    _, text = written(tmp_path, frame, tree="x <= 1\nx > 1")
    assert "were given, not learnt" in text and "flatter" in text
    assert re.search(r"40 \|\s+50% \|.*\n.*60 \|\s+10% \|", text)


def test_a_column_that_gives_the_answer_away_is_the_first_thing_said(tmp_path):
    frame = applicants("two", 200)
    _, text = written(tmp_path, frame.assign(outcome=frame.y + "!"), target="y", algorithm="cart")
    assert text.split("\n\n")[1].startswith("**Check this first.** outcome gives y")


def test_the_command_writes_reports_and_refuses_before_it_fits(tmp_path):
    melons, page = TEXTBOOK / "watermelon3.csv", tmp_path / "a.html"
    run("fit", melons, "--report", page, "--report", tmp_path / "a.docx")
    assert "主要发现" in page.read_text("utf-8") and 'id="practice"' not in page.read_text("utf-8")
    assert (tmp_path / "a.docx").read_bytes().startswith(b"PK")
    for options, cause in (
        ((tmp_path / "a.xls",), ".pdf"),
        ((page, "--simplify"), "--simplify"),
        ((page, "-o", page), "both name"),
    ):
        assert cause in refusal("fit", TEXTBOOK / "tennis.csv", "--report", *options)


def test_the_page_shows_the_whole_of_a_wide_picture(visit, tmp_path):  # noqa: F811
    _, markup = written(
        tmp_path, applicants("number"), "report.html", algorithm="cart", prune="none", folds=2
    )
    with visit(markup) as page:
        hidden = "parts => parts.map((part) => part.scrollWidth - part.clientWidth)"
        assert page.locator("figure .scroll").evaluate_all(hidden) == [0, 0]


def test_runners_up_have_the_gains_of_the_book(tmp_path):
    tennis = TEXTBOOK / "tennis.csv"
    tree = gaintree.fit(tennis, textbook=True)
    at_root = [(each["name"], each["gain"], each["is_own"]) for each in tree.runners_up(tennis)]
    gains = {"Outlook": 0.246, "Humidity": 0.151, "Wind": 0.048, "Temperature": 0.029}
    assert at_root == [
        (name, pytest.approx(gain, abs=1e-3), name == "Outlook") for name, gain in gains.items()
    ]
    tree.save(tmp_path / "model.json")
    printed = run("show", tmp_path / "model.json", "--runners-up", tennis, "--node", 2).stdout
    assert re.search(
        r"5 rows: Outlook = Sunny.*0\.971.*Humidity.*0\.571.*Temperature.*Wind", printed, re.DOTALL
    )
    assert "99" in refusal("show", tmp_path / "model.json", "--runners-up", tennis, "--node", 99)


def test_runners_up_of_a_compact_tree_are_scikit_learns_stumps():
    frame = applicants("two", 300).drop(columns="town")
    tree = gaintree.fit(frame, algorithm="compact", max_leaves=2, prune="none")
    below = frame[tree.apply(frame) == 2]
    found = tree.runners_up(frame, 2)
    assert len(found) == 4
    for split in found:
        stump = (
            DecisionTreeClassifier(criterion="entropy", max_depth=1)
            .fit(below[[split["name"]]], below.y)
            .tree_
        )
        after = stump.impurity[1:] @ stump.n_node_samples[1:] / len(below)
        assert split["gain"] == pytest.approx(stump.impurity[0] - after)


@pytest.mark.parametrize(("algorithm", "target"), [("c4.5", "three"), ("cart", "number"), ("compact", "two")])
def test_runners_up_take_gaps_and_new_values(algorithm, target):
    tree = gaintree.fit(customers(0, 200, 0.2, target), algorithm=algorithm)
    later = pd.DataFrame(customers(1, 200, 0.2, target))
    words = later.drop(columns="y").select_dtypes(exclude=["number", "datetime", "bool"]).columns[0]
    new, blank = (
        later.assign(**{words: later[words].where(later.index > 20, value)}) for value in ("new", None)
    )
    found, expected = (
        [each for each in tree.runners_up(table) if not each["is_own"]] for table in (new, blank)
    )
    assert found == expected != []
