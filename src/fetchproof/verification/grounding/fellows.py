"""What the records of one claimed list say of each other on a page. The markup alone cannot settle these."""

import re
from bisect import bisect_left
from collections import Counter, defaultdict
from collections.abc import Mapping

from fetchproof.verification.grounding.claims.structure import Record
from fetchproof.verification.grounding.layout.bond import Bond
from fetchproof.verification.grounding.layout.relations import Layout
from fetchproof.verification.grounding.pages.layer import Place
from fetchproof.verification.grounding.pages.tree import Node, fork
from fetchproof.verification.grounding.placing import Placer
from fetchproof.verification.grounding.search.needles import Hit
from fetchproof.verification.grounding.sightings import Standing

_Found = Mapping[Record, list[Standing]]
_SENTENCE_END = re.compile(r"(?:(?<=[\d)%])|(?<=[a-z]{4}))[.!?]\s+[A-Z]")
_LONGEST_SENTENCE = 600
_FEW_HITS = 8


def compare_fellows(found: _Found, placer: Placer, layout: Layout) -> None:
    collections: dict[str, dict[Record, list[Standing]]] = defaultdict(dict)
    for record, standings in found.items():
        if standings and not standings[0].is_topic:
            collections[record.collection][record] = standings
    for fellows in collections.values():
        if len(fellows) > 1:
            _favour_the_order(fellows, placer, layout)
            best = {record: max(standings, key=lambda s: s.score) for record, standings in fellows.items()}
            _give_way_to_rivals(best, placer)
            _keep_to_the_sentence(best, placer)
            _keep_to_the_list(fellows, best)


def _favour_the_order(fellows: _Found, placer: Placer, layout: Layout) -> None:
    """Of two rows that share a record's values, its own is the one that keeps the claim in the page's order."""
    shifts: dict[Standing, tuple[Node | None, int]] = {}
    agreeing: Counter[tuple[Node | None, int]] = Counter()
    for record, standings in fellows.items():
        for standing in standings:
            if card := layout.unit(placer.pivots[standing].place.node):
                shifts[standing] = card.parent, card.index - record.number
                agreeing[shifts[standing]] += len(standing.tied) == len(record.leaves)
    for standing, shift in shifts.items():
        standing.is_in_turn = agreeing[shift] > 1


def _give_way_to_rivals(best: Mapping[Record, Standing], placer: Placer) -> None:
    """A value that is always closer to another record's name is that record's."""
    named = {
        standing: placer.pivots[standing].place for record, standing in best.items() if standing.pivot is record.anchor
    }
    rivals = sorted(named.values(), key=lambda place: place.order)
    for standing, own in named.items():
        for leaf, seen in standing.sightings.items():
            hits = placer.hits(leaf)
            is_loose = seen.bond in (Bond.OPEN, Bond.LOOSE) and len(hits) <= _FEW_HITS
            if is_loose and all(_is_closer_to_one_of(rivals, own.node, hit.place) for hit in hits):
                seen.bond = Bond.APART


def _is_closer_to_one_of(rivals: list[Place], own: Node, place: Place) -> bool:
    at = bisect_left(rivals, place.order, key=lambda rival: rival.order)
    distance = len(fork(place.node, own)[0])
    return any(len(fork(place.node, rival.node)[0]) < distance for rival in rivals[max(0, at - 1) : at + 1])


def _keep_to_the_sentence(best: Mapping[Record, Standing], placer: Placer) -> None:
    """In prose that names several records, a value belongs to the one that its sentence names."""
    by_text: dict[Node, dict[Standing, Hit]] = defaultdict(dict)
    for record, standing in best.items():
        if standing.pivot is record.anchor:
            by_text[placer.pivots[standing].place.node][standing] = placer.pivots[standing]
    for node, named in by_text.items():
        taken = {_sentence(name) for name in named.values()} if len(named) > 1 else set()
        for standing in named if len(taken) > 1 else ():
            names = [hit for hit in placer.hits(standing.pivot)[:_FEW_HITS] if hit.place.node is node]
            own = set(map(_sentence, names))
            for leaf, seen in standing.sightings.items():
                hits = placer.hits(leaf)
                if len(hits) <= _FEW_HITS and all(
                    hit.place.node is node and (at := _sentence(hit)) in taken and at not in own for hit in hits
                ):
                    seen.bond = Bond.APART


def _sentence(hit: Hit) -> int:
    """Where the sentence that holds it ends."""
    end = hit.layer.bounds(hit.start)[1]
    stop = _SENTENCE_END.search(hit.layer.joined, hit.end, min(end, hit.end + _LONGEST_SENTENCE))
    return stop.start() if stop else end


def _keep_to_the_list(fellows: _Found, best: Mapping[Record, Standing]) -> None:
    """Where most records take a field from their rows of one list, a mention elsewhere cannot supply it."""
    templates = Counter(standing.template for standing in best.values() if len(standing.tied) > 1)
    usual, count = templates.most_common(1)[0] if templates else (None, 0)
    if usual is None or count < max(2, len(best) / 2):
        return
    tied = Counter(leaf.column for standing in best.values() if standing.template == usual for leaf in standing.tied)
    for standings in fellows.values():
        row = max((s for s in standings if s.template == usual), key=lambda s: s.score, default=None)
        if row is None:
            continue
        for leaf, seen in row.sightings.items():
            if seen.bond is Bond.APART and tied[leaf.column] >= max(2, count / 3):
                for other in standings:
                    if other.template != usual:
                        other.sightings[leaf].bond = Bond.LOOSE
