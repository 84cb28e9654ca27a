"""Two versions of a scraper differ in their manifests, and nothing else in its folder makes them differ."""

import pytest

from fetchproof import FetchproofError
from fetchproof.api.running import run
from fetchproof.benchmark.runs.folder import RunFolder
from fetchproof.benchmark.subjects.program_files import hash_programs

PROJECT = {
    "main.py": "import helper\nfrom shop.pages import read\nopen('selectors.yaml'); Path('prompts')",
    "helper.py": "import deeper  \n# Do not use the spiders from here.",
    "deeper.py": "",
    "start.sh": 'exec python3 "$(dirname "$0")/helper.py"',
    "bin/cli.js": "require('../lib/parse');",
    "bin/cli.py": "sys.path.insert(0, HERE + '/../shop')\nimport_module('pages')",
    ".venv/pyvenv.cfg": "",
    ".venv/bin/python": "",
    ".venv/bin/scrape.py": "from parser.core import main",
    ".venv/lib/python3/site-packages/other.py": "",
    "shop/pages.py": "",
    "selectors.yaml": "",
    "main.js": "const parse = require('./lib/parse');",
    "lib/parse.js": "",
    "spiders/found_by_name.py": "",
    "prompts/extract.txt": "",
    ".venv/lib/python3/site-packages/parser/core.py": "",
    "README.md": "",
    "plan.toml": "",
    "output.json": "",
    "scraper.log": "",
    ".env": "KEY=1",
    "runs/old/manifest.json": "",
    "runs/old/trials/one/kept.py": "",
}


@pytest.fixture
def project(tmp_path):
    for name, text in PROJECT.items():
        (path := tmp_path / "my project" / name).parent.mkdir(parents=True, exist_ok=True)
        path.write_text(text)
    (tmp_path / "my project/.venv/bin/python").chmod(0o755)
    return tmp_path / "my project"


def that_count(project, line, mounts=()):
    def hashes():
        return hash_programs(["/bin/sh", "-c", line.format(project)], [str(project / mount) for mount in mounts])

    found = set()
    for name, text in PROJECT.items():
        before = hashes()
        (project / name).write_text(f"{text}\n")
        found |= {name} if hashes() != before else set()
    return found


INSTALLED = ".venv/lib/python3/site-packages/parser/core.py"
PYTHON = {"main.py", "helper.py", "deeper.py", "shop/pages.py", "selectors.yaml"}


@pytest.mark.parametrize(
    ("line", "expected"),
    [
        ("python3 '{}/main.py'", PYTHON),
        ("cd '{}' && python3 main.py", PYTHON | {"main.js", "lib/parse.js"}),
        ("PYTHONPATH='{}' python3 -m helper", {"helper.py", "deeper.py"}),
        ("""bash -c "cat|node '{}/main.js'" """, {"main.js", "lib/parse.js"}),
        ("python3 '{0}/deeper.py' --settings='{0}/plan.toml' 2>'{0}/scraper.log'", {"deeper.py", "plan.toml"}),
        ("sh '{}/start.sh'", {"start.sh", "helper.py", "deeper.py"}),
        ("node '{}/bin/cli.js'", {"bin/cli.js", "lib/parse.js"}),
        ("python3 '{}/bin/cli.py'", {"bin/cli.py", "shop/pages.py"}),
        ("'{}/.venv/bin/scrape.py'", {".venv/bin/scrape.py", INSTALLED}),
        ("'{}/.venv/bin/python' -m parser", {INSTALLED}),
        ("sed s/https:/http:/ | python3 -c 'import usr' > '{}/output.json'", set()),
    ],
)
def test_a_script_counts_with_what_it_imports(project, line, expected):
    assert that_count(project, line) == expected


def test_a_slash_in_a_line_does_not_bring_in_the_system():
    assert hash_programs(["/bin/sh", "-c", "cut -d / -f 3 | grep etc"], []) == {}


def test_under_a_mount_all_code_counts_and_the_settings_that_it_names(project):
    beside = {"README.md", "plan.toml", "output.json", "scraper.log", ".env", ".venv/pyvenv.cfg", ".venv/bin/python"}
    expected = {name for name in PROJECT if name not in beside and not name.startswith("runs")}
    assert that_count(project, "python3 '{}/main.py'", ["."]) == expected


def test_an_editable_install_counts(project):
    (project / ".venv/lib/python3/site-packages/ours.pth").write_text(str(project))
    assert that_count(project, "'{}/.venv/bin/python' -m helper") == {"helper.py", "deeper.py"}


def test_any_mounted_file_that_the_line_names_counts(project):
    assert "scraper.log" in that_count(project, "guile '{}/scraper.log'", ["."])


def test_a_file_that_is_mounted_by_itself_counts_unless_it_holds_credentials(project):
    assert that_count(project, "cat", ["scraper.log", ".env"]) == {"scraper.log"}


@pytest.mark.parametrize(("finished", "message"), [(True, "holds a finished run"), (False, "cannot resume")])
def test_a_resumption_refuses_a_scraper_whose_module_changed(tmp_path, out, finished, message):
    (tmp_path / "main.py").write_text("import helper")
    (tmp_path / "helper.py").write_text("print({})")
    choices = {"command": f"python3 {tmp_path}/main.py", "tasks": ["round2"], "trials": 1, "sandbox": "none"}
    run(out=out, **choices)
    assert set(RunFolder(out).manifest().subjects[0].files) == {f"{tmp_path}/main.py", f"{tmp_path}/helper.py"}
    run(out=out, **choices)
    if not finished:
        next(out.glob("trials/*/score.json")).unlink()
    (tmp_path / "helper.py").write_text("print([])")
    with pytest.raises(FetchproofError, match=rf"{message}.*helper\.py"):
        run(out=out, **choices)


def test_an_edit_in_mid_run_goes_on_record(tmp_path, out):
    (script := tmp_path / "main.sh").write_text("echo {}")

    def edit(progress):
        script.write_text("echo []")

    run(out=out, command=f"sh {script}", tasks=["round2"], trials=1, sandbox="none", on_progress=edit)
    [change] = RunFolder(out).history().starts[0].changes
    assert change.startswith("while trials ran, command runs files that changed")
