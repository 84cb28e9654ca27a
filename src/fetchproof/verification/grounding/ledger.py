"""What the evidence has shown of a claim so far. Its size follows the claim's, however many pages stream past."""

from collections import Counter, defaultdict
from collections.abc import Sequence

from fetchproof.verification.grounding.claims.structure import Leaf, Record
from fetchproof.verification.grounding.dossier import Dossier
from fetchproof.verification.grounding.search.needles import Needle
from fetchproof.verification.grounding.search.searcher import Searcher
from fetchproof.verification.grounding.sightings import Sighting

MOST_STRAYS = 4
_MOST_SHARING_A_NAME = 50
_MOST_SLOTS = 1_000_000
"""Kept over all pages, to bound memory."""


class Ledger:
    def __init__(self, records: Sequence[Record], quotes: Sequence[Leaf]) -> None:
        self.dossiers = {record: Dossier(record) for record in records}
        leaves = [*(leaf for record in records for leaf in record.leaves), *quotes]
        self.waiting = Counter(leaf.needle for leaf in leaves if leaf.needle)
        """For each needle, how many of its leaves are in a record that is not settled."""
        self.searcher = Searcher(list(self.waiting))
        self.triggers: dict[Needle, list[Dossier]] = defaultdict(list)
        """The records that a page is examined for, if a needle stands on it. Common values trigger none."""
        self.strays: dict[Needle, list[Sighting]] = defaultdict(list)
        """The first few pages where each needle stands, whatever the record."""
        self.discounted: dict[Needle, Sighting] = {}
        """Places that support nothing, with the reason as their doubt."""
        self.nearest: dict[Needle | Leaf, tuple[float, Sighting]] = {}
        self.refusals: Counter[str] = Counter()
        self.documents = 0
        self.room_for_slots = _MOST_SLOTS
        for dossier in self.dossiers.values():
            for needle in self._telling(dossier.record):
                self.triggers[needle].append(dossier)

    def _telling(self, record: Record) -> set[Needle]:
        def tells(leaf: Leaf) -> bool:
            sharing = self.waiting[leaf.needle] if leaf.needle else 0
            return record.is_lone or sharing <= (_MOST_SHARING_A_NAME if record.identifies(leaf) else 1)

        return {leaf.needle for leaf in record.leaves if leaf.needle and tells(leaf)}

    def settle(self, dossier: Dossier) -> None:
        dossier.is_settled = True
        dossier.standings = dossier.own
        for leaf in dossier.record.leaves:
            assert leaf.needle
            self.waiting[leaf.needle] -= 1
            if not self.waiting[leaf.needle]:
                del self.waiting[leaf.needle]
                self.strays.pop(leaf.needle, None)
