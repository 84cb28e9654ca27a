"""Where a record gives a value of which the page has no copy: restated, in words, as a range, a size or stars."""

import re
from collections.abc import Iterator
from itertools import islice, pairwise

from fetchproof.values.dates import Date, Time
from fetchproof.values.found import Found, Value, magnitude
from fetchproof.values.locales import UNKNOWN, Locale
from fetchproof.values.numbers import FRACTIONS, spelt_number
from fetchproof.values.scanning import scan
from fetchproof.verification.candidates.offers import Offer, Right
from fetchproof.verification.candidates.rights import by_region
from fetchproof.verification.candidates.rivals import labels_in
from fetchproof.verification.claim.fields import Field
from fetchproof.verification.comparing import value_match
from fetchproof.verification.page.model import stated
from fetchproof.verification.page.tree import Place
from fetchproof.verification.rewording import copies, inflected, rearranged, restated
from fetchproof.verification.scope import Scope
from fetchproof.verification.vocabulary import entries, has_word, meaning_of

_LONGEST_RUN = 50
_BY = re.compile(r" ?(?:[xX×х*]|by) ?")
_BESIDE_LABEL = 12
"""In characters: room for one word, as in "seven turnovers" and "serves four"."""
_MOST_PIECES, _MOST_ELEMENTS = 20, 300
_SCORE = re.compile(r"^(?![012]?\d:[0-5]\d$)(\d{1,3}):(\d{1,3})$", re.MULTILINE)
"""Two numbers that are no time of day."""
_FRACTION = re.compile(rf"[{FRACTIONS}]|\d[/⁄]\d")
_INITIALS = range(3, 6)
_WORD_AND_NEXT = re.compile(r"(\w+)(?=(?:[ -]([^\W\d]+))?)")
_AT = r" ?[(\[{](?i:at)[)\]}] ?"
_PREFIXES = {"version": "[vV]", "postcode": "[A-Z]{1,2}-"}
_ROUNDED = 0.007
"""⅔ is written 0.66 or 0.67."""
_STARS = re.compile("[★⭐]{1,5}")


def in_other_words(field: Field, scope: Scope) -> Offer | None:
    place = next(_places(field, scope), None)
    return by_region(field, Offer(place, Right.SHOWN, "normalised"), scope) if place else None


def _places(field: Field, scope: Scope) -> Iterator[Place]:
    typed, page = field.typed, scope.view.page
    main, spans = page.main, scope.spans(page.main)
    if typed.text.isdecimal() and (
        prefix := next((at for name, at in _PREFIXES.items() if has_word(field.key.name, name)), "")
    ):
        yield from _matches(rf"(?<![\w-]){prefix}{typed.text}(?![\w-]|\.\d)", scope)
    yield from _in_markup(field, scope) if field.key.near and field.key.near.name == "id" else ()
    if typed.kind in ("text", "code") and (run := _run_of(typed.text)):
        values, ends = list(scope.values()), [magnitude(one.readings[0]) for one in (run[0], run[-1])]
        pairs = zip(values, values[len(run) - 1 :], strict=False)
        alike = (pair for pair in pairs if [magnitude(one.readings[0]) for one in pair] == ends)
        rows = (Place(scope.home, first.place.start, last.place.end) for first, last in alike)
        yield from (row for row in rows if _is_same_run(run, _run_of(row.text, page.locale)))
    if typed.kind in ("text", "code") and not typed.squashed:  # Signs alone, such as ££.
        signs = re.escape(typed.text)
        yield from _matches(rf"(?<![\d{signs}]){signs}(?![\d{signs}])", scope)
    elif "@" in typed.text[1:] and " " not in typed.text:  # Hidden from spammers.
        yield from _matches(rf"(?<![\w.-]){_AT.join(map(re.escape, typed.text.split('@')))}(?![\w-]|\.\w)", scope)
    elif typed.kind == "text":
        yield from filter(None, (restated(typed, layer, scope.spans(layer)) for layer in (main, page.metadata)))
        yield from filter(None, [rearranged(typed, main, spans)] if field.in_list else [])
        if typed.text.isupper() and typed.text.isalpha() and len(typed.text) in _INITIALS:  # All-Wheel Drive
            yield from _matches("^" + "[ -]".join(rf"{letter}[a-z]+" for letter in typed.text) + "$", scope)
        # "/month" is `monthly`. No other English ending is safe to ignore.
        if page.locale.language not in ("", "en") or typed.text.endswith("ly"):
            yield from filter(None, [inflected(typed, main, spans)])
    elif typed.kind == "date":
        yield from _short_dates(typed.readings[0], scope)
    elif field.value == 0 and field.key.kind == "money":
        yield from (at for word in entries("free") for at in copies(word, main, spans) if _is_free(field, at, scope))
    elif typed.kind == "number":
        yield from _numbers(field, scope)


