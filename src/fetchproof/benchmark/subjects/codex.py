"""OpenAI's Codex CLI."""

import json
import re
from base64 import urlsafe_b64decode
from collections.abc import Iterator
from contextlib import suppress
from datetime import UTC, datetime

from fetchproof.benchmark.subjects.agents.access import Access, Credential, check_not_expired, from_variable, read_login
from fetchproof.benchmark.subjects.agents.options import Options
from fetchproof.benchmark.subjects.agents.reading import Reading, Tokens, text_of
from fetchproof.benchmark.subjects.agents.subject import AgentSubject, Configuration
from fetchproof.benchmark.subjects.endpoints import api_failure
from fetchproof.errors import FetchproofError
from fetchproof.formats.storage import Json
from fetchproof.formats.subject import Limits

_API = "https://api.openai.com/v1"
_CHATGPT = "https://chatgpt.com/backend-api/codex"
_KEY = "OPENAI_API_KEY"
_ARGUMENTS = (
    *("exec", "--json", "--skip-git-repo-check", "--ignore-rules"),
    # Its own sandbox would block the site.
    "--dangerously-bypass-approvals-and-sandbox",
)
_FEATURES_OFF = ("plugins", "apps", "memories", "goals", "image_generation", "unbounded_connection_retries")
_REROUTED = re.compile(r"model rerouted: \S+ -> (\S+)")
_NESTED_TOOL = re.compile(r"^### `(\w+)`", re.MULTILINE)
_SKILL = re.compile(r"^- (\S+): .*\(file: ", re.MULTILINE)


class CodexReading(Reading):
    """The stream says how it ended. Only the log has the model, the tools, each call and each response's tokens."""

    log_pattern = ".codex/sessions/*/*/*/rollout-*.jsonl"
    _rerouted: tuple[str, ...] = ()
    _rerouted_at_once = False

    def on_event(self, event: Json) -> None:
        match event:
            case {"type": "thread.started"}:
                self.started = True
            case {"type": "item.started" | "item.completed", "item": {"type": "error", "message": message}}:
                self.note(message)
                if rerouted := _REROUTED.match(message):
                    self._rerouted_at_once |= not self.streamed.has_acted
                    self._rerouted += (rerouted[1],)
            case {"type": "item.started" | "item.completed", "item": item}:
                self._on_item(item, done=event["type"] == "item.completed")
            case {"type": "error", "message": message}:
                self.api_stalls(api_failure(message))
            case {"type": "turn.failed", "error": {"message": message}}:
                self.ending = api_failure(message)
            case {"type": "turn.completed"}:
                self.ending = "finished", ""
                if any(event.get("usage", {}).values()):
                    self.totals = _tokens(event["usage"])

    def _on_item(self, item: Json, *, done: bool) -> None:
        self.api_answers()
        match item:
            case {"type": "agent_message", "text": text} if done:
                self.reply = text
                self.streamed.say(text)
            case {"type": "command_execution"} if done:
                self.streamed.call("shell", {"command": item["command"]}, item.get("aggregated_output"))
            case {"type": "command_execution" | "mcp_tool_call" | "web_search"} if not done:
                self.reply = ""

    def on_log(self, entry: Json) -> None:
        payload = entry.get("payload")
        match entry["type"]:
            case "session_meta":
                self.version = payload.get("cli_version")
            case "world_state" if payload.get("full"):
                self.skills = tuple(sorted(_SKILL.findall(payload["state"].get("host_skills", {}).get("body", ""))))
            case "token_usage_record":
                self.api_answers()
                self.models[str(payload["model"])] = None
                self.responses[str(len(self.responses))] = _tokens(payload["usage"])
            case "response_item":
                self._on_logged_item(payload)

    def _on_logged_item(self, item: Json) -> None:
        match item:
            case {"type": "additional_tools"}:
                self.tools = tuple(sorted({*(self.tools or ()), *_tool_names(item["tools"])}))
            case {"type": "message", "role": "assistant"}:
                self.logged.say(text_of(item["content"]))
            case {"type": "reasoning", "summary": [_, *_] as summary}:
                self.logged.think(text_of(summary))
            case {"type": str(kind), "call_id": call_id} if kind.endswith("_output"):
                self.logged.end_call(call_id, text_of(item["output"]) if "output" in item else item.get("tools"))
            case {"type": str(kind)} if kind.endswith("_call"):
                self.logged.start_call(
                    item.get("call_id") or item.get("id", ""), item.get("name", kind), _arguments(item)
                )

    def on_exit(self, code: int | None, stderr: str) -> None:
        """The log names the model that was asked for. The stream tells where the API named another."""
        self.models = ({} if self._rerouted_at_once else self.models) | dict.fromkeys(self._rerouted)


def _arguments(call: Json) -> Json:
    given = call.get("arguments") or call.get("input") or call.get("action") or {}
    with suppress(ValueError, TypeError):
        return json.loads(call.get("arguments"))
    return given


