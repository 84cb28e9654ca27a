"""What a page's language and country say about its spellings. The facts come from CLDR, through Babel."""

import re
import unicodedata
from dataclasses import dataclass
from functools import cache, lru_cache
from typing import TYPE_CHECKING, Any

from fetchproof.data_files import toml_file
from fetchproof.values.folding import fold

if TYPE_CHECKING:
    import babel

# One stray spelling in five, such as a rating among prices, does not outvote the rest.
_CLEAR_MAJORITY = 4
# Enough prices to learn a page's decimal mark from, however long the page is.
_SAMPLED_CHARACTERS = 50_000

_TAG = re.compile(r"\s*([a-z]{2,3})(?:[-_][a-z]{4})?(?:[-_]([a-z]{2}))?(?![a-z])", re.IGNORECASE)
_DECIMALS = re.compile(r"[.,](?<=\d[.,])\d{2,3}(?![.,]?\d)")
_SIGN_BEFORE = re.compile(r"(?:\b([^\W\d_]{1,3})\.?|([^\w\s.,]))\s?[\d.,]+\Z")
_SIGN_AFTER = re.compile(r"\s?([^\W\d_]{1,3}\b|[^\w\s])")


@dataclass(frozen=True, slots=True)
class Locale:
    language: str = ""
    territory: str = ""
    decimal_mark: str | None = None
    day_first: bool | None = None
    currency: str | None = None
    """The territory's own, which is what a shared sign such as `$` means there."""


UNKNOWN = Locale()


def page_locale(language_tag: str, host: str, text: str) -> Locale:
    """From the page's language tag, its host's country domain, and how its own prices are spelt, which wins."""
    stated = _stated_locale(language_tag, host.partition(":")[0].rpartition(".")[2].lower())
    mark = _shown_mark(text[:_SAMPLED_CHARACTERS], stated.language) or stated.decimal_mark
    return Locale(stated.language, stated.territory, mark, stated.day_first, stated.currency)


@lru_cache(maxsize=1024)
def _stated_locale(language_tag: str, domain: str) -> Locale:
    tag = _TAG.match(language_tag)
    language, tagged = (tag[1].lower(), (tag[2] or "").upper()) if tag and cldr(tag[1].lower()) else ("", "")
    generic = len(domain) != 2 or domain in word_list("locales", "generic_domains")
    hosted = "" if generic else domain.upper().replace("UK", "GB")
    # Templates keep their tag wherever they are used.
    territory = hosted if currency_of(hosted) else tagged
    local = _language_of(territory)
    if not (language := language or local):
        return UNKNOWN
    # A language that is foreign to the country may be spelt either way.
    sources = [cldr(language, territory)] if language == local else [cldr(language, tagged), cldr(local, territory)]
    known = [source for source in sources if source]
    marks = {source.number_symbols["latn"]["decimal"] for source in known}
    orders = {_is_day_first(source) for source in known}
    # Plain English is written both ways, and a language that puts the year first says nothing of the rest.
    day_first = orders.pop() if len(orders) == 1 and (territory or language != "en") else None
    home = territory or ("" if language in word_list("locales", "of_many_countries") else _likely(language)[-2:])
    if language == "es" and not territory:
        marks = {".", ","}
    return Locale(language, territory, marks.pop() if len(marks) == 1 else None, day_first, currency_of(home))


def _is_day_first(source: "babel.Locale") -> bool | None:
    return {"d": True, "M": False}.get(source.date_formats["short"].pattern[0])


def _shown_mark(text: str, language: str) -> str | None:
    """`19,99 €` shows a decimal comma, and so does `$24.990`, since prices seldom have three decimals."""
    votes = {".": 0, ",": 0}
    for found in _DECIMALS.finditer(text):
        before = _SIGN_BEFORE.search(text, max(0, found.start() - 16), found.start())
        sign, after = before[1] or before[2] if before else "", _SIGN_AFTER.match(text, found.end())
        if not _is_sign(sign) and not (after and _is_sign(after[1])):
            continue
        whole = text[max(0, found.start() - 2) : found.start()]
        if len(found[0]) == len(",99") or (whole[-1] == "0" and not whole[:-1].isdecimal()):
            votes[found[0][0]] += 1
        elif not (language == "en" and found[0][0] == "." and sign in ("$", "£")):  # Fuel: $3.499.
            votes["," if found[0][0] == "." else "."] += 1
    fewer, more = sorted(votes, key=votes.__getitem__)
    return more if votes[more] and votes[more] >= _CLEAR_MAJORITY * votes[fewer] else None


