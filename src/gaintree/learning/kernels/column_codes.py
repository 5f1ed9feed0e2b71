"""Turning each column, once, into what the grower reads: small codes, or a list to be sorted."""

import math

from gaintree.learning.kernels.sorts import sort_pairs
from gaintree.model.cell_reader import Cells, cell, load_cells
from gaintree.runtime.kernel import Floats, Ints, Shorts, helper, kernel

DISCOVER, INTERLEAVE, MAKE_KEYS, RANK = range(4)
CHUNK = 1024
TOO_MANY = -1
LARGEST = 2**63 - 1
INFINITY_BITS = 0x7FF0 << 48
_EMPTY = 0xFFFF
_RUN = 64


class Coder(Cells):
    """The columns, and what they are being turned into."""

    task: int
    first: int
    last: int
    """The range to work on: of rows under INTERLEAVE, otherwise of columns or lists."""
    # For each column.
    declared: Ints
    """How many values it has, if its cells are codes already; else 0."""
    limits: Ints
    """The most values that it may have and be binned."""
    n_values: Ints
    has_gaps: Ints
    has_infinity: Ints
    is_cropped: Ints
    """Whether its sort keys lost some bits."""
    level_room: int
    levels: Floats
    ids: Shorts
    """Codes, column after column."""
    # Results.
    n_binned: int
    binned: Ints
    codes: Shorts
    """The codes of the binned columns, row after row. A gap's code is the number of values."""
    listed: Ints
    lists: Ints
    label_bits: int
    rank_shift: int
    rows: Ints
    # Scratch.
    chunk: Floats
    chunk_bits: Ints
    """The same memory as `chunk`."""
    slot_mask: int
    slots: Shorts
    keys: Floats
    items: Ints


@helper
def copy_codes(s: Coder, column: int) -> None:
    """Bin a column whose cells are codes already."""
    codes, stride, n_values = s.categories[column], s.strides[column], s.declared[column]
    ids, first, has_gaps = s.ids, column * s.n_rows, False
    for row in range(s.n_rows):
        code = codes[row * stride]
        has_gaps |= code < 0
        ids[first + row] = n_values if code < 0 else code
    s.n_values[column], s.has_gaps[column] = n_values, int(has_gaps)


@helper
def discover_values(s: Coder, column: int) -> None:
    """Code a column of numbers by rank, through a hash table, unless it has too many values."""
    slots, keys, items, ids, mask, limit = s.slots, s.keys, s.items, s.ids, s.slot_mask, s.limits[column]
    first, n_values = column * s.n_rows, 0
    for slot in range(mask + 1):
        slots[slot] = _EMPTY
    for start in range(0, s.n_rows, CHUNK):
        count = min(CHUNK, s.n_rows - start)
        load_cells(s, column, start, count, s.chunk, 0)
        for i in range(count):
            bits = s.chunk_bits[i]
            slot = ((((bits >> 32) ^ (bits >> 3)) & 0x7FFFFFFF) * 2654435761 >> 17) & mask
            found = slots[slot]
            while found != _EMPTY and items[found] != bits:
                slot = (slot + 1) & mask
                found = slots[slot]
            if found == _EMPTY:
                if n_values == limit:
                    return
                slots[slot], keys[n_values], items[n_values] = n_values, s.chunk[i], bits
                n_values += 1
            ids[first + start + i] = slots[slot]
    # Ranks, not positions: -0.0 and 0.0 are one value, and every NaN is the one gap.
    n_known = 0
    for found in range(n_values):
        slots[found] = _EMPTY
        if not math.isnan(keys[found]):
            keys[n_known], items[n_known] = keys[found] + 0.0, found
            n_known += 1
    sort_pairs(keys, items, n_known)
    rank = -1
    for at in range(n_known):
        rank += at == 0 or keys[at] != keys[at - 1]
        slots[items[at]], s.levels[column * s.level_room + rank] = rank, keys[at]
        s.has_infinity[column] |= math.isinf(keys[at])
    for found in range(n_values):
        slots[found] = min(int(slots[found]), rank + 1)
    for row in range(first, first + s.n_rows):
        ids[row] = slots[ids[row]]
    s.n_values[column], s.has_gaps[column] = rank + 1, int(n_known < n_values)


