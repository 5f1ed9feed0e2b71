"""What `measure` and `entropy` are asked: choosing the rows, and scoring the splits."""

import math
from collections.abc import Iterable, Sequence
from dataclasses import replace
from typing import Any, Unpack

import numpy as np
from msgspec import structs

from gaintree.describe.condition_parser import Parser, Test, one_or_more
from gaintree.describe.conditions import word_value
from gaintree.errors import GaintreeError
from gaintree.learning.learner import survey
from gaintree.learning.problem import Problem
from gaintree.learning.trace.branch_counts import score_split
from gaintree.learning.trace.steps import NodeStep
from gaintree.model.routing import meets
from gaintree.model.splits import Condition, Split, SplitKind
from gaintree.model.tallies import SplitScore, Tally
from gaintree.options.groups import WorkingOptions
from gaintree.reports.solution.given_counts import read_counts
from gaintree.reports.solution.measurement import Measured, Question
from gaintree.reports.solution.node_working import best_of, scored_columns
from gaintree.reports.solution.phrases import Words
from gaintree.reports.solution.set_comparison import NamedSet, SetComparison
from gaintree.reports.solution.writer import MOST_LINES, Writer
from gaintree.table.schema import MISSING, Column, Schema, choose_language
from gaintree.table.table import Table
from gaintree.text.catalogue import Joined
from gaintree.text.escapes import typed


def measure_table(
    problem: Problem,
    *,
    by: str | Sequence[Any] | None = None,
    where: str | Sequence[Any] | None = None,
    compare: str | Sequence[Any] | None = None,
    base: float | str | None = 2,
    show_lines: int | None = None,
    **options: Unpack[WorkingOptions],
) -> Measured:
    table, schema = problem.table, problem.table.schema
    identifier = table.row_names.name if table.row_names else None
    parser = Parser(schema.columns, identifier)
    tests = [parser.test(given) for given in one_or_more(by)]
    wider = Parser((*schema.columns, schema.target), identifier)
    filters = [test for given in one_or_more(where) for test in wider.conditions(given)]
    sets = [wider.conditions(given) for given in one_or_more(compare)]
    if sets and tests:
        raise GaintreeError("sets.with by")
    assert table.target is not None
    # The target may be in a condition, and a number may be asked to equal a value: each gets a column.
    asked = _with_column(table, schema.target, table.target)
    asked, filters = _spelt_out(asked, filters)
    asked, tests = _spelt_out(asked, tests)
    for at, of_set in enumerate(sets):
        asked, sets[at] = _spelt_out(asked, of_set)
    writer = Writer(asked, show_lines=show_lines, base=_checked_base(base), **options)
    parser = Parser(asked.schema.columns)
    conditions = [parser.condition(test) for test in filters]
    if sets:
        named = [_named_set(writer, conditions + list(map(parser.condition, each))) for each in sets]
        return SetComparison(writer, named, problem.settings.criterion, table.notes)
    rows, weights = _select(writer, conditions)
    step = NodeStep(0, rows, weights, Tally.of_rows(table, rows, weights))
    if not tests or any(test.operator is None for test in tests):
        chosen = replace(table.take(rows), weights=None if (weights == 1).all() else weights)
        step = structs.replace(survey(chosen, problem.settings), rows=rows, weights=weights)
    if tests:
        questions = [_question(writer, parser, step, test) for test in dict.fromkeys(tests)]
    else:
        questions = [Question(best_of(step.columns[at]), step.columns[at]) for at in scored_columns(step)]
    return Measured(writer, step, questions, problem.settings.criterion, bool(tests), conditions, table.notes)


