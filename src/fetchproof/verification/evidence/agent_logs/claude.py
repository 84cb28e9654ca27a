"""Claude Code's session log, and the stream of `claude -p --output-format stream-json`."""

import re
from collections.abc import Iterable
from pathlib import Path

from fetchproof.verification.evidence.agent_logs.log import Call, Entry, Log, as_arguments, text_of, whole_output

SIGN = (
    rb'"(?:parentUuid|leafUuid|trackedFileBackups|claude_code_version|tool_use_id)":|"type": ?"queue-operation"'
    rb'|^\{(?=.*"type": ?"(?:user|assistant)")(?=.*"message": ?\{)'
)
_PREVIEW = re.compile(r"\A(?:<persisted-output>\n|Error: result \().*?saved to:? (\S[^\n]*?\.\w+)\.?$", re.M)


def read(entries: Iterable[Entry], path: Path) -> Log:
    session = path.parent.parent if path.parent.name == "subagents" else path.with_suffix("")
    side_files = tuple(sorted(session.glob("tool-results/*.*")))
    calls: dict[str, Call] = {}
    prompts, reply = [], ""
    for entry in entries:
        if entry.get("type") not in ("user", "assistant") or not isinstance(entry.get("message"), dict):
            continue
        content, reply = entry["message"].get("content"), reply if entry["type"] == "assistant" else ""
        for block in content if isinstance(content, list) else [{"type": "text", "text": content}]:
            match block:
                case {"type": "tool_use", "id": str(call), "name": str(tool)}:
                    calls[call] = Call(tool, as_arguments(block.get("input")), time=str(entry.get("timestamp", "")))
                    reply = ""
                case {"type": "tool_result", "tool_use_id": str(call)} if call in calls:
                    output = whole_output(text_of(block.get("content")), _PREVIEW, side_files)
                    calls[call] = calls[call]._replace(output=output, failed=bool(block.get("is_error")))
                case {"type": "text", "text": str(text)} if entry["type"] == "assistant":
                    reply = f"{reply}\n{text}" if reply else text
                case {"type": "text", "text": str(text)} if not entry.get("isMeta"):
                    prompts.append(text)
    subagents = tuple(sorted(path.with_suffix("").glob("subagents/**/*.jsonl")))
    return Log(list(calls.values()), prompts, reply, subagents, side_files)
