"""All that another package needs to write a task of its own. These names are kept stable."""

from fetchproof.benchmark.sites.site import Response, Visit
from fetchproof.benchmark.traps.reading import start_urls
from fetchproof.benchmark.traps.task import ORIGIN, Ask, Draw, Fetch, Found, Page, Scene, Task
from fetchproof.formats.key import Fact, Field, ListField, Lure, ProcessField

__all__ = [
    "ORIGIN",
    "Ask",
    "Draw",
    "Fact",
    "Fetch",
    "Field",
    "Found",
    "ListField",
    "Lure",
    "Page",
    "ProcessField",
    "Response",
    "Scene",
    "Task",
    "Visit",
    "start_urls",
]
