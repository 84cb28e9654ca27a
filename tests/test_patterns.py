import re

from tests.support.programs import PROJECT


def test_each_possessive_group_ends_with_a_branch_that_fails():
    """Without it they match wrongly before Python 3.11.5, as on Debian 12: github.com/python/cpython/issues/106052."""
    bare = re.compile(r"(?<!\|\(\?!\))(?<!\\)\)[*+?]\+")
    assert bare.search("(?:ab)*+")
    assert not bare.search("(?:ab|(?!))*+")
    sources = (PROJECT / "src").rglob("*.py")
    assert [line for source in sources for line in source.read_text().splitlines() if bare.search(line)] == []
