"""Cross-validating every size of tree, and choosing one."""

from collections.abc import Generator
from typing import NamedTuple

import numpy as np

from gaintree.learning.folds import Fold, group_codes
from gaintree.learning.prune.leaf_penalty import least_penalised
from gaintree.learning.search.goal import Goal
from gaintree.learning.search.guide import consult_guide, count_new_rows, share_of_new_rows
from gaintree.learning.search.node_losses import node_losses
from gaintree.learning.search.searcher import WIDE, Leaves, NewRows, Searcher
from gaintree.model.arrays import Model
from gaintree.model.cut import renumber

USUAL_BUDGET, LEAVES_FOR_A_CLASS = 32, 4
PRICE_OF_SIZE = 0.026
"""To have 2.7 times the leaves, a tree must save this share of the `_stake`."""
CLEAR_LEAD = 1.25
"""By how many standard errors a tree must beat a single leaf."""
CLEAR_SIGNAL = 3.0
"""Or by how many the guide's answers must go with the targets. It finds a faint signal the more surely."""
_FIRST_STEADIED = 8
"""Below this size, one leaf more or less makes another tree altogether."""
_USUALLY_EXPLAINED = 0.6
"""A fold may not learn how good its guide is, as that would take its held-out rows."""


class Trial(NamedTuple):
    """One fold: what was learnt from its training side, and how that did on the rest."""

    new: NewRows
    held: np.ndarray
    """The rows held out."""
    weights: np.ndarray
    trees: list[Leaves]
    """For each size."""
    losses: np.ndarray
    """For each size and each held-out row."""
    guide: np.ndarray
    """Its answer for each held-out row, as amounts."""
    has_opening: bool


def usual_budget(n_classes: int) -> int:
    return max(USUAL_BUDGET, LEAVES_FOR_A_CLASS * n_classes)


def sizes_to_try(budget: int, n_rows: int) -> list[int]:
    """Every size up to 8, then four to each doubling, and two past the budget to show what it costs."""
    budget = min(budget, n_rows)
    sizes, size = [], 1
    while size < budget:
        sizes.append(size)
        size += max(1, 1 << size.bit_length() >> 3)
    return sorted({*sizes, budget, budget + (budget + 1) // 2, 2 * budget})


def try_fold(goal: Goal, fold: Fold, sizes: list[int], seed: int) -> Generator[None, None, Trial]:
    """Nothing here, the guide included, sees the targets of the rows that are held out.

    It yields halfway, where its thread may turn to another fold.
    """
    shape = count_new_rows(goal, int(np.count_nonzero(fold.training))), len(goal.binned.n_codes)
    searcher = Searcher(goal, goal.binned, fold.training, np.empty(shape, np.uint8), sizes[-1], seed)
    searcher.find_opening()
    held = np.flatnonzero(fold.held_out)
    new, answers = consult_guide(searcher, held)
    yield
    searcher.shortlist_columns(max(WIDE, sizes[-1] // 2))
    searcher.take_in(new, share_of_new_rows(goal, _USUALLY_EXPLAINED))
    assert goal.sample.target is not None
    trees, targets = searcher.descend(sizes, held), goal.sample.target[held]
    losses = np.array([goal.losses(tree.prices, tree.of_held, targets) for tree in trees])
    if goal.is_regression:
        losses += goal.truths[held, 1] ** 2
    else:
        # No size is better than another at a class that none of them has seen.
        losses *= np.isin(targets, goal.sample.target[searcher.s.taught])
    return Trial(new, held, fold.held_out[held], trees, losses, answers, bool(searcher.s.has_opening))


def choose_size(goal: Goal, trials: list[Trial], sizes: list[int]) -> int:
    """The position of the size whose held-out loss is least, once it has paid for its leaves."""
    if not trials or goal.settings.prune == "none":
        return len(sizes) - 1
    losses = np.concatenate([trial.losses[: len(sizes)] for trial in trials], axis=1)
    weights = np.concatenate([trial.weights for trial in trials])
    weights /= weights.sum()
    means = np.einsum("zr,r->z", losses, weights)
    # A size counts as the median of itself and its neighbours, as one lucky size proves little.
    steady = means.copy()
    steady[1:-1] = np.median([means[:-2], means[1:-1], means[2:]], axis=0)
    steady = np.where(np.array(sizes) < _FIRST_STEADIED, means, steady)
    best = int(np.argmin(steady + PRICE_OF_SIZE * _stake(means[0], means.min()) * np.log(sizes)))
    saving = means[0] - means[best]
    # A class of one row cannot be both learnt and held out, so a saving of less than a row proves nothing.
    if saving <= 1 / len(weights):
        return 0
    error = standard_error(goal, trials, losses[0] - losses[best], weights)
    return best if saving > CLEAR_LEAD * error or _guide_sees_signal(goal, trials, weights) else 0


def _guide_sees_signal(goal: Goal, trials: list[Trial], shares: np.ndarray) -> bool:
    truths = goal.truths[np.concatenate([trial.held for trial in trials])]
    usual = np.einsum("rs,r->s", truths, shares)
    answers = np.concatenate([trial.guide for trial in trials])
    products = np.einsum("rs,rs->r", answers - usual, truths - usual)
    return (shares * products).sum() > CLEAR_SIGNAL * standard_error(goal, trials, products, shares)


def without_idle_leaves(model: Model) -> Model:
    """Cut those that do not earn their price even on the rows that they were fitted to.

    The new rows may have paid for them, or a threshold that has since moved.
    """
    losses = node_losses(model)
    price = PRICE_OF_SIZE * _stake(losses[0], losses[model.nodes.n_children == 0].sum()) / model.n_leaves
    return renumber(least_penalised(model, losses, price)[0])


def _stake(whole: float, least: float) -> float:
    """Between the whole loss and the part that trees can save, so that a faint signal can buy leaves."""
    return float(np.sqrt(max(whole, 0.0)) * np.sqrt(max(whole - least, 0.0)))


def explained_by_guide(goal: Goal, trials: list[Trial]) -> float:
    """The share of the held-out squared error that the guide saves."""
    truths = goal.truths[np.concatenate([trial.held for trial in trials])]
    weights = np.concatenate([trial.weights for trial in trials])
    guesses = np.concatenate([trial.guide for trial in trials]), np.average(truths, axis=0, weights=weights)
    guided, blind = (np.einsum("rs,r->", (truths - guess) ** 2, weights) for guess in guesses)
    return float(1 - guided / blind) if blind else 0.0


def standard_error(goal: Goal, trials: list[Trial], values: np.ndarray, shares: np.ndarray) -> float:
    """Of the mean of a value for each held-out row. The rows of a group are one witness, not many."""
    deviations = shares * (values - (shares * values).sum())
    if goal.sample.groups is not None:
        held = np.concatenate([trial.held for trial in trials])
        deviations = np.bincount(group_codes(goal.sample.groups[held]), deviations)
    return float(np.sqrt((deviations * deviations).sum()))
