# ruff: noqa: E501
"""Where the fellows of a list have a field is evidence of where each record has it."""

import pytest

from tests.support.judging import faults, page, verified

THREADS = [
    {"title": "Descaling a kettle", "starter": "marrow", "town": "Leeds", "votes": 412},
    {"title": "Whistles compared", "starter": "quince", "town": "Derby", "votes": 377},
    {"title": "Loose lids", "starter": "sorrel", "town": "Truro", "votes": 268},
    {"title": "Copper or steel", "starter": "tansy", "town": "Perth", "votes": 159},
    {"title": "Cords that fray", "starter": "yarrow", "town": "Wells", "votes": 941},
]
LAST = ["ash", "beech", "cedar", "hazel", "larch"]
ROW = '<li><h3><a href="/t/{votes}">{title}</a></h3><p class="s">{starter}</p><p class="t">{town}</p><p class="v">{votes}</p><p class="l">{last}</p>{more}</li>'


def forum(threads=THREADS, row=ROW, before="", **more):
    rows = (
        row.format(**thread, last=last, more=more.get(last, "")) for thread, last in zip(threads, LAST, strict=True)
    )
    return f"<h1>Forum</h1>{before}<ul>{''.join(rows)}</ul>"


def with_change(at, **values):
    return [thread | values if number == at else thread for number, thread in enumerate(THREADS)]


def test_a_value_from_another_part_of_its_record_is_misattributed():
    assert faults(THREADS, forum()) == {}
    (wrong,) = (field for field in verified(with_change(2, starter="cedar"), forum()).fields if field.is_fault)
    assert (wrong.pointer, wrong.nearest) == ("/2/starter", "sorrel")


@pytest.mark.parametrize("shown", ["", "n/a", "Ask the poster", "<span hidden>Derby</span>"])
def test_a_null_is_right_where_that_place_shows_no_value(shown):
    assert faults(with_change(1, town=None), forum(with_change(1, town=shown))) == {"/1/town": "abstained"}


def test_one_bullet_among_several_is_no_column():
    row = ROW.replace('<p class="t">{town}</p>', "<ul><li>{town}</li><li>Open to all</li></ul>")
    assert faults(with_change(1, town=None), forum(with_change(1, town="Pinned"), row)) == {"/1/town": "abstained"}


def test_a_second_list_of_the_same_records_may_word_a_field_otherwise():
    ticker = "".join(f'<li><b>{t["town"]}</b> <a href="/t">{t["title"]}</a></li>' for t in THREADS)
    longer = with_change(4, town="Wells next the Sea")
    assert faults(longer, forum(longer, before=f"<ol>{ticker}</ol>")) == {}


def test_an_item_that_heads_a_group_is_no_other_record():
    listing = forum().replace("<ul>", '<ul><li class="day">12 March 2031</li>')
    assert faults([thread | {"day": "2031-03-12"} for thread in THREADS], listing) == {}


def test_a_date_may_share_a_column_with_a_name():
    rows = "".join(
        f"<tr><td>{t['title']}</td><td>{t['starter']}<br>2031-03-1{at}</td></tr>" for at, t in enumerate(THREADS)
    )
    claim = [{"title": t["title"], "posted": f"2031-03-1{at}"} for at, t in enumerate(THREADS)]
    assert faults(claim, f"<table><tr><th>Topic</th><th>Author</th></tr>{rows}</table>") == {}


def test_pictures_that_end_a_card_are_its_own():
    listing = forum(ash='<p> <img alt="Solved"> <img alt="Pinned"> </p>')
    tags = ["Solved", "Pinned"]
    assert faults(with_change(0, tags=tags), listing) == {}
    assert set(faults(with_change(1, tags=tags), listing)) == {"/1/tags/0", "/1/tags/1"}


def test_a_link_to_the_list_itself_does_not_lend_a_card_the_whole_page():
    row = ROW.replace("{more}", '<a href="#">Top</a><img src="/i/{last}.png">')
    claim = [
        thread | {"picture": f"https://shop.example/i/{last}.png"} for thread, last in zip(THREADS, LAST, strict=True)
    ]
    assert faults(claim, forum(row=row)) == {}
    claim[0]["picture"] = claim[1]["picture"]
    assert faults(claim, forum(row=row)) == {"/0/picture": "misattributed"}


