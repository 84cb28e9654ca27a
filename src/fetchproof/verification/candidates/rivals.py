"""The values that a record has under a field's label: the claimed one, or its rivals."""

import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from functools import lru_cache
from itertools import islice

from ahocorasick_rs import AhoCorasick

from fetchproof.formats.verification import Match
from fetchproof.replies.stance import is_plain_absence
from fetchproof.values.booleans import read_boolean
from fetchproof.values.codes import is_code
from fetchproof.values.dates import Date
from fetchproof.values.folding import UNSPACED_LETTER
from fetchproof.verification.candidates.labels import Fit, fit_at, is_in_prose, label_fit, labels_at
from fetchproof.verification.candidates.offers import Offer, Offers, Right, best
from fetchproof.verification.candidates.rights import LONGEST_TEXT, is_small
from fetchproof.verification.claim.fields import Field
from fetchproof.verification.claim.keys import Key
from fetchproof.verification.comparing import is_close, is_of_type, value_match
from fetchproof.verification.page.model import LINK_STARTS, Shown
from fetchproof.verification.page.tree import CELLS, Layer, Lazy, Place, Span
from fetchproof.verification.rewording import copies
from fetchproof.verification.scope import Scope
from fetchproof.verification.squashing import squash
from fetchproof.verification.vocabulary import entries, meaning_of, phrases_of, stems_of, words_of

_SMALL_RECORD = 400
"""In characters. Every value of such a record is looked at; in a larger one, only those near the field's label."""
_BEFORE_LABEL, _AFTER_LABEL = 30, 120
_MOST_LABELS = 40
_LONGEST_PLACEHOLDER = 50
_YEAR = re.compile(r"(?:19|20)\d\d")
_UNIT_AND_BRACKET = re.compile(r" \w+\)|(?<=\((?:19|20)\d\d)\)")
_NEXT_FIELD = re.compile(r" [|·•] |[.,;] (?=[^\W\d]+: )")
_RATINGS = re.compile(r"\d+(?:[.,]\d{3})* rating")
_BYLINE = 200
"""In characters after the main heading: a date there with no label is the date of publication."""


def with_rival(field: Field, scope: Scope, claimed: Offer | None, mentioned: Iterable[Place]) -> Offers:
    mentioned = [*mentioned, *([claimed.place] if claimed else [])]
    seen = claimed if claimed and claimed.right is Right.SHOWN else None
    rivals = []
    for offer, shown in labelled_values(field, scope, mentioned):
        is_mentioned = any(map(offer.place.overlaps, mentioned))
        if match := "normalised" if is_mentioned else _agrees(field, offer.place, shown, scope, claimed is not None):
            # What metadata names and a reader sees has as good a right as what is labelled.
            agreeing = seen._replace(right=max(offer.right, Right.LABELLED)) if seen else offer._replace(match=match)
            claimed = best([claimed, agreeing])
        elif not _is_no_rival(field, offer.place):
            is_beside = claimed is not None and _is_beside(claimed.place, offer.place, scope)
            rivals.append(offer if is_beside else offer._replace(right=_right_of_rival(field, offer, shown, scope)))
    if claimed and field.key.needs_outer and claimed.right <= Right.SHOWN:
        # "Nylon" is not yet `composition.nylon`, but in "27% nylon, 23% wool" it is.
        inner = replace(field, key=field.key._replace(needs_outer=False))
        near = (offer for offer, _ in labelled_values(inner, scope) if offer.place.line == claimed.place.line)
        rivals += [offer for offer in near if not any(map(offer.place.overlaps, mentioned))]
    if claimed and claimed.right is Right.DECLARED and field.typed.kind == "code":
        # Metadata that gives codes of several kinds does not differ from a page that shows one of them.
        kinds = {rival.place.node.tag for rival in rivals if rival.place.layer.origin == "metadata"}
        rivals = [] if kinds - {claimed.place.node.tag} else rivals
    rivals += filter(None, [_in_heading(field, scope, claimed, mentioned)])
    rival = best(rivals)
    if claimed and claimed.right < Right.SHOWN and not (rival and rival.right > claimed.right):
        rival = _akin(field, scope, claimed, mentioned) or rival
    return Offers(claimed, rival or _in_byline(field, scope, claimed) or _chosen(field, scope, claimed))


