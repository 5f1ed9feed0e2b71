"""Running C4.5's pessimistic pruning on a grown tree."""

from collections.abc import Iterator
from functools import cache

import numpy as np

from gaintree.learning.grow.draft import Draft
from gaintree.learning.kernels.pruner import LOG_HEAD, added_errors
from gaintree.learning.prune.crew import Crew, Terms
from gaintree.learning.prune.pieces import Piece, take_up, tested_columns
from gaintree.learning.trace.steps import Estimate, PessimisticStep
from gaintree.table.table import Table

_OUTCOMES = ("kept", "leaf", "raised")


@cache
def _limit(confidence: float) -> tuple[float, float]:
    """The confidence in single precision, as release 8 holds it, and its normal deviate."""
    from statistics import NormalDist

    held = max(float(np.float32(confidence)), 1e-38)
    return held, -NormalDist().inv_cdf(held)


def estimate_errors(weight: float, errors: float, confidence: float) -> float:
    """The errors to expect of a leaf that made `errors` among rows of this weight."""
    return errors + added_errors(weight, errors, *_limit(confidence)) if weight > 0 else 0.0


def prune_pessimistically(
    draft: Draft, table: Table, rows: np.ndarray, weights: np.ndarray | None, recording: bool, n_threads: int
) -> tuple[PessimisticStep, ...]:
    """Prune a draft that was grown from these rows. If recording, its nodes must have numbers."""
    terms = Terms(draft.settings, *_limit(draft.settings.confidence), draft.compiled, recording)
    crew = Crew(table, terms, tested_columns(draft.records), 1 if recording else n_threads)
    s = take_up(crew.blank, Piece.whole(draft.records, rows, weights))
    draft.records = s.records()  # So that the first copy is freed, now that it has made a roomier one.
    crew.run(s)
    draft.records = s.records()
    return tuple(_steps(s.log[: s.n_log].tolist(), bool(s.raises)))


def _steps(log: list[float], raises: bool) -> Iterator[PessimisticStep]:
    at = 0
    while at < len(log):
        number, weight, errors, as_leaf, as_tree, as_branch, heaviest, outcome, n_children = log[
            at : at + LOG_HEAD
        ]
        pairs = log[at + LOG_HEAD : (at := at + LOG_HEAD + 2 * int(n_children))]
        node = int(number) - 1
        yield PessimisticStep(
            node,
            Estimate(node, weight, errors, as_leaf),
            tuple(
                (int(child) - 1, estimate) for child, estimate in zip(pairs[::2], pairs[1::2], strict=True)
            ),
            as_tree,
            as_branch if raises else None,
            int(heaviest) - 1,
            _OUTCOMES[int(outcome)],
        )
