"""The word lists and other data files that lie beside the code."""

import tomllib
from functools import cache
from importlib.resources import files
from typing import Any


@cache
def toml_file(package: str, name: str) -> dict[str, Any]:
    """Read once and shared, so no caller may change it."""
    return tomllib.loads(text_file(package, name))


def lines_of(package: str, name: str) -> list[str]:
    """Without empty lines and comments."""
    return [line for line in text_file(package, name).splitlines() if line and not line.startswith("#")]


def text_file(package: str, name: str) -> str:
    return files(package).joinpath(name).read_text("utf-8")
