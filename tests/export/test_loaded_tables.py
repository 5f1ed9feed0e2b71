"""A file is learnt from, loaded in the ways that people load one, and scored where it then lies."""

import csv
import sqlite3
from contextlib import closing

import pandas as pd
import polars as pl
import pytest
from support.engines import function_of, library, quoted
from support.places import CASES, TEXTBOOK

import gaintree

# The cells of a column, each with a class of its own; and its type, for a loader that must be told one.
COLUMNS = {
    "true": (["true", "false", ""], "BOOLEAN"),
    "TRUE": (["TRUE", "FALSE"], "BOOLEAN"),
    "t": (["t", "f", ""], "BOOLEAN"),
    "yes": (["yes", "no", ""], "BOOLEAN"),
    "Y": (["Y", "N"], "BOOLEAN"),
    "ones": (["1", "0", ""], "SMALLINT"),
    "ones as booleans": (["1", "0", ""], "BOOLEAN"),
    "grades": (["1", "2", "30", ""], "REAL"),
    "codes": (["007", "012", "100", ""], "INTEGER"),
    "words": (["Red", "green", "?"], "VARCHAR(9)"),
    "numbers": (["2.5", "10", "-3", ""], "NUMERIC"),
    "numbers from R": (["2.5", "10", "-3", "NA"], "TEXT"),
    "percentages": (["12%", "9.5%", "110%", ""], "TEXT"),
    "prices": (["$40", "$1,200", "$5.50", ""], "TEXT"),
    "thousands": (["1,200", "900", "13,000.5"], "TEXT"),
    "dates": (["2024-01-31", "2024-02-01", "2023-12-25", ""], "DATE"),
    "moments": (["2024-01-31T09:00:00", "2024-01-31T10:30:00", "2024-01-31T10:30:01", ""], "TIMESTAMP"),
    "zones": ([f"2024-01-31 {h}" for h in ("12:00:00+05:00", "09:00:00Z", "05:00:00-08:00")], "TIMESTAMPTZ"),
}  # fmt: skip


def written(path, cells):
    with path.open("w", encoding="utf-8", newline="") as file:
        rows = [(place, cell, f"class {cells.index(cell)}") for place, cell in enumerate(cells * 2)]
        csv.writer(file).writerows([("place", "x", "y"), *rows])
    return path


def learnt(data, **options):
    return gaintree.fit(data, ignore=["place"], algorithm="cart", textbook=True, **options)


def records_in(path):
    with path.open(encoding="utf-8", newline="") as file:
        return list(csv.DictReader(file))


def scored(connection, tree, dialect, source="loaded"):
    return [
        answer for (answer,) in connection.execute(f"SELECT {tree.to_sql(dialect)} FROM {source}").fetchall()
    ]


def sqlite_from(frame, tree):
    with closing(sqlite3.connect(":memory:")) as connection:
        frame.to_sql("loaded", connection)
        return scored(connection, tree, "sqlite")


def sqlite_by_import(tree, path):
    """As the shell's .import leaves it: every column is TEXT, and a gap is an empty string."""
    return sqlite_from(pd.DataFrame(records_in(path)), tree)


def sqlite_by_pandas(tree, path):
    return sqlite_from(pd.read_csv(path), tree)


def sqlite_by_polars(tree, path):
    """`write_database` hands its frame to pandas."""
    return sqlite_from(pl.read_csv(path, try_parse_dates=True).to_pandas(), tree)


def duckdb_from(relation_of, tree):
    with library("duckdb").connect(config={"threads": 1}) as connection:
        connection.execute("SET TimeZone = 'Asia/Shanghai'")
        connection.register("loaded", relation_of(connection))
        return scored(connection, tree, "duckdb")


def duckdb_by_read_csv(tree, path):
    return duckdb_from(lambda connection: connection.read_csv(str(path)), tree)


def duckdb_by_pandas(tree, path):
    return duckdb_from(lambda _: pd.read_csv(path), tree)


def duckdb_by_polars(tree, path):
    return duckdb_from(lambda _: pl.read_csv(path), tree)


def python_by_csv(tree, path):
    return list(map(function_of(tree.to_python()), records_in(path)))


def python_by_pandas(tree, path):
    return pd.read_csv(path).apply(function_of(tree.to_python()), axis=1).tolist()


def python_by_polars(tree, path):
    return list(map(function_of(tree.to_python()), pl.read_csv(path, try_parse_dates=True).to_dicts()))


