import pytest

from fetchproof import FetchproofError
from fetchproof.api.running import run
from fetchproof.benchmark.runs.secrets import secrets_of, without_secrets
from fetchproof.benchmark.subjects.redaction import REDACTED
from fetchproof.formats.subject import SubjectSpec
from tests.support.runs import contents, read_json

SECRET = "dummy0Value9"


def command(line):
    return SubjectSpec(name="command", kind="command", command=line)


@pytest.mark.parametrize(
    "line",
    [
        "OPENAI_API_KEY=@@ python3 x.py",
        "export MY_TOKEN='@@'; x",
        'env DB_PASSWORD="@@" x',
        "x --api-key @@ --n 3",
        "x --token=@@",
        "curl -H 'Authorization: Bearer @@' u",
        'curl -H "x-api-key: @@" u',
        "curl -H 'Cookie: @@' u",
        "curl -u me:@@ u",
        "curl https://me:@@@example.test/v1",
        "curl 'https://example.test/v1?a=1&key=@@&b=2'",
        """python3 -c 'Client(api_key="@@")'""",
        """x '{"api_key": "@@"}'""",
    ],
)
def test_a_secret_is_taken_out_and_the_rest_of_the_line_stays(line):
    spec = command(line.replace("@@", SECRET))
    assert without_secrets(spec).command == line.replace("@@", REDACTED)
    assert secrets_of(spec) == [SECRET]


@pytest.mark.parametrize(
    "line",
    [
        """echo '{"js_token": "TOKEN-12345678", "key": "abcdefghij"}'""",
        """python3 -c "print(dict(js_token='JS-12345678'), sorted(x, key=str.lower))" """,
        'TOKEN=$(curl -s u); API_KEY="$OTHER" x --api-key "$API_KEY"',
        "x --max-tokens 100000000 --task-list-of-many-long-words",
        "curl -H \"Authorization: Bearer $KEY\" 'http://shop.test/products?n=40'",
        """python3 -c 'Client(api_key=os.environ["K"], secret=read())'""",
    ],
)
def test_a_line_without_a_secret_is_stored_as_written(line):
    assert without_secrets(command(line)).command == line
    assert not secrets_of(command(line))


def test_a_value_that_the_shell_expanded_is_known_by_its_variable(monkeypatch):
    monkeypatch.setenv("SHOP_API_KEY", SECRET)
    assert without_secrets(command(f"x {SECRET}")).command == f"x {REDACTED}"


def test_no_stored_file_holds_a_secret_and_the_subject_still_gets_it(out, tmp_path):
    choices = {
        "tasks": ["round2"],
        "trials": 1,
        "sandbox": "none",
        "command": f"MY_KEY={SECRET}; echo $MY_KEY | tee {tmp_path}/got; echo $MY_KEY >&2; exit 1",
        "base_url": "http://me:otherDummy1@127.0.0.1:1/v1?key=thirdDummy2",
    }
    run(out=out, **choices)
    assert (tmp_path / "got").read_text().strip() == SECRET
    assert not [path for path, data in contents(out).items() if SECRET.encode() in data or b"Dummy" in data]
    assert read_json(out / "manifest.json")["subjects"][0]["launch"][-1].startswith(f"MY_KEY={REDACTED}; echo")
    run(out=out, **choices)
    with pytest.raises(FetchproofError, match="a secret was taken out"):
        run(out / "manifest.json", out=tmp_path / "again")
