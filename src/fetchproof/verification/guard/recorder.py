"""Record the traffic of commands. `recording` starts the recorder."""

import os
import shutil
import tempfile
import time
from collections.abc import Iterable, Iterator, Sequence
from contextlib import closing, contextmanager
from pathlib import Path
from typing import IO, NamedTuple

from fetchproof.errors import FetchproofError
from fetchproof.processes import Watchdog
from fetchproof.proxies import CA_FILES, PROXY_VARIABLES
from fetchproof.verification.evidence.hosts import Sites
from fetchproof.verification.guard import nss, upstream
from fetchproof.verification.guard.browser_trust import make_substitute, return_new_files
from fetchproof.verification.guard.capture import Capture
from fetchproof.verification.guard.direct import DirectConnections
from fetchproof.verification.guard.mitmdump import Mitmdump, find_mitmdump, running_mitmdump
from fetchproof.verification.guard.redaction import secrets_in

_BUNDLE_VARIABLES = (*CA_FILES, "AWS_CA_BUNDLE", "GIT_SSL_CAINFO", "HTTPLIB2_CA_CERTS", "DENO_CERT")
# Chromium's rule for "use the proxy for loopback too". To other clients it is a host that does not exist.
_NO_EXCEPTIONS = "<-loopback>"
_SAMPLE_SECONDS = 0.05
"""Less than a request to a remote site takes."""
_SAMPLING_SHARE = 0.1
"""Of one core, however many processes a browser has."""


class Recording(NamedTuple):
    variables: dict[str, str]
    """A command is recorded when these are added to its environment."""
    capture: Capture
    watchdog: Watchdog
    direct: DirectConnections

    def run(self, command: Sequence[str], stdout: IO[bytes] | int) -> int:
        """Returns the command's exit status."""
        try:
            with self.watchdog.process_group(command, stdout=stdout, env=os.environ | self.variables) as process:
                while process.poll() is None:
                    started = time.thread_time()
                    self.direct.sample(process.pid)
                    time.sleep(max(_SAMPLE_SECONDS, (time.thread_time() - started) / _SAMPLING_SHARE))
                return process.returncode
        except OSError as error:
            raise FetchproofError(f"cannot run {command[0]}: {error.strerror}") from error


def check_set_up(sites: Iterable[str]) -> None:
    """Refuse now what would fail later."""
    if os.name != "posix":
        raise FetchproofError("guard runs on Linux and macOS; on Windows, use WSL, or verify a HAR")
    Sites(sites)
    find_mitmdump(os.environ)
    upstream.proxies()
    upstream.trusted_certificates()


@contextmanager
def recording(traffic: Path, sites: Iterable[str] = (), *, browser_trust: bool = True) -> Iterator[Recording]:
    """Each exchange is appended to the WARC `traffic` as it ends, without its secrets."""
    with closing(Watchdog()) as watchdog:
        scratch = Path(tempfile.mkdtemp(prefix="fetchproof-"))
        watchdog.at_end(shutil.rmtree, scratch, True)
        capture = Capture(traffic.absolute(), Sites(sites), secrets_in(os.environ), watchdog)
        with running_mitmdump(capture, scratch, watchdog) as proxy:
            trust = _browser_trust(proxy, scratch, watchdog) if browser_trust else {}
            direct = DirectConnections(scratch, proxy.url, capture)
            yield Recording(_variables(proxy) | direct.variables() | trust, capture, watchdog, direct)
            direct.note_gaps()


def _variables(proxy: Mitmdump) -> dict[str, str]:
    own_flags = os.environ.get("CHROME_EXTRA_FLAGS", "")
    return {
        **dict.fromkeys(PROXY_VARIABLES, proxy.url),
        **dict.fromkeys(_BUNDLE_VARIABLES, str(proxy.bundle)),
        **dict.fromkeys(("no_proxy", "NO_PROXY"), _NO_EXCEPTIONS),
        # Given --proxy-server, Chromium reads no NO_PROXY and would go round the recorder to loopback.
        "CHROME_EXTRA_FLAGS": f"{own_flags} --proxy-bypass-list={_NO_EXCEPTIONS}".strip(),
        "NODE_USE_ENV_PROXY": "1",
        "SYSTEM_WGETRC": str(_wget_settings(proxy)),
    }


def _wget_settings(proxy: Mitmdump) -> Path:
    """Wget with GnuTLS reads no variable for certificates."""
    system, copy = Path(os.environ.get("SYSTEM_WGETRC") or "/etc/wgetrc"), proxy.bundle.with_name("wgetrc")
    settings = system.read_bytes() if os.access(system, os.R_OK) else b""
    copy.write_bytes(settings + b"\nca_certificate = " + os.fsencode(proxy.bundle) + b"\n")
    return copy


def _browser_trust(proxy: Mitmdump, scratch: Path, watchdog: Watchdog) -> dict[str, str]:
    if not (library := nss.load_nss()):
        return {}
    substitute = make_substitute(scratch, os.environ)
    watchdog.at_end(return_new_files, substitute.path, substitute.real)
    is_written = nss.write_database(library, substitute.database, proxy.certificate.read_text("ascii"))
    return {substitute.variable: str(substitute.path)} if is_written else {}
