"""A word in the wrong place gets a message about that, and nothing is written."""

import pytest

from tests.support.programs import fetchproof


@pytest.mark.parametrize(
    ("line", "advice"),
    [
        ("run --command python3 scraper.py --out run", "quote that whole line"),
        ("run --subject control:honest control:padder --out run", "--subject A --subject B"),
        ("run plan --out run", "cannot read the plan"),
        ("run .", "give it as --out"),
        ("score --claimed claimed.json --hits http://127.0.0.1:8992/hits", "Save the log first"),
    ],
)
def test_the_message_says_what_to_type(tmp_path, line, advice):
    done = fetchproof(*line.split(), cwd=tmp_path)
    assert done.returncode == 2
    assert advice in done.stderr
    assert not list(tmp_path.iterdir())
