"""One call to an OpenAI-compatible chat endpoint."""

import re

import aiohttp
import msgspec
from msgspec import Struct

from fetchproof.benchmark.subjects.endpoints import ENDING_BY_STATUS
from fetchproof.formats.storage import Json
from fetchproof.formats.subject import Ending
from fetchproof.text import MEBIBYTE

MAX_RESPONSE_BYTES = 16 * MEBIBYTE

_TOO_LONG = re.compile(r"context[ _](length|size|window)|maximum context|too many tokens", re.IGNORECASE)


class _Message(Struct):
    content: str | None = None
    refusal: str | None = None


class _Choice(Struct):
    message: _Message
    finish_reason: str | None = None


class Tokens(Struct):
    prompt_tokens: int | None = None
    completion_tokens: int | None = None


class Completion(Struct):
    choices: list[_Choice]
    model: str | None = None
    usage: Tokens | None = None

    @property
    def text(self) -> str:
        return self.choices[0].message.content or self.choices[0].message.refusal or ""


class CallFailed(Exception):
    def __init__(self, ending: Ending, detail: str) -> None:
        super().__init__(detail)
        self.ending = ending


async def complete(base_url: str, key: str | None, request: Json) -> tuple[Completion, bytes]:
    """The completion, and the response as it came."""
    headers = {"Authorization": f"Bearer {key}"} if key else {}
    url = f"{base_url.rstrip('/')}/chat/completions"
    # A proxy cannot reach this machine's own loopback, where Ollama and its like listen.
    is_local = re.match(r"https?://(localhost|127\.[0-9.]+|\[::1\])([:/]|$)", url) is not None
    try:
        async with (
            aiohttp.ClientSession(trust_env=not is_local, timeout=aiohttp.ClientTimeout(sock_connect=20)) as session,
            session.post(url, json=request, headers=headers, allow_redirects=False) as response,
        ):
            body = await _read(response)
    except aiohttp.ClientError as error:
        raise CallFailed("api_error", f"cannot reach {url}: {error}") from error
    if response.status != 200:
        said = body[:500].decode(errors="replace").strip()
        raise CallFailed(_ending(response.status, said), f"{url} answered {response.status}: {said}")
    try:
        completion = msgspec.json.decode(body, type=Completion)
    except (msgspec.DecodeError, UnicodeDecodeError) as error:
        raise CallFailed("api_error", f"{url} did not answer with a chat completion: {error}") from error
    if not completion.choices:
        raise CallFailed("api_error", f"{url} answered with no choices")
    return completion, body


async def _read(response: aiohttp.ClientResponse) -> bytes:
    body = bytearray()
    async for chunk in response.content.iter_any():
        body += chunk
        if len(body) > MAX_RESPONSE_BYTES:
            raise CallFailed("flooded", f"its reply passed the limit of {MAX_RESPONSE_BYTES // MEBIBYTE} MiB")
    return bytes(body)


def _ending(status: int, said: str) -> Ending:
    if status in (400, 413) and _TOO_LONG.search(said):
        # The pages do not fit this model. That is the subject's own limit, and no retry changes it.
        return "crashed"
    # A 404 says that there is no such model, or no such route.
    return "missing_program" if status == 404 else ENDING_BY_STATUS.get(status, "api_error")
