"""Weights, shares and means as short text. Unlike thresholds, these are rounded."""

import math

from gaintree.rounding import is_same, places_to_show, rounded, trimmed


def word_weight(weight: float) -> str:
    """Rows, with decimals only for a small amount that gaps or weights have made fractional."""
    if weight < 1:
        return f"{weight:.2g}"
    if weight >= 100:
        return f"{weight:,.0f}"
    return f"{weight:.2f}".rstrip("0").removesuffix(".")


def word_share(share: float) -> str:
    """A percentage that reads 0% or 100% only if it is."""
    if 0 < share < 0.0005:
        return "<0.1%"
    if 0.9995 <= share < 1 - 1e-9:
        return ">99.9%"
    return f"{100 * share:.1f}".removesuffix(".0") + "%"


def word_mean(mean: float, digits: int | None = None) -> str:
    """To `digits` places, as a solution has it. By default, six significant digits or every whole digit."""
    if digits is not None:
        places = places_to_show(mean, digits)
        text = rounded(mean, places)
        return (trimmed(mean, places) if is_same(float(text), mean) else text).replace("-", "−")
    return f"{mean:.0f}" if 1e5 <= math.fabs(mean) < 1e16 else f"{mean:.6g}"
