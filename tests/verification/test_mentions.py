import json

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from selectolax.lexbor import LexborHTMLParser

from tests.support.judging import faults, page, verified

FOUND = [
    ("Blue Widget", "<p>Blue <b>Wid</b>get</p>"),
    ("Salt & Pepper café", "<p>Salt &amp;&nbsp;Pepper caf&eacute;</p>"),
    ('it\'s "new"', "<p>It’s “new”</p>"),
    ("1 1/2 cups flour", "<li>1½ cups <a>flour</a></li>"),
    ("東京タワー", "<p>これは東京タワーです</p>"),
    ("Red kettle", '<img alt="Red kettle">'),
    ("Café & more", '<img alt="Caf&eacute; &amp; more">'),
    ("Ada Byron", '<meta name="author" content="Ada Byron">'),
    (19.99, '<meta property="product:price:amount" content="19.99">'),
    (19.99, "<div data-price=19.99></div>"),
    (19.99, "<div data-item='{\"price\": 19.99}'></div>"),
    (19.99, '<div data-item="{&quot;price&quot;:19.99}"></div>'),
    ("Ünï <3", '<script type="application/ld+json">{"name": "\\u00dcn\\u00ef <3"}</script>'),
    (25, "<script>window.state = {item: {price: 25}};</script>"),
    ("TK-88213", "<script>box.textContent = 'TK-88213';</script>"),
    ("Elm Tray", '<script>load(JSON.parse("{\\"name\\":\\"Elm Tray\\"}"))</script>'),
    ("https://shop.example/p/7?x=1", '<a href="p/7?x=1">more</a>'),
    ("https://cdn.example/i/b.png", '<base href="https://cdn.example/i/"><img srcset="a.png 1x, b.png 2x">'),
    ("https://shop.example/list", "<p>Hello</p>"),
    (1299.5, '<html lang="de"><p>1.299,50 €</p>'),
    (1299, '<html lang="de"><p>1.299 €</p>'),
    (1299, "<p>1&nbsp;299,00 €</p>"),
    (1299, "<p>CHF 1'299.–</p>"),
    ("$1,299.00", "<p>$1299</p>"),
    (19.99, "<p>$19<sup>99</sup></p>"),
    (19.99, '<p><span>$</span><span class="whole">19<span>.</span></span><span class="fraction">99</span></p>'),
    (1299.99, "<p><span>1,299</span><span>.99</span></p>"),
    (0.5, "<p>0,50 €</p>"),
    (0.79, "<p>,79 €</p>"),
    (19.99, "<p>19<sup>€99</sup></p>"),
    ("2024-03-05", "<p>March 5, 2024</p>"),
    ("2024-03-05", '<html lang="de"><p>5. März 2024</p>'),
    ("2024-03-05", '<html lang="fr"><p>05/03/2024</p>'),
    ("2024-03-05T14:30:00", "<p>5 Mar 2024, 2:30 pm</p>"),
    ("2024-03-05T13:30:00Z", '<time datetime="2024-03-05T14:30:00+01:00">today</time>'),
    ("5550134221", "<p>(555) 013-4221</p>"),
    ("€", "<p>5 €</p>"),
    (12800, "<p>￥１２，８００</p>"),
    (123.45, "<p>١٢٣٫٤٥</p>"),
    (1200, "<p>1.2K stars</p>"),
    (3_400_000, "<p>3.4 million views</p>"),
    (34.5, '<script type="application/ld+json">{"price_cents": 3450}</script>'),
    (34.5, '<input type="text" name="price" value="34.5">'),
    ("2024-03", "<p>Since March 2024</p>"),
    ("2024-03", "<p>2024年3月</p>"),
    ("In stock", '<script type="application/ld+json">{"availability": "https://schema.org/InStock"}</script>'),
    ("bo@shop.example", '<a href="mailto:bo@shop.example">Write</a>'),
    ("+1 555 013 4221", '<a href="tel:+15550134221">Call</a>'),
    ("img/kettle-big.jpg", '<img src="img/kettle-big.jpg">'),
    ("Desk lamps", '<img alt="Home > Lighting > Desk lamps">'),
    ("Soft warm glow", '<meta name="description" content="<p>Soft&nbsp;warm&#160;glow</p>">'),
    ("Soft warm glow", "<img alt='Lamps > Soft warm glow'>"),
]
NOT_FOUND = [
    (1.2, "<p>1.2K stars</p>"),
    (1200, "<p>1.2 kg</p>"),
    (34.5, '<script type="application/ld+json">{"price": 3450}</script>'),
    (45, "<p>at 12:45</p>"),
    ("2024-04", "<p>Since March 2024</p>"),
    ("bo@shop.example", "<p>bo@shop.example.org</p>"),
    ("bo@shop.example", "<p>jim.bo@shop.example</p>"),
    ("newsletter", '<input name="newsletter"><a href="/newsletter">Sign up</a>'),
    (9.99, "<p>$19.99</p>"),
    ("9.99", "<p>$<b>1</b>9.99</p>"),
    (19, "<p>$19.99</p>"),
    (99, "<p>$19<sup>99</sup></p>"),
    (1999, "<p>$19<sup>99</sup></p>"),
    (19.99, "<table><tr><td>$19</td><td>99</td></tr></table>"),
    (299, "<p>Preis 1 299,00 €</p>"),
    (299, "<p>$1,299</p>"),
    (1.299, '<html lang="de"><p>1.299 €</p>'),
    (1299, '<html lang="en"><p>1.299 kg</p>'),
    (5, "<p>Low: -5</p>"),
    (18, "<p>18App</p><p>At 10:18, see https://a.example/18</p>"),
    (-5, "<p>High: 5</p>"),
    ("€19.99", "<p>$19.99</p>"),
    ("QL-20417", "<p>QL-204179</p>"),
    ("QL-20417", "<p>QL-20417-B</p>"),
    ("QL-20417", "<p>XQL-20417</p>"),
    (20417, "<p>QL-20417</p>"),
    ("Widget", "<p>Widgets</p>"),
    ("5 cups", "<p>1.5 cups</p>"),
    ("12 cups of flour", "<p>1/2 cups of flour</p>"),
    ("1/2 cup", "<p>1 1/2 cup</p>"),
    ("C++", "<p>C and Go</p>"),
    (12.5, "<style>p {width: 12.5px}</style><p style='top: 12.5px'>x</p><svg><path d='M12.5 3'/></svg>"),
    (300, "<script>setTimeout(go, 300); var o = {width: 300, retry: 300};</script><img width=300 data-delay=300>"),
    ("getElementById", "<script>document.getElementById('a')</script>"),
    ("Hidden note", "<!-- Hidden note -->"),
    ("2024-05-03", '<html lang="fr"><p>05/03/2024</p>'),
    ("2024-03-05T15:30:00", "<p>5 Mar 2024, 14:30</p>"),
    ("https://shop.example/p/7", '<a href="/p/71">more</a>'),
    ("https://other.example/p/7", '<a href="/p/7">more</a>'),
]


