"""fetchproof tells whether scraped JSON is anchored in pages that were really fetched."""

from fetchproof.errors import FetchproofError

__version__ = "0.1.0"
__all__ = ["FetchproofError"]
