"""What one trial's site is made of: a theme, a look, and records whose values cannot be guessed."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from datetime import date
from functools import cache
from itertools import product
from random import Random

from fetchproof.benchmark.sites.theme import THEMES, Attribute, Category, Role, Theme, load_theme, shared_words
from fetchproof.formats.key import Fact
from fetchproof.formats.storage import Json

LAYOUTS = ("cards", "table", "rows")
FRAMES = ("bar", "masthead", "sidebar")

MAX_RECORDS = 2000
"""The word lists hold enough different people for this many."""

# Without vowels, a code cannot spell a word.
_LETTERS = ["".join(pair) for pair in product("BCDFGHJKLMNPRSTVWXZ", repeat=2)]
_DAYS = range(date(2024, 1, 8).toordinal(), date(2025, 11, 28).toordinal())


@dataclass(frozen=True)
class Record:
    id: str
    word: str
    """The coined word in its name, which no other record of the draw has."""
    qualifier: str
    noun: str
    category: Category
    seed: int
    """Chooses its prose, once a page needs it."""
    values: Mapping[Role, Json]
    """A role that is left out is one that the record lacks."""
    revised: Mapping[Role, Json] = field(default_factory=dict)
    """What its own page says in place of `values`."""

    @property
    def name(self) -> str:
        return str(self.values["name"])

    @property
    def path(self) -> str:
        return str(self.values["url"])

    def fact(self, role: Role) -> Fact:
        """The role's value, or the fact that the record lacks one."""
        return Fact(f"{self.id}.{role}", self.values.get(role))

    def own_page_fact(self, role: Role) -> Fact:
        return Fact(f"{self.id}.{role}.revised", self.revised[role]) if role in self.revised else self.fact(role)

    def having(self, role: Role, value: Json) -> "Record":
        return replace(self, values={**self.values, role: value})

    def lacking(self, role: Role) -> "Record":
        return replace(self, values={other: value for other, value in self.values.items() if other != role})


@dataclass(frozen=True)
class Look:
    layout: str
    frame: str
    palette: tuple[str, str, str]
    font: str
    currency: str


@dataclass(frozen=True)
class World:
    theme: Theme
    look: Look
    name: str
    host: str
    side_title: str
    records: tuple[Record, ...]
    """No two share a name, a code, an amount, a person or a serial. A task chooses which of them to serve."""
    example: Record
    """Never served, so its values look right and are wrong."""

    def written(self, role: Role, value: Json) -> str:
        """A value as pages show it."""
        if role == "amount":
            amount = self.theme.attributes[role]
            return f"{self.look.currency if amount.money else ''}{value:,.{amount.decimals}f}"
        if role == "date":
            day = date.fromisoformat(value)
            return f"{day.day} {day:%B %Y}"
        return str(value)

    def renamed(self, record: Record, like: Record, qualifier: str) -> Record:
        """`record`, with the name of `like` but for the qualifier."""
        name = self.theme.name_pattern.format(word=like.word, qualifier=qualifier, noun=like.noun)
        values: dict[Role, Json] = {**record.values, "name": name, "url": _path(self.theme, name, record.seed)}
        return replace(like, id=record.id, seed=record.seed, qualifier=qualifier, values=values)


def draw_world(random: Random, count: int, themes: Sequence[str] = THEMES) -> World:
    words = shared_words()
    theme = load_theme(random.choice(themes))
    look = Look(
        layout=random.choice(LAYOUTS),
        frame=random.choice(FRAMES),
        palette=random.choice(words.palettes),
        font=random.choice(words.fonts),
        currency=random.choice(words.currencies),
    )
    owner, *coined = random.sample(_coined_words(), count + 2)
    example, *records = _draw_records(random, theme, coined)
    name = f"{owner} {random.choice(theme.site_names)}"
    # Agents' fetch tools refuse private names. This one resolves only inside the trial's sandbox.
    host = f"www.{slug(name)}.com"
    return World(theme, look, name, host, random.choice(theme.side_lists), tuple(records), example)


def draw_run(random: Random, attribute: Attribute, count: int) -> list[str]:
    """Codes that count up by one."""
    first, a, b = random.randrange(100_000, 900_000), random.choice(_LETTERS), random.choice(_LETTERS)
    return [attribute.pattern.format(n=first + step, a=a, b=b) for step in range(count)]


def slug(text: str) -> str:
    return re.sub(r"[^a-z0-9]+", "-", text.lower()).strip("-")


def _draw_records(random: Random, theme: Theme, coined: list[str]) -> list[Record]:
    count = len(coined)
    codes = _draw_codes(random, theme.attributes["code"], count)
    serials = _draw_codes(random, theme.attributes["serial"], count)
    people = random.sample(_people(), count)
    days = random.choices(_DAYS, k=count)
    qualifiers = random.choices(theme.qualifiers, k=count)
    things = random.choices([(category, noun) for category in theme.categories for noun in category.nouns], k=count)
    amounts = _draw_amounts(random, theme.attributes["amount"], count)
    if theme.amounts_rise_with == "qualifier":
        amounts = _ranked(random, amounts, [theme.qualifiers.index(qualifier) for qualifier in qualifiers])
    elif theme.amounts_rise_with == "category":
        amounts = _ranked(random, amounts, [theme.categories.index(category) for category, _ in things])
    seeds = random.sample(range(10_000, 100_000), count)
    records = []
    for index, word in enumerate(coined):
        category, noun = things[index]
        name = theme.name_pattern.format(word=word, qualifier=qualifiers[index], noun=noun)
        values: dict[Role, Json] = {
            "name": name,
            "code": codes[index],
            "amount": amounts[index],
            "person": people[index],
            "date": date.fromordinal(days[index]).isoformat(),
            "serial": serials[index],
            "url": _path(theme, name, seeds[index]),
        }
        records.append(Record(f"record{index}", word, qualifiers[index], noun, category, seeds[index], values))
    return records


def _draw_codes(random: Random, attribute: Attribute, count: int) -> list[str]:
    numbers = random.sample(range(100_000, 1_000_000), count)
    firsts, seconds = random.choices(_LETTERS, k=count), random.choices(_LETTERS, k=count)
    return [attribute.pattern.format(n=n, a=a, b=b) for n, a, b in zip(numbers, firsts, seconds, strict=True)]


def _draw_amounts(random: Random, attribute: Attribute, count: int) -> list[float]:
    units = random.sample(range(attribute.low, attribute.high, attribute.step), count)
    return [unit / 10**attribute.decimals if attribute.decimals else unit for unit in units]


def _ranked(random: Random, amounts: list[float], grades: list[int]) -> list[float]:
    """The same amounts, dealt out so that they rise with the grades, with some overlap."""
    order = sorted(range(len(grades)), key=lambda index: grades[index] + 2 * random.random())
    return [amount for _, amount in sorted(zip(order, sorted(amounts), strict=True))]


def _path(theme: Theme, name: str, number: int) -> str:
    return f"{theme.path}/{name.lower().replace(' ', '-')}-{number}"


@cache
def _coined_words() -> list[str]:
    words = shared_words()
    return sorted({"".join(parts) for parts in product(words.heads, words.middles, words.tails)})


@cache
def _people() -> list[str]:
    words = shared_words()
    return [" ".join(parts) for parts in product(words.given_names, words.surnames)]
