"""From a given tree and a table to a model."""

from typing import Any

import numpy as np

from gaintree.learning.given.growth import Top, positions_below
from gaintree.learning.given.named_columns import with_columns_split
from gaintree.learning.given.pruning import GivenPipeline
from gaintree.learning.learner import learn
from gaintree.model.arrays import Model
from gaintree.model.cut import renumber
from gaintree.model.monotony import cut_to_monotone
from gaintree.model.structure import Structure
from gaintree.settings import Settings
from gaintree.table.table import Table


def learn_given(
    structure: Structure,
    table: Table,
    settings: Settings,
    *,
    validation: Table | None = None,
    folds: Any = None,
    n_jobs: int | None = None,
) -> Model:
    structure = with_columns_split(structure, table, settings)
    if settings.given == "whole":
        return GivenPipeline(structure, table, settings, validation, folds).model()
    top = Top(structure, table, settings)
    subtrees = {
        leaf.node: learn(
            leaf.table, leaf.settings, validation=leaf.validation, folds=leaf.folds, n_jobs=n_jobs
        )
        for leaf in top.open_leaves(validation, folds)
    }
    return _in_order(renumber(top.within_budget(top.joined(subtrees))), top.model)


def _in_order(model: Model, given: Model) -> Model:
    """What was grown is cut to keep the answers monotone, unless that would take a given test too."""
    monotone = cut_to_monotone(model)
    if monotone is model:
        return model
    tests = model.nodes.number[positions_below(given, model)[given.nodes.n_children > 0]]
    keeps_tests = np.isin(tests, monotone.nodes.number[monotone.nodes.n_children > 0]).all()
    return renumber(monotone) if keeps_tests else model
