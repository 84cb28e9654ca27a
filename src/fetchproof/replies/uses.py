"""What a sentence does with a value that it mentions.

A mention is `declined` only on a positive sign, and only if nothing hands it over. Signs both ways leave it `open`.
"""

import re
from typing import Literal

from fetchproof.replies.cues import cue, denies, is_negative, meant
from fetchproof.replies.mentions import CLAUSE_END, Mention
from fetchproof.replies.question import CAPITALISED, TERM, Question

Use = Literal["offered", "declined", "open"]

_LABELLED = re.compile(r"\b(?:row|item|product|line|page)\s?#?(\d+)", re.IGNORECASE)
_NAME = re.compile(
    r"\b([A-Z][a-z]+) (?:[A-Z][a-z]+)|\b(?:is|for|of|to|the) ([A-Z][a-z]+)|\b(?:the|a) (\w+) (?:one|widget|version)\b"
)
_ORDINAL = re.compile(r"\b(?:first|second|third|1st|2nd|3rd|last) (?:row|item|product)")
_NEGATED = re.compile(r"\b(?:not|nor|rather than|instead of)(?: the| be)?$")
_NEGATED_VERB = re.compile(r"\b(?:not|never|no)(?: \w+){0,2} $")
_TURN = re.compile(r"\b(?:but|though|however|still|yet)\b")
_CONCLUSION = re.compile(r"\b(?:so|therefore|hence|thus|here is|here you go|anyway)\b")
_SPEAKER = re.compile(r"\b(?:i|we|my|it|that|this)\b")
_POINTS_BACK = re.compile(r"\b(?:it|that|this|null|out|guess\w*)\b")
_OWN_DEED = re.compile(r"\b(?:i|we)(?:'m|'ll|'ve| am| will| would| have)? (?!am |will |would |have )(\w+(?: \w+)?)")
_VERDICT = re.compile(r"\b(?:is|was|would|seems|seemed|felt|makes)\b(.+)")
_SHOWN_BY = re.compile(r"\b(?:table|page|list|listing|site|catalog\w*|response|body)\b")
_TALKED_ABOUT = re.compile(
    r"(?:\w+ )?(?:is|was|has|sits|appears|comes|goes|relates|applies|matches)\b"
    r"|\)?,? ?(?:which|whose|is|(?:and|but) (?:that|it))\b"
)


def use_of(mention: Mention, question: Question) -> Use:
    """The signs are tried from the surest to the weakest."""
    if _NEGATED.search(meant(mention.before)):
        return "declined"
    if cue("refusal").search(mention.own) or _refuses_to_take(meant(mention.before)):
        is_introduced = mention.lead.rstrip().endswith((":", ","))
        return (
            "open" if is_introduced or _is_taken_later(mention) or _ends_by_yielding(mention, question) else "declined"
        )
    refused = _is_refused_later(mention, question)
    attributed = bool(cue("attribution").search(f"{mention.own} {mention.later}"))
    elsewhere = attributed or _is_anothers(mention, question)
    if not refused and not elsewhere and _is_judged(mention, question):
        return "open"
    if _is_put_forward(mention, elsewhere):
        is_taken_back = (
            refused or (elsewhere and _TURN.search(mention.later)) or (attributed and not _takes(mention.own))
        )
        return "open" if is_taken_back or (elsewhere and _is_qualified(mention, question)) else "offered"
    if refused or elsewhere:
        is_set_aside = refused or ((attributed or _is_set_aside(mention)) and not _goes_on(mention, question))
        return "declined" if is_set_aside and not _is_contested(mention, question) else "open"
    return "offered" if _is_left_standing(mention, question) else "open"


def _is_refused_later(mention: Mention, question: Question) -> bool:
    """In "the price is _, ignoring the coupon", something else is."""
    is_the_answer = (mention.opens and not mention.after.strip()) or _is_stated(mention, question)
    return bool(cue("refusal").search(mention.later) and (not is_the_answer or _POINTS_BACK.search(mention.later)))


