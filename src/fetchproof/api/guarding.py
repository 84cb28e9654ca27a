"""Run a scraper, record its traffic, and verify its output."""

import shutil
import signal
import tempfile
from collections.abc import Sequence
from pathlib import Path
from typing import Unpack

from msgspec.structs import replace

from fetchproof.api.verifying import Options, check_options, verify_file
from fetchproof.errors import FetchproofError
from fetchproof.formats.storage import encode
from fetchproof.formats.verification import Verification
from fetchproof.text import StrPath
from fetchproof.verification.guard.folder import GuardFolder
from fetchproof.verification.guard.recorder import Recorded, check_set_up, record
from fetchproof.verification.report.page import render

_STDERR = 2
_WHY_NOTHING = (
    "Most likely the command ignores HTTP_PROXY and HTTPS_PROXY (it may set a proxy in its own code), reads from a"
    " cache, or has a remote service fetch for it."
)


def guard(
    command: Sequence[str],
    out: StrPath,
    *,
    claim: StrPath | None = None,
    browser_trust: bool = True,
    **options: Unpack[Options],
) -> Verification:
    """Run `command`, and verify its standard output, or the file `claim` that it writes, against its own traffic.

    `out` gets the traffic, the claim, result.json and report.html. Raises FetchproofError where the command fails,
    gives no claim, or sends nothing through the recorder.
    """
    folder, claim_file = GuardFolder(Path(out)), Path(claim) if claim else None
    sites = options.get("sites", ())
    options["sites"] = sites = (sites,) if isinstance(sites, str) else tuple(sites)
    check_options(**options)
    check_set_up(sites)
    _check_call(command, claim_file, folder)
    with folder.taken() as earlier:
        before = _fingerprint(claim_file)
        # The output waits in a file with no name, until its secrets are known.
        with tempfile.TemporaryFile() as stdout:
            recorded = record(
                command, folder.traffic, _STDERR if claim_file else stdout, sites, browser_trust=browser_trust
            )
            stdout.seek(0)
            is_written = claim_file and _fingerprint(claim_file) not in (None, before)
            output = claim_file.read_bytes() if claim_file and is_written else stdout.read()
        kept = recorded.capture.redactor.claim(output)
        folder.write(folder.claim, kept)
        _check_run(command[0], recorded, folder)
        if claim_file and not is_written:
            raise FetchproofError(_not_written(claim_file, folder))
        if not claim_file and not output:
            raise FetchproofError(
                f"the command {command[0]} printed nothing; have it print its JSON or CSV, or name the file that it"
                " writes with --claim"
            )
        verification = verify_file(
            claim_file if claim_file and kept == output else folder.claim, [folder.traffic], **options
        )
        moved = (f"Moved the files of the run before to {earlier}.",) if earlier else ()
        verification = replace(verification, notes=(*verification.notes, *recorded.capture.notes, *moved))
        folder.write(folder.report, render(verification).encode())
        folder.write(folder.result, encode(verification))
    return verification


def _check_call(command: Sequence[str], claim_file: Path | None, folder: GuardFolder) -> None:
    if isinstance(command, str) or not command:
        raise FetchproofError("give the command as a list of its arguments, like ['python', 'scrape.py']")
    if not shutil.which(command[0]):
        raise FetchproofError(f"cannot run {command[0]}: no such program, or it is not executable")
    if claim_file and claim_file.resolve() in [file.resolve() for file in folder.files]:
        raise FetchproofError(f"guard writes {claim_file} itself; have the command write its claim to another file")


def _check_run(program: str, recorded: Recorded, folder: GuardFolder) -> None:
    status, problems = recorded.status, " ".join(recorded.capture.problems)
    if status:
        how = f"exit status {status}" if status > 0 else f"signal {-status} ({signal.strsignal(-status)})"
        kept = f"its traffic is in {folder.traffic}" if recorded.capture.exchanges else "no traffic was recorded"
        raise FetchproofError(f"the command {program} failed with {how}; {kept}. {problems}".strip())
    if not recorded.capture.exchanges:
        raise FetchproofError(f"no traffic was recorded, so nothing can be verified. {problems or _WHY_NOTHING}")


def _fingerprint(path: Path | None) -> tuple[int, ...] | None:
    if not path or not path.is_file():
        return None
    status = path.stat()
    return status.st_ino, status.st_size, status.st_mtime_ns, status.st_ctime_ns


def _not_written(claim_file: Path, folder: GuardFolder) -> str:
    anyway = f"fetchproof verify {claim_file} --evidence {folder.traffic}"
    stale = f", which is left from before; to check it anyway: {anyway}" if claim_file.is_file() else ""
    return f"the command did not write the claim file {claim_file}{stale}"
