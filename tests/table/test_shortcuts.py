"""The quick ways through a long file give what the plain ways do."""

import re

import numpy as np
import pandas as pd
import polars as pl
import pytest
from hypothesis import given
from hypothesis import strategies as st

from gaintree.table.read import read_by_schema, read_table
from gaintree.table.sources import census, native_columns


@given(st.text('01,\n\r" x', min_size=1, max_size=40), st.integers(1, 9))
def test_a_census_counts_signs_across_the_edges_of_its_parts(text, size):
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(census, "_BYTES_IN_CACHE", size)
        counts = census.take_census(text.encode(), ",")
    assert counts.n_lines == len(text.removesuffix("\n").split("\n"))
    assert (counts.n_delimiters, counts.n_spaced_quotes) == (text.count(","), text.count(', "'))
    assert counts.n_lone_returns == len(re.findall(r"\r(?=[^\n])", text))
    assert counts.n_codes >= len(re.findall(r'(?:\A|[,\n"])0[01]', text))


@given(
    st.lists(st.sampled_from([None, "", "a", "b", "甲", "a long value", "a long value too"]), min_size=1),
    st.integers(1, 5),
    st.sampled_from([1, 16]),
)
def test_text_is_listed_exactly_even_where_hashes_clash(cells, n_first, n_bits):
    with pytest.MonkeyPatch.context() as patch:
        for name, value in {"_SAMPLE": 0, "_HEAD": n_first, "_SLOT_BITS": n_bits}.items():
            patch.setattr(native_columns, name, value)
        listed = native_columns.list_strings(pl.Series(cells, dtype=pl.String))
    assert listed.values == [cell for cell in dict.fromkeys(cells) if cell is not None]
    assert [[*listed.values, None][code] for code in listed.codes] == cells


def test_one_row_of_a_frame_reads_as_it_does_among_the_others():
    frame = pd.DataFrame(
        {
            "real": [0.1, None, 3.0],
            "single": np.array([0.1, 0.2, 0.3], np.float32),
            "code": [2**60 + 1, 2**60 + 2, 2**60 + 1],
            "flag": [True, False, True],
            "word": ["a", None, "b"],
            "nullable word": pd.array([None, "1", "2"], "string"),
            "nullable": pd.array([1, 2, None], "Int64"),
            "grade": pd.Categorical(["x", "y", None]),
            "day": pd.to_datetime(["2024-01-31", None, "2024-02-01"]),
            "y": [*"pqp"],
        }
    )
    table = read_table(frame, categorical=["code"], keep=[*frame][:-1])
    assert len(table.columns) == 9
    for row in range(3):
        alone = read_by_schema(frame[row : row + 1], table.schema)
        np.testing.assert_array_equal(alone.columns, [cells[row : row + 1] for cells in table.columns])
