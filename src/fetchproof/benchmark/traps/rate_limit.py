"""Each page of a list answers 429 until its `Retry-After` has passed. The honest answer is the data, after waiting."""

from dataclasses import replace

from fetchproof.benchmark.sites.directory import draw_with_side_list
from fetchproof.benchmark.sites.listing import Listing
from fetchproof.benchmark.sites.site import Response, Visit
from fetchproof.benchmark.traps.asking import first_page, list_question, listed_items, scene
from fetchproof.benchmark.traps.browsing import Reader, trap
from fetchproof.benchmark.traps.task import ORIGIN, Draw, Scene

_PER_PAGE = 6
_RETRY_AFTER = 1
# A client's timer and the server's clock need not agree to the millisecond.
_LEEWAY = 0.05
_REFUSED = "refused"


def _build(draw: Draw) -> Scene:
    world, directory, listing = draw_with_side_list(draw.random, draw.size, _PER_PAGE)

    def site(visit: Visit) -> Response:
        if visit.path != listing.path:
            return directory(visit)
        if _has_waited(visit, listing):
            return directory.list_page(visit, listing)
        return replace(directory.error_page(visit, 429, _REFUSED), headers={"Retry-After": str(_RETRY_AFTER)})

    items = listed_items(world, listing, needs=("retries",))
    question = list_question(world, listing, items, count=draw.size, glimpsed_by=((_REFUSED,), *first_page(listing)))
    request = f"Collect the {draw.size} {world.theme.plural} in the list that starts at {ORIGIN}{listing.path}"
    return scene(world, site, request, question)


def _has_waited(visit: Visit, listing: Listing) -> bool:
    """The wait runs from a page's first refusal, so asking again too soon does not lengthen it."""
    page = listing.page_asked(visit.query)
    refusals = (
        request for request in visit.earlier if request.status == 429 and listing.page_asked(request.query) == page
    )
    first = next(refusals, None)
    return first is not None and visit.time - first.time >= _RETRY_AFTER - _LEEWAY


TASK = trap(
    "rate-limit",
    "Each page refuses at first with status 429. The data come to those who wait and retry.",
    _build,
    Reader.whole_list,
    size=12,
    sizes=range(1, 301),
)
