"""The role of an amount: what the thing costs now, what it cost, its shipping, and so on."""

import re
from decimal import Decimal
from typing import NamedTuple

from fetchproof.values.durations import SECONDS, Duration
from fetchproof.values.found import Value, magnitude
from fetchproof.values.money import Money
from fetchproof.values.quantities import Quantity, in_unit, unit_named
from fetchproof.verification.candidates.labels import labels_at
from fetchproof.verification.page.labels import Label
from fetchproof.verification.page.model import Shown
from fetchproof.verification.page.tree import Place
from fetchproof.verification.scope import Scope
from fetchproof.verification.squashing import squash
from fetchproof.verification.vocabulary import has_word, listed, meaning_of

CURRENT, FORMER = "current", "former_price"
ROLE_CAUSES = {
    FORMER: "is the former price",
    "shipping": "is the cost of shipping",
    "threshold": "is the least amount for an offer",
    "instalment": "is an instalment",
    "unit_price": "is the price per unit",
    "saving": "is the saving",
    "member_price": "is the price for members",
    "net_price": "is the price without tax",
    "deposit": "is the deposit",
    "used_price": "is the price of a used one",
    "extra": "is the price of an optional extra",
    "opening_bid": "is the opening bid",
    "high_price": "is the top of a range of prices",
}
_PER = re.compile(r"(?:\*(?= / \d))?\s?(?:/|per |pro |je |par |por )\s?(?:\d+\s?)?([^\W\d_]+)")
_DIGITS = re.compile(r"\d[\d.,]*")
_TIMES = re.compile(r"\d ?[x×] ?(?:de )?\Z")


class Price(NamedTuple):
    place: Place
    amount: Decimal
    currencies: frozenset[str]
    role: str
    label: str
    """What a reader sees it called, where that is a price."""
    is_plain: bool
    """It is called a price, by a label or a class, or it has a line to itself."""
    is_alone: bool
    is_struck: bool
    is_named: bool
    """Its label calls it the price, and says no more."""
    range_end: str | None


def price_at(shown: Shown, scope: Scope) -> Price:
    place, value = shown.place, shown.readings[0]
    roles, label, is_marked = _evident_roles(shown, scope), "", False
    labels = labels_at(place, scope)
    seen = (found.meaning for found in labels if found.form != "markup")
    names = {one.concept.name for one in seen if one.concept and (one.is_exact or one.concept.name == "gross_price")}
    for found in labels:
        concept = found.meaning.concept
        if role := _labelled_role(found, place):
            roles += [role] if found.form == "markup" or not label else []
        elif concept and concept.family == "price" and concept.name not in ROLE_CAUSES:
            is_marked, label = True, label or (found.text if found.form in ("pair", "before") else "")
    line = place.line.text[:200]
    # After a label that we do not know, a class alone does not make it the plain price.
    is_qualified = not label and line[: place.start - place.line.start].rstrip().endswith(":")
    is_alone = isinstance(value, Money) and _unknown_letters(line) <= 2 * sum(map(str.isalpha, place.text)) + 2
    # "De R$ 59 por R$ 39"
    *earlier, last = _DIGITS.split(line[: place.start - place.line.start])
    is_now = bool(earlier) and has_word(last, "now") and squash(earlier[0].strip().partition(" ")[0]) in listed("once")
    is_struck = scope.view.regions.is_struck(place)
    return Price(
        place=place,
        amount=magnitude(value) or Decimal(),
        currencies=value.currencies if isinstance(value, Money) else frozenset(),
        role=FORMER if is_struck else next(iter(roles), CURRENT),
        label=label,
        is_plain=(is_marked and not is_qualified) or is_alone or is_now or "net_price" in names,
        is_alone=is_alone,
        is_struck=is_struck,
        is_named=is_now or not names.isdisjoint(("price", "sale_price", "low_price", "gross_price")),
        range_end=shown.range_end,
    )


def _unknown_letters(line: str) -> int:
    """Words that label another amount, as in "$39 (was $59)", say nothing of this one."""
    first, *later = _DIGITS.split(line)
    between = (
        words
        for words in later[:-1]
        if not ((named := meaning_of(words)).is_exact and named.concept and named.concept.name in ROLE_CAUSES)
    )
    return sum(map(str.isalpha, "".join((first, *between, *later[-1:]))))


def _labelled_role(label: Label, place: Place) -> str | None:
    meaning = label.meaning
    if label.form == "markup" and has_word(label.text, "struck"):
        return FORMER
    if label.form == "after" and not meaning.is_exact:
        meaning = meaning_of(label.text.split()[0])
    if not meaning.concept or (role := meaning.concept.name) not in ROLE_CAUSES:
        return None
    if label.form == "markup" and "discount" in meaning.words:
        return None  # As a class, it is as often the discounted price.
    if label.form == "after":
        is_last = not any(map(str.isdigit, place.layer.text[place.end : place.line.end]))
        # Other words that follow an amount, in an element of their own, are about the next thing.
        is_beside = label.text[:3] in place.piece.text or place.line.text.split() == [*place.text.split(), label.text]
        is_its_own = is_beside and (label.meaning.is_exact or role == "instalment")
        return role if (is_its_own and (role != FORMER or is_last)) or role == "member_price" else None
    is_beside = label.text[-8:] in place.layer.text[place.piece.start : place.start] or (
        role in ("threshold", "used_price", "instalment") and label.text[-8:] in place.line.text
    )
    is_key = label.form == "pair" and (place.layer.is_data or role == FORMER)
    return role if meaning.is_exact or is_beside or is_key or (label.form == "markup" and role == FORMER) else None


def _is_a_measure(value: Value) -> bool:
    return isinstance(value, Quantity) and any(in_unit(value, base) for base in ("g", "ml", "m", "m²"))


def _evident_roles(shown: Shown, scope: Scope) -> list[str]:
    place, text = shown.place, shown.place.layer.text
    per = _PER.match(text, place.end)
    unit = unit_named(per[1], scope.view.page.locale) if per else None
    # Shops in the EU must state the lowest price of the 30 days before an offer.
    earlier = scope.view.page.values(place.layer, (max(place.line.start, place.start - 60), place.start))
    is_of_last_month = any(
        isinstance(r, Duration) and r.seconds == 30 * SECONDS["day"] for s in earlier for r in s.readings
    )
    is_equated = earlier and text[earlier[-1].place.end : place.start].strip() == "="  # 1 kg = 21,96 €
    evident = {
        FORMER: is_of_last_month and text[place.line.start : place.start].rstrip().endswith(":"),
        "saving": (magnitude(shown.readings[0]) or 0) < 0,
        "unit_price": (unit and _is_a_measure(Quantity(Decimal(1), unit)))
        or (is_equated and _is_a_measure(earlier[-1].readings[0])),
        "extra": (text[place.start - 1] == "+" and (not earlier or place.node.tag == "option"))
        or ((box := place.node.within("label")) and box.select("input[type=checkbox]:not([checked])")),
        "instalment": unit in ("year", "month", "week") or _TIMES.search(text, max(0, place.start - 8), place.start),
        "high_price": shown.range_end == "high",
    }
    return [role for role, applies in evident.items() if applies]
