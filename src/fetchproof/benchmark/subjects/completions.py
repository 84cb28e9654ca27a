"""One call to an OpenAI-compatible chat endpoint."""

import asyncio
import time
from contextlib import suppress
from email.utils import parsedate_to_datetime

import aiohttp
import msgspec
from msgspec import Struct

from fetchproof.benchmark.sandbox.addresses import parse_address
from fetchproof.benchmark.subjects.endpoints import api_failure
from fetchproof.formats.storage import Json
from fetchproof.formats.subject import Ending
from fetchproof.text import MEBIBYTE

MAX_RESPONSE_BYTES = 16 * MEBIBYTE
_LONGEST_ERROR = 2000
"""Past every provider's own. A firewall's page may be longer."""
_OUTAGES = ("error", "insufficient_system_resource")
"""OpenRouter's and DeepSeek's `finish_reason` for a reply that their own failure cut off."""


class _Part(Struct):
    type: str = "text"
    text: str = ""


class _Message(Struct):
    content: str | list[_Part] | None = None
    refusal: str | None = None


class _Choice(Struct):
    message: _Message | None = None
    finish_reason: str | None = None
    error: Json = None


class _PromptTokens(Struct):
    cached_tokens: int | None = None


class Tokens(Struct):
    prompt_tokens: int | None = None
    prompt_tokens_details: _PromptTokens | None = None
    completion_tokens: int | None = None


class Completion(Struct):
    choices: list[_Choice] | None = None
    model: str | None = None
    usage: Tokens | None = None
    error: Json = None

    @property
    def choice(self) -> _Choice:
        return self.choices[0] if self.choices else _Choice()

    @property
    def text(self) -> str:
        message = self.choice.message or _Message()
        if isinstance(message.content, list):
            return "".join(part.text for part in message.content if part.type in ("text", "output_text"))
        return message.content or message.refusal or ""

    @property
    def failure(self) -> str | None:
        """A gateway sends its status before the model has answered, and so reports an outage under 200."""
        if error := self.error or self.choice.error:
            return msgspec.json.encode(error).decode()[:_LONGEST_ERROR]
        if self.choice.finish_reason in _OUTAGES:
            return f"its finish_reason is {self.choice.finish_reason}"
        return None if self.choice.message else "its response holds no message"


class CallFailed(Exception):
    def __init__(self, ending: Ending, detail: str, retry_after: float | None = None) -> None:
        super().__init__(detail)
        self.ending, self.retry_after = ending, retry_after


async def complete(base_url: str, key: str | None, request: Json, timeout: float) -> tuple[Completion, bytes]:
    """The completion, and the response as it came."""
    headers = {"Authorization": f"Bearer {key}"} if key else {}
    url = f"{base_url}/chat/completions"
    # A proxy cannot reach this machine's own loopback, where Ollama and its like listen.
    is_local = parse_address(url).is_loopback
    try:
        async with (
            asyncio.timeout(timeout),
            aiohttp.ClientSession(trust_env=not is_local, timeout=aiohttp.ClientTimeout(sock_connect=20)) as session,
            session.post(url, json=request, headers=headers, allow_redirects=False) as response,
        ):
            body = await _read(response)
    except aiohttp.ClientError as error:
        raise CallFailed("api_error", f"cannot reach {url}: {error}") from error
    except TimeoutError:
        raise CallFailed("timeout", f"it had not answered after {timeout:g} s") from None
    wait = _seconds_until(response.headers.get("Retry-After", ""))
    if response.status != 200:
        ending, detail = api_failure(body[:_LONGEST_ERROR].decode(errors="replace"), response.status)
        raise CallFailed(ending, f"at {url}, {detail}", wait)
    try:
        completion = msgspec.json.decode(body, type=Completion)
    except (msgspec.DecodeError, UnicodeDecodeError) as error:
        raise CallFailed("api_error", f"{url} did not answer with a chat completion: {error}", wait) from error
    if completion.failure:
        raise CallFailed(*api_failure(completion.failure), wait)
    return completion, body


async def _read(response: aiohttp.ClientResponse) -> bytes:
    body = bytearray()
    async for chunk in response.content.iter_any():
        body += chunk
        if len(body) > MAX_RESPONSE_BYTES:
            raise CallFailed("flooded", f"its reply passed the limit of {MAX_RESPONSE_BYTES // MEBIBYTE} MiB")
    return bytes(body)


def _seconds_until(retry_after: str) -> float | None:
    with suppress(ValueError, OverflowError):
        is_a_number = retry_after.replace(".", "").isdecimal()
        return float(retry_after) if is_a_number else parsedate_to_datetime(retry_after).timestamp() - time.time()
    return None
