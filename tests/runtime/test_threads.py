"""Working ahead on other threads."""

import pytest

from gaintree.runtime.threads import map_ahead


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
