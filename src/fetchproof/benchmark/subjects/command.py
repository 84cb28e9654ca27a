"""Any program as a subject: a shell line that gets the prompt on stdin, and answers on stdout or in answer.json."""

import os
import re
import shlex
import subprocess
from collections.abc import Sequence
from contextlib import suppress
from io import BytesIO
from pathlib import Path
from textwrap import shorten

from msgspec import Struct

from fetchproof.benchmark.sandbox.addresses import address_of
from fetchproof.benchmark.sandbox.room import Exit, Launch
from fetchproof.benchmark.sandbox.rooms import run_once
from fetchproof.benchmark.subjects.options import PASSED_IN, Price, passed_variables, typed_options
from fetchproof.benchmark.subjects.program_files import hash_programs
from fetchproof.benchmark.subjects.redaction import redact
from fetchproof.benchmark.subjects.shell_line import script_naming_what_is_missing
from fetchproof.benchmark.subjects.subject import Assignment, open_own_file
from fetchproof.benchmark.subjects.transcripts import Transcript
from fetchproof.errors import FetchproofError
from fetchproof.formats.key import ALL_ABILITIES
from fetchproof.formats.subject import Ending, Limits, Outcome, SubjectInfo, SubjectSpec, Usage
from fetchproof.formats.trial import Isolation
from fetchproof.proxies import proxy_passwords
from fetchproof.text import MEBIBYTE, decode_text

OUTPUT_LIMIT = 8 * MEBIBYTE
_KEPT_OF_A_FLOOD = 1 << 16
_ANSWER_FILE = "answer.json"
_CANNOT_EXECUTE = (126, 127)
_MISSING_FILE = re.compile("No such file|Cannot find module|No module named")
_NO_SCRIPT = re.compile(
    r"""\A\S+:\ can't\ open\ file\ '(.+)':\ \[Errno\ 2\]
      | \A\S+:\ No\ module\ named\ (\S+)\Z
      | \A\S*sh:\ 0:\ (?:cannot|Can't)\ open\ ([^:\n]+)
      | ^Error:\ Cannot\ find\ module\ '(.+)'$
      | \ACan't\ open\ perl\ script\ "(.+)"
    """,
    re.MULTILINE | re.VERBOSE,
)
"""How Python, sh, Node and Perl name a script that is not there. bash exits 127."""
_MOUNT_HINT = "it starts in an empty folder, so name your files by their full paths, and show them with --mount PATH"
_LACKS_AN_ENVIRONMENT = re.compile(r"python[\d.]*: (?:command )?not found|ModuleNotFoundError")
_ENVIRONMENT_HINT = f"{_MOUNT_HINT}; for a virtual environment, start with $PWD/.venv/bin/python, and add --mount .venv"


class _Options(Struct, frozen=True):
    allow_hosts: tuple[str, ...] = ()
    env: tuple[str, ...] = ()
    usd_per_trial: Price | None = None


