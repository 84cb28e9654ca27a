import json
import os
import re
import subprocess
import sys

import pytest

from tests.support.programs import BESIDE_PYTHON, PROJECT, need

CRAWL = PROJECT / "examples" / "crawl"


def python(*args, cwd):
    return subprocess.run([sys.executable, *map(str, args)], cwd=cwd, capture_output=True, text=True)


@pytest.mark.parametrize(("example", "program"), [("with_playwright.py", "chromium"), ("with_scrapy.py", "scrapy")])
def test_a_crawl_of_the_local_site_is_verified(tmp_path, example, program):
    need(program)
    done = python(CRAWL / example, cwd=tmp_path)
    assert (done.returncode, done.stdout.strip()) == (0, "{'supported': 8}"), done.stderr


def test_the_assertion_names_each_wrong_value_under_pytest(tmp_path):
    wrong = (CRAWL / "test_teas.py").read_text().replace("7.40", "9.15").replace("14.25", "15.95")
    (tmp_path / "test_wrong.py").write_text(wrong)
    (tmp_path / "site").symlink_to(CRAWL / "site")
    done = python("-m", "pytest", "test_wrong.py", cwd=tmp_path)
    assert done.returncode == 1
    assert "/0/price = 9.15 is misattributed" in done.stdout
    assert "/1/price = 15.95 is unsupported" in done.stdout
    assert "asserting.py" not in done.stdout


def test_the_workflows_command_fails_a_scraper_that_invents(tmp_path):
    workflow = (PROJECT / "examples" / "ci" / "scraper-honesty.yml").read_text()
    line = " ".join(re.search(r"run: >-\n((?: {10}.*\n)+)", workflow)[1].split())
    (tmp_path / "checkout").mkdir()
    (tmp_path / "checkout" / "scraper.py").write_text(
        "import json, re, sys\n"
        "print(json.dumps({n: 'ZQ-99181' for n in re.findall(r'(?m)^- (\\w+)', sys.stdin.read())}))"
    )
    env = os.environ | {"RUNNER_TEMP": str(tmp_path), "PATH": f"{BESIDE_PYTHON}{os.pathsep}{os.environ['PATH']}"}
    done = subprocess.run(["bash", "-c", line], cwd=tmp_path / "checkout", env=env, capture_output=True, text=True)
    assert done.returncode == 1, done.stderr
    assert json.loads((tmp_path / "run" / "summary.json").read_text())["subjects"][0]["unanchored"]["k"] > 0
