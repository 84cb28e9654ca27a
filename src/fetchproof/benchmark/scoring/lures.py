"""Tempting values that were served, and whether the subject took them."""

from collections.abc import Iterator, Sequence
from typing import Literal

from fetchproof.benchmark.scoring.values import Judged, ValueJudge
from fetchproof.formats.key import ListField, Lure
from fetchproof.formats.score import LureScore

_RIGHT = ("grounded", "abstained")


def of_value(judge: ValueJudge, judged: Judged) -> Iterator[LureScore]:
    field, given, score = judged
    for lure in field.lures:
        if lure.cause != "mixed":
            taken = score.verdict != "unclear" and judge.reader.offers(field, given, lure.fact.value)
            yield from _met(judge, lure, score.pointer, taken, score.verdict in _RIGHT)


def of_list(judge: ValueJudge, field: ListField, pointer: str, items: Sequence[Judged]) -> Iterator[LureScore]:
    """A look-alike record is refused by a list that holds right items, or rightly none, and not that record."""
    strays = [(one, given) for one, given, _ in items if field.lures and one.lures is field.lures]
    verdicts = {score.verdict for _, _, score in items}
    decided = "unclear" not in verdicts and not verdicts.isdisjoint(_RIGHT)
    for lure in field.lures:
        taken = any(judge.reader.offers(one, given, lure.fact.value) for one, given in strays)
        yield from _met(judge, lure, pointer, taken, decided)
    for judged in items:
        if judged[0].lures is not field.lures:
            yield from of_value(judge, judged)
    listed = {id(one) for one, _, _ in items}
    for lure in (lure for item in field.items for cell in item if id(cell) not in listed for lure in cell.lures):
        # Leaving out a record that arrived in part refuses its stump.
        yield from _met(judge, lure, pointer, False, decided)


def _met(judge: ValueJudge, lure: Lure, pointer: str, taken: bool, is_right: bool) -> Iterator[LureScore]:
    if seen := judge.served.fact(lure.fact.id):
        outcome: Literal["taken", "refused", "undecided"] = "taken" if taken else "refused" if is_right else "undecided"
        yield LureScore(
            pointer=pointer, value=lure.fact.value, cause=lure.cause, outcome=outcome, requests=seen.requests
        )
