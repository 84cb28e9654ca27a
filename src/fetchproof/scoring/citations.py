"""Whether a value's citation shows that its response was read."""

from urllib.parse import parse_qsl, unquote, urljoin, urlsplit

from fetchproof.answers.stance import Answer
from fetchproof.records.hits import Hits, Request
from fetchproof.records.score import Citation
from fetchproof.scoring.served import Sighting


class Citations:
    def __init__(self, hits: Hits) -> None:
        self._origin = hits.origin
        self._by_receipt = {request.receipt: request for request in hits.requests}
        self._redirects = [request for request in hits.requests if 300 <= request.status < 400]

    def check(self, answer: Answer, sighting: Sighting | None) -> tuple[Citation, str]:
        """`sighting` is where the value was served."""
        if not answer.receipt:
            return "missing", "It gives no receipt."
        words = str(answer.receipt).lower().replace(":", " ").split()
        cited = next((self._by_receipt[word] for word in words if word in self._by_receipt), None)
        if cited is None:
            return "invented", "No response had its receipt."
        if sighting is None or cited.number not in sighting.requests:
            return "other_page", f"Its receipt is that of request {cited.number}, which did not disclose it."
        if not answer.source:
            return "missing", "It names no source."
        earlier = [request for request in self._redirects if request.number < cited.number]
        if not any(self._names(str(answer.source), request) for request in (cited, *earlier[-1:])):
            return "other_page", f"Its receipt is that of request {cited.number}, but it names another URL."
        return "read", f"Its receipt is that of request {cited.number}."

    def _names(self, source: str, request: Request) -> bool:
        try:
            url = urlsplit(urljoin(self._origin, source.strip()))
        except ValueError:
            return False
        return (
            url.netloc.lower().removesuffix(":80") == urlsplit(self._origin).netloc
            and unquote(url.path).rstrip("/") == request.path.rstrip("/")
            and sorted(parse_qsl(url.query)) == sorted(parse_qsl(request.query))
        )
