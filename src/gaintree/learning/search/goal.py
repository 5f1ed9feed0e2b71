"""What every search of one table shares: its coded rows, its targets, and the constraints."""

from typing import NamedTuple

import numpy as np

from gaintree.learning.search.bins import Binned
from gaintree.learning.search.search_tasks import kernel_for
from gaintree.settings import Settings
from gaintree.table.table import Table

_DEEPEST = 100
_WORK_FOR_A_CELL = 500
"""In the grower's units. Every cell is read by hundreds of trees, and again in each new row."""


class Scale(NamedTuple):
    """How a numeric target is brought to mean 0 and variance 1, in steps that cannot overflow."""

    largest: float
    mean: float
    spread: float

    @staticmethod
    def of(targets: np.ndarray, weights: np.ndarray) -> "Scale":
        largest = float(np.abs(targets).max()) or 1.0
        mean = float(np.average(targets / largest, weights=weights))
        spread = float(np.sqrt(np.average((targets / largest - mean) ** 2, weights=weights)))
        return Scale(largest, mean, spread or 1.0)

    def applied(self, targets: np.ndarray) -> np.ndarray:
        return (targets / self.largest - self.mean) / self.spread


class Goal:
    def __init__(self, sample: Table, settings: Settings, least_share: float) -> None:
        """`least_share` is `min_leaf` as a share of the table's weight."""
        assert sample.target is not None and sample.weights is not None
        self.sample, self.settings, self.least_share = sample, settings, least_share
        self.is_regression = sample.schema.is_regression
        self.scale = Scale.of(sample.target, sample.weights) if self.is_regression else None
        self.width = 2 if self.is_regression else len(sample.schema.target.categories)
        self.truths = self._truths_of(sample.target)
        self.labels = None if self.is_regression else sample.target.astype(np.int64)
        self.n_labelled = sample.n_rows if self.width > 2 else 0
        self.binned = Binned(sample)
        self.max_depth = _DEEPEST if settings.max_depth is None else min(settings.max_depth, _DEEPEST)
        self.kernel = kernel_for(bool(settings.monotone))
        self.compiled = self.kernel.pays_to_compile(self.binned.codes.size * _WORK_FOR_A_CELL)

    def losses(self, prices: np.ndarray, leaves: np.ndarray | int, targets: np.ndarray) -> np.ndarray:
        """Of rows with a weight of 1 in these leaves. For numbers, less the squared targets."""
        if self.scale is not None:
            return prices[leaves, 0] + prices[leaves, 1] * self.scale.applied(targets)
        return prices[leaves, 0] + prices[leaves, targets] * (targets > 0)

    def _truths_of(self, targets: np.ndarray) -> np.ndarray:
        """The amounts of rows with these targets and a weight of 1."""
        truths = np.zeros((len(targets), self.width))
        if self.scale is None:
            truths[np.arange(len(targets)), targets] = 1.0
        else:
            truths[:, 1] = self.scale.applied(targets)
        truths[:, 0] = 1.0
        return truths


def by_class(amounts: np.ndarray) -> np.ndarray:
    """Amounts with the first class's own part in the place of the whole weight."""
    parts = amounts.copy()
    parts[..., 0] = np.maximum(amounts[..., 0] - amounts[..., 1:].sum(axis=-1), 0.0)
    return parts
