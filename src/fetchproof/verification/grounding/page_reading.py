"""One page, read into the ledger."""

from collections import Counter, defaultdict
from collections.abc import Callable
from itertools import islice

from fetchproof.verification.grounding.claims.structure import Leaf
from fetchproof.verification.grounding.dossier import Dossier
from fetchproof.verification.grounding.fellows import compare_fellows
from fetchproof.verification.grounding.layout.bond import Bond
from fetchproof.verification.grounding.layout.doubts import declared_name
from fetchproof.verification.grounding.layout.relations import Layout
from fetchproof.verification.grounding.layout.topic import Topic
from fetchproof.verification.grounding.ledger import MOST_STRAYS, Ledger
from fetchproof.verification.grounding.marks import Marks, card_slot, page_slot, slot
from fetchproof.verification.grounding.nearest import nearest_in_card, nearest_on_page
from fetchproof.verification.grounding.pages.layer import Layer, Place
from fetchproof.verification.grounding.pages.page import HtmlPage, Page
from fetchproof.verification.grounding.pages.tree import Node
from fetchproof.verification.grounding.placing import Placer
from fetchproof.verification.grounding.search.echoes import Echoes
from fetchproof.verification.grounding.search.glance import attributes_may_hold
from fetchproof.verification.grounding.search.links import url_key
from fetchproof.verification.grounding.search.needles import Hit, Needle
from fetchproof.verification.grounding.sightings import Sighting, Source, Standing, as_nearest
from fetchproof.verification.grounding.squashing import squash

_MOST_GUESSES = 50
"""Looking for the nearest text takes a pass over the page for each value, so it is rationed."""
_PAGES_GUESSED_AT = 20


