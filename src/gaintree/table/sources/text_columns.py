"""A column of a file's text as cells: listed or, if it is many different numbers or times, converted in bulk.

Bulk conversion takes only the cells that are spelt like its sample, and leaves the others to be listed.
"""

import re
import sys
from collections.abc import Mapping, Sequence
from typing import Any, NamedTuple

import numpy as np

from gaintree.table.cells import Bulk, Listed, list_values
from gaintree.table.dates import DAY, needs_order, parse_date
from gaintree.table.numerals import EXACT_WHOLE, OTHER_MARK, only_mark, parse_number
from gaintree.table.schema import DateOrder, Mark
from gaintree.table.sources.native_columns import library_of, list_strings
from gaintree.table.words import clean

SAMPLE = 16
WIDE = 50
"""From this many columns, the time goes on calls into Polars rather than on cells."""

_LOOKED_AT = 200
_ROWS_WORTH_BULK = 500
_PLAIN_LINES = re.compile(r"(?:(?:-?(?:[1-9][0-9]*+|0)(?:\.[0-9]++)?+(?:[eE][+-]?[0-9]++)?+)?\n)++")
_AFFIXES = re.compile(r"-?([^0-9(.,+-]*)-?[0-9](?:[0-9.,]*[0-9])?([^0-9)-]*)")
_DAYS: dict[str, DateOrder | None] = {"%Y-%m-%d": None, "%Y/%m/%d": None}
_DAYS |= {"%d/%m/%Y": "dmy", "%d.%m.%Y": "dmy", "%d-%m-%Y": "dmy", "%m/%d/%Y": "mdy"}
_CLOCKS = ("%H:%M:%S%.f", "%H:%M", "%H:%M:%S%.fZ", "%H:%M:%S%.f%:z", "%I:%M:%S %p", "%I:%M %p")
_TIMES = [gap + clock for clock in _CLOCKS for gap in " T"]
_FRACTION = re.compile(r":[0-9]{2}\.")
_YEAR_1000 = -354_285 * DAY


class Proof(NamedTuple):
    """A decimal mark, or None for whole numbers, and a cell that shows it."""

    mark: Mark | None
    proof: str


def text_to_cells(texts: Any, *, must_list: bool) -> Listed | Bulk:
    """From a sequence of strings or, for a long column, a Polars series of them."""
    if library_of(texts) != "polars":
        return (None if must_list else _python_bulk(texts)) or list_values(texts, is_text=True)
    return (None if must_list else _bulk(texts)) or list_strings(texts, is_text=True)


def plain_mark(cells: Sequence[str]) -> Proof | None:
    """None unless every cell is empty or a plain number that no other decimal mark would suit."""
    try:
        lines = "\n".join(cells) + "\n"
    except TypeError:  # JSON has nulls.
        return None
    if lines.count("\n") != len(cells) or lines.isspace() or not _PLAIN_LINES.fullmatch(lines):
        return None
    if "." not in lines and "e" not in lines.lower():
        return Proof(None, next(filter(None, cells)))
    return next((Proof(".", cell) for cell in cells[:_LOOKED_AT] if only_mark(cell) == "."), None)


