"""guard, through the real mitmdump and real clients, against servers on loopback."""

import base64
import gzip
import json
import os
import signal
import subprocess
import sys
import time
from pathlib import Path

import pytest
from warcio.archiveiterator import ArchiveIterator

from fetchproof.verification.evidence.sources import Evidence
from tests.support import documents
from tests.support.programs import fetchproof, need
from tests.support.shop_server import INVENTED, Proxy, Shop, make_certificate, serving

CLAIM = """echo '{"sku": "QL-20417"}'"""
CURL = "curl -fsS --compressed -o /dev/null"


class Bench:
    def __init__(self, folder, certificate, shop, plain, proxy):
        self.folder, self.shop, self.plain, self.proxy = folder, shop, plain, proxy
        self.out, self.home, self.scratch = folder / "out", folder / "home", folder / "tmp"
        self.home.mkdir()
        self.scratch.mkdir()
        self.env = {
            "PATH": os.environ["PATH"],
            "HOME": str(self.home),
            "TMPDIR": str(self.scratch),
            "SSL_CERT_FILE": str(certificate),
        }

    def guard(self, *command, options=(), **env):
        command = ("sh", "-ec", *command) if len(command) == 1 else command
        arguments = ("guard", "--out", self.out, "--json", *options, "--", *command)
        return fetchproof(*arguments, env=self.env | env, cwd=self.folder)

    def urls(self):
        return [document.url for document in Evidence(self.out)]

    def stored(self):
        files = [path for path in self.out.rglob("*") if path.is_file()]
        return b"".join(gzip.decompress(f.read_bytes()) if f.suffix == ".gz" else f.read_bytes() for f in files)


@pytest.fixture
def bench(tmp_path_factory):
    need("mitmdump"), need("curl")
    # A short name: Chromium puts a socket in TMPDIR.
    folder = tmp_path_factory.mktemp("g")
    certificate, context = make_certificate(folder)
    with (
        serving(Shop, context) as shop,
        serving(Shop) as plain,
        serving(Proxy, allowed=(shop.server_port, plain.server_port)) as proxy,
    ):
        yield Bench(folder, certificate, shop, plain, proxy)


def verdicts(done):
    assert done.stdout, done.stderr
    return [field["verdict"] for field in json.loads(done.stdout)["fields"]]


def is_running(pid):
    state = subprocess.run(["ps", "-o", "stat=", "-p", str(pid)], capture_output=True, text=True).stdout.strip()
    return bool(state) and not state.startswith("Z")


def wait_until(condition):
    deadline = time.monotonic() + 120
    while not condition():
        assert time.monotonic() < deadline
        time.sleep(0.05)


def test_curl_urllib_requests_and_httpx_are_recorded_whatever_no_proxy_says(bench):
    script = "import sys, urllib.request as u, requests, httpx; s = sys.argv[1]"
    script += "; u.urlopen(s + '/urllib').read(); requests.get(s + '/requests'); httpx.get(s + '/httpx')"
    line = f"{CURL} {bench.shop.url}/curl; {CURL} {bench.plain.url}/plain?q=é -A é"
    line += f'; {sys.executable} -c "{script}" {bench.shop.url}'
    done = bench.guard(f"{line}; sleep 600 >/dev/null 2>&1 & echo $! > pid; {CLAIM}", NO_PROXY="*", no_proxy="*")
    assert (done.returncode, verdicts(done)) == (0, ["supported"])
    assert [url.rpartition("/")[2] for url in bench.urls()] == ["curl", "plain?q=%C3%A9", "urllib", "requests", "httpx"]
    assert json.loads((bench.out / "result.json").read_text()) == json.loads(done.stdout)
    assert "QL-20417" in (bench.out / "report.html").read_text()
    assert not is_running(int((bench.folder / "pid").read_text()))
    assert list(bench.scratch.iterdir()) == list(bench.home.iterdir()) == []
    with (bench.out / "traffic.warc.gz").open("rb") as file:
        kinds = [
            record.rec_type for record in ArchiveIterator(file, check_digests="raise") if record.raw_stream.read() or 1
        ]
    assert kinds == ["warcinfo", *["response", "request"] * 5]


@pytest.mark.parametrize("flag", ["", "--proxy-server=$HTTPS_PROXY"])
def test_chromium_is_recorded_and_the_users_trust_store_stays_as_it_was(bench, flag):
    browser = f"{need('chromium')} {flag} --headless --no-sandbox --disable-gpu --user-data-dir=profile"
    line = f"{browser} --dump-dom {bench.shop.url}/page 2>/dev/null | grep -q QL-20417; {CLAIM}"
    done = bench.guard(line, all_proxy=bench.proxy.url)
    assert verdicts(done) == ["supported"]
    assert not list(bench.home.rglob("cert9.db"))


