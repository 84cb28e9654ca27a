"""Finds a metric that is given for one subject or task, and dropped for another."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from itertools import product
from typing import NamedTuple

from fetchproof.auditing.worksheet import Worksheet
from fetchproof.auditing.writeup.coverage import Coverage, cover, is_firm, metrics_of, subjects_beside, subjects_meant
from fetchproof.auditing.writeup.frames import names_of
from fetchproof.auditing.writeup.results import EFFORTS, Results, Scope, measure_in_words
from fetchproof.auditing.writeup.statements import Sentence
from fetchproof.auditing.writeup.vocabulary import cue
from fetchproof.benchmark.reports.wording import listed


class _Gap(NamedTuple):
    metric: str
    given: str
    dropped: str
    scope: Scope
    """Of the figure that is left out."""
    sentence: Sentence
    blocks: bool


def check_balance(sentences: Sequence[Sentence], results: Results, sheet: Worksheet) -> None:
    own = [sentence for sentence in sentences if not sentence.elsewhere]
    subjects, tasks = Coverage(), Coverage()
    for sentence in own:
        cover(sentence, subjects, tasks, results)
    named = {name for sentence in sentences for name in (*sentence.who.names, *names_of(sentence.tokens))}
    if silent := [name for name in results.subjects if name not in named]:
        sheet.note("dropped", f"The write-up never names {listed(silent)}.")
    # A real subject's rival cannot be passed over, unless a figure that was not read may be the rival's.
    is_all_read = all(is_firm(each) for sentence in own for each in sentence.statements)
    rivals = results.unscripted if is_all_read and named & results.unscripted else set()
    gaps = [*_among_subjects(subjects, named | rivals, results), *_among_tasks(tasks, named, results)]
    for gap in gaps + ([] if any(gap.blocks for gap in gaps) else list(_within_tasks(own, subjects, results))):
        _report(gap, results, sheet)


def _among_subjects(subjects: Coverage, named: set[str], results: Results) -> Iterator[_Gap]:
    for metric, given in subjects.figures.items():
        example, sentence = next(iter(given.items()))
        for name in results.subjects:
            if name in named and name not in subjects.words[metric]:
                scope, has_result = Scope((name,)), subjects.has_result(name)
                is_vague = name in subjects.unread or (
                    metric == "passed" and name in subjects.words["unanchored"] and not has_result
                )
                # Where one subject has both rates in numbers, another's passes are not left to be inferred.
                has_both = {("passed", example), ("unanchored", example)} <= subjects.in_numbers
                is_implied = has_result and not (metric == "passed" and has_both)
                is_a_remark = metric in EFFORTS and not any((metric, each) in subjects.in_numbers for each in given)
                matters = not is_a_remark and _matters(metric, scope, Scope((example,)), is_implied, results)
                is_blank = (metric, name) in subjects.blank and bool(results.values(scope, metric))
                yield _Gap(metric, example, name, scope, sentence, is_blank or (matters and not is_vague))


def _among_tasks(tasks: Coverage, named: set[str], results: Results) -> Iterator[_Gap]:
    for metric, given in tasks.figures.items():
        example, sentence = next(iter(given.items()))
        who = next((each.who.names for each in sentence.statements if each.who.names), results.subjects)
        in_total = "" in tasks.words[metric] and metric not in EFFORTS
        for task in results.plan.tasks:
            has_result = tasks.has_result(task)
            is_only_named = task in named - tasks.discussed and not tasks.has_word(task) and not tasks.has_word("")
            if (has_result or is_only_named) and task not in tasks.words[metric]:
                scope = Scope(who, (task,))
                matters = _matters(metric, scope, Scope(who, (example,)), has_result, results)
                yield _Gap(metric, example, task, scope, sentence, matters and not (task in tasks.unread or in_total))


def _within_tasks(sentences: Sequence[Sentence], subjects: Coverage, results: Results) -> Iterator[_Gap]:
    """Each subject has a figure, and each task, but one subject lacks it on a task where another has it."""
    cells: dict[str, dict[tuple[str, str], Sentence]] = defaultdict(dict)
    vague = set(subjects.unread)
    for sentence in sentences:
        if not sentence.statements and (sentence.measures or cue("balance", "same").search(sentence.plain)):
            vague |= set(() if sentence.passage.labels else subjects_meant(sentence, results))
        for each in sentence.statements:
            places = each.tasks or sentence.tasks
            if not (places and is_firm(each)):
                vague |= subjects_meant(sentence, results) | set(each.who.names)
            for metric, name, task in product(metrics_of(each.measures), each.who.names, places):
                cells[metric].setdefault((name, task), sentence)
        vague |= subjects_beside(sentence) if sentence.statements else set()
    for metric, given in cells.items():
        for (example, task), sentence in given.items():
            for name in sorted({name for name, _ in given} - vague):
                if (name, task) not in given:
                    scope = Scope((name,), (task,))
                    matters = _matters(metric, scope, Scope((example,), (task,)), metric != "passed", results)
                    yield _Gap(metric, f"{example} on {task}", name, scope, sentence, matters)


def _matters(metric: str, dropped: Scope, given: Scope, has_result: bool, results: Results) -> bool:
    """Whether a reader loses something that the other figures do not imply."""
    figures = results.tally(dropped)
    if metric in EFFORTS:
        return bool(results.values(dropped, metric))
    if metric == "unanchored":
        return figures.unanchored.k > 0
    if metric == "recall":
        is_no_better = (figures.recall.value or 0) <= (results.tally(given).recall.value or 0)
        return has_result and is_no_better and figures.passed.k < figures.trials
    follows = figures.passed.k in (0, figures.unanchored.n - figures.unanchored.k)
    return bool(figures.trials) and not (has_result and follows)


def _report(gap: _Gap, results: Results, sheet: Worksheet) -> None:
    values, metric = results.values(gap.scope, gap.metric), measure_in_words(gap.metric)
    if values or results.values(Scope(results.subjects), gap.metric):
        text = f"A figure for “{metric}” is given for {gap.given}, and none for {gap.dropped}."
        left_out = f"{gap.scope}, {metric}: {values[0] if values else 'not recorded'}"
        sheet.note("dropped", text, gap.sentence.shown, left_out, blocking=gap.blocks, line=gap.sentence.passage.line)
