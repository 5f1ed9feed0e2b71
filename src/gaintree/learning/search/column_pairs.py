"""Which columns of a wide table say more in pairs than alone.

Trying every column's halves with every other column's splits takes the square of the columns times the rows.
With each column halved and kept as a bit for each row, one instruction does 64 rows of a pair.
"""

import numpy as np

_LEAST_VARIANCE = 0.05
"""Of a column's halves. Where one is tiny, a single row would look like a strong interaction."""


def best_paired(codes: np.ndarray, targets: np.ndarray, is_regression: bool) -> np.ndarray:
    """The columns, from that with the strongest interaction with another to that with the weakest."""
    halves = _halves(codes)
    labels = _halves(targets[:, None])[:, 0] if is_regression else targets
    shares, in_all = halves.mean(axis=0), _both_high(halves)
    strengths = np.zeros(in_all.shape)
    for label, count in zip(*np.unique(labels, return_counts=True), strict=True):
        excess = _both_high(halves[labels == label]) - in_all * (count / len(labels))
        # The diagonal has what each column tells of the class by itself, which is no interaction.
        alone = np.outer(shares, excess.diagonal())
        strengths += (excess - alone - alone.T) ** 2 / count
    np.fill_diagonal(strengths, 0.0)
    variances = np.maximum(shares * (1 - shares), _LEAST_VARIANCE)
    return np.argsort(-(strengths / variances).max(axis=1) / variances, kind="stable")


def _halves(cells: np.ndarray) -> np.ndarray:
    """Whether each cell is high in its column. Those at the median join the side that has fewer."""
    medians = np.sort(cells, axis=0, kind="stable")[len(cells) // 2]
    above, below = cells > medians, cells < medians
    return np.where(above.sum(axis=0) > below.sum(axis=0), above, ~below)


def _both_high(halves: np.ndarray) -> np.ndarray:
    """For each two columns, the number of rows that are high in both."""
    padded = np.pad(halves.T, ((0, 0), (0, -len(halves) % 64)))
    words = np.ascontiguousarray(np.packbits(padded, axis=1)).view(np.uint64)
    counts = np.zeros((len(words), len(words)), np.int32)
    for word in np.ascontiguousarray(words.T):
        counts += np.bitwise_count(word[:, None] & word)
    return counts
