"""The working as plain data, for JSON. Numbers are not rounded."""

from typing import Any

import numpy as np
from msgspec import Struct, structs

from gaintree.criteria import IMPURITIES, Impurity
from gaintree.describe.conditions import word_condition
from gaintree.describe.tree_text import leaf_reason
from gaintree.learning.trace.steps import ColumnStep, NodeStep, PruningStep, Steps
from gaintree.model.splits import SplitKind
from gaintree.model.tallies import SplitScore, Tally
from gaintree.reports.solution.accuracy import Check
from gaintree.reports.solution.branching import tied_classes
from gaintree.reports.solution.node_working import best_of, leading_columns
from gaintree.reports.solution.split_working import shown_branches, shown_candidates, split_of
from gaintree.reports.solution.writer import Writer

_NODE_FIELDS = ("node", "heaviest")


def _impurities(writer: Writer) -> list[Impurity]:
    return [impurity for impurity in IMPURITIES if impurity.for_numbers == writer.schema.is_regression]


def tally_data(writer: Writer, tally: Tally) -> dict[str, Any]:
    counts = dict(zip(map(str, writer.schema.target.categories), tally.counts, strict=True))
    return {
        "count": tally.weight,
        **({"mean": tally.mean} if writer.schema.is_regression else {"counts": counts}),
        **{each.of_rows: writer.equations.exact(tally, each.of_rows) for each in _impurities(writer)},
    }


def split_data(writer: Writer, score: SplitScore, *, with_branches: bool = True) -> dict[str, Any]:
    split, schema = split_of(score), writer.schema
    is_cut = split.kind in (SplitKind.AT_MOST, SplitKind.BELOW)
    data: dict[str, Any] = {
        "attribute": schema.columns[split.column].name,
        "test": writer.test(split),
        "threshold": split.threshold if is_cut else None,
        "known_share": score.known_share,
    }
    quantities = [name for impurity in _impurities(writer) for name in (impurity.of_split, impurity.fall)]
    quantities += [] if schema.is_regression else ["joint_entropy", "split_info", "gain_ratio", "accuracy"]
    data |= {quantity: writer.equations.exact(score, quantity) for quantity in quantities}
    if with_branches:
        data["n_branches"] = len(score.branches)
        data["branches"] = [
            {"condition": word_condition(schema, condition, writer.lang), **tally_data(writer, branch)}
            for condition, branch in shown_branches(writer, score)
        ]
    return data


def column_data(writer: Writer, column: ColumnStep) -> dict[str, Any]:
    data = {"attribute": writer.schema.columns[column.column].name, "standing": column.standing.name.lower()}
    if column.best is None:
        return data
    shown = shown_candidates(column, writer.most_lines)
    return (
        data
        | split_data(writer, best_of(column))
        | {
            "penalty": column.penalty,
            "n_candidates": len(column.candidates),
            "candidates": [split_data(writer, column.candidates[at], with_branches=False) for at in shown],
            "tied": [writer.test(split_of(column.candidates[at])) for at in column.tied[: writer.most_lines]],
        }
    )


def node_data(writer: Writer, steps: Steps, step: NodeStep) -> dict[str, Any]:
    model, node = steps.grown, step.node
    is_short = len(step.columns) <= writer.most_lines
    shown = range(len(step.columns)) if is_short else leading_columns(step, writer.most_lines)
    rivals = [step.columns[at] for at in step.tied if at != step.winner]
    return {
        "node": node + 1,
        "parent": int(model.parents[node]) + 1 or None,
        "path": [word_condition(writer.schema, condition, writer.lang) for condition in model.path(node)],
        "rows": _row_numbers(writer, step.rows),
        "weights": step.weights.tolist() if writer.shows_every_row else None,
        **tally_data(writer, step.tally),
        "answer": model.answer(node),
        "answer_tied": len(tied_classes(step.tally)) > 1,
        "attributes": [column_data(writer, step.columns[at]) for at in shown],
        "mean_gain": step.mean_gain,
        "best": None if step.winner is None else writer.test(split_of(best_of(step.columns[step.winner]))),
        "tied": [writer.test(split_of(best_of(column))) for column in rivals],
        "chosen": step.chosen and split_data(writer, step.chosen),
        "forced": step.forced,
        "children": [child + 1 for child in model.children(node)],
        "leaf_reason": leaf_reason(model, node).text(writer.lang) if model.is_leaf(node) else None,
    }


def pruning_data(step: PruningStep) -> dict[str, Any]:
    """The step's own fields, with nodes by number and not by position."""

    def plain(value: Any) -> Any:
        if not isinstance(value, Struct):
            return tuple(map(plain, value)) if isinstance(value, tuple) else value
        fields = structs.asdict(value).items()
        data = {name: each + 1 if name in _NODE_FIELDS else plain(each) for name, each in fields}
        if "children" in data:
            data["children"] = [
                {"node": child + 1, "estimate": estimate} for child, estimate in data["children"]
            ]
        if "weakest" in data:
            data |= {"weakest": [node + 1 for node in data["weakest"]], "links": list(data["links"])}
        return data

    return plain(step)


def check_data(check: Check) -> dict[str, Any]:
    fit = {"right": check.right} if check.squared_error is None else {"squared_error": check.squared_error}
    return {"count": check.weight, **fit, "consistent": not len(check.wrong)}


def _row_numbers(writer: Writer, rows: np.ndarray) -> list[int] | None:
    source = writer.table.source_rows
    return ((rows if source is None else source[rows]) + 1).tolist() if writer.shows_every_row else None
