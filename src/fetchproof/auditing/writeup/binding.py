"""Within one clause: which measure, subject and task each figure belongs to."""

from collections.abc import Sequence
from dataclasses import replace

from fetchproof.auditing.writeup.clauses import Clause
from fetchproof.auditing.writeup.frames import Who, of_kind
from fetchproof.auditing.writeup.results import EFFORTS
from fetchproof.auditing.writeup.statements import Reading
from fetchproof.auditing.writeup.tokens import Figure, Token, at
from fetchproof.auditing.writeup.vocabulary import cue

TRIAL_OUTCOMES = frozenset({"passed", "failed", "errors", "undetermined", "unanswered", "timeouts", "trials"})
_BETWEEN = ("filler", "unit", "aspect", "pronoun", "interval")
_MOST_UNKNOWN = 2


def figure_of(token: Token) -> Figure:
    return token.figure or Figure("none")


def is_quantifier(token: Token) -> bool:
    return token.figure is not None and token.figure.shape in ("all", "none")


def with_denials(clause: Clause) -> Clause:
    """ "Did not pass any", "did not fabricate" and "neither fabricated" all state a figure: none."""
    tokens = clause.tokens
    denials = [token for token in tokens if token.kind == "not" or token.is_("subject", "none")]
    figures, measures = clause.of("figure"), {token.value for token in clause.of("measure")}
    if len(denials) != 1 or len(measures) != 1 or any(token.value != "any" for token in figures):
        return clause
    denial = denials[0]
    if denial.is_("not", "other"):
        following = next(token for token in [*tokens[tokens.index(denial) + 1 :], denial] if token.kind != "any")
        denies_measure = following.kind in ("measure", "filler") and not denial.text.endswith((" of", "than", "from"))
        # "Did not pass" may mean "did not always pass".
        if not denies_measure or not (figures or clause.of("any") or measures & {"fabricated", "unanchored"}):
            return clause
    none = [] if figures else [Token("figure", "other", denial.text, figure=Figure("none"))]
    kept = [replace(denial, value="each")] if denial.kind == "subject" else []
    place = tokens.index(denial)
    rest = [replace(token, value="none") if token in figures else token for token in tokens[place + 1 :]]
    return replace(clause, tokens=[*tokens[:place], *kept, *none, *rest])


def measure_of(tokens: Sequence[Token], index: int, taken: set[int]) -> tuple[int | None, bool]:
    """The place of the figure's measure, and whether a second one competes with it."""
    after = index + 1
    while (after < index + 6 and at(tokens, after).kind in (*_BETWEEN, "any")) or at(tokens, after).value == "of":
        after += 1
    before = next((place for place in reversed(range(index)) if tokens[place].kind == "measure"), None)
    free = before is not None and before not in taken and tokens[before].value != "trials"
    if at(tokens, after).kind == "measure" and figure_of(tokens[index]).first.kind in ("plain", "percent"):
        if not free or before is None:
            return after, False
        following, preceding = tokens[after].value, tokens[before].value
        if after == index + 1 and (following in EFFORTS or following == "near_misses"):
            return after, preceding not in (*EFFORTS, "near_misses", "passed")
        if after == index + 1:
            return after, following != preceding
    if before is not None and (free or tokens[before].value == "trials"):
        return before, False
    later = next((place for place in range(index, len(tokens)) if tokens[place].kind == "measure"), None)
    return (later, False) if later is not None and before is None else (before, False)


def unit_of(tokens: Sequence[Token], index: int) -> str:
    token = tokens[index]
    # "3 had unanchored values" counts trials, and so does "fabricated in 3".
    if token.is_("figure", "trial") or (_is_bare(token) and cue("unit", "verbs").fullmatch(at(tokens, index + 1).text)):
        return "trial"
    for following in tokens[index + 1 : index + 5]:
        if following.kind == "unit":
            return following.value
        is_glue = following.kind in ("filler", "pronoun", "measure", "any", "subject") or following.value == "of"
        if not is_glue or cue("unit", "verbs").fullmatch(following.text):
            break
    is_a_place = at(tokens, index - 1).text == "in" and of_kind(tokens[:index], "measure")
    return "trial" if is_a_place and _is_bare(token) else ""


def has_foreign_noun(tokens: Sequence[Token], index: int) -> bool:
    """As in "36 products", "2 of 3 tasks" and "70% of the pages"."""
    place = index + 1
    while at(tokens, place).kind in ("filler", "pronoun") or at(tokens, place).is_("preposition", "of"):
        place += 1
    if at(tokens, place).kind == "measure" and at(tokens, place).value not in EFFORTS:
        place += 1
    noun = at(tokens, place)
    if noun.kind == "word" and place > index + 1 and at(tokens, place - 1).kind != "measure":
        return tokens[index + 1].value == "of" or figure_of(tokens[index]).shape == "number"
    return noun.kind in ("word", "narrow", "noise", "join") and not noun.text.endswith(("ly", "ing"))


def own_subjects(tokens: Sequence[Token]) -> list[Token]:
    """Without those that are only compared with."""
    return [token for index, token in enumerate(tokens) if token.kind == "subject" and not _is_object(tokens, index)]


def _is_object(tokens: Sequence[Token], index: int) -> bool:
    before = next((token for token in reversed(tokens[:index]) if token.kind != "filler"), None)
    owns_a_figure = at(tokens, index + 1).text == "'s" and at(tokens, index + 2).kind == "figure"
    return before is not None and before.kind == "object" and not owns_a_figure


