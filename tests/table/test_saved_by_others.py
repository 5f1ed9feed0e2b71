"""Files as Weka, C4.5, Orange, R and spreadsheets save them, and files that stand for more than they hold."""

import codecs
import gzip
import io
import json
import multiprocessing
import struct
import zipfile

import openpyxl
import polars as pl
import pytest
from support.commands import run
from support.places import CASES
from support.tables import contents, one_column, read_text, refusal_of

import gaintree
from gaintree.table.read import batches_by_schema, read_by_schema, read_table
from gaintree.table.sources import blocks, decoding

FILES = CASES / "files"


@pytest.mark.parametrize(
    ("name", "n_rows", "column", "cells"),
    [
        ("ods.ods", 8, "soil", ["clay", "loam"]),
        ("r_row_names.txt", 6, "mass", [6, 4, 40]),
        ("accounting_zero.csv", 400, "arrears", [0, 2844, 0]),
        ("flat_codes.csv", 300, "flat", ["2B", "3B", "4B"]),
        ("spaces_then_tab.data", 12, "column 3", [3000, 2910]),
        ("c45_row_comment.data", 16, "column 3", ["well", "ill", "well"]),
        ("orange_tab.tab", 8, "sail", ["yes", "no", "yes"]),
        ("arff_comment.arff", 6, "size", ["small"] * 3 + ["big"] * 3),
        ("arff_separators.arff", 6, "y", ["lo"] * 3 + ["hi"] * 3),
        ("arff_declared_types.arff", 12, "visits", [3, 11, 1]),
        ("comment_line.jsonl", 11, "city", ["Leeds"] * 3 + ["York"]),
        ("r_bare_na.csv", 14, "scan", ["clear", "spot"] * 3 + [None]),
    ],
)
def test_ordinary_files(name, n_rows, column, cells):
    table = read_table(FILES / name)
    assert (table.n_rows, contents(table)[column][: len(cells)]) == (n_rows, cells)


def test_the_target_is_last_though_the_first_record_lacks_a_key():
    assert read_table(FILES / "absent_key.jsonl").schema.target.name == "outcome"


def test_json_may_be_fenced_and_have_a_rare_last_key():
    text = '```json\n{"a": 1, "y": "p", "remark": "new"}\n{"a": 2, "y": "q"}\n{"a": 2, "y": "p"}\n```\n'
    assert contents(read_text(text))["y"] == ["p", "q", "p"]


def test_a_curly_apostrophe_is_the_same_word():
    assert contents(read_text(one_column(["Don't", "Don’t", "Don't"])))["a"] == ["Don't"] * 3


def test_which_markers_are_gaps_among_words():
    assert set(read_table(FILES / "r_na_target.csv").schema.target.categories) == {"yes", "no"}
    assert read_table(FILES / "markers.csv", missing="NA").schema.columns[0].categories == ("south", "north")
    text = "x,sex,y\n1.5,m,p\nNA,NA,q\n2.5,m,p\n"
    assert contents(read_text(text))["sex"] == ["m", None, "m"]
    assert contents(read_text(text, missing="", ignore="x"))["sex"] == ["m", "NA", "m"]
    quoted = '"x","region","y"\n1.5,"NA","p"\nNA,NA,"q"\n2.5,"NA","p"\n'
    assert contents(read_text(quoted))["region"] == ["NA", None, "NA"]


def test_accounting_formats():
    assert contents(read_text(one_column(["$ -", "$(1,200.50)", "$3.00"])))["a"] == [0, -1200.5, 3]


@pytest.mark.parametrize(
    ("cells", "numbers"),
    [
        (["5-", "12", "7-"], [-5, 12, -7]),
        (["5-", "1,200.50-", "3"], [-5, -1200.5, 3]),
        (["1,200-", "950", "2,400"], [-1200, 950, 2400]),
        (["5-", "1.200,50-", "3"], [-5, -1200.5, 3]),
        (["5,-", "1.200,-", "3,50"], [5, 1200, 3.5]),
    ],
)
def test_a_dash_after_a_number(cells, numbers):
    table = read_text(one_column(cells))
    assert contents(table)["a"] == numbers
    assert contents(read_by_schema({"k": cells, "a": cells}, table.schema))["a"] == numbers


@pytest.mark.parametrize("negative", ["{}-", "{}−", "−{}", "–{}", "－{}", "−${}", "（{}）", "({})"])
def test_a_long_column_keeps_its_signs(negative):
    numbers = list(range(-20_000, 20_000))
    table = read_text(one_column([negative.format(-n) if n < 0 else n for n in numbers]))
    assert contents(table)["a"] == numbers


