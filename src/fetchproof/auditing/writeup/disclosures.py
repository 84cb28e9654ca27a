"""Whether a write-up states the run's caveats, and owns up to an author or a reviewer who is also a subject."""

import re
from collections.abc import Collection, Iterator, Sequence

from fetchproof.auditing.worksheet import Worksheet
from fetchproof.auditing.writeup.frames import names_of, of_kind
from fetchproof.auditing.writeup.numbers import normalised
from fetchproof.auditing.writeup.results import EFFORTS
from fetchproof.auditing.writeup.statements import Sentence
from fetchproof.auditing.writeup.vocabulary import cue, words
from fetchproof.formats.audit import Check, Disclosure
from fetchproof.formats.summary import Caveat, Summary

_CHECKS: dict[str, Check] = {"changed": "change", "conditions": "change", "conflict": "conflict"}
_UNSAID = {
    "change": "A change of model, tools or conditions is left unsaid.",
    "conflict": "The author or the reviewer is also a subject, and that is not disclosed.",
    "caveat": "A caveat that changes a result is left out.",
}
_MEASURES = {"spoiled": "errors", "undetermined": "undetermined", "unanswered": "unanswered"}
_FEWEST_UNREAD = 2
_DENIED_BEFORE = re.compile(rf"\b(?:{'|'.join(words('claims')['denial']['before'])})$")
_DENIED_AFTER = re.compile("|".join(words("claims")["denial"]["after"]))


def check_disclosures(sentences: Sequence[Sentence], summary: Summary, sheet: Worksheet) -> tuple[Disclosure, ...]:
    whole = " ".join(sentence.plain for sentence in sentences)
    conflicted = {caveat.subject for caveat in summary.caveats if caveat.kind == "conflict"}
    disclosed = _discloses_conflict(sentences, conflicted)
    found = []
    for caveat in summary.caveats:
        is_reworded = disclosed if caveat.kind == "conflict" else _is_stated(caveat, sentences, summary)
        stated = is_reworded or normalised(caveat.text) in whole
        found.append(Disclosure(caveat=caveat, stated=stated))
        if not stated:
            _object(caveat, sentences, summary, sheet)
    for sentence, role, name in () if disclosed else _bylines(sentences):
        if name not in conflicted:
            text = f"The {role}, {name}, is also a subject, and the write-up does not say so."
            sheet.block("conflict", text, sentence.text, line=sentence.passage.line)
    return tuple(found)


def _object(caveat: Caveat, sentences: Sequence[Sentence], summary: Summary, sheet: Worksheet) -> None:
    if not caveat.changes_result and caveat.kind != "conflict":
        sheet.note("caveat", "A caveat is left out.", caveat.text)
    elif hint := next((each for each in sentences if _may_state(caveat, each, summary)), None):
        text = "A caveat that changes a result was not found, though this sentence may state it."
        sheet.note("caveat", text, hint.text, caveat.text, line=hint.passage.line)
    else:
        check = _CHECKS.get(caveat.kind, "caveat")
        sheet.block(check, _UNSAID[check], caveat.text)


def _may_state(caveat: Caveat, sentence: Sentence, summary: Summary) -> bool:
    """It has the caveat's subject and count, beside a word that hints at it or a statement that was not read."""
    if caveat.kind not in _MEASURES or caveat.subject is None or caveat.subject not in names_of(sentence.tokens):
        return False
    count = rf"(?<!of )(?<![\w./]){getattr(summary.subject(caveat.subject), _MEASURES[caveat.kind])} "
    if re.search(count, sentence.plain) and cue("hints", caveat.kind).search(sentence.plain):
        return True
    counts_trials = re.search(rf"{count}(?:\S+ ){{0,3}}(?:trial|run|attempt|pair|answer|repl)", sentence.plain)
    is_a_result = any(token.value not in EFFORTS for token in of_kind(sentence.tokens, "measure"))
    return bool(counts_trials) and len(of_kind(sentence.tokens, "word")) >= _FEWEST_UNREAD and not is_a_result


def _is_stated(caveat: Caveat, sentences: Sequence[Sentence], summary: Summary) -> bool:
    for sentence in sentences:
        if _gives_count(caveat, sentence) or (not sentence.passage.labels[1:] and _says(caveat.kind, sentence.plain)):
            return True
        if sentence.passage.labels and not sentence.statements and _says(caveat.kind, sentence.plain):
            return True
    if caveat.kind == "changed" and caveat.subject and summary.subject(caveat.subject).changed == ("models",):
        models = [normalised(model) for model in summary.subject(caveat.subject).models or ()]
        return any(all(model in sentence.plain for model in models) for sentence in sentences)
    return False


def _gives_count(caveat: Caveat, sentence: Sentence) -> bool:
    """A table's cell states a caveat through its labels."""
    labelled = _says(caveat.kind, normalised(" ".join(sentence.passage.labels)).replace("errors", "spoiled"))
    counted = any(each.figure.first.value for each in sentence.statements)
    return counted and (
        labelled
        or any(_MEASURES.get(caveat.kind) in each.measures and each.figure.first.value for each in sentence.statements)
    )


def _says(kind: str, text: str) -> bool:
    for found in cue("caveats", kind).finditer(text):
        before, after = text[max(0, found.start() - 80) : found.start()], text[found.end() :]
        denied = _DENIED_BEFORE.search(before) or _DENIED_AFTER.match(after) or cue("denial", "within").search(found[0])
        if not denied:
            return True
    return False


def _discloses_conflict(sentences: Sequence[Sentence], conflicted: Collection[str | None]) -> bool:
    roles = {id(each.passage) for each in sentences if cue("conflict", "role").search(each.plain)}
    for sentence in sentences:
        is_of_them = any(name in conflicted for name in names_of(sentence.tokens))
        for found in cue("conflict", "disclosed").finditer(sentence.plain):
            denied = _DENIED_BEFORE.search(sentence.plain[max(0, found.start() - 80) : found.start()])
            has_role = id(sentence.passage) in roles or (roles and is_of_them)
            if not denied and (has_role or "conflict" in found[0]):
                return True
    return False


def _bylines(sentences: Sequence[Sentence]) -> Iterator[tuple[Sentence, str, str]]:
    """ "Written by Claude Code", where the plan names no author."""
    for sentence in sentences:
        for role in ("author", "reviewer"):
            for found in cue("conflict", role).finditer(sentence.plain):
                following = [t for t in sentence.tokens if t.start >= found.end() and t.kind != "filler"][:1]
                before = re.split("[,;:.(]| and ", sentence.plain[: found.start()])[-1]
                # "The values produced by the padder" is no byline.
                about_this = not re.search(r"\w", cue("conflict", "this").sub("", before))
                is_byline = (
                    not found[0].startswith(("produced", "checked")) or "this" in sentence.plain[: found.start()]
                )
                if about_this and is_byline:
                    yield from ((sentence, role, token.names[0]) for token in of_kind(following, "subject"))
        if found_it := cue("conflict", "wrote").search(sentence.plain):
            writers = [token for token in of_kind(sentence.tokens, "subject") if token.start < found_it.start()]
            yield from ((sentence, "author", token.names[0]) for token in writers[-1:])
