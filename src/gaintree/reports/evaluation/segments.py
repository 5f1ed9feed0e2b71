"""Each leaf as a segment of the rows, with its rate on rows that had no say in it.

With a test table that is a count. Under cross-validation there is nothing to count: the final tree's leaves
were chosen on every row, and each fold's tree has other leaves. So leaves are matched by rank. Line up the
training rows of a tree from its riskiest leaf to its safest; each leaf then covers a stretch, such as that
from 5% to 12%. A final leaf is given the held-out rows of the folds' leaves that cover the same stretch. No
row's own outcome helps to place it, so on coin tosses every stretch has the average rate.
"""

from collections.abc import Iterator, Sequence
from functools import cached_property
from typing import Any, NamedTuple

import numpy as np

from gaintree.model.arrays import Model
from gaintree.reports.evaluation.intervals import Z_95, interval
from gaintree.reports.evaluation.leaves import AMOUNT, ROWS, WEIGHT, Landing

MOST_CLASSES = 200
"""With more, and no event, there are no segments: each class takes a pass over the rows."""
_THINNEST = 1e-9
"""The stretch of a place that no training row reached, so that its held-out rows still count."""
_Z_OF_A_WINNER = 3.5
"""95% for the best of a hundred tries, as the test that made a leaf was."""


class Measures(NamedTuple):
    """For one class, or the number. Each array has a line for each place, and can be summed over places."""

    held_out: np.ndarray
    """The sums of `leaves.py`."""
    amounts: np.ndarray
    """The place's own weight times its held-out rate."""
    overall: float
    """The rate of all held-out rows."""


