"""The parts of a table that a cluster is to read."""

import os
from typing import Any

from gaintree.errors import GaintreeError
from gaintree.runtime.files import matching_files
from gaintree.table.sources.source import list_parts


def is_dask_frame(data: Any) -> bool:
    return type(data).__module__.startswith("dask") and hasattr(data, "npartitions")


def can_be_shared(data: Any) -> bool:
    """Whether workers could read it. Standard input and pipes are not looked at, as that would drain them."""
    paths = data if isinstance(data, list | tuple) else [data]
    return is_dask_frame(data) or all(
        isinstance(path, str | os.PathLike) and any(map(os.path.isfile, matching_files(path)))
        for path in paths
    )


def cluster_parts(data: Any) -> list[Any]:
    """Paths that every worker can open, or the partitions of a Dask frame, not yet computed."""
    if is_dask_frame(data):
        return data.to_delayed()
    parts = list_parts(data)
    if not all(isinstance(part, str) for part in parts):
        raise GaintreeError("cluster.in memory")
    return [os.path.abspath(part) for part in parts]


def started(client: Any, part: Any) -> Any:
    """A part as an argument of a task."""
    return part if isinstance(part, str) else client.compute(part)
