"""Limits on the gain of dividing categories in two, under the QUADRATIC formula of `gain_bounds`.

Keeping every category apart bounds any criterion. These two are much tighter. A bucket has a weight w and,
for each class, a surplus u. The surplus d of a side is the sum of its buckets' u.
"""

from gaintree.learning.kernels.grower_state import Grower
from gaintree.runtime.kernel import helper

MOST_IN_A_RUN = 8
RUN = 1 << MOST_IN_A_RUN
_SLACK = 1e-9


@helper
def pair_bound(s: Grower, n_buckets: int) -> float:
    """No subset gains more than this, where one surplus says everything: two classes, or regression.

    Let the positive u sum to D, and their u²/w to Q. Then a side with d > 0 has d <= D and, by Cauchy and
    Schwarz, d² <= LQ. So d²/(LR) is at most Q/R, which rises with L, and at most D²/(LR), which is convex.
    The two meet at L = D²/Q. The negative u limit the other side likewise, and the peak is at one meeting.
    """
    total, share, reach, above, below = s.known_weight, s.known_shares[1], 0.0, 1e-300, 1e-300
    for row in range(1, n_buckets + 1):
        surplus = s.sums[2 * row + 1] - share * s.sum_weights[row]
        lean = surplus / s.sum_weights[row]
        reach += 0.5 * abs(surplus)
        above += max(surplus, 0.0) * lean
        below += min(surplus, 0.0) * lean
    room = total * (1.0 - _SLACK)
    highest = max(
        above / max(room - reach * reach / above, 1e-300), below / max(room - reach * reach / below, 1e-300)
    )
    return highest * total * (1.0 if s.is_regression else 2.0)


@helper
def tabulate_run(s: Grower, n_first: int) -> None:
    """Fill `run_sums` for every subset of the first buckets: a line of weights, then of each surplus."""
    table = s.run_sums
    for line in range(s.width + 1):
        table[line * RUN] = 0.0
        for bucket in range(n_first):
            added = s.sum_weights[bucket + 1]
            if line:
                added = s.sums[(bucket + 1) * s.width + line - 1] - s.known_shares[line - 1] * added
            for at in range(line * RUN, line * RUN + (1 << bucket)):
                table[at + (1 << bucket)] = table[at] + added


@helper
def is_run_hopeless(s: Grower, row: int, n_first: int) -> bool:
    """Whether no subset of the first buckets makes a winner of a row of `sums`. It tries all, on vectors."""
    table, squares, size, weight, total = (
        s.run_sums,
        s.run_squares,
        1 << n_first,
        s.sum_weights[row],
        s.known_weight,
    )
    for at in range(size):
        squares[at] = 0.0
    for slot in range(s.width):
        surplus, first = s.sums[row * s.width + slot] - s.known_shares[slot] * weight, (slot + 1) * RUN
        for at in range(size):
            squares[at] += (surplus + table[first + at]) * (surplus + table[first + at])
    n_hopeful, limit = 0, s.skip_below / total
    for at in range(size):
        n_hopeful += squares[at] > limit * (weight + table[at]) * (total - weight - table[at])
    return n_hopeful == 0