def _akin(field: Field, scope: Scope, claimed: Offer, mentioned: list[Place]) -> Offer | None:
    """A code or a byline under a like label or class, which outweighs a value that is only there in passing."""
    page, key = scope.view.page, field.key
    if not (key.concept and key.concept.name in ("sku", "author") and scope.is_whole_page):
        return None
    is_named = fit_at(key, claimed.place, scope)[0] is Fit.EXACTLY
    if is_named and (claimed.right is Right.DECLARED or key.kind != "code"):
        return None
    marked = page.elements(f"[class*={key.concept.name} i]")[:_MOST_LABELS]
    spans = [page.main.trimmed(node.start, node.end) for node in marked]
    if any(span.overlaps(place) for span in spans for place in mentioned):
        return None
    labelled = map(_after, labels_in(key, page.main, (0, page.main.length)))
    for place in (*labelled, *spans):
        text = place.text
        is_of_kind = is_code(text) if key.kind == "code" else text.istitle() and 0 < text.count(" ") < 3
        if (
            is_of_kind
            and not _is_a_placeholder(text)
            and fit_at(key, place, scope)[0] >= Fit.PARTLY
            and scope.shows(place)
        ):
            return None if any(map(place.overlaps, mentioned)) else Offer(place, Right.SHOWN)
    return None


def _is_no_rival(field: Field, place: Place) -> bool:
    """ "2024 estimate" dates a figure, a rating of 0 is none, and "412 rating" is a count."""
    if field.key.is_a("rating") and _RATINGS.match(place.layer.text, place.start):
        return True
    if field.typed.kind == "null":
        return (field.key.is_a("rating") and not place.text.strip("0.,")) or _is_a_placeholder(place.text)
    if field.typed.kind == "url" and "." not in place.text and "/" not in place.text:
        return True
    is_a_year = _YEAR.fullmatch(place.text) and place.piece.end > place.end and field.key.kind != "date"
    return bool(is_a_year) and not _YEAR.search(field.typed.text)


def _is_a_placeholder(text: str) -> bool:
    words = f" {' '.join(words_of(text))} "
    return len(text) < _LONGEST_PLACEHOLDER and any(f" {phrase} " in words for phrase in entries("placeholder"))


def _is_beside(claimed: Place, rival: Place, scope: Scope) -> bool:
    """Two rows of one table, or two items of one list, have different labels because they are different fields."""
    is_near = claimed.layer is rival.layer and abs(claimed.start - rival.start) < _SMALL_RECORD
    is_in_row = claimed.node.within("tr") is not None and claimed.node.within("tr") is rival.node.within("tr")
    is_like = is_near and (is_in_row or scope.view.records.slot(claimed.node) == scope.view.records.slot(rival.node))
    return is_like and any(label.form != "markup" for label in labels_at(claimed, scope))


def _chosen(field: Field, scope: Scope, claimed: Offer | None) -> Offer | None:
    """The option that is selected, where the claim has another."""
    if not (claimed and claimed.right is Right.UNSEEN and field.record.is_alone):
        return None
    if field.typed.readings and field.key.near and not field.key.concept:
        return None  # `subscription_price` asks for another option on purpose.
    if is_small(claimed.place) and claimed.place.start > claimed.place.piece.start + 1 and not field.key.near:
        return None  # Some option has it by chance.
    node = scope.view.regions.chosen_instead(claimed.place.node)
    return Offer(scope.view.page.main.trimmed(node.start, node.end), Right.SHOWN) if node else None


def labelled_values(field: Field, scope: Scope, near: Sequence[Place] = ()) -> Iterator[tuple[Offer, Shown | None]]:
    """The record's own places that have the field's label, and a value of its type."""
    page, key = scope.view.page, field.key
    is_typed = field.typed.readings or (
        field.typed.kind == "null" and key.kind in ("number", "money", "duration", "date")
    )
    for layer in (scope.home, page.metadata):
        for span in scope.spans(layer):
            for place, shown in (
                _values(field, scope, layer, span, near) if is_typed else _texts(key, scope, layer, span)
            ):
                if (
                    fit_at(key, place, scope)[0] is Fit.EXACTLY
                    and scope.shows(place)
                    and not scope.view.regions.is_struck(place)
                ):
                    yield Offer(place, Right.EXACT if layer is scope.home else Right.DECLARED), shown


