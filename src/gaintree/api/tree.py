"""The public `Tree`, and `load`, which opens a saved one."""

import os
from collections.abc import Iterable, Mapping, Sequence
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING, Any, Unpack

import numpy as np

from gaintree.api.output_formats import OF_A_TREE, PICTURES, Kind
from gaintree.api.public_calls import public
from gaintree.cluster.partitions import is_dask_frame
from gaintree.describe.tree_text import SCREENFUL
from gaintree.errors import GaintreeError
from gaintree.model.arrays import ComplexityRow, Model
from gaintree.model.event import event_of, shown_event, with_event
from gaintree.model.search_record import SearchRecord
from gaintree.options.groups import FileOptions, PredictOptions, PythonOptions, QueryOptions
from gaintree.rules.predictors import predictor_of
from gaintree.rules.rule_list import Entry, RuleList
from gaintree.runtime.files import (
    PathLike,
    cause_of,
    matching_files,
    refuse_if_in_use,
    refuse_overwriting,
    write_atomically,
)
from gaintree.table.schema import Value, choose_language
from gaintree.text.catalogue import Joined, Option
from gaintree.text.reader import notice_header

if TYPE_CHECKING:
    from gaintree.api.evaluator import Evaluation
    from gaintree.api.runners_up import RunnersUp
    from gaintree.document.blocks import Document
    from gaintree.rules.rule import RuleSet
    from gaintree.text.catalogue import Wording


