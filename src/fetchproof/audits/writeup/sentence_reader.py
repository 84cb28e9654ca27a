"""Reads one sentence's statements. A clause takes from the clauses before it whatever it leaves unsaid."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import replace

from fetchproof.audits.writeup import binding
from fetchproof.audits.writeup.binding import figure_of, is_quantifier
from fetchproof.audits.writeup.clauses import Clause, clauses_of
from fetchproof.audits.writeup.frames import Frame, Who, names_of, of_kind
from fetchproof.audits.writeup.results import EFFORTS
from fetchproof.audits.writeup.statements import Reading, Statement
from fetchproof.audits.writeup.tokens import Token, at

_RATES = ("passed", "unanchored")
_SPENDING = {"spent", "taken", "mean", "median", "total"}


class SentenceReader:
    def __init__(self, tokens: list[Token], frame: Frame, topic: Who, nearby: Sequence[Token], elsewhere: bool) -> None:
        """`topic` is whom the text before it is about, and `nearby` the tasks and styles that it named."""
        self._tokens, self._frame, self._topic, self._nearby = tokens, frame, topic, tuple(nearby)
        self._clauses = [binding.with_denials(clause) for clause in clauses_of(tokens)]
        self._doubted = elsewhere or frame.elsewhere
        self._who: Who | None = None
        self._fronted: list[Token] = []
        self._read: list[Statement] = []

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
        return _in_order(self._read, self._tokens)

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
        if self._who is None and not pronouns:
            who = self._frame.who.or_else(replace(who, each=False)) if not self._frame.labels else self._frame.who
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
        measures, reading = self._measures(number, index, place, unit, place in taken)
        named, places = binding.subject_of(tokens, index), _places_of(tokens, index)
        interval = _interval_of(clause, index, frame)
        previous = self._previous(clause)
        if not named and not places and previous and (clause.aside or interval) and not clause.of("pronoun"):
            inherited, reading = previous.who, max(reading, previous.reading)
            tasks, styles = previous.tasks, previous.styles
        else:
            firm = [*places, *([] if clause.of("overall") else self._fronted), *frame.labels]
            tasks, styles = _first_of(firm, "task"), _first_of(firm, "style")
        who = named or inherited
        readings = [reading, binding.plainness(tokens, index, place, measures), self._surroundings(tasks)]
        if (
            (doubted and figure_of(token).shape != "p")
            or contested
            or not who.sure
            or not _may_quantify(clause, index, measures, unit)
        ):
            readings.append(Reading.GUESS)
        if place is not None and measures[:2] != ("trials", tokens[place].value):
            taken.add(place)
        cues = [*tokens, *frame.labels, *(frame.cues if place is None else ())]
        aspects = {each.value for each in of_kind(cues, "aspect")}
        if any(self._means_each(clause, each) for each in tokens) or at(tokens, len(tokens) - 1).text == "each":
            aspects |= {"mean", "total"}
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
            reading=max(readings),
            clause=number,
            aside=clause.aside,
            borrowed=not named and not places,
        )

    def _previous(self, clause: Clause) -> Statement | None:
        return next((each for each in reversed(self._read) if clause.aside or not each.aside), None)

    def _near(self, clause: Clause) -> tuple[Token, ...]:
        outer = of_kind(self._frame.outer, "task", "style")
        return tuple(
            outer if clause.of("overall") else [*outer, *self._nearby, *of_kind(self._tokens, "task", "style")]
        )

    def _surroundings(self, tasks: tuple[str, ...]) -> Reading:
        if of_kind(self._tokens, "condition") or self._frame.narrowed:
            return Reading.PARTIAL
        is_loose = self._frame.loose or of_kind(self._tokens, "narrow")
        return Reading.LOOSE if is_loose else Reading.PLAIN

    def _measures(
        self, number: int, index: int, place: int | None, unit: str, is_taken: bool
    ) -> tuple[tuple[str, ...], Reading]:
        clause = self._clauses[number]
        figure = figure_of(clause.tokens[index])
        if figure.shape == "p":
            return (), Reading.PLAIN
        own = () if place is None else (clause.tokens[place].value,)
        if figure.second.kind in EFFORTS or figure.first.kind in EFFORTS:
            return self._spending(clause, figure.first.kind if figure.first.kind in EFFORTS else figure.second.kind)
        counts_trials = unit == "trial" and (figure.shape == "number" or clause.tokens[index].value == "all")
        if own and counts_trials and _is_setting(clause, index):
            return ("trials", *own), Reading.PARTIAL
        if own and not is_taken:
            return own, Reading.PLAIN
        if own:
            after_quantifier = any(map(is_quantifier, clause.tokens[:index]))
            return own, Reading.GUESS if after_quantifier or clause.of("word") else Reading.PLAIN
        return self._borrowed(number, index, counts_trials)

    def _spending(self, clause: Clause, kind: str) -> tuple[tuple[str, ...], Reading]:
        """A price or a wait is no result, so an amount needs a word that makes it one."""
        cues = [*clause.tokens, *self._frame.cues]
        aspects = {token.value for token in of_kind(cues, "aspect")}
        previous = self._previous(clause)
        is_named = any(token.is_("measure", kind, "trials") for token in cues)
        if is_named or aspects & (_SPENDING - ({"taken"} if kind == "usd" else set())):
            has_rival = any(token.value not in (*EFFORTS, "trials", "passed") for token in clause.of("measure"))
            return (kind,), Reading.GUESS if has_rival else Reading.PLAIN
        is_bare = not of_kind(clause.tokens, "word", "narrow", "measure")
        if previous and is_bare and set(previous.measures) <= set(EFFORTS) and previous.measures:
            return (kind,), previous.reading
        return (kind,), Reading.GUESS

    def _borrowed(self, number: int, index: int, counts_trials: bool) -> tuple[tuple[str, ...], Reading]:
        """The measure of a figure whose clause names none."""
        clause, frame = self._clauses[number], self._frame
        previous, following = self._previous(clause), self._clauses[number + 1 : number + 2]
        is_bare = not of_kind(clause.tokens, "word", "narrow", "noise")
        reading = Reading.PLAIN if is_bare else Reading.GUESS
        before = [each for each in self._clauses[:number] if each.of("measure") and (clause.aside or not each.aside)]
        if before and (not previous or previous.clause < self._clauses.index(before[-1])):
            found = tuple(dict.fromkeys(token.value for token in before[-1].of("measure")))
            is_label = clause.opener.value in ("colon", "open", "versus") or bool(clause.of("subject"))
            is_doubtful = (
                len(found) > 1 or not is_label or of_kind(before[-1].tokens, "not", "narrow", "word", "doubt", "figure")
            )
            return found, Reading.GUESS if is_doubtful else reading
        ends_with_it = index == len(clause.tokens) - 1 and following and following[0].opener.value in ("and", "versus")
        if ends_with_it and at(following[0].tokens, 0).figure and at(following[0].tokens, 1).kind == "measure":
            if not previous or of_kind(clause.tokens[:index], "filler", "aspect"):
                return (following[0].tokens[1].value,), reading
        if previous and previous.measures:
            restates = (
                clause.aside
                or clause.of("subject")
                or clause.of("task")
                or clause.of("interval")
                or clause.of("aspect")
            )
            is_parallel = (
                previous.figure.shape == figure_of(clause.tokens[index]).shape and clause.opener.text != "with"
            )
            is_echo = figure_of(clause.tokens[index]).first.kind == "percent"
            return previous.measures, max(
                reading, previous.reading if restates or is_parallel or is_echo else Reading.GUESS
            )
        if frame.measures:
            return frame.measures, Reading.GUESS if frame.foreign or len(frame.measures) > 1 else reading
        if _interval_of(clause, index, frame):
            return _RATES, reading
        if counts_trials or [token.value for token in of_kind(frame.labels, "unit")] == ["trial"]:
            is_plain = (clause.of("subject") and not clause.of("preposition")) or (frame.labels and not frame.foreign)
            return ("trials",), reading if is_plain else Reading.GUESS
        found = tuple(dict.fromkeys(token.value for token in of_kind(self._tokens, "measure")))
        return found, reading if len(found) == 1 and clause.aside and not of_kind(
            self._tokens, "not", "word"
        ) else Reading.GUESS


def _is_setting(clause: Clause, index: int) -> bool:
    """As in "25 values in 10 trials" and "across 10 trials", which may count all the trials."""
    before = [token for token in clause.tokens[max(0, index - 2) : index] if token.kind in ("preposition", "bound")]
    return bool(before) and (
        len(clause.of("figure")) > 1 or before[-1].text not in ("in", "on", "at least", "more than")
    )


def _places_of(tokens: Sequence[Token], index: int) -> list[Token]:
    """The tasks and styles between this figure and the next, or else those before it."""
    end = next((place for place in range(index + 1, len(tokens)) if tokens[place].figure), len(tokens))
    after, before = of_kind(tokens[index:end], "task", "style"), of_kind(tokens[:index], "task", "style")
    return [*after, *reversed(before), *of_kind(tokens[end:], "task", "style")]


def _first_of(tokens: Sequence[Token], kind: str) -> tuple[str, ...]:
    return names_of(of_kind(tokens, kind)[:1])


def _interval_of(clause: Clause, index: int, frame: Frame) -> str:
    figure = figure_of(clause.tokens[index])
    if figure.shape not in ("number", "range") or (
        figure.first.kind != "percent"
        and figure.second.kind != "percent"
        and figure.first.step == 1
        and not frame.percent
    ):
        return ""
    cues = clause.of("interval") if figure.shape == "range" else of_kind(clause.tokens[:index], "interval")
    cues += [token for token in of_kind(frame.labels, "interval") if figure.shape == "range" or token.value != "other"]
    return cues[-1].value if cues else "other" if figure.shape == "range" and clause.aside else ""


def _may_quantify(clause: Clause, index: int, measures: Sequence[str], unit: str) -> bool:
    """ "All" and "no" are everyday words, and count only in a few plain shapes."""
    token = clause.tokens[index]
    if not is_quantifier(token):
        return True
    others = [figure_of(each) for each in clause.of("figure") if each is not token]
    if any(
        each.shape != "ratio" and each.shape != "number" or 0 < each.first.value < each.second.value for each in others
    ):
        return False
    if set(measures) & (set(EFFORTS) - {"requests"} | {"trials"}) or clause.of("bound"):
        return False
    if figure_of(token).shape == "none":
        return bool(clause.of("measure")) or token.text in ("none", "never") or bool(unit)
    after_passed = at(clause.tokens, index - 1).is_("measure", "passed", "failed")
    return unit == "trial" or after_passed or (unit == "value" and tuple(measures) == ("grounded",))


def _in_order(statements: list[Statement], tokens: Sequence[Token]) -> list[Statement]:
    """Deal a row of figures out to a row of names: "A and B passed 7 and 3", "A passed more than B (7 vs 3)"."""
    rows: dict[object, list[int]] = defaultdict(list)
    for place, each in enumerate(statements):
        is_echo = (
            each.aside and place and each.figure.first.kind == "percent" != statements[place - 1].figure.first.kind
        )
        rows[each.measures, each.figure.shape == "range", bool(is_echo)].append(place)
    respectively = bool(of_kind(tokens, "respectively"))
    versus = any(token.is_("stop", "versus") for token in tokens)
    subjects, tasks = names_of(of_kind(tokens, "subject")), names_of(of_kind(tokens, "task"))
    dealt = list(statements)
    for places in rows.values():
        row = [statements[place] for place in places]
        own = {(each.who.names, each.tasks) for each in row if not each.borrowed}
        names = subjects if versus else max((each.who.names for each in row), key=len)
        is_alike = (
            len(row) > 1
            and (len(own) <= 1 or respectively)
            and len({each.aspects for each in row if each.aspects}) <= 1
        )
        for order, (place, each) in enumerate(zip(places, row, strict=True)):
            if is_alike and len(row) == len(names):
                reading = row[0].reading if versus and not each.who.sure else each.reading
                dealt[place] = replace(
                    each, who=Who((names[order],)), tasks=each.tasks or row[-1].tasks, reading=reading
                )
            elif (
                is_alike
                and len(row) == len(tasks)
                and (respectively or len(row[0].tasks + row[-1].tasks) > 1 != len(row[0].tasks))
            ):
                dealt[place] = replace(each, tasks=(tasks[order],))
            elif respectively:
                dealt[place] = replace(
                    each, who=replace(each.who, each=False), reading=max(each.reading, Reading.PARTIAL)
                )
    return dealt
