import json
import re

import pytest

from fetchproof.verification.guard.redaction import Redactor, secrets_in
from tests.support.documents import PRICES, docx, pdf, xlsx, zipped
from tests.support.judging import documents_of

JWT = "eyJhbGciOiJIUzI1NiJ9.eyJzdWIiOiJhbm4ifQ.c2lnbmF0dXJlLW9mLWFubg"
HEX = "9944b09199c62bcf9418ad846dd0e4bb"


def plain(stored):
    """Without the letters that tell one secret's mark from another's."""
    return re.sub("REDACTED_[a-z]{8}", "REDACTED", stored if isinstance(stored, str) else stored.decode())


@pytest.mark.parametrize(
    ("url", "stored"),
    [
        ("https://ann:pw@a.test/?q=x&API-Key=s&page=2", "https://a.test/?q=x&API-Key=REDACTED&page=2"),
        (
            "https://a.test/p;jsessionid=s?X-Amz-Signature=s",
            "https://a.test/p;jsessionid=REDACTED?X-Amz-Signature=REDACTED",
        ),
        ("/back?code=s&state=1#access_token=s", "/back?code=REDACTED&state=1#access_token=REDACTED"),
        ("/go?to=%2Fp%3Ftoken%3Ds", "/go?to=%2Fp%3Ftoken%3DREDACTED"),
        ("/p?code=QL-1&author=ann&keyword=a+b&pageToken=2", "/p?code=QL-1&author=ann&keyword=a+b&pageToken=2"),
    ],
)
def test_a_url_loses_its_secrets_and_nothing_else(url, stored):
    assert plain(Redactor().url(url)) == stored


@pytest.mark.parametrize(
    "body",
    [
        "q=kettle&user%5Bpwd%5D=hunter2",
        '{"q": "kettle", "login": [{"clientSecret": "hunter2"}]}',
        '{"q": "kettle", "auth": {"user": "ann", "x": "hunter2"}}',
        '{"q": "kettle", "headers": {"Cookie": "a=hunter2"}}',
        '{"q": "kettle", "variables": "{\\"password\\": \\"hunter2\\"}"}',
        '{"query": "mutation { kettle(password: \\"hunter2\\") }"}',
        '--x\r\nContent-Disposition: form-data; name="password"\r\n\r\nhunter2\r\n--x\r\n\r\nkettle\r\n--x--',
        '<q>kettle</q><s:Password Type="text">hunter2</s:Password>',
    ],
)
def test_a_request_body_loses_its_secrets_and_keeps_its_query(body):
    stored = Redactor().request_body(body)
    assert "hunter2" not in stored
    assert "kettle" in stored


def test_a_response_loses_echoed_and_issued_secrets():
    redactor = Redactor(secrets_in({"SHOP_KEY": "from-the-environment", "PWD": "/home/ann/scraper"}))
    redactor.begin_exchange([("authorization", "Basic YW5uOmh1bnRlcjIyMg=="), ("cookie", "a=1; sid=cookie-9")])
    body = b'{"access_token": "new", "seen": "hunter222 cookie-9 from-the-environment /home/ann/scraper"}'
    assert plain(redactor.response_body(body)) == (
        '{"access_token": "REDACTED", "seen": "REDACTED REDACTED REDACTED /home/ann/scraper"}'
    )


def test_a_page_keeps_values_that_only_share_a_secrets_name():
    redactor = Redactor()
    redactor.begin_exchange([("cookie", "last_viewed=QL-204179")])
    redactor.url("/bills?session=2023-2024&key=copper-kettle-2-litres-large")
    body = b'{"token": "TK-4417-ABCD-99881", "text": "QL-204179 2023-2024 copper-kettle-2-litres-large"}'
    assert redactor.response_body(body) == body


def test_an_echoed_cookie_of_any_name_is_hidden_and_a_link_with_the_same_parameter_is_not():
    redactor = Redactor()
    redactor.begin_exchange([("cookie", "a=1; shelf=kettles-12")])
    body = b'Cookie: a=1; shelf=kettles-12 <a href="/?shelf=kettles-12&amp;shelf=kettles-12">'
    assert redactor.response_body(body) == body.replace(b" shelf=kettles-12", b" REDACTED")


def test_a_token_that_answers_a_login_is_hidden():
    redactor = Redactor()
    redactor.request_body("user=ann&password=hunter2")
    body = b'{"token": "9944b09199c62bcf", "account": "AC-2041799-XL"}'
    assert plain(redactor.response_body(body)) == '{"token": "REDACTED", "account": "AC-2041799-XL"}'


@pytest.mark.parametrize(
    ("secret", "body"),
    [
        (JWT, '{"access": "*", "refresh": "*"}'),
        (JWT, "<script>boot('*')</script>"),
        (HEX, '{"data": {"token": "*"}}'),
        (HEX, '<input type="hidden" name="authenticity_token" value="*">'),
        (HEX, '<a href="/export?format=csv&amp;access_token=*">Export</a>'),
        (HEX, '{"state": "{\\"sessionId\\": \\"*\\"}"}'),
        ("hunter2", '{"user": "ann", "password": "*"}'),
        ('open \\"sesame', '{"user": "ann", "password": "*"}'),
        ("k-1", "window.config = {apiKey: '*'}"),
        ("abc", "<user><ApiKey>*</ApiKey></user>"),
        ("abc", "access_token=*&scope=repo"),
        ("sk_" + "live_4eC39HqLyjWDarjtT1zd", "Your key is *."),
    ],
)
def test_a_responses_secret_is_found_by_its_name_or_its_shape(secret, body):
    assert plain(Redactor().response_body(body.replace("*", secret).encode())) == body.replace("*", "REDACTED")


