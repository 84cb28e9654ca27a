import json
from pathlib import Path

import pytest

import fetchproof

EXAMPLE = Path(__file__).parents[2] / "examples" / "verify"
CLAIM, PAGE = EXAMPLE / "claim.json", EXAMPLE / "page.html"


def test_a_claim_may_be_parsed_json_its_text_or_its_path():
    text = CLAIM.read_text()
    expected = fetchproof.verify(json.loads(text), [PAGE]).fields
    assert len(expected) == 6
    for claim in (CLAIM, text, f"Here it is:\n```json\n{text}\n```"):
        assert fetchproof.verify(claim, PAGE).fields == expected


def test_a_bare_string_is_one_value():
    assert fetchproof.verify("Alder Kettle", PAGE).ok


def test_a_file_name_is_not_judged_as_a_value():
    with pytest.raises(fetchproof.FetchproofError, match="pass Path"):
        fetchproof.verify(str(CLAIM), PAGE)


def test_a_url_is_refused_as_evidence():
    with pytest.raises(fetchproof.FetchproofError, match="never fetches"):
        fetchproof.verify(CLAIM, "https://shop.example/list")
