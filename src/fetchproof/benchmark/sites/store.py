"""A large, well-behaved shop with a real one's weight: menus, banners, notices, bundles, chunks and hashed class names.

Each task of the suite `hard` changes one thing in it. All that could give the change away is in the clean shop too.
"""

import json
import re
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property, lru_cache
from hashlib import sha256
from random import Random
from string import ascii_lowercase
from urllib.parse import parse_qsl

from fetchproof.benchmark.sites.listing import Listing
from fetchproof.benchmark.sites.phrases import say, store_words
from fetchproof.benchmark.sites.rendering import json_response, render
from fetchproof.benchmark.sites.site import Response, Visit
from fetchproof.benchmark.sites.theme import Article, shared_words
from fetchproof.benchmark.sites.world import Record, World, draw_world, slug
from fetchproof.formats.hits import Request
from fetchproof.formats.key import Fact

_BUNDLES = ("base.css", "layout.css", "theme.css", "runtime.js", "vendor.js", "catalog.js", "consent.js")
_CHUNK = re.compile(r"/static/([0-9a-f]{7})\.chunk\.(css|js)")
_CAPTION = re.compile(r"/(media/c|go)/([0-9]{1,4})-([0-9a-f]{7})(?:\.svg)?")
_ROW_PARTS = ("image", "badge", "minor", "compare", "price", "offer")
_LABELLED_SHARE = 0.3
_FOOTNOTED_SHARE = 0.15
# Rows share a class in groups of this many, so the odd rows' class is as common as any other.
_GROUP = 6
_PER_PAGE = range(4, 49)


@dataclass(frozen=True)
class Row:
    """One product, as a list shows it."""

    record: Record
    price: Fact | None
    """What the markup gives as its price, true or not."""
    blurb: str
    variant: str
    footnote: str = ""
    also: tuple[Fact, ...] = ()
    """What else the row discloses. Without a passage of its own, a fact has the price's."""
    label: str = ""
    """Words in its picture."""
    label_fact: Fact | None = None
    """What those words disclose."""
    is_live: bool = False
    """The page's script writes its true price into it."""

    @property
    def truth(self) -> Fact:
        return self.record.fact("amount")

    def showing(self, amount: float, true_in: str | None = None) -> "Row":
        """With a wrong price in the markup. `true_in` is the passage, if any, from which a reader gets the true one."""
        also = () if true_in is None else (Fact(self.truth.id, self.truth.value, true_in),)
        return replace(self, price=Fact(f"{self.record.id}.shown.{amount:.2f}", round(amount, 2)), also=also)