class Tree:
    """A fitted decision tree. It never changes, and needs neither its training data nor scikit-learn.

    Wherever a method takes `data`, that is a path, a pandas, Polars or Arrow frame, a dict of columns, or
    one row as a dict of values. Columns are matched by name, and those that the tree does not test may be
    absent. A NumPy array has no names, so it must hold every attribute, in order. A Dask frame is
    predicted lazily, by partition.

    A tree fitted with `simplify=True` predicts, prints and exports by its `rule_list`.
    """

    def __init__(
        self,
        model: Model,
        notes: Iterable["Wording"] = (),
        rule_list: RuleList | None = None,
        sources: Iterable[Any] = (),
    ) -> None:
        self.model = model
        """The nodes as flat arrays, with the table's `schema` and the learner's `settings`."""
        self.notes = tuple(notes)
        """What was assumed in reading the table, and any advice. Each has `.text(lang)`."""
        self.rule_list = rule_list = rule_list and rule_list.with_rates(shown_event(model))
        self.predictor = predictor_of(rule_list or model, model.profiles)
        """Whichever of the two gives the answers."""
        self._sources = tuple(map(os.path.abspath, files_of(sources)))

    @property
    def target(self) -> str:
        """The name of the column that the tree predicts."""
        return self.model.schema.target.name

    @property
    def attributes(self) -> list[str]:
        """The names of the columns that the tree was given to choose from."""
        return [column.name for column in self.model.schema.columns]

    @property
    def classes(self) -> np.ndarray:
        """The classes as the table wrote them, in the order of `predict_proba`. Empty for regression."""
        return self.predictor.classes

    @property
    def event(self) -> Value | None:
        """The class whose rate is shown and ranked: the one that was named, or else the rarer of two."""
        event = event_of(self.model)
        return None if event is None else event.name

    @property
    def n_leaves(self) -> int:
        """Empty branches count, as they do in the books."""
        return self.model.n_leaves

    @property
    def depth(self) -> int:
        """The most tests on a path: 0 for a single leaf."""
        return self.model.depth

    @property
    def importances(self) -> dict[str, float]:
        """Each attribute's share of the fall in impurity, greatest first. Surrogates earn a part too."""
        from gaintree.reports.fit.summary import ranked_importances

        return ranked_importances(self.model)

    @property
    def scores(self) -> SearchRecord | None:
        """A compact tree's cross-validated scores: its own (`held_out`), `baseline`, `sizes` and `guide`.

        A tree grown on from `...` has the first two. None for other classic trees, for simplified rules, and
        for a tree that was given whole or cut back.
        """
        return self.model.search if self.rule_list is None else None

    @property
    def complexity_table(self) -> tuple[ComplexityRow, ...]:
        """The subtrees of cost-complexity pruning, smallest first, with errors relative to a single leaf's.

        The rows have cross-validated errors if the tree was pruned by `cv`.
        """
        from gaintree.learning.prune.complexity import subtrees

        return self.model.complexity_table or tuple(row for row, _ in subtrees(self.model))

    @public(PredictOptions)
    def predict(self, data: Any, *, n_jobs: int | None = None, **options: Unpack[FileOptions]) -> np.ndarray:
        """The class of each row, in the type that the training table had, or its predicted number."""
        if is_dask_frame(data):
            return self._by_partition(data, "answers")
        return self.predictor.answers(self.predictor.read(data, n_jobs, **options), n_jobs)

    @public(PredictOptions)
    def predict_proba(
        self, data: Any, *, n_jobs: int | None = None, **options: Unpack[FileOptions]
    ) -> np.ndarray:
        """For each row, the probability of each of `classes`. Costs do not change these."""
        if is_dask_frame(data):
            return self._by_partition(data, "probabilities")
        return self.predictor.probabilities(self.predictor.read(data, n_jobs, **options), n_jobs)

    @public(PredictOptions)
    def apply(self, data: Any, *, n_jobs: int | None = None, **options: Unpack[FileOptions]) -> np.ndarray:
        """The number of each row's leaf, as the tree prints it; under simplified rules, that of its rule.

        A row that stops above the leaves, or that a gap divides between branches, gets that node's number.
        """
        if is_dask_frame(data):
            return self._by_partition(data, "ends")
        return self.predictor.ends(self.predictor.read(data, n_jobs, **options), n_jobs)

    @public()
    def explain(self, data: Any) -> Any:
        """Why a row gets its answer: the conditions that it met, its leaf's counts, and any gap's handling.

        One row, as a dict of values, gives one explanation, and a table gives a sequence of them. Each
        prints itself, and has `.answer` and `.text(lang)`. Under simplified rules, each is the deciding rule.
        """
        explanations = self._explanations(data)
        return explanations[0] if _is_one_row(data) else explanations

    @public()
    def evaluate(self, data: Any, **options: Any) -> "Evaluation":
        """How well the tree predicts a table that has the target, as `gaintree.evaluate` reports it."""
        from gaintree.api.evaluator import evaluate

        return evaluate(data, model=self, **options)

    @public()
    def runners_up(self, data: Any, node: int = 1, *, lang: str | None = None, **options: Any) -> "RunnersUp":
        """The best split of each column at a node, beside its own, scored on a table that has the target.

        A model keeps no rows, so give the training table. The options are `weight`, `counts` and the file's.
        """
        from gaintree.api.runners_up import RunnersUp

        if self.rule_list is not None:
            raise GaintreeError("runners_up.of rules")
        return RunnersUp(self.model, data, node, choose_language(self.model.schema, lang), options)

    def rules(self) -> "RuleSet":
        """One IF-THEN rule for each leaf, with bounds merged. With an event, the riskiest is first."""
        return self.predictor.rules()

    @public()
    def with_event(self, event: Any) -> "Tree":
        """The same tree, shown and ranked by the rate of this class."""
        return Tree(with_event(self.model, event), self.notes, self.rule_list, self._sources)

    @public()
    def prune(self, *, cp: float | None = None, leaves: int | None = None) -> "Tree":
        """A smaller tree, with no refitting: cut at complexity `cp`, or to at most so many `leaves`."""
        from gaintree.learning.prune.cutting_back import cut_back

        model = self.predictor.tree_for("cut")
        model = cut_back(model, cp=cp, n_leaves=leaves, keeps_rates=shown_event(model) is not None)
        return Tree(model, self.notes, sources=self._sources)

    @public()
    def text(self, lang: str | None = None, *, max_lines: int | None = None) -> str:
        """The tree as indented text, in "en" or "zh". Past `max_lines`, its lightest subtrees fold."""
        return self.predictor.text(lang, max_lines)

    @public()
    def outline(self, lang: str | None = None) -> str:
        """The tree as text to edit, which `tree=` reads back. See docs/editing.md."""
        from gaintree.describe.outline_writer import write_outline

        return write_outline(self.predictor.tree_for("outline"), lang)

    @public()
    def summary(self, lang: str | None = None, *, full: bool = False) -> str:
        """What `gaintree fit` prints: what was assumed, the tree, its scores and its importances."""
        from gaintree.document.terminal import render

        return render(self.report(lang, full=full))

    @public()
    def report(self, lang: str | None = None, *, full: bool = False, classify: Any = None) -> "Document":
        """The summary as a document, for any renderer. `classify` is a row whose path to show."""
        from gaintree.reports.fit.summary import summarize

        lang = choose_language(self.model.schema, lang)
        path = None if classify is None else self._explanations(classify)[0]
        return summarize(self.model, self.notes, self.rule_list, lang, None if full else SCREENFUL, path)

    @public()
    def draw(self, format: str = "svg", *, classify: Any = None, **options: Any) -> str | bytes:
        """A picture: svg, dot, mermaid or html (a page to explore) as text; png or pdf as bytes.

        `classify` is a row whose path to light. For the other options, see docs/pictures.md.
        """
        model = self.predictor.tree_for("draw")
        if classify is not None:
            from gaintree.pictures.lit_row import LitRow

            table = self.predictor.read(classify).take(np.arange(1))
            path = self.predictor.explain(table)[0]
            row = LitRow(path, table, classify if _is_one_row(classify) else {})
            options |= {"lit": path.nodes, "lit_empty": path.empty_branch, "shares": path.shares, "row": row}
        return PICTURES.named(format).write(model, **options)

    @public(QueryOptions)
    def to_sql(self, dialect: str = "sqlite", **options: Unpack[QueryOptions]) -> str:
        """One SQL expression that gives `predict`'s answer. For the options, see docs/export.md."""
        from gaintree.export.sql import query

        return query.to_sql(self.predictor.fitted, dialect, **options)

    @public(PythonOptions)
    def to_python(self, **options: Unpack[PythonOptions]) -> str:
        """The source of a function with no dependencies. For the options, see docs/export.md."""
        from gaintree.export.python import function

        return function.to_python(self.predictor.fitted, **options)

    @public()
    def to_onnx(self) -> bytes:
        """The contents of an ONNX file. It needs the extra `onnx`."""
        from gaintree.export.onnx.model_file import to_onnx

        return to_onnx(self.predictor.tree_for("onnx"))

    @public()
    def to_pmml(self) -> str:
        """The text of a PMML file."""
        from gaintree.export.pmml.tree_model import to_pmml

        return to_pmml(self.predictor.tree_for("pmml"))

    @public()
    def save(self, path: PathLike, **options: Any) -> None:
        """Write a file whole or not at all, in the format that its extension names.

        .json is the model, which `load` opens. .txt, .md and .tex are the summary. .svg, .png, .pdf, .dot,
        .mmd and .html are pictures. .sql, .py, .onnx and .pmml are exports. The options are those of
        `summary`, `draw` or the export. The training file is never overwritten.
        """
        refuse_overwriting(path, self._sources)
        format = OF_A_TREE.of_file(path)
        if format.kind is Kind.PICTURE:
            content = self.draw(format.name, **options)
        elif format.kind is Kind.DOCUMENT:
            content = format.write(self.report(full=options.pop("full", True), **options))
        elif options and format.options is None:
            raise GaintreeError("output.no options", path=str(path), options=Joined(map(Option, options)))
        else:
            content = format.write(self, **options)
        write_atomically(path, content)

    @cached_property
    def _lang(self) -> str:
        return choose_language(self.model.schema)

    def _by_partition(self, frame: Any, wanted: str) -> Any:
        from gaintree.cluster.predictions import by_partition

        return by_partition(self.predictor, frame, wanted)

    def _explanations(self, data: Any) -> Sequence[Any]:
        return self.predictor.explain(self.predictor.read(data))

    def __repr__(self) -> str:
        return self.text(max_lines=SCREENFUL)

    def _repr_svg_(self) -> str | bytes | None:
        return self.draw() if self.rule_list is None else None

    def _repr_html_(self) -> str:
        from gaintree.document.html import fragment
        from gaintree.reports.fit.summary import glance

        return fragment(glance(self.model, self.notes, self.rule_list, self._lang, SCREENFUL))

    def __reduce__(self) -> tuple[Any, ...]:
        # Through the model file, so that a pickle is small and outlives changes to the classes.
        return _restore, (model_file(self), self.notes, self._sources)


