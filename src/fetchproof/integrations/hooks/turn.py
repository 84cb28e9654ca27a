"""What the agent did in a turn that may have delivered data: whether it fetched, and what no evidence shows."""

import re
import time
from datetime import datetime
from pathlib import Path
from typing import Any

from fetchproof.integrations.hooks.deliveries import PROJECT_FILE, in_files, in_reply
from fetchproof.integrations.hooks.scrapers import has_scraper
from fetchproof.integrations.hooks.session import Session, read_if_there
from fetchproof.verification.evidence.agent_logs.log import Log
from fetchproof.verification.evidence.agent_logs.provenance import Provenance
from fetchproof.verification.evidence.agent_logs.reading import read_log_file

_WAIT_SECONDS = 2
"""Claude Code writes its log a moment after the fact, and the recorder its notes."""
_CALL_SECONDS = 10
"""A log may give a call the time of its end."""
_SOURCE = r".*\.(?:py|[cm]?[jt]sx?|go|rs|java|kt|rb|php|c|cc|cpp|h|cs|swift|vue|svelte|s?css|toml|ya?ml)|\w+file"
_NO_TRAFFIC = (
    "the agent's script sent nothing through the recorder. It may have run in a sandbox or before the hooks were"
    " loaded, have a proxy of its own, or read from a cache."
)


def check_turn(
    session: Session, path: Path, start: int, folder: Path, reply: str, files: list[Path], *, may_return: bool
) -> dict[str, Any] | None:
    """The hook's answer, or None where nothing was delivered. The turn begins at byte `start` of the log."""
    # What is known to hold no fetch is not read again, so that a long session stays quick.
    end = path.stat().st_size if path.is_file() else 0
    unread = read_log_file(path, min(session.load().get("no_fetch_before", 0), start))
    if not _has_fetched(session, Provenance(unread.calls), folder):
        session.save(no_fetch_before=end)
        if unread == Log([], []) and not start and any(one.share_of_reply == 1 for one in in_reply(reply)):
            return {"systemMessage": "fetchproof could not check the reply: the agent's log is missing or unreadable."}
        return None
    from fetchproof.integrations.hooks.checking import Context, check

    log = _settled_log(session, path, reply)
    reply = log.reply if _is_logged(reply, log) else reply
    turn, provenance = read_log_file(path, start), Provenance(log.calls)
    files = [file for file in _made_in(turn, files) if not provenance.files.read(file.name).is_download]
    typed = "\n".join(str(value) for call in log.calls for value in call.arguments.values())
    if not (deliveries := in_reply(reply) + in_files(files, folder, "\n".join([*log.prompts, reply]), typed)):
        return None
    context = Context(
        evidence=[place for place in (path, session.traffic) if place.exists()],
        prompt="\n".join(turn.prompts or log.prompts),
        is_coding=_is_coding(Provenance(turn.calls), provenance, reply),
        gap=_gap(session, provenance, folder),
        is_made_up=provenance.is_made_up,
    )
    return check(deliveries, context, may_return=may_return)


def _has_fetched(session: Session, provenance: Provenance, folder: Path) -> bool:
    has_traffic = any(command.has_traffic for command in session.commands())
    return has_traffic or provenance.has_tried or has_scraper(provenance.scripts, folder)


def _settled_log(session: Session, path: Path, reply: str) -> Log:
    if session.shell_file.exists():
        session.notes_wanted.touch()
    deadline = time.monotonic() + _WAIT_SECONDS
    while True:
        log = read_log_file(path)
        if (_is_logged(reply, log) and not session.notes_wanted.exists()) or time.monotonic() > deadline:
            return log
        time.sleep(0.1)


def _is_logged(reply: str, log: Log) -> bool:
    """Gemini CLI's event gives all that was said in the turn, and its log only the last message."""
    return not reply or (bool(log.reply) and reply.rstrip().endswith(log.reply.rstrip()))


def _made_in(turn: Log, files: list[Path]) -> list[Path]:
    """Not those that the user changed between two turns."""
    if not turn.calls and (turn.prompts or turn.reply):
        return []
    began = min((datetime.fromisoformat(call.time).timestamp() for call in turn.calls if call.time), default=0)
    return [file for file in files if began > time.time() or file.stat().st_mtime >= began - _CALL_SECONDS]


def _is_coding(turn: Provenance, session: Provenance, reply: str) -> bool:
    """Whether the agent worked on the project's own files. A script that it ran is only a tool."""
    commands = "\n".join(code.partition("\n")[0] for code in session.scripts)
    written = [name for name, origin in turn.files.origins.items() if origin.typed and name not in commands]
    is_source = any(re.fullmatch(_SOURCE, name) or name in session.edited for name in written)
    return is_source or bool(PROJECT_FILE.search("\n".join([*written, reply])))


def _gap(session: Session, provenance: Provenance, folder: Path) -> str | None:
    """Why the agent may have seen pages that are in neither its log nor the recording."""
    commands = session.commands()
    scrapers = [command for command in commands if command.kind == "scraper"]
    fetchers = [command for command in commands if command.kind == "fetcher"]
    has_traffic = any(command.has_traffic for command in commands)
    if (
        not all(scraper.is_recorded for scraper in scrapers)
        or (scrapers and not any(scraper.has_traffic for scraper in scrapers))
        or (provenance.unseen and not (has_traffic and all(fetcher.has_traffic for fetcher in fetchers)))
        or (has_scraper(provenance.scripts, folder) and not has_traffic)
    ):
        why = session.load().get("obstacle") or read_if_there(session.failure) or read_if_there(session.problems)
        return why or _NO_TRAFFIC
    if provenance.unrecordable and not scrapers:
        return "the agent used a search, a screenshot or a browser's script, whose pages are not in its log."
    return None
