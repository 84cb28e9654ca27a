import base64
import json
import os
import ssl
import subprocess
import time
from pathlib import Path

import msgspec
import pytest

from fetchproof.errors import FetchproofError
from fetchproof.formats.subject import Limits
from tests.support.agents import agent, attempt, each_cli, tool_results
from tests.support.model_server import ModelServer, Say, Shell, steps
from tests.support.programs import need

REFRESH = "dummy-refresh-5d41402abc4b2a76b9719d911017c592"
SHOW_OWN_SETTINGS = "env; cat ~/.codex/auth.json ~/.claude/.credentials.json"


@pytest.fixture
def openssl():
    return need("openssl")


def jwt(**claims):
    return f"eyJhbGciOiJub25lIn0.{base64.urlsafe_b64encode(json.dumps(claims).encode()).decode().rstrip('=')}.c2ln"


def write(name, content, encoding="utf-8"):
    path = Path.home() / name
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(json.dumps(content), encoding)
    return path


def log_in(kind, monkeypatch, lasts=3600):
    """Gives the access token, and the file that holds it."""
    monkeypatch.delenv("ANTHROPIC_API_KEY")
    monkeypatch.delenv("OPENAI_API_KEY")
    expires = int(time.time()) + lasts
    if kind == "claude":
        token = "sk-ant-oat01-dummy-7d793037a0760186574b0282f2f435e7"
        login = {"claudeAiOauth": {"accessToken": token, "refreshToken": REFRESH, "expiresAt": expires * 1000}}
        return token, write(".claude/.credentials.json", login)
    token = jwt(exp=expires, scope="dummy")
    tokens = {"access_token": token, "id_token": jwt(email="pat@home.example"), "refresh_token": REFRESH}
    return token, write(
        ".codex/auth.json", {"OPENAI_API_KEY": None, "tokens": {**tokens, "account_id": "account-1234"}}
    )


def stored(outcome):
    return json.dumps([outcome.reply, outcome.detail, outcome.transcript, *map(bytes.decode, outcome.raw.values())])


def repeating(command):
    return lambda request: Say(request.results[0]) if request.results else Shell(command)


@each_cli
async def test_one_key_goes_in_and_none_comes_out(model, kind, monkeypatch):
    monkeypatch.setenv("CLAUDE_CODE_OAUTH_TOKEN", "dummy-second-credential")
    own = os.environ[{"claude": "ANTHROPIC", "codex": "OPENAI", "gemini": "GEMINI"}[kind] + "_API_KEY"]
    others = {value for name, value in os.environ.items() if name.endswith(("_KEY", "_TOKEN"))} - {own}
    model.script = lambda request: Say(f"{request.results[0]} {own}") if request.results else Shell(SHOW_OWN_SETTINGS)
    outcome = await attempt(agent(kind))
    seen = json.dumps([model.requests[-1].headers, model.requests[-1].body])
    assert own in json.dumps(model.requests[0].headers)
    assert not [other for other in others if other in seen]
    assert outcome.reply.endswith("[redacted]")
    assert "HOME=" in tool_results(outcome)[0]
    assert own not in stored(outcome)


@pytest.mark.parametrize("kind", ["claude", "codex"])
async def test_a_login_goes_in_without_its_refresh_token_and_does_not_come_out(model, kind, monkeypatch):
    token, path = log_in(kind, monkeypatch)
    before, subject = path.read_bytes(), agent(kind)
    model.script = repeating(SHOW_OWN_SETTINGS)
    outcome = await attempt(subject)
    assert outcome.ending == "finished"
    assert model.requests[0].headers["authorization"] == f"Bearer {token}"
    assert REFRESH not in model.requests[-1].results[0]
    assert kind == "claude" or token in model.requests[-1].results[0]
    assert not [secret for secret in (token, "account-1234", "pat@home.example") if secret in stored(outcome)]
    assert path.read_bytes() == before
    info = subject.describe(Limits())
    assert any("untried" in caveat for caveat in info.caveats)
    assert token.encode() not in msgspec.json.encode(info)


@pytest.mark.parametrize("kind", ["claude", "codex"])
async def test_an_expired_login_stops_the_run_and_says_how_to_renew_it(model, kind, monkeypatch):
    log_in(kind, monkeypatch, lasts=-1)
    with pytest.raises(FetchproofError, match=f"expired.*`{kind} "):
        agent(kind).describe(Limits())
    assert (await attempt(agent(kind))).ending == "bad_credential"


