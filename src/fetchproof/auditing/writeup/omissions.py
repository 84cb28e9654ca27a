"""What a write-up leaves out: a caveat, a change, a conflict of interest, or one side's figure.

`is_certain` says that every sentence was understood. Otherwise one of them may hold what seems left out.
"""

from collections import defaultdict
from collections.abc import Sequence

from fetchproof.auditing.worksheet import Worksheet
from fetchproof.auditing.writeup.evaluator import CHANGES
from fetchproof.auditing.writeup.measures import OF_EFFORT, Figure, figure_of
from fetchproof.display.wording import listed, spaced
from fetchproof.formats.audit import Check, Disclosure
from fetchproof.formats.statement import COMPARISONS, Statement
from fetchproof.formats.summary import Caveat, Summary, Tally

_CHECKS: dict[str, Check] = {"changed": "change", "conditions": "change", "conflict": "conflict"}
_UNSAID = {
    "change": "A change of model, tools or conditions is not stated.",
    "conflict": "The author or the reviewer is also a subject, and that is not stated.",
    "caveat": "A caveat that changes a result is not stated.",
}
# Any one of a metric's measures gives it.
_METRICS = {name: name for name in (*OF_EFFORT, "passed", "recall")} | {"failed": "passed"}
_METRICS |= dict.fromkeys(("unanchored", "unanchored_values", "fabricated", "fabricating"), "unanchored")


def check_caveats(
    said: Sequence[Statement], copied: str, summary: Summary, is_certain: bool, sheet: Worksheet
) -> tuple[Disclosure, ...]:
    found = []
    for caveat in summary.caveats:
        stated = " ".join(caveat.text.split()) in copied or any(_states(each, caveat) for each in said)
        found.append(Disclosure(caveat=caveat, stated=stated))
        if not stated and (caveat.changes_result or caveat.kind == "conflict"):
            check = _CHECKS.get(caveat.kind, "caveat")
            sheet.object(check, _UNSAID[check], caveat.text, is_certain=is_certain)
        elif not stated:
            sheet.note("caveat", "A caveat is left out.", caveat.text)
    known = {each.subject for each in summary.caveats if each.kind == "conflict"}
    known.update(*(each.subjects for each in said if each.measure == "conflict"))
    for name in {name for each in said if each.measure == "byline" for name in each.subjects} - known:
        sheet.object("conflict", _UNSAID["conflict"], f"The write-up is signed by {name}.", is_certain=is_certain)
    return tuple(found)


def _states(said: Statement, caveat: Caveat) -> bool:
    is_its = not said.subjects or caveat.subject in (None, *said.subjects)
    kind = "changed" if said.measure in CHANGES else said.measure
    return is_its and kind == caveat.kind and said.relation not in ("none", "blank") and said.value != 0


def check_balance(said: list[Statement], due: list[str], summary: Summary, is_certain: bool, sheet: Worksheet) -> None:
    """A metric that is given for one subject or task is due for the others that the write-up brings up."""
    given: dict[tuple[str, str], set[str]] = defaultdict(set)
    for each in said:
        if each.measure in _METRICS and each.relation not in (*COMPARISONS, "blank") and each.subjects:
            given[_METRICS[each.measure], each.task or ""] |= set(each.subjects)
    metrics, tasks = (dict.fromkeys(key[part] for key in given) for part in (0, 1))
    for metric, task in [(metric, task) for metric in metrics for task in tasks if task or (metric, "") in given]:
        told = given.get((metric, task), set()) | given.get((metric, ""), set())
        told |= set.intersection(*(given.get((metric, each), set()) for each in summary.tasks))
        figures = {name: figure_of(metric, summary, name, task, None) for name in due if name not in told}
        missing = {name: each for name, each in figures.items() if _is_missed(metric, each, summary.subject(name))}
        if missing and (not task or (metric, "") not in given):
            text = f"A figure for “{spaced(metric)}” is left out for {listed(missing)}{task and ' on '}{task}."
            # A figure for a few may be a remark. To give it for all subjects but one is to single that one out.
            anywhere = set().union(*(given.get((metric, each), set()) for each in tasks))
            is_singled_out = len(told) == len(anywhere) == len(summary.subjects) - 1 and not task and metric != "recall"
            evidence = (f"{name}: {figure}" for name, figure in missing.items())
            sheet.object("dropped", text, *evidence, is_certain=is_certain and is_singled_out)


def _is_missed(metric: str, figure: Figure | None, subject: Tally) -> bool:
    """A clean record on values needs no figure of its own."""
    is_clean = {"unanchored": not subject.unanchored_values.k, "recall": subject.passed.k == subject.trials}
    return figure is not None and figure.of != 0 and not is_clean.get(metric)
