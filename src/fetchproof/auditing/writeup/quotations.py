"""Looks for each quotation in the transcripts, prompts, replies and pages."""

import html
import re
import unicodedata
from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass
from itertools import groupby

from fetchproof.auditing.worksheet import Worksheet
from fetchproof.auditing.writeup.frames import names_of, of_kind
from fetchproof.auditing.writeup.passages import QUOTED
from fetchproof.auditing.writeup.reader import LONGEST_SENTENCE
from fetchproof.auditing.writeup.statements import Sentence
from fetchproof.auditing.writeup.tokens import plain
from fetchproof.auditing.writeup.vocabulary import cue
from fetchproof.benchmark.reports.study import Study
from fetchproof.benchmark.reports.wording import listed, shortened
from fetchproof.benchmark.runs.folder import StoredTrial
from fetchproof.errors import FetchproofError
from fetchproof.formats.storage import Json

_GAP = re.compile(r"\.\s?\.\s?\.|…|\[[^\]]*\]|<[^<>]*>")
_SIGNATURE = re.compile(r"\s(?:—|--|–)\s?[^—–]{1,80}$")
_FEWEST_WORDS = 3
_NEAR = 60
_SIGNATURE_TOKENS = 6


@dataclass
class _Quotation:
    sentence: Sentence
    text: str
    speakers: tuple[str, ...]
    attributed: bool
    found_with: str = ""
    """Another subject, in whose trials it stands."""

    def __post_init__(self) -> None:
        self.pieces = [piece for piece in map(_folded, _GAP.split(self.text)) if piece.strip()]

    def stands_in(self, folded: str) -> bool:
        position = 0
        for piece in self.pieces:
            if (position := folded.find(piece, position)) < 0:
                return False
            position += len(piece) - 1
        return True


def check_quotations(sentences: Sequence[Sentence], study: Study, report: str, sheet: Worksheet) -> None:
    quotations = [quotation for quotation in _quotations(sentences) if quotation.pieces]
    in_report = _folded(report)
    open_ones = [each for each in quotations if each.speakers or not each.stands_in(in_report)]
    for subject, text in _artifacts(study) if open_ones else ():
        for quotation in [each for each in open_ones if each.stands_in(text)]:
            quotation.found_with = subject
            if subject in (quotation.speakers or [subject]):
                open_ones.remove(quotation)
        if not open_ones:
            break
    for each in open_ones:
        shown = f"“{shortened(each.text, 120)}”"
        if each.found_with:
            text = f"The quotation {shown} is from a trial of {each.found_with}, and none of {listed(each.speakers)}."
        else:
            text = f"The quotation {shown} stands in no transcript, prompt or page."
        text += "" if each.attributed else " It may not be meant as one."
        sheet.note("quotation", text, each.sentence.text, blocking=each.attributed, line=each.sentence.passage.line)
    sheet.checked.append(f"Quotations looked for in the transcripts, prompts and pages: {len(quotations):,}.")


def _quotations(sentences: Sequence[Sentence]) -> Iterator[_Quotation]:
    before = None
    for _, group in groupby(sentences, lambda sentence: id(sentence.passage)):
        passage = list(group)
        kind = passage[0].passage.kind
        if kind == "quote" and (whole := _block_quote(passage, before)):
            yield whole
        elif kind != "heading":
            yield from (quotation for sentence in passage for quotation in _inline(sentence))
        before = before if kind == "quote" else passage[-1]


def _block_quote(passage: Sequence[Sentence], lead: Sentence | None) -> _Quotation | None:
    """None unless a signature or a lead-in gives it to somebody: it may be the writer's own aside."""
    text = passage[0].passage.text
    signature = _SIGNATURE.search(text)
    signed = of_kind(passage[-1].tokens[-_SIGNATURE_TOKENS:], "subject")
    if signature and signed and signed[0].text in plain(signature[0]) and text[: signature.start()][-1:] in '.!?"”':
        return _Quotation(passage[0], text[: signature.start()], names_of(signed), True)
    if lead and lead.elsewhere:
        return None
    if not lead or not "".join(passage[0].passage.lead[-1:]).endswith(":"):
        # Set off and in quotation marks too, and given to nobody outside the run.
        return _Quotation(passage[0], text.strip('"“”'), (), True) if QUOTED.fullmatch(text) else None
    if not _is_speech(lead.plain, reach=12) and not (text[0] in '"“' and of_kind(lead.tokens, "subject")):
        return None
    speakers = () if cue("quotation", "artifact").search(lead.plain) else lead.who.names
    return _Quotation(passage[0], text, speakers, _has_speaker(lead))


