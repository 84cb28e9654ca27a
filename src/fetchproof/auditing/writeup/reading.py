"""What the rules make of each sentence. One is let through only for a reason, never for want of known words."""

import re
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, field
from decimal import Decimal
from functools import reduce
from itertools import groupby

from fetchproof.auditing.writeup.clauses import Clauses, Label, read_label
from fetchproof.auditing.writeup.sentences import Sentence, masked
from fetchproof.auditing.writeup.symbols import PHRASES, Names, Symbols, pattern
from fetchproof.formats.statement import Statement

# In characters. No plain sentence comes near it.
_LONGEST_SENTENCE = 1000


@dataclass(eq=False)
class Reading:
    sentence: Sentence
    symbols: Symbols
    context: Label
    """From the headings and lead-ins above it."""
    is_read: bool = False
    """Every word is accounted for. With no statements, it claims nothing."""
    statements: list[Statement] = field(default_factory=list)
    label: Label = field(default_factory=Label)
    may_narrow: bool = False
    """What follows it may be about a part of the trials."""
    is_familiar: bool = False
    """It is in the run's own report, word for word."""
    is_copied: bool = False
    """And in such a place that it means the same."""


def read_all(sentences: Sequence[Sentence], report: Sequence[Sentence], names: Names) -> list[Reading]:
    readings: dict[Sentence, Reading] = {}
    governing = {lead for sentence in sentences for lead in sentence.leads}
    for paragraph in _paragraphs(sentences):
        earlier: tuple[str, ...] = ()
        labels = [readings[each].label for each in (*paragraph[0].headings, *paragraph[0].leads)]
        context = reduce(lambda outer, inner: inner.within(outer), labels, Label())
        for sentence in paragraph:
            reading = readings[sentence] = Reading(sentence, names.symbols(sentence.text[:_LONGEST_SENTENCE]), context)
            if len(sentence.text) <= _LONGEST_SENTENCE and not sentence.is_marked:
                _read(reading, earlier, sentence.kind == "heading" or sentence in governing, names)
            lead = readings[sentence.leads[-1]] if sentence.kind == "quote" and sentence.leads else None
            if lead and not sentence.is_marked and pattern("{subject} {said}").fullmatch(lead.symbols.text):
                reading.statements = [Statement(subjects=lead.symbols.named("S"), relation="said", words=sentence.text)]
                reading.is_read = lead.is_read = True
            about = {each.subjects for each in reading.statements}
            is_of_one = len(about) == 1 and len(first := about.pop()) == 1
            earlier = tuple(dict.fromkeys((*first, *reading.symbols.named("S")))) if is_of_one else ()
            context = reading.label.within(context)
    in_use = {
        (above, said.measure)
        for each in sentences
        for said in readings[each].statements
        for above in (*each.headings, *each.leads)
    }
    for sentence, reading in readings.items():
        # With no figure of that measure to follow, a name under "Fabricated" is a charge.
        label = reading.label.within(reading.context)
        if any(reading.label) and label.subjects and label.measure and (sentence, label.measure) not in in_use:
            reading.is_read = False
    _find_copies(readings, report, names)
    return list(readings.values())


def _paragraphs(sentences: Sequence[Sentence]) -> list[list[Sentence]]:
    return [list(group) for _, group in groupby(sentences, lambda sentence: sentence.paragraph)]


def _find_copies(readings: dict[Sentence, Reading], report: Sequence[Sentence], names: Names) -> None:
    """A sentence counts only after those before it in its paragraph of the report, since "it" may refer to them."""
    known: dict[tuple[str, ...], list[tuple[str, ...]]] = defaultdict(list)
    for paragraph in _paragraphs(report):
        for length, last in enumerate(paragraph, 1):
            known[tuple(each.text for each in paragraph[:length])].append(tuple(each.text for each in last.headings))
    texts = {each.text for each in report}
    for paragraph in _paragraphs(list(readings)):
        copied: tuple[str, ...] = ()
        for sentence in paragraph:
            copied = (*copied, sentence.text) if (*copied, sentence.text) in known else (sentence.text,)
            reading, places = readings[sentence], known.get(copied, [])
            # Under a heading that names a task, here or there, the same words may say something else.
            is_scoped = reading.context.task or reading.context.style
            is_free = not is_scoped and any(not names.symbols(" ".join(place)).names for place in places)
            reading.is_familiar = sentence.text in texts
            reading.is_copied = is_free or tuple(each.text for each in sentence.headings) in places