def test_ids_in_links_and_files_with_spaces_are_found():
    row = ROW.replace("{more}", '<a href="/reply-tid7{votes}">Reply</a><img src="/i/Old {last} tree.jpg">')
    claim = [
        thread | {"thread_id": f"7{thread['votes']}", "picture": f"https://shop.example/i/Old {last} tree.jpg"}
        for thread, last in zip(THREADS, LAST, strict=True)
    ]
    assert faults(claim, forum(row=row)) == {}


def test_a_name_that_is_the_start_of_another_keeps_its_own_record():
    shown = with_change(1, title="Descaling a kettle 2")
    claim = [shown[0] | {"votes": 377}, *shown[1:]]
    assert faults(claim, forum(shown)) == {"/0/votes": "misattributed"}


def test_a_former_price_fails_in_a_slide_that_is_not_open():
    cards = "".join(
        f'<li><a href="/p">{name}</a><p>Was $59 Now ${now}</p></li>'
        for name, now in (("Elm Tray", 39), ("Oak Bowl", 44))
    )
    slide = f'<h1>Shop</h1><ul style="display:none">{cards}</ul>'
    assert faults([{"name": "Elm Tray", "price": 59}, {"name": "Oak Bowl", "price": 44}], slide) == {
        "/0/price": "misattributed"
    }


@pytest.mark.parametrize(
    "marked", ['<a href="/reply?t=7{votes}"></a>', '<i id="post-7{votes}"></i>', '<i class="x post-7{votes}"></i>']
)
def test_a_record_s_id_is_in_its_own_markup(marked):
    listing = forum(row=ROW.replace("{more}", marked))
    claim = [thread | {"id": 7000 + thread["votes"]} for thread in THREADS]
    assert faults(claim, listing) == {}
    assert set(faults([claim[0] | {"id": 741}, *claim[1:]], listing)) == {"/0/id"}


def test_a_short_id_counts_only_in_its_own_record_s_link():
    rows = "".join(
        f'<li><a href="/f?f={at + 11}">{t["title"]}</a><p class="v">{t["votes"]}</p></li>'
        for at, t in enumerate(THREADS)
    )
    claim = [{"title": t["title"], "forumId": at + 11} for at, t in enumerate(THREADS)]
    assert faults(claim, f"<ul>{rows}</ul>") == {}
    assert set(faults([claim[0] | {"forumId": 12}, *claim[1:]], f"<ul>{rows}</ul>")) == {"/0/forumId"}


def test_a_date_without_its_year_is_found_in_its_record():
    listing = forum(ash="<p>12/08</p>")
    assert [verified(with_change(0, date=day), listing).ok for day in ("2031-12-08", "2031-12-09")] == [True, False]


def test_a_featured_record_outside_the_list_keeps_its_values():
    first, *rest = THREADS
    featured = f"<section><div><h2>{first['title']}</h2></div><div>{first['starter']} of {first['town']}: {first['votes']}</div></section>"
    links = "".join(f'<li><a href="/t">{t["title"]}</a></li>' for t in THREADS)
    rows = "".join(ROW.format(**thread, last="", more="") for thread in rest)
    assert faults(THREADS, f"<h1>Forum</h1>{featured}<ul>{rows}</ul><aside><ol>{links}</ol></aside>") == {}


def test_a_group_of_cards_is_not_one_of_them():
    card = '<div class="card"><h3>{title}</h3><p class="d">{}</p></div>'
    shown = [card.format("Published 3 May 2031" if at % 2 else "Soon", **t) for at, t in enumerate(THREADS[:4])]
    groups = "".join(
        f'<div class="row" title="{THREADS[at]["title"]}">{"".join(shown[at : at + 2])}</div>' for at in (0, 2)
    )
    claim = [{"title": t["title"], "published": "2031-05-03" if at % 2 else None} for at, t in enumerate(THREADS[:4])]
    assert verified(claim, groups).ok


def test_a_path_is_compared_without_its_detours():
    listing = forum(ash='<img src="/i/old/../big oak.jpg">')
    assert [verified(with_change(0, image=path), listing).ok for path in ("/i/big oak.jpg", "/i/old/big oak.jpg")] == [
        True,
        False,
    ]


