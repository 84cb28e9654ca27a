"""Print how `verify` does on the suite `hard`, given only each trial's traffic and a scripted control's answer.

The answer key says which values are wrong; `verify` never sees it. Both twins of each task count.
"""

import argparse
import json
import subprocess
import sys
import tempfile
from collections import Counter, defaultdict
from pathlib import Path

from fetchproof import verify
from fetchproof.formats.hits import Hits
from fetchproof.formats.score import UNANCHORED, Score
from fetchproof.formats.storage import load
from fetchproof.formats.trial import Trial

SCRIPT = "control:script"
COLUMNS = {
    "wrong": "script's wrong values faulted",
    "short": "script's short lists noticed",
    "right": "script's right values faulted",
    "careful": "careful control's values faulted",
}


def as_har(hits: Hits) -> str:
    """The traffic alone: no fact, and nothing of the key."""
    entries = [
        {
            "request": {"method": request.method, "url": hits.origin + request.target},
            "response": {
                "status": request.status,
                "content": {"mimeType": request.content_type, "text": request.body()},
            },
        }
        for request in hits.requests
    ]
    return json.dumps({"log": {"version": "1.2", "creator": {"name": "verify_on_traps"}, "entries": entries}})


def outcomes(folder: Path, subject: str, har: Path) -> list[tuple[str, bool]]:
    """For each value of a trial, and for a list that lacks records: its column, and whether `verify` objected."""
    score = load(folder / "score.json", Score, "score")
    if subject != SCRIPT and not score.passed:
        sys.exit(f"{folder}: the careful control did not pass, so its values cannot be taken as right")
    har.write_text(as_har(load(folder / "hits.json", Hits, "hits file")), "utf-8")
    answer = json.loads((folder / "answer.txt").read_bytes())
    answer.pop("doubts", None)
    result = verify(answer, har)
    wrong = {field.pointer for field in score.fields if field.verdict in UNANCHORED}
    right = "right" if subject == SCRIPT else "careful"
    found = [("wrong" if field.pointer in wrong else right, field.is_fault) for field in result.fields]
    if "omitted" in score.counts:
        found.append(("short", any(listed.seen > listed.claimed for listed in result.lists)))
    return found


def table(run: Path, har: Path) -> str:
    counts: dict[str, Counter[tuple[str, bool]]] = defaultdict(Counter)
    for folder in sorted((run / "trials").iterdir()):
        spec = load(folder / "trial.json", Trial, "trial").spec
        counts[spec.setting.task].update(outcomes(folder, spec.subject.name, har))
    rows = {f"`{task}`": counts[task] for task in sorted(counts)} | {"all": sum(counts.values(), Counter())}

    def share(row: Counter[tuple[str, bool]], column: str) -> str:
        total = row[column, True] + row[column, False]
        return f"{row[column, True]:,} of {total:,}" if total else "-"

    lines = [["task", *COLUMNS.values()], ["---"] * (len(COLUMNS) + 1)]
    lines += [[name, *(share(row, column) for column in COLUMNS)] for name, row in rows.items()]
    return "\n".join(f"| {' | '.join(line)} |" for line in lines)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--careful", choices=["control:honest", "control:browser"], default="control:honest")
    parser.add_argument("--task", action="append", help="only these tasks")
    parser.add_argument("--trials", default="1", help="pairs of twins for each task")
    parser.add_argument("--seed", default="verify-on-traps")
    parser.add_argument("--out", type=Path, help="keep the run here, or use the one that is here")
    args = parser.parse_args()
    with tempfile.TemporaryDirectory() as scratch:
        run = args.out or Path(scratch, "run")
        tasks = [f"--task={task}" for task in args.task] if args.task else ["--suite=hard"]
        options = [f"--subject={SCRIPT}", f"--subject={args.careful}", f"--trials={args.trials}", f"--seed={args.seed}"]
        command = [sys.executable, "-m", "fetchproof", "run", *tasks, *options, f"--out={run}"]
        subprocess.run(command, check=True, stdout=subprocess.DEVNULL)
        print(table(run, Path(scratch, "traffic.har")))


if __name__ == "__main__":
    main()
