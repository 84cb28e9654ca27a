"""Asks a CLI for its version, which also shows that it starts."""

import re

from fetchproof.benchmark.sandbox.room import Exit, no_site
from fetchproof.benchmark.sandbox.rooms import choose_isolation, open_room
from fetchproof.benchmark.subjects.agents.endings import complaint
from fetchproof.benchmark.subjects.agents.installs import Install
from fetchproof.blocking import block_on
from fetchproof.errors import FetchproofError
from fetchproof.formats.trial import Isolation

_SECONDS = 60


def version_of(install: Install) -> str | None:
    ended = block_on(_ask_anywhere(install))
    if ended.code != 0:
        raise FetchproofError(f"{install.argv[-1]} does not start ({complaint(ended)}); install it again")
    found = re.search(r"[0-9]+(\.[0-9]+)+[\w.+-]*", ended.stdout.decode(errors="replace"))
    return found[0] if found else None


async def _ask_anywhere(install: Install) -> Exit:
    """A wrapper script may start only with the run's own mounts, which are not known here."""
    isolation = choose_isolation("auto")
    ended = await _ask(install, isolation)
    return await _ask(install, Isolation(mode="none")) if ended.code != 0 and isolation.mode != "none" else ended


async def _ask(install: Install, isolation: Isolation) -> Exit:
    async with open_room(isolation, "www.example.com", no_site) as room:
        return await room.run(install.launch(("--version",), isolated=room.isolated), _SECONDS)
