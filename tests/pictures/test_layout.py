from itertools import pairwise

import pytest
from hypothesis import given
from hypothesis import strategies as st

from gaintree.pictures.fonts import text_width
from gaintree.pictures.layout import centres
from gaintree.pictures.svg import break_lines


@st.composite
def shapes(draw):
    """Each node's children, level by level, and its breadth."""
    children, depths = [], [0]
    for count in draw(st.lists(st.sampled_from([0, 0, 1, 2, 2, 3, 6]), min_size=1, max_size=60)):
        if len(children) < len(depths):
            children.append(list(range(len(depths), len(depths) + count)))
            depths += [depths[len(children) - 1] + 1] * count
    children += [[] for _ in depths[len(children) :]]
    return children, depths, draw(st.lists(st.integers(1, 300), min_size=len(depths), max_size=len(depths)))


@given(shapes())
def test_neighbours_keep_their_order_and_distance_under_centred_parents(shape):
    children, depths, breadths = shape
    middles = centres(children, breadths, 10)
    for one, other in pairwise(range(len(depths))):
        if depths[one] == depths[other]:
            assert middles[other] - middles[one] >= (breadths[one] + breadths[other]) / 2 + 10 - 1e-6
    for node, below in enumerate(children):
        if below:
            assert middles[node] == pytest.approx((middles[below[0]] + middles[below[-1]]) / 2)
    assert min(
        middle - breadth / 2 for middle, breadth in zip(middles, breadths, strict=True)
    ) == pytest.approx(0)


def test_a_subtree_tucks_under_a_leaf_beside_it():
    assert centres([[1, 2], [], [3, 4, 5], [], [], []], [10] * 6, 0) == [10, 5, 15, 5, 15, 25]


def test_a_leaf_between_two_subtrees_stands_midway():
    children = [[1, 2, 3], [4], [], [5], [], []]
    assert centres(children, [10, 10, 10, 10, 100, 100], 0)[1:4] == [50, 100, 150]


@given(st.text("ab W/_纹理，", max_size=120), st.integers(30, 200))
def test_broken_lines_fit_and_lose_nothing(text, width):
    lines = break_lines(text, 12, width)
    assert "".join(lines) == text
    assert all(text_width(line.rstrip(" "), 12) <= width + 1e-6 for line in lines)


def test_lines_break_between_words_and_not_before_a_chinese_comma():
    assert break_lines("old city walls", 10, 45) == ["old city ", "walls"]
    assert break_lines("清晰模糊，稍糊", 10, 41) == ["清晰模", "糊，稍糊"]
