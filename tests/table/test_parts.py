"""A table is the same whether it comes whole, in parts, or in blocks that Polars cuts."""

import csv
import io
import pickle
import random
from contextlib import contextmanager
from datetime import datetime, timedelta

import numpy as np
import pandas as pd
import polars  # noqa: F401  (Modest files go to Polars only if it is loaded.)
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from support.tables import contents, read_text, refusal_of

from gaintree.errors import GaintreeError
from gaintree.table.parts import plan_parts, read_part
from gaintree.table.read import batches_by_schema, read_by_schema, read_table
from gaintree.table.sources import decoding, text_columns, text_files


def moment(draw):
    return datetime(1960, 1, 1) + timedelta(seconds=draw.randrange(3 * 10**9))


KINDS = {
    "real": lambda draw, row: repr(draw.gauss(0, 100)),
    "comma": lambda draw, row: f"{draw.gauss(0, 100):.2f}".replace(".", ","),
    "whole": lambda draw, row: str(draw.randrange(-500, 5000)),
    "serial": lambda draw, row: str(row + 1),
    "huge": lambda draw, row: str(2**53 + 2 * draw.randrange(-500, 500)),
    "bit": lambda draw, row: draw.choice("01"),
    "word": lambda draw, row: draw.choice(["Yes", "yes", "No", "a, b", "NA"]),
    "name": lambda draw, row: f"n{row}",
    "dollars": lambda draw, row: f"{draw.choice(['', '-'])}${draw.expovariate(1e-4):,.2f}",
    "euros": lambda draw, row: f"{draw.gauss(0, 9000):_.1f} €".replace(".", ",").replace("_", "."),
    "percent": lambda draw, row: f"{draw.gauss(0, 100):.2f}%",
    "scaled": lambda draw, row: f"{draw.randrange(9000)}K",
    "gappy": lambda draw, row: draw.choice(["NA", "1", "2.5", "3"]),
    "iso": lambda draw, row: moment(draw).isoformat() + "Z",
    "fraction": lambda draw, row: f"{moment(draw)}{'.25' * (row % 3 == 0)}",
    "american": lambda draw, row: f"{moment(draw):%m/%d/%Y %I:%M %p}",
    "european": lambda draw, row: f"{moment(draw):%d/%m/%Y %H:%M}",
    "clock": lambda draw, row: f"{moment(draw):%H:%M}",
    "day": lambda draw, row: f"{draw.randrange(1, 14)}/{draw.randrange(1, 13)}/2024",
}
ODD_CELLS = [
    "",
    "?",
    "NA",
    "007",
    "00.5",
    "1,200",
    "1.5",
    "8.5K",
    " 3 ",
    "inf",
    "nan",
    "x",
    "-999",
    "0",
    "a\nb",
    '"',
    "1e3",
    *("$5", "5 €", "$1,20.00", "$007", "9007199254740993", "1.200", "08:30", "+4", "-0", "1_0"),
    *(
        "1/2/24 10:00",
        "02/30/2024 10:00",
        "2024-01-31",
        "2024-01-31T10:00:00.5Z",
        "2024-01-31T25:00:00Z",
        "31/01/2024 10:00",
    ),
]


@contextmanager
def tiny_blocks(size, wide=50):
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(decoding, "BLOCK_BYTES", size)
        patch.setattr(text_files, "SMALL_BYTES", 400)
        patch.setattr(text_columns, "WIDE", wide)
        patch.setattr(text_columns, "_ROWS_WORTH_BULK", 200)
        yield


def as_csv(rows):
    csv.writer(stream := io.StringIO()).writerows(rows)
    return stream.getvalue()


def outcome(read):
    try:
        table = read()
    except GaintreeError as error:
        return error.message.text("en")
    return table.schema, contents(table), None if table.source_rows is None else table.source_rows.tolist()


@st.composite
def tables(draw):
    kinds = draw(st.lists(st.sampled_from(sorted(KINDS)), min_size=2, max_size=4))
    source = random.Random(draw(st.integers(0, 99)))
    rows = [[KINDS[kind](source, row) for kind in kinds] for row in range(300)]
    for cell in draw(st.lists(st.sampled_from(ODD_CELLS), max_size=3)):
        source.choice(rows[5:])[source.randrange(len(kinds))] = cell
    names = [draw(st.sampled_from([f"col{place}", f"c{place}_id"])) for place in range(len(kinds))]
    return [names, *rows]


