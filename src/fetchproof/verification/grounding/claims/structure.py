"""Which leaves of a claim form a record, and which are citations of the others."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Literal

from fetchproof.errors import FetchproofError
from fetchproof.formats.storage import Json
from fetchproof.replies.numbers import read_amount
from fetchproof.replies.pointers import join
from fetchproof.replies.values import MAX_DEPTH
from fetchproof.text import without_surrogates
from fetchproof.verification.grounding.search.needles import Needle
from fetchproof.verification.grounding.words import listed, mentions, name_words

_LONGEST_FIELD = 100
"""A list of more values than this is not one field of a record: each stands for itself."""

Role = Literal["value", "source", "quote", "annotation"]


@dataclass(eq=False, slots=True)
class Leaf:
    pointer: str
    value: Json
    key: str
    column: str
    """The pointer with `*` for each index."""
    in_list: bool = False
    role: Role = "value"
    sources: tuple["Leaf", ...] = ()
    quotes: tuple["Leaf", ...] = ()
    needle: Needle | None = None
    weight: float = 1.0
    """Its say in where the record stands."""


@dataclass(eq=False, slots=True)
class Record:
    collection: str
    """The column of the record itself; records of one list share it."""
    leaves: list[Leaf] = field(default_factory=list)
    sources: tuple[Leaf, ...] = ()
    """Cited for the record as a whole."""
    anchor: Leaf | None = None
    number: int = 0
    """Its position among its fellows."""
    is_lone: bool = False
    """It has no fellow in its list."""

    @property
    def is_named(self) -> bool:
        return self.anchor is not None and mentions(self.anchor.key, "name")

    def identifies(self, leaf: Leaf) -> bool:
        return leaf is self.anchor or (not leaf.in_list and mentions(leaf.key, "identifier"))


class Structure:
    def __init__(self, claim: Json) -> None:
        self.leaves: list[Leaf] = []
        self.records: list[Record] = []
        self._walk(claim, "", "", "", self._record(""), 0)

    def _record(self, collection: str) -> Record:
        self.records.append(record := Record(collection))
        return record

    def _walk(self, value: Json, pointer: str, column: str, key: str, record: Record, depth: int) -> None:
        if depth > MAX_DEPTH:
            raise FetchproofError(f"the claim is nested deeper than the limit of {MAX_DEPTH} levels")
        if isinstance(value, dict) and value:
            self._walk_object(value, pointer, column, key, record, depth + 1)
        elif isinstance(value, list | tuple) and value:
            is_row = column == record.collection != ""
            for index, item in enumerate(value):
                inner = f"{column}/{index if is_row else '*'}"
                own = (
                    self._record(inner) if len(value) > _LONGEST_FIELD or (_is_record(item) and not is_row) else record
                )
                self._walk(item, f"{pointer}/{index}", inner, key, own, depth + 1)
        elif value is None or isinstance(value, str | int | float | dict | list):
            pointer, value = without_surrogates(pointer), without_surrogates(value) if isinstance(value, str) else value
            self.leaves.append(leaf := Leaf(pointer, value, key, column, "*" in column[len(record.collection) :]))
            record.leaves.append(leaf)
        else:
            raise FetchproofError(
                f"the claim holds a {type(value).__name__} at {pointer or 'its top'}; pass plain JSON"
            )

    def _walk_object(
        self, value: dict[str, Json], pointer: str, column: str, key: str, record: Record, depth: int
    ) -> None:
        wrapped = _wrapped_key(value)
        is_flat_map = _maps_names_to_numbers(value)
        keyed = is_flat_map or _maps_ids_to_records(value)
        members: dict[str, list[Leaf]] = {}
        for name, member in value.items():
            first = len(self.leaves)
            inner = f"{column}/*" if keyed else column if name == wrapped else join(column, name)
            own = self._record(inner) if keyed else record
            if is_flat_map or (keyed and _is_a_name(str(name), member)):
                own.leaves.append(Leaf(join(pointer, name), str(name), "name", inner))
            self._walk(
                member, join(pointer, name), inner, key if name == wrapped or is_flat_map else str(name), own, depth
            )
            members[str(name)] = self.leaves[first:]
        if wrapped:
            _cite_wrapped(members, wrapped)
        elif any(mentions(name, "source") or mentions(name, "quote") for name in members):
            _cite_siblings(members, record)


def _is_record(item: Json) -> bool:
    if isinstance(item, dict):
        return len(item) > 1 and not _wrapped_key(item)
    return isinstance(item, list | tuple) and len(item) > 1


def _maps_ids_to_records(value: dict[str, Json]) -> bool:
    first = next(iter(value.values()))
    if len(value) < 2 or not isinstance(first, dict) or not first or _wrapped_key(first):
        return False
    return all(isinstance(member, dict) and member.keys() == first.keys() for member in value.values())


def _maps_names_to_numbers(value: dict[str, Json]) -> bool:
    """`{"Red Mug": 5, "Blue Jug": 7}`, but not `{"Price": 5, "Review Count": 7}`."""
    return len(value) > 1 and all(
        (" " in str(name) or str(name)[:1].isupper())
        and (member is None or read_amount(member))
        and not any(mentions(str(name), kind) for kind in ("price", "code", "measure"))
        for name, member in value.items()
    )


def _is_a_name(key: str, record: dict[str, Json]) -> bool:
    """In `{"Red Mug": {"price": 5}}` the key names the record. It gets no verdict, but it places the others."""
    return (" " in key or key != key.lower()) and not any(mentions(str(field), "name") for field in record)


def _role(name: str) -> Role:
    words = name_words(name)
    if words and words <= listed("source") | listed("source_suffix"):
        return "source"
    if words and words <= listed("quote") | {"quotes", "source", "supporting", "text"} and words != {"text"}:
        return "quote"
    return "annotation" if words and words <= listed("annotation") else "value"


def _wrapped_key(value: dict[str, Json]) -> str | None:
    """The key of the value in `{"value": 9.99, "source": "https://...", "quote": "..."}`."""
    wrapped = next((str(name) for name in value if str(name).lower() in listed("wrapped")), None)
    if wrapped is None:
        return None
    roles = [_role(str(name)) for name in value if name != wrapped]
    cites = any(mentions(str(name), "source") or mentions(str(name), "quote") for name in value)
    return wrapped if roles.count("value") <= cites else None


def _is_url(leaf: Leaf) -> bool:
    text = leaf.value.strip() if isinstance(leaf.value, str) else ""
    return "://" in text[:12] or (
        " " not in text and (text.startswith("/") or text.endswith((".html", ".htm", ".json")))
    )


def _cite(cited: Sequence[Leaf], citations: Sequence[Leaf]) -> None:
    for citation in citations:
        citation.role = "source" if _is_url(citation) else "quote"
    given = [citation for citation in citations if isinstance(citation.value, str) and citation.value.strip()]
    for leaf in cited:
        leaf.sources += tuple(citation for citation in given if citation.role == "source")
        leaf.quotes += tuple(citation for citation in given if citation.role == "quote")


def _cite_wrapped(members: dict[str, list[Leaf]], wrapped: str) -> None:
    for name, leaves in members.items():
        if (role := _role(name)) == "annotation":
            for leaf in leaves:
                leaf.role = role
        elif role != "value":
            _cite(members[wrapped], leaves)


def _cite_siblings(members: dict[str, list[Leaf]], record: Record) -> None:
    """`price_source` and `price_quote` cite `price`; `source` cites the whole record; `sources` may map names."""
    by_words = {name_words(name): leaves for name, leaves in members.items()}
    citing = listed("source") | listed("quote") | {"quotes"}
    for name, leaves in members.items():
        words = name_words(name)
        if words.isdisjoint(citing):
            continue
        if (rest := words - citing - listed("source_suffix")) and rest in by_words:
            _cite(by_words[rest], leaves)
        elif not rest:
            _cite_by_name(members, name, record)


def _cite_by_name(members: dict[str, list[Leaf]], name: str, record: Record) -> None:
    for leaf in members[name]:
        named = leaf.pointer.rpartition(join("", name) + "/")[2].partition("/")[0]
        if named in members and named != name:
            _cite(members[named], [leaf])
        elif _is_url(leaf) and _role(name) == "source":
            leaf.role = "source"
            record.sources += (leaf,)
