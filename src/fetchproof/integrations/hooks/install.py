"""Put the hooks into an agent's settings, and take them out again."""

import re
import shlex
import shutil
import sys
import tempfile
from contextlib import suppress
from pathlib import Path
from typing import Any

from fetchproof.errors import FetchproofError
from fetchproof.integrations.hooks import json_text
from fetchproof.integrations.hooks.agents import Agent
from fetchproof.text import MEBIBYTE, read_bytes

_NEW_FILE = "{\n}\n"
_OURS = re.compile(r"fetchproof['\"]? hook \w+$")
_COMMAND_SECONDS = 60
_STOP_SECONDS = 300
"""Enough to verify tens of thousands of pages."""


def install(agent: Agent, path: Path) -> None:
    """An earlier install is replaced, since its Python may have moved."""
    # By this Python's path: the agent's PATH need not have fetchproof. With -P, no file of the project can pose as it.
    hook = {"type": "command", "command": f"{shlex.quote(sys.executable)} -P -m fetchproof hook {agent.name}"}
    before = {**hook, "timeout": _COMMAND_SECONDS * agent.units_in_a_second}
    groups = {
        "SessionStart": {"hooks": [hook]},
        agent.before_command: {"matcher": agent.shell_tool, "hooks": [before]},
        agent.stop: {"hooks": [{**hook, "timeout": _STOP_SECONDS * agent.units_in_a_second}]},
        "SessionEnd": {"hooks": [hook]},
    }
    text = _read(path)
    # Codex trusts a hook by its place in the file, so one that is right is not moved.
    if all(group in _events(text, path).get(event, ()) for event, group in groups.items()):
        return
    text = _without_ours(text, path)
    if "hooks" not in json_text.parse(text):
        text = json_text.append(text, [], "hooks", {})
    for event, group in groups.items():
        if event not in _events(text, path):
            text = json_text.append(text, ["hooks"], event, [])
        text = json_text.append(text, ["hooks", event], None, group)
    _write(path, text)


def uninstall(path: Path) -> bool:
    """Whether there was anything to take out."""
    before = _read(path)
    if (text := _without_ours(before, path)) == before:
        return False
    if text == _NEW_FILE and not path.is_symlink():
        path.unlink()
        with suppress(OSError):
            path.parent.rmdir()
    else:
        _write(path, text)
    return True


def _without_ours(text: str, path: Path) -> str:
    for event, groups in _events(text, path).items():
        for index, group in reversed(list(enumerate(groups if isinstance(groups, list) else ()))):
            hooks = group.get("hooks") or () if isinstance(group, dict) else ()
            ours = [
                at for at, hook in enumerate(hooks) if isinstance(hook, dict) and _OURS.search(str(hook.get("command")))
            ]
            if ours and len(ours) == len(hooks):
                text = json_text.remove(text, ["hooks", event, index])
            else:
                for at in reversed(ours):
                    text = json_text.remove(text, ["hooks", event, index, "hooks", at])
    return text


def _events(text: str, path: Path) -> dict[str, Any]:
    try:
        settings = json_text.parse(text)
    except (ValueError, RecursionError) as error:
        raise FetchproofError(f"{path} is not valid JSON ({error}); mend it first. Nothing was changed") from None
    events = settings.get("hooks", {}) if isinstance(settings, dict) else None
    if not isinstance(events, dict) or any(
        name[:1].isupper() and not isinstance(events[name], list) for name in events
    ):
        raise FetchproofError(f'{path} must be an object whose "hooks" has a list for each event. Nothing was changed')
    return events


def _read(path: Path) -> str:
    data = read_bytes(path, "settings file", 16 * MEBIBYTE) if path.exists() else b""
    return data.decode(errors="surrogateescape") if data.strip() else _NEW_FILE


def _write(path: Path, text: str) -> None:
    """At one stroke, through a symbolic link, and with the file's own permissions: it may hold keys."""
    path = path.resolve()
    path.parent.mkdir(parents=True, exist_ok=True)
    with tempfile.TemporaryDirectory(dir=path.parent) as scratch:
        (new := Path(scratch, path.name)).write_bytes(text.encode(errors="surrogateescape"))
        if path.exists():
            shutil.copymode(path, new)
        new.replace(path)
