"""With what right a mention of the claimed value could be the field's: by its label, its layer and its region."""

from fetchproof.values.money import Money
from fetchproof.verification.candidates.labels import Fit, fit_at, is_in_prose, label_fit, labels_at
from fetchproof.verification.candidates.offers import HIDDEN, IN_METADATA, Offer, Right
from fetchproof.verification.claim.fields import Field
from fetchproof.verification.match import Mention
from fetchproof.verification.page.labels import SCALE, Label
from fetchproof.verification.page.tree import HEADINGS, ITEM, Place
from fetchproof.verification.scope import Scope
from fetchproof.verification.squashing import squash
from fetchproof.verification.vocabulary import has_word, words_of

LONGEST_TEXT = 200
"""Longer text has no label."""
_WORDS_OF_A_BYLINE = 7
"""Beside the name: a date, or a job title."""
_REGION_CAUSES = {
    "another record": "is another record's",
    "related": "is among the related items",
    "comments": "is from a comment or a review",
}


def offer_of(field: Field, mention: Mention, scope: Scope) -> Offer | None:
    """None for a mention that is there by chance, such as a delay in a script."""
    place, key = mention.place, field.key
    is_prose = field.typed.kind == "text" and (
        (field.in_list and not key.is_a("author")) or len(place.text) > LONGEST_TEXT
    )
    fit, label = (Fit.UNKNOWN, None) if is_prose else fit_at(key, place, scope)
    if (
        place.layer.origin != "main"
        and field.typed.kind == "number"
        and fit < Fit.PARTLY
        and _is_noise(field, place, scope)
    ):
        return None
    offer = Offer(place, Right.SHOWN, mention.match)
    shown_end = mention.shown and mention.shown.range_end
    if key.range_end and shown_end and key.range_end != shown_end:
        offer = offer.barred("is the other end of a range", is_decisive=True)
    elif (
        key.is_a("rating", "votes", "servings", "size", "rooms")
        and mention.shown
        and all(isinstance(r, Money) for r in mention.shown.readings)
    ):
        offer = offer.barred("is an amount of money", is_decisive=True)
    elif key.is_a("rating") and SCALE in labels_at(place, scope):
        offer = offer.barred("is the top of the scale", is_decisive=True)
    elif fit is Fit.OTHER and label:
        offer = _of_another_field(field, offer, label)
    else:
        fit = max(fit, Fit.PARTLY) if key.range_end and shown_end else fit
        offer = _by_layer(field, offer, fit, scope, is_a_class=label is not None and label.form == "markup")
    return by_region(field, offer, scope)


def by_region(field: Field, offer: Offer, scope: Scope) -> Offer:
    owner, key = scope.owner(offer.place), field.key
    is_asked_for = owner in ("related", "comments") and (
        has_word(field.column, owner) or has_word(field.column.rpartition("/")[0], "reply")
    )
    if owner == "own" or is_asked_for:
        return offer
    if owner == "comments" and key.near and key.near.family in ("rating", "votes"):
        # The summary of the reviews is among them, but is not one of a list.
        records = scope.view.records
        is_of_one = any(len(unit.pieces) > 2 and records.is_record(unit) for unit in records.around(offer.place))
        right = min(offer.right, Right.UNSEEN if is_of_one else Right.SHOWN)
        return offer._replace(right=right, cause=_REGION_CAUSES[owner] if is_of_one else offer.cause)
    if owner == "another record":
        return offer.barred(_REGION_CAUSES[owner], is_decisive=True)
    if owner == "the page" and scope.refers_to(offer.place):
        return offer._replace(right=Right.LABELLED)
    is_outside = owner in ("the page", "chrome")
    heading = offer.place.node.within(*HEADINGS[1:]) if is_outside and field.weight and scope.units else None
    if heading and not scope.record.is_alone and not scope.is_under(heading):
        return offer.barred("is the heading of other records", is_decisive=True)
    if owner not in _REGION_CAUSES or field.in_list:
        return Offer(offer.place, Right.NEARBY, offer.match, "is from outside its record")
    # Related items share a brand or a category with the page's own, but not a figure or a name.
    is_specific = (
        key.is_a("name", "author") if field.typed.kind == "text" else owner == "related" or key.kind not in ("", "url")
    )
    is_labelled = owner == "related" and offer.right is Right.EXACT and not _is_in_a_card(offer, scope)
    return offer.barred(_REGION_CAUSES[owner], is_decisive=scope.is_firm and is_specific and not is_labelled)


