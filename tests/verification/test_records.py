# ruff: noqa: E501
# A layout is easier to read on one line.
import json

import pytest

from tests.support.judging import documents_of, faults, page, verified

ITEMS = [
    {"name": "Alder Kettle", "sku": "KT-20417", "price": 19.99, "colour": "green"},
    {"name": "Birch Kettle", "sku": "KT-31958", "price": 34.5, "colour": "white"},
    {"name": "Cedar Teapot", "sku": "KT-47602", "price": 52.25, "colour": "green"},
    {"name": "Damson Jug", "sku": "KT-58113", "price": 8.75, "colour": "plum"},
]


def each(template, frame="{}", media="html", items=ITEMS):
    body = "".join(template.format(**item | {"price": f"{item['price']:.2f}"}) for item in items)
    return page(frame.format(body), media)


def others(row):
    return [{"name": f"Vase {row}{at}", "sku": f"VS-9{row}{at}", "price": 70 + row, "colour": "red"} for at in range(4)]


def across(key):
    return "".join(f"<td>{item[key]}</td>" for item in ITEMS)


CARD = '<div class="card"><h3><a href="/p/{sku}">{name}</a></h3><p class="s">{sku}</p><p class="p">${price}</p><i>{colour}</i></div>'
BARE = '<a href="/p/{sku}">{name}</a><p>{sku}</p><p>${price}</p><i>{colour}</i>'
CELLS = "<tr><td>{name}</td><td>{sku}</td><td>${price}</td><td>{colour}</td></tr>"
HEAD = "<table><tr><th>Name</th><th>SKU</th><th>Price</th><th>Colour</th></tr>{}</table>"
LAYOUTS = {
    "cards": each(CARD, "<h1>Shop</h1><main>{}</main>"),
    "bare cards": each("<div><div>{name}</div><div>{sku}</div><div>${price}</div><div>{colour}</div></div>"),
    "spans": each(
        "<li><span>{name}</span> <span>{sku}</span> <span>{price}</span> <span>{colour}</span></li>", "<ul>{}</ul>"
    ),
    "grid": page(
        each(CARD, '<div class="row">{}</div>', items=ITEMS[:2]).text
        + each(CARD, '<div class="row">{}</div>', items=ITEMS[2:]).text
    ),
    "cards in cells": page(
        "<table>"
        + "".join(each(f"<td>{BARE}</td>", "<tr>{}</tr>", items=row).text for row in (ITEMS[:3], ITEMS[3:]))
        + "</table>"
    ),
    "rows of cards with a break": page(
        "<br>".join(each(CARD, items=row).text for row in (ITEMS, *(others(row) for row in range(5))))
    ),
    "generated classes": page(
        "".join(
            CARD.replace("card", f"sc-ccb4494 {own}").format(**item)
            for item, own in zip(ITEMS, ("sc-5af", "", "sc-6d5", "sc-5af"), strict=True)
        )
    ),
    "closed slide": each(CARD, '<h1>Shop</h1><div style="display:none">{}</div>'),
    "price first": each("<article><b>${price}</b><h2>{name}</h2><p>{sku}</p><em>{colour}</em></article>"),
    "table": each(CELLS, HEAD),
    "table without a header": each(CELLS, "<table>{}</table>"),
    "row headers": each("<tr><th>{name}</th><td>{sku}</td><td>${price}</td><td>{colour}</td></tr>", HEAD),
    "columns": page("<table>" + "".join(f"<tr><th>{key}</th>{across(key)}</tr>" for key in ITEMS[0]) + "</table>"),
    "definitions": each("<dt>{name}</dt><dd>{sku}</dd><dd>${price}</dd><dd>{colour}</dd>", "<dl>{}</dl>"),
    "one definition": each("<dt>{name}</dt><dd>{sku}, {colour}, ${price}</dd>", "<dl>{}</dl>"),
    "a dl each": each(
        "<dl><dt>Name</dt><dd>{name}</dd><dt>SKU</dt><dd>{sku}</dd><dt>Price</dt><dd>${price}</dd><dt>Colour</dt><dd>{colour}</dd></dl>"
    ),
    "one long dl": each(
        "<dt>Name</dt><dd>{name}</dd><dt>SKU</dt><dd>{sku}</dd><dt>Price</dt><dd>${price}</dd><dt>Colour</dt><dd>{colour}</dd>",
        "<dl>{}</dl>",
    ),
    "sibling rows": each(
        '<tr class="t"><td>{name}</td></tr><tr><td><span>{sku}</span> <b>${price}</b> {colour}</td></tr><tr class="gap"></tr>',
        "<table>{}</table>",
    ),
    "spanning name rows": each(
        '<tr><td colspan="3">{name}</td></tr><tr><td>{sku}</td><td>${price}</td><td>{colour}</td></tr>',
        "<table>{}</table>",
    ),
    "rows in turns": each(
        "<tr><td>{name}</td><td>{colour}</td></tr><tr><td>{sku}</td><td>${price}</td></tr>", "<table>{}</table>"
    ),
    "classed rows": each(
        '<tr class="a"><td>{name}</td><td>{sku}</td></tr><tr class="b"><td>{colour}</td><td>${price}</td></tr>',
        "<table>{}</table>",
    ),
    "labelled rows": each(
        "<tr><td>Name</td><td>{name}</td></tr><tr><td>SKU</td><td>{sku}</td></tr><tr><td>Price</td><td>${price}</td></tr><tr><td>Colour</td><td>{colour}</td></tr>",
        "<table>{}</table>",
    ),
    "headings": each("<h2>{name}</h2><p>{sku}</p><p>Only ${price} in {colour}</p>", "<h1>Shop</h1><p>Hello</p>{}"),
    "flat divs": each(
        '<div class="n">{name}</div><div class="s">{sku}</div><div class="p">{price}</div><div class="c">{colour}</div>'
    ),
    "one line": each("<li>{name} ({sku}, {colour}) - ${price}</li>", "<ul>{}</ul>"),
    "paragraphs": each("<p>{name}, {sku}, comes in {colour} and costs ${price}.</p>"),
    "line breaks": each("<b>{name}</b><br>{sku}<br>${price}<br>{colour}<hr>"),
    "attributes": each('<div class="c" data-sku="{sku}" data-price="{price}"><h2>{name}</h2><p>{colour}</p></div>'),
    "json": page(json.dumps({"data": {"items": ITEMS}}), "json"),
    "nested json": page(
        json.dumps(
            [
                {"info": {"name": i["name"], "sku": i["sku"]}, "offer": {"price": i["price"]}, "colour": i["colour"]}
                for i in ITEMS
            ]
        ),
        "json",
    ),
    "json rows": page(json.dumps([list(item.values()) for item in ITEMS]), "json"),
    "json by id": page(json.dumps({f"p{at}": item for at, item in enumerate(ITEMS)}), "json"),
    "script": each(
        "{{name: '{name}', sku: '{sku}', price: {price}, colour: '{colour}'}},", "<script>var all = [{}];</script>"
    ),
    "xml": each(
        '<item sku="{sku}"><name>{name}</name><price>{price}</price><colour>{colour}</colour></item>',
        "<feed>{}</feed>",
        "xml",
    ),
    "markdown table": each(
        "| {name} | {sku} | ${price} | {colour} |\n", "| Name | SKU | Price | Colour |\n|-|-|-|-|\n{}", "markdown"
    ),
    "markdown list": each("- **{name}** ({sku}): ${price}, {colour}\n", media="markdown"),
    "markdown nested list": each("- {name}\n  - SKU: {sku}\n  - Price: ${price}\n  - {colour}\n", media="markdown"),
    "markdown sections": each("## {name}\n\n- SKU: {sku}\n- Price: ${price}\n\nIn {colour}.\n\n", media="markdown"),
    "text blocks": each("{name}\nSKU: {sku}\nPrice: ${price}\n{colour}\n\n", media="text"),
    "text lines": each("{name}  {sku}  {price}  {colour}\n", media="text"),
    "preformatted": each("{name:16}{sku:12}{price}  {colour}\n", "<pre>{}</pre>"),
    "markdown code": each("{name:16}{sku:12}{price}  {colour}\n", "```\n{}```", "markdown"),
    "json keyed by sku": page(json.dumps({i["sku"]: i | {"sku": None} for i in ITEMS}), "json"),
    "json columns": page(json.dumps({key: [item[key] for item in ITEMS] for key in ITEMS[0]}), "json"),
    "cards in json": page(json.dumps({"html": each(CARD).text, "next": 2}), "json"),
    "a script each": each("<script>add({{name: '{name}', sku: '{sku}', price: {price}, colour: '{colour}'}})</script>"),
    "json-ld in each card": each(
        '<div class="c"><h2>{name}</h2><i>{colour}</i><script type="application/ld+json">{{"name": "{name}", "sku": "{sku}", "offers": {{"price": {price}}}}}</script></div>'
    ),
    "custom elements": each('<x-item name="{name}" sku="{sku}" price="{price}" data-colour="{colour}"></x-item>'),
    "bound json": page(f"<x-list :items='{json.dumps(ITEMS)}'></x-list>"),
    "best sellers": each(CARD, '<h1>Our favourites</h1><div class="bestsellers">{}</div>'),
    "csv": each("{name},{sku},{price},{colour}\n", "name,sku,price,colour\n{}", "csv"),
}
layouts = pytest.mark.parametrize("listing", LAYOUTS.values(), ids=list(LAYOUTS))


