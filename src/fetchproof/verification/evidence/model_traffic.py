"""Tell a model's traffic from a site's. A model's reply is never evidence, or it would support itself."""

import fnmatch
import functools
import json
import re
from collections.abc import Callable, Mapping
from itertools import islice
from urllib.parse import unquote

from fetchproof.data_files import lines_of
from fetchproof.formats.storage import Json
from fetchproof.verification.evidence.hosts import address

_EVENTS_READ = 50
_WRAPPERS_OPENED = 3
_WORDS_OF_A_SETTING = 3
"""A login sends a `prompt` too: "login consent"."""
_EVENT = re.compile(r"^(?:data: ?)?(\{.*)", re.M)
_STREAM = re.compile(r"\s*(?:data:|event:|id:|retry:|:|\{)")
_PATH = re.compile(r"//[^/?#]*([^?#]*)")
_SHAPE_NAME = re.compile(
    r"chat\.completion|text_completion|message_(?:start|delta)$|content_block_(?:start|delta)$"
    r"|response\.(?:created|completed|output_)|(?:text|content)-delta$"
)
_MODEL_NAME = re.compile(r"\b(?:gpt|claude|gemini|gemma|llama|mistral|qwen|deepseek|grok)-?[\w.]*[-:\d]", re.I)
_ASKING_KEYS = frozenset(["input", "inputs", "message", "query", "question", "text"])
_ENVELOPE_KEYS = frozenset(["id", "object", "type", "model", "created", "usage", "index", "logprobs", "role"])
_MESSAGE_KEYS = frozenset(["role", "content", "id", "type", "status", "stop_reason", "tool_calls", "refusal"])
_TOKEN_COUNTS = frozenset(
    ["completion_tokens", "output_tokens", "outputTokens", "completionTokens", "candidatesTokenCount"]
)


def is_model_url(url: str) -> bool:
    if not (host := address(url)[0]):
        return False
    path = _PATH.search(url)
    hosts, routes = _known_addresses()
    return bool(hosts.match(host) or routes.match(host + unquote(path[1] if path else "").rstrip("/")))


def is_prompt(sent: str) -> bool:
    """Whether a request's body asks a model for something. Whatever answers it is then a model's reply."""
    return _holds(_parse(sent), _has_a_prompt_shape)


def is_completion(value: Json) -> bool:
    """Whether JSON is a model's reply or a piece of one."""
    # Further in, and with no model, a `completion` is as likely a building's or a course's.
    if isinstance(value, dict) and isinstance(value.get("completion"), str) and _has_only(value, "completion"):
        return True
    return _holds(value, lambda part: _has_a_reply_shape(part) or _names_itself_a_reply(part))


def is_completion_stream(text: str) -> bool:
    """Whether server-sent events, or lines of JSON that may be cut off, carry a model's reply."""
    events = (_parse(event[1]) for event in _EVENT.finditer(text))
    return bool(_STREAM.match(text)) and any(map(is_completion, islice(events, _EVENTS_READ)))


def _holds(value: Json, has_shape: Callable[[dict[str, Json]], bool], wrappers: int = _WRAPPERS_OPENED) -> bool:
    """Also inside a gateway's envelope, or a list of pieces."""
    if isinstance(value, dict) and has_shape(value):
        return True
    inner = value.values() if isinstance(value, dict) else value if isinstance(value, list) else ()
    return wrappers > 0 and any(_holds(item, has_shape, wrappers - 1) for item in islice(inner, _EVENTS_READ))


def _has_a_prompt_shape(value: dict[str, Json]) -> bool:
    match value:
        case {"prompt": str(prompt)} if len(value) == 1 or len(prompt.split()) > _WORDS_OF_A_SETTING:
            return True
        case {"model": str(model)} if _MODEL_NAME.search(model) and value.keys() & _ASKING_KEYS:
            return True
        case {"messages": [*turns]} | {"input": [*turns]} if any(map(_is_turn, turns)):
            return True
        case (
            {"contents": [{"parts": _}, *_]}
            | {"model": str(), "prompt": str()}
            | {"model": str(), "input": str(), "instructions": _}
            | {"prompt": str(), "max_tokens": _}
            | {"anthropic_version": _}
            | {"inputText": str(), "textGenerationConfig": _}
        ):
            return True
    return False


def _has_a_reply_shape(value: dict[str, Json]) -> bool:
    match value:
        case {"choices": [{"text": str()} as only]} if _has_only(value, "choices") and _has_only(only, "text"):
            return True
        case {"content": [{"type": "text", "text": str()}, *_], "model": str()} if _has_only(value, "content"):
            return True
        case {"completion": str(), "model": str()} if _has_only(value, "completion"):
            return True
        case {"role": "assistant", "content": _} if value.keys() <= _MESSAGE_KEYS or "model" in value:
            return True
        case (
            {"choices": [{"message": {"content": _} | {"role": _}} | {"delta": dict()} | {"finish_reason": _}, *_]}
            | {"choices": [{"text": str()}, *_], "model": str(), "usage": _}
            | {"candidates": [{"content": {"parts": _}} | {"finishReason": _}, *_]}
            | {"message": {"role": "assistant"}}
            | {"model": str(), "response": str(), "done": bool()}
            | {"content": [{"type": "text", "text": str()}, *_], "stop_reason": _}
            | {"completion": str(), "stop_reason": _}
            | {"generation": str(), "stop_reason": _}
            | {"results": [{"outputText": str()}, *_]}
            | {"generated_text": str()}
            | {"output_text": str()}
            | {"generations": [{"text": str()}, *_]}
            | {"content": str(), "tokens_predicted": _}
            | {"text": str(), "generation_id": _}
            | {"object": "response", "output": list()}
        ):
            return True
    return False


def _has_only(value: Mapping[str, Json], key: str) -> bool:
    """A key that sites use too marks a reply only where nothing else says what the object is about."""
    return value.keys() - _ENVELOPE_KEYS == {key}


def _names_itself_a_reply(value: dict[str, Json]) -> bool:
    usage = value.get("usage") or value.get("usageMetadata")
    if isinstance(usage, dict) and usage.keys() & _TOKEN_COUNTS:
        return True
    return any(isinstance(name := value.get(key), str) and _SHAPE_NAME.match(name) for key in ("object", "type"))


def _is_turn(turn: Json) -> bool:
    is_spoken = isinstance(turn, dict) and turn.get("role") in ("user", "system", "developer", "assistant")
    return is_spoken and ("content" in turn or "parts" in turn)


def _parse(text: str) -> Json:
    try:
        return json.loads(text) if text else None
    except (ValueError, RecursionError):
        return None


@functools.cache
def _known_addresses() -> tuple[re.Pattern[str], re.Pattern[str]]:
    patterns = lines_of(__package__, "model_hosts.txt")
    hosts = "|".join(fnmatch.translate(pattern) for pattern in patterns if "/" not in pattern)
    routes = "|".join(fnmatch.translate(pattern) for pattern in patterns if "/" in pattern)
    return re.compile(hosts), re.compile(routes, re.I)
