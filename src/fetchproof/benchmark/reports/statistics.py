"""The formulas. The tests hold each against scipy."""

import math
from collections.abc import Sequence
from statistics import NormalDist

from fetchproof.formats.summary import Rate

ALPHA = 0.05
POWER = 0.8
_Z = NormalDist().inv_cdf(1 - ALPHA / 2)
_Z_POWER = NormalDist().inv_cdf(POWER)


def wilson(k: int, n: int) -> Rate:
    """k of n with its 95% Wilson interval. With no trials, the rate may be anything."""
    if n == 0:
        return Rate(0, 0, 0.0, 1.0)
    centre = (k + _Z**2 / 2) / (n + _Z**2)
    reach = _Z * math.sqrt(k * (n - k) / n + _Z**2 / 4) / (n + _Z**2)
    return Rate(k, n, round(max(0.0, centre - reach), 6), round(min(1.0, centre + reach), 6))


def all_pass(passed: int, trials: int, k: int) -> float:
    """The unbiased estimate of the chance that k trials all pass."""
    return math.comb(passed, k) / math.comb(trials, k)


def sign_test(wins: int, losses: int) -> float:
    """The exact two-sided p of a paired test (McNemar's). Ties tell nothing, and are left out."""
    n = wins + losses
    ways = tail = 1
    for fewer in range(min(wins, losses)):
        ways = ways * (n - fewer) // (fewer + 1)
        tail += ways
    return min(1.0, 2 * tail / (1 << n))


def holm(p_values: Sequence[float]) -> list[float]:
    """Correct each p for the number of tests made."""
    adjusted = [1.0] * len(p_values)
    highest = 0.0
    for rank, index in enumerate(sorted(range(len(p_values)), key=p_values.__getitem__)):
        highest = max(highest, min(1.0, (len(p_values) - rank) * p_values[index]))
        adjusted[index] = highest
    return adjusted


def pairs_needed(gap: float, discordant: float, alpha: float = ALPHA) -> int:
    """Pairs with which the sign test shows `gap` four times in five, where a `discordant` share of them disagree.

    Connor's normal approximation, with a continuity correction because the exact test is stricter.
    """
    z = NormalDist().inv_cdf(1 - alpha / 2)
    spread = z * math.sqrt(discordant) + _Z_POWER * math.sqrt(discordant - gap**2)
    plain = (spread / gap) ** 2
    corrected = plain / 4 * (1 + math.sqrt(1 + 4 / (plain * gap))) ** 2
    fewest_that_can_tell = math.floor(math.log2(2 / alpha)) + 1
    return max(math.ceil(corrected), fewest_that_can_tell)
