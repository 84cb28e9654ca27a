"""Judge a claim by pages that a test writes out."""

from fetchproof.formats.document import Document
from fetchproof.verification.grounding.claims.reading import ParsedClaim
from fetchproof.verification.grounding.judge import judge
from fetchproof.verification.grounding.rules import Rules


def page(text, media="html", url="https://shop.example/list", **more):
    return Document(url=url, media=media, text=text, **more)


def verified(claim, *pages, **rules):
    return judge(ParsedClaim(claim), [page(one) if isinstance(one, str) else one for one in pages], Rules(**rules))


def faults(claim, *pages, **rules):
    """The verdicts other than `supported`, by pointer."""
    fields = verified(claim, *pages, **rules).fields
    return {field.pointer: field.verdict for field in fields if field.verdict != "supported"}