@pytest.mark.parametrize("cells", [["1", "1-", "2+", "2", "2-", "3"], ["0-", "15-", "60-"] * 2])
def test_grades_and_bands_are_not_negative(cells):
    assert contents(read_text(one_column(cells), keep="a"))["a"] == cells


def test_a_test_set_may_end_its_rows_in_full_stops(tmp_path):
    schema = read_table(FILES / "test_full_stop.csv").schema
    test = read_by_schema(FILES / "test_full_stop.test.csv", schema, with_target=True)
    assert contents(test)["grade"] == ["tier1", "tier2"] * 2
    (tmp_path / "a.data").write_text("39, 13, <=50K\n50, 9, >50K\n38, 7, <=50K\n")
    (tmp_path / "a.test").write_text("|1x3 Cross validator\n25, 7, <=50K.\n28, 12, >50K.\n")
    for names, target in (
        ("A census.", "column 3"),
        ("| A census\n>50K, <=50K.\nage: continuous.\nschool: continuous.", "class"),
    ):
        (tmp_path / "a.names").write_text(names)
        test = read_by_schema(tmp_path / "a.test", read_table(tmp_path / "a.data").schema, with_target=True)
        assert contents(test)[target] == ["<=50K", ">50K"]


def test_names_declare_a_data_file(tmp_path):
    (tmp_path / "g.names").write_text(
        "Play, Don't Play.\nsky: sunny,\n  a\\,b.\nday: ignore.\nheat: continuous. | F\n"
    )
    (tmp_path / "g.data").write_text("a\\,b, 7, 085, Don't Play.\nsunny, 7, ?, Play |late\n")
    expected = {"sky": ["a,b", "sunny"], "heat": [85, None], "class": ["Don't Play", "Play"]}
    assert contents(read_table(tmp_path / "g.data")) == contents(read_table(tmp_path / "g.names")) == expected


@pytest.mark.parametrize("header", ["y\tnote\tx\nd\tstring\tc\nclass\tmeta\t\n", "cD#y\tmS#note\tC#x\n"])
def test_orange_declares_roles(header):
    assert contents(read_text(header + "1\tp\t01\n0\tp\t?\n")) == {"x": [1, None], "y": [1, 0]}


def test_arff_rows_may_be_sparse_and_dates_have_patterns():
    head = "@relation r\n@attribute d date 'dd/MM/yyyy'\n@attribute x real\n"
    head += "@attribute y {p,'5% \\'q\\''}\n@data\n"
    table = read_text(head + "{0 02/01/1970, 2 '5% \\'q\\''} % late\n{0 ?, 1 2.5}, {4}\n03/01/1970 ? p\n")
    assert contents(table) == {"d": [1, None, 2], "x": [0, 2.5, None], "y": ["5% 'q'", "p", "p"]}
    assert table.weights.tolist() == [1, 4, 1]
    assert "Row 6" in refusal_of(read_text, head + "{9 1}\n")


def test_arff_weights_give_the_leaves_of_j48():
    text = run("fit", FILES / "arff_weights.arff", "-a", "c4.5").stdout
    assert text.count("(50 rows") == 2


@pytest.mark.parametrize(("encoding", "is_marked"), [("utf-8", False), ("utf-8-sig", True), ("cp950", True)])
def test_predictions_open_in_excel_if_their_input_did(encoding, is_marked, tmp_path):
    text = "天氣,溫度,活動\n" + "晴,炎熱,取消\n陰,裏面恒溫,進行\n雨,適中,進行\n" * 3
    (tmp_path / "in.csv").write_bytes(text.encode(encoding))
    gaintree.fit(text, algorithm="id3").save(tmp_path / "m.json")
    run("predict", tmp_path / "m.json", tmp_path / "in.csv", "-o", tmp_path / "out.csv")
    written = (tmp_path / "out.csv").read_bytes()
    assert (written.startswith(codecs.BOM_UTF8), "裏面恒溫" in written.decode()) == (is_marked, True)


def test_true_and_false_may_come_back_as_numbers():
    schema = read_text("member,y\nTRUE,p\nFALSE,q\nTRUE,p\n").schema
    assert contents(read_by_schema({"member": [1, 0]}, schema))["member"] == ["TRUE", "FALSE"]


