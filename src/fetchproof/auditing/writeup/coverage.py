"""Which metrics a write-up gives, for which subjects and tasks."""

import re
from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass, field
from itertools import product

from fetchproof.auditing.writeup.frames import names_of, of_kind
from fetchproof.auditing.writeup.results import EFFORTS, Results
from fetchproof.auditing.writeup.statements import Reading, Sentence, Statement
from fetchproof.auditing.writeup.vocabulary import cue
from fetchproof.formats.score import UNANCHORED

_METRICS = (
    {name: name for name in (*EFFORTS, "passed", "recall")}
    | dict.fromkeys((*UNANCHORED, "unanchored"), "unanchored")
    | {"failed": "passed", "input_tokens": "tokens", "output_tokens": "tokens"}
)


@dataclass
class Coverage:
    """By metric: the subjects, or the tasks, for which the write-up gives a figure or at least a word."""

    figures: dict[str, dict[str, Sentence]] = field(default_factory=lambda: defaultdict(dict))
    words: dict[str, set[str]] = field(default_factory=lambda: defaultdict(set))
    unread: set[str] = field(default_factory=set)
    """Those of which something is said that may be a result."""
    in_numbers: set[tuple[str, str]] = field(default_factory=set)
    """The metric and the name of each figure that is no mere "all" or "none"."""
    discussed: set[str] = field(default_factory=set)
    blank: set[tuple[str, str]] = field(default_factory=set)
    """The metric and the name of each empty cell."""

    def has_result(self, name: str) -> bool:
        return any(name in given for given in self.figures.values())

    def has_word(self, name: str) -> bool:
        return any(name in given for given in self.words.values())


def cover(sentence: Sentence, subjects: Coverage, tasks: Coverage, results: Results) -> None:
    about = subjects_meant(sentence, results)
    given = {measure for each in sentence.statements for measure in each.measures}
    for metric in metrics_of(given):
        subjects.words[metric] |= subjects_beside(sentence)
    is_blank = cue("balance", "blank").fullmatch(sentence.plain) or not re.search(r"\w", sentence.plain)
    mentioned = set(_METRICS) if cue("balance", "same").search(sentence.plain) else set(sentence.measures) - given
    for metric in metrics_of(() if is_blank else mentioned):
        subjects.words[metric] |= about
        tasks.words[metric] |= set(sentence.tasks)
    if is_blank and sentence.passage.labels:
        subjects.blank |= set(product(metrics_of(sentence.measures), about))
    if len(sentence.tasks) == 1 and of_kind(sentence.tokens, "word") and not sentence.statements:
        tasks.discussed |= set(sentence.tasks)
    for each in sentence.statements:
        places, is_plain = each.tasks or sentence.tasks, is_firm(each)
        if each.reading == Reading.GUESS and each.figure.shape == "ratio" and not each.measures:
            subjects.unread |= about
            tasks.unread |= set(places)
        elif each.reading == Reading.GUESS and not each.measures and each.figure.shape == "number":
            subjects.unread |= set(() if each.borrowed else each.who.names)
            tasks.unread |= set(places if len(sentence.tasks) == 1 else ())
        for metric in metrics_of(each.measures):
            subjects.words[metric] |= set(each.who.names) if is_plain else about | set(each.who.names)
            tasks.words[metric] |= {*places, *(() if is_plain else names_of(each.nearby))} or {""}
            for name in each.who.names if is_plain else ():
                subjects.figures[metric].setdefault(name, sentence)
                if each.figure.shape not in ("all", "none"):
                    subjects.in_numbers.add((metric, name))
            for task in places if is_plain and len(places) == 1 else ():
                tasks.figures[metric].setdefault(task, sentence)


def metrics_of(measures: Iterable[str]) -> list[str]:
    return [_METRICS[measure] for measure in measures if measure in _METRICS]


def is_firm(statement: Statement) -> bool:
    return statement.reading <= Reading.QUALIFIED and len(statement.measures) == 1 and statement.who.each


def subjects_meant(sentence: Sentence, results: Results) -> set[str]:
    """Whom it may be about."""
    about = {*sentence.who.names, *names_of(of_kind(sentence.tokens, "subject"))}
    is_open = of_kind(sentence.tokens, "stranger") or not about
    return set(results.subjects) if is_open and sentence.statements else about


def subjects_beside(sentence: Sentence) -> set[str]:
    """A subject that stands beside a figure and has none of its own may share it."""
    named = set(names_of(of_kind(sentence.tokens, "subject")))
    return named.difference(*(each.who.names for each in sentence.statements))
