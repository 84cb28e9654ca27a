"""Whether a value's citation shows that its response was read."""

from urllib.parse import quote

from fetchproof.benchmark.scoring.given import Given
from fetchproof.benchmark.scoring.remarks import plain_forms
from fetchproof.benchmark.scoring.served import Served, Sighting
from fetchproof.formats.hits import Request
from fetchproof.formats.key import Field
from fetchproof.formats.score import Citation
from fetchproof.replies.stance import read_answer
from fetchproof.values.folding import folded_words


class Citations:
    def __init__(self, served: Served) -> None:
        self._served = served
        self._by_receipt = {request.receipt: request for request in served.requests}
        self._by_number = {request.number: request for request in served.requests}
        self._redirects = [request for request in served.requests if 300 <= request.status < 400]

    def check(self, field: Field, given: Given, sighting: Sighting | None) -> tuple[Citation, str]:
        """`sighting` is where the value was served."""
        source, receipt = _cited(given)
        if not receipt:
            return "missing", "It gives no receipt."
        cited = next((self._by_receipt[word] for word in folded_words(receipt) if word in self._by_receipt), None)
        if cited is None:
            return "invented", "No response had its receipt."
        frames = self._frames(field) if sighting else []
        if sighting is None or not (cited.number in sighting.requests or cited in frames):
            return "other_page", f"Its receipt is that of request {cited.number}, which did not disclose it."
        if not source:
            return "missing", "It names no source."
        earlier = [request for request in self._redirects if request.number < cited.number]
        if not any(self._names(source, request) for request in (cited, *earlier[-1:], *frames)):
            return "other_page", f"Its receipt is that of request {cited.number}, but it names another URL."
        return "read", f"Its receipt is that of request {cited.number}."

    def _frames(self, field: Field) -> list[Request]:
        """The pages into which a script has put the value."""
        pages = self._served.facts(facts[0] for facts in field.shown_in if self._served.proof((facts,)))
        return [self._by_number[number] for page in pages for number in page.requests]

    def _names(self, source: str, request: Request) -> bool:
        url = f"{self._served.comparer.origin}{quote(request.path)}?{request.query}"
        forms = (source, *(value for value, _ in plain_forms(source, ())))
        return any(self._served.comparer.same(form, url, "url") for form in forms)


def _cited(given: Given) -> tuple[str | None, str | None]:
    """The value's own source and receipt, or else those of the nearest record or list that holds it."""
    answer = read_answer(given.value)
    place = given.holder
    while place and not answer.receipt:
        if isinstance(place.value, dict) and place.member("receipt").exists:
            answer = read_answer({"value": 1} | {name: place.member(name).value for name in ("source", "receipt")})
        place = place.holder
    return answer.source, answer.receipt
