"""Fitting on a cluster, from the parts of a table to a model."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import ExitStack, suppress
from copy import copy
from dataclasses import replace
from functools import partial
from typing import Any

from gaintree import progress
from gaintree.cluster.connection import WorkerLost, connected, workers_of
from gaintree.cluster.partitions import can_be_shared, cluster_parts, started
from gaintree.cluster.remote_table import RemoteTable
from gaintree.cluster.worker import Reader
from gaintree.cluster.worker_team import Cluster
from gaintree.errors import GaintreeError
from gaintree.learning.default_algorithm import problem_to_fit
from gaintree.learning.learner import learn
from gaintree.learning.pipeline import Pipeline, check_validation
from gaintree.learning.problem import Request
from gaintree.model.arrays import Model
from gaintree.table.digest import digested_columns
from gaintree.table.encode.assembly import require_rows
from gaintree.table.infer.plan import Plan
from gaintree.table.notes import gathered
from gaintree.table.parts import plan_parts, read_part
from gaintree.table.table import Table
from gaintree.text.catalogue import Message

_ATTEMPTS = 4
_CALLS_FOR_A_THREAD = 2
"""The client keeps this many under way for each of the workers' threads, so that one is always ready."""
_MOST_CALLS = 64
"""Each takes a few of the client's threads."""


def fit_on_cluster(data: Any, cluster: Any, request: Request) -> tuple[Model, Table]:
    """The model, and a sample of the table's rows with the notes of the whole.

    If a worker is lost, the columns are dealt out again and the fit starts over, to the same tree.
    """
    parts = cluster_parts(data)
    with connected(cluster) as client:

        def run(function: Callable[[Any], Any], parts: Sequence[Any]) -> Iterator[Any]:
            futures = [client.submit(function, started(client, part), pure=False) for part in parts]
            return (future.result() for future in futures)

        workers = workers_of(client)
        progress.report(Message("cluster.looking"))
        plan = plan_parts(parts, run, **request.reading)
        for _ in range(_ATTEMPTS):
            with suppress(WorkerLost):
                return _fit(client, workers, parts, plan, request)
            progress.report(Message("cluster.restarting"))
            workers = workers_of(client, len(workers))
    raise GaintreeError("cluster.workers lost", n=_ATTEMPTS)


def _fit(
    client: Any, workers: dict[str, int], parts: list[Any], plan: Plan, request: Request
) -> tuple[Model, Table]:
    with ExitStack() as stack:

        def loaded(parts: list[Any], read: Reader) -> RemoteTable:
            cluster = Cluster(client, workers, plan.schema)
            stack.callback(cluster.release)
            return RemoteTable.of(cluster, require_rows(cluster.load(parts, read)))

        training = loaded(parts, partial(read_part, plan=plan))
        cluster, held_out = training.cluster, None
        if request.validation is not None and can_be_shared(request.validation):
            read = partial(request.reader_beside(training), may_be_empty=True)
            held_out, request = loaded(cluster_parts(request.validation), read), copy(request)
            request.validation = None
        problem = problem_to_fit(request, training)
        table, settings, validation = problem.table, problem.settings, held_out or problem.validation
        check_validation(settings, validation is not None)
        if settings.algorithm == "compact":
            model = learn(table, settings, folds=problem.folds, n_jobs=problem.n_jobs)
        else:
            cluster.code(settings)
            n_threads = min(_CALLS_FOR_A_THREAD * sum(cluster.workers.values()), _MOST_CALLS)
            model = Pipeline(cluster, table, validation, problem.folds, n_threads).model()
        model = replace(model, digest=cluster.digest(digested_columns(table, model.tested_columns)))
        model = replace(model, profiles=cluster.profiles(model.used_columns), reading=problem.reading)
        return model, replace(table.take(table.sample_rows()), notes=gathered((*plan.notes, *table.notes)))
