"""`fetchproof hook AGENT`: an event on stdin, the answer on stdout."""

import json
import sys
from typing import Any

from fetchproof.integrations.hooks.agents import AGENTS, Agent
from fetchproof.integrations.hooks.session import Session

_LONGEST_ERROR = 300


def main(arguments: list[str]) -> int:
    """Never 2, which would make the agent refuse a command, or work on without end."""
    if len(arguments) != 1 or arguments[0] not in AGENTS:
        print(f"usage: fetchproof hook {'|'.join(AGENTS)}, with the agent's event on stdin", file=sys.stderr)
        return 1
    try:
        answer = _answer(AGENTS[arguments[0]], json.loads(sys.stdin.buffer.read()))
    except Exception as error:  # Whatever breaks here, the agent goes on, and its user is told.
        cause = f"{type(error).__name__}: {error}"[:_LONGEST_ERROR]
        answer = {"systemMessage": f"fetchproof's hook failed, so it could not check this step ({cause!r})."}
    if answer:
        print(json.dumps(answer))
    return 0


def _answer(agent: Agent, event: dict[str, Any]) -> dict[str, Any]:
    name = event["hook_event_name"]
    session = Session.named(agent.name, str(event.get("session_id")))
    if name == agent.stop:
        from fetchproof.integrations.hooks.stop import on_stop

        return on_stop(session, event)
    from fetchproof.integrations.hooks.recording import before_command, on_session_start

    if name == agent.before_command and event.get("tool_name") == agent.shell_tool:
        return before_command(agent, session, event)
    if name == "SessionStart":
        on_session_start(agent, session)
    elif name == "SessionEnd":
        session.in_use.unlink(missing_ok=True)
    return {}