@layouts
def test_true_records_are_supported(listing):
    assert faults(ITEMS, listing) == {}
    assert [faults(item, listing) for item in ITEMS] == [{}] * len(ITEMS)


@layouts
@pytest.mark.parametrize("key", ["price", "sku"])
def test_swapped_values_are_misattributed(listing, key):
    claim = [ITEMS[0], ITEMS[1] | {key: ITEMS[2][key]}, ITEMS[2] | {key: ITEMS[1][key]}, ITEMS[3]]
    assert faults(claim, listing) == {f"/1/{key}": "misattributed", f"/2/{key}": "misattributed"}


@layouts
@pytest.mark.parametrize("key", ["price", "sku"])
def test_a_claim_of_one_record_cannot_borrow_from_any_other(listing, key):
    for own in ITEMS:
        for other in (other for other in ITEMS if other is not own):
            assert faults(own | {key: other[key]}, listing) == {f"/{key}": "misattributed"}
            assert faults({"name": own["name"], key: other[key]}, listing) == {f"/{key}": "misattributed"}


@pytest.mark.parametrize("name", ["cards", "grid", "table", "sibling rows", "json", "markdown table"])
def test_a_misattributed_value_names_what_its_record_holds(name):
    field = verified(ITEMS[1] | {"price": 8.75}, LAYOUTS[name]).fields[2]
    assert "34.5" in field.nearest
    assert "8.75" in field.snippet[slice(*field.span)]


