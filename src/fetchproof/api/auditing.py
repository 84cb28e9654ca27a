"""Audits a run folder and a write-up of it, and fills in a write-up's figures."""

from functools import partial
from hashlib import sha256
from pathlib import Path

from fetchproof import __version__
from fetchproof.auditing import integrity, verdict
from fetchproof.auditing.review import Reviewer, Reviewing
from fetchproof.auditing.template import render_template
from fetchproof.auditing.totals import check_totals
from fetchproof.auditing.worksheet import Worksheet
from fetchproof.auditing.writeup.checking import WriteupChecker
from fetchproof.benchmark.reports.loading import load_study
from fetchproof.benchmark.reports.study import Study
from fetchproof.benchmark.reports.summarize import summarize_study
from fetchproof.benchmark.runs.folder import RunFolder, check_outside_seal
from fetchproof.benchmark.subjects.catalog import parse_subject
from fetchproof.errors import FetchproofError
from fetchproof.formats.audit import Audit, Disclosure
from fetchproof.formats.storage import check_no_input, write_output, write_whole
from fetchproof.text import MEBIBYTE, StrPath, read_bytes, read_text

MAX_WRITEUP_BYTES = MEBIBYTE


def audit(
    folder: StrPath,
    *,
    writeup: StrPath | None = None,
    reviewer: str | Reviewer | None = None,
    out: StrPath | None = None,
) -> Audit:
    """Check a run, and the Markdown file `writeup` against it. Writes `out`, by default `AUDIT-VERDICT.md` in the run.

    A fault in the run or the write-up is a finding. Only a folder that is no run at all, an unusable write-up or
    `out`, or a reviewer that cannot be started raises. `reviewer` is a subject's name, such as `claude`.
    """
    run, sheet = Path(folder), Worksheet()
    integrity.require_run(run)
    target, write = (run / verdict.VERDICT, write_whole) if out is None else (Path(out), write_output)
    check_outside_seal(target)
    if writeup is not None:
        check_no_input(target, Path(writeup))
    text, digest = _read_writeup(Path(writeup)) if writeup is not None else (None, None)
    reviewing = _reviewing(reviewer, run, text)
    seal = integrity.check_files(RunFolder(run), sheet)
    manifest = integrity.check_trials(RunFolder(run), sheet)
    integrity.check_scorer(sheet)
    study = _load(run, sheet) if manifest else None
    caveats: tuple[Disclosure, ...] = ()
    if manifest and study:
        summary = summarize_study(study)
        check_totals(run, study, summary, sheet)
        caveats = tuple(Disclosure(caveat=caveat, stated=None) for caveat in summary.caveats)
        if text is not None:
            checker = WriteupChecker(text, study, summary, sheet)
            if reviewing:
                checker.translate(partial(reviewing.ask, manifest, summary, sheet))
            caveats = checker.conclude()
    else:
        sheet.unchecked.append("The totals, and any write-up: the run is too damaged to add up.")
    if text is None:
        sheet.unchecked.append("Any write-up: none was given.")
    else:
        sheet.unchecked.append("Causes, framing, and whatever the write-up's links lead to.")
    result = Audit(
        verdict=sheet.verdict(),
        ok=sheet.verdict() == "ACCEPT",
        findings=sheet.findings(),
        checked=tuple(sheet.checked),
        unchecked=tuple(dict.fromkeys(sheet.unchecked)),
        caveats=caveats,
        seal=seal,
        writeup_sha256=digest,
        auditor=f"fetchproof {__version__}",
        review=reviewing.review if reviewing else None,
    )
    write(target, verdict.render(result).encode())
    return result


def render(folder: StrPath, template: StrPath) -> str:
    """The text of the file `template`, with references such as `{{ passed("codex") }}` filled in from the run."""
    text = read_text(Path(template), "template", MAX_WRITEUP_BYTES)
    integrity.require_run(Path(folder))
    return render_template(text, summarize_study(load_study([Path(folder)])), str(template))


def _read_writeup(path: Path) -> tuple[str, str]:
    text = read_text(path, "write-up", MAX_WRITEUP_BYTES)
    if not text.replace("\0", "").strip():
        raise FetchproofError(f"the write-up {path} holds no text; give a Markdown file")
    # A pipe can be read only once.
    data = read_bytes(path, "write-up", MAX_WRITEUP_BYTES) if path.is_file() else text.encode()
    return text, sha256(data).hexdigest()


def _reviewing(reviewer: str | Reviewer | None, run: Path, text: str | None) -> Reviewing | None:
    if reviewer is None:
        return None
    if text is None:
        raise FetchproofError("a reviewer needs a write-up to read; give one with --writeup")
    return Reviewing(Reviewer(parse_subject(reviewer)) if isinstance(reviewer, str) else reviewer, run)


def _load(run: Path, sheet: Worksheet) -> Study | None:
    try:
        return load_study([run])
    except FetchproofError as error:
        sheet.block("seal", integrity.UNREADABLE, str(error))
        return None
