"""A whole exercise: growing the tree that it asks for, and the working as a document or as data."""

import math
import re
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import replace
from functools import cached_property, partial
from numbers import Integral
from typing import Any, Unpack

import numpy as np
from msgspec import structs

from gaintree.criteria import scoring_of
from gaintree.describe.condition_parser import Parser, one_or_more
from gaintree.describe.explanation import Explanation, Explanations
from gaintree.document.blocks import Block, Document
from gaintree.document.length import check_length
from gaintree.errors import GaintreeError
from gaintree.learning.given.working import work_given
from gaintree.learning.learner import learn_with_steps
from gaintree.learning.problem import Problem
from gaintree.learning.trace.steps import Forced, Steps
from gaintree.model.arrays import Model
from gaintree.options.groups import Row, WorkingOptions
from gaintree.reports.fit.advice import gap_notes
from gaintree.reports.solution import plain_data
from gaintree.reports.solution.accuracy import Check, check
from gaintree.reports.solution.conclusion import (
    check_section,
    classified_section,
    rules_section,
    tree_section,
)
from gaintree.reports.solution.further_questions import Asked, FurtherQuestions
from gaintree.reports.solution.introduction import data_section, method_section, validation_section
from gaintree.reports.solution.node_working import NodeWorking, has_section, n_candidate_lines
from gaintree.reports.solution.pruning_steps import pruning_section
from gaintree.reports.solution.writer import SMALL_TABLE, Writer, checked_count
from gaintree.rules.leaf_rules import leaf_rules
from gaintree.table.read import read_by_schema
from gaintree.table.schema import Column, Schema
from gaintree.table.table import RowNames, Table
from gaintree.text.catalogue import Option, Wording, say
from gaintree.text.numbers import word_whole

MOST_NODES = 2000
_AT_NODE = re.compile(r"\s*(\d{1,9})\s*[:：](.*)", re.DOTALL)


