# ruff: noqa: E501
"""Whether a value is its field's value: labels, roles, normalised values, booleans, nulls and rewording."""

import json

import pytest

from tests.support.judging import faults, page, verified

NAME = {"name": "Elm Tray"}


def product(body, data=None):
    script = (
        f'<script type="application/ld+json">{json.dumps({"@type": "Product", **NAME, **data})}</script>'
        if data
        else ""
    )
    return f'<html lang="en"><title>Elm Tray</title>{script}<main><h1>Elm Tray</h1>{body}</main>'


def as_card(body):
    other = '<div class="card"><h2>Oak Bowl</h2><p class="x">$7.25</p></div>'
    return f'<h1>Shop</h1><div class="card"><h2>Elm Tray</h2>{body}</div>{other}'


def field_of(key, value, *pages):
    return verified(NAME | {key: value}, *pages).fields[1]


OTHER_AMOUNTS = {
    "<p><del>$59</del> $39</p>": "is the former price",
    '<p><span style="text-decoration: line-through">$59</span> $39</p>': "is the former price",
    '<style>.x1 {text-decoration: line-through}</style><p><span class="x1">$59</span> $39</p>': "is the former price",
    "<p>Was $59</p><p>Now $39</p>": "is the former price",
    "<p>UVP: 59,00 €</p><p>39,00 €</p>": "is the former price",
    '<p><span class="price-old">$59</span><span class="price">$39</span></p>': "is the former price",
    "<p>$59 $39</p>": "is another amount on the page",
    "<p>$39</p><p>Shipping: $59</p>": "is the cost of shipping",
    "<p>39 zł</p><p>Dostawa: 59 zł</p>": "is the cost of shipping",
    "<p>$39</p><p>Free shipping on orders over $59</p>": "is the least amount for an offer",
    "<p>$39</p><p>You save $59</p>": "is the saving",
    "<p>$39</p><p>($59/kg)</p>": "is the price per unit",
    "<p>$39</p><p>or 3 x $59</p>": "is an instalment",
    '<p>$39</p><p style="display:none">$59</p>': "is hidden from readers",
    "<label><input type=radio name=s> L $59</label><label><input type=radio name=s checked> S $39</label>": "is hidden from readers",
    "<p>$39</p><p hidden>$59</p>": "is hidden from readers",
    '<style>.k {display:none}</style><p>$39</p><p class="k">$59</p>': "is hidden from readers",
    "<select><option>Large $59</option><option selected>Small $39</option></select>": "is hidden from readers",
}


@pytest.mark.parametrize(("body", "cause"), OTHER_AMOUNTS.items())
@pytest.mark.parametrize("key", ["price", "sellingPrice"])
@pytest.mark.parametrize("in_a_list", [False, True])
def test_an_amount_with_another_role_is_not_the_price(body, cause, key, in_a_list):
    def judged(price):
        if in_a_list:
            return verified([NAME | {key: price}, {"name": "Oak Bowl", key: 7.25}], as_card(body)).fields[1]
        return field_of(key, price, product(body))

    assert judged(39).verdict == "supported"
    wrong = judged(59)
    assert (wrong.verdict, wrong.cause) == ("misattributed", cause)
    assert "39" in wrong.nearest


def test_each_price_is_right_under_its_own_key():
    sale = product("<p><del>$59</del> $39</p><p>Shipping: $4.95</p>")
    assert faults(NAME | {"price": 39, "list_price": 59, "shipping": 4.95}, sale) == {}
    assert faults(NAME | {"price": 59, "sale_price": 39}, sale) == {}
    assert set(faults(NAME | {"price": 59, "list_price": 39}, sale)) == {"/price", "/list_price"}
    assert faults(NAME | {"price": 39}, product("<p>Regular price $39</p>")) == {}
    assert faults(NAME | {"price": 9}, product("<p>$9/month</p>")) == {}


def test_what_a_reader_sees_wins_over_metadata():
    stale = product("<p>$39</p>", {"offers": {"price": "59.00"}})
    assert [field_of("price", price, stale).verdict for price in (39, 59)] == ["supported", "misattributed"]
    assert field_of("price", 59, product("<p>Loading</p>", {"offers": {"price": "59.00"}})).verdict == "supported"
    gone = product("<p>Out of stock</p>", {"offers": {"availability": "https://schema.org/InStock"}})
    assert [field_of("in_stock", is_so, gone).verdict for is_so in (False, True)] == ["supported", "unsupported"]


def test_two_prices_under_one_label_are_unclear_and_fail():
    result = verified(NAME | {"price": 41}, product("<p>Price: $39</p><p>Price: $41</p>"))
    assert (result.fields[1].verdict, result.ok) == ("unclear", False)


