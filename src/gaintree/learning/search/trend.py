"""The guide's trend: for each column a tree of one level, with a leaf for each code, and their sum.

The leaves of a number are held to a straight line. Free trees follow a steady rise in steps that they learn
from few rows each, and miss the columns that add only a little. A line learns from all the rows at once.
"""

from gaintree.learning.search.code_histogram import bin_at, fill_histogram
from gaintree.learning.search.guide_trees import aim_at_residuals, draw_rows
from gaintree.learning.search.search_state import ROOT, Search
from gaintree.runtime.kernel import helper

_LONGEST_STEP = 1.5
"""That one row may ask for. Newton's method overshoots at a row whose class seemed all but impossible."""
_SLOPE_RIDGE = 4.0
"""With this, a slope is shrunk as much as the two leaves of a column with two equal categories are."""
_FEW_CODES = 4
"""A column with more categories has its leaves shrunk more, in proportion, or they would fit the noise."""


@helper
def score_by_trend(s: Search, row: int) -> None:
    width, first, others = s.width, row * s.width, 0.0
    for slot in range(1, width):
        total = 0.0
        for column in range(s.n_columns):
            total += s.levels[(s.first_bin[column] + s.codes[row * s.n_columns + column]) * width + slot]
        s.scores[first + slot] = s.base_scores[slot] + total
        others += total
    s.scores[first] = s.base_scores[0] - others


@helper
def fit_levels(s: Search, column: int, slot: int) -> None:
    """Fit a column's leaves to what the other columns leave unexplained. Each change replaces a bin's sum."""
    bins, levels, first = s.bins, s.levels, s.first_bin[column]
    n_on_line = 0 if s.is_nominal[column] else s.n_codes[column] - 1
    weight, codes, squares, total, products = 1e-300, 0.0, 0.0, 0.0, 0.0
    for code in range(s.n_codes[column]):
        at = bin_at(s, column, code)
        bins[at + slot] += bins[at] * levels[(first + code) * s.width + slot]
        if code < n_on_line:
            weight += bins[at]
            codes += bins[at] * code
            squares += bins[at] * code * code
            total += bins[at + slot]
            products += bins[at + slot] * code
    middle = codes / weight
    slope = (products - middle * total) / (squares - middle * codes + 1e-6)
    slope *= weight / (weight + _SLOPE_RIDGE * s.ridge)
    ridge = s.ridge * max((s.n_codes[column] - n_on_line) / _FEW_CODES, 1.0)
    for code in range(s.n_codes[column]):
        at, own = bin_at(s, column, code), (first + code) * s.width + slot
        on_line = total / (weight + s.ridge) + slope * (code - middle)
        level = on_line if code < n_on_line else bins[at + slot] / (bins[at] + ridge)
        bins[at + slot] = s.rate * (level - levels[own])
        levels[own] += bins[at + slot]


@helper
def refit_column(s: Search, turn: int) -> None:
    column = s.tried[turn]
    s.tried[turn], s.tried[0] = s.tried[0], column
    fill_histogram(s, ROOT, 1, False)
    for slot in range(1, s.width):
        fit_levels(s, column, slot)
    for place in range(s.n_drawn):
        row = s.rows[place]
        at, first = bin_at(s, column, s.codes[row * s.n_columns + column]), row * s.width
        for slot in range(1, s.width):
            s.amounts[first + slot] -= s.amounts[first] * s.bins[at + slot]


@helper
def fit_trend(s: Search) -> None:
    """Refit each column in turn, which is backfitting. Then give every row its `scores`."""
    draw_rows(s)
    for _ in range(s.n_trees):
        for place in range(s.n_drawn):
            score_by_trend(s, s.rows[place])
        aim_at_residuals(s)
        for place in range(0 if s.is_regression else s.n_drawn):
            first = s.rows[place] * s.width
            for slot in range(1, s.width):
                s.amounts[first] = max(s.amounts[first], abs(s.amounts[first + slot]) / _LONGEST_STEP)
        for turn in range(s.n_columns):
            refit_column(s, turn)
    for row in range(s.n_rows):
        score_by_trend(s, row)
