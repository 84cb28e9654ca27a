"""Judges each statement in every scope that its surroundings allow.

It is confirmed if it holds in each likely scope. It is refuted only if it fails in each possible one, and no unread
words around it point to another run, a supposition, or a part of the trials that it could be about.
"""

from collections import defaultdict
from collections.abc import Callable, Sequence
from itertools import chain
from operator import attrgetter

from fetchproof.auditing.writeup.evaluator import DESIGN, Judgement, worst
from fetchproof.auditing.writeup.reading import Reading
from fetchproof.auditing.writeup.sentences import Sentence
from fetchproof.auditing.writeup.symbols import pattern
from fetchproof.formats.statement import Statement

_Scope = tuple[str | None, str | None]
_Evaluate = Callable[[Statement], Judgement]
_topic = attrgetter("subjects", "measure", "place", "aspect", "percent", "words")


def judge_all(readings: Sequence[Reading], evaluate: _Evaluate) -> dict[Reading, list[Judgement]]:
    judged: dict[Reading, list[Judgement]] = {}
    possible = list(dict.fromkeys([(None, None), *(scope for each in readings for scope in _named(each))]))
    carried: dict[object, dict[_Scope, None]] = defaultdict(dict)
    for reading in readings:
        sentence, context, named = reading.sentence, (reading.context.task, reading.context.style), _named(reading)
        if any(reading.label) and sentence.kind != "heading":
            carried[sentence.headings].update(named)
        elif any(each.measure not in DESIGN for each in reading.statements):
            carried[sentence.block].update(named)
        likely = [context, *carried[sentence.block], *([] if any(context) else carried[sentence.headings])]
        # "On round2, A passed 3 and B passed 4" is about round2 throughout.
        if len(named) == 1 and pattern("{scope}").match(reading.symbols.text):
            likely = [(task or context[0], style or context[1]) for task, style in named]
        judged[reading] = [_judge(each, likely, possible, evaluate) for each in reading.statements]
    _withhold_doubtful(judged)
    return judged


def _named(reading: Reading) -> dict[_Scope, None]:
    tasks, styles = (reading.symbols.named(each) or (None,) for each in "TY")
    return {(task, style): None for task in tasks for style in styles if task or style}


def _judge(said: Statement, likely: list[_Scope], possible: list[_Scope], evaluate: _Evaluate) -> Judgement:
    judgements = [evaluate(said.within(*scope)) for scope in likely]
    # A denominator tells the scopes apart.
    judgement = worst([each for each in judgements if said.of and each.is_of_whole] or judgements)
    others = (evaluate(said.within(*scope)) for scope in (*likely, *possible) if judgement.outcome == "refuted")
    if other := next((each.statement for each in others if each.outcome != "refuted"), None):
        return _unconfirmed(judgement, f"It may be meant{other.place or ' overall'}. If so, say that in its clause.")
    return judgement


def _unconfirmed(judgement: Judgement, reason: str) -> Judgement:
    return judgement._replace(outcome="unconfirmed", evidence=(*judgement.evidence, reason))


def _withhold_doubtful(judged: dict[Reading, list[Judgement]]) -> None:
    unread = [each for each in judged if not each.is_read and not each.is_familiar]
    pointers = [each for each in unread if pattern("{elsewhere}|{foreign}").search(each.symbols.text)]
    # Whatever their words, an unread lead-in or heading may set the terms of what is under it. A title does not.
    outermost = [each for each in judged if each.sentence.kind == "heading" and not each.sentence.headings]
    openers = [each for each in unread if each.sentence.kind == "heading" or each.sentence.text.endswith(":")]
    governing = {each.sentence: each for each in openers if [each] != outermost}
    order = {reading: index for index, reading in enumerate(judged)}
    # A text that gives the right figure too may be telling two runs apart.
    right = {_topic(each.statement) for own in judged.values() for each in own if each.outcome == "confirmed"}
    narrowing: list[Reading] = []
    for reading, judgements in judged.items():
        sentence = reading.sentence
        # A right figure of all the trials shows that the text has come back to them.
        if any(each.outcome == "confirmed" and each.is_of_whole and not each.statement.place for each in judgements):
            narrowing = [each for each in narrowing if each.label.measure]
        for index, judgement in enumerate(judgements):
            if judgement.outcome == "refuted":
                said, above = judgement.statement, (*sentence.headings, *sentence.leads)
                later = (each for each in unread if order[each] > order[reading])
                captions = (each for each in later if each.sentence.block <= sentence.block + 1)
                parts = () if judgement.is_of_whole else chain(narrowing, captions)
                doubts = chain(
                    [reading] if sentence.kind == "quote" and not said.words else unread * (_topic(said) in right),
                    (each for each in pointers if _reaches(each, sentence)),
                    (governing[each] for each in above if each in governing),
                    (each for each in parts if _narrows(each, reading, said)),
                )
                if doubt := next(doubts, None):
                    reason = f"Line {doubt.sentence.line} may change what this is about."
                    judgements[index] = _unconfirmed(judgement, reason)
        narrowing += [reading] if reading.may_narrow or not reading.is_read else []


def _reaches(pointer: Reading, sentence: Sentence) -> bool:
    """Words cover the rest of their section, and the paragraph before them. Some cover the whole text."""
    other = pointer.sentence
    section = (*other.headings, other) if other.kind == "heading" else other.headings
    is_within = section == sentence.headings[: len(section)] and other.block <= sentence.block + 1
    return is_within or bool(pattern("{everywhere}").search(pointer.symbols.text))


def _narrows(other: Reading, reading: Reading, said: Statement) -> bool:
    if other.sentence.kind == "heading":
        is_open = other.sentence in reading.sentence.headings
    else:
        is_total = pattern(r"\b(?:{total}|{whole})").search(reading.symbols.text)
        is_open = not is_total or bool(pattern("{part}").search(other.symbols.text))
    return is_open and (not other.label.measure or other.label.measure != said.measure)
