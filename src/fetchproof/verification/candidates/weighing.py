"""For each field of a record in one page: the best place for its claimed value, and the best for another value."""

from collections.abc import Sequence
from itertools import chain, islice

from fetchproof.verification.candidates.columns import Columns
from fetchproof.verification.candidates.evident import evident_value
from fetchproof.verification.candidates.labels import Fit, fit_at
from fetchproof.verification.candidates.offers import Offers, Right, best
from fetchproof.verification.candidates.other_words import in_other_words
from fetchproof.verification.candidates.prices import Prices
from fetchproof.verification.candidates.rights import is_small, offer_of
from fetchproof.verification.candidates.rivals import with_rival
from fetchproof.verification.candidates.states import READERS, state_offers
from fetchproof.verification.claim.fields import Field
from fetchproof.verification.match import Mention, Mentions
from fetchproof.verification.scope import Scope

_MOST_INSIDE, _MOST_OUTSIDE = 60, 20
"""How many mentions of one value are weighed, in each layer of its record and in the rest of the page."""


def weigh(scopes: Sequence[Scope], mentions: Mentions) -> dict[Field, Offers]:
    found: dict[Field, Offers] = {}
    for scope in scopes:
        prices = Prices(scope)
        found |= {
            field: _offers(field, scope, _mentions_of(field, scope, mentions), prices) for field in scope.record.fields
        }
    columns = Columns(scopes, found, mentions)
    for scope in scopes:
        claimed = (found[field].claimed for field in scope.record.fields if not field.typed.names)
        taken = [offer.place for offer in claimed if offer and offer.right >= Right.SHOWN]
        for field in scope.record.fields:
            offers = found[field]
            if not (scope.is_firm or scope.record.is_alone) and scope.is_whole_page:
                found[field] = Offers(offers.claimed)  # What the page says of its own thing is not about this one.
            elif field.typed.kind == "null":
                rival = offers.rival if offers.claimed else columns.missed(field, scope, offers.rival)
                # A value that the claim has under another key is not missed.
                is_taken = rival and any(map(rival.place.overlaps, taken))
                found[field] = Offers() if is_taken else offers._replace(rival=rival)
            elif not (
                field.in_list
                or field.is_a_choice
                or field.is_computed
                or (offers.rival and offers.rival.right >= Right.LABELLED)
            ):
                rival = columns.rival(field, scope, offers.claimed, mentions) or offers.rival
                found[field] = offers._replace(rival=rival)
    return found


def _mentions_of(field: Field, scope: Scope, mentions: Mentions) -> list[Mention]:
    inside = [mention for layer in mentions.by_layer(field.typed) for mention in scope.inside(layer)[:_MOST_INSIDE]]
    if field.typed.kind == "null":
        # "N/A" is a copy where the record itself has it.
        return [m for m in inside if m.place == m.place.piece and not scope.is_whole_page]
    is_enough = scope.is_whole_page or (inside and not field.typed.readings)
    return (
        inside
        if is_enough
        else [*inside, *(m for m in islice(mentions.of(field.typed), _MOST_OUTSIDE) if m not in inside)]
    )


def _offers(field: Field, scope: Scope, mentions: list[Mention], prices: Prices) -> Offers:
    kind = field.typed.kind
    is_price = field.key.concept and field.key.concept.name in ("price", "sale_price", "former_price")
    if is_price and not field.in_list and (kind in ("number", "money") or (kind == "null" and not mentions)):
        return _price_offers(field, scope, mentions, prices)
    found = (offer_of(field, mention, scope) for mention in mentions)
    claimed = best(found, enough=Right.SHOWN)
    if kind == "null" and not claimed and (unlabelled := evident_value(field, scope)):
        return Offers(None, unlabelled)
    if kind in READERS:
        offers = state_offers(field, scope)
        is_copy = kind in ("country", "unit") or not (offers.claimed or offers.rival)
        return offers._replace(claimed=best([offers.claimed, claimed if is_copy else None]))
    if claimed is None or claimed.right <= Right.NEARBY:
        other = in_other_words(field, scope)
        # A line that holds a copy has been weighed.
        is_weighed = other and any(other.place.overlaps(mention.place) for mention in mentions)
        claimed = best([claimed, None if is_weighed else other])
    if field.key.declared.enum and claimed and claimed.right is Right.NONE:
        claimed = None  # Other records have the enum's members too.
    if field.in_list or (claimed and claimed.right >= (Right.LABELLED if kind == "url" else Right.EXACT)):
        return Offers(claimed)
    offers = with_rival(field, scope, claimed, (mention.place for mention in mentions))
    if offers.claimed and offers.rival and offers.rival.right > offers.claimed.right:
        return offers._replace(claimed=best(chain([offers.claimed], found), enough=offers.rival.right))
    return _explained(field, scope, mentions, offers)


def _price_offers(field: Field, scope: Scope, mentions: list[Mention], prices: Prices) -> Offers:
    """ "Free" or "95p" is the price where no amount is. "Free" is too, on a line of its own before the amount."""
    other = in_other_words(field, scope) if field.value == 0 or not (mentions or prices.current) else None
    if other:
        place, lead = other.place, prices.current
        if lead is None or (place.start < lead.place.start and place.text == place.line.text.strip()):
            return Offers(other)
    return prices.offers(field, mentions)


def _explained(field: Field, scope: Scope, mentions: list[Mention], offers: Offers) -> Offers:
    """Where the record labels the value as another field, a copy with no label is that field's too."""
    claimed, rival, _ = offers
    if not (claimed and field.key.near and Right.NONE < claimed.right <= (Right.SHOWN if rival else Right.UNSEEN)):
        return offers
    # A key of data names its whole value, and not a name that a headline has in it.
    whole = (m for m in mentions[:_MOST_OUTSIDE] if not m.place.layer.is_data or m.place == m.place.piece)
    fits = [(fit_at(field.key, m.place, scope)[0], m) for m in whole if not is_small(m.place)]
    others = (offer_of(field, m, scope) for fit, m in fits if fit is Fit.OTHER and scope.shows(m.place))
    other = None if any(fit is Fit.EXACTLY for fit, _ in fits) else next(others, None)
    return offers._replace(claimed=other) if other and (rival or other.is_decisive) else offers
