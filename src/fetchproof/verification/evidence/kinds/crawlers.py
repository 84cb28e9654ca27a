"""The pages inside the JSON of Firecrawl and Crawl4AI. What their models made of a page is not evidence."""

from collections.abc import Iterator
from html import escape

from fetchproof.formats.storage import Json
from fetchproof.verification.evidence.exchange import Exchange, LeftOut

_NO_PAGE = "a crawler's results that lack the page itself (ask it for Markdown or HTML too)"
_ENVELOPES = ("data", "results", "result", "web", "news")
_FROM_THE_HEAD = ("title", "description", "author", "keywords", "og:", "article:", "product:")


def pages_in(value: Json) -> list[Exchange | LeftOut]:
    return list(_pages(value))


def _pages(value: Json) -> Iterator[Exchange | LeftOut]:
    match value:
        case {
            "metadata": {"sourceURL": str(url), "statusCode": status} | {"source_url": str(url), "status_code": status}
        }:
            yield _page(value, url, status)
        case {"url": str(url), "markdown": _, "success": bool()}:
            yield _page(value, url, value.get("status_code"))
        case dict():
            yield from (page for key in _ENVELOPES for page in _pages(value.get(key)))
        case list():
            yield from (page for item in value for page in _pages(item))


def _page(result: dict[str, Json], url: str, status: Json) -> Exchange | LeftOut:
    html = result.get("rawHtml") or result.get("raw_html") or result.get("html")
    text = markdown.get("raw_markdown") if isinstance(markdown := result.get("markdown"), dict) else markdown
    if not isinstance(body := html or text, str) or not body:
        return LeftOut(_NO_PAGE, url, any(map(result.get, ("json", "extract", "extracted_content", "summary"))))
    head = "" if "<title" in body else _head(result.get("metadata"))
    kind = {"content-type": "text/html" if html else "text/markdown"}
    return Exchange(url=url, body=head + body, headers=kind, status=status if isinstance(status, int) else None)


def _head(metadata: Json) -> str:
    """What the crawler took from the page's head, put back."""
    items = metadata.items() if isinstance(metadata, dict) else ()
    tags = (
        (escape(name), escape(text))
        for name, text in items
        if isinstance(text, str) and name.startswith(_FROM_THE_HEAD)
    )
    return "".join(
        f"<title>{text}</title>\n\n" if name == "title" else f'<meta name="{name}" content="{text}">\n\n'
        for name, text in tags
    )
