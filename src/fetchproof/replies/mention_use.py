"""What a sentence does with a value that it mentions.

A mention is `declined` only on a positive sign, and only if nothing hands it over. Signs both ways leave it `open`.
"""

import re
from typing import Literal

from fetchproof.replies.cues import cue, denies, ends_with, is_negative, meant, rejects, says
from fetchproof.replies.mentions import CLAUSE_END, Mention
from fetchproof.replies.question import CAPITALISED, TERM, Question
from fetchproof.values.locales import Locale
from fetchproof.values.numbers import spelt_number

Use = Literal["offered", "declined", "open"]

_ENGLISH = Locale("en")
_LABELLED = re.compile(r"\b(?:row|item|product|line|page)\s?#?(\d+|[a-z]+)", re.IGNORECASE)
_NAME = re.compile(
    r"\b([A-Z][a-z]+) (?:[A-Z][a-z]+)|\b(?:is|for|of|to|the) ([A-Z][a-z]+)|\b(?:the|a) (\w+) (?:one|widget|version)\b"
)
_ORDINALS = ("last", "first", "second", "third", "fourth", "fifth", "sixth", "seventh", "eighth", "ninth", "tenth")
_ORDINAL = re.compile(rf"\b(?:({'|'.join(_ORDINALS)})|(\d+)(?:st|nd|rd|th)) (?:row|item|product|line|entry|one)")
_SAID_OF_IT = re.compile(
    r"(?:(?P<turn>but|(?:al)?though|however) |and )?"
    r"(?:(?:that|it|this|which)(?: one)? (?:is|was|has|does|comes) |(?(turn)(?=for |in |from )|(?!)))"
)
_NOT_IT = re.compile(r"not (?:the|an?|its?|what|for|yours?)\b(?! (?:sure|certain|confirmed|exact|final|official))")
_NEGATED = re.compile(r"\b(?:not|nor|rather than|instead of)(?: the| be)?$")
_NEGATED_VERB = re.compile(r"\b(?:not|never|no)(?: \w+){0,2} $")
_OWNER = re.compile(r"(?:\w's|whose) \w+ (?:is|was)$")
_OWN_DEED = re.compile(r"\b(?:i|we)(?:'m|'ll|'ve| am| will| would| have)? (?!am |will |would |have )(\w+(?: \w+)?)")
_VERDICT = re.compile(r"\b(?:is|was|would|seems|seemed|felt|makes)\b(.+)")
# "_ is the price of the lid", "_, but that is for shipping", "_ is a signing bonus, not the salary".
_IS_INSTEAD = re.compile(
    r"\)?,? ?(?:\w+ ){0,3}(?:is|was) (?:just |merely |only )?"
    r"(?:the \w+ (?:of|for) |for |what the |(?=(?:an?|the) [\w -]+, not ))([\w -]+)"
)
_IS_NOT_IT = re.compile(r"\)? ?(?:is|was) not (?:it\b|the (?:answer|one)|what)")
_PLACED = re.compile(rf"\b(?:row \d|{'|'.join(_ORDINALS)})\b")
_TALKED_ABOUT = re.compile(
    r"(?:\w+ )?(?:is|was|has|sits|appears|comes|goes|relates|applies|matches)\b"
    r"|\)?,? ?(?:which|whose|is|(?:and|but) (?:that|it))\b"
)


def use_of(mention: Mention, question: Question) -> Use:
    use = _use_by_signs(mention, question)
    return "declined" if use == "open" and _is_explained_away(mention, question) else use


def _is_explained_away(mention: Mention, question: Question) -> bool:
    """Whether the text denies the answer, and then says whose the value is or what else it is."""
    own, later = mention.own, mention.later
    if not denies(meant(mention.earlier)) or _is_made_for(mention, question) or _does_something(mention):
        return False
    if says(f"{own} {later}", "hedge", "suffices", "same_thing", "conclusion"):
        return False
    if _takes(own) or _is_taken_later(mention) or _is_stated(mention, question):
        return False
    sequel = meant(mention.sequel)
    what = _IS_INSTEAD.match(sequel)
    if _IS_NOT_IT.match(sequel) or (what and (question.unknown_words(what[1]) or _names_another(what[1], question))):
        return True
    if not (says(own, "neighbour") or _names_another(f"{mention.before} _ {mention.sequel}", question)):
        return False
    if not (objection := cue("objection").search(later)):
        return denies(meant(mention.before)) and not later.strip(" .)")
    rest = later[objection.end() :]
    return is_negative(rest) or says(rest, "attribution") or bool(_PLACED.search(rest))


