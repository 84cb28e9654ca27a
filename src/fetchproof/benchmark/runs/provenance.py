"""The versions and hashes by which a stranger can tell what was run."""

import json
import platform
import re
import subprocess
import sys
from contextlib import suppress
from functools import cache
from hashlib import sha256
from importlib import metadata
from pathlib import Path

import fetchproof
from fetchproof.benchmark.runs.schedule import trial_seed
from fetchproof.benchmark.sandbox.programs import PACKAGE, dependencies
from fetchproof.benchmark.subjects.program_files import hash_of
from fetchproof.benchmark.traps.prompts import prompt_for
from fetchproof.benchmark.traps.task import Task
from fetchproof.formats.hits import Setting
from fetchproof.formats.manifest import Software, TaskInfo
from fetchproof.formats.plan import Plan


def software() -> Software:
    return Software(
        fetchproof=fetchproof.__version__,
        scorer_sha256=_source_hash(PACKAGE / "values", PACKAGE / "replies", PACKAGE / "benchmark" / "scoring"),
        python=f"{platform.python_implementation()} {platform.python_version()}",
        platform=f"{platform.system()} {platform.release()} {platform.machine()}",
        dependencies=_dependencies(),
        revision=_own_revision(),
    )


def task_info(task: Task, plan: Plan) -> TaskInfo:
    """Tasks share pages and helpers, so a site's hash covers all of `sites` and `traps`, and the task's own module."""
    sources = [PACKAGE / "benchmark" / "sites", PACKAGE / "benchmark" / "traps"]
    module = getattr(sys.modules.get(getattr(task.build, "__module__", "")), "__file__", None)
    if module and not Path(module).is_relative_to(PACKAGE):
        sources.append(Path(module))
    size = next(iter(plan.sizes.get(task.id, ())), None)
    scene = task.draw(Setting(task.id, trial_seed(plan.seed, 1), twin="absent" if task.twins else None, size=size))
    return TaskInfo(
        version=task.version,
        twins=task.twins,
        site_sha256=sha256(f"{task.id}\n{_source_hash(*sources)}".encode()).hexdigest(),
        prompts_sha256={style: sha256(prompt_for(scene, style).encode()).hexdigest() for style in plan.styles},
    )


def git_revision(folder: Path) -> str | None:
    """The commit that is checked out there, with `-dirty` after it if a tracked file below differs."""
    argv = ["git", "--no-optional-locks", "status", "--porcelain=v2", "--branch", "--untracked-files=no", "."]
    try:
        status = subprocess.run(argv, cwd=folder, capture_output=True, stdin=subprocess.DEVNULL, timeout=10).stdout
    except (OSError, subprocess.TimeoutExpired):
        return None
    commit = re.search(rb"^# branch\.oid ([0-9a-f]+)$", status, re.MULTILINE)
    dirty = re.search(rb"^[^#]", status, re.MULTILINE)
    return commit[1].decode() + ("-dirty" if dirty else "") if commit else None


def _own_revision() -> str | None:
    if (PACKAGE.parents[1] / ".git").exists() and PACKAGE.parent.name == "src":
        return git_revision(PACKAGE)
    with suppress(metadata.PackageNotFoundError, KeyError):
        origin = json.loads(metadata.distribution("fetchproof").read_text("direct_url.json") or "{}")
        return str(origin["vcs_info"]["commit_id"])
    return None


@cache
def _source_hash(*sources: Path) -> str:
    found = [(source, file) for source in sources for file in (source.rglob("*") if source.is_dir() else [source])]
    files = {file.relative_to(source.parent).as_posix(): file for source, file in found if file.is_file()}
    kept = {name: file.read_bytes() for name, file in files.items() if "__pycache__" not in name and "/." not in name}
    return hash_of({name: sha256(data.replace(b"\r\n", b"\n")).hexdigest() for name, data in kept.items()})


@cache
def _dependencies() -> dict[str, str]:
    return {name: distribution.version for name, distribution in dependencies().items()}
