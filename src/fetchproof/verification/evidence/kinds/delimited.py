"""CSV and TSV."""

from itertools import islice

from fetchproof.verification.evidence.kinds.grid import Tables
from fetchproof.verification.tables import delimiter_of, table_rows

_SAMPLED_ROWS = 20


def is_table(text: str) -> bool:
    """For text with no type or name. Prose has commas too, but with a space after them."""
    delimiter = delimiter_of(text)
    widths = [len(row.cells) for row in islice(table_rows(text, delimiter), _SAMPLED_ROWS)]
    return len(widths) > 1 and min(widths) == max(widths) > 1 and f"{delimiter} " not in text.partition("\n")[0]


def to_html(text: str) -> str:
    return Tables().html(row.cells for row in table_rows(text if "\n" in text else text.replace("\r", "\n")))
