"""From what a user gives (data and options) to what the learner takes.

The readers of a given tree are imported only when there is one, as they would slow every command's start.
"""

from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass, replace
from functools import partial
from operator import call
from typing import Any

import numpy as np

from gaintree.criteria import scoring_of
from gaintree.errors import GaintreeError
from gaintree.learning.folds import checked_folds
from gaintree.learning.given.changes import changes
from gaintree.learning.given.counting import counted
from gaintree.learning.learner import learn
from gaintree.model.arrays import Model
from gaintree.model.event import event_of
from gaintree.model.profiles import profiles_of
from gaintree.model.structure import Leaf, Structure
from gaintree.options.checks import among, checked, kinds_of
from gaintree.options.groups import LearnOptions, ReadOptions, RunOptions, TrainOptions
from gaintree.options.kinds import as_list
from gaintree.runtime.threads import side_by_side, thread_count
from gaintree.settings import Settings, resolve
from gaintree.table.digest import digest_of, digested_columns
from gaintree.table.notes import note
from gaintree.table.read import parse_cell, read_by_schema, read_table
from gaintree.table.read_options import checked_options
from gaintree.table.recoding import with_order
from gaintree.table.schema import Schema
from gaintree.table.table import Table
from gaintree.text.catalogue import Option

_BESIDE_THE_DATA = ("labels", "weights")
"""Columns that Python may give apart from the table."""
_ROWS_FOR_A_THREAD = 200_000
_OF_EVERY_TABLE = [name for name, kind in kinds_of(ReadOptions).items() if kind.every_table]


@dataclass(frozen=True)
class Problem:
    table: Table
    settings: Settings
    validation: Table | None
    folds: int | np.ndarray | None
    n_jobs: int | None
    given: Structure | None = None
    reading: tuple[tuple[str, Any], ...] = ()
    """As `Model.reading`."""

    def tree(self, fold_trees: list[tuple[Model, Table]] | None = None) -> Model:
        """Learnt afresh, or else counted and grown on from what was given."""
        how: dict[str, Any] = {"validation": self.validation, "folds": self.folds, "n_jobs": self.n_jobs}
        if self.given is None:
            return learn(self.table, self.settings, fold_trees=fold_trees, **how)
        from gaintree.learning.given.learner import learn_given

        return learn_given(self.given, self.table, self.settings, **how)

    def learn(self, fold_trees: list[tuple[Model, Table]] | None = None) -> Model:
        """The tree, with what a saved model remembers of its table."""
        table, model = self.table, self.tree(fold_trees)
        passes: list[Callable[[], Any]] = [
            partial(digest_of, table, digested_columns(table, model.tested_columns)),
            partial(profiles_of, table, model.used_columns),
        ]
        is_shared = table.n_rows >= _ROWS_FOR_A_THREAD and thread_count(self.n_jobs) > 1
        digest, profiles = side_by_side(call, passes) if is_shared else map(call, passes)
        return replace(model, digest=digest, profiles=profiles, reading=self.reading)


