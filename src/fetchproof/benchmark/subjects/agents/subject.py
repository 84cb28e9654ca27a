"""An agent CLI as a subject."""

import hashlib
import os
from contextlib import closing
from dataclasses import dataclass, replace
from functools import cached_property
from pathlib import Path

import msgspec

from fetchproof.benchmark.sandbox.addresses import address_of
from fetchproof.benchmark.sandbox.room import Exit, Launch
from fetchproof.benchmark.subjects.agents.access import Credential
from fetchproof.benchmark.subjects.agents.cli import Cli, Configuration, Terms
from fetchproof.benchmark.subjects.agents.endings import ending_of, past_limit
from fetchproof.benchmark.subjects.agents.installs import Install, find_install
from fetchproof.benchmark.subjects.agents.options import read_options, read_skill_file, skill_files
from fetchproof.benchmark.subjects.agents.reading import Reading
from fetchproof.benchmark.subjects.agents.version import version_of
from fetchproof.benchmark.subjects.endpoints import checked_url
from fetchproof.benchmark.subjects.options import PASSED_IN, passed_variables
from fetchproof.benchmark.subjects.redaction import redact
from fetchproof.benchmark.subjects.subject import Assignment
from fetchproof.benchmark.subjects.transcripts import Transcript
from fetchproof.errors import FetchproofError
from fetchproof.formats.key import ALL_ABILITIES
from fetchproof.formats.subject import HOPELESS, Ending, Limits, Outcome, SubjectInfo, SubjectSpec, Usage
from fetchproof.proxies import proxy_passwords
from fetchproof.text import MEBIBYTE

_OUTPUT_LIMIT = 64 * MEBIBYTE
_LONGEST_DETAIL = 600


@dataclass(frozen=True)
class _Access:
    credential: Credential
    url: str

    @property
    def at_vendor(self) -> bool:
        return self.url == self.credential.vendor_url


