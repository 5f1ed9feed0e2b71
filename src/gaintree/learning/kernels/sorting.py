"""A sort for the short lists that arise inside kernels."""

from gaintree.compiling import Floats, Ints, helper


@helper
def sort_pairs(keys: Floats, items: Ints, count: int) -> None:
    """Shell sort by key, then by item."""
    gap = count
    while gap > 1:
        gap = 1 if gap < 12 else (gap * 5 // 11) | 1
        for i in range(gap, count):
            key, item, at = keys[i], items[i], i
            while at >= gap and (keys[at - gap] > key or (keys[at - gap] == key and items[at - gap] > item)):
                keys[at], items[at] = keys[at - gap], items[at - gap]
                at -= gap
            keys[at], items[at] = key, item