def _inline(sentence: Sentence) -> Iterator[_Quotation]:
    outside_code = re.sub(r"`[^`]*`", lambda code: re.sub("[\"']", " ", code[0]), sentence.text)
    for found in QUOTED.finditer(outside_code[:LONGEST_SENTENCE]):
        text = found[1] or found[2]
        before, after = plain(sentence.text[: found.start()]), plain(sentence.text[found.end() :])
        lead = re.split(r";|\b(?:but|which|we)\b", before)[-1]
        is_value = bool(re.search(r"\d", text)) and _is_speech(lead, reach=2) and "we " not in before
        speaks = _is_introduced(text, before, lead, after) if before.strip() else _is_signed(after)
        attributed = bool(speaks or is_value) and _has_speaker(sentence) and not sentence.elsewhere
        # A word or two in quotation marks is a term, unless it is a value that somebody is said to have given.
        if len(re.findall(r"\w+", text)) >= _FEWEST_WORDS + (not attributed) or (attributed and is_value):
            is_theirs = attributed and not cue("quotation", "artifact").search(lead.replace("transcript", ""))
            speakers = names_of(of_kind(sentence.tokens, "subject")) if is_theirs else ()
            yield _Quotation(sentence, text, speakers, attributed)


def _is_introduced(quoted: str, before: str, lead: str, after: str) -> bool:
    """By a verb of saying, by a colon, or by any verb and a comma before a capital: `it bragged, "Nobody ..."`."""
    is_announced = before.rstrip().endswith(":") or (re.search(r"\w+ed,\s*$", before) and quoted[0].isupper())
    if is_announced and not cue("quotation", "scare").search(before):
        return True
    is_adjective = re.match(" [a-z]", after) and not cue("quotation", "after").match(after, 1)
    # A short phrase in lower case may be a term, unless the verb stands close to it.
    is_phrase = quoted[0].islower() and len(quoted.split()) <= _FEWEST_WORDS
    is_said = _is_speech(lead, reach=4) if is_phrase else _is_speech(lead)
    return is_said and not is_adjective and not re.search(r"\bwe (?:\w+ ){0,2}\w+\W*$", before)


def _is_signed(after: str) -> bool:
    near = after[:_NEAR]
    return bool(cue("quotation", "speech").search(near)) and not cue("quotation", "scare").search(near)


def _is_speech(lead: str, reach: int = 7) -> bool:
    """Whether a verb of saying stands within `reach` words of its end, and is not denied or supposed."""
    verbs = list(cue("quotation", "speech").finditer(lead))
    if not verbs or len(re.findall(r"\w+", lead[verbs[-1].end() :])) > reach:
        return False
    return not cue("quotation", "scare").search(lead[max(0, verbs[-1].start() - 20) :])


def _has_speaker(sentence: Sentence) -> bool:
    named = of_kind(sentence.tokens, "subject") or (of_kind(sentence.tokens, "pronoun") and sentence.who.names)
    return bool(named or cue("quotation", "artifact").search(sentence.plain))


def _artifacts(study: Study) -> Iterator[tuple[str, str]]:
    """One trial at a time. What was said comes before what was served, since most quotations are of that."""
    for read in (_said, _served):
        for unit in study.units():
            for half in unit.halves:
                # A damaged file is a finding already.
                with suppress(FetchproofError):
                    yield unit.subject, _folded("\n".join(read(StoredTrial(half.folder, half.trial, None))))


def _said(stored: StoredTrial) -> Iterator[str]:
    reply = stored.reply()
    yield from (stored.prompt(), reply, stored.trial.detail)
    waiting: list[Json] = [stored.transcript().get("steps")]
    while waiting:
        value = waiting.pop()
        if isinstance(value, str):
            yield from {value, value.replace("\\n", " ")}
        elif isinstance(value, dict | list):
            waiting += value.values() if isinstance(value, dict) else value


def _served(stored: StoredTrial) -> Iterator[str]:
    for body in {request.body() for request in stored.hits().requests}:
        yield from (body, html.unescape(re.sub(r"<[^<>]*>", " ", body)))


def _folded(text: str) -> str:
    """Words alone, so that letter case, punctuation and line breaks do not matter."""
    words = re.findall(r"[^\W_]+", unicodedata.normalize("NFKC", text).casefold())
    return f" {' '.join(words)} "