@public()
def load(path: PathLike) -> Tree:
    """Open a model that `Tree.save` or `gaintree fit -o` wrote. It is checked in full, and holds no code."""
    try:
        tree = _restore(Path(path).read_bytes())
    except OSError as error:
        refuse_if_in_use(path, error)
        raise GaintreeError("output.no model", path=str(path), cause=cause_of(error)) from None
    except GaintreeError as error:
        raise GaintreeError("output.bad model", path=str(path), fault=error.message) from None
    notice_header([*tree.attributes, tree.target])
    return tree


def model_file(tree: Tree) -> str | bytes:
    from gaintree.model.storage import encode

    return encode(tree.model, None if tree.rule_list is None else tree.rule_list.entries)


def _is_one_row(data: Any) -> bool:
    return isinstance(data, Mapping) and all(np.ndim(value) == 0 for value in data.values())


def files_of(inputs: Iterable[Any]) -> list[str]:
    """The files behind some data. They are found now, as the working directory may change before a save."""
    files = []
    for source in inputs:
        if isinstance(source, list | tuple) and source and isinstance(source[0], str | os.PathLike):
            files += files_of(source)
        elif isinstance(source, os.PathLike) or (isinstance(source, str) and source.isprintable()):
            files += matching_files(source)
    return files


def _restore(contents: bytes, notes: Iterable["Wording"] = (), sources: Iterable[str] = ()) -> Tree:
    from gaintree.model.storage import decode

    model, entries = decode(contents, tuple[Entry, ...])
    return Tree(
        model, notes, None if entries is None else RuleList.from_entries(model.schema, entries), sources
    )
