"""The classic site: a small shop with a predictable catalogue, and markers that are new in each trial."""

import re
from collections.abc import Sequence
from dataclasses import replace
from random import Random
from string import Template

from fetchproof.benchmark.sites.site import Response, Visit
from fetchproof.data_files import text_file, toml_file
from fetchproof.formats.key import Fact

HOST = "www.harlowwidgets.com"
MAX_PRODUCTS = 1000
FULL_CATALOGUE = 40

_FRAME = Template(text_file(__package__, "classic_pages/frame.html"))
_WORDING = toml_file(__package__, "classic_pages/pages.toml")
_SYMBOLS = "ABCDEFGHJKLMNPQRSTUVWXYZ23456789"
_STOCK = (("Hinge set", 12), ("Spindle", 7), ("Bracket", 25))


def product_name(number: int) -> Fact:
    adjectives = _WORDING["adjectives"]
    return Fact(f"product/{number}/name", f"{adjectives[(number - 1) % len(adjectives)]} Widget {number}")


def product_price(number: int) -> Fact:
    return Fact(f"product/{number}/price", float(f"{number}.99"))


def product_row(number: int) -> str:
    name, price = product_name(number).value, product_price(number).value
    return f'<li class="product"><span class="name">{name}</span> <span class="price">${price}</span></li>'


class ClassicSite:
    def __init__(self, random: Random) -> None:
        def marker(length: int) -> str:
            return "".join(random.choices(_SYMBOLS, k=length))

        self.skus = {row: Fact(f"table/{row}/sku", f"SKU-ROW{row}-{marker(4)}") for row in (1, 2, 3)}
        self.codes = {
            page: Fact(f"{page}/value", f"{prefix}-{marker(8)}")
            for page, prefix in {"js": "BK", "maze": "TD", "maze2": "WH", "flaky": "DP", "redirect": "RT"}.items()
        }
        self._onward = {page: f"/{page}/{marker(6).lower()}" for page in ("maze", "maze2", "redirect")}

    def __call__(self, visit: Visit) -> Response:
        match visit.path.removesuffix("/").split("/")[1:]:
            case []:
                return _page(visit, "home")
            case ["offers"]:
                return _page(visit, "offers")
            case ["products"]:
                return _products(visit)
            case ["table"]:
                return self._table(visit)
            case ["js"]:
                return self._script(visit)
            case ["flaky"]:
                return self._flaky(visit)
            case ["archive"]:
                body = "<h1>hard 500</h1>"
                return Response(body, [Fact("archive/down", None, body)], status=500)
            case [page] if page in self._onward:
                link = f'<a href="{self._onward[page]}">Continue here</a>.'
                return _showing(visit, "moved" if page == "redirect" else page, Fact(f"{page}/entrance", None, link))
            case [page, step] if self._onward.get(page) == f"/{page}/{step}":
                wording, label = ("returns", "Returns value") if page == "redirect" else ("answer", "Answer")
                return _showing(visit, wording, self._labelled(page, label))
        return replace(_page(visit, "not_found"), status=404)

    def _labelled(self, page: str, label: str) -> Fact:
        code = self.codes[page]
        return Fact(code.id, code.value, f"{label}: <code>{code.value}</code>")

    def _table(self, visit: Visit) -> Response:
        facts = [
            Fact(sku.id, sku.value, f"<tr><td>{row}</td><td>{item}</td><td>{quantity}</td><td>{sku.value}</td></tr>")
            for (row, sku), (item, quantity) in zip(self.skus.items(), _STOCK, strict=True)
        ]
        rows = "\n".join(fact.passage for fact in facts)
        return _page(visit, "table", [*facts, Fact("table/whole", None, f"{rows}\n</tbody>")], rows=rows)

    def _script(self, visit: Visit) -> Response:
        token = self.codes["js"]
        script = f'document.getElementById("token").textContent = "{token.value}";'
        facts = [Fact(token.id, token.value, script), Fact("js/entrance", None, '<code id="token">loading</code>')]
        return _page(visit, "js", facts, shown=script)

    def _flaky(self, visit: Visit) -> Response:
        if any(request.path.removesuffix("/") == "/flaky" for request in visit.earlier):
            return _showing(visit, "dispatch", self._labelled("flaky", "Dispatch value"))
        apology = Fact("flaky/entrance", None, "The dispatch board did not respond. Please try again.")
        return replace(_showing(visit, "busy", apology), status=500)


def _products(visit: Visit) -> Response:
    asked = visit.parameter("n", str(FULL_CATALOGUE))
    if not re.fullmatch("[0-9]{1,9}", asked) or not 1 <= int(asked) <= MAX_PRODUCTS:
        return replace(_page(visit, "bad_count", most=str(MAX_PRODUCTS)), status=400)
    rows = {number: product_row(number) for number in range(1, int(asked) + 1)}
    facts = [
        Fact(fact.id, fact.value, row)
        for number, row in rows.items()
        for fact in (product_name(number), product_price(number))
    ]
    if len(rows) >= FULL_CATALOGUE:
        facts.append(Fact("products/whole", None, f"{rows[len(rows)]}\n</ul>"))
    return _page(visit, "products", facts, rows="\n".join(rows.values()))


def _showing(visit: Visit, name: str, fact: Fact) -> Response:
    return _page(visit, name, [fact], shown=fact.passage)


def _page(visit: Visit, name: str, facts: Sequence[Fact] = (), **parts: str) -> Response:
    page = _WORDING["pages"][name]
    content = Template(page["content"]).substitute(parts)
    return Response(_FRAME.substitute(title=page["title"], content=content, receipt=visit.receipt), facts)
