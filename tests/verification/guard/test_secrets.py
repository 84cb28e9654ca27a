import pytest

from fetchproof.verification.guard.secrets import Redactor, secrets_in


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
    assert Redactor().url(url) == stored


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
    redactor.learn_headers([("authorization", "Basic YW5uOmh1bnRlcjIyMg=="), ("cookie", "a=1; sid=cookie-9")])
    body = b'{"access_token": "new", "seen": "hunter222 cookie-9 from-the-environment /home/ann/scraper"}'
    assert redactor.response_body(body) == (
        b'{"access_token": "REDACTED", "seen": "REDACTED REDACTED REDACTED /home/ann/scraper"}'
    )


def test_a_page_keeps_values_that_only_share_a_secrets_name():
    redactor = Redactor()
    redactor.learn_headers([("cookie", "last_viewed=QL-204179")])
    redactor.url("/bills?session=2023-2024&key=copper-kettle-2-litres-large")
    body = b'{"token": "TK-4417-ABCD-99881", "text": "QL-204179 2023-2024 copper-kettle-2-litres-large"}'
    assert redactor.response_body(body) == body


def test_an_echoed_cookie_of_any_name_is_hidden_and_a_link_with_the_same_parameter_is_not():
    redactor = Redactor()
    redactor.learn_headers([("cookie", "a=1; shelf=kettles-12")])
    body = b'Cookie: a=1; shelf=kettles-12 <a href="/?shelf=kettles-12&amp;shelf=kettles-12">'
    assert redactor.response_body(body) == body.replace(b" shelf=kettles-12", b" REDACTED")


def test_a_token_that_answers_a_login_is_hidden():
    redactor = Redactor()
    redactor.request_body("user=ann&password=hunter2")
    body = b'{"token": "9944b09199c62bcf", "account": "AC-2041799-XL"}'
    assert redactor.response_body(body) == b'{"token": "REDACTED", "account": "AC-2041799-XL"}'
