"""From what was kept of all pages to one case for each field."""

from collections.abc import Iterator, Sequence

from fetchproof.verification.candidates.offers import Right
from fetchproof.verification.claim.fields import Field, Record
from fetchproof.verification.decide import Case
from fetchproof.verification.findings import Finding, Findings, Reading, merged

_MOST_COMPARED = 50


def cases(records: Sequence[Record], findings: Findings) -> Iterator[Case]:
    own = {record: findings.own_readings(record) for record in records}
    placed = {record.column for record in records if own[record]}
    for record in records:
        loose = [reading for reading in findings.readings.get(record, ()) if not reading.is_firm]
        readings = own[record] or [reading for reading in loose if reading.has_name] or loose
        # Where no record of a list could be placed, its values are still sought one by one.
        is_found = bool(readings) or record.column not in placed or record.name is None
        is_repeat = record.repeats >= max(1, max((reading.copies for reading in readings), default=0)) and bool(
            readings
        )
        fullest = _fullest(readings)
        for field in record.fields:
            is_stated = field.typed.kind == "null" or field.is_a_choice
            found = merged([reading.findings[field] for reading in (fullest if is_stated else readings)])
            if (
                field.typed.kind != "null"
                and not (field.key.declared.enum and readings)
                and found.facts is None
                and not (found.claimed and found.claimed.right > Right.NONE and not found.rival)
            ):
                found = _with_other_pages(field, found, readings, loose, findings)
            yield Case(
                field,
                found,
                is_record_found=is_found,
                is_repeat=is_repeat,
                discounted=findings.discounted.get(field.typed),
            )


def _fullest(readings: Sequence[Reading]) -> list[Reading]:
    """A page that has only some of what another has of the record may be about a thing with a like name."""
    pages = [reading for reading in readings[:_MOST_COMPARED] if reading.is_whole_page]
    held = [{field for field, found in page.findings.items() if field.weight and found.claimed} for page in pages]
    lesser = [page for page, own in zip(pages, held, strict=True) if any(own < other for other in held)]
    return [reading for reading in readings if not any(reading is page for page in lesser)]


def _with_other_pages(
    field: Field, found: Finding, own: Sequence[Reading], loose: Sequence[Reading], findings: Findings
) -> Finding:
    """Another page counts if the record links to it, it has the same template, or the field is the whole site's."""
    stray = findings.strays.get(field.typed)
    is_contradicted = found.rival is not None and found.rival.right > Right.NONE
    links = {link for reading in own for link in reading.links} - {at for reading in own for at in reading.addresses}
    slots = (slot for reading in own for slot in sorted(reading.slots))
    moved = next((stray.slots[slot] for slot in slots if slot in stray.slots), None) if stray else None
    # Records of one list share ids too, as of their category.
    if stray and not moved and (ids := sorted(links & stray.by_id.keys())):
        return Finding(stray.by_id[ids[0]])
    if stray and not is_contradicted and links & stray.addresses:
        return Finding(stray.first._replace(right=Right.SHOWN))
    if found.claimed or moved:
        return found._replace(claimed=found.claimed or moved)
    if is_contradicted:
        return found
    record = field.record
    is_the_things_own = field.key.concept is not None and not field.key.is_a(
        "phone", "fax", "email", "location", "country"
    )
    if record.is_alone and not is_the_things_own:
        elsewhere = merged([reading.findings[field] for reading in loose]).claimed
        is_telling = elsewhere and elsewhere.right >= (
            Right.LABELLED if field.typed.kind == "number" and len(field.typed.text) < 4 else Right.UNSEEN
        )
        return Finding(elsewhere._replace(right=Right.NEARBY)) if elsewhere and is_telling else found
    is_shared = not field.weight and not field.in_list and not record.is_alone and field.typed.kind != "number"
    return Finding(stray.first) if stray and (is_shared or not own) else found
