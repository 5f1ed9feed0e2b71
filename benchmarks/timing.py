"""One rule of timing for us and for every peer."""

import subprocess
import time
from collections.abc import Callable

_MOST_RUNS = 7
_SECONDS_FOR_REPEATS = 2.0


class OwnClock(float):
    """Seconds that a program measured itself, which leaves out starting it and reading its table."""


def best_time(run: Callable[[], object], least_runs: int = 1) -> float:
    """The best of 7 runs, or more if they are very short. Slow ones stop repeating after two seconds."""
    times, spent = [], 0.0
    while len(times) < least_runs or (
        spent < _SECONDS_FOR_REPEATS and (len(times) < _MOST_RUNS or spent < 0.2)
    ):
        start = time.perf_counter()
        result = run()
        elapsed = time.perf_counter() - start
        times.append(float(result) if isinstance(result, OwnClock) else elapsed)
        spent += elapsed
    return min(times)


def output_of(*command: object) -> str:
    return subprocess.run(list(map(str, command)), capture_output=True, text=True, check=True).stdout
