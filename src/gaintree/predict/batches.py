"""A table's predictions, a stretch at a time, and what its reader should be told of them."""

from collections import Counter
from collections.abc import Iterator
from dataclasses import replace
from typing import Any, Unpack

import numpy as np
import polars as pl

from gaintree import progress
from gaintree.model.profiles import count_gaps
from gaintree.predict.predictor import Predictor
from gaintree.runtime.threads import thread_count
from gaintree.table.cells import list_values
from gaintree.table.notes import gathered
from gaintree.table.read import batches_by_schema
from gaintree.table.read_options import FileOptions
from gaintree.table.schema import UNSEEN
from gaintree.table.sources.sheet import Sheet
from gaintree.table.table import Table
from gaintree.table.words import shown
from gaintree.table.write import Batch
from gaintree.text.catalogue import Message, Wording, say
from gaintree.text.counts import counted
from gaintree.text.numbers import word_share

_MOST_VALUES_NAMED, _ROWS_SEARCHED, _MOST_COLUMNS_NAMED = 3, 1000, 10
_CELLS_AT_ONCE = 1 << 23
"""A model may have thousands of classes, and each row a probability of each."""
_FEWEST_GAPS, _LEAST_RISE, _STANDARD_ERRORS = 5, 0.2, 3


class Scoring:
    def __init__(self, predictor: Predictor, lang: str) -> None:
        self.predictor, self.lang, self.schema = predictor, lang, predictor.schema
        self.notes: tuple[Wording, ...] = ()
        self.n_rows = 0
        self.n_gaps: Counter[int] = Counter()
        self.n_unseen: Counter[int] = Counter()
        self.unseen: dict[int, dict[str, None]] = {}

    def batches(
        self,
        data: Any,
        *,
        probabilities: bool,
        leaf: bool,
        why: bool,
        n_jobs: int | None,
        **options: Unpack[FileOptions],
    ) -> Iterator[Batch]:
        """Each stretch of the data, with the columns to add to it."""
        predictor, classes, n_rows = self.predictor, self.schema.target.categories, 0
        labels = pl.Series(classes, strict=False)
        stretches = batches_by_schema(
            data, self.schema, needed=predictor.needed, n_threads=thread_count(n_jobs), **options
        )
        most_rows = max(1, _CELLS_AT_ONCE // (len(classes) if probabilities and classes else 1))
        for sheet, table in self._noticed(stretches, most_rows):
            codes = predictor.codes(table, n_jobs)
            added: dict[str, Any] = {"prediction": labels.gather(codes) if classes else codes}
            if probabilities:
                chances = predictor.probabilities(table, n_jobs).T
                added |= {f"P({name})": chance for name, chance in zip(classes, chances, strict=True)}
            if leaf:
                added[predictor.end_name] = predictor.ends(table, n_jobs)
            if why:
                # They are few, long and often repeated.
                reasons = list_values(predictor.explain(table).texts(self.lang))
                added["why"] = pl.Series(reasons.values, dtype=pl.String).gather(reasons.codes)
            yield sheet, added
            n_rows += table.n_rows
            progress.report(Message("predict.progress", n=n_rows))

    def remarks(self) -> Iterator[str]:
        """How the file was read, the columns that have gone blank, and the values that training never saw."""
        yield from (note.text(self.lang) for note in self.notes)
        yield from self._blank_columns()
        for at, n_rows in self.n_unseen.most_common(_MOST_COLUMNS_NAMED):
            values = [*map(shown, self.unseen[at])]
            values[_MOST_VALUES_NAMED:] = ["…"] * (len(values) > _MOST_VALUES_NAMED)
            yield say(
                "predict.unseen",
                self.lang,
                column=shown(self.schema.columns[at].name),
                values=", ".join(values),
                rows=counted(n_rows, "row"),
                handling=Message(self.predictor.unseen_handling),
            )
        if len(self.n_unseen) > _MOST_COLUMNS_NAMED:
            yield say("predict.more unseen", self.lang, n=len(self.n_unseen) - _MOST_COLUMNS_NAMED)

    def _blank_columns(self) -> Iterator[str]:
        trained = {profile.column: profile.gap_share for profile in self.predictor.profiles}
        blank = [
            at for at, n in self.n_gaps.most_common() if _has_gone_blank(n, self.n_rows, trained.get(at))
        ]
        for at in blank[:_MOST_COLUMNS_NAMED]:
            yield say(
                "predict.gone blank" if at in trained else "predict.all blank",
                self.lang,
                column=shown(self.schema.columns[at].name),
                now=word_share(self.n_gaps[at] / self.n_rows),
                then=word_share(trained.get(at, 0.0)),
            )
        if len(blank) > _MOST_COLUMNS_NAMED:
            yield say("predict.more blank", self.lang, n=len(blank) - _MOST_COLUMNS_NAMED)

    def _noticed(
        self, stretches: Iterator[tuple[Sheet, Table]], most_rows: int
    ) -> Iterator[tuple[Sheet, Table]]:
        """The stretches, in parts of at most so many rows."""
        for sheet, table in stretches:
            self._notice(table)
            if table.n_rows <= most_rows:
                yield sheet, table
                continue
            frame = sheet.frame()
            for start in range(0, table.n_rows, most_rows):
                part = frame.slice(start, most_rows)
                rows = np.arange(start, start + len(part))
                yield replace(sheet, n_rows=len(part), fetch=part.to_series, lines=None), table.take(rows)

    def _notice(self, table: Table) -> None:
        self.notes = gathered(self.notes + table.notes)
        self.n_rows += table.n_rows
        for at in self.predictor.needed:
            self.n_gaps[at] += count_gaps(table, at)
            if self.schema.columns[at].kind != "category":
                continue
            rows = np.flatnonzero(table.columns[at] == UNSEEN)
            if len(rows):
                self.n_unseen[at] += len(rows)
                values = self.unseen.setdefault(at, {})
                if len(values) <= _MOST_VALUES_NAMED:
                    values |= {str(table.cell_text(at, row)): None for row in rows[:_ROWS_SEARCHED].tolist()}


def _has_gone_blank(n_gaps: int, n_rows: int, trained_share: float | None) -> bool:
    """Whether a fifth or more of the values that training would lead us to expect are gone, beyond chance.

    A model that does not know its training share can tell only of a column with no value at all.
    """
    if n_gaps < _FEWEST_GAPS or trained_share is None:
        return n_gaps == n_rows >= _FEWEST_GAPS
    expected = n_rows * (1 - trained_share)
    lost = expected - (n_rows - n_gaps)
    return lost >= _LEAST_RISE * expected and lost > _STANDARD_ERRORS * (expected * trained_share) ** 0.5
