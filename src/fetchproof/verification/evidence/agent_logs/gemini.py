"""Gemini CLI's chat record, and the stream of `gemini --output-format stream-json`."""

import re
from collections.abc import Iterable, Iterator
from pathlib import Path

from fetchproof.verification.evidence.agent_logs.log import Call, Entry, Log, as_arguments, text_of, whole_output

SIGN = rb'\A\s*\{\s*"sessionId":[^{]*"projectHash":|\A\{"type":"init",[^{]*"session_id":'
_PREVIEW = re.compile(r"(?:<tool_output_masked>\n)?Output too large\..*?(?:output see|available at): ([^\n]+)", re.S)


def read(entries: Iterable[Entry], path: Path) -> Log:
    """A call is logged again whenever it moves on, and at last perhaps as a stub: its first result counts."""
    project = next((folder.parent for folder in path.parents if folder.name == "chats"), path.parent)
    side_files = tuple(sorted(project.glob("tool-outputs/*/*.*")))
    calls: dict[str, Call] = {}
    prompts: list[str] = []
    reply, session = "", ""
    for message in _messages(entries):
        match message:
            case {"sessionId": str(name)} if re.fullmatch(r"[\w-]+", name):
                session = session or name
            case {"type": "user", "content": content} if not text_of(content).startswith("<session_context>"):
                prompts += filter(None, [text_of(content)])
            case {"type": "gemini", "toolCalls": [_, *_] as logged}:
                for call in filter(lambda call: isinstance(call, dict), logged):
                    known = calls.setdefault(name := str(call.get("id")), newer := _call(call, side_files))
                    calls[name] = known if known.output else newer._replace(time=known.time)
            case {"type": "gemini", "content": content}:
                reply = text_of(content)
            case {"type": "tool_use", "tool_id": str(name), "tool_name": str(tool)}:
                calls[name] = Call(tool, as_arguments(message.get("parameters")))
            case {"type": "tool_result", "tool_id": str(name), "status": "success"} if name in calls:
                calls[name] = calls[name]._replace(output=text_of(message.get("output")))
    subagents = tuple(sorted((path.parent / session).glob("*.json*"))) if session else ()
    return Log(list(calls.values()), prompts, reply, subagents, side_files)


def _messages(entries: Iterable[Entry]) -> Iterator[Entry]:
    for entry in entries:
        yield entry
        match entry:
            case {"messages": list(messages)} | {"$set": {"messages": list(messages)}}:
                yield from messages


def _call(call: Entry, side_files: tuple[Path, ...]) -> Call:
    output = ""
    match call.get("result"):
        case [{"functionResponse": {"response": {"output": str(output)}}}, *_]:
            output = whole_output(output, _PREVIEW, side_files)
    failed = call.get("status") == "error"
    return Call(str(call.get("name")), as_arguments(call.get("args")), output, failed, str(call.get("timestamp", "")))
