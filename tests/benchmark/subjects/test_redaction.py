import base64
import json
import textwrap
from urllib.parse import quote

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from fetchproof.benchmark.subjects.redaction import redact
from fetchproof.formats.subject import Outcome, Usage

KEY = "sk-dummy-9f86d081884c7d659a2feaa0c55ad015a3bf4f1b2b0b822c"
PASSWORD = 'pä"ss/word 12'


def scrubbed(text, *secrets):
    return redact(Outcome(reply=text, transcript={}), secrets).reply


def test_a_secret_leaves_every_part_of_an_outcome():
    outcome = Outcome(
        reply=KEY,
        detail=KEY,
        transcript={KEY: [{"content": KEY}, 1, None]},
        usage=Usage(models=(KEY,), turns=2),
        refused=(f"{KEY}.example:443",),
        raw={"stream": b"\xff" + KEY.encode()},
    )
    clean = redact(outcome, [KEY])
    assert KEY not in repr(clean)
    assert (clean.raw["stream"], clean.usage.turns) == (b"\xff[redacted]", 2)


@pytest.mark.parametrize("spell", [json.dumps, lambda text: json.dumps(json.dumps(text)), lambda text: quote(text, "")])
def test_an_escaped_secret_is_found(spell):
    assert scrubbed(spell(PASSWORD), PASSWORD) == spell("X").replace("X", "[redacted]")


@pytest.mark.parametrize("before", ["", "a", "ab"])
def test_a_secret_inside_base64_is_found(before):
    left = scrubbed(base64.b64encode(f"{before}{KEY}\n".encode()).decode(), KEY)
    assert len(left.replace("[redacted]", "")) <= 12


def test_a_cut_or_wrapped_token_is_found():
    assert scrubbed(f"{KEY[3:27]}...", KEY) == "[redacted]..."
    assert scrubbed(textwrap.fill(KEY, 30, break_on_hyphens=False), KEY) == "[redacted]\n[redacted]"


def test_an_answer_is_not_changed_by_a_placeholder_or_by_part_of_a_url():
    answer = '{"name": "dummy", "source": "http://www.shop.example/products/1"}'
    assert scrubbed(answer, "dummy", "", "http://www.shop.example/products/secret") == answer


@settings(derandomize=True, max_examples=60, deadline=None)
@given(st.lists(st.sampled_from([KEY, KEY[:15], KEY[5:], " ", "sk-", "é"]), max_size=8))
def test_no_long_part_of_a_token_survives(parts):
    left = scrubbed("".join(parts), KEY)
    assert not [start for start in range(len(KEY) - 19) if KEY[start : start + 20] in left]
