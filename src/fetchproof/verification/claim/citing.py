"""Which fields of a claim are citations of the others."""

from collections.abc import Sequence

from fetchproof.formats.storage import Json
from fetchproof.replies.pointers import join
from fetchproof.verification.claim.fields import Field, Record, Role
from fetchproof.verification.vocabulary import has_word, listed, stems_of


def _role(name: str) -> Role:
    words = stems_of(name)
    if words and words <= listed("source") | listed("source_suffix"):
        return "source"
    if words and words <= listed("quote") | {"source", "supporting", "text"} and words != {"text"}:
        return "quote"
    return "annotation" if words and words <= listed("annotation") else "value"


def wrapped_key(value: dict[str, Json]) -> str | None:
    """The key of the value in `{"value": 9.99, "source": "https://...", "quote": "..."}`."""
    wrapped = next((str(name) for name in value if str(name).lower() in listed("wrapped")), None)
    if wrapped is None:
        return None
    roles = [_role(str(name)) for name in value if name != wrapped]
    cites = any(has_word(str(name), "source") or has_word(str(name), "quote") for name in value)
    return wrapped if roles.count("value") <= cites else None


def _is_url(field: Field) -> bool:
    text = field.value.strip() if isinstance(field.value, str) else ""
    return "://" in text[:12] or (
        " " not in text and (text.startswith("/") or text.endswith((".html", ".htm", ".json")))
    )


def _cite(cited: Sequence[Field], citations: Sequence[Field]) -> None:
    for citation in citations:
        citation.role = "source" if _is_url(citation) else "quote"
    given = [citation for citation in citations if isinstance(citation.value, str) and citation.value.strip()]
    for field in cited:
        field.sources += tuple(citation for citation in given if citation.role == "source")
        field.quotes += tuple(citation for citation in given if citation.role == "quote")


def cite_wrapped(members: dict[str, list[Field]], wrapped: str) -> None:
    for name, fields in members.items():
        if (role := _role(name)) == "annotation":
            for field in fields:
                field.role = role
        elif role != "value":
            _cite(members[wrapped], fields)


def cite_siblings(members: dict[str, list[Field]], record: Record) -> None:
    """`price_source` and `price_quote` cite `price`; `source` cites the whole record; `sources` may map names."""
    by_words = {stems_of(name): fields for name, fields in members.items()}
    citing = listed("source") | listed("quote")
    for name, fields in members.items():
        words = stems_of(name)
        if words.isdisjoint(citing):
            continue
        if (rest := words - citing - listed("source_suffix")) and rest in by_words:
            _cite(by_words[rest], fields)
        elif not rest:
            _cite_by_name(members, name, record)


def _cite_by_name(members: dict[str, list[Field]], name: str, record: Record) -> None:
    for field in members[name]:
        named = field.pointer.rpartition(join("", name) + "/")[2].partition("/")[0]
        if named in members and named != name:
            _cite(members[named], [field])
        elif _is_url(field) and _role(name) == "source":
            field.role = "source"
            record.sources += (field,)