class PageReading:
    def __init__(self, ledger: Ledger, page: Page, *, is_only: bool) -> None:
        """Where the page `is_only` one, nothing needs to be kept for the sake of others."""
        self._ledger, self._page, self._is_only = ledger, page, is_only
        addresses = tuple({url_key(page.document.url), url_key(page.address)})
        self.source = Source(page.document.url, addresses, squash(page.heading), not page.main.flows)
        self.hits: dict[Needle, list[Hit]] = defaultdict(list)
        self._layout = Layout()
        self._topic = Topic(page, self._layout)
        self._placer = Placer(self.source, self.hits, self._layout, self._topic, is_only=is_only)
        self._echoes = Echoes(page, self._layout)
        self._marks = Marks(page)
        self._found: dict[Dossier, list[Standing]] = {}

    def discount(self, what: str) -> None:
        """Note the values that stand in a page which is no evidence."""
        ledger = self._ledger
        ledger.refusals[what] += 1
        for needle, hit in ledger.searcher.hits(self._page, self._page.main, ledger.waiting.__contains__):
            self._discount(needle, hit, f"it stands only in {what}")

    def _discount(self, needle: Needle, hit: Hit, why: str) -> None:
        if needle not in self._ledger.discounted:
            self._ledger.discounted[needle] = seen = Sighting(self.source, Bond.LOOSE, hit, doubt=why)
            seen.freeze()

    def read(self) -> None:
        waiting = self._ledger.waiting
        self._collect(self._page.main, waiting.__contains__)
        self._place(set(self.hits))
        done, anchors = self._done()
        if len(done) < len(waiting):
            self._read_hidden(done, anchors)
        compare_fellows({dossier.record: found for dossier, found in self._found.items()}, self._placer, self._layout)
        for dossier, standings in self._found.items():
            self._keep(dossier, standings)
        self._keep_strays()
        self._guess_nearest()

    def _collect(self, layer: Layer, is_open: Callable[[Needle], bool]) -> set[Needle]:
        found = set()
        for needle, hit in self._ledger.searcher.hits(self._page, layer, is_open):
            if self._echoes.repeats(needle, hit):
                self._discount(needle, hit, "it stands only in a page's echo of the request")
            else:
                self.hits[needle].append(hit)
                found.add(needle)
        for needle in found:
            self.hits[needle].sort(key=lambda hit: hit.place.order)
        return found

    def _place(self, changed: set[Needle]) -> None:
        triggered = (dossier for needle in self.hits for dossier in self._ledger.triggers.get(needle, ()))
        for dossier in dict.fromkeys(triggered):
            if not dossier.is_settled and any(leaf.needle in changed for leaf in dossier.record.leaves):
                self._found[dossier] = self._placer.standings(dossier.record)

    def _done(self) -> tuple[set[Needle], set[Needle | None]]:
        """The needles for which the visible text is enough, and the anchors of the records that have others."""
        tied: Counter[Needle] = Counter()
        anchors = set()
        for dossier, standings in self._found.items():
            best = max(standings, key=lambda standing: standing.score, default=None)
            sure = [leaf for leaf in best.sightings if best.is_sure_of(leaf)] if best else []
            tied.update(leaf.needle for leaf in sure if leaf.needle)
            if best and not best.is_topic and len(sure) < len(dossier.record.leaves) and dossier.record.anchor:
                anchors.add(dossier.record.anchor.needle)
        return {needle for needle, count in tied.items() if count >= self._ledger.waiting[needle]}, anchors

    def _read_hidden(self, done: set[Needle], anchors: set[Needle | None]) -> None:
        ledger = self._ledger

        def is_open(needle: Needle) -> bool:
            return needle in ledger.waiting and needle not in done

        changed: set[Needle] = set()
        wanted = list(islice(filter(is_open, ledger.waiting), _MOST_GUESSES))
        attributes = isinstance(self._page, HtmlPage) and attributes_may_hold(self._page, wanted)
        for layer in self._page.hidden(lambda source: ledger.searcher.may_hold(source, is_open), attributes=attributes):
            changed |= self._collect(layer, lambda needle: is_open(needle) or needle in anchors)
        self._place(set(filter(is_open, changed)))

    def _keep(self, dossier: Dossier, standings: list[Standing]) -> None:
        dossier.add(standings)
        leaves = dossier.record.leaves
        cites = dossier.record.sources or any(leaf.sources for leaf in leaves)
        if not cites and all(map(dossier.is_tied, leaves)):
            self._ledger.settle(dossier)
        for standing in dossier.standings:
            if standing.source is not self.source:
                continue
            if not dossier.is_settled and standing in dossier.own:
                self._look_around(dossier, standing)
            for seen in standing.sightings.values():
                self._freeze(seen, with_slot=not dossier.is_settled)

    def _freeze(self, seen: Sighting, *, with_slot: bool) -> None:
        if self._is_only:
            # The page stays open, so only the places that a verdict shows need an excerpt.
            return
        if with_slot and isinstance(seen.at, Hit):
            node = seen.at.place.node
            seen.slot, seen.page_slot = slot(node), page_slot(node)
            seen.card_slot = card_slot(card, node) if (card := self._layout.unit(node)) else None
        seen.freeze()

    def _look_around(self, dossier: Dossier, standing: Standing) -> None:
        """For a record that lacks values: note what stands in their place, and what leads to other pages."""
        pivot = self._placer.pivots.get(standing)
        card = self._layout.unit(pivot.place.node) if pivot else None
        for leaf in dossier.record.leaves:
            if leaf not in standing.sightings and leaf not in self._ledger.nearest:
                self._note_nearest(leaf, card, is_topic=standing.is_topic)
        if self._is_only:
            return
        if standing.is_topic or not self._is_in_a_list(standing, card):
            standing.properties = self._topic.properties
        if card and not standing.is_topic:
            standing.cards = self._marks.cards(card)
        elif self._ledger.room_for_slots > 0:
            is_own_page = standing.is_topic or self.source.is_data
            standing.slots = self._marks.slots() if is_own_page else frozenset()
            if not self.source.is_data and standing.template is None:
                standing.slots |= self._marks.page_slots
            self._ledger.room_for_slots -= len(standing.slots)

    def _is_in_a_list(self, standing: Standing, card: Node | None) -> bool:
        """The rows of a product's specifications look like cards too, but lead nowhere."""
        pivot = self._placer.pivots[standing].place.node
        return card is not None and (self._topic.related.is_in_a_teaser(pivot) or not self._topic.declared)

    def _note_nearest(self, leaf: Leaf, card: Node | None, *, is_topic: bool) -> None:
        assert leaf.needle
        name = declared_name(leaf.key) if is_topic else None
        if name and (stated := self._topic.declared.get(name)):
            text, place = stated[0].text, Place(stated[0].node, 0)
        elif card and (node := nearest_in_card(leaf.needle, card)):
            text, place = node.text, Place(node, 0)
        else:
            return
        hit = Hit(place, Layer([text], [place].__getitem__, flows=True), 0, len(text))
        self._ledger.nearest[leaf] = 1.0, self._candidate(hit)

    def _candidate(self, hit: Hit) -> Sighting:
        seen = Sighting(self.source, Bond.LOOSE, hit, nearest=as_nearest(hit.layer.joined[hit.start : hit.end]))
        self._freeze(seen, with_slot=False)
        return seen

    def _keep_strays(self) -> None:
        for needle, hits in self.hits.items():
            if needle in self._ledger.waiting and len(strays := self._ledger.strays[needle]) < MOST_STRAYS:
                shown = [hit for hit in hits[:_MOST_GUESSES] if hit.place.origin == "text"][:5] or hits[:5]
                outside = (hit for hit in shown if self._is_only or not self._layout.unit(hit.place.node))
                hit = next(outside, shown[0])
                strays.append(seen := Sighting(self.source, Bond.LOOSE, hit))
                self._freeze(seen, with_slot=True)

    def _guess_nearest(self) -> None:
        ledger = self._ledger
        if ledger.documents > _PAGES_GUESSED_AT:
            return
        for needle in [needle for needle in ledger.waiting if needle not in ledger.strays][:_MOST_GUESSES]:
            found = nearest_on_page(needle, self._page.main)
            if found and found[0] > ledger.nearest.get(needle, (-1.0,))[0]:
                ledger.nearest[needle] = found[0], self._candidate(found[1])
