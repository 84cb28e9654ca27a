import json
import os
import random

import pytest

from fetchproof.integrations.hooks import json_text
from fetchproof.integrations.hooks.agents import AGENTS
from fetchproof.integrations.hooks.install import install, uninstall
from tests.support.programs import fetchproof

THEIRS = {"hooks": [{"type": "command", "command": "say 'done // é'"}]}


@pytest.mark.parametrize("name", AGENTS)
def test_an_install_in_a_bare_folder_leaves_nothing_behind(name, tmp_path):
    assert fetchproof("install", name, cwd=tmp_path).returncode == 0
    assert f"fetchproof hook {name}" in (tmp_path / AGENTS[name].project_settings).read_text()
    assert fetchproof("uninstall", name, cwd=tmp_path).returncode == 0
    assert not list(tmp_path.iterdir())


def test_user_settings_are_in_the_agents_home(tmp_path):
    fetchproof("install", "codex", "--user", cwd=tmp_path, env={**os.environ, "CODEX_HOME": str(tmp_path / "c")})
    assert [path.relative_to(tmp_path).as_posix() for path in tmp_path.rglob("*.*")] == ["c/hooks.json"]


def layouts():
    yield from ("{}", '\ufeff{\r\n\t// mine\r\n\t"theme": "dark" /* } */\r\n}\r\n', '{"hooks": {"enabled": true}}')
    draw = random.Random(1)
    for _ in range(40):
        events = {event: [THEIRS] * draw.randrange(3) for event in draw.sample(["Stop", "Other", "SessionEnd"], 2)}
        members = draw.sample([("hooks", events), ("env", {"A": "]"}), ("list", [])], draw.randrange(1, 4))
        yield json.dumps(dict(members), indent=draw.choice([None, 2, 4]), ensure_ascii=False) + draw.choice(["", "\n"])


def test_all_else_is_kept_and_restored_to_the_byte(tmp_path):
    path = tmp_path / "settings.json"
    for before in layouts():
        path.write_bytes(before.encode())
        path.chmod(0o600)
        install(AGENTS["claude"], path)
        once = path.read_bytes()
        install(AGENTS["claude"], path)
        assert path.read_bytes() == once
        old, new = json_text.parse(before), json_text.parse(once.decode())
        assert new["hooks"]["Stop"][:-1] == old.get("hooks", {}).get("Stop", [])
        assert uninstall(path)
        assert (path.read_bytes().decode(), path.stat().st_mode & 0o777) == (before, 0o600)


def test_later_changes_survive_and_an_old_install_is_replaced(tmp_path):
    path, old = tmp_path / "settings.json", {"type": "command", "command": "/gone/python -m fetchproof hook claude"}
    path.write_text(json.dumps({"hooks": {"Stop": [{"hooks": [old, *THEIRS["hooks"]]}]}}))
    install(AGENTS["claude"], path)
    assert "/gone" not in path.read_text()
    path.write_text(json.dumps(json.loads(path.read_text()) | {"model": "m"}, indent=2))
    uninstall(path)
    assert json.loads(path.read_text()) == {"hooks": {"Stop": [THEIRS]}, "model": "m"}


def test_each_of_our_hooks_is_taken_out_of_a_shared_group(tmp_path):
    path, ours = tmp_path / "settings.json", {"type": "command", "command": "python -m fetchproof hook claude"}
    path.write_text(json.dumps({"hooks": {"Stop": [{"hooks": [ours, *THEIRS["hooks"], ours]}]}}))
    assert uninstall(path)
    assert json.loads(path.read_text()) == {"hooks": {"Stop": [THEIRS]}}


@pytest.mark.parametrize("text", ['{"a": ', "[]", '{"hooks": []}', '{"hooks": {"Stop": 1}}'])
def test_unusable_settings_are_named_and_left_alone(text, tmp_path):
    (path := tmp_path / ".claude/settings.json").parent.mkdir()
    path.write_text(text)
    done = fetchproof("install", "claude", cwd=tmp_path)
    assert (done.returncode, path.read_text()) == (2, text)
    assert "settings.json" in done.stderr
