"""An export answers alike in a session of any time zone."""

import pandas as pd
import pytest
import sqlglot
from support.engines import library, mariadb_cursor

import gaintree

PLAIN = ["2024-11-03 05:30:00", "2024-11-03 06:10:00", "2024-11-03 06:10:00.000002", "2024-11-03 07:00:00"]
IN_UTC = [f"{moment}Z" for moment in PLAIN]
ELSEWHERE = ["2024-11-03T11:00:00+05:30", "2024-11-02 22:10:00-08:00", IN_UTC[2], "2024-11-03 03:30:00-03:30"]
"""The same four moments."""
CLASSES = list("abcd")


@pytest.fixture
def learnt(tmp_path):
    def fit(cells):
        """Text is read from a file, where it is taken for times."""
        table = pd.DataFrame({"x": list(cells) * 2, "y": CLASSES[: len(cells)] * 2})
        table.to_csv(path := tmp_path / "table.csv", index=False)
        data = path if isinstance(cells, list) else table
        return gaintree.fit(data, algorithm="cart", prune="none", min_split=2, min_leaf=1)

    return fit


@pytest.fixture(scope="module")
def mariadb():
    with mariadb_cursor() as cursor:
        yield cursor


def scored(cursor, tree, cells, kind, zone):
    cursor.execute("SET time_zone = %s", [zone])
    cursor.execute("DROP TABLE IF EXISTS loaded")
    cursor.execute(f"CREATE TABLE loaded (x {kind} NULL)")
    cursor.executemany("INSERT INTO loaded VALUES (%s)", [(cell,) for cell in cells])
    cursor.execute(f"SELECT {tree.to_sql('mysql')} FROM loaded")
    return [answer for (answer,) in cursor.fetchall()]


@pytest.mark.parametrize("zone", ["+00:00", "+08:00", "-05:00"])
def test_text_keeps_its_own_zone(learnt, mariadb, zone):
    for tree in map(learnt, (PLAIN, IN_UTC)):
        for cells in (PLAIN, IN_UTC, ELSEWHERE):
            assert scored(mariadb, tree, cells, "TEXT", zone) == CLASSES
    evenings = ["2024-01-31 20:00:00Z", "2024-01-31 20:00:00-08:00"]
    assert scored(mariadb, learnt(["2024-01-31", "2024-02-01"]), evenings, "TEXT", zone) == ["a", "b"]


@pytest.mark.parametrize("kind", ["TIMESTAMP(6)", "DATETIME(6)"])
def test_plain_times_are_read_as_they_were_loaded(learnt, mariadb, kind):
    assert scored(mariadb, learnt(PLAIN), PLAIN, kind, "+08:00") == CLASSES


def test_mariadb_stops_where_the_zone_is_in_doubt(learnt, mariadb):
    tree, errors = learnt(IN_UTC), library("pymysql").Error
    assert scored(mariadb, tree, PLAIN, "TIMESTAMP(6)", "+00:00") == CLASSES
    with pytest.raises(errors, match=r"set time_zone to \+00:00"):
        scored(mariadb, tree, PLAIN, "TIMESTAMP(6)", "+08:00")
    with pytest.raises(errors, match="not a date"):
        scored(mariadb, tree, ["2024-11-03 12:30:00+05"], "TEXT", "+00:00")


@pytest.mark.parametrize(
    ("cells", "has_zone"),
    [
        (PLAIN, False),
        (IN_UTC, True),
        (ELSEWHERE, True),
        ([f"{moment} UTC" for moment in PLAIN], True),
        (pd.to_datetime(PLAIN, format="ISO8601"), False),
        (pd.to_datetime(PLAIN, format="ISO8601").tz_localize("Asia/Tokyo"), True),
    ],
)
def test_a_saved_model_knows_whether_its_times_had_zones(learnt, cells, has_zone, tmp_path):
    learnt(cells).save(tmp_path / "model.json")
    tree = gaintree.load(tmp_path / "model.json")
    assert ("TYPEOF(`x`) = 'timestamp'" in tree.to_sql("spark")) == has_zone
    assert ("WHEN 'TIMESTAMP'" in tree.to_sql("mysql")) == has_zone


@pytest.mark.parametrize("dialect", ["spark", "snowflake", "bigquery", "tsql"])
def test_no_bound_is_of_a_type_that_takes_the_zone_of_the_session(learnt, dialect):
    query = sqlglot.parse_one(learnt(IN_UTC).to_sql(dialect, table="loaded"), dialect)
    bounds = [each.expression for each in query.find_all(sqlglot.exp.LT, sqlglot.exp.GTE)]
    types = {bound.to.sql(dialect) if isinstance(bound, sqlglot.exp.Cast) else "text" for bound in bounds}
    assert types == {
        {"tsql": "DATETIME2", "bigquery": "text"}.get(
            dialect, "TIMESTAMPNTZ" if dialect == "snowflake" else "TIMESTAMP_NTZ"
        )
    }
