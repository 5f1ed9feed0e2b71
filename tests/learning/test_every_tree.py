"""The smallest tree, and the trees that ties allow, against plain recursion over every test."""

import math
from collections import Counter
from functools import cache
from itertools import combinations, product

import numpy as np
import pytest
from support.places import TEXTBOOK

import gaintree
from gaintree import GaintreeError
from gaintree.learning import smallest, ties
from gaintree.learning.problem import prepare


def random_rows(seed, n_rows=9):
    """Two categories and a number, then the class. No two rows are alike."""
    random = np.random.default_rng(seed)
    cells = list(product("pqr", "wxyz", (0.1, 0.2, 0.7)))
    return tuple((*cells[at], ["no", "yes"][random.integers(2)]) for at in random.permutation(36)[:n_rows])


def as_table(rows):
    return {name: [row[at] for row in rows] for at, name in enumerate("abxy")}


def partitions(everything, rows, splits):
    """The branches of each test of these rows. Two tests of one column that part them alike are one."""
    for at in range(3):
        values = sorted({row[at] for row in rows})
        if at < 2 and splits == "multiway":
            sides = [[{value} for value in {row[at] for row in everything}]] * (len(values) > 1)
        else:
            sizes = range(1, 2 if at < 2 and splits == "one_vs_rest" else len(values))
            is_cut = at == 2 or (at == 1 and splits == "ordered")
            firsts = [first for n in sizes for first in ([values[:n]] if is_cut else combinations(values, n))]
            sides = {
                frozenset([frozenset(it), frozenset(values) - set(it)]) for it in firsts if len(values) > 1
            }
        yield from ([tuple(row for row in rows if row[at] in side) for side in each] for each in sides)


def options_for(splits):
    return {"splits": "subset", "ordered": {"b": list("wxyz")}} if splits == "ordered" else {"splits": splits}


def is_pure(rows):
    return len({row[-1] for row in rows}) < 2


each_kind = pytest.mark.parametrize("splits", ["multiway", "one_vs_rest", "subset", "ordered"])


@each_kind
@pytest.mark.parametrize("seed", range(6))
def test_no_tree_that_fits_has_fewer_leaves(seed, splits):
    everything = random_rows(seed, 11)

    @cache
    def fewest(rows):
        return (
            1 if is_pure(rows) else min(sum(map(fewest, it)) for it in partitions(everything, rows, splits))
        )

    table = as_table(everything)
    solution = gaintree.solve(table, smallest=True, keep=["a", "b"], **options_for(splits))
    assert solution.tree.n_leaves == fewest(everything)
    assert list(solution.tree.predict(table)) == table["y"]
    assert min(test["n_leaves"] for test in solution.to_dict()["smallest"]["nodes"][0]["tests"]) == fewest(
        everything
    )


@each_kind
@pytest.mark.parametrize("seed", range(4))
def test_every_tree_that_ties_allow_is_counted(seed, splits):
    everything = random_rows(seed, 7)

    def spread(rows):
        return sum(-n * math.log2(n / len(rows)) for n in Counter(row[-1] for row in rows).values())

    @cache
    def n_trees(rows):
        if is_pure(rows):
            return 1
        scored = [(sum(map(spread, parts)), parts) for parts in partitions(everything, rows, splits)]
        least = min(score for score, _ in scored)
        return sum(math.prod(map(n_trees, parts)) for score, parts in scored if score < least + 1e-9)

    table = as_table(everything)
    solution = gaintree.solve(table, all_ties=True, keep=["a", "b"], **options_for(splits))
    assert solution.to_dict()["ties"]["n_trees"] == len(solution.trees) == n_trees(everything)
    assert all(list(tree.predict(table)) == table["y"] for tree in solution.trees)
    sizes = [tree.n_leaves for tree in solution.trees]
    assert solution.to_dict()["ties"]["n_leaves"] == [min(sizes), max(sizes)]


def test_the_tests_that_are_equally_best_at_some_rows():
    problem = prepare(TEXTBOOK / "watermelon2.csv", textbook=True)

    def best(numbers):
        step = ties.one_step(problem.table, problem.settings, np.array(numbers) - 1, None, 0)[0]
        scores = ties.best_tests(step, problem.settings.criterion)
        return [problem.table.schema.columns[score.split.column].name for score in scores]

    # Zhou's section 4.2.1.
    assert best([1, 2, 3, 4, 5, 6, 8, 10, 15]) == ["根蒂", "脐部", "触感"]
    assert (best(range(1, 18)), best([1, 2, 3])) == (["纹理"], [])


@pytest.mark.parametrize("options", [{}, {"max_depth": 2}, {"algorithm": "c4.5"}, {"min_leaf": "15%"}])
def test_the_first_tree_is_the_learners_own_with_gaps_and_limits(options):
    solution = gaintree.solve(TEXTBOOK / "watermelon2a.csv", all_ties=True, **options)
    assert solution.trees[0].text() == solution.tree.text()


def test_trees_past_the_limit_are_counted_but_not_built(monkeypatch):
    monkeypatch.setattr("gaintree.reports.solution.tied_trees.MOST_TREES", 7)
    solution = gaintree.solve(formula="A xor B xor C xor D", all_ties=True)
    # Every variable ties at every node: 4 × (3 × 2²)².
    assert "576 trees" in str(solution) and len({tree.text() for tree in solution.trees}) == 7


def test_a_search_past_its_limit_is_refused(monkeypatch):
    monkeypatch.setattr(ties, "MOST_FORKS", 20)
    monkeypatch.setattr(smallest, "MOST_TRIES", 20)
    for question in ("all_ties", "smallest"):
        with pytest.raises(GaintreeError, match="up to 20 "):
            gaintree.solve(formula="A xor B xor C xor D", **{question: True})


@pytest.mark.parametrize(
    ("table", "options", "message"),
    [
        ({"x": np.arange(1025) / 2, "y": ["a", "b"] * 512 + ["a"]}, {}, "up to 1,024 rows"),
        ({"x": [1.5, 2.5, 1.5], "y": ["a", "b", "b"]}, {}, "rows 1 and 3 have the same attributes"),
        ({"x": [1.5, None, 2.5], "y": ["a", "b", "b"]}, {}, "x has gaps"),
        ({"x": [1.5, 2.5, 3.5], "y": ["a", "b", "a"]}, {"cuts": {"x": 2}}, "only the thresholds"),
    ],
)
def test_a_table_that_has_no_smallest_tree(table, options, message):
    with pytest.raises(GaintreeError, match=message):
        gaintree.solve(table, smallest=True, **options)
