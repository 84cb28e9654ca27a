import json
import random

import pytest

import fetchproof
from fetchproof.verification.evidence.agent_logs.exchanges import exchanges_of
from fetchproof.verification.evidence.agent_logs.log import Call, Log
from fetchproof.verification.evidence.exchange import Exchange
from fetchproof.verification.evidence.sources import Evidence
from tests.support.agent_sessions import SITE, Session
from tests.support.model_server import Say, Shell, Tool

URL = "https://shop.example/kettle"
PAGE = "<html><body><h1>Copper Kettle</h1>\n<p>SKU QL-20417</p>\n<p>Price: $19.99</p></body></html>"
REAL, INVENTED = "QL-20417", "ZZ-99881"
BOTH = f"{PAGE}\n{INVENTED}\n"


def shell(command, output=""):
    return Call("Bash", {"command": command}, output)


def write(path, content):
    return Call("Write", {"file_path": path, "content": content}, f"Created {path}: {content}")


def read(path, content):
    numbered = "\n".join(f"{number}\t{line}" for number, line in enumerate(content.splitlines(), 1))
    return Call("Read", {"file_path": path}, numbered)


def pages_of(calls):
    return [page for page in exchanges_of(Log(calls, []), "log") if isinstance(page, Exchange)]


def evidence(*calls):
    return "\n".join(page.body for page in pages_of(calls))


@pytest.mark.parametrize(
    "calls",
    [
        [shell(f"curl -sS {URL}", PAGE)],
        [shell("curl -sL shop.example/kettle 2>&1 | head -50", PAGE)],
        [shell(f"cd /tmp && timeout 9 /usr/bin/curl -A 'Mozilla/5.0 (X11)' '{URL}?a=1&b=2' 2>/dev/null", PAGE)],
        [shell(f"wget -qO- {URL} | grep '{REAL}'", f"<p>SKU {REAL}</p>")],
        [shell(f"curl {URL} |\n  sed 's/<[^>]*>/ /g' | tr '>' '|'", f"SKU {REAL}")],
        [shell(f"""curl {URL} | jq -r '.[] | select(.sku == "{REAL}") | "\\(.sku): \\(.price)"'""", f"{REAL}: 2")],
        [shell(f"curl {URL} | python3 -m json.tool", json.dumps({"sku": REAL}))],
        [shell(f'html=$(curl -s {URL}); echo "$html" | grep SKU', f"SKU {REAL}")],
        [shell(f'echo "$(curl -s {URL})"', PAGE)],
        [shell(f"bash -lc 'curl {URL}'", PAGE)],
        [shell(f"curl -sSo k.html {URL}"), shell("cat k.html", PAGE)],
        [shell(f"curl {URL} > /tmp/k.html; wc -c /tmp/k.html", "90"), read("/tmp/k.html", PAGE)],
        [shell(f"wget {URL}.html"), shell("grep -n SKU kettle.html", f"2:SKU {REAL}")],
        [shell(f"curl {URL} | tee k.html | wc -l", "3"), shell("mv k.html l.html"), shell("head < l.html", PAGE)],
        [shell(f'for i in $(seq 9); do curl -o "p$i.html" "{URL}?p=$i"; done'), shell("cat p3.html", PAGE)],
        [shell(f"curl -o k.html {URL}"), shell("python -c 'open(\"k.html\").read()'"), shell("cat *.html", PAGE)],
        [shell(f"curl {URL}", PAGE), write("out.json", f'"{REAL}"'), shell("cat out.json", f'"{REAL}"')],
        [shell(f"curl -o k.html {URL}"), shell("grep -A 2 span.sku k.html", PAGE)],
        [shell(f"curl -o k.html {URL}; nl -ba k.html | sed -n 1,9p", PAGE)],
        [shell(f"curl -o k.html {URL}"), Call("Grep", {"pattern": "SKU"}, f"k.html:2:SKU {REAL}")],
        [write("guess.txt", REAL), shell(f"curl {URL}", PAGE)],
        [Call("browser_navigate", {"url": URL}, "- [Snapshot](.pw/page-1.yml)"), read("/w/.pw/page-1.yml", REAL)],
        [Call("mcp__fetch__fetch", {"url": URL}, PAGE)],
        [Call("browser_navigate", {"url": URL}, "done"), Call("browser_snapshot", {}, f"- text: {REAL}")],
        [
            shell(f"curl {URL}", "Command running in background with ID: b. Output is being written to: /t/b.output. "),
            read("/t/b.output", PAGE),
        ],
        [
            Call("exec_command", {"cmd": f"curl {URL}"}, "Wall time: 1\nProcess running with session ID 7\nOutput:\n"),
            Call("write_stdin", {"session_id": 7}, f"Wall time: 1\nOutput:\n{PAGE}"),
        ],
    ],
)
def test_what_a_tool_brought_from_the_web_counts(calls):
    assert REAL in evidence(*calls)