def _numbers(field: Field, scope: Scope) -> Iterator[Place]:
    page = scope.view.page
    main, spans = page.main, scope.spans(page.main)
    number = magnitude(field.typed.readings[0])
    yield from (place for place, stars in _stars(field, scope) if stars == number)
    if number and number < 0 and field.key.is_a("latitude", "longitude"):
        yield from _matches(rf"(?<![\d.]){re.escape(str(-number))}0* ?° ?[SW]\b", scope)
    if number and number % 1:
        fractions = (shown for shown in scope.values() if _FRACTION.search(shown.place.text))
        yield from (s.place for s in fractions if abs((magnitude(s.readings[0]) or 0) - number) < _ROUNDED)
    if number and 0 < number < 1 and field.key.kind == "money":
        pence = r"|p\b" if "£" in main.text or page.locale.currency == "GBP" else ""
        cents = re.escape(f"{(number * 100).normalize():f}")
        yield from _matches(rf"(?<![\d.,]){cents} ?(?:¢|cents?\b{pence})", scope)
    for score in (found for span in spans for found in _SCORE.finditer(main.text, *span)):
        if number in list(map(int, score.groups())) and field.key.kind != "money":
            yield Place(main, *score.span())
    for place in _may_spell(field, scope):
        # "Two-year" is 2, or 24 months.
        spelt = ((spelt_number(word, page.locale), rest) for word, rest in _WORD_AND_NEXT.findall(place.text[:300]))
        values = (found.readings[0] for count, rest in spelt if count for found in scan(f"{count} {rest}", page.locale))
        if any(
            magnitude(one) == number or value_match(field.typed.readings[0], field.typed.unit, one) for one in values
        ):
            yield place


def _in_markup(field: Field, scope: Scope) -> Iterator[Place]:
    """A record's id is in its own links and elements: `?f=11`, `id="post-3277"`."""
    text = field.typed.text
    if not (text.isdecimal() and field.weight):
        return
    token = re.compile(rf"([A-Za-z]*)([-_=/]?)(?<!\d){re.escape(text)}(?![^\W_])")
    # Classes have small numbers for layout.
    names = ("href", "id", "name", "class") if len(text) > 2 else ("href", "id")

    def has_id(value: str) -> bool:
        return any((mark or len(text) > 3) and not has_word(word, "layout") for word, mark in token.findall(value))

    owned = {unit.head: unit.head.below() for unit in scope.units}
    if scope.is_whole_page and (heading := scope.view.regions.heading) and len(text) > 2:
        owned[heading] = heading.lineage()
    for head, nodes in owned.items():
        given = ((name, node.attribute(name)) for node in islice(nodes, _MOST_ELEMENTS) for name in names)
        yield from (stated(head, name, value) for name, value in given if has_id(value))


def _short_dates(claimed: Value, scope: Scope) -> Iterator[Place]:
    """Spellings that could as well be numbers: `2031.09`, `3.10.`, or `12/08` or `06.20` on a line of its own."""
    if isinstance(claimed, Time):
        yield from _matches(rf"^{claimed.hour:02}\.{claimed.minute:02}$", scope)
    elif isinstance(claimed, Date) and not claimed.time:
        month, day = f"0?{claimed.month}", f"0?{claimed.day}"
        in_a_year = rf"^(?=.{{5}}$)(?:{month}[/-]{day}|{day}[/-]{month})$|(?<![\d.]){day}\.{month}\.(?!\d)"
        yield from _matches(in_a_year if claimed.day else rf"(?<![\d.,]){claimed.year}\.{month}(?![.,]?\d)", scope)


def _matches(pattern: str, scope: Scope) -> Iterator[Place]:
    main, finder = scope.view.page.main, re.compile(pattern, re.MULTILINE)
    return (Place(main, *found.span()) for span in scope.spans(main) for found in finder.finditer(main.text, *span))


def _run_of(text: str, locale: Locale = UNKNOWN) -> list[Found]:
    """Its values, if the text is a range or a size (20 x 30 cm) and no more."""
    found = list(scan(text, locale)) if len(text) < _LONGEST_RUN else []
    is_joined = all(b.range_end == "high" or _BY.fullmatch(text, a.end, b.start) for a, b in pairwise(found))
    is_run = len(found) > 1 and is_joined and (found[0].start, found[-1].end) == (0, len(text))
    return found if is_run else []


def _is_same_run(claimed: list[Found], shown: list[Found]) -> bool:
    return len(claimed) == len(shown) and all(
        a.range_end == b.range_end and value_match(a.readings[0], None, b.readings[0])
        for a, b in zip(claimed, shown, strict=True)
    )


def _is_free(field: Field, word: Place, scope: Scope) -> bool:
    """ "Free shipping" is said of the shipping, and "Free" alone of the thing."""
    said_of = meaning_of(word.piece.text[:80]).concept
    is_alone = len(word.piece.text.split()) <= 2 and said_of is None
    return scope.shows(word) and (is_alone or said_of == field.key.near)


def _may_spell(field: Field, scope: Scope) -> list[Place]:
    """Where a number in words is the field's: in a record of a list, or beside the field's name."""
    main = scope.view.page.main
    if not scope.is_whole_page:
        return [main.piece(at) for span in scope.spans(main) for at in main.pieces_in(span)[:_MOST_PIECES]]
    return [
        Place(main, max(at.line.start, at.start - _BESIDE_LABEL), min(at.line.end, at.end + _BESIDE_LABEL))
        for at in labels_in(field.key, main, (0, main.length))
    ]


def _stars(field: Field, scope: Scope) -> Iterator[tuple[Place, object]]:
    """A rating that is drawn: by star signs, or by a style sheet from a class such as `star-rating Three`."""
    page = scope.view.page
    for start, end in scope.spans(page.main) if field.key.is_a("rating") else ():
        for run in _STARS.finditer(page.main.text, start, end):
            yield Place(page.main, *run.span()), len(run[0])
        for node in page.elements("[class*=star i], [class*=rating i]"):
            classes = node.attribute("class")
            if start <= node.start < end:
                for word in re.findall(r"[A-Za-z]+|\d+", classes):
                    yield stated(node, "class", classes), int(word) if word.isdecimal() else spelt_number(word)