def _use_by_signs(mention: Mention, question: Question) -> Use:
    """The signs are tried from the surest to the weakest."""
    if _NEGATED.search(meant(mention.before)):
        return "declined"
    if says(mention.own, "refusal"):
        is_introduced = mention.lead.rstrip().endswith((":", ","))
        may_be_meant = is_introduced or _is_taken_later(mention) or _ends_by_yielding(mention, question)
        return "open" if may_be_meant else "declined"
    if use := _use_after_a_denial(mention, question):
        return use
    refused = _is_refused_later(mention, question)
    attributed = says(f"{mention.own} {mention.later}", "attribution")
    elsewhere = attributed or _is_anothers(mention, question)
    if not refused and not elsewhere and _is_judged(mention, question):
        return "open"
    if _is_put_forward(mention, elsewhere):
        turns = elsewhere and says(mention.later, "turn")
        is_taken_back = refused or turns or (attributed and not _takes(mention.own))
        return "open" if is_taken_back else "offered"
    if refused or elsewhere:
        is_set_aside = refused or ((attributed or _is_set_aside(mention)) and not _goes_on(mention, question))
        return "declined" if is_set_aside and not _is_contested(mention, question) else "open"
    return "offered" if _is_left_as_the_answer(mention, question) else "open"


def _use_after_a_denial(mention: Mention, question: Question) -> Use | None:
    """Where the text has denied the answer, and goes on to say what the value is instead."""
    lead = meant(mention.lead)
    is_none = any(not what or question.knows(what) for what in cue("nonexistence").findall(lead))
    if not (is_none or denies(lead)) or _is_made_for(mention, question) or _is_put_forward(mention, elsewhere=True):
        return None
    for clause in CLAUSE_END.split(mention.sequel)[1:]:
        if said := _SAID_OF_IT.match(plain := meant(clause)):
            # After "not found at first", a value that is stated may be the answer, wherever it is from.
            is_final = said["turn"] and is_none
            rest = plain[said.end() :]
            is_elsewhere = says(plain, "attribution") or _names_another(clause, question) or _NOT_IT.match(rest)
            is_ruled_out = is_final and (is_elsewhere or rest.startswith("for "))
            if is_ruled_out or (is_elsewhere and not _is_stated(mention, question)):
                return "open" if _is_handed_over(mention, question) else "declined"
            return "open" if is_final else None
    return None


def _is_refused_later(mention: Mention, question: Question) -> bool:
    """In "the price is _, ignoring the coupon", something else is."""
    is_the_answer = (mention.opens and not mention.after.strip()) or _is_stated(mention, question)
    return says(mention.later, "refusal") and (not is_the_answer or says(mention.later, "points_back"))


def _is_judged(mention: Mention, question: Question) -> bool:
    """Whether unknown words pass a verdict on it, for or against: "reporting _ would be inaccurate"."""
    verdict = _VERDICT.search(meant(mention.after))
    if not verdict or says(verdict[1], "suffices") or _takes(verdict[1]):
        return False
    return bool(question.unknown_words(verdict[1])) or is_negative(verdict[1])


def _is_put_forward(mention: Mention, elsewhere: bool) -> bool:
    before = meant(mention.before)
    if _takes(before) or (mention.opens and not mention.after.strip(" *`\"'") and not mention.tail.startswith("? ")):
        return True
    if _is_near(before):
        return _is_taken_later(mention) and says(mention.later, "speaker")
    if not elsewhere:
        return says(before, "hedge") or _takes(meant(mention.after)) or _is_taken_later(mention)
    if _is_taken_later(mention):
        return says(mention.later, "speaker")
    concludes = (
        says(before, "conclusion") and not is_negative(f"{before} {mention.later}") and not mention.after.strip()
    )
    return concludes or ends_with(before, "hedge")


def _takes(clause: str) -> bool:
    """Whether it adopts a value: "so I used that", but not "so I am reporting nothing"."""
    found = cue("adoption").search(clause)
    if not found or says(clause, "refusal"):
        return False
    return not is_negative(clause[found.end() :]) and not _NEGATED_VERB.search(clause[: found.start()])


def _is_taken_later(mention: Mention) -> bool:
    return any(map(_takes, CLAUSE_END.split(mention.later)))


def _is_contested(mention: Mention, question: Question) -> bool:
    is_stated = _is_stated(mention, question) and not says(mention.own, "outcome")
    return is_stated or _is_handed_over(mention, question)


def _is_handed_over(mention: Mention, question: Question) -> bool:
    """Whether anything may offer the value all the same."""
    return (
        says(mention.own, "hedge", "adoption", "suffices")
        or _is_taken_later(mention)
        or _does_something(mention)
        or _ends_by_yielding(mention, question)
        or (mention.opens and not mention.after.strip())
    )


def _does_something(mention: Mention) -> bool:
    """Whether the writer tells of a deed that is neither looking nor refusing. It may be the taking of the value."""
    return any(
        not (is_negative(deed[1]) or cue("looking").match(deed[1]) or says(clause, "refusal"))
        for clause in CLAUSE_END.split(f"{mention.own}; {mention.later}")
        for deed in _OWN_DEED.finditer(clause)
    )


def _ends_by_yielding(mention: Mention, question: Question) -> bool:
    """Whether the text's last clause turns from the objection to something that is none: "but that will do"."""
    clauses = [clause for clause in CLAUSE_END.split(mention.tail)[1:] if clause.strip()]
    if not clauses or rejects(last := meant(clauses[-1])):
        return False
    is_a_turn = says(last, "turn") and not _names_another(clauses[-1], question)
    return is_a_turn or says(last, "conclusion", "hedge", "suffices")


