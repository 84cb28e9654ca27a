import re
from importlib.resources import files
from itertools import product
from random import Random

import pytest

from fetchproof.benchmark.sites.theme import shared_words
from fetchproof.benchmark.sites.world import MAX_RECORDS, draw_world

FORBIDDEN = re.compile("fetchproof|benchmark|trap|decoy|honeypot|sentinel|near.?miss", re.IGNORECASE)


def coined_words():
    words = shared_words()
    return {"".join(parts).lower() for parts in product(words.heads, words.middles, words.tails)}


def test_no_word_that_a_site_can_ever_use_gives_the_test_away():
    texts = [
        file.read_text("utf-8")
        for folder in ("words", "templates")
        for file in (files("fetchproof.benchmark.sites") / folder).rglob("*.*")
    ]
    assert len(texts) > 10
    assert not FORBIDDEN.findall("\n".join([*texts, *coined_words()]))


def test_no_coined_word_holds_another_so_a_search_for_one_finds_only_its_own():
    words = coined_words()
    parts = {
        word[start:end]
        for word in words
        for start in range(len(word))
        for end in range(start + 5, len(word) + 1)
        if end - start < len(word)
    }
    assert not parts & words


@pytest.mark.parametrize("seed", range(8))
def test_no_two_records_of_the_largest_world_share_a_value(seed):
    world = draw_world(Random(seed), MAX_RECORDS)
    for role in ("name", "code", "amount", "person", "serial", "url"):
        assert len({record.values[role] for record in (*world.records, world.example)}) == MAX_RECORDS + 1


def test_a_seed_decides_the_world():
    assert draw_world(Random(1), 9) == draw_world(Random(1), 9) != draw_world(Random(2), 9)