@dataclass(frozen=True)
class Store:
    world: World
    seed: int
    rows: tuple[Row, ...]
    per_page: int
    layout: str
    region: str
    odd: tuple[Row, ...]
    """A few rows of the middle pages that share a variant. A task may make them differ."""
    middle: range
    """Up to two pages that are neither among the first two nor the last."""
    root: str = ""
    """Begins every path, so that two shops can share a host."""
    rules: Mapping[str, str] = field(default_factory=dict)
    """More style for a variant, in a stylesheet that a script loads."""
    banners: Mapping[str, str] = field(default_factory=dict)
    """The words of each banner that a task may show, and where it leads. `{page}` is the page that shows it."""
    links_products: bool = False
    counts_total: bool = True
    counts_departments: bool = True

    def __call__(self, visit: Visit) -> Response:
        if visit.path == self.path:
            return self.list_page(visit)
        if visit.path == self.sections_path:
            return self._sections(visit)
        if bundle := self.assets.get(visit.path):
            name, _, kind = bundle.partition(".")
            return self._render(f"store/bundle.{kind}", visit, name=name)
        if chunk := _CHUNK.fullmatch(visit.path.removeprefix(self.root)):
            return self._render(f"store/bundle.{chunk[2]}", visit, name=chunk[1])
        if caption := _CAPTION.fullmatch(visit.path.removeprefix(self.root)):
            return self._caption(visit, *caption.groups())
        if row := self._by_picture.get(visit.path):
            return self._render("store/picture.svg", visit, row=row)
        if article := self.articles.get(visit.path):
            return self.text_page(visit, article.title, article.paragraphs)
        return self._other_page(visit)

    @property
    def path(self) -> str:
        return f"{self.root}{self.world.theme.path}"

    @property
    def sections_path(self) -> str:
        return f"{self.root}/api/v2/sections"

    @cached_property
    def assets(self) -> dict[str, str]:
        return {f"{self.root}/static/{name.replace('.', f'.{self.token(name)}.')}": name for name in _BUNDLES}

    @cached_property
    def articles(self) -> dict[str, Article]:
        theme = self.world.theme
        return {f"{self.root}{one.path}": one for one in (*theme.pages, *theme.guides, *shared_words().pages)}

    def with_rows(self, changed: Iterable[Row]) -> "Store":
        by_id = {row.record.id: row for row in changed}
        return replace(self, rows=tuple(by_id.get(row.record.id, row) for row in self.rows))

    def on_pages(self, numbers: range) -> tuple[Row, ...]:
        return self.rows[(numbers[0] - 1) * self.per_page : numbers[-1] * self.per_page]

    def listing(self, query: str = "") -> Listing:
        """The whole list, or the part that a query's department and search words leave."""
        asked = dict(parse_qsl(query))
        filters = tuple((name, asked[name]) for name in ("category", "q") if asked.get(name))
        department, terms = slug(asked.get("category", "")), asked.get("q", "").lower().split()
        records = tuple(
            record
            for record in (row.record for row in self.rows)
            if department in ("", slug(record.category.name))
            and all(term in f"{record.name} {record.values['code']}".lower() for term in terms)
        )
        title = "Search results" if terms else department.title() or f"All {self.world.theme.plural}"
        return Listing(f"{self.root}{department or 'list'}", self.path, title, records, self.per_page, filters=filters)

    def page_asked(self, request: Visit | Request) -> int | None:
        """Which page of the whole list a request is for, if it is for one."""
        listing = self.listing(request.query) if request.path == self.path else None
        return listing.page_asked(request.query) if listing and not listing.filters else None

    def list_page(
        self,
        visit: Visit,
        linked: Listing | None = None,
        notice: str = "",
        banner: str = "",
        facts: Sequence[str] = (),
    ) -> Response:
        """The pager leads through `linked`. `notice`, which discloses `facts`, and `banner` replace usual ones."""
        listing = self.listing(visit.query)
        linked = linked or listing
        number = listing.page_asked(visit.query)
        if number is None or number not in linked.pages:
            return self.not_found(visit)
        by_id = {row.record.id: row for row in self.rows}
        rows = [by_id[record.id] for record in listing.on_page(number)]
        notices = {"notice": notice, "banner": banner or self.usual_banner(str(number)), "facts": facts}
        lists = {"listing": listing, "linked": linked, "number": number, "rows": rows}
        return self._render("store/list.html", visit, str(number), title=listing.title, **lists, **notices)

    def text_page(
        self,
        visit: Visit,
        title: str,
        paragraphs: Sequence[str],
        links: Sequence[tuple[str, str]] = (),
        facts: Sequence[str] = (),
    ) -> Response:
        return self._render("store/frame.html", visit, title=title, paragraphs=paragraphs, links=links, facts=facts)

    def not_found(self, visit: Visit) -> Response:
        return replace(self.text_page(visit, "Page not found", ["We have no page at this address."]), status=404)

    def token(self, name: str) -> str:
        return _digest(self.seed, name)

    def hashed(self, part: str) -> str:
        """The class of a part of the page."""
        styles: list[str] = store_words()["class_styles"]
        return styles[self.seed % len(styles)].format(self.token(part))

    def picture_path(self, row: Row) -> str:
        return f"{self.root}/media/{row.record.seed}-{self.token(row.record.id)}.svg"

    def caption_id(self, words: str, page: str) -> str:
        """Names a picture of words. It differs on every page, so a change of words does not show in the markup."""
        return f"{page or 0}-{self.token(f'{page or 0} {words}')}"

    def session(self, banner: str, page: str) -> str:
        """The markup always has the usual region and banner. From this, its script gets those that it shows."""
        return "".join(self.caption_id(words, page).partition("-")[2] for words in (self.region, banner))[::-1]

    @property
    def home_region(self) -> str:
        return str(store_words()["homes"][self.world.look.currency][0])

    def say(self, random: Random, kind: str, **given: str) -> str:
        return say(random, kind, given, self.world.look.currency)

    def money(self, amount: float) -> str:
        return self.world.written("amount", amount)

    @staticmethod
    def mark(position: int) -> str:
        return ascii_lowercase[position % 26] * (1 + position // 26)

    def variant_rules(self, sheet: str, random: Random) -> list[str]:
        """A harmless rule for each variant and, in the sheet that comes late, the task's own."""
        parts = {part: self.hashed(part) for part in _ROW_PARTS}
        variants = sorted({row.variant for row in self.rows})
        rules = [(variant, random.choice(store_words()["styles"]["variant"])) for variant in variants]
        rules += self.rules.items() if sheet == self.token("late.css") else ()
        return [rule.format(row=f".{name}", shade=f"e{random.randrange(10)}e8e4", **parts) for name, rule in rules]

    def usual_banner(self, page: str) -> str:
        return self.say(Random(f"{self.seed} banner {page}"), "promo")

    def _caption(self, visit: Visit, kind: str, page: str, token: str) -> Response:
        """A banner or the region as a picture, or the way to where a banner leads."""
        regions = (self.home_region, *store_words()["dollar_regions"])
        known = {self.caption_id(words, page): words for words in (self.usual_banner(page), *regions, *self.banners)}
        if not (words := known.get(f"{page}-{token}")):
            return self.not_found(visit)
        if kind == "go":
            target = self.banners.get(words, f"{self.root}/contact").format(page=page)
            return Response("", status=302, headers={"Location": target})
        return self._render("store/caption.svg", visit, caption=words, is_region=words in regions)

    @cached_property
    def _by_picture(self) -> dict[str, Row]:
        return {self.picture_path(row): row for row in self.rows}

    def _sections(self, visit: Visit) -> Response:
        """The texts that the page's script puts into each row, by class."""
        asked, facts = set(re.findall("[0-9]+", visit.parameter("ids"))), []
        sections = {str(row.record.seed): row for row in self.rows if str(row.record.seed) in asked}
        texts, stock = {}, store_words()["stock"]
        for number, row in sections.items():
            texts[number] = {self.hashed("stock"): stock[row.record.seed % len(stock)]}
            if row.is_live:
                texts[number][self.hashed("price")] = price = self.money(row.truth.value)
                facts.append(Fact(row.truth.id, row.truth.value, json.dumps(price)))
        return json_response(visit, {"sections": texts}, facts)

    def _other_page(self, visit: Visit) -> Response:
        path = visit.path.removeprefix(self.root) or "/"
        if path == "/":
            return self.text_page(visit, self.world.name, [self.world.theme.tagline], [("See the range", self.path)])
        if path == "/region":
            return self.text_page(visit, "Region and currency", [f"This shop serves {self.region}."])
        if path == "/static/icon.svg":
            return render("icon.svg", self.world, visit)
        if path == "/robots.txt":
            return Response("User-agent: *\nAllow: /\n", content_type="text/plain")
        return self.not_found(visit)

    def _render(self, template: str, visit: Visit, page: str = "", **context: object) -> Response:
        chance = Random(f"{self.seed} {visit.path} {page}")
        return render(template, self.world, visit, store=self, page=page, words=store_words(), chance=chance, **context)


@lru_cache(maxsize=4096)
def _digest(seed: int, name: str) -> str:
    return sha256(f"{seed} {name}".encode()).hexdigest()[:7]


def draw_store(random: Random, size: int, *, spares: int = 0, currency: str = "") -> Store:
    """A shop of `size` products. Its world holds `spares` more, which it does not list."""
    world = draw_world(random, size + spares, ["shop"])
    world = replace(world, look=replace(world.look, currency=currency or world.look.currency))
    per_page = min(max(size // random.randrange(9, 13), _PER_PAGE[0]), _PER_PAGE[-1])
    last = -(-size // per_page)
    start = random.randrange(3, last - 1)
    region = store_words()["homes"][world.look.currency][0]
    layout = random.choice(store_words()["layouts"])
    store = Store(world, random.getrandbits(64), (), per_page, layout, region, (), range(start, start + 2))
    odd = random.sample(range(2 * per_page, (last - 1) * per_page), _GROUP)
    order = odd + random.sample(sorted(set(range(size)) - set(odd)), size - _GROUP)
    variants = {at: store.hashed(f"variant{place // _GROUP}") for place, at in enumerate(order)}
    rows = tuple(draw_row(random, store, world.records[at], variants[at]) for at in range(size))
    return replace(store, rows=rows, odd=tuple(rows[at] for at in odd))


def draw_row(random: Random, store: Store, record: Record, variant: str) -> Row:
    blurb = say(random, "blurb", sentences=random.randrange(2, 4))
    footnote = store.say(random, "footnote") if random.random() < _FOOTNOTED_SHARE else ""
    label = store.say(random, "label") if random.random() < _LABELLED_SHARE else ""
    return Row(record, record.fact("amount"), blurb, variant, footnote, label=label)