def test_a_number_inside_a_word_supports_nothing():
    assert (
        field_of("price", 18, "<header>18App</header>" + product("<p><s>18,00 €</s> 12,00 €</p>")).cause
        == "is the former price"
    )


SIZES = [
    "<p>Width 40 cm, Height 75 cm</p>",
    "<ul><li>Width: 40 cm</li><li>Height: 75 cm</li></ul>",
    "<dl><dt>Breite</dt><dd>40 cm</dd><dt>Höhe</dt><dd>75 cm</dd></dl>",
    "<table><tr><th>Largeur (cm)</th><td>40</td></tr><tr><th>Hauteur (cm)</th><td>75</td></tr></table>",
    "<table><tr><th>Width</th><th>Height</th></tr><tr><td>400 mm</td><td>750 mm</td></tr></table>",
    "<div><div>40 cm</div><div>Width</div></div><div><div>75 cm</div><div>Height</div></div>",
    "<p>40 cm wide, 75 cm tall</p>",
]


@pytest.mark.parametrize("body", SIZES)
def test_a_value_under_another_label_is_misattributed(body):
    assert faults(NAME | {"width_cm": 40, "height_cm": 75}, product(body)) == {}
    swapped = verified(NAME | {"width_cm": 75, "height_cm": 40}, product(body)).fields[1:]
    assert [(field.verdict, field.nearest[:2]) for field in swapped] == [
        ("misattributed", "40"),
        ("misattributed", "75"),
    ]


def test_a_key_of_data_is_a_label():
    data = page('{"staff": 8653, "revenue": 718931}', "json")
    assert faults({"staff": 718931}, data) == {"/staff": "misattributed"}
    assert faults({"staff": 8653, "turnover": 718931}, data) == {}


def test_the_key_above_tells_like_keys_apart():
    data = page('{"departure": {"gate": "D7"}, "arrival": {"gate": "A12"}}', "json")
    assert faults({"departure_gate": "D7", "arrival": {"gate": "A12"}}, data) == {}
    assert set(faults({"departure_gate": "A12", "arrival": {"gate": "D7"}}, data)) == {
        "/departure_gate",
        "/arrival/gate",
    }


@pytest.mark.parametrize("other", ["<p>Updated: 14 May 2025</p>", "<script>build = {date: '2025-05-14'}</script>"])
def test_the_date_in_the_byline_is_the_date_of_publication(other):
    article = product(f"<p>12 May 2025</p>{other}")
    assert [field_of("published", day, article).verdict for day in ("2025-05-12", "2025-05-14")] == [
        "supported",
        "misattributed",
    ]


def test_a_category_in_english_cannot_be_checked_on_a_page_in_another_language():
    assert field_of("fuel", "petrol", '<html lang="it"><h1>Elm Tray</h1><p>Benzina</p>').verdict == "skipped"
    assert field_of("fuel", "petrol", product("<p>Diesel</p>")).verdict == "unsupported"


def test_a_label_that_is_not_known_is_no_evidence():
    assert faults(NAME | {"weight_kg": 3}, product("<p>Þyngd: 3 kg</p><p>Burðargeta: 9 kg</p>")) == {}


@pytest.mark.parametrize(
    ("key", "right", "wrong", "body"),
    [
        ("total_minutes", 75, 115, "Total: 1 hr 15 min"),
        ("total_time", 75, 115, "Total time: 1 hr 15 min"),
        ("prepTime", "PT45M", "PT54M", "Prep 45 minutes"),
        ("prep_minutes", 75, 60, "Prep <span>1<span> hour</span></span> <span>hr</span> <span>15</span> mins"),
        ("weight_g", 1500, 1.5, "Gewicht: 1,5 kg"),
        ("weight_kg", 0.45, 0.55, "Weight: 1 lb"),
        ("amount", 0.5, 0.25, "½ cup"),
        ("servings", 4, 6, "4 servings"),
        ("yield", "4 servings", "6 servings", "Serves 4"),
        ("currency", "EUR", "USD", "14,00 €"),
        ("in_stock", True, False, "Auf Lager"),
        ("soldOut", True, False, "Out of stock"),
        ("availability", "InStock", "OutOfStock", "Auf Lager"),
        ("published", "2024-03-05T14:30:00", "2024-05-03T14:30:00", "5 March 2024 at 2:30 pm"),
        ("opens", "19:30", "07:30", "Doors open 7:30 pm"),
        ("warranty_months", 24, 12, "2 year guarantee"),
        ("starts", "2025-10-17T20:30", "2025-10-17T21:30", "17 October 2025<br>Doors 7:00 PM / Show 8:30 PM"),
        ("check_in", "14:00", "15:00", "Check-in from 14h"),
        ("phone", "+49 7161 55020", "+49 7161 550219", "Tel. 07161 / 55 02-0<br>Fax 07161 / 55 02-19"),
        ("price", 0, 5, "Free"),
        ("url", "https://shop.example/?p=7", "https://shop.example/?p=8", '<a href="/?p=7">More</a>'),
        ("salary_max", 54500, 46000, "Salary: $46,000 - $54,500"),
        ("version", "2.8.4", "2.8.5", "v2.8.4"),
        ("area_m2", 71.5, 7.15, "71.5 m<sup>2</sup>"),
        ("assets_millions", 412.5, 41.25, "€412.5M"),
        ("loss", -8215000, -821500, "In thousands of dollars</p><p>(8,215)"),
        ("salary_min", 34000, 39000, "$34k - $39k"),
        ("hours_per_week", 38.5, 35, "38.5 hours a week"),
        ("language", "en", "de", "Made of elm"),
        ("country", "DE", "FR", "Country: Germany"),
        ("dishwasher_safe", False, True, "Dishwasher safe: No"),
        ("tags", "wood, kitchen", "wood, garden", "<a>Wood</a> <a>Kitchen</a>"),
        ("author", "Ada Byron", "Ada Lovelace", "Byron, Ada"),
    ],
)
def test_a_normalised_value_is_supported_and_its_wrong_twin_is_not(key, right, wrong, body):
    shown = product(f"<p>{body}</p>")
    found = field_of(key, right, shown)
    assert found.verdict == "supported"
    assert found.match in ("exact", "normalised", "converted")
    assert field_of(key, wrong, shown).is_fault


