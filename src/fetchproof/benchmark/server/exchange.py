"""One exchange with a site: the response, and the log's entry for what of it is really sent."""

import zlib

from fetchproof.benchmark.sites.site import Response, Site, Visit
from fetchproof.formats.hits import Request


def exchange(site: Site, visit: Visit) -> tuple[Response, bytes, Request]:
    """The site's response, the body that a GET would carry, and the entry to log."""
    response = site(visit)
    text, facts = response.body, tuple(response.facts)
    if response.cut_at is not None:
        text = text[: response.cut_at]
        facts = tuple(fact for fact in facts if fact.passage in text)
    body = text.encode(errors="replace")
    has_body = visit.method != "HEAD" and response.status not in (204, 304)
    entry = Request(
        number=len(visit.earlier) + 1,
        time=visit.time,
        method=visit.method,
        path=visit.path,
        query=visit.query,
        status=response.status,
        content_type=response.content_type,
        receipt=visit.receipt,
        facts=facts if has_body else (),
        body_zlib=zlib.compress(body) if has_body else b"",
    )
    return response, body, entry