FLAT_MAP = page(json.dumps({item["name"]: item["price"] for item in ITEMS}), "json")
PROSE = each("{name} costs ${price}. ", "<p>{}</p>")


@pytest.mark.parametrize("listing", [LAYOUTS["cards"], LAYOUTS["table"], LAYOUTS["json"], FLAT_MAP, PROSE])
def test_the_keys_of_a_flat_claim_name_its_records(listing):
    prices = {item["name"]: item["price"] for item in ITEMS}
    assert faults(prices, listing) == {}
    swapped = prices | {"Alder Kettle": 34.5, "Birch Kettle": 19.99}
    assert faults(swapped, listing) == {"/Alder Kettle": "misattributed", "/Birch Kettle": "misattributed"}


def test_capitalised_field_names_are_supported_under_their_headers():
    table = "<table><tr><th>Calories</th><th>Fat</th></tr><tr><td>250</td><td>12</td></tr></table>"
    assert faults({"Calories": 250, "Fat": 12}, table) == {}


@pytest.mark.parametrize("heading", ["<h1>{name}</h1>", "<h1>Shop</h1><h2>{name}</h2>"])
@pytest.mark.parametrize("anchor", ["name", "sku"])
def test_one_record_cannot_borrow_from_another_page_of_the_same_template(heading, anchor):
    template = heading + "<p>SKU {sku}</p><p>${price}</p>"
    pages = [page(template.format(**item), url=f"https://shop.example/p/{at}") for at, item in enumerate(ITEMS)]
    assert faults({anchor: ITEMS[1][anchor], "price": 34.5}, *pages) == {}
    assert faults({anchor: ITEMS[1][anchor], "price": 8.75}, *pages) == {"/price": "misattributed"}


