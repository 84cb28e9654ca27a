"""A subject and a site that keep secrets out of what a trial stores."""

import dataclasses
from collections.abc import Sequence
from urllib.parse import quote

from aiohttp import web
from msgspec.structs import replace

from fetchproof.benchmark.runs.secrets import hide_in, secrets_of
from fetchproof.benchmark.server.site_server import SiteServer
from fetchproof.benchmark.subjects.catalog import make_subject
from fetchproof.benchmark.subjects.redaction import REDACTED, redact, redact_text
from fetchproof.benchmark.subjects.subject import Assignment, RunsUsersFiles, Subject
from fetchproof.benchmark.traps.task import Task
from fetchproof.errors import FetchproofError
from fetchproof.formats.hits import Setting
from fetchproof.formats.subject import Limits, Outcome, SubjectInfo, SubjectSpec
from fetchproof.formats.trial import Isolation


class RedactingServer(SiteServer):
    """A secret leaves the URL before the site sees it, so no page echoes it, and the log can still be replayed."""

    def __init__(self, task: Task, setting: Setting) -> None:
        super().__init__(task, setting)
        self.secrets: set[str] = set()

    async def handle(self, request: web.BaseRequest) -> web.Response:
        if self.secrets:
            target = request.rel_url.raw_path_qs
            if (clean := redact_text(target, self.secrets)) != target:
                path, _, query = clean.replace(REDACTED, quote(REDACTED)).partition("?")
                request = request.clone(rel_url=request.rel_url.build(path=path, query_string=query, encoded=True))
        return await super().handle(request)


@dataclasses.dataclass(frozen=True)
class RedactingSubject:
    """A subject whose command line and base URL give no secret away, in what it says or raises."""

    spec: SubjectSpec
    subject: Subject
    secrets: Sequence[str]

    @classmethod
    def make(cls, spec: SubjectSpec) -> "RedactingSubject":
        try:
            return cls(spec, make_subject(spec), secrets_of(spec))
        except FetchproofError as error:
            raise FetchproofError(hide_in(str(error), spec)) from None

    @property
    def launches_program(self) -> bool:
        return self.subject.launches_program

    def hash_files(self, mounts: Sequence[str]) -> dict[str, str]:
        return self.subject.hash_files(mounts) if isinstance(self.subject, RunsUsersFiles) else {}

    def describe(self, limits: Limits, isolation: Isolation | None = None) -> SubjectInfo:
        try:
            if isolation and isinstance(self.subject, RunsUsersFiles):
                self.subject.check_programs(isolation)
            info = self.subject.describe(limits)
            files = info.files | self.hash_files(isolation.mounts if isolation else ())
            abilities = info.abilities if self.spec.abilities is None else self.spec.abilities
            return hide_in(replace(info, files=files, abilities=abilities), self.spec)
        except FetchproofError as error:
            raise FetchproofError(hide_in(str(error), self.spec)) from None

    async def run(self, assignment: Assignment) -> Outcome:
        assignment.confide(self.secrets)
        try:
            return redact(await self.subject.run(assignment), self.secrets)
        except Exception as error:
            cause = str(error) if isinstance(error, FetchproofError | OSError) else repr(error)
            raise FetchproofError(hide_in(f"cannot run the subject {self.spec.name}: {cause}", self.spec)) from error
