"""Amounts of money, and the signs, codes and names of currencies."""

import re
from collections import defaultdict
from dataclasses import dataclass
from decimal import Decimal
from functools import cache
from typing import TYPE_CHECKING, NamedTuple

from fetchproof.data_files import toml_file
from fetchproof.values.locales import UNKNOWN, Locale, cldr_table, currency_of, sources_of, word_list

if TYPE_CHECKING:
    import babel

SIGN = r"[$¢-¥֏؋৳฿៛\u20a0-\u20cf﷼＄￠￡￥￦]"
"""Unicode's currency signs, for patterns that only ask whether a text looks like money."""
_WORD_OR_SIGN = re.compile(r"[A-Z]{0,3}[$¥£]|[^\W\d_]+|[^\w\s.,]")


@dataclass(frozen=True, slots=True)
class Money:
    amount: Decimal
    currencies: frozenset[str]
    """Each currency that its sign may mean."""


class CurrencyInText(NamedTuple):
    start: int
    end: int
    currencies: frozenset[str]


def word_key(word: str) -> str:
    """How a sign, a unit or a name is looked up. Case matters only in a single letter: `5 m` is not `5M`."""
    word = word.rstrip(".")
    return word if len(word) == 1 else " ".join(word.casefold().replace(". ", " ").split())


@cache
def _codes() -> frozenset[str]:
    """Those in use, and those that pages of the last years still show."""
    return frozenset(filter(None, map(currency_of, cldr_table("territory_currencies")))) | word_list("money", "also")


@cache
def currency_words(locale: Locale) -> dict[str, frozenset[str]]:
    """By `word_key`; a code that is also a word, such as `TOP`, only in capitals."""
    found: dict[str, set[str]] = defaultdict(set)
    for spellings, codes in toml_file(__package__, "words/money.toml")["spellings"].items():
        for spelling in spellings.split():
            found[word_key(spelling)].update(codes.split())
    for source in sources_of(locale.language, locale.territory):
        for word, code in _cldr_words(source):
            # A lone Latin letter is a currency only in its own country: R in South Africa.
            if code == locale.currency or not (len(word) == 1 and word.isascii() and word.isalpha()):
                found[word].add(code)
    for code in _codes():
        found[code.lower() if code in word_list("money", "in_any_case") or code == locale.currency else code].add(code)
    return {word: _shared(frozenset({str(locale.currency)} & codes or codes)) for word, codes in found.items()}


@cache
def _shared(codes: frozenset[str]) -> frozenset[str]:
    """One copy for all locales, or the garbage collector would walk tens of thousands."""
    return codes


@cache
def _cldr_words(source: "babel.Locale") -> set[tuple[str, str]]:
    from babel.localedata import load

    # The plain tables: a locale would wrap and keep each one that is looked into.
    signs, names, plurals = (load(str(source))[f"currency_{kind}"] for kind in ("symbols", "names", "names_plural"))
    return {
        (word_key(word), code)
        for code in _codes()
        for word in (signs.get(code), names.get(code), *plurals.get(code, {}).values())
        if word and word != code
    }


def currencies_named(text: str, locale: Locale = UNKNOWN) -> frozenset[str]:
    """The currencies that a sign, a code or a name may mean. The locale narrows `$` and `kr` to its own."""
    words, text = currency_words(locale), text.strip()
    return words.get(text) or words.get(word_key(text), frozenset())


def is_doubtful_code(word: str, locale: Locale) -> bool:
    """`TOP 10` and `PHP 8` are no prices, except where that is the page's currency."""
    return word in word_list("money", "also_words") and word != locale.currency


def scan_currencies(text: str, locale: Locale = UNKNOWN) -> list[CurrencyInText]:
    """Each sign, code and one-word name of a currency in a text, with or without a number beside it."""
    return [
        CurrencyInText(*found.span(), currencies)
        for found in _WORD_OR_SIGN.finditer(text)
        if (currencies := currencies_named(found[0], locale)) and not is_doubtful_code(found[0], locale)
    ]