def _varied(seen: Sequence[str | None]) -> list[str]:
    """The different cells among some, unless they are so few that listing the column is as quick."""
    filled = [cell for cell in seen if cell]
    sample = list(dict.fromkeys(filled))
    return sample if len(sample) > max(2 * SAMPLE, len(filled) // 3) else []


def _python_bulk(texts: Sequence[str]) -> Bulk | None:
    sample = _varied(texts[:: len(texts) // _LOOKED_AT]) if len(texts) >= _ROWS_WORTH_BULK else []
    if not sample or not (found := plain_mark(texts)):
        return None
    array = np.array([float(cell or "nan") for cell in texts])
    is_exact = not (np.abs(array) >= EXACT_WHOLE).any()
    return Bulk(array, None, found.mark, [found.proof, *sample[:SAMPLE]]) if is_exact else None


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
    numbers = _plain_numbers(stack, mark).to_numpy().reshape(len(columns), -1)
    n_gaps = np.isnan(numbers).sum(axis=1).tolist()
    return {
        at: Bulk(array, None, mark, [texts[0]])
        for (at, texts), array, count in zip(columns.items(), numbers, n_gaps, strict=True)
        if count == texts.null_count()
    }


def _bulk(texts: Any) -> Bulk | None:
    sample = _varied(texts.gather_every(max(1, len(texts) // _LOOKED_AT)).to_list())
    if not sample:
        return None
    bare = texts.str.strip_chars(" ") if any(cell != cell.strip() for cell in sample) else texts
    sample = [cell.strip(" ") for cell in sample]
    found = _moments(bare, sample) if ":" in sample[0] + sample[1] else _numbers(bare, sample)
    if found is None:
        return None
    values, bulk = found
    if values.null_count() > texts.null_count():
        bulk.others = list_strings(texts.set(values.is_not_null(), None), is_text=True)
    return bulk


def _numbers(texts: Any, sample: list[str]) -> tuple[Any, Bulk] | None:
    proof = next((cell for cell in sample if only_mark(clean(cell))), None)
    mark = only_mark(clean(proof)) if proof else None
    sample = [proof, *sample] if proof else sample
    affixes = next(filter(None, map(_AFFIXES.fullmatch, sample)), None)
    before, after = affixes.groups() if affixes else ("", "")
    is_spelled = before or after or (mark and any(OTHER_MARK[mark] in cell for cell in sample))

    def convert(cells: Any) -> Any:
        return _spelled_numbers(cells, mark, before, after) if is_spelled else _plain_numbers(cells, mark)

    one = parse_number(clean(f"{before}1{after}"))
    if not one or one.value < 0:  # A sign such as − or （） cannot be dropped as a unit can.
        return None
    is_read = convert(sys.modules["polars"].Series(sample)).is_not_null().to_list()
    sample = [cell for cell, is_kept in zip(sample, is_read, strict=True) if is_kept]
    if len(sample) < SAMPLE or (proof and sample[0] != proof):
        return None
    grouped = [cell for cell in sample if mark and OTHER_MARK[mark] in cell]
    numbers = convert(texts)
    return numbers, Bulk(numbers.to_numpy(), None, mark, sample[:SAMPLE] + grouped[:1], bool(is_spelled))


def starts_as_code(texts: Any) -> Any:
    """Text that starts with 00 to 09 sorts between these two."""
    return (texts >= "00") & (texts < "0:")


def _plain_numbers(texts: Any, mark: Mark | None) -> Any:
    """Null for each cell that needs a closer look: words, codes, and numbers too large to be exact."""
    pl = sys.modules["polars"]
    if mark == ",":
        texts = texts.set(texts.str.contains(".", literal=True), None).str.replace(",", ".", literal=True)
    numbers = texts.cast(pl.Float64 if mark else pl.Int64, strict=False).cast(pl.Float64)
    is_odd = (numbers.abs() >= EXACT_WHOLE) | starts_as_code(texts)
    return numbers.set(is_odd, None) if is_odd.any() else numbers


def _spelled_numbers(texts: Any, mark: Mark | None, before: str, after: str) -> Any:
    """Numbers such as -$1,200.50 or 12.5%, with just these signs before and after their digits."""
    pl, digits = sys.modules["polars"], "(?:0|[1-9][0-9]*)"
    if mark:
        digits = rf"(?:{digits}|[1-9][0-9]{{0,2}}(?:[{OTHER_MARK[mark]}][0-9]{{3}})+)(?:[{mark}][0-9]+)?"
    start, end = pl.escape_regex(before), pl.escape_regex(after)
    bare = texts.set(~texts.str.contains(f"^(?:-?{start}|{start}-){digits}{end}$"), None)
    changes = {before: "", after: ""} | ({OTHER_MARK[mark]: "", mark: "."} if mark else {})
    changes.pop("", None)
    bare = bare.str.replace_many(changes)
    # A scale moves the decimal point, so that the value is rounded once.
    one = parse_number(clean(f"{before}1{after}"))
    return _plain_numbers(bare + f"{one.value:.0e}"[1:] if one and one.value != 1 else bare, ".")


def _moments(texts: Any, sample: list[str]) -> tuple[Any, Bulk] | None:
    """Dates with times. Dates alone are few enough to list."""
    first = next((cell for cell in sample if ":" in cell), "")
    # Polars takes eight times as long over a form that allows for a fraction of a second.
    has_fractions = any(map(_FRACTION.search, sample))
    times = _TIMES if has_fractions else [time.replace("%.f", "") for time in _TIMES]
    for day, order in _DAYS.items():
        if not re.match(re.sub("%[dm]", r"\\d\\d?", day).replace("%Y", r"\d{4}"), first):
            continue
        # Where day and month could be swapped, one cell of the sample must show that they cannot.
        swapped: DateOrder = "mdy" if order == "dmy" else "dmy"
        proofs = [cell for cell in sample if not needs_order(cell) or parse_date(cell, swapped) is None]
        proofs = [cell for cell in proofs if (parse_date(cell, order) or 0) % DAY][:SAMPLE]
        expected = [parse_date(cell, order) for cell in proofs]
        for time in times if len(proofs) == SAMPLE else ():
            if _microseconds(sys.modules["polars"].Series(proofs), day + time).to_list() == expected:
                moments = _microseconds(texts, day + time)
                array = moments.to_numpy().astype(np.float64)
                return moments, Bulk(array, None, None, proofs, True, "datetime", order)
    return None


def _microseconds(texts: Any, form: str) -> Any:
    moments = texts.str.to_datetime(form, time_unit="us", strict=False, cache=False).to_physical()
    is_short_year = moments < _YEAR_1000  # Polars takes 24 for the year 24.
    return moments.set(is_short_year, None) if is_short_year.any() else moments
