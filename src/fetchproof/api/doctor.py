"""What this machine has of the programs, credentials and sandbox that fetchproof can use."""

import os
import shutil
import subprocess
from collections.abc import Callable, Collection
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from importlib.util import find_spec

from msgspec import Struct

from fetchproof.benchmark.sandbox.bubblewrap import find_bwrap
from fetchproof.benchmark.sandbox.isolation import why_no_bwrap
from fetchproof.benchmark.sandbox.programs import SYSTEM_PATH
from fetchproof.benchmark.subjects.catalog import kinds, make_subject, parse_subject
from fetchproof.errors import FetchproofError, check_known, how_to_install
from fetchproof.formats.storage import Versioned
from fetchproof.formats.subject import Limits
from fetchproof.verification.guard.mitmdump import find_mitmdump

_NEED_NOTHING = ("command", "control")
_VERSION_SECONDS = 60


class Check(Struct, frozen=True, kw_only=True):
    name: str
    ok: bool
    needed_for: str
    detail: str
    """What was found, or what to do. Never a secret."""


class Checkup(Versioned, frozen=True, kw_only=True):
    checks: tuple[Check, ...]


def doctor(parts: Collection[str] = ()) -> Checkup:
    """Try the named parts, or else all. No API is called, so a credential is only known to be there."""
    subjects = {kind: "model:NAME" if kind == "model" else kind for kind in kinds() if kind not in _NEED_NOTHING}
    probes: list[tuple[str, str, Callable[[], str]]] = [
        ("sandbox", "isolating subjects", _sandbox),
        *((kind, f"--subject {name}", partial(_subject, name)) for kind, name in subjects.items()),
        ("curl", "an agent's shell", _curl),
        ("chromium", "--subject control:browser", _chromium),
        ("mitmdump", "guard", lambda: _version_of(find_mitmdump(os.environ))),
        ("distributed", "--scheduler", _distributed),
    ]
    names = [name for name, _, _ in probes]
    check_known("part", parts, names)
    probes = [probe for probe in probes if probe[0] in (parts or names)]
    with ThreadPoolExecutor() as pool:
        return Checkup(checks=tuple(pool.map(lambda probe: _check(*probe), probes)))


def _check(name: str, needed_for: str, probe: Callable[[], str]) -> Check:
    try:
        return Check(name=name, ok=True, needed_for=needed_for, detail=probe())
    except (FetchproofError, OSError) as error:
        return Check(name=name, ok=False, needed_for=needed_for, detail=str(error))


def _sandbox() -> str:
    if reason := why_no_bwrap():
        raise FetchproofError(reason)
    return _version_of(find_bwrap() or "bwrap")


def _subject(name: str) -> str:
    found = make_subject(parse_subject(name)).describe(Limits())
    parts = [
        found.version and not name.startswith("model:") and f"version {found.version}",
        f"uses {found.credential} (not tried against the API)" if found.credential else "uses no credential",
        found.allowed_hosts and f"may reach {', '.join(found.allowed_hosts)}",
    ]
    return "; ".join(str(part) for part in parts if part)


def _curl() -> str:
    if found := shutil.which("curl", path=SYSTEM_PATH):
        return found
    raise FetchproofError("the system has no curl, so sandboxes have none; install the package curl")


def _chromium() -> str:
    return _version_of(make_subject(parse_subject("control:browser")).describe(Limits()).launch[0])


def _distributed() -> str:
    if find_spec("distributed") is None:
        raise FetchproofError(f"Dask is not installed; {how_to_install('cluster')}")
    return "installed"


def _version_of(program: str) -> str:
    """Run it, since a program can be there and be broken."""
    try:
        ran = subprocess.run(
            [program, "--version"], stdin=subprocess.DEVNULL, capture_output=True, timeout=_VERSION_SECONDS
        )
    except subprocess.TimeoutExpired as error:
        raise FetchproofError(f"`{program} --version` did not end in {_VERSION_SECONDS} s; reinstall it") from error
    if ran.returncode:
        raise FetchproofError(f"`{program} --version` exits with status {ran.returncode}; run it to see why")
    first_line = ran.stdout.decode(errors="replace").strip().partition("\n")[0]
    return f"{first_line.strip()} ({program})"
