"""Numbers as people write them: 1,200, 12%, $40, 8.5K, 1.2万, 170 cm, 08:30."""

import math
import re
from collections.abc import Iterable
from typing import NamedTuple

from gaintree.table.dates import clock_seconds
from gaintree.table.schema import CLOCK, Mark

EXACT_WHOLE = 2**53
"""Beyond this, neighbouring whole numbers share one float."""
OTHER_MARK: dict[Mark, Mark] = {".": ",", ",": "."}


class Numeral(NamedTuple):
    value: int | float
    """An int keeps every digit; a float is the nearest to the decimal that was written."""
    unit: str = ""
    is_plain: bool = True
    """Whether the cell held only a sign, digits, a decimal mark and an exponent."""


_POWERS = {"%": -2, "‰": -3, "k": 3, "K": 3, "M": 6, "B": 9, "bn": 9}
_POWERS |= {"千": 3, "万": 4, "萬": 4, "百万": 6, "千万": 7, "亿": 8, "億": 8, "万亿": 12}
_CURRENCY = r"(?:US|HK|NT|[ACR])?\$|[€£¥₹₩₽]|USD|EUR|GBP|CNY|RMB|JPY|CHF"
_SAME_UNITS = {"USD": "$", "US$": "$", "EUR": "€", "GBP": "£", "CNY": "¥", "RMB": "¥", "元": "¥", "°C": "℃"}
_SAME_UNITS |= {unit: unit + "s" for unit in ("lb", "day", "month", "year")}
_UNITS = (
    "元|美元|岁|歲|天|小时|分钟|秒|个月|米|厘米|公里|克|千克|公斤|斤|度|平方米|"
    "mm|cm|m|km|mg|g|kg|lbs?|ml|mL|km/h|mph|ms|min|h|days?|months?|years?|℃|℉|°[CF]?|㎡|m²"
)
_HALF_WIDTH = str.maketrans(
    "０１２３４５６７８９．，＋－−–％＄￥￡ＫｋＭ（）’：", "0123456789.,+---%$¥£KkM()':"
)
_INFINITY = re.compile(r"([+-]?)(?:inf|infinity|∞)", re.IGNORECASE | re.ASCII)
_ACCOUNTING_ZERO = re.compile(rf"(?:{_CURRENCY}) ?-|- ?(?:{_CURRENCY}|元)")
_CODE = re.compile(r"0[0-9](?!:)")


def _plain_pattern(mark: str) -> re.Pattern[str]:
    return re.compile(rf"[+-]?(?:[0-9]+(?:[{mark}][0-9]*)?|[{mark}][0-9]+)(?:[eE][+-]?[0-9]+)?")


def _spelled_pattern(mark: str, comma: str) -> re.Pattern[str]:
    grouped = rf"[1-9]\d{{0,2}}(?P<gap>[{comma} '])\d{{3}}(?:(?P=gap)\d{{3}})*"
    lakhs = rf"[1-9]\d?(?:[{comma}]\d\d)+[{comma}]\d{{3}}" if mark == "." else "(?!)"
    scales = "|".join(_POWERS)
    return re.compile(
        rf"(?P<sign>[+-]?)(?:(?P<currency>{_CURRENCY}) ?(?P<late_sign>[+-]?))?"
        rf"(?=[{mark}]?\d)(?P<whole>{grouped}|{lakhs}|\d*)(?:[{mark}](?P<fraction>\d*))?"
        rf"(?:[eE](?P<exponent>[+-]?\d{{1,4}}))?(?: ?(?P<scale>{scales}))??"
        rf"(?: ?(?P<unit>{_CURRENCY}|{_UNITS}))?",
        re.ASCII,
    )


_PLAIN = {mark: _plain_pattern(mark) for mark in ".,"}
_SPELLED: dict[str, re.Pattern[str]] = {}


