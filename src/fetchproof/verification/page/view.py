"""A page with all that is known of its structure."""

from fetchproof.formats.verification import Passage
from fetchproof.verification.page.dom import LOCATION
from fetchproof.verification.page.labels import Labels
from fetchproof.verification.page.model import Page
from fetchproof.verification.page.records import Records
from fetchproof.verification.page.regions import Regions
from fetchproof.verification.page.tree import Node, Place

_CONTEXT = 70
_LONGEST_VALUE = 300


class View:
    def __init__(self, page: Page) -> None:
        self.page = page
        self.records = Records(page)
        self.regions = Regions(page)
        self.labels = Labels(page, self.records)
        self._steps: dict[int, str] = {}

    def passage(self, place: Place) -> Passage:
        text, node = place.layer.text, place.node
        low, high = (place.line.start, place.line.end) if place.layer.is_data else (0, len(text))
        before = " ".join(f"{text[max(low, place.start - 4 * _CONTEXT) : place.start]}.".split())[-_CONTEXT:-1]
        after = " ".join(f".{text[place.end : min(high, place.end + 4 * _CONTEXT)]}".split())[1:_CONTEXT]
        if place.layer.is_data and node.tag[:1].isalpha():
            before = f"{node.tag[:_CONTEXT]}: {before}"
        before, value = before.lstrip(), " ".join(place.text.split())[:_LONGEST_VALUE]
        location = next(filter(None, (above.attribute(LOCATION) for above in node.lineage())), "")
        return Passage(
            url=self.page.document.url,
            snippet=(before + value + after).rstrip(),
            span=(len(before), len(before) + len(value)),
            selector=location or self._selector(node),
        )

    def _selector(self, node: Node) -> str:
        """CSS for an element, followed by a JSON Pointer or an XPath for data."""
        elements = [self._step(above) for above in node.lineage() if above.element]
        steps = [above.step for above in node.lineage() if above.step]
        return f"{' > '.join(reversed(elements))} {''.join(reversed(steps)).strip()}".strip()

    def _step(self, node: Node) -> str:
        element = node.element
        assert element is not None
        if element.mem_id not in self._steps:
            alike = [one for one in (element.parent.iter() if element.parent else [element]) if one.tag == node.tag]
            for number, sibling in enumerate(alike, 1):
                self._steps[sibling.mem_id] = f"{node.tag}:nth-of-type({number})" if len(alike) > 1 else node.tag
        return self._steps[element.mem_id]
