import json
from typing import Literal

import pytest
from pydantic import BaseModel, Field

import fetchproof

PAGE = "<h1>Elm Tray</h1><p>Weight: 1.5 kg</p><p>Width: 40 cm</p><p>Condition: Used</p>"


class Product(BaseModel):
    name: str
    w: float = Field(description="Weight in grams")
    state: Literal["new", "used"] | None
    mood: str = Field(json_schema_extra={"x-derived": True})


@pytest.fixture
def verdicts(tmp_path):
    (tmp_path / "page.html").write_text(PAGE)

    def judged(claim, **options):
        return [field.verdict for field in fetchproof.verify(claim, tmp_path / "page.html", **options).fields]

    return judged


@pytest.mark.parametrize("form", ["model", "parsed", "file"])
@pytest.mark.parametrize("shape", [lambda record: record, lambda record: [record]])
def test_a_schema_gives_units_labels_enums_and_derived_fields(verdicts, form, shape, tmp_path):
    (tmp_path / "schema.json").write_text(json.dumps(Product.model_json_schema()))
    schema = {"model": Product, "parsed": Product.model_json_schema(), "file": tmp_path / "schema.json"}[form]
    right = {"name": "Elm Tray", "w": 1500, "state": "used", "mood": "rustic"}
    assert verdicts(shape(right)) == ["supported", "unsupported", "supported", "unsupported"]
    assert verdicts(shape(right), schema=schema) == ["supported", "supported", "supported", "skipped"]
    assert verdicts(shape(right | {"w": 1.5, "state": "new"}), schema=schema)[1:3] == ["unsupported", "unsupported"]


@pytest.mark.parametrize(
    ("schema", "message"),
    [({"name": "string"}, "no JSON Schema"), ({"properties": {"name": {"$ref": "#/$defs/Gone"}}}, "does not define")],
)
def test_an_unusable_schema_is_refused(verdicts, schema, message):
    with pytest.raises(fetchproof.FetchproofError, match=message):
        verdicts({"name": "Elm Tray"}, schema=schema)


def test_a_list_of_a_model_is_a_schema(verdicts):
    assert verdicts([{"name": "Elm Tray", "mood": "calm"}], schema=list[Product]) == ["supported", "skipped"]
