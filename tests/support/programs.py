"""The real programs that tests drive."""

import functools
import os
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

PROJECT = Path(__file__).parents[2]
AGENT_CLIS = PROJECT / ".tools" / "node_modules" / ".bin"
BESIDE_PYTHON = Path(sys.executable).parent


def need(program):
    """The program's path, or a skip that names it. An agent CLI is only ever the project's own install."""
    is_agent = program in ("claude", "codex", "gemini", "playwright-mcp")
    path = str(AGENT_CLIS) if is_agent else f"{BESIDE_PYTHON}{os.pathsep}{os.environ['PATH']}"
    return shutil.which(program, path=path) or pytest.skip(f"needs {program}")


@functools.cache
def _bwrap_runs(bwrap):
    return subprocess.run([bwrap, "--unshare-all", "--ro-bind", "/", "/", "true"], capture_output=True).returncode == 0


def need_sandbox():
    if not _bwrap_runs(need("bwrap")):
        pytest.skip("needs a bwrap that may create namespaces")


def fetchproof(*args, **options):
    """Run the command as a user would."""
    argv = [sys.executable, "-m", "fetchproof", *map(str, args)]
    return subprocess.run(argv, capture_output=True, text=True, **options)
