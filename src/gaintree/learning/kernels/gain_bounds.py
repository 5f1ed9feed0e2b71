"""Limits on the gain of cuts that have not been scored. A criterion declares which one holds for it.

Take one class, with the share p of the known weight W. A cut leaves the weight L on its left and R on its
right. If the cut told nothing, the left would hold e = pL of the class. Let it hold c = e + d, so that the
right holds pR - d. Both bounds are in terms of this *surplus* d. In regression, read the summed deviation
for the class's weight, and the mean deviation for p.

QUADRATIC, for Gini and squared error, is exact. The class adds c²/L to the purity of the left, so the gain is

    (pL + d)²/L + (pR - d)²/R - p²W  =  d² (1/L + 1/R)  =  d² W / (LR),    summed over the classes.

LOGARITHMIC is for entropy, whose gain in nats is the sum of f = c ln(c/e) - (c - e) over classes and sides.

    Always, ln x <= x - 1, and so                           f <= d² / e.
    For c < e, ln x <= 2(x - 1)/(x + 1), and so             f <= d² / (c + e) = d² / (2e - |d|).
    For c > e, f'' = 1/c <= 1/e and f = f' = 0 at e, so     f <= d² / 2e, which is less still.

Together, f <= d² / (e + max(e - |d|, 0)).

For example, 6 yes and 6 no are cut into (4, 1) and (2, 5). Then p = 1/2, L = 5, R = 7, and |d| = 1.5 for
both classes. Gini gains 2 × 2.25 × 12/35 = 1.54. Entropy gains 2.35 bits in all, and its bound is
2 × 2.25 × (1/3.5 + 1/5.5) nats, or 3.04 bits.
"""

import math

from gaintree.learning.kernels.grower_state import Grower
from gaintree.learning.kernels.scorer import purity, rest_purity
from gaintree.model.impurity import LOGARITHMIC, QUADRATIC
from gaintree.runtime.kernel import Floats, helper

BITS_IN_A_NAT = 1 / math.log(2)


@helper
def gain_bound(s: Grower, first: int, last: int) -> float:
    """No cut from one boundary of the accumulated sums to another gains more than this.

    Both bounds rise with |d| and fall with L and R, so it takes the extreme of each. Between the boundaries,
    a row of the class adds 1 - p to d and any other takes p off, so d is furthest out if either kind all
    come first. In regression, deviations that sum to D, and to A without their signs, have partial sums
    within A/2 of D/2. LR is concave in L, so it is least at one end.
    """
    total, before, width = s.known_weight, s.sum_weights[first], s.width
    left, right = max(before, s.least_side), max(total - s.sum_weights[last], s.least_side)
    if left <= 0.0 or right <= 0.0 or left >= total or right >= total:
        return math.inf
    block, bound = s.sum_weights[last] - before, 0.0
    for slot in range(int(s.is_regression != 0), width):
        share = s.known_shares[slot]
        surplus = s.sums[first * width + slot] - share * before
        added = s.sums[last * width + slot] - s.sums[first * width + slot]
        if s.is_regression:
            unsigned = s.absolute_deviations[last] if last > first else 0.0
            surplus = abs(surplus + 0.5 * added) + 0.5 * unsigned + abs(share) * block
        else:
            surplus = max(surplus + (1.0 - share) * added, share * (block - added) - surplus)
        if s.bound == QUADRATIC:
            bound += surplus * surplus
        elif share > 0.0:
            low = share * left + max(share * left - surplus, 0.0)
            high = share * right + max(share * right - surplus, 0.0)
            bound += surplus * surplus * (low + high) / max(low * high, 1e-300)
    if s.bound == LOGARITHMIC:
        return bound * BITS_IN_A_NAT
    return bound * total / max(min(left * (total - left), right * (total - right)), 1e-300)


@helper
def is_hopeless(s: Grower, sums: Floats, at: int, weight: float) -> bool:
    """Whether the QUADRATIC formula, which needs no division, rules out the split of a sum from the rest."""
    squares = 0.0
    for slot in range(s.width):
        surplus = sums[at + slot] - s.known_shares[slot] * weight
        squares += surplus * surplus
    return squares * s.known_weight < s.skip_below * weight * (s.known_weight - weight)


@helper
def may_hold_winner(s: Grower, block: int) -> bool:
    """Whether some cut inside a block of a list could beat the best so far."""
    if gain_bound(s, block - 1, block) <= s.skip_below:
        return False
    if s.bound == QUADRATIC:
        return True
    # Tighter where gains are large. Adding rows to a side never lowers its entropy times its weight, so no
    # cut in the block leaves purer sides than those that lack the block altogether.
    left = purity(s, s.sums, (block - 1) * s.width, s.sum_weights[block - 1])
    right = rest_purity(s, s.sums, block * s.width, s.sum_weights[block])
    return left + right - s.known_purity > s.skip_below
