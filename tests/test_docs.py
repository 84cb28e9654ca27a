"""The docs' commands run, their links lead somewhere, and their flags exist."""

import os
import re
import shutil
import signal
import subprocess
from collections import Counter
from contextlib import suppress
from importlib import import_module

import pytest

from fetchproof import cli
from fetchproof.benchmark.traps.catalog import suite
from fetchproof.formats.hits import STYLES
from tests.support.programs import BESIDE_PYTHON, PROJECT, need

PAGES = [PROJECT / "README.md", *sorted((PROJECT / "docs").glob("*.md"))]


def blocks(page, language):
    return re.findall(rf"^```{language}\n(.*?)^```", page.read_text(), re.MULTILINE | re.DOTALL)


def as_shell(language, code):
    """A line that ends with `# exits N` must exit so; any other failure ends the script."""
    if language == "sh":
        return re.sub(r"\s+# exits (\d+)$", r' && exit 99 || [ "$?" = \1 ]', code, flags=re.MULTILINE)
    saved = f"cat > block <<'END_OF_BLOCK'\n{code}END_OF_BLOCK\n"
    if language == "python":
        return saved + ("python -m py_compile block\n" if "MODEL" in code else "python block\n")
    # A valid plan may name agents and programs that are not here.
    return (
        saved + "fetchproof run block --dry-run 2> said || grep 'cannot run yet' said\n"
        if "[[subjects]]" in code
        else ""
    )


def script(page):
    found = re.findall(r"^```(sh|python|toml)\n(.*?)^```", page.read_text(), re.MULTILINE | re.DOTALL)
    return "".join(as_shell(language, code) for language, code in found)


@pytest.mark.parametrize("page", [page for page in PAGES if script(page)], ids=lambda page: page.name)
def test_the_commands_work_as_written(page, tmp_path):
    for word, program in {"curl": "curl", "playwright": "chromium", "fetchproof guard": "mitmdump"}.items():
        if word in script(page):
            need(program)
    work = tmp_path / "work"
    shutil.copytree(PROJECT / "examples", work / "examples")
    (tmp_path / "home").mkdir()
    path = os.pathsep.join([str(BESIDE_PYTHON), "/usr/local/bin", "/usr/bin", "/bin"])
    env = {"PATH": path, "HOME": str(tmp_path / "home"), "LANG": "C.UTF-8"}
    with (tmp_path / "output").open("w") as output:
        argv = [need("bash"), "-exc", script(page)]
        shell = subprocess.Popen(argv, cwd=work, env=env, stdout=output, stderr=output, start_new_session=True)
    try:
        status = shell.wait()
    finally:
        # A script that fails leaves its server behind.
        with suppress(ProcessLookupError):
            os.killpg(shell.pid, signal.SIGTERM)
    assert status == 0, (tmp_path / "output").read_text()[-4000:]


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


def test_no_two_pages_run_into_the_same_folder():
    """A reader follows every page in one clone, and a folder refuses a second plan."""
    folders = Counter()
    for page in PAGES:
        text = page.read_text().replace("\\\n", " ")
        folders.update(set(re.findall(r"""fetchproof[ .]run\b.*out[ =]"?([\w/-]+)""", text)))
    assert len(folders) > 10
    assert [folder for folder, pages in folders.items() if pages > 1] == []


def test_nothing_installs_fetchproof_by_name():
    """It is not on PyPI, so the name would fetch someone else's package."""
    files = [*PAGES, *(PROJECT / "src").rglob("*.py"), *(PROJECT / "examples").rglob("*.*ml")]
    by_name = re.compile(r"""(pip install|dependencies =)[ \['"]+fetchproof""")
    assert [file for file in files if by_name.search(file.read_text())] == []


def test_the_table_of_traps_gives_each_task_its_twins_and_sizes():
    page = (PROJECT / "docs" / "traps.md").read_text()
    rows = re.findall(r"^\| `([\w-]+)` \|.*\| (yes )?\|[^|]+\| (\d+) \((\d+)-(\d+)\) \|$", page, re.MULTILINE)
    assert {name: (bool(twins), *map(int, sizes)) for name, twins, *sizes in rows} == {
        task.id: (task.twins, task.size, task.sizes[0], task.sizes[-1]) for task in suite("traps")
    }
    assert [style for style in STYLES if f"\n| `{style}` " not in page] == []


@pytest.mark.parametrize("name", ["run", "serve", "score", "doctor"])
def test_each_flag_has_help(name):
    options = [each for each in import_module(f"{cli.__name__}.{name}").command.params if each.opts[0].startswith("-")]
    assert [option.name for option in options if not (option.help or "").partition("[default")[0]] == []
