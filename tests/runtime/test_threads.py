"""Working ahead on other threads, and taking turns on them."""

from threading import Barrier

import pytest

from gaintree.runtime.threads import map_ahead, take_turns


@pytest.mark.parametrize("n_items", [0, 1, 2, 50])
def test_results_come_in_order(n_items):
    assert list(map_ahead(str, range(n_items))) == [str(item) for item in range(n_items)]


def test_an_error_comes_in_its_turn_and_few_items_are_drawn_beyond_it():
    items = iter(["1", "2", "x", "y", *"345"])
    results = map_ahead(int, items)
    assert [next(results), next(results)] == [1, 2]
    with pytest.raises(ValueError, match="'x'"):
        next(results)
    assert list(items)[-3:] == [*"345"]


@pytest.mark.parametrize("n_threads", [1, 2, 3, 8])
def test_every_step_of_every_job_runs_once_and_in_order(n_threads):
    done = [[] for _ in range(40)]
    take_turns([map(steps.append, range(at % 4)) for at, steps in enumerate(done)], n_threads)
    assert done == [list(range(at % 4)) for at in range(40)]


def test_three_jobs_of_two_steps_keep_two_threads_busy_to_the_end():
    """A step passes only beside another, so one that ran alone would break the barrier."""
    both, passed = Barrier(2, timeout=30), []

    def job():
        passed.append(both.wait())
        yield
        passed.append(both.wait())

    take_turns([job(), job(), job()], 2)
    assert len(passed) == 6


def test_an_error_stops_the_jobs_that_wait():
    done = []
    with pytest.raises(ValueError, match="'x'"):
        take_turns([map(int, "1x"), map(done.append, "ab")], 1)
    assert done == []
