"""What differs between the engines: how each must be told to read a column, and what it cannot take."""

import math
from collections.abc import Callable
from dataclasses import dataclass
from typing import Literal, NamedTuple


class Lenience(NamedTuple):
    """For an engine that would silently make a number or a date of any text, such as 12 of '12%'."""

    is_number: str
    is_moment: str
    refusal: str
    """An expression that stops the query, and shows what was `wanted` and the cell or its column."""
    checks_first: bool = False
    """Whether to check the cells before the tree, so that a plain tree needs no subquery."""


@dataclass(frozen=True, kw_only=True)
class Dialect:
    """In a pattern, {0} is the column."""

    name: str
    title: str

    is_text: str
    """Whether a column's own type is one of text."""
    text_cell: str
    exact_text: str = "{0}"
    """Text that is compared character by character, whatever the column's collation."""
    number_cell: str
    """A column as a double."""
    without_nan: str = "{0}"
    boolean_cell: str | None = None
    """None where a boolean is read as text, since the engine has no cast that refuses other words."""
    bit_cell: str | None = None
    """A column of 1 and 0 as a double, where `number_cell` would refuse a boolean."""
    datetime_cell: str
    """A cell with a zone is moved to UTC, and one without is left alone, whatever the session's zone."""
    date_cell: str | None = None
    """None where `datetime_cell` can be compared with a date."""
    instant_cell: str = "{1}"
    """MySQL and Spark load times with and without a zone as one type, TIMESTAMP, shown in the session's
    zone. This moves it to UTC, for a tree that learnt from zoned times. Any other type is read as {1}."""
    timestamp: str = "timestamp"
    """sqlglot's name for the type of `datetime_cell`."""
    clock_cell: str | None = None
    """A time such as 08:30, typed or as text, in seconds."""
    lenience: Lenience | None = None
    prints_exactly: bool = False
    """Whether a double that is turned into text keeps every bit."""

    double: str = "{0}"
    """A literal with an exponent as a double."""
    spelt_out: tuple[str, ...] = ()
    """Characters, as patterns, whose meaning in a literal hangs on a setting or on the client."""
    character: str = "CHR({code})"
    greatest: str = "GREATEST"
    naming: Literal["subquery", "list", "lambda"] | None = "subquery"
    """How an expression can give a value a name, so as to use it twice."""

    fold: Callable[[str], str] | None = None
    """What becomes of a name that is not quoted. None where case never tells two columns apart."""
    folds_names: bool = False
    """Whether the engine's ordinary tables have their names so folded."""
    not_in_names: str = "(?!)"
    """A pattern of the characters that no column's name can have."""
    longest_name: int = 255

    nesting: int = 12
    """How deep the tree's CASEs may go, with room to spare for guards and the user's own query."""
    sum_nesting: int = 8
    longest_query: float = math.inf


_INTERVAL_SECONDS = "EXTRACT(EPOCH FROM {0}::TEXT::INTERVAL)::FLOAT8"
_IN_UTC = (
    "CASE WHEN {0}::TEXT ~ '.*:.*[-+Z].*' THEN {0}::TIMESTAMPTZ AT TIME ZONE 'UTC' ELSE {0}::TIMESTAMP END"
)
_MYSQL_INSTANT = "TIMESTAMP '1970-01-01 00:00:00' + INTERVAL UNIX_TIMESTAMP({0}) SECOND"
# An overflow is an error in MariaDB too, and its message quotes the expression.
_MYSQL_STOP = "/* stop */ EXP(999 + LENGTH(CONCAT('%s', {0})))"
# By way of the count, since the session's clock shows one hour twice in autumn.
_SPARK_INSTANT = (
    "TIMESTAMP_NTZ '1970-01-01' + UNIX_MICROS(CAST({0} AS TIMESTAMP_LTZ)) * INTERVAL '0.000001' SECOND"
)

