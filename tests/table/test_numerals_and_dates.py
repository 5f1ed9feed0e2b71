import math
from datetime import UTC, date, datetime, timedelta
from fractions import Fraction

import openpyxl
import pytest
from hypothesis import given
from hypothesis import strategies as st
from support.tables import contents, one_column, read_text, refusal_of, said

import gaintree
from gaintree.table.dates import DAY, fitting_orders, parse_date
from gaintree.table.numerals import parse_number


@pytest.mark.parametrize(
    ("cell", "value"),
    [
        ("1,200", 1200), ("12%", 0.12), ("$40", 40), ("8.5K", 8500), ("1.2万", 12000), ("3亿", 3e8),
        ("1.1K", 1100), ("4.35K", 4350), ("0.7%", 0.007), ("-$1,234.50", -1234.5), ("$-3", -3), ("(40)", -40),
        ("579.25-", -579.25), ("1 234", 1234), ("1'234.5", 1234.5), ("12,34,567", 1234567), ("−5", -5),
        ("１２．５", 12.5), ("1e-7", 1e-7), (".5", 0.5), ("40 €", 40), ("170cm", 170), ("1.5万元", 15000),
        ("5kg", 5), ("5km", 5), ("5K€", 5000), ("5-", -5), ("1,200-", -1200), ("$5-", -5), ("5.-", 5),
        ("-Inf", -math.inf), ("9007199254740993", 2**53 + 1), ("9,007,199,254,740,993", 2**53 + 1),
    ],
)  # fmt: skip
def test_spellings_of_numbers(cell, value):
    assert parse_number(cell).value == value


@pytest.mark.parametrize(
    "cell",
    ["", "-", "$", "$$$", "K", "0-10", ">60", "1,2", "1,2345", "0,123", "1.2.3", "1_000", "0x10", "nan",
    "10²",
     "①", "٣", "2--", "-2-", "3+", "--5", "(-5)", "$5€", "1e999", "1,234 567", "12:61", "9" * 400],
)  # fmt: skip
def test_what_is_no_number(cell):
    assert parse_number(cell) is None


@given(
    st.integers(0, 10**12),
    st.text("0123456789", min_size=1, max_size=20),
    st.sampled_from([("", 0), ("%", -2), ("K", 3), ("万", 4), ("M", 6), ("亿", 8)]),
    st.sampled_from([".,", ",."]),
)
def test_numbers_are_rounded_once(whole, fraction, scale, marks):
    cell = f"{whole:,}".replace(",", marks[1]) + marks[0] + fraction + scale[0]
    exact = Fraction(f"{whole}.{fraction}") * Fraction(10) ** scale[1]
    assert float(parse_number(cell, marks[0]).value) == float(exact)


@given(st.text("0123456789.,+-eE%$K万()  '−１²٣inf", max_size=9), st.sampled_from(".,"))
def test_any_text_is_a_number_or_not(cell, mark):
    numeral = parse_number(cell, mark)
    if numeral is not None and numeral.is_plain:
        assert float(numeral.value) == float(cell.replace(mark, ".").replace("−", "-"))
    elif numeral is not None:
        assert math.isfinite(numeral.value)


@pytest.mark.parametrize(
    ("spelling", "order"),
    [
        ("%Y-%m-%d", None), ("%Y/%m/%d", None), ("%Y.%m.%d", None), ("%Y年%m月%d日", None),
        ("%d/%m/%Y", "dmy"),
        ("%m/%d/%y", "mdy"), ("%y/%m/%d", "ymd"), ("%d.%m.%Y", "dmy"), ("%d %b %Y", None), ("%d-%b-%y", None),
        ("%B %d, %Y", None), ("%A, %d %B %Y", None), ("%Y-%m-%dT%H:%M:%S.%f", None), ("%Y/%m/%d %H:%M", None),
        ("%m/%d/%Y %I:%M:%S %p", "mdy"), ("%Y-%m-%d %H:%M:%S+05:30", None), ("%d/%m/%Y %H:%M -0800", "dmy"),
    ],
)  # fmt: skip
@given(moment=st.datetimes(datetime(1969, 1, 1), datetime(2068, 12, 31)))
def test_dates_equal_strptime(spelling, order, moment):
    cell = moment.strftime(spelling)
    expected = datetime.strptime(cell, spelling.replace("+05:30", "%z").replace("-0800", "%z"))
    since = expected.replace(tzinfo=expected.tzinfo or UTC) - datetime(1970, 1, 1, tzinfo=UTC)
    assert parse_date(cell, order) == since // timedelta(microseconds=1)


