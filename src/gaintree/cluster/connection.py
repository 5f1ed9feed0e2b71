"""Reaching a cluster, and running a call on each of its workers."""

import logging
import threading
import time
import warnings
from collections.abc import Callable, Iterator, Mapping
from contextlib import ExitStack, contextmanager
from operator import methodcaller
from typing import Any

from gaintree.errors import GaintreeError
from gaintree.runtime.threads import in_background, thread_count

_SECONDS_TO_CONNECT = 5
_SECONDS_FOR_WORKERS = 30
_SECONDS_BETWEEN_CHECKS = 1.0
_SECONDS_PAUSED = 60
_IGNORE_INTERRUPTS = "import signal\nsignal.signal(signal.SIGINT, signal.SIG_IGN)"
"""Ctrl-C reaches our own workers too, but it is for us to close them."""
_submitting = threading.Lock()
"""The filters of warnings belong to the process, so only one thread at a time may change them."""


class WorkerLost(Exception):
    """A worker that held some of the columns has gone."""


@contextmanager
def connected(cluster: Any) -> Iterator[Any]:
    """A Dask client, from a client, a cluster, a scheduler's address or "local". Ours are closed after."""
    try:
        from distributed import Client, LocalCluster
    except ImportError:
        raise GaintreeError("cluster.no dask") from None
    with ExitStack() as stack:
        if isinstance(cluster, str) and cluster == "local":
            cluster = stack.enter_context(
                LocalCluster(
                    n_workers=max(2, thread_count(None)),
                    threads_per_worker=1,
                    host="127.0.0.1",
                    dashboard_address="127.0.0.1:0",
                    scheduler_kwargs={"dashboard": False},
                    preload=[_IGNORE_INTERRUPTS],
                    silence_logs=logging.CRITICAL,  # Dask logs its own shutdown as errors.
                )
            )
        try:
            if not isinstance(cluster, Client):
                cluster = stack.enter_context(
                    Client(cluster, timeout=_SECONDS_TO_CONNECT, set_as_default=False)
                )
            cluster.nthreads()
        except (OSError, TypeError, ValueError, RuntimeError) as error:
            raise GaintreeError(
                "cluster.unreachable", address=str(cluster), cause=str(error).partition("\n")[0]
            ) from None
        yield cluster


def workers_of(client: Any, wanted: int = 1) -> dict[str, int]:
    """Each worker's address and threads. Waits a while for `wanted` of them, as a lost one may restart."""
    deadline = time.monotonic() + (_SECONDS_FOR_WORKERS if wanted == 1 else _SECONDS_TO_CONNECT)
    while len(workers := client.nthreads()) < wanted and time.monotonic() < deadline:
        time.sleep(0.1)
    if not workers and wanted == 1:
        raise GaintreeError("cluster.no workers")
    return dict(sorted(workers.items())) or workers_of(client)


def submit_to(client: Any, worker: str, function: Callable[..., Any], *arguments: Any) -> Any:
    with _submitting, warnings.catch_warnings():
        # Rows' branches are data for one call, so there is nothing to gain by scattering them first.
        warnings.filterwarnings("ignore", "Sending large graph")
        return client.submit(function, *arguments, workers=[worker], pure=False)


def result_of(client: Any, future: Any, workers: Mapping[str, int]) -> Any:
    """Wait for a call on these workers. Dask would wait for ever for one that is gone or out of memory."""
    # Dask fetches the results of several threads together, so a time limit on one would cancel them all.
    fetch, paused_for = in_background(methodcaller("result"), future), 0.0
    try:
        while paused_for < _SECONDS_PAUSED:
            try:
                return fetch.result(_SECONDS_BETWEEN_CHECKS)
            except Exception:
                # After a loss, Dask's repeats of calls that cannot be repeated fail in their own ways.
                present = client.scheduler_info(n_workers=-1)["workers"]
                if not present.keys() >= workers.keys():
                    raise WorkerLost from None
                if fetch.done():
                    return fetch.result()
                is_paused = any(present[worker]["status"] == "paused" for worker in workers)
                paused_for = (paused_for + _SECONDS_BETWEEN_CHECKS) * is_paused
        raise GaintreeError("cluster.no room")
    finally:
        if not fetch.done():
            future.cancel()
