"""What a heading, a lead-in or a table's labels say about the figures that stand under them."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache

from fetchproof.auditing.writeup.passages import Passage
from fetchproof.auditing.writeup.tokens import Lexer, Token
from fetchproof.auditing.writeup.vocabulary import cue

_FOREIGN = ("word", "pronoun", "noise", "not", "stranger", "object")


@dataclass(frozen=True)
class Who:
    names: tuple[str, ...] = ()
    each: bool = True
    """The figure is true of each of them. Otherwise it is of one, and the text does not say which."""
    sure: bool = True

    @classmethod
    def named_by(cls, tokens: Sequence[Token]) -> "Who":
        return cls(names_of(tokens), len({token.names for token in tokens}) == 1 and tokens[0].value != "any")

    def or_else(self, other: "Who") -> "Who":
        if not (self.names and other.names) or set(self.names) == set(other.names):
            return self if self.names else other
        return Who(tuple(dict.fromkeys(self.names + other.names)), False, self.sure and other.sure)


def names_of(tokens: Sequence[Token]) -> tuple[str, ...]:
    return tuple(dict.fromkeys(name for token in tokens for name in token.names))


def of_kind(tokens: Sequence[Token], *kinds: str) -> list[Token]:
    return [token for token in tokens if token.kind in kinds]


@dataclass(frozen=True)
class Frame:
    labels: list[Token]
    """Of a table's cell. They bind as if they stood in its sentence."""
    outer: list[Token]
    """Of every heading and lead-in."""
    who: Who
    measures: tuple[str, ...]
    cues: list[Token]
    """The label, lead-in or heading that gave the measures."""
    foreign: bool
    """The cues hold words that may change what is measured."""
    narrowed: bool
    qualified: bool
    """A heading or a lead-in sets unknown terms: "With a warm cache"."""
    loose: bool
    elsewhere: bool
    percent: bool


class Framer:
    def __init__(self, lexer: Lexer) -> None:
        self._tokens = cache(lexer.tokens)

    def frame(self, passage: Passage) -> Frame:
        labels = [token for label in passage.labels for token in self._tokens(label)]
        leads = [self._tokens(lead) for lead in passage.lead]
        headings = [self._tokens(heading) for heading in passage.headings]
        # A sentence that merely stands before a list or a table does not say what is in it.
        announcing = [tokens for lead, tokens in zip(passage.lead, leads, strict=True) if not lead.endswith(".")]
        layers = [labels, *reversed(announcing), *reversed(headings)]
        # A title says what the whole text is about, not what each figure is.
        cues = next((tokens for tokens in layers[: len(layers) - passage.titled] if of_kind(tokens, "measure")), [])
        if passage.labels and cues is not labels and of_kind(labels, "unit", "word", "noise"):
            cues = labels
        owner = next((tokens for tokens in layers if of_kind(tokens, "subject", "stranger")), [])
        who = Who.named_by(of_kind(owner, "subject"))
        has_stranger = bool(of_kind(owner, "stranger") or (owner is not labels and of_kind(labels, "word")))
        near = [token for tokens in [labels, *announcing, *headings[passage.titled :]] for token in tokens]
        outer = [token for tokens in [*headings, *leads] for token in tokens]
        return Frame(
            labels=labels,
            outer=outer,
            who=Who(who.names, who.each and len(who.names) == 1, not has_stranger),
            measures=tuple(dict.fromkeys(token.value for token in of_kind(cues, "measure"))),
            cues=cues,
            foreign=bool(of_kind(cues, *_FOREIGN, "doubt")) or any(_is_quantifier(token) for token in cues),
            narrowed=bool(of_kind(labels, "condition", "narrow"))
            or bool(of_kind(near, "narrow") and not of_kind(near, "task", "subject") and not labels),
            qualified=any(map(_sets_terms, [*announcing, *headings[passage.titled :]])),
            loose=not of_kind(near, "task")
            and any(of_kind(tokens, "word", "narrow", "condition") for tokens in [near, *leads]),
            elsewhere=any(token.is_("doubt", "elsewhere") for token in near)
            or any(of_kind(tokens, "doubt") for tokens in [labels, *announcing]),
            percent=any("%" in label.replace("95%", "") for label in passage.labels),
        )


def _sets_terms(tokens: Sequence[Token]) -> bool:
    links = [place for place, each in enumerate(tokens) if cue("heading", "terms").fullmatch(each.text)]
    return bool(links and of_kind(tokens[links[0] :], "word"))


def _is_quantifier(token: Token) -> bool:
    return token.figure is not None and token.figure.shape in ("all", "none")
