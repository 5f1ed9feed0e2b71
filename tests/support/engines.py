"""Run an export on its real engine, and compare what it gives with `predict`.

Each engine takes a tree and a dict of columns, and gives for each row its prediction, each class's
probability and its leaf.
"""

import json
import math
import os
import pwd
import shutil
import sqlite3
import subprocess
import tempfile
import time
from contextlib import closing, contextmanager
from datetime import date, datetime, timedelta
from pathlib import Path

import numpy as np
import pytest

from gaintree.predict.answers import end_nodes
from gaintree.table.read import read_by_schema
from support.places import require

SQL_TYPES = {
    float: "DOUBLE PRECISION", int: "BIGINT", bool: "BOOLEAN", str: "TEXT",
    date: "DATE", datetime: "TIMESTAMP",
}  # fmt: skip


def library(name):
    try:
        return __import__(name)
    except ImportError:
        require(False, f"{name} is not installed")


def asked_of(tree):
    return {"probabilities": not tree.model.schema.is_regression, "leaf": True}


def assert_agrees(engine, tree, rows):
    model, answers = tree.model, engine(tree, rows)
    table = read_by_schema(rows, model.schema)
    ends = tree.predictor.ends(table)
    np.testing.assert_array_equal([int(answer[-1]) for answer in answers], ends)
    predictions, expected = [answer[0] for answer in answers], tree.predict(rows).tolist()
    if model.schema.is_regression:
        assert predictions == pytest.approx(expected, rel=1e-12, abs=1e-13 * abs(model.nodes.value).max())
        is_whole = model.nodes.n_children[end_nodes(model, table)] == 0
        assert np.array_equal(np.array(predictions)[is_whole], np.array(expected)[is_whole])
    else:
        np.testing.assert_equal(predictions, expected)
        probabilities = np.array([answer[1:-1] for answer in answers], float)
        np.testing.assert_allclose(probabilities, tree.predict_proba(rows), rtol=1e-12, atol=0)


def cell_type(column, cells):
    known = [cell for cell in cells if cell is not None]
    return type((known or column.categories or [0.0])[0])


def quoted(name):
    return '"' + name.replace('"', '""') + '"'


def query(connection, dialect, tree, rows, types=None):
    """Load the rows and run the exported query. Where the engine has NaN, every other gap is one."""
    kinds = [cell_type(column, rows[column.name]) for column in tree.model.schema.columns]
    names = [column.name for column in tree.model.schema.columns]
    declared = [
        f"{quoted(name)} {(types or {}).get(name) or SQL_TYPES[kind]}"
        for name, kind in zip(names, kinds, strict=True)
    ]
    connection.execute("DROP TABLE IF EXISTS probe")
    connection.execute(f"CREATE TABLE probe (place INTEGER, {', '.join(declared)})")

    def stored(place, kind, cell):
        if cell is None and kind is float and place % 2:
            return math.nan
        if dialect == "sqlite" and isinstance(cell, date):
            return cell.isoformat() if place % 2 else str(cell)
        return cell

    records = [
        (place, *(stored(place, kind, cell) for kind, cell in zip(kinds, cells, strict=True)))
        for place, cells in enumerate(zip(*map(rows.get, names), strict=True))
    ]
    marks = f"({', '.join(['%s' if dialect == 'postgres' else '?'] * (1 + len(names)))})"
    if dialect == "duckdb":
        connection.execute(f"INSERT INTO probe SELECT {', '.join(['UNNEST(?)'] * (1 + len(names)))}", [
            list(cells) for cells in zip(*records, strict=True)
        ])  # fmt: skip
    else:
        connection.cursor().executemany(f"INSERT INTO probe VALUES {marks}", records)
    found = connection.execute(tree.to_sql(dialect, table="probe", **asked_of(tree))).fetchall()
    return [record[1 + len(names) :] for record in sorted(found)]


def on_sqlite(tree, rows, types=None):
    with closing(sqlite3.connect(":memory:")) as connection:
        return query(connection, "sqlite", tree, rows, types)


def on_duckdb(tree, rows, types=None):
    with library("duckdb").connect(config={"threads": 1}) as connection:
        return query(connection, "duckdb", tree, rows, types)


