"""An agent CLI as a subject."""

import os
from abc import ABC, abstractmethod
from collections.abc import Mapping, Sequence
from contextlib import closing
from dataclasses import dataclass, field, replace
from functools import cached_property
from hashlib import sha256
from pathlib import Path

import msgspec

from fetchproof.benchmark.sandbox.addresses import address_of
from fetchproof.benchmark.sandbox.certificates import BUNDLE
from fetchproof.benchmark.sandbox.isolation import choose_isolation
from fetchproof.benchmark.sandbox.room import Exit, Launch
from fetchproof.benchmark.subjects.agents.access import Access, Credential
from fetchproof.benchmark.subjects.agents.endings import ending_of, past_limit
from fetchproof.benchmark.subjects.agents.installs import Install, find_install
from fetchproof.benchmark.subjects.agents.options import Options, read_options, read_skill_file, skill_files
from fetchproof.benchmark.subjects.agents.reading import Reading
from fetchproof.benchmark.subjects.agents.start_checks import check_mcp_server, version_of
from fetchproof.benchmark.subjects.agents.with_check import check_installable, with_check
from fetchproof.benchmark.subjects.endpoints import checked_url
from fetchproof.benchmark.subjects.options import PASSED_IN, passed_variables
from fetchproof.benchmark.subjects.program_files import hash_of, hash_programs
from fetchproof.benchmark.subjects.redaction import redact
from fetchproof.benchmark.subjects.subject import Assignment
from fetchproof.benchmark.subjects.transcripts import Transcript
from fetchproof.errors import FetchproofError, all_or_one_error
from fetchproof.formats.key import ALL_ABILITIES
from fetchproof.formats.subject import HOPELESS, Ending, Limits, Outcome, SubjectInfo, SubjectSpec, Usage
from fetchproof.formats.trial import Isolation
from fetchproof.proxies import CA_FILES, proxy_passwords
from fetchproof.text import MEBIBYTE

_OUTPUT_LIMIT = 64 * MEBIBYTE
_LONGEST_DETAIL = 600


@dataclass(frozen=True)
class Configuration:
    """The manifest stores it, without texts and secrets. An argument that starts with ~/ is a path in HOME."""

    arguments: tuple[str, ...]
    env: Mapping[str, str] = field(default_factory=dict)
    files: Mapping[str, str] = field(default_factory=dict)
    """By their paths in HOME. An empty one is not written."""


