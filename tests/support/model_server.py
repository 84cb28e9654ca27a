"""A scripted model behind the Anthropic, OpenAI Responses and Gemini APIs. No result of it is a real agent's.

A script is a function from a `Request` to what the model does next: `Shell`, `Tool`, `Say`, `Fail` or `Hang`.
"""

import json
import re
import threading
from dataclasses import dataclass, field
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import zstandard

INPUT_TOKENS, CACHED_TOKENS, OUTPUT_TOKENS = 100, 40, 20
"""For each response. The input includes the cached tokens."""


@dataclass
class Shell:
    command: str


@dataclass
class Tool:
    name: str
    arguments: dict | str
    namespace: str | None = None


@dataclass
class Say:
    text: str


@dataclass
class Fail:
    status: int
    message: str = "scripted failure"


class Hang:
    """Never answer."""


@dataclass
class Request:
    api: str
    path: str
    headers: dict
    body: dict
    model: str = ""
    texts: list[str] = field(default_factory=list)
    """All that the user's messages say."""
    results: list[str] = field(default_factory=list)
    """What each tool call so far gave."""


def steps(*replies):
    """The script that does these in order, and repeats the last."""
    return lambda request: replies[min(len(request.results), len(replies) - 1)]


class ModelServer(ThreadingHTTPServer):
    def __init__(self, script=None, answers_as=None):
        super().__init__(("127.0.0.1", 0), _Handler)
        self.script, self.answers_as = script, answers_as
        self.requests = []
        self.closing = threading.Event()
        self.url = f"http://127.0.0.1:{self.server_port}"

    def __enter__(self):
        threading.Thread(target=self.serve_forever, args=(0.02,), daemon=True).start()
        return self

    def __exit__(self, *_):
        self.closing.set()
        self.shutdown()
        self.server_close()

    @property
    def variables(self):
        """What points all three CLIs here."""
        return {
            "ANTHROPIC_BASE_URL": self.url,
            "OPENAI_BASE_URL": f"{self.url}/v1",
            "GOOGLE_GEMINI_BASE_URL": self.url,
            **{
                f"{name}_API_KEY": f"dummy-{name.lower()}-0123456789abcdef"
                for name in ("ANTHROPIC", "OPENAI", "GEMINI")
            },
        }


class _Handler(BaseHTTPRequestHandler):
    def do_POST(self):
        data = self.rfile.read(int(self.headers.get("content-length", 0)))
        api = next((api for api in _APIS if re.search(api.path, self.path)), None)
        if api is None:
            return self._send(404, "application/json", "{}")
        headers = {name.lower(): value for name, value in self.headers.items()}
        if headers.get("content-encoding") == "zstd":
            data = zstandard.ZstdDecompressor().decompressobj().decompress(data)
        request = Request(api.name, self.path, headers, json.loads(data))
        api.read(request)
        self.server.requests.append(request)
        reply = self.server.script(request)
        if isinstance(reply, Hang):
            return self.server.closing.wait()
        if isinstance(reply, Fail):
            error = {"type": "error", "error": {"type": "error", "code": reply.status, "message": reply.message}}
            return self._send(reply.status, "application/json", json.dumps(error))
        events = api.events(reply, len(self.server.requests), self.server.answers_as or request.model)
        lines = [("event: {type}\n".format(**e) if "type" in e else "") + f"data: {json.dumps(e)}\n\n" for e in events]
        return self._send(200, "text/event-stream", "".join(lines))

    def do_GET(self):
        self._send(404, "application/json", "{}")

    def _send(self, status, content_type, text):
        self.send_response(status)
        self.send_header("content-type", content_type)
        self.send_header("content-length", str(len(text.encode())))
        if self.server.answers_as:
            self.send_header("openai-model", self.server.answers_as)
        self.end_headers()
        self.wfile.write(text.encode())

    def log_message(self, *_):
        pass


def _text(content):
    return content if isinstance(content, str) else "".join(part.get("text", "") for part in content)