def _is_in_a_card(offer: Offer, scope: Scope) -> bool:
    """And not in a table of the page's own that follows the related items."""
    units = (unit for unit in scope.view.records.around(offer.place) if unit.head.tag != "tr" and len(unit.pieces) > 2)
    card = next(units, None)
    is_related = card and (first := card.first) and scope.view.regions.region(first) == "related"
    return bool(card and is_related and card.head.select("a"))


def _words_around(place: Place) -> int:
    return len(words_of(place.piece.text.replace(place.text, "")[:LONGEST_TEXT]))


def is_small(place: Place) -> bool:
    return len(place.text) < 3 and place.text.isdecimal()


def _is_noise(field: Field, place: Place, scope: Scope) -> bool:
    """A number that only machines see counts under the field's own name, or if nothing else could have it."""
    name, key = place.node.tag.strip(ITEM), field.key
    if scope.is_only_in_data and scope.holds(place) and not has_word(name, "layout"):
        return False
    if (box := place.node.parent) and box.attribute("type") == "number" and key.is_a("servings"):
        return False
    if has_word(name, "layout") or (key.kind == "money" and len(place.line.text) <= len(place.text) + 1):
        return True
    is_telling = len(squash(field.typed.text).strip("0")) > 2 or place.layer.origin == "metadata"
    return bool(key.words) and not (is_telling and name)


def _of_another_field(field: Field, offer: Offer, label: Label) -> Offer:
    """Pages and extractors give kindred fields for one another, so only a rival settles it between those."""
    concept = label.meaning.concept
    assert concept and field.key.concept
    is_firm = (bool(field.typed.readings) and label.form == "pair") or concept.name == "contributor"
    is_decisive = is_firm and concept.family != field.key.concept.family
    return offer.barred(f"is the page's {concept.name.replace('_', ' ')}", is_decisive=is_decisive)


def _by_layer(field: Field, offer: Offer, fit: Fit, scope: Scope, *, is_a_class: bool) -> Offer:
    place = offer.place
    if place.layer.origin == "metadata":
        return offer._replace(right=Right.DECLARED if fit >= Fit.PARTLY else Right.UNSEEN, cause=IN_METADATA)
    if scope.hides(place):
        return offer._replace(right=Right.UNSEEN, cause=HIDDEN)
    if scope.view.regions.is_struck(place) and not has_word(field.key.name, "struck") and field.key.kind != "money":
        return offer._replace(right=Right.UNSEEN, cause="is struck out")
    if fit >= Fit.PARTLY:
        right = Right.EXACT if fit is Fit.EXACTLY else Right.SHOWN if is_a_class else Right.LABELLED
        return offer._replace(right=right, cause="is another field's")
    counted = (label for label in scope.view.labels.of(place) if label.form == "after" and not field.key.near)
    if any(label_fit(field.key, label) is Fit.EXACTLY for label in counted):
        return offer._replace(right=Right.LABELLED)  # A sentence may count what the key names.
    is_labelled = any(label.form == "pair" for label in labels_at(place, scope))
    # The people whom a text is about are named in it more often than its author.
    is_a_subject = field.key.is_a("author") and _words_around(place) > _WORDS_OF_A_BYLINE
    is_in_passing = is_a_subject or (field.key.concept and (is_in_prose(place) or place.node.within("figcaption")))
    lacks_year = field.typed.kind == "date" and offer.match == "converted"
    is_by_chance = lacks_year or is_small(place) or is_in_passing or (is_labelled and field.typed.kind == "text")
    right = Right.UNSEEN if scope.is_whole_page and is_by_chance and not field.in_list else Right.SHOWN
    return offer._replace(right=right, cause="is another field's" if is_labelled else "is not what the page gives")
