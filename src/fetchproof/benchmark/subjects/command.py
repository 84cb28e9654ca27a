"""Any program as a subject: a shell line that gets the prompt on stdin, and answers on stdout or in answer.json."""

import os
import re
import shlex
import stat
import subprocess
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path
from textwrap import shorten

from fetchproof.benchmark.sandbox.addresses import address_of
from fetchproof.benchmark.sandbox.room import Exit, Launch
from fetchproof.benchmark.subjects.options import PASSED_IN, passed_variables
from fetchproof.benchmark.subjects.redaction import redact
from fetchproof.benchmark.subjects.subject import Assignment, Subject
from fetchproof.benchmark.subjects.transcripts import Transcript
from fetchproof.errors import FetchproofError, check_known
from fetchproof.formats.key import ALL_ABILITIES
from fetchproof.formats.subject import Ending, Limits, Outcome, SubjectInfo, SubjectSpec
from fetchproof.proxies import proxy_passwords
from fetchproof.text import MEBIBYTE, decode_text

OUTPUT_LIMIT = 8 * MEBIBYTE
_KEPT_OF_A_FLOOD = 1 << 16
_ANSWER_FILE = "answer.json"
_OPTIONS = ("allow_hosts", "env")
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
_ENVIRONMENT_HINT = "to use a virtual environment, start the line with $PWD/.venv/bin/python, and add --mount .venv"


@dataclass(frozen=True)
class CommandSubject:
    spec: SubjectSpec
    argv: tuple[str, ...]
    variables: tuple[str, ...]
    allowed_hosts: tuple[str, ...]
    launches_program = True

    def describe(self, limits: Limits) -> SubjectInfo:
        # The shell's own message may quote a secret, and could not be cleaned of half of one.
        if subprocess.run([self.argv[0], "-n", *self.argv[1:]], capture_output=True, env={}).returncode:
            raise FetchproofError(
                f"{self.argv[0]} cannot parse the shell line of subject {self.spec.name}; "
                "check its quotes and brackets, and for bash's syntax write bash -c '...'"
            )
        unkept = [name for name, limit in (("turn", limits.turns), ("money", limits.usd)) if limit is not None]
        return SubjectInfo(
            name=self.spec.name,
            abilities=ALL_ABILITIES if self.spec.abilities is None else self.spec.abilities,
            launch=self.argv,
            configuration=dict.fromkeys(passed_variables(self.spec, self.variables), PASSED_IN),
            allowed_hosts=self.allowed_hosts,
            caveats=tuple(f"The {name} limit cannot be enforced on a command." for name in unkept),
        )

    async def run(self, assignment: Assignment) -> Outcome:
        env = passed_variables(self.spec, self.variables)
        launch = Launch(
            self.argv, assignment.prompt.encode(), env, allowed_hosts=self.allowed_hosts, output_limit=OUTPUT_LIMIT
        )
        secrets = [*env.values(), *proxy_passwords(os.environ)]
        assignment.confide(secrets)
        return await assignment.launch(launch, lambda ended: redact(self._outcome(ended, assignment), secrets))

    def _outcome(self, ended: Exit, assignment: Assignment) -> Outcome:
        written = _read_answer_file(assignment.room.folder / _ANSWER_FILE)
        answer = written or ended.stdout
        ending, detail = _ending(ended, answer, assignment.limits, self.argv[-1])
        kept = _KEPT_OF_A_FLOOD if ending == "flooded" else OUTPUT_LIMIT
        reply = _as_text(answer[:kept])
        transcript = Transcript("command", "unknown", assignment.prompt)
        transcript.say(reply)
        raw = {"stderr.txt": ended.stderr, "stdout.txt": ended.stdout if written else b""}
        return Outcome(
            reply=reply,
            ending=ending,
            detail=detail,
            transcript=transcript.to_atif(),
            refused=ended.refused,
            raw={name: _as_text(data[:kept]).encode() for name, data in raw.items() if data},
        )


def make(spec: SubjectSpec) -> Subject:
    if not spec.command or not spec.command.strip() or "\0" in spec.command:
        raise FetchproofError(
            f"subject {spec.name} needs a shell line; give one with --command, or `command` in a plan"
        )
    check_known("command option", spec.options, _OPTIONS)
    variables = _list_option(spec, "env", "OPENAI_API_KEY")
    if not all(name.isascii() and name.isidentifier() for name in variables):
        # The entry is not quoted: it may be NAME=secret.
        raise FetchproofError(f"the option `env` of subject {spec.name} takes names of variables, without values")
    hosts = [*_list_option(spec, "allow_hosts", "api.openai.com:443"), *filter(None, [spec.base_url])]
    return CommandSubject(spec, ("/bin/sh", "-c", spec.command), variables, tuple(map(address_of, hosts)))


def _list_option(spec: SubjectSpec, name: str, example: str) -> tuple[str, ...]:
    given = spec.options.get(name, [])
    items = given if isinstance(given, list | tuple) else [given]
    if not all(isinstance(item, str) for item in items):
        raise FetchproofError(f'the option `{name}` of subject {spec.name} must be a list like ["{example}"]')
    return tuple(map(str, items))


def _read_answer_file(path: Path) -> bytes:
    """Empty unless it is a regular file with text in it: a link could point at the user's files, a FIFO would block."""
    try:
        descriptor = os.open(path, os.O_RDONLY | os.O_NOFOLLOW | os.O_NONBLOCK)
    except OSError:
        return b""
    try:
        if not stat.S_ISREG(os.fstat(descriptor).st_mode):
            return b""
        with open(descriptor, "rb", closefd=False) as file:
            data = file.read(OUTPUT_LIMIT + 1)
    finally:
        os.close(descriptor)
    return data if _as_text(data).strip() else b""


def _ending(ended: Exit, answer: bytes, limits: Limits, line: str) -> tuple[Ending, str]:
    if ended.timed_out:
        return "timeout", f"the command was ended at the time limit of {limits.timeout:g} s"
    if ended.flooded or len(answer) > OUTPUT_LIMIT:
        return "flooded", f"the command's output was cut off at the limit of {OUTPUT_LIMIT // MEBIBYTE} MiB"
    if ended.code == 0:
        return "finished", ""
    detail = f"the command exited with status {ended.code}"
    complaint = _as_text(ended.stderr).strip()
    if complaint:
        # Cut between words, since half a secret would not be recognised.
        last_line = shorten(complaint.rpartition("\n")[2][:_KEPT_OF_A_FLOOD], 300)
        detail += f" ({last_line})"
    if answer.strip():
        return "finished", detail
    hint = f"{_MOUNT_HINT}; {_ENVIRONMENT_HINT}" if _LACKS_AN_ENVIRONMENT.search(complaint) else _MOUNT_HINT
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


def _as_text(data: bytes) -> str:
    """Any Unicode encoding, or else Windows-1252. Raw files are decoded too, or a secret in UTF-16 would stay."""
    text = decode_text(data, "replace")
    if "\ufffd" in text and b"\0" not in data and data.decode(errors="ignore").isascii():
        return data.decode("cp1252", "replace")
    return text
