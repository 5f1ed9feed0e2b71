"""Practice in growing a tree. A node's questions wait behind its parent's, and follow the student's ties."""

from collections import deque
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import replace
from functools import partial
from typing import NamedTuple

import numpy as np
from msgspec import structs

from gaintree.criteria import scoring_of
from gaintree.document.blocks import Block, Math, Paragraph, Table
from gaintree.document.plain import line_text
from gaintree.document.practice import Choice, Ending, Gates, Group, Item, Option, Practice, Stage
from gaintree.learning.trace.steps import NodeStep
from gaintree.model.routing import branches_of
from gaintree.model.splits import Condition, Split
from gaintree.model.structure import Decision, Leaf, Structure
from gaintree.model.tallies import SplitScore
from gaintree.reports.check.standard import Place, Standard, places
from gaintree.reports.practice.numbers import Contender, NumberQuestions
from gaintree.reports.practice.sequel import Sequel
from gaintree.reports.quiz.sheet import sheet_blocks, task
from gaintree.reports.solution.comparison import Entrant, ranking
from gaintree.reports.solution.exercise import Exercise
from gaintree.reports.solution.introduction import data_section, validation_section
from gaintree.reports.solution.node_working import REMARKS, best_of, leading_columns
from gaintree.reports.solution.phrases import Words
from gaintree.reports.solution.split_working import node_rows, split_of
from gaintree.text.catalogue import say

_MOST_NODES = 120
_MOST_NODES_FOR_TIES = 40
"""Once the page has so many nodes, a tied test is still right, but the solution's own is followed."""


def tree_practice(exercise: Exercise) -> Practice | None:
    """None if the table is not all on the page, or if the tree is not the algorithm's to grow."""
    writer, steps = exercise.writer, exercise.steps
    is_grown = not (steps.model.settings.given or exercise.further.smallest)
    if not (is_grown and writer.shows_every_row and steps.grown.n_nodes <= _MOST_NODES):
        return None
    settings, words = exercise.problem.settings, Words(writer.lang, "practice")
    tables = [
        data_section(writer),
        *([validation_section(writer, writer.validation)] if writer.validation else []),
    ]
    return Practice(
        (
            Paragraph(task(writer, settings)),
            Paragraph(words.sentences(words("own rows", d=Math(writer.name.rows())), words("how"))),
        ),
        tuple(
            (line_text(table.title), tuple(it for it in table.blocks if isinstance(it, Table)))
            for table in tables
        ),
        tuple(_Growth(exercise).stages()),
        tuple(sheet_blocks(writer, settings)),
    )


class _Node(NamedTuple):
    place: Place
    path: tuple[Condition, ...]
    needs: Gates
    within: Callable[[Structure], Structure]
    """Gives the whole tree, with some subtree at this node."""