def _values(
    field: Field, scope: Scope, layer: Layer, span: Span, near: Sequence[Place]
) -> Iterator[tuple[Place, Shown | None]]:
    windows = [span]
    if layer.is_data:
        windows = [(piece.start, piece.end) for piece in _named_pieces(field.key, layer, span)]
    elif span[1] - span[0] > _SMALL_RECORD:
        windows = [(at.start - _BEFORE_LABEL, at.end + _AFTER_LABEL) for at in labels_in(field.key, layer, span)]
        # Initials may label the values around the claimed one: W x H.
        sides = (at for at in near if at.layer is layer and field.key.is_a("size"))
        windows += [(at.start - _BEFORE_LABEL, at.end + _BEFORE_LABEL) for at in sides]
    found = {shown.place: shown for window in windows for shown in scope.view.page.values(layer, window)}
    ends = (None, field.key.range_end) if field.key.range_end else (None, "low", "high")
    values = (shown for shown in found.values() if shown.range_end in ends and not _is_in_a_label(shown.place))
    return ((shown.place, shown) for shown in values if is_of_type(field.typed, field.key, shown.readings[0]))


def _is_in_a_label(place: Place) -> bool:
    """As the year is in "Revenue 2024" and "Population (2020)", and the number in "Calories (1 serving)"."""
    piece = place.piece
    is_last = piece.end == place.end and (place.node.within("dt", "th") or _YEAR.fullmatch(place.text))
    is_in_brackets = place.layer.text[place.start - 1] == "(" and _UNIT_AND_BRACKET.match(place.layer.text, place.end)
    cell = place.node.within(*CELLS)
    row = cell.parent.children if cell and cell.parent else []
    if len(row) == 2 and row[0] is cell and is_small(place) and place == piece:
        return any(map(str.isdigit, place.layer.text[row[1].start : row[1].end][:_BEFORE_LABEL]))  # A numbered row.
    return bool(is_last or is_in_brackets) and piece.text[:1].isalpha() and ":" not in piece.text


def _texts(key: Key, scope: Scope, layer: Layer, span: Span) -> Iterator[tuple[Place, Shown | None]]:
    if layer.is_data:
        places = list(_named_pieces(key, layer, span))
    else:
        cells = (layer.nodes[at].within(*CELLS) for at in layer.pieces_in(span) if span[1] - span[0] <= _SMALL_RECORD)
        places = [*map(_after, labels_in(key, layer, span)), *(layer.trimmed(c.start, c.end) for c in cells if c)]
    is_numbered = key.kind == "code" or key.is_a("phone", "fax")
    for place in dict.fromkeys(places):
        text = place.text
        if not _may_be_its_text(key, text) or (is_numbered and not any(map(str.isdigit, text))):
            continue
        # A code and a name are told from the next words of a sentence by their look.
        forms = ("pair", "before") if is_numbered or (key.is_a("author") and text[0].isupper()) else ("pair",)
        is_label = not layer.is_data and place.node.within("button", "label", "textarea", "dt", "th", "select")
        if not is_label and any(
            at.form in forms and label_fit(key, at) is Fit.EXACTLY for at in labels_at(place, scope)
        ):
            yield place, None


def _may_be_its_text(key: Key, text: str) -> bool:
    if len(text) > LONGEST_TEXT or text.endswith(":") or is_plain_absence(text):
        return False
    if text.startswith(LINK_STARTS) and key.kind == "text":
        return False
    return "@" in text if key.is_a("email") else bool(squash(text)) or read_boolean(text) is not None


def _named_pieces(key: Key, layer: Layer, span: Span) -> Iterator[Place]:
    """The values of data whose key, or the key above that, has something of the field's."""

    def is_akin(tag: str) -> bool:
        words, concept, *_ = meaning_of(tag.rpartition(":")[2], is_key=True)
        return tag == "value" or bool(words & key.words) or (concept is not None and concept == key.near)

    akin = Lazy(is_akin)
    nodes = ((at, layer.nodes[at]) for at in layer.pieces_in(span))
    return (layer.piece(at) for at, node in nodes if akin[node.tag] or (node.parent and akin[node.parent.tag]))


def _after(label: Place) -> Place:
    """The rest of the label's line, or the next line."""
    layer, start = label.layer, label.end
    while start < layer.length and not layer.text[start].isalnum() and start - label.end < _AFTER_LABEL:
        start += 1
    rest = layer.text[start : Place(layer, start, start).line.end]
    return layer.trimmed(start, start + len(_NEXT_FIELD.split(rest, 1)[0]))


@lru_cache(maxsize=256)
def _label_finder(key: Key) -> AhoCorasick:
    phrases = [*(phrases_of(key.concept) if key.concept else ()), *key.words]
    phrases += [phrase[:-2] for phrase in phrases if key.kind == "code" and phrase[2:].endswith("no")]  # Item #
    return AhoCorasick([*phrases, "total"] if key.is_a("total_time") else phrases)


