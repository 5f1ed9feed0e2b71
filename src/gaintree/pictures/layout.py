"""A tidy layout: subtrees as close as their outlines allow, and each parent in the middle of its children."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import pairwise


@dataclass
class _Outline:
    """A subtree's two sides at each level, deepest first, less a shift so that moving it costs nothing."""

    low: list[float]
    high: list[float]
    shift: float = 0.0

    def distance_to(self, other: "_Outline") -> float:
        """How far `other` must move to touch this outline's high side."""
        facing = zip(reversed(self.high), reversed(other.low), strict=False)
        return max(high - low for high, low in facing) + self.shift - other.shift

    def joined(self, other: "_Outline") -> "_Outline":
        """With its neighbour on the high side. Only the levels that both have are copied."""
        shared = min(len(self.low), len(other.low))
        if len(self.low) >= len(other.low):
            self.high[-shared:] = [side + other.shift - self.shift for side in other.high]
            return self
        other.low[-shared:] = [side + self.shift - other.shift for side in self.low]
        return other


def centres(children: Sequence[Sequence[int]], breadths: Sequence[float], gap: float) -> list[float]:
    """Where the middle of each node goes along its level, from 0. Parents come before their children."""
    offsets = [0.0] * len(children)
    outlines: dict[int, _Outline] = {}
    for node in reversed(range(len(children))):
        outline = _Outline([], [])
        if below := children[node]:
            outline = outlines.pop(below[0])
            for child in below[1:]:
                neighbour = outlines.pop(child)
                offsets[child] = outline.distance_to(neighbour) + gap
                neighbour.shift += offsets[child]
                outline = outline.joined(neighbour)
            _spread_leaves(below, children, breadths, offsets)
            middle = offsets[below[-1]] / 2
            outline.shift -= middle
            for child in below:
                offsets[child] -= middle
        outline.low.append(-breadths[node] / 2 - outline.shift)
        outline.high.append(breadths[node] / 2 - outline.shift)
        outlines[node] = outline
    offsets[0] = -min(outlines[0].low) - outlines[0].shift
    for node, below in enumerate(children):
        for child in below:
            offsets[child] += offsets[node]
    return offsets


def _spread_leaves(
    siblings: Sequence[int],
    children: Sequence[Sequence[int]],
    breadths: Sequence[float],
    offsets: list[float],
) -> None:
    """Leaves between two subtrees share the spare room evenly, and do not huddle by the first."""
    fixed = [at for at, node in enumerate(siblings) if children[node] or at in (0, len(siblings) - 1)]
    for start, end in pairwise(fixed):
        first, last = siblings[start], siblings[end]
        between = siblings[start + 1 : end]
        edge = offsets[first] + breadths[first] / 2
        room = offsets[last] - breadths[last] / 2 - edge - sum(breadths[leaf] for leaf in between)
        for leaf in between:
            edge += room / (end - start) + breadths[leaf]
            offsets[leaf] = edge - breadths[leaf] / 2
