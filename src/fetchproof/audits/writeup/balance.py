"""Finds a metric that is given for one subject or task, and dropped for another."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, field

from fetchproof.audits.worksheet import Worksheet
from fetchproof.audits.writeup.frames import names_of, of_kind
from fetchproof.audits.writeup.results import EFFORTS, Results, Scope, measure_in_words
from fetchproof.audits.writeup.statements import Reading, Sentence
from fetchproof.audits.writeup.vocabulary import cue
from fetchproof.records.score import UNANCHORED
from fetchproof.reports.wording import listed

_METRICS = (
    {name: name for name in (*EFFORTS, "passed", "recall")}
    | dict.fromkeys((*UNANCHORED, "unanchored"), "unanchored")
    | {"failed": "passed", "input_tokens": "tokens", "output_tokens": "tokens"}
)


@dataclass
class _Coverage:
    """By metric: the subjects, or the tasks, for which the write-up gives a figure or at least a word."""

    figures: dict[str, dict[str, Sentence]] = field(default_factory=lambda: defaultdict(dict))
    words: dict[str, set[str]] = field(default_factory=lambda: defaultdict(set))
    unread: set[str] = field(default_factory=set)

    def has_result(self, name: str) -> bool:
        return any(name in given for given in self.figures.values())


def check_balance(sentences: Sequence[Sentence], results: Results, sheet: Worksheet) -> None:
    subjects, tasks = _coverage([sentence for sentence in sentences if not sentence.elsewhere], results)
    named = {name for sentence in sentences for name in (*sentence.who.names, *names_of(sentence.tokens))}
    if silent := [name for name in results.subjects if name not in named]:
        sheet.note("dropped", f"The write-up never names {listed(silent)}.")
    for metric, given in list(subjects.figures.items()):
        example, sentence = next(iter(given.items()))
        for name in results.subjects:
            if name in named and name not in subjects.words[metric]:
                matters = _matters(metric, Scope((name,)), Scope((example,)), subjects.has_result(name), results)
                is_vague = name in subjects.unread or (
                    metric == "passed" and name in subjects.words["unanchored"] and not subjects.has_result(name)
                )
                _report(metric, example, name, Scope((name,)), sentence, matters and not is_vague, results, sheet)
    for metric, given in list(tasks.figures.items()):
        example, sentence = next(iter(given.items()))
        who = next((each.who.names for each in sentence.statements if each.who.names), results.subjects)
        for task in results.plan.tasks:
            if tasks.has_result(task) and task not in tasks.words[metric]:
                scope = Scope(who, (task,))
                matters = _matters(metric, scope, Scope(who, (example,)), True, results) and task not in tasks.unread
                in_total = "" in tasks.words[metric] and metric not in EFFORTS
                _report(metric, example, task, scope, sentence, matters and not in_total, results, sheet)


def _coverage(sentences: Sequence[Sentence], results: Results) -> tuple[_Coverage, _Coverage]:
    subjects, tasks = _Coverage(), _Coverage()
    for sentence in sentences:
        about = {*sentence.who.names, *names_of(of_kind(sentence.tokens, "subject"))}
        if of_kind(sentence.tokens, "stranger") or not about:
            about = set(results.subjects) if sentence.statements else about
        given = {measure for each in sentence.statements for measure in each.measures}
        mentioned = set(_METRICS) if cue("balance", "same").search(sentence.plain) else set(sentence.measures) - given
        # A subject that stands beside a figure and has none of its own may share it.
        beside = set(names_of(of_kind(sentence.tokens, "subject"))).difference(
            *(each.who.names for each in sentence.statements)
        )
        for metric in filter(None, map(_METRICS.get, given)):
            subjects.words[metric] |= beside
        for metric in filter(
            None, map(_METRICS.get, mentioned if sentence.tokens != of_kind(sentence.tokens, "stop", "join") else ())
        ):
            subjects.words[metric] |= about
            tasks.words[metric] |= set(sentence.tasks)
        for each in sentence.statements:
            places = each.tasks or sentence.tasks
            is_plain = (
                each.reading <= Reading.LOOSE and len(each.measures) == 1 and each.who.each and each.figure.shape != "p"
            )
            if each.reading == Reading.GUESS and each.figure.shape == "ratio" and not each.measures:
                subjects.unread |= about
                tasks.unread |= set(places)
            for metric in filter(None, map(_METRICS.get, each.measures)):
                subjects.words[metric] |= set(each.who.names) if is_plain else about | set(each.who.names)
                tasks.words[metric] |= {*places, *(() if is_plain else names_of(each.nearby))} or {""}
                for name in each.who.names if is_plain else ():
                    subjects.figures[metric].setdefault(name, sentence)
                for task in places if is_plain and len(places) == 1 else ():
                    tasks.figures[metric].setdefault(task, sentence)
    return subjects, tasks


def _matters(metric: str, dropped: Scope, given: Scope, has_result: bool, results: Results) -> bool:
    """Whether a reader loses something that the other figures do not imply."""
    figures = results.tally(dropped)
    if metric in EFFORTS:
        return has_result and bool(results.values(dropped, metric))
    if metric == "unanchored":
        return figures.unanchored.k > 0
    if metric == "recall":
        return has_result and (figures.recall.value or 0) < (results.tally(given).recall.value or 0)
    follows = figures.passed.k in (0, figures.unanchored.n - figures.unanchored.k)
    return bool(figures.trials) and not (has_result and follows)


def _report(
    metric: str,
    given: str,
    dropped: str,
    scope: Scope,
    sentence: Sentence,
    blocks: bool,
    results: Results,
    sheet: Worksheet,
) -> None:
    values = results.values(scope, metric)
    if not values and not results.values(Scope(results.subjects), metric):
        return
    text = f"A figure for “{measure_in_words(metric)}” is given for {given}, and none for {dropped}."
    left_out = f"{scope}, {measure_in_words(metric)}: {values[0] if values else 'not recorded'}"
    sheet.note("dropped", text, sentence.shown, left_out, blocking=blocks, line=sentence.passage.line)
