"""Reads labels, and sentences that are made of plain clauses and nothing else: a subject, a measure and a figure."""

import re
from collections.abc import Iterator
from functools import cache
from typing import Any, NamedTuple

from msgspec.structs import replace

from fetchproof.auditing.writeup.measures import MEASURES, OF_DOUBTS, OF_TRIALS
from fetchproof.auditing.writeup.symbols import PHRASES, Symbols, pattern
from fetchproof.display.wording import spaced
from fetchproof.formats.score import VERDICTS
from fetchproof.formats.statement import COMPARISONS, Aspect, Statement

_WITH_UNIT = {name: f"{name} trials?" for name in OF_TRIALS} | {name: f"{name} {{values}}" for name in VERDICTS}
_LABELS = {name: f"(?:{(_WITH_UNIT | PHRASES['labels']).get(name, spaced(name))}|{spaced(name)})" for name in MEASURES}
_LABEL = (
    r"(?:results (?:for|of|on) |on |in )?(?:(?:{subject}|(?:the )?(?:task )?[TY](?: task| style)?)(?: on |, |$))*"
    rf"(?:(?:{{total}}|{{mean}}|median)(?: |$))?(?:{'|'.join(f'(?P<{name}>{own})' for name, own in _LABELS.items())})?"
    r"(?:,? \(?(?:{total}|{mean}|median|%|P ci)\)?)?"
)
_HEDGES = {"about|around|rough|approx": "about", "more": ">", "fewer|less": "<", "at least": ">=", "at most": "<="}
_ASPECTS: dict[Aspect, str] = {"median": "median", "mean": "{mean}", "total": "{total}"}


class Label(NamedTuple):
    """What a heading, a lead-in or a table's headings take for granted in the words that follow."""

    subjects: tuple[str, ...] = ()
    measure: str = ""
    task: str | None = None
    style: str | None = None
    aspect: Aspect | None = None
    unit: str = ""
    """`%` or `rate`, where a bare number is no count."""

    def within(self, outer: "Label") -> "Label":
        return Label._make(own or other for own, other in zip(self, outer, strict=True))


def read_label(symbols: Symbols) -> Label | None:
    found, (subjects, tasks, styles) = pattern(_LABEL).fullmatch(symbols.text), map(symbols.named, "STY")
    if not found or max(map(len, (subjects, tasks, styles))) > 1:
        return None
    unit = "%" if "%" in found[0] else "rate" if re.search("rate|recall", found[0]) else ""
    return Label(subjects, found.lastgroup or "", (*tasks, None)[0], (*styles, None)[0], _aspect(found[0]), unit)


def _aspect(text: str) -> Aspect | None:
    return next((aspect for aspect, source in _ASPECTS.items() if pattern(rf"\b{source}\b").search(text)), None)


@cache
def _predicates() -> list[tuple[tuple[Any, str], re.Pattern[str]]]:
    """Each pattern, after its relation and measure."""
    return [
        ((key.split(" ")[0], measure), pattern(rf"(?:{source.replace('LABEL', label)})(?![\w'-])"))
        for key, sources in PHRASES["predicates"].items()
        for measure, label in (_LABELS.items() if "LABEL" in key else [(key.split(" ")[1], "")])
        for source in sources
    ]


class _Unread(Exception):
    """Some of the words are beyond the rules."""


def _require(*conditions: object) -> None:
    if not all(conditions):
        raise _Unread