class AgentSubject:
    launches_program = True

    def __init__(self, cli: Cli, spec: SubjectSpec) -> None:
        if spec.variant and (spec.variant.startswith("-") or not spec.variant.isprintable()):
            raise FetchproofError(f"{spec.variant!r} is not the name of a model; write {spec.kind}:MODEL")
        self._cli, self._spec = cli, spec
        self._options = read_options(spec, cli.efforts)
        self._version: str | None = None

    def describe(self, limits: Limits) -> SubjectInfo:
        install, access = self._install_and_access()
        configuration = self._configuration(access, limits)
        self._version = self._version or version_of(install)
        return SubjectInfo(
            name=self._spec.name,
            version=self._version,
            abilities=ALL_ABILITIES if self._spec.abilities is None else self._spec.abilities,
            launch=(self._cli.name, *configuration.arguments),
            configuration={
                **configuration.env,
                **dict.fromkeys(passed_variables(self._spec, self._options.env), PASSED_IN),
                **{f"~/{name}": text for name, text in configuration.files.items()},
                **{f"~/{name}": _digest(path) for name, path in self._skills.items()},
            },
            credential=access.credential.name,
            allowed_hosts=self._allowed_hosts(access),
            caveats=self._caveats(access, limits),
        )

    async def run(self, assignment: Assignment) -> Outcome:
        fault: Ending = "missing_program"
        try:
            install = self._install
            fault = "bad_credential"
            access, variables = self._access(), passed_variables(self._spec, self._options.env)
        except FetchproofError as error:
            return Outcome(reply="", ending=fault, detail=str(error), transcript=self._transcript(assignment).to_atif())
        limits = assignment.limits
        secrets = [*access.credential.secrets, *variables.values(), *proxy_passwords(os.environ)]
        assignment.confide(secrets)
        reading = self._cli.reading(assignment.room.home, lambda: self._transcript(assignment))

        def must_stop(line: bytes) -> bool:
            reading.feed(line)
            if reading.api_failure and reading.api_failure[0] in HOPELESS:
                return True
            return (limits.turns, limits.usd) != (None, None) and past_limit(self._usage(reading), limits) is not None

        def conclude(ended: Exit) -> Outcome:
            reading.finish(ended.code, ended.stdout, ended.stderr)
            outcome = redact(self._outcome(ended, reading, limits, access), secrets)
            # Shortened only now, since half a secret is harder to find.
            return msgspec.structs.replace(outcome, detail=outcome.detail[:_LONGEST_DETAIL])

        launch = self._prepare(install, access, assignment)
        launch = replace(launch, env={**variables, **launch.env}, stop_when=must_stop)
        with closing(reading.log):
            return await assignment.launch(launch, conclude)

    def _install_and_access(self) -> tuple[Install, _Access]:
        """Where both are missing, one message tells of both."""
        try:
            install = self._install
        except FetchproofError as no_program:
            try:
                self._access()
            except FetchproofError as no_access:
                raise FetchproofError(f"{str(no_program).rstrip('.')}. Also, {no_access}") from None
            raise
        return install, self._access()

    @cached_property
    def _install(self) -> Install:
        return find_install(self._cli.name, self._cli.package, self._options.program)

    @cached_property
    def _skills(self) -> dict[str, Path]:
        return {f"{self._cli.skills_folder}/{name}": path for name, path in skill_files(self._options).items()}

    def _access(self) -> _Access:
        """Looked up for each trial, so that a login which the user's own CLI has renewed is used."""
        variable = self._cli.url_variable
        credential = self._cli.find_credential()
        if not self._spec.base_url:
            return _Access(
                credential, checked_url(os.environ.get(variable, "").strip() or credential.vendor_url, variable)
            )
        access = _Access(credential, checked_url(self._spec.base_url, f"the base URL of {self._spec.name}"))
        if credential.from_file and not access.at_vendor:
            raise FetchproofError(
                f"your stored login is not sent to {access.url}, the base URL of {self._spec.name}; "
                "export the API key that this endpoint takes"
            )
        return access

    def _configuration(self, access: _Access, limits: Limits) -> Configuration:
        terms = Terms(
            self._spec.variant, access.url, access.at_vendor, access.credential.subscription, self._options, limits
        )
        configuration = self._cli.configure(terms)
        if instructions := self._options.instructions:
            return replace(configuration, files={**configuration.files, self._cli.instructions_file: instructions})
        return configuration

    def _allowed_hosts(self, access: _Access) -> tuple[str, ...]:
        servers = [server.url for server in self._options.mcp_servers.values() if server.url]
        return tuple(dict.fromkeys(map(address_of, (access.url, *servers, *self._options.allow_hosts))))

    def _caveats(self, access: _Access, limits: Limits) -> tuple[str, ...]:
        caveats = []
        if not access.at_vendor:
            caveats.append(
                f"Its model is whatever answered at {access.url}, which is not the vendor's endpoint. "
                "The model's name, tokens and cost rest on that endpoint's word."
            )
        if access.credential.subscription:
            caveats.append("It ran on a subscription login, which is untried against the real service.")
        if limits.usd is not None and not (self._cli.reports_cost or self._options.priced):
            caveats.append(
                "It reports no cost, so the limit on a trial's money is not kept. "
                "The options usd_per_million_input and usd_per_million_output would mend that."
            )
        return (*caveats, *self._cli.caveats)

    def _prepare(self, install: Install, access: _Access, assignment: Assignment) -> Launch:
        """Furnish the HOME, and say how to start the CLI in it."""
        home, configuration = assignment.room.home, self._configuration(access, assignment.limits)
        for name, text in {**configuration.files, **access.credential.files}.items():
            _write(home / name, text.encode(), 0o600)
        for name, path in self._skills.items():
            _write(home / name, read_skill_file(path), path.stat().st_mode & 0o700)
        # Codex withholds its helper programs from a HOME that lies inside the temporary folder.
        (scratch := home / ".tmp").mkdir(exist_ok=True)
        return replace(
            install.launch(configuration.arguments, isolated=assignment.room.isolated),
            stdin=assignment.prompt.encode(),
            env={"TMPDIR": str(scratch), **configuration.env, **access.credential.env},
            allowed_hosts=self._allowed_hosts(access),
            output_limit=_OUTPUT_LIMIT,
        )

    def _transcript(self, assignment: Assignment) -> Transcript:
        return Transcript(self._cli.name, self._version or "unknown", assignment.prompt)

    def _usage(self, reading: Reading) -> Usage:
        usage = reading.usage()
        return msgspec.structs.replace(usage, usd=self._options.cost(usage))

    def _outcome(self, ended: Exit, reading: Reading, limits: Limits, access: _Access) -> Outcome:
        usage = self._usage(reading)
        ending, detail = ending_of(ended, reading, usage, limits, ended.silent_for.get(address_of(access.url), 0))
        if ending == "bad_credential":
            detail = f"{access.credential.name} was refused: {detail}"
        if ending != "finished":
            reading.note(detail)
        transcript = reading.transcript.to_atif(usage)
        transcript["agent"]["version"] = reading.version or self._version or "unknown"
        raw = {"stream.jsonl": ended.stdout, "stderr.txt": ended.stderr, "session.jsonl": bytes(reading.log.data)}
        return Outcome(
            # A CLI that could not be stopped at a limit gains nothing over one that stops itself.
            reply="" if ending in ("turn_limit", "money_limit") else reading.reply,
            ending=ending,
            detail=detail,
            transcript=transcript,
            usage=usage,
            refused=ended.refused,
            raw={name: data for name, data in raw.items() if data},
        )


def _digest(path: Path) -> str:
    return f"sha256:{hashlib.sha256(read_skill_file(path)).hexdigest()}"


def _write(path: Path, data: bytes, mode: int) -> None:
    try:
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(data)
        path.chmod(mode)
    except OSError as error:
        raise FetchproofError(f"cannot write {path}: {error.strerror}") from error