@pytest.mark.parametrize(
    "cell",
    ["2023-02-29", "2024-13-01", "0000-01-01", "1.2.10", "10-30", "5 Foo 2024", "2024-01-01 25:00",
    "1/2/2024 13:00 PM",
     "2024-01-01T00:00+99:00", "192.168.1.1", "２０２４-01-01", "5 ſep 2024"],
)  # fmt: skip
def test_what_is_no_date(cell):
    assert parse_date(cell, "dmy") is None


def test_a_date_counts_from_1970():
    assert parse_date("1 Sept 1969") == (date(1969, 9, 1) - date(1970, 1, 1)).days * DAY


@pytest.mark.parametrize(
    ("cells", "orders"),
    [
        (["01/02/2024", "13/02/2024"], ["dmy"]),
        (["01/02/2024", "02/13/2024"], ["mdy"]),
        (["01/02/2024", "03/04/2024"], ["dmy", "mdy"]),
        (["01.02.2024", "03.04.2024"], ["dmy"]),
        (["01/01/2024", "02/02/2024"], ["dmy"]),
        (["13/01/24", "28/03/24"], ["dmy"]),
        (["24/01/05", "24/02/28"], ["dmy", "ymd"]),
        (["13/01/2024", "01/13/2024"], []),
    ],
)
def test_the_order_of_day_and_month(cells, orders):
    assert fitting_orders(cells) == orders


def test_times_of_day_split_in_order_and_print_as_times():
    times = ["08:30", "9:15", "11:05 AM", "1:40 pm", "17:00", "23:59"]
    text = "start,late\n" + "".join(f"{time},{'no' if at < 3 else 'yes'}\n" for at, time in enumerate(times))
    assert contents(read_text(text))["start"] == [30600, 33300, 39900, 49200, 61200, 86340]
    tree = gaintree.fit(text, algorithm="cart", textbook=True)
    assert "12:22:30" in tree.rules().text()
    assert tree.predict({"start": ["12:00", "12:30:05"]}).tolist() == ["no", "yes"]
    assert "no time such as" in refusal_of(tree.predict, "start\n8\n9\n")
    assert "no number" in refusal_of(gaintree.fit("a,y\n1,p\n5,q\n", textbook=True).predict, "a\n08:30\n")


@pytest.mark.parametrize("cells", [["16:10", "4:3", "16:10", "21:9"], ["23:10", "1:02:03", "23:10", "22:00"]])
def test_ratios_and_times_in_unclear_units_are_categories(cells):
    assert contents(read_text(one_column(cells)))["a"] == cells


def test_a_bare_number_among_times_is_refused():
    assert "'9', among times" in refusal_of(read_text, one_column(["08:30", "9", "10:00", "11:15", "12:00"]))


def test_a_percentage_that_lost_its_sign_is_refused():
    assert "'20', among percentages" in refusal_of(read_text, one_column(["50%", "20", "12%", "7%"]))
    assert contents(read_text(one_column(["50%", "0", "0.2", "7%"])))["a"] == [0.5, 0, 0.2, 0.07]
    tree = gaintree.fit("rate,y\n5%,p\n40%,q\n", textbook=True)
    assert tree.predict("rate\n0.04\n50%\n").tolist() == ["p", "q"]
    assert "'4', among percentages" in refusal_of(tree.predict, "rate\n4\n")


def test_the_zero_date_of_a_database_is_a_gap():
    assert contents(read_text(one_column(["1970-01-02", "0000-00-00", "1970-01-03"])))["a"] == [1, None, 2]


def test_a_workbook_s_lengths_of_time_are_no_identifier(tmp_path):
    book = openpyxl.Workbook()
    book.active.append(["spent", "k", "late"])
    for at in range(6):
        book.active.append([timedelta(hours=20 + 3 * at, minutes=5), "k", "no" if at < 3 else "yes"])
    book.save(tmp_path / "jobs.xlsx")
    tree = gaintree.fit(tmp_path / "jobs.xlsx", algorithm="cart", textbook=True)
    assert "27:35 THEN late = no" in tree.rules().text()


def test_the_note_on_codes_names_the_cell_that_made_them_so():
    assert "holds 01234" in said(read_text(one_column([*range(10000, 10030), 10000, "01234"])))