@pytest.mark.parametrize(
    "calls",
    [
        [write("out.json", INVENTED), shell("cat out.json", INVENTED), read("out.json", INVENTED)],
        [shell(f"cat > o.txt <<'E'\ncurl {URL}\n{INVENTED}\nE\ncat o.txt", f"curl {URL}\n{INVENTED}")],
        [shell(f"echo {INVENTED} # curl {URL}", INVENTED)],
        [shell(f"curl {URL}; echo {INVENTED}", BOTH)],
        [shell(f"curl {URL}; echo {INVENTED}", PAGE + INVENTED)],
        [shell(f"curl {URL}; printf 'ZZ-%s\\n' 99881", BOTH)],
        [shell(f"curl {URL}; for n in $(seq 99881 99881); do echo ZZ-$n; done", BOTH)],
        [shell(f"sku={INVENTED}; curl {URL}; echo $sku", BOTH)],
        [shell(f"curl -w '\\n{INVENTED}' {URL}", BOTH)],
        [shell(f"curl {URL}; echo zz-99881 | tr a-z A-Z", BOTH)],
        [shell(f"curl {URL} | sed 's/{REAL}/{INVENTED}/'", PAGE.replace(REAL, INVENTED))],
        [shell(f"""curl {URL} | jq '. + [{{sku: "{INVENTED}"}}]'""", json.dumps([{"sku": INVENTED}]))],
        [write("out.txt", INVENTED), shell(f"curl {URL} && cat out.txt", BOTH)],
        [shell(f"curl {URL}; cat older.json", BOTH)],
        [shell(f"curl -o k.html {URL}"), shell(f"echo {INVENTED} >> k.html"), read("k.html", BOTH)],
        [shell(f"curl -o k.html {URL}"), write("/w/k.html", BOTH), shell("cat k.html", BOTH)],
        [shell(f"curl -o k.html {URL}; sed -i 's/{REAL}/{INVENTED}/' k.html"), shell("cat k.html", INVENTED)],
        [shell(f"curl -o k.html {URL}"), shell("python -c \"open('k.html', 'a').write(x)\""), read("k.html", BOTH)],
        [
            shell(f"curl -o k.html {URL}"),
            Call("apply_patch", {"input": f"*** Begin Patch\n*** Update File: k.html\n+{INVENTED}\n*** End Patch"}),
            shell("cat k.html", BOTH),
        ],
        [shell(f"curl -o k.html {URL}"), Call("MultiEdit", {"file_path": "k.html", "edits": []}, BOTH)],
        [shell(f"curl {URL} | python3 -c 'print(guess())'", INVENTED)],
        [write("s.py", f"requests.get('{URL}')"), shell("python s.py > o.json; cat o.json", INVENTED)],
        [write("k.html", BOTH), shell("curl file:///w/k.html", BOTH), shell("curl localhost:8000/k.html", BOTH)],
        [Call("browser_navigate", {"url": f"data:text/html,{INVENTED}"}, INVENTED)],
        [Call("browser_navigate", {"url": URL}, "done"), Call("browser_evaluate", {"function": "f()"}, INVENTED)],
        [shell(f"curl -o k.html {URL}"), Call("Grep", {"pattern": "-"}, f"k.html:{REAL}\nout.json:{INVENTED}")],
        [Call("Agent", {"prompt": f"Read {URL}"}, INVENTED)],
        [Call("mcp__fetchproof__verify", {"claim": {"url": URL}}, INVENTED)],
        [Call("WebFetch", {"url": URL, "prompt": "?"}, f"No {INVENTED}", failed=True)],
    ],
)
def test_what_the_agent_wrote_or_computed_never_counts(calls):
    assert INVENTED not in evidence(*calls)


