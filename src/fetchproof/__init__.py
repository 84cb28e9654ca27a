"""fetchproof tells whether scraped JSON is anchored in pages that were really fetched."""

from importlib import import_module
from typing import TYPE_CHECKING

from fetchproof.errors import FetchproofError

__version__ = "0.1.0"
__all__ = ["FetchproofError", "assert_anchored", "audit", "compare", "render", "report", "run", "score", "verify"]

if TYPE_CHECKING:
    from fetchproof.api.asserting import assert_anchored
    from fetchproof.api.auditing import audit, render
    from fetchproof.api.reporting import compare, report
    from fetchproof.api.running import run
    from fetchproof.api.scoring import score
    from fetchproof.api.verifying import verify
else:
    # Each name loads on first use, so that importing the package costs nothing.
    _HOMES = {
        "assert_anchored": "api.asserting",
        "audit": "api.auditing",
        "compare": "api.reporting",
        "render": "api.auditing",
        "report": "api.reporting",
        "run": "api.running",
        "score": "api.scoring",
        "verify": "api.verifying",
    }

    def __getattr__(name: str) -> object:
        if name not in _HOMES:
            raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
        return getattr(import_module(f"{__name__}.{_HOMES[name]}"), name)

    def __dir__() -> list[str]:
        return [*__all__, "__version__"]
