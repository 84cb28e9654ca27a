"""The mentions of claimed values in one page. It knows values, and no records."""

import re
from bisect import bisect_left, bisect_right
from collections import defaultdict
from collections.abc import Hashable, Iterable, Iterator
from decimal import Decimal
from functools import cached_property
from urllib.parse import unquote

from ahocorasick_rs import AhoCorasick
from msgspec import Struct

from fetchproof.formats.verification import Match
from fetchproof.values.dates import Date, Time
from fetchproof.values.durations import Duration
from fetchproof.values.found import Value, magnitude
from fetchproof.values.money import SIGN
from fetchproof.values.numbers import FRACTIONS
from fetchproof.values.quantities import Quantity, in_unit
from fetchproof.values.urls import is_url, normal_url
from fetchproof.verification.claim.typing import Typed
from fetchproof.verification.comparing import as_time_of_day, measure, text_match, tolerance, value_match, whole_phone
from fetchproof.verification.page.data import unescaped
from fetchproof.verification.page.echoes import Echoes
from fetchproof.verification.page.model import ADDRESS, LINK_STARTS, LINKS, TIMESTAMP, Page, Shown
from fetchproof.verification.page.tree import Layer, Lazy, Place
from fetchproof.verification.squashing import SEPARATOR, squash

_BEFORE_LITERAL = re.compile(rf"""[:=,\[]\s?(?:\\?["'])?{SIGN}?\Z""")
_AFTER_LITERAL = re.compile(r"(?:\.?0+)?(?![\w.%])")
_ESCAPED = re.compile(r"\\[un]")
_NAMES_A_THING = re.compile(r"[^/]/[^/]*(?:\d|\w-\w)[^/]*/?\Z")
_NEEDS_QUERY = re.compile(r"\.(?:php|aspx?|jsp|cgi|cfm|do)\?|[?&](?:\w*id|p|sku|item)=", re.IGNORECASE)
_RUN = re.compile(rf"[\d{FRACTIONS}]+")
_REDIRECT = re.compile(r"=(https?(?::|%3A)[^&]+)")
_UPWARDS = re.compile(r"(?:\.{0,2}/)*")
_DAY_OF_A_PROGRAMME = 3000
"""In characters: how far a time of day may be from its date."""
_MOST_JOINED = 3
_SHORTEST_IN_LINK = 4
"""A shorter code is in some address by chance."""


class Mention(Struct, frozen=True, gc=False):
    place: Place
    match: Match
    shown: Shown | None = None


def _index_keys(value: Value) -> Iterator[Hashable]:
    if isinstance(value, Date):
        yield from ((value.month, value.day), (value.month, None), value.time, value.year)
    else:
        yield from (value if isinstance(value, Time) else magnitude(value), as_time_of_day(value))


def _claimed_keys(value: Value) -> list[Hashable]:
    if isinstance(value, Date):
        # Another zone may have another day.
        return [(value.month, value.day if value.offset is None else None)]
    return [value if isinstance(value, Time) else magnitude(value)]


def _is_that_day(claimed: Date, shown: Shown) -> bool:
    dates = (reading for reading in shown.readings if isinstance(reading, Date))
    return any(
        (date.month, date.day) == (claimed.month, claimed.day) and date.year in (None, claimed.year) for date in dates
    )


def _last_part(url: str) -> str:
    return squash(url.partition("#")[0].partition("?")[0].rstrip("/").rpartition("/")[2].removeprefix("www."))


def _spellings(typed: Typed) -> list[str]:
    """Squashed. A short name may also be two members of data, as a first and a last name are, or be turned round."""
    words = typed.text.split(" ", _MOST_JOINED) if typed.kind == "text" else []
    cuts = range(1, len(words)) if len(words) <= _MOST_JOINED and "\0" not in typed.text else ()
    parts = ((squash("".join(words[:at])), squash("".join(words[at:]))) for at in cuts)
    joined = [SEPARATOR.join(pair) for pair in parts if all(pair)]
    turned = [squash("".join((words[-1], *words[:-1])))] if len(words) > 1 and typed.text.istitle() and joined else []
    return [typed.squashed, *joined, *turned] if typed.squashed else []