def test_an_inch_mark_does_not_end_streaming(monkeypatch):
    monkeypatch.setattr(decoding, "BLOCK_BYTES", 1000)
    text = 'x,item\n1,12" pizza\n' + "2,bread\n" * 2000
    sizes = [table.n_rows for _, table in batches_by_schema(text, read_text("x,y\n1,a\n2,b\n").schema)]
    assert sum(sizes) == 2001 and max(sizes) < 200


def test_a_long_blank_run_keeps_the_row_numbers():
    assert read_table(io.BytesIO(gzip.compress(b"a,y\n1,p\n2,q\n" + b"\n" * 2**21))).n_rows == 2
    assert "Row 5004" in refusal_of(read_text, "a,y\n1,p\n2,q\n" + "\n" * 5000 + "3,p,4\n")


def test_an_endless_line_is_refused(monkeypatch):
    monkeypatch.setattr(decoding, "BLOCK_BYTES", 1000)
    monkeypatch.setattr(blocks, "MAX_LINE_BYTES", 3000)
    assert "a line of over" in refusal_of(read_text, "a,y\n1,p\n2,q\n" + "x" * 20_000)


def test_rare_keys_are_read_up_to_a_limit():
    lines = [json.dumps({f"k{row}": 1, "y": "uv"[row % 2]}) + "\n" for row in range(5000)]
    assert contents(read_text("".join(lines[:20])))["k1"] == [None, 1] + [None] * 18
    assert "5,001 different keys" in refusal_of(read_text, "".join(lines))


def test_a_stray_cell_is_refused_before_the_sheet_is_loaded():
    book = openpyxl.Workbook()
    book.active.append(["a", "y"])
    book.active.cell(1_048_576, 90, "x")
    book.save(stream := io.BytesIO())
    assert "row 1,048,576 and column 90" in refusal_of(read_table, io.BytesIO(stream.getvalue()))
    far = '<table:table-row table:number-rows-repeated="999999"/><table:table-row>'
    far += (
        '<table:table-cell table:number-columns-repeated="99"/><table:table-cell office:value-type="float"/>'
    )
    with zipfile.ZipFile(stream := io.BytesIO(), "w") as archive:
        archive.writestr("mimetype", "")
        archive.writestr("content.xml", f'<table:table table:name="S">{far}')
    assert "row 1,000,000 and column 100" in refusal_of(read_table, io.BytesIO(stream.getvalue()))


def count_rows(path, counts):
    counts.put(read_table(path).n_rows)


@pytest.mark.skipif("fork" not in multiprocessing.get_all_start_methods(), reason="Windows cannot fork")
def test_a_forked_worker_reads_after_its_parent_used_polars(tmp_path):
    (tmp_path / "t.csv").write_text("a,b,y\n" + "1.5,p,u\n2.5,q,v\n" * 50_000)
    assert read_table(tmp_path / "t.csv").n_rows == 100_000
    context = multiprocessing.get_context("fork")
    worker = context.Process(target=count_rows, args=(tmp_path / "t.csv", counts := context.Queue()))
    worker.start()
    try:
        assert counts.get(timeout=60) == 100_000
    finally:
        worker.kill()


def refuse_parquet(path, said):
    said.put(refusal_of(read_table, path))


@pytest.mark.skipif("fork" not in multiprocessing.get_all_start_methods(), reason="Windows cannot fork")
def test_a_forked_worker_refuses_parquet_and_names_the_cure(tmp_path):
    pl.DataFrame({"a": [1.5, 2.5] * 50, "y": ["u", "v"] * 50}).write_parquet(tmp_path / "t.parquet")
    assert read_table(tmp_path / "t.parquet").n_rows == 100
    context = multiprocessing.get_context("fork")
    worker = context.Process(target=refuse_parquet, args=(tmp_path / "t.parquet", said := context.Queue()))
    worker.start()
    try:
        assert 'get_context("spawn")' in said.get(timeout=60)
    finally:
        worker.kill()