def measure_counts(
    *counts: Any, compare: bool | None = None, base: float | str | None = 2, **options: Unpack[WorkingOptions]
) -> Measured:
    words = Words(choose_language(None, options.get("lang")))
    options["lang"] = words.lang
    groups, prefers_fractions, remark = read_counts(counts, bool(compare))
    classes = Column("y", "category", tuple(words.text("class", n=n + 1) for n in range(len(groups[0]))))
    attribute = Column("a", "category", tuple(range(1, len(groups) + 1)))
    table = Table(Schema((attribute,), classes), (np.empty(0, np.int32),), 0)
    writer = Writer(
        table,
        show_lines=MOST_LINES,
        base=_checked_base(base),
        prefers_fractions=prefers_fractions,
        **options,
    )
    branches = tuple(map(Tally.of_counts, groups))
    if compare:
        names = (words.listed(writer.weight(count) for count in group) for group in groups)
        return SetComparison(writer, list(map(NamedSet, names, branches)), "gain", ())
    step = NodeStep(0, np.empty(0, np.int64), np.empty(0), Tally.joined(branches))
    split = Split(0, SplitKind.MULTIWAY, groups=tuple((code,) for code in range(len(groups))))
    questions = [Question(SplitScore(split, step.tally, branches))] if len(groups) > 1 else []
    return Measured(writer, step, questions, "gain", True, (), [remark] if remark else [])


def _checked_base(base: float | str | None) -> float:
    try:
        value = 2.0 if base is None else math.e if base == "e" else float(base)
    except (TypeError, ValueError):
        value = math.nan
    if not 1.001 <= value <= 1e9:
        raise GaintreeError("exercise.bad base", value=repr(base))
    return value


def _with_column(table: Table, column: Column, cells: np.ndarray) -> Table:
    schema = replace(table.schema, columns=(*table.schema.columns, column))
    return replace(table, schema=schema, columns=(*table.columns, cells))


def _spelt_out(table: Table, tests: Iterable[Test]) -> tuple[Table, list[Test]]:
    """A tree never asks whether a number equals a value, so such a test gets a column of categories."""
    spelt = []
    for test in tests:
        column, cells = table.schema.columns[test.column], table.columns[test.column]
        if column.kind != "category" and test.operator in ("=", "!="):
            codes = np.where(np.isnan(cells), MISSING, cells != np.float64(test.values[0])).astype(np.int32)
            table = _with_column(
                table, Column(column.name, "category", (word_value(column, test.values[0]), "")), codes
            )
            test = Test(len(table.columns) - 1, test.operator, (0,))
        spelt.append(test)
    return table, spelt


def _select(writer: Writer, conditions: Sequence[Condition]) -> tuple[np.ndarray, np.ndarray]:
    """The rows that reach the end of the conditions, and their weights, as at a node of a tree."""
    table = writer.table
    weights = np.ones(table.n_rows) if table.weights is None else table.weights
    for at, condition in enumerate(conditions):
        passing = weights * meets(table, condition)
        if not passing.any():
            asked = Joined(map(writer.condition, conditions[: at + 1]), joint="common.and")
            raise GaintreeError("exercise.no rows", conditions=asked)
        if condition.operator not in ("known", "missing") and not condition.or_missing:
            gaps = weights * meets(table, Condition(condition.column, "missing"))
            passing += gaps * (passing.sum() / (weights - gaps).sum())
        weights = passing
    rows = np.flatnonzero(weights)
    return rows, weights[rows]


def _named_set(writer: Writer, conditions: Sequence[Condition]) -> NamedSet:
    rows, weights = _select(writer, conditions)
    name = Joined(map(writer.condition, conditions), joint="common.and").text(writer.lang)
    return NamedSet(name, Tally.of_rows(writer.table, rows, weights), writer.shown_rows(rows))


def _question(writer: Writer, parser: Parser, step: NodeStep, test: Test) -> Question:
    table, column = writer.table, writer.schema.columns[test.column]
    if test.operator is not None:
        return Question(score_split(table, step.rows, step.weights, parser.split(test)))
    if test.column in scored_columns(step):
        return Question(best_of(step.columns[test.column]), step.columns[test.column])
    if column.kind != "category":
        raise GaintreeError("exercise.no threshold", name=column.name, example=typed(f"{column.name}<=10"))
    split = Split(
        test.column, SplitKind.MULTIWAY, groups=tuple((code,) for code in range(len(column.categories)))
    )
    return Question(score_split(table, step.rows, step.weights, split))
