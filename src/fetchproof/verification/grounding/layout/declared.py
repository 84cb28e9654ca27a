"""What a product's page says of that product for machines: in JSON-LD, microdata and Open Graph."""

import json
from collections import defaultdict
from collections.abc import Iterator
from typing import NamedTuple

from fetchproof.formats.storage import Json
from fetchproof.verification.grounding.layout.related import RelatedItems
from fetchproof.verification.grounding.pages.page import HtmlPage, Page
from fetchproof.verification.grounding.pages.tree import Node

_PROPERTIES = {
    "price": "price",
    "lowPrice": "price",
    "sku": "sku",
    "mpn": "mpn",
    "brand": "brand",
}
_PROPERTIES |= dict.fromkeys(("gtin", "gtin8", "gtin12", "gtin13", "gtin14"), "gtin")
_OWN_PARTS = ("offers", "priceSpecification", "hasVariant", "model")
_MARKED_UP = (
    '[itemprop="price"], [itemprop="lowPrice"], [itemprop="sku"], '
    'meta[property="product:price:amount"], meta[property="og:price:amount"]'
)


class Declared(NamedTuple):
    text: str
    node: Node


def declared_values(page: Page, related: RelatedItems) -> dict[str, list[Declared]]:
    """By property. Empty unless the page is about one product."""
    if not isinstance(page, HtmlPage):
        return {}
    values = defaultdict(list)
    scripts = [(script, source) for script, source in page.linked_data if "Product" in source]
    products = [(product, script) for script, source in scripts for product in _products(_parsed(source))]
    if len({str(product.get("name")) for product, _ in products}) > 1:
        products = [(product, script) for product, script in products if product.get("name") == page.heading]
    for product, script in products:
        for name, text in _properties(product):
            values[name].append(Declared(text, page.root.wrap(script)))
    marked = defaultdict(list)
    for raw in page.tree.css(_MARKED_UP)[:60]:
        text = (raw.attrs.get("content") or raw.text()).strip()
        if text and not related.is_marked(node := page.root.wrap(raw)):
            marked[_PROPERTIES.get(raw.attrs.get("itemprop") or "", "price")].append(Declared(text, node))
    for name, texts in marked.items():
        # Many different ones mark up a list.
        if products or len({found.text for found in texts}) <= 1 + (len(page.tree.css('[itemtype$="/Product"]')) < 2):
            values[name] += texts
    return {name: texts for name, texts in values.items() if texts}


def _parsed(source: str) -> Json:
    try:
        return json.loads(source, strict=False)
    except (ValueError, RecursionError):
        return None


def _members(value: Json) -> list[dict[str, Json]]:
    return [item for item in (value if isinstance(value, list) else [value]) if isinstance(item, dict)]


def _products(value: Json) -> Iterator[dict[str, Json]]:
    pending = _members(value)
    while pending:
        item = pending.pop()
        if "Product" in str(item.get("@type")):
            yield item
        pending += _members(item.get("@graph")) + _members(item.get("mainEntity"))


def _properties(product: dict[str, Json]) -> Iterator[tuple[str, str]]:
    pending = [product]
    while pending:
        item = pending.pop()
        for key, name in _PROPERTIES.items():
            value = item.get(key)
            value = value.get("name") if isinstance(value, dict) else value
            if isinstance(value, str | int | float) and str(value).strip():
                yield name, str(value).strip()
        pending += [part for key in _OWN_PARTS for part in _members(item.get(key))]