def binary_workbook(path, cells):
    """An .xlsb file with numbers at these rows and columns."""

    def record(kind, body=b""):
        return bytes([kind] if kind < 128 else [kind & 127 | 128, kind >> 7]) + bytes([len(body)]) + body

    def wide(text):
        return struct.pack("<I", len(text)) + text.encode("utf-16-le")

    bottom, right = map(max, zip(*cells, strict=True))
    sheet = record(129) + record(148, struct.pack("<4I", 0, bottom, 0, right)) + record(145)
    for row, column in cells:
        sheet += record(0, struct.pack("<I13x", row)) + record(5, struct.pack("<IId", column, 0, row % 3 + 5))
    book = record(131) + record(143) + record(156, bytes(8) + wide("rId1") + wide("Data")) + record(144)
    link = '<Relationships><Relationship Id="rId1" Target="worksheets/sheet1.bin"/></Relationships>'
    root = '<Relationship Id="rId1" Type="http://schemas.openxmlformats.org/officeDocument/2006/'
    root += 'relationships/officeDocument" Target="xl/workbook.bin"/>'
    with zipfile.ZipFile(path, "w") as archive:
        archive.writestr("_rels/.rels", f"<Relationships>{root}</Relationships>")
        archive.writestr("xl/workbook.bin", book + record(157, bytes(26)) + record(132))
        archive.writestr("xl/_rels/workbook.bin.rels", link)
        archive.writestr("xl/worksheets/sheet1.bin", sheet + record(146) + record(130))
    return path


def test_a_stray_cell_in_a_binary_workbook(tmp_path):
    cells = [(row, column) for row in range(4) for column in range(2)]
    assert contents(read_table(binary_workbook(tmp_path / "t.xlsb", cells)))["column 1"] == [5, 6, 7, 5]
    stray = binary_workbook(tmp_path / "t.xlsb", [*cells, (99_999, 299)])
    assert "row 100,000 and column 300" in refusal_of(read_table, stray)


def test_a_remark_beside_the_table_is_not_the_target():
    assert read_text("a,y,,\n1,p,,\n2,q,,check\n2,p,,\n").schema.target.name == "y"


def test_stray_cells_in_an_old_workbook():
    assert "33,554,432 cells" in refusal_of(read_table, FILES / "stray_cells.xls")


@pytest.mark.parametrize("name", ["adult.test", "adult_test.csv"])
def test_a_test_file_may_start_with_a_comment_as_adult_does(tmp_path, name):
    rows = [
        f"{20 + 3 * i}, {('Private', '?', 'State-gov')[i % 3]}, {('<=50K', '>50K')[i > 5]}" for i in range(12)
    ]
    (tmp_path / "adult.data").write_text("\n".join(rows) + "\n\n")
    (tmp_path / name).write_text("|1x3 Cross validator\n" + ".\n".join(rows) + ".\n\n")
    names = "| A remark: with a colon.\n\n>50K, <=50K.\n\nage: continuous.\nworkclass: Private, State-gov.\n"
    for _ in range(1 + name.endswith(".test")):
        training = read_table(tmp_path / "adult.data")
        assert contents(read_by_schema(tmp_path / name, training.schema, with_target=True)) == contents(
            training
        )
        (tmp_path / "adult.names").write_text(names)


def test_the_flags_of_orange_come_in_either_order():
    table = read_text("Dc#y,mS#who,C#x\np,a,1\nq,a,2\np,b,3\n")
    assert contents(table) == {"x": [1, 2, 3], "y": ["p", "q", "p"]}


@pytest.mark.parametrize(
    ("start", "sign", "x", "half"),
    [
        ("", ";", "1,5", "0,5"),
        ("", ";", "1.5", "0.5"),
        ("", ";", "1", "0,5"),
        ("sep=;\n", ";", "1", "0.5"),
        ("", ",", '"1,5"', '"0,5"'),
        ("", ",", "1.5", "0.5"),
    ],
)
def test_predictions_keep_the_delimiter_and_the_decimal_mark(tmp_path, start, sign, x, half):
    gaintree.fit({"x": [1.5, 1.5], "y": ["p", "q"]}).save(tmp_path / "m.json")
    (tmp_path / "t.csv").write_text(f"{start}x{sign}k\n{x}{sign}a\n")
    run("predict", tmp_path / "m.json", tmp_path / "t.csv", "--probabilities", "-o", tmp_path / "o.csv")
    lines = [["x", "k", "prediction", "P(p)", "P(q)"], [x, "a", "p", half, half]]
    assert (tmp_path / "o.csv").read_text() == start + "".join(sign.join(line) + "\n" for line in lines)


def test_a_number_on_each_run_of_rows_is_a_group():
    panel = {"nr": [13 + 7 * (i // 4) for i in range(80)], "year": [1, 2, 3, 4] * 20, "y": ["p", "q"] * 40}
    assert read_table(panel).roles.group == "nr"
    assert read_table(panel | {"nr": list(range(20)) * 4}).roles.group is None
    assert (
        read_table({"number": list(range(20)) * 4, "y": panel["y"], "x": panel["year"]}).roles.group is None
    )
