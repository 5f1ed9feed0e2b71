"""One job: our time and memory, and each peer's time."""

import gc
import re
import sys
from pathlib import Path
from typing import NamedTuple

from benchmarks.jobs import Job
from benchmarks.peers import NotInstalled
from benchmarks.timing import best_time

_LEAST_TABLE_BYTES = 10_000_000


class Result(NamedTuple):
    job: Job
    seconds: float
    peers: dict[str, float]
    memory: float | None
    """The peak that a fit adds, in units of its table's size as float64."""

    @property
    def ratio(self) -> float | None:
        return min(self.peers.values()) / self.seconds if self.peers else None


def memory_bytes(field: str) -> int:
    """VmRSS or VmHWM (the peak) of this process, on Linux."""
    return 1024 * int(re.search(rf"{field}:\s*(\d+)", Path("/proc/self/status").read_text())[1])


def reset_peak() -> None:
    import ctypes

    gc.collect()
    ctypes.CDLL("libc.so.6").malloc_trim(0)  # Or memory that was freed could be used again unseen.
    Path("/proc/self/clear_refs").write_text("5")


def measure(job: Job) -> Result:
    contest, memory, peers = job.contest(), None, {}
    contest.ours()  # The compile cache is warm from here on.
    if contest.table_bytes >= _LEAST_TABLE_BYTES and sys.platform == "linux":
        reset_peak()
        before = memory_bytes("VmRSS")
        contest.ours()
        memory = (memory_bytes("VmHWM") - before) / contest.table_bytes
    seconds = best_time(contest.ours)
    for name, prepare in contest.peers.items():
        try:
            peers[name] = best_time(prepare())
        except (NotInstalled, ImportError):
            print(f"{name} is not installed, and is left out.", file=sys.stderr)
    return Result(job, seconds, peers, memory)
