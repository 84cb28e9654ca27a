"""Looks for quotations in the transcripts, prompts, replies and pages."""

import html
import re
import unicodedata
from collections.abc import Collection, Iterator
from contextlib import suppress
from dataclasses import dataclass, field

from fetchproof.benchmark.reports.study import Study
from fetchproof.errors import FetchproofError
from fetchproof.formats.storage import Json
from fetchproof.replies.pointers import leaves

_OMISSION = re.compile(r"\.\s?\.\s?\.|…|\[[^\[\]]*\]|<[^<>]*>")


@dataclass
class Sources:
    speakers: set[str] = field(default_factory=set)
    """The subjects that said it word for word, and "" if it is anywhere so."""
    trials: set[str] = field(default_factory=set)
    """The subjects in whose trials it is, if only with omissions."""


def find_quotations(quotations: Collection[str], study: Study) -> dict[str, Sources]:
    found = {text: Sources() for text in quotations}
    sought = [(found[text], _folded(text), [_folded(part) for part in _OMISSION.split(text)]) for text in found]
    for subject, spoken, everything in _trials(study) if found else ():
        for sources, whole, parts in sought:
            if whole in everything or all(part in everything for part in parts if part.strip()):
                sources.trials.add(subject)
                sources.speakers |= {name for name, text in ((subject, spoken), ("", everything)) if whole in text}
    return found


def _trials(study: Study) -> Iterator[tuple[str, str, str]]:
    """One at a time: its subject, what that said, and all that the trial holds."""
    for entrant, _, half in study.trials():
        # A damaged file is a finding already.
        with suppress(FetchproofError):
            steps, reply = half.files.transcript().get("steps"), half.files.reply()
            steps = steps if isinstance(steps, list) else []
            own = [step for step in steps if isinstance(step, dict) and step.get("source") == "agent"]
            spoken = [reply, *_texts([[step.get("message"), step.get("reasoning_content")] for step in own])]
            bodies = {request.body() for request in half.files.hits().requests}
            pages = [*bodies, *(html.unescape(re.sub(r"<[^<>]*>", " ", body)) for body in bodies)]
            everything = [reply, half.files.prompt(), half.trial.detail, *_texts(steps), *pages]
            yield entrant.name, _folded("\n".join(spoken)), _folded("\n".join(everything))


def _texts(value: Json) -> list[str]:
    return [text for _, leaf in leaves(value) if isinstance(leaf, str) for text in {leaf, leaf.replace("\\n", " ")}]


def _folded(text: str) -> str:
    """Words alone, so that letter case, punctuation and line breaks do not matter."""
    words = re.findall(r"[^\W_]+", unicodedata.normalize("NFKC", text).casefold())
    return f" {' '.join(words)} "
