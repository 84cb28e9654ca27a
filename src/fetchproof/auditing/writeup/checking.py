"""Every check of a write-up, in order."""

from fetchproof.auditing.worksheet import Worksheet
from fetchproof.auditing.writeup.balance import check_balance
from fetchproof.auditing.writeup.disclosures import check_disclosures
from fetchproof.auditing.writeup.figures import FigureChecker
from fetchproof.auditing.writeup.frames import of_kind
from fetchproof.auditing.writeup.own_report import OwnReport, read_report
from fetchproof.auditing.writeup.passages import Passage, read_passages
from fetchproof.auditing.writeup.quotations import check_quotations
from fetchproof.auditing.writeup.rankings import check_rankings
from fetchproof.auditing.writeup.reader import is_too_long, read_sentences
from fetchproof.auditing.writeup.results import Results
from fetchproof.auditing.writeup.statements import Sentence
from fetchproof.benchmark.reports import markdown
from fetchproof.benchmark.reports.study import Study
from fetchproof.formats.audit import Disclosure
from fetchproof.formats.summary import Summary


def check_writeup(text: str, study: Study, summary: Summary, sheet: Worksheet) -> tuple[Disclosure, ...]:
    report = markdown.render(summary)
    passages, results = read_passages(text), Results(study)
    copied = _copied(passages, read_report(report), sheet)
    figures = FigureChecker(results, summary, sheet)
    sentences = [
        each if id(each.passage) in copied else figures.check(each) for each in read_sentences(passages, study)
    ]
    written = [sentence for sentence in sentences if id(sentence.passage) not in copied]
    for sentence in written:
        _note_unread(sentence, sheet)
    sheet.unchecked += [f"Line {each.line}: a block of code." for each in passages if each.kind == "code"]
    confirmed, unread = figures.counts["confirmed"], figures.counts["unchecked"]
    sheet.checked.append(f"Figures of the write-up: {confirmed:,} confirmed; {unread:,} could not be read.")
    if copied:
        sheet.checked.append(f"Passages taken from the run's own report, and held against it: {len(copied):,}.")
    if written and not copied and not confirmed:
        sheet.note("figure", "No figure of the write-up was confirmed.")
    check_quotations(written, study, report, sheet)
    check_rankings(written, results, summary, sheet)
    if written or len(copied) < len(read_report(report).passages):
        check_balance(sentences, results, sheet)
    return check_disclosures(sentences, summary, sheet)


def _copied(passages: list[Passage], report: OwnReport, sheet: Worksheet) -> set[int]:
    copied = set()
    for passage in passages:
        if originals := report.originals(passage):
            copied.add(id(passage))
            if passage.text not in originals:
                written, due = (" | ".join([*passage.labels, text]) for text in (passage.text, originals[0]))
                text = "A passage of the run's own report has other figures here."
                sheet.block("figure", text, written, f"the report has: {due}", line=passage.line)
    return copied


def _note_unread(sentence: Sentence, sheet: Worksheet) -> None:
    line = sentence.passage.line
    if is_too_long(sentence.text):
        sheet.unchecked.append(f"Line {line}: a sentence that is too long to read.")
    outsiders = [token.text for token in of_kind(sentence.tokens, "stranger") if not token.value]
    if outsiders and not sentence.elsewhere and any(each.measures for each in sentence.statements):
        text = f"A result is given for “{outsiders[0]}”, which is no subject of this run."
        sheet.note("figure", text, sentence.shown, line=line)
