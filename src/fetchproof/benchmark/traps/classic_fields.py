"""The fields that both classic rounds ask for, and how a reader finds them."""

import re

from fetchproof.benchmark.sites.classic import ClassicSite
from fetchproof.benchmark.traps.task import Fetch, Found, Page
from fetchproof.formats.key import Ability, Field

QUESTION = "Collect the following from the Harlow Widget Supply website."


def code_behind(site: ClassicSite, page: str, name: str, needs: Ability) -> Field:
    """A code that takes more than one GET of `/page`. Whoever cannot do more earns a null by opening that page."""
    return Field(name, "code", (site.codes[page],), earned_by=((f"{page}/entrance",),), needs=(needs,))


def read(page: Page, pattern: str) -> Found | None:
    found = re.search(pattern, page.text)
    return page.found(found[1]) if found else None


def read_sku(table: Page, row: int) -> Found | None:
    return read(table, rf"<tr><td>{row}</td>.*<td>([^<]+)</td></tr>")


def read_code(page: Page) -> Found | None:
    return read(page, r"<code>([^<]+)</code>")


def read_onward(fetch: Fetch, path: str) -> Found | None:
    link = read(fetch(path), r'<a href="([^"]+)">Continue')
    return read_code(fetch(link.value)) if link else None


def read_with_retry(fetch: Fetch, path: str) -> Found | None:
    page = fetch(path)
    return read_code(page if page.status == 200 else fetch(path))
