"""Numbers for display, rounded as a person rounds them."""

import math
from decimal import ROUND_HALF_UP, Context, Decimal

_ROOMY = Context(prec=800, rounding=ROUND_HALF_UP)
_SURE_DIGITS = 13
"""A float has nearly 16, but the sums behind a result spoil the last of them."""


def rounded(value: float, digits: int) -> str:
    """To `digits` places, with a half going up: 0.3125 gives 0.313, where Python's format gives 0.312.

    A large number gets fewer places, as it has only so many digits that are not noise.
    """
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
