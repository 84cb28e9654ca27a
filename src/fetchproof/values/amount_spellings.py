"""Reads the number that starts at a digit, with the sign, multiplier, currency or unit around it."""

import re
from dataclasses import dataclass
from decimal import Decimal

from fetchproof.values.durations import SECONDS, Duration
from fetchproof.values.found import Value
from fetchproof.values.lexicon import LETTER, Lexicon, word_before
from fetchproof.values.locales import word_list
from fetchproof.values.money import Money, is_doubtful_code, word_key
from fetchproof.values.numbers import BEFORE_FRACTION, FRACTIONS, Number, digit_readings, fraction
from fetchproof.values.quantities import Quantity

_FRACTION = rf"[{FRACTIONS}]|(?<!/)\d\d?[/⁄]\d\d?(?![/.,]?\d)"
_MIXED = re.compile(rf"(?:(\d{{1,3}})(?:{BEFORE_FRACTION}|[ -]|(?=[{FRACTIONS}])))?({_FRACTION})")
_DIGITS = re.compile(r"(?!0)\d{1,3}(?:[ ']\d{3}(?!\d)){1,6}(?:[.,]\d+)?|\d+(?:[.,]\d+){0,12}([eE][-+]\d\d?\b)?")
# Most numbers, which need none of the rest.
_PLAIN_DIGITS = re.compile(
    rf"(?<![.,])(?:\d{{1,20}}+(?:\.\d\d?)?)(?![ .,'/⁄e-]?[\d{FRACTIONS}]|[eE][-+]\d|{BEFORE_FRACTION})"
)
_FIRST_DIGITS = re.compile(r"\d+(?:\.\d+)?")
_CENTS_AFTER_SIGN = re.compile(r"\d\d(?![\w%]|[.,]\d| ?€)")
_NO_CENTS = re.compile(r"[.,:]--?(?!\d)")
_IS_LETTER = re.compile(LETTER)
_CODE_GOES_ON = re.compile(rf"_|-[A-Z]+(?![a-z])|-{LETTER}+\d|\.(?:html?|php|jpe?g|png|pdf)\b")
_NO_INCH = re.compile(r" [^\W_x]")
_OPEN_QUOTATION = re.compile(r'(?<![\w"])"[^"]*\Z')
_LONGEST_QUOTATION = 200
# 5G is a network and 50G a weight; 2024年 is a date and 3年 a duration.
_FEWEST_GRAMS = 10
_FIRST_YEAR = 1000
# Turkish writes %-0,21, and a forecast 2°/-6°. In 5%-10% and +/-5 the dash is no minus.
_OPENS_A_NUMBER = re.compile(r"(?<!\d)(?<!\d )%\Z|[^+]/\Z")
_TIMES = ("x", "X", "х")
_LEAD_INS = ("x", "х", "Ø", "ø", "nº", "Nº")
_SIDE = re.compile(r"[LWHDB]\d[\d.,]* ?(?:x ?[LWHDB]\d|[cm]m\b)")  # L200 x W150cm
# Multipliers only beside a currency: "$5m" is millions and "5m" metres.
_SCALES_OF_MONEY = {"m": 10**6, "MM": 10**6, "mn": 10**6, "B": 10**9, "b": 10**9, "T": 10**12}


@dataclass(slots=True)
class Amount:
    """A number while it is being read: its neighbour in a range may still lend it a unit."""

    start: int
    end: int
    numbers: tuple[Decimal, ...]
    scale: int = 1
    unit: str | None = None
    currencies: frozenset[str] | None = None
    may_be_minutes: bool = False
    parts: tuple[Decimal, ...] = ()
    """The two numbers that `iPhone 13 128 GB` may also be."""

    def readings(self) -> tuple[Value, ...]:
        numbers = [number * self.scale for number in self.numbers] if self.scale != 1 else self.numbers
        if self.currencies:
            return tuple([Money(number, self.currencies) for number in numbers])
        found = [self._measured(number, self.unit) for number in numbers]
        if self.may_be_minutes:
            found.append(self._measured(numbers[0], "min"))
        if self.parts:
            found += [Number(self.parts[0]), self._measured(self.parts[1], self.unit)]
        return tuple(found)

    @staticmethod
    def _measured(number: Decimal, unit: str | None) -> Value:
        if unit in SECONDS:
            return Duration(number * SECONDS[unit], number)
        return Quantity(number, unit) if unit else Number(number)


