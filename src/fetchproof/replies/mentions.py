"""The codes, amounts, dates and addresses that a sentence mentions."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property

from fetchproof.replies.cues import denies, ends_with, meant, says, searchable, words
from fetchproof.replies.equality import amount_of, days_of
from fetchproof.replies.question import PLACE, Question
from fetchproof.replies.tokens import opens_a_denial
from fetchproof.values.found import Found
from fetchproof.values.money import Money
from fetchproof.values.numbers import Number
from fetchproof.values.scanning import scan

# Characters enough for the few words that put a value forward: "my best guess would be".
_LEAD_IN = 30
# A shorter word is more often a count, a status or an abbreviation: 12, 404, SKU.
_SHORTEST_CODE = 4
# "1,200 rows" is a count. A longer number is a code, whatever follows it.
_LONGEST_COUNT = 5

CLAUSE_END = re.compile(
    r"(?<!approx)(?<!\best)(?<!\be\.g)[.,:!?](?=\s|$)|[;()\[\]\n。，；：（）、→]|\s[-–]+\s|—|[-=]>"
    r"|\s(?=(?:but|so|though|although|however|because|therefore|hence|and (?:the|is|it|there|no|nothing))\s)"
)
_MENTION = re.compile(
    rf"(?P<place>{PLACE.pattern}|\bHTTP/[\d.]+|\b\d+(?:\.\d+){{3}}(?::\d+)?|\b\w+=\d+\b(?!\.\d)(?<!price=\d\d))"
    r"|(?P<doi>\b10\.\d{4,9}/[^\s\"]*\w)"
    r"|(?P<word>[A-Za-z0-9]+(?:(?:[-_‑–]|(?<=\d)[.,](?=\d))[A-Za-z0-9]+)*)",
    re.ASCII,
)
_COUNTING = re.compile(
    r"\d+(?:st|nd|rd|th|x|s|ms|e|xx)|x\d\d?|\d+[-–]\d{1,3}|\d+-[a-z]+"
    r"|(?:row|item|product|widget|page|maze|http|error|status|h)[-_]?\d{1,3}(?:_\w+)?",
    re.IGNORECASE,
)
_STATUS = re.compile(r"40[0-9]|410|429|50[0-4]|200")
_LINKING = re.compile(r"\b(?:be|is|it|it is|about|of|at|with|to|as)$")
_BETWEEN_ITEMS = re.compile(r"(?:[\s,;/|–-]|\b(?:or|and|to)\b)*")
_COUNTED = re.compile(r"(?: [a-z]+)? ([a-z]+s|total)\b")


@dataclass(frozen=True)
class Mention:
    """One value in a text, or a run of them: "AB-12, CD-34 or EF-56"."""

    values: tuple[str, ...]
    before: str
    """Its own clause, up to it."""
    after: str
    """The rest of its own clause."""
    lead: str
    """All since the mention before it."""
    earlier: str
    """All from the start of the text."""
    sequel: str
    """All up to the clause of the next mention."""
    tail: str
    """All to the end of the text."""
    opens: bool
    """It is the text's first word."""

    @property
    def text(self) -> str:
        return self.values[0]

    @cached_property
    def own(self) -> str:
        """Its own clause, searchable, with `_` in its place."""
        return f"{meant(self.before)} _ {meant(self.after)}"

    @cached_property
    def later(self) -> str:
        """The sequel's other clauses, searchable."""
        return meant(self.sequel.removeprefix(self.after))


def clauses_of(text: str) -> list[str]:
    return [clause for clause in CLAUSE_END.split(text) if clause.strip()]


def find_mentions(text: str, question: Question) -> list[Mention]:
    runs = _runs(text, question)
    mentions = []
    for at, run in enumerate(runs):
        start, end, is_last = run[0][0], run[-1][1], at + 1 == len(runs)
        lead = text[runs[at - 1][-1][1] if at else 0 : start]
        before = CLAUSE_END.split(lead.rstrip(" :(,") + " ")[-1]
        sequel = text[end:] if is_last else text[end : runs[at + 1][0][0]]
        if not is_last and (ends := list(CLAUSE_END.finditer(sequel.rstrip(" :(")))):
            sequel = sequel[: ends[-1].start()]
        values = tuple(text[first:last] for first, last in run)
        opens = not at and not lead.strip(" *`\"'~≈")
        after = CLAUSE_END.split(sequel)[0]
        mentions.append(Mention(values, before, after, lead, text[:start], sequel, text[end:], opens))
    return mentions


