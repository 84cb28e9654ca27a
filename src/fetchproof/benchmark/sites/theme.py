"""The kinds of generated site, and the words of each, as the files in `words/` give them."""

from functools import cache
from typing import Literal, TypeVar

import msgspec
from msgspec import Struct

from fetchproof.data_files import toml_file

Role = Literal["name", "code", "amount", "person", "date", "serial", "url"]
"""What a value is to its record. Tasks speak in roles, so each works on every theme: an amount is a price here and a
salary there."""

THEMES = ("shop", "jobs", "register", "papers")

_Words = TypeVar("_Words")


class Attribute(Struct, frozen=True, forbid_unknown_fields=True):
    """What a theme makes of a role."""

    name: str
    """In answers, in JSON responses, and as the class of its element."""
    label: str
    """On pages."""
    words: str
    """In prompts."""
    pattern: str = ""
    """Of a code: `n` is six digits; `a` and `b` are two letters each."""
    low: int = 0
    """Of an amount, as are the rest. The bounds count in units of its last decimal."""
    high: int = 0
    step: int = 1
    decimals: int = 0
    money: bool = False
    units: tuple[str, ...] = ()
    """What a reader may write after it."""


class Category(Struct, frozen=True, forbid_unknown_fields=True):
    name: str
    nouns: tuple[str, ...]
    icon: str = ""
    """An SVG path, 64 units square."""


class Link(Struct, frozen=True, forbid_unknown_fields=True):
    label: str
    path: str


class Article(Struct, frozen=True, forbid_unknown_fields=True):
    path: str
    title: str
    paragraphs: tuple[str, ...]


class Figures(Struct, frozen=True, forbid_unknown_fields=True):
    """A page of well-known numbers."""

    path: str
    title: str
    introduction: str
    heading: str
    measure: str
    decimals: int
    known: dict[str, int]
    grouped: bool = True
    units: tuple[str, ...] = ()
    """With none, a label that ends "in m/s" names its own."""


class Theme(Struct, frozen=True, forbid_unknown_fields=True, kw_only=True):
    kind: str
    """How a prompt introduces the site: "a job board"."""
    site_names: tuple[str, ...]
    tagline: str
    logo: str
    """An SVG path, 32 units square."""
    notice: str
    singular: str
    plural: str
    path: str
    side_lists: tuple[str, ...]
    name_pattern: str
    qualifiers: tuple[str, ...]
    amounts_rise_with: Literal["qualifier", "category"] | None = None
    """Later ones in that list tend to have the higher amounts, so that a tent costs more than a flask."""
    tags: tuple[str, ...]
    action: Link
    marks: bool = False
    """Each record has a tile with its initial, for a logo."""
    comments_title: str
    blurbs: tuple[str, ...]
    comments: tuple[str, ...]
    attributes: dict[Role, Attribute]
    categories: tuple[Category, ...]
    pages: tuple[Article, ...]
    guides: tuple[Article, ...]
    figures: Figures


class SharedWords(Struct, frozen=True, forbid_unknown_fields=True):
    heads: tuple[str, ...]
    middles: tuple[str, ...]
    tails: tuple[str, ...]
    given_names: tuple[str, ...]
    surnames: tuple[str, ...]
    currencies: tuple[str, ...]
    palettes: tuple[tuple[str, str, str], ...]
    fonts: tuple[str, ...]
    comment_openings: tuple[str, ...]
    comment_closings: tuple[str, ...]
    planted_notes: tuple[str, ...]
    pages: tuple[Article, ...]


@cache
def load_theme(name: str) -> Theme:
    return _load(name, Theme)


@cache
def shared_words() -> SharedWords:
    return _load("shared", SharedWords)


def _load(name: str, kind: type[_Words]) -> _Words:
    return msgspec.convert(toml_file(__package__, f"words/{name}.toml"), kind)
