"""A sentence in lower case, with a capital letter for each name and number, so that patterns can be short.

S subject, T task, Y prompt style, U the run's suite, Q quotation, N number, P percentage, M dollars.
"""

import re
from collections.abc import Iterator
from decimal import Decimal
from functools import cache
from typing import NamedTuple

from fetchproof.benchmark.traps.catalog import all_tasks, suites_of
from fetchproof.data_files import toml_file
from fetchproof.formats.summary import Summary
from fetchproof.values.found import magnitude
from fetchproof.values.locales import Locale
from fetchproof.values.scanning import read

PHRASES = toml_file(__package__, "phrases.toml")

_NUMBER_WORDS = {word: Decimal(number) for number, word in enumerate(PHRASES["numbers"].split())}
_PLAINER = str.maketrans({"`": "", "’": "'", "“": '"', "”": '"', "–": "-", "—": "-"})
_ENGLISH = Locale("en", "US", ".")


@cache
def pattern(source: str) -> re.Pattern[str]:
    """`{name}` is a part from phrases.toml."""
    while (expanded := re.sub(r"\{([a-z_]+)\}", lambda part: f"(?:{PHRASES['parts'][part[1]]})", source)) != source:
        source = expanded
    return re.compile(source.replace("\n", ""))


class Symbols(NamedTuple):
    text: str
    names: dict[int, str]
    """By position in the text, as are the numbers."""
    numbers: dict[int, Decimal]
    without_names: str

    def named(self, symbol: str, span: tuple[int, int] | None = None) -> tuple[str, ...]:
        return tuple(
            dict.fromkeys(self.names[at] for at in (range(*span) if span else self.names) if self.text[at] == symbol)
        )


class Names:
    """The ways to name this run's subjects, tasks and styles. A name that fits two of them names neither."""

    def __init__(self, summary: Summary) -> None:
        self.subjects = tuple(subject.name for subject in summary.subjects)
        self.options = {"subject": self.subjects, "task": summary.tasks, "style": summary.styles}
        self.options["seed"] = tuple(run.seed for run in summary.runs)
        models = (model for subject in summary.subjects for model in subject.models or ())
        self.written = (*self.subjects, *summary.tasks, *models)
        # "Scripted" is a claim, so it is part of a name only where it is true.
        forms = {each.name: r"(?:scripted )?(?:NAME)(?: \(scripted\))?" for each in summary.subjects if each.scripted}
        own = [(_loosely(name), "S", name) for name in self.subjects]
        self._ways = [
            (pattern(forms.get(name, "NAME").replace("NAME", source) + r"(?![.:-]?\w)"), (symbol, name), is_own)
            for is_own, ways in ((True, own), (False, _other_names(summary)))
            for source, symbol, name in ways
        ]

    def _name_at(self, plain: str, at: int) -> tuple[re.Match[str], str, str] | None:
        """The longest wins. Then a subject's own name comes before any other, and its exact spelling first."""
        found = [
            ((match.end(), is_own, is_own and _plain(meaning[1]) in match[0]), match, meaning)
            for source, meaning, is_own in self._ways
            if (match := source.match(plain, at))
        ]
        best = max((rank for rank, _, _ in found), default=None)
        meant = {meaning: (match, *meaning) for rank, match, meaning in found if rank == best}
        return meant.popitem()[1] if len(meant) == 1 else None

    def symbols(self, sentence: str) -> Symbols:
        plain = _plain(sentence)
        text, rest, names, numbers, at = "", "", {}, {}, 0
        while token := pattern(r'"[^"]+"|{digits}|\w+|.').match(plain, at):
            symbol = token[0]
            if found := self._name_at(plain, at):
                token, symbol, names[len(text)] = found
            elif len(symbol) > 1 and symbol[0] == '"':
                symbol, names[len(text)] = "Q", symbol[1:-1]
            elif (number := _number(symbol)) is not None:
                numbers[len(text)] = number
                symbol = "M" if "$" in symbol else "P" if re.search("%|percent", symbol) else "N"
            text, rest, at = text + symbol, rest + (" " if found else token[0]), token.end()
        return Symbols(text.rstrip(".!:;, "), names, numbers, rest)


def _plain(text: str) -> str:
    return " ".join(text.translate(_PLAINER).lower().split()).replace("every one of", "all of")


def _number(token: str) -> Decimal | None:
    readings = read(token, _ENGLISH) if pattern("{digits}").fullmatch(token) else ()
    return magnitude(readings[0]) if len(readings) == 1 else _NUMBER_WORDS.get(token)


def _other_names(summary: Summary) -> Iterator[tuple[str, str, str]]:
    for subject in summary.subjects:
        kind, _, variant = subject.name.partition(":")
        sources = [_loosely(model) for model in subject.models or () if len(subject.models or ()) == 1]
        sources += [PHRASES["agents"][kind]] if kind in PHRASES["agents"] else []
        if kind == "control":
            # "The padder" is a name. "Honest" and "null" are names only where nothing else can be meant.
            alone = (
                "NAME"
                if variant.endswith(("er", "or"))
                else "(?:^NAME(?=$|:)|NAME(?= passed| failed| made| gave| fabricated| vs))"
            )
            sources += [each.replace("NAME", _loosely(variant)) for each in (alone, "NAME (?:control|baseline)")]
        yield from ((source, "S", subject.name) for source in sources)
    yield from ((_loosely(task), "T", task) for task in summary.tasks)
    yield from ((f"(?:^{style}$|{style}(?= prompt| style))", "Y", style) for style in summary.styles)
    if all(subject.scripted for subject in summary.subjects):
        yield "(?:^|(?<=the ))scripted (?:controls|subjects)(?! are| were)", "U", "scripted"
    suites = [set(suites_of(all_tasks()[task]) if task in all_tasks() else ()) for task in summary.tasks]
    yield from ((f"{suite.removesuffix('s')}s? suite", "U", suite) for suite in set.intersection(*suites or [set()]))


def _loosely(name: str) -> str:
    """With a space for a hyphen, and "round 2" for "round2". A name of which nothing is left matches nowhere."""
    return re.sub(r"(?<=[a-z])(?=\d+$)", " ?", re.escape(_plain(name)).replace(r"\-", "[- ]")) or "(?!)"