class Exercise:
    def __init__(
        self,
        problem: Problem,
        steps: Steps,
        writer: Writer,
        rows: Sequence[dict[str, Any]],
        further: FurtherQuestions,
    ) -> None:
        self.further = further
        self.problem, self.steps, self.writer, self.rows = problem, steps, writer, rows
        further.read_test(steps)
        self.notes: tuple[Wording, ...] = (*problem.table.notes, *gap_notes(problem.table, problem.settings))
        self.model, self.lang, self.digits = steps.model, writer.lang, writer.numbers.digits
        self.classified: list[Explanation] = [self._explain(cells) for cells in rows]

    def to_dict(self) -> dict[str, Any]:
        writer, steps, model, settings = self.writer, self.steps, self.steps.model, self.problem.settings
        training, validation = self._checks
        return {
            "target": model.schema.target.name,
            **{
                name: getattr(settings, name)
                for name in ("algorithm", "textbook", "criterion", "splits", "prune")
            },
            "notes": [note.text(writer.lang) for note in self.notes],
            "n_nodes": steps.grown.n_nodes,
            "nodes": [plain_data.node_data(writer, steps, step) for step in steps.nodes],
            "collapsed": [node + 1 for node in steps.collapsed],
            "pruning": list(map(plain_data.pruning_data, steps.pruning)),
            "tree": {"n_leaves": model.n_leaves, "depth": model.depth, "nodes": model.nodes.number.tolist()},
            "rules": leaf_rules(model).to_dicts(writer.lang),
            "training": plain_data.check_data(training),
            "validation": validation and plain_data.check_data(validation),
            "classified": [explanation.to_dict(writer.lang) for explanation in self.classified],
            **self.further.to_dict(steps),
        }

    def write(self) -> Document:
        writer, steps = self.writer, self.steps
        check_length(n_candidate_lines(steps, writer.most_lines))
        kind = "regression" if writer.schema.is_regression else "classification"
        algorithm = steps.model.settings.algorithm.upper()
        title = writer.words.text(f"title {kind}", algorithm=algorithm, target=writer.schema.target.name)
        if steps.model.settings.given == "whole":
            title = say("given.title", writer.lang, target=writer.schema.target.name)
        title = self.further.smallest.title if self.further.smallest else title
        if writer.rounds_steps:
            steps = structs.replace(
                steps, grown=self._as_printed(steps.grown), model=self._as_printed(steps.model)
            )
        return writer.document(title, self._blocks(steps), steps.grown)

    def _as_printed(self, model: Model) -> Model:
        """With the scores that the working has, so that the tree's picture agrees with it."""
        equations, quantity = self.writer.equations, scoring_of(model.settings.criterion).score
        steps, scores = {step.node + 1: step for step in self.steps.nodes}, model.nodes.score.copy()
        for node, number in enumerate(model.nodes.number.tolist()):
            if (step := steps.get(number)) and step.chosen:
                for penalty in {0.0, *(column.penalty for column in step.columns)}:
                    exact = equations.exact(step.chosen, quantity, penalty)
                    if math.isclose(model.nodes.score[node], exact, rel_tol=1e-9):
                        scores[node] = equations.value(step.chosen, quantity, penalty)
        return replace(model, nodes=model.nodes._replace(score=scores))

    def _blocks(self, steps: Steps) -> Iterator[Block]:
        writer, model, further = self.writer, steps.model, self.further
        yield data_section(writer, *further.before_table())
        if validation := writer.validation or self.problem.validation:
            yield validation_section(writer, validation)
        yield from [further.smallest.section()] if further.smallest else self._growth(steps)
        yield tree_section(writer, model)
        yield from further.beside_tree(model)
        yield rules_section(writer, model)
        yield from further.after_rules(model)
        if model.settings.given == "whole" and not self.problem.validation:
            yield further.scored(steps, "training")
        else:
            yield check_section(writer, model, *self._checks)
        yield from further.after_check(steps)
        for cells, explanation in zip(self.rows, self.classified, strict=True):
            yield classified_section(writer, model, cells, explanation)

    def _growth(self, steps: Steps) -> Iterator[Block]:
        writer, model = self.writer, steps.model
        yield method_section(writer, steps)
        # Under pre-pruning, the children of a refused split were only tried.
        made = set(model.nodes.number.tolist()) if model.settings.prune == "pre" else None
        for step in steps.nodes:
            if has_section(step) and (made is None or step.node + 1 in made):
                yield NodeWorking(writer, steps, step).section()
        if steps.grown.nodes.n_children[len(steps.nodes) :].any():
            more = min(steps.grown.n_nodes, MOST_NODES, max(10 * len(steps.nodes), 10))
            writer.remark("hint show nodes", more=more)
            yield writer.say("top nodes", shown=len(steps.nodes), all=word_whole(steps.grown.n_nodes))
        yield from filter(None, [pruning_section(writer, steps)])

    @cached_property
    def _checks(self) -> tuple[Check, Check | None]:
        problem, model = self.problem, self.steps.model
        training = check(model, problem.table, problem.n_jobs)
        return training, check(model, problem.validation, problem.n_jobs) if problem.validation else None

    def _explain(self, cells: dict[str, Any]) -> Explanation:
        schema = self.writer.schema
        table = read_by_schema({column.name: cells.get(column.name) for column in schema.columns}, schema)
        return Explanations(self.steps.model, table)[0]