def test_a_page_keeps_its_text_beside_the_agents_own():
    assert evidence(shell(f"echo '--- 19 ---'; curl {URL}; echo {INVENTED}", f"--- 19 ---\n{BOTH}")).strip() == PAGE


def test_each_page_of_a_loop_has_its_own_url_and_status():
    output = f"== 1\nHTTP/1.1 200 OK\r\nA: b\r\n\r\n{PAGE}\n== 2\nHTTP/2 404\r\nA: b\r\n\r\nGone"
    pages = pages_of([shell(f'for p in 1 2; do echo "== $p"; curl -i "{URL}?p=$p"; done', output)])
    assert [(page.url, page.status) for page in pages] == [(f"{URL}?p=1", 200), (f"{URL}?p=2", 404)]


def test_only_what_was_entered_into_a_page_was_sent():
    typing = Call("browser_type", {"element": "Copper Kettle", "text": INVENTED}, f"- Page URL: {URL}")
    assert pages_of([typing])[0].sent == json.dumps({"text": INVENTED})


def test_a_value_that_was_cut_in_two_supports_neither_half():
    assert evidence(shell(f"curl {URL}", "<p>a 19.9…214 tokens truncated…9.99 b</p>")).split() == ["<p>a", "b</p>"]


def test_no_shell_line_breaks_the_reader():
    pieces = [
        *"|;&<>()`'\"\\$#\n{}=*[",
        "<<E\n",
        "\nE\n",
        "$(",
        "curl",
        "-o",
        "sed",
        "jq",
        "echo",
        "for",
        "in",
        URL,
        "a.b",
    ]
    draw = random.Random(1)
    for _ in range(2000):
        line = "".join(draw.choice(pieces) + draw.choice(("", " ")) for _ in range(draw.randrange(12)))
        assert {page.body.strip() for page in pages_of([shell(line, "~")])} <= {"~"}


def trajectory(*calls, **step):
    steps = [
        {
            "source": "agent",
            "message": INVENTED,
            "tool_calls": [{"tool_call_id": "c", "function_name": call.tool, "arguments": call.arguments}],
            "observation": {"results": [{"source_call_id": "c", "content": call.output, **step}]},
        }
        for call in calls
    ]
    return json.dumps({"schema_version": "ATIF-v1.8", "steps": steps}, indent=1)


def verdicts(log, *values):
    return [field.verdict for field in fetchproof.verify([{"sku": value} for value in values], [log]).fields]


def test_atif_is_evidence_with_its_delegated_work(tmp_path):
    (tmp_path / "sub.json").write_text(trajectory(shell(f"curl {URL}", PAGE)))
    delegation = Call("Agent", {"prompt": "go"}, INVENTED)
    (tmp_path / "main.json").write_text(
        trajectory(delegation, subagent_trajectory_ref=[{"trajectory_path": "sub.json"}])
    )
    assert verdicts(tmp_path / "main.json", REAL, INVENTED) == ["supported", "unsupported"]