def test_an_ingredient_may_be_split_into_its_parts():
    recipe = product(
        "<ul><li>2 cloves garlic, crushed</li><li>1½ tablespoons olive oil</li><li>One onion</li><li>Salt</li></ul>"
    )
    parts = [(2, "clove", "garlic"), (1.5, "tbsp", "olive oil"), (1, None, "onion"), (None, None, "salt")]
    claim = [dict(zip(("quantity", "unit", "item"), part, strict=True)) for part in parts]
    assert verified(NAME | {"ingredients": claim}, recipe).ok
    claim[0]["quantity"] = 1.5
    assert faults(NAME | {"ingredients": claim}, recipe)["/ingredients/0/quantity"] == "misattributed"


def test_a_boolean_on_which_the_page_is_silent_is_skipped():
    assert faults(NAME | {"in_stock": True, "organic": False}, product("<p>$5</p>")) == {
        "/in_stock": "skipped",
        "/organic": "skipped",
    }


@pytest.mark.parametrize(
    ("key", "body", "nearest"),
    [
        ("sku", "<p>SKU: KT-204</p>", "KT-204"),
        ("price", "<p>$39</p>", "$39"),
        ("list_price", "<del>$59</del> $39", "$59"),
        ("finish", "<dl><dt>Finish</dt><dd>Oiled</dd></dl>", "Oiled"),
    ],
)
@pytest.mark.parametrize("empty", [None, "", "N/A"])
def test_an_empty_field_whose_value_is_shown_is_missed(key, body, nearest, empty):
    result = verified(NAME | {key: empty}, product(body))
    assert (result.fields[1].verdict, result.fields[1].nearest, result.ok) == ("missed", nearest, False)


@pytest.mark.parametrize(
    ("key", "body"),
    [
        ("sku", "<p>SKU: n/a</p>"),
        ("sku", "<p>SKU:</p><p>Colour: red</p>"),
        ("sale_price", "<p>$39</p>"),
        ("list_price", "<p>$39</p>"),
        ("email", "<form><label>Email</label><input><button>Send</button></form>"),
    ],
)
def test_an_empty_field_that_the_page_lacks_abstains(key, body):
    assert field_of(key, None, product(body)).verdict == "abstained"


@pytest.mark.parametrize("claim", [[], {"items": []}, {"query": "zebra", "count": 0, "items": []}])
def test_an_empty_answer_passes_only_where_a_page_says_that_there_are_no_results(claim):
    assert verified(claim, "<h1>Search: zebra</h1><p>No results found.</p>").ok
    assert not verified({"items": []}, "<h1>Search</h1><p>10 results</p><p>Elm Tray</p>").ok


ABOUT = product(
    "<p>This tray is carved in Devon from a single piece of elm, and carries 12 cups without bending at all.</p>"
)


@pytest.mark.parametrize(
    ("key", "text", "verdict"),
    [
        ("description", "An elm tray made in Devon that has room for 12 cups.", "supported"),
        ("description", "An elm tray made in Devon that has room for 20 cups.", "unsupported"),
        ("description", "A single piece of elm, carved in Sweden.", "unsupported"),
        ("summary", "A sturdy wooden tray.", "skipped"),
        ("feature", "Carries 12 cups, and is carved from a single piece of elm", "supported"),
        ("quote", "This tray is carved in Devon from a single piece of oak", "unsupported"),
        ("feature", "Folds flat for storage and comes with a matching cover", "unsupported"),
    ],
)
def test_reworded_text_is_judged_by_its_facts(key, text, verdict):
    assert field_of(key.replace("quote", "line"), text, ABOUT).verdict == verdict