class Sought:
    """All of a claim's values, ready to be found in one pass over a page."""

    def __init__(self, values: Iterable[Typed]) -> None:
        self.all = list(dict.fromkeys(values))
        self.by_text: dict[str, list[Typed]] = defaultdict(list)
        self.by_key: dict[Hashable, list[Typed]] = defaultdict(list)
        self.by_digits: dict[str, list[Typed]] = defaultdict(list)
        self.by_last_part: dict[str, list[Typed]] = defaultdict(list)
        self.spellings = Lazy(_spellings)
        for typed in self.all:
            for spelling in self.spellings[typed]:
                self.by_text[spelling].append(typed)
            if typed.kind == "url":
                self.by_last_part[_last_part(normal_url(typed.text))].append(typed)
            for reading in typed.readings:
                for key in filter(lambda key: key is not None, _claimed_keys(reading)):
                    self.by_key[key].append(typed)
                if digits := _in_source(reading):
                    for spelling in {digits, digits.replace(".", "")}:  # A price may be in cents.
                        self.by_digits[spelling].append(typed)
        self.runs = {run for typed in self.all for reading in typed.readings for run in _runs(reading)}
        self.has_dates = any(typed.kind == "date" for typed in self.all)
        self.texts, self.digits = list(self.by_text), list(self.by_digits)
        self.text_finder = AhoCorasick(self.texts, store_patterns=True)

    @cached_property
    def run_finder(self) -> AhoCorasick:
        return AhoCorasick([run or "0" for run in self.runs])

    @cached_property
    def digit_finder(self) -> AhoCorasick:
        return AhoCorasick(self.digits)


