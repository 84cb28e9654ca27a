"""Which of a record's amounts a reader takes for its price, and which for its former price."""

from bisect import bisect_left
from decimal import Decimal
from functools import cached_property
from itertools import islice

from fetchproof.values.found import magnitude
from fetchproof.values.money import Money
from fetchproof.values.numbers import Number
from fetchproof.verification.candidates.offers import HIDDEN, IN_METADATA, Offer, Offers, Right, best
from fetchproof.verification.candidates.rights import by_region, offer_of
from fetchproof.verification.candidates.roles import CURRENT, FORMER, ROLE_CAUSES, Price, price_at
from fetchproof.verification.claim.fields import Field
from fetchproof.verification.match import Mention
from fetchproof.verification.page.model import Shown
from fetchproof.verification.page.tree import Lazy, Place
from fetchproof.verification.scope import Scope
from fetchproof.verification.squashing import squash
from fetchproof.verification.vocabulary import has_word, meaning_of

_NEVER_THE_PRICE = ("shipping", "threshold", "saving", "deposit")
"""The other roles may be the only price that there is: a regular price, a plan per month, or cheese per kilo."""
_SAME_BOX = 100
"""In characters: amounts this near each other are shown together."""
_NEAR_HEADING = 1500
_AMOUNTS_BEFORE, _AMOUNTS_AFTER = 3, 10
"""How many amounts around the main heading may be the price."""
_MOST_BARE_NUMBERS = 40
_MOST_TAX = Decimal("1.3")
"""A price with tax is less than this many times the one without."""
_DEEPEST_CUT = Decimal("0.25")
"""Below this share of the price, an amount is a fee or an instalment sooner than an offer."""