def _tokens(usage: Json) -> Tokens:
    return Tokens(usage["input_tokens"], usage.get("cached_input_tokens"), usage["output_tokens"])


def _tool_names(tools: Json) -> Iterator[str]:
    """Newer models get one tool that runs JavaScript, whose description lists the tools that it can call."""
    for tool in tools:
        if "tools" in tool:
            yield from _tool_names(tool["tools"])
        else:
            yield tool.get("name", tool["type"])
            yield from _NESTED_TOOL.findall(tool.get("description", ""))


class Codex(AgentSubject):
    name = "codex"
    package = "@openai/codex"
    url_variable = "OPENAI_BASE_URL"
    reading = CodexReading
    efforts = ("none", "minimal", "low", "medium", "high", "xhigh", "max")
    skills_folder = ".agents/skills"

    def find_credential(self) -> Credential:
        return from_variable("CODEX_API_KEY", _API, given_as=_KEY) or from_variable(_KEY, _API) or _login()

    def configure(self, options: Options, access: Access, limits: Limits) -> Configuration:
        subscription = access.credential.subscription
        settings: dict[str, Json] = {
            "model_reasoning_effort": options.effort,
            "model_instructions_file": "system.md" if options.system_prompt else None,
            "developer_instructions": options.append_system_prompt or None,
            "web_search": "live" if options.web_search else "disabled",
            "project_doc_max_bytes": 0,
            "allow_login_shell": False,
            "check_for_update_on_startup": False,
            "analytics.enabled": False,
            "feedback.enabled": False,
            "agents.enabled": False,
            "tools.experimental_request_user_input.enabled": False,
            "skills.bundled.enabled": False,
            "skills.include_instructions": bool(options.skills),
            **{f"features.{name}": False for name in _FEATURES_OFF},
            "features.hooks": options.check,
            # The built-in provider takes no limit on retries. Codex knows its vendor's features by the name.
            "model_provider": "api",
            "model_providers.api.name": "OpenAI" if access.at_vendor or subscription else "API",
            "model_providers.api.base_url": access.url,
            "model_providers.api.wire_api": "responses",
            "model_providers.api.requires_openai_auth": subscription,
            "model_providers.api.env_key": None if subscription else _KEY,
            "model_providers.api.request_max_retries": 0,
            "model_providers.api.stream_max_retries": options.api_retries,
        }
        for name, server in options.mcp_servers.items():
            started: dict[str, Json] = {"command": server.command, "args": server.args, "env_vars": options.env}
            started |= {f"env.{variable}": value for variable, value in server.env.items()}
            # Unless it is required, Codex may go ahead before the server has listed its tools.
            entry = {"required": True, **({"url": server.url} if server.url else started)}
            settings |= {f"mcp_servers.{name}.{key}": value for key, value in entry.items()}
        lines = [
            f"{key} = {json.dumps(value, ensure_ascii=False)}\n" for key, value in settings.items() if value is not None
        ]
        model = ("--model", self.model) if self.model else ()
        trust = ("--dangerously-bypass-hook-trust",) if options.check else ()
        files = {"config.toml": "".join(lines), "system.md": options.system_prompt, "AGENTS.md": options.instructions}
        return Configuration(
            (*_ARGUMENTS, *model, *trust, "-"), files={f".codex/{name}": text or "" for name, text in files.items()}
        )


def _login() -> Credential:
    match read_login("CODEX_HOME", ".codex", "auth.json"):
        case {"tokens": {"access_token": str(), "id_token": str()} as tokens, **rest} if (
            rest.get("auth_mode") != "apikey"
        ):
            return _subscription(tokens)
        case {"OPENAI_API_KEY": str(key)} if key:
            return Credential("the API key of the Codex login", _API, (key,), {_KEY: key}, from_file=True)
    raise FetchproofError(f"codex has no credential: export {_KEY}, or for a subscription run `codex login`")


def _subscription(tokens: Json) -> Credential:
    check_not_expired(_claims(tokens["access_token"]).get("exp"), "run `codex login`")
    passed = {name: tokens.get(name) for name in ("access_token", "id_token", "account_id")}
    login = {
        "auth_mode": "chatgpt",
        "tokens": {**passed, "refresh_token": ""},
        "last_refresh": datetime.now(UTC).isoformat(),
    }
    identity = _claims(tokens["id_token"])
    account = identity.get("https://api.openai.com/auth") or {}
    private = [*passed.values(), identity.get("email"), account.get("chatgpt_user_id"), account.get("user_id")]
    secrets = tuple(value for value in private if isinstance(value, str))
    files = {".codex/auth.json": json.dumps(login)}
    return Credential("the ChatGPT login", _CHATGPT, secrets, files=files, subscription=True, from_file=True)


def _claims(token: str) -> Json:
    with suppress(ValueError, IndexError, TypeError):
        return dict(json.loads(urlsafe_b64decode(token.split(".")[1] + "==")))
    return {}


make = Codex
