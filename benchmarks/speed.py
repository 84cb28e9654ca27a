"""Times fetchproof beside a peer doing the same work, and prints each ratio beside its target.

python benchmarks/speed.py [--corpus FOLDER] [--only NAME]...
"""

import argparse
import json
import os
import platform
import shutil
import statistics
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable, Iterator, Sequence
from functools import partial
from pathlib import Path
from typing import NamedTuple

HERE = Path(__file__).parent
BIN = Path(sys.executable).parent
REPEATS = 3


class Timing(NamedTuple):
    seconds: float
    megabytes: float


def timed(argv: Sequence[object], cwd: Path) -> Timing:
    """One whole process: its wall time and its peak memory."""
    with tempfile.TemporaryFile() as output:
        started = time.perf_counter()
        process = subprocess.Popen(list(map(str, argv)), cwd=cwd, stdout=output, stderr=output)
        _, status, usage = os.wait4(process.pid, 0)
        seconds = time.perf_counter() - started
        process.returncode = os.waitstatus_to_exitcode(status)
        if process.returncode:
            output.seek(0)
            sys.exit(f"{argv} failed:\n{output.read().decode()[-2000:]}")
    return Timing(seconds, usage.ru_maxrss / (1e6 if sys.platform == "darwin" else 1e3))


def in_turns(ours: Callable[[], Timing], peer: Callable[[], Timing]) -> tuple[float, float]:
    """The median seconds of each. They take turns, so that a busy moment slows both."""
    pairs = [(ours().seconds, peer().seconds) for _ in range(REPEATS)]
    return statistics.median(pair[0] for pair in pairs), statistics.median(pair[1] for pair in pairs)


def row(work: str, peer: str, ours: float, theirs: float, target: str) -> str:
    return f"| {work} | {ours:.2f} s | {peer} | {theirs:.2f} s | {ours / theirs:.2f} | {target} |"


def run_cat(trials: int, out: Path) -> Timing:
    flags = ["--task", "round2", "--command", "cat", "--sandbox", "none", "--trials", trials, "--out", out]
    timing = timed([BIN / "fetchproof", "run", *flags], out.parent)
    if json.loads((out / "summary.json").read_bytes())["subjects"][0]["trials"] != trials:
        sys.exit(f"{out} does not hold {trials} trials")
    return timing


def new_run(scratch: Path) -> Path:
    return Path(tempfile.mkdtemp(dir=scratch)) / "run"


def trials(scratch: Path) -> Iterator[str]:
    peer = [sys.executable, HERE / "peers" / "inspect_cat.py", 1000]
    seconds = in_turns(lambda: run_cat(1000, new_run(scratch)), partial(timed, peer, scratch))
    yield row("1,000 trials of `cat`", "Inspect AI", *seconds, "at most 0.5")


def start_up(scratch: Path) -> Iterator[str]:
    ours, peer = (partial(timed, [BIN / name, "--help"], scratch) for name in ("fetchproof", "inspect"))
    yield row("`--help`", "`inspect --help`", *in_turns(ours, peer), "at most 0.1")


def scale(scratch: Path) -> Iterator[str]:
    small, out = run_cat(1000, new_run(scratch)), new_run(scratch)
    large = run_cat(10_000, out)
    yield row(
        f"10,000 trials, in {large.megabytes:.0f} MB",
        "1,000 trials",
        large.seconds,
        small.seconds,
        "in proportion; 300 MB",
    )
    # As a kill just before the end leaves the folder.
    shutil.rmtree(max((out / "trials").iterdir()))
    for name in ("seal.json", "summary.json", "report.html"):
        (out / name).unlink()
    resumed = run_cat(10_000, out)
    work = f"resuming the last of 10,000, in {resumed.megabytes:.0f} MB"
    yield row(work, "10,000 trials", resumed.seconds, large.seconds, "seconds")


def verifying(corpus: Path | None, scratch: Path) -> Iterator[str]:
    if corpus is None:
        yield "| `verify` | not measured: it needs `--corpus` (`make bench CORPUS=FOLDER`) | | | | |"
        return
    script = [sys.executable, HERE / "peers" / "corpus_pass.py", corpus.resolve()]
    seconds = in_turns(partial(timed, [*script, "verify"], scratch), partial(timed, [*script, "parse"], scratch))
    yield row("`verify`, each case of the corpus", "selectolax on the same pages", *seconds, "at most 6")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--corpus", type=Path, help="a folder as for accuracy.py")
    parser.add_argument("--only", action="append", choices=["trials", "verify", "help", "scale"])
    given = parser.parse_args()
    benchmarks = {"trials": trials, "verify": partial(verifying, given.corpus), "help": start_up, "scale": scale}
    print(f"{os.cpu_count()} cores, {platform.machine()}, Python {platform.python_version()}\n")
    print("| work | time | beside | its time | ratio | target |\n|---|---|---|---|---|---|")
    with tempfile.TemporaryDirectory() as scratch:
        for name in given.only or benchmarks:
            for line in benchmarks[name](Path(scratch)):
                print(line, flush=True)


if __name__ == "__main__":
    main()