class Prices:
    def __init__(self, scope: Scope) -> None:
        self._scope = scope
        self._at = Lazy[Shown, Price](
            lambda shown: price_at(_first_copy(shown, scope), scope)._replace(place=shown.place)
        )

    def offers(self, field: Field, mentions: list[Mention]) -> Offers:
        wanted = FORMER if field.key.is_a(FORMER) else CURRENT
        offers = (self._offer(field, mention, wanted) for mention in mentions)
        claimed = best(offers, enough=Right.EXACT)
        if (claimed and claimed.right is Right.EXACT) or (
            field.key.is_a("sale_price") and not field.typed.readings and not self._former
        ):
            return Offers(claimed)
        lead = self._former if wanted == FORMER else self.current
        if lead is None:
            in_metadata = [self._at[m.shown] for m in mentions if m.shown and m.place.layer.origin == "metadata"]
            is_declared = any(price.label or price.role != CURRENT for price in in_metadata)
            stated = self._declared if wanted == CURRENT and field.typed.readings and not is_declared else []
            return Offers(claimed, Offer(stated[0].place, Right.DECLARED) if stated else None)
        if any(mention.place == lead.place for mention in mentions):
            return Offers(claimed)
        is_near = self._is_near(lead)
        is_sure = (
            wanted == FORMER or not self._scope.is_whole_page or self._is_declared(lead) or (lead.is_plain and is_near)
        )
        rival = Offer(lead.place, Right.LABELLED if is_sure else Right.DECLARED if is_near else Right.UNSEEN)
        twins = (
            p for p in self._shown if claimed and p.place == claimed.place and p.role == CURRENT and not self._declared
        )
        return Offers(claimed, rival, any(p.label and p.label == lead.label and _together(p, lead) for p in twins))

    def _offer(self, field: Field, mention: Mention, wanted: str) -> Offer | None:
        scope, place = self._scope, mention.place
        if (offer := offer_of(field, mention, scope)) is None:
            return None
        if mention.shown is None or not any(isinstance(reading, Money | Number) for reading in mention.shown.readings):
            return offer.barred("is no price", is_decisive=True)
        price = self._at[mention.shown]
        is_bare = not (price.currencies or price.label or price.is_plain)
        if not price.amount and (is_bare or self.current or not scope.shows(place) or place.layer.origin != "main"):
            return offer.barred("is no price", is_decisive=True)
        if is_bare and price.role == CURRENT:
            return (
                offer
                if offer.right is Right.NONE
                else offer._replace(right=min(offer.right, Right.UNSEEN), cause="is no price")
            )
        role = price.role if price.role == wanted else self._role(price)
        if wanted == FORMER and role == CURRENT and not self._former and self._is_above_current(price):
            role = FORMER
        if role != wanted:
            is_decisive = role in _NEVER_THE_PRICE and not self._is_declared(price)
            offer = offer.barred(ROLE_CAUSES.get(role, "is the current price"), is_decisive=is_decisive)
        elif place.layer.origin == "metadata":
            offer = Offer(place, Right.DECLARED, offer.match, IN_METADATA)
        elif scope.hides(place):
            offer = Offer(place, Right.UNSEEN, offer.match, HIDDEN)
        else:
            is_sure = wanted == FORMER or (
                price.role == CURRENT and self._is_declared(price) and not self._is_afar(price)
            )
            right = Right.EXACT if is_sure else Right.LABELLED if self._has_equal_right(price) else Right.SHOWN
            offer = Offer(place, right, offer.match, "is another amount on the page")
        return by_region(field, offer, scope)

    def _is_above_current(self, price: Price) -> bool:
        return self.current is not None and price.amount > self.current.amount and _adjoin(price, self.current)

    def _is_afar(self, price: Price) -> bool:
        """No label calls it the price, and a plain one is much nearer the heading."""
        lead = None if self._is_near(price) or price.label else self.current
        if lead is None or lead.amount == price.amount or self._is_declared(price) > self._is_declared(lead):
            return False
        return lead.is_plain and self._is_near(lead)

    def _has_equal_right(self, price: Price) -> bool:
        """Whether a reader could take it for the price as well as the lead."""
        lead = self.current
        if lead is None or price.amount == lead.amount:
            return True
        if self._is_afar(price):
            return False
        is_converted = price.currencies and lead.currencies and price.currencies.isdisjoint(lead.currencies)
        if is_converted or self._is_declared(price):
            return True
        is_declared, is_together = self._is_declared(lead), _together(price, lead)
        is_a_part = price.amount < lead.amount * _DEEPEST_CUT and not price.is_named
        is_former = self._former and self._former.is_struck and price.amount == self._former.amount
        if is_former or (is_a_part and is_declared):
            return False
        is_stated = is_declared or lead.is_named
        if not (is_stated or lead.is_alone) or lead.range_end or self._may_differ(price, lead):
            return price.is_plain or is_together
        if not is_together:
            return price.is_named and not (lead.label or is_declared)
        if price.amount < lead.amount:  # An offer, but not a table of prices by quantity.
            is_a_tier = is_stated and price.place.node.within("td") and not lead.place.node.within("td")
            return not is_a_tier
        # Of two amounts with no word between them the higher is the former price, unless a label says what it is.
        is_apart = bool(price.label) or price.is_named or not price.is_plain or not _adjoin(price, lead)
        return bool(price.label and lead.label) or (
            is_apart and not is_declared and (price.is_plain or not lead.is_named)
        )

    def _may_differ(self, price: Price, lead: Price) -> bool:
        """Each variant of a thing has a price of its own, and so has each of its cards."""
        scope, record = self._scope, self._scope.record
        if record.parent and record.parent.name and not record.is_alone:
            return True
        cards = ((unit.listing.index_of, unit.number) for unit in scope.units if not scope.is_whole_page)
        return any(index_of(price.place) == number != index_of(lead.place) for index_of, number in cards)

    def _role(self, price: Price) -> str:
        """An amount has a role beside the plain price. With none beside it, it is the price."""
        if price.role in (CURRENT, *_NEVER_THE_PRICE, "high_price", "extra") or price.is_struck or not price.amount:
            return price.role
        plain = (other for other in self._shown if other.role == CURRENT and other.amount != price.amount)
        if price.role == FORMER:
            plain = (
                other
                for other in plain
                if (other.is_plain or _adjoin(price, other) or not self._scope.is_whole_page)
                and other.amount < price.amount
            )
        elif price.role == "net_price":  # Shops for the trade lead with it.
            plain = (p for p in plain if p.place.start < price.place.start and 1 < p.amount / price.amount < _MOST_TAX)
        elif price.role == "instalment":
            plain = (other for other in plain if other.amount > price.amount * _DEEPEST_CUT)
        is_anywhere = price.place.layer is not self._scope.home or (
            price.role != FORMER and not self._is_declared(price)
        )
        return price.role if any(is_anywhere or _together(price, other, 3) for other in plain) else CURRENT

    def _is_declared(self, price: Price) -> bool:
        return any(stated.amount == price.amount for stated in self._declared)

    def _is_near(self, price: Price) -> bool:
        return not self._scope.is_whole_page or -3 * _SAME_BOX < price.place.start - self._origin < _NEAR_HEADING

    @cached_property
    def _origin(self) -> int:
        """Where the record starts: its card, the variant that it names, or the main heading."""
        scope = self._scope
        heading = scope.view.regions.heading
        starts = (unit.spans[-1][0] for unit in scope.units if unit.listing.layer is scope.home)
        return next(starts, heading.start if heading else 0)

    @cached_property
    def _declared(self) -> list[Price]:
        page = self._scope.view.page
        layer = page.metadata
        is_priced = Lazy[str, bool](lambda tag: has_word(tag, "price"))
        nodes = ((at, layer.nodes[at]) for span in self._scope.spans(layer) for at in layer.pieces_in(span))
        priced = (at for at, node in nodes if is_priced[node.tag] or (node.parent and is_priced[node.parent.tag]))
        values = (shown for at in islice(priced, 100) for shown in page.values_of_line(layer, layer.starts[at]))
        prices = (self._at[shown] for shown in values if self._scope.owner(shown.place) == "own")
        return [price for price in prices if price.role == CURRENT and price.label and price.amount > 0]

    @cached_property
    def _shown(self) -> list[Price]:
        scope, page = self._scope, self._scope.view.page
        window = self._origin - _NEAR_HEADING // 2, self._origin + 3 * _NEAR_HEADING
        spans = [window] if scope.is_whole_page and scope.view.regions.heading else scope.spans(scope.home)
        values = [shown for span in spans for shown in page.values(scope.home, span, longest_line=_SAME_BOX * 3)]
        declared = {price.amount for price in self._declared}
        money = [shown for shown in values if isinstance(shown.readings[0], Money)]
        at = bisect_left(money, self._origin, key=lambda shown: shown.place.start)
        bare = (shown for shown in values if isinstance(shown.readings[0], Number) and not money)
        chosen = {*money[max(0, at - _AMOUNTS_BEFORE) : at + _AMOUNTS_AFTER], *islice(bare, _MOST_BARE_NUMBERS)}
        chosen.update(islice((shown for shown in values if magnitude(shown.readings[0]) in declared), 10))
        seen = (shown for shown in chosen if scope.shows(shown.place) and not _is_in_the_name(shown.place, scope))
        prices = [self._at[shown] for shown in sorted(seen, key=lambda shown: shown.place.start)]
        return [
            p for p in prices if p.amount > 0 and (p.currencies or p.label or (p.is_plain and p.amount in declared))
        ]

    @cached_property
    def current(self) -> Price | None:
        def rank(price: Price) -> tuple[bool, bool, int]:
            distance = price.place.start - self._origin
            return (
                not self._is_declared(price),
                not (price.is_plain and self._is_near(price)),
                max(distance, -4 * distance),
            )

        current = [price for price in self._shown if self._role(price) == CURRENT]
        if (lead := min(current, key=rank, default=None)) is None:
            return None
        lower = [
            p
            for p in current
            if p.is_plain and _together(p, lead) and lead.amount > p.amount > lead.amount * _DEEPEST_CUT
        ]
        on_sale = (
            p for p in lower if (named := meaning_of(p.label, is_key=True).concept) and named.name == "sale_price"
        )
        follows = lower and not lead.place.layer.text[lead.place.end : lower[0].place.start].strip()
        return next(on_sale, lower[0] if follows and not lead.label and not self._is_declared(lead) else lead)

    @cached_property
    def _former(self) -> Price | None:
        lead = self.current
        former = (price for price in self._shown if price.role == FORMER)
        return next((p for p in former if p.amount > lead.amount and _together(p, lead, 3)), None) if lead else None