class Segmentation:
    """`own` has the rows that are reported, in the final leaves. They are counted unless there are `folds`.

    The rate is that of `event` or, with none, of each leaf's own class; in regression it is the mean.
    """

    def __init__(self, own: Landing, event: int | None, folds: Sequence[Landing] = ()) -> None:
        self.own, self.leaves, self.event, self.folds = own, own.leaves, event, folds
        self.schema = self.leaves.fitted.schema
        self.is_by_class = event is None and not self.schema.is_regression
        self.rows, self.weights = own.total(own.rows), own.total(own.weights)
        self.places = np.flatnonzero((self.weights > 0) | (self.leaves.weights > 0))
        """Those that any row reached, in training or here."""
        if self.is_by_class and len(self.schema.target.categories) > MOST_CLASSES:
            self.places = self.places[:0]
        # Sums of squares keep their digits only if the numbers are near 0.
        self.centre = float(self.leaves.answers[0]) if self.schema.is_regression else 0.0
        self.has_shares = not self.schema.is_regression or bool(
            own.target is not None and own.target.min() >= 0 and own.target.max() > 0
        )
        """Lift and capture mean nothing for a number that can be negative."""
        self._measures: dict[int | None, Measures] = {}

    def to_dicts(
        self, lang: str, *, tops: np.ndarray | None = None, most: int | None = None, limit: int | None = None
    ) -> list[dict[str, Any]]:
        """Highest training rate first, and class by class if there is no event. `limit` keeps the first few.

        `tops` joins places: it gives each the node that stands for it. `most` shortens sets in the rules.
        """
        tops = np.arange(len(self.rows)) if tops is None else tops
        shown = np.unique(tops[self.places])
        found: list[tuple[int, dict[str, Any]]] = []
        for code in self.codes(shown):
            own = shown[self.leaves.answers[shown] == code] if self.is_by_class else shown
            order = self.leaves.ranking(code)
            order = order[np.isin(order, own)][: None if limit is None else limit - len(found)]
            found += (
                zip(order.tolist(), self._described(code, order, tops), strict=True) if len(order) else ()
            )
        rules = self.leaves.rules([place for place, _ in found], lang, most) if found else []
        return [{"rule": rule, **segment} for rule, (_, segment) in zip(rules, found, strict=True)]

    def codes(self, places: np.ndarray) -> list[int | None]:
        """Whose rates these places are shown by. Classes come largest first."""
        if not self.is_by_class:
            return [self.event]
        answers = self.leaves.answers[places].astype(np.int64)
        sizes = np.bincount(self.leaves.answers.astype(np.int64), self.leaves.weights)
        return sorted(set(answers.tolist()), key=lambda code: (-sizes[code], code))

    def gains(self, code: int | None) -> tuple[np.ndarray, np.ndarray]:
        """Down the ranking, the share of the rows so far and of the amount; or their mean, without shares."""
        order = self.leaves.ranking(code)
        order = order[self.weights[order] > 0]
        weights, amounts = self.weights[order].cumsum(), self.measures(code).amounts[order].cumsum()
        if not self.has_shares:
            return weights / weights[-1], amounts / weights
        return np.append(0.0, weights / weights[-1]), np.append(0.0, amounts / (amounts[-1] or 1.0))

    def measures(self, code: int | None) -> Measures:
        if self.own.target is None:
            nothing = np.zeros(len(self.rows))
            return Measures(np.zeros((len(nothing), 6)), nothing, 0.0)
        if code not in self._measures:
            held_out = self._matched(code) if self.folds else self.own.sums(code, self.centre)
            overall = self.centre + float(held_out[:, AMOUNT].sum() / held_out[:, WEIGHT].sum())
            is_reached = held_out[:, WEIGHT] > 0
            rates = self.centre + held_out[:, AMOUNT] / np.where(is_reached, held_out[:, WEIGHT], 1.0)
            amounts = self.weights * np.where(is_reached, rates, overall)
            self._measures[code] = Measures(held_out, amounts, overall)
        return self._measures[code]

    def _matched(self, code: int | None) -> np.ndarray:
        """For each place, the held-out sums of its stretch."""
        order = self.leaves.ranking(code)
        bounds, sums = _stretches(self.weights[order], 0.0), np.zeros((len(order), 6))
        for fold in self.folds:
            ranked = fold.leaves.ranking(code)
            running = np.vstack([np.zeros(6), fold.sums(code, self.centre)[ranked].cumsum(axis=0)])
            # A leaf that lies across a bound gives each side its part.
            ends = _stretches(fold.leaves.weights[ranked], _THINNEST)
            sums[order] += np.diff([np.interp(bounds, ends, column) for column in running.T]).T
        return sums

    def _described(self, code: int | None, order: np.ndarray, tops: np.ndarray) -> Iterator[dict[str, Any]]:
        def joined(values: np.ndarray) -> np.ndarray:
            totals = np.zeros_like(values)
            np.add.at(totals, tops, values)
            return totals[order]

        measures, leaves = self.measures(code), self.leaves
        rows, weights, trained = joined(self.rows), joined(self.weights), joined(leaves.weights)
        held_out, amounts = joined(measures.held_out), joined(measures.amounts)
        counted = joined(self.own.sums(code, self.centre)) if self.folds else held_out
        whole, training_rates = float(measures.amounts.sum()), leaves.rates(code)[order]
        captures = amounts.cumsum() / whole if self.has_shares and whole > 0 else None
        shares, training_shares = weights / self.weights.sum(), trained / leaves.weights.sum()
        for at, place in enumerate(order.tolist()):
            rate = low = high = None
            if weights[at] > 0 and held_out[at, ROWS] > 0 and held_out[at, WEIGHT] > 0:
                rate = float(amounts[at] / weights[at])
                low, high = self._bounds(rate, held_out[at], counted[at])
            has_lift = rate is not None and captures is not None
            yield {
                "node": int(leaves.numbers[place]),
                "class": None if code is None else self.schema.target.categories[code],
                "rows": int(rows[at]) if rows[at] % 1 == 0 else float(rows[at]),
                "share": float(shares[at]),
                "rate": rate,
                "low": low,
                "high": high,
                "lift": (rate or 0.0) / measures.overall if has_lift else None,
                "capture": None if captures is None else min(float(captures[at]), 1.0),
                "training_share": float(training_shares[at]),
                "training_rate": float(training_rates[at]) if trained[at] else None,
            }

    def _bounds(
        self, rate: float, sums: np.ndarray, counted: np.ndarray
    ) -> tuple[float | None, float | None]:
        """The matched leaves are not quite this one, and its own count flatters it. Either may be the further
        out, so the interval takes in both. Chance in its rows and in theirs doubles the matched variance."""
        is_rate = not self.schema.is_regression
        found = interval(sums, is_rate=is_rate, z=Z_95 * (2**0.5 if self.folds else 1))
        if found is None:
            return None, None
        if not self.folds:
            return min(self.centre + found[0], rate), max(self.centre + found[1], rate)
        ends = [*found, *(interval(counted, is_rate=is_rate, z=self._own_z) or ())]
        lowest, highest = self._range
        low, high = max(self.centre + min(ends), lowest), min(self.centre + max(ends), highest)
        return min(low, rate), max(high, rate)

    @cached_property
    def _own_z(self) -> float:
        """Where held-out rows chose the tree's size, a leaf that owed its place to luck is already gone."""
        fitted = self.leaves.fitted
        if not isinstance(fitted, Model) or fitted.settings.prune == "none":
            return _Z_OF_A_WINNER
        is_validated = fitted.settings.prune == "cv" or fitted.settings.algorithm == "compact"
        return Z_95 if is_validated else _Z_OF_A_WINNER

    @cached_property
    def _range(self) -> tuple[float, float]:
        """Student's interval for two or three rows reaches far past any value that was seen."""
        target = self.own.target
        if target is None or not self.schema.is_regression:
            return 0.0, 1.0
        return float(target.min()), float(target.max())


def _stretches(weights: np.ndarray, thinnest: float) -> np.ndarray:
    """Where each of these begins, and the last one ends, between 0 and 1."""
    ends = np.append(0.0, np.maximum(weights / weights.sum(), thinnest).cumsum())
    return ends / ends[-1]
