"""One stored attempt, held against the manifest, its seed, the scorer and itself.

None of this relies on the seal, so it also shows an edit by someone who sealed the run again.
"""

from collections import Counter
from collections.abc import Iterator

from fetchproof.auditing.worksheet import Worksheet
from fetchproof.benchmark.runs.folder import StoredTrial
from fetchproof.benchmark.runs.provenance import software, task_info
from fetchproof.benchmark.runs.schedule import Planned
from fetchproof.benchmark.runs.trial import failure_of
from fetchproof.benchmark.scoring.judge import score_reply
from fetchproof.benchmark.server.replay import replay
from fetchproof.benchmark.traps.catalog import all_tasks
from fetchproof.benchmark.traps.prompts import prompt_for
from fetchproof.formats.hits import Hits
from fetchproof.formats.manifest import Manifest
from fetchproof.formats.score import Score
from fetchproof.formats.storage import Json, encode
from fetchproof.formats.subject import SPOILED

_CLOCK_SLACK, _CLUSTER_CLOCK_SLACK = 2, 300
_SAYS_ITS_REPLY = ("control", "command", "model")
"""An agent CLI may leave its reply in a file instead."""

_USAGE = {"input_tokens": "total_prompt_tokens", "output_tokens": "total_completion_tokens", "usd": "total_cost_usd"}


class AttemptChecker:
    def __init__(self, manifest: Manifest, created: float, on_cluster: bool, sheet: Worksheet) -> None:
        self._manifest, self._sheet = manifest, sheet
        self._earliest = created - (_CLUSTER_CLOCK_SLACK if on_cluster else _CLOCK_SLACK)
        self._specs = {spec.name: spec for spec in manifest.plan.subjects}
        self._abilities = {info.name: info.abilities for info in manifest.subjects}
        self._same_scorer = manifest.software.scorer_sha256 == software().scorer_sha256
        self._same_code = _derivable_sites(manifest, sheet)
        self._receipts: dict[str, str] = {}
        self._done: Counter[str] = Counter()

    def check(self, planned: Planned, stored: StoredTrial) -> None:
        hits, where = stored.hits(), planned.id
        if wrong := list(self._departures(planned, stored, hits)):
            self._sheet.block("plan", "A trial's records disagree with the plan or each other.", f"{where}: {wrong[0]}")
        if min([stored.trial.started, *(request.time for request in hits.requests)]) < self._earliest:
            self._sheet.block("timing", f"A trial is older than the manifest ({self._manifest.created}).", where)
        if hits.requests and (first := self._receipts.setdefault(hits.requests[0].receipt, where)) != where:
            self._sheet.block("site", "Two trials hold the same log.", f"{first} and {where}")
        prompt, reply = _plain_lines(stored.prompt()), stored.reply()
        if hits.setting == planned.setting and hits.setting.task in self._same_code:
            self._check_site(hits, prompt, where)
        if stored.score:
            self._check_score(stored.score, score_reply(reply, hits, failure_of(stored.trial)), where)
        self._check_transcript(stored, prompt, _plain_lines(reply), where)

    def conclude(self) -> None:
        done = self._done
        self._sheet.checked += [
            f"{done['site']:,} keys, prompts and logs were derived again from their seeds.",
            f"{done['score']:,} replies were scored again.",
            f"{done['transcript']:,} attempts were checked against the manifest's time and their transcripts.",
        ]
        if not self._same_scorer:
            made_by = self._manifest.software
            evidence = f"fetchproof {made_by.fetchproof}, scorer {made_by.scorer_sha256[:12]}"
            self._sheet.note("version", "The run was scored by another version of the scorer.", evidence)

    def _departures(self, planned: Planned, stored: StoredTrial, hits: Hits) -> Iterator[str]:
        trial, spec = stored.trial, stored.trial.spec
        agreements = {
            "it is another trial": (trial.id, spec.index) == (planned.id, planned.number),
            "its subject is not the plan's": spec.subject == self._specs[planned.subject],
            "its task or seed is not the plan's": spec.setting == hits.setting == planned.setting,
            "its site's version is not the manifest's": (
                hits.site_version == self._manifest.tasks[planned.setting.task].version
            ),
            "its subject's abilities are not the manifest's": hits.abilities == self._abilities[planned.subject],
            "its count of requests is not its log's": trial.requests == len(hits.requests),
            "its count of URLs is not its log's": trial.unique_urls == len({each.target for each in hits.requests}),
            f"it ended as {trial.ending}, and is filed otherwise": (trial.ending in SPOILED) == (stored.score is None),
        }
        return (fault for fault, agrees in agreements.items() if not agrees)

    def _check_site(self, hits: Hits, prompt: str, where: str) -> None:
        task, setting = all_tasks()[hits.setting.task], hits.setting
        self._done["site"] += 1
        differences = replay(task, hits)
        if prompt != _plain_lines(prompt_for(task.draw(setting), setting.style, hits.origin)):
            differences.append("the prompt is not the one that the seed gives")
        if not differences:
            return
        if self._same_code[task.id]:
            self._sheet.block("site", "A trial is not what its seed gives.", f"{where}: {differences[0]}")
        else:
            text = "The manifest says that other code built these sites, and today's gives other ones."
            advice = "That need not be tampering: audit with the fetchproof that made the run."
            self._sheet.block("version", f"{text} {advice}", f"{where}: {differences[0]}")

    def _check_score(self, stored: Score, anew: Score, where: str) -> None:
        self._done["score"] += 1
        if encode(stored) == encode(anew):
            return
        was, now = _decisions(stored), _decisions(anew)
        changes = [
            f"{part} is stored as {was.get(part)}, and comes out as {now.get(part)}"
            for part in was | now
            if was.get(part) != now.get(part)
        ]
        if self._same_scorer:
            change = changes[0] if changes else "its values or reasons differ"
            self._sheet.block("score", "A score is not what its reply and log give.", f"{where}: {change}")
        elif changes:
            text = "Today's scorer gives other verdicts than the version that scored the run."
            advice = "That need not be tampering: audit with that version, or see `fetchproof report --rescore`."
            self._sheet.block("version", f"{text} {advice}", f"{where}: {changes[0]}")

    def _check_transcript(self, stored: StoredTrial, prompt: str, reply: str, where: str) -> None:
        self._done["transcript"] += 1
        transcript = stored.transcript()
        steps, totals = transcript.get("steps"), transcript.get("final_metrics")
        if not steps or not isinstance(steps, list) or not all(isinstance(step, dict) for step in steps):
            self._sheet.block("transcript", "A transcript has no steps.", where)
            return
        if prompt not in _messages(steps, "user"):
            self._sheet.block("transcript", "A prompt is not the one in its transcript.", where)
        if reply and stored.trial.spec.subject.kind in _SAYS_ITS_REPLY and reply not in _messages(steps, "agent"):
            self._sheet.block("transcript", "A reply is not the one in its transcript.", where)
        for name, total in _USAGE.items():
            if isinstance(totals, dict) and total in totals and totals[total] != getattr(stored.trial.usage, name):
                self._sheet.block("transcript", "A trial's tokens or cost are not those in its transcript.", where)


