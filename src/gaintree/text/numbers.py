"""The one way to round and write a number: as a person does, with a half going up."""

import math
from decimal import ROUND_HALF_UP, Context, Decimal

_ROOMY = Context(prec=800, rounding=ROUND_HALF_UP)
_SURE_DIGITS = 13
"""A float has nearly 16, but the sums behind a result spoil the last of them."""


def rounded(value: float, digits: int) -> str:
    """To `digits` places, with a half going up: 0.3125 gives 0.313, where Python's format gives 0.312.

    A large number gets fewer places, as it has only so many digits that are not noise.
    """
    units = abs(float(value)) * 10**digits if 0 <= digits <= _SURE_DIGITS else 0
    if 0.5 < units < 1e7 and abs(units % 1 - 0.5) > 1e-4:
        return (
            f"{value:.{digits}f}"  # Clear of a half, every way of rounding agrees, and this is the quickest.
        )
    if not math.isfinite(value):
        return str(value)
    before_point = Decimal(float(value)).adjusted() + 1
    places = min(digits, _SURE_DIGITS - before_point)
    # First drop the noise that would put an exact half just below itself.
    clean = Decimal(f"{value:.{12 if before_point + places < 8 else 15}g}")
    result = _ROOMY.quantize(clean, Decimal(1).scaleb(-places))
    return f"{result if result else abs(result):f}"


def places_to_show(value: float, digits: int) -> int:
    """`digits`; or, if those would show the value as zero, enough for two significant digits."""
    is_lost = 0 < abs(value) < 0.5 * 10.0**-digits
    return 1 - int(f"{value:.1e}".partition("e")[2]) if is_lost else digits


def is_same(one: float, other: float) -> bool:
    """But for the noise of floating point."""
    return math.isclose(one, other, rel_tol=1e-13)


def trimmed(value: float, digits: int) -> str:
    """Rounded, without the zeros that end it."""
    text = rounded(value, digits)
    return text.rstrip("0").removesuffix(".") if "." in text else text


def significant(value: float, digits: int) -> str:
    """To `digits` significant digits, with no zeros after them, and an exponent if it is tiny or huge."""
    exact = Context(prec=digits, rounding=ROUND_HALF_UP).create_decimal(f"{value:.{_SURE_DIGITS + 2}g}")
    return f"{float(exact):.{digits}g}"


def word_whole(number: int) -> str:
    """With commas between its thousands."""
    return f"{number:,}"


def word_weight(weight: float) -> str:
    """Rows, with decimals only for a small amount that gaps or weights have made fractional."""
    if weight % 1 == 0 and 1 <= weight < 1e12:
        return word_whole(int(weight))
    if weight < 1:
        return significant(weight, 2)
    if weight >= 100:
        return word_whole(int(rounded(weight, 0)))
    return trimmed(weight, 2)


def word_share(share: float) -> str:
    """A percentage that reads 0% or 100% only if it is."""
    if 0 < share < 0.0005:
        return "<0.1%"
    if 0.9995 <= share < 1 - 1e-9:
        return ">99.9%"
    return trimmed(100 * share, 1) + "%"


def word_rate(rate: float) -> str:
    """A percentage that can still be ranked where the event is very rare: 0.023%."""
    return (
        trimmed(100 * rate, 1 - math.floor(math.log10(100 * rate))) + "%"
        if 1e-9 < rate < 0.001
        else word_share(rate)
    )


def word_mean(mean: float, digits: int | None = None) -> str:
    """To `digits` places, as a solution has it. By default, six significant digits or every whole digit."""
    if digits is not None:
        places = places_to_show(mean, digits)
        text = rounded(mean, places)
        return (trimmed(mean, places) if is_same(float(text), mean) else text).replace("-", "−")
    return rounded(mean, 0) if 1e5 <= math.fabs(mean) < 1e13 else significant(mean, 6)


def telling_digits(mean: float, spread: float) -> float:
    """A mean, with no more digits than are worth reading among values of this standard deviation."""
    finer = math.floor(math.log10(abs(mean))) - math.floor(math.log10(spread)) if mean and spread else 1
    return float(significant(mean, min(max(3 + finer, 2), 12)))


def word_spread(deviation: float) -> str:
    """A standard deviation, of which three digits are all that matter."""
    return word_mean(float(significant(deviation, 3)))
