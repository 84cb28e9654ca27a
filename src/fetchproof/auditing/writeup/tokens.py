"""Cuts a sentence into tokens: names, figures, measures, and the words that bear on them."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from typing import Literal

from fetchproof.auditing.writeup.names import Name, names_in
from fetchproof.auditing.writeup.numbers import NUMBER, Number, normalised, read_number
from fetchproof.auditing.writeup.passages import QUOTED
from fetchproof.auditing.writeup.vocabulary import any_of, words
from fetchproof.benchmark.reports.study import Study

_WORD = re.compile(r"\w+(?:[-_./]\w+)*")
_P_VALUE = re.compile(r"p(?:[ -]value)? ?(=|<|>|≤|≈|of|was|is) ?(?=[\d.])")
_JOINS = re.compile(r"/|-(?=\$?\d)|–(?= ?\$?\d)")
_IN_A_NAME = re.compile(r":[a-z]")
_CODE = re.compile(r"`[^`]*`")
_SHORT_QUOTE = 3
_ZERO = Number(0)


@dataclass(frozen=True)
class Figure:
    shape: Literal["number", "ratio", "odds", "range", "all", "none", "p"]
    """`ratio` is 7 of 10, and `odds` is 7 in 10, which may stand for 14 of 20."""
    first: Number = _ZERO
    second: Number = _ZERO


@dataclass(frozen=True)
class Token:
    kind: str
    """A table of `marks.toml`, or `subject`, `task`, `style`, `figure`, `join` or `word`."""
    value: str
    text: str
    start: int = 0
    names: tuple[str, ...] = ()
    figure: Figure | None = None

    def is_(self, kind: str, *values: str) -> bool:
        return self.kind == kind and (not values or self.value in values)


NOTHING = Token("end", "", "")


def at(tokens: Sequence[Token], index: int) -> Token:
    return tokens[index] if 0 <= index < len(tokens) else NOTHING


class Lexer:
    def __init__(self, study: Study) -> None:
        self._subjects = tuple(entrant.name for entrant in study.entrants)
        marks = [
            Name(kind, any_of(patterns), (value,))
            for kind, values in words("marks").items()
            for value, patterns in values.items()
        ]
        self._names = names_in(study)
        self._patterns = [*self._names, *marks]

    def tokens(self, sentence: str) -> list[Token]:
        return _compose(list(self._scan(plain(sentence))))

    def _scan(self, text: str) -> Iterator[Token]:
        position = 0
        while position < len(text):
            token = None if text[position] == " " else self._longest(text, position)
            position += len(token.text) if token else 1
            if token:
                yield token

    def _longest(self, text: str, start: int) -> Token | None:
        found = [self._token(name, hit[0]) for name in self._patterns if (hit := name.pattern.match(text, start))]
        # "That control" is no pronoun in "that control:honest".
        found = [each for each in found if " " not in each.text or not _IN_A_NAME.match(text, start + len(each.text))]
        if (p := _P_VALUE.match(text, start)) and (number := NUMBER.match(text, p.end())):
            bound = {"<": "less", "≤": "less", ">": "more"}.get(p[1], "exact")
            found.append(Token("figure", bound, text[start : number.end()], figure=Figure("p", read_number(number))))
        if number := NUMBER.match(text, start):
            found.append(Token("figure", "", number[0], figure=Figure("number", read_number(number))))
        if join := _JOINS.match(text, start):
            found.insert(0, Token("join", join[0], join[0]))
        # A name or a number ends at a hyphen or a slash. Only a word that nothing else begins runs on through one.
        if (word := _WORD.match(text, start)) and all(
            token.kind in ("filler", "preposition", "none") for token in found
        ):
            found.append(Token("word", "", word[0]))
        return replace(max(found, key=lambda token: len(token.text)), start=start) if found else None

    def _token(self, name: Name, text: str) -> Token:
        if name.kind == "subject_group":
            if name.means == ("both",) and len(self._subjects) != 2:
                return Token("stranger", "", text)
            return Token("subject", "none" if name.means == ("none",) else "each", text, names=self._subjects)
        if name.kind in ("subject", "task", "style"):
            return Token(name.kind, "any" if len(name.means) > 1 else "each", text, names=name.means)
        return Token(name.kind, "".join(name.means), text)


def plain(sentence: str) -> str:
    """Normalised, and without its quotations: a figure in one is not the writer's own claim."""
    return normalised(QUOTED.sub(_unquoted, _CODE.sub(_unless_a_listing, sentence)))


