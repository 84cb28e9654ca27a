"""Groups a sentence's tokens into clauses."""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace

from fetchproof.auditing.writeup.tokens import NOTHING, Token, at


@dataclass
class Clause:
    opener: Token = NOTHING
    aside: bool = False
    """In brackets."""
    tokens: list[Token] = field(default_factory=list)

    def of(self, kind: str, *values: str) -> list[Token]:
        return [token for token in self.tokens if token.is_(kind, *values)]


def clauses_of(tokens: Sequence[Token]) -> list[Clause]:
    clauses, depth = [Clause()], 0
    for token in _coordinated(tokens):
        if token.kind == "stop":
            if token.value == "comma" and _is_fronted(clauses[-1], clauses):
                continue
            depth = max(0, depth + (token.value == "open") - (token.value == "close"))
            opener = clauses[-1].opener if not clauses[-1].tokens and clauses[-1].opener.value == "versus" else token
            clauses.append(Clause(opener, depth > 0))
        elif token.is_("figure", "without") and clauses[-1].tokens:
            clauses.append(Clause(NOTHING, depth > 0, [token]))
        else:
            clauses[-1].tokens.append(token)
    return _rejoined([clause for clause in clauses if clause.tokens])


def _rejoined(clauses: list[Clause]) -> list[Clause]:
    """In "30% (6 of 20) for Codex", the last words end the clause that the brackets broke into."""
    whole: list[Clause] = []
    for clause in clauses:
        broken = next((each for each in reversed(whole) if not each.aside), None)
        goes_on = clause.opener.value == "close" and not clause.aside and clause.tokens[0].kind == "preposition"
        if broken and goes_on and not clause.of("figure") and not clause.of("measure"):
            broken.tokens += clause.tokens
        elif whole and _says_which_trials(whole[-1], clause):
            whole[-1].tokens += clause.tokens
        else:
            whole.append(clause)
    return whole


def _says_which_trials(before: Clause, clause: Clause) -> bool:
    """As in "3 trials with unanchored values"."""
    is_open = before.tokens[-1].is_("unit", "trial") and not before.of("measure")
    return is_open and clause.opener.text == "with" and bool(clause.of("measure")) and not clause.of("figure")


def _is_fronted(clause: Clause, clauses: Sequence[Clause]) -> bool:
    """ "In 7 of 10 trials, ..." and "On round2, ..." belong to what follows them."""
    opens = len(clauses) == 1 or clause.opener.value in ("other", "and")
    return (
        opens and at(clause.tokens, 0).kind == "preposition" and not clause.of("measure") and not clause.of("subject")
    )


def _coordinated(tokens: Sequence[Token]) -> list[Token]:
    """ "A, B and C" becomes one token with three names."""
    joined: list[Token] = []
    index, has_begun = 0, False
    while index < len(tokens):
        token = tokens[index]
        if token.kind in ("subject", "task", "style"):
            names, end = _list_from(tokens, index)
            compared = any(
                each.kind == "object" or each.value == "versus" for each in tokens[max(0, index - 2) : index]
            )
            # In "7 for A and B passed 3", B begins another clause.
            runs_on = (has_begun or compared) and _says_more(tokens[end + 1 :])
            if end > index and not runs_on:
                is_either = token.kind == "subject" and any(each.text == "or" for each in tokens[index:end])
                token, index = (
                    replace(token, kind="stranger" if is_either else token.kind, value="each", names=names),
                    end,
                )
        if token.kind == "subject" and not has_begun and _is_paired_with_a_stranger(joined):
            token = Token("stranger", "other", token.text, token.start)
        has_begun = token.kind != "stop" and (has_begun or token.kind in ("figure", "subject"))
        joined.append(token)
        index += 1
    return joined


def _is_paired_with_a_stranger(before: Sequence[Token]) -> bool:
    """As in "a human and Codex passed 19 and 12"."""
    kinds = [token.value if token.kind == "stop" else token.kind for token in before if token.kind != "filler"]
    return kinds[-2:] == ["stranger", "and"] and "figure" not in kinds


def _says_more(rest: Sequence[Token]) -> bool:
    return next((token.kind for token in rest if token.kind in ("stop", "figure", "measure")), "stop") != "stop"


def _list_from(tokens: Sequence[Token], start: int) -> tuple[tuple[str, ...], int]:
    names, closed, index = list(tokens[start].names), (tokens[start].names, start), start
    while True:
        links = []
        while at(tokens, index + 1).is_("stop", "comma", "and") or at(tokens, index + 1).text in ("the", "'s", "on"):
            index += 1
            links.append(tokens[index].value)
        index += 1
        if at(tokens, index).kind != tokens[start].kind or not {"comma", "and"} & set(links):
            return closed
        names += tokens[index].names
        if "and" in links:
            closed = (tuple(dict.fromkeys(names)), index)