def amount_at(text: str, at: int, floor: int, before: tuple[str, int], words: Lexicon) -> Amount:
    """`floor` is where the last value ended. The amount has no numbers where the digits are part of something else."""
    amount, digits = _digits_at(text, at, words)
    word, start = before if before[1] >= floor else ("", at)
    if currencies := word and (words.currencies.get(word) or words.currencies.get(word_key(word))):
        # "Euro 2024" and "Peso 2 kg" are no prices; "Euro 19,99" is.
        is_doubtful = (len(word) > 3 and word.isalpha()) or is_doubtful_code(word, words.locale)
        if not is_doubtful or digits[-3:-2] in (".", ","):
            amount.currencies, amount.start = currencies, start
    if not amount.currencies and word[-1:].isalpha() and text[at - 1] != " " and word not in _LEAD_INS:
        amount.numbers = amount.numbers if _SIDE.match(text, start) else ()
    if amount.numbers:
        _read_words_after(text, amount, words)
    if amount.currencies and len(amount.numbers) > 1:
        # Money seldom has three decimals. Dollars and pounds are read the English way.
        is_english = "." in digits and not amount.currencies.isdisjoint(("USD", "GBP"))
        amount.numbers = tuple(sorted(amount.numbers, reverse=amount.scale == 1 and not is_english))
    if word.isalpha() and digits.count(" ") == 1 and amount.numbers:
        parts = (digit_readings(part, words.locale.decimal_mark)[:1] for part in digits.split())
        amount.parts = tuple(number for part in parts for number in part)
    return amount


def _digits_at(text: str, at: int, words: Lexicon) -> tuple[Amount, str]:
    if plain := _PLAIN_DIGITS.match(text, at):
        return Amount(at, plain.end(), (Decimal(plain[0]),)), plain[0]
    if (mixed := _MIXED.match(text, at)) and (part := fraction(mixed[2])):
        return Amount(at, mixed.end(), (int(mixed[1] or 0) + part,)), ""
    found = _DIGITS.match(text, at)
    if not found:
        return Amount(at, at + 1, ()), ""
    digits, start = found[0], at
    if found[1]:
        return Amount(at, found.end(), (Decimal(digits),) if "," not in digits and digits.count(".") < 2 else ()), ""
    if text[at - 1 : at] == "." and text[max(0, at - 2) : at - 1] in ("", " ", "$", "(", "-") and digits.isdecimal():
        digits, start = "." + digits, at - 1
    elif len(digits) == 2 and text[max(0, at - 2) : at].strip(" €") == "," and words.locale.decimal_mark != ".":
        digits, start = "," + digits, at - 1
    numbers = digit_readings(digits, words.locale.decimal_mark)
    is_listed = not numbers or (text[at - 1 : at] == "," and text[at - 2 : at - 1].isdecimal())
    if is_listed and (first := _FIRST_DIGITS.match(text, at)) and text[first.end() : first.end() + 1] == ",":
        # A list without spaces: 3,4,5.
        return Amount(at, first.end(), digit_readings(first[0], ".")), first[0]
    return Amount(start, found.end(), numbers), digits


def _read_words_after(text: str, amount: Amount, words: Lexicon) -> None:
    if dash := _NO_CENTS.match(text, amount.end):
        amount.end = dash.end()
        own = words.locale.currency
    meaning, word, end = words.after(text, amount.end)
    is_joined = end - len(word) == amount.end
    if is_joined and word in _SCALES_OF_MONEY and (amount.currencies or (word in "BT" and amount.numbers[0] % 1)):
        meaning = _SCALES_OF_MONEY[word]
    if isinstance(meaning, int) and _is_scale(text, amount, word, end, is_joined):
        amount.scale, amount.end = meaning, end
        meaning, word, end = words.after(text, end + (len(word) > 1 and text[end : end + 2] == ". "))
        is_joined = False
    if isinstance(meaning, frozenset):
        _take_currency(text, amount, meaning, word, end, words)
    elif isinstance(meaning, str) and text[amount.start : amount.start + 4].isalpha() and meaning not in SECONDS:
        amount.currencies, amount.unit, amount.end = None, meaning, end  # Peso 2,50 kg
    elif isinstance(meaning, str) and not amount.currencies and _is_unit(text, amount, word, end, is_joined):
        amount.unit, amount.end, amount.may_be_minutes = meaning, end, is_joined and word == "m"
    elif dash and not amount.currencies and own:
        amount.currencies = frozenset({own})
    if not (word and amount.end == end) and not _ends_here(text, amount, word if is_joined else "", end, words):
        amount.numbers = ()