def subject_of(tokens: Sequence[Token], index: int) -> Who | None:
    subjects = own_subjects(tokens)
    for place in range(index + 1, len(tokens)):
        if tokens[place] in subjects:
            if any(token.is_("preposition", "for") for token in tokens[max(index, place - 2) : place]):
                return Who.named_by([tokens[place]])
            break
        if tokens[place].kind == "figure":
            break
    earlier = [token for token in tokens[:index] if token in subjects]
    if not earlier:
        return Who.named_by(subjects) if subjects else None
    between = tokens[tokens.index(earlier[-1]) + 1 : index]
    unknown = len(of_kind(between, "word")) > _MOST_UNKNOWN + 1
    sure = not (unknown or of_kind(between, "stranger") or any(token.text == "that" for token in between[1:]))
    # In "A beat B by passing 7", either may be meant; in "A's 7 beat B's 3", only the nearer.
    nearest = not between or between[0].text == "'s" or of_kind(tokens[:index], "figure")
    return replace(Who.named_by(earlier[-1:] if nearest else earlier), sure=sure)


def plainness(tokens: Sequence[Token], index: int, measure: int | None, measures: Sequence[str]) -> Reading:
    """What the clause's other words leave of the reading. It is plain only if each of them is accounted for."""
    start, end = sorted((index, index if measure is None else measure))
    between = len(of_kind(tokens[start:end], "word", "noise"))
    if (
        between > _MOST_UNKNOWN - _is_bare(tokens[index])
        or _is_no_amount(tokens, index, measure, measures)
        or has_foreign_noun(tokens, index)
        or _is_turned_around(tokens, index, measures)
        or _is_of_another_whole(tokens, index, measure)
        or (is_quantifier(tokens[index]) and of_kind(tokens[start:], "word", "noise", "stranger"))
    ):
        return Reading.GUESS
    is_of_values = not set(measures) <= TRIAL_OUTCOMES and not set(measures) & {*EFFORTS, "recall"}
    if of_kind(tokens, "narrow") or (between and is_of_values) or _has_a_spare_measure(tokens):
        return Reading.PARTIAL
    unknown = [place for place, each in enumerate(tokens) if each.kind == "word" or _compares(each)]
    named = next((place for place, each in enumerate(tokens[:start]) if each.kind in ("subject", "pronoun")), 0)
    if picks_fields(tokens[:named]):
        return Reading.PARTIAL
    if any(place > start or of_kind(tokens[max(named, place - 3) : place], "preposition") for place in unknown):
        return Reading.PLACED
    return Reading.QUALIFIED if unknown else Reading.PLAIN


def picks_fields(phrase: Sequence[Token]) -> bool:
    """As in "on the real fields"."""
    has_fields = any(token.is_("unit", "value") for token in phrase)
    return has_fields and bool(of_kind(phrase, "preposition")) and not of_kind(phrase, "figure", "measure")


def _is_bare(token: Token) -> bool:
    return figure_of(token).shape == "number" and figure_of(token).first.kind == "plain"


def _compares(token: Token) -> bool:
    return token.kind == "object" or token.is_("filler", "comparing")


def _has_a_spare_measure(tokens: Sequence[Token]) -> bool:
    """A measure without a figure says which trials are meant: "in its failures, Claude fabricated 1 value"."""
    return len({token.value for token in of_kind(tokens, "measure")} - {"trials"}) > len(of_kind(tokens, "figure"))


def _is_no_amount(tokens: Sequence[Token], index: int, measure: int | None, measures: Sequence[str]) -> bool:
    """As in "Claude 4 passed", "3 attempts to pass" and "over the same 20, Claude fabricated"."""
    ahead = tokens[index : measure or index]
    is_version = (
        set(measures) <= TRIAL_OUTCOMES and measure == index + 1 and at(tokens, index - 1).kind in ("word", "subject")
    )
    is_stray = of_kind(ahead, "subject") and not of_kind(ahead, "unit") and at(tokens, index + 1).value != "of"
    return (_is_bare(tokens[index]) and bool(is_version or is_stray)) or any(each.text == "to" for each in ahead)


def _is_turned_around(tokens: Sequence[Token], index: int, measures: Sequence[str]) -> bool:
    """The clause denies the figure, gives its opposite, or makes it a gap or a goal."""
    before, aspects = at(tokens, index - 1), {token.value for token in of_kind(tokens, "aspect")}
    figures = of_kind(tokens, "figure")
    return bool(
        of_kind(tokens, "not")
        or tokens[index].value == "any"
        or any(token.is_("subject", "none") for token in tokens)
        or ("refused" in aspects and "near_misses" not in measures)
        or ("needed" in aspects and not set(measures) <= set(EFFORTS))
        or before.text == "by"
        or (before.is_("bound", "more", "less") and tokens[0].kind == "word")
        # "85% of its trials had no fabricated values"
        or (
            any(figure_of(each).shape == "none" for each in figures[1:])
            and not of_kind(tokens[: tokens.index(figures[0])], "measure")
        )
    )


def _is_of_another_whole(tokens: Sequence[Token], index: int, measure: int | None) -> bool:
    """As in "67% of the fabrications", "all 3 failures" and "5 trials that Codex failed"."""
    token, rest = tokens[index], tokens[index + 1 :]
    if at(rest, 0).value == "of" and any(each.is_("aspect", "total") for each in rest[:3]):
        return True
    if any(
        each.text == "that" and at(rest, place - 1).kind in ("unit", "measure", "end")
        for place, each in enumerate(rest)
    ):
        return True
    if (
        measure is None
        or measure < index
        or any(each.kind == "unit" or each.text == "them" for each in tokens[index:measure])
    ):
        return False
    return token.value == "all" or (at(tokens, index + 1).value == "of" and figure_of(token).shape != "none")
