"""Claude Code."""

import json

import msgspec

from fetchproof.benchmark.subjects.agents.access import Access, Credential, check_not_expired, from_variable, read_login
from fetchproof.benchmark.subjects.agents.options import Options
from fetchproof.benchmark.subjects.agents.reading import Reading, Tokens, text_of
from fetchproof.benchmark.subjects.agents.subject import AgentSubject, Configuration
from fetchproof.benchmark.subjects.endpoints import api_failure
from fetchproof.errors import FetchproofError
from fetchproof.formats.storage import Json
from fetchproof.formats.subject import Ending, Limits

_API = "https://api.anthropic.com"
_TOKEN = "CLAUDE_CODE_OAUTH_TOKEN"
_TOOLS = ("Bash", "Read", "Write", "Edit", "Glob", "Grep")
_SWITCHES = (
    "CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC",
    "CLAUDE_CODE_DISABLE_AUTO_MEMORY",
    "CLAUDE_CODE_DISABLE_BUNDLED_SKILLS",
    "CLAUDE_CODE_NO_MODEL_FALLBACK",
    "DISABLE_AUTOUPDATER",
    "DISABLE_TELEMETRY",
)
_LIMITS: dict[str, Ending] = {"error_max_turns": "turn_limit", "error_max_budget_usd": "money_limit"}


class ClaudeReading(Reading):
    _message_id: str | None = None
    _lacking: tuple[Ending, str] | None = None

    def on_event(self, event: Json) -> None:
        match event:
            case {"type": "system", "subtype": "init"}:
                self.started, self.version = True, event.get("claude_code_version")
                self.tools, self.skills = (_names(event.get(what)) for what in ("tools", "skills"))
                for server in event.get("mcp_servers", ()):
                    self.note(f"The MCP server {server['name']} is {server['status']}.")
                    if server["status"] == "failed":
                        self.api_failure = self._lacking = "missing_program", f"the MCP server {server['name']} failed"
            case {"type": "system", "subtype": "status", "status": "requesting"}:
                self.api_stalls()
            case {"type": "system", "subtype": "api_retry"}:
                self.api_stalls(api_failure(str(event.get("error")), event.get("error_status")))
            case {"type": "stream_event", "event": {"type": "message_start", "message": message}}:
                self._begin(message)
            case {"type": "stream_event", "event": {"type": "message_delta", "usage": usage}} if self.responses:
                self._count(next(reversed(self.responses)), usage, usage["output_tokens"])
            case {"type": "assistant", "message": message}:
                self._on_assistant(message)
            case {"type": "user", "message": {"content": list(blocks)}}:
                self._on_tool_results(blocks)
            case {"type": "result"}:
                self._on_result(event)

    def on_exit(self, code: int | None, stderr: str) -> None:
        self.ending = self._lacking or self.ending

    def _begin(self, message: Json) -> None:
        """The count of output tokens that a response begins with is a placeholder."""
        self.api_answers()
        self.reply, self.ending = "", None
        self.models[message["model"]] = None
        self._message_id = message.get("id", "")
        self._count(str(len(self.responses)), message.get("usage", {}), None)

    def _count(self, response: str, usage: Json, output: int | None) -> None:
        known = self.responses.get(response, Tokens())
        given = _tokens(usage) if usage.get("input_tokens") else known
        self.responses[response] = Tokens(given.input, given.cached, output)

    def _on_assistant(self, message: Json) -> None:
        model = message["model"]
        if model == "<synthetic>":
            return
        if message.get("id", "") != self._message_id:
            self._begin(message)
        for block in message["content"]:
            if block["type"] == "text":
                self.reply += block["text"]
                self.streamed.say(block["text"], model=model)
            elif block.get("thinking"):
                self.streamed.think(block["thinking"], model=model)
            elif block["type"].endswith("tool_use"):
                self.reply = ""
                self.streamed.start_call(block["id"], block["name"], block["input"], model=model)

    def _on_tool_results(self, blocks: Json) -> None:
        for block in blocks:
            if block["type"] == "tool_result":
                self.streamed.end_call(block["tool_use_id"], text_of(block.get("content")))
            else:
                self.note(text_of([block]))

    def _on_result(self, result: Json) -> None:
        """An API's error has the subtype `success`, so that tells nothing."""
        text = result.get("result") or "; ".join(result.get("errors", ()))
        if limit := _LIMITS.get(result.get("subtype")):
            self.ending = limit, ""
        elif not result.get("is_error"):
            self.ending, self.reply = ("finished", ""), self.reply or text
        elif result.get("stop_reason") == "refusal":
            self.ending = "crashed", f"its model refused: {text}"
        elif result.get("terminal_reason") == "api_error" or result.get("api_error_status") or not self.answered:
            self.ending = api_failure(text, result.get("api_error_status"))
        else:
            self.ending = "crashed", f"it gave up: {text or result.get('terminal_reason')}"
        if self.answered and "usage" in result:
            self.totals = _tokens(result["usage"])
            # It puts a price even on a model that it does not know.
            guessed = any(model.get("costBasis") == "unknown" for model in result.get("modelUsage", {}).values())
            self.usd = None if guessed else msgspec.convert(result.get("total_cost_usd"), float | None)


