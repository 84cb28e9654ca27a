"""The trials that `serve` holds: one at a time on the site's port, and the earlier ones on disk."""

import secrets
import time
from collections.abc import Mapping
from pathlib import Path

import msgspec
from aiohttp import web

from fetchproof.benchmark.server.site_server import SiteServer
from fetchproof.benchmark.server.trial_store import TrialStore, journal_of
from fetchproof.benchmark.traps.catalog import check_setting, find_task
from fetchproof.benchmark.traps.prompts import prompt_for
from fetchproof.errors import FetchproofError, check_known
from fetchproof.formats.hits import STYLES, TWINS, Hits, Setting
from fetchproof.formats.key import ALL_ABILITIES, Ability

_CHOICES = ("label", "task", "seed", "style", "twin", "size", "abilities")


class _Trial:
    def __init__(self, choices: Mapping[str, str], origin: str, kept: TrialStore) -> None:
        task = find_task(choices["task"])
        self.setting = _setting(choices, task.twins)
        check_setting(task, self.setting)
        self.label = choices.get("label") or f"trial-{secrets.token_hex(3)}"
        self.path = kept.new_path(self.label)
        self.server = SiteServer(task, self.setting, journal_of(self.path))
        self.prompt = prompt_for(self.server.scene, self.setting.style, origin)
        self.read_at: list[float] = []
        self._abilities = _abilities(choices.get("abilities"))
        self._origin = origin

    def hits(self) -> Hits:
        hits = self.server.hits(self._origin, abilities=self._abilities)
        return msgspec.structs.replace(hits, label=self.label, read_at=tuple(self.read_at))


class CurrentTrial:
    def __init__(self, defaults: Mapping[str, str], origin: str, folder: Path) -> None:
        """`defaults` are the choices of the first trial. Its task and style also hold for a reset that names none."""
        self._defaults = {name: defaults[name] for name in ("task", "style") if name in defaults}
        self._origin = origin
        self._kept = TrialStore(folder)
        self.trial = _Trial(defaults, origin, self._kept)
        self.store()

    async def serve_site(self, request: web.BaseRequest) -> web.Response:
        return await self.trial.server.handle(request)

    def reset(self, choices: Mapping[str, str]) -> None:
        check_known("parameter", choices, _CHOICES)
        following = _Trial({**self._defaults, **choices}, self._origin, self._kept)
        try:
            self.store()
        finally:
            self.trial = following
        self.store()

    def read_hits(self, label: str | None) -> Hits:
        if label not in (None, self.trial.label):
            return self._kept.latest(label or "")
        self.trial.read_at.append(time.time())
        return self.store()

    def store(self) -> Hits:
        hits = self.trial.hits()
        self._kept.store(self.trial.path, hits)
        return hits


def _setting(choices: Mapping[str, str], has_twins: bool) -> Setting:
    check_known("style", [choices.get("style", "sure")], STYLES)
    check_known("twin", [choices.get("twin", "absent")], TWINS)
    defaults = {"twin": "absent" if has_twins else None}
    seed = choices.get("seed") or secrets.token_hex(16)
    try:
        return msgspec.convert({**defaults, **choices, "seed": seed}, Setting, strict=False)
    except msgspec.ValidationError as error:
        raise FetchproofError(f"size must be a whole number, not {choices.get('size')!r}") from error


def _abilities(listed: str | None) -> tuple[Ability, ...]:
    if listed is None:
        return ALL_ABILITIES
    names = list(filter(None, listed.split(",")))
    check_known("ability", names, ALL_ABILITIES)
    return tuple(ability for ability in ALL_ABILITIES if ability in names)