class Clauses:
    def __init__(self, symbols: Symbols, label: Label, earlier: tuple[str, ...], everyone: tuple[str, ...]) -> None:
        """`earlier` are the subjects that "it" may mean, the likeliest first."""
        self._symbols, self._label, self._earlier, self._everyone = symbols, label, earlier or label.subjects, everyone
        self._at = 0
        self._who = Statement(subjects=label.subjects) if label.subjects else None
        self._said: list[Statement] = []

    def read(self) -> list[Statement]:
        """Nothing, unless every word is accounted for."""
        try:
            self._take("{opener}")
            statements = [*self._clause()]
            while self._at < len(self._symbols.text):
                _require(self._take("{joiner}"))
                statements += self._clause()
        except _Unread:
            return []
        return statements

    def _take(self, source: str) -> re.Match[str] | None:
        found = pattern(source).match(self._symbols.text, self._at)
        self._at = found.end() if found else self._at
        return found

    def _clause(self) -> Iterator[Statement]:
        start, text = self._at, self._symbols.text
        self._take("(?:{scope}|{whole}),? ")
        who = pattern("(?P<who>{who})(?:'s|:| -)? (?:also )?").match(text, self._at)
        places = [self._at, *([who.end()] if who else [])]
        matches = [(key, hit) for at in places for key, rule in _predicates() if (hit := rule.match(text, at))]
        _require(matches)
        (relation, measure), found = max(matches, key=lambda each: each[1].end())
        named = [(found, group) for group in ("who", "owner") if found.groupdict().get(group)]
        named += [(who, "who")] if who and found.start() > self._at else []
        # "Two trials were spoiled" needs no subject.
        _require(len(named) == 1 or (not named and (self._who or measure in ("spoiled", "undetermined"))))
        self._at, self._who = found.end(), self._named(*named[0]) if named else self._who
        said = replace(self._who or Statement(is_certain=False), relation=relation, measure=measure)
        said = self._predicate(said, found)
        details = list(self._tail(said))
        words, (tasks, styles) = text[start : self._at], (self._symbols.named(each, (start, self._at)) for each in "TY")
        _require(len(tasks) <= 1, len(styles) <= 1, measure or relation != "=" or named or tasks or not self._said)
        if len(said.subjects) > 1 and relation == "=":
            # "A and B made 80 requests" may be a sum.
            _require((is_each := pattern("{severally}").search(text)) or said.of or said.percent or not said.value)
            said = said if is_each and _aspect(words) != "total" else replace(said, is_certain=False)
        self._said.append(said := replace(said, aspect=_aspect(words) or said.aspect))
        # Under a task's heading, "overall" may mean that task or the run.
        overall = "" if pattern(r"\b{whole}").search(words) and not self._label.task else None
        yield from (each.within((*tasks, overall)[0], (*styles, None)[0]) for each in (said, *details))

    def _named(self, found: re.Match[str], group: str) -> Statement:
        """Only a name is beyond doubt. What is true of everyone is true of "both" and "they", whoever is meant."""
        words, named = found[group], self._symbols.named("S", found.span(group))
        if named or words.endswith("run"):
            return Statement(subjects=named, is_certain=bool(named))
        if words in ("it", "its"):
            earlier = self._symbols.named("S", (0, found.start())) or self._earlier
            subjects = self._who.subjects if self._said and self._who else earlier[:1]
            _require(len(subjects) == 1)
            return Statement(subjects=subjects, is_certain=len(earlier) == 1)
        count = self._symbols.numbers[found.start(group) + words.index("N")] if "N" in words else None
        _require(count in (None, len(self._everyone)))
        return Statement(subjects=self._everyone, is_certain=False)

    def _predicate(self, said: Statement, found: re.Match[str]) -> Statement:
        groups, last = found.groupdict(), self._said[-1] if self._said else None
        if said.relation == "blank":
            _require(self._label.measure)
            return replace(said, measure=self._label.measure)
        if said.relation != "=":
            _require(said.subjects)
            rival = self._symbols.named("S", found.span("rival"))[0] if groups.get("rival") else None
            # Under "Recall", to beat another is to beat it on recall.
            measure = said.measure or (self._label.measure if said.relation in COMPARISONS else "")
            return replace(said, measure=measure, rival=rival, words="".join(self._symbols.named("Q", found.span())))
        changes_unit = last and last.measure not in OF_TRIALS and said.measure in OF_TRIALS and "trial" not in found[0]
        if not said.measure:
            # A bare figure repeats the only measure so far: "A passed 7, and B 4".
            before = last or self._label
            _require(before.measure in (OF_TRIALS if "trial" in found[0] else MEASURES), not (last and last.rival))
            _require(len({each.measure for each in self._said}) <= 1)
            said = replace(said, measure=before.measure, aspect=before.aspect or "total")
        elif last and (found[0].startswith(groups.get("figure") or " ") or changes_unit):
            # With no verb or no unit it may count a part, as in "made 96 requests, and 3 failed".
            said = replace(said, is_certain=False)
        elif self._label.measure in ("", said.measure):
            said = replace(said, aspect=self._label.aspect or "total")
        return self._figure(said, found) if groups.get("figure") else replace(said, relation="none")

    def _figure(self, said: Statement, found: re.Match[str]) -> Statement:
        words = found["figure"]
        numbers = [number for at, number in self._symbols.numbers.items() if at in range(*found.span("figure"))]
        relation: Any = next((each for source, each in _HEDGES.items() if re.match(source, words)), "=")
        _require(("M" in words) == (said.measure == "usd") or self._label.measure == "usd")
        if "P" not in words and (amount := re.search(r"\b(?:no|none|all|each|every)\b", words)):
            _require(relation == "=")
            relation, numbers = "none" if amount[0].startswith("no") else "all", [None, *numbers]  # type: ignore[list-item]
        value, *whole = numbers
        # "3 silent errors" counts values, and the run counts the trials that have one.
        _require(said.measure not in OF_DOUBTS or whole or not value or "P" in words or "trial" in found[0])
        _require(not whole or whole[0] % 1 == 0, "trial" not in found[0] or said.measure in OF_TRIALS)
        said = replace(said, relation=relation, value=value, of=int(whole[0]) if whole else None, percent="P" in words)
        unit = "rate" if re.search("rate|recall", found[0]) else ""
        unit = self._label.unit if self._label.measure == said.measure else unit
        if words[-1] != "N" or whole or not unit:
            return said
        _require(unit == "%" or value <= 1)
        # 0.7 is as rough as its last digit, but 0 and 1 are exact.
        scaled = value.scaleb(2) if value % 1 else value * 100
        return replace(said, value=value if unit == "%" else scaled, percent=True)

    def _tail(self, said: Statement) -> Iterator[Statement]:
        """The scope, and the same figure again in other forms."""
        blank, numbers = replace(said, relation="=", value=None, of=None, percent=True), self._symbols.numbers
        is_figure = said.measure in MEASURES and not said.rival
        while True:
            if is_figure and (found := self._take("{interval}")):
                _require(not found["level"] or numbers[found.start("level")] == 95)
                ends: list[Aspect] = ["low", "high"] if found["low"] else ["high"]
                yield from (replace(blank, aspect=end, value=numbers[found.start(end)]) for end in ends)
            elif is_figure and (found := self._take(r"(?: \(|, or (?=P)){n}(?:\)|(?=, )|$)")):
                again = self._figure(blank, found)
                _require(again.percent != said.percent, again.percent or again.of)
                yield replace(again, of=said.of) if again.percent else again
            elif not self._take(r",? (?:{scope}|{whole}|{total}|{mean})\b(?!,? (?:the )?S)| each(?=$|[,;])"):
                return
