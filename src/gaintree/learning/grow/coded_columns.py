"""Coding a table's features once, for every tree that is grown from it."""

from collections.abc import Collection
from dataclasses import dataclass
from typing import Any

import numpy as np

from gaintree.errors import GaintreeError
from gaintree.learning.grow.features import Feature
from gaintree.learning.kernels.column_codes import (
    CHUNK,
    DISCOVER,
    INTERLEAVE,
    MAKE_KEYS,
    RANK,
    TOO_MANY,
    Coder,
    code,
)
from gaintree.model.arrays import starts
from gaintree.model.cell_reader import cell_fields
from gaintree.runtime.memory import passing_array
from gaintree.runtime.threads import ranges, share_out

MOST_BINS = 4096
_LARGEST_HISTOGRAM = 1 << 16
_ROWS_FOR_A_BIN = 4
_CELLS_IN_CACHE, _CELLS_AT_ONCE = 1 << 16, 1 << 22


@dataclass
class Coded:
    features: np.ndarray
    """The number of the feature in each of the grower's columns."""
    rows: np.ndarray
    lists: np.ndarray
    fields: dict[str, Any]
    """The fields of `Grower` that describe the columns."""

    @property
    def binned(self) -> list[int]:
        return self.features[len(self.lists) :].tolist()


def code_features(
    features: list[Feature],
    labels: np.ndarray,
    n_classes: int,
    *,
    n_threads: int,
    compiled: bool,
    drops_infinity: bool,
    binned: Collection[int] | None = None,
) -> Coded:
    """`binned` names the features to bin, when that must be as it was for a larger table."""
    n_rows, n_features = len(labels), len(features)
    label_bits = max(n_classes - 1, 0).bit_length()
    rank_shift = label_bits + n_rows.bit_length()
    most_ranks = max([n_rows, *(feature.n_codes for feature in features)]) + 1
    if rank_shift + max(most_ranks.bit_length(), 14) > 63 or n_rows >= 2**30:
        raise GaintreeError("learning.too many rows", rows=n_rows, classes=n_classes)
    declared = np.array([feature.n_codes for feature in features], np.int64)
    most_codes = _LARGEST_HISTOGRAM // max(n_classes, 3)
    limits = np.where(declared > 0, most_codes, min(MOST_BINS, most_codes))
    if binned is None:
        limits = np.where(declared > 0, limits, np.minimum(limits, n_rows // _ROWS_FOR_A_BIN))
    else:
        limits *= np.isin([feature.number for feature in features], list(binned))
    level_room = min(MOST_BINS, n_rows)
    rows = np.arange(0, n_rows << label_bits, 1 << label_bits)
    rows |= labels
    has_gaps, has_infinity, is_cropped = np.zeros((3, n_features), np.int64)
    coder = Coder(
        **cell_fields([feature.cells for feature in features]),
        n_rows=n_rows,
        declared=declared,
        limits=limits,
        n_values=np.full(n_features, TOO_MANY),
        has_gaps=has_gaps,
        has_infinity=has_infinity,
        is_cropped=is_cropped,
        level_room=level_room,
        levels=np.empty((n_features, level_room)),
        ids=np.empty((n_features, n_rows), np.uint16),
        label_bits=label_bits,
        rank_shift=rank_shift,
        rows=rows,
        slot_mask=(1 << (4 * level_room - 1).bit_length()) - 1,
    )
    _fill(coder, n_threads, compiled)
    if drops_infinity and has_infinity.any():
        finite = [
            feature._replace(cells=np.where(np.isinf(feature.cells), np.nan, feature.cells))
            if is_infinite
            else feature
            for feature, is_infinite in zip(features, has_infinity, strict=True)
        ]
        return code_features(
            finite,
            labels,
            n_classes,
            n_threads=n_threads,
            compiled=compiled,
            drops_infinity=False,
            binned=binned,
        )
    return _describe(coder, features)


def _fill(coder: Coder, n_threads: int, compiled: bool) -> None:
    n_rows = coder.n_rows

    def in_parts(tasks: list[int], count: int, cells_each: int, step: int = 0) -> None:
        def run(part: tuple[int, int]) -> None:
            chunk = np.empty(CHUNK)
            own = coder.fork(
                chunk=chunk,
                chunk_bits=chunk.view(np.int64),
                slots=np.empty(coder.slot_mask + 1, np.uint16),
                keys=np.empty(n_rows),
                items=np.empty(n_rows, np.int64),
            )
            for own.first in range(part[0], part[1], step or count):
                own.last = min(own.first + (step or count), part[1])
                for own.task in tasks:
                    if own.task == RANK:
                        coder.lists[own.first : own.last].sort(axis=1)
                    code(own, compiled)

        n_parts = n_threads * (1 + count * cells_each // (_CELLS_AT_ONCE * n_threads))
        share_out(run, ranges(count, min(count, n_parts)), n_threads)

    in_parts([DISCOVER], len(coder.declared), n_rows)
    is_listed = coder.n_values == TOO_MANY
    coder.listed, coder.binned = np.flatnonzero(is_listed), np.flatnonzero(~is_listed)
    coder.n_binned = len(coder.binned)
    coder.codes = np.empty((n_rows, coder.n_binned), np.uint16)
    if coder.n_binned:
        in_parts([INTERLEAVE], n_rows, coder.n_binned)
    else:
        coder.ids = None
    coder.lists = passing_array((len(coder.listed), n_rows), np.int64)
    if len(coder.listed):
        # A long list is finished while it is in the cache, unless its column shares lines with others.
        step = 1 + _CELLS_IN_CACHE // n_rows if coder.strides.max() == 1 else 0
        in_parts([MAKE_KEYS, RANK], len(coder.listed), n_rows, step)


def _describe(coder: Coder, features: list[Feature]) -> Coded:
    order, n_lists = np.concatenate([coder.listed, coder.binned]), len(coder.listed)
    ordered = [features[at] for at in order.tolist()]
    n_values = np.maximum(coder.n_values, coder.declared)[order]
    # The binned columns take the first places, so that the histograms need no room for the listed ones.
    sizes = n_values + 1
    bounds = starts(np.concatenate([sizes[n_lists:], sizes[:n_lists]]))
    first_bin = np.concatenate([bounds[coder.n_binned : -1], bounds[: coder.n_binned]])
    levels = np.empty(bounds[coder.n_binned])
    for at, first, count in zip(
        coder.binned.tolist(), bounds.tolist(), n_values[n_lists:].tolist(), strict=False
    ):
        levels[first : first + count] = np.arange(count) if features[at].n_codes else coder.levels[at, :count]
    fields = {
        **cell_fields([feature.cells for feature in ordered]),
        "n_columns": len(ordered),
        "n_lists": n_lists,
        "n_binned": coder.n_binned,
        "is_nominal": np.array([feature.is_nominal for feature in ordered], np.int64),
        "n_values": n_values,
        "has_gaps": coder.has_gaps[order],
        "first_bin": first_bin,
        "bin_values": levels,
        "codes": coder.codes,
        "column_codes": coder.ids,
        "first_code": order * coder.n_rows,
        "label_bits": coder.label_bits,
        "rank_shift": coder.rank_shift,
    }
    return Coded(np.array([feature.number for feature in ordered], np.int64), coder.rows, coder.lists, fields)
