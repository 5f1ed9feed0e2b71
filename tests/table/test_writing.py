"""Nothing lost, nothing run."""

import csv
import errno
import gzip
import json
import os
import stat

import numpy as np
import polars as pl
import pytest
from hypothesis import given
from hypothesis import strategies as st
from support.tables import read_text, refusal_of

from gaintree.runtime.files import refuse_overwriting, replacing, write_atomically
from gaintree.table.read import batches_by_schema, read_table
from gaintree.table.write import write_batches
from gaintree.text.escapes import printable

SCHEMA = read_text("x,y\n1,a\n2,b\n").schema


def scored(data, **added):
    for sheet, table in batches_by_schema(data, SCHEMA):
        yield sheet, added or {"twice": table.columns[0] * 2}


def test_no_written_cell_runs_as_a_formula(tmp_path):
    risky = ["=1+1", "+A1", "-2+3", "@SUM(A1)", "\t=1", " =1", "\r=1", "-cmd|' /C calc'!A0", "＝1"]
    safe = ["-5", "+1.5e3", "-1,200", "-12%", "+", "-", "a=b", 'say "hi", twice']
    cells = risky + safe
    data = {"x": [-1.5] * len(cells), "=name": cells}
    assert write_batches(tmp_path / "o.csv", scored(data, why=np.array(cells, object))) == len(cells)
    with (tmp_path / "o.csv").open(encoding="utf-8", newline="") as file:
        header, *rows = csv.reader(file)
    assert header == ["x", "'=name", "why"]
    assert rows == [["-1.5", cell, cell] for cell in ["'" + cell for cell in risky] + safe]


def test_each_format_keeps_the_original_cells(tmp_path, capsys):
    for name, text in (("1.csv", "x,twice\n8.5K,007\n"), ("2.csv", "twice,x\n,2\n")):
        (tmp_path / name).write_text(text)
    for name in ("o.tsv.gz", "o.jsonl", "o.parquet", None):
        assert write_batches(name and tmp_path / name, scored(tmp_path / "*.csv")) == 2
    text = "x,twice,twice_2\n8.5K,007,17000.0\n2,,4.0\n"
    records = [{"x": "8.5K", "twice": "007", "twice_2": 17000}, {"x": "2", "twice": None, "twice_2": 4}]
    assert capsys.readouterr().out == text
    assert gzip.decompress((tmp_path / "o.tsv.gz").read_bytes()).decode() == text.replace(",", "\t")
    assert list(map(json.loads, (tmp_path / "o.jsonl").read_text().splitlines())) == records
    assert pl.read_parquet(tmp_path / "o.parquet").to_dicts() == records
    assert ".parquet" in refusal_of(write_batches, tmp_path / "o.docx", [])


def test_parquet_takes_the_type_that_suits_every_stretch(tmp_path):
    parts = [{"x": [1, 2]}, {"x": [3]}, {"x": [4.5]}, {"x": [5]}]
    assert write_batches(tmp_path / "o.parquet", (batch for part in parts for batch in scored(part))) == 5
    assert pl.read_parquet(tmp_path / "o.parquet").rows() == [(x, 2 * x) for x in (1, 2, 3, 4.5, 5)]
    assert os.listdir(tmp_path) == ["o.parquet"]


@pytest.mark.parametrize("name", ["o.csv", "o.parquet"])
def test_a_bad_row_late_in_the_input_leaves_the_old_output(name, tmp_path):
    (tmp_path / name).write_text("old")
    batches = (batch for text in ("x\n1\n", "x\nmany\n") for batch in scored(text))
    assert "many" in refusal_of(write_batches, tmp_path / name, batches)
    assert [(path.name, path.read_text()) for path in tmp_path.iterdir()] == [(name, "old")]


@pytest.mark.parametrize(
    ("fault", "raised"),
    [(KeyboardInterrupt(), KeyboardInterrupt), (OSError(errno.ENOSPC, "No space left"), ValueError)],
)
def test_an_interrupt_or_a_full_disk_leaves_the_old_file(fault, raised, tmp_path):
    write_atomically(tmp_path / "m.json", "旧")
    with pytest.raises(raised), replacing(tmp_path / "m.json") as temporary:
        temporary.write_text("half")
        raise fault
    assert [path.read_bytes() for path in tmp_path.iterdir()] == ["旧".encode()]


@pytest.mark.skipif(os.name != "posix", reason="links and modes")
def test_links_and_permissions_survive(tmp_path):
    (tmp_path / "real").touch(0o640)
    (tmp_path / "link").symlink_to("real")
    write_atomically(tmp_path / "link", b"new")
    assert (tmp_path / "real").read_bytes() == b"new" and (tmp_path / "link").is_symlink()
    assert stat.S_IMODE((tmp_path / "real").stat().st_mode) == 0o640
    for source in (tmp_path / "link", str(tmp_path / "r*"), tmp_path, [tmp_path / "real"]):
        assert "also an input" in refusal_of(refuse_overwriting, tmp_path / "real", [None, {}, source])
    refuse_overwriting(tmp_path / "other", [tmp_path / "real"])


def test_places_that_cannot_be_written(tmp_path):
    assert "is a folder" in refusal_of(write_atomically, tmp_path, "")
    assert "Create it first" in refusal_of(write_atomically, tmp_path / "absent" / "m.json", "")


@given(st.text(st.sampled_from("a中 \x1b\x07\x9b\r\n\u202e")))
def test_control_characters_are_spelt_out(text):
    assert printable(text).isprintable()
    assert printable(text, keep="\n").count("\n") == text.count("\n")
    assert (printable(text) == text) == text.isprintable()


@pytest.mark.parametrize("odd", ["red", "=1+1", '"a,b"', ""])
@pytest.mark.parametrize(("name", "end"), [("o.csv", "\n"), ("o.csv", "\r\n"), ("o.tsv", "\n")])
def test_a_long_file_is_copied_as_it_was_written(tmp_path, name, end, odd):
    lines = [
        f"{i % 97 - 40}.50,{'NA' if i % 7 else i},{odd if i == 9000 else 'red'},k" for i in range(20_000)
    ]
    (tmp_path / "t.csv").write_bytes(end.join(["x,n,c,last", *lines, "", ""]).encode())
    schema = read_table({"x": [1.5, 2.5], "n": [4, 4], "y": ["p", "q"]}).schema
    remarks = ["plain", 'a "b", c', "=A1", None] * 5000
    [(sheet, table)] = batches_by_schema(tmp_path / "t.csv", schema)
    assert table.columns[0].tolist() == [float(line.partition(",")[0]) for line in lines]
    write_batches(tmp_path / name, [(sheet, {"why": remarks})])
    with open(tmp_path / name, newline="") as file:
        written = list(csv.reader(file, delimiter="," if name == "o.csv" else "\t"))
    rows = ([*row, remark or ""] for row, remark in zip(csv.reader(lines), remarks, strict=True))
    assert written[1:] == [["'" * cell.startswith("=") + cell for cell in row] for row in rows]
