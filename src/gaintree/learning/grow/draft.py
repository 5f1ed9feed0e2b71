"""From a grown tree's records to a `Model`."""

import math
from dataclasses import replace

import numpy as np

from gaintree.criteria import scoring_of
from gaintree.learning.kernels.tree_passes import COLLAPSE, LAY_OUT, LIST, RATE, Finisher, finish
from gaintree.model.arrays import Counts, Model, Nodes, Routes, Splits
from gaintree.model.orders import with_cuts_as_sets
from gaintree.model.records import AT_MOST, FIRST_CHILD, FIRST_ROUTE, THRESHOLD, WEIGHT, Records, tree_fields
from gaintree.model.splits import Routing
from gaintree.runtime.threads import share_out
from gaintree.settings import Settings
from gaintree.table.schema import Schema
from gaintree.table.table import Table


class Draft:
    """A tree that is still records, with its root at 0."""

    def __init__(self, records: Records, schema: Schema, settings: Settings, compiled: bool) -> None:
        self.records, self.schema, self.settings, self.compiled = records, schema, settings, compiled
        self.keeps_numbers = False

    def collapse(self) -> None:
        self._run(COLLAPSE)

    def rate(self, alpha: float) -> None:
        """Give each node CART's complexity, in units of risk."""
        self._run(RATE, alpha=alpha)

    def model(self) -> Model:
        """The tree as it stands. Leaves in `fallbacks` where CART's cross-validation sends unplaced rows."""
        s = self._run(LIST, renumbers=not self.keeps_numbers)
        s.node_ints = np.empty((WEIGHT, s.n_listed), np.int64)
        s.node_floats = np.empty((FIRST_CHILD - WEIGHT, s.n_listed))
        s.split_ints = np.empty((THRESHOLD, s.listed_splits), np.int64)
        s.split_floats = np.empty((FIRST_ROUTE - THRESHOLD, s.listed_splits))
        s.count_labels, s.count_weights = np.empty(s.listed_counts, np.int64), np.empty(s.listed_counts)
        s.route_ints = np.empty((2, s.listed_routes), np.int64)
        s.fallbacks = self.fallbacks = np.empty(s.n_listed)
        s.task = LAY_OUT
        finish(s, self.compiled)
        nodes = Nodes(*s.node_ints, *s.node_floats)
        if self.settings.uses_surrogates and scoring_of(self.settings.criterion).impurity.in_bits:
            nodes.improvement[:] *= math.log(2)  # CART counts information in nats.
        counts, splits = Counts(s.count_labels, s.count_weights), Splits(*s.split_ints, *s.split_floats)
        routes, routing = Routes(*s.route_ints), Routing.of(self.settings)
        return with_cuts_as_sets(
            Model(self.schema, self.settings, nodes, counts, splits, routes, routing=routing)
        )

    def _run(self, task: int, **fields: object) -> Finisher:
        n_nodes = len(self.records.nodes)
        s = Finisher(
            **tree_fields(self.records, self.settings, 0),
            **fields,
            task=task,
            order=np.empty(n_nodes, np.int64),
            risks=np.empty(n_nodes),
            sizes=np.empty(n_nodes),
        )
        finish(s, self.compiled)
        return s


def with_seen_thresholds(
    model: Model, table: Table, sample: np.ndarray | None, given_tests: list[int], n_threads: int
) -> Model:
    """Release 8 lowers each midpoint to the greatest training value that is not above it.

    The cuts and tests that the user gave stay as they are.
    """
    thresholds, given = model.splits.threshold.copy(), {column for column, _ in model.settings.cuts}
    is_given = np.isin(model.nodes.number, given_tests).repeat(model.nodes.n_splits) if given_tests else False
    cuts = np.flatnonzero((model.splits.kind == AT_MOST) > is_given)
    columns = model.splits.column[cuts]
    rows = slice(None) if sample is None else np.flatnonzero(sample)

    def lower(column: int) -> None:
        splits = cuts[columns == column]
        thresholds[splits] = table.at_column(column, _seen_values, rows, column, thresholds[splits])

    share_out(lower, list(set(columns.tolist()) - given), n_threads)
    return replace(model, splits=model.splits._replace(threshold=thresholds))


def _seen_values(table: Table, rows: np.ndarray | slice, column: int, thresholds: np.ndarray) -> np.ndarray:
    values = np.sort(table.columns[column][rows])
    seen = values[np.searchsorted(values, thresholds, "right") - 1] + 0.0
    return np.where(np.isfinite(seen), seen, thresholds)
