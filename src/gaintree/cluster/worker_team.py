"""The workers of a cluster as one `Team`. Each keeps some columns, and each call covers many nodes."""

import threading
import uuid
from collections import Counter, deque
from collections.abc import Callable, Collection, Iterator
from typing import Any

import numpy as np

from gaintree import progress
from gaintree.cluster import worker
from gaintree.cluster.connection import result_of, submit_to
from gaintree.cluster.partitions import started
from gaintree.cluster.worker import Coding, PackedRows, Reader, Recodings, Sealed
from gaintree.learning.grow.limits import Allowance
from gaintree.learning.grow.subtrees import Subtrees
from gaintree.learning.grow.team import Choice, Divided, Division, Growth, Opened, Placing
from gaintree.learning.kernels.grower import grow
from gaintree.model.profiles import ColumnProfile
from gaintree.settings import Settings
from gaintree.table.digest import Digest
from gaintree.table.schema import Schema
from gaintree.table.table import Table
from gaintree.text.catalogue import Message

_MOST_CELLS_IN_ONE_PLACE = 4_000_000
_CELLS_SENT_IN_A_STEP = 25_000
"""Sending this many cells to one worker takes about as long as steering one node."""


class Cluster:
    batch_size = 512

    def __init__(self, client: Any, workers: dict[str, int], schema: Schema) -> None:
        self.client, self.schema = client, schema
        self.workers = dict(list(workers.items())[: len(schema.columns)])
        self.addresses, self.name = list(self.workers), uuid.uuid4().hex
        self.sizes: dict[int, int] = {}
        self.n_calls: Counter[str] = Counter()
        """For each worker, the calls of `at_rows` that it has been given and has not finished."""
        self.choosing = threading.Lock()

    def load(self, parts: list[Any], read: Reader) -> Table:
        """Have each worker read its columns of every part. Returns the table without its attributes."""
        n_columns, n_workers = len(self.schema.columns), len(self.workers)
        under_way: deque[list[Any]] = deque()
        for position, part in enumerate(parts):
            progress.report(Message("cluster.reading"), position / len(parts))
            part = started(self.client, part)
            arguments = [
                (list(range(at, n_columns, n_workers)), read, position, part) for at in range(n_workers)
            ]
            under_way.append(self._submit(worker.load, lambda at: arguments[at]))  # noqa: B023
            if len(under_way) > 4:
                self._wait(under_way.popleft())
        self._wait([future for futures in under_way for future in futures])
        table = self._wait(self._submit(worker.join_parts, lambda at: (len(parts), at == 0)))[0]
        self.n_rows = table.n_rows
        self.most_cells = min(_MOST_CELLS_IN_ONE_PLACE, self.n_rows * n_columns // (2 * n_workers))
        return table

    def code(self, settings: Settings) -> None:
        self.settings, self.compiled = settings, grow.pays_to_compile(self.n_rows * len(self.schema.columns))
        threads = list(self.workers.values())
        codings = self._wait(self._submit(worker.code, lambda at: (settings, threads[at])))
        self.coding = Coding(
            *([number for own in field for number in own] for field in zip(*codings, strict=True))
        )

    def release(self) -> None:
        from distributed import fire_and_forget

        for address in self.workers.keys() & self.client.nthreads().keys():
            fire_and_forget(submit_to(self.client, address, worker.release, self.name))

    def at_column(
        self, column: int, recodings: Recodings, function: Callable[..., Any], rows: Any, arguments: Any
    ) -> Any:
        """As `Table.at_column`. Any thread may call this, or `at_rows`."""
        own = {at: recoding for at, recoding in recodings.items() if at == column}
        work = Sealed((own, function, PackedRows.of(rows, self.n_rows), arguments))
        owner = self.addresses[self._owner(column)]
        return self._wait([submit_to(self.client, owner, worker.at_column, self.name, work)])[0].value

    def at_rows(
        self,
        rows: np.ndarray,
        columns: Collection[int],
        recodings: Recodings,
        function: Callable[..., Any],
        arguments: Any,
    ) -> Any:
        """The cells go straight from their owners to the worker that has the least to do."""
        with self.choosing:
            host = min(self.addresses, key=lambda address: self.n_calls[address] / self.workers[address])
            self.n_calls[host] += 1
        packed, shares = PackedRows.of(rows, self.n_rows), {host: set[int]()}
        for column in columns:
            shares.setdefault(self.addresses[self._owner(column)], set()).add(column)
        excerpts = [
            submit_to(self.client, owner, worker.excerpt, self.name, Sealed((packed, share)))
            for owner, share in shares.items()
        ]
        work = Sealed((recodings, function, arguments))
        (result,) = self._wait([submit_to(self.client, host, worker.at_excerpts, work, *excerpts)])
        with self.choosing:
            self.n_calls[host] -= 1
        return result.value

    def digest(self, positions: list[int]) -> Digest:
        """Each column is hashed where it is. Every worker has the target."""
        hashes = dict(self._from_owners(worker.digest, positions))
        return tuple((at, hashes[at]) for at in positions)

    def profiles(self, positions: list[int]) -> tuple[ColumnProfile, ...]:
        return tuple(sorted(self._from_owners(worker.profiles, positions), key=lambda each: each.column))

    def start_tree(self, growth: Growth) -> int:
        self.growth = growth._replace(sample=None, is_last=True)
        self.sizes = {0: self._call("start_tree", lambda _: growth)[0]}
        return self.sizes[0]

    def steers(self, count: int, weight: float, depth: int) -> bool:
        """Whether a node is too large for one worker, or so near the depth limit that moving it is slower."""
        cells, limit = count * len(self.schema.columns), self.settings.max_depth
        return cells > self.most_cells or (
            limit is not None and cells >> (limit - depth) > _CELLS_SENT_IN_A_STEP
        )

    def score(self, nodes: list[int]) -> list[Opened]:
        results = []
        for shares in zip(*self._call("score", lambda _: nodes), strict=True):
            features = np.concatenate([share.features for share in shares])
            found = None if shares[0].found is None else np.concatenate([share.found for share in shares])
            results.append(shares[0]._replace(features=features, found=found))
        return results

    def describe(self, choices: list[Choice]) -> list[Placing]:
        if not choices:
            return []
        answers = self._call("describe", lambda at: [c for c in choices if self._owner(c.feature) == at])
        placings = list(map(iter, answers))
        return [next(placings[self._owner(choice.feature)]) for choice in choices]

    def find_surrogates(self, divisions: list[Division]) -> list[list[Placing]]:
        if not divisions:
            return []
        shares = zip(*self._call("find_surrogates", lambda _: divisions), strict=True)
        return [[surrogate for share in node for surrogate in share] for node in shares]

    def divide(self, divisions: list[Division]) -> list[Divided]:
        results = self._call("divide", lambda _: divisions)[0] if divisions else []
        for division, divided in zip(divisions, results, strict=True):
            self.sizes.update(enumerate((count for count, _ in divided.children), division.first_child))
        return results

    def drop(self, nodes: list[int]) -> None:
        if nodes:
            self._call("drop", lambda _: nodes)

    def finish(self, nodes: list[int], allowance: Allowance) -> list[Subtrees]:
        """Bring the rows of a few nodes at a time to one worker, which grows their subtrees."""
        context = Sealed((self.schema, self.settings, self.growth, self.coding, allowance))
        batches, finished = list(self._batches(nodes)), []
        under_way: deque[Any] = deque()
        for turn, batch in enumerate(batches):
            progress.report(self.growth.activity, turn / len(batches))
            cuttings = self._submit(worker.cut_out, lambda _: (Sealed(batch),))  # noqa: B023
            address = self.addresses[turn % len(self.addresses)]
            under_way.append(
                submit_to(self.client, address, worker.finish, context, self.workers[address], *cuttings)
            )
            if len(under_way) > len(self.addresses):
                finished += self._wait([under_way.popleft()])
        return [subtrees.value for subtrees in finished + self._wait(list(under_way))]

    def _batches(self, nodes: list[int]) -> Iterator[list[int]]:
        batch: list[int] = []
        cells = 0
        for node in nodes:
            size = self.sizes[node] * len(self.schema.columns)
            if batch and cells + size > self.most_cells:
                yield batch
                batch, cells = [], 0
            batch.append(node)
            cells += size
        yield batch

    def _from_owners(self, function: Callable[..., Any], positions: list[int]) -> list[Any]:
        """What a function says of each of these columns, on the worker that holds it."""
        futures = self._submit(function, lambda at: ([p for p in positions if self._owner(p) == at],))
        return [item for share in self._wait(futures) for item in share]

    def _owner(self, feature: int) -> int:
        return feature % len(self.schema.columns) % len(self.addresses)

    def _submit(
        self, function: Callable[..., Any], arguments_of: Callable[[int], tuple[Any, ...]]
    ) -> list[Any]:
        return [
            submit_to(self.client, address, function, self.name, *arguments_of(at))
            for at, address in enumerate(self.addresses)
        ]

    def _wait(self, futures: list[Any]) -> list[Any]:
        return [result_of(self.client, future, self.workers) for future in futures]

    def _call(self, method: str, argument_of: Callable[[int], Any]) -> list[Any]:
        futures = self._submit(worker.call, lambda at: (method, Sealed(argument_of(at)), at == 0))
        return [result.value for result in self._wait(futures)]
