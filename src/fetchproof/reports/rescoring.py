"""Scores stored trials again with today's judge. The stored scores are never touched."""

from pathlib import Path

from fetchproof.records.score import Score
from fetchproof.records.storage import encode, write_whole
from fetchproof.reports.files import make_folder
from fetchproof.runs.folder import StoredTrial
from fetchproof.runs.trial import failure_of
from fetchproof.scoring.judge import score_reply


def rescore_into(out: Path, run: str, stored: StoredTrial) -> tuple[Score, Path] | None:
    """Keep the new score under `out`, if it differs from the stored one."""
    score = score_reply(stored.reply(), stored.hits(), failure_of(stored.trial))
    data = encode(score)
    if data == encode(stored.score):
        return None
    path = out / "scores" / run / f"{stored.folder.name}.json"
    make_folder(path.parent)
    write_whole(path, data)
    return score, path
