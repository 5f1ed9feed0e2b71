"""Measurements that have no peer. Each check yields rows of (what, result, target)."""

import logging
import os
import tempfile
import time
from functools import partial
from pathlib import Path
from unittest.mock import patch

import psutil

import gaintree
from benchmarks import peers
from benchmarks.jobs import COMMAND, UNPRUNED
from benchmarks.measuring import memory_bytes
from benchmarks.tables import as_codes, flights, numbers
from benchmarks.timing import best_time, output_of

_DEPTH_8 = UNPRUNED | {"max_depth": 8}
_MEGABYTE = 1_000_000


def same_tree_as_scikit_learn():
    frame = numbers(500_000, 20)
    ours, theirs = gaintree.fit(frame, **_DEPTH_8), peers.sklearn(frame, 8)()
    errors = [
        (answers != frame["y"]).sum() for answers in (ours.predict(frame), theirs.predict(as_codes(frame)))
    ]
    yield (
        "500,000 × 20, depth 8: leaves and training errors",
        f"{ours.n_leaves} and {errors[0]:,}; scikit-learn {theirs.get_n_leaves()} and {errors[1]:,}",
        "the same",
    )


def scaling():
    sizes = 50_000, 500_000, 5_000_000
    times = [best_time(partial(gaintree.fit, numbers(n_rows, 20), **_DEPTH_8)) for n_rows in sizes]
    for at in (1, 2):
        yield (
            f"From {sizes[at - 1]:,} to {sizes[at]:,} rows, depth 8",
            f"{times[at] / times[at - 1]:.1f} times the time",
            "13",
        )


def first_compilation():
    path = peers.as_file(flights())
    with tempfile.TemporaryDirectory() as folder, patch.dict(os.environ, NUMBA_CACHE_DIR=folder):
        model, start = Path(folder) / "model.json", time.perf_counter()
        output_of(COMMAND, "fit", path, "-o", model)
        output_of(COMMAND, "predict", model, path, "-o", Path(folder) / "scored.csv")
        yield (
            "First `fit` and `predict` on a machine, compiling everything",
            f"{time.perf_counter() - start:.1f} s",
            "20 s",
        )


def _write_parts(folder: str, n_parts: int, n_rows: int, n_columns: int) -> str:
    for part in range(n_parts):
        numbers(n_rows, n_columns, seed=part).to_parquet(Path(folder) / f"part{part}.parquet")
    return str(Path(folder) / "*.parquet")


def _local_client(n_workers: int, memory_limit: int):
    from distributed import Client

    logging.disable(logging.INFO)  # One of the peers turns on every logger.
    quiet = {"host": "127.0.0.1", "dashboard_address": None, "silence_logs": logging.ERROR}
    return Client(n_workers=n_workers, threads_per_worker=1, memory_limit=memory_limit, **quiet)


def _loopback_bytes() -> int:
    return psutil.net_io_counters(pernic=True)["lo"].bytes_sent


def _same(first, second) -> str:
    return "the same tree" if first.text() == second.text() else "A DIFFERENT TREE"


def cluster_speed():
    with tempfile.TemporaryDirectory() as folder, _local_client(2, 0) as client:
        parts = _write_parts(folder, 10, 500_000, 20)
        for name, options, target in [
            ("depth 8", _DEPTH_8, "2 times"),
            ("full depth", UNPRUNED, "2 times"),
            ("pruned C4.5", {}, "2 times"),
        ]:
            alone, together = (
                partial(gaintree.fit, parts, **options, **more)
                for more in ({"n_jobs": 2}, {"cluster": client})
            )
            before = _loopback_bytes()
            same = _same(alone(), together())
            traffic = (_loopback_bytes() - before) / _MEGABYTE
            threads, workers = best_time(alone, 3), best_time(together, 3)
            yield (
                f"5,000,000 × 20 from Parquet, {name}: two one-core workers",
                f"{workers:.1f} s, {workers / threads:.1f} times two threads; {traffic:,.0f} MB sent; {same}",
                target,
            )


def cluster_memory():
    n_rows, n_columns, n_workers, limit = 2_000_000, 100, 8, 1_000 * _MEGABYTE
    size = n_rows * n_columns * 8 / _MEGABYTE
    with tempfile.TemporaryDirectory() as folder:
        parts = _write_parts(folder, 20, n_rows // 20, n_columns)
        with _local_client(n_workers, limit) as client:
            tree = gaintree.fit(parts, cluster=client, **_DEPTH_8)
            peak = max(client.run(memory_bytes, "VmHWM").values()) / _MEGABYTE
        yield (
            f"A table of {size:,.0f} MB on {n_workers} workers of {limit / _MEGABYTE:,.0f} MB",
            f"the highest peak of a worker is {peak:,.0f} MB; {_same(tree, gaintree.fit(parts, **_DEPTH_8))}",
            "it fits",
        )


CHECKS = [same_tree_as_scikit_learn, scaling, first_compilation, cluster_speed, cluster_memory]
