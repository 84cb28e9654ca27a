"""How a value stands to its record."""

from enum import IntEnum


class Bond(IntEnum):
    """From the weakest claim on a verdict to the strongest."""

    RELATED = 0
    """Among the page's related items."""
    LOOSE = 1
    """One of the two is in a record that the other is not in."""
    OPEN = 2
    """Neither is in any list."""
    APART = 3
    RECORD = 4
