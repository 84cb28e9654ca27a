"""Check a real extraction against its evidence."""

import os
from collections.abc import Iterable
from pathlib import Path
from typing import TypedDict, Unpack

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
    if isinstance(claim, os.PathLike):
        return verify_file(claim, evidence, **options)
    return _verify(_from_string(claim) if isinstance(claim, str) else ParsedClaim(claim), evidence, options)


def verify_file(path: StrPath, evidence: StrPath | Iterable[StrPath], **options: Unpack[Options]) -> Verification:
    """As `verify`, for a claim in a file."""
    return _verify(read_claim_file(Path(path)), evidence, options, Path(path))


def check_options(**options: Unpack[Options]) -> None:
    """Refuse unusable options now, before work that would be lost."""
    _checks(options)


def _from_string(claim: str) -> ParsedClaim:
    if "\n" in claim or "{" in claim or claim.lstrip().startswith("["):
        return parse_claim(claim, "the claim")
    if claim.lower().endswith(_CLAIM_SUFFIXES):
        raise FetchproofError(f"the claim {claim!r} is a file's name; pass Path({claim!r}), or the parsed JSON")
    return ParsedClaim(claim)


def _local(path: StrPath) -> Path:
    if os.fspath(path).startswith(("http:/", "https:/")):
        raise FetchproofError("the evidence is a URL, and verify never fetches; save the page first, or use guard")
    return Path(path)


def _verify(
    claim: ParsedClaim, evidence: StrPath | Iterable[StrPath], options: Options, *claim_files: Path
) -> Verification:
    checks = _checks(options)
    paths = [evidence] if isinstance(evidence, str | os.PathLike) else evidence
    documents = Evidence(list(map(_local, paths)), sites=_texts(options.get("sites", ())), exclude=claim_files)
    verification = judge(claim, documents, checks, lambda: documents.notes)
    documents.refuse_if_incomplete(verification)
    return verification


def _checks(options: Options) -> Checks:
    if unknown := sorted(options.keys() - Options.__annotations__.keys()):
        raise TypeError(f"unknown option {unknown[0]!r}; the options are {', '.join(Options.__annotations__)}")
    return Checks(
        sentinels=_texts(options.get("sentinels", ())),
        derived=_texts(options.get("derived", ())),
        schema=_schema(options.get("schema")),
        require_complete=options.get("require_complete", False),
        require_citations=options.get("require_citations", False),
        max_unsupported=options.get("max_unsupported", 0.0),
        min_supported=options.get("min_supported", 1),
        sample=options.get("sample", 0),
        seed=str(options.get("seed", "0")),
    )


def _schema(given: Json) -> Json:
    if hasattr(given, "model_json_schema"):
        return given.model_json_schema(mode="serialization")
    if isinstance(given, str | os.PathLike):
        given = read_schema(Path(given))
    return None if given is None else checked_schema(given)


def _texts(given: Iterable[str]) -> tuple[str, ...]:
    return (given,) if isinstance(given, str) else tuple(given)
