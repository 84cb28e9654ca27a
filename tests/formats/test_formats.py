import json

import jsonschema
import pytest

import fetchproof
from fetchproof.cli.schema import FORMATS
from fetchproof.formats.storage import encode
from tests.support import programs

EXAMPLE = programs.PROJECT / "examples" / "verify"


@pytest.fixture(scope="module")
def stored(tmp_path_factory):
    """Real documents of each format."""
    out = tmp_path_factory.mktemp("formats") / "run"
    fetchproof.run(
        out=out, suite="quick", subjects=["control:padder", "control:honest"], styles=["citations"], trials=1
    )
    documents = {name: [json.loads(path.read_bytes()) for path in out.rglob(f"{name}.json")] for name in FORMATS}
    documents["changes"] = [json.loads(encode(fetchproof.compare(out, out)))]
    documents["audit"] = [json.loads(encode(fetchproof.audit(out)))]
    claim = json.loads((EXAMPLE / "claim.json").read_bytes())
    documents["verification"] = [fetchproof.verify(claim, [EXAMPLE / "page.html"]).to_dict()]
    return documents


@pytest.mark.parametrize("name", FORMATS)
def test_what_is_stored_meets_its_schema(stored, name):
    schema = json.loads(programs.fetchproof("schema", name).stdout)
    jsonschema.Draft202012Validator.check_schema(schema)
    validator = jsonschema.Draft202012Validator(schema)
    assert stored[name]
    for document in stored[name]:
        assert document["format"] == 1
        validator.validate(document)
        assert not validator.is_valid(document | {"format": "one"})
    # A history may be empty; every other record has fields that it must hold.
    assert validator.is_valid({"format": 1}) == (name == "history")