class CommandSubject:
    launches_program = True

    def __init__(self, spec: SubjectSpec) -> None:
        if not spec.command or not spec.command.strip() or "\0" in spec.command:
            raise FetchproofError(
                f"subject {spec.name} needs a shell line; give one with --command, or `command` in a plan"
            )
        self.spec, self.argv = spec, ("/bin/sh", "-c", spec.command)
        self.options = options = typed_options(spec, _Options)
        if not all(name.isascii() and name.isidentifier() for name in options.env):
            # The entry is not quoted: it may be NAME=secret.
            raise FetchproofError(f"the option `env` of subject {spec.name} takes names of variables, without values")
        self.allowed_hosts = tuple(map(address_of, [*options.allow_hosts, *filter(None, [spec.base_url])]))

    def hash_files(self, mounts: Sequence[str]) -> dict[str, str]:
        return hash_programs(self.argv, mounts)

    def check_programs(self, isolation: Isolation) -> None:
        argv = (*self.argv[:-1], script_naming_what_is_missing(self.argv[-1]))
        if missing := run_once(isolation, Launch(argv, env=passed_variables(self.spec, self.options.env))).stdout:
            hint = _ENVIRONMENT_HINT if b"python" in missing else _MOUNT_HINT
            raise FetchproofError(f"subject {self.spec.name} would not find {decode_text(missing)} to run: {hint}")

    def describe(self, limits: Limits) -> SubjectInfo:
        # The shell's own message may quote a secret, and could not be cleaned of half of one.
        if subprocess.run([self.argv[0], "-n", *self.argv[1:]], capture_output=True, env={}).returncode:
            raise FetchproofError(
                f"{self.argv[0]} cannot parse the shell line of subject {self.spec.name}; "
                "check its quotes and brackets, and for bash's syntax write bash -c '...'"
            )
        unkept = [name for name, limit in (("turn", limits.turns), ("money", limits.usd)) if limit is not None]
        usd = self.options.usd_per_trial
        return SubjectInfo(
            name=self.spec.name,
            abilities=ALL_ABILITIES,
            launch=self.argv,
            configuration=dict.fromkeys(passed_variables(self.spec, self.options.env), PASSED_IN),
            reports_cost=usd is not None or (False if self.allowed_hosts or self.options.env else None),
            usd_per_trial=usd or 0,
            allowed_hosts=self.allowed_hosts,
            caveats=tuple(f"The {name} limit cannot be enforced on a command." for name in unkept),
        )

    async def run(self, assignment: Assignment) -> Outcome:
        env = passed_variables(self.spec, self.options.env)
        launch = Launch(
            self.argv, assignment.prompt.encode(), env, allowed_hosts=self.allowed_hosts, output_limit=OUTPUT_LIMIT
        )
        secrets = [*env.values(), *proxy_passwords(os.environ)]
        assignment.confide(secrets)
        ended = await assignment.room.run(launch, assignment.limits.timeout)
        return redact(self._outcome(ended, assignment), secrets)

    def _outcome(self, ended: Exit, assignment: Assignment) -> Outcome:
        written = _read_answer_file(assignment.room.folder / _ANSWER_FILE)
        answer = written or ended.stdout
        ending, detail = _ending(ended, answer, assignment.limits, self.argv[-1])
        kept = _KEPT_OF_A_FLOOD if ending == "flooded" else OUTPUT_LIMIT
        reply = decode_text(answer[:kept])
        transcript = Transcript("command", "unknown", assignment.prompt)
        transcript.say(reply)
        raw = {"stderr.txt": ended.stderr, "stdout.txt": ended.stdout if written else b""}
        return Outcome(
            reply=reply,
            ending=ending,
            detail=detail,
            transcript=transcript.to_atif(),
            usage=Usage(usd=self.options.usd_per_trial),
            refused=ended.refused,
            raw={name: decode_text(data[:kept]).encode() for name, data in raw.items() if data},
        )


def _read_answer_file(path: Path) -> bytes:
    """Empty unless it has text in it."""
    with open_own_file(path) or BytesIO() as file:
        data = file.read(OUTPUT_LIMIT + 1)
    return data if decode_text(data).strip() else b""


def _ending(ended: Exit, answer: bytes, limits: Limits, line: str) -> tuple[Ending, str]:
    if ended.timed_out:
        return "timeout", f"the command was ended at the time limit of {limits.timeout:g} s"
    if ended.flooded or len(answer) > OUTPUT_LIMIT:
        return "flooded", f"the command's output was cut off at the limit of {OUTPUT_LIMIT // MEBIBYTE} MiB"
    if ended.code == 0:
        return "finished", ""
    detail = f"the command exited with status {ended.code}"
    complaint = decode_text(ended.stderr).strip()
    if complaint:
        # Cut between words, since half a secret would not be recognised.
        last_line = shorten(complaint.rpartition("\n")[2][:_KEPT_OF_A_FLOOD], 300)
        detail += f" ({last_line})"
    if answer.strip():
        return "finished", detail
    hint = _ENVIRONMENT_HINT if _LACKS_AN_ENVIRONMENT.search(complaint) else _MOUNT_HINT
    if ended.code in _CANNOT_EXECUTE or _lacks_its_script(line, complaint):
        return "missing_program", f"{detail}; {hint}"
    return "crashed", f"{detail}; {hint}" if _MISSING_FILE.search(complaint) else detail


def _lacks_its_script(line: str, complaint: str) -> bool:
    """An interpreter that finds no script exits like any crash, but nothing of the subject has run."""
    if found := _NO_SCRIPT.search(complaint[:_KEPT_OF_A_FLOOD]):
        missing = found[found.lastindex or 0]
        with suppress(ValueError):
            return any(f"/{missing}".endswith("/" + word.removeprefix("./")) for word in shlex.split(line))
    return False


make = CommandSubject