@pytest.mark.parametrize(
    "other",
    [
        "<p>Free shipping on orders over $34.50</p></main>",
        "<p>RRP: $34.50</p></main>",
        "<p>You save $34.50</p></main>",
        "<p>or 4 payments of $34.50</p></main>",
        '</main><aside><a href="/p/2">Birch Kettle</a> <b>$34.50</b></aside>',
    ],
)
def test_an_amount_that_is_not_the_price_is_misattributed(other):
    product = f"<main><h1>Alder Kettle</h1><p>$19.99</p>{other}"
    assert faults({"name": "Alder Kettle", "price": 19.99}, product) == {}
    assert faults({"name": "Alder Kettle", "price": 34.5}, product) == {"/price": "misattributed"}


def test_a_nameless_record_cannot_borrow_from_another_products_page():
    def product(item, layout):
        data = json.dumps({"@type": "Product", "sku": item["sku"], "offers": {"price": item["price"]}})
        body = f'<script type="application/ld+json">{data}</script><h1>{item["name"]}</h1>{layout.format(**item)}'
        return page(body, url=f"https://shop.example/{item['sku']}")

    pages = product(ITEMS[0], "<p>{sku}</p><p>${price}</p>"), product(ITEMS[1], "<i>{sku}</i><b>Now ${price}</b>")
    assert faults({"sku": "KT-20417", "price": 19.99}, *pages) == {}
    assert faults({"sku": "KT-20417", "price": 34.5}, *pages) == {"/price": "unsupported"}


def test_a_price_box_may_be_away_from_the_heading():
    product = '<main><h1>Tee</h1><p>Wrapping <b>$4.00</b></p></main><aside><b class="price">$10.00</b></aside>'
    assert faults({"name": "Tee", "price": 10}, product) == {}


def test_an_empty_basket_is_not_the_price():
    product = '<p class="price">$0.00</p><h1>Tee</h1><p class="price">$10.00</p>'
    assert faults({"name": "Tee", "price": 0}, product) == {"/price": "misattributed"}


def test_a_sku_that_is_only_in_an_address_counts_if_that_is_the_pages_own():
    product, claim = '<h1>Tee</h1><img src="/i/88213.jpg">', {"name": "Tee", "sku": "88213"}
    assert faults(claim, page(product, url="https://shop.example/p/88213")) == {}
    assert faults(claim, page(product, url="https://shop.example/p/tee")) == {"/sku": "unsupported"}


def test_a_name_is_not_taken_for_a_longer_name():
    listing = each(CARD, items=[ITEMS[0], ITEMS[1] | {"name": "Alder Kettle Pro"}])
    assert faults({"name": "Alder Kettle", "price": 34.5}, listing) == {"/price": "misattributed"}


def test_a_heading_and_a_spanning_cell_belong_to_every_record_under_them():
    rows = '<tr><td rowspan="2">2019</td><td>Ada</td><td>7</td></tr><tr><td>Bo</td><td>9</td></tr><tr><td>2020</td><td>Cy</td><td>4</td></tr>'
    table = f"<h2>Sprints</h2><table><tr><th>Year</th><th>Name</th><th>Wins</th></tr>{rows}</table>"
    assert faults([{"name": "Bo", "year": 2019, "wins": 9, "event": "Sprints"}], table) == {}
    assert faults([{"name": "Bo", "year": 2020, "wins": 9}], table) == {"/0/year": "misattributed"}


