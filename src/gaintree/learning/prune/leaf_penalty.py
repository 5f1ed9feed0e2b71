"""Pruning by a penalty for each leaf: the subtree whose loss plus penalties is least.

With errors as the loss, that sum over the number of rows is Tan's pessimistic estimate. With each leaf's
entropy times its rows, it is Li Hang's loss function. Empty branches are leaves, as they are in `n_leaves`.
"""

from typing import NamedTuple

import numpy as np

from gaintree.learning.trace.steps import PenaltyStep
from gaintree.model.arrays import Model
from gaintree.model.cut import cut

USUAL_PENALTY = 0.5
_TOLERANCE = 1e-12


class Penalised(NamedTuple):
    """A whole tree's loss, and what it comes to with the penalties."""

    loss: float
    n_leaves: int
    total: float
    per_row: float


def penalty_of(model: Model) -> float:
    penalty = model.settings.leaf_penalty
    return USUAL_PENALTY if penalty is None else penalty


def losses_as_leaves(model: Model) -> np.ndarray:
    """For each node, its loss if it were a leaf."""
    if model.settings.loss != "entropy":
        return model.nodes.risk
    owner, counts = np.arange(model.n_nodes).repeat(model.nodes.n_counts), model.counts.weight
    return np.bincount(owner, counts * np.log2(model.nodes.weight[owner] / counts), model.n_nodes)


def penalised(model: Model) -> Penalised:
    loss = float(losses_as_leaves(model)[model.nodes.n_children == 0].sum())
    total = loss + penalty_of(model) * model.n_leaves
    return Penalised(loss, model.n_leaves, total, total / float(model.nodes.weight[0]))


def prune_by_penalty(model: Model, recording: bool) -> tuple[Model, tuple[PenaltyStep, ...]]:
    return least_penalised(model, losses_as_leaves(model), penalty_of(model), recording)


def least_penalised(
    model: Model, own: np.ndarray, penalty: float, recording: bool = False
) -> tuple[Model, tuple[PenaltyStep, ...]]:
    """From the deepest node up, a subtree gives way to a leaf that costs no more. `own` has its loss."""
    is_leaf = model.nodes.n_children == 0
    below, n_leaves = np.zeros(model.n_nodes), model.n_branches - model.nodes.n_children
    is_cut, steps = np.zeros(model.n_nodes, bool), list[PenaltyStep]()
    for depth in range(model.depth, -1, -1):
        nodes = np.arange(model.levels[depth], model.levels[depth + 1])
        as_leaf, as_tree = own[nodes] + penalty, below[nodes] + penalty * n_leaves[nodes]
        ends = is_cut[nodes] = is_leaf[nodes] | (as_leaf <= as_tree * (1 + _TOLERANCE))
        if recording:
            steps += [
                PenaltyStep(at, own.item(at), below.item(at), n_leaves.item(at), leaf, tree, not is_cut[at])
                for at, leaf, tree in zip(nodes.tolist(), as_leaf.tolist(), as_tree.tolist(), strict=True)
                if not is_leaf[at]
            ]
        if depth:
            np.add.at(below, model.parents[nodes], np.where(ends, own[nodes], below[nodes]))
            np.add.at(n_leaves, model.parents[nodes], np.where(ends, 1, n_leaves[nodes]))
    return cut(model, np.flatnonzero(is_cut)), tuple(steps)
