"""The record of learning from a given tree: its own nodes, and the full working of those that are grown."""

from collections.abc import Iterator
from dataclasses import replace
from typing import Any

import numpy as np
from msgspec import structs

from gaintree.errors import GaintreeError
from gaintree.learning.given.growth import OpenLeaf, Top, positions_below
from gaintree.learning.given.named_columns import with_columns_split
from gaintree.learning.given.pruning import GivenPipeline
from gaintree.learning.grow.coordinator import Coordinator
from gaintree.learning.learner import check_has_working, learn_with_steps, renumbered
from gaintree.learning.pipeline import Notebook
from gaintree.learning.prune.validation import row_weights, validation_loss
from gaintree.learning.trace.branch_counts import score_split
from gaintree.learning.trace.steps import NodeStep, PessimisticStep, PruningStep, Steps, ValidationStep, moved
from gaintree.model.arrays import Model
from gaintree.model.build import arrivals
from gaintree.model.splits import SplitKind
from gaintree.model.structure import Structure, structure_of
from gaintree.settings import Settings
from gaintree.table.table import Table
from gaintree.text.catalogue import Option


def work_given(
    structure: Structure,
    table: Table,
    settings: Settings,
    *,
    n_recorded: int,
    validation: Table | None,
    folds: Any,
    n_jobs: int | None,
) -> Steps:
    check_has_working(settings)
    structure = with_columns_split(structure, table, settings)
    if settings.given == "whole":
        pipeline = GivenPipeline(structure, table, settings, validation, folds)
        notebook = pipeline.notebook = Notebook(n_recorded, [])
        model = pipeline.run(Coordinator(pipeline.team, pipeline.growth()))
        grown = notebook.grown or model
        nodes = tuple(
            structs.replace(step, node=int(grown.nodes.number[step.node]) - 1)
            for step in _given(grown, table)
        )
        steps = Steps(_worked(grown), _worked(model), nodes[:n_recorded], (), notebook.pruning)
        return renumbered(steps) if settings.prune == "pre" else steps
    if settings.prune in ("cv", "cost_complexity"):
        raise GaintreeError("given.no working", option=Option("prune", settings.prune))
    top = Top(structure, table, settings)
    parts = [(leaf, _grown_from(leaf, n_recorded, n_jobs)) for leaf in top.open_leaves(validation, folds)]
    steps = _joined(top, parts, validation)
    return structs.replace(
        steps, grown=_worked(steps.grown), model=_worked(steps.model), nodes=steps.nodes[:n_recorded]
    )


def _worked(model: Model) -> Model:
    return replace(model, is_worked=True)


def _grown_from(leaf: OpenLeaf, n_recorded: int, n_jobs: int | None) -> Steps:
    return learn_with_steps(
        leaf.table, leaf.settings, n_recorded=n_recorded, validation=leaf.validation, n_jobs=n_jobs
    )


def _given(model: Model, table: Table) -> Iterator[NodeStep]:
    """Nothing is compared at a given node."""
    for node, arrival in enumerate(arrivals(structure_of(model), table, model.routing)):
        order = np.argsort(arrival.rows)
        rows = arrival.rows[order]
        weights = np.ones(len(rows)) if arrival.weights is None else arrival.weights[order]
        step = NodeStep(node, rows, weights, arrival.tally)
        if not model.is_leaf(node):
            split = model.split(node)
            if split.kind == SplitKind.MULTIWAY:
                split = replace(split, groups=tuple((code,) for code in range(model.n_branches[node])))
            step = structs.replace(step, chosen=score_split(table, rows, weights, split), forced=True)
        yield step


def _joined(top: Top, parts: list[tuple[OpenLeaf, Steps]], validation: Table | None) -> Steps:
    grown = top.joined({leaf.node: steps.grown for leaf, steps in parts})
    model = top.joined({leaf.node: steps.model for leaf, steps in parts})
    in_grown, in_model = (positions_below(top.model, each) for each in (grown, model))
    nodes = {
        int(in_grown[step.node]): moved(step, in_grown.tolist()) for step in _given(top.model, top.table)
    }
    # The pruned tree keeps the numbers of the grown one. Nodes that raising made come after them.
    numbers = np.zeros(model.n_nodes, np.int64)
    numbers[in_model] = in_grown + 1
    collapsed, pruning = list[int](), list[PruningStep]()
    for leaf, steps in parts:
        places = positions_below(steps.grown, grown, in_grown[leaf.node]).tolist()
        n_new = max(int(steps.model.nodes.number.max()) - len(places), 0)
        first_new = max(int(numbers.max()), grown.n_nodes)
        places += range(first_new, first_new + n_new)
        own_numbers = np.array(places)[steps.model.nodes.number - 1] + 1
        numbers[positions_below(steps.model, model, in_model[leaf.node])] = own_numbers
        nodes |= {
            places[step.node]: structs.replace(moved(step, places), rows=leaf.rows[step.rows])
            for step in steps.nodes
        }
        collapsed += [places[node] for node in steps.collapsed]
        pruning += [_moved_pruning(step, places) for step in steps.pruning]
    if validation is not None:
        pruning = _of_whole_tree(pruning, model, validation)
    model = top.within_budget(replace(model, nodes=model.nodes._replace(number=numbers)))
    return Steps(grown, model, tuple(nodes[node] for node in sorted(nodes)), tuple(collapsed), tuple(pruning))


def _moved_pruning(step: PruningStep, places: list[int]) -> PruningStep:
    if not isinstance(step, PessimisticStep):
        return moved(step, places)
    # A pruned subtree may have nodes that raising made and a later step removed.
    children = tuple((places[child] if child < len(places) else child, sum) for child, sum in step.children)
    return structs.replace(
        moved(step, places),
        as_leaf=moved(step.as_leaf, places),
        children=children,
        heaviest=places[step.heaviest],
    )


def _of_whole_tree(steps: list[PruningStep], model: Model, validation: Table) -> list[PruningStep]:
    """Each subtree was judged on its own rows. Working back from the final result gives the whole tree's."""
    total, loss = float(row_weights(validation).sum()), validation_loss(model, validation)
    whole: list[PruningStep] = []
    result = None
    for step in reversed(steps):
        assert isinstance(step, ValidationStep)
        if result is None:
            result = total - loss if step.measure == "right" else loss
        others = result - (step.as_split if step.kept else step.as_leaf)
        whole.append(
            structs.replace(step, as_leaf=step.as_leaf + others, as_split=step.as_split + others, total=total)
        )
        result = others + (step.as_leaf if model.settings.prune == "pre" else step.as_split)
    return whole[::-1]
