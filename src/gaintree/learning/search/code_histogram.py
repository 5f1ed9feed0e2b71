"""The sums of a node's rows for each code of each column. Most of a search's time goes here."""

from gaintree.learning.search.search_state import Search
from gaintree.learning.search.sparse_cells import add_sparse_pairs
from gaintree.runtime.kernel import Floats, add_floats, helper

LANES = 4
"""So many amounts are added by one instruction."""


@helper
def stride_for(width: int) -> int:
    """The room that a bin takes. Bins that overlapped a neighbour's lanes would wait for each other."""
    return width if width == 2 else (width + LANES - 1) // LANES * LANES


@helper
def bin_at(s: Search, column: int, code: int) -> int:
    return (s.first_bin[column] + code) * s.stride


@helper
def add_pairs(s: Search, node: int, amounts: Floats, n_tried: int) -> None:
    """For numbers, for two classes and for a retest."""
    rows, codes, bins, first_bin, n_columns = s.rows, s.codes, s.bins, s.first_bin, s.n_columns
    for place in range(s.start[node], s.start[node] + s.count[node]):
        cells, own = rows[place] * n_columns, 2 * rows[place]
        for turn in range(n_tried):
            column = turn if n_tried == n_columns else s.tried[turn]
            add_floats(bins, 2 * (first_bin[column] + codes[cells + column]), amounts, own, 2)


@helper
def add_classes(s: Search, node: int, n_tried: int) -> None:
    amounts, codes, bins, offsets, width, stride = s.amounts, s.codes, s.bins, s.offsets, s.width, s.stride
    for place in range(s.start[node], s.start[node] + s.count[node]):
        row = s.rows[place]
        cells, own = row * s.n_columns, row * width
        if row < s.n_labelled:
            label, weight = s.labels[row], amounts[own]
            part = weight if label else 0.0
            for turn in range(n_tried):
                column = s.tried[turn]
                at = (s.first_bin[column] + codes[cells + column]) * stride
                bins[at] += weight
                bins[at + label] += part
            continue
        # Past the row's last amount come the next row's, which land in lanes that nothing reads.
        for turn in range(n_tried):
            column = s.tried[turn]
            at = offsets[turn] = (s.first_bin[column] + codes[cells + column]) * stride
            add_floats(bins, at, amounts, own, LANES)
        for slot in range(LANES, width, LANES):
            # Of many classes, the guide gives most no chance at all.
            is_needed = False
            for lane in range(slot, min(slot + LANES, width)):
                is_needed |= amounts[own + lane] != 0.0
            for turn in range(n_tried * is_needed):
                add_floats(bins, offsets[turn] + slot, amounts, own + slot, LANES)


@helper
def fill_histogram(s: Search, node: int, n_tried: int, is_retest: bool) -> None:
    """For at least the first columns of `tried`. A retest sums `differences`, and a split sums `amounts`."""
    s.stride = stride_for(2 if is_retest else s.width)
    is_sparse = s.is_sparse and s.stride == 2
    for turn in range(s.n_searched if is_sparse else n_tried):
        column = s.tried[turn]
        for at in range(bin_at(s, column, 0), bin_at(s, column + 1, 0)):
            s.bins[at] = 0.0
    if is_sparse:
        add_sparse_pairs(s, node, s.differences if is_retest else s.amounts)
    elif s.stride == 2:
        add_pairs(s, node, s.differences if is_retest else s.amounts, n_tried)
    else:
        add_classes(s, node, n_tried)