def _is_in_the_name(place: Place, scope: Scope) -> bool:
    """A model may be called CLP 535."""
    name = scope.record.name
    return name is not None and place.text[0].isalpha() and squash(place.piece.text) == name.typed.squashed


def _first_copy(shown: Shown, scope: Scope) -> Shown:
    """Shops print an amount twice, once for screen readers, and only the first follows its label."""
    place = shown.place
    line = scope.view.page.values_of_line(place.layer, place.start)
    copies = (one for one in line if 0 <= place.start - one.place.end < 3 and one.readings[0] == shown.readings[0])
    is_struck = scope.view.regions.is_struck
    return next((copy for copy in copies if is_struck(copy.place) == is_struck(place)), shown)


def _adjoin(one: Price, other: Price) -> bool:
    """No word but the other's label, and no cell's border, is between them."""
    if not _together(one, other):
        return False
    first, second = sorted((one.place, other.place), key=lambda place: place.start)
    between = first.layer.text[first.end : second.start].replace(other.label, "")
    return not any(map(str.isalpha, between)) and first.node.within("td") is second.node.within("td")


def _together(one: Price, other: Price, boxes: int = 1) -> bool:
    return one.place.layer is other.place.layer and abs(one.place.start - other.place.start) < boxes * _SAME_BOX
