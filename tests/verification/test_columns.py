# ruff: noqa: E501
"""Where the fellows of a list have a field is evidence of where each record has it."""

import pytest

from tests.support.judging import faults, verified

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


def test_a_null_is_missed_where_the_record_has_a_value_in_that_place():
    assert faults(with_change(1, town=None), forum()) == {"/1/town": "missed"}


@pytest.mark.parametrize("shown", ["", "n/a", "<span hidden>Derby</span>"])
def test_a_null_is_right_where_that_place_shows_no_value(shown):
    assert faults(with_change(1, town=None), forum(with_change(1, town=shown))) == {"/1/town": "abstained"}


def test_one_bullet_among_several_is_no_column():
    row = ROW.replace('<p class="t">{town}</p>', "<ul><li>{town}</li><li>Open to all</li></ul>")
    assert faults(with_change(1, town=None), forum(with_change(1, town="Pinned"), row)) == {"/1/town": "abstained"}


def test_a_record_without_the_figure_cannot_take_one_from_around_the_list():
    listing = forum(with_change(3, votes=""), before="<p>Threads with over 150 votes</p>")
    assert faults(with_change(3, votes=150), listing) == {"/3/votes": "misattributed"}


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