OPTIONS = st.sampled_from([{}, {"textbook": True}, {"prefer_classes": True}, {"missing": ["-999", "x"]}])


@given(tables(), OPTIONS, st.sampled_from([3000, 100_000]), st.sampled_from([1, 50]))
def test_polars_and_bulk_numbers_read_as_csv_and_python_do(rows, options, size, wide):
    expected = outcome(lambda: read_text(as_csv(rows), **options))
    with tiny_blocks(size, wide):
        assert outcome(lambda: read_text(as_csv(rows), **options)) == expected
        if not isinstance(expected, str):
            assert contents(read_by_schema(as_csv(rows), expected[0], with_target=True)) == expected[1]


ODD_LINES = ["", "  ", ",,", " , ,", "p,q", "p,q,r,s", "p,q,r,", "a,b,y", "Total,,", "p,q,r\rp,q,r"]
ODD_LINES += ['p, "q",r', '12" p,q,r', '"p,q,r', '"p"q,q,r', 'p,q,""']


@pytest.mark.parametrize("line", ODD_LINES)
@settings(max_examples=16)
@given(
    place=st.sampled_from([1, 100, 150, 201]),
    end=st.sampled_from(["\n", "\r\n"]),
    size=st.sampled_from([500, 100_000]),
)
def test_an_odd_line_in_a_long_file_is_treated_as_in_a_short_one(line, place, end, size):
    lines = ["a,b,y", *["p,q,r", "s,t,u"] * 100]
    text = end.join([*lines[:place], line, *lines[place:]]) + end
    expected = outcome(lambda: read_text(text))
    with tiny_blocks(size):
        assert outcome(lambda: read_text(text)) == expected


@pytest.mark.parametrize("size", [500, 100_000])
@pytest.mark.parametrize(
    ("lines", "row"),
    [
        (["a,b,y", *["p,q,r"] * 150, "p,q\rq,r", *["s,t,u"] * 50], 152),
        (["a,b,y", *["p,q,r"] * 150, "s,t,u\rnote: late"], 152),
        (["a\ra,b,y", *["p,q,r"] * 150], 1),
        (["a,b\r,y", *["p,q\r,r", "s,t\r,u"] * 100], 1),  # As `paste` joins files from Windows.
        (["a", *["p"] * 150, "p\rq", *["s"] * 50], 152),
    ],
)
def test_a_return_inside_a_cell_is_refused_with_its_row(lines, row, size):
    with tiny_blocks(size):
        assert refusal_of(read_text, "\n".join(lines) + "\n").startswith(
            f"Row {row} of the text has a carriage"
        )


@pytest.mark.parametrize("end", ["\r", "\r\r\n", "\n\r", "\r \n"])
def test_a_return_may_end_some_lines_or_be_quoted(end):
    text = f'a,b,y\np,q,r{end}s,t,u\np,"q\rq",r\ns,t,u\n'
    assert contents(read_text(text))["y"] == ["r", "u", "r", "u"]


@pytest.mark.parametrize("size", [500, 100_000])
@pytest.mark.parametrize("end", ["\n", "\r\n"])
@pytest.mark.parametrize("above", [[], ["Here is the table:", ""]])
def test_a_long_file_may_be_in_a_code_fence(above, end, size):
    text = end.join([*above, "```csv", "a,b,y", *["p,q,r", "s,t,u"] * 100, "```", ""])
    with tiny_blocks(size):
        assert contents(read_text(text)) == {
            "a": ["p", "s"] * 100,
            "b": ["q", "t"] * 100,
            "y": ["r", "u"] * 100,
        }


def test_a_code_fence_inside_a_cell_is_kept():
    cells = ["run\n```sh\nls\n```\nthen", "none"] * 2
    assert contents(read_text(as_csv([("a", "y"), *zip(cells, "pqpq", strict=True)])))["a"] == cells


def test_text_that_starts_as_a_zlib_stream_does():
    with tiny_blocks(100_000):
        assert contents(read_text("term,y\n" + "x^2,p\nx^3,q\n" * 100))["term"] == ["x^2", "x^3"] * 100