def test_values_that_follow_from_the_claim_are_not_called_invented():
    recipe = product("<p>Prep: 10 min</p><p>Cook: 25 min</p>")
    claim = NAME | {"prep_minutes": 10, "cook_minutes": 25, "total_minutes": 35, "scraped_at": "2031-01-02"}
    assert faults(claim, recipe) == {"/total_minutes": "skipped", "/scraped_at": "skipped"}
    assert faults(claim | {"total_minutes": 45}, recipe)["/total_minutes"] == "unsupported"


def test_an_article_may_be_called_access_denied():
    text = "".join(
        f"<p>Paragraph {number} tells how the archive closed its reading room to the public.</p>" for number in range(8)
    )
    article = f"<title>Access Denied</title><h1>Access Denied</h1><p>By Ada Byron</p><p>5 March 2024</p>{text}"
    assert faults({"title": "Access Denied", "author": "Ada Byron", "date": "2024-03-05"}, article) == {}


def test_a_second_hand_page_marks_its_verdicts():
    assert field_of("price", 39, page(product("<p>$39</p>"), second_hand=True)).second_hand
    assert not field_of("price", 39, page(product("<p>$39</p>"), second_hand=True), product("<p>$39</p>")).second_hand


ANOTHER_FIELDS = [
    ("<figcaption>The harbour. Photo: Joel Berg</figcaption><p>By Elsa Ny</p>", "author", "Elsa Ny", "Joel Berg"),
    ("<p>By Elsa Ny</p><h2>Why the coach Joel Berg left the club after a single season</h2>", "author", "Elsa Ny", "Joel Berg"),
    ("<table><tr><th>Dial colour<td>Grey<tr><th>Case colour<td>Blue</table>", "dial_colour", "Grey", "Blue"),
    ("<table><tr><th>Sugars<td>20 g<tr><th>Added sugars<td>11 g</table>", "sugar_g", 20, 11),
    ("<table><tr><th><th>2025<th>2024<tr><th>Revenue<td>146.3<td>131.8<tr><th>Profit<td>9.1<td>7.2</table>", "revenue_2025", 146.3, 131.8),
    ("<div><p>Weight:</p><p>approx. 8.3 kg</p></div><div><p>Load:</p><p>up to 10 kg</p></div>", "weight_kg", 8.3, 10),
    ("<select><option>128 GB<option selected>256 GB</select>", "storage", "256 GB", "128 GB"),
    ('<p><button aria-checked="false">Black</button><button aria-checked="true">Moss</button></p>', "colour", "Moss", "Black"),
    ("<p>$279</p><p>Lowest price in the last 30 days: $309</p>", "price", 279, 309),
    ("<p>1 kg = 21,96 €</p><p>5,49 €</p>", "price", 5.49, 21.96),
    ("<p><label><input type=checkbox> Two years of cover for $8.49</label></p><p>$64.95</p>", "price", 64.95, 8.49),
    ("<p><label><input type=radio name=m> Repeat</label> $49.30</p><p><label><input type=radio name=m checked> Once</label> $58</p>", "price", 58, 49.3),
    ("<p>£16.50</p><p>4 used from <b>£11.75</b></p>", "price", 16.5, 11.75),
    ("<p>Diesel $4.19</p><p>4.6 from our visitors</p>", "rating", 4.6, 4.19),
    ("<p><del>€17.99</del> €12.59</p>", "originalPrice", 17.99, None),
    ("<p>$200</p><p>Starting bid $150</p>", "price", 200, 150),
    ("<p>Free delivery when you spend <b>$45</b></p><p>$7.29</p>", "price", 7.29, 45),
    ("<p>$49</p><h2>Collection</h2><p>Free</p>", "price", 49, 0),
    ("<p>14,800円（税込16,280円）</p>", "price_incl_tax", 16280, 14800),
    ("<p>Excl. VAT: £100</p><p>Incl. VAT: £120</p>", "priceExclVat", 100, 120),
]  # fmt: skip


@pytest.mark.parametrize(("body", "key", "right", "wrong"), ANOTHER_FIELDS)
def test_a_value_that_the_page_gives_to_something_else_fails(body, key, right, wrong):
    assert field_of(key, right, product(body)).verdict == "supported"
    assert field_of(key, wrong, product(body)).is_fault


def test_a_labelled_value_in_a_related_card_is_not_the_pages_own():
    cards = "".join(
        f'<div class="job"><a href="/{n}">Job {n}</a><p>York</p><p>Salary: £3{n},000</p></div>' for n in (1, 2)
    )
    assert (
        field_of("salary", 31000, product(f"<p>We pay well.</p><h2>Similar jobs</h2>{cards}")).verdict
        == "misattributed"
    )


