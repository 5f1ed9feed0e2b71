"""The cluster's speed and memory. Each check yields rows of (what, result, target)."""

import hashlib
import logging
import multiprocessing
import os
import tempfile
import threading
import time
from concurrent.futures import ProcessPoolExecutor
from pathlib import Path

import psutil

import gaintree
from benchmarks import tables
from benchmarks.contests import DEPTH_8, UNPRUNED
from benchmarks.measuring import memory_bytes
from benchmarks.timing import best_times

_MEGABYTE = 1_000_000
_CLIENT_LIMIT, _WORKER_LIMIT = 640 * _MEGABYTE, 1_200 * _MEGABYTE
_C45 = {"algorithm": "c4.5"}


def _write_parts(folder: str, n_parts: int, n_rows: int, n_columns: int) -> str:
    for part in range(n_parts):
        tables.numbers(n_rows, n_columns, seed=part).to_parquet(Path(folder) / f"part{part}.parquet")
    return str(Path(folder) / "*.parquet")


def _local_client(n_workers: int, memory_limit: int):
    from distributed import Client

    logging.disable(logging.INFO)  # One of the peers turns on every logger.
    quiet = {"host": "127.0.0.1", "dashboard_address": None, "silence_logs": logging.ERROR}
    return Client(n_workers=n_workers, threads_per_worker=1, memory_limit=memory_limit, **quiet)


def _loopback_bytes() -> int:
    return psutil.net_io_counters(pernic=True)["lo"].bytes_sent


def _in_mb(n_bytes: int) -> str:
    return f"{n_bytes / _MEGABYTE:,.0f} MB"


def _fingerprint(tree) -> str:
    """Of every bit of the tree, and of its held-out scores."""
    model = tree.model
    arrays = (*model.nodes, *model.counts, *model.splits, *model.routes, *model.sides)
    scores = repr((model.complexity_table, model.search)).encode()
    return hashlib.sha256(b"".join(array.tobytes() for array in arrays) + scores).hexdigest()


def _same(first: str, second: str) -> str:
    return "the same tree" if first == second else "A DIFFERENT TREE"


def _compared(parts: str, client, options: dict) -> str:
    trees, traffic = {}, []

    def alone():
        trees["alone"] = gaintree.fit(parts, n_jobs=2, **options)

    def together():
        before = _loopback_bytes()
        trees["together"] = gaintree.fit(parts, cluster=client, **options)
        traffic.append(_loopback_bytes() - before)

    (threads, workers), _ = best_times([alone, together])
    same = _same(*map(_fingerprint, trees.values()))
    return f"{workers:.1f} s, {workers / threads:.1f} times two threads; {_in_mb(min(traffic))} sent; {same}"


def cluster_speed():
    with tempfile.TemporaryDirectory() as folder, _local_client(2, 0) as client:
        parts = _write_parts(folder, 10, 500_000, 20)
        for name, options in {"depth 8": DEPTH_8, "full depth": UNPRUNED, "pruned C4.5": _C45}.items():
            what = f"5,000,000 × 20 from Parquet, {name}: two one-core workers"
            yield what, _compared(parts, client, options), "2 times"


def _confined_fit(parts: str, address: str, options: dict) -> tuple[str, int, float]:
    """Be a client that ends if it passes its limit, as Dask's workers do, and that can write no file to map.

    A limit on address space would count what Polars and the threads reserve and never use.
    """
    import resource

    def watch():
        while memory_bytes("VmHWM") <= _CLIENT_LIMIT:
            time.sleep(0.1)
        os.write(2, b"The client passed its limit of memory.\n")
        os._exit(1)

    threading.Thread(target=watch, daemon=True).start()
    resource.setrlimit(resource.RLIMIT_FSIZE, (_MEGABYTE, _MEGABYTE))
    start = time.perf_counter()
    tree = gaintree.fit(parts, cluster=address, **options)
    return _fingerprint(tree), memory_bytes("VmHWM"), time.perf_counter() - start


def cluster_memory():
    n_parts, part_rows, n_columns, n_workers = 10, min(100_000, tables.most_rows), 160, 8
    size = n_parts * part_rows * n_columns * 8
    cart = {"algorithm": "cart", "folds": 3}
    fits = {"pruned C4.5": _C45, "CART cross-validated in 3 folds": cart, "the compact tree": {}}
    with tempfile.TemporaryDirectory() as folder:
        parts = _write_parts(folder, n_parts, part_rows, n_columns)
        for name, options in fits.items():
            # This comes first, so that no other process has to compile.
            expected = _fingerprint(gaintree.fit(parts, **options))
            with (
                _local_client(n_workers, _WORKER_LIMIT) as client,
                ProcessPoolExecutor(1, multiprocessing.get_context("spawn")) as process,
            ):
                fit = process.submit(_confined_fit, parts, client.scheduler.address, options)
                tree, client_peak, seconds = fit.result()
                worker_peak = max(client.run(memory_bytes, "VmHWM").values())
            yield (
                f"A table of {_in_mb(size)} on {n_workers} workers, {name}",
                f"peaks of {_in_mb(client_peak)} in the client and {_in_mb(worker_peak)} in a worker; "
                f"{seconds:.0f} s; {_same(tree, expected)}",
                f"limits of {_in_mb(_CLIENT_LIMIT)} and {_in_mb(_WORKER_LIMIT)}",
            )


CHECKS = [cluster_speed, cluster_memory]
