"""The guide's recipe: a blend of a random forest, a trend, and trees boosted from that trend."""

import math
from typing import NamedTuple

import numpy as np

from gaintree.learning.search import search_tasks as tasks
from gaintree.learning.search.goal import Goal, by_class
from gaintree.learning.search.sample import MOST_ROWS
from gaintree.learning.search.searcher import NewRows, Searcher


class Recipe(NamedTuple):
    is_boosting: bool
    n_trees: int
    row_share: float
    column_share: float
    depth: int
    least_rows: float
    rate: float
    ridge: float = 0.0
    most_rows: int = MOST_ROWS
    """That a tree draws. The few leaves of a boosted tree need only some."""


FOREST = Recipe(False, n_trees=16, row_share=0.63, column_share=0.33, depth=30, least_rows=2, rate=1.0)
BOOSTING = Recipe(
    True, 60, row_share=0.5, column_share=0.25, depth=3, least_rows=5, rate=0.15, ridge=2.0, most_rows=3000
)
BOOSTING_NUMBERS = BOOSTING._replace(n_trees=150, column_share=0.33, depth=4, rate=0.08)
TREND = BOOSTING._replace(n_trees=4, row_share=1.0, rate=0.9, ridge=4.0, most_rows=2000)
"""Each column's tree is fitted so many times, and moves so far towards each fit."""
_ROWS_FOR_A_COLUMN = 8
"""With fewer, the trend stays flat. It would fit the rows by chance, and leave boosting nothing to learn."""
BOOSTING_SHARE, BOOSTING_SHARE_NUMBERS = 0.4, 0.7
"""Of the guide's answer."""
MOST_TREND = 0.4
"""Of the rest, for classes. The trend is judged on rows that it has seen, which flatters it."""
MANY_CLASSES = 5
"""From here on the forest guides alone. Shallow trees tell so many apart badly, and boost them slowly."""
NEW_FOR_A_ROW, FEWEST_NEW, MOST_NEW, NEW_CELLS = 10, 1000, 3000, 100_000
_NEW_FOR_A_ROWS_WEIGHT = 1.5
"""In the last search, so many new rows together weigh about as much as a real one."""
NEW_SHARES = 0.95, 0.45
"""The most of the weight that new rows may have, where the guide explains nothing and everything."""
AMPLE_ROWS = 1000
"""Past so many rows the second share falls: clean targets in plenty need no steadying."""
_ROWS_FOR_A_LEAF = 2000
"""A leaf holds at least one in so many of the rows, which keeps the trees of a large table quick."""
_COLUMNS_FOR_A_ROOT = 2.0
"""A node tries at most so many times the square root of the columns, which keeps a wide table quick."""
_USUAL_CURVATURE = 0.2
"""What a row weighs in a Newton step on log-odds."""