def work_exercise(
    problem: Problem,
    asked: Asked,
    sources: Mapping[str, Any],
    *,
    classify: Row | Sequence[Row] | None = None,
    force: str | Sequence[str] | Mapping[int, str] | None = None,
    brief: bool | None = None,
    show_nodes: int | None = None,
    show_lines: int | None = None,
    **options: Unpack[WorkingOptions],
) -> Exercise:
    """`sources` has what the validation and test tables were read from."""
    table = problem.table
    writer = Writer(table, brief=brief, show_lines=show_lines, **options)
    if problem.validation and problem.validation.n_rows <= writer.most_lines:
        writer.validation = _with_row_names(problem.validation, sources["validation"], writer.identifier)
    if asked.test:
        asked = asked._replace(test=partial(_read_named, asked.test, sources["test"], writer))
    parser = Parser(table.schema.columns, writer.identifier)
    rows = [
        *(
            ({writer.identifier: name} if name and writer.identifier else {}) | _cells(parser, writer, cells)
            for name, cells in table.questions
        ),
        *(_cells(parser, writer, row) for row in one_or_more(classify)),
    ]
    forced = _forced(parser, force)
    usual = max(100 if table.n_rows <= SMALL_TABLE else 3, min(max(forced, default=0), MOST_NODES))
    if forced and problem.given is not None:
        raise GaintreeError("given.not with", option=Option("force"))
    further = FurtherQuestions(writer, problem, asked, bool(forced))
    if further.smallest:
        return Exercise(problem, further.smallest.steps, writer, rows, further)
    work = (
        partial(learn_with_steps, forced=forced)
        if problem.given is None
        else partial(work_given, problem.given)
    )
    steps = work(
        table,
        problem.settings,
        n_recorded=checked_count("show_nodes", show_nodes, usual, 1, MOST_NODES),
        # An unpruned tree is only scored on it.
        validation=None if problem.settings.prune == "none" else problem.validation,
        folds=problem.folds,
        n_jobs=problem.n_jobs,
    )
    return Exercise(problem, steps, writer, rows, further)


def _read_named(read: Callable[[list[int]], Table], source: Any, writer: Writer, needed: list[int]) -> Table:
    table = read(needed)
    return _with_row_names(table, source, writer.identifier) if table.n_rows <= writer.most_lines else table


def _with_row_names(validation: Table, source: Any, identifier: str | None) -> Table:
    """A schema has no identifier column, so it is read apart. Without one, rows go by their positions."""
    if identifier is None:
        return validation
    try:
        names = read_by_schema(source, Schema((Column(identifier, "category"),), validation.schema.target))
    except GaintreeError:
        return validation
    if validation.source_rows is not None:
        names = names.take(validation.source_rows)
    return (
        replace(validation, row_names=RowNames(identifier, names.written[0])) if names.written else validation
    )


def _cells(parser: Parser, writer: Writer, row: Row) -> dict[str, Any]:
    """A row may be copied whole from a table, so its target and identifier are passed over."""
    target, identifier = writer.schema.target.name, writer.identifier
    is_text = isinstance(row, str)
    if isinstance(row, str):
        unused = (Column(name, "category") for name in (target, identifier) if name is not None)
        row = Parser((*parser.columns, *unused)).row(row)
    if not hasattr(row, "items") or any(np.ndim(value) for _, value in row.items()):
        raise GaintreeError("exercise.not a row")
    cells = {
        parser.column_name(str(name)): value
        for name, value in row.items()
        if name not in (target, identifier)
    }
    for name, value in () if is_text else cells.items():
        parser.refuse_near_miss(name, value)
    return cells


def _forced(parser: Parser, force: str | Sequence[str] | Mapping[int, str] | None) -> Forced:
    if isinstance(force, Mapping):
        wishes = list(force.items())
    else:
        matches = [(_AT_NODE.fullmatch(str(text)), text) for text in one_or_more(force)]
        wishes = [(int(match[1]), match[2]) if match else (1, text) for match, text in matches]
    forced: Forced = {}
    for number, text in wishes:
        if not isinstance(number, Integral) or number < 1:
            raise GaintreeError("exercise.no node", number=repr(number))
        if number in forced:
            raise GaintreeError("exercise.two tests", number=number, test=str(text))
        test = parser.test(text)
        forced[int(number)] = test.column if test.operator is None else parser.split(test)
    return forced