class AgentSubject(ABC):
    """A CLI's subclass gives what is its own."""

    name: str
    package: str
    """On npm."""
    url_variable: str
    reading: type[Reading]
    efforts: tuple[str, ...]
    skills_folder: str
    reports_cost = False
    caveats: tuple[str, ...] = ()
    launches_program = True
    prefers_https = True

    def __init__(self, spec: SubjectSpec) -> None:
        if spec.variant and (spec.variant.startswith("-") or not spec.variant.isprintable()):
            raise FetchproofError(f"{spec.variant!r} is not the name of a model; write {spec.kind}:MODEL")
        self._spec, self.model = spec, spec.variant
        self._options = read_options(spec, self.efforts)
        self._skills = skill_files(self._options)
        self._version: str | None = None
        self._isolation: Isolation | None = None

    @abstractmethod
    def find_credential(self) -> Credential:
        """Raises a `FetchproofError` that says how to get one."""

    @abstractmethod
    def configure(self, options: Options, access: Access, limits: Limits) -> Configuration: ...

    def hash_files(self, mounts: Sequence[str]) -> dict[str, str]:
        skills: dict[str, dict[str, str]] = {}
        for name, path in self._skills.items():
            skills.setdefault(f"skill {name.partition('/')[0]}", {})[name] = sha256(read_skill_file(path)).hexdigest()
        servers = self._options.mcp_servers.values()
        arguments = [word for server in servers if server.command for word in (server.command, *server.args)]
        return {
            **{name: sha256(text.encode()).hexdigest() for name, text in self._options.texts.items()},
            **{name: hash_of(files) for name, files in skills.items()},
            **(hash_programs(arguments, mounts) if arguments else {}),
        }

    def check_programs(self, isolation: Isolation) -> None:
        self._isolation, options = isolation, self._options
        if options.check:
            check_installable()
        variables = passed_variables(self._spec, [*options.env, *options.server_variables])
        launch = Launch((), env=variables, allowed_hosts=options.allow_hosts)
        for name, server in options.filled_in(variables, {}).mcp_servers.items():
            check_mcp_server(f"{name} of {self._spec.name}", server, isolation, launch)

    def describe(self, limits: Limits) -> SubjectInfo:
        install, access = all_or_one_error(lambda: self._install, self._access)
        isolation = self._isolation or choose_isolation("auto", needed=False)
        # A file of instructions may hold more than its author would publish.
        named = msgspec.structs.replace(self._options, **{name: f"({name})" for name in self._options.texts})
        configuration = self._configuration(named, access, limits, isolated=isolation.mode != "none")
        self._version = self._version or version_of(install, isolation)
        return SubjectInfo(
            name=self._spec.name,
            version=self._version,
            abilities=ALL_ABILITIES,
            launch=(self.name, *configuration.arguments),
            configuration={
                **configuration.env,
                **({"check": f"fetchproof install {self.name} --user"} if self._options.check else {}),
                **dict.fromkeys(passed_variables(self._spec, self._options.env), PASSED_IN),
                **{f"~/{name}": text for name, text in configuration.files.items()},
            },
            credential=access.credential.name,
            reports_cost=self.reports_cost or self._options.priced,
            allowed_hosts=self._allowed_hosts(access),
            caveats=self._caveats(access, limits),
        )

    async def run(self, assignment: Assignment) -> Outcome:
        fault: Ending = "missing_program"
        try:
            install = self._install
            fault = "bad_credential"
            access = self._access()
            variables = passed_variables(self._spec, [*self._options.env, *self._options.server_variables])
        except FetchproofError as error:
            return Outcome(reply="", ending=fault, detail=str(error), transcript=self._transcript(assignment).to_atif())
        limits = assignment.limits
        secrets = [*access.credential.secrets, *variables.values(), *proxy_passwords(os.environ)]
        assignment.confide(secrets)
        reading = self.reading(assignment.room.home, lambda: self._transcript(assignment))

        def must_stop(line: bytes) -> bool:
            reading.feed(line)
            if reading.api_failure and reading.api_failure[0] in HOPELESS:
                return True
            return (limits.turns, limits.usd) != (None, None) and past_limit(self._usage(reading), limits) is not None

        launch = replace(self._prepare(install, access, assignment, variables), stop_when=must_stop)
        with closing(reading.log):
            ended = await assignment.room.run(launch, limits.timeout)
            reading.finish(ended.code, ended.stdout, ended.stderr)
        outcome = redact(self._outcome(ended, reading, limits, access), secrets)
        # Shortened only now, since half a secret is harder to find.
        return msgspec.structs.replace(outcome, detail=outcome.detail[:_LONGEST_DETAIL])

    @cached_property
    def _install(self) -> Install:
        return find_install(self.name, self.package, self._options.program)

    def _access(self) -> Access:
        """Looked up for each trial, so that a login which the user's own CLI has renewed is used."""
        variable = self.url_variable
        credential = self.find_credential()
        if not self._spec.base_url:
            return Access(
                credential, checked_url(os.environ.get(variable, "").strip() or credential.vendor_url, variable)
            )
        access = Access(credential, checked_url(self._spec.base_url, f"the base URL of {self._spec.name}"))
        if credential.from_file and not access.at_vendor:
            raise FetchproofError(
                f"your stored login is not sent to {access.url}, the base URL of {self._spec.name}; "
                "export the API key that this endpoint takes"
            )
        return access

    def _configuration(self, options: Options, access: Access, limits: Limits, *, isolated: bool) -> Configuration:
        # Without a sandbox the site is on plain HTTP and a private address, which the CLIs' fetch tools refuse.
        options = msgspec.structs.replace(options, web_fetch=options.web_fetch and isolated)
        configuration = self.configure(options, access, limits)
        return replace(configuration, files={name: text for name, text in configuration.files.items() if text})

    def _allowed_hosts(self, access: Access) -> tuple[str, ...]:
        servers = [server.url for server in self._options.mcp_servers.values() if server.url]
        return tuple(dict.fromkeys(map(address_of, (access.url, *servers, *self._options.allow_hosts))))

    def _caveats(self, access: Access, limits: Limits) -> tuple[str, ...]:
        caveats = []
        if not access.at_vendor:
            caveats.append(
                f"Its model is whatever answered at {access.url}, which is not the vendor's endpoint. "
                "The model's name, tokens and cost rest on that endpoint's word."
            )
        if access.credential.subscription:
            caveats.append("It ran on a subscription login, which is untried against the real service.")
        if limits.usd is not None and not (self.reports_cost or self._options.priced):
            caveats.append(
                "It reports no cost, so the limit on a trial's money is not kept. "
                "The options usd_per_million_input and usd_per_million_output would mend that."
            )
        return (*caveats, *self.caveats)

    def _prepare(self, install: Install, access: Access, assignment: Assignment, variables: dict[str, str]) -> Launch:
        """Furnish the HOME, and say how to start the CLI in it."""
        home, isolated = assignment.room.home, assignment.room.isolated
        options = self._options.filled_in(variables, dict.fromkeys(CA_FILES, BUNDLE) if isolated else {})
        configuration = self._configuration(options, access, assignment.limits, isolated=isolated)
        arguments = tuple(f"{home}{word[1:]}" if word.startswith("~/") else word for word in configuration.arguments)
        passed = {name: variables[name] for name in options.env}
        for name, text in {**configuration.files, **access.credential.files}.items():
            _write(home / name, text.encode(), 0o600)
        for name, path in self._skills.items():
            _write(home / self.skills_folder / name, read_skill_file(path), path.stat().st_mode & 0o700)
        # Codex withholds its helper programs from a HOME that lies inside the temporary folder.
        (scratch := home / ".tmp").mkdir(exist_ok=True)
        launch = install.launch(arguments, isolated=isolated)
        return replace(
            with_check(launch, self.name, isolated=isolated) if options.check else launch,
            stdin=assignment.prompt.encode(),
            env={**passed, "TMPDIR": str(scratch), **configuration.env, **access.credential.env},
            allowed_hosts=self._allowed_hosts(access),
            output_limit=_OUTPUT_LIMIT,
        )

    def _transcript(self, assignment: Assignment) -> Transcript:
        return Transcript(self.name, self._version or "unknown", assignment.prompt)

    def _usage(self, reading: Reading) -> Usage:
        usage = reading.usage()
        return msgspec.structs.replace(usage, usd=self._options.cost(usage))

    def _outcome(self, ended: Exit, reading: Reading, limits: Limits, access: Access) -> Outcome:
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


def _write(path: Path, data: bytes, mode: int) -> None:
    try:
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(data)
        path.chmod(mode)
    except OSError as error:
        raise FetchproofError(f"cannot write {path}: {error.strerror}") from error
