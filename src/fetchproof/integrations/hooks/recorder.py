"""The process that keeps `guard`'s recorder running for one session, and ends it when the agent is gone."""

import os
import shlex
import socket
import sys
import time
from contextlib import suppress
from pathlib import Path
from urllib.parse import urlsplit

from fetchproof.errors import FetchproofError
from fetchproof.integrations.hooks.session import Session, read_if_there, write_at_once
from fetchproof.verification.guard.recorder import check_set_up, recording

_POLL_SECONDS = 0.25
_POLLS_BETWEEN_PROBES = 8
_IDLE_SECONDS = 3600
"""An agent in an editor may stay open for weeks. Its next command starts the recorder again."""
_BROWSER_VARIABLES = ("HOME", "XDG_DATA_HOME")


def serve(session: Session, agent_pid: int) -> None:
    check_set_up(())
    session.traffic.mkdir(exist_ok=True)
    with recording(traffic := session.traffic / f"{time.time_ns()}.warc.gz") as running:
        port = urlsplit(running.variables["http_proxy"]).port or 0
        plain = {name: value for name, value in running.variables.items() if name not in _BROWSER_VARIABLES}
        write_at_once(session.browser_shell_file, _shell_text(running.variables, port))
        write_at_once(session.shell_file, _shell_text(plain, port))
        polls = 0
        while _is_needed(session, agent_pid, traffic):
            time.sleep(_POLL_SECONDS)
            if are_wanted := session.notes_wanted.exists():
                running.direct.note_gaps()
            if (problems := " ".join(running.capture.problems)) != read_if_there(session.problems):
                write_at_once(session.problems, problems)
            if are_wanted:
                session.notes_wanted.unlink()
            if (polls := polls + 1) % _POLLS_BETWEEN_PROBES == 0:
                socket.create_connection(("127.0.0.1", port)).close()
        session.shell_file.unlink()


def _shell_text(variables: dict[str, str], port: int) -> str:
    """It leaves alone a shell that cannot reach the recorder, or that a sandbox has given a proxy of its own."""
    own_proxy = shlex.quote(os.environ.get("HTTPS_PROXY", "").rpartition("@")[2])
    exports = "".join(f"  export {name}={shlex.quote(value)}\n" for name, value in variables.items())
    return (
        f'if [ "$(printf %s "${{HTTPS_PROXY-}}" | sed "s/.*@//")" = {own_proxy} ] &&\n'
        f"  bash -c ': </dev/tcp/127.0.0.1/{port}' 2>/dev/null; then\n{exports}fi\n"
    )


def _is_needed(session: Session, agent_pid: int, traffic: Path) -> bool:
    with suppress(OSError):
        os.kill(agent_pid, 0)
        return time.time() - max(session.in_use.stat().st_mtime, traffic.stat().st_mtime) < _IDLE_SECONDS
    return False


if __name__ == "__main__":
    session = Session(Path(sys.argv[1]))
    try:
        serve(session, int(sys.argv[2]))
    except (FetchproofError, OSError) as error:
        write_at_once(session.failure, "mitmdump ended" if isinstance(error, ConnectionError) else str(error))