def test_a_shape_is_hidden_in_a_request_too():
    assert plain(Redactor().url(f"/feed/{JWT}?q=1")) == "/feed/REDACTED?q=1"
    assert plain(Redactor().request_body(f'{{"t": "{JWT}"}}')) == '{"t": "REDACTED"}'


def test_with_credentials_a_token_is_a_secret_and_a_products_key_and_code_are_not():
    product = {"key": HEX, "code": HEX[::-1], "session": "2023-2024", "access": "open", "nextPageToken": HEX[:20]}
    product |= {"signature": "Chef-Special", "credentials": "MD, PhD", "slug": "sk-ii-facial-treatment-essence-230ml"}
    redactor = Redactor()
    redactor.begin_exchange([("x-api-key", "k")])
    stored = redactor.response_body(json.dumps({"token": "tok-abc-123", **product}).encode())
    assert json.loads(plain(stored)) == {"token": "REDACTED", **product}


@pytest.mark.parametrize("encoding", ["utf-8", "utf-16"])
def test_a_secret_is_known_for_the_rest_of_the_run_and_keeps_its_own_mark(encoding):
    redactor = Redactor()
    marks = json.loads(redactor.response_body(json.dumps({"token": HEX, "secret": HEX[::-1]}).encode()))
    redactor.begin_exchange([])
    assert marks["token"] != marks["secret"]
    assert redactor.url(f"/feed/{HEX}") == f"/feed/{marks['token']}"
    assert json.loads(redactor.claim(json.dumps({"t": HEX}).encode(encoding))) == {"t": marks["token"]}
    assert redactor.claim(clean := '{"name": "Café"}'.encode(encoding)) == clean


def test_an_id_that_a_page_showed_stays_in_pages_and_in_the_claim_though_it_is_sent_as_a_token():
    redactor, body = Redactor(), json.dumps({"id": HEX, "hf_recipe_ingredients_0_name": "Salt"}).encode()
    assert redactor.response_body(body) == body
    redactor.url(f"/price?token={HEX}&key={HEX}")
    assert redactor.response_body(body) == redactor.claim(body) == body


def test_a_short_password_that_the_claim_repeats_gets_the_same_mark_and_the_same_word_elsewhere_stays():
    redactor, body = Redactor(), b'{"password": "kettle", "likes": "kettle"}'
    assert redactor.response_body(body) == redactor.claim(body)
    assert plain(redactor.claim(body)) == '{"password": "REDACTED", "likes": "kettle"}'


@pytest.mark.parametrize(("sent", "is_kept"), [("user=ann&password=hunter2", False), ("consumer_secret=cs_1", True)])
def test_a_random_key_is_a_secret_only_in_answer_to_a_login(sent, is_kept):
    redactor = Redactor()
    redactor.request_body(sent)
    assert (HEX.encode() in redactor.response_body(json.dumps({"key": HEX}).encode())) == is_kept


def test_a_binary_document_is_not_changed():
    assert Redactor().response_body(body := f"%PDF-1.7 ({JWT})".encode()) == body


@pytest.mark.parametrize(
    "make",
    [
        lambda note: pdf([note, PRICES]),
        lambda note: xlsx([[note], *PRICES]),
        lambda note: docx(note, "$30", PRICES),
        lambda note: zipped({"note.txt": note, "prices.pdf": pdf([note, PRICES])}),
    ],
    ids=["pdf", "xlsx", "docx", "zip"],
)
def test_a_document_loses_its_secrets_and_is_otherwise_stored_as_it_came(make):
    redactor, clean = Redactor([HEX]), make("Price list")
    assert redactor.response_body(clean) == clean
    stored = redactor.response_body(make(f"For {HEX} or {JWT}"))
    text = plain(" ".join(document.text for document in documents_of(stored, "https://a.test/export")))
    assert text.count("REDACTED") >= 2
    assert "<td>QL-20417</td>" in text.replace("<p>", "").replace("</p>", "")
    assert HEX not in text
    assert "eyJ" not in text


@pytest.mark.parametrize(
    "body",
    [
        b'{"token": "hunter2-x", "api_key": "k", "name": "kettle"}',
        b'{"api_keys": ["hunter2"], "name": "kettle"}',
        b'{"access_token": {"value": "hunter2"}, "name": "kettle"}',
        b'{"db": "postgres://ann:hunter2@db.test/kettle"}',
        b"name: kettle\napi_key: hunter222\nPASSWORD=hunter223\n",
        '{"passcode": "hunter2", "name": "kettle"}'.encode("utf-16"),
    ],
)
def test_a_response_loses_its_secrets_however_they_are_laid_out(body):
    stored = Redactor().response_body(body)
    assert b"hunter2" not in stored
    assert b"kettle" in stored
