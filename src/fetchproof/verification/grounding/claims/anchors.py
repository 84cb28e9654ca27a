"""Which leaf names a record."""

from collections import defaultdict
from collections.abc import Sequence

from fetchproof.verification.grounding.claims.structure import Leaf, Record
from fetchproof.verification.grounding.words import listed, name_words


def choose_anchors(records: Sequence[Record]) -> None:
    """Give each record the leaf that best tells it from its fellows. Records hold only leaves with needles by now."""
    collections = defaultdict(list)
    for record in records:
        collections[record.collection].append(record)
    for fellows in collections.values():
        values = defaultdict(list)
        for leaf in (leaf for record in fellows for leaf in record.leaves):
            values[leaf.column].append(leaf.needle)
        varied = {column: len(set(found)) >= 0.7 * len(found) for column, found in values.items()}
        for number, record in enumerate(fellows):
            record.number, record.is_lone = number, len(fellows) == 1
            if single := [leaf for leaf in record.leaves if not leaf.in_list]:
                record.anchor = anchor = max(single, key=lambda leaf: (varied[leaf.column], _naming(leaf)))
                # A leading name outweighs two other fields; any other anchor only breaks a tie.
                anchor.weight = 2.1 if anchor is single[0] and record.is_named and varied[anchor.column] else 1.2


def _naming(leaf: Leaf) -> int:
    assert leaf.needle
    words = name_words(leaf.key)
    is_text = leaf.needle.number is None and not leaf.needle.dates and not leaf.needle.is_link
    if is_text and words and words <= listed("name"):
        return 5
    if words & listed("code"):
        return 3
    return (4 if words & {"name", "title"} else 2) if is_text else int(not words & listed("price"))
