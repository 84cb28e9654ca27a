"""Fisher's exact test over several blocks of trials, and its correction for many tests."""

import math
from collections import defaultdict
from collections.abc import Collection, Sequence
from functools import cache
from typing import NamedTuple

_NEGLIGIBLE = 1e-15
_ROUNDING = 1 + 1e-9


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
    """For each one-sided test: at most the chance that any of them gives a p as small as its own.

    This is Bonferroni's correction for discrete tests. One that cannot reach so small a p costs the others nothing.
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