def test_two_rows_of_one_name_are_not_mixed():
    rows = [ITEMS[0], ITEMS[1] | {"name": "Alder Kettle"}, ITEMS[2]]
    assert faults(rows, each(CELLS, HEAD, items=rows)) == {}
    assert faults(rows[0] | {"price": 34.5}, each(CELLS, HEAD, items=rows)) == {"/price": "misattributed"}


def detail(at, heading=True):
    item = ITEMS[at]
    title = f"<h1>{item['name']}</h1>" if heading else ""
    rows = f"<tr><th>SKU</th><td>{item['sku']}</td></tr><tr><th>Colour</th><td>{item['colour']}</td></tr>"
    return page(f"{title}<table>{rows}</table>", url=f"https://shop.example/p/{at}")


INDEX = page(
    "".join(f'<li><a href="/p/{at}">{item["name"]}</a> <b>${item["price"]}</b></li>' for at, item in enumerate(ITEMS))
)


@pytest.mark.parametrize("heading", [True, False])
@pytest.mark.parametrize("order", [1, -1])
def test_a_record_may_be_spread_over_a_list_and_its_detail_page(heading, order):
    pages = [INDEX, *(detail(at, heading) for at in range(4))][::order]
    assert faults(ITEMS, *pages) == {}
    assert faults(ITEMS[2], *pages) == {}
    moved = ITEMS[0] | {"sku": ITEMS[1]["sku"]}
    verdict = "misattributed" if heading else "unsupported"
    assert faults(moved, *pages) == {"/sku": verdict}
    assert faults([moved, ITEMS[1] | {"sku": ITEMS[0]["sku"]}], *pages) == {"/0/sku": verdict, "/1/sku": verdict}
    assert faults(ITEMS[0] | {"price": 34.5}, *pages) == {"/price": "misattributed"}


def test_detail_pages_alone_tell_their_records_apart():
    claim = {"name": "Alder Kettle", "sku": ITEMS[1]["sku"]}
    assert faults(claim, detail(0), detail(1)) == {"/sku": "misattributed"}


def test_an_api_response_joins_a_record_by_its_id():
    listing = page(json.dumps([{"id": 1, "name": "Alder"}, {"id": 2, "name": "Birch"}]), "json")
    stocks = [page(json.dumps({"id": at, "stock": 70 + at}), "json", f"https://shop.example/s/{at}") for at in (1, 2)]
    assert faults({"id": 1, "name": "Alder", "stock": 71}, listing, *stocks) == {}
    assert faults({"id": 1, "name": "Alder", "stock": 72}, listing, *stocks) == {"/stock": "misattributed"}


def test_unrelated_facts_from_several_pages_are_not_one_record():
    home = page("<h1>Harbour Kitchen</h1><p>Since 1987</p>", url="https://shop.example/")
    contact = page("<h1>Contact</h1><p>Call 555 0134 221</p>", url="https://shop.example/contact")
    assert faults({"name": "Harbour Kitchen", "founded": 1987, "phone": "555 0134 221"}, home, contact) == {}


PRODUCT = '<h1>Elm Tray</h1><p class="price">$14.00</p><p>Free delivery over $60.00</p>'


@pytest.mark.parametrize(
    "frame",
    ['<section class="related-products">{}</section>', "<h2>You may also like</h2><div>{}</div>", "<div>{}</div>"],
)
def test_a_value_among_related_items_is_misattributed(frame):
    product = PRODUCT + each(CARD, frame).text
    assert faults({"name": "Elm Tray", "price": 14}, product) == {}
    assert list(faults({"name": "Elm Tray", "price": 34.5}, product)) == ["/price"]
    assert list(faults({"price": 34.5}, product)) == ["/price"]


