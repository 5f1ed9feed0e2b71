"""Numbers for display, rounded as a person rounds them."""

import math
from decimal import ROUND_HALF_UP, Context, Decimal

_ROOMY = Context(prec=800, rounding=ROUND_HALF_UP)


def rounded(value: float, digits: int) -> str:
    """To `digits` places, with a half going up: 0.3125 gives 0.313, where Python's format gives 0.312."""
    if not math.isfinite(value):
        return str(value)
    # Fifteen digits drop the noise that would put an exact half just below itself.
    result = _ROOMY.quantize(Decimal(f"{value:.15g}"), Decimal(1).scaleb(-digits))
    return f"{result if result else abs(result):f}"


def trimmed(value: float, digits: int) -> str:
    """Rounded, without the zeros that end it."""
    text = rounded(value, digits)
    return text.rstrip("0").removesuffix(".") if "." in text else text
