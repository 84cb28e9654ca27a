"""Before a command: see that it is recorded, if it may fetch pages. Any other command is left as it is."""

import fcntl
import os
import re
import shlex
import sys
import time
from contextlib import suppress
from pathlib import Path
from typing import Any

from fetchproof.integrations.hooks.agents import Agent
from fetchproof.integrations.hooks.permissions import agent_process, has_rule_for, sandbox_would_leak
from fetchproof.integrations.hooks.scrapers import classify
from fetchproof.integrations.hooks.session import Session, read_if_there, write_at_once

_START_SECONDS = 45
_BROWSER = re.compile(r"playwright|puppeteer|selenium|chrom(?:e|ium)|crawl4ai", re.I)
# The recorder checks each site's certificate and has none to show, so it would break these.
_OWN_TLS = re.compile(
    r"\bcurl\b.* -[a-zA-Z]*k|--insecure|--no-check-cert|--(?:ca)?cert\b|verify ?= ?False|_unverified_"
)


def on_session_start(agent: Agent, session: Session) -> None:
    session.remove_old_sessions()
    session.failure.unlink(missing_ok=True)
    if not session.load():
        session.save(since=time.time())
    # Claude Code runs this file before each command, which spares rewriting them.
    if agent.name == "claude" and (shell_start := os.environ.get("CLAUDE_ENV_FILE")):
        switches = shlex.quote(str(session.switches))
        with Path(shell_start).open("a") as file:
            file.write(f'\n[ ! -d {switches} ] || eval "$(find {switches} -type f -exec cat {{}} +)"\n')
    if not sandbox_would_leak(agent):
        _start(session)


def before_command(agent: Agent, session: Session, event: dict[str, Any]) -> dict[str, Any]:
    line = event["tool_input"].get("command")
    if not isinstance(line, str) or str(session.folder) in line:
        return {}
    switch = session.switches / re.sub(r"\W", "", str(event.get("agent_id") or "main"))
    switch.unlink(missing_ok=True)
    with suppress(OSError):
        session.switches.rmdir()
    kind, scripts = classify(line, Path(event.get("cwd", ".")))
    if not kind:
        return {}
    code = f"{line}\n{scripts}"
    obstacle = _obstacle(agent, session, line, code)
    had_ended = obstacle is None and _start(session)
    obstacle = obstacle or _wait(session)
    session.note_command(kind, is_recorded=not obstacle)
    if obstacle:
        is_news = kind == "scraper" and session.load().get("obstacle") != obstacle
        session.save(**{"obstacle": obstacle} if is_news else {})
        return {"systemMessage": f"fetchproof is not recording this command: {obstacle}"} if is_news else {}
    told = {"systemMessage": "fetchproof's recorder had ended, and was started again."} if had_ended else {}
    source = f". {shlex.quote(str(session.browser_shell_file if _BROWSER.search(code) else session.shell_file))}"
    if agent.name == "claude":
        session.switches.mkdir(exist_ok=True)
        write_at_once(switch, f"{source}\n")
        return told
    # Codex takes a new command only with "allow", which approves nothing: its rules and sandbox come after the hook.
    changed = {"command": f"{source}; {line}"}
    how = {"permissionDecision": "allow", "updatedInput": changed} if agent.name == "codex" else {"tool_input": changed}
    return told | {"hookSpecificOutput": {"hookEventName": agent.before_command, **how}}


def _obstacle(agent: Agent, session: Session, line: str, code: str) -> str | None:
    if _OWN_TLS.search(code):
        return "it has its own rules for certificates, which the recorder would override."
    if sandbox_would_leak(agent):
        return "the agent's sandbox may reach local ports, so the recorder would be a way out of it."
    if has_rule_for(agent, line):
        return f"one of your rules for {agent.title} names it, and would no longer fit it once it is recorded."
    if "TLS handshakes" in read_if_there(session.problems) and not any(
        one.has_traffic for one in session.commands()[-1:]
    ):
        return "a command did not trust the recorder's certificate, so commands now go straight to the network."
    if session.failure.exists() and not session.shell_file.exists():
        return read_if_there(session.failure)
    return None


def _start(session: Session) -> bool:
    """Start the recorder unless it runs. True where an earlier one had broken. It holds the lock for life."""
    session.in_use.touch()
    with session.lock.open("a") as lock:
        if not _take(lock.fileno()):
            return False
        import subprocess

        had_broken = session.shell_file.exists()
        for stale in (session.shell_file, session.failure):
            stale.unlink(missing_ok=True)
        subprocess.Popen(
            [sys.executable, "-P", "-m", f"{__package__}.recorder", session.folder, str(agent_process()[0])],
            stdin=subprocess.DEVNULL,
            stdout=subprocess.DEVNULL,
            stderr=subprocess.DEVNULL,
            pass_fds=[lock.fileno()],
            start_new_session=True,
        )
    return had_broken


def _wait(session: Session) -> str | None:
    """The reason, if the recorder does not come up."""
    deadline = time.monotonic() + _START_SECONDS
    with session.lock.open("a") as lock:
        while not session.shell_file.exists():
            if _take(lock.fileno()) or time.monotonic() > deadline:
                reason = read_if_there(session.failure) or "the recorder did not start."
                write_at_once(session.failure, reason)
                return reason
            time.sleep(0.02)
    return None


def _take(lock: int) -> bool:
    with suppress(BlockingIOError):
        fcntl.flock(lock, fcntl.LOCK_EX | fcntl.LOCK_NB)
        return True
    return False
