"""What a claim's records say of each other: which fields identify one, which are repeated, and which are computed."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from decimal import Decimal

from fetchproof.values.found import magnitude
from fetchproof.verification.claim.fields import Field, Record
from fetchproof.verification.vocabulary import has_word, listed

NAME_WEIGHT = 2.1
"""A name outweighs two other values, but not a code and another value."""
CODE_WEIGHT = 1.5
_VARIED = 0.7
"""The share of distinct values from which a column tells its records apart."""
_LONGEST_NAME = 300
_LONGEST_ENTRY = 40
"""A description this short may be all that names a line of an order."""


def identify(records: Sequence[Record]) -> None:
    lists = defaultdict(list)
    for record in records:
        lists[record.column].append(record)
    sizes = Counter((record.parent, record.column) for record in records)
    counts = {Decimal(size) for size in sizes.values() if size > 1}
    counts |= {Decimal(0) for field in records[0].fields if field.value == []}
    for fellows in lists.values():
        _weigh(fellows)
        names = Counter(record.name.typed for record in fellows if record.name)
        seen: Counter[object] = Counter()
        positions: Counter[Record | None] = Counter()
        for record in fellows:
            record.is_alone = len(fellows) == 1
            record.is_unique = record.name is not None and names[record.name.typed] == 1
            content = record.parent, *((field.column, field.typed) for field in record.fields)
            record.repeats = seen[content] if record.name else 0
            seen[content] += 1
            positions[record.parent] += 1
            for field in record.fields:
                field.is_computed = _is_computed(field, positions[record.parent], counts)
            _qualify(record)


def _weigh(fellows: Sequence[Record]) -> None:
    columns = defaultdict(list)
    for field in (field for record in fellows for field in record.fields if not field.in_list):
        if field.typed.kind in ("text", "code", "url", "country", "currency") or field.typed.readings:
            columns[field.column].append(field)
    variety = {column: len({f.typed for f in fields}) / len(fields) for column, fields in columns.items()}
    for column, fields in columns.items():
        is_constant = len(fields) > 1 and variety[column] * len(fields) < 1.5
        for field in fields:
            is_code = field.key.is_a("code", "url") and variety[column] >= _VARIED
            field.weight = CODE_WEIGHT if is_code else 0.0 if is_constant else 1.0
    for record in fellows:
        named = [field for field in record.fields if field.weight and len(field.typed.text) <= _LONGEST_NAME]
        best = max(named, key=lambda field: (variety[field.column] >= _VARIED, _naming(field)), default=None)
        is_lone_top = len(fellows) == 1 and record.parent is None
        if best and (_naming(best) > 3 or not is_lone_top):
            record.name = best
            best.weight = NAME_WEIGHT if _naming(best) > 2 and best.typed.kind == "text" else CODE_WEIGHT


def _naming(field: Field) -> int:
    kind, key = field.typed.kind, field.key
    if key.is_a("name"):
        return 6
    if key.is_a("code", "url"):
        return 4
    if kind == "text":
        return (
            5
            if key.near and key.near.name == "name"
            else 0
            if key.kind == "prose" and len(field.typed.text) > _LONGEST_ENTRY
            else 3
        )
    if kind in ("country", "currency"):
        return 3
    return 2 if kind in ("code", "url", "date") else int(key.kind != "money")


def _number(field: Field) -> Decimal | None:
    return magnitude(field.typed.readings[0]) if field.typed.readings else None


def _is_computed(field: Field, position: int, counts: set[Decimal]) -> bool:
    key, number = field.key, _number(field)
    is_envelope = field.record.parent is None and bool(counts) and bool(key.words) and key.words <= listed("envelope")
    if key.kind == "computed" or (is_envelope and "total" not in key.words):
        return True
    if (
        has_word(key.name, "position")
        and not field.record.is_alone
        and field.typed.text in (str(position), str(position - 1))
    ):
        return True
    if number is None:
        return False
    if has_word(key.name, "count") and number in counts:
        return True
    return any(abs(number - result) < (1 if key.unit == "%" else Decimal("0.011")) for result in _results(field))


def _results(field: Field) -> Iterator[Decimal]:
    """A total time from its parts, and a discount from two prices."""
    is_total, is_discount = field.key.is_a("total_time"), field.key.words & {"discount", "saving", "save", "off"}
    family = "time" if is_total else "price" if is_discount else ""
    parts = [n for f in field.record.fields if f is not field and f.key.is_a(family) and (n := _number(f))]
    if is_total and parts:
        yield sum(parts, Decimal())
    elif is_discount:
        for low, high in ((low, high) for low in parts[:6] for high in parts[:6] if low < high):
            yield 100 * (high - low) / high if field.key.unit == "%" else high - low


def _qualify(record: Record) -> None:
    """A key says less where another key of its record has as good a right to its meaning."""
    figures = [field.key for field in record.fields if field.typed.readings]
    ratings = {key.words for key in figures if key.near and key.near.name == "rating"}
    # Beside a `sale_price` the `price` may be the former one, and a hotel's `stars` are not its rating.
    is_shared = {
        "price": any(key.is_a("sale_price", "gross_price") for key in figures),
        "rating": len(ratings) > 1 and {"star"} in ratings,
    }
    outers = Counter(words for words, _ in {(field.key.words, field.key.outer) for field in record.fields})
    for field in record.fields:
        if field.key.outer and (outers[field.key.words] > 1 or field.typed.kind == "null"):
            field.key = field.key._replace(needs_outer=True)
        if field.key.concept and is_shared.get(field.key.concept.name):
            field.key = field.key._replace(concept=None)
