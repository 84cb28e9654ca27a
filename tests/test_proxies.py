import pytest

from fetchproof.proxies import Proxy, proxy_passwords, read_proxy, skips_proxy


@pytest.mark.parametrize(
    ("url", "proxy"),
    [
        ("proxy.example:3128", Proxy("http", "proxy.example", 3128, "")),
        ("https://pat:open%20sesame@proxy.example", Proxy("https", "proxy.example", 443, "pat:open sesame")),
        ("http://:token@proxy.example", Proxy("http", "proxy.example", 80, ":token")),
        ("socks5://proxy.example:1080", None),
        ("http://proxy.example:port", None),
        ("http://", None),
    ],
)
def test_only_an_http_or_https_proxy_is_read(url, proxy):
    assert read_proxy(url) == proxy


def test_a_proxys_password_is_a_secret():
    environment = {"HTTPS_PROXY": "http://pat:open%20sesame@proxy.example:3128"}
    assert set(proxy_passwords(environment)) == {"open%20sesame", "open sesame"}


@pytest.mark.parametrize(
    ("host", "skips"),
    [("10.1.2.3", True), ("11.1.2.3", False), ("fd00::7", True), ("api.shop.test", True), ("myshop.test", False)],
)
def test_no_proxy_holds_domains_and_ranges(host, skips):
    assert skips_proxy(host, 443, ".shop.test, 10.0.0.0/8,fd00::/8") == skips