@helper
def interleave(s: Coder) -> None:
    """Lay the codes out row by row, so that one cache line serves a row's histograms."""
    width, codes, ids = s.n_binned, s.codes, s.ids
    for start in range(s.first, s.last, CHUNK // 2):
        for at in range(width):
            first = s.binned[at] * s.n_rows
            for row in range(start, min(start + CHUNK // 2, s.last)):
                codes[row * width + at] = ids[first + row]


@helper
def make_keys(s: Coder) -> None:
    """Fill lists with entries whose top bits sort as the values do, gaps last. Below them: row and label."""
    low, rows, lists, bits_of = (1 << s.rank_shift) - 1, s.rows, s.lists, s.chunk_bits
    # Rows outermost, as the columns may be slices of one row-major array.
    for start in range(0, s.n_rows, CHUNK):
        count = min(CHUNK, s.n_rows - start)
        for at in range(s.first, s.last):
            column, first = s.listed[at], at * s.n_rows + start
            load_cells(s, column, start, count, s.chunk, 0)
            cropped, largest, has_infinity = 0, 0, False
            for i in range(count):
                size = bits_of[i] & LARGEST
                key = LARGEST if size > INFINITY_BITS else -size if bits_of[i] < 0 else size
                cropped |= size
                largest = max(largest, size)
                has_infinity |= size == INFINITY_BITS
                lists[first + i] = (key & ~low) | rows[start + i]
            if s.declared[column]:
                for i in range(count):
                    if not math.isnan(s.chunk[i]):
                        lists[first + i] = (int(s.chunk[i]) << s.rank_shift) | rows[start + i]
            s.is_cropped[column] |= cropped & low
            s.has_gaps[column] |= largest > INFINITY_BITS
            s.has_infinity[column] |= has_infinity


@helper
def all_differ(s: Coder, start: int) -> bool:
    """Whether each entry in a run has another key than the next. Then the run can be ranked on vectors."""
    n_same = 0
    for at in range(start, start + _RUN):
        n_same += s.lists[at] >> s.rank_shift == s.lists[at + 1] >> s.rank_shift
    return n_same == 0


@helper
def rank_list(s: Coder, at: int) -> None:
    """Replace the keys of a sorted list by ranks, putting in order the values that share a key.

    A key is only a value's top bits. If it kept two digits, 1.27, 1.21 and 3.5 would sort as 1.2, 1.2, 3.5;
    the first two are then read again and swapped, and the three get the ranks 0, 1 and 2.
    """
    column, shift, lists = s.listed[at], s.rank_shift, s.lists
    low, i, end = (1 << shift) - 1, at * s.n_rows, (at + 1) * s.n_rows
    while end > i and lists[end - 1] >> shift == LARGEST >> shift:
        end -= 1
    rank, previous = -1, LARGEST
    if not s.is_cropped[column]:
        for place in range(i, end):
            entry = lists[place]
            rank += entry >> shift != previous
            lists[place], previous = (rank << shift) | (entry & low), entry >> shift
        return
    checked = i
    while i < end:
        if i >= checked and i + _RUN < end:
            checked = i + _RUN
            if all_differ(s, i):
                for place in range(_RUN):
                    lists[i + place] = ((rank + 1 + place) << shift) | (lists[i + place] & low)
                rank, i = rank + _RUN, checked
                continue
        key = lists[i] >> shift
        if i + 1 == end or lists[i + 1] >> shift != key:
            rank += 1
            lists[i] = (rank << shift) | (lists[i] & low)
            i += 1
            continue
        count, in_order = 0, True
        while i + count < end and lists[i + count] >> shift == key:
            s.items[count] = lists[i + count] & low
            s.keys[count] = cell(s, column, s.items[count] >> s.label_bits)
            in_order &= count == 0 or s.keys[count - 1] <= s.keys[count]
            count += 1
        if not in_order:
            sort_pairs(s.keys, s.items, count)
        for place in range(count):
            rank += place == 0 or s.keys[place] != s.keys[place - 1]
            lists[i + place] = (rank << shift) | s.items[place]
        i += count


@kernel("reads columns")
def code(s: Coder) -> int:
    """Do one task for a range of columns, lists or rows."""
    if s.task == INTERLEAVE:
        interleave(s)
    elif s.task == MAKE_KEYS:
        make_keys(s)
    else:
        for at in range(s.first, s.last):
            if s.task == RANK:
                if not s.declared[s.listed[at]]:
                    rank_list(s, at)
            elif s.declared[at] == 0 and s.limits[at] > 0:
                discover_values(s, at)
            elif 0 < s.declared[at] <= s.limits[at]:
                copy_codes(s, at)
    return 0