def _unless_a_listing(code: re.Match[str]) -> str:
    """Backticks around a name or a figure are only emphasis."""
    return "quotation" if re.search(r"[{}]|[` ]--?[a-z]", code[0]) else code[0]


def _unquoted(found: re.Match[str]) -> str:
    text = found[1] or found[2]
    is_term = len(text.split()) <= _SHORT_QUOTE and not re.search(r"(?<![a-z] )(?<![a-z])\d", text.lower())
    return text if is_term else "quotation"


def _compose(tokens: list[Token]) -> list[Token]:
    """Join numbers into ratios and ranges."""
    composed: list[Token] = []
    index = 0
    while index < len(tokens):
        token = tokens[index]
        joined = _ratio(tokens, index) or _range(tokens, index)
        if joined:
            figure, end = joined
            between = [
                each for each in tokens[index + 1 : end] if each.kind in ("subject", "pronoun", "unit", "measure")
            ]
            text = " ".join(each.text for each in tokens[index : end + 1]).replace(" / ", "/")
            owners = [each for each in between if each.kind in ("subject", "pronoun")]
            composed += [*owners, Token("figure", token.kind, text, token.start, figure=figure)]
            composed += [each for each in between if each not in owners]
            index = end
        elif token.kind in ("all", "none"):
            composed.append(replace(token, kind="figure", figure=Figure("all" if token.kind == "all" else "none")))
        else:
            composed.append(token)
        index += 1
    return composed


def _count(token: Token) -> Number | None:
    number = token.figure.first if token.figure and token.figure.shape == "number" else None
    return number if number and number.kind == "plain" and number.value.is_integer() else None


def _ratio(tokens: list[Token], index: int) -> tuple[Figure, int] | None:
    head, end = tokens[index], index + 1
    k = _count(head) or (Number(0) if head.kind in ("none", "any") else None)
    if not k and not head.is_("all", "other"):
        return None
    if (
        _count(head)
        and k
        and at(tokens, end).text in ("/", "for", "in")
        and (n := _count(at(tokens, end + 1)))
        and (n.value >= k.value or tokens[end].text == "/")
    ):
        return Figure("odds" if tokens[end].text == "in" else "ratio", k, n), end + 1
    while end < index + 3 and at(tokens, end).kind in ("unit", "measure"):
        end += 1
    if at(tokens, end).is_("preposition", "of"):
        end += 1
    elif k or end > index + 1:
        return None
    while end < index + 8 and (
        at(tokens, end).kind in ("filler", "subject", "pronoun") or at(tokens, end).value == "total"
    ):
        end += 1
    n = _count(at(tokens, end))
    return (Figure("ratio", k or n, n), end) if n else None


def _range(tokens: list[Token], index: int) -> tuple[Figure, int] | None:
    before, low, link, high = (at(tokens, index + offset) for offset in (-1, 0, 1, 2))
    bracketed = link.text == "," and before.is_("stop", "open") and at(tokens, index + 3).is_("stop", "close")
    linked = link.text in ("to", "-", "–") or (link.text, before.text) == ("and", "between") or bracketed
    if not (linked and low.figure and high.figure and low.figure.shape == high.figure.shape == "number"):
        return None
    first, second = low.figure.first, high.figure.first
    if (first.kind, second.kind) == ("plain", "percent"):
        first = Number(first.value / 100, first.step / 100, "percent")
    return (Figure("range", first, second), index + 2) if not _ratio(tokens, index + 2) else None
