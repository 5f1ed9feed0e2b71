"""A large tree's thresholds are worded together, and must read as each does alone."""

import math

import numpy as np
from hypothesis import example, given, settings
from hypothesis import strategies as st

from gaintree.describe.conditions import plain_bound, word_bounds, word_value
from gaintree.table.schema import CLOCK, Column, Schema

COLUMNS = (Column("x", "number"), Column("time", "number", unit=CLOCK), Column("day", "date"))
DECIMALS = st.builds("{}e{}".format, st.integers(-(10**15), 10**15), st.integers(-22, 2)).map(float)
THRESHOLDS = DECIMALS | DECIMALS.map(lambda short: math.nextafter(short, math.inf)) | st.floats(-1e20, 1e20)


@settings(max_examples=200)
@given(st.lists(st.tuples(st.sampled_from([0, 0, 0, 1, 2]), st.booleans(), THRESHOLDS), min_size=1))
@example([(0, True, math.nextafter(float(f"9.99999999999999e{power}"), math.inf)) for power in range(-6, 15)])
@example([(0, True, 0.8500000000000001), (0, False, math.inf), (0, True, -0.0), (0, False, 3.0)])
def test_bounds_read_the_same_together_and_alone(tests):
    schema = Schema(COLUMNS, Column("y", "number"))
    is_strict, words = word_bounds(schema, *map(np.array, zip(*tests, strict=True)))
    for (at, was_strict, threshold), strict, text in zip(tests, is_strict, words, strict=True):
        operator, bound = plain_bound(COLUMNS[at], "<" if was_strict else "<=", threshold)
        assert (strict, text) == (operator == "<", word_value(COLUMNS[at], bound))