def labels_in(key: Key, layer: Layer, span: Span) -> Iterator[Place]:
    def whole_words() -> Iterator[Place]:
        for place in layer.matches(_label_finder(key), span, LONGEST_TEXT):
            before, after = layer.text[place.start - 1 : place.start], layer.text[place.end : place.end + 2]
            if UNSPACED_LETTER.match(place.text) or not (before.isalpha() or after.removeprefix("s")[:1].isalpha()):
                yield Place(layer, place.start, place.end + after.startswith("s"))

    return islice(whole_words(), _MOST_LABELS)


def _agrees(field: Field, place: Place, shown: Shown | None, scope: Scope, is_found: bool) -> Match | None:
    """Whether a labelled value is the claimed one. If that is found elsewhere, a rounded or a shortened form is too."""
    typed = field.typed
    if shown is None:
        text = squash(place.text)
        is_part = text in typed.squashed or (typed.kind == "text" and " " in typed.text and typed.squashed in text)
        return "normalised" if is_found and is_part else None
    unit = next(filter(None, (label.meaning.unit for label in labels_at(place, scope) if label.form != "markup")), None)
    pairs = [(claimed, reading) for claimed in typed.readings for reading in shown.readings]
    match = next(filter(None, (value_match(claimed, typed.unit, reading, unit) for claimed, reading in pairs)), None)
    is_short = place.text[-1].isalpha()  # 18.4k
    return match or ("normalised" if is_found and any(is_close(*pair, is_short=is_short) for pair in pairs) else None)


def _right_of_rival(field: Field, offer: Offer, shown: Shown | None, scope: Scope) -> Right:
    """In a whole page, text has many ways to be right: an author's co-author, a brand's maker."""
    is_single = (
        shown is not None or field.key.is_a("code", "colour", "phone", "fax") or field.typed.kind in ("null", "code")
    )
    if offer.right is Right.EXACT:
        is_exact = not scope.is_whole_page or offer.place.layer.is_data
        return Right.EXACT if is_exact else Right.LABELLED if is_single else Right.DECLARED
    is_also_shown = (is_single or field.key.is_a("author", "brand")) and _is_also_shown(offer.place, shown, scope)
    return (Right.UNSEEN, Right.DECLARED, Right.LABELLED)[is_single + is_also_shown]


def _is_also_shown(place: Place, shown: Shown | None, scope: Scope) -> bool:
    page = scope.view.page
    spans = scope.spans(page.main)
    if shown is None:
        seen = copies(place.text, page.main, spans)
    else:
        value = shown.readings[0]
        value = Date(value.year, value.month, value.day) if isinstance(value, Date) else value
        values = (other for span in spans for other in page.values(page.main, span))
        seen = (
            o.place for o in values if any(type(r) is type(value) and value_match(value, None, r) for r in o.readings)
        )
    return any(not is_small(at) and scope.shows(at) for at in islice(seen, 10))


def _in_heading(field: Field, scope: Scope, claimed: Offer | None, mentioned: list[Place]) -> Offer | None:
    """The heading that the title repeats names the page's own thing. A name that is only in links is another's."""
    heading, page = scope.view.regions.heading, scope.view.page
    if not (claimed and heading and scope.is_whole_page and field is field.record.name and field.key.is_a("name")):
        return None
    words, seen = stems_of(page.text_of(heading)[:LONGEST_TEXT]), [at for at in mentioned if at.layer is page.main]
    is_titled = 2 * len(words & stems_of(page.title)) > len(words) > 1
    is_linked = seen and all(at.node.within("a") and not at.node.within("h1") for at in seen)
    is_another = is_titled and is_linked and not stems_of(field.typed.text) <= words | stems_of(page.title)
    return Offer(page.main.trimmed(heading.start, heading.end), Right.EXACT) if is_another else None


def _in_byline(field: Field, scope: Scope, claimed: Offer | None) -> Offer | None:
    heading, page = scope.view.regions.heading, scope.view.page
    if not (field.key.is_a("published") and scope.is_whole_page and heading):
        return None
    dates = (s for s in page.values(page.main, (heading.end, heading.end + _BYLINE)) if isinstance(s.readings[0], Date))
    bare = (s for s in dates if fit_at(field.key, s.place, scope)[0] is not Fit.OTHER and not is_in_prose(s.place))
    shown = next((s for s in bare if scope.shows(s.place) and not s.place.node.within("figcaption")), None)
    is_other = shown and not _agrees(field, shown.place, shown, scope, claimed is not None)
    is_sure = claimed is None or claimed.place.position < heading.start - _BYLINE or is_in_prose(claimed.place)
    return Offer(shown.place, Right.LABELLED if is_sure else Right.DECLARED) if shown and is_other else None
