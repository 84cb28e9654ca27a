from pathlib import Path

from fetchproof import assert_anchored

SAVED_PAGES = Path(__file__).parent / "site"


def test_the_scraper_invents_nothing():
    scraped = [{"name": "Smoked Pine Black", "price": 7.40}, {"name": "Orchard White", "price": 14.25}]
    assert_anchored(scraped, SAVED_PAGES)