@pytest.mark.parametrize(
    ("body", "key", "value"),
    [
        ("<p>Rest: 1 h</p>", "rest_min", 60),
        ('<p>Leasing <b class="price">€48</b></p><p>Kauf <b class="price">€1,149</b></p>', "price", 1149),
        ("<p>Servings: 4</p><p>Calories: 451</p>", "caloriesPerServing", 451),
        ("<p>Serves 3 to 4</p>", "servings", "3-4"),
        ("<p>Bake for 20 to 25 mins.</p>", "bake_time", "20-25 minutes"),
        ("<ul><li>2 ½ cups coconut milk</ul>", "first_ingredient", "2.5 cups coconut milk"),
        ("<p>The house has been rebuilt twice, and has three bedrooms.</p>", "bedrooms", 3),
        ('<p class="recommended_load">Carga (kg) <b>100</b></p>', "max_load_kg", 100),
        ("<ul><li>Calories (1 serving)<li>63 kcal</ul>", "calories", 63),
        ("<p>£120</p><p>Excl. VAT: £100</p>", "price", 120),
    ],
)
def test_a_right_value_in_an_unusual_place_is_supported(body, key, value):
    assert field_of(key, value, product(body)).verdict == "supported"


def test_a_word_may_have_another_ending_in_an_inflected_language():
    text = '<html lang="ru"><h1>Диета</h1><p>Запрещена при беременности и кормлении грудью.</p>'
    claim = {"name": "Диета", "запреты": ["беременность", "кормление грудью", "гастрит"]}
    assert faults(claim, text) == {"/запреты/2": "unsupported"}


def test_the_parts_of_one_line_are_told_apart_by_their_inner_keys():
    text = product("<p>50% viscose, 27% nylon, 23% wool</p>")
    assert faults(NAME | {"composition": {"nylon": 27, "wool": 23}}, text) == {}
    assert len(faults(NAME | {"composition": {"nylon": 23, "wool": 27}}, text)) == 2


def test_a_related_items_currency_is_not_the_pages():
    text = product('<p>£19.00</p><div class="related"><a href="/b">Oak Bowl</a><p>EUR 22.20</p></div>')
    assert [field_of("currency", code, text).is_fault for code in ("GBP", "EUR")] == [False, True]


def test_a_currency_that_was_read_from_an_amount_does_not_excuse_leaving_it_out():
    claim = NAME | {"currency": "EUR", "price": 12.59, "old_price": None}
    assert faults(claim, product("<p><del>€17.99</del> €12.59</p>")) == {"/old_price": "missed"}


@pytest.mark.parametrize(
    ("body", "fields"),
    [
        ("<p><s>$60</s> (-35%)</p>", {"discount_percent": 35}),
        ('<p><span class="discount">$39</span> <span>$59 MSRP</span></p>', {"price": 39, "list_price": 59}),
        ("<p><span>748,00</span> <b>DKK 748,00</b> <i>DKK 935,00</i></p>", {"price": 748, "old_price": 935}),
        ("<p>Tel: +15035550122</p>", {"phone": "(503) 555-0122"}),
        ("<p>4.7 (8,912 ratings) 54,310 students</p>", {"rating_count": 8912, "students": 54310}),
        ("<p>Last updated 1/2025</p>", {"last_updated": "2025-01"}),
        (
            "<div><label><input type=radio name=b checked> Once $18.50</label><label><input type=radio name=b> Subscribe $16.65</label></div>",
            {"price": 18.5, "subscription_price": 16.65},
        ),
        ("<p><b>1,642</b> <abbr>sqft</abbr></p>", {"square_feet": 1642}),
        ("<p><span>$$$</span><span>Pearl District</span></p>", {"price_range": "$$$"}),
        ('<p>Views: <span title="18,422 views">18.4k</span></p>', {"views": 18422}),
        ("<p>Officer: PRYCE, Eleanor Mary</p>", {"officer": "Eleanor Mary Pryce"}),
        (
            '<a href="/out?url=https%3A%2F%2Felm.example%2Fshop&amp;s=1">Visit</a>',
            {"website": "https://elm.example/shop"},
        ),
        ('<a href="/itm/4417?hash=item42">More</a>', {"link": "https://shop.example/itm/4417"}),
        ('<a href="https://papers.example/abs/2405.17001v1">Paper</a>', {"paper_id": "2405.17001"}),
        ("<p><span>Grabska 11</span>, <span>32-005</span></p>", {"street": "Grabska 11", "postcode": "32-005"}),
        ('<select><option>Plain<option>Oiled +$35.00</select><p class="regular-price">$99.00</p>', {"price": 99}),
        ('<a href="?mode=form&amp;id=c6a0">Details</a>', {"details": "?mode=form&id=c6a0"}),
        ("<p>Lowest price in 30 days: $97.95</p>", {"lowest_price_30_days": 97.95}),
        ("<span>A star rating of 4.4 out of 5.</span><span>61 ratings</span>", {"ratings": 61}),
        ("<p>Released 2023.09, on show Fr, 03.10.</p>", {"released": "2023-09", "shown": "2031-10-03"}),
        ("<p>1 e 1/2 xícara</p><p>80 dkg</p>", {"cups": 1.5, "weight_g": 800}),
        ("<p>Posted Mars 13, 2031</p>", {"posted": "2031-03-13"}),
        ("<p>Delivery time: within 15 - 20 working days</p>", {"delivery_time": "20 working days"}),
        ('<link itemprop="itemCondition" href="https://schema.org/UsedCondition">', {"condition": "used"}),
        ("<table><tr><td><b>4</b> Offset</td><td>28 mm</td></tr></table>", {"offset_mm": 28}),
        ("<div>Available in stock:</div><div>Sold out</div>", {"in_stock": False}),
        (
            f"<div><h2>Similar products</h2><div id=later></div><div><p>{'Made of elm. ' * 60}</p><p>Holds 12 kg</p></div></div>",
            {"load_kg": 12},
        ),
    ],
)
def test_a_right_value_is_no_fault(body, fields):
    assert faults(NAME | fields, product(body)) == {}


