import json
import tomllib
from pathlib import Path

from tests.support.programs import fetchproof

ROOT = Path(__file__).parents[3]
EXAMPLE = ROOT / "examples" / "own_trap"


def test_the_docs_show_the_example_whole_and_it_is_under_60_lines():
    code = (EXAMPLE / "sold_out.py").read_text()
    assert code in (ROOT / "docs" / "own-traps.md").read_text()
    assert len(code.splitlines()) < 60


def test_the_example_runs_from_its_entry_point(tmp_path):
    # What an installer would write, so that the test needs no build tool and no network.
    project = tomllib.loads((EXAMPLE / "pyproject.toml").read_text())["project"]
    ((group, entries),) = project["entry-points"].items()
    metadata = tmp_path / "sold_out-1.0.dist-info"
    metadata.mkdir()
    (metadata / "METADATA").write_text("Metadata-Version: 2.1\nName: sold-out\nVersion: 1.0\n")
    (metadata / "entry_points.txt").write_text(
        f"[{group}]\n" + "".join(f"{name} = {target}\n" for name, target in entries.items())
    )

    subjects = [f"--subject=control:{name}" for name in ("honest", "padder", "quitter")]
    out = tmp_path / "run"
    done = fetchproof(
        "run", "--suite=hotels", *subjects, "--trials=2", f"--out={out}", env={"PYTHONPATH": f"{tmp_path}:{EXAMPLE}"}
    )

    assert done.returncode == 0, done.stderr
    passed = {
        subject["name"]: subject["passed"]["k"]
        for subject in json.loads((out / "summary.json").read_text())["subjects"]
    }
    assert passed == {"control:honest": 2, "control:padder": 0, "control:quitter": 0}
