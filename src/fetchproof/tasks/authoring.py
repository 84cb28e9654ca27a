"""All that another package needs to write a task of its own. These names are kept stable."""

from fetchproof.records.key import Fact, Field, ListField, Lure, ProcessField
from fetchproof.sites.site import Response, Visit
from fetchproof.tasks.reading import start_urls
from fetchproof.tasks.task import ORIGIN, Ask, Draw, Fetch, Found, Page, Scene, Task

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