def test_a_page_in_another_language_may_keep_its_software_s_spellings():
    forum = '<html lang="ru"><h1>Elm Tray</h1><p>Тем: 1,350</p><p>Сообщений: 15,722</p><p>19 ноя 2014</p>'
    assert faults(NAME | {"messages": 15722, "last_post": "2014-11-19"}, forum) == {}


def test_a_fraction_is_not_the_end_of_a_mixed_number():
    recipe = product("<ul><li>2 and 1/2 cups flour</li></ul>")
    assert faults(NAME | {"ingredients": ["1/2 cups flour"]}, recipe) == {"/ingredients/0": "unsupported"}


@pytest.mark.parametrize(
    "wrapped",
    [
        lambda size: {"gadget": NAME | {"width_cm": size, "length_cm": 40, "height_cm": 75}},
        lambda size: NAME | {"technical_data": {"width_cm": size}},
        lambda size: NAME | {"laenge_cm": size},
    ],
)
def test_a_key_names_its_field_under_a_wrapper_and_without_umlauts(wrapped):
    sizes = product("<p>Breite: 40 cm</p><p>Length: 40 cm</p><p>Höhe: 75 cm</p>")
    assert [verified(wrapped(size), sizes).ok for size in (40, 75)] == [True, False]


def test_the_members_of_pricing_are_prices():
    sale = product("<p><del>$59</del> $39</p>")
    assert faults(NAME | {"pricing": {"current": 39, "list": 59}}, sale) == {}
    assert set(faults(NAME | {"pricing": {"current": 59, "list": 39}}, sale)) == {"/pricing/current", "/pricing/list"}


def test_a_description_marked_up_as_metadata_does_not_rescue_a_value():
    body = f'<div itemprop="description"><p>{"Made of elm. " * 20}</p><p>Depth: 87 cm</p></div>'
    assert faults(NAME | {"weight": "87 cm"}, product(body)) == {"/weight": "misattributed"}


@pytest.mark.parametrize(
    "teasers",
    [
        '<h2><a href="/oak">Oak Bowl</a></h2>',
        '<ul><li><a href="/oak">Oak Bowl</a><p>3 May</p></li><li><a href="/ash">Ash Spoon</a><p>4 May</p></li></ul>',
    ],
)
def test_a_teaser_does_not_name_the_page_s_own_thing(teasers):
    shop = product(f"<p>Made in Truro</p><p>Oiled elm</p><p>$39</p>{teasers}")
    fields = {"origin": "Truro", "finish": "Oiled elm", "price": 39}
    assert faults(NAME | fields, shop) == {}
    assert faults({"name": "Oak Bowl"} | fields, shop) == {"/name": "misattributed"}


@pytest.mark.parametrize(
    ("body", "data", "wrong"),
    [
        ("<p>$49.99</p><p>By courier</p><p>$5.95</p>", {"offers": {"price": "49.99"}}, 5.95),
        (f"<p>$49.99</p><p>{'Made of elm. ' * 200}</p><div>Oak Bowl</div><p>$47.50</p>", None, 47.5),
    ],
    ids=["a fee", "far below"],
)
def test_a_plain_amount_elsewhere_is_not_the_price(body, data, wrong):
    assert [field_of("price", price, product(body, data)).verdict for price in (49.99, wrong)] == [
        "supported",
        "misattributed",
    ]


