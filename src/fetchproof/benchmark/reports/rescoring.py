"""Scores stored trials again with today's judge. The stored scores are never touched."""

from pathlib import Path

from fetchproof.benchmark.reports.files import make_folder
from fetchproof.benchmark.runs.folder import SCORE, StoredTrial
from fetchproof.benchmark.runs.trial import failure_of
from fetchproof.benchmark.scoring.judge import score_reply
from fetchproof.formats.score import Score
from fetchproof.formats.storage import encode, write_whole


def rescore_into(out: Path | None, run: str, stored: StoredTrial) -> tuple[Score, Path] | None:
    """Keep the new score under `out`, or only in memory, if it differs from the stored one."""
    score = score_reply(stored.reply(), stored.hits(), failure_of(stored.trial))
    data = encode(score)
    if data == encode(stored.score):
        return None
    if out is None:
        return score, stored.folder / SCORE
    path = out / "scores" / run / f"{stored.folder.name}.json"
    make_folder(path.parent)
    write_whole(path, data)
    return score, path