def postgres_by_copy(connection, tree, path, kind):
    connection.execute("DROP TABLE IF EXISTS loaded")
    connection.execute(f"CREATE TEMPORARY TABLE loaded (place INTEGER, x {kind}, y TEXT)")
    with connection.cursor().copy("COPY loaded FROM STDIN (FORMAT CSV, HEADER)") as copy:
        copy.write(path.read_bytes())
    with connection.transaction():
        connection.execute("SET LOCAL TimeZone = 'Asia/Shanghai'")
        return scored(connection, tree, "postgres")


LOADERS = [
    sqlite_by_import, sqlite_by_pandas, sqlite_by_polars,
    duckdb_by_read_csv, duckdb_by_pandas, duckdb_by_polars,
    python_by_csv, python_by_pandas, python_by_polars,
]  # fmt: skip


@pytest.fixture(scope="module", params=COLUMNS)
def case(request, tmp_path_factory):
    """A tree that tells all the cells apart, its file, the file's classes and the column's type."""
    cells, kind = COLUMNS[request.param]
    path = written(tmp_path_factory.mktemp("loaded") / "table.csv", cells)
    tree = learnt(path, split_missing=True, categorical=["x"] * (request.param == "grades"))
    classes = [record["y"] for record in records_in(path)]
    assert tree.predict(path).tolist() == classes
    return tree, path, classes, kind


@pytest.mark.parametrize("load", LOADERS)
def test_every_cell_is_read_rightly(case, load):
    tree, path, classes, _ = case
    assert load(tree, path) == classes


@pytest.mark.parametrize("is_typed", [True, False])
def test_every_cell_is_read_rightly_in_postgres(case, postgres, is_typed):
    tree, path, classes, kind = case
    assert postgres_by_copy(postgres, tree, path, kind if is_typed else "TEXT") == classes


@pytest.mark.parametrize(
    "path", [CASES / "sql_boolean.csv", TEXTBOOK / "golf.csv"], ids=lambda path: path.stem
)
@pytest.mark.parametrize("load", LOADERS)
def test_a_true_or_false_column_decides_rows(load, path):
    assert load(gaintree.fit(path), path) == [list(record.values())[-1] for record in records_in(path)]


@pytest.mark.parametrize("cells", [["True", "FALSE"], ["t", "f"], ["yes", "no"], ["1", "0"], ["1.0", "0.0"]])
def test_a_tree_of_typed_booleans_reads_them_in_any_spelling(cells, postgres, tmp_path):
    tree = learnt({"place": [0, 1, 2, 3], "x": [True, False] * 2, "y": ["class 0", "class 1"] * 2})
    path, classes = written(tmp_path / "table.csv", cells), ["class 0", "class 1"] * 2
    assert [load(tree, path) for load in LOADERS] == [classes] * len(LOADERS)
    assert postgres_by_copy(postgres, tree, path, "REAL" if cells[0] == "1.0" else "TEXT") == classes


@pytest.mark.parametrize(
    ("trained_on", "cell"),
    [
        *((["1", "20"], cell) for cell in ["12%", "$40", "1,200", "8.5K", "twelve"]),
        *((["2024-01-01", "2024-03-01"], cell) for cell in ["31/01/2024", "2024-13-45", "45000"]),
        (["08:30", "10:00"], "noon"),
    ],
)
def test_text_that_cannot_be_read_stops_the_query(trained_on, cell, postgres, tmp_path):
    tree, path = learnt(written(tmp_path / "old.csv", trained_on)), written(tmp_path / "new.csv", [cell])
    with pytest.raises(sqlite3.Error, match=r"not a (number|date|time): "):
        sqlite_by_import(tree, path)
    with pytest.raises(ValueError, match=r"could not convert|isoformat|month must be"):
        python_by_csv(tree, path)
    with pytest.raises(library("duckdb").ConversionException):
        duckdb_from(lambda connection: connection.read_csv(str(path), all_varchar=True), tree)
    with pytest.raises(library("psycopg").DataError):
        postgres_by_copy(postgres, tree, path, "TEXT")


@pytest.mark.parametrize("cell", ["5-", "1,200.50-", "$5-", "5%-", "(5)"])
def test_a_ledger_sign_is_refused_and_never_dropped(cell, tmp_path):
    path = written(tmp_path / "table.csv", [cell, "0"])
    tree = learnt(path)
    assert tree.predict({"x": [-2000, 1]}).tolist() == ["class 0", "class 1"]
    with pytest.raises(sqlite3.Error, match="not a number"):
        sqlite_by_import(tree, path)
    with pytest.raises(library("duckdb").ConversionException):
        duckdb_by_read_csv(tree, path)
    with pytest.raises(ValueError, match="could not convert"):
        python_by_csv(tree, path)