def test_a_price_that_metadata_confirms_may_be_far_from_the_heading():
    body = f"<p>$47.50</p><p>{'Made of elm. ' * 200}</p><p>$49.99</p>"
    assert field_of("price", 49.99, product(body, {"offers": {"price": "49.99"}})).verdict == "supported"


@pytest.mark.parametrize(
    ("body", "key", "right", "wrong"),
    [
        ("<table><tr><td>Status</td><td>Sold out</td></tr></table>", "in_stock", False, True),
        ('<p>Views: <span title="18,422 views">18.4k</span></p><p hidden>19,422</p>', "views", 18422, 19422),
        ("<p><span>$$$</span><span>Pearl District</span></p>", "price_range", "$$$", "$$"),
        (
            '<a href="/item.php?id=7">More</a>',
            "link",
            "https://shop.example/item.php?id=7",
            "https://shop.example/item.php",
        ),
        ("<p><b>$39</b></p><p>List Price: <span>$59</span><span>$59</span></p>", "price", 39, 59),
        ("<p>95p</p><p>Free shipping over £10</p>", "price", 0.95, 0.85),
        ("<p>Tel: +15035550122</p>", "phone", "(503) 555-0122", "(504) 555-0122"),
        ("<dl><dt>Deadline</dt><dd><s>21 April 2031</s> 6 May 2031</dd></dl>", "deadline", "2031-05-06", "2031-04-21"),
        ("<dl><dt>Maker's list price</dt><dd>$59</dd><dt>Price</dt><dd>$39</dd></dl>", "price", 39, 59),
        (
            "<dl><dt>Author</dt><dd>Ana Ruiz</dd><dt>Translator</dt><dd>Leo Marsh</dd></dl>",
            "authors",
            ["Ana Ruiz"],
            ["Leo Marsh"],
        ),
        (
            '<p>Written by Ana Ruiz</p><ol class="comments"><li><b class="author">Leo Marsh</b><p>Lovely.</p></ol>',
            "author",
            "Ana Ruiz",
            "Leo Marsh",
        ),
    ],
)
def test_the_page_s_own_value_passes_and_its_like_fails(body, key, right, wrong):
    assert [verified(NAME | {key: value}, product(body)).ok for value in (right, wrong)] == [True, False]


def test_one_review_s_stars_are_not_the_rating():
    reviews = "".join(
        f'<div class="one"><b>{name}</b><span>Rating: {stars}</span><p>Sturdy.</p></div>'
        for name, stars in (("Ana", "5.0"), ("Leo", "3.0"))
    )
    rated = product(
        f'<section class="reviews"><h2>What buyers say of this tray, in their own words</h2>{reviews}</section>',
        {"aggregateRating": {"ratingValue": 3.8}},
    )
    assert [field_of("rating", stars, rated).verdict for stars in (3.8, 5)] == ["supported", "misattributed"]


def test_a_page_s_id_is_on_the_element_around_its_heading():
    post = '<article class="post-2841"><h1>Elm Tray</h1></article><aside class="post-2900"></aside>'
    assert [verified(NAME | {"post_id": number}, post).ok for number in (2841, 2900)] == [True, False]


def test_prices_are_in_cents_where_the_page_shows_one_of_them_so():
    variants = [{"sku": "ET-100", "price": 8900}, {"sku": "ET-200", "price": 9450}]
    data = f'<script type="application/json">{json.dumps({"variants": variants})}</script>'
    claim = NAME | {"variants": [{"sku": "ET-100", "price": 89}, {"sku": "ET-200", "price": 94.5}]}
    assert verified(claim, product(f"<p>$89.00</p>{data}")).ok
    assert not verified(claim, product(f"<p>¥8,900</p>{data}")).ok


@pytest.mark.parametrize(
    ("body", "fields"),
    [
        ("<p>Views: 1M</p><p>350 likes</p>", {"views": 350}),
        ("<p>Followers: 10k</p><p>1200 posts</p>", {"followers": 1200}),
        ("<p>Rating</p><p>4/5</p>", {"release_date": "2019-04-05"}),
        ("<p>Pack 12 ct, filmed at 12p</p>", {"price": 0.12}),
        ("<p>Phone: 555-4567</p>", {"phone": "212-555-4567"}),
        ('<a href="/product-detail.php?id=500">More</a>', {"link": "https://shop.example/product-detail.php"}),
    ],
)
def test_a_loose_reading_does_not_support_a_wrong_value(body, fields):
    assert not verified(NAME | fields, product(body)).ok


def test_one_number_with_three_decimals_keeps_its_decimal_comma():
    german = '<html lang="de"><h1>Elm Tray</h1><p>Gewicht (kg): 1,250</p>'
    assert [verified(NAME | {"weight_kg": weight}, german).ok for weight in (1.25, 1250)] == [True, False]


