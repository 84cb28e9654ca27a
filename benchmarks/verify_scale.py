"""Print how the time of `verify` grows with records and pages. A twentieth of the claimed prices are moved."""

import argparse
import random
import resource
import time
from collections.abc import Iterator

from fetchproof.verification.claim_files.reading import ParsedClaim
from fetchproof.verification.evidence.document import Document
from fetchproof.verification.options import Options
from fetchproof.verification.pipeline import judge

CARD = '<li><a href="/p/{sku}">{name}</a> <i>{sku}</i> <b>${price:.2f}</b> <u>{stock}</u> <em>{state}</em></li>'
ROW = "<tr><td>{name}</td><td>{sku}</td><td>${price:.2f}</td><td>{stock}</td><td>{state}</td></tr>"
TABLE = "<table><tr><th>Name</th><th>SKU</th><th>Price</th><th>Stock</th><th>State</th></tr>{}</table>"


def make_items(count: int) -> list[dict]:
    rng = random.Random(0)
    return [
        {
            "name": f"Widget {number}",
            "sku": f"QL-{100_000 + number}",
            "price": rng.randrange(100, 9999) / 100,
            "stock": rng.randrange(1, 20),
            "state": "In stock",
        }
        for number in range(count)
    ]


def list_pages(items: list[dict]) -> Iterator[Document]:
    for start in range(0, len(items), 10):
        cards = "".join(CARD.format(**item) for item in items[start : start + 10])
        yield Document(url=f"https://shop.example/{start}", media="html", text=f"<h1>Shop</h1><ul>{cards}</ul>")


def one_table(items: list[dict]) -> Iterator[Document]:
    yield Document(
        url="https://shop.example/", media="html", text=TABLE.format("".join(ROW.format(**i) for i in items))
    )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("records", type=int, nargs="*", default=[1000, 10_000])
    print("| evidence | records | CPU seconds | verdicts |\n|---|---|---|---|")
    for name, pages in (("pages of 10 cards", list_pages), ("one table", one_table)):
        for count in parser.parse_args().records:
            items = make_items(count)
            claim = [
                item | {"price": items[at + 1]["price"]} if at % 20 == 0 else item for at, item in enumerate(items)
            ]
            start = time.process_time()
            result = judge(ParsedClaim(claim), pages(items), Options())
            print(f"| {name} | {count} | {time.process_time() - start:.1f} | {result.counts} |", flush=True)
    print(f"\nPeak memory: {resource.getrusage(resource.RUSAGE_SELF).ru_maxrss // 1024} MB")


if __name__ == "__main__":
    main()
