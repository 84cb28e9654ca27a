"""How well a page's label fits a field's key."""

from enum import IntEnum

from fetchproof.verification.claim.keys import Key
from fetchproof.verification.page.labels import Label
from fetchproof.verification.page.tree import Place
from fetchproof.verification.scope import Scope
from fetchproof.verification.squashing import squash
from fetchproof.verification.vocabulary import listed

_LONGEST_LABELLED_LINE = 120
"""Words beside a value in a longer line, or in a sentence, are prose and no label."""
_WORDS_OF_A_SENTENCE = 5


class Fit(IntEnum):
    OTHER = 0
    """It names another field that we know."""
    UNKNOWN = 1
    PARTLY = 2
    EXACTLY = 3


def label_fit(key: Key, label: Label) -> Fit:
    words, concept, is_exact, _ = label.meaning
    if key.is_a("total_time") and concept and concept.name == "total":
        concept = key.concept
    # `bid_count` is the 5 in "5 bids" and in "Bids: 5".
    own = key.words - listed("counting") if label.form == "after" or label.text.endswith("s") else key.words
    is_same = words in (own, key.words, key.words | key.outer) and len("".join(words)) > 1
    if concept and key.near and concept != key.near:
        # A cell under "Author" may hold a date too.
        is_comparable = concept.kind and (concept.kind != "text" or key.kind not in ("date", "number", "money"))
        is_another = is_exact and is_comparable and key.concept and label.form != "markup"
        return Fit.OTHER if is_another else Fit.UNKNOWN
    if is_same or (is_exact and concept == key.concept):
        # A class is shared by a group of fields, and `price` is not yet `shipping.price`.
        is_partial = label.form == "markup" or (key.needs_outer and words == key.words and not key.concept)
        return Fit.PARTLY if is_partial else Fit.EXACTLY
    is_akin = (concept and concept == key.near) or (key.words and key.words <= words) or words == key.outer
    return Fit.PARTLY if is_akin else Fit.UNKNOWN


def labels_at(place: Place, scope: Scope) -> list[Label]:
    """Not the words of a sentence, nor the record's own name, which may hold any word."""
    labels = scope.view.labels.of(place)
    if is_in_prose(place):
        labels = [label for label in labels if label.form in ("pair", "markup")]
    name = scope.record.name.typed.squashed if scope.record.name and not place.layer.is_data else ""
    return [label for label in labels if not name or label.form == "markup" or not _is_name(squash(label.text), name)]


def _is_name(label: str, name: str) -> bool:
    return name in label or (label in name and 2 * len(label) > len(name))


def is_in_prose(place: Place) -> bool:
    line, text = place.line.text.strip(), place.text
    is_sentence = line.endswith(".") and line.count(" ") - text.count(" ") >= _WORDS_OF_A_SENTENCE
    return is_sentence or len(line) - len(text) > _LONGEST_LABELLED_LINE


def fit_at(key: Key, place: Place, scope: Scope) -> tuple[Fit, Label | None]:
    """That of the best label. A label that a reader sees outweighs a class."""
    fits = [(label_fit(key, label), label) for label in labels_at(place, scope)]
    if key.outer and any(label.form == "pair" and label.meaning.words > key.words for _, label in fits):
        # Under `departure`, `gate` is not yet `arrival.gate`.
        fits = [(min(fit, Fit.PARTLY) if at.meaning.words == key.words else fit, at) for fit, at in fits]
    best = max(fits, key=lambda found: (found[0], found[1].form != "markup"), default=None)
    if best and best[0] >= Fit.PARTLY and (best[1].form != "markup" or place.layer.is_data):
        return best
    return next((found for found in fits if found[0] is Fit.OTHER), best or (Fit.UNKNOWN, None))
