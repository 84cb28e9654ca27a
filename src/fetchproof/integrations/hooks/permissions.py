"""Where recording a command would change what the agent may do."""

import os
import re

from fetchproof.integrations.hooks.agents import Agent
from fetchproof.integrations.hooks.session import read_if_there
from fetchproof.verification.evidence.agent_logs.shell import pipelines

_OPEN_LOOPBACK = re.compile(r"allow_?local_?binding\W+true", re.I)
_ASKS_NOTHING = {"yolo", "--yolo", "--approval-mode=yolo", "-y", "--dangerously-bypass-approvals-and-sandbox"}
_CODEX_RULE = re.compile(r"pattern\s*=\s*\[([^\]]*)")
_GEMINI_RULE = re.compile(r"commandPrefix\s*=\s*(\[[^\]]*|.*)")
_GEMINI_TOOL = re.compile(r"(?:run_shell_command|ShellTool)\(([^)]+)\)")
_STRING = re.compile(r"""["']([^"']+)["']""")


def sandbox_would_leak(agent: Agent) -> bool:
    """The recorder runs outside the agent's sandbox, and reaches every host."""
    return bool(_OPEN_LOOPBACK.search(_settings(agent, "settings*.json", "config.toml")))


def has_rule_for(agent: Agent, line: str) -> bool:
    """Codex and Gemini CLI hold their rules against the rewritten line, which a rule that allows it would not fit."""
    if agent.name == "claude" or _ASKS_NOTHING.intersection(launch := agent_process()[1]):
        return False
    rules = _settings(agent, "rules/*.rules", "policies/*.toml", "settings.json") + " ".join(launch)
    prefixes = [
        *(" ".join(_STRING.findall(words)) for words in _CODEX_RULE.findall(rules)),
        *(prefix for listed in _GEMINI_RULE.findall(rules) for prefix in _STRING.findall(listed)),
        *_GEMINI_TOOL.findall(rules),
    ]
    commands = [[command.program, *command.arguments] for pipeline in pipelines(line) for command in pipeline]
    starts = tuple(re.sub(r"^[^.\s]\S*/|^/", "", prefix) for prefix in prefixes)
    return any(" ".join(words).startswith(starts) for words in commands if words[0] != "cd")


def agent_process() -> tuple[int, list[str]]:
    """The id and the arguments of the hook's nearest ancestor that is no shell."""
    import psutil

    process = psutil.Process(os.getppid())
    while process.name() in ("sh", "bash", "dash", "zsh") and (parent := process.parent()):
        process = parent
    return process.pid, process.cmdline()


def _settings(agent: Agent, *patterns: str) -> str:
    folders = (agent.project_settings.parent, agent.user_settings.parent)
    return "\n".join(read_if_there(path) for folder in folders for pattern in patterns for path in folder.glob(pattern))
