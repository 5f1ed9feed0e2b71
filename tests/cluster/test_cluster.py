"""Fits on a real cluster of worker processes, on loopback, beside the same fits on one machine."""

import itertools
import logging
import socket

import dask.dataframe as dd
import numpy as np
import pandas as pd
import polars as pl
import pytest
from distributed import Client, LocalCluster
from support.commands import refusal, run, run_process

import gaintree
from gaintree import progress
from gaintree.cluster import connection, worker, worker_team
from gaintree.learning.problem import Request
from gaintree.learning.search import sample
from gaintree.table.table import Table


@pytest.fixture(scope="module")
def client():
    options = {"host": "127.0.0.1", "dashboard_address": None, "silence_logs": logging.CRITICAL}
    with LocalCluster(n_workers=2, threads_per_worker=1, **options) as cluster, Client(cluster) as client:
        yield client


@pytest.fixture(scope="module")
def frame():
    random, n = np.random.default_rng(0), 6000
    numbers = random.standard_normal((3, n))
    town, band = random.integers(12, size=n), random.integers(5, size=n)
    score = numbers[0] + numbers[1] * (band > 1) + np.sin(town) + 0.5 * random.standard_normal(n)
    frame = pd.DataFrame(
        {
            "income": numbers[0],
            "town": np.char.add("town ", town.astype(str)),
            "debt": numbers[1],
            "band": band,
            "echo": numbers[0] + 0.3 * numbers[2],
        }
    )
    frame = frame.mask(random.random(frame.shape) < 0.05)
    grade = pd.Series(np.array(["low", "middle", "high"])[np.searchsorted([-0.5, 0.7], score)])
    return frame.assign(
        count=random.integers(1, 4, n), score=score, grade=grade.mask(random.random(n) < 0.01)
    )


@pytest.fixture(scope="module")
def folder(frame, tmp_path_factory):
    folder = tmp_path_factory.mktemp("parts")
    for at, rows in enumerate(np.array_split(np.arange(len(frame)), 3)):
        frame.iloc[rows].to_parquet(folder / f"part{at}.parquet", index=False)
        frame.iloc[rows].to_csv(folder / f"part{at}.csv", index=False)
    return folder


def assert_identical(ours, expected):
    assert expected.n_leaves > 3
    ours, expected = ours.model, expected.model
    assert (ours.schema, ours.complexity_table) == (expected.schema, expected.complexity_table)
    assert (ours.digest, ours.search) == (expected.digest, expected.search)
    for part in ("nodes", "counts", "splits", "routes", "sides"):
        for mine, theirs in zip(getattr(ours, part), getattr(expected, part), strict=True):
            np.testing.assert_array_equal(mine, theirs)


CLASSES = {"target": "grade", "ignore": ["score", "count"]}
CART = {"target": "score", "algorithm": "cart", "folds": 2}
FITS = {
    "compact": CLASSES,
    "compact, weights": {"target": "score", "ignore": "grade", "weight": "count"},
    "compact, counts and groups": {"target": "grade", "ignore": "score", "counts": "count", "group": "town"},
    "compact, time": {"target": "score", "ignore": "grade", "time": "count", "folds": 2},
    "id3": CLASSES | {"algorithm": "id3", "max_depth": 7, "split_missing": True},
    "c4.5": CLASSES | {"algorithm": "c4.5"},
    "c4.5, weights": {"target": "grade", "ignore": "score", "weight": "count", "algorithm": "c4.5"},
    "c4.5, costs": CLASSES | {"algorithm": "c4.5", "costs": {("high", "low"): 5}, "max_depth": 6},
    "c4.5, cross-validated": CLASSES | {"algorithm": "c4.5", "prune": "cv", "folds": 2, "max_depth": 5},
    "cart": CLASSES | {"algorithm": "cart", "folds": 3},
    "cart, full": CLASSES | {"algorithm": "cart", "prune": "none", "cuts": {"debt": [-1, 0, 1]}},
    "regression": CART | {"ignore": "grade", "weight": "count"},
    "counts and groups": CART | {"ignore": "grade", "counts": "count", "group": "town"},
    "time": CART | {"ignore": "grade", "time": "count"},
    "textbook regression": {"target": "score", "ignore": ["grade"], "textbook": True, "max_depth": 6},
}


@pytest.mark.parametrize("options", FITS.values(), ids=FITS)
def test_the_tree_is_identical_to_one_machines(client, folder, options):
    parts = str(folder / "*.parquet")
    assert_identical(gaintree.fit(parts, cluster=client, **options), gaintree.fit(parts, **options))


