"""The docs' commands run, their links lead somewhere, and their flags exist."""

import os
import re
import shutil
import subprocess
from importlib import import_module

import pytest

from fetchproof import cli
from tests.support.programs import BESIDE_PYTHON, PROJECT, need

PAGES = [PROJECT / "README.md", *sorted((PROJECT / "docs").glob("*.md"))]


def blocks(page, language):
    return re.findall(rf"^```{language}\n(.*?)^```", page.read_text(), re.MULTILINE | re.DOTALL)


def script(page):
    """A line that ends with `# exits N` must exit so; any other failure ends the script."""
    return re.sub(
        r"\s+# exits (\d+)$", r' && exit 99 || [ "$?" = \1 ]', "\n".join(blocks(page, "sh")), flags=re.MULTILINE
    )


@pytest.mark.parametrize("page", [page for page in PAGES if blocks(page, "sh")], ids=lambda page: page.name)
def test_the_commands_work_as_written(page, tmp_path):
    for program in ("curl", "chromium", "mitmdump"):
        if re.search(rf"\b{program}\b", page.read_text(), re.IGNORECASE):
            need(program)
    work = tmp_path / "work"
    shutil.copytree(PROJECT / "examples", work / "examples")
    (tmp_path / "home").mkdir()
    path = os.pathsep.join([str(BESIDE_PYTHON), "/usr/local/bin", "/usr/bin", "/bin"])
    env = {"PATH": path, "HOME": str(tmp_path / "home"), "LANG": "C.UTF-8"}
    with (tmp_path / "output").open("w") as output:
        done = subprocess.run([need("bash"), "-exc", script(page)], cwd=work, env=env, stdout=output, stderr=output)
    assert done.returncode == 0, (tmp_path / "output").read_text()[-4000:]


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_lead_to_files_and_headings(page):
    for target, anchor in re.findall(r"\]\((?!https?:)([^)#\s]*)(?:#([^)]+))?\)", page.read_text()):
        linked = page.parent / target if target else page
        assert linked.exists(), target
        if anchor:
            headings = re.findall(r"^#+ (.+)", linked.read_text(), re.MULTILINE)
            assert anchor in [re.sub(r"[^\w -]", "", heading).lower().replace(" ", "-") for heading in headings]


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_commands_that_need_a_key_or_a_cluster_use_real_flags(page):
    text = "\n".join(blocks(page, "console")).replace("\\\n", " ")
    for name, rest in re.findall(r"(?:^|[ /])fetchproof ([a-z]+)(.*)", text, re.MULTILINE):
        command = import_module(f"{cli.__name__}.{name}").command
        known = {flag for parameter in command.params for flag in parameter.opts} | {"--help"}
        own = re.sub(r"'[^']*'|\"[^\"]*\"", "", rest.partition(" -- ")[0])
        assert set(re.findall(r" (--[\w-]+)", own)) <= known
