"""The word lists in `words/`."""

from typing import Any

from fetchproof.data_files import toml_file


def word_lists(name: str) -> dict[str, Any]:
    return toml_file(__package__, f"words/{name}.toml")