@contextmanager
def postgres_connection():
    """To a new server that listens only on a socket in a private folder."""
    psycopg = library("psycopg")
    servers = sorted(Path("/usr/lib/postgresql").glob("*/bin/initdb")) or [shutil.which("initdb")]
    require(servers[-1], "no PostgreSQL server is installed")
    with tempfile.TemporaryDirectory(prefix="gaintree-") as folder:
        user = {}
        if os.geteuid() == 0:  # PostgreSQL will not run as root.
            nobody = pwd.getpwnam("nobody")
            user = {"user": nobody.pw_uid, "group": nobody.pw_gid, "extra_groups": []}
            os.chown(folder, nobody.pw_uid, nobody.pw_gid)

        initdb, data = Path(servers[-1]).resolve(), f"{folder}/data"
        setup = [initdb, "-D", data, "--no-sync", "-U", "tester", "-A", "trust", "--locale=C.UTF-8"]
        subprocess.run(setup, check=True, cwd=folder, stdout=subprocess.DEVNULL, **user)
        # A child, not a daemon, so that it ends with an interrupted run.
        command = [initdb.with_name("postgres"), "-D", data, "-h", "", "-k", folder, "-p", "5432", "-F"]
        with subprocess.Popen(command, cwd=folder, stderr=subprocess.DEVNULL, **user) as server:
            try:
                is_ready = [initdb.with_name("pg_isready"), "-q", "-h", folder, "-p", "5432"]
                while subprocess.run(is_ready).returncode:
                    assert server.poll() is None, "PostgreSQL did not start"
                    time.sleep(0.05)
                options = {"host": folder, "port": 5432, "user": "tester", "dbname": "postgres"}
                with psycopg.connect(**options, autocommit=True) as connection:
                    yield connection
            finally:
                server.terminate()


@contextmanager
def mariadb_cursor():
    """In a new server that listens only on a socket in a private folder."""
    pymysql, program = library("pymysql"), shutil.which("mariadbd", path=f"{os.environ['PATH']}:/usr/sbin")
    require(program, "no MariaDB server is installed")
    with tempfile.TemporaryDirectory(prefix="gaintree-") as folder:
        socket, user = f"{folder}/socket", pwd.getpwuid(os.geteuid()).pw_name
        command = [program, "--no-defaults", f"--datadir={folder}", f"--socket={socket}", f"--user={user}"]
        command += [
            "--skip-networking",
            "--skip-grant-tables",
            "--skip-innodb",
            "--default-storage-engine=Aria",
        ]
        with subprocess.Popen(command, stderr=subprocess.DEVNULL) as server:
            try:
                while not os.path.exists(socket):
                    assert server.poll() is None, "MariaDB did not start"
                    time.sleep(0.05)
                with pymysql.connect(unix_socket=socket, autocommit=True) as connection:
                    cursor = connection.cursor()
                    cursor.execute("CREATE DATABASE probe")
                    cursor.execute("USE probe")
                    yield cursor
            finally:
                server.terminate()


def records_of(rows):
    return [dict(zip(rows, cells, strict=True)) for cells in zip(*rows.values(), strict=True)]


def function_of(source, name="predict"):
    namespace = {}
    exec(source, namespace)
    return namespace[name]


def in_python(tree, rows):
    answers = list(map(function_of(tree.to_python(**asked_of(tree))), records_of(rows)))
    plain = list(map(function_of(tree.to_python()), records_of(rows)))
    assert plain == [answer["prediction"] for answer in answers]
    end = "rule" if tree.rule_list else "leaf"
    return [(each["prediction"], *each.get("probabilities", {}).values(), each[end]) for each in answers]


def counted(cell):
    """ONNX and PMML take a date as days since 1970, and a time as microseconds."""
    if isinstance(cell, datetime):
        return float((cell - datetime(1970, 1, 1)) // timedelta(microseconds=1))
    return float((cell - date(1970, 1, 1)).days) if isinstance(cell, date) else cell


def on_onnxruntime(tree, rows):
    onnx, runtime = library("onnx"), library("onnxruntime")
    exported = tree.to_onnx()
    onnx.checker.check_model(exported, full_check=True)
    options = runtime.SessionOptions()
    options.intra_op_num_threads = 1
    session = runtime.InferenceSession(exported, options, providers=["CPUExecutionProvider"])
    inputs = {}
    for wanted in session.get_inputs():
        gap, kind = ("\\N", object) if wanted.type == "tensor(string)" else (math.nan, float)
        inputs[wanted.name] = np.array(
            [gap if cell is None else counted(cell) for cell in rows[wanted.name]], kind
        )
    prediction, *probabilities, leaf = session.run(None, inputs)
    return list(zip(prediction.tolist(), *(probabilities[0].T if probabilities else ()), leaf, strict=True))


def on_pypmml(tree, rows):
    require(shutil.which("java"), "Java is not installed")
    scorer = library("pypmml").Model.fromString(tree.to_pmml())
    inputs, outputs = scorer.inputNames, scorer.outputNames
    # A JSON text keeps every bit of a number, and crosses to Java in one call.
    records = [{name: counted(record[name]) for name in inputs} for record in records_of(rows)]
    answers = json.loads(scorer.predict(json.dumps(records).replace("Infinity", "1e999")))
    return [[answer[name] for name in outputs] for answer in answers]
