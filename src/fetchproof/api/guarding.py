"""Run a scraper, record its traffic, and verify its output."""

import shutil
import signal
import tempfile
from collections.abc import Sequence
from pathlib import Path
from typing import Unpack

from msgspec.structs import replace

from fetchproof.api.verifying import Options, read_checks, verify_by
from fetchproof.errors import FetchproofError
from fetchproof.formats.storage import encode
from fetchproof.formats.verification import Verification
from fetchproof.verification.guard.capture import Capture
from fetchproof.verification.guard.folder import GuardFolder
from fetchproof.verification.guard.recorder import check_set_up, recording
from fetchproof.verification.report.page import render

_STDERR = 2
_WHY_NOTHING = (
    "Most likely the command ignores HTTP_PROXY and HTTPS_PROXY (it may set a proxy in its own code), reads from a"
    " cache, or has a remote service fetch for it."
)


def guard(
    command: Sequence[str], out: Path, claim: Path | None, *, browser_trust: bool, **options: Unpack[Options]
) -> Verification:
    """Run `command`, and verify its standard output, or the file `claim` that it writes, against its own traffic.

    `out` gets the traffic, the claim, result.json and report.html. Raises FetchproofError where the command fails,
    gives no claim, or sends nothing through the recorder.
    """
    folder, checks, sites = GuardFolder(out), read_checks(options), tuple(options.get("sites", ()))
    check_set_up(sites)
    _check_call(command, claim, folder)
    with folder.taken() as earlier:
        before = _fingerprint(claim)
        # The output waits in a file with no name, until its secrets are known.
        with tempfile.TemporaryFile() as stdout:
            with recording(folder.traffic, sites, browser_trust=browser_trust) as running:
                status = running.run(command, _STDERR if claim else stdout)
            stdout.seek(0)
            is_written = claim and _fingerprint(claim) not in (None, before)
            output = claim.read_bytes() if claim and is_written else stdout.read()
        kept = running.capture.redactor.claim(output)
        folder.write(folder.claim, kept)
        _check_run(command[0], status, running.capture, folder)
        if claim and not is_written:
            raise FetchproofError(_not_written(claim, folder))
        if not claim and not output:
            raise FetchproofError(
                f"the command {command[0]} printed nothing; have it print its JSON or CSV, or name the file that it"
                " writes with --claim"
            )
        judged = claim if claim and kept == output else folder.claim
        verification = verify_by(checks, judged, folder.traffic, sites)
        moved = (f"Moved the files of the run before to {earlier}.",) if earlier else ()
        verification = replace(verification, notes=(*verification.notes, *running.capture.notes, *moved))
        folder.write(folder.report, render(verification).encode())
        folder.write(folder.result, encode(verification))
    return verification


def _check_call(command: Sequence[str], claim: Path | None, folder: GuardFolder) -> None:
    if not shutil.which(command[0]):
        raise FetchproofError(f"cannot run {command[0]}: no such program, or it is not executable")
    if claim and claim.resolve() in [file.resolve() for file in folder.files]:
        raise FetchproofError(f"guard writes {claim} itself; have the command write its claim to another file")


def _check_run(program: str, status: int, capture: Capture, folder: GuardFolder) -> None:
    problems = " ".join(capture.problems)
    if status:
        how = f"exit status {status}" if status > 0 else f"signal {-status} ({signal.strsignal(-status)})"
        kept = f"its traffic is in {folder.traffic}" if capture.exchanges else "no traffic was recorded"
        raise FetchproofError(f"the command {program} failed with {how}; {kept}. {problems}".strip())
    if not capture.exchanges:
        raise FetchproofError(f"no traffic was recorded, so nothing can be verified. {problems or _WHY_NOTHING}")


def _fingerprint(path: Path | None) -> tuple[int, ...] | None:
    if not path or not path.is_file():
        return None
    status = path.stat()
    return status.st_ino, status.st_size, status.st_mtime_ns, status.st_ctime_ns


def _not_written(claim: Path, folder: GuardFolder) -> str:
    anyway = f"fetchproof verify {claim} --evidence {folder.traffic}"
    stale = f", which is left from before; to check it anyway: {anyway}" if claim.is_file() else ""
    return f"the command did not write the claim file {claim}{stale}"
