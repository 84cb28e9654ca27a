"""Print how well `verify` agrees with a labelled corpus.

A corpus folder holds the pages and three JSON Lines files:
  pages.jsonl       page (a path in the folder), site
  cases.jsonl       page, claim, expect (pointer -> verdict), kind (pointer -> how the label was made)
  extractors.jsonl  page, url, claim, right (pointer -> bool); optional
"""

import argparse
import hashlib
import json
from collections import Counter, defaultdict
from pathlib import Path
from urllib.parse import urlsplit

from fetchproof.api.verifying import verify

FLAGGED = ("unsupported", "misattributed")
ROWS = {
    "supported": "true values accepted",
    "unsupported": "invented values flagged",
    "misattributed": "values moved between records caught",
    "wrong": "real extractors' wrong values not called supported",
    "right": "real extractors' right values accepted",
}


def is_set_aside(site: str) -> bool:
    return int.from_bytes(hashlib.sha256(site.encode()).digest()[:8], "big") % 3 == 0


def read_lines(path: Path) -> list[dict]:
    lines = path.read_text(encoding="utf-8").split("\n") if path.exists() else []
    return [json.loads(line) for line in lines if line.strip()]


def read_cases(corpus: Path, sites: str) -> list[dict]:
    site_of = {page["page"]: page["site"] for page in read_lines(corpus / "pages.jsonl")}
    cases = read_lines(corpus / "cases.jsonl")
    for case in read_lines(corpus / "extractors.jsonl"):
        cases.append(case | {"expect": {key: "right" if right else "wrong" for key, right in case["right"].items()}})
    aside = [is_set_aside(site_of.get(case["page"]) or urlsplit(case["url"]).hostname) for case in cases]
    return [
        case for case, is_aside in zip(cases, aside, strict=True) if sites in ("all", ("tuning", "set-aside")[is_aside])
    ]


def is_met(label: str, verdict: str) -> bool:
    if label == "wrong":
        return verdict != "supported"
    return verdict == "supported" if label in ("supported", "right") else verdict in FLAGGED


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("corpus", type=Path)
    parser.add_argument("--sites", choices=("all", "tuning", "set-aside"), default="all")
    parser.add_argument("--misses", action="store_true", help="list each value whose verdict misses its label")
    arguments = parser.parse_args()
    if not (cases := read_cases(arguments.corpus, arguments.sites)):
        parser.error(f"{arguments.corpus} holds no cases for these sites")
    met: dict[str, Counter[bool]] = defaultdict(Counter)
    for case in cases:
        page = arguments.corpus / case["page"]
        for field in verify(case["claim"], [page]).fields:
            if label := case["expect"].get(field.pointer):
                met[label][is_met(label, field.verdict)] += 1
                if arguments.misses and not is_met(label, field.verdict):
                    kind = case.get("kind", {}).get(field.pointer, "")
                    print(case.get("id", page.name), field.pointer, label, kind, repr(field.claimed)[:120])
                    print("   ", field.verdict, field.reason, repr(field.snippet)[:220])
    print("| | fetchproof | values |\n|---|---|---|")
    for label, row in ROWS.items():
        if total := met[label].total():
            print(f"| {row} | {met[label][True] / total:.1%} | {met[label][True]} of {total} |")


if __name__ == "__main__":
    main()
