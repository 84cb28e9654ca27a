"""What a figure measures, also where its own clause does not say."""

from fetchproof.auditing.writeup.binding import TRIAL_OUTCOMES, figure_of, is_quantifier
from fetchproof.auditing.writeup.clauses import Clause
from fetchproof.auditing.writeup.frames import Frame, of_kind
from fetchproof.auditing.writeup.results import EFFORTS
from fetchproof.auditing.writeup.statements import Reading, Statement
from fetchproof.auditing.writeup.tokens import at
from fetchproof.auditing.writeup.vocabulary import cue

_RATES = ("passed", "unanchored")
_SPENDING = {"spent", "needed", "taken", "mean", "median", "total"}


class Measuring:
    def __init__(self, clauses: list[Clause], frame: Frame, said: tuple[str, ...], read: list[Statement]) -> None:
        """`said` is what the sentence before measured. `read` grows as this sentence is read."""
        self._clauses, self._frame, self._said, self._read = clauses, frame, said, read
        self._tokens = [token for clause in clauses for token in clause.tokens]

    def previous(self, clause: Clause) -> Statement | None:
        return next((each for each in reversed(self._read) if clause.aside or not each.aside), None)

    def measures(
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
            is_unsure = after_quantifier or clause.of("word") or _is_stray(clause, index)
            return own, Reading.GUESS if is_unsure else Reading.PLAIN
        measures, reading = self._borrowed(number, index, counts_trials)
        # After "4 cents", a bare 1.5 is no dollar amount.
        lacks_its_unit = set(measures) & {"usd", "seconds"} and not self._frame.labels
        # In "B gave one in 3 of 5", only the last figure is the result.
        link, following = at(clause.tokens, index + 1), at(clause.tokens, index + 2)
        is_a_pronoun = figure.shape == "number" and link.text == "in" and following.figure
        return measures, Reading.GUESS if lacks_its_unit or is_a_pronoun else reading

    def _spending(self, clause: Clause, kind: str) -> tuple[tuple[str, ...], Reading]:
        """A price or a wait is no result, so an amount needs a word that makes it one."""
        label = self._clauses[self._clauses.index(clause) - 1].tokens if clause.opener.value == "colon" else []
        cues = [*clause.tokens, *label, *self._frame.cues]
        # "600 seconds per trial" may be a limit.
        aspects = {
            token.value for token in of_kind(cues, "aspect") if not token.text.endswith(("trial", "run", "attempt"))
        }
        previous = self.previous(clause)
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
        previous, following = self.previous(clause), self._clauses[number + 1 : number + 2]
        is_bare = not of_kind(clause.tokens, "word", "narrow", "noise")
        reading = Reading.PLAIN if is_bare else Reading.GUESS
        if counts_trials and _is_setting(clause, index):
            return ("trials", *(previous.measures if previous else frame.measures)), max(reading, Reading.PARTIAL)
        before = [each for each in self._clauses[:number] if each.of("measure") and (clause.aside or not each.aside)]
        if before and (not previous or previous.clause < self._clauses.index(before[-1])):
            found = tuple(dict.fromkeys(token.value for token in before[-1].of("measure")))
            is_label = clause.opener.value in ("colon", "open", "versus") or bool(clause.of("subject"))
            is_doubtful = (
                len(found) > 1 or not is_label or of_kind(before[-1].tokens, "not", "narrow", "word", "doubt", "figure")
            )
            return found, Reading.GUESS if is_doubtful else reading
        ends_with_it = index == len(clause.tokens) - 1 and following and following[0].opener.value in ("and", "versus")
        opens_a_list = ends_with_it and (not previous or of_kind(clause.tokens[:index], "filler", "aspect"))
        if opens_a_list and at(following[0].tokens, 0).figure and at(following[0].tokens, 1).kind == "measure":
            return (following[0].tokens[1].value,), reading
        return self._carried(number, index, counts_trials, reading)

    def _carried(
        self, number: int, index: int, counts_trials: bool, reading: Reading
    ) -> tuple[tuple[str, ...], Reading]:
        """From the figure before it, its labels, or the rest of the text."""
        clause, frame = self._clauses[number], self._frame
        previous, following = self.previous(clause), self._clauses[number + 1 : number + 2]
        if previous and previous.measures:
            return previous.measures, max(
                reading, previous.reading if self._continues(number, index, previous) else Reading.GUESS
            )
        is_entry = clause.of("subject") or (clause.opener.value == "colon" and self._clauses[number - 1].of("subject"))
        if self._said and is_entry and not counts_trials:
            is_own = bool(frame.labels) or any(token.text not in ("for", "at") for token in clause.of("preposition"))
            return self._said, Reading.GUESS if is_own else reading
        if clause.opener.value == "colon" and [each.text for each in self._clauses[number - 1].tokens] == ["trials"]:
            return ("trials",), reading
        if frame.measures:
            return frame.measures, Reading.GUESS if frame.foreign or len(frame.measures) > 1 else reading
        if interval_of(clause, index, frame):
            return _RATES, reading
        if counts_trials or [token.value for token in of_kind(frame.labels, "unit")] == ["trial"]:
            is_plain = (clause.of("subject") and not clause.of("preposition")) or (frame.labels and not frame.foreign)
            is_qualified = any(each.opener.text in ("with", "") for each in following)
            return ("trials",), reading if is_plain and not is_qualified else Reading.GUESS
        if (
            figure_of(clause.tokens[index]).shape == "ratio"
            and reading == Reading.PLAIN
            and not clause.aside
            and not frame.labels
        ):
            return _RATES, Reading.PARTIAL
        found = tuple(dict.fromkeys(token.value for token in of_kind(self._tokens, "measure")))
        return found, reading if len(found) == 1 and clause.aside and not of_kind(
            self._tokens, "not", "word"
        ) else Reading.GUESS

    def _continues(self, number: int, index: int, previous: Statement) -> bool:
        """Whether the figure says the one before it again, or says the same of another subject or task."""
        clause = self._clauses[number]
        figure = figure_of(clause.tokens[index])
        label = self._clauses[number - 1].tokens if clause.opener.value == "colon" else []
        acts_anew = any(cue("ellipsis", "other_verbs").fullmatch(token.text) for token in clause.tokens)
        if of_kind(label, "word") or (acts_anew and set(previous.measures) <= TRIAL_OUTCOMES):
            return False
        if of_kind([*label, *clause.tokens], "subject", "task", "interval", "aspect") or figure.first.kind == "percent":
            return True
        if clause.aside:
            return figure.shape != "number" or figure.first.step < 1 or clause.opener.value == "versus"
        return previous.figure.shape == figure.shape and clause.opener.text != "with" and not clause.of("pronoun")


def _is_stray(clause: Clause, index: int) -> bool:
    """A second count of one measure needs a subject or a task of its own: not so "8 of 8 over the two"."""
    first = next(place for place, token in enumerate(clause.tokens) if token.figure)
    has_its_own = of_kind(clause.tokens[first:], "subject", "task", "style", "aspect", "interval")
    return figure_of(clause.tokens[index]).first.kind == "plain" and not has_its_own


def _is_setting(clause: Clause, index: int) -> bool:
    """As in "25 values in 10 trials" and "across 10 trials", which may count all the trials."""
    before = [token for token in clause.tokens[max(0, index - 2) : index] if token.kind in ("preposition", "bound")]
    return bool(before) and (len(clause.of("figure")) > 1 or before[-1].text in ("across", "over", "of", "out of"))


def interval_of(clause: Clause, index: int, frame: Frame) -> str:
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
