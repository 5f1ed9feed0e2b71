"""Every writer of numbers takes a half upward, as a person does."""

from decimal import ROUND_HALF_UP, Decimal

import pytest
from hypothesis import given
from hypothesis import strategies as st

from gaintree.text.numbers import rounded, word_mean, word_share, word_weight


@pytest.mark.parametrize(
    ("written", "expected"),
    [
        (lambda: rounded(13 / 16, 3), "0.813"),
        (lambda: word_share(13 / 16), "81.3%"),
        (lambda: word_weight(2.125), "2.13"),
        (lambda: word_weight(0.125), "0.13"),
        (lambda: word_weight(1000.5), "1,001"),
        (lambda: word_mean(1024.125), "1024.13"),
        (lambda: word_mean(100_000.5), "100001"),
    ],
)
def test_a_half_goes_up(written, expected):
    assert written() == expected


@given(st.integers(-(10**8), 10**8), st.integers(0, 8), st.integers(0, 4))
def test_a_decimal_is_rounded_as_on_paper(whole, places, digits):
    number = Decimal(whole).scaleb(-places)
    expected = number.quantize(Decimal(1).scaleb(-digits), ROUND_HALF_UP)
    assert rounded(float(number), digits) == f"{expected:zf}"