def test_playwright_is_recorded_beside_an_existing_trust_store_and_files_reach_the_real_home(bench):
    store = bench.home / ".pki" / "nssdb"
    store.mkdir(parents=True)
    (bench.home / "url").write_text(f"{bench.shop.url}/page")
    script = """
import json, pathlib, sys
from playwright.sync_api import sync_playwright
with sync_playwright() as playwright:
    page = playwright.chromium.launch(executable_path=sys.argv[1]).new_page()
    page.goto((pathlib.Path.home() / "url").read_text())
    (pathlib.Path.home() / "items.json").write_text(json.dumps({"sku": page.inner_text("b")}))
"""
    options = ("--claim", bench.home / "items.json")
    done = bench.guard(sys.executable, "-c", script, need("chromium"), options=options, all_proxy=bench.proxy.url)
    assert verdicts(done) == ["supported"]
    assert list(store.iterdir()) == []


def test_an_untrusted_site_is_refused_and_the_cause_is_named(bench):
    del bench.env["SSL_CERT_FILE"]
    done = bench.guard(f"{CURL} {bench.shop.url}/ || true; {CLAIM}")
    assert (done.returncode, bench.shop.seen) == (2, [])
    assert "certificate is not trusted" in done.stderr


def test_a_models_stream_passes_unbuffered_and_supports_nothing(bench):
    script = f"""
import json, urllib.request as u
stream = u.urlopen("{bench.shop.url}/stream")
assert b"delta" in stream.readline()
u.urlopen("{bench.shop.url}/release").read()
assert b"[DONE]" in stream.read()
u.urlopen("{bench.plain.url}/gateway", b"PRIVATE-QUESTION").read()
print(json.dumps({{"sku": "QL-20417", "batch": "{INVENTED}"}}))
"""
    done = bench.guard(sys.executable, "-c", script)
    assert (done.returncode, verdicts(done)) == (1, ["supported", "unsupported"])
    assert "model traffic, which is never evidence: 2" in done.stdout
    traffic = gzip.decompress((bench.out / "traffic.warc.gz").read_bytes())
    assert INVENTED.encode() not in traffic
    assert b"PRIVATE-QUESTION" not in traffic


def test_no_secret_is_stored_and_the_users_proxy_is_used_with_its_password(bench):
    headers = "-H 'Authorization: Bearer SECRET-bearer' -H 'X-Api-Key: SECRET-header' -b session=SECRET-cookie"
    line = f"""
{CURL} {headers} '{bench.shop.url}/echo?q=kettle&api_key=SECRET-query' -d 'user=ann&password=SECRET-form'
{CURL} -H 'X-Odd: SECRET-odd' {bench.shop.url}/bot$SHOP_TOKEN/page
{CURL} {bench.plain.url}/proxied
{CURL} http://localhost:{bench.plain.server_port}/direct
{CURL} https://localhost:{bench.shop.server_port}/direct
{CLAIM}"""
    proxy = bench.proxy.url.replace("//", "//ann:SECRET%40proxy@")
    done = bench.guard(
        line, HTTPS_PROXY=proxy, http_proxy=proxy, NO_PROXY="10.0.0.0/8,localhost", SHOP_TOKEN="SECRET-variable"
    )
    assert verdicts(done) == ["supported"]
    assert len(bench.urls()) == 5
    assert b"q=kettle" in bench.stored()
    assert b"SECRET" not in bench.stored()
    assert b"PRIVATE KEY" not in bench.stored()
    assert bench.shop.seen[0][1]["Authorization"] == "Bearer SECRET-bearer"
    tunnel = f"CONNECT 127.0.0.1:{bench.shop.server_port}"
    assert [asked for asked, _ in bench.proxy.seen] == [tunnel, tunnel, f"GET {bench.plain.url}/proxied"]
    login = "Basic " + base64.b64encode(b"ann:SECRET@proxy").decode()
    assert {sent.get("Proxy-Authorization") for _, sent in bench.proxy.seen} == {login}
    assert bench.plain.seen[-1][0] == "/direct"
    assert not any("Proxy-Authorization" in sent for _, sent in bench.shop.seen + bench.plain.seen)