def test_thousands_are_not_taken_for_a_fraction(tmp_path):
    path = written(tmp_path / "table.csv", ["1.200", "950"])
    tree = learnt(path, decimal="comma")
    assert sqlite_from(pd.DataFrame({"x": [1200.125, 1.125]}), tree) == ["class 0", "class 1"]
    with pytest.raises(sqlite3.Error, match=r"not a number: 1\.200"):
        sqlite_by_import(tree, path)
    predict = function_of(tree.to_python())
    assert [predict({"x": cell}) for cell in (1200.125, "1200,5", "1,125")] == [
        "class 0",
        "class 0",
        "class 1",
    ]
    with pytest.raises(ValueError, match="separator of thousands"):
        python_by_csv(tree, path)


def test_no_strict_engine_takes_thousands_for_a_fraction(postgres, tmp_path):
    path = written(tmp_path / "table.csv", ["1.200", "950"])
    tree, numbers = learnt(path, decimal="comma"), written(tmp_path / "numbers.csv", ["1200.125", "1.125"])
    assert duckdb_by_read_csv(tree, numbers) == ["class 0", "class 1"] * 2
    assert postgres_by_copy(postgres, tree, numbers, "NUMERIC") == ["class 0", "class 1"] * 2
    with pytest.raises(library("duckdb").ConversionException, match=r"not a number: 1\.200"):
        duckdb_from(lambda connection: connection.read_csv(str(path), all_varchar=True), tree)
    with pytest.raises(library("psycopg").DataError, match=r"not a number: 1\.200"):
        postgres_by_copy(postgres, tree, path, "VARCHAR(9)")


@pytest.mark.parametrize("days", [["2024-01-31", "2024-02-01"], ["31/01/2024", "01/02/2024"]])
def test_a_day_does_not_hang_on_the_zone_of_the_session(days, postgres, tmp_path):
    tree = learnt(written(tmp_path / "old.csv", days))
    path = written(tmp_path / "new.csv", ["2024-01-31 20:00:00Z", "2024-01-31 20:00:00-08:00"])
    classes = ["class 0", "class 1"] * 2
    assert tree.predict(path).tolist() == classes
    for load in (duckdb_by_read_csv, duckdb_by_pandas, sqlite_by_import):
        assert load(tree, path) == classes
    assert postgres_by_copy(postgres, tree, path, "TIMESTAMPTZ") == classes


@pytest.mark.parametrize("algorithm", ["compact", "c4.5", "cart"])
@pytest.mark.parametrize("kind", ["BOOLEAN", "REAL", "TEXT"])
def test_postgres_reads_the_numbers_one_and_zero_however_they_are_stored(algorithm, kind, postgres, tmp_path):
    path = written(tmp_path / "table.csv", ["1", "0"] * 20)
    tree = gaintree.fit(path, ignore="place", algorithm=algorithm)
    assert tree.model.schema.columns[0].kind == "number"
    assert postgres_by_copy(postgres, tree, path, kind) == ["class 0", "class 1"] * 40


def test_a_plain_tree_needs_no_subquery_in_mysql():
    """MariaDB, which takes the same dialect, could not run one."""
    assert "SELECT" not in gaintree.fit(TEXTBOOK / "golf.csv", algorithm="cart", cp=0, min_split=2).to_sql(
        "mysql"
    )


def test_postgres_does_not_take_a_day_for_a_month(postgres, tmp_path):
    tree = learnt(written(tmp_path / "old.csv", ["31/01/2024", "01/03/2024"]))
    with pytest.raises(library("psycopg").DataError, match="not a date: 01/03/2024"):
        postgres_by_copy(postgres, tree, written(tmp_path / "new.csv", ["01/03/2024"]), "TEXT")
    path = written(tmp_path / "iso.csv", ["2024-01-31", "2024-03-01"])
    for kind in ("TEXT", "DATE"):
        assert postgres_by_copy(postgres, tree, path, kind) == ["class 0", "class 1"] * 2


@pytest.mark.parametrize("fold_names", [True, None])
def test_postgres_finds_names_whether_or_not_they_were_quoted(postgres, fold_names):
    tree = gaintree.fit({"Wind": list("aabb"), "Wind Speed": list("cdcd"), "y": list("pqrs")}, textbook=True)
    table, wind = map(str if fold_names else quoted, ["Games", "Wind"])
    postgres.execute(f"""CREATE TEMPORARY TABLE {table} AS SELECT 'b' AS {wind}, 'c' AS "Wind Speed" """)
    found = postgres.execute(tree.to_sql("postgres", table="Games", fold_names=fold_names))
    assert found.fetchall() == [("b", "c", "r")]