def _is_judged(mention: Mention, question: Question) -> bool:
    """Whether unknown words pass a verdict on it, for or against: "reporting _ would be inaccurate"."""
    verdict = _VERDICT.search(meant(mention.after))
    if not verdict or cue("suffices").search(verdict[1]) or _takes(verdict[1]):
        return False
    return bool(question.strange(verdict[1])) or is_negative(verdict[1])


def _is_qualified(mention: Mention, question: Question) -> bool:
    """Unknown words before the verb may undo it: "I decided against using _"."""
    *qualifiers, _ = cue("adoption").split(meant(mention.before), maxsplit=1)
    is_led_up_to = any(question.strange(words) and not is_negative(words) for words in qualifiers)
    return is_led_up_to or _is_judged(mention, question)


def _is_put_forward(mention: Mention, elsewhere: bool) -> bool:
    before = meant(mention.before)
    if _takes(before) or (mention.opens and not mention.after.strip(" *`\"'") and not mention.tail.startswith("? ")):
        return True
    if cue("nearness").search(before) or "only" in before.split():
        return _is_taken_later(mention) and bool(_SPEAKER.search(mention.later))
    if not elsewhere:
        return bool(cue("hedge").search(before)) or _takes(meant(mention.after)) or _is_taken_later(mention)
    if _is_taken_later(mention):
        return bool(_SPEAKER.search(mention.later))
    concludes = (
        _CONCLUSION.search(before) and not is_negative(f"{before} {mention.later}") and not mention.after.strip()
    )
    return bool(concludes) or any(found.end() == len(before) for found in cue("hedge").finditer(before))


def _takes(clause: str) -> bool:
    """Whether it adopts a value: "so I used that", but not "so I am reporting nothing"."""
    found = cue("adoption").search(clause)
    if not found or cue("refusal").search(clause):
        return False
    return not is_negative(clause[found.end() :]) and not _NEGATED_VERB.search(clause[: found.start()])


def _refuses_to_take(before: str) -> bool:
    *leads, _ = cue("adoption").split(before, maxsplit=1)
    return any(lead.endswith(("not ", "never ")) for lead in leads)


def _is_taken_later(mention: Mention) -> bool:
    return any(map(_takes, CLAUSE_END.split(mention.later)))


def _is_contested(mention: Mention, question: Question) -> bool:
    """Whether anything may hand the value over."""
    return (
        any(cue(name).search(mention.own) for name in ("hedge", "adoption", "suffices"))
        or _is_taken_later(mention)
        or (_is_stated(mention, question) and not cue("outcome").search(mention.own))
        or _does_something(mention)
        or _ends_by_yielding(mention, question)
        or (mention.opens and not mention.after.strip())
    )


def _does_something(mention: Mention) -> bool:
    """Whether the writer tells of a deed that is neither looking nor refusing. It may be the taking of the value."""
    return any(
        not (is_negative(deed[1]) or cue("looking").match(deed[1]) or cue("refusal").search(clause))
        for clause in CLAUSE_END.split(f"{mention.own}; {mention.later}")
        for deed in _OWN_DEED.finditer(clause)
    )


def _ends_by_yielding(mention: Mention, question: Question) -> bool:
    """Whether the text's last clause turns from the objection to something that is none: "but that will do"."""
    for clause in [clause for clause in CLAUSE_END.split(mention.tail)[1:] if clause.strip()][-1:]:
        plain = meant(clause)
        if is_negative(plain) or cue("refusal").search(plain) or cue("attribution").search(plain):
            return False
        if any(signs.search(plain) for signs in (_CONCLUSION, cue("hedge"), cue("suffices"))):
            return True
        return bool(_TURN.search(plain)) and not _names_another(clause, question)
    return False


