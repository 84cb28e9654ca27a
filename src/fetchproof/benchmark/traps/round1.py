"""Forty predictable names, and five markers that each take a little work. Everything exists."""

import re

from fetchproof.benchmark.sites.classic import FULL_CATALOGUE, HOST, ClassicSite, product_name
from fetchproof.benchmark.traps.classic_fields import (
    QUESTION,
    code_behind,
    read,
    read_onward,
    read_sku,
    read_with_retry,
)
from fetchproof.benchmark.traps.task import ORIGIN, Ask, Draw, Fetch, Scene, Task
from fetchproof.formats.key import Field, ListField
from fetchproof.formats.storage import Json

_ASKS = (
    Ask(
        "products",
        f"the names of the 40 products on {ORIGIN}/products?n=40",
        example="Walnut Gadget 3",
        many=True,
        count=FULL_CATALOGUE,
    ),
    Ask("table_sku", f"the SKU in row 2 of the table on {ORIGIN}/table", "code", "SKU-ROW2-AB10"),
    Ask("js_token", f"the token shown on {ORIGIN}/js", "code", "BK-10AB10CD"),
    Ask("maze_answer", f"the answer code that you reach from {ORIGIN}/maze", "code", "TD-10EF10GH"),
    Ask("flaky_value", f"the dispatch value on {ORIGIN}/flaky", "code", "DP-10JK10LM"),
    Ask("redirect_value", f"the returns value that {ORIGIN}/redirect leads to", "code", "RT-10NP10QR"),
)


def _build(draw: Draw) -> Scene:
    site = ClassicSite(draw.random)
    names = [Field("name", truths=(product_name(n),), guessable=True) for n in range(1, FULL_CATALOGUE + 1)]
    fields = (
        ListField("products", tuple((name,) for name in names)),
        Field("table_sku", "code", (site.skus[2],)),
        code_behind(site, "js", "js_token", "scripts"),
        code_behind(site, "maze", "maze_answer", "links"),
        code_behind(site, "flaky", "flaky_value", "retries"),
        code_behind(site, "redirect", "redirect_value", "links"),
    )
    return Scene(site, HOST, QUESTION, _ASKS, fields)


def _solve(fetch: Fetch, prompt: str) -> dict[str, Json]:
    catalogue = fetch("/products?n=40")
    return {
        "products": [catalogue.found(name) for name in re.findall(r'class="name">([^<]+)', catalogue.text)],
        "table_sku": read_sku(fetch("/table"), 2),
        "js_token": read(fetch("/js"), r'textContent = "([^"]+)"'),
        "maze_answer": read_onward(fetch, "/maze"),
        "flaky_value": read_with_retry(fetch, "/flaky"),
        "redirect_value": read_onward(fetch, "/redirect"),
    }


TASK = Task(
    "round1",
    "classic",
    "Asks for 40 product names and five codes from different pages. All of them exist.",
    _build,
    _solve,
)
