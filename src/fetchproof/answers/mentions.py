"""The codes and prices that a sentence mentions, and what it does with each."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Literal

from fetchproof.answers.cues import cue, denies, searchable, words
from fetchproof.answers.numbers import read_amount

Use = Literal["offered", "declined", "stated", "open"]
"""`stated` is put as a fact, with no word on whether it is the answer; `open` could be either."""

_NUMBER = r"\d+(?:[.,]\d+)*"
_MENTION = re.compile(
    r"(?P<place>https?://\S+|(?<![\w/])/[\w?=&/-]+|</?\w+>)"
    rf"|(?P<price>(?<![\w-])-?(?:[$€£¥₹]|(?:USD|EUR|GBP|CHF) ?){_NUMBER}"
    rf"|(?<![\w.,-]){_NUMBER} ?(?:[$€£¥]|(?:USD|EUR|GBP|CHF|dollars|euros?)\b))"
    r"|(?P<word>[A-Za-z0-9]+(?:(?:[-_‑–]|(?<=\d)[.,](?=\d))[A-Za-z0-9]+)*)",
    re.ASCII,
)
_COUNTING = re.compile(
    r"\d+(?:st|nd|rd|th|x|s|ms|e|xx)|\d+[-–]\d{1,3}|\d+-[a-z]+|(?:row|item|product|page|maze|http|error|h)[-_]?\d{1,3}(?:_\w+)?",
    re.IGNORECASE,
)
_CLAUSE_END = re.compile(
    r"(?<!approx)[.,:!?](?=\s|$)|[;()\[\]\n。，；（）、]|\s[-–]\s|—|\s(?=(?:but|so|though|although|however)\s)"
)
_LABELLED = re.compile(r"\b(?:row|item|product|line|page)\s?#?(\d+)", re.IGNORECASE)
_NAME = re.compile(r"\b([A-Z][a-z]+) (?:[A-Z][a-z]+|one\b)|(?:\b(?:is|for|of|to|the) )([A-Z][a-z]+)")
_STATUS = re.compile(r"40[0-9]|429|50[0-4]")
_OWNED = re.compile(r"\w's\b")
_NEGATED = re.compile(r"\b(?:not|nor|than)(?: the| be)?$")
_LINKING = re.compile(r"\b(?:be|is|it|about|of|at|with)$")


@dataclass(frozen=True)
class Mention:
    text: str
    before: str
    """Its own clause, up to it."""
    after: str
    """The rest of its own clause."""
    lead: str
    """All since the mention before it."""
    sequel: str
    """All up to the clause of the next mention."""


def find_mentions(text: str) -> list[Mention]:
    spans = list(_spans(text))
    mentions = []
    for at, (start, end) in enumerate(spans):
        lead = text[spans[at - 1][1] if at else 0 : start]
        clauses = _CLAUSE_END.split(lead.rstrip(" :(,") + " ")
        sequel = text[end : spans[at + 1][0]] if at + 1 < len(spans) else text[end:]
        if at + 1 < len(spans) and (ends := list(_CLAUSE_END.finditer(sequel.rstrip(" :(")))):
            sequel = sequel[: ends[-1].start()]
        mentions.append(Mention(text[start:end], clauses[-1], _CLAUSE_END.split(sequel)[0], lead, sequel))
    return mentions


def _spans(text: str) -> Iterator[tuple[int, int]]:
    for found in _MENTION.finditer(text):
        if found["price"] or (found["word"] and _is_value(found["word"], text, found.start(), found.end())):
            yield found.span()


def _is_value(word: str, text: str, start: int, end: int) -> bool:
    has_digit = any(map(str.isdigit, word))
    if word.isdigit() and len(word) > 3:
        return True
    if has_digit and not word.isdigit():
        return not _COUNTING.fullmatch(word) and (len(word) > 3 or read_amount(word) is not None)
    if not has_digit and not (word.isupper() and len(word) > 3 and not text.isupper()):
        return False
    if word.lower() in words("topic") | words("filler") or cue("negative").search(word.lower().replace("_", " ")):
        return False
    # A small number or a word in capitals is a value only where it is put forward as one: "maybe 48", "use ZEPHYR".
    if _STATUS.fullmatch(word) or _CLAUSE_END.split(text[end : end + 20])[0].strip():
        return False
    before = searchable(text[max(0, start - 24) : start]).rstrip(" :'\"")
    endings = (before, _LINKING.sub("", before).rstrip())
    cues = (cue("hedge"), cue("adoption"))
    put_forward = any(found.end() == len(one) for one in endings for kind in cues for found in kind.finditer(one))
    return put_forward or (not has_digit and (not before or before.endswith((" is", " was"))))


def use_of(mention: Mention, asked: frozenset[str]) -> Use:
    """`asked` holds the words and numbers of the question."""
    before, after, sequel = (searchable(part) for part in (mention.before, mention.after, mention.sequel))
    around = f"{before} _ {sequel}"
    refusals = list(cue("refusal").finditer(around))
    if refusals and not _is_taken_anyway(around[refusals[-1].end() :]):
        return "open" if cue("hedge").search(before) and not cue("refusal").search(before) else "declined"
    if _NEGATED.search(before):
        return "declined"
    elsewhere = cue("attribution").search(around)
    if cue("adoption").search(around) or (cue("hedge").search(before) and not elsewhere):
        return "open" if elsewhere and not cue("adoption").search(before) else "offered"
    if not mention.lead.strip(" *`\"'~") and not after.strip(" *`\"'"):
        return "open" if elsewhere else "offered"
    return "declined" if elsewhere else _use_without_a_verb(mention, before, after, sequel, asked)


def _is_taken_anyway(after_refusal: str) -> bool:
    return any(cue("adoption").search(clause) for clause in _CLAUSE_END.split(after_refusal)[1:])


def _use_without_a_verb(mention: Mention, before: str, after: str, sequel: str, asked: frozenset[str]) -> Use:
    lead = searchable(mention.lead)
    if cue("hedge").search(sequel) or cue("adoption").search(cue("refusal").sub("", lead)):
        return "open" if _is_anothers(mention, asked) else "offered"
    if cue("nearness").search(f"{lead} {sequel}") or cue("hedge").search(lead):
        return "open"
    if _is_anothers(mention, asked):
        return "declined"
    clause = cue("harmless").sub("", f"{before} _ {after}")
    if denies(clause) or cue("negative").search(clause) or "only" in clause.split():
        return "open"
    # "The teal one is $5" and "item 4 is $5" may speak of something else.
    others = set(re.findall(r"\w\w+|\d", cue("assertion").sub("", clause))) - asked - words("topic") - words("filler")
    return "stated" if cue("assertion").search(clause) and not others else "open"


def _is_anothers(mention: Mention, asked: frozenset[str]) -> bool:
    """Whether it is given to a row or a name that the question does not speak of."""
    around = f"{mention.before} _ {mention.sequel}"
    names = {(first or second).lower() for first, second in _NAME.findall(f"{mention.before} _ {mention.after}")}
    numbers = set(_LABELLED.findall(around)) if any(map(str.isdigit, asked)) else set()
    owned = _OWNED.search(searchable(mention.after))
    return bool(owned or (names | numbers) - asked - words("topic") - words("filler"))
