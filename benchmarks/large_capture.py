"""Time and memory of the whole `fetchproof verify` command as captures and claims grow.

    python benchmarks/large_capture.py [--megabytes 10 100] [--records 1000 10000] [--formats warc har]

The shop is generated: list pages of about 60 kB with 20 products each. Every tenth claimed price is wrong, and the
script stops unless verify finds exactly those, so that a fast run cannot be one that read nothing.
"""

import argparse
import json
import os
import random
import subprocess
import sys
import tempfile
from collections.abc import Iterator
from pathlib import Path

PER_PAGE = 20
PAGE_BYTES = 60_000
SYLLABLES = [consonant + vowel for consonant in "bdfgklmnprstvz" for vowel in "aeiou"]
WORDS = [first + second + "n" for first in SYLLABLES for second in SYLLABLES]


def product(number: int) -> dict[str, str]:
    draw = random.Random(number)
    name = " ".join(draw.choices(WORDS, k=3)).title()
    return {"name": name, "sku": f"QL-{number:07}", "price": f"{draw.randrange(10, 900)}.{draw.randrange(100):02}"}


def page(number: int) -> str:
    draw = random.Random(f"page {number}")
    cards = []
    for item in map(product, range(number * PER_PAGE, (number + 1) * PER_PAGE)):
        blurb = "".join(f'<p class="blurb">{" ".join(draw.choices(WORDS, k=44))}</p>' for _ in range(10))
        cards.append(
            f'<li class="card"><h2><a href="/p/{item["sku"]}">{item["name"]}</a></h2>'
            f'<span class="sku">{item["sku"]}</span> <span class="price">${item["price"]}</span>{blurb}</li>'
        )
    return f'<!doctype html><html lang="en"><title>Shop</title><body><ul>{"".join(cards)}</ul></body></html>'


def fetched(pages: int) -> Iterator[tuple[str, str]]:
    return ((f"https://shop.test/list/{number}", page(number)) for number in range(pages))


def warc(pages: int) -> Iterator[str]:
    for url, html in fetched(pages):
        block = f"HTTP/1.1 200 OK\r\nContent-Type: text/html\r\n\r\n{html}"
        head = f"WARC/1.1\r\nWARC-Type: response\r\nWARC-Target-URI: {url}\r\nContent-Length: {len(block)}"
        yield f"{head}\r\n\r\n{block}\r\n\r\n"


def har(pages: int) -> Iterator[str]:
    yield '{"log": {"version": "1.2", "creator": {"name": "benchmark"}, "entries": ['
    for number, (url, html) in enumerate(fetched(pages)):
        response = {"status": 200, "content": {"mimeType": "text/html", "text": html}}
        yield ("," if number else "") + json.dumps({"request": {"method": "GET", "url": url}, "response": response})
    yield "]}}"


def claim(records: int, pages: int) -> list[dict[str, str]]:
    """Spread over the whole capture."""
    items = [product(index * pages * PER_PAGE // records) for index in range(records)]
    for item in items[::10]:
        item["price"] = f"7{item['price']:0>6}"
    return items


def measure(folder: Path, form: str, pages: int, records: int) -> None:
    capture, claimed, result = folder / f"capture.{form}", folder / "claim.json", folder / "result.json"
    with capture.open("w", newline="") as file:
        file.writelines({"warc": warc, "har": har}[form](pages))
    claimed.write_text(json.dumps(claim(records, pages)))
    with result.open("w") as out:
        argv = [sys.executable, "-m", "fetchproof", "verify", str(claimed), "--evidence", str(capture), "--json"]
        process = subprocess.Popen(argv, stdout=out)
        _, _, usage = os.wait4(process.pid, 0)
    wrong = {field["pointer"] for field in json.loads(result.read_text())["fields"] if field["verdict"] != "supported"}
    if wrong != {f"/{index}/price" for index in range(0, records, 10)}:
        sys.exit(f"verify flagged {len(wrong)} values, not the {len(range(0, records, 10))} wrong prices")
    peak = usage.ru_maxrss * (1 if sys.platform == "darwin" else 1024)
    size, seconds = capture.stat().st_size, usage.ru_utime + usage.ru_stime
    print(f"| {form} | {size / 1e6:.0f} | {pages} | {records} | {seconds:.1f} | {peak / 1e6:.0f} |", flush=True)
    capture.unlink()


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--megabytes", type=int, nargs="*", default=[10, 100], help="capture sizes, for 100 records")
    parser.add_argument("--records", type=int, nargs="*", default=[1000, 10000], help="claims of every product fetched")
    parser.add_argument("--formats", nargs="+", choices=["warc", "har"], default=["warc", "har"])
    arguments = parser.parse_args()
    print("| format | MB | pages | records | CPU seconds | peak MB |\n|---|---|---|---|---|---|")
    with tempfile.TemporaryDirectory() as folder:
        for form in arguments.formats:
            for megabytes in arguments.megabytes:
                measure(Path(folder), form, megabytes * 1_000_000 // PAGE_BYTES, 100)
        for records in arguments.records:
            measure(Path(folder), arguments.formats[0], -(-records // PER_PAGE), records)


if __name__ == "__main__":
    main()
