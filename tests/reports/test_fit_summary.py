"""What `fit` prints of a tree from a real table stays short enough to read."""

import numpy as np

import gaintree


def test_long_sets_are_cut_short_and_said_to_be():
    names = [f"Pollster with a very long name {number}" for number in range(10)]
    tree = gaintree.fit({"by": names * 12, "y": list("ab") * 60}, algorithm="cart")
    brief, full = tree.summary(), tree.summary(full=True)
    assert max(len(line) for line in brief.splitlines() if "∈" in line) < 120
    assert "and 4 more}" in brief and "Long sets are cut short" in brief
    assert "cut short" not in full and all(name in full for name in names[::2])


def test_a_compact_tree_gives_its_means_to_the_digits_that_tell():
    x = np.arange(120) % 2
    tree = gaintree.fit({"x": x + 0.5, "y": np.where(x, 47.123456, 39.828712)})
    assert "→ 39.83 " in tree.text() and "→ 47.12 " in tree.text()
