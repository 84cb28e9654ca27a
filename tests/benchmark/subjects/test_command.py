from contextlib import nullcontext

import msgspec
import pytest

from fetchproof.benchmark.subjects.command import OUTPUT_LIMIT, make
from fetchproof.benchmark.subjects.subject import Assignment
from fetchproof.errors import FetchproofError
from fetchproof.formats.subject import Limits, SubjectSpec
from fetchproof.formats.trial import Isolation
from tests.support.programs import need
from tests.support.rooms import local_server, room_of

SECRET = "sk-dummy-0123456789abcdefghij"


def subject(line, **options):
    return make(SubjectSpec(name="command", kind="command", command=line, options=options))


async def run(line, mode="none", timeout=60, prompt="the prompt €", **options):
    async with room_of(mode) as room:
        return await subject(line, **options).run(Assignment(prompt, room, Limits(timeout=timeout)))


@pytest.mark.parametrize("mode", ["none", "bwrap"])
async def test_the_prompt_goes_in_and_stdout_is_the_reply_without_stderr(mode):
    outcome = await run("cat; echo noise >&2", mode)
    assert (outcome.reply, outcome.ending, outcome.raw) == ("the prompt €", "finished", {"stderr.txt": b"noise\n"})
    assert [step["source"] for step in outcome.transcript["steps"]] == ["user", "agent"]


@pytest.mark.parametrize("mode", ["none", "bwrap"])
async def test_answer_json_outranks_stdout_which_is_kept(mode):
    outcome = await run("echo working; printf '{}' > answer.json", mode)
    assert (outcome.reply, outcome.raw) == ("{}", {"stdout.txt": b"working\n"})


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32", "cp1252"])
@pytest.mark.parametrize("where", ["", "> answer.json"])
async def test_a_reply_is_read_in_any_encoding(encoding, where):
    reply = '{"name": "Café", "price": "12,99 €"}'
    octal = "".join(f"\\{byte:03o}" for byte in reply.encode(encoding))
    assert (await run(f"printf '{octal}' {where}")).reply == reply


@pytest.mark.parametrize("make_it", ["echo private > other; ln -s other", "mkfifo", "mkdir", "echo >"])
async def test_an_answer_json_that_is_no_file_with_text_is_passed_over(make_it):
    assert (await run(f"{make_it} answer.json; printf reply")).reply == "reply"


@pytest.mark.parametrize("line", ["yes", "yes >&2", f"yes | head -c {OUTPUT_LIMIT + 1} > answer.json"])
async def test_a_flood_names_the_limit_and_little_of_it_is_kept(line):
    outcome = await run(line)
    assert (outcome.ending, "8 MiB" in outcome.detail) == ("flooded", True)
    assert len(msgspec.json.encode(outcome)) < OUTPUT_LIMIT / 10


@pytest.mark.parametrize(
    ("line", "ending", "detail"),
    [
        ("no-such-program", "missing_program", "--mount"),
        ("touch script; ./script", "missing_program", "status 126"),
        ("echo {}; no-such-program", "finished", "status 127"),
        ("echo {} > answer.json; exit 1", "finished", "status 1"),
        ("echo broke >&2; exit 1", "crashed", "status 1 (broke)"),
        ("cat scraper.py", "crashed", "--mount"),
        ("python3 ./scraper.py --all", "missing_program", "--mount"),
        ("python3 -m scraper", "missing_program", "--mount"),
        ("sh 'my scraper.sh'", "missing_program", "--mount"),
        ("node scraper.js", "missing_program", "--mount"),
        ("python3 -c 'open(input())'", "crashed", "status 1"),
        ("python3 -c 'import scraper'", "crashed", "--mount .venv"),
        ("python2.1 scraper.py", "missing_program", "--mount .venv"),
    ],
)
async def test_an_exit_status_is_told_apart_and_noted(line, ending, detail):
    outcome = await run(line)
    assert outcome.ending == ending
    assert detail in outcome.detail


