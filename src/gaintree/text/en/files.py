"""Files that cannot be opened, cut into rows, or written."""

WORDS = {
    "the text": "the text",
    "the file": "the file",
    "standard input": "standard input",
    "reading": "Reading {source}",
    "absent": "There is no file {name}. Check the name and the folder.",
    "remote": "There is no file {name}. Download it first.",
    "unreadable": "Cannot read {source}: {cause}. Check the file, or copy it again.",
    "archive": "{source} is an archive of {n} files. Unpack it, and name one.",
    "bad archive": "Cannot unpack {source}: {cause}. Unpack it yourself.",
    "no table": "{source} is not a table. Give CSV, TSV, Excel, Parquet, ARFF or JSON Lines.",
    "unknown encoding": "{source} is not text in a usual encoding. Name its encoding with `--encoding`.",
    "wrong encoding": (
        "{source} is not all in the encoding {encoding}. "
        "Name the right one with `--encoding`, such as gbk, cp950 or cp1252."
    ),
    "large and aligned": "{source} is too large to be cut by its spacing. Save it as CSV.",
    "open quote": (
        "Row {row} of {source} has a quote that is not closed, or a cell of over {most:,} "
        'characters. Close the quote, and write a " inside a cell as "".'
    ),
    "empty": "{source} is empty. Give a table with a row of names and rows of data.",
    "no names": "Row {row} of {source} holds no names. Give `--header` another row.",
    "bare return": (
        "Row {row} of {source} has a carriage return (CR) inside a cell, which would cut the row in two. "
        "Remove it, or put quotes around the cell."
    ),
    "short row": (
        "Row {row} of {source} has {n} of {width} cells, and ends before the column {column}. "
        "Add the cells that it lacks, with ? for a missing value."
    ),
    "long row": (
        "Row {row} of {source} has {cell} in column {position}, which has no name; the last column "
        "is {last}. Put quotes around any cell that holds the delimiter, name the column, or give "
        "`--header` or `--delimiter`."
    ),
    "damaged": "{source} cannot be read as {format}: {cause}. Save it again, or as CSV.",
    "workbook": "a workbook",
    "uneven columns": "its columns differ in length",
    "no sheet": "{source} has no sheet named {name}. Choose from {choices}.",
    "late key": (
        "Row {row} of {source} is the first with the key {key}, too far down to start a column. "
        "Add that key to the first row, with null for its value."
    ),
    "no object": 'Row {row} of {source} is no object. Write rows as {{"name": value}}.',
    "not json": "Row {row} of {source} is not JSON: {cause}. Put one object on each line.",
    "too deep": "it is too long or too deep",
    "unwritable format": "A table cannot be written as {suffix}. Use {endings}.",
    "other columns": "{source} has other columns than the first part. Predict it apart.",
    "long line": (
        "{source} has a line of over {most:,} characters, and a cell may have {cell:,}. "
        "Check that it is a table with a row on each line."
    ),
    "stray cell": (
        "The sheet {sheet} of {source} reaches to row {rows:,} and column {columns:,}, but is nearly "
        "empty, and the limit is {most:,} empty cells. Delete the stray cells far from the table."
    ),
    "too many keys": (
        "The {rows:,} rows of {source} have {columns:,} different keys, most of them rare, and the "
        "limit is {most:,} absent cells. "
        "Give the rows the same keys, and put what varies in the values."
    ),
    "too sparse": (
        "{source} has {rows:,} sparse rows of {columns:,} attributes, and the limit is {most:,} "
        "values left unwritten. Keep fewer attributes or rows."
    ),
    "forked": (
        "Polars cannot run in a process that was forked after it had started. "
        'Start the workers with multiprocessing.get_context("spawn").'
    ),
    "width": (
        "Row {row} of {source} has {n} values, but {width} attributes are declared. Give each a "
        "value, with ? for a missing one, and put quotes around any that holds a space or a comma."
    ),
    "undeclared": (
        "Row {row} of {source} has '{cell}' for {column}, whose declared values are {values}. "
        "Correct it, or declare it."
    ),
    "off pattern": (
        "Row {row} of {source} has '{cell}' for {column}, whose dates are declared as {pattern}. "
        "Correct the one or the other."
    ),
    "arff declaration": (
        "Row {row} of {source} cannot be read as ARFF. Write @attribute, a name, and then numeric, "
        "string, date or {{a, b}}; and put @data above the rows."
    ),
    "arff relational": (
        "Row {row} of {source} declares a relational attribute, which a tree cannot test. "
        "Flatten the data to one value for each attribute."
    ),
    "arff quote": (
        "Row {row} of {source} has a quote that is not closed. "
        "Close it, and write a quote inside a value as \\'."
    ),
    "arff sparse": (
        "Row {row} of {source} is no sparse row. "
        "Write pairs of a position, from 0 to {last}, and a value: {{0 a, 3 b}}."
    ),
    "c45 width": (
        "Row {row} of {source} has {n} values, but the .names file beside it declares {width}. "
        "Give each a value, with ? for a missing one."
    ),
    "stray cells": (
        "The sheets of {source} reach over {n:,} cells, but are nearly empty, and the limit is "
        "{most:,} empty cells. Delete the stray cells far from the tables."
    ),
    "maybe sideways": (
        "{source} is wider than it is long, and may be printed sideways. If each column is "
        "a row, give `--transpose`; if not, `--header 1`, or `--header 0` for no names."
    ),
    "short sideways": (
        "The line {name} of {source} has {n} of {width} values. Add those that it lacks, with ? for a "
        "missing one."
    ),
    "not turnable": "`--transpose` is for text and workbooks. Turn this table before you give it.",
    "two tables": (
        "{source} has rows from row {first} and again from row {second}, with text between. Remove the "
        "text if they are one table. Or else give each its own file, as the table or as `--validation`."
    ),
}
