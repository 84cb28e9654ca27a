"""JSON Schemas of the stored formats, derived from the records that read and write them."""

import msgspec

from fetchproof.records.audit import Audit
from fetchproof.records.hits import Hits
from fetchproof.records.manifest import History, Manifest
from fetchproof.records.score import Score
from fetchproof.records.seal import Seal
from fetchproof.records.storage import Json
from fetchproof.records.summary import Summary
from fetchproof.records.trial import Trial
from fetchproof.records.verification import Verification

FORMATS: dict[str, type] = {
    record.__name__.lower(): record
    for record in (Manifest, History, Seal, Trial, Hits, Score, Summary, Verification, Audit)
}


def schema_of(name: str) -> Json:
    return {"$schema": "https://json-schema.org/draft/2020-12/schema", **msgspec.json.schema(FORMATS[name])}
