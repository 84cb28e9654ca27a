"""Run the user's command with its traffic led through the recorder."""

import os
import subprocess
from collections.abc import Iterable, Mapping, Sequence
from pathlib import Path
from typing import IO, NamedTuple

from fetchproof.errors import FetchproofError
from fetchproof.proxies import CA_FILES, PROXY_VARIABLES
from fetchproof.verification.evidence.hosts import Sites
from fetchproof.verification.guard import nss, upstream
from fetchproof.verification.guard.browser_trust import make_stand_in
from fetchproof.verification.guard.capture import Capture
from fetchproof.verification.guard.janitor import Janitor
from fetchproof.verification.guard.recorder import Recorder, find_mitmdump, recording
from fetchproof.verification.guard.secrets import secrets_in

_BUNDLE_VARIABLES = (
    *CA_FILES,
    "AWS_CA_BUNDLE",
    "GIT_SSL_CAINFO",
    "HTTPLIB2_CA_CERTS",
    "DENO_CERT",
)
# Chromium's rule for "use the proxy for loopback too". To other clients it is a host that does not exist.
_NO_EXCEPTIONS = "<-loopback>"


class Recorded(NamedTuple):
    status: int
    capture: Capture


def check_set_up(sites: Iterable[str]) -> None:
    """Refuse now what would fail later."""
    if os.name != "posix":
        raise FetchproofError("guard runs on Linux and macOS; on Windows, use WSL, or verify a HAR")
    Sites(sites)
    find_mitmdump(os.environ)
    upstream.proxies(os.environ)
    upstream.trusted_certificates(os.environ)


def record(
    command: Sequence[str], traffic: Path, stdout: IO[bytes] | int, sites: Iterable[str], *, browser_trust: bool
) -> Recorded:
    with Janitor() as janitor:
        capture = Capture(traffic.absolute(), Sites(sites), secrets_in(os.environ), janitor.note_capture)
        with recording(capture, janitor, os.environ) as recorder:
            environment = _environment(recorder, os.environ)
            if browser_trust:
                environment |= _browser_trust(recorder, janitor)
            try:
                process = subprocess.Popen(command, stdout=stdout, env=environment, start_new_session=True)
            except OSError as error:
                raise FetchproofError(f"cannot run {command[0]}: {error.strerror}") from error
            janitor.watch(process)
            try:
                status = process.wait()
            finally:
                janitor.stop(process)
    return Recorded(status, capture)


def _environment(recorder: Recorder, own: Mapping[str, str]) -> dict[str, str]:
    return {
        **own,
        **dict.fromkeys(PROXY_VARIABLES, recorder.url),
        **dict.fromkeys(_BUNDLE_VARIABLES, str(recorder.bundle)),
        **dict.fromkeys(("no_proxy", "NO_PROXY"), _NO_EXCEPTIONS),
        # Given --proxy-server, Chromium reads no NO_PROXY and would go round the recorder to loopback.
        "CHROME_EXTRA_FLAGS": f"{own.get('CHROME_EXTRA_FLAGS', '')} --proxy-bypass-list={_NO_EXCEPTIONS}".strip(),
        "NODE_USE_ENV_PROXY": "1",
        "SYSTEM_WGETRC": str(_wget_settings(recorder, own)),
    }


def _wget_settings(recorder: Recorder, own: Mapping[str, str]) -> Path:
    """Wget with GnuTLS reads no variable for certificates."""
    system, copy = Path(own.get("SYSTEM_WGETRC") or "/etc/wgetrc"), recorder.bundle.with_name("wgetrc")
    settings = system.read_bytes() if os.access(system, os.R_OK) else b""
    copy.write_bytes(settings + b"\nca_certificate = " + os.fsencode(recorder.bundle) + b"\n")
    return copy


def _browser_trust(recorder: Recorder, janitor: Janitor) -> dict[str, str]:
    if not (library := nss.load_nss()):
        return {}
    stand_in = make_stand_in(janitor.scratch, os.environ)
    janitor.note_stand_in(stand_in.path, stand_in.real)
    is_written = nss.write_database(library, stand_in.database, recorder.certificate.read_text("ascii"))
    return {stand_in.variable: str(stand_in.path)} if is_written else {}