def _runs(value: Value) -> set[str]:
    """Runs of digits, less their zeros at both ends, of which each spelling of the value has one."""
    if isinstance(value, Date):
        parts = value.day or value.year or value.month, value.offset is not None and value.year
        return {str(number).strip("0") for number in parts if number} | (_runs(value.time) if value.time else set())
    number = abs(Decimal(value.hour) if isinstance(value, Time) else magnitude(value) or Decimal())
    whole, _, fraction = f"{number:f}".partition(".")
    zeros = len(whole) - len(whole.rstrip("0"))
    # The last group that is not all zeros, of three digits as in 1.2M, and of four as in 108.5万.
    last_groups = (whole[-(zeros // size + 1) * size :] for size in (3, 4))
    runs = {whole, whole + fraction, *last_groups, str(int(whole) % 12) * isinstance(value, Time) or whole}
    if fraction.strip("0") and number < 100:
        runs |= {"2", "3", "4", "8", fraction} if (number * 24) % 1 < Decimal("0.1") or number < 1 else set()
    return {run.strip("0") for run in runs if run}


def _in_source(value: Value) -> str:
    if isinstance(value, Date):
        return f"{value.year}-{value.month:02}-{value.day:02}" if value.year and value.day else ""
    return "" if (number := magnitude(value)) is None else f"{number.normalize():f}"


class _LayerMentions:
    def __init__(self, sought: Sought, page: Page, echoes: Echoes, layer: Layer) -> None:
        self._sought, self._page, self._echoes, self.layer = sought, page, echoes, layer
        self.echoed: dict[Typed, Place] = {}
        self._known: dict[Typed, list[Mention]] = {}
        self._converted: dict[str, list[tuple[Decimal, int]]] = {}
        self._texts = defaultdict(list)
        for text, start, _ in sought.text_finder.find_matches_as_indexes(layer.squashed, overlapping=True):
            self._texts[sought.texts[text]].append(start)

    @cached_property
    def _values(self) -> dict[Hashable, list[Shown]]:
        index = defaultdict(list)
        for shown in (shown for at in self._with_digits() for shown in self._page.values_of_line(self.layer, at)):
            for key in {key for reading in shown.readings for key in _index_keys(reading)}:
                index[key].append(shown)
        return index

    def _with_digits(self) -> Iterable[int]:
        """A place in each line that may have a claimed number."""
        layer, runs = self.layer, self._sought.runs
        pieces = layer.pieces_matching(self._sought.run_finder) if runs else ()
        found = (at for at in pieces if layer.origin == "main" or not layer.pieces[at].startswith(LINK_STARTS))
        offsets = [
            layer.starts[at]
            for at in found
            if any(run.strip("0") in runs or not run.isascii() for run in _RUN.findall(layer.pieces[at]))
        ]
        offsets += [node.start + 1 for node in self._page.elements("data") if layer.origin == "main" and runs]
        if self._sought.has_dates and layer.is_data and layer.origin == "main":
            offsets += [found.start() for found in TIMESTAMP.finditer(layer.text)]
        return {layer.text.rfind("\n", 0, offset): offset for offset in offsets}.values()

    @cached_property
    def _all_values(self) -> list[Shown]:
        return self._page.values(self.layer, (0, self.layer.length))

    @cached_property
    def _links(self) -> dict[Typed, list[Mention]]:
        found = defaultdict(list)
        for number, piece in enumerate(self.layer.pieces if self._sought.by_last_part and self.layer.is_data else ()):
            # A srcset lists several links, each followed by a width.
            inner = _REDIRECT.findall(piece) if "=http" in piece else ()
            for link in dict.fromkeys((piece, *piece.replace(", ", " ").split()[:40], *map(unquote, inner))):
                is_near = (
                    link.lstrip("./")[:1] in "?#"
                    or _last_part(normal_url(link) if "%" in link else link) in self._sought.by_last_part
                )
                if is_near and (self.layer.nodes[number].tag in LINKS or "/" in link or "." in link):
                    parts = {_last_part(normal_url(self._page.absolute(link))), _last_part(link)}
                    for typed in (typed for part in parts for typed in self._sought.by_last_part.get(part, ())):
                        if self._leads_to(link, typed):
                            found[typed].append(
                                Mention(self.layer.piece(number), "exact" if link == typed.text else "normalised")
                            )
        return found

    def _leads_to(self, link: str, typed: Typed) -> bool:
        if (
            "?" in link
            and "?" not in typed.text
            and _NAMES_A_THING.search(typed.text)
            and not _NEEDS_QUERY.search(link)
        ):
            link = link.partition("?")[0]  # Scrapers drop a query where the path says all.
        absolute = self._page.absolute(link)
        if normal_url(absolute) == normal_url(typed.text if is_url(typed.text) else self._page.absolute(typed.text)):
            return True
        # A saved page that does not state its address: only the part of the URL that the link spells can be checked.
        tail = normal_url(_UPWARDS.sub("/", link, count=1))
        claimed = normal_url(typed.text)
        is_rooted = not link.startswith("/") or "/" + claimed.partition("/")[2] == tail
        return absolute.startswith("file:") and bool(tail) and claimed.endswith(tail) and is_rooted

    def present(self) -> Iterator[Typed]:
        """Those that may have a mention, but for conversions."""
        yield from (typed for text in self._texts for typed in self._sought.by_text[text])
        yield from (typed for key in self._values for typed in self._sought.by_key.get(key, ()))
        yield from self._links

    def of(self, typed: Typed) -> list[Mention]:
        if typed not in self._known:
            found = [
                *self._typed(typed),
                *self._spelt(typed),
                *(self._links.get(typed, ()) if typed.kind == "url" else ()),
            ]
            first = {mention.place.start: mention for mention in reversed(found)}
            self._known[typed] = []
            for _, mention in sorted(first.items()):
                if typed.kind != "url" and self._echoes.repeats(mention.place):
                    self.echoed.setdefault(typed, mention.place)
                else:
                    self._known[typed].append(mention)
        return self._known[typed]

    def _spelt(self, typed: Typed) -> Iterator[Mention]:
        for start, spelling in ((at, one) for one in self._sought.spellings[typed] for at in self._texts.get(one, ())):
            place = self.layer.unsquashed(start, start + len(spelling))
            if "," not in place.text and squash(place.text) != typed.squashed:
                continue  # "Okafor, Grace" is Grace Okafor, but "Kettle Alder" is no Alder Kettle.
            place = whole_phone(place) if typed.kind == "phone" else place
            piece = place.piece.text if self.layer.is_data else ""
            in_link = bool(piece) and (piece.startswith(LINK_STARTS) or place.node.tag in LINKS)
            if in_link and not piece.startswith(("mailto:", "tel:")) and "//schema.org/" not in piece:
                is_id = typed.kind == "code" or (typed.kind == "text" and "-" in typed.text and " " not in typed.text)
                is_own = is_id and place.node.tag == ADDRESS and piece.endswith(("/" + place.text, "=" + place.text))
                if not is_id or "src" in place.node.tag or (len(typed.squashed) < _SHORTEST_IN_LINK and not is_own):
                    continue
            if match := text_match(typed, place, in_link=in_link):
                yield Mention(place, match)

    def _typed(self, typed: Typed) -> Iterator[Mention]:
        for claimed in typed.readings:
            near = [shown for key in _claimed_keys(claimed) for shown in self._values.get(key, ())]
            for shown in near + (
                [] if near and typed.squashed in self._texts else self._convertible(*measure(claimed, typed.unit))
            ):
                matches = (value_match(claimed, typed.unit, reading) for reading in shown.readings)
                match = next(filter(None, matches), None)
                if match or shown.place.text == typed.text:
                    yield Mention(shown.place, "exact" if shown.place.text == typed.text else match or "exact", shown)
            yield from self._in_parts(claimed)

    def _in_parts(self, claimed: Value) -> Iterator[Mention]:
        """A date whose year, or whose time of day, the page gives apart: once for a whole day of a programme."""
        if not isinstance(claimed, Date) or self.layer.origin != "main":
            return
        dates = [s for s in self._values.get((claimed.month, claimed.day), ()) if _is_that_day(claimed, s)]
        if claimed.time in (None, Time(0)):
            yield from (Mention(shown.place, "converted", shown) for shown in dates)
            return
        for shown in self._values.get(claimed.time, ()) if dates else ():
            before = self._page.values(self.layer, (shown.place.start - _DAY_OF_A_PROGRAMME, shown.place.end))
            days = [other for other in before if isinstance(other.readings[0], Date)]
            if days[-1] in dates if days else dates[0].place.line == shown.place.line:
                yield Mention(shown.place, "converted", shown)

    def _convertible(self, amount: Decimal, unit: str | None) -> list[Shown]:
        if unit is None or self.layer.origin not in ("main", "metadata"):
            return []
        values = self._all_values
        if unit not in self._converted:
            measured = (
                (r, at) for at, shown in enumerate(values) for r in shown.readings if isinstance(r, Quantity | Duration)
            )
            self._converted[unit] = sorted((n, at) for r, at in measured if (n := in_unit(r, unit)) is not None)
        known = self._converted[unit]
        low, high = (
            bisect_left(known, (amount - tolerance(amount), 0)),
            bisect_right(known, (amount + tolerance(amount), len(values))),
        )
        return [values[at] for _, at in known[low:high]]


class Mentions:
    def __init__(self, sought: Sought, page: Page, *, is_one_record: bool) -> None:
        """Attributes and scripts are slow to read, so they are searched only for what is not found before them."""
        self._sought, echoes = sought, Echoes(page)
        self._layers = [_LayerMentions(sought, page, echoes, page.main)]
        if not page.main.is_data:
            self._layers.append(_LayerMentions(sought, page, echoes, page.metadata))
        is_complete = (is_one_record or not sought.by_key) and not any(map(self._is_missing, sought.all))
        if not is_complete:
            self._layers.append(_LayerMentions(sought, page, echoes, page.attributes))
            self._layers.append(_LayerMentions(sought, page, echoes, page.scripts(self._holds_a_missing_value)))

    def _is_missing(self, typed: Typed) -> bool:
        return (
            bool(typed.squashed or typed.readings)
            and typed.kind != "null"
            and not any(layer.of(typed) for layer in self._layers)
        )

    @cached_property
    def _misses_text(self) -> bool:
        return any(typed.squashed and self._is_missing(typed) for typed in self._sought.all)

    def _holds_a_missing_value(self, source: str) -> bool:
        sought = self._sought
        if self._misses_text:
            plain = unescaped(source.replace('"', "/")) if _ESCAPED.search(source) else source
            found = set(sought.text_finder.find_matches_as_strings(squash(plain), overlapping=True))
            if any(self._is_missing(typed) for text in found for typed in sought.by_text[text]):
                return True
        missing = Lazy[int, bool](lambda at: any(map(self._is_missing, sought.by_digits[sought.digits[at]])))
        for digits, start, end in sought.digit_finder.find_matches_as_indexes(source, overlapping=True):
            is_whole = missing[digits] and (_AFTER_LITERAL.match(source, end) or source[end : end + 1] == "T")
            if is_whole and _BEFORE_LITERAL.search(source, max(0, start - 5), start):
                return True
        return False

    @cached_property
    def present(self) -> list[Typed]:
        return [
            typed for typed in dict.fromkeys(t for layer in self._layers for t in layer.present()) if self.any(typed)
        ]

    @property
    def echoed(self) -> dict[Typed, Place]:
        return {typed: place for layer in reversed(self._layers) for typed, place in layer.echoed.items()}

    def any(self, typed: Typed) -> bool:
        return any(layer.of(typed) for layer in self._layers)

    def by_layer(self, typed: Typed) -> Iterator[list[Mention]]:
        """Each list is in its layer's order."""
        return filter(None, (layer.of(typed) for layer in self._layers))

    def of(self, typed: Typed) -> Iterator[Mention]:
        return (mention for mentions in self.by_layer(typed) for mention in mentions)
