import json
import shutil
from pathlib import Path

from fetchproof.api.verifying import verify
from tests.support.programs import fetchproof

EXAMPLE = Path(__file__).parents[2] / "examples" / "verify"


def test_the_command_and_the_function_agree_on_the_example(tmp_path):
    page, report = EXAMPLE / "page.html", tmp_path / "result.html"
    done = fetchproof("verify", str(EXAMPLE / "claim.json"), "--evidence", str(page), "--json", "--html", str(report))
    result = json.loads(done.stdout)
    assert done.returncode == 1
    assert result == verify(json.loads((EXAMPLE / "claim.json").read_text()), [page]).to_dict()
    wrong = {field["pointer"]: field["verdict"] for field in result["fields"] if field["verdict"] != "supported"}
    assert wrong == {"/0/price": "misattributed", "/1/sku": "unsupported"}
    assert "KT-47820" in report.read_text()


def test_a_claim_in_the_evidence_folder_does_not_support_itself(tmp_path):
    shutil.copy(EXAMPLE / "page.html", tmp_path)
    (tmp_path / "claim.json").write_text('{"name": "Oak Kettle"}')
    assert fetchproof("verify", str(tmp_path / "claim.json"), "--evidence", str(tmp_path)).returncode == 1


def test_a_true_csv_claim_on_standard_input_passes():
    done = fetchproof("verify", "-", "--evidence", str(EXAMPLE / "page.html"), input="name;price\nBirch Kettle;34,50\n")
    assert (done.returncode, done.stderr) == (0, "")


def test_a_bad_pointer_gets_one_message():
    done = fetchproof(
        "verify", str(EXAMPLE / "claim.json"), "--evidence", str(EXAMPLE / "page.html"), "--sentinel", "sku"
    )
    assert (done.returncode, done.stdout, done.stderr.count("\n")) == (2, "", 1)


def test_sentinel_prints_the_schema_and_names_its_pointer():
    done = fetchproof("sentinel", str(EXAMPLE / "schema.json"))
    added = list(json.loads(done.stdout)["items"]["properties"])[-1]
    assert f"--sentinel '/*/{added}'" in done.stderr
