"""The formulas. The tests hold each against scipy."""

import math
from collections import defaultdict
from collections.abc import Collection, Sequence
from functools import cache
from statistics import NormalDist, fmean, pstdev
from typing import NamedTuple

from fetchproof.formats.summary import Difference, Rate, Share

ALPHA = 0.05
POWER = 0.8
_Z = NormalDist().inv_cdf(1 - ALPHA / 2)
_Z_POWER = NormalDist().inv_cdf(POWER)
_NEGLIGIBLE = 1e-15
_ROUNDING = 1 + 1e-9


def wilson(k: int, n: int) -> Rate:
    """k of n with its 95% Wilson interval. With no trials, the rate may be anything."""
    low, high = _bounds(k / n, n) if n else (0.0, 1.0)
    return Rate(k, n, round(low, 6), round(high, 6))


def _bounds(rate: float, n: float) -> tuple[float, float]:
    centre = (rate * n + _Z**2 / 2) / (n + _Z**2)
    reach = _Z * math.sqrt(max(0, n * rate * (1 - rate)) + _Z**2 / 4) / (n + _Z**2)
    return max(0.0, centre - reach), min(1.0, centre + reach)


def clustered(tasks: Collection[Share]) -> Rate:
    """The pooled rate, with an interval for tasks like these. It is never narrower than Wilson's on the trials."""
    plain = wilson(sum(task.k for task in tasks), sum(task.n for task in tasks))
    if len(tasks) < 2:
        return plain
    low, high = _lowest(tasks), 1 - _lowest([Share(task.n - task.k, task.n) for task in tasks])
    return Rate(plain.k, plain.n, round(min(low, plain.low), 6), round(max(high, plain.high), 6), len(tasks))


def _lowest(tasks: Collection[Share]) -> float:
    """A score bound that allows for tasks not yet tried, on which the rate is 0. That is Wilson's bound, scaled.

    The usual design effect sees no spread where every task went alike, and so would trust each trial as if independent.
    """
    k, n = sum(task.k for task in tasks), sum(task.n for task in tasks)
    if not k:
        return 0.0
    scale = sum(task.k**2 / task.n for task in tasks) / k
    return scale * _bounds(k / n / scale, n**2 / sum(task.n**2 for task in tasks))[0]


def paired_difference(differences: Sequence[float]) -> Difference:
    """The mean of differences from -1 to 1. Bonett and Price's interval adds one of each extreme, for small samples."""
    padded = [*differences, -1, 1]
    centre, reach, mean = fmean(padded), _Z * pstdev(padded) / math.sqrt(len(padded)), fmean(differences)
    return _difference(mean, min(mean, centre - reach), max(mean, centre + reach))


def unpaired_difference(old: Collection[Sequence[float]], new: Collection[Sequence[float]]) -> Difference:
    """New less old, each a mean over tasks of values from 0 to 1, with Newcombe's interval."""
    was, now = (fmean(map(fmean, tasks)) for tasks in (old, new))
    trials = (len(tasks) ** 2 / sum(1 / len(task) for task in tasks) for tasks in (old, new))
    (was_low, was_high), (now_low, now_high) = map(_bounds, (was, now), trials)
    down, up = math.hypot(now - now_low, was_high - was), math.hypot(now_high - now, was - was_low)
    return _difference(now - was, now - was - down, now - was + up)


def _difference(*figures: float) -> Difference:
    return Difference(*(round(max(-1.0, min(1.0, figure)), 6) for figure in figures))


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


class Block(NamedTuple):
    """Trials that could as well have been in the other run, if nothing changed. True is the worse outcome."""

    name: str
    old: tuple[bool, ...]
    new: tuple[bool, ...]


def split(name: str, old: Sequence[float], new: Sequence[float]) -> Block | None:
    """Split at the median, higher being worse. A block whose trials all went alike tells nothing."""
    values = sorted([*old, *new])
    better = [value for value in values[: len(values) // 2] if value < values[-1]]
    if not (better and old and new):
        return None
    return Block(name, tuple(value > better[-1] for value in old), tuple(value > better[-1] for value in new))


def corrected(tests: Collection[tuple[Block, ...]]) -> dict[tuple[Block, ...], float]:
    """Fisher's exact test over each tuple of blocks, one-sided, and corrected for the number of tests.

    Each p is at most the chance that any of the tests gives one as small as its own. This is Bonferroni's correction
    for discrete tests. One that cannot reach so small a p costs the others nothing.
    """
    tails = {test: _tails(test) for test in tests}

    @cache
    def chance(p: float) -> float:
        return sum(max((each for each in own.values() if each <= p * _ROUNDING), default=0) for own in tails.values())

    def own_p(test: tuple[Block, ...]) -> float:
        seen = sum(sum(block.new) for block in test)
        return max((p for count, p in tails[test].items() if count >= seen), default=0)

    return {test: min(1.0, chance(own_p(test))) for test in tails}


def _tails(blocks: Sequence[Block]) -> dict[int, float]:
    """For each count, the chance that at least so many of the worse outcomes fall in the new run."""
    chances = {0: 1.0}
    for _, old, new in blocks:
        worse, total, summed = sum(old + new), len(old + new), defaultdict[int, float](float)
        for count in range(max(0, worse - len(old)), min(worse, len(new)) + 1):
            own = math.exp(_log_ways(len(new), count) + _log_ways(len(old), worse - count) - _log_ways(total, worse))
            for before, chance in chances.items() if own > _NEGLIGIBLE else ():
                summed[before + count] += chance * own
        chances = {count: chance for count, chance in summed.items() if chance > _NEGLIGIBLE}
    return {count: sum(chance for other, chance in chances.items() if other >= count) for count in chances}


def _log_ways(n: int, k: int) -> float:
    return math.lgamma(n + 1) - math.lgamma(k + 1) - math.lgamma(n - k + 1)
