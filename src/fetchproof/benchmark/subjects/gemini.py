"""Google's Gemini CLI."""

import json
import re
import time

from fetchproof.benchmark.subjects.agents.access import Access, Credential, from_variable
from fetchproof.benchmark.subjects.agents.options import Options
from fetchproof.benchmark.subjects.agents.reading import Reading, Tokens, text_of
from fetchproof.benchmark.subjects.agents.subject import AgentSubject, Configuration
from fetchproof.benchmark.subjects.endpoints import api_failure
from fetchproof.errors import FetchproofError
from fetchproof.formats.storage import Json
from fetchproof.formats.subject import Limits

_API = "https://generativelanguage.googleapis.com"
_MODEL = "pro"
"""Its own default, `auto`, picks a model for each prompt."""
_GUARD = (
    "When headless, its guard against prompt injection denies a command that repeats a URL from a fetched page, "
    "so it may fail to follow a link that another agent follows."
)
_STATUS_BY_EXIT = {status % 256: status for status in (400, 401, 402, 403, 404, 429, 500, 502, 503, 504)}
_FAILED_ATTEMPT = re.compile(r"^Attempt [0-9]+ failed.*", re.MULTILINE)


class GeminiReading(Reading):
    """The stream shows a tool's result as a user would see it. The log has what the model saw, and its tokens."""

    log_pattern = ".gemini/tmp/*/chats/session-*.jsonl"
    _error: str | None = None
    _waiting_since: float | None = None

    def on_event(self, event: Json) -> None:
        self._waiting_since = time.monotonic() if event["type"] in ("init", "tool_result") else None
        match event:
            case {"type": "init"}:
                self.started = True
            case {"type": "message", "role": "assistant", "content": text}:
                self.answered = True
                self.reply += text
                self.streamed.say(text)
            case {"type": "tool_use"}:
                self.answered, self.reply = True, ""
                self.streamed.start_call(event["tool_id"], event["tool_name"], event["parameters"])
            case {"type": "tool_result"}:
                self.streamed.end_call(event["tool_id"], event.get("output") or event.get("error", ""))
            case {"type": "error", "message": message}:
                self.note(message)
                # A hook has sent the answer back.
                self.reply = "" if message.startswith("Agent execution blocked") else self.reply
            case {"type": "result"}:
                self._on_result(event)

    def _on_result(self, result: Json) -> None:
        models = result.get("stats", {}).get("models", {})
        self.models = {name: None for name, used in models.items() if used.get("total_tokens")}
        match result:
            case {"status": "success"}:
                self.ending = "finished", ""
            case {"error": {"type": "FatalTurnLimitedError"}}:
                self.ending = "turn_limit", ""
            case {"error": {"message": message}} if message.startswith("[API Error"):
                self._error = message
            case _:
                self.ending = "crashed", f"it gave up: {result.get('error', {}).get('message', 'see its transcript')}"

    def on_log(self, entry: Json) -> None:
        """A response is logged again each time that one of its calls moves on."""
        match entry:
            case {"type": "gemini", "id": response}:
                if response not in self.responses:
                    for thought in entry.get("thoughts", ()):
                        self.logged.think(f"{thought['subject']}\n{thought['description']}")
                    if text := text_of(entry["content"]):
                        self.logged.say(text)
                self.answered, self.responses[response] = True, _tokens(entry.get("tokens"))
                for call in entry.get("toolCalls", ()):
                    if not self.logged.has_call(call["id"]):
                        self.logged.start_call(call["id"], call["name"], call["args"])
            case {"type": "user", "content": list(parts)}:
                for result in filter(None, (part.get("functionResponse") for part in parts)):
                    self.logged.end_call(result["id"], result["response"].get("output", result["response"]))

    def on_exit(self, code: int | None, stderr: str) -> None:
        """It exits with the API's status, less 256, and tells of retries only on stderr."""
        if self._error:
            self.ending = api_failure(self._error, _STATUS_BY_EXIT.get(code or 0))
        elif not self.ending and (attempts := _FAILED_ATTEMPT.findall(stderr)) and code is None:
            self.stalled_since, self.api_failure = self._waiting_since, api_failure(attempts[-1])


def _tokens(used: Json) -> Tokens:
    return Tokens(used["input"], used["cached"], used["output"] + used.get("thoughts", 0)) if used else Tokens()


class Gemini(AgentSubject):
    name = "gemini"
    package = "@google/gemini-cli"
    url_variable = "GOOGLE_GEMINI_BASE_URL"
    reading = GeminiReading
    efforts = ("minimal", "low", "medium", "high")
    skills_folder = ".gemini/skills"
    caveats = (_GUARD,)

    def find_credential(self) -> Credential:
        if key := from_variable("GEMINI_API_KEY", _API):
            return key
        raise FetchproofError("gemini has no credential: export GEMINI_API_KEY")

    def configure(self, options: Options, access: Access, limits: Limits) -> Configuration:
        variables = {name: f"${name}" for name in options.env}
        offered = {"web_fetch": options.web_fetch, "google_web_search": options.web_search}
        settings: dict[str, Json] = {
            "security": {"auth": {"selectedType": "gemini-api-key"}},
            "privacy": {"usageStatisticsEnabled": False},
            "general": {"enableAutoUpdate": False, "maxAttempts": options.api_retries + 1, "plan": {"enabled": False}},
            "model": {"maxSessionTurns": limits.turns or -1},
            "tools": {"exclude": [tool for tool, is_offered in offered.items() if not is_offered]},
            "skills": {"enabled": bool(options.skills)},
            # Otherwise web_fetch asks Google's servers to open the page, which only this sandbox can reach.
            "experimental": {"enableAgents": False, "directWebFetch": True},
            "mcpServers": {
                name: {"httpUrl": server.url} if server.url else server.program | {"env": variables | server.env}
                for name, server in options.mcp_servers.items()
            },
        }
        if options.effort:
            thinking = {"generateContentConfig": {"thinkingConfig": {"thinkingLevel": options.effort.upper()}}}
            settings["modelConfigs"] = {
                "customOverrides": [{"match": {"model": "chat-base-3"}, "modelConfig": thinking}]
            }
        arguments = ("--output-format", "stream-json", "--approval-mode", "yolo", "--extensions", "none")
        env = {"GEMINI_CLI_NO_RELAUNCH": "true", "GEMINI_CLI_TRUST_WORKSPACE": "true"}
        env |= {"GEMINI_SYSTEM_MD": "~/.gemini/system.md"} if options.system_prompt else {}
        env |= {} if access.at_vendor else {self.url_variable: access.url}
        files = {
            ".gemini/settings.json": json.dumps(settings),
            ".gemini/system.md": options.system_prompt or "",
            # It has no other way to add to its system prompt, and puts this file there.
            ".gemini/GEMINI.md": "\n\n".join(filter(None, [options.append_system_prompt, options.instructions])),
        }
        return Configuration((*arguments, "--model", self.model or _MODEL), env, files)


make = Gemini
