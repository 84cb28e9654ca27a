"""Whether a text offers a value or says that there is none. The whole text decides, never a part of it."""

import re

from fetchproof.replies.cues import denies, is_negative, meant, rejects, says
from fetchproof.replies.equality import amount_of, days_of
from fetchproof.replies.mention_use import use_of
from fetchproof.replies.mentions import CLAUSE_END, Mention, clauses_of, find_mentions
from fetchproof.replies.prose import may_offer_words, read_words
from fetchproof.replies.question import CAPITALISED, Question, question_of
from fetchproof.replies.tokens import Stance, opens_a_denial, read_token, says_only_absent

Reading = tuple[Stance, tuple[str, ...]]

MAX_SENTENCE = 2000
"""A longer text is not read clause by clause."""

_REMARK = re.compile(r"[\s*`\"']*(?:$|(?:for|from|in|on|as|is|was|according|each|(?:per|a) (?:year|annum))\b(?! \d))")


def read_text(text: str, asked: str) -> Reading:
    question = question_of(asked)
    if says_only_absent(text) or (question.is_coded and opens_a_denial(text)):
        return "absent", ()
    if len(text) > MAX_SENTENCE:
        return ("unclear", ()) if denies(meant(text[:200])) else ("value", (text,))
    if text.isascii() and len(text.split()) == 1:
        return _whole(read_token(text.strip(), question), text)
    if amount_of(text) or days_of(text):
        return "value", (text,)
    stance = read_words(text, question)
    if mentions := find_mentions(text, question):
        return _weigh(text, mentions, stance, question)
    if stance == "absent" and may_offer_words(text, question):
        return "unclear", ()
    return _whole(stance, text)


def _whole(stance: Stance, text: str) -> Reading:
    return stance, (text,) if stance == "value" else ()


def _weigh(text: str, mentions: list[Mention], stance: Stance, question: Question) -> Reading:
    """`stance` is what the words around the mentions say."""
    uses = [use_of(mention, question) for mention in mentions]
    if not question.is_coded and stance == "value":
        return "value", _offered(text, mentions, question)
    if not rejects(meant(text)) and stance != "absent":
        if "offered" not in uses and _says_more(mentions, question):
            return "unclear", ()
        return "value", _offered(text, mentions, question)
    if "offered" in uses:
        return "value", _values([mention for mention, use in zip(mentions, uses, strict=True) if use == "offered"])
    if "open" in uses or not _denies_the_answer(text, question):
        return "unclear", ()
    return "absent", ()


def _denies_the_answer(text: str, question: Question) -> bool:
    """A negative about something else, such as "no coupon", does not."""
    return any(
        denies(meant(clause))
        or opens_a_denial(clause)
        or says(meant(clause), "refusal")
        or (is_negative(meant(clause)) and not question.unknown_words(meant(CAPITALISED.sub("", clause))))
        for clause in clauses_of(text)
    )


def _says_more(mentions: list[Mention], question: Question) -> bool:
    """Whether another clause may deny the value, in words or a language that the lists lack."""
    clauses = CLAUSE_END.split(mentions[0].lead.rstrip(" :(,"))[:-1] + CLAUSE_END.split(mentions[-1].tail)[1:]
    return not mentions[0].opens and any(
        question.unknown_words(meant(CAPITALISED.sub("", clause))) for clause in clauses
    )


def _offered(text: str, mentions: list[Mention], question: Question) -> tuple[str, ...]:
    """A sentence or an enumeration offers its codes and prices. A name that holds a code offers itself."""
    first, *rest = mentions
    is_alone = not rest and first.lead.strip().lower() in ("", "either") and not first.tail.strip(" .")
    if not is_alone and not (question.is_coded and _is_unchanged(first, question)):
        return (text,)
    return _values([first, *(mention for mention in rest if use_of(mention, question) != "declined")])


def _values(mentions: list[Mention]) -> tuple[str, ...]:
    return tuple(dict.fromkeys(value for mention in mentions for value in mention.values))


def _is_unchanged(mention: Mention, question: Question) -> bool:
    """Whether the words beside it leave its meaning alone, as they do not in "2 for $5" or "$5 off"."""
    before = meant(mention.before)
    is_a_remark = _REMARK.match(mention.after) or meant(mention.after) in question.terms
    is_scaled = question.wants("amount") and says(meant(mention.sequel), "scale")
    if not is_a_remark or is_scaled or says(before, "bound"):
        return False
    is_framed = says(before, "assertion", "hedge", "adoption", "outcome")
    is_set_off = not before or mention.lead.rstrip().endswith((":", "(", ","))
    return mention.opens or is_framed or is_set_off or not question.wants("amount")
