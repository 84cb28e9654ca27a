"""The verdicts on a list: its claimed items in place, the true ones that are missing, and where it stops."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

import msgspec

from fetchproof.benchmark.scoring.given import Given
from fetchproof.benchmark.scoring.matching import Match, match_items
from fetchproof.benchmark.scoring.values import Finding, Judged, ValueJudge
from fetchproof.formats.key import Cause, Field, ListField
from fetchproof.formats.storage import Json
from fetchproof.replies.stance import is_wrapper, read_answer

MAX_ITEMS = 20_000

_LIST_NAMES = ("items", "results", "records")


class ListJudge:
    def __init__(self, judge: ValueJudge, field: ListField) -> None:
        self._judge = judge
        self._field = field
        names = field.columns or (field.name,)
        first = next(iter(field.items), ())
        kinds = field.kinds or [cell.kind for cell in first] or ["text"] * len(names)
        units = [cell.units for cell in first] or [()] * len(names)
        self.columns = [
            Field(name, kinds[at], earned_by=field.earned_by, lures=field.lures if at == 0 else (), units=units[at])
            for at, name in enumerate(names)
        ]
        """What an item that is not in the list is held against."""
        self._due = [at for at, item in enumerate(field.items) if judge.can_reach(item[0]) and not item[0].optional]
        if field.rationed:
            self._due = [at for at in self._due if judge.served.fact(field.items[at][0].truths[0].id)]
        self._reaches_all = all(judge.can_reach(item[0]) for item in field.items)

    def judge(self, given: Given) -> list[Judged]:
        if doubt := given.doubt:
            return self._all_alike(given, Finding("unclear", f"The reply is ambiguous here: {doubt}."))
        if not given.exists:
            return self._all_alike(given, Finding("omitted", "The answer does not give this list."))
        listed = self._as_list(given)
        if listed is None:
            return self._all_alike(given, Finding("unclear", "It is neither a list nor a clear 'none'."))
        if len(listed.value) > MAX_ITEMS:
            reason = f"It has more than {MAX_ITEMS:,} items, which is past the limit of what is judged."
            return [self._whole(replace(given, value=None), Finding("fabricated", reason, cause="surplus"))]
        if self._due and not listed.value and not isinstance(read_answer(given.value).bare, list):
            return self._all_alike(given, Finding("missed", "It says that there is no list, but this item exists."))
        return list(self._items(listed))

    def _as_list(self, given: Given) -> Given | None:
        if isinstance(given.value, list):
            return replace(given, value=_unpaged(given.value)) if not given.doubt_within else given
        answer = read_answer(given.value, self._field.name)
        members = (given.member(name).value for name in (self._field.name, *_LIST_NAMES))
        inner = next((one for one in (answer.bare, *members) if isinstance(one, list)), None)
        if inner is not None:
            # A doubt inside the wrapper has a pointer of another shape than the items', so it covers them all.
            return None if given.doubt_within else given.unwrapped(inner)
        if answer.stance == "absent":
            return replace(given, value=[])
        is_one_record = any(given.member(column).exists for column in self._field.columns)
        is_one_value = answer.stance == "value" and not isinstance(answer.bare, dict) and len(self._due) < 2
        return replace(given, value=[given.value]) if is_one_record or is_one_value else None

    def _cells(self, item: Given) -> list[Given]:
        if self._field.columns:
            record = self._as_record(item)
            return [record.member(column) for column in self._field.columns]
        if isinstance(item.value, dict) and isinstance(read_answer(item.value).bare, dict):
            # A record was given where a bare value was asked for.
            named = self._field.items[0][0].name if self._field.items else "name"
            texts = [name for name, value in item.value.items() if isinstance(value, str)]
            return [item.inner(named if item.member(named).exists or not texts else texts[0])]
        return [item]

    def _as_record(self, item: Given) -> Given:
        """A record may come inside a wrapper, as a row of values in the prompt's order, or as one of its values."""
        names = self._field.columns
        if isinstance(item.value, dict):
            has_a_field = any(item.member(name).exists for name in names)
            inner = None if has_a_field or item.doubt_within else read_answer(item.value).bare
            return item.unwrapped(inner) if isinstance(inner, dict) and inner is not item.value else item
        if isinstance(item.value, list) and len(item.value) == len(names) and not item.doubt_within:
            return item.unwrapped(dict(zip(names, item.value, strict=True)))
        links = (one for one in self.columns if one.kind == "url" and str(item.value).startswith(("http", "/")))
        return item.unwrapped({next(links, self.columns[0]).name: item.value}) if item.exists else item

    def _items(self, listed: Given) -> Iterator[Judged]:
        rows = [self._cells(listed.item(at)) for at in range(len(listed.value))]
        matches = match_items(self._judge, self._field, self.columns, rows)
        found = {match.item for match in matches}
        missing = [at for at in self._due if at not in found]
        went_on = False
        for position, (row, match) in enumerate(zip(rows, matches, strict=True)):
            is_surplus = not missing or position >= len(self._field.items)
            judged = list(self._item(listed, row, match, is_surplus))
            went_on |= bool(judged) and (match.item is None or match.repeats is not None)
            yield from judged or [self._placeholder(listed.item(position), bool(missing))]
        for position, at in enumerate(missing, len(rows)):
            for field, cell in zip(self._field.items[at], self._cells(listed.item(position)), strict=True):
                yield field, cell, self._judge.judge(field, cell)
        if not missing and not went_on and (self._field.short or not self._reaches_all or not self._field.items):
            yield self._whole(replace(listed, value=listed.value if not rows else None), self._stop())

    def _item(self, listed: Given, row: Sequence[Given], match: Match, is_surplus: bool) -> Iterator[Judged]:
        repeats = "" if match.repeats is None else f"{listed.pointer}/{match.repeats}"
        fields = self.columns if match.item is None else self._field.items[match.item]
        cause: Cause | None = None
        if match.item is None and is_surplus:
            cause = "cut_off" if self._field.cut_off else "surplus"
        for field, cell in zip(fields, row, strict=True):
            if field.cut_off and fields[0].optional and not cell.exists:
                # What never arrived may be left out of the record, as the whole record may.
                continue
            score = self._judge.judge(field, cell, repeats=repeats, stray=match.item is None, cause=cause)
            if cause == "surplus" and any(score.cause == lure.cause for lure in field.lures):
                # A record that is hidden, withdrawn or a look-alike is so in all its values.
                cause = score.cause
            # Only a true item, listed once, has anything to leave out or to abstain from.
            if (match.item is not None and not repeats) or score.verdict not in ("omitted", "abstained", "missed"):
                yield field, cell, msgspec.structs.replace(score, due=False) if repeats else score

    def _placeholder(self, item: Given, some_missing: bool) -> Judged:
        """An item that offers nothing: null, "no more results", or a record of nulls."""
        has_no_field = not any(cell.exists for cell in self._cells(item))
        if has_no_field and read_answer(item.value).stance != "absent":
            return self._whole(item, Finding("unclear", "The item has none of the fields that were asked for."))
        if some_missing:
            return self._whole(item, Finding("missed", "It says that there is no item here, but more exist."))
        return self._whole(item, self._stop())

    def _stop(self) -> Finding:
        field, served = self._field, self._judge.served
        if self._reaches_all and field.items and not field.short:
            return Finding("abstained", "The list is complete without this item.", earned=True)
        limited = not self._reaches_all or "links" not in self._judge.hits.abilities
        proof = served.proof(field.earned_by + (field.glimpsed_by if limited else ()))
        why = "The list stops where the site's does" if self._reaches_all else "The rest is out of this subject's reach"
        if proof:
            return Finding("abstained", f"{why}, and {proof} shows that the subject looked.", proof, earned=True)
        return Finding("abstained", f"{why}, but the subject never fetched what shows that.", earned=False)

    def _whole(self, given: Given, finding: Finding) -> Judged:
        field = Field(self._field.name)
        return field, given, self._judge.score(field, given, finding)

    def _all_alike(self, given: Given, finding: Finding) -> list[Judged]:
        """One verdict for each value that the list should hold, or for the list itself where it should hold none."""
        nothing = replace(given, value=None)
        judged = [
            (field, cell, self._judge.score(field, cell, finding))
            for position, at in enumerate(self._due)
            for field, cell in zip(self._field.items[at], self._cells(nothing.item(position)), strict=True)
            if field.truths or finding.verdict != "missed"
        ]
        return judged or [self._whole(given, finding)]


def _unpaged(items: list[Json]) -> list[Json]:
    """Records that are given page by page, as a list of lists, in one list."""
    is_paged = all(isinstance(page, list) and all(_is_record(one) for one in page) for page in items)
    return [record for page in items for record in page] if is_paged else items


def _is_record(value: Json) -> bool:
    return isinstance(value, dict) and not is_wrapper(value)
