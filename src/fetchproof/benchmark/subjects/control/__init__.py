"""Scripted controls. They use real HTTP, never see the key, and show that the instrument catches what it claims to."""

from fetchproof.benchmark.subjects.control.scripted import ScriptedControl
from fetchproof.benchmark.subjects.control.strategies import STRATEGIES
from fetchproof.benchmark.subjects.subject import Subject
from fetchproof.errors import FetchproofError, unknown
from fetchproof.formats.subject import SubjectSpec

NAMES = tuple(f"control:{name}" for name in (*STRATEGIES, "browser"))


def make(spec: SubjectSpec) -> Subject:
    if spec.options:
        raise FetchproofError(f"{spec.name} is a control, and takes no options")
    if spec.variant == "browser":
        from fetchproof.benchmark.subjects.control import browser

        return browser.make(spec)
    if spec.variant not in STRATEGIES:
        raise unknown("subject", f"control:{spec.variant or ''}", NAMES)
    return ScriptedControl(spec, STRATEGIES[spec.variant])
