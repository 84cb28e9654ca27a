"""Scores an answer against a request log."""

import json
import os
from pathlib import Path

from fetchproof.benchmark.scoring.judge import score_reply
from fetchproof.errors import FetchproofError
from fetchproof.formats.hits import Hits
from fetchproof.formats.score import Score
from fetchproof.formats.storage import Json, load
from fetchproof.text import MEBIBYTE, StrPath, decode_text, read_bytes

MAX_REPLY_BYTES = 32 * MEBIBYTE


def score(claimed: Json, hits: StrPath) -> Score:
    """Judge an answer against a `hits.json`, from `serve` or from a run's trial.

    `claimed` is a subject's raw reply (a `str`), a file that holds one (a `Path`), or parsed JSON.
    """
    return score_reply(_reply(claimed), _load_hits(Path(hits)))


def _reply(claimed: Json) -> str:
    if isinstance(claimed, os.PathLike):
        # As in a run, one bad byte in a subject's prose must not hide the JSON beside it.
        return decode_text(read_bytes(Path(claimed), "claimed file", MAX_REPLY_BYTES))
    if isinstance(claimed, str) and "{" not in claimed and os.path.isfile(claimed):  # noqa: PTH113 - any text may come
        raise FetchproofError(f"a str is scored as the reply itself; to score that file, pass Path({claimed!r})")
    return claimed if isinstance(claimed, str) else json.dumps(claimed)


def _load_hits(path: Path) -> Hits:
    try:
        return load(path, Hits, "hits file")
    except FetchproofError as error:
        raise FetchproofError(f"{error}. A hits file is what the control port of `serve` returns at /hits") from error