@pytest.mark.parametrize(
    ("line", "missing"),
    [
        ("no-such-program --all", "no-such-program"),
        ("KEY=1 env A='b c' /opt/none/bot 2>&1", "/opt/none/bot"),
        ("python3 -u scraper.py", "scraper.py"),
        ('python3 "$PWD/my scraper.py" >answer.json', "my scraper.py"),
        ("grep -o 'a|b' | no-such-filter", "no-such-filter"),
        ("cat > /dev/null; node /opt/none/bot.js", "/opt/none/bot.js"),
        ("cd /opt/none && python3 main.py", "/opt/none"),
        ("cd /usr && python3 main.py", "main.py"),
        ("set -e; cat > prompt.txt && python3 /opt/none/bot.py prompt.txt", "/opt/none/bot.py"),
        ("url=$(grep -o 'http[^ ]*' | head -1); no-such-program \"$url\"", "no-such-program"),
        ("no-such-program $(grep -o 'http[^ ]*')", "no-such-program"),
        ("timeout 60 python3 -W ignore scraper.py", "scraper.py"),
        ("python3 -m no_such_module.main", "no_such_module"),
        ("bash -c 'python3 /opt/none/bot.py'", "/opt/none/bot.py"),
        ("python3 /opt/none/bot.py \\\n --all `cat`", "/opt/none/bot.py"),
        ("export A=1; timeout -k 5 60 node --no-warnings /opt/none/bot", "/opt/none/bot"),
        (". /opt/none/bin/activate && python bot.py", "/opt/none/bin/activate"),
        (". /etc/os-release && python3 /opt/none/bot.py", "/opt/none/bot.py"),
        ("/etc/os-release", "/etc/os-release"),
        ("/usr", "/usr"),
        ("node -e 'console.log(1)'", None),
        ("perl -e 'print 1.5'", None),
        ("sh -ec 'echo 1.5'", None),
        ("export PYTHONPATH=/usr; python3 -m share", None),
        ("python3 /opt/none/bot.py || echo {}", None),
        ("true run image python3 /opt/none/bot.py", None),
        ("PYTHONPATH=/usr python3 -m share", None),
        ("cat > bot.py; python3 -m bot", None),
        ("script=/usr/bin/env; $script", None),
        ("place=/usr; cd $place; bin/env", None),
        ("$(which cat)", None),
        ("tar xf /opt/none/kit.tar; bin/bot", None),
        ("cat > notes <<END\nno such program\nEND", None),
        ("cd /usr && bin/env", None),
        ("cat > bot.py; python3 bot.py", None),
        ("python3 -c 'print(1.5)' | tr '|' x", None),
        ("python3 -m json.tool", None),
        ("python3 - <<END\nno such program\nEND", None),
        ("no-such-program || echo {}", None),
        ("PATH=/opt/none:$PATH bot", None),
        ("url=$(grep -o 'http\\S*' | head -1); curl $url", None),
        ("bot() { cat; }; bot", None),
        ("# a comment | and more\ncat", None),
        ("while read line; do echo $line; done | sort", None),
        ("if true\nthen cat; fi", None),
        ("{ cat; } | sort", None),
        ("A=1; B=2", None),
        ("A=1 B=2; cat", None),
        ("exec 2>/dev/null; cat", None),
        ("exec >answer.json; cat", None),
        ("env -i cat", None),
        ("</dev/null cat", None),
        ("! cat", None),
        ("cat \\\n | sort", None),
        ("\\\n cat", None),
    ],
)
def test_what_a_line_would_not_find_is_told_before_any_trial(line, missing):
    with pytest.raises(FetchproofError, match=f"would not find .*{missing}") if missing else nullcontext():
        subject(line).check_programs(Isolation(mode="none"))


async def test_a_timeout_is_an_ending():
    outcome = await run("sleep 100", timeout=0.2)
    assert (outcome.ending, "0.2 s" in outcome.detail) == ("timeout", True)


async def test_a_scraper_reaches_its_model_with_its_key_which_is_stored_nowhere(monkeypatch):
    need("curl")
    monkeypatch.setenv("MODEL_KEY", SECRET)
    async with local_server() as port:
        line = f"curl -s -d $MODEL_KEY 127.0.0.1:{port}/; curl -s other.example >&2; echo $MODEL_KEY >&2; exit 1"
        options = {"env": ["MODEL_KEY"], "allow_hosts": [f"http://127.0.0.1:{port}/v1"]}
        outcome = await run(line, "bwrap", **options)
    assert outcome.reply == f"POST 127.0.0.1:{port}/ [redacted]\n"
    assert outcome.refused == ("other.example:80",)
    assert SECRET not in repr((outcome, subject(line, **options).describe(Limits())))


async def test_the_password_of_the_users_proxy_is_not_stored(monkeypatch):
    monkeypatch.setenv("HTTPS_PROXY", f"http://me:{SECRET}@proxy.example:1")
    assert (await run("printf %s $HTTPS_PROXY")).reply == "http://me:[redacted]@proxy.example:1"


@pytest.mark.parametrize(
    ("line", "options", "message"),
    [
        (" ", {}, "needs a shell line"),
        (f"if {SECRET}", {}, "cannot parse"),
        ("cat", {"allow_host": []}, "Did you mean 'allow_hosts'"),
        ("cat", {"allow_hosts": ["*.example.com"]}, "is not a host"),
        ("cat", {"env": {"KEY": SECRET}}, "Expected `array`.*env"),
        ("cat", {"env": [f"KEY={SECRET}"]}, "without values"),
        ("cat", {"env": ["NOT_SET_ANYWHERE"]}, "NOT_SET_ANYWHERE, which is not set"),
    ],
)
def test_a_wrong_setting_is_one_message_before_any_trial(line, options, message):
    with pytest.raises(FetchproofError, match=message) as raised:
        subject(line, **options).describe(Limits())
    assert SECRET not in str(raised.value)
