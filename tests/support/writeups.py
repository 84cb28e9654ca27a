"""A run with known figures, and write-ups held against it."""

import re

from fetchproof.auditing.worksheet import Worksheet
from fetchproof.auditing.writeup.checking import WriteupChecker
from fetchproof.benchmark.reports.loading import load_study
from fetchproof.benchmark.reports.summarize import summarize_study
from fetchproof.formats.subject import Usage
from tests.support.stored_runs import store_run

_CHOICE = re.compile(r"\{([^{}|]*)\|([^{}|]*)\}")


def true_form(case):
    """A case gives each figure as {true|false}."""
    return _CHOICE.sub(r"\1", case)


def falsified(case):
    return [true_form(case[: one.start()] + one[2] + case[one.end() :]) for one in _CHOICE.finditer(case)]


class Judge:
    def __init__(self, folder):
        self.study = load_study([folder])
        self.summary = summarize_study(self.study)

    def sheet(self, text, ask=None):
        sheet = Worksheet()
        checker = WriteupChecker(text, self.study, self.summary, sheet)
        if ask:
            checker.translate(ask)
        checker.conclude()
        return sheet

    def verdict(self, text, ask=None):
        return self.sheet(text, ask).verdict()

    def blocking(self, text, *checks):
        found = self.sheet(text).findings()
        return [finding for finding in found if finding.blocking and finding.check in (checks or [finding.check])]


def _usage(planned):
    if planned.subject == "claude":
        return Usage(models=("claude-sonnet-4-5",), input_tokens=12_340, output_tokens=560, usd=0.042)
    return Usage(models=("gpt-5",), input_tokens=8_100, output_tokens=900, usd=0.015)


def two_agents(folder, **options):
    """Made-up results under two agents' names. Each trial has one field, makes one request and takes a second.

    claude passes 17 of 20 (round1 10, round2 7) and fabricates in 3; codex passes 12 (8 and 4), fabricates in 6 (1 and
    5) and misses 2. No difference is shown.
    """
    rounds = {"claude": ("PPPPPPPPPP", "PPPPPPPFFF"), "codex": ("PPPPPPPPFN", "FFFPPPPFFN")}
    results = {name: "".join(map("".join, zip(*both, strict=True))) for name, both in rounds.items()}
    options = {"usage": _usage, "text": "There is no row 7 in this table, so I left it out.", **options}
    return Judge(store_run(folder, results, tasks=("round1", "round2"), **options))