def elsewhere(function, parts):
    """A map that shares nothing with its caller, as a cluster's does."""
    return [pickle.loads(pickle.dumps(pickle.loads(pickle.dumps(function))(part))) for part in parts]


@settings(max_examples=40)
@given(tables(), OPTIONS, st.integers(0, 300))
def test_parts_give_the_schema_and_rows_of_the_whole(tmp_path_factory, rows, options, cut):
    folder = tmp_path_factory.mktemp("parts")
    for number, body in ((2, rows[1 : cut + 1]), (10, rows[cut + 1 :])):
        (folder / f"{number}.csv").write_bytes(as_csv([rows[0], *body]).encode())
    parts = [str(folder / "2.csv"), str(folder / "10.csv")]
    expected = outcome(lambda: read_text(as_csv(rows), **options))

    def read_apart():
        plan = pickle.loads(pickle.dumps(plan_parts(parts, elsewhere, **options)))
        return plan, *(contents(read_part(part, plan)) for part in parts)

    with tiny_blocks(100_000):
        if isinstance(expected, str):
            assert refusal_of(read_apart).split(",")[1:] == expected.split(",")[1:]
            return
        assert outcome(lambda: read_table(folder / "*.csv", **options)) == expected
        plan, first, second = read_apart()
    assert plan.schema == expected[0]
    assert {name: first[name] + second[name] for name in first} == expected[1]


def test_parquet_parts_whose_types_differ(tmp_path):
    frames = [
        pd.DataFrame({"n": [1, 2], "w": [None, None], "t": pd.to_datetime([0, 1], unit="D"), "y": [1, 0]}),
        pd.DataFrame(
            {"y": [2, 1], "n": [2.5, np.nan], "w": ["a", "a"], "t": pd.to_datetime([1, 2], unit="s")}
        ),
    ]
    for number, frame in enumerate(frames):
        frame.to_parquet(tmp_path / f"{number}.parquet")
    whole = read_table(pd.concat(frames))
    assert plan_parts(frames, elsewhere).schema == read_table(tmp_path).schema == whole.schema
    assert contents(read_table(tmp_path)) == contents(whole)
    shard = read_part(str(tmp_path / "1.parquet"), plan_parts(frames), needed=[1])
    assert contents(shard) == {"n": [None] * 2, "w": ["a", "a"], "t": [None] * 2, "y": [2, 1]}
    assert "has the column n" in refusal_of(plan_parts, [frames[0], frames[1].drop(columns="n")])


@pytest.mark.parametrize("encoding", ["utf-8", "utf-16", "gbk"])
def test_a_long_file_is_streamed_in_order(encoding, tmp_path):
    rows = [["编号", "数量", "说明"], *([f"{row:04}", str(row), "两行\n文字"] for row in range(1000))]
    (tmp_path / "new.csv").write_bytes(as_csv(rows).encode(encoding))
    schema = read_text("数量,y\n1,a\n2,b\n").schema
    with tiny_blocks(4096):
        batches = list(batches_by_schema(tmp_path / "new.csv", schema))
    assert len(batches) > 4
    assert np.concatenate([table.columns[0] for _, table in batches]).tolist() == list(range(1000))
    assert [list(row) for sheet, _ in batches for row in sheet.frame().rows()] == rows[1:]
    assert str(batches[-1][0].origin.row(batches[-1][1].n_rows - 1)).startswith("row 1001 ")


@pytest.mark.parametrize(
    ("cells", "other", "complaint"),
    [
        ("${:,.2f}", "€{:,.2f}", "its numbers are in $"),
        ("{}", "2024-01-31 10:00:00.{:06}", "which is no number"),
        ("2024-01-31 10:00:00.{:06}", "{}", "which is no date"),
    ],
)
def test_cells_converted_in_bulk_are_checked_against_the_schema(cells, other, complaint):
    def text(form):
        return as_csv([["a", "y"], *([form.format(997 * row + 5), "pq"[row % 2]] for row in range(300))])

    schema = read_text(text(cells)).schema
    with tiny_blocks(100_000):
        message = refusal_of(read_by_schema, text(other), schema)
    assert complaint in message
    assert "row 2 " in message
