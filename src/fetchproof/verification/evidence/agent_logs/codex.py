"""Codex's rollout file, and the stream of `codex exec --json`."""

import shlex
from collections.abc import Iterable, Iterator
from pathlib import Path

from fetchproof.verification.evidence.agent_logs.log import Call, Entry, Log, as_arguments, text_of

SIGN = rb'"type": ?"(?:session_meta|response_item|thread\.started)"'
_DELEGATING = ("spawn_agent", "spawn_agents_on_csv")


def read(entries: Iterable[Entry], path: Path) -> Log:
    """A finished item tells what really ran, also inside a script of code mode, so it replaces the model's call."""
    calls: dict[str, Call] = {}
    finished: set[str] = set()
    prompts, reply, thread = [], "", ""
    for entry in entries:
        time = str(entry.get("timestamp", ""))
        match payload := entry.get("payload", entry):
            case {"id": str(name)} if entry.get("type") == "session_meta":
                thread = thread or name
            case {"type": "item_completed" | "item.completed", "item": {"id": str(call)} as item}:
                if found := _finished_call(item):
                    calls[call] = found._replace(time=calls[call].time if call in calls else time)
                    finished.add(call)
            case {"type": "function_call" | "custom_tool_call" | "local_shell_call", "call_id": str(call)}:
                given = payload.get("arguments") or payload.get("input") or payload.get("action")
                calls[call] = Call(f"{payload.get('name', 'shell')}", as_arguments(given), time=time)
            case {"type": "web_search_call"}:
                calls[f"search {len(calls)}"] = Call("web_search", {"query": str(payload.get("action"))}, time=time)
            case {"call_id": str(call), "output": output} if call in calls and call not in finished:
                calls[call] = calls[call]._replace(output=text_of(output))
            case {"type": "message", "role": "assistant", "content": content}:
                reply = text_of(content)
            case {"type": "message", "role": "user", "content": content} if not text_of(content).startswith("<"):
                prompts.append(text_of(content))
    delegated = thread and any(
        name in f"{call.tool} {call.arguments}" for call in calls.values() for name in _DELEGATING
    )
    return Log(list(calls.values()), prompts, reply, tuple(_subagent_logs(path, thread)) if delegated else ())


def _finished_call(item: Entry) -> Call | None:
    match str(item.get("type")).replace("_", "").lower(), item:
        case "commandexecution", {"command": command}:
            line = command if isinstance(command, str) else shlex.join(map(str, command))
            return Call("shell", {"command": line}, text_of(item.get("aggregated_output") or item.get("stdout")))
        case "mcptoolcall", {"server": server, "tool": tool}:
            arguments, output = as_arguments(item.get("arguments")), text_of(item.get("result"))
            return Call(f"mcp__{server}__{tool}", arguments, output, item.get("status") == "failed")
        case "filechange", {"changes": dict(changes)}:
            return Call("apply_patch", {"input": "".join(map(_patch, changes, map(as_arguments, changes.values())))})
        case "websearch", _:
            return Call("web_search", {"query": str(item.get("query"))})
    return None


def _patch(name: str, change: Entry) -> str:
    if "content" not in change:
        return f"*** Update File: {name}\n{change.get('unified_diff')}\n"
    return f"*** Add File: {name}\n" + "".join(f"+{line}\n" for line in text_of(change).splitlines())


def _subagent_logs(path: Path, thread: str) -> Iterator[Path]:
    """Each is a rollout of its own that began no earlier, in a folder for its day, and names its parent."""
    by_day = path.parent.parents[2].glob("*/*/*/rollout-*.jsonl") if path.match("sessions/*/*/*/*") else ()
    for other in sorted({*by_day, *path.parent.glob("rollout-*.jsonl")} - {path}):
        if other.name[: len("rollout-YYYY-MM-DD")] >= path.name[: len("rollout-YYYY-MM-DD")] or not by_day:
            with other.open("rb") as file:
                if f'"parent_thread_id":"{thread}"'.encode() in file.readline().replace(b" ", b""):
                    yield other
