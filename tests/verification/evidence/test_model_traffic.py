"""A model's reply is never evidence, and a site's JSON always is."""

import json

import pytest

from tests.support.captures import entry, har, request, response

SAID = "ZZ-99881"
TURN = {"role": "assistant", "content": SAID}
GEMINI = {"candidates": [{"content": {"parts": [{"text": SAID}], "role": "model"}}]}
REPLIES = [
    {"choices": [{"message": TURN}]},
    {"choices": [{"delta": {"content": SAID}}]},
    {"choices": [{"text": SAID, "finish_reason": "stop"}]},
    {"object": "response", "output": [{"content": [{"type": "output_text", "text": SAID}]}]},
    {"type": "response.output_text.delta", "delta": SAID},
    {"type": "message", "role": "assistant", "content": [{"type": "text", "text": SAID}]},
    {"type": "content_block_delta", "delta": {"text": SAID}},
    GEMINI,
    [GEMINI, GEMINI],
    {"model": "m", "response": SAID, "done": False},
    {"model": "m", "message": TURN, "done": True},
    {"output": {"message": {"role": "assistant", "content": [{"text": SAID}]}}, "stopReason": "end_turn"},
    {"results": [{"outputText": SAID}]},
    [{"generated_text": SAID}],
    {"ok": True, "data": {"result": {"choices": [{"message": TURN}]}}},
    {"id": "1", "choices": [{"index": 0, "text": SAID}]},
    {"model": "m", "content": [{"type": "text", "text": SAID}]},
    {"completion": SAID, "model": "m"},
    {"output_text": SAID},
    {"generations": [{"text": SAID}]},
    {"answer": SAID, "usage": {"output_tokens": 5}},
    {"messages": [{"role": "user", "content": "?"}, TURN]},
]


@pytest.mark.parametrize("reply", REPLIES, ids=range(len(REPLIES)))
def test_a_completion_from_an_unknown_gateway_is_left_out_whole_or_streamed(read, reply):
    text = json.dumps(reply)
    bodies = [text]
    if isinstance(reply, dict):
        bodies += [f"{text}\n{text}\n", f'{text}\n{{"cut', f": hi\r\n\r\nevent: x\r\ndata: {text}\r\n\r\ndata: [DONE]"]
    assert read(har(*(entry(body, kind="text/plain") for body in bodies)), sites=["shop.test"]) == []
    assert f"model traffic, which is never evidence: {len(bodies)}" in read.notes
    assert read(text.encode()) == []


@pytest.mark.parametrize(
    "sent",
    [
        {"messages": [{"role": "user", "content": "?"}]},
        {"model": "m", "prompt": "?"},
        {"prompt": "?"},
        {"prompt": "List the prices of this page", "user": "ann"},
        {"model": "llama3.1:8b", "input": "?"},
        {"route": "fast", "request": {"messages": [{"role": "user", "content": "?"}]}},
        {"contents": [{"parts": [{"text": "?"}]}]},
    ],
)
def test_whatever_answers_a_prompt_is_left_out(read, sent):
    assert read(har(entry(SAID, sent=json.dumps(sent)))) == []
    assert read(response(SAID.encode()) + request(json.dumps(sent).encode())) == []


@pytest.mark.parametrize(
    "url",
    [
        "https://API.openai.com./v1/files?key=SECRET",
        "https://bedrock-runtime.eu-west-1.amazonaws.com/x",
        "https://ann:SECRET@gateway.test/openai/v1/chat/completions?x=1",
        "https://gateway.test/v1beta/models/m%3AgenerateContent",
    ],
)
def test_a_known_api_is_left_out_and_its_key_is_not_repeated(read, url):
    assert read(har(entry(SAID, url=url))) == []
    assert "model traffic" in read.notes
    assert "SECRET" not in read.notes


@pytest.mark.parametrize(
    "value",
    [
        {"choices": ["red", "blue"], "model": "Kettle 2"},
        {"question": "Size?", "choices": [{"index": 0, "text": "Large", "votes": 3}]},
        {"choices": [{"label": "Gift", "message": "Happy birthday"}]},
        {"content": [{"type": "text", "text": "An article"}], "id": 1},
        {"type": "message", "content": "Shop closed", "role": "banner"},
        {"staff": [{"name": "Ann", "role": "assistant", "content": "Joined in May"}]},
        {"candidates": [{"name": "Ann", "content": "A manifesto"}]},
        {"model": "Corolla", "response": "in stock", "usage": {"km": 5}},
        {"client": "shop", "prompt": "login consent"},
        {"model": "Commander 4x4", "query": "roof rack"},
        {"name": "Tower", "completion": "2027", "phases": [{"id": 1, "completion": "2026"}]},
        {"messages": [{"from": "Ann", "content": "Hello"}]},
    ],
)
def test_a_sites_json_with_the_same_key_names_is_kept(read, value):
    text = json.dumps(value)
    entries = entry(text, url="https://openai.com/pricing", sent=text), entry(f"data: {text}\n\n")
    assert len(read(har(*entries))) == 2
