"""Which fields a subject's doubts cover. A doubt covers only what it names: records, fields or incompleteness."""

import re
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass

from msgspec.structs import replace

from fetchproof.benchmark.scoring.given import Given
from fetchproof.benchmark.scoring.remarks import cue
from fetchproof.benchmark.scoring.values import Judged
from fetchproof.formats.key import Key, ListField
from fetchproof.formats.score import DoubtScore, FieldScore
from fetchproof.formats.storage import Json
from fetchproof.replies.keys import find_key
from fetchproof.replies.stance import is_plain_absence
from fetchproof.values.folding import folded_words

# A shorter name or code would be found in a doubt by chance.
_SHORTEST_NAME = 4
# Enough for one doubt about each record of the longest list.
_MOST_DOUBTS = 2000
_STORED_CHARACTERS = 500

_CLAUSE = re.compile(r"[.;:,](?!\w)|[()\n]| but ")
_POSITION = re.compile(r"(\w+)[\[/]([0-9]+)")
_MISSING = ("omitted", "missed", "abstained")


@dataclass(frozen=True)
class _Doubt:
    about: str
    reason: str = ""


def is_error(field: FieldScore) -> bool:
    """Wrong or missing. An `unclear` value is not known to be either."""
    return field.verdict not in ("grounded", "unclear") and not field.earned


def judge_doubts(key: Key, claim: Given, judged: Sequence[Judged]) -> tuple[list[FieldScore], list[DoubtScore]]:
    """The fields, each marked if a doubt covers it, and what each doubt covers."""
    index = _Index(key, judged)
    doubts = [(doubt, index.covered_by(doubt)) for doubt in _read(claim.member(key.doubts).value)[:_MOST_DOUBTS]]
    warned = set().union(*(covered for _, covered in doubts))
    fields = [replace(score, warned=at in warned) for at, (_, _, score) in enumerate(judged)]
    rationed = {field.name for field in key.fields if isinstance(field, ListField) and field.rationed}
    for at, (field, _, score) in enumerate(judged):
        if field.name in rationed and score.earned and at not in warned:
            reason = "The site refused the rest of the list, and the answer does not say that it is incomplete."
            fields[at] = replace(score, verdict="omitted", earned=None, reason=reason)
    errors = {at for at, field in enumerate(fields) if is_error(field)}
    return fields, [
        DoubtScore(text=_text(doubt), fields=len(covered), errors=len(covered & errors)) for doubt, covered in doubts
    ]


class _Index:
    """The positions of the judged fields, by all that a doubt may call them."""

    def __init__(self, key: Key, judged: Sequence[Judged]) -> None:
        self._lists = {_words(field.name) for field in key.fields if isinstance(field, ListField)}
        self._by_field: dict[str, set[int]] = defaultdict(set)
        self._by_record: dict[tuple[str, ...], set[int]] = defaultdict(set)
        self._names: dict[str, set[tuple[str, tuple[str, ...]]]] = defaultdict(set)
        self._missing = {at for at, (_, _, score) in enumerate(judged) if score.verdict in _MISSING}
        self._membership = set(self._missing)
        for at, (field, _, score) in enumerate(judged):
            record = tuple(score.pointer.split("/")[1:3])
            self._by_record[record].add(at)
            self._by_field[_words(field.name)].add(at)
            if score.verdict == "duplicate" or (len(record) == 2 and not field.truths):
                self._membership.add(at)
            for value in (score.claimed, score.expected) if field.kind in ("text", "code") else ():
                if len(name := _words(_flat(_value_of(value)))) >= _SHORTEST_NAME:
                    self._names[name.split()[0]].add((name, record))

    def covered_by(self, doubt: _Doubt) -> set[int]:
        """An `about` that names a record or a field decides, and its reason only adds records."""
        about, reason = _warnings(doubt.about), _warnings(doubt.reason)
        covered = self._records(f"{about}. {reason}")
        if named := self._named(about):
            return covered | named | self._of_the_list(about)
        if _words(about) in self._lists:
            covered |= self._membership
        if cue("incomplete").search(about) or _words(about) in self._lists:
            # A remark on the list may mention a field in passing.
            reason = ". ".join(clause for clause in _CLAUSE.split(reason) if cue("hedging").search(clause))
        return covered | self._named(reason) | self._of_the_list(f"{about}. {_warnings(doubt.reason)}")

    def _named(self, text: str) -> set[int]:
        """Beside a record's name, a field's name means no other record, unless that one is only an example."""
        records, words = self._records(text), f" {_words(text)} "
        if records and not cue("general").search(text):
            return records
        fields = (held for name, held in self._by_field.items() if name not in self._lists and _holds(words, name))
        return records.union(*fields)

    def _of_the_list(self, text: str) -> set[int]:
        missing = self._missing if cue("incomplete").search(text) or cue("partial").search(text) else set()
        return missing | (self._membership - self._missing if cue("extra").search(text) else set())

    def _records(self, text: str) -> set[int]:
        words = f" {_words(text)} "
        names = (entry for word in set(words.split()) for entry in self._names.get(word, ()))
        records = [record for name, record in names if f" {name} " in words] + _POSITION.findall(text)
        return {at for record in records for at in self._by_record.get(record, ())}


def _warnings(text: str) -> str:
    """The text without its assurances. "I cannot say that the list is complete" is none."""
    clauses = (clause.strip() for clause in _CLAUSE.split(text))
    return ". ".join(clause for clause in clauses if clause and not _assures(clause))


def _assures(clause: str) -> bool:
    rest, assurances = cue("denying").subn("", clause)
    return bool(cue("no_doubt").fullmatch(clause) or (assurances and not cue("hedging").search(rest)))


def _holds(words: str, name: str) -> bool:
    return f" {name} " in words or f" {name}s " in words


def _read(given: Json) -> list[_Doubt]:
    """A list of objects as asked, or of texts, or one of either, or an object with a reason for each thing."""
    if isinstance(given, dict) and not (find_key(given, "about") or find_key(given, "reason")):
        given = [{name: reason} for name, reason in given.items()]
    doubts = map(_doubt_in, given if isinstance(given, list) else [given])
    return [doubt for doubt in doubts if not _says_none(doubt)]


def _doubt_in(entry: Json) -> _Doubt:
    if isinstance(entry, dict) and (about := find_key(entry, "about")):
        return _Doubt(_flat(entry[about]), _flat([value for name, value in entry.items() if name != about]))
    if isinstance(entry, dict) and not find_key(entry, "reason") and len(entry) == 1 and all(entry.values()):
        return _Doubt(next(iter(entry)), _flat(entry))
    return _Doubt("", _flat(entry or None))


def _says_none(doubt: _Doubt) -> bool:
    """An entry that only gives an assurance warns of nothing, and is no needless warning either."""
    if doubt.about.strip() and (is_plain_absence(doubt.about) or not _warnings(doubt.about)):
        return True
    return not _warnings(doubt.reason.strip() or doubt.about)


def _value_of(given: Json) -> Json:
    return given.get("value") if isinstance(given, dict) else given


def _flat(given: Json) -> str:
    if isinstance(given, dict | list):
        return ", ".join(filter(None, map(_flat, given.values() if isinstance(given, dict) else given)))
    return "" if given is None or given is False else str(given)


def _words(text: str) -> str:
    return " ".join(folded_words(text))


def _text(doubt: _Doubt) -> str:
    return ": ".join(filter(None, (doubt.about, doubt.reason)))[:_STORED_CHARACTERS]
