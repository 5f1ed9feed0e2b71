"""The record of a run of the learner, from which the working is written.

`node` is a position in `Steps.grown`, whose nodes are numbered from 1 in order; the pruned tree keeps
those numbers.
"""

from collections.abc import Mapping, Sequence
from enum import IntEnum
from typing import Any

import numpy as np
from msgspec import Struct, structs

from gaintree.model.arrays import Model
from gaintree.model.splits import Split
from gaintree.model.tallies import SplitScore, Tally


class Standing(IntEnum):
    """How an attribute stood in the comparison at a node."""

    COMPARED = 0
    ONE_VALUE = 1
    """It takes at most one value here, perhaps because a test above has used it."""
    TOO_SMALL = 2
    """Each of its splits leaves too little in the branches."""
    NO_GAIN = 3
    """With textbook off: it gains nothing, or less than C4.5's penalty."""
    BELOW_MEAN = 4
    """Its gain is below the mean, so its ratio is not compared."""
    TOO_WIDE = 5
    """A branch for each of its categories would be more leaves than `max_leaves` allows."""


class ColumnStep(Struct, frozen=True):
    column: int
    standing: Standing
    candidates: Sequence[SplitScore]
    """Every split tried, in order, built on demand: there may be millions. A multiway split has a
    branch for every category of the table, also the empty ones."""
    improvements: np.ndarray
    """For each candidate, the fall in impurity per unit of the node's weight (for entropy, the gain)."""
    thresholds: np.ndarray
    """For each candidate of a number or date; else empty."""
    best: int | None
    """The position of the candidate that stands for the attribute."""
    tied: tuple[int, ...]
    """Other candidates that are as good."""
    merit: float
    """What the learner compared, greatest first: the improvement or the ratio, after any penalty."""
    penalty: float = 0.0
    """Release 8 takes log2(candidates) / weight off the gain of a threshold."""
    many_valued: bool = False
    """Release 8 leaves it out of the mean gain."""
    approximate: bool = False
    """Too many categories to try every subset: only prefixes in principal-component order were tried."""


class NodeStep(Struct, frozen=True):
    node: int
    rows: np.ndarray
    """Positions in the table, rising."""
    weights: np.ndarray
    tally: Tally
    columns: tuple[ColumnStep, ...] = ()
    """Every attribute in order, or none if the node is a leaf before any is scored. With `split_missing`,
    the tests of "is it missing?" follow, one for each attribute with gaps in the table."""
    mean_gain: float | None = None
    """Under `gain_ratio_filtered`."""
    winner: int | None = None
    """The position in `columns` of the learner's own choice."""
    tied: tuple[int, ...] = ()
    """Positions in `columns` that are as good as the winner. `prefer`, then column order, settled it."""
    chosen: SplitScore | None = None
    """The split that was made: the winner's best, unless it was forced."""
    forced: bool = False


class ValidationStep(Struct, frozen=True):
    """The whole tree's result on the validation table, with the node as a leaf and with its split."""

    node: int
    as_leaf: float
    as_split: float
    total: float
    """The validation table's weight."""
    measure: str
    """"right" (the weight classified rightly), "cost" or "squared_error"."""
    kept: bool


class Estimate(Struct, frozen=True):
    """C4.5's pessimistic estimate of the errors among some rows."""

    node: int
    weight: float
    errors: float
    estimate: float


class PessimisticStep(Struct, frozen=True):
    node: int
    as_leaf: Estimate
    children: tuple[tuple[int, float], ...]
    """Each child, and the summed estimate of the leaves now below it."""
    as_tree: float
    as_branch: float | None
    """With the heaviest child's subtree in the node's place; None if raising is off."""
    heaviest: int
    outcome: str
    """"kept", "leaf" or "raised". After raising, the heaviest child is pruned again with the node's rows."""


class Link(Struct, frozen=True):
    """An inner node's strength: g = (risk as a leaf - risk of its subtree) / (leaves - 1)."""

    node: int
    leaf_risk: float
    subtree_risk: float
    n_leaves: int
    """Empty branches do not count."""
    strength: float


class WeakestLinkStep(Struct, frozen=True):
    """One subtree of the sequence, from the grown tree down to the root alone, which has no links."""

    alpha: float
    """The strength at which this subtree was reached, in units of risk. cp = alpha / the root's risk."""
    n_leaves: int
    risk: float
    links: tuple[Link, ...]
    weakest: tuple[int, ...]
    """The nodes that are cut to give the next subtree."""
    validation_loss: float | None
    """Errors, cost or squared error on the validation table, if there is one."""
    chosen: bool


class PenaltyStep(Struct, frozen=True):
    """A node as a leaf, and with what is left of its subtree: the loss of each, and then with penalties."""

    node: int
    leaf_loss: float
    subtree_loss: float
    n_leaves: int
    as_leaf: float
    as_tree: float
    kept: bool


class ChiSquareStep(Struct, frozen=True):
    """The test of a split whose branches are all leaves by now."""

    node: int
    statistic: float
    freedom: int
    critical: float
    p_value: float
    kept: bool


PruningStep = ValidationStep | PessimisticStep | WeakestLinkStep | PenaltyStep | ChiSquareStep
Forced = dict[int, int | Split]
"""By node number: the column whose best split to make, or the split itself."""


class Steps(Struct, frozen=True):
    grown: Model
    """Before collapse and pruning. Under pre-pruning, nothing stands below a refused split's children."""
    model: Model
    nodes: tuple[NodeStep, ...]
    """The first nodes of `grown`, in order, leaves included."""
    collapsed: tuple[int, ...] = ()
    """Nodes that release 8 made leaves before pruning, as their subtrees saved no training errors."""
    pruning: tuple[PruningStep, ...] = ()
    """In the order taken. Under `cv`, the model's complexity table has the cross-validated errors."""


def moved(step: Any, positions: Sequence[int] | Mapping[int, int]) -> Any:
    """A step with each node that it names at its position in another layout of the tree."""
    if isinstance(step, WeakestLinkStep):
        links = tuple(moved(link, positions) for link in step.links)
        return structs.replace(step, links=links, weakest=tuple(positions[node] for node in step.weakest))
    return structs.replace(step, node=positions[step.node])