def test_a_range_in_no_proxy_skips_the_users_proxy(bench):
    done = bench.guard(f"{CURL} {bench.plain.url}/; {CLAIM}", http_proxy=bench.proxy.url, NO_PROXY="127.0.0.0/8")
    assert (verdicts(done), bench.proxy.seen) == (["supported"], [])


def test_credentials_in_responses_and_in_the_claim_are_not_stored_and_the_folder_is_private(bench):
    account = {"name": "Ann Lee", "api_key": "SECRET-key-1", "password": "SECRET-word-2", "token": "SECRET-token-3"}
    bench.plain.files["/me"] = json.dumps(account | {"key": "KT-20417"}).encode(), "application/json"
    done = bench.guard(f"curl -fsS -H 'Authorization: Token SECRET-sent-4' {bench.plain.url}/me")
    assert (done.returncode, verdicts(done)) == (0, ["supported"] * 5)
    assert b"SECRET" not in bench.stored() + done.stdout.encode()
    assert b"KT-20417" in (bench.out / "claim.txt").read_bytes()
    assert {path.stat().st_mode & 0o077 for path in [bench.out, *bench.out.glob("[!.]*")]} == {0}


def test_aiohttp_and_node_are_recorded_as_they_come_and_an_invention_is_still_a_fault(bench):
    (bench.folder / "own").mkdir()
    (bench.folder / "own" / "sitecustomize.py").write_text("print('own hook', file=open('hook', 'w'))")
    (bench.folder / "a.py").write_text("""
import aiohttp, asyncio, sys
async def main():
    async with aiohttp.ClientSession() as session:
        for site in sys.argv[1:]:
            await (await session.get(site + "/aiohttp")).read()
asyncio.run(main())
""")
    (bench.folder / "n.mjs").write_text("""
for (const site of process.argv.slice(2)) {
  await (await fetch(site + "/fetch")).text();
  const client = await import(site.split(":")[0]);
  await new Promise(done => client.get(site + "/get", response => response.resume().on("end", done)));
}
""")
    sites = f"{bench.shop.url} {bench.plain.url}"
    line = f"{sys.executable} a.py {sites}; {need('node')} n.mjs {sites}"
    done = bench.guard(f"""{line}; echo '{{"sku": "QL-20417", "batch": "{INVENTED}"}}'""", PYTHONPATH="own")
    assert (done.returncode, verdicts(done)) == (1, ["supported", "unsupported"])
    assert [url.rpartition("/")[2] for url in bench.urls()] == ["aiohttp", "aiohttp", "fetch", "get", "fetch", "get"]
    assert (bench.folder / "hook").exists()


@pytest.mark.parametrize(
    "client",
    [
        f"""{sys.executable} -c 'import httpx; httpx.get("URL/more", trust_env=False)'""",
        """node -e 'http.get("URL/more", {agent: new http.Agent()}, response => response.resume())'""",
        "bash -c 'exec 3<>/dev/tcp/127.0.0.1/PORT; sleep 3'",
    ],
    ids=["python", "node", "other"],
)
def test_values_are_not_called_invented_where_traffic_went_round_the_recorder(bench, client):
    need("node")
    client = client.replace("URL", bench.plain.url).replace("PORT", str(bench.plain.server_port))
    done = bench.guard(f"""{CURL} {bench.shop.url}/; {client}; echo '{{"sku": "QL-20417", "more": "TK-55120"}}'""")
    again = fetchproof("verify", bench.out / "claim.txt", "--evidence", bench.out)
    for ended in (done, again):
        assert (ended.returncode, ended.stdout) == (2, "")
        assert "went round the recorder" in ended.stderr
        assert bench.plain.url in ended.stderr


def test_downloaded_documents_are_evidence(bench):
    bench.plain.files["/list"] = documents.pdf([documents.PRICES]), "application/pdf"
    bench.plain.files["/book"] = documents.xlsx([["Batch", "Qty"], ["BT-77120", 4]]), "application/octet-stream"
    claim = """echo '{"sku": "QL-20417", "batch": "BT-77120"}'"""
    done = bench.guard(f"{CURL} {bench.plain.url}/list; {CURL} {bench.plain.url}/book; {claim}")
    assert verdicts(done) == ["supported", "supported"]


def test_a_schema_may_come_through_a_pipe(bench):
    options = ("--json", "--out", bench.out, "--schema", "/dev/stdin")
    line = f"{CURL} {bench.shop.url}/; {CLAIM}"
    done = fetchproof("guard", *options, "--", "sh", "-ec", line, env=bench.env, input='{"type": "object"}')
    assert verdicts(done) == ["supported"]


