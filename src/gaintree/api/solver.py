"""`solve`: a whole exercise, worked."""

from functools import cached_property, partial
from typing import Any, Unpack

from msgspec import structs

from gaintree.api.answer import Answer
from gaintree.api.output_formats import OF_A_SOLUTION, Kind
from gaintree.api.public_calls import public
from gaintree.api.tree import Tree
from gaintree.document.blocks import Document
from gaintree.document.practice import Practice
from gaintree.errors import GaintreeError
from gaintree.learning.problem import Request, prepare
from gaintree.options.checks import among, checked
from gaintree.options.groups import ExerciseOptions, FurtherOptions, SolveOptions, TrainOptions
from gaintree.reports.solution.books import as_in_book
from gaintree.reports.solution.exercise import Exercise, work_exercise
from gaintree.reports.solution.further_questions import Asked
from gaintree.reports.solution.truth_table import truth_table
from gaintree.runtime.files import PathLike

_BESIDE = ("validation", "test", "tree")
"""The options that may name a file to read."""


class Solution(Answer):
    """A worked exercise. Print it, `save` it, or leave it as the last value of a notebook's cell."""

    def __init__(self, exercise: Exercise, sources: tuple[object, ...]) -> None:
        self._exercise, self.lang, self.sources = exercise, exercise.lang, sources
        self._notes = exercise.notes
        self.tree = Tree(exercise.model, exercise.notes, sources=sources)
        """The finished tree, to predict with, draw, export or save."""
        self.classified = exercise.classified
        """For each row given as `classify`: its `.answer`, its `.probabilities` and its path."""

    @cached_property
    def trees(self) -> list[Tree]:
        """With `all_ties`, every tree that ties allow (up to 1,000), `tree` first. Otherwise only `tree`."""
        ties = self._exercise.further.ties
        return [Tree(model, sources=self.sources) for model in ties.models()] if ties else [self.tree]

    @public()
    def save(self, path: PathLike) -> None:
        """The working, as a document or as .json; or the tree alone, as a picture such as .svg or .png."""
        if OF_A_SOLUTION.of_file(path).kind is Kind.PICTURE:
            self.tree.save(path, lang=self.lang, digits=self._exercise.digits)
        else:
            super().save(path)

    def to_dict(self) -> dict[str, Any]:
        return self._exercise.to_dict()

    def _chart(self) -> str:
        return self._exercise.further.plane_picture(self._exercise.model)

    def _write(self) -> Document:
        return structs.replace(self._exercise.write(), practice=self._practice)

    def _practice(self) -> Practice | None:
        from gaintree.reports.practice.growing import tree_practice

        return tree_practice(self._exercise)


@public(SolveOptions)
def solve(data: Any = None, **options: Unpack[SolveOptions]) -> Solution:
    """Grow a tree as the books do, and show every step.

    `data` and `options` are those of `fit`, but the defaults are ID3, the books' conventions and no pruning.

    classify: one or more new rows, each a dictionary or text such as "Outlook=Sunny, Wind=Weak".
        An attribute that a row leaves out is missing.
    force: the test to make at a node, whatever the scores: "Wind" for the root, or {2: "eyes<=4"}.
    test: a table to score the tree on. Nothing is pruned by it.
    formula: in place of `data`, a Boolean formula whose truth table is the table: "A xor (B and C)".
    smallest: find the tree with the fewest leaves that fits every row.
    all_ties: also find every tree that ties between tests allow, as `.trees`.
    disjunction: a class, to be written as a disjunction of its rules.
    lang: "en" or "zh". By default, that of the table's header.
    digits: the decimal places shown (3). Nothing is rounded in the calculation.
    round_steps: instead, round each logarithm and each step of the working to so many places.
    book: "zhou", "lihang", "han" or "mitchell", for that book's notation and conventions.
    brief: work one attribute in full, and give a table for each node.
    title, author: what heads the document.
    show_nodes, show_lines: how many nodes are worked, and how long a list may be, if not all.
    """
    if options.get("textbook") is None:
        options["textbook"] = True
    further, training = checked(among(options, FurtherOptions), FurtherOptions), among(options, TrainOptions)
    working, sources = among(options, ExerciseOptions), {name: options.get(name) for name in _BESIDE}
    if (data is None) != ("formula" in further):
        raise GaintreeError("boolean.no table" if data is None else "boolean.table too")
    if data is None:
        data, further["formula"], lang = truth_table(further["formula"])
        training |= {"categorical": list(data)[:-1], "task": "classification"}
        working["lang"] = working.get("lang") or (lang if lang != "en" else None)
        if "1" in [*data.values()][-1]:
            further.setdefault("disjunction", "1")
    problem = as_in_book(prepare(data, options.get("force"), **training), options)
    if "test" in further:
        further["test"] = partial(Request(training).read_beside, further["test"], problem.table)
    exercise = work_exercise(problem, Asked(**further), sources, **working)
    return Solution(exercise, (data, *sources.values()))
