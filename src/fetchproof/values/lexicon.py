"""The words that give a number its meaning in one locale, and how they are looked up beside it."""

import re
from dataclasses import dataclass
from functools import cache
from typing import TypeAlias

from fetchproof.values.folding import UNSPACED
from fetchproof.values.locales import Locale, major_languages, sources_of
from fetchproof.values.money import currency_words, word_key
from fetchproof.values.numbers import FRACTIONS, scale_words
from fetchproof.values.quantities import unit_words

Meaning: TypeAlias = str | int | frozenset[str]
"""A unit, a multiplier or currencies."""

LETTER = rf"[^\W\d_{FRACTIONS}{UNSPACED}]"
# The longest unit in such a script, キロカロリー, has six characters.
_LONGEST_UNSPACED = 6

_MARKED = rf"(?:{LETTER}|[\u0900-\u0dff])"  # Indic vowel signs are no letters to `re`.
_AFTER = re.compile(
    rf"[ \xa0-]?(?:([{UNSPACED}]+)|([A-Z]{{0,3}}\$(?:US|CA)?|[°º] ?[CF]\b|{_MARKED}+|[^\w\s.,-]))",
)
_MORE = re.compile(rf"[23]\b|(?:\.? |[./]){_MARKED}+")
_BEFORE_REVERSED = re.compile(rf"[ \xa0]?(\.?{LETTER}+|[$¥£][A-Z]{{0,3}}(?!{LETTER})|[^\w\s.,])")
_FIRST_WORD = re.compile(rf"{_MARKED}+")


@dataclass(frozen=True, slots=True)
class Lexicon:
    locale: Locale
    meanings: dict[str, Meaning]
    openers: frozenset[str]
    """The first words of longer spellings: `fl` of `fl oz`."""
    currencies: dict[str, frozenset[str]]
    months: dict[str, int]
    weekdays: frozenset[str]

    def after(self, text: str, at: int) -> tuple[Meaning | None, str, int]:
        """The meaning of the word at `at`, the word, and where it ends."""
        if not (found := _AFTER.match(text, at)):
            return None, "", at
        if found[1]:
            for word in (found[1][:size] for size in range(min(len(found[1]), _LONGEST_UNSPACED), 0, -1)):
                if word in self.meanings and not found[1].startswith("人", len(word)):
                    return self.meanings[word], word, found.start(1) + len(word)
            return None, "", at
        word, start, end = found[2], found.start(2), found.end()
        key = word if len(word) == 1 else word.casefold().replace(" ", "")
        best = self.meanings.get(key) or self.meanings.get(word), word, end
        if key in self.openers:
            for _ in range(2):
                if more := _MORE.match(text, end):
                    end = more.end()
                    if meaning := self.meanings.get(word_key(text[start:end])):
                        best = meaning, text[start:end], end
        return best


def word_before(reversed_text: str, at: int) -> tuple[str, int]:
    """The word or sign that ends at `at` or a space earlier, and where it starts."""
    found = _BEFORE_REVERSED.match(reversed_text, len(reversed_text) - at)
    return (found[1][::-1], len(reversed_text) - found.end()) if found else ("", at)


@cache
def lexicon(locale: Locale) -> Lexicon:
    language, territory = locale.language, locale.territory
    currencies = currency_words(locale)
    scales = {word_key(word): size for word, size in scale_words(language, territory).items()}
    own = {word: codes for word, codes in currencies.items() if codes == {locale.currency}}
    # "mn" is minutes in French, "TL" a teaspoon in German, and "Ft" the forint in Hungarian.
    meanings: dict[str, Meaning] = {**currencies, **scales, **unit_words(language, territory), **own}
    openers = (first[0] for word in meanings if (first := _FIRST_WORD.match(word)) and first[0] != word)
    weekdays = (
        part.casefold()
        for source in sources_of(language, territory)
        for width in ("abbreviated", "wide")
        for name in source.days["format"][width].values()
        for part in name.rstrip(".").split("-")
    )
    return Lexicon(locale, meanings, frozenset(openers), currencies, _months(language, territory), frozenset(weekdays))


@cache
def _months(language: str, territory: str) -> dict[str, int]:
    names = {
        name.casefold().rstrip(".").removeprefix("de "): number
        for source in reversed(sources_of(language, territory))
        for context in ("format", "stand-alone")
        for width in ("abbreviated", "wide")
        for number, name in source.months[context][width].items()
    }
    # Pages cut a few names shorter or longer than CLDR does.
    shorter = {name[:3]: number for name, number in names.items() if len(name) == 4}
    return {"sept": 9} | shorter | names


@cache
def months_of_major_languages() -> dict[str, int]:
    """For a whole date on a page that does not state its language, or states the wrong one."""
    return {name: number for code in reversed(major_languages()) for name, number in _months(code, "").items()}
