"""Finds where a write-up puts one subject above another, and asks whether the statistics do."""

import re
from collections.abc import Iterator, Sequence
from itertools import takewhile
from typing import NamedTuple

from fetchproof.auditing.worksheet import Worksheet
from fetchproof.auditing.writeup.binding import own_subjects
from fetchproof.auditing.writeup.frames import names_of, of_kind
from fetchproof.auditing.writeup.results import Results, Scope
from fetchproof.auditing.writeup.statements import Sentence
from fetchproof.auditing.writeup.tokens import Token
from fetchproof.auditing.writeup.vocabulary import cue
from fetchproof.formats.summary import Comparison, Summary

_BETWEEN_TWO = {
    "above": (False, ""),
    "below": (True, ""),
    "passed_more": (False, "passed"),
    "passed_less": (True, "passed"),
    "unanchored_less": (False, "unanchored"),
    "unanchored_more": (True, "unanchored"),
}
"""Whether the second subject is the leader, and the measure, where the words only describe the counts."""

_MOST_WORDS_BETWEEN = 2


class _Ranking(NamedTuple):
    leaders: tuple[str, ...]
    trailers: tuple[str, ...]
    """Empty for "the best"."""
    measure: str
    end: int


def check_rankings(sentences: Sequence[Sentence], results: Results, summary: Summary, sheet: Worksheet) -> None:
    disclaimed = {id(each.passage) for each in sentences if cue("ranking", "disclaimer").search(each.plain)}
    for sentence in sentences:
        if sentence.elsewhere or sentence.text.endswith("?") or len(summary.subjects) < 2:
            continue
        for ranking in _rankings(sentence):
            if not _is_hedged(sentence, ranking.end):
                is_modest = id(sentence.passage) in disclaimed and not _is_emphatic(sentence, ranking.end)
                _check(ranking, sentence, is_modest, results, summary, sheet)
        _check_significance(sentence, summary, sheet)


def _is_hedged(sentence: Sentence, end: int) -> bool:
    return bool(cue("ranking", "hedge").search(re.split("[;:] ", sentence.plain[:end])[-1]))


def _is_emphatic(sentence: Sentence, end: int) -> bool:
    """No disclaimer beside it makes "clearly the winner" a mere description of the counts."""
    return bool(cue("ranking", "emphatic").search(sentence.plain[:end]))


def _check_significance(sentence: Sentence, summary: Summary, sheet: Worksheet) -> None:
    named, line = set(names_of(of_kind(sentence.tokens, "subject"))), sentence.passage.line
    tests = [each for each in summary.comparisons if {each.first, each.second} == named]
    if tests and all(each.better for each in tests) and cue("ranking", "no_difference").search(sentence.plain):
        text = "The write-up sees no difference where the tests show one."
        sheet.note("winner", text, sentence.text, tests[0].text, line=line)
    tests = tests or list(summary.comparisons)
    claim = cue("ranking", "significant").search(sentence.plain)
    if claim and tests and not any(each.better for each in tests) and not _is_hedged(sentence, claim.end()):
        is_whole = claim.start() == 0 and not _is_on_other_ground(sentence)
        text = "A difference is called significant, and no test shows one."
        sheet.note("winner", text, sentence.text, tests[0].text, blocking=is_whole, line=line)


def _is_on_other_ground(sentence: Sentence) -> bool:
    return bool(of_kind(sentence.tokens, "condition") or cue("ranking", "other_ground").search(sentence.plain))


def _goes_on_unread(ranking: _Ranking, sentence: Sentence) -> bool:
    """As in "is the best case" and "wins on confidence"."""
    rest = list(takewhile(lambda token: token.kind != "stop", (t for t in sentence.tokens if t.start >= ranking.end)))
    for place, token in enumerate(rest):
        if token.kind == "word" and not cue("ranking", "rivals").fullmatch(token.text):
            names_a_ground = any(cue("ranking", "ground").fullmatch(each.text) for each in rest[:place])
            return names_a_ground or (place == 0 and not ranking.trailers)
    return False