@pytest.mark.parametrize("name", ["compact", "compact, weights"])
def test_a_compact_tree_is_settled_and_counted_on_rows_beyond_its_sample(client, folder, monkeypatch, name):
    monkeypatch.setattr(sample, "MOST_ROWS", 1500)
    parts = str(folder / "*.parquet")
    tree = gaintree.fit(parts, cluster=client, **FITS[name])
    assert_identical(tree, gaintree.fit(parts, **FITS[name]))
    assert tree.scores.n_rows == 1500 < 5900 < tree.model.nodes.weight[0]


@pytest.mark.parametrize("prune", ["pre", "post", "cost_complexity"])
def test_a_validation_table_is_read_by_the_workers_or_given_in_memory(client, folder, tmp_path, prune):
    held_out = pd.read_parquet(folder / "part2.parquet")
    held_out.to_parquet(tmp_path / "0.parquet")
    held_out[:5].assign(grade=None).to_parquet(tmp_path / "1.parquet")
    parts = [folder / "part0.parquet", folder / "part1.parquet"]
    options = CLASSES | {"algorithm": "c4.5", "prune": prune, "max_depth": 4}
    expected = gaintree.fit(parts, validation=held_out, **options)
    for validation in (held_out, str(tmp_path / "*.parquet")):
        assert_identical(gaintree.fit(parts, cluster=client, validation=validation, **options), expected)


def arrays_in(value):
    if isinstance(value, np.ndarray):
        yield value
    elif isinstance(value, tuple | list | dict | Table | worker.Sealed):
        items = value if isinstance(value, tuple | list | dict) else vars(value)
        for item in items.values() if isinstance(items, dict) else items:
            yield from arrays_in(item)


@pytest.mark.parametrize("name", ["c4.5", "cart", "compact", "ordered", "validated"])
def test_no_column_reaches_the_client(client, frame, folder, monkeypatch, name):
    """Of a column's values it sees only its samples, and those that lie near a threshold."""
    received, parts, options = [], str(folder / "*.parquet"), FITS.get(name, CLASSES) | {"max_depth": 5}
    if name == "ordered":
        parts = dd.from_pandas(frame.assign(band=pd.Categorical(frame.band, ordered=True)), npartitions=2)
    elif name == "validated":
        options = CLASSES | {"algorithm": "cart", "validation": parts, "max_depth": 5}
        monkeypatch.delattr(Request, "read_beside")

    def noted(*arguments):
        result = connection.result_of(*arguments)
        received.extend(array.ravel() for array in arrays_in(result))
        return result

    monkeypatch.setattr(worker_team, "result_of", noted)
    monkeypatch.setattr(sample, "MOST_ROWS", 500)
    monkeypatch.setattr("gaintree.table.table._SAMPLE_ROWS", 100)
    assert "income" in gaintree.fit(parts, cluster=client, **options).text()
    assert 0.01 < frame.income.dropna().isin(np.concatenate(received)).mean() < 0.3


def test_an_ordered_category_is_cut_in_order(client, frame):
    frame = frame.assign(band=pd.Categorical(frame.band, [0, 2, 1, 3, 4], ordered=True))
    tree = gaintree.fit(dd.from_pandas(frame, npartitions=2), cluster=client, **CLASSES)
    assert_identical(tree, gaintree.fit(frame, **CLASSES))


@pytest.mark.parametrize("algorithm", ["cart", "compact"])
def test_an_ordered_category_with_gaps_is_cut_as_on_one_machine(client, algorithm):
    random = np.random.default_rng(0)
    codes = random.integers(-1, 5, 600)
    grades = pd.Categorical.from_codes(codes, list("EDCBA"), ordered=True)
    data = pd.DataFrame({"grade": grades, "y": codes % 2 + random.normal(size=600) / 4})
    tree = gaintree.fit(dd.from_pandas(data, 2), algorithm=algorithm, cluster=client)
    assert "grade >" in tree.text()
    assert tree.text() == gaintree.fit(data, algorithm=algorithm).text()


def test_a_shallow_tree_is_grown_without_moving_rows(client, folder, monkeypatch):
    monkeypatch.setattr(worker_team, "_CELLS_SENT_IN_A_STEP", -1)
    monkeypatch.delattr(worker_team.Cluster, "finish")
    parts, options = str(folder / "*.csv"), CLASSES | {"algorithm": "cart", "prune": "none", "max_depth": 5}
    ours, expected = gaintree.fit(parts, cluster=client, **options), gaintree.fit(parts, **options)
    assert_identical(ours, expected)
    assert [note.text("en") for note in ours.notes] == [note.text("en") for note in expected.notes]


def test_a_dask_frame_is_learnt_and_predicted_by_partition(client, frame):
    parts, expected = dd.from_pandas(frame, npartitions=4), gaintree.fit(frame, **FITS["c4.5"])
    tree = gaintree.fit(parts, cluster=client, **FITS["c4.5"])
    assert_identical(tree, expected)
    assert list(tree.predict(parts).compute()) == list(expected.predict(frame))
    np.testing.assert_array_equal(tree.predict_proba(parts).compute(), expected.predict_proba(frame))


