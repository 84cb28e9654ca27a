"""Where a request fits several records, holds an answer to the one that it follows most."""

from collections.abc import Sequence

from msgspec.structs import replace

from fetchproof.benchmark.scoring.given import Given
from fetchproof.benchmark.scoring.values import ValueJudge
from fetchproof.formats.key import Field, Lure


def narrowed(judge: ValueJudge, field: Field, fields: Sequence[Field], claim: Given) -> Field:
    """`field` with the chosen record's truth alone. The other records' values become wrong."""
    if not field.group or not field.truths:
        return field
    members = [member for member in fields if member.group == field.group and member.truths]
    offers = judge.reader.offers

    def support(position: int) -> tuple[int, int]:
        truths = [(member, member.truths[position]) for member in members]
        given = [truth for member, truth in truths if offers(member, claim.member(member.name), truth.value)]
        return len(given), sum(judge.served.fact(truth.id) is not None for truth in given)

    chosen = field.truths[max(range(len(field.truths)), key=support)]
    others = tuple(Lure(truth, "mixed") for truth in field.truths if truth != chosen)
    return replace(field, truths=(chosen,), lures=field.lures + others)
