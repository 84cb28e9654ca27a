"""An agent with `fetchproof install` done. Its sandbox gets a Python that has the check, and nothing of the traps."""

import os
import shutil
import sys
import sysconfig
from contextlib import suppress
from dataclasses import replace
from functools import cache
from importlib import metadata
from pathlib import Path

from fetchproof.benchmark.sandbox.layout import link_or_copy
from fetchproof.benchmark.sandbox.programs import PACKAGE, dependencies, python_files
from fetchproof.benchmark.sandbox.room import Launch
from fetchproof.benchmark.sandbox.scratch import new_folder
from fetchproof.errors import FetchproofError, how_to_install

_INSIDE = Path("/opt/check")
_LEFT_OUT = shutil.ignore_patterns("benchmark", "auditing", "tasks", "subjects", "inspect_*")
_MITMDUMP = f"#!{_INSIDE}/bin/python\nfrom mitmproxy.tools.main import mitmdump\nmitmdump()\n"
# 127 is a missing program, which spoils the trial and is not held against the agent.
_INSTALL_THEN_START = '"$1" -P -m fetchproof install "$2" --user >&2 </dev/null || exit 127; shift 2; exec "$@"'


def check_installable() -> None:
    if not any(metadata.distributions(name="mitmproxy")):
        raise FetchproofError(f"the option `check` needs the recorder; {how_to_install('record')}")


def with_check(launch: Launch, agent: str, *, isolated: bool) -> Launch:
    python = _INSIDE / "bin/python" if isolated else sys.executable
    launch = replace(launch, argv=("/bin/sh", "-c", _INSTALL_THEN_START, "sh", str(python), agent, *launch.argv))
    if not isolated:
        return launch
    mounts = (*launch.mounts, *python_files(Path(sys.executable).resolve()))
    return replace(launch, mounts=mounts, placed={**launch.placed, _INSIDE: _environment()})


@cache
def _environment() -> Path:
    """A virtual environment of just what the check needs: the user's own may hold traps of other packages too."""
    root, python = new_folder(), Path(sys.executable).resolve()
    packages = Path(sysconfig.get_path("purelib", "venv", {"base": str(root)}))
    shutil.copytree(PACKAGE, packages / PACKAGE.name, ignore=_LEFT_OUT, copy_function=link_or_copy)
    for distribution in dependencies("record", "documents").values():
        for file in distribution.files or ():
            if file.parts[0] != ".." and os.path.isfile(source := str(file.locate())):  # noqa: PTH113
                (packages / file).parent.mkdir(parents=True, exist_ok=True)
                with suppress(shutil.SameFileError):
                    link_or_copy(source, packages / file)
    (root / "pyvenv.cfg").write_text(f"home = {python.parent}\ninclude-system-site-packages = false\n")
    (root / "bin").mkdir()
    (root / "bin/python").symlink_to(python)
    (root / "bin/mitmdump").write_text(_MITMDUMP)
    (root / "bin/mitmdump").chmod(0o755)
    return root