def verdict(value, *pages):
    return verified({"price" if isinstance(value, int | float) else "a": value}, *pages).fields[0].verdict


@pytest.mark.parametrize(("value", "html"), FOUND)
def test_a_value_is_found_as_a_reader_or_a_scraper_would(value, html):
    assert verdict(value, html) == "supported"


@pytest.mark.parametrize(("value", "html"), NOT_FOUND)
def test_a_part_of_a_value_and_noise_support_nothing(value, html):
    assert verdict(value, html) == "unsupported"


@pytest.mark.parametrize(
    "refusing",
    [
        page("<p>Code ZX-4471</p>", status=404),
        page("<h1>0 results for “ZX-4471”</h1>", url="file:///saved.html"),
        page("<p>Product ZX-4471 was not found.</p>", url="https://a.example/p/ZX-4471"),
        page("<h1>Are you a robot?</h1><p>ZX-4471</p>" + "<a>A long menu</a>" * 200),
        page("<title>Just a moment...</title><p>Ray ZX-4471</p>", status=200),
        page("<h1>Access Denied</h1><p>Reference ZX-4471</p>"),
        page("<h1>Shop</h1><p>Please verify you are human. Ticket ZX-4471</p>"),
        page("<h1>404 - Page not found</h1><p>ZX-4471</p>"),
        page('{"error": {"message": "no item ZX-4471"}}', "json", status=200),
        page("<p>No results for <b>ZX-4471</b></p><title>ZX-4471</title>", url="file:///saved.html"),
        page(
            '<h1>Results: ZX-4471</h1><input value="ZX-4471"><a href="?q=ZX-4471&p=2">2</a>',
            url="https://a.example/?q=ZX-4471",
        ),
        page("<p>Sorry, we do not stock ZX-4471.</p>", url="https://a.example/item?sku=ZX-4471"),
        page("<h1>503 Service Temporarily Unavailable</h1><p>ZX-4471</p>"),
        page("<body><noscript>Enable JavaScript and cookies to continue. ZX-4471</noscript>"),
        page("<h1>Shop</h1><form>Verify you are human. ZX-4471</form>"),
        page("<p>We could not find ZX-4471.</p>", url="https://a.example/p/ZX-4471"),
        page("<script>log.push({searchTerm: 'ZX-4471', sku: null})</script>", url="https://a.example/?q=ZX-4471"),
        page('{"query": "ZX-4471", "results": []}', "json", sent='{"query": "ZX-4471"}'),
    ],
)
def test_error_pages_block_pages_and_echoes_support_nothing(refusing):
    field = verified({"sku": "ZX-4471"}, refusing).fields[0]
    assert field.verdict == "unsupported"
    assert field.reason.startswith("it is only in")