class _Growth:
    def __init__(self, exercise: Exercise) -> None:
        problem, steps, self._writer = exercise.problem, exercise.steps, exercise.writer
        # Growth is judged as that of a tree which is not pruned. Pruning has questions of its own.
        self._settings = replace(problem.settings, prune="none", max_leaves=None)
        self._standard = Standard(
            replace(problem, settings=self._settings), structs.replace(steps, model=steps.grown)
        )
        self._words, self._scoring = (
            Words(self._writer.lang, "practice"),
            scoring_of(self._settings.criterion),
        )
        self._numbers = NumberQuestions(self._writer, self._settings.criterion, steps.nodes[0].tally)
        self._sequel = Sequel(exercise, self._numbers.gate)
        self._own = {place.key: at for at, place in enumerate(self._standard.numbered)}
        self._forced = {step.node for step in steps.nodes if step.forced}
        self._waiting = deque([_Node(self._standard.numbered[0], (), (), lambda subtree: subtree)])
        self._n_nodes = 1
        self._settled: list[str] = []

    def stages(self) -> Iterator[Stage]:
        while self._waiting:
            yield self._stage(self._waiting.popleft())
        yield from self._sequel.stages(tuple(self._settled))

    def _stage(self, node: _Node) -> Stage:
        writer, place = self._writer, node.place
        if len(place.rows):
            step, tests, _ = self._standard.expected(place)
            step = structs.replace(step, rows=place.rows)
            items, endings = self._split(node, step, tests) if tests else self._leaf(place, step)
        else:
            items, endings = self._empty(place)
        title = writer.path(node.path) if node.path else self._words.text("root")
        questions = Group(tuple(items), title, node.needs)
        branch = writer.condition(node.path[-1]) if node.path else ""
        return Stage(questions, writer.shown_rows(place.rows), branch, tuple(endings))

    def _leaf_or_split(
        self, right: Mapping[str, Gates], wrong: str, if_split: Option, hint: Sequence[Block]
    ) -> Choice:
        """The first question at every node, which is worded alike whatever its answer.

        `right` has the gates of each right leaf, and `wrong` is the comment on the others.
        """
        words = self._words
        labels = [str(name) for name in self._writer.schema.target.categories] or [""]
        leaves = (
            Option(
                words.text("leaf of" if label else "leaf", label=label),
                label in right,
                "" if label in right else self._comment(wrong),
                right.get(label, ()),
            )
            for label in labels
        )
        return Choice(words("leaf or split"), (*leaves, if_split), tuple(hint))

    def _leaf(self, place: Place, step: NodeStep) -> tuple[list[Item], list[Ending]]:
        is_pure = not (step.tally.entropy or step.tally.squared_error)
        return self._answer(place, step, "pure" if is_pure else "should stop", self._rows_hint(step))

    def _empty(self, place: Place) -> tuple[list[Item], list[Ending]]:
        assert place.parent is not None
        step = structs.replace(self._standard.expected(place.parent).step, rows=place.parent.rows)
        return self._answer(place.parent, step, "empty branch", [Paragraph((self._comment("empty branch"),))])

    def _answer(
        self, place: Place, step: NodeStep, why_no_split: str, hint: Sequence[Block]
    ) -> tuple[list[Item], list[Ending]]:
        """The questions at a leaf that answers as these rows do."""
        writer, is_regression = self._writer, self._writer.schema.is_regression
        self._settled.append(settled := self._numbers.gate())
        gates = {
            label: self._numbers.gate()
            for label in ([""] if is_regression else self._standard.answers(place))
        }
        if_split = Option(self._words.text("split"), False, self._comment(why_no_split))
        right = {label: (gate, settled) for label, gate in gates.items()}
        items: list[Item] = [self._leaf_or_split(right, "wrong class", if_split, hint)]
        if is_regression:
            rows = writer.shown_rows(step.rows)
            mean = next(
                self._numbers.of_rows(step, self._scoring.impurity, writer.name.rows(), step.tally, rows)
            )
            items.append(Group((mean,), needs=(settled,)))
        return items, [Ending(gate, label or self._words.text("leaf")) for label, gate in gates.items()]

    def _split(self, node: _Node, step: NodeStep, tests: list[SplitScore]) -> tuple[list[Item], list[Ending]]:
        writer, numbers, words = self._writer, self._numbers, self._words
        columns = [step.columns[at] for at in leading_columns(step, writer.most_lines)]
        wanted = self._scoring.quantities(any(best_of(column).missing_weight for column in columns))
        rows, impurity = writer.shown_rows(step.rows), self._scoring.impurity
        items: list[Item] = []
        if numbers.has_room:
            items += numbers.of_rows(step, impurity, writer.name.rows(), step.tally, rows)
        attributes = [numbers.of_attribute(step, best_of(column), column, wanted) for column in columns]
        items += (attribute.questions for attribute in attributes if attribute.questions.items)
        own = self._own.get(node.place.key)
        is_forced = own in self._forced
        contenders = [Contender(tests[0])] if is_forced else [c for it in attributes for c in it.contenders]
        self._settled.append(settled := numbers.gate())
        options, endings, trial = self._options(node, contenders, tests, settled)
        entrants = [
            Entrant(
                best_of(it),
                {q: writer.equations.value(best_of(it), q, it.penalty) for q in wanted},
                REMARKS.get(it.standing, ""),
                it.penalty,
            )
            for it in columns
        ]
        working = tuple(ranking(writer, entrants, None, wanted[-1])) if entrants else ()
        prompt = words("forced" if is_forced else "which test")
        choice = Choice(prompt, tuple(options), (numbers.choice_hint(wanted[-1]),), working)
        needs = tuple(gate for attribute in attributes for gate in attribute.settled)
        items.append(
            Group(
                (choice, *trial),
                writer.words.text("choice title"),
                needs,
                words.text("waiting") * bool(needs),
            )
        )
        if not node.path:
            return items, endings
        if_split = Option(words.text("split"), True, opens=(numbers.gate(),))
        first = self._leaf_or_split({}, "should split", if_split, self._rows_hint(step))
        return [first, Group(tuple(items), needs=if_split.opens)], endings

    def _options(
        self, node: _Node, contenders: Sequence[Contender], tests: Sequence[SplitScore], settled: str
    ) -> tuple[list[Option], list[Ending], list[Item]]:
        """Each right test opens its own branches, or else those of the first."""
        writer, right = self._writer, [split_of(test) for test in tests]
        offered = [split for split in right if any(split == score.split for score, _ in contenders)]
        is_free = not self._sequel.is_asked and self._n_nodes < _MOST_NODES_FOR_TIES
        gates = {split: self._numbers.gate() for split in offered[: None if is_free else 1]}
        own, options = self._own.get(node.place.key), []
        for score, needs in contenders:
            split = split_of(score)
            comment = (
                ""
                if split in gates
                else self._numbers.going_on_with(tests[0])
                if split in right
                else self._comment("not best")
            )
            opens = (gates.get(split, gates[right[0]]), settled)
            options.append(Option(writer.test(split), split in right, comment, opens, needs))
        trial = self._sequel.trial(own, gates[right[0]])
        if trial and not trial.is_made:
            return options, [Ending(trial.gate, trial.label)], [trial.questions]
        endings = []
        for split, gate in gates.items():
            endings.append(
                Ending(trial.gate if trial else gate, writer.test(split), self._sequel.cutting(own))
            )
            self._branch_out(node, split, endings[-1].gate)
        return options, endings, [trial.questions] if trial else []

    def _branch_out(self, node: _Node, split: Split, gate: str) -> None:
        def with_branch(at: int, subtree: Structure) -> Structure:
            branches = tuple(subtree if other == at else Leaf() for other in range(split.n_branches))
            return node.within(Decision(split, branches))

        standard = self._standard
        found = places(with_branch(0, Leaf()), standard.table, standard.model.routing)
        children = iter([it for it in found if len(it.where) > len(node.path) and len(it.rows)])
        taken = branches_of(standard.table, split, rows=node.place.rows)
        for at, condition in enumerate(split.conditions()):
            nowhere = node.place._replace(
                arrival=node.place.arrival._replace(rows=np.empty(0, np.int64)), parent=node.place
            )
            place = next(children) if (taken == at).any() else nowhere
            self._waiting.append(_Node(place, (*node.path, condition), (gate,), partial(with_branch, at)))
        self._n_nodes += split.n_branches

    def _rows_hint(self, step: NodeStep) -> list[Block]:
        return [*node_rows(self._writer, step, []), Paragraph(self._words("hint leaf"))]

    def _comment(self, key: str) -> str:
        return say(f"check.{key}", self._writer.lang)
