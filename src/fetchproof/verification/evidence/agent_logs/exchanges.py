"""An agent's log as exchanges, like those of a capture."""

import re
from collections.abc import Iterator

from fetchproof.verification.evidence.agent_logs.log import Log
from fetchproof.verification.evidence.agent_logs.origins import NETWORK_CODE, VARIABLE
from fetchproof.verification.evidence.agent_logs.provenance import Output, Provenance
from fetchproof.verification.evidence.exchange import Exchange, LeftOut

_SCRIPTS = "the output of scripts, which is no evidence for itself (record their traffic with `guard` or `install`)"
_UNSEEN = "pages whose own text is not in the agent's log"
_NO_PAGE = "agents' logs in which no tool brought anything from the web"
# What the agents put around a tool's output.
_WRAPPING = re.compile(
    r"\A(?:(?:Chunk ID|Wall time|Process (?:exited|running)|Original token|Exit code|Total output lines)[^\n]*\n)+"
    r"(?:Output:\n)?(?:Warning: truncated output[^\n]*\nTotal output lines: \d+\n+)?"
    r"|\A(?:(?:<persisted-output>\n)?Output too large[^\n]*\n+(?:Preview \([^\n]*\n)?)?"
    r"(?:<untrusted_context[^>]*>\n(?:Output: )?|Output: )?"
    r"|(?:\n(?:Exit Code|Process Group PGID): \d+)*\n</(?:untrusted_context|persisted-output)>[^<]*\Z"
    r"|(?:\n(?:Exit Code|Process Group PGID): \d+)+\Z|\n*<system-reminder>[^<]*</system-reminder>\s*\Z"
    r"|\A\(Bash completed with no output\)|\A *% Total[^\n]*\n[^\n]*Speed\n(?:[\r\n]? *\d+ [\d .:kM-]{60,})*"
)
_GAP = re.compile(r"\n?(?:\.\.\.|…) ?\[?[^\n.…]{0,40}(?:truncated|TRUNCATED)[^\n.…]{0,40}(?:\.\.\.|…)\]?\n?|\n\.\.\.\Z")
_NEXT_PAGE = re.compile(
    r"(?<=</html>)\s*(?=<!doctype|<html)|(?<=.)(?=HTTP/[\d.]+ \d{3}\b[^\n]*\n[\w-]+: )", re.I | re.S
)
_HEAD = re.compile(r"\s*HTTP(?:/[\d.]+)? (\d{3})\b[^\n]*\n(?:[\w-]+: [^\n]*\n)*\s*")
_LONGEST_TEMPLATE = 500
"""Longer text is a file's content, in which `$` and `%` are themselves."""


def exchanges_of(log: Log, name: str) -> Iterator[Exchange | LeftOut]:
    provenance = Provenance(log.calls)
    pages = {(page.url, page.body, page.sent): page for output in provenance.outputs for page in _pages_of(output)}
    yield from pages.values()
    yield from (LeftOut(_SCRIPTS, name) for code in provenance.scripts if NETWORK_CODE.search(code))
    yield from (LeftOut(_UNSEEN, url) for url in dict.fromkeys(provenance.unseen + provenance.unrecordable))
    if not pages:
        yield LeftOut(_NO_PAGE, name)


def _pages_of(output: Output) -> Iterator[Exchange]:
    """Without anything that the agent wrote itself."""
    origin, text = output.origin, _plain(output.text)
    for typed in sorted(origin.typed, key=len, reverse=True):
        text = re.sub(_template(typed), "\0" if typed.endswith("\n") else " ", text)
    pages = list(_split(text))
    urls = origin.urls if len(origin.urls) == len(pages) else origin.urls[:1] * len(pages)
    for url, (status, body) in zip(urls, pages, strict=True):
        yield Exchange(url=url, body=body, status=status, sent=origin.sent, second_hand=output.second_hand)


def _plain(output: str) -> str:
    """Where an agent cut the middle out, the words at the cut go too: the rest of 19.99 must not support 19.9."""
    pieces = _GAP.split(_WRAPPING.sub("", output.replace("\0", "")))
    for index in range(len(pieces) - 1):
        pieces[index] = pieces[index][:-80] + re.sub(r'[^\s<>"]*\Z', "", pieces[index][-80:])
        pieces[index + 1] = re.sub(r'\A[^\s<>"]*', "", pieces[index + 1])
    return "\n".join(pieces)


def _template(typed: str) -> str:
    """What the typed text looks like once it is printed."""
    fixed = VARIABLE.split(typed) if len(typed) <= _LONGEST_TEMPLATE else [typed]
    spelt = [r"\s*".join(map(re.escape, re.split(r"(?:\s|\\[nt])+", part.strip()))) for part in fixed]
    printed = r"[^\n<>{}]{0,200}?".join(spelt)
    end = r"(?=[ \t\r]*(?:\n|\0|\Z))" if typed.endswith("\n") else r"(?!\w)"
    return rf"(?:(?<!\w)|(?=\W))(?:{re.escape(typed.strip())}|{printed}){end}"


def _split(output: str) -> Iterator[tuple[int | None, str]]:
    """One command may print several pages, with or without their HTTP heads."""
    for text in (page for piece in output.split("\0") for page in _NEXT_PAGE.split(piece)):
        head = _HEAD.match(text)
        if (body := text[head.end() :] if head else text).strip():
            yield int(head[1]) if head else None, body