def parse_number(cell: str, mark: Mark = ".") -> Numeral | None:
    """The number in a clean cell, given the decimal mark; None if it holds anything else."""
    if _PLAIN[mark].fullmatch(cell):
        value = _exact(cell if mark == "." else cell.replace(",", "."))
        return None if value is None else Numeral(value)
    cell = cell if cell.isascii() else cell.translate(_HALF_WIDTH)
    if infinity := _INFINITY.fullmatch(cell):
        return Numeral(-math.inf if infinity[1] == "-" else math.inf)
    if ":" in cell:
        seconds = clock_seconds(cell)
        return None if seconds is None else Numeral(seconds, CLOCK, False)
    if any(map(str.isdigit, cell)):
        return _parse_spelled(cell, mark)
    # The accounting format writes nothing owed as a dash beside the currency: $- or - €.
    return _parse_spelled(cell.replace("-", "0"), mark) if _ACCOUNTING_ZERO.fullmatch(cell) else None


def any_number(cell: str) -> Numeral | None:
    """Where the decimal mark is not yet known: under the point or, failing that, the comma."""
    return parse_number(cell) or parse_number(cell, ",")


def marker_numbers(markers: Iterable[str]) -> list[float]:
    """The markers such as -999, which are missing however they are spelt."""
    return [numeral.value for numeral in map(parse_number, markers) if numeral and numeral.is_plain]


def _parse_spelled(cell: str, mark: Mark) -> Numeral | None:
    if mark not in _SPELLED:  # Compiling takes milliseconds that most small tables need not spend.
        _SPELLED[mark] = _spelled_pattern(mark, OTHER_MARK[mark])
    before, bracket, inside = cell.partition("(")
    is_debit = (
        bool(bracket)
        and cell.endswith(")")
        and (not before or bool(re.fullmatch(_CURRENCY, before.rstrip())))
    )
    if is_debit:
        cell = before + inside[:-1]
    elif cell.endswith("-"):
        # Ledgers put the sign last. But in a price such as 5,- the dash stands for no cents.
        cell, is_debit = cell[:-1], not cell.endswith(mark + "-")
    found = _SPELLED[mark].fullmatch(cell)
    if not found:
        return None
    sign = "-" * is_debit + found["sign"] + (found["late_sign"] or "")
    units = {_SAME_UNITS.get(unit, unit) for unit in (found["currency"], found["unit"]) if unit}
    if len(sign) > 1 or len(units) > 1:
        return None
    # The scale moves the decimal point, so the value is rounded once: 1.1K is 1100, not 1.1 * 1000.
    fraction = found["fraction"] or ""
    digits = found["whole"].replace(found["gap"] or ",", "") + fraction
    power = int(found["exponent"] or 0) + _POWERS.get(found["scale"], 0) - len(fraction)
    value = _exact(sign + (digits + "0" * power if power >= 0 else f"{digits}e{power}"))
    return None if value is None else Numeral(value, units.pop() if units else "", False)


def _exact(spelling: str) -> int | float | None:
    value = float(spelling)
    if not value.is_integer():
        return value if math.isfinite(value) else None
    if abs(value) < EXACT_WHOLE:
        return int(value)
    whole = re.fullmatch(r"([+-]?)0*([0-9]+)(?:\.0*)?", spelling)
    return int(whole[1] + whole[2]) if whole else value


def is_code(cell: str) -> bool:
    """Whether a number is written with a leading zero, as postcodes and part numbers are."""
    return bool(_CODE.match(cell))


def only_mark(cell: str) -> Mark | None:
    """The decimal mark that a cell proves, by being a number under that one alone."""
    if "." not in cell and "," not in cell and cell.isascii():
        return None
    under_point, under_comma = parse_number(cell, "."), parse_number(cell, ",")
    if (under_point is None) == (under_comma is None):
        return None
    return "," if under_point is None else "."


def has_two_readings(cell: str) -> bool:
    """Whether a cell, like 1,200, is a different number under each decimal mark."""
    under_point, under_comma = parse_number(cell, "."), parse_number(cell, ",")
    return under_point is not None and under_comma is not None and under_point.value != under_comma.value
