"""Ordered categories. A learner cuts their codes as numbers, and the model holds each cut as two sets."""

from dataclasses import replace

import numpy as np

from gaintree.model.arrays import Model, Routes, starts
from gaintree.model.splits import Split, SplitKind
from gaintree.settings import Settings
from gaintree.table.schema import Column, Schema
from gaintree.table.table import Table


def is_cut_in_order(column: Column, settings: Settings) -> bool:
    """A multiway split has a branch for each category, whatever their order."""
    return column.is_ordered and settings.splits != "multiway"


def as_ranks(table: Table) -> Table:
    """With each ordered column as the numbers of its codes."""
    for at, column in enumerate(table.schema.columns):
        if column.is_ordered:
            table = table.recoded(at, Column(column.name, "number"), _ranks)
    return table


def _ranks(codes: np.ndarray) -> np.ndarray:
    return np.where(codes < 0, np.nan, codes)


def as_sets(split: Split, schema: Schema) -> Split:
    """A cut of an ordered column's codes, as the categories on each side. Any other split stays as it is."""
    n_categories = len(schema.columns[split.column].categories)
    if split.kind > SplitKind.BELOW or not n_categories:
        return split
    n_low = int(_n_low(split.kind, split.threshold))
    return Split(
        split.column, SplitKind.SUBSET, groups=(tuple(range(n_low)), tuple(range(n_low, n_categories)))
    )


def with_cuts_as_sets(model: Model) -> Model:
    """The same for every split and surrogate. A value that has no place in the order goes as a gap does."""
    splits, columns = model.splits, model.schema.columns
    if not any(column.is_ordered for column in columns):
        return model
    sizes = np.array([len(column.categories) for column in columns], np.int64)[splits.column]
    is_cut = (splits.kind <= SplitKind.BELOW) & (sizes > 0)
    n_routes = np.where(is_cut, sizes, splits.n_routes)
    owner = np.arange(len(n_routes)).repeat(n_routes)
    category = np.arange(len(owner)) - starts(n_routes)[owner]
    branch = (category >= _n_low(splits.kind, splits.threshold)[owner]) ^ splits.reverse[owner]
    category[~is_cut[owner]], branch[~is_cut[owner]] = model.routes
    splits = splits._replace(
        kind=np.where(is_cut, int(SplitKind.SUBSET), splits.kind),
        reverse=splits.reverse * ~is_cut,
        threshold=np.where(is_cut, 0.0, splits.threshold),
        n_routes=n_routes,
    )
    sides = model.sides
    sides = sides._replace(other=np.where(is_cut[: len(sides.gap)], sides.gap, sides.other))
    return replace(model, splits=splits, routes=Routes(category, branch), sides=sides)


def _n_low(kind: np.ndarray | int, threshold: np.ndarray | float) -> np.ndarray:
    return np.where(kind == SplitKind.BELOW, np.ceil(threshold), np.floor(threshold) + 1)
