"""Times the hooks in ordinary coding: whole processes, on a made-up log of Claude Code and in this checkout.

python -m compileall -q src && python benchmarks/hook_speed.py
"""

import json
import os
import statistics
import subprocess
import sys
import tempfile
import time
from pathlib import Path

PROJECT = Path(__file__).parents[1]
REPEATS = 21
CALLS_IN_A_TURN = 100
TARGET_MS = 150


def add_to_log(path: Path, calls: int) -> None:
    """Reads, edits and test runs, with this project's files as their text."""
    sources = sorted(PROJECT.glob("src/**/*.py"))
    with path.open("a") as log:
        for number in range(calls):
            source = sources[number % len(sources)]
            text = source.read_text()
            tool, given = [
                ("Read", {"file_path": str(source)}),
                ("Edit", {"file_path": str(source), "old_string": text[:200], "new_string": text[:400]}),
                ("Bash", {"command": "python -m pytest -q 2>&1 | tail -20"}),
            ][number % 3]
            call = {"type": "tool_use", "id": str(number), "name": tool, "input": given}
            result = {"type": "tool_result", "tool_use_id": str(number), "content": text}
            for role, block in (("assistant", call), ("user", result)):
                print(json.dumps({"type": role, "message": {"content": [block]}}), file=log)


def milliseconds(home: str, **event: object) -> float:
    given = json.dumps({"session_id": "s", "cwd": str(PROJECT), **event})
    argv = [sys.executable, "-P", "-m", "fetchproof", "hook", "claude"]
    started = time.perf_counter()
    if printed := subprocess.check_output(argv, input=given, env={**os.environ, "XDG_STATE_HOME": home}, text=True):
        sys.exit(f"the hook was not silent: {printed}")
    return 1000 * (time.perf_counter() - started)


def row(event: str, times: list[float]) -> str:
    return f"| {event} | {statistics.median(times):.0f} ms | {TARGET_MS} ms |"


def main() -> None:
    print(f"| event | median of {REPEATS} | target |\n|---|---|---|")
    with tempfile.TemporaryDirectory() as home:
        command = {"hook_event_name": "PreToolUse", "tool_name": "Bash", "tool_input": {"command": "npm test"}}
        print(row("before a command", [milliseconds(home, **command) for _ in range(REPEATS)]))
        log, turns = Path(home, "log.jsonl"), []
        stop = {"hook_event_name": "Stop", "transcript_path": str(log), "last_assistant_message": "Done."}
        for _ in range(REPEATS):
            add_to_log(log, CALLS_IN_A_TURN)
            turns.append(milliseconds(home, **stop))
        print(row(f"stop, after each turn of {CALLS_IN_A_TURN} calls", turns))
        whole = [milliseconds(home, **stop, session_id=str(number)) for number in range(REPEATS)]
        print(
            row(f"stop, after one turn of {REPEATS * CALLS_IN_A_TURN:,} calls ({log.stat().st_size >> 20} MiB)", whole)
        )


if __name__ == "__main__":
    main()
