"""One trial: build the task, open the site, run the subject, score."""

import asyncio
import json
import time

import msgspec
from msgspec.structs import replace

from fetchproof.benchmark.runs.redaction import RedactingServer
from fetchproof.benchmark.runs.schedule import trial_id
from fetchproof.benchmark.sandbox.rooms import open_room
from fetchproof.benchmark.scoring.judge import score_reply
from fetchproof.benchmark.server.site_server import MAX_LOG_BYTES, MAX_REQUESTS
from fetchproof.benchmark.subjects.subject import Assignment, Subject
from fetchproof.benchmark.subjects.transcripts import Transcript
from fetchproof.benchmark.traps.catalog import find_task
from fetchproof.benchmark.traps.prompts import prompt_for
from fetchproof.formats.hits import Hits
from fetchproof.formats.key import Ability
from fetchproof.formats.score import Score
from fetchproof.formats.subject import SPOILED, Outcome
from fetchproof.formats.trial import Isolation, Trial, TrialResult, TrialSpec
from fetchproof.text import MEBIBYTE

GRACE_SECONDS = 30.0
"""How long past the timeout a subject may take to end by itself, before it is cancelled."""

_LONG_REPLY = 50_000
_FLOODED = f"the subject was ended at the site's limit of {MAX_REQUESTS:,} requests or {MAX_LOG_BYTES // MEBIBYTE} MiB"


async def run_trial(spec: TrialSpec, subject: Subject, abilities: tuple[Ability, ...]) -> TrialResult:
    setting = spec.setting
    server = RedactingServer(find_task(setting.task), setting)
    isolation = spec.isolation if subject.launches_program else Isolation(mode="none")
    try:
        async with open_room(isolation, server.scene.host, server.attach, spec.limits) as room:
            prompt = prompt_for(server.scene, setting.style, room.origin)
            assignment = Assignment(
                prompt, room, spec.limits, setting.task, setting.style, confide=server.secrets.update
            )
            started, clock = time.time(), time.monotonic()
            outcome = _storable(await _watch(subject, assignment, server.flooded, spec.subject.kind))
            seconds = time.monotonic() - clock
    finally:
        await server.close()
    if room.exceeded:
        outcome = replace(outcome, ending="resource_limit", detail=room.exceeded)
    hits = server.hits(room.origin, abilities=abilities)
    trial = Trial(
        id=trial_id(spec.subject.name, setting, spec.index),
        spec=replace(spec, isolation=replace(spec.isolation, hidden=())),
        started=started,
        seconds=round(seconds, 4),
        ending=outcome.ending,
        detail=outcome.detail,
        requests=len(hits.requests),
        unique_urls=len({request.target for request in hits.requests}),
        usage=outcome.usage,
        refused=outcome.refused,
    )
    score = None if trial.ending in SPOILED else await _score(outcome.reply, hits, failure_of(trial))
    return TrialResult(trial=trial, prompt=prompt, outcome=outcome, hits=hits, score=score)


def failure_of(trial: Trial) -> str | None:
    """Why the subject did not finish, as the scorer is told."""
    return None if trial.ending == "finished" else trial.detail or trial.ending


async def _watch(subject: Subject, assignment: Assignment, flooded: asyncio.Event, kind: str) -> Outcome:
    """Run the subject, and end it if it floods the site or does not keep its time limit."""
    timeout = assignment.limits.timeout
    running, flood = asyncio.create_task(subject.run(assignment)), asyncio.create_task(flooded.wait())
    try:
        await asyncio.wait((running, flood), timeout=timeout + GRACE_SECONDS, return_when=asyncio.FIRST_COMPLETED)
        if running.done() and not flooded.is_set():
            return running.result()
        if subject.launches_program:
            # It then reports what its program had said and spent.
            assignment.room.stopping.set()
            await asyncio.wait((running,), timeout=GRACE_SECONDS)
    finally:
        flood.cancel()
        if running.cancel():
            await asyncio.wait((running,))
    nothing = Outcome(reply="", transcript=Transcript(kind, "unknown", assignment.prompt).to_atif())
    outcome = nothing if running.cancelled() else running.result()
    if flooded.is_set():
        return replace(outcome, ending="flooded", detail=_FLOODED)
    return replace(outcome, ending="timeout", detail=f"the subject was ended past the time limit of {timeout:g} s")


def _storable(outcome: Outcome) -> Outcome:
    """UTF-8 cannot hold a lone surrogate, and what is scored must be what is stored."""
    try:
        msgspec.msgpack.encode(outcome)
    except UnicodeEncodeError:
        text = json.dumps(msgspec.to_builtins(outcome), ensure_ascii=False)
        return msgspec.json.decode(text.encode(errors="replace"), type=Outcome)
    return outcome


async def _score(reply: str, hits: Hits, failure: str | None) -> Score:
    if len(reply) > _LONG_REPLY:
        # The other trials' sites share this event loop, and their clocks are running.
        return await asyncio.to_thread(score_reply, reply, hits, failure)
    return score_reply(reply, hits, failure)