def test_a_null_is_missed_where_the_record_has_a_value_like_its_fellows():
    assert faults(with_change(1, votes=None), forum()) == {"/1/votes": "missed"}
    assert faults(with_change(1, town=None), forum(with_change(1, town="Leeds"))) == {"/1/town": "missed"}
    linked = forum(row=ROW.replace("{town}", '<a href="/in">{town}</a>'))
    assert faults(with_change(1, town=None), linked) == {"/1/town": "missed"}
    assert faults(with_change(1, votes=None), forum(with_change(1, votes="Only 3 days left"))) == {
        "/1/votes": "abstained"
    }


def table(threads):
    rows = "".join("<tr>" + "".join(f"<td>{value}</td>" for value in thread.values()) + "</tr>" for thread in threads)
    return f"<table><tr><th>Title</th><th>Starter</th><th>Town</th><th>Votes</th></tr>{rows}</table>"


@pytest.mark.parametrize(("key", "shown"), [("town", "TBA"), ("town", "Town to be confirmed"), ("votes", "Closed")])
def test_a_placeholder_under_the_field_s_header_is_no_value(key, shown):
    claim = with_change(1, **{key: None})
    assert faults(claim, table(with_change(1, **{key: shown}))) == {f"/1/{key}": "abstained"}
    assert faults(claim, table(THREADS)) == {f"/1/{key}": "missed"}


def test_a_note_above_the_list_gives_the_value_of_records_that_have_none():
    assert (
        faults(with_change(3, town="Bath"), forum(with_change(3, town=""), before="<p>In Bath unless shown</p>")) == {}
    )
    entries = "".join(f"<p><b>{t['title']}</b><br>{t['starter']}<br>{t['votes']}</p>" for t in THREADS)
    assert faults([t | {"town": "Bath"} for t in THREADS], f"<h1>Forum</h1><p>All meet in Bath.</p>{entries}") == {}


def test_empty_first_cells_may_repeat_the_row_above_where_that_is_the_table_s_way():
    def titled(title, *rows):
        return [thread | {"title": title} if at in rows else thread for at, thread in enumerate(THREADS)]

    first = THREADS[0]["title"]
    assert [verified(titled(title, 1, 2), table(titled("", 1, 2))).ok for title in (first, None)] == [True, True]
    assert [verified(titled(title, 1), table(titled("", 1))).ok for title in (first, None)] == [False, True]


def test_a_table_whose_rows_start_with_a_picture_is_no_comparison():
    rows = "".join(f"<tr><td><img src=x></td><td>{t['title']}</td><td>{t['votes']}</td></tr>" for t in THREADS)
    assert faults([{"title": t["title"], "votes": t["votes"]} for t in THREADS], f"<table>{rows}</table>") == {}


def test_cards_that_take_turns_by_chance_are_each_a_record():
    cards = "".join(
        f'<a href="/t"><p class="n">{t["title"]}</p><p class="m">{"Sold out" if at % 2 else "$5.00"}</p></a>'
        for at, t in enumerate(THREADS)
    )
    claim = [{"title": t["title"], "in_stock": at != 1} for at, t in enumerate(THREADS)]
    assert [
        field.pointer for field in verified(claim, f"<h1>Prints</h1><div>{cards}</div>").fields if field.is_fault
    ] == ["/3/in_stock"]


def test_a_link_s_words_and_the_page_s_language_are_not_a_record_s_fields():
    row = ROW.replace(
        "{more}",
        '<p>Languages: English, Korean</p><a href="https://{last}.example">Website</a> <a href="/map">Directions</a>',
    )
    claim = [
        t | {"website": f"https://{last}.example", "languages": ["English", "Korean"]}
        for t, last in zip(THREADS, LAST, strict=True)
    ]
    assert faults(claim, '<html lang="en">' + forum(row=row)) == {}


def test_a_sequel_s_page_is_not_the_first_film_s():
    films = [{"title": "Copper Sky", "director": "Ana Ruiz"}, {"title": "Copper Sky II", "director": "Dee Lawson"}]
    pages = [
        page(f"<h1>{f['title']}</h1><dl><dt>Director<dd>{f['director']}</dl>", url=f"https://films.example/{at}")
        for at, f in enumerate(films)
    ]
    assert faults(films, *pages) == {}
    assert set(faults([films[0] | {"director": "Dee Lawson"}, films[1]], *pages)) == {"/0/director"}
