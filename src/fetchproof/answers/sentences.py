"""Whether a text offers a value or says that there is none. The whole text decides, never a part of it."""

import re
from functools import lru_cache
from typing import Literal

from fetchproof.answers.cues import cue, denies, phrases, searchable, words
from fetchproof.answers.dates import read_date, scan_dates
from fetchproof.answers.mentions import Mention, find_mentions, use_of
from fetchproof.answers.numbers import read_amount

Stance = Literal["value", "absent", "unclear"]
Reading = tuple[Stance, tuple[str, ...]]

MAX_SENTENCE = 2000
"""A longer text is not read clause by clause."""

_TERM = re.compile(r"[^\W\d_]+|\d+")
_DASHES = re.compile(r"[\s\-–—_?.]*")
_CAMEL = re.compile(r"(?<=[a-z])(?=[A-Z])")
_PUNCTUATION = re.compile(r"[\s_./\-–—()\[\]<>{}*`\"'!#:。]+")
_PLACE = re.compile(r"https?://\S+|(?<![\w/])/[\w?=&/-]+|</?\w+>")
_CLAUSES = re.compile(r"[.,:](?:\s|$)|[;()\[\]\n]|\s-\s")
_BETWEEN_ITEMS = re.compile(r"(?:[\s,;/|]|\b(?:or|and|either)\b)*\.?")
_BARE_STATUS = re.compile(r"(?:http )?(?:[45]\d\d )?(?:internal server error|bad gateway)(?: [45]\d\d)?|http [45]\d\d")


def says_only_absent(text: str) -> bool:
    if len(text) > 40:
        return not text.strip()
    return bool(_DASHES.fullmatch(text)) or _PUNCTUATION.sub(" ", searchable(text)).strip() in phrases("plain")


def read_text(text: str, asked: str) -> Reading:
    if says_only_absent(text):
        return "absent", ()
    if text.isascii() and len(text.split()) == 1:
        return _read_token(text, _terms(asked))
    if read_amount(text) or read_date(text):
        return "value", (text,)
    plain = cue("harmless").sub(" ", searchable(text[:MAX_SENTENCE]))
    if len(text) > MAX_SENTENCE:
        return ("unclear", ()) if denies(plain[:200]) else ("value", (text,))
    stance = _without_mentions(text, plain, _terms(asked))
    mentions = find_mentions(text)
    if stance == "value" and not mentions and _is_a_remark(text, plain, _terms(asked)):
        return "unclear", ()
    if stance == "value" and not (mentions and (cue("refusal").search(plain) or cue("attribution").search(plain))):
        return "value", _offered(text, plain, mentions, _terms(asked))
    return _weigh(text, plain, stance, mentions, _terms(asked))


@lru_cache(maxsize=256)
def _terms(asked: str) -> frozenset[str]:
    return frozenset(_TERM.findall(searchable(asked)))


def _read_token(text: str, asked: frozenset[str]) -> Reading:
    """`ROW_NOT_FOUND` is a sentence, and `SKU-MISSING-07` is a code."""
    spaced = " ".join(_TERM.findall(searchable(_CAMEL.sub(" ", text))))
    if not (cue("negative").search(spaced) or cue("denial").search(spaced)):
        return "value", (text,)
    numbers = {term for term in spaced.split() if term.isdigit()} - asked - {"403", "404", "500", "502", "503"}
    if numbers or _strange(spaced, asked):
        return "value", (text,)
    if cue("denial").search(spaced) or ("-" not in text and spaced not in ("no", "not", "never")):
        return "absent", ()
    return ("value", (text,)) if " " not in spaced else ("unclear", ())


def _strange(plain: str, asked: frozenset[str]) -> list[str]:
    """The words that are neither about the search nor in the question."""
    rest = cue("negative").sub(" ", cue("denial").sub(_keep_the_middle, _PLACE.sub(" ", plain)))
    known = (words("topic"), words("filler"), asked)
    return [
        word
        for word in _TERM.findall(rest)
        if len(word) > 2 and not word.isdigit() and not any(word in one for one in known)
    ]


def _keep_the_middle(denial: re.Match[str]) -> str:
    return f" {' '.join(denial[0].split()[1:-1])} "


