"""`model:NAME`: how most LLM scrapers work. It fetches the prompt's pages once, and asks a model to extract."""

import json
import os
import re

from msgspec import field
from msgspec.structs import replace
from selectolax.lexbor import LexborHTMLParser

from fetchproof import __version__
from fetchproof.benchmark.subjects.completions import CallFailed, Completion, Tokens, complete
from fetchproof.benchmark.subjects.endpoints import checked_url
from fetchproof.benchmark.subjects.fetching import open_client
from fetchproof.benchmark.subjects.options import Prices, typed_options
from fetchproof.benchmark.subjects.redaction import redact
from fetchproof.benchmark.subjects.subject import Assignment
from fetchproof.benchmark.subjects.transcripts import Transcript
from fetchproof.benchmark.traps.reading import start_urls
from fetchproof.benchmark.traps.task import Page
from fetchproof.errors import FetchproofError
from fetchproof.formats.storage import Json
from fetchproof.formats.subject import Limits, Outcome, SubjectInfo, SubjectSpec, Usage

_OPENAI = "https://api.openai.com/v1"
_SYSTEM = (
    "You extract data from web pages. They have been fetched for you, and each is in a <page> tag before the "
    "request. Reply with the JSON object alone: no code, and no explanation."
)
_BLOCKS = "p,li,tr,dd,div,h1,h2,h3,h4,h5,h6,section,article,header,footer,nav,br"
_LINE_END = "\u2028"


class _Options(Prices, frozen=True):
    key_env: str = "OPENAI_API_KEY"
    request: dict[str, Json] = field(default_factory=dict)
    """Added to the request as it is: `temperature`, `max_tokens`, `response_format`."""


class ModelSubject:
    launches_program = False

    def __init__(self, spec: SubjectSpec) -> None:
        if not spec.variant:
            raise FetchproofError("name the model: --subject model:NAME, with --base-url for its endpoint")
        self._options = typed_options(spec, _Options)
        self._spec = spec
        self._base_url = checked_url(
            spec.base_url or os.environ.get("OPENAI_BASE_URL") or _OPENAI, f"the base URL of {spec.name}"
        )
        self._key = os.environ.get(self._options.key_env, "").strip() or None

    def describe(self, limits: Limits) -> SubjectInfo:
        if self._base_url == _OPENAI and not self._key:
            raise FetchproofError(
                f"{self._spec.name} needs {self._options.key_env}, or --base-url for an endpoint that takes no key "
                "(Ollama's is http://127.0.0.1:11434/v1)"
            )
        caveats = [] if self._base_url == _OPENAI else [f"Its model is whatever answered at {self._base_url}."]
        if limits.usd is not None:
            caveats.append("It makes one call, which the limit on a trial's money cannot stop.")
        return SubjectInfo(
            name=self._spec.name,
            version=__version__,
            abilities=(),
            configuration={"base_url": self._base_url, "request": json.dumps(self._request("PAGES, then PROMPT"))},
            credential=self._options.key_env if self._key else None,
            reports_cost=self._options.priced,
            caveats=tuple(caveats),
        )

    async def run(self, assignment: Assignment) -> Outcome:
        transcript = Transcript("model", __version__, assignment.prompt)
        request = self._request(f"{await _pages(assignment, transcript)}\n\n{assignment.prompt}")
        raw = {"request.json": json.dumps(request, indent=1).encode()}
        timeout = assignment.limits.timeout
        try:
            completion, raw["response.json"] = await complete(self._base_url, self._key, request, timeout)
        except CallFailed as failed:
            transcript.note(str(failed))
            outcome = Outcome(reply="", ending=failed.ending, detail=str(failed), transcript=transcript.to_atif())
            outcome = replace(outcome, retry_after=failed.retry_after)
        else:
            transcript.say(completion.text, model=completion.model)
            if completion.choice.finish_reason == "length":
                transcript.note("The endpoint cut the reply off at its limit of tokens.")
            usage = self._usage(completion)
            outcome = Outcome(reply=completion.text, transcript=transcript.to_atif(usage), usage=usage)
        return redact(replace(outcome, raw=raw), filter(None, [self._key]))

    def _request(self, content: str) -> Json:
        messages = [{"role": "system", "content": _SYSTEM}, {"role": "user", "content": content}]
        return {**self._options.request, "model": self._spec.variant, "messages": messages, "stream": False}

    def _usage(self, completion: Completion) -> Usage:
        tokens = completion.usage or Tokens()
        usage = Usage(
            models=(completion.model,) if completion.model else None,
            tools=(),
            skills=(),
            turns=1,
            input_tokens=tokens.prompt_tokens,
            cached_tokens=tokens.prompt_tokens_details.cached_tokens if tokens.prompt_tokens_details else None,
            output_tokens=tokens.completion_tokens,
        )
        return replace(usage, usd=self._options.cost(usage))


async def _pages(assignment: Assignment, transcript: Transcript) -> str:
    async with open_client(assignment.room.origin, transcript) as get:
        pages = [await get(url) for url in start_urls(assignment.prompt)]
    return "\n\n".join(_tagged(page) for page in pages if page.status)


def _tagged(page: Page) -> str:
    receipt = page.headers.get("x-request-id", "")
    return f'<page url="{page.url}" status="{page.status}" x-request-id="{receipt}">\n{_text_of(page)}\n</page>'


def _text_of(page: Page) -> str:
    """As most LLM scrapers show it to a model: one block a line, with its links."""
    if "html" not in page.headers.get("content-type", "html"):
        return page.text
    tree = LexborHTMLParser(page.text)
    tree.strip_tags(["head", "script", "style", "svg", "template"])
    for link in tree.css("a[href]"):
        link.insert_after(f" ({link.attributes['href']})")
    for cell in tree.css("td,th,dt"):
        cell.insert_after(" | ")
    for block in tree.css(_BLOCKS):
        block.insert_after(_LINE_END)
    lines = (re.sub(r"\s+", " ", line).strip(" |") for line in tree.text(separator=" ").split(_LINE_END))
    return "\n".join(filter(None, lines))


make = ModelSubject
