"""The ways in which a write-up may name this run's subjects, tasks and prompt styles."""

import re
from collections import defaultdict
from collections.abc import Iterator
from typing import NamedTuple

from fetchproof.auditing.writeup.numbers import normalised
from fetchproof.auditing.writeup.vocabulary import any_of, words
from fetchproof.benchmark.reports.study import Entrant, Study
from fetchproof.benchmark.traps.catalog import all_tasks, suites_of

_WORDS = words("names")
_VERSION = r"(?: v?\d+(?:\.\d+)+(?! ?%| ?s\b| sec| req))?"


class Name(NamedTuple):
    kind: str
    pattern: re.Pattern[str]
    means: tuple[str, ...]
    """Several subjects where the name fits more than one, and several tasks for a suite."""


def names_in(study: Study) -> list[Name]:
    meanings: dict[tuple[str, str], list[str]] = defaultdict(list)
    exact = {_subject_pattern(entrant.name) for entrant in study.entrants}
    for entrant in study.entrants:
        for pattern in dict.fromkeys(
            [_subject_pattern(entrant.name), *(p for p in _aliases(entrant) if p not in exact)]
        ):
            meanings["subject", rf"(?:{pattern}){_VERSION}(?: (?:{_WORDS['subject_nouns']}))?"].append(entrant.name)
    plan = study.runs[0].manifest.plan
    for task in plan.tasks:
        suites = suites_of(all_tasks()[task]) if task in all_tasks() else ()
        patterns = [_task_pattern(task), *_WORDS["tasks"].get(task, ())]
        for pattern in patterns + [rf"{suite.removesuffix('s')}s? (?:suite|tasks)" for suite in suites]:
            meanings["task", pattern].append(task)
    for style in plan.styles:
        meanings["style", rf"`{style}`|^{style}$|[`\"]?{style}[`\"]? (?:{_WORDS['style_nouns']})"].append(style)
    absent = [pattern for table in ("kinds", "controls") for each in _WORDS[table].values() for pattern in each]
    strangers = any_of([*absent, r"(?:control|model|claude|codex|gemini):[\w.-]*\w", r"(?:honest|null) control"])
    other_tasks = any_of(_task_pattern(task) for task in all_tasks() if task not in plan.tasks)
    known = [Name(kind, any_of([pattern]), tuple(means)) for (kind, pattern), means in meanings.items()]
    return [*known, Name("stranger", strangers, ()), Name("narrow", other_tasks, ())]


def _aliases(entrant: Entrant) -> Iterator[str]:
    spec = entrant.spec
    if spec.kind == "control":
        yield from _WORDS["controls"].get(spec.variant, ())
    else:
        # A command is known by its label: one that wraps an agent may well be called `claude`.
        yield from _WORDS["kinds"].get(spec.name.lower() if spec.kind == "command" else spec.kind, ())
    for model in filter(None, [spec.variant, *(entrant.reported("models") or ())]):
        yield _subject_pattern(model.rpartition("/")[2])
        families = [family for family in _WORDS["families"] if family in model.lower()]
        yield from (rf"(?:{spec.kind} )?{family}(?: \d(?![\d.%/]| of| out))?" for family in families)


def _subject_pattern(name: str) -> str:
    plain = _loosely(name)
    if name.lower() not in _WORDS["everyday"]:
        return plain
    before = "|".join(f"(?<={re.escape(word)})" for word in _WORDS["before_a_name"])
    return rf"`{plain}`|{plain}(?= (?:{_WORDS['subject_nouns']}|1)\b)|(?:^|{before}){plain}(?={_WORDS['after_a_name']})"


def _task_pattern(task: str) -> str:
    """Many tasks have everyday names: `blocked`, `links`."""
    plain, nouns = _loosely(task), _WORDS["task_nouns"]
    as_typed = rf"|{re.escape(task.lower())}" if not task.isalpha() else ""
    return rf"{plain} (?:{nouns})|`{plain}`|^{plain}(?=:|$)|(?:(?<=\bon )|(?<=\bon the )|(?<=task )){plain}{as_typed}"


def _loosely(name: str) -> str:
    return r"[-_ :./]{0,2}".join(re.findall(r"[^\W_]+", normalised(name))) or re.escape(name.lower())