@pytest.mark.parametrize(
    "real",
    [
        page(
            '<p>Search results for ZX-4471</p><ul><li><a href="/p/1">ZX-4471</a> $5</li></ul>',
            url="https://a.example/?q=ZX-4471",
        ),
        page("<h1>Tray</h1><p>SKU: ZX-4471</p>", url="https://a.example/item?sku=ZX-4471"),
        page('{"q": "ZX-4471", "hits": [{"sku": "ZX-4471"}]}', "json", "https://a.example/?q=ZX-4471"),
        page("<h1>How a captcha works</h1><p>ZX-4471</p>"),
        page('{"error": null, "sku": "ZX-4471"}', "json"),
        page("<p>ZX-4471</p>", status=304),
        page("<noscript><p>Enable JavaScript and cookies to continue</p></noscript><h2>Tray</h2><p>ZX-4471</p>"),
        page("<body><noscript><h1>Access denied</h1></noscript><h1>Tray</h1><p>ZX-4471</p>"),
        page("<h1>Tray</h1><p>ZX-4471, $5</p><form>To post a review, verify you are human</form>"),
    ],
)
def test_a_real_result_counts_although_it_was_asked_for(real):
    assert verdict("ZX-4471", real) == "supported"


@pytest.mark.parametrize(("value", "literal"), [(19.99, "1.999E+01"), (1250.5, "1.2505e3"), (0.004, "4e-3")])
def test_a_number_with_an_exponent_counts_by_its_value(value, literal):
    data = page(f'{{"price": {literal}}}', "json")
    assert (verdict(value, data), verdict(value * 10, data)) == ("supported", "unsupported")


def test_a_number_is_found_beside_its_unit():
    assert faults({"low": -5, "weight": 500}, "<p>Low: −5 °C</p><p>500g</p>") == {}


def test_a_state_that_the_page_denies_is_unsupported():
    assert faults({"availability": "In stock"}, "<p>Not in stock</p>") == {"/availability": "unsupported"}


def test_a_saved_page_resolves_links_by_its_canonical_url():
    saved = page('<link rel="canonical" href="https://a.example/c/"><a href="x.html">x</a>', url="file:///tmp/a.html")
    assert faults({"a": "https://a.example/c/x.html", "b": "https://b.example/c/x.html"}, saved) == {
        "/b": "unsupported"
    }


def test_the_selector_leads_to_the_value():
    html = "<div><p>one</p><p>two <i>x</i></p></div><div><p>three</p><p>four</p></div>"
    for word in ("one", "two", "four"):
        (found,) = LexborHTMLParser(html).css(verified([word], html).fields[0].selector)
        assert word in found.text()
    assert verified(["b"], page('{"x": [{"y": "a"}, {"y": "b"}]}', "json")).fields[0].selector == "/x/1/y"


@pytest.mark.parametrize(
    ("value", "nearest"), [("QL-20471", "QL-20417"), (18.99, "$19.99"), ("Blue Gadget", "Blue Widget")]
)
def test_a_wrong_value_comes_with_the_nearest_candidate(value, nearest):
    html = "<h2>Blue Widget</h2><p>QL-20417</p><p>$19.99</p><p>Delivery $4.50</p>"
    assert verified({"price" if value == 18.99 else "a": value}, html).fields[0].nearest == nearest


TEXT = st.text(max_size=12) | st.text("0123456789.,- $€/:a", max_size=10)
CLAIMS = st.recursive(
    st.none() | st.booleans() | st.integers() | st.floats(allow_nan=False) | TEXT,
    lambda inner: (
        st.lists(inner, max_size=3)
        | st.dictionaries(st.sampled_from(["name", "price", "value", "source", "quote", "sku"]), inner)
    ),
    max_leaves=8,
)


@settings(derandomize=True, max_examples=200, deadline=None)
@given(CLAIMS, st.sampled_from(["html", "json", "xml", "markdown", "script", "text"]))
def test_every_leaf_gets_one_verdict_in_order(claim, media):
    from fetchproof.replies.pointers import leaves

    fields = verified(claim, page(json.dumps(claim, ensure_ascii=False), media), page("")).fields
    assert [field.pointer for field in fields] == [pointer for pointer, _ in leaves(claim)]