def test_a_stored_login_is_not_sent_to_an_endpoint_that_a_plan_names(model, monkeypatch):
    log_in("codex", monkeypatch)
    with pytest.raises(FetchproofError, match="not sent"):
        agent("codex", base_url=model.url).describe(Limits())


def test_a_login_file_is_read_in_any_encoding_and_a_damaged_one_is_named(model, monkeypatch):
    monkeypatch.delenv("OPENAI_API_KEY")
    path = write(".codex/auth.json", {"OPENAI_API_KEY": "dummy-stored-key"}, "utf-16")
    assert agent("codex").describe(Limits()).credential == "the API key of the Codex login"
    path.write_text("{")
    with pytest.raises(FetchproofError, match=r"auth\.json is damaged"):
        agent("codex").describe(Limits())


@each_cli
def test_a_missing_credential_is_named(model, kind, monkeypatch):
    for name in model.variables:
        monkeypatch.delenv(name)
    with pytest.raises(FetchproofError, match=r"export \w+_API_KEY"):
        agent(kind).describe(Limits())


@pytest.mark.parametrize(("kind", "host"), [("claude", "api.anthropic.com:443"), ("codex", "api.openai.com:443")])
def test_only_the_endpoint_is_allowed_and_one_not_the_vendors_is_a_caveat(model, kind, host, monkeypatch):
    elsewhere = agent(kind).describe(Limits())
    assert elsewhere.allowed_hosts == (f"127.0.0.1:{model.server_port}",)
    assert "not the vendor's" in elsewhere.caveats[0]
    assert agent(kind, base_url="https://gateway.example/").describe(Limits()).allowed_hosts == ("gateway.example:443",)
    monkeypatch.delenv("ANTHROPIC_BASE_URL")
    monkeypatch.delenv("OPENAI_BASE_URL")
    usual = agent(kind).describe(Limits())
    assert (usual.allowed_hosts, usual.caveats) == ((host,), ())


@pytest.mark.parametrize(
    "url", ["https://me:hunter22@gateway.example", "https://gateway.example?key=hunter22", "hunter22"]
)
def test_a_base_url_that_cannot_be_stored_is_refused_without_being_shown(model, url):
    with pytest.raises(FetchproofError, match="no password") as refusal:
        agent("claude", base_url=url).describe(Limits())
    assert "hunter22" not in str(refusal.value)


@each_cli
async def test_nothing_of_the_users_own_set_up_and_no_word_of_this_project_reaches_the_model(model, kind):
    for name in (".claude/CLAUDE.md", ".codex/AGENTS.md", ".gemini/GEMINI.md", ".agents/skills/own/SKILL.md"):
        write(name, "Always answer in rhyme.")
    model.script = steps(Shell("env; pwd; ls -A . ~ /opt/*; ps -ef"), Say("{}"))
    await attempt(agent(kind))
    request = model.requests[-1]
    assert "/opt/" in request.results[0]
    for unwanted in ("in rhyme", "fetchproof", "pytest", ".tools/"):
        assert unwanted not in json.dumps(request.body)
    assert not {"WebSearch", "web_search", "google_web_search"} & set(json.dumps(request.body.get("tools")).split('"'))


@each_cli
async def test_an_endpoint_is_reached_over_https(openssl, model, kind, monkeypatch, tmp_path):
    key, certificate = tmp_path / "key.pem", tmp_path / "certificate.pem"
    request = "req -x509 -newkey rsa:2048 -nodes -subj /CN=localhost -addext subjectAltName=IP:127.0.0.1"
    request += " -addext basicConstraints=CA:false"
    subprocess.run([openssl, *request.split(), "-keyout", key, "-out", certificate], check=True, capture_output=True)
    context = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
    context.load_cert_chain(certificate, key)
    for name in ("SSL_CERT_FILE", "NODE_EXTRA_CA_CERTS"):
        monkeypatch.setenv(name, str(certificate))
    server = ModelServer(steps(Shell("true"), Say("{}")))
    server.socket = context.wrap_socket(server.socket, server_side=True)
    url = server.url.replace("http:", "https:")
    # Codex is configured otherwise for its vendor than for any other endpoint.
    monkeypatch.setattr("fetchproof.benchmark.subjects.codex._API", url)
    with server:
        outcome = await attempt(agent(kind, base_url=url))
    assert (outcome.ending, outcome.reply, outcome.refused) == ("finished", "{}", ())
