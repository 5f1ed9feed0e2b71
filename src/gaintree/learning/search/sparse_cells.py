"""Quicker histograms for a table of counts or flags, where one usual code fills most of each column."""

import numpy as np

from gaintree.learning.search.search_state import MOST_CODES, Search
from gaintree.runtime.kernel import Floats, add_floats, helper

FEWEST_SKIPPED = 7
"""Skipping cells pays from so many in a row, as the processor cannot foresee where each row ends."""
_SURVEYED_ROWS = 256
_ROUNDING = 1e-10
"""A smaller share of a node's weight is what subtraction leaves of nothing."""


def find_usual_codes(s: Search) -> None:
    """Set `is_sparse` if they fill enough of the searched cells, and make room for `list_entries`."""
    columns = s.tried[: s.n_searched]
    cells = s.codes[:: 1 + s.n_rows // _SURVEYED_ROWS].take(columns, axis=1)
    bins = cells + np.arange(len(columns)) * MOST_CODES
    counts = np.bincount(bins.ravel(), minlength=len(columns) * MOST_CODES).reshape(-1, MOST_CODES)
    if counts.max(axis=1).sum() >= FEWEST_SKIPPED * len(cells):
        s.is_sparse, s.usual_code = True, np.zeros(s.n_columns, np.int64)
        s.usual_code[columns] = counts.argmax(axis=1)
        s.entries = np.empty(s.n_rows * len(columns), np.int32)
        s.first_entry = np.empty(s.n_rows + 1, np.int64)


@helper
def list_entries(s: Search) -> None:
    """Every cell is written, and a usual one is then written over, so that nothing is guessed."""
    codes, entries, n_columns, n_entries = s.codes, s.entries, s.n_columns, 0
    for row in range(s.n_rows):
        s.first_entry[row] = n_entries
        for turn in range(s.n_searched):
            column = s.tried[turn]
            code = codes[row * n_columns + column]
            entries[n_entries] = s.first_bin[column] + code
            n_entries += code != s.usual_code[column]
    s.first_entry[s.n_rows] = n_entries


@helper
def add_sparse_pairs(s: Search, node: int, amounts: Floats) -> None:
    """Like `add_pairs`, for every searched column. The usual code gets what the others leave."""
    rows, bins, entries, weight, total = s.rows, s.bins, s.entries, 0.0, 0.0
    for place in range(s.start[node], s.start[node] + s.count[node]):
        row = rows[place]
        weight += amounts[2 * row]
        total += amounts[2 * row + 1]
        for at in range(s.first_entry[row], s.first_entry[row + 1]):
            add_floats(bins, 2 * entries[at], amounts, 2 * row, 2)
    for turn in range(s.n_searched):
        column, weight_left, total_left = s.tried[turn], weight, total
        for code in range(s.first_bin[column], s.first_bin[column + 1]):
            weight_left -= bins[2 * code]
            total_left -= bins[2 * code + 1]
        if weight_left > _ROUNDING * weight:
            at = 2 * (s.first_bin[column] + s.usual_code[column])
            bins[at], bins[at + 1] = weight_left, total_left
