"""Starting runs, and looking at what they leave."""

import json
import os
import signal
import subprocess
import sys
import time
from contextlib import contextmanager
from pathlib import Path

from fetchproof.benchmark.subjects.transcripts import Transcript
from fetchproof.formats.subject import Outcome, SubjectInfo, Usage


def read_json(path):
    return json.loads(Path(path).read_text())


def scored(out):
    return sorted(path.parent.name for path in Path(out).glob("trials/*/score.json"))


def contents(folder):
    return {path: path.read_bytes() for path in Path(folder).rglob("*") if path.is_file()}


def wait_until(condition, seconds=90):
    deadline = time.monotonic() + seconds
    while not condition():
        assert time.monotonic() < deadline, "waited in vain"
        time.sleep(0.02)


def alive(pid):
    try:
        return Path(f"/proc/{pid}/stat").read_text().rpartition(")")[2].split()[0] != "Z"
    except OSError:
        return False


def pids_in(path):
    return path.read_text().split() if path.exists() else []


@contextmanager
def in_background(*args, module="fetchproof", env=None, output=subprocess.PIPE):
    argv = [sys.executable, "-m", module, *map(str, args)]
    options = {"stdout": output, "stderr": output, "text": True, "env": os.environ | (env or {})}
    # A shell that starts the tests in the background has them ignore Ctrl-C.
    with subprocess.Popen(argv, preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL), **options) as process:
        try:
            yield process
        finally:
            process.kill()


class ScriptedSubject:
    """Ends each attempt as its script says, and then with `otherwise`."""

    launches_program = False

    def __init__(self):
        self.script, self.otherwise, self.usd, self.version, self.calls = [], "finished", None, "1.0", 0
        self.reply = "{}"

    def describe(self, limits):
        return SubjectInfo(name="scripted", scripted=True, version=self.version, abilities=())

    async def run(self, assignment):
        self.calls += 1
        ending = self.script.pop(0) if self.script else self.otherwise
        transcript = Transcript("scripted", self.version, assignment.prompt).to_atif()
        return Outcome(reply=self.reply, ending=ending, transcript=transcript, usage=Usage(usd=self.usd))
