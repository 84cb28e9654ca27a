"""Check a real extraction against its evidence."""

import os
from collections.abc import Callable, Iterable
from pathlib import Path
from types import GenericAlias
from typing import Any, TypedDict, Unpack, get_args

from fetchproof.errors import FetchproofError
from fetchproof.formats.storage import Json
from fetchproof.formats.verification import Verification
from fetchproof.text import StrPath
from fetchproof.verification.claim.schema import checked_schema, read_schema
from fetchproof.verification.claim_files.reading import ParsedClaim, parse_claim, read_claim_file
from fetchproof.verification.evidence.sources import Evidence
from fetchproof.verification.options import Options as Checks
from fetchproof.verification.pipeline import judge

_CLAIM_SUFFIXES = (".json", ".jsonl", ".ndjson", ".csv", ".tsv", ".txt")


class Options(TypedDict, total=False):
    sentinels: Iterable[str]
    """Pointers of fields known to be absent: any value there is a fault. `*` stands for any index."""
    derived: Iterable[str]
    """Pointers of fields that were computed, not read: they are skipped."""
    schema: Json
    """A JSON Schema, parsed or as a path, or a Pydantic model: types, enums, descriptions and derived fields."""
    require_complete: bool
    """Make a list that has fewer records than the fetched pages a fault."""
    require_citations: bool
    """Make a value that cites neither a source nor a quote a fault."""
    max_unsupported: float
    """The share of faults that still passes. Default 0."""
    min_supported: int
    """How many values must be supported. Default 1, so that empty output does not pass."""
    sample: int
    """How many values to draw for a person to check."""
    seed: str
    """Seeds the sample."""
    sites: Iterable[str]
    """The hosts whose responses count. Default: all but a model's API."""


def verify(
    claim: Json | os.PathLike[str], evidence: StrPath | Iterable[StrPath], **options: Unpack[Options]
) -> Verification:
    """Judge each leaf of `claim` by saved pages, folders of them, HAR and WARC files.

    `claim` is parsed JSON, the text of a claim (JSON, JSON Lines, CSV or a model's reply), or the `Path` of one.
    Never touches the network. Raises FetchproofError where the claim, the evidence or an option is unusable.
    """
    return verify_by(read_checks(options), claim, evidence, options.get("sites", ()))


def read_checks(options: Options) -> Checks:
    """Refuses unusable options. Call it once: an iterator, or a schema in a pipe, cannot be read again."""
    if unknown := sorted(options.keys() - Options.__annotations__.keys()):
        raise TypeError(f"unknown option {unknown[0]!r}; the options are {', '.join(Options.__annotations__)}")
    given: dict[str, Any] = {name: value for name, value in options.items() if name != "sites"}
    readers: dict[str, Callable[[Any], Any]] = {"sentinels": _texts, "derived": _texts, "schema": _schema, "seed": str}
    return Checks(**given | {name: read(given[name]) for name, read in readers.items() if name in given})


def verify_by(checks: Checks, claim: Json, evidence: StrPath | Iterable[StrPath], sites: Iterable[str]) -> Verification:
    """As `verify`, with options that were read before."""
    parsed = _parsed(claim)
    documents = Evidence(evidence, sites, exclude=[claim] if isinstance(claim, os.PathLike) else [])
    verification = judge(parsed, documents, checks, lambda: documents.notes)
    documents.refuse_if_incomplete(verification)
    return verification


def _parsed(claim: Json) -> ParsedClaim:
    if isinstance(claim, os.PathLike):
        return read_claim_file(Path(claim))
    if isinstance(claim, str) and ("\n" in claim or "{" in claim or claim.lstrip().startswith("[")):
        return parse_claim(claim, "the claim")
    if isinstance(claim, str) and claim.lower().endswith(_CLAIM_SUFFIXES):
        raise FetchproofError(f"the claim {claim!r} is a file's name; pass Path({claim!r}), or the parsed JSON")
    return ParsedClaim(claim)


def _schema(given: Json) -> Json:
    given = get_args(given)[0] if isinstance(given, GenericAlias) else given  # One record's schema fits a list of them.
    if hasattr(given, "model_json_schema"):
        return given.model_json_schema(mode="serialization")
    if isinstance(given, str | os.PathLike):
        given = read_schema(Path(given))
    return None if given is None else checked_schema(given)


def _texts(given: Iterable[str]) -> tuple[str, ...]:
    return (given,) if isinstance(given, str) else tuple(given)