@lru_cache(maxsize=1024)
def _is_sign(word: str) -> bool:
    """Whether it marks a price in some locale, since the page's own is not known yet. `ft` is feet."""
    if len(word) == 1 and unicodedata.category(word) == "Sc":
        return True
    spellings = " ".join(toml_file(__package__, "words/money.toml")["spellings"]).split()
    return bool(re.fullmatch("[A-Z]{3}|Ft", word)) or word.casefold() in spellings


@cache
def cldr(language: str, territory: str = "") -> "babel.Locale | None":
    """CLDR's data for a language, as it is written in the territory where CLDR knows that."""
    import babel.localedata

    script = _likely(f"{language}_{territory}").split("_")[1:2]
    names = [f"{language}_{territory}", "_".join([language, *script, territory])] if territory else []
    name = next((name for name in (*names, language) if language and babel.localedata.exists(name)), None)
    return babel.Locale.parse(name) if name else None


def sources_of(language: str, territory: str) -> "list[babel.Locale]":
    """The languages that a page may use, its own first: pages often mix in their country's and English."""
    found = (cldr(language, territory), cldr(_language_of(territory), territory), cldr("en"))
    return list(dict.fromkeys(source for source in found if source))


def cldr_table(name: Any) -> Any:
    import babel.core

    return babel.core.get_global(name)


def _likely(name: str) -> str:
    return str(cldr_table("likely_subtags").get(name, ""))


def _language_of(territory: str) -> str:
    return _likely(f"und_{territory}").partition("_")[0] or ("en" if currency_of(territory) else "")


def currency_of(territory: str) -> str | None:
    history = cldr_table("territory_currencies").get(territory, ())
    return next((code for code, _, end, is_tender in reversed(history) if is_tender and not end), None)


@cache
def word_list(file: str, name: str) -> frozenset[str]:
    """One list of `words/FILE.toml`."""
    return frozenset(toml_file(__package__, f"words/{file}.toml")[name].split())


def major_languages() -> list[str]:
    """Those that are tried for a word where nothing states the language."""
    return str(toml_file(__package__, "words/locales.toml")["major_languages"]).split()


def language_named(text: str, locale: Locale = UNKNOWN) -> str | None:
    """`en` for "English", "en-GB" or, on a German page, "Englisch". A major language's own name is known too."""
    tag = _TAG.fullmatch(text.strip())
    if tag and cldr(code := cldr_table("language_aliases").get(tag[1].lower(), tag[1].lower())):
        return str(code)
    name = fold(text.partition("(")[0])
    return _names("languages", locale.language, locale.territory).get(name) or _own_names().get(name)


def country_named(text: str, locale: Locale = UNKNOWN) -> str | None:
    """`DE` for "Germany", "DE", "DEU" or, on a German page, "Deutschland"."""
    names, code = _names("territories", locale.language, locale.territory), text.strip().replace(".", "")
    aliases = cldr_table("territory_aliases").get(code, [code])
    if len(aliases) == 1 and len(aliases[0]) == 2 and aliases[0] in names.values():
        return str(aliases[0])
    name = fold(text).removeprefix("the ").replace(" and ", " & ")
    return names.get(name) or toml_file(__package__, "words/locales.toml")["countries"].get(name)


@cache
def _names(kind: str, language: str, territory: str) -> dict[str, str]:
    return {
        fold(name): code
        for source in reversed(sources_of(language, territory))
        for code, name in getattr(source, kind).items()
        if code.isalpha()
    }


@cache
def _own_names() -> dict[str, str]:
    return {fold(source.languages[code]): code for code in major_languages() if (source := cldr(code))}