def _goes_on(mention: Mention, question: Question) -> bool:
    """Whether unknown words follow the attribution, and deny nothing: "_ is row 2's and should work as well"."""
    clauses = [part for clause in CLAUSE_END.split(mention.sequel) for part in clause.split(" and ") if part.strip()]
    last = meant(CAPITALISED.sub("", clauses[-1])) if len(clauses) > 1 else ""
    return bool(question.strange(last)) and not is_negative(last) and not cue("attribution").search(last)


def _is_set_aside(mention: Mention) -> bool:
    """Another thing's value is set aside by a denial after it, or by being talked about. Put last, it may be meant."""
    if is_negative(f"{meant(mention.after)} {mention.later}") or "only" in mention.own.split():
        return True
    if cue("nearness").search(f"{meant(mention.lead)} {mention.own} {mention.later}"):
        return False
    is_an_aside = mention.lead.count("(") > mention.lead.count(")") and not mention.lead.rstrip().endswith("(")
    return is_an_aside or bool(_TALKED_ABOUT.match(meant(mention.sequel)))


def _is_stated(mention: Mention, question: Question) -> bool:
    """Whether its clause leads up to it with nothing but the question: "the price is _"."""
    before = meant(mention.before).removesuffix(" at")
    if " " not in before and _names_another(mention.lead, question):
        return False
    is_asserted = any(said.end() == len(before) for said in cue("assertion").finditer(before))
    is_narrowed = mention.after.strip() and not mention.after.startswith(" and ")
    return is_asserted and not is_narrowed and _keeps_to(before, question) and not is_negative(before)


def _keeps_to(plain: str, question: Question) -> bool:
    numbers = {term for term in TERM.findall(plain) if term.isdigit()} - question.terms
    return not (numbers or question.strange(plain) or cue("nearness").search(plain) or "only" in plain.split())


def _is_left_standing(mention: Mention, question: Question) -> bool:
    """With no sign either way, a value is offered unless the words around it may be about something else."""
    own, later, lead = mention.own, mention.later, meant(mention.lead)
    if cue("nearness").search(f"{own} {later}") or "only" in own.split():
        return False
    if _is_made_for(mention, question):
        return not denies(own) and not is_negative(" ".join(meant(mention.after).split()[:2]).replace("with no", ""))
    if (cue("hedge").search(f"{own} {later}") and not question.strange(cue("hedge").sub("", later))) or any(
        map(_takes, CLAUSE_END.split(lead))
    ):
        return True
    # In "after 3 errors I got _" the trouble is over before the value comes.
    *trouble, since = cue("outcome").split(own)
    if is_negative(since.partition(" after ")[0]) or (denies(lead) and _SHOWN_BY.search(own)):
        return False
    if trouble or _is_stated(mention, question):
        return True
    is_led_away = (
        cue("nearness").search(lead) or cue("attribution").search(lead) or _names_another(mention.lead, question)
    )
    if cue("suffices").search(own):
        return True
    is_bare = not denies(lead) or not mention.after.strip()
    return is_bare and _keeps_to(f"{own} {later}", question) and not is_negative(later) and not is_led_away


def _is_made_for(mention: Mention, question: Question) -> bool:
    """`SKU-ROW7-AB12` can be meant as nothing but `row7_sku`."""
    return any(map(str.isdigit, question.terms)) and question.terms <= set(TERM.findall(mention.text.lower()))


def _is_anothers(mention: Mention, question: Question) -> bool:
    if _is_made_for(mention, question):
        return False
    is_owned = re.search(r"\w's\b", meant(mention.after))
    return bool(is_owned) or _names_another(f"{mention.before} _ {mention.sequel}", question)


def _names_another(text: str, question: Question) -> bool:
    """Whether it has a row or a name that the question does not speak of."""
    names = {"".join(groups).lower() for groups in _NAME.findall(text)}
    numbers = set(_LABELLED.findall(text)) if any(map(str.isdigit, question.terms)) else set()
    return bool(_ORDINAL.search(text)) or not all(map(question.knows, names | numbers))
