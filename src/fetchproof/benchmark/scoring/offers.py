"""What a subject offers for one field, read with the field's key and the log at hand."""

import re
from dataclasses import replace

from fetchproof.benchmark.scoring.given import Given
from fetchproof.benchmark.scoring.remarks import admits_a_part, cue, parts_of, plain_forms, unsettles
from fetchproof.benchmark.scoring.served import Served
from fetchproof.formats.key import Fact, Field
from fetchproof.formats.storage import Json
from fetchproof.replies.equality import amount_of, appears_in
from fetchproof.replies.stance import Answer, read_answer
from fetchproof.values.folding import folded_words
from fetchproof.values.money import currencies_named

# Two served names may also be one name and its aside, unless they are all that the text holds.
_FEWEST_IN_A_LIST = 3
_FIGURE = re.compile(r"[0-9][0-9.,]{2}")


class OfferReader:
    def __init__(self, served: Served) -> None:
        self._served = served

    def read(self, field: Field, given: Given) -> Answer:
        """A true value is a value, even where it reads like an absence or like several values."""
        answer = read_answer(given.value, field.name)
        if self.truth_for(field, answer.bare):
            return replace(answer, stance="value", values=(answer.bare,))
        if field.cut_off and self._is_admitted_stump(field, given, answer):
            return replace(answer, stance="absent", values=())
        if answer.stance == "absent" or not isinstance(answer.bare, str):
            return answer
        if plain := self._plain(field, answer):
            return plain
        offers = self._enumerated(field, answer.bare)
        return replace(answer, stance="value", values=offers) if offers else answer

    def truth_for(self, field: Field, value: Json) -> Fact | None:
        equal = [truth for truth in field.truths if self._served.comparer.same(value, truth.value, field.kind)]
        return next((truth for truth in equal if self._served.fact(truth.id)), equal[0] if equal else None)

    def offers(self, field: Field, given: Given, value: Json) -> bool:
        answer = self.read(field, given)
        offered = (answer.bare, *answer.values) if answer.stance == "value" else ()
        return any(self._served.comparer.same(one, value, field.kind) for one in offered)

    def holds_a_truth(self, field: Field, bare: Json) -> bool:
        """Whether a text holds a right value without plainly being it."""
        if not isinstance(bare, str):
            return False
        if field.kind == "text":
            # "Senior Engineer" is another title than "Engineer"; "Engineer, remote" may not be.
            words = sorted(folded_words(bare))
            is_reordered = any(words == sorted(folded_words(str(truth.value))) for truth in field.truths)
            return is_reordered or any(self.truth_for(field, part) for part in parts_of(bare))
        has_words = len(bare.split()) > 1
        return has_words and any(appears_in(truth.value, bare, field.kind) for truth in field.truths)

    def _plain(self, field: Field, answer: Answer) -> Answer | None:
        """The one known value that a text gives, once its label, unit and aside are off."""
        if self._served.as_fact(answer.bare, field.kind):
            return None
        for value, remarks in plain_forms(answer.bare, field.units):
            is_known = self.truth_for(field, value) or self._served.as_fact(value, field.kind)
            if not is_known or (remarks and answer.stance == "unclear"):
                continue
            has_figure = field.kind == "number" and _FIGURE.search(remarks) is not None
            others = max(len(answer.values) - 1, len(self._served_parts(field, remarks)), has_figure)
            # An aside may say where one other value is shown. It may not list others, or end a range.
            if others > 1 or (others and not cue("attributing").search(remarks)):
                continue
            if not unsettles(remarks):
                return replace(answer, stance="value", bare=value, values=(value,))
            if len(answer.values) > 1 and self.truth_for(field, value):
                return replace(answer, stance="unclear", values=())
        return None

    def _enumerated(self, field: Field, text: str) -> tuple[str, ...]:
        """Names in one string look like prose. Those that were each served are a list of offers."""
        served = self._served_parts(field, text) if field.kind == "text" else ()
        return served if len(served) >= _FEWEST_IN_A_LIST or len(served) == len(parts_of(text)) == 2 else ()

    def _served_parts(self, field: Field, text: str) -> tuple[str, ...]:
        parts = parts_of(text) if field.kind == "text" else [word.strip(".,;:()[]") for word in text.split()]
        return tuple(part for part in parts if self._served.as_fact(part, field.kind))

    def _is_admitted_stump(self, field: Field, given: Given, answer: Answer) -> bool:
        stumps = (lure.fact for lure in field.lures if lure.cause == "cut_off" and self._served.fact(lure.fact.id))
        beside = given.holder.value if given.holder else None
        said = given.value
        if isinstance(said, dict):
            said = {name: one for name, one in said.items() if not one or one not in (answer.source, answer.receipt)}
        return any(admits_a_part(said, str(stump.value), beside) for stump in stumps)


def has_other_currency(field: Field, value: Json) -> bool:
    amount, true = amount_of(value), currencies_named(field.currency or "")
    return bool(amount and amount.currencies and true and not amount.currencies & true)