_DIALECTS = (
    Dialect(
        name="sqlite",
        title="SQLite",
        is_text="TYPEOF({0}) = 'text'",
        text_cell="CAST({0} AS TEXT)",
        exact_text="{0} COLLATE BINARY",
        number_cell="{0} + 0.0",
        date_cell="DATE({0})",
        # DATETIME applies the zone but would round the fraction, which is therefore put back as text.
        datetime_cell="DATETIME(SUBSTR({0}, 1, 19) || LTRIM(SUBSTR({0}, 20), '.0123456789')) "
        "|| CASE WHEN {0} GLOB '*.*' THEN RTRIM(SUBSTR({0}, 20), 'Z') ELSE '' END",
        clock_cell="ROUND(3600 * CASE WHEN {0} LIKE '%m%' THEN {0} % 12 + 12 * ({0} LIKE '%p%') "
        "ELSE CAST({0} AS INTEGER) END + 60 * SUBSTR({0}, INSTR({0}, ':') + 1, 2) "
        "+ CAST(SUBSTR({0}, INSTR({0}, ':') + 4) AS REAL), 6)",
        lenience=Lenience(
            "{0} = CAST({0} AS NUMERIC)",
            "{0} GLOB '????-*' AND DATE({0}) IS NOT NULL",
            # SQLite has no function that raises an error, but it quotes a bad path in one.
            "/* stop */ JSON_EXTRACT('0', 'not a {wanted}: ' || {0})",
        ),
        character="CHAR({code})",
        greatest="MAX",
        nesting=8,
        sum_nesting=4,
    ),
    Dialect(
        name="duckdb",
        title="DuckDB",
        is_text="TYPEOF({0}) = 'VARCHAR'",
        text_cell="{0}::TEXT",
        exact_text='{0} COLLATE "binary"',
        number_cell="{0}::DOUBLE",
        without_nan="NULLIF({0}, 'NaN')",
        boolean_cell="{0}::BOOLEAN",
        date_cell=f"({_IN_UTC})::DATE",
        datetime_cell=_IN_UTC,
        clock_cell=_INTERVAL_SECONDS,
        prints_exactly=True,
        # A subquery would be quicker, but becomes a join, which puts the rows out of order.
        naming="list",
    ),
    Dialect(
        name="postgres",
        title="PostgreSQL",
        is_text="PG_TYPEOF({0})::TEXT IN ('text', 'character varying', 'character')",
        text_cell="{0}::TEXT",
        exact_text='{0} COLLATE "C"',
        number_cell="{0}::FLOAT8",
        without_nan="NULLIF({0}, 'NaN')",
        boolean_cell="{0}::TEXT::BOOLEAN",
        bit_cell="CASE {0}::TEXT WHEN 'true' THEN 1 WHEN 'false' THEN 0 ELSE {0}::TEXT::FLOAT8 END",
        date_cell=f"({_IN_UTC})::DATE",
        datetime_cell=_IN_UTC,
        clock_cell=_INTERVAL_SECONDS,
        prints_exactly=True,
        double="{0}::FLOAT8",
        spelt_out=(r"\\",),
        fold=str.lower,
        longest_name=63,
    ),
    Dialect(
        name="mysql",
        title="MySQL",
        is_text="CHARSET({0}) <> 'binary'",
        text_cell="CONVERT({0} USING utf8mb4)",
        exact_text="CAST({0} AS BINARY)",
        number_cell="{0} + 0e0",
        # A cast would move an offset to the session's zone or, in MariaDB, ignore it.
        datetime_cell="IF({0} REGEXP '[-+]..:..$', CAST(LEFT({0}, LENGTH({0}) - 6) AS DATETIME(6)) "
        "- INTERVAL RIGHT({0}, 6) HOUR_MINUTE, CAST({0} AS DATETIME(6)))",
        # Only JSON tells a TIMESTAMP from a DATETIME. MariaDB's cannot, so its session must be in UTC.
        instant_cell="CASE JSON_TYPE(JSON_EXTRACT(JSON_ARRAY({0}), '$[0]')) "
        f"WHEN 'TIMESTAMP' THEN {_MYSQL_INSTANT} "
        f"WHEN IF(CHARSET({{0}}) = 'binary' AND {{0}} LIKE '%:%' AND {{0}} <> {_MYSQL_INSTANT}, "
        f"'STRING', NULL) THEN FROM_UNIXTIME({_MYSQL_STOP % 'set time_zone to +00:00 to read '}) "
        "ELSE {1} END",
        lenience=Lenience(
            "{0} REGEXP '^[-+]?[0-9]*[.]?[0-9]+([eE][-+]?[0-9]+)?$'",
            "{0} REGEXP '^....-[^:]*(:[0-9:.]* ?(Z|UTC|[-+]..:..)?)?$' AND DATE({0}) IS NOT NULL",
            _MYSQL_STOP % "not a {wanted}: ",
            # MariaDB does not let a subquery in FROM read the outer row.
            checks_first=True,
        ),
        spelt_out=(r"\\",),
        character="_utf8mb4 X'{utf8}'",
    ),
    Dialect(
        name="spark",
        title="Spark",
        is_text="TYPEOF({0}) = 'string'",
        text_cell="CAST({0} AS STRING)",
        number_cell="CAST({0} AS DOUBLE)",
        without_nan="NANVL({0}, NULL)",
        boolean_cell="CAST({0} AS BOOLEAN)",
        datetime_cell=f"IF(CAST({{0}} AS STRING) RLIKE ':.*[-+]', {_SPARK_INSTANT},\n"
        "  CAST({0} AS TIMESTAMP_NTZ))",
        instant_cell=f"IF(TYPEOF({{0}}) = 'timestamp', {_SPARK_INSTANT},\n  {{1}})",
        timestamp="timestampntz",
        prints_exactly=True,
        spelt_out=(r"\$(?=\{)",),
        naming="lambda",
    ),
    Dialect(
        name="bigquery",
        title="BigQuery",
        is_text="TYPEOF({0}) = 'STRING'",
        text_cell="CAST({0} AS STRING)",
        exact_text="COLLATE({0}, '')",
        number_cell="CAST({0} AS FLOAT64)",
        without_nan="IF(IS_NAN({0}), NULL, {0})",
        datetime_cell="IF(REGEXP_CONTAINS(CAST({0} AS STRING), ':.*[-+ZU]'), "
        "DATETIME(CAST({0} AS TIMESTAMP), 'UTC'), CAST({0} AS DATETIME))",
        not_in_names=r"""[!"$()*,./;?@\[\\\]^`{}~]""",
        longest_query=1024 * 1024,
    ),
    Dialect(
        name="snowflake",
        title="Snowflake",
        is_text="IS_VARCHAR(TO_VARIANT({0}))",
        text_cell="{0}::TEXT",
        exact_text="COLLATE({0}, '')",
        number_cell="{0}::DOUBLE",
        without_nan="NULLIF({0}, 'NaN'::DOUBLE)",
        datetime_cell="IFF(IS_TIMESTAMP_TZ(TO_VARIANT({0})) OR IS_TIMESTAMP_LTZ(TO_VARIANT({0})) "
        "OR AS_VARCHAR(TO_VARIANT({0})) RLIKE '.*:.*[-+Z].*', "
        "CONVERT_TIMEZONE('UTC', {0}::TIMESTAMP_TZ)::TIMESTAMP_NTZ, {0}::TIMESTAMP_NTZ)",
        timestamp="timestampntz",
        double="'{0}'::DOUBLE",
        naming=None,
        fold=str.upper,
        folds_names=True,
    ),
    # SQL Server would take an empty string for 0, or for the first day of 1900.
    Dialect(
        name="tsql",
        title="SQL Server",
        is_text="CAST(SQL_VARIANT_PROPERTY({0}, 'BaseType') AS NVARCHAR(128)) LIKE '%char'",
        text_cell="CAST({0} AS NVARCHAR(MAX))",
        exact_text="{0} COLLATE Latin1_General_100_BIN2",
        number_cell="IIF(LEN({0}) > 0, CAST({0} AS FLOAT), NULL)",
        # This type is compared in UTC, and gives +00:00 to whatever has no offset.
        datetime_cell="IIF(LEN({0}) > 0, CAST({0} AS DATETIMEOFFSET), NULL)",
        spelt_out=(r"\$(?=\()",),
        character="NCHAR({code})",
        longest_name=128,
        nesting=4,
        sum_nesting=4,
    ),
)
DIALECTS = {dialect.name: dialect for dialect in _DIALECTS}