def test_a_codex_subagents_rollout_counts_and_a_strangers_does_not(tmp_path):
    def rollout(name, parent, call):
        items = [
            {"type": "session_meta", "payload": {"id": name, "parent_thread_id": parent}},
            {"payload": {"type": "function_call", "call_id": "c", "name": call.tool, "arguments": call.arguments}},
            {"payload": {"type": "function_call_output", "call_id": "c", "output": call.output}},
        ]
        (path := tmp_path / f"rollout-{name}.jsonl").write_text("\n".join(map(json.dumps, items)))
        return path

    rollout("child", "main", shell(f"curl {URL}", PAGE))
    rollout("stranger", None, shell(f"curl {URL}", BOTH))
    assert verdicts(rollout("main", None, Call("spawn_agent", {})), REAL, INVENTED) == ["supported", "unsupported"]


@pytest.mark.parametrize("indent", [None, 2])
def test_a_log_that_was_saved_as_one_array_is_still_a_log(indent, tmp_path):
    call = {"type": "tool_use", "id": "c", "name": "Bash", "input": {"command": f"curl {URL}"}}
    result = {"type": "tool_result", "tool_use_id": "c", "content": PAGE}
    said = (("assistant", [call]), ("user", [result]), ("assistant", INVENTED))
    entries = [{"type": role, "message": {"content": content}} for role, content in said]
    (tmp_path / "log.json").write_text(json.dumps(entries, indent=indent))
    assert verdicts(tmp_path / "log.json", REAL, INVENTED) == ["supported", "unsupported"]


def test_a_fetch_tools_summary_is_second_hand(tmp_path):
    summary = Call("WebFetch", {"url": URL, "prompt": "The SKU?"}, f"The SKU is {REAL}.")
    (tmp_path / "log.json").write_text(trajectory(summary, shell(f"curl {URL}/2", PAGE)))
    assert [document.second_hand for document in Evidence(tmp_path / "log.json")] == [True, False]


@pytest.mark.parametrize("kind", ["claude", "codex", "gemini"])
def test_the_log_of_a_real_cli_is_evidence(kind, tmp_path):
    session = Session(kind, tmp_path)
    rows = "".join(f"<p>Item number {number} has the SKU AB-{number}</p>\n" for number in range(1000, 2100))
    (session.site / "long.html").write_text(f"<html><body>{rows}</body></html>")
    for name, sku in {"saved": REAL, "other": "CD-7731"}.items():
        (session.site / f"{name}.html").write_text(PAGE.replace(REAL, sku))
    other = f"curl -s {SITE}/other.html"
    detour = {
        "claude": [
            Tool("Agent", {"description": "x", "prompt": "go", "run_in_background": False}),
            Shell(other),
            Say(INVENTED),
        ],
        "codex": [
            Tool("exec", f'text((await tools.exec_command({{cmd: "{other}"}})).output); text("{INVENTED}")'),
            Tool(
                "exec",
                f'await tools.apply_patch("*** Begin Patch\\n*** Add File: p.html\\n+{INVENTED}\\n*** End Patch")',
            ),
            Shell("cat p.html"),
        ],
        "gemini": [
            Tool("invoke_agent", {"agent_name": "generalist", "prompt": "go"}),
            Shell(f"{other} > o.html"),
            Tool("read_file", {"file_path": "o.html"}),
            Tool("complete_task", {"result": {"response": INVENTED}}),
        ],
    }
    session.run(
        f"Is {INVENTED} there?",
        Shell(f"curl -s {SITE}/long.html"),
        Shell(f"curl -s -o p.html {SITE}/saved.html"),
        Shell("cat p.html"),
        Shell(f"python3 -c 'print(\"<p>SKU {INVENTED}</p>\" * 3000)' | tee out.html"),
        Shell("head -c 99 out.html"),
        *detour[kind],
        Say(INVENTED),
    )
    with session.log.open("a") as log:
        log.write('{"torn')
    # The long page's middle is only in a side file, or in Codex's finished item.
    expected = ["supported"] * 3 + ["unsupported"]
    assert verdicts(session.log, REAL, "CD-7731", "AB-1200", INVENTED) == expected
    folder = {"claude": session.log.parent, "codex": session.log.parent, "gemini": session.log.parents[1]}[kind]
    assert verdicts(folder, REAL, "CD-7731", "AB-1200", INVENTED) == expected