def _check(
    ranking: _Ranking, sentence: Sentence, disclaimed: bool, results: Results, summary: Summary, sheet: Worksheet
) -> None:
    for leader in ranking.leaders:
        for trailer in ranking.trailers or _rivals(ranking.leaders, sentence, summary):
            tests = [each for each in summary.comparisons if {each.first, each.second} == {leader, trailer}]
            tests = [each for each in tests if ranking.measure in ("", each.measure)]
            leads = _leads(leader, trailer, ranking.measure, sentence.tasks, results)
            if not tests or (leads and _is_shown(leader, tests)):
                continue
            is_description = leads and (disclaimed or bool(ranking.measure))
            is_unsure = _is_on_other_ground(sentence) or _goes_on_unread(ranking, sentence)
            text = f"The statistics do not put {leader} above {trailer}."
            if is_description:
                text = f"{leader} is ahead of {trailer} in these trials, but no difference is shown."
            if not (is_description and disclaimed):
                evidence = (sentence.text, *(each.text for each in tests))
                blocking = not is_description and not is_unsure
                sheet.note("winner", text, *evidence, blocking=blocking, line=sentence.passage.line)


def _is_shown(leader: str, tests: Sequence[Comparison]) -> bool:
    return any(each.better == leader for each in tests)


def _rivals(leaders: tuple[str, ...], sentence: Sentence, summary: Summary) -> list[str]:
    """A real subject is "the best" of the real ones: the controls are no rivals."""
    named = [name for name in names_of(of_kind(sentence.tokens, "subject")) if name not in leaders]
    others = [subject for subject in summary.subjects if subject.name not in leaders]
    real = [] if summary.subject(leaders[0]).scripted else [each.name for each in others if not each.scripted]
    return named or real or [subject.name for subject in others]


def _leads(leader: str, trailer: str, measure: str, tasks: tuple[str, ...], results: Results) -> bool:
    """On the tasks in question, or over all of them."""
    for scope in {tasks, ()}:
        one, other = (results.tally(Scope((name,), scope)) for name in (leader, trailer))
        passes = (one.passed.value or 0) > (other.passed.value or 0)
        anchors = (one.unanchored.value or 0) < (other.unanchored.value or 0)
        if {"passed": passes, "unanchored": anchors}.get(measure, passes or anchors):
            return True
    return False


def _rankings(sentence: Sentence) -> Iterator[_Ranking]:
    found: list[tuple[re.Match[str], str]] = [
        (match, key) for key in _BETWEEN_TWO for match in cue("ranking", key).finditer(sentence.plain)
    ]
    compared = False
    for match, key in found:
        # "Outperformed by" holds "outperformed".
        if any(other.start() <= match.start() and other.end() > match.end() for other, _ in found):
            continue
        first, second = _before(sentence, match.start()), _after(sentence, match.end())
        reverse, measure = _BETWEEN_TWO[key]
        compared = compared or match[0].endswith("than")
        if first and second:
            yield _Ranking(*((second, first) if reverse else (first, second)), measure, match.end())
    for key in () if compared else ("is_best", "best_is"):
        for match in cue("ranking", key).finditer(sentence.plain):
            leaders = _before(sentence, match.start()) if key == "is_best" else _after(sentence, match.end())
            # "Did best on round1" may compare its own tasks.
            rest = r"'t| \d| (?:no|nothing|at|is|was)\b" + (
                r"| (?:on|in|with|when)\b" if " the " not in match[0] and " " in match[0] else ""
            )
            if leaders and not re.match(rest, sentence.plain[match.end() :]):
                yield _Ranking(leaders, (), "", match.end())


def _before(sentence: Sentence, position: int) -> tuple[str, ...]:
    """The one subject that the words at this position are about."""
    tokens = [token for token in sentence.tokens if token.start < position]
    subjects = own_subjects(tokens)
    last = subjects[-1].start if subjects else -1
    between = [token for token in tokens if token.start > last]
    if len(of_kind(between, "word")) > _MOST_WORDS_BETWEEN or of_kind(between, "stranger"):
        return ()
    if subjects and (len(names_of(subjects)) == 1 or not of_kind(between, "stop", "pronoun")):
        return _one(subjects[-1])
    if subjects:
        return _one(subjects[0]) if of_kind(between, "pronoun") and len(of_kind(tokens, "figure")) < 2 else ()
    names = sentence.who.names if sentence.who.sure and not of_kind(sentence.tokens, "subject") else ()
    return names if len(names) == 1 and of_kind(tokens, "pronoun") and not of_kind(tokens, "word") else ()


def _after(sentence: Sentence, position: int) -> tuple[str, ...]:
    following = (token for token in sentence.tokens if token.start >= position and token.kind != "filler")
    token = next((token for token in following if token.text != "both"), None)
    return _one(token) if token and token.kind == "subject" else ()


def _one(token: Token) -> tuple[str, ...]:
    return token.names if token.value == "each" else ()
