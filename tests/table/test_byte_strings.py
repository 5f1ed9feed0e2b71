"""Long columns of text are numbered by a kernel, which must agree with a dictionary."""

import numpy as np
import pandas as pd
import pyarrow as pa
import pytest

from gaintree.table.sources import byte_strings, native_columns

# They differ only in their length, or in the last byte of a word, of the head, or of what follows it.
WORDS = [None, "", "\0", "甲", "é" * 4, "é" * 20]
WORDS += ["a" * size + end for size in (0, 7, 8, 15, 16, 23, 24, 40) for end in ("a", "b", "a\0")]


@pytest.fixture(params=["always", "never"], autouse=True)
def short_runs(request, monkeypatch):
    monkeypatch.setenv("GAINTREE_COMPILE", request.param)
    monkeypatch.setattr(byte_strings, "_ROWS_AT_ONCE", 70)
    monkeypatch.setattr(byte_strings, "_FEWEST_ROWS", 1)


def check(listed, cells):
    assert listed.values == [cell for cell in dict.fromkeys(cells) if cell is not None]
    assert [listed.values[code] if code >= 0 else None for code in listed.codes] == cells
    assert listed.codes.dtype == np.int32


@pytest.mark.parametrize("kind", [pa.string(), pa.large_string()])
@pytest.mark.parametrize("seed", range(8))
def test_slices_and_chunks_of_arrow(seed, kind):
    random = np.random.default_rng(seed)
    cells = [WORDS[at] for at in random.integers(len(WORDS), size=300)]
    first, middle, last = sorted(random.integers(300, size=3))
    whole = pa.array(cells, kind)
    check(byte_strings.list_arrow_text(whole[first:]), cells[first:])
    chunks = [whole[first:middle], whole[:0], pa.array(cells[middle:last], kind), whole[last:]]
    check(byte_strings.list_arrow_text(pa.chunked_array(chunks)), cells[first:])


@pytest.mark.parametrize("cells", [[None] * 20, [""] * 20, [None, ""] * 10])
def test_a_column_without_a_byte(cells):
    check(byte_strings.list_arrow_text(pa.array(cells, pa.string())), cells)


@pytest.mark.parametrize("form", ["{}", "the same long beginning, {}"])
def test_values_whose_hashes_clash(form):
    cells = [form.format(number) for number in np.random.default_rng(0).integers(10**6, size=3000)] * 2
    check(byte_strings.list_arrow_text(pa.array(cells)), cells)


@pytest.mark.parametrize("cells", [list(map(str, range(33_000))), ["a", "b" * 3_000_000] * 10])
def test_arrow_takes_over_when_there_is_no_room(cells):
    assert byte_strings.list_arrow_text(pa.array(cells)) is None
    check(native_columns.to_cells(pa.array(cells)), cells)


@pytest.mark.parametrize("words", [WORDS[1:], WORDS, [*WORDS, "".join(["a"] * 8), "".join(["a"] * 8)]])
def test_objects_that_are_equal_need_not_be_one(words):
    words = [word for word in words if "\0" not in (word or "")]  # pandas reads text only as far as that.
    cells = [words[at] for at in np.random.default_rng(0).integers(len(words), size=500)]
    check(native_columns.to_cells(pd.Series(cells, dtype=object)), cells)
