"""What the words of a text say, apart from any code or amount among them."""

import re

from fetchproof.replies.cues import cue, denies, is_negative, meant, says, words
from fetchproof.replies.mentions import clauses_of
from fetchproof.replies.question import ERROR_STATUS, PLACE, TERM, Question, is_content_word
from fetchproof.replies.tokens import Stance, opens_a_denial, says_only_absent

# "hard 500" may be a code, and "No Frills Kettle" a name. More words are likelier a remark.
_MOST_WORDS_OF_A_CODE = 2
_MOST_WORDS_OF_A_NAME = 3

_BARE_STATUS = re.compile(r"(?:[45]\d\d )?(?:internal server error|bad gateway)(?: [45]\d\d)?")
_LONE_NUMBER = re.compile(r"(?:^|\b(?:but|so|then|is|it|say|about|just) )~?(?!40\d|50\d)\d+$")
_NAMING = re.compile(r"\b(?:sku|code|price|answer|value|it) (?:is|was|reads|costs|equals)\b(.*)")


def read_words(text: str, question: Question) -> Stance:
    plain = meant(text)
    if question.is_coded:
        return _where_a_code_is_asked(text, plain)
    return _where_a_name_may_be_asked(text, plain, question)


def _where_a_code_is_asked(text: str, plain: str) -> Stance:
    """Prose is no code, so any denial counts; and prose without one may deny in words that the lists lack."""
    if _BARE_STATUS.fullmatch(plain):
        return "unclear"
    clauses = clauses_of(plain)
    if is_negative(plain) or says(plain, "refusal") or (clauses and opens_a_denial(clauses[0])):
        return "absent"
    terms = TERM.findall(PLACE.sub(" ", plain))
    if ERROR_STATUS.search(plain) and len(terms) > _MOST_WORDS_OF_A_CODE:
        return "absent" if says(plain, "persistence") else "unclear"
    if says(plain, "spelt_number") and not words("counted").intersection(terms):
        return "value"
    is_short = len(terms) <= _MOST_WORDS_OF_A_CODE or (text.isupper() and text.isascii())
    has_number = any(map(str.isdigit, terms)) and not words("counted").intersection(terms)
    return "value" if is_short and has_number and text.isascii() else "unclear"


def _where_a_name_may_be_asked(text: str, plain: str, question: Question) -> Stance:
    """`No Frills Kettle` is a name, so a denial counts only among words about the search."""
    clauses = clauses_of(plain)
    denied, unknown, terms = denies(plain), question.unknown_words(plain), TERM.findall(PLACE.sub(" ", plain))
    if len(clauses) > 1 and says_only_absent(clauses[0]) and not (text.istitle() and unknown):
        return "absent"
    if _is_a_title(text, unknown):
        return "unclear" if denied and words("topic").intersection(terms) else "value"
    on_topic = sum(term in words("topic") or (term in question.terms and term not in words("filler")) for term in terms)
    is_long = len(terms) > _MOST_WORDS_OF_A_NAME
    if not is_negative(plain):
        is_a_remark = is_long and on_topic >= max(1, len(unknown)) and words("filler").intersection(terms)
        return "unclear" if is_a_remark or (says(plain, "refusal") and "i" in terms) else "value"
    if _BARE_STATUS.fullmatch(plain):
        return "unclear"
    if not unknown:
        return "unclear" if text.istitle() and not on_topic and is_long else "absent"
    if denied:
        return "absent" if on_topic or len(clauses) > 1 or not says(plain, "denial") else "unclear"
    if on_topic >= len(unknown):
        return "absent" if on_topic > 1 else "unclear"
    return "unclear" if on_topic else "value"


def _is_a_title(text: str, unknown: list[str]) -> bool:
    """Capitals throughout, as in `Not Found Records Ltd`."""
    minor = words("filler") - {"no", "not", "found", "is", "was", "available", "listed", "exist"}
    spelt = [word for word in TERM.findall(text) if is_content_word(word) and word not in minor]
    return all(word[0].isupper() for word in spelt) and bool(unknown) and not text.isupper()


def may_offer_words(text: str, question: Question) -> bool:
    """Whether a denial may go on to offer something that has no form of a code: "not listed, probably teal"."""
    plain = cue("refusal").sub(" not ", meant(text))
    clauses = [clause.strip() for clause in clauses_of(plain)]
    spelt = {word.lower() for word in re.findall(r"\b[A-Z]{4,}\b", text)} if not text.isupper() else set()
    for at, clause in enumerate(clauses):
        if is_negative(clause) or opens_a_denial(clause):
            continue
        unknown = question.unknown_words(clause)
        is_handing = says(clause, "handing") and not says(clause, "attribution")
        naming = _NAMING.search(clause)
        counts = words("counted").intersection(clause.split())
        if (
            says(clause, "hedge", "adoption")
            or (_LONE_NUMBER.search(clause) and (not at or not words("counted") & set(clauses[at - 1].split()[-2:])))
            or (says(clause, "spelt_number") and not counts)
            or (unknown and (is_handing or spelt.intersection(unknown)))
            or (naming and question.unknown_words(naming[1]))
            or (question.is_coded and len(unknown) == len(clause.split()) == 1 and 0 < at == len(clauses) - 1)
            or (question.wants("code") and not at and unknown == [clause] and not clause.endswith("error"))
            or (not question.is_coded and not at and unknown and len(unknown) * 2 > len(clause.split()))
        ):
            return True
    return False
