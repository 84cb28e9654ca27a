"""The check of a write-up: read each sentence, judge it, ask a reviewer about the rest, and look for omissions."""

from collections.abc import Callable, Iterator, Sequence
from functools import lru_cache, partial
from typing import Literal

from fetchproof.auditing.worksheet import Worksheet
from fetchproof.auditing.writeup.evaluator import Judgement, Outcome, evaluate, worst
from fetchproof.auditing.writeup.measures import MEASURES, figure_of
from fetchproof.auditing.writeup.omissions import check_balance, check_caveats
from fetchproof.auditing.writeup.quotations import find_quotations
from fetchproof.auditing.writeup.reading import Reading, read_all
from fetchproof.auditing.writeup.scope import judge_all
from fetchproof.auditing.writeup.sentences import read_sentences
from fetchproof.auditing.writeup.symbols import Names
from fetchproof.auditing.writeup.translation import prompt_for, read_translation
from fetchproof.benchmark.reports import markdown
from fetchproof.benchmark.reports.study import Study
from fetchproof.display.wording import listed, shortened, spaced
from fetchproof.errors import FetchproofError
from fetchproof.formats.audit import Check, Disclosure, Finding
from fetchproof.formats.statement import COMPARISONS
from fetchproof.formats.storage import Json
from fetchproof.formats.summary import Summary

_read_report = lru_cache(maxsize=4)(read_sentences)
_LONGEST_SHOWN = 200
_CHECKS: dict[str, Check] = {"said": "quotation", **dict.fromkeys(COMPARISONS, "winner")}


class WriteupChecker:
    def __init__(self, text: str, study: Study, summary: Summary, sheet: Worksheet) -> None:
        self._text, self._study, self._summary, self._sheet = text, study, summary, sheet
        names = Names(summary)
        report = _read_report(markdown.render(summary), names.written)
        readings = read_all(read_sentences(text, names.written), report, names)
        self._judged = judge_all(readings, self._evaluator(readings))
        self._own = [each for each in readings if not each.sentence.is_marked]
        self._translated: set[Reading] = set()
        self._discarded: dict[Reading, list[str]] = {}

    def _evaluator(self, readings: Sequence[Reading]) -> Callable[..., Judgement]:
        quotations = {said.words for each in readings for said in each.statements if said.relation == "said"}
        return partial(evaluate, summary=self._summary, quoted=find_quotations(quotations, self._study))

    def _outcome(self, reading: Reading) -> Outcome:
        outcome = worst(judged).outcome if (judged := self._judged[reading]) else "confirmed"
        return "confirmed" if reading.is_copied else outcome if reading.is_read else "unconfirmed"

    def translate(self, ask: Callable[[str], Sequence[Json]]) -> None:
        pending = [each for each in self._own if self._outcome(each) == "unconfirmed"]
        answers = ask(prompt_for(pending, self._text, self._summary)) if pending else []
        by_id = {str(each.get("id")): each.get("statements") for each in answers if isinstance(each, dict)}
        for number, reading in enumerate(pending, 1):
            try:
                reading.statements = read_translation(by_id.get(str(number)), reading, self._summary)
                self._translated.add(reading)
            except FetchproofError as error:
                self._discarded[reading] = [f"The reviewer's translation was discarded: {error}"]
        judge = self._evaluator(list(self._translated))
        for reading in self._translated:
            reading.is_read, self._judged[reading] = True, [judge(each) for each in reading.statements]

    def conclude(self) -> tuple[Disclosure, ...]:
        for reading in self._judged:
            self._report(reading)
        summary, readings = self._summary, self._own
        claims = [self._outcome(each) for each in readings if each.statements or each.is_copied]
        self._sheet.checked.append(f"Sentences, headings and rows that were confirmed: {claims.count('confirmed'):,}.")
        copied = " ".join(each.sentence.text for each in readings if each.is_copied)
        said = [one.statement for each in readings for one in self._judged[each]]
        is_all_read = all(each.is_read or each.is_copied for each in readings)
        # A reviewer's "no claim" may be mistaken about a caveat.
        is_certain = is_all_read and all(each.statements for each in self._translated)
        named = {name for each in readings for name in each.symbols.named("S")}.union(*(each.subjects for each in said))
        if silent := [each.name for each in summary.subjects if each.name not in named]:
            self._sheet.note("dropped", f"The write-up never names {listed(silent)}.")
        if is_all_read:
            # The report's own words are even-handed already.
            own = {name for each in readings if not each.is_copied for name in each.symbols.named("S")}
            retold = (each.name for each in summary.subjects if " ".join(each.text.split()) not in copied)
            check_balance(said, [name for name in retold if name in own], summary, is_certain, self._sheet)
        return check_caveats(said, copied, summary, is_certain, self._sheet)

    def _report(self, reading: Reading) -> None:
        sentence, outcome, judged = reading.sentence, self._outcome(reading), self._judged[reading]
        shown, line = f"“{shortened(sentence.text, _LONGEST_SHOWN)}”", sentence.line
        by: Literal["rules", "model"] = "model" if reading in self._translated else "rules"
        read_as = "The reviewer read it as" if by == "model" else "Read as"
        if sentence.is_marked or (by == "model" and not judged):
            why = "marked as not about this run" if sentence.is_marked else "in which the reviewer found no claim"
            self._sheet.unchecked.append(f"Line {line}, {why}: {shown}")
        elif outcome != "confirmed":
            faults = [each for each in judged if each.outcome == outcome]
            evidence = [text for each in faults for text in (f"{read_as}: {each.statement}", *each.evidence)]
            check = _CHECKS.get(faults[0].statement.relation, "figure") if faults else "sentence"
            text, blocks = f"{'Refuted' if outcome == 'refuted' else 'Not confirmed'}: {shown}", outcome == "refuted"
            finding = Finding(check=check, blocking=blocks, unconfirmed=not blocks, text=text, line=line, by=by)
            self._sheet.add(finding, *self._discarded.get(reading, ()), *evidence or self._may_mean(reading))
        elif by == "model":
            self._sheet.checked.append(f"Line {line}: {shown} {read_as}: {'; '.join(map(str, reading.statements))}")

    def _may_mean(self, reading: Reading) -> Iterator[str]:
        """The run's figures for the subjects and the task that it names, or for all subjects."""
        symbols, task = reading.symbols, (*reading.symbols.named("T"), reading.context.task)[0]
        measures = ["passed", "unanchored", *(name for name in MEASURES if spaced(name) in symbols.without_names)]
        for name in symbols.named("S") or reading.context.subjects or [each.name for each in self._summary.subjects]:
            figures = {each: figure_of(each, self._summary, name, task, None) for each in measures}
            shown = "; ".join(f"{spaced(each)} {figure}" for each, figure in figures.items() if figure)
            yield f"{name}{f' on {task}' if task else ''}: {shown}"
