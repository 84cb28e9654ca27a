"""How the agents' hooks differ."""

import os
from pathlib import Path
from typing import NamedTuple


class Agent(NamedTuple):
    name: str
    title: str
    settings_name: str
    home_variable: str
    """Names the user's settings folder; for Gemini CLI, the folder above it."""
    before_command: str = "PreToolUse"
    shell_tool: str = "Bash"
    stop: str = "Stop"
    units_in_a_second: int = 1
    """Of a hook's timeout."""
    first_step: str = "Start a new session."

    @property
    def project_settings(self) -> Path:
        return Path(f".{self.name}", self.settings_name)

    @property
    def user_settings(self) -> Path:
        named = os.environ.get(self.home_variable)
        if named and self.name != "gemini":
            return Path(named, self.settings_name)
        return Path(named or Path.home()) / self.project_settings


_TRUST = "Start Codex, trust this folder, and trust the new hooks in /hooks: until then it skips them in silence."
AGENTS = {
    "claude": Agent("claude", "Claude Code", "settings.json", "CLAUDE_CONFIG_DIR"),
    "codex": Agent("codex", "Codex", "hooks.json", "CODEX_HOME", first_step=_TRUST),
    "gemini": Agent(
        "gemini",
        "Gemini CLI",
        "settings.json",
        "GEMINI_CLI_HOME",
        before_command="BeforeTool",
        shell_tool="run_shell_command",
        stop="AfterAgent",
        units_in_a_second=1000,
    ),
}