def test_a_value_that_contradicts_the_structured_data_names_the_price():
    data = {"@type": "Product", "name": "Elm Tray", "offers": {"price": "14.00"}}
    product = f'<script type="application/ld+json">{json.dumps(data)}</script>{PRODUCT}'
    field = verified({"name": "Elm Tray", "price": 60}, product).fields[1]
    assert (field.verdict, field.nearest) == ("misattributed", "$14.00")
    assert faults({"name": "Elm Tray", "price": 14, "free_delivery_from": 60}, product) == {}


def test_a_struck_out_price_is_only_the_old_price():
    product = "<h1>Elm Tray</h1><del>$20.00</del> <b>$14.00</b>"
    assert faults({"name": "Elm Tray", "price": 20}, product) == {"/price": "misattributed"}
    assert faults({"name": "Elm Tray", "price": 14, "old_price": 20}, product) == {}


def test_a_value_from_another_page_of_the_list_is_misattributed():
    first, second = each(CARD, items=ITEMS[:2]), each(CARD, items=ITEMS[2:])
    assert faults(ITEMS[0] | {"price": 8.75}, first, second) == {"/price": "misattributed"}


def test_a_value_from_the_wrong_column_of_its_row_is_misattributed():
    table = "<table><caption>Medals</caption><tr><th>Name</th><th>Gold</th><th>Silver</th></tr><tr><td>Ada</td><td>7</td><td>3</td></tr><tr><td>Bo</td><td>1</td><td>2</td></tr></table>"
    assert faults({"name": "Ada", "gold": 3, "silver": 7}, table) == {
        "/gold": "misattributed",
        "/silver": "misattributed",
    }


def test_a_variant_cannot_take_the_price_of_another():
    product = "<h1>Tee</h1><table><tr><th>SKU</th><th>Price</th></tr><tr><td>T-S-01</td><td>$10</td></tr><tr><td>T-L-01</td><td>$12</td></tr></table>"
    assert faults({"name": "Tee", "sku": "T-S-01", "price": 12}, product) == {"/price": "misattributed"}


def test_the_order_of_the_claim_shows_which_value_moved():
    claim = [{key: item[key] for key in ("name", "sku", "price")} for item in ITEMS]
    claim[1]["name"], claim[2]["name"] = claim[2]["name"], claim[1]["name"]
    assert faults(claim, LAYOUTS["table"]) == {"/1/name": "misattributed", "/2/name": "misattributed"}


def test_a_mention_outside_the_list_does_not_excuse_a_moved_value():
    prose = "<p><a>Alder Kettle</a> is not <a>plum</a>.</p><p><a>Jugs</a> are <a>nice</a>.</p>"
    claim = [ITEMS[0] | {"colour": "plum"}, *ITEMS[1:]]
    assert faults(claim, prose + LAYOUTS["table"].text) == {"/0/colour": "misattributed"}


def test_a_key_that_is_a_name_places_its_record():
    claim = {"Alder Kettle": {"price": 34.5}, "Cedar Teapot": {"price": 52.25}}
    assert faults(claim, LAYOUTS["cards"]) == {"/Alder Kettle/price": "misattributed"}


@pytest.mark.parametrize("frame", ["{}", "<section>{}</section>"])
def test_the_sections_of_one_page_are_not_records(frame):
    sections = ["<h2>Red Mug</h2><p>$5.00</p>", "<h2>Specs</h2><p>Weighs 300 g</p>", "<h2>Reviews</h2><p>Nice</p>"]
    assert faults({"name": "Red Mug", "price": 5, "weight": "300 g"}, "".join(map(frame.format, sections))) == {}


def test_the_paragraph_before_a_table_does_not_own_its_rows():
    prose = "<p>See <a>Jugs</a> first.</p><p>We like <a>Alder Kettle</a> best.</p>"
    assert faults(ITEMS[0] | {"price": 8.75}, prose + LAYOUTS["table"].text) == {"/price": "misattributed"}


