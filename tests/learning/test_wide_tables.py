"""The compact tree on tables of many columns, of which it searches a shortlist."""

from itertools import combinations

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st
from support.searched import columns_tested, noise

import gaintree
from gaintree.learning.search.column_pairs import best_paired


@pytest.mark.parametrize("is_regression", [False, True])
def test_the_few_columns_that_matter_are_found_among_hundreds(is_regression):
    frame, random = noise(1000, 400)
    is_high = np.where(frame.x399 > 0, frame.x200 > 0.3, frame.x5 > 0.8) ^ (random.random(1000) < 0.03)
    tree = gaintree.fit(frame.assign(y=is_high + random.normal(0, 0.1, 1000) if is_regression else is_high))
    assert columns_tested(tree) == {"x5", "x200", "x399"}
    assert tree.scores.held_out.score > (0.7 if is_regression else 0.93)


@pytest.mark.parametrize("kind", ["numbers", "flags", "categories", "regression"])
def test_a_parity_is_found_in_a_wide_table(kind):
    frame, random = noise(1000, 200)
    if kind == "categories":
        # The halves of one column, taken in the order of its categories, say nothing with the other's.
        one, other = (np.r_[0:4, random.integers(4, size=996)] for _ in range(2))
        frame = frame.assign(x70=np.array([*"abcd"])[one], x190=np.array([*"abcd"])[other])
        y = (one < 2) ^ (other % 2 == 0)
    else:
        y = (frame.x70 > 0) ^ (frame.x190 > 0)
    y = y + random.normal(0, 0.2, 1000) if kind == "regression" else y ^ (random.random(1000) < 0.05)
    tree = gaintree.fit((frame > 0 if kind == "flags" else frame).assign(y=y))
    assert (tree.n_leaves, columns_tested(tree)) == (4, {"x70", "x190"})
    assert tree.scores.held_out.score > 0.75


def test_choosing_among_many_columns_does_not_flatter_the_score():
    frame, random = noise(200, 1000)
    tree = gaintree.fit(frame.assign(y=random.random(200) < 0.5), algorithm="compact", prune="none")
    assert max(size.scores.score for size in tree.scores.sizes) < 0.62


def test_a_wide_table_gives_one_tree_on_any_number_of_threads():
    frame, random = noise(500, 80)
    frame = frame.assign(y=frame.iloc[:, ::10].sum(axis=1) + random.normal(size=500) > 0)
    assert len({str(gaintree.fit(frame, n_jobs=n_jobs)) for n_jobs in (1, 2, 3)}) == 1


@given(st.integers(0, 2**32), st.integers(60, 200), st.integers(2, 5))
def test_columns_are_ranked_by_how_their_products_differ_between_the_classes(seed, n_rows, n_classes):
    random = np.random.default_rng(seed)
    flags = random.permuted(np.arange(n_rows)[:, None] < n_rows * random.uniform(0.2, 0.8, 6), axis=0)
    labels = random.integers(n_classes, size=n_rows)
    standard, strengths = (flags - flags.mean(axis=0)) / flags.std(axis=0), np.zeros((6, 6))
    for one, other in combinations(range(6), 2):
        products = pd.Series(standard[:, one] * standard[:, other])
        between = ((products.groupby(labels).transform("mean") - products.mean()) ** 2).sum()
        strengths[one, other] = strengths[other, one] = between
    ranked = strengths.max(axis=1)[best_paired(flags.astype(np.uint8), labels, False)]
    assert ranked == pytest.approx(np.sort(ranked)[::-1])
