"""A column of a file's text as cells: listed, or if it is many different numbers, converted in bulk."""

import sys
from collections.abc import Mapping
from typing import Any

import numpy as np

from gaintree.table.cells import Bulk, Listed, list_values
from gaintree.table.natives import library_of, list_strings
from gaintree.table.numerals import EXACT_WHOLE, only_mark
from gaintree.table.schema import Mark
from gaintree.table.words import clean

_LOOKED_AT = 200
_SAMPLE = 16
WIDE = 50
"""From this many columns, the time goes on calls into Polars rather than on cells."""


def text_to_cells(texts: Any, *, must_list: bool) -> Listed | Bulk:
    """From a sequence of strings or, for a long column, a Polars series of them."""
    if library_of(texts) != "polars":
        return list_values(texts, is_text=True)
    return (None if must_list else _bulk(texts)) or list_strings(texts, is_text=True)


def bulk_together(columns: Mapping[int, Any]) -> dict[int, Bulk]:
    """Of many columns of one length, those that hold plain numbers alone, converted in one go."""
    if len(columns) < WIDE:
        return {}
    firsts = {at: texts[0] for at, texts in columns.items() if library_of(texts) == "polars" and len(texts)}
    whole = {at: columns[at] for at, cell in firsts.items() if cell and cell.lstrip("-").isdigit()}
    pointed = {at: columns[at] for at, cell in firsts.items() if cell and only_mark(cell) == "."}
    return _stacked(whole, None) | _stacked(pointed, ".")


def _stacked(columns: Mapping[int, Any], mark: Mark | None) -> dict[int, Bulk]:
    if not columns:
        return {}
    stack = sys.modules["polars"].concat(list(columns.values()), rechunk=True)
    numbers = _plain_numbers(stack, mark, is_padded=False).to_numpy().reshape(len(columns), -1)
    n_gaps = np.isnan(numbers).sum(axis=1).tolist()
    return {
        at: Bulk(array, None, mark, [texts[0]])
        for (at, texts), array, count in zip(columns.items(), numbers, n_gaps, strict=True)
        if count == texts.null_count()
    }


def _bulk(texts: Any) -> Bulk | None:
    seen = list(filter(None, texts.gather_every(max(1, len(texts) // _LOOKED_AT)).to_list()))
    sample = list(dict.fromkeys(seen))
    if len(sample) <= max(2 * _SAMPLE, len(seen) // 3):
        return None
    proof = next((cell for cell in sample if only_mark(clean(cell))), None)
    mark = only_mark(clean(proof)) if proof else None
    is_padded = any(cell != cell.strip() for cell in sample)
    sample = [proof, *sample] if proof else sample
    is_plain = _plain_numbers(sys.modules["polars"].Series(sample), mark, is_padded).is_not_null().to_list()
    sample = [cell for cell, is_kept in zip(sample, is_plain, strict=True) if is_kept][:_SAMPLE]
    if len(sample) < _SAMPLE or (proof and sample[0] != proof):
        return None
    numbers = _plain_numbers(texts, mark, is_padded)
    others = None
    if numbers.null_count() > texts.null_count():
        others = list_strings(texts.set(numbers.is_not_null(), None), is_text=True)
    return Bulk(numbers.to_numpy(), others, mark, sample)


def _plain_numbers(texts: Any, mark: Mark | None, is_padded: bool) -> Any:
    """Null for each cell that needs a closer look: words, codes, and numbers too large to be exact."""
    pl = sys.modules["polars"]
    texts = texts.str.strip_chars(" ") if is_padded else texts
    if mark == ",":
        texts = texts.set(texts.str.contains(".", literal=True), None).str.replace(",", ".", literal=True)
    numbers = texts.cast(pl.Float64 if mark else pl.Int64, strict=False).cast(pl.Float64)
    # Text that starts with 00 to 09 sorts between these two.
    is_odd = (numbers.abs() >= EXACT_WHOLE) | ((texts >= "00") & (texts < "0:"))
    return numbers.set(is_odd, None) if is_odd.any() else numbers