def test_each_worker_holds_only_its_own_columns_and_frees_them(client, folder):
    held = []

    def held_columns():
        return [holding.columns for holding in worker._holdings.values()]

    def look(activity, done):
        if activity.startswith("Growing") and not held:
            held.extend(client.run(held_columns).values())

    with progress.listening(look):
        gaintree.fit(str(folder / "*.parquet"), cluster=client, max_depth=2, **FITS["c4.5"])
    assert sorted(held) == [[[0, 2, 4]], [[1, 3]]]
    # A worker takes its calls in order, so these follow the one that frees its columns.
    still_held = [client.submit(held_columns, workers=[name], pure=False) for name in client.nthreads()]
    assert client.gather(still_held) == [[], []]


def test_the_commands_fit_and_predict_at_an_address(client, folder, tmp_path):
    parts, address = str(folder / "*.csv"), client.scheduler.address
    fit = ["fit", parts, "-t", "grade", "--ignore", "score,count", "-o"]
    run(*fit, tmp_path / "here.json")
    run(*fit, tmp_path / "there.json", "--cluster", address)
    assert (tmp_path / "there.json").read_bytes() == (tmp_path / "here.json").read_bytes()
    run("predict", tmp_path / "there.json", parts, "--cluster", address, "-o", tmp_path / "scored")
    for at in range(3):
        expected = run("predict", tmp_path / "here.json", folder / f"part{at}.csv").stdout
        assert (tmp_path / "scored" / f"part{at}.csv").read_text() == expected
    assert "also an input" in refusal(
        "predict", tmp_path / "here.json", parts, "--cluster", address, "-o", folder
    )


@pytest.mark.parametrize(("stage", "n_reports"), [("Growing the tree", 3), ("Pruning", 8)])
def test_losing_a_worker_gives_the_same_tree(client, folder, stage, n_reports):
    activities, before, reports = [], set(client.nthreads()), itertools.count(1)

    def kill_a_worker(activity, done):
        activities.append(activity)
        if activity == stage and next(reports) == n_reports:
            client.cluster.workers[0].process.process._process.kill()

    parts = str(folder / "*.parquet")
    with progress.listening(kill_a_worker):
        tree = gaintree.fit(parts, cluster=client, **FITS["c4.5"])
    assert "A worker was lost: starting again" in activities
    assert set(client.nthreads()) != before
    assert_identical(tree, gaintree.fit(parts, **FITS["c4.5"]))


def test_the_command_starts_its_own_local_cluster(folder):
    fit = ["fit", folder / "*.parquet", "-t", "grade", "--ignore", "score,count", "-a", "c4.5"]
    process = run_process(*fit, "--cluster", "local")
    assert process.stdout.decode() == run(*fit).stdout
    assert b"Warning" not in process.stderr


def test_an_unreachable_scheduler_is_named(folder):
    with socket.socket() as reserved:
        reserved.bind(("127.0.0.1", 0))
        address = f"tcp://127.0.0.1:{reserved.getsockname()[1]}"
        message = refusal("fit", folder / "part0.csv", "--cluster", address)
    assert f"Cannot reach a Dask scheduler at {address}" in message


def test_a_table_in_memory_is_refused(frame):
    with pytest.raises(gaintree.GaintreeError, match="files or a Dask frame"):
        gaintree.fit(frame, cluster="local")


@pytest.mark.parametrize(
    ("header", "lang", "expected"),
    [
        ("色泽,好瓜", [], "不存在"),
        ("colour,good", ["--lang", "zh"], "不存在"),
        ("色泽,好瓜", ["--lang", "en"], "no column"),
    ],
)
def test_an_error_from_a_worker_is_in_the_language_of_the_call(client, tmp_path, header, lang, expected):
    for at in range(2):
        (tmp_path / f"{at}.csv").write_text(f"{header}\na,yes\nb,no\n", "utf-8")
    fit = ["fit", tmp_path / "*.csv", "-t", "absent", *lang]
    error = refusal(*fit, "--cluster", client.scheduler.address)
    assert expected in error
    assert error == refusal(*fit)


def test_the_client_reads_no_cell_of_a_part_to_learn_the_language(client, folder, monkeypatch):
    collect, shapes = pl.LazyFrame.collect, []
    monkeypatch.setattr(
        pl.LazyFrame, "collect", lambda scan: shapes.append((got := collect(scan)).shape) or got
    )
    gaintree.fit(str(folder / "*.parquet"), cluster=client, **FITS["id3"] | {"max_depth": 1})
    assert shapes == [(1, 1)]  # The count of the first part's rows.
