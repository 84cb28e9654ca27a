"""Sentinel fields for a user's own schema."""

import json
from pathlib import Path

from fetchproof.errors import FetchproofError
from fetchproof.text import MEBIBYTE, read_text
from fetchproof.verification.grounding.sentinel import Sentinel, add_sentinel


def add_sentinel_to_file(path: Path, name: str | None = None, seed: str = "0") -> Sentinel:
    """The JSON Schema in `path` with one more field, which no page holds. The file is not changed."""
    try:
        return add_sentinel(json.loads(read_text(path, "schema", 16 * MEBIBYTE)), name, seed)
    except ValueError as error:
        raise FetchproofError(f"the schema {path} is not valid JSON: {error}") from error
    except RecursionError as error:
        raise FetchproofError(f"the schema {path} is nested too deeply") from error