class Request:
    """Options, sorted by who reads them, and checked as far as they can be without the table."""

    def __init__(self, options: Mapping[str, Any], conditions: Any = ()) -> None:
        """`conditions` are any others that the user gives on the table's columns, in any form."""
        given = dict(options)
        beside = {name: given.pop(name) for name in _BESIDE_THE_DATA if name in given}
        given = checked(given, TrainOptions)
        self.outline = None
        if "tree" in given:
            from gaintree.learning.given.source import outline_of, with_remarks

            self.outline = outline_of(given["tree"])
            given = with_remarks(given, self.outline, [name for name in beside if beside[name] is not None])
        self.reading = among(given, ReadOptions) | beside
        self.learning = among(given, LearnOptions)
        self.running: dict[str, Any] = dict.fromkeys(kinds_of(RunOptions)) | among(given, RunOptions)
        self.validation, self.folds = self.running["validation"], self.running["folds"]
        self.n_jobs = self.running["n_jobs"]
        self.n_threads = thread_count(self.n_jobs)
        self.reading["textbook"] = self.learning.get("textbook", False)
        for_numbers = scoring_of(self.learning.get("criterion", "gain")).for_numbers
        self.reading["prefer_classes"] = self.learning.get("algorithm") in ("id3", "c4.5") and not for_numbers
        is_id3 = self.learning.get("algorithm", "id3" if self.reading["textbook"] else None) == "id3"
        self.reading["prefer_codes"] = is_id3
        # Cuts and a direction compare a column too.
        compared = [f"{name} <" for option in ("cuts", "monotone") for name in given.get(option, ())]
        self.reading["conditions"] = _as_text(
            [conditions, compared, self.outline.text if self.outline else ""]
        )
        if "counts" in given and options.get("counts") is None:
            # They are the outline's, and this table may have a line for each row.
            self.reading["usual_counts"] = list(map(str, as_list(self.reading.pop("counts"))))
        if self.validation is not None and "cp" not in self.learning:
            self.learning.setdefault("prune", "post")

    def problem(self, table: Table, *, suits_search: bool = False) -> Problem:
        """With `suits_search`, a given tree that names no algorithm is compact if its shape allows."""
        learning = self.learning
        for name, values in (self.running["ordered"] or {}).items():
            table = with_order(table, name, values)
        reader = None
        if self.outline is not None:
            from gaintree.describe.outline_reader import OutlineReader
            from gaintree.learning.given.source import settings_for

            reader = OutlineReader(self.outline, table)
            table = reader.table
        if "cuts" in learning:
            cuts = {name: _read_cuts(table.schema, name, cuts) for name, cuts in learning["cuts"].items()}
            learning = learning | {"cuts": cuts}
        settings = (
            resolve(table.schema, **learning)
            if reader is None
            else settings_for(reader, learning, suits_search)
        )
        validation = given = None
        if self.validation is not None:
            validation = self.read_beside(self.validation, table)
        # The books take weights as they are given. In practice only their ratios say anything.
        if not settings.textbook and table.weight_unit is None and table.roles.weight is not None:
            table = replace(table.scaled(), notes=(*table.notes, note("scaled", table.roles.weight)))
        settings = _with_event(settings, table)
        if reader is not None:
            given = reader.structure(settings)
            notes = changes(given, table, settings, reader.outline.remarks.get("values", {}))
            table = replace(table, notes=(*table.notes, *notes))  # type: ignore[arg-type]
        return Problem(
            table, settings, validation, self._folds_of(table), self.n_jobs, given, self._kept(table)
        )

    def _kept(self, table: Table) -> tuple[tuple[str, Any], ...]:
        """What the user asked for, and any counts. All else is inferred again from the next table."""
        markers = checked_options({"missing": self.reading.get("missing")}).missing
        asked = {*self.reading, *["counts"] * bool(table.roles.counts)}
        kept = {"weight": table.roles.weight, "counts": table.roles.counts, "missing": markers}
        return tuple((name, value) for name, value in kept.items() if name in asked)

    def read_beside(self, data: Any, training: Table, needed: Iterable[int] | None = None) -> Table:
        """A table to validate or test on, which is taken to be saved as the training table is."""
        return self.reader_beside(training)(data, needed=needed, n_threads=self.n_threads)

    def reader_beside(self, training: Table) -> Callable[..., Table]:
        """What reads such a table. It holds no rows, so it can be sent to a cluster."""
        alike: dict[str, Any] = {name: self.reading.get(name) for name in _OF_EVERY_TABLE}
        alike["counts"] = training.roles.counts
        return partial(read_by_schema, schema=training.schema, with_target=True, **alike)

    def _folds_of(self, table: Table) -> int | np.ndarray | None:
        folds, kept = self.folds, table.source_rows
        for option, keys in (("group", table.groups), ("time", table.times)):
            if keys is None or option not in self.reading:
                continue
            if np.ndim(folds) == 1:
                raise GaintreeError("folds.given twice", option=Option(option))
            if (keys == keys[0]).all():
                raise GaintreeError(
                    "folds.one value", option=Option(option), name=getattr(table.roles, option)
                )
        if np.ndim(folds) == 1 and kept is not None and len(folds) > kept[-1]:
            folds = np.asarray(folds)[kept]
        return None if folds is None else checked_folds(folds, table.n_rows)


def prepare(data: Any, conditions: Any = (), /, **options: Any) -> Problem:
    """Read the table and settle every option. None stands for an option's default."""
    request = Request(options, conditions)
    return request.problem(read_table(data, n_threads=request.n_threads, **request.reading))


def _as_text(conditions: Any) -> str:
    if isinstance(conditions, Mapping):
        conditions = list(conditions.values())
    return " ".join(map(_as_text, conditions)) if isinstance(conditions, list | tuple) else str(conditions)


def _with_event(settings: Settings, table: Table) -> Settings:
    """A monotone tree's event is settled once, so that a fold or a branch where it is commoner keeps it."""
    if not settings.monotone or settings.event is not None or table.schema.is_regression:
        return settings
    if (event := event_of(counted(Leaf(), table, settings))) is None:
        raise GaintreeError("order.no event", target=table.schema.target.name)
    return replace(settings, event=event.code)


def _read_cuts(schema: Schema, name: str, cuts: Any) -> Any:
    """Cuts written as the column's cells are (8.5K, 2024-03-01), as numbers."""
    column = next((column for column in schema.columns if column.name == name), None)
    if column is None or column.kind == "category":
        return cuts
    is_number = column.kind == "number"
    return [
        cut if is_number and not isinstance(cut, str) else parse_cell(column, str(cut))
        for cut in as_list(cuts)
    ]
