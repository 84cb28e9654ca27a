"""One session of a real agent CLI, with a scripted model and a small site, in a sandbox that has no other network."""

import json
import os
import pickle
import subprocess
import sys
import threading
from dataclasses import dataclass, field
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path

from tests.support.model_server import ModelServer, Say
from tests.support.programs import BESIDE_PYTHON, PROJECT, fetchproof, need, need_sandbox
from tests.support.shop_server import make_certificate

SITE = "http://127.0.0.1:8901"
SECURE_SITE = "https://127.0.0.1:8902"
"""The sandbox has a loopback of its own, so the ports are always free."""
_MODEL_URL = "@model@"
_SYSTEM = ("/usr", "/bin", "/lib", "/lib64", "/etc/alternatives", "/etc/ssl", "/etc/hosts", "/etc/passwd")
_ARGUMENTS = {
    "claude": ("--print", "--verbose", "--output-format", "stream-json", "--model", "claude-opus-5-6"),
    "codex": ("exec", "--skip-git-repo-check", "--dangerously-bypass-hook-trust"),
    "gemini": ("--model", "gemini-3.1-pro-preview", "--extensions", "none"),
}
UNRESTRICTED = {
    "claude": ("--permission-mode", "dontAsk", "--allowedTools", "Bash,Read,Write,Agent,WebFetch"),
    "codex": ("--dangerously-bypass-approvals-and-sandbox",),
    "gemini": ("--approval-mode", "yolo"),
}
_LOGS = {
    "claude": ".claude/projects/*/*.jsonl",
    "codex": ".codex/sessions/*/*/*/rollout-*.jsonl",
    "gemini": ".gemini/tmp/*/chats/session-*.jsonl",
}
_CODEX = """model_provider = "api"
check_for_update_on_startup = false
allow_login_shell = false
analytics.enabled = false
features = {{plugins = false, apps = false, memories = false, unbounded_connection_retries = false}}
model_providers.api = {{name = "API", base_url = "{url}/v1", wire_api = "responses", env_key = "OPENAI_API_KEY"}}
projects."{project}".trust_level = "trusted"
"""
_GEMINI = {
    "security": {"auth": {"selectedType": "gemini-api-key"}},
    "privacy": {"usageStatisticsEnabled": False},
    "general": {"enableAutoUpdate": False, "maxAttempts": 1},
}
_SWITCHES = {
    "CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC": "1",
    "CLAUDE_CODE_MAX_RETRIES": "0",
    "GEMINI_CLI_NO_RELAUNCH": "true",
    "GEMINI_CLI_TRUST_WORKSPACE": "true",
}


@dataclass
class Session:
    kind: str
    folder: Path
    printed: str = ""
    """The CLI's stdout and stderr: what its user sees."""
    requests: list = field(default_factory=list)

    def __post_init__(self):
        self.home, self.project, self.site = (self.folder / name for name in ("home", "project", "site"))
        for folder in (self.home / ".claude", self.home / ".codex", self.home / ".gemini", self.project, self.site):
            folder.mkdir(parents=True)
        (self.home / ".codex/config.toml").write_text(_CODEX.format(url=_MODEL_URL, project=self.project))
        (self.home / ".claude/settings.json").write_text(json.dumps({"skipWebFetchPreflight": True}))
        (self.home / ".gemini/settings.json").write_text(json.dumps(_GEMINI))

    @property
    def log(self):
        return min(self.home.glob(_LOGS[self.kind]))

    @property
    def told(self):
        """All that the model was told by anyone but its tools."""
        return "\n".join(self.requests[-1].texts)

    def install(self):
        assert fetchproof("install", self.kind, cwd=self.project).returncode == 0
        return self

    def run(self, prompt, *replies, permissions=None):
        """The model gives `replies` in order, and then repeats the last."""
        need_sandbox()
        argv = [need(self.kind), *_ARGUMENTS[self.kind], *(permissions or UNRESTRICTED[self.kind])]
        job = self.folder / "job.pickle"
        job.write_bytes(pickle.dumps((argv, prompt, replies, self.site)))
        shown = [*_SYSTEM, PROJECT, sys.prefix, sys.base_prefix, Path(need("node")).resolve().parent]
        sandbox = [
            *(need("bwrap"), "--unshare-all", "--uid", "1000", "--gid", "1000", "--die-with-parent"),
            *("--proc", "/proc", "--dev", "/dev", "--tmpfs", "/tmp"),
            *(part for path in shown for part in ("--ro-bind-try", path, path)),
            *("--bind", self.folder, self.folder, "--chdir", self.project),
        ]
        path = os.pathsep.join(map(str, (BESIDE_PYTHON, shown[-1], "/usr/bin", "/bin")))
        variables = {"HOME": str(self.home), "PATH": path, "SHELL": "/bin/bash", "LANG": "C.UTF-8", **_SWITCHES}
        inside = f"import sys; sys.path.append({str(PROJECT)!r}); import {__name__} as this; this._inside(sys.argv[1])"
        subprocess.run([*sandbox, sys.executable, "-c", inside, job], env=variables, check=True)
        self.printed, self.requests = pickle.loads(job.read_bytes())
        return self


class _Site(SimpleHTTPRequestHandler):
    def log_message(self, *_):
        pass


def _inside(job):
    argv, prompt, replies, site = pickle.loads(Path(job).read_bytes())
    left = list(replies)
    certificate, context = make_certificate(Path(job).parent)
    for url in (SITE, SECURE_SITE):
        pages = ThreadingHTTPServer(("127.0.0.1", int(url.rpartition(":")[2])), partial(_Site, directory=site))
        pages.socket = pages.socket if url == SITE else context.wrap_socket(pages.socket, server_side=True)
        threading.Thread(target=pages.serve_forever, daemon=True).start()
    os.environ["NODE_EXTRA_CA_CERTS"] = str(certificate)

    def script(request):
        is_side_call = request.api == "anthropic" and not request.body.get("tools")
        if is_side_call and "Web page content" in request.texts[-1]:
            # The second model, which answers WebFetch's prompt, repeats the page.
            return Say(request.texts[-1].partition("\n---\n")[2].rpartition("\n---\n")[0])
        return Say("A title") if is_side_call else left.pop(0) if len(left) > 1 else left[0]

    with ModelServer(script) as server:
        settings = Path.home() / ".codex/config.toml"
        settings.write_text(settings.read_text().replace(_MODEL_URL, server.url))
        done = subprocess.run(
            argv, input=prompt, env={**os.environ, **server.variables}, capture_output=True, text=True, timeout=240
        )
    Path(job).write_bytes(pickle.dumps((done.stdout + done.stderr, server.requests)))
