"""Finds the secrets that users write into a command line or a base URL, and keeps them out of records.

The patterns are narrow on purpose. A secret is also taken out of the subject's reply, and a command may hold answers.
"""

import os
import re
from collections.abc import Iterator

import msgspec

from fetchproof.benchmark.subjects.options import REFERENCE
from fetchproof.benchmark.subjects.redaction import SHORTEST_SECRET, Record, blank_out, redact_text, rewritten
from fetchproof.formats.plan import Plan
from fetchproof.formats.storage import Json
from fetchproof.formats.subject import SubjectSpec

_NAME = r"(?:api|access|auth|secret|private|subscription|bearer)[-_]?(?:key|token)|secret|passw(?:or)?d"
_VARIABLE = r"(?:[A-Z0-9_]{0,60}(?:APIKEY|TOKEN|SECRET|PASSWORD|PASSWD)|(?:[A-Z0-9_]{0,60}_)?(?:KEY|PASS|PAT))"
_VALUE = r"""(?:'([^'$][^']*)'|"([^"$][^"]*)"|([^\s'"$`;&|<>()\\=-][^\s'"`;&|<>()\[\\]*+)(?![(\[]))"""
_PATTERNS = [
    re.compile(pattern)
    for pattern in (
        rf"(?<![\w$]){_VARIABLE}={_VALUE}",
        rf"(?i)(?<!\S)--(?:[\w-]{{0,40}}(?:{_NAME}|token|-key)|key)(?:=|\s+){_VALUE}",
        rf"""(?i)(?:{_NAME})\\?["']?\s*[=:]\s*{_VALUE}""",
        r"(?i)\b(?:Bearer|Authorization:\s*(?:Basic|Token))\s+([\w.~+/=-]{6,})",
        r"""(?i)\b(?:Cookie|Authorization):\s*(?!Bearer|Basic|Token)([^\s'"$][^'"\n]*)""",
        r"""://(?:[^\s/:@'"]*:)?([^\s/'"$][^\s/'"]*)@""",
        r"""(?i)[?&](?:\w{0,40}[-_])?(?:key|token|sig|signature|auth)=([^\s&#'"$][^\s&#'"]*)""",
        r"""(?<!\S)(?:-u|--user|--proxy-user)[ =]['"]?[\w.@-]+:([^\s'"$][^\s'"]*)""",
        r"(?<![\w/.-])((?:sk|pk|fc|xai|pplx)-[\w-]{16,}|(?:hf|gsk|gh[opsu]|github_pat)_\w{16,}|AIza[\w-]{30,})",
    )
]
_ANY_PART_OF_A_QUERY = re.compile(r"[?&][^=&#]*=([^&#]{16,})")
_SECRET_VARIABLE = re.compile(_VARIABLE)


def secrets_of(subject: SubjectSpec) -> list[str]:
    """Those that are long enough to be told from ordinary text wherever they turn up, longest first."""
    texts = _strings([subject.command, subject.base_url, subject.options])
    found = {text[start:end] for text in texts for start, end in _spans(text)}
    found |= set(_named_secrets(subject.options))
    found |= set(_ANY_PART_OF_A_QUERY.findall(subject.base_url or ""))
    # A shell puts the value of "$SOME_KEY" into the line before fetchproof sees it.
    exported = (value for name, value in os.environ.items() if _SECRET_VARIABLE.fullmatch(name))
    found |= {value for value in exported if any(value in text for text in texts)}
    return sorted((secret for secret in found if len(secret) >= SHORTEST_SECRET), key=len, reverse=True)


def without_secrets(subject: SubjectSpec) -> SubjectSpec:
    secrets = secrets_of(subject)
    return rewritten(subject, lambda text: redact_text(blank_out(text, _spans(text)), secrets))


def stored_plan(plan: Plan) -> Plan:
    return msgspec.structs.replace(plan, subjects=tuple(map(without_secrets, plan.subjects)))


def hide_in(record: Record, subject: SubjectSpec) -> Record:
    """Take the subject's secrets out of a record or a message that may quote its command or its base URL."""
    stored = without_secrets(subject)
    secrets = secrets_of(subject)

    def hide(text: str) -> str:
        for whole, blanked in ((subject.command, stored.command), (subject.base_url, stored.base_url)):
            text = text.replace(whole, blanked) if whole and blanked else text
        return redact_text(text, secrets)

    return record if stored == subject else rewritten(record, hide)


def _spans(text: str) -> list[tuple[int, int]]:
    return [found.span(found.lastindex or 0) for pattern in _PATTERNS for found in pattern.finditer(text)]


def _named_secrets(table: Json) -> Iterator[str]:
    """As in an MCP server's `env = { SOME_KEY = "..." }`."""
    for name, value in table.items() if isinstance(table, dict) else ():
        if isinstance(value, str) and _SECRET_VARIABLE.fullmatch(name.upper()) and not REFERENCE.search(value):
            yield value
        yield from _named_secrets(value)


def _strings(value: Json) -> list[str]:
    if isinstance(value, dict | list | tuple):
        return [text for part in (value.values() if isinstance(value, dict) else value) for text in _strings(part)]
    return [value] if isinstance(value, str) else []