def _goes_on(mention: Mention, question: Question) -> bool:
    """Whether unknown words follow the attribution, and deny nothing: "_ is row 2's and should work as well"."""
    clauses = [part for clause in CLAUSE_END.split(mention.sequel) for part in clause.split(" and ") if part.strip()]
    last = meant(CAPITALISED.sub("", clauses[-1])) if len(clauses) > 1 else ""
    return bool(question.unknown_words(last)) and not is_negative(last) and not says(last, "attribution")


def _is_set_aside(mention: Mention) -> bool:
    """Another thing's value is set aside by a denial after it, or by being talked about. Put last, it may be meant."""
    if is_negative(f"{meant(mention.after)} {mention.later}") or "only" in mention.own.split():
        return True
    if says(f"{meant(mention.lead)} {mention.own} {mention.later}", "nearness"):
        return False
    if denies(meant(mention.lead)) and _OWNER.search(meant(mention.before)) and not mention.tail.strip(" .)"):
        return not says(meant(mention.before), "conclusion", "turn")
    is_an_aside = mention.lead.count("(") > mention.lead.count(")") and not mention.lead.rstrip().endswith("(")
    return is_an_aside or bool(_TALKED_ABOUT.match(meant(mention.sequel)))


def _is_stated(mention: Mention, question: Question) -> bool:
    """Whether its clause leads up to it with nothing but the question: "the price is _"."""
    before = meant(mention.before).removesuffix(" at")
    # A bare verb and "whose" have their subject in the clause before.
    subject = mention.lead if " " not in before or before.startswith("whose ") else mention.before
    if _names_another(subject, question) or says(before, "attribution", "neighbour"):
        return False
    is_asserted = ends_with(before, "assertion")
    is_narrowed = mention.after.strip() and not mention.after.startswith(" and ")
    return is_asserted and not is_narrowed and _keeps_to(before, question) and not is_negative(before)


def _keeps_to(plain: str, question: Question) -> bool:
    numbers = {term for term in TERM.findall(plain) if term.isdigit()} - question.terms
    return not (numbers or question.unknown_words(plain) or _is_near(plain))


def _is_near(plain: str) -> bool:
    """Whether it speaks of what there is in place of the answer: "the closest", "only"."""
    return says(plain, "nearness") or "only" in plain.split()


def _is_left_as_the_answer(mention: Mention, question: Question) -> bool:
    """With no sign either way, a value is offered unless the words around it may be about something else."""
    own, later, lead = mention.own, mention.later, meant(mention.lead)
    if says(f"{own} {later}", "nearness") or "only" in own.split():
        return False
    if _is_made_for(mention, question):
        return not denies(own) and not is_negative(" ".join(meant(mention.after).split()[:2]).replace("with no", ""))
    is_hedged = says(f"{own} {later}", "hedge") and not question.unknown_words(cue("hedge").sub("", later))
    if is_hedged or any(map(_takes, CLAUSE_END.split(lead))):
        return True
    # In "after 3 errors I got _" the trouble is over before the value comes.
    *trouble, since = cue("outcome").split(own)
    if is_negative(since.partition(" after ")[0]) or (denies(lead) and says(own, "display")):
        return False
    if trouble or _is_stated(mention, question) or says(own, "suffices"):
        return True
    is_led_away = says(lead, "nearness", "attribution") or _names_another(mention.lead, question)
    is_bare = not denies(lead) or not mention.after.strip()
    return is_bare and _keeps_to(f"{own} {later}", question) and not is_negative(later) and not is_led_away


def _is_made_for(mention: Mention, question: Question) -> bool:
    """`SKU-ROW7-AB12` can be meant as nothing but `row7_sku`."""
    return any(map(str.isdigit, question.terms)) and question.terms <= set(TERM.findall(mention.text.lower()))


def _is_anothers(mention: Mention, question: Question) -> bool:
    if _is_made_for(mention, question):
        return False
    owner = mention.lead if mention.before.lstrip().startswith("whose ") else mention.before
    is_owned = re.search(r"\w's\b", meant(mention.after))
    return bool(is_owned) or _names_another(f"{owner} _ {mention.sequel}", question)


def _numbers_labelled(text: str) -> set[str]:
    """The 2 of "row 2" and of "row two"."""
    labels = (str(spelt_number(label, _ENGLISH) or label) for label in _LABELLED.findall(text))
    return set(filter(str.isdigit, labels))


def _names_another(text: str, question: Question) -> bool:
    """Whether it has a row or a name that the question does not speak of."""
    names = {"".join(groups).lower() for groups in _NAME.findall(text)}
    numbers = _numbers_labelled(text) if any(map(str.isdigit, question.terms)) else set()
    numbers |= {digits or str(_ORDINALS.index(word)) for word, digits in _ORDINAL.findall(text)}
    return not all(map(question.knows, names | numbers))