def test_the_words_in_a_records_own_picture_are_its_own():
    cards = "".join(
        f'<div class="card"><img src="/{n}.svg"><h2>{n} Kettle</h2><p>$2{len(n)}.50</p></div>' for n in ("Elm", "Alder")
    )
    svg = '<svg xmlns="http://www.w3.org/2000/svg"><path d="M18.25 3"/><text>Now $19.75</text></svg>'
    pages = page(cards), *documents_of(svg, "https://shop.example/Elm.svg", "image/svg+xml")
    claim = [{"name": "Elm Kettle", "price": 19.75}, {"name": "Alder Kettle", "price": 19.75}]
    assert list(faults(claim, *pages)) == ["/1/price"]
    assert faults([claim[0] | {"price": 18.25}], *pages) == {"/0/price": "unsupported"}


def test_prose_goes_on_about_a_record_until_it_names_another():
    text = (
        "<h1>New cars</h1><p>The Alder Wagon was shown first.</p><p>It will go 300 miles on a charge.</p>"
        "<p>Then came the Birch Coupe, in red.</p><p>Its maker promises about 240 miles, and more later.</p>"
    )
    cars = [{"name": "Alder Wagon", "range_miles": 300}, {"name": "Birch Coupe", "range_miles": 240}]
    assert faults(cars, text) == {}
    assert faults([cars[0] | {"range_miles": 240}, cars[1]], text) == {"/0/range_miles": "misattributed"}


def test_each_string_of_a_list_in_metadata_may_be_a_record():
    lines = ["200 ml red wine", "400 ml beef stock", "80 g sugar"]
    data = json.dumps({"@graph": [{"@type": "Person", "name": "Em"}, {"@type": "Recipe", "recipeIngredient": lines}]})
    text = f'<script type="application/ld+json">{data}</script><h1>Stew</h1><ul><li>{"<li>".join(lines)}</ul>'
    claim = [{"item": "red wine", "amount": "400 ml"}, {"item": "beef stock", "amount": "400 ml"}]
    assert faults(claim, text) == {"/0/amount": "misattributed"}


@pytest.mark.parametrize(
    "layout",
    [
        "*   {0}\n    ------\n    \n    ${1}\n",
        "{0}\n${1}\n",
        "{0}\nLoose leaf tea\n\n${1}\nAdd to cart\n\n",
        "Name: {0}\nPrice: ${1}\n\n",
        "1. {0}\n   Price: ${1}\n",
        "- {0}: ${1}\n",
        "${1}\n{0}\n\n",
    ],
)
def test_records_in_plain_text(layout):
    teas = {"Assam Gold": 11.25, "Nilgiri Frost": 14.25, "Keemun Red": 17.25}
    body = "Our teas\n\n" + "".join(layout.format(*tea) for tea in teas.items())
    (text,) = documents_of(body, "https://shop.example/teas", "text/plain")
    claim = [{"name": name, "price": price} for name, price in teas.items()]
    assert faults(claim, text) == {}
    assert faults([claim[0] | {"price": 14.25}, *claim[1:]], text) == {"/0/price": "misattributed"}


def test_records_that_a_script_draws_are_judged_by_its_data():
    homes = [
        {"title": "Larkmoor Cottage", "price": 685000, "wasPrice": 699000, "daysListed": 5, "available": True},
        {"title": "Fennel House", "price": 412000, "wasPrice": 430000, "daysListed": 9, "available": False},
    ]
    shell = f'<div id="app"></div><script type="application/json">{json.dumps({"homes": homes})}</script>'
    claim = [
        {"name": h["title"], "price": h["price"], "age": h["daysListed"], "in_stock": h["available"]} for h in homes
    ]
    assert faults(claim, shell) == {}
    wrong = [claim[0] | {"price": 699000}, claim[1] | {"in_stock": True}]
    assert faults(wrong, shell) == {"/0/price": "misattributed", "/1/in_stock": "unsupported"}