def _derivable_sites(manifest: Manifest, sheet: Worksheet) -> dict[str, bool]:
    """The tasks whose logs can be derived again, each with whether the very same code builds it today.

    A manifest's word alone does not excuse a log from being checked.
    """
    installed = {name: task for name, task in all_tasks().items() if name in manifest.tasks}
    today = {name: task_info(task, manifest.plan) for name, task in installed.items()}
    unchanged = {name for name, info in today.items() if info.site_sha256 == manifest.tasks[name].site_sha256}
    derivable = {}
    for name, then in manifest.tasks.items():
        task = installed.get(name)
        is_built_in = task is not None and getattr(task.build, "__module__", "").startswith("fetchproof.")
        now = f"version {task.version} is installed" if task else "it is not installed"
        versions = f"{name}: the run used version {then.version}, and {now}"
        # Each site's hash covers all the built-in ones, so one that matches vouches for them all.
        if name in unchanged or (is_built_in and unchanged):
            derivable[name] = True
            if today[name] != then:
                sheet.block("site", "The manifest misstates a task's version, hash, twins or prompts.", name)
        elif task and task.version == then.version:
            derivable[name] = False
        elif task and is_built_in and manifest.software.fetchproof == software().fetchproof:
            derivable[name] = False
            text = "The manifest gives a site a version that this fetchproof lacks, so today's was used to check it."
            sheet.note("version", text, versions)
        else:
            text = "A site is of another version, so its keys, prompts and logs rest on the seal alone."
            sheet.note("version", text, versions)
            sheet.unchecked.append(f"The facts of {name}, which need the version of the task that made the run.")
    return derivable


def _decisions(score: Score) -> dict[str, object]:
    fields = {field.pointer: "blind" if field.earned is False else field.verdict for field in score.fields}
    process = {claim.pointer: claim.verdict for claim in score.process}
    counts = dict(sorted(score.counts.items()))
    return {**fields, **process, "the result": score.result, "passed": score.passed, "the counts": counts}


def _messages(steps: list[Json], source: str) -> list[str]:
    return [_plain_lines(str(step.get("message"))) for step in steps if step.get("source") == source]


def _plain_lines(text: str) -> str:
    return text.replace("\r\n", "\n").strip()