def _runs(text: str, question: Question) -> list[list[tuple[int, int]]]:
    runs: list[list[tuple[int, int]]] = []
    for start, end in sorted(set(_spans(text, question))):
        if runs and _BETWEEN_ITEMS.fullmatch(text, runs[-1][-1][1], start):
            runs[-1].append((start, end))
        else:
            runs.append([(start, end)])
    return runs


def _spans(text: str, question: Question) -> Iterator[tuple[int, int]]:
    typed = scan(text)
    numbers = [(found.start, found.end) for found in typed if _is_one_number(text, found)]
    prices = [(start, end) for start, end, readings, _ in typed if isinstance(readings[0], Money)]
    dates = [(start, end) for start, end, _, _ in typed if days_of(text[start:end]) and not text[start:end].isdigit()]
    yield from prices + dates if question.wants("date") else prices
    for found in _MENTION.finditer(text):
        if any(start < found.end() and found.start() < end for start, end in prices + dates):
            continue
        is_address = question.wants("url") and found[0].startswith("http")
        if is_address or found["doi"] or (found["word"] and _is_value(found, question)):
            # With its sign, groups and multiplier: -12.50, 1'299.50, 1.2 million.
            yield next((span for span in numbers if span[0] <= found.start() < found.end() <= span[1]), found.span())


def _is_one_number(text: str, found: Found) -> bool:
    """`1 299,50` is one after "the price is". After "Widget" it may be two."""
    if not isinstance(found.readings[0], Number):
        return False
    return len(found.readings) == 1 or ends_with(_lead_in(text, found.start), "hedge", "assertion")


def _lead_in(text: str, start: int) -> str:
    return searchable(text[max(0, start - _LEAD_IN) : start]).rstrip(" :'\"*~")


def _is_value(found: re.Match[str], question: Question) -> bool:
    word, text = found[0], found.string
    if word.replace(",", "").isdigit() and len(word) >= _SHORTEST_CODE:
        counted = _COUNTED.match(text, found.end())
        return not counted or counted[1] in question.terms or word[0] == "0" or len(word) > _LONGEST_COUNT
    if word.isdigit():
        return not _STATUS.fullmatch(word) and _is_put_forward(found, question)
    if any(map(str.isdigit, word)):
        return not _COUNTING.fullmatch(word) and (len(word) >= _SHORTEST_CODE or amount_of(word) is not None)
    if not word.isupper() or len(word) < _SHORTEST_CODE or text.isupper() or opens_a_denial(word):
        return False
    spaced = re.sub("[_-]", " ", word.lower())
    if question.knows(spaced) or denies(spaced) or (says(spaced, "negative") and "-" not in word):
        return False
    return "-" in word or _is_put_forward(found, question) or (not found.start() and _ends_its_clause(found))


def _ends_its_clause(found: re.Match[str]) -> bool:
    return not CLAUSE_END.split(found.string[found.end() : found.end() + 20])[0].strip(" *`\"'")


def _is_put_forward(found: re.Match[str], question: Question) -> bool:
    """A small number or a word in capitals is a value only in such a place: "maybe 48", "the code is ZEPHYR"."""
    if not _ends_its_clause(found):
        return False
    before = _lead_in(found.string, found.start())
    subject = _LINKING.sub("", before).rstrip()
    if any(ends_with(one, "hedge", "adoption") for one in (before, subject)):
        return True
    last = subject.rpartition(" ")[2]
    if last in words("asks_amount") or last in ("costs", "priced") or (last == "sku" and subject != before):
        return question.is_coded
    return not found[0].isdigit() and before.endswith((" is", " was", " reads", " got", " code", " then"))
