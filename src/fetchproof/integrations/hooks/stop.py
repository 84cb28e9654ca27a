"""When the agent is done: check what it delivered, and send it back at most twice.

Most turns deliver no data. They are told apart without parsing the log, and load none of the code for that.
"""

import time
from contextlib import suppress
from pathlib import Path
from typing import Any

from fetchproof.integrations.hooks.deliveries import changed_files, in_reply
from fetchproof.integrations.hooks.session import Session

_MOST_RETURNS = 2
_CLOCK_SECONDS = 0.05
"""A file's time comes from a coarser clock."""
_TAIL_BYTES = 1 << 19
"""How much of the turn is searched for the names of files."""


def on_stop(session: Session, event: dict[str, Any]) -> dict[str, Any]:
    state = session.load()
    returns = state.get("returns", 0) if event.get("stop_hook_active") else 0
    log, folder = Path(event.get("transcript_path") or session.folder / "no log"), Path(event.get("cwd", "."))
    end = log.stat().st_size if log.is_file() else 0
    start = state.get("turn_start", 0) if state.get("turn_start", 0) <= end else 0
    # Gemini CLI's text begins with the answers that were sent back.
    said = str(event.get("last_assistant_message") or event.get("prompt_response") or "")
    reply = said[state.get("rejected", 0) if returns else 0 :] or said
    named = f"{_tail(log, max(start, end - _TAIL_BYTES))}\n{reply}"
    files = [path for path in changed_files(folder, state.get("since", 0) - _CLOCK_SECONDS, named) if path != log]
    answer = None
    if files or not reply or in_reply(reply):
        from fetchproof.integrations.hooks.turn import check_turn

        answer = check_turn(session, log, start, folder, reply, files, may_return=returns < _MOST_RETURNS)
    if answer is None and returns:
        answer = {"systemMessage": "fetchproof: the agent was sent back, and did not replace its faulty data."}
    if answer and "decision" in answer:
        session.save(returns=returns + 1, rejected=len(event.get("prompt_response", "")))
    else:
        session.save(returns=returns, turn_start=end, since=time.time())
    return answer or {}


def _tail(log: Path, start: int) -> str:
    with suppress(OSError), log.open("rb") as file:
        file.seek(start)
        return file.read().decode(errors="replace")
    return ""
