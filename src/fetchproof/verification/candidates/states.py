"""Fields that name something, whatever its spelling: stock, yes or no, a currency, a language, a country, a unit."""

import re
from collections.abc import Callable, Iterator
from itertools import islice

from fetchproof.values.booleans import read_boolean
from fetchproof.values.durations import Duration
from fetchproof.values.found import magnitude
from fetchproof.values.locales import country_named, language_named
from fetchproof.values.money import Money, scan_currencies
from fetchproof.values.quantities import Quantity, in_unit
from fetchproof.verification.candidates.offers import Offer, Offers, Right, Statement, best
from fetchproof.verification.candidates.rivals import labelled_values
from fetchproof.verification.candidates.stock import stock
from fetchproof.verification.claim.fields import Field
from fetchproof.verification.page.model import stated
from fetchproof.verification.page.tree import Place
from fetchproof.verification.scope import Scope
from fetchproof.verification.vocabulary import has_word, stems_of

_LONGEST_BADGE = 60
_FEW_WORDS = 1000
_NAME = re.compile(r"[A-ZÀ-Þ]\w+(?: [A-ZÀ-Þ]\w+)*")
_NORWEGIAN = {"no", "nb", "nn"}
_MOST_PIECES, _MOST_AMOUNTS = 2000, 100


def state_offers(field: Field, scope: Scope) -> Offers:
    statements = list(READERS[field.typed.kind](field, scope))
    claimed = best(offer for offer, said in statements if not field.typed.names.isdisjoint(said))
    rival = best(offer for offer, said in statements if field.typed.names.isdisjoint(said))
    return Offers(claimed and claimed._replace(match="converted", cause="is not what the page says"), rival)


def _yes_or_no(field: Field, scope: Scope) -> Iterator[Statement]:
    answers = ((offer, read_boolean(offer.place.text)) for offer, _ in labelled_values(field, scope))
    given: list[Statement] = [(offer, {str(is_so)}) for offer, is_so in answers if is_so is not None]
    return iter(given) if given else _badges(field, scope)


def _badges(field: Field, scope: Scope) -> Iterator[Statement]:
    """ "Remote" or "No pets" is an answer too. In a whole page such words may be a filter's, so they only confirm."""
    main = scope.view.page.main
    words = frozenset(word for word in field.key.words if not has_word(word, "permitted")) or field.key.words
    for span in scope.spans(main) if words and not main.is_data else ():
        for piece in (at.piece for at in islice(main.occurrences(max(sorted(words), key=len), span), 20)):
            stems = stems_of(piece.text[:_LONGEST_BADGE])
            rest = [word for word in stems - words if not has_word(word, "permitted")]
            is_denied = len(rest) == 1 and has_word(rest[0], "negation")
            is_label = piece.line.text.rstrip().endswith(":") or piece.node.within(
                "th", "dt", "label", "td", "a", "button"
            )
            is_telling = is_denied or (not rest and (not scope.is_whole_page or "True" in field.typed.names))
            if words <= stems and is_telling and not is_label and scope.shows(piece):
                yield Offer(piece, Right.SHOWN), {str(not is_denied)}


def _currencies(_field: Field, scope: Scope) -> Iterator[Statement]:
    page = scope.view.page
    amounts = ((s.place, v.currencies) for s in scope.values() if isinstance(v := s.readings[0], Money))
    own = [(at, named) for at, named in islice(amounts, _MOST_AMOUNTS) if scope.owner(at) != "related"]
    data = (layer for layer in (page.metadata, page.main) if layer.is_data and (scope.is_whole_page or not own))
    named = (
        layer.piece(at)
        for layer in data
        for at in range(len(layer.pieces))
        if "currency" in layer.nodes[at].tag.lower()
    )
    declared = [
        (at, found.currencies)
        for at in islice(named, 50)
        if scope.owner(at) != "another record"
        for found in scan_currencies(at.text)
    ]
    codes = frozenset(code for _, currencies in declared for code in currencies)
    yield from ((Offer(place, Right.DECLARED), currencies) for place, currencies in declared)
    # `$` is any dollar, unless the page says which.
    for place, currencies in own:
        yield (
            Offer(place, Right.LABELLED if scope.owner(place) == "own" else Right.NEARBY),
            currencies & codes or currencies,
        )
    for found in (
        scan_currencies(page.main.text[:20_000], page.locale)[:20] if not own and not page.main.is_data else ()
    ):
        yield Offer(Place(page.main, found.start, found.end), Right.NEARBY), found.currencies


def _languages(field: Field, scope: Scope) -> Iterator[Statement]:
    page = scope.view.page
    named = ((offer, language_named(offer.place.text, page.locale)) for offer, _ in labelled_values(field, scope))
    yield from ((offer, {language}) for offer, language in named if language)
    own = language_named(page.language)
    # Templates say English whatever they hold.
    is_doubtful = own == "en" and page.main.length > _FEW_WORDS and " the " not in page.main.text
    # The languages that a person speaks or a film has are not the page's.
    is_of_page = scope.is_whole_page and not field.in_list and not is_doubtful
    if own and (is_of_page or own in field.typed.names):
        place = stated(page.root, "lang", page.language)
        yield Offer(place, Right.DECLARED), _NORWEGIAN if own in _NORWEGIAN else {own}


def _countries(field: Field, scope: Scope) -> Iterator[Statement]:
    page = scope.view.page
    named = ((offer, country_named(offer.place.text, page.locale)) for offer, _ in labelled_values(field, scope))
    yield from ((offer, {country}) for offer, country in named if country)
    for at in (at for span in scope.spans(page.main) for at in page.main.pieces_in(span)[:_MOST_PIECES]):
        text = page.main.pieces[at][:80]
        parts = [*text.split(","), *(name for name in _NAME.findall(text) if len(name) > 3)]
        if field.typed.names & {country_named(part, page.locale) for part in parts}:
            yield Offer(page.main.piece(at), Right.SHOWN), field.typed.names


def _units(field: Field, scope: Scope) -> Iterator[Statement]:
    for shown in scope.values():
        value = shown.readings[0]
        if isinstance(value, Quantity | Duration) and magnitude(value) in (
            in_unit(value, unit) for unit in field.typed.names
        ):
            yield Offer(shown.place, Right.SHOWN), field.typed.names


READERS: dict[str, Callable[[Field, Scope], Iterator[Statement]]] = {
    "availability": stock,
    "boolean": _yes_or_no,
    "currency": _currencies,
    "language": _languages,
    "country": _countries,
    "unit": _units,
}