def test_a_claim_s_only_key_may_name_a_part_of_the_page_s_thing():
    assert verified({"author": {"name": "Jane Doe"}}, product('<p>By <a href="/j">Jane Doe</a></p>')).ok


def test_a_class_for_layout_is_no_id():
    assert not verified(NAME | {"id": 100}, '<div class="w-100"><h1>Elm Tray</h1></div>').ok


@pytest.mark.parametrize(
    ("body", "key", "right", "wrong"),
    [
        ("<p>1 available / 4 sold</p>", "quantity_sold", 4, 1),
        ("<p>38 Reviews</p><p>5 bids</p>", "bidCount", 5, 38),
        (
            "<p>Shell 47% polyester, 38% polyamide, 15% elastane</p>",
            "composition",
            {"polyester": 47},
            {"polyester": 38},
        ),
        ("<p>Upper: leather. Sole: rubber, Lining: wool</p>", "materials", {"upper": "leather"}, {"upper": "rubber"}),
        ("<p>Cena s DPH: 1 210 Kč</p><p>Cena bez DPH: 1 000 Kč</p>", "price_excl_vat", 1000, 1210),
        ("<p>$40.00</p><p>Excl. VAT: $33.33</p>", "price", 40, 33.33),
        ("<p>Excl. VAT: $33.33</p><p>Incl. VAT: $40.00</p><p>Shipping: $5</p>", "price", 33.33, 5),
        ("<p>$124</p><div><b>$57</b> <i>off</i></div>", "price", 124, 57),
        (f"<p>{'A tray of elm. ' * 30}</p><p>B/H/T ca. 50,1/38,3/34,7 cm</p>", "height_cm", 38.3, 34.7),
        ("<p>2.0 out of 5</p>", "rating", 2, 5),
        ("<p>4.6 / 5</p><p>(64 reviews)</p>", "reviews", {"average": 4.6}, {"average": 4.1}),
        ("<p>Size: 11.5 Inches x 16.75 Inches</p>", "size", "11.5 x 16.75 inches", "16.75 x 11.5 inches"),
        ("<p>Size: 20 × 30 cm</p>", "size", "20cm x 30cm", "20in x 30in"),
        ("<p>Do not tumble dry</p>", "tumble_dry", False, True),
        ('<div class="modal"><p>Out of stock</p></div><p>In stock</p>', "in_stock", True, False),
        ("<p>44.412°N 122.731°W</p>", "longitude", -122.731, -44.412),
        ("<p>%-0,21</p>", "change_pct", -0.21, 0.21),
        (
            '<p class="author">Ann Lee</p><p>The tray was first drawn by her teacher, Joe Park, who worked in elm for years.</p>',
            "author",
            "Ann Lee",
            "Joe Park",
        ),
        (
            '<p>Photo: Joe Park</p><img alt="A tray, taken by Joe Park in May"><p>Ann Lee</p>',
            "author",
            "Ann Lee",
            "Joe Park",
        ),
    ],
)
def test_the_right_value_passes_and_its_neighbour_fails(body, key, right, wrong):
    assert faults(NAME | {key: right}, product(body)) == {}
    assert len(faults(NAME | {key: wrong}, product(body))) == 1


def test_a_name_in_the_headline_may_be_the_authors():
    article = product("<p>Ann Lee</p>", {"headline": "Elm Tray, a column of Ann Lee", "author": "The Wood Times"})
    assert faults(NAME | {"author": "Ann Lee"}, article) == {}


def test_a_year_in_a_labels_brackets_is_not_its_value():
    table = "<table><tr><th colspan=2>Population (2020)<tr><th>Total<td>28,417</table>"
    assert faults(NAME | {"population": 28417}, product(table)) == {}


def test_an_amount_in_a_name_is_no_price():
    cards = '<div class="card"><h2>{}</h2><p class="regular-price">{} €</p></div>'
    shop = "<h1>Pianos</h1>" + cards.format("Alto CLP 535 White", "1.679,00") + cards.format("Alto Grand", "2.695,00")
    assert faults([{"name": "Alto CLP 535 White", "price": 1679}, {"name": "Alto Grand", "price": 2695}], shop) == {}


@pytest.mark.parametrize(
    ("key", "body"),
    [
        ("in_stock", "<p>In stock</p>"),
        ("email", '<p><a href="mailto:elm@shop.example">Write to us</a></p>'),
        ("phone", '<p><a href="tel:+14155550123">(415) 555-0123</a></p>'),
    ],
)
def test_a_null_misses_a_value_that_needs_no_label(key, body):
    claim = [NAME | {key: None}, {"name": "Oak Bowl", key: None}]
    assert faults(claim, as_card(body)) == {f"/0/{key}": "missed", f"/1/{key}": "abstained"}
