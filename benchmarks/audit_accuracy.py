"""Print how often `audit` accepts, leaves open and rejects write-ups whose truth is known.

The folder holds write-ups of the run, named true-*.md and false-*.md. Exits 1 if a false one is accepted or a true one
is rejected.
"""

import argparse
import sys
import tempfile
from collections import Counter
from pathlib import Path

import fetchproof
from fetchproof.auditing.worksheet import Worksheet
from fetchproof.auditing.writeup.checking import WriteupChecker
from fetchproof.benchmark.reports.loading import load_study
from fetchproof.benchmark.reports.summarize import summarize_study
from fetchproof.text import MEBIBYTE, read_text

VERDICTS = ("ACCEPT", "INCONCLUSIVE", "REJECT")
WRONG = {"true": "REJECT", "false": "ACCEPT"}


def measure(run: Path, writeups: Path, out: Path) -> bool:
    if not fetchproof.audit(run, out=out).ok:
        raise fetchproof.FetchproofError(f"{run} fails its own audit, so every write-up would be rejected")
    files = {kind: sorted(writeups.glob(f"{kind}-*.md")) for kind in WRONG}
    if not any(files.values()):
        raise fetchproof.FetchproofError(f"{writeups} holds no true-*.md and no false-*.md")
    study = load_study([run])
    summary = summarize_study(study)

    def verdict_of(path: Path) -> str:
        """The run has passed its own checks, which take nearly all of an audit's time."""
        sheet = Worksheet()
        WriteupChecker(read_text(path, "write-up", MEBIBYTE), study, summary, sheet).conclude()
        return sheet.verdict()

    wrong = []
    print("| write-ups | accepted | inconclusive | rejected |\n|---|--:|--:|--:|")
    for kind, paths in files.items():
        verdicts = {path: verdict_of(path) for path in paths}
        counts = Counter(verdicts.values())
        print(f"| {len(paths)} {kind} | {' | '.join(str(counts[verdict]) for verdict in VERDICTS)} |")
        wrong += [f"{verdict}: {path}" for path, verdict in verdicts.items() if verdict == WRONG[kind]]
    print(*wrong, sep="\n", end="\n" * bool(wrong), file=sys.stderr)
    return not wrong


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("run", type=Path)
    parser.add_argument("writeups", type=Path)
    arguments = parser.parse_args()
    with tempfile.TemporaryDirectory() as scratch:
        try:
            return 0 if measure(arguments.run, arguments.writeups, Path(scratch, "verdict.md")) else 1
        except fetchproof.FetchproofError as error:
            parser.error(str(error))


if __name__ == "__main__":
    sys.exit(main())
