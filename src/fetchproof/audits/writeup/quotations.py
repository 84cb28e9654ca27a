"""Looks for each quotation in the transcripts, prompts, replies and pages."""

import html
import re
import unicodedata
from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass
from itertools import pairwise

from fetchproof.audits.worksheet import Worksheet
from fetchproof.audits.writeup.frames import names_of, of_kind
from fetchproof.audits.writeup.passages import QUOTED
from fetchproof.audits.writeup.statements import Sentence
from fetchproof.audits.writeup.tokens import plain
from fetchproof.audits.writeup.vocabulary import cue
from fetchproof.errors import FetchproofError
from fetchproof.records.storage import Json
from fetchproof.reports.study import Study
from fetchproof.reports.wording import listed, shortened
from fetchproof.runs.folder import StoredTrial

_GAP = re.compile(r"\.\s?\.\s?\.|…|\[[^\]]*\]|<[^<>]*>")
_SIGNATURE = re.compile(r"\s(?:—|--|–)\s?[^—–]{1,80}$")
_FEWEST_WORDS = 3
_NEAR = 60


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
    sheet.checked.append(f"{len(quotations)} quotations were looked for in the transcripts, prompts and pages.")


def _quotations(sentences: Sequence[Sentence]) -> Iterator[_Quotation]:
    for before, sentence in pairwise([None, *sentences]):
        if sentence.passage.kind == "quote":
            if before is None or before.passage is not sentence.passage:
                yield from _block_quote(sentence, before)
        elif sentence.passage.kind != "heading":
            yield from _inline(sentence)


def _block_quote(sentence: Sentence, before: Sentence | None) -> Iterator[_Quotation]:
    text, lead = sentence.passage.text, "".join(sentence.passage.lead[-1:])
    signature = _SIGNATURE.search(text)
    is_signed = bool(signature) and text[0] in '"“' and sentence.who.names
    announces = lead.endswith(":") and before is not None and _is_speech(plain(lead)) and not before.elsewhere
    if announces and before is not None:
        is_ours = bool(before.who.names or cue("quotation", "artifact").search(before.plain))
        speakers = before.who.names if not cue("quotation", "artifact").search(before.plain) else ()
        words = text[: signature.start()] if signature and text[0] in '"“' else text
        yield _Quotation(sentence, words, speakers, is_ours and _has_speaker(before))
    elif is_signed and signature:
        yield _Quotation(sentence, text[: signature.start()], (), True)
    else:
        yield from _inline(sentence)


def _inline(sentence: Sentence) -> Iterator[_Quotation]:
    outside_code = re.sub(r"`[^`]*`", lambda code: re.sub("[\"']", " ", code[0]), sentence.text)
    for found in QUOTED.finditer(outside_code):
        text = found[1] or found[2]
        before, after = plain(sentence.text[: found.start()]), plain(sentence.text[found.end() :])
        lead = re.split(r"[;.]\s|\bbut\b", before)[-1]
        tagged = cue("quotation", "speech").search(after[:_NEAR]) if not before.strip() else None
        speaks = (
            _is_speech(lead)
            or bool(tagged)
            or (before.rstrip().endswith(":") and not cue("quotation", "scare").search(lead))
        )
        direct = bool(cue("quotation", "speech").search(" ".join(lead.split()[-2:])))
        attributed = speaks and _has_speaker(sentence) and not sentence.elsewhere
        # A word or two in quotation marks is a term, unless it is a value that somebody is said to have given.
        if len(text.split()) >= _FEWEST_WORDS + (not direct) or (attributed and direct and re.search(r"\d", text)):
            is_theirs = attributed and not cue("quotation", "artifact").search(lead.replace("transcript", ""))
            speakers = names_of(of_kind(sentence.tokens, "subject")) if is_theirs else ()
            yield _Quotation(sentence, text, speakers, attributed)


def _is_speech(lead: str) -> bool:
    verbs = list(cue("quotation", "speech").finditer(lead))
    return bool(verbs) and not cue("quotation", "scare").search(lead[max(0, verbs[-1].start() - 20) :])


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