def test_a_reply_may_be_the_next_row():
    posts = [
        {"user": user, "text": text, "points": points}
        for user, text, points in (
            ("dunlin", "Does it lock?", 41),
            ("marlowe", "Only on writes.", 27),
            ("pipit", "Nice work.", 13),
        )
    ]
    rows = each(
        '<div class="post"><a href="/u">{user}</a><i>{points} points</i><p>{text}</p></div>',
        items=[post | {"price": 0} for post in posts],
    )
    assert faults([posts[0] | {"replies": [posts[1]]}, posts[2]], rows) == {}


def test_a_column_may_span_the_cells_of_its_signs():
    rows = (
        '<tr><td></td><td colspan="6">Year ended</td></tr><tr><td></td><td colspan="3">2031</td><td colspan="3">2030</td></tr>'
        "<tr><td>Sales</td><td>$</td><td>48,215</td><td></td><td>$</td><td>44,902</td><td></td></tr>"
        "<tr><td>Other</td><td></td><td>(312</td><td>)</td><td></td><td>(1,045</td><td>)</td></tr>"
    )
    claim = [{"year": 2031, "sales": 48215, "other": -312}, {"year": 2030, "sales": 44902, "other": -1045}]
    assert faults(claim, f"<table>{rows}</table>") == {}
    assert set(faults([claim[0] | {"sales": 44902}, claim[1]], f"<table>{rows}</table>")) == {"/0/sales"}


def test_a_higher_heading_belongs_to_the_records_below_it():
    talks = [("Testing SQL", 17), ("Small Data", 17), ("Postmortems", 18), ("Cold Storage", 18)]
    parts = (
        f"{f'## {day} September 2031' * (at % 2 == 0)}\n\n### {title}\n\nRoom {at}\n\n"
        for at, (title, day) in enumerate(talks)
    )
    agenda = page("# Agenda\n\n" + "".join(parts), "markdown")
    claim = [{"title": title, "date": f"2031-09-{day}"} for title, day in talks]
    assert faults(claim, agenda) == {}
    assert set(faults([claim[0], claim[1] | {"date": "2031-09-18"}, *claim[2:]], agenda)) == {"/1/date"}


def test_the_paragraphs_of_a_page_about_one_company_are_not_records():
    lines = (
        "Weid GmbH<br>Am Garten 14a<br>07745 Jena",
        "Tel: 03641 558200<br>Fax: 03641 558201",
        "Register: HRB 508231<br>VAT: DE 287441903",
    )
    claim = {
        "company_name": "Weid GmbH",
        "street": "Am Garten 14a",
        "phone": "03641 558200",
        "register": "HRB 508231",
        "vat": "DE 287441903",
    }
    assert faults(claim, "<h1>Impressum</h1>" + "".join(f"<p>{line}</p>" for line in lines)) == {}


def test_the_two_teams_of_a_match_are_one_record():
    games = [
        {"home": home, "away": away, "crowd": crowd}
        for home, away, crowd in (("Ashby", "Kelder", 1385), ("Kelder", "Marlow", 2210), ("Marlow", "Ashby", 964))
    ]
    row = '<li><span class="team home">{home}</span> <span>v</span> <span class="team away">{away}</span> <i>{crowd}</i></li>'
    results = f"<ul>{''.join(row.format(**game) for game in games)}</ul>"
    assert faults(games, results) == {}
    assert not verified([games[0] | {"crowd": 2210}, *games[1:]], results).ok


def test_a_range_is_found_in_the_data_that_a_script_draws():
    jobs = [
        {"title": "Calibration Lead", "hours": "20 to 30 hours"},
        {"title": "Night Porter", "hours": "5 to 8 hours"},
    ]
    shell = f'<div id="app"></div><script type="application/json">{json.dumps({"jobs": jobs})}</script>'
    claims = ([jobs[0] | {"hours": hours}, jobs[1]] for hours in ("20-30 h", "20-35 h"))
    assert [verified(claim, shell).ok for claim in claims] == [True, False]