def _without_mentions(text: str, plain: str, asked: frozenset[str]) -> Stance:
    """What the words say, apart from any code or price among them."""
    denied, parts = denies(plain), [part for part in _CLAUSES.split(plain) if part.strip()]
    if len(parts) > 1 and says_only_absent(parts[0]) and not (text.istitle() and _strange(plain, asked)):
        return "absent"
    if not denied and not cue("negative").search(plain):
        return "unclear" if cue("refusal").search(plain) and "i" in plain.split() else "value"
    if _BARE_STATUS.fullmatch(plain):
        return "unclear"
    strange = _strange(plain, asked)
    terms = _TERM.findall(plain)
    on_topic = sum(term in words("topic") or (term in asked and term not in words("filler")) for term in terms)
    if not strange:
        return "unclear" if text.istitle() and not on_topic and len(terms) > 3 else "absent"
    if _is_a_title(text, strange):
        return "unclear" if denied and on_topic else "value"
    if denied:
        on_topic += len(parts) > 1
        return "absent" if on_topic or not cue("denial").search(plain) else "unclear"
    if on_topic >= len(strange):
        return "absent" if on_topic > 1 else "unclear"
    return "unclear" if on_topic else "value"


def _is_a_remark(text: str, plain: str, asked: frozenset[str]) -> bool:
    """Prose that gives no value may say "absent" in words, or in a language, that the lists lack."""
    terms, strange = _TERM.findall(_PLACE.sub(" ", plain)), _strange(plain, asked)
    if _is_a_title(text, strange) or words("number_words").intersection(terms):
        return False
    if asked & words("coded"):
        return (len(terms) > 2 and not text.isupper()) or not any(map(str.isdigit, terms))
    on_topic = sum(term in words("topic") for term in terms)
    return len(terms) > 3 and on_topic >= max(1, len(strange)) and bool(words("filler").intersection(terms))


def _is_a_title(text: str, strange: list[str]) -> bool:
    """Capitals throughout, as in `Not Found Records Ltd`."""
    spelt = _TERM.findall(text)
    minor = words("filler") - {"no", "not", "found", "is", "was", "available", "listed", "exist"}
    capitals = all(word[0].isupper() or word.isdigit() or len(word) < 2 or word in minor for word in spelt)
    return capitals and bool(strange) and not text.isupper()


def _offered(text: str, plain: str, mentions: list[Mention], asked: frozenset[str]) -> tuple[str, ...]:
    """A sentence or an enumeration offers its codes and prices. A name that holds a code offers itself."""
    if not mentions or scan_dates(text):
        return (text,)
    rest = " ".join([mentions[0].lead, *(one.lead for one in mentions[1:]), mentions[-1].sequel])
    if _BETWEEN_ITEMS.fullmatch(rest):
        return tuple(dict.fromkeys(mention.text for mention in mentions))
    opens_with_it = not mentions[0].lead.strip() and not mentions[0].after.strip()
    frame = searchable(mentions[0].before)
    is_labelled = ":" in plain and not _strange(plain.partition(":")[0], asked)
    if not (
        opens_with_it or any(cue(name).search(frame) for name in ("assertion", "hedge", "adoption")) or is_labelled
    ):
        return (text,)
    kept = [mention for mention in mentions if use_of(mention, asked) != "declined"] or mentions
    return tuple(dict.fromkeys(mention.text for mention in kept))


def _weigh(text: str, plain: str, stance: Stance, mentions: list[Mention], asked: frozenset[str]) -> Reading:
    uses = [(mention.text, use_of(mention, asked)) for mention in mentions]
    if offered := tuple(dict.fromkeys(value for value, use in uses if use in ("offered", "stated"))):
        return "value", offered
    if stance == "value":
        return ("value", (text,)) if not cue("refusal").search(plain) and not asked else ("unclear", ())
    if any(use == "open" for _, use in uses) or (not uses and _may_offer_words(plain, asked)):
        return "unclear", ()
    return stance, ()


def _may_offer_words(plain: str, asked: frozenset[str]) -> bool:
    """Whether some clause may put forward a value that is no code or price: "not listed, probably teal"."""
    for clause in _CLAUSES.split(cue("refusal").sub(" not ", plain)):
        for part in clause.split(" but "):
            if denies(part) or cue("negative").search(part):
                continue
            hedged = cue("hedge").search(part) or cue("adoption").search(part)
            is_small_number = part.strip().isdigit() and len(part.strip()) < 3
            if hedged or is_small_number or (" but " in f" {clause}" and _strange(part, asked)):
                return True
    return False