def count_new_rows(goal: Goal, n_taught: int) -> int:
    """For one fold."""
    work_for_a_row = len(goal.binned.n_codes) * math.ceil(goal.width / 4)
    return min(NEW_FOR_A_ROW * n_taught, MOST_NEW, max(NEW_CELLS // work_for_a_row, FEWEST_NEW))


def share_of_new_rows(goal: Goal, explained: float) -> float:
    """Where targets are noisy, the guide's labels are the better. Where not, the real rows are."""
    most, least = NEW_SHARES
    least *= min(AMPLE_ROWS / goal.sample.n_rows, 1.0)
    return most - (most - least) * min(max(explained, 0.0), 1.0) ** 2


def pooled(parts: list[NewRows], columns: np.ndarray, n_real: int, share: float) -> NewRows:
    """The folds' new rows serve again. Together, their guides have seen every row.

    Rows that would each weigh far less than a real one add little but time, so not all may be taken.
    """
    n_each = max(math.ceil(_NEW_FOR_A_ROWS_WEIGHT * n_real * share / (1 - share) / len(parts)), FEWEST_NEW)
    return NewRows(
        np.concatenate([part.codes[:n_each] for part in parts]).take(columns, axis=1),
        np.concatenate([part.amounts[:n_each] for part in parts]),
        float(np.mean([part.noise for part in parts])),
    )


def consult_guide(searcher: Searcher, held: np.ndarray) -> tuple[NewRows, np.ndarray]:
    """Make and label the new rows. Also returns the guide's answers for the rows `held` out, as amounts."""
    s = searcher.s
    asked = np.concatenate([held, np.arange(s.n_real, s.n_rows)])
    searcher.make_rows()
    weights = s.weights[np.resize(s.taught, s.n_rows - s.n_real)]
    s.is_guiding = True
    forest = _forest(searcher)
    answers = _blended(searcher, forest, asked) if s.width < MANY_CLASSES else forest[asked]
    answers[:, 0], s.is_guiding = 1.0, False
    new = NewRows(s.codes[s.n_real :], answers[len(held) :] * weights[:, None], s.noise)
    return new, answers[: len(held)]


def _blended(searcher: Searcher, forest: np.ndarray, asked: np.ndarray) -> np.ndarray:
    s, answers, trend = searcher.s, forest[asked], _trend(searcher)
    if not s.is_regression:
        answers += _share_of_trend(searcher, forest, trend) * (_as_answers(searcher, trend[asked]) - answers)
    share = BOOSTING_SHARE_NUMBERS if s.is_regression else BOOSTING_SHARE
    return answers + share * (_as_answers(searcher, _boosted(searcher)[asked]) - answers)


def _forest(searcher: Searcher) -> np.ndarray:
    """Each row's mean answer, as amounts, from the trees that did not draw it. Zeros if all did."""
    s = searcher.s
    # What `aim_at_residuals` would charge for the targets themselves. Numbers have a variance of 1.
    noise = 1.0 if s.is_regression else (1 - (by_class(searcher.means) ** 2).sum()) / 2
    s.category_charge = noise / (s.width - 1)
    s.scores = np.zeros((s.n_rows, s.width))
    votes = _scores(searcher, FOREST, tasks.ADD_TREES)
    return votes / np.maximum(votes[:, :1], 1e-300)


def _share_of_trend(searcher: Searcher, forest: np.ndarray, trend: np.ndarray) -> float:
    """Of the mix with the forest that has the least squared error, on the rows that taught them."""
    s = searcher.s
    rows = s.taught[forest[s.taught, 0] > 0]
    ends = _as_answers(searcher, trend[rows]), s.truths[rows]
    steps, misses = ((end - forest[rows])[:, 1:] for end in ends)
    along, length = (np.einsum("r,rs,rs->", s.weights[rows], steps, other) for other in (misses, steps))
    return min(max(float(along / (length or 1.0)), 0.0), MOST_TREND)


def _trend(searcher: Searcher) -> np.ndarray:
    s = searcher.s
    s.base_scores = searcher.means if s.is_regression else np.log(s.prior)
    s.levels = np.zeros((s.first_bin[-1], s.width))
    is_wide = s.n_taught < _ROWS_FOR_A_COLUMN * s.n_columns
    return _scores(searcher, TREND._replace(n_trees=0) if is_wide else TREND, tasks.FIT_TREND)


def _boosted(searcher: Searcher) -> np.ndarray:
    """The trees add to the trend's scores, in place."""
    s = searcher.s
    if s.is_regression:
        return _scores(searcher, BOOSTING_NUMBERS, tasks.ADD_TREES)
    # One curvature stands for all the classes. With more than two it is too high, and the steps too short.
    rate = BOOSTING.rate * (2 if s.width > 2 else 1)
    recipe = BOOSTING._replace(least_rows=BOOSTING.least_rows * _USUAL_CURVATURE, rate=rate)
    return _scores(searcher, recipe, tasks.ADD_TREES)


def _as_answers(searcher: Searcher, scores: np.ndarray) -> np.ndarray:
    if searcher.s.is_regression:
        return scores
    odds = np.exp(scores - scores.max(axis=1, keepdims=True))
    return odds / odds.sum(axis=1, keepdims=True)


def _scores(searcher: Searcher, recipe: Recipe, task: int) -> np.ndarray:
    s = searcher.s
    s.is_boosting, s.n_trees, s.guide_depth = recipe.is_boosting, recipe.n_trees, recipe.depth
    s.n_drawn = min(math.ceil(recipe.row_share * s.n_taught), recipe.most_rows)
    s.n_tried = math.ceil(min(recipe.column_share * s.n_columns, _COLUMNS_FOR_A_ROOT * s.n_columns**0.5))
    s.least_weight = (
        max(recipe.least_rows, 0 if recipe.is_boosting else searcher.weight / _ROWS_FOR_A_LEAF) - 1e-9
    )
    s.rate, s.ridge = recipe.rate, recipe.ridge
    s.n_labelled = 0 if recipe.is_boosting else searcher.goal.n_labelled
    searcher.run(task)
    s.n_labelled = searcher.goal.n_labelled
    return s.scores
