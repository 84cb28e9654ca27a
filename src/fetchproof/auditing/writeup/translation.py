"""Asks a reviewer to put sentences into statements, and takes only what the sentence itself bears out."""

import json
from collections.abc import Sequence
from typing import get_args

import msgspec

from fetchproof.auditing.writeup.evaluator import CHANGES, DESIGN
from fetchproof.auditing.writeup.measures import MEASURES, OF_TRIALS
from fetchproof.auditing.writeup.reading import Reading
from fetchproof.data_files import text_file
from fetchproof.errors import FetchproofError, check_known
from fetchproof.formats.statement import COMPARISONS, Statement
from fetchproof.formats.storage import Json
from fetchproof.formats.summary import CaveatKind, Summary
from fetchproof.values.found import magnitude
from fetchproof.values.scanning import scan

_CAVEATS = (*get_args(CaveatKind), *CHANGES, "byline")


def prompt_for(readings: Sequence[Reading], writeup: str, summary: Summary) -> str:
    """It holds none of the run's figures, so that a reviewer cannot fit its reading to them."""
    numbered = [{"id": n, "line": each.sentence.line, "text": each.sentence.text} for n, each in enumerate(readings, 1)]
    terms = {"subjects": [each.name for each in summary.subjects], "tasks": summary.tasks, "styles": summary.styles}
    terms |= {"of_trials": [*OF_TRIALS], "others": [*MEASURES, *DESIGN][len(OF_TRIALS) :], "caveats": _CAVEATS}
    sentences = "\n".join(json.dumps(each, ensure_ascii=False) for each in numbered)
    lists = {key: ", ".join(names) for key, names in terms.items()}
    prompt = text_file(__package__, "translation_prompt.md").format(writeup=writeup, sentences=sentences, **lists)
    # A `model:` subject would try to fetch each URL.
    return prompt.replace("://", "[:]//")


def read_translation(answer: Json, reading: Reading, summary: Summary) -> list[Statement]:
    """Empty where the sentence makes no claim on the run. Raises with the reason for discarding it."""
    try:
        statements = msgspec.convert(answer, list[Statement])
    except msgspec.ValidationError as error:
        raise FetchproofError("it gave none" if answer is None else str(error)) from error
    for each in statements:
        _check_terms(each, reading.sentence.text, summary)
    written = [{magnitude(value) for value in found.readings} - {None} for found in scan(reading.symbols.without_names)]
    used = {number for each in statements for number in (each.value, each.of) if number is not None}
    if foreign := used - set(reading.symbols.numbers.values()).union(*written):
        raise FetchproofError(f"the figure {min(foreign)} is not in the sentence")
    used |= {95 for each in statements if each.aspect in ("low", "high")}
    is_left_out = any(each and not each & used for each in written) and all(not each.words for each in statements)
    if is_left_out if statements else reading.symbols.named("S") and (written or reading.symbols.numbers):
        raise FetchproofError("it leaves out a figure of the sentence")
    return statements


def _check_terms(said: Statement, sentence: str, summary: Summary) -> None:
    check_known("subject", [*said.subjects, *filter(None, [said.rival])], [each.name for each in summary.subjects])
    check_known("task", filter(None, [said.task]), summary.tasks)
    check_known("style", filter(None, [said.style]), summary.styles)
    is_bare = said.relation in (*COMPARISONS, "said")
    if said.measure or not is_bare:
        check_known("measure", [said.measure], _CAVEATS if said.relation == "caveat" else [*MEASURES, *DESIGN])
    if said.relation == "said" and not (said.words.strip() and said.words in sentence):
        raise FetchproofError("the quotation is not in the sentence")
    takes_value = not is_bare and said.relation not in ("all", "none", "some", "blank", "caveat")
    if takes_value != (said.value is not None) or (said.value and not said.value.is_finite()):
        raise FetchproofError(f"the relation {said.relation!r} does not go with its value")
