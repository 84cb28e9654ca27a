"""Asks a site, derived again from its seed, for everything in a log."""

import msgspec

from fetchproof.benchmark.server.exchange import exchange
from fetchproof.benchmark.sites.site import Visit
from fetchproof.benchmark.traps.prompts import key_for
from fetchproof.benchmark.traps.task import Task
from fetchproof.formats.hits import Hits, Request


def replay(task: Task, hits: Hits) -> list[str]:
    """Each way in which the stored key and log differ from what the task gives for the same seed."""
    scene = task.draw(hits.setting)
    differences = []
    if msgspec.json.encode(key_for(scene, hits.setting.style)) != msgspec.json.encode(hits.key):
        differences.append("the answer key is not the one that the seed gives")
    earlier: list[Request] = []
    for logged in hits.requests:
        visit = Visit(logged.method, logged.path, logged.query, logged.time, logged.receipt, earlier)
        _, _, derived = exchange(scene.site, visit)
        agrees = {
            "number": derived.number == logged.number,
            "status": derived.status == logged.status,
            "body": derived.body() == logged.body(),
            "facts": msgspec.json.encode(derived.facts) == msgspec.json.encode(logged.facts),
        }
        if parts := [part for part, same in agrees.items() if not same]:
            differences.append(f"request {logged.number} ({logged.target}) differs in its {' and '.join(parts)}")
        earlier.append(logged)
    return differences