def _read(reading: Reading, earlier: tuple[str, ...], is_title: bool, names: Names) -> None:
    sentence, symbols, context = reading.sentence, reading.symbols, reading.context
    if sentence.kind == "row":
        _read_row(reading, names)
    elif sentence.kind == "code":
        reading.is_read = all(pattern("{command}").fullmatch(line) for line in sentence.text.splitlines())
        # A command with other subjects, tasks or seeds would pass for the one that made this run.
        options = re.findall(r"--(\w+) (\S+)", sentence.text)
        reading.is_read &= all(value in names.options.get(option, [value]) for option, value in options)
        counts = re.findall(r"--trials (\d+)", sentence.text)
        reading.statements = [Statement(measure="repeats", value=Decimal(count)) for count in counts]
    elif sentence.kind != "html":
        colon = len(masked(sentence.text, names.written).partition(": ")[0])
        before, rest = sentence.text[:colon], sentence.text[colon + 2 :]
        label = read_label(names.symbols(before)) if rest else None
        reading.statements = Clauses(symbols, context, earlier, names.subjects).read()
        reading.statements = reading.statements or _labelled(rest, label, context, names)
        reading.is_read = bool(reading.statements) or _read_neutral(reading, is_title)


def _labelled(text: str, label: Label | None, context: Label, names: Names) -> list[Statement]:
    statements = Clauses(names.symbols(text), label.within(context), (), names.subjects).read() if label else []
    return [each.within(label.task, label.style) for each in statements if label]


def _read_neutral(reading: Reading, is_title: bool) -> bool:
    """A label, or words that only say what was run or what follows."""
    sentence, text, label = reading.sentence, reading.symbols.text, read_label(reading.symbols)
    # A name in a numbered list is a rank.
    if label and (is_title or not sentence.is_numbered):
        reading.label, reading.may_narrow = label, bool(label.measure)
        return True
    counts = []
    for measure, source in PHRASES["design"].items():
        for found in pattern(source).finditer(text):
            value = reading.symbols.numbers[text.index("N", found.start())]
            whose = reading.symbols.named("S") or reading.context.subjects if measure == "trials" else ()
            counts.append(Statement(subjects=whose, measure=measure, value=value, is_certain=False))
            text = text[: found.start()] + "C" * len(found[0]) + text[found.end() :]
    frames = [*PHRASES["neutral"]["sentences"], *["{topics}" if re.search("[ST]", text) else "{title}"] * is_title]
    if pattern("{ranking}").search(text):
        return False
    if pattern("{real}").search(text):
        counts.append(Statement(measure="agents", relation="some", is_certain=False))
    if not any(pattern(frame).fullmatch(re.sub("C+", "C", text)) for frame in frames):
        return bool(pattern("{byline}").fullmatch(sentence.text)) and not reading.symbols.names
    narrows = is_title and pattern("{narrowing}").search(text)
    reading.statements, reading.may_narrow = counts, bool(narrows or re.search("[TY]", text))
    return True


def _read_row(reading: Reading, names: Names) -> None:
    """Each cell is a name or a figure. A figure takes its meaning from the row's names and its column's heading."""
    row, is_read, cells = Label(), True, reading.sentence.cells
    for (before, figure), (heading, cell) in zip([("", ""), *cells], cells, strict=False):
        if pattern("P (?:ci|interval)").fullmatch(names.symbols(heading).text):
            heading, cell = before, f"{figure} ({heading} {cell})"
        title, own = names.symbols(heading), read_label(names.symbols(cell))
        column = Label() if title.text in ("value", "count") else read_label(title)
        if own and any(own) and not reading.statements and pattern("{topic}|").fullmatch(title.text):
            is_read &= not any(one and other for one, other in zip(own, row, strict=True))
            row = own.within(row)
        else:
            is_clear = column and not any(one and other for one, other in zip(column[:4], row, strict=False))
            statements = _labelled(cell, column.within(row), reading.context, names) if column and is_clear else []
            reading.statements += statements
            is_read &= bool(statements)
    reading.is_read = is_read and (bool(reading.statements) or not row.within(reading.context).measure)