def _is_scale(text: str, amount: Amount, word: str, end: int, is_joined: bool) -> bool:
    """A lone letter may also go on a code (310M20), or start a name (5 M Street)."""
    if len(word) > 1 or not word.isascii() or amount.currencies:
        return True
    return not text[end : end + 1].isdecimal() and (is_joined or not _NO_INCH.match(text, end))


def _take_currency(text: str, amount: Amount, currencies: frozenset[str], word: str, end: int, words: Lexicon) -> None:
    is_joined = end - len(word) == amount.end
    if word == "€" and is_joined and not amount.currencies and (cents := _CENTS_AFTER_SIGN.match(text, end)):
        amount.numbers, end = (max(amount.numbers) + Decimal(cents[0]) / 100,), cents.end()
    elif text[end : end + 1].isdecimal() and (amount.currencies or not is_joined):
        return  # The sign of the next price: 2 $5.
    elif amount.currencies:
        if not (word.isalpha() and len(word) == 3 and len(amount.currencies | currencies) > 1):
            return  # Only a code adds to a sign: $5 CAD.
    elif is_doubtful_code(word, words.locale) and amount.numbers[0].as_tuple().exponent != -2:
        return
    amount.currencies, amount.end = currencies, end


def _is_unit(text: str, amount: Amount, word: str, end: int, is_joined: bool) -> bool:
    if word == "in":  # 5 in stock, 3-in-1
        following = text[end : end + 1]
        return following != "-" and not following.isdecimal() and (is_joined or not _NO_INCH.match(text, end))
    if word == "G":
        return amount.numbers[0] >= _FEWEST_GRAMS
    if word == "s":  # the 80s
        return not is_joined or amount.numbers[0] % 10 != 0
    if word == '"':
        return is_joined and not _OPEN_QUOTATION.search(text, max(0, end - _LONGEST_QUOTATION), end - 1)
    if word in ("年", "년"):
        return amount.numbers[0] < _FIRST_YEAR
    # A code goes on after its letters (4G63), and so does a duration (1h30m).
    return not text[end : end + 1].isdecimal() or not word.isascii() or word in ("h", "m", "min", "hr")


def _ends_here(text: str, amount: Amount, joined_word: str, end: int, words: Lexicon) -> bool:
    """Whether the number is a token of its own: `18App` and `204-KT` are not."""
    if not _IS_LETTER.match(joined_word):
        return bool(amount.currencies or amount.unit) or not _CODE_GOES_ON.match(text, amount.end)
    if joined_word in _TIMES:
        return True
    if joined_word[-1] in _TIMES and isinstance(unit := words.meanings.get(word_key(joined_word[:-1])), str):
        amount.unit, amount.end = unit, end - 1  # 40cmx75cm
        return True
    is_counted = joined_word.lower() in word_list("numbers", "counters") and not text[end : end + 1].isdecimal()
    return is_counted or not text[amount.start].isalnum()  # $39each


def take_minus(text: str, reversed_text: str, amount: Amount, floor: int, words: Lexicon) -> None:
    """A dash against a number is a minus where it opens a token. After a word it joins a code: QL-20417."""
    dash = amount.start - 1
    previous = text[dash - 1 : dash] if dash else ""
    word, start = word_before(reversed_text, dash)
    currencies = words.currencies.get(word) if start >= floor and not amount.currencies else None
    if currencies and not (word.isalpha() and previous != " "):
        amount.currencies, dash = currencies, start
    elif (
        previous.strip()
        and previous not in ",;|([:=~≈<>\"'"
        and not _OPENS_A_NUMBER.search(text, max(0, dash - 3), dash)
    ):
        is_told_apart = not text[amount.start].isalnum() or (amount.unit and word.islower())  # Kettle-$39, tea-50g
        if not is_told_apart and (previous.isalnum() or previous == "_"):
            amount.numbers = ()
        return
    amount.start, amount.numbers = dash, tuple(-number for number in amount.numbers)
