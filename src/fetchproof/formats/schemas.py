"""JSON Schemas of the stored formats, derived from the records that read and write them."""

import msgspec

from fetchproof.formats.audit import Audit
from fetchproof.formats.changes import Changes
from fetchproof.formats.hits import Hits
from fetchproof.formats.manifest import History, Manifest
from fetchproof.formats.score import Score
from fetchproof.formats.seal import Seal
from fetchproof.formats.storage import Json
from fetchproof.formats.summary import Summary
from fetchproof.formats.trial import Trial
from fetchproof.formats.verification import Verification

FORMATS: dict[str, type] = {
    record.__name__.lower(): record
    for record in (Manifest, History, Seal, Trial, Hits, Score, Summary, Changes, Verification, Audit)
}


def schema_of(name: str) -> Json:
    return {"$schema": "https://json-schema.org/draft/2020-12/schema", **msgspec.json.schema(FORMATS[name])}