def test_a_second_run_uses_nothing_of_the_first_and_keeps_it(bench):
    options = ("--claim", "items.json", "--site", f"127.0.0.1:{bench.shop.server_port}")
    assert bench.guard(f"{CURL} {bench.shop.url}/; echo chatter; {CLAIM} > items.json", options=options).returncode == 0
    other_site = bench.guard(f"{CURL} {bench.plain.url}/; {CLAIM} > items.json", options=options)
    assert (other_site.returncode, verdicts(other_site), bench.urls()) == (1, ["unsupported"], [])
    stale = bench.guard(f"{CURL} {bench.shop.url}/", options=options)
    assert stale.returncode == 2
    assert "left from before" in stale.stderr
    assert not (bench.out / "result.json").exists()
    earlier = sorted((bench.out / "earlier").iterdir())
    assert [json.loads((run / "result.json").read_text())["ok"] for run in earlier] == [True, False]


def test_a_failed_command_exits_2_and_a_broken_transfer_loses_its_last_word(bench):
    done = bench.guard(f"{CURL} {bench.plain.url}/broken || exit 7")
    assert (done.returncode, done.stdout) == (2, "")
    assert "failed with exit status 7" in done.stderr
    assert [document.text for document in Evidence(bench.out)] == ["<p>Copper Kettle</p> <p>"]


def test_no_traffic_is_said_with_its_likely_cause(bench):
    done = bench.guard(CLAIM)
    assert done.returncode == 2
    assert "no traffic was recorded" in done.stderr
    assert "HTTPS_PROXY" in done.stderr


def test_a_command_that_prints_nothing_is_told_of_the_claim_option(bench):
    done = bench.guard(f"{CURL} {bench.plain.url}/")
    assert (done.returncode, done.stdout) == (2, "")
    assert "printed nothing" in done.stderr
    assert "--claim" in done.stderr


def test_kill_9_leaves_a_whole_capture_and_no_process(bench):
    line = f"{CURL} {bench.shop.url}/page; echo $$ > pid.part; mv pid.part pid; exec sleep 600"
    argv = [sys.executable, "-m", "fetchproof", "guard", "--out", bench.out, "--", "sh", "-c", line]
    with subprocess.Popen(argv, env=bench.env, cwd=bench.folder, start_new_session=True) as process:
        try:
            wait_until((bench.folder / "pid").exists)
            children = subprocess.check_output(["pgrep", "-P", str(process.pid)]).split()
            keys = [file for file in bench.scratch.rglob("*.pem") if b"PRIVATE KEY" in file.read_bytes()]
            rival = bench.guard(CLAIM)
        finally:
            os.killpg(process.pid, signal.SIGKILL)
    assert (len(children), keys) == (3, [])
    assert "another guard is running" in rival.stderr
    wait_until(lambda: not any(is_running(int(pid)) for pid in children))
    assert bench.urls() == [f"{bench.shop.url}/page"]
    assert list(bench.scratch.iterdir()) == []


def test_a_jobs_timeout_ends_the_command_before_guard_is_gone(bench):
    line = "trap '' TERM; echo $$ > pid.part; mv pid.part pid; sleep 600"
    argv = [sys.executable, "-m", "fetchproof", "guard", "--out", bench.out, "--", "sh", "-c", line]
    with subprocess.Popen(argv, env=bench.env, cwd=bench.folder) as process:
        try:
            wait_until((bench.folder / "pid").exists)
        finally:
            process.terminate()
    assert process.returncode == 128 + signal.SIGTERM
    assert not is_running(int((bench.folder / "pid").read_text()))
    assert list(bench.scratch.iterdir()) == []


@pytest.mark.parametrize(
    ("options", "env", "said"),
    [
        (("--sentinel", "no-slash", "--max-unsupported", "7"), {}, "fetchproof: "),
        (("--site", "a.test, b.test"), {}, "is not a host"),
        (("--claim", Path("out", "result.json")), {}, "guard writes"),
        ((), {"ALL_PROXY": "socks5://ann:SECRET@127.0.0.1:9"}, "ALL_PROXY does not name"),
        ((), {"SSL_CERT_FILE": "missing.pem"}, "SSL_CERT_FILE"),
    ],
)
def test_an_unusable_set_up_is_refused_before_the_command_runs(bench, options, env, said):
    done = bench.guard("touch ran", options=options, **env)
    assert done.returncode == 2
    assert said in done.stderr
    assert "SECRET" not in done.stderr
    assert not (bench.folder / "ran").exists()
    assert not bench.out.exists()