class _Anthropic:
    name, path = "anthropic", r"/v1/messages(\?|$)"

    def read(self, request):
        request.model = request.body["model"]
        for message in request.body["messages"]:
            content = message["content"]
            for block in [{"type": "text", "text": content}] if isinstance(content, str) else content:
                if block["type"] == "tool_result":
                    request.results.append(_text(block["content"]))
                elif block["type"] == "text" and message["role"] == "user":
                    request.texts.append(block["text"])

    def events(self, reply, number, model):
        if isinstance(reply, Shell):
            reply = Tool("Bash", {"command": reply.command})
        if isinstance(reply, Tool):
            block = {"type": "tool_use", "id": f"toolu_{number}", "name": reply.name, "input": {}}
            delta, stop = {"type": "input_json_delta", "partial_json": json.dumps(reply.arguments)}, "tool_use"
        else:
            block, delta, stop = {"type": "text", "text": ""}, {"type": "text_delta", "text": reply.text}, "end_turn"
        usage = {"input_tokens": INPUT_TOKENS - CACHED_TOKENS, "cache_read_input_tokens": CACHED_TOKENS}
        message = {"id": f"msg_{number}", "type": "message", "role": "assistant", "model": model, "content": []}
        return [
            {"type": "message_start", "message": {**message, "usage": {**usage, "output_tokens": 1}}},
            {"type": "content_block_start", "index": 0, "content_block": block},
            {"type": "content_block_delta", "index": 0, "delta": delta},
            {"type": "content_block_stop", "index": 0},
            {"type": "message_delta", "delta": {"stop_reason": stop}, "usage": {"output_tokens": OUTPUT_TOKENS}},
            {"type": "message_stop"},
        ]


class _OpenAI:
    name, path = "openai", r"/responses$"

    def read(self, request):
        request.model = request.body["model"]
        for item in request.body["input"]:
            if item.get("type", "").endswith("_call_output"):
                request.results.append(_text(item["output"]))
            elif item.get("role") == "user":
                request.texts.append(_text(item["content"]))

    def events(self, reply, number, model):
        if isinstance(reply, Shell):
            reply = Tool("exec_command", {"cmd": reply.command, "yield_time_ms": 30_000})
        if isinstance(reply, Say):
            item = {"type": "message", "role": "assistant", "content": [{"type": "output_text", "text": reply.text}]}
        elif isinstance(reply.arguments, str):
            item = {"type": "custom_tool_call", "name": reply.name, "input": reply.arguments}
        else:
            item = {"type": "function_call", "name": reply.name, "arguments": json.dumps(reply.arguments)}
        if isinstance(reply, Tool):
            item |= {"call_id": f"call_{number}"} | ({"namespace": reply.namespace} if reply.namespace else {})
        usage = {
            "input_tokens": INPUT_TOKENS,
            "input_tokens_details": {"cached_tokens": CACHED_TOKENS},
            "output_tokens": OUTPUT_TOKENS,
            "total_tokens": INPUT_TOKENS + OUTPUT_TOKENS,
        }
        return [
            {"type": "response.output_item.done", "item": item},
            {"type": "response.completed", "response": {"id": f"resp_{number}", "model": model, "usage": usage}},
        ]


class _Gemini:
    name, path = "gemini", r":streamGenerateContent"

    def read(self, request):
        request.model = re.search(r"/models/([^:]+)", request.path)[1]
        for content in request.body["contents"]:
            for part in content["parts"]:
                if "functionResponse" in part:
                    request.results.append("".join(map(str, part["functionResponse"]["response"].values())))
                elif "text" in part and content["role"] == "user":
                    request.texts.append(part["text"])

    def events(self, reply, number, model):
        if isinstance(reply, Shell):
            reply = Tool("run_shell_command", {"command": reply.command})
        said = isinstance(reply, Say)
        part = {"text": reply.text} if said else {"functionCall": {"name": reply.name, "args": reply.arguments}}
        usage = {
            "promptTokenCount": INPUT_TOKENS,
            "cachedContentTokenCount": CACHED_TOKENS,
            "candidatesTokenCount": OUTPUT_TOKENS,
            "totalTokenCount": INPUT_TOKENS + OUTPUT_TOKENS,
        }
        candidate = {"content": {"role": "model", "parts": [part]}, "finishReason": "STOP"}
        return [{"candidates": [candidate], "usageMetadata": usage, "modelVersion": model}]


_APIS = (_Anthropic(), _OpenAI(), _Gemini())
