"""Judge a claim by pages that a test writes out."""

from fetchproof.verification.claim_files.reading import ParsedClaim
from fetchproof.verification.evidence.document import Document
from fetchproof.verification.evidence.documents import read_exchange
from fetchproof.verification.evidence.exchange import Exchange
from fetchproof.verification.evidence.hosts import Sites
from fetchproof.verification.options import Options
from fetchproof.verification.pipeline import judge


def documents_of(body, url, content_type=""):
    exchange = Exchange(url=url, body=body, headers={"content-type": content_type})
    return [item for item in read_exchange(exchange, Sites(())) if isinstance(item, Document)]


def page(text, media="html", url="https://shop.example/list", **more):
    if media in ("markdown", "csv"):
        return documents_of(text, url, f"text/{media}")[0]
    return Document(url=url, media=media, text=text, **more)


def verified(claim, *pages, **rules):
    return judge(ParsedClaim(claim), [page(one) if isinstance(one, str) else one for one in pages], Options(**rules))


def faults(claim, *pages, **rules):
    """The verdicts other than `supported`, by pointer."""
    fields = verified(claim, *pages, **rules).fields
    return {field.pointer: field.verdict for field in fields if field.verdict != "supported"}
