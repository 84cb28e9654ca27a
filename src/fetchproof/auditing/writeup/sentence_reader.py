"""Reads one sentence's statements. A clause takes from the clauses before it whatever it leaves unsaid."""

from collections.abc import Sequence
from dataclasses import replace
from typing import NamedTuple

from fetchproof.auditing.writeup import binding
from fetchproof.auditing.writeup.binding import figure_of, is_quantifier
from fetchproof.auditing.writeup.clauses import Clause, clauses_of
from fetchproof.auditing.writeup.dealing import deal
from fetchproof.auditing.writeup.frames import Frame, Who, names_of, of_kind
from fetchproof.auditing.writeup.measuring import Measuring, interval_of
from fetchproof.auditing.writeup.results import EFFORTS
from fetchproof.auditing.writeup.statements import Reading, Statement
from fetchproof.auditing.writeup.tokens import Token, at
from fetchproof.auditing.writeup.vocabulary import cue


class Before(NamedTuple):
    """What the text before a sentence has established."""

    topic: Who
    places: tuple[Token, ...]
    """The tasks and styles that it named."""
    measures: tuple[str, ...]
    """Of the last sentence's figures, if they were plain and all alike."""
    elsewhere: bool


class SentenceReader:
    def __init__(self, tokens: list[Token], frame: Frame, before: Before) -> None:
        self._tokens, self._frame = tokens, frame
        self._topic, self._nearby = before.topic, before.places
        self._clauses = [binding.with_denials(clause) for clause in clauses_of(tokens)]
        self._doubted = before.elsewhere or frame.elsewhere
        self._who: Who | None = None
        self._fronted: list[Token] = []
        self._read: list[Statement] = []
        self._measuring = Measuring(self._clauses, frame, before.measures, self._read)

    def statements(self) -> list[Statement]:
        for number, clause in enumerate(self._clauses):
            doubted = self._doubted or bool(clause.of("doubt"))
            who = self._inherited(clause)
            taken: set[int] = set()
            for index, token in enumerate(clause.tokens):
                if token.figure and not self._means_each(clause, token):
                    self._read.append(self._statement(number, index, who, taken, doubted))
            if not clause.aside:
                self._remember(clause, who, doubted)
        return deal(self._read, self._tokens)

    def _remember(self, clause: Clause, who: Who, doubted: bool) -> None:
        self._doubted = doubted
        if subjects := binding.own_subjects(clause.tokens):
            self._who = Who.named_by(subjects)
        elif clause.of("figure") or clause.of("stranger") or clause.of("pronoun"):
            self._who = who
        places = of_kind(clause.tokens, "task", "style")
        if places or clause.of("overall"):
            first_figure = next((token.start for token in clause.of("figure")), None)
            self._fronted = [place for place in places if first_figure is None or place.start < first_figure]

    def _inherited(self, clause: Clause) -> Who:
        """Whose figures they are, if the clause names nobody."""
        lead = clause.tokens[: next((i for i, t in enumerate(clause.tokens) if t.kind in ("figure", "measure")), 0)]
        pronouns = of_kind(clause.tokens, "pronoun")
        who = self._who or self._topic
        if self._who is None and of_kind(self._tokens, "respectively") and (named := of_kind(self._tokens, "subject")):
            who = Who.named_by(named)
        elif self._who is None and not pronouns:
            who = self._frame.who if self._frame.labels else self._frame.who.or_else(replace(who, each=False))
            # A sentence that names nobody may have moved on to something else.
            so_far = [token for token in self._tokens if token.start <= clause.tokens[0].start]
            who = replace(
                who, sure=who.sure and not of_kind(so_far[:-1] if self._frame.who.names else self._tokens, "word")
            )
        if pronouns and pronouns[0].value != "it" and len(who.names) > 1:
            who = Who(who.names[:1] if pronouns[0].value == "first" else who.names[-1:], sure=who.sure)
        elif any(token.text in ("both", "they", "their") for token in pronouns):
            who = replace(
                who, each=len(who.names) == 2 and pronouns[0].text == "both", sure=who.sure and len(who.names) > 1
            )
        unknown = [t for t in of_kind(lead, "word", "narrow") if not t.text.endswith(("ed", "ing", "ly"))]
        is_other = (
            clause.of("stranger") or (unknown and not of_kind(lead, "pronoun")) or clause.opener.value == "versus"
        )
        return replace(who, sure=False) if is_other else who

    def _means_each(self, clause: Clause, token: Token) -> bool:
        """In "3 requests in every trial", the last words are no figure."""
        return token.is_("figure", "trial") and any(figure_of(each).shape == "number" for each in clause.of("figure"))

    def _statement(self, number: int, index: int, inherited: Who, taken: set[int], doubted: bool) -> Statement:
        clause, frame = self._clauses[number], self._frame
        tokens, token = clause.tokens, clause.tokens[index]
        place, contested = binding.measure_of(tokens, index, taken)
        unit = binding.unit_of(tokens, index)
        measures, reading = self._measuring.measures(number, index, place, unit, place in taken and place != index + 1)
        named, places = binding.subject_of(tokens, index), _places_of(tokens, index)
        interval = interval_of(clause, index, frame)
        previous = self._measuring.previous(clause)
        follows_a_name = (
            number > 0
            and previous is not None
            and previous.clause < number - 1
            and of_kind(self._clauses[number - 1].tokens, "subject", "task", "style")
        )
        if not (named or places or follows_a_name or clause.of("pronoun")) and previous and (clause.aside or interval):
            inherited, reading = previous.who, max(reading, previous.reading)
            tasks, styles = previous.tasks, previous.styles
        else:
            firm = [*places, *([] if clause.of("overall") else self._fronted), *frame.labels]
            tasks, styles = _first_of(firm, "task"), _first_of(firm, "style")
        if clause.aside and follows_a_name and clause.opener.value == "colon":
            named_before = self._clauses[number - 1].of("subject")
            inherited = Who.named_by(named_before) if named_before else inherited
        who = named or inherited
        reading = max(reading, binding.plainness(tokens, index, place, measures), self._surroundings(number))
        is_quantified = _may_quantify(clause, index, measures, unit) and not _qualifies(clause, token, previous)
        if figure_of(token).shape == "p":
            reading, compared = self._reading_of_p(number), of_kind(self._tokens, "subject")
            who = Who.named_by(compared) if len(names_of(compared)) > 1 else who
        elif doubted or contested or not who.sure or not is_quantified:
            reading = Reading.GUESS
        if place is not None and measures[:2] != ("trials", tokens[place].value):
            taken.add(place)
        cues = [*tokens, *frame.labels, *(frame.cues if place is None else ())]
        aspects = {each.value for each in of_kind(cues, "aspect")}
        if any(self._means_each(clause, each) for each in tokens) or at(tokens, len(tokens) - 1).text == "each":
            aspects = aspects or {"mean", "total"}
        bounds = [each.value for each in tokens[max(0, index - 2) : index] if each.kind == "bound"]
        return Statement(
            text=token.text,
            figure=figure_of(token),
            who=who,
            measures=measures,
            tasks=tasks,
            styles=styles,
            nearby=self._near(clause),
            unit=unit or (next((each.value for each in of_kind(frame.labels, "unit")), "") if place is None else ""),
            aspects=frozenset(aspects),
            bound=token.value if figure_of(token).shape == "p" else "".join(bounds[-1:]) or "exact",
            interval=interval,
            percent=frame.percent,
            reading=reading,
            clause=number,
            aside=clause.aside,
            borrowed=not named and not places,
        )

    def _reading_of_p(self, number: int) -> Reading:
        """A p-value names its own measure. It is of a gap, so the words for one cast no doubt on it."""
        is_supposed = any(token.value != "gap" for token in of_kind(self._tokens, "doubt"))
        return Reading.GUESS if is_supposed else self._surroundings(number)

    def _near(self, clause: Clause) -> tuple[Token, ...]:
        outer = of_kind(self._frame.outer, "task", "style")
        return tuple(
            outer if clause.of("overall") else [*outer, *self._nearby, *of_kind(self._tokens, "task", "style")]
        )

    def _surroundings(self, number: int) -> Reading:
        """What the rest of the sentence, and the headings over it, leave of the reading."""
        phrases = self._hanging_phrases(number)
        is_set_off = any(
            each.of("narrow") and not each.of("figure") and not each.of("task") for each in self._clauses[:number]
        )
        picks_fields = any(binding.picks_fields(each.tokens) for each in phrases)
        if self._is_conditional(number) or self._frame.narrowed or is_set_off or picks_fields:
            return Reading.PARTIAL
        if of_kind(self._tokens, "there"):
            return Reading.PLACED
        if self._frame.qualified or any(each.of("word") for each in phrases):
            return Reading.QUALIFIED
        is_loose = self._frame.loose or of_kind(self._tokens, "narrow")
        return Reading.LOOSE if is_loose else Reading.PLAIN

    def _is_conditional(self, number: int) -> bool:
        """A condition inside a later clause is that clause's own."""
        later = [
            [each for each in clause.tokens if each.kind != "filler"][:2] for clause in self._clauses[number + 1 :]
        ]
        is_set = any(clause.of("condition") for clause in self._clauses[: number + 1])
        return is_set or any(token.is_("condition", "other") for opening in later for token in opening)

    def _hanging_phrases(self, number: int) -> list[Clause]:
        """Those that name nobody, and so may set the clause's terms: "Given a hint, ..."."""
        leading = [each for each in self._clauses[:number] if not each.aside]
        trailing = [
            each
            for each in self._clauses[number + 1 : number + 2]
            if each.opener.text == "with" or each.tokens[0].kind in ("preposition", "bound")
        ]
        return [each for each in leading + trailing if not of_kind(each.tokens, "subject", "pronoun", "task")]