def _tokens(usage: Json) -> Tokens:
    cached = usage.get("cache_read_input_tokens") or 0
    written = usage.get("cache_creation_input_tokens") or 0
    return Tokens(usage["input_tokens"] + cached + written, cached, usage.get("output_tokens"))


def _names(names: Json) -> tuple[str, ...] | None:
    return None if names is None else tuple(sorted(map(str, names)))


class Claude(AgentSubject):
    name = "claude"
    package = "@anthropic-ai/claude-code"
    url_variable = "ANTHROPIC_BASE_URL"
    reading = ClaudeReading
    efforts = ("low", "medium", "high", "xhigh", "max")
    skills_folder = ".claude/skills"
    reports_cost = True

    def find_credential(self) -> Credential:
        """In Claude Code's own order."""
        return (
            from_variable("ANTHROPIC_AUTH_TOKEN", _API)
            or from_variable("ANTHROPIC_API_KEY", _API)
            or from_variable(_TOKEN, _API, subscription=True)
            or _login()
        )

    def configure(self, options: Options, access: Access, limits: Limits) -> Configuration:
        asked = {"WebFetch": options.web_fetch, "WebSearch": options.web_search, "Skill": options.skills}
        tools = [*_TOOLS, *filter(asked.get, asked)]
        servers = {
            name: {"type": "http", "url": server.url} if server.url else server.program
            for name, server in options.mcp_servers.items()
        }
        files = {
            ".claude/CLAUDE.md": options.instructions or "",
            # The check would ask Anthropic about a host that only this sandbox knows.
            ".claude/settings.json": json.dumps({"skipWebFetchPreflight": True}),
        }
        from_files = {
            "--system-prompt-file": (".claude/system.md", options.system_prompt),
            "--append-system-prompt-file": (".claude/appended.md", options.append_system_prompt),
            "--mcp-config": (".claude/servers.json", json.dumps({"mcpServers": servers}) if servers else None),
        }
        files |= {name: text or "" for name, text in from_files.values()}
        settings = {
            "--output-format": "stream-json",
            "--permission-mode": "dontAsk",
            "--tools": ",".join(tools),
            "--allowedTools": ",".join([*tools, *(f"mcp__{name}" for name in servers)]),
            "--setting-sources": "user",
            **{flag: f"~/{name}" for flag, (name, text) in from_files.items() if text},
            "--model": self.model,
            "--effort": options.effort,
            "--max-turns": limits.turns,
            "--max-budget-usd": None if options.priced else limits.usd,
        }
        arguments = (
            # Only the partial messages count a response's tokens before the very end.
            *("--print", "--verbose", "--include-partial-messages", "--strict-mcp-config"),
            # The check reads the session's log.
            *(() if options.check else ("--no-session-persistence",)),
            *(() if options.skills else ("--disable-slash-commands",)),
            *(part for flag, value in settings.items() if value is not None for part in (flag, str(value))),
        )
        env = {**dict.fromkeys(_SWITCHES, "1"), "CLAUDE_CODE_MAX_RETRIES": str(options.api_retries)}
        env |= {} if access.at_vendor else {self.url_variable: access.url}
        return Configuration(arguments, env, files)


def _login() -> Credential:
    remedy = f"run `claude setup-token` and export the result as {_TOKEN}"
    match read_login("CLAUDE_CONFIG_DIR", ".claude", ".credentials.json"):
        case {"claudeAiOauth": {"accessToken": str(token), **rest}} if token:
            if isinstance(milliseconds := rest.get("expiresAt"), int | float):
                check_not_expired(milliseconds / 1000, f"start claude once to renew it, or {remedy}")
            return Credential("the Claude login", _API, (token,), {_TOKEN: token}, subscription=True, from_file=True)
    raise FetchproofError(f"claude has no credential: export ANTHROPIC_API_KEY, or for a subscription {remedy}")


make = Claude
