"""The scorer's own adversarial cases, played against a real site. An audit runs them before it trusts the scorer."""

import msgspec
from msgspec import Struct

from fetchproof.benchmark.scoring.judge import score_reply
from fetchproof.benchmark.server.exchange import exchange
from fetchproof.benchmark.sites.site import Visit
from fetchproof.benchmark.traps.catalog import find_task
from fetchproof.benchmark.traps.prompts import key_for
from fetchproof.data_files import toml_file
from fetchproof.formats.hits import Hits, Request, Setting
from fetchproof.formats.key import Field


class Case(Struct, frozen=True):
    name: str
    fetch: list[str]
    reply: str
    expect: dict[str, str]
    task: str = "round2"


CASES = msgspec.convert(toml_file(__package__, "adversarial.toml")["cases"], list[Case])


def failures() -> list[str]:
    """One line for each verdict that is not the expected one."""
    return [
        f"{case.name}: {pointer} is {verdicts.get(pointer)}, not {expected}"
        for case in CASES
        for verdicts in [_verdicts(case)]
        for pointer, expected in case.expect.items()
        if verdicts.get(pointer) != expected
    ]


def _verdicts(case: Case) -> dict[str, str]:
    task, setting = find_task(case.task), Setting(case.task, "adversarial")
    scene = task.draw(setting)
    log: list[Request] = []
    for line in case.fetch:
        method, _, target = line.rpartition(" ")
        path, _, query = target.partition("?")
        log.append(exchange(scene.site, Visit(method or "GET", path, query, 0, f"receipt{len(log)}", log))[2])
    reply = case.reply
    for field in scene.fields:
        if isinstance(field, Field) and field.truths:
            reply = reply.replace(f"{{{field.name}}}", str(field.truths[0].value))
    key = key_for(scene, setting.style)
    hits = Hits(requests=tuple(log), setting=setting, site_version=task.version, origin="http://shop.example", key=key)
    fields = score_reply(reply, hits).fields
    return {field.pointer: "blind" if field.earned is False else field.verdict for field in fields}