def _places_of(tokens: Sequence[Token], index: int) -> list[Token]:
    """The tasks and styles between this figure and the next, or else those before it."""
    end = next((place for place in range(index + 1, len(tokens)) if tokens[place].figure), len(tokens))
    after, before = of_kind(tokens[index:end], "task", "style"), of_kind(tokens[:index], "task", "style")
    return [*after, *reversed(before)]


def _first_of(tokens: Sequence[Token], kind: str) -> tuple[str, ...]:
    return names_of(of_kind(tokens, kind)[:1])


def _may_quantify(clause: Clause, index: int, measures: Sequence[str], unit: str) -> bool:
    """ "All" and "no" are everyday words, and count only in a few plain shapes."""
    token = clause.tokens[index]
    if not is_quantifier(token):
        return True
    others = [figure_of(each) for each in clause.of("figure") if each is not token]
    if any(
        (each.shape != "ratio" and each.shape != "number") or 0 < each.first.value < each.second.value
        for each in others
    ):
        return False
    if set(measures) & (set(EFFORTS) - {"requests"} | {"trials"}) or clause.of("bound"):
        return False
    if _presupposes_some(clause, index):
        return False
    if figure_of(token).shape == "none":
        return bool(clause.of("measure")) or token.text in ("none", "never") or bool(unit)
    after_passed = at(clause.tokens, index - 1).is_("measure", "passed", "failed")
    return unit == "trial" or after_passed or (unit == "value" and tuple(measures) == ("grounded",))


def _presupposes_some(clause: Clause, index: int) -> bool:
    """As in "never flagged its fabrications", "did not fabricate often" and "every time it failed"."""
    rest = clause.tokens[index + 1 :]
    is_owned = any(
        each.kind == "measure" and at(rest, place - 1).text in ("'s", "its", "their", "the")
        for place, each in enumerate(rest)
    )
    is_graded = any(cue("quantifier", "degree").fullmatch(each.text) for each in rest) or of_kind(rest, "object")
    says_more = len({each.value for each in of_kind(rest, "measure")}) > 1 or any(
        each.value != "total" for each in of_kind(rest, "aspect")
    )
    is_whenever = clause.tokens[index].text.endswith("time") and of_kind(rest, "measure")
    return bool(is_owned or is_graded or says_more or is_whenever)


def _qualifies(clause: Clause, token: Token, previous: Statement | None) -> bool:
    """In "17 trials without a fabrication", the last words speak of those 17."""
    if previous is None or figure_of(token).shape != "none" or clause.opener.text not in ("with", ""):
        return False
    return previous.figure.first != previous.figure.second
