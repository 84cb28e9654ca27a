import json

import pytest

from fetchproof.benchmark.reports.transcript_steps import steps_of
from fetchproof.errors import FetchproofError


def parts(**step):
    return steps_of(json.dumps({"steps": [{"step_id": 1, "source": "agent", **step}]}))["steps"][0][2]


def test_each_result_follows_its_own_call():
    calls = [{"tool_call_id": name, "function_name": name, "arguments": {}} for name in "ab"]
    results = [{"source_call_id": name, "content": name.upper()} for name in "ba"]
    shown = parts(reasoning_content="Hm.", tool_calls=calls, observation={"results": results})
    assert shown == [["reasons", "Hm."], ["calls a", "{}"], ["result", "A"], ["calls b", "{}"], ["result", "B"]]


def test_a_long_page_loses_its_style_sheet_before_its_values():
    page = f"<style>{'p{margin:0}' * 300}</style><td>SKU-1</td>{' ' * 1500}"
    ((_, text),) = parts(message=page)
    assert "<style>… [3300 characters left out] …</style><td>SKU-1</td>" in text


def test_a_long_text_keeps_both_ends():
    ((_, text),) = parts(message=f"first{' ' * 5000}last")
    assert text.split() == ["first", "…", "[3009", "characters", "left", "out]", "…", "last"]


@pytest.mark.parametrize("text", ["", "[]", '{"steps": [1]}', '{"steps": [{"tool_calls": [{}]}]}'])
def test_a_damaged_transcript_is_named(text):
    with pytest.raises(FetchproofError, match="not a transcript"):
        steps_of(text)
