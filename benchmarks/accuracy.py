"""Print how well `verify` agrees with labelled claims. A wrong value counts as caught only if it fails its claim.

DATA holds `pages/`, with the pages and these JSON Lines files, and may hold `reports/`:
  pages.jsonl       page (a path in the folder), site
  cases.jsonl       page, claim, expect (pointer -> supported, unsupported or misattributed)
  extractors.jsonl  page, claim, right (pointer -> bool): what real extractors returned
  typed.jsonl       the same, for normalised values and their wrong twins
Natural claims (model-labelled) name a page of DATA: page, claim, mistakes (kind, set: pointer -> wrong value).
A folder of `reports/` holds evidence/, right.json, wrong.json and case.json (wrong_pointers).
"""

import argparse
import copy
import hashlib
import json
from collections import Counter, defaultdict
from collections.abc import Iterator
from pathlib import Path
from typing import Any, NamedTuple

from fetchproof import verify
from fetchproof.formats.verification import FieldCheck

NATURAL = Path(__file__).with_name("data") / "natural_claims.jsonl"
ROWS = {
    "supported": "verbatim true values accepted",
    "unsupported": "invented values flagged",
    "misattributed": "values moved between records caught",
    "extractors wrong": "real extractors' wrong prices and SKUs that fail the claim",
    "extractors right": "real extractors' right values accepted",
    "typed right": "normalised true values accepted",
    "typed wrong": "swapped, flipped or nulled values that fail",
    "natural values": "natural claims: right values not faulted",
    "natural claims": "natural claims: all-true claims that exit 0",
    "natural mistakes": "natural claims: mistakes that fail",
    "natural catches": "natural claims: mistakes that fail where the right value passes",
    "reports": "small pages after bug reports, judged rightly",
}


class Trial(NamedTuple):
    row: str
    site: str
    met: bool
    case: str
    fields: tuple[FieldCheck, ...]


def read_lines(path: Path) -> list[dict]:
    lines = path.read_text(encoding="utf-8").split("\n") if path.exists() else []
    return [json.loads(line) for line in lines if line.strip()]


def is_set_aside(site: str) -> bool:
    return int.from_bytes(hashlib.sha256(site.encode()).digest()[:8], "big") % 3 == 0


def changed(claim: Any, changes: dict[str, Any]) -> Any:
    claim = copy.deepcopy(claim)
    for pointer, value in changes.items():
        *steps, last = (step.replace("~1", "/").replace("~0", "~") for step in pointer.split("/")[1:])
        holder = claim
        for step in steps:
            holder = holder[int(step) if isinstance(holder, list) else step]
        holder[int(last) if isinstance(holder, list) else last] = value
    return claim


def labelled(case: dict, file: str, page: Path, site: str) -> Iterator[Trial]:
    rows = case.get("expect") or {at: f"{file} {'right' if right else 'wrong'}" for at, right in case["right"].items()}
    result = verify(case["claim"], [page])
    for field in result.fields:
        if row := rows.get(field.pointer):
            if row in ("supported", "extractors right"):
                met = field.verdict == "supported"
            else:
                met = not field.is_fault if row == "typed right" else field.is_fault and not result.ok
            yield Trial(row, site, met, case.get("id", page.name), (field,))


def natural(case: dict, page: Path, site: str) -> Iterator[Trial]:
    result = verify(case["claim"], [page])
    yield Trial("natural claims", site, result.ok, page.name, ())
    yield from (Trial("natural values", site, not field.is_fault, page.name, (field,)) for field in result.fields)
    alarms = {field.pointer for field in result.fields if field.is_fault}
    for mistake in case["mistakes"]:
        mistaken = verify(changed(case["claim"], mistake["set"]), [page])
        # A false alarm on another field would fail the claim too, and is no catch.
        wrong = tuple(field for field in mistaken.fields if field.pointer in mistake["set"])
        yield Trial("natural mistakes", site, any(f.is_fault for f in wrong), f"{page.name} {mistake['kind']}", wrong)
        is_caught = not mistaken.ok and any(field.is_fault and field.pointer not in alarms for field in wrong)
        yield Trial("natural catches", site, is_caught, page.name, ())


def report(folder: Path) -> Trial:
    right, wrong = (verify(folder / name, [folder / "evidence"]) for name in ("right.json", "wrong.json"))
    expected = json.loads((folder / "case.json").read_bytes())["wrong_pointers"]
    met = right.ok and not wrong.ok and [field.pointer for field in wrong.fields if field.is_fault] == expected
    return Trial("reports", folder.name, met, folder.name, right.fields + wrong.fields)


def trials(data: Path, claims: Path = NATURAL, sites: str = "all") -> Iterator[Trial]:
    folder = data / "pages"
    site_of = {page["page"]: page["site"] for page in read_lines(folder / "pages.jsonl")}
    for file in ("cases", "extractors", "typed", "natural"):
        for case in read_lines(claims if file == "natural" else folder / f"{file}.jsonl"):
            page = folder / case["page"]
            host = case["url"].split("/")[2] if "url" in case else page.name
            site = site_of.get(case["page"]) or host.removeprefix("www.").partition(".")[0]
            if page.exists() and sites in ("all", "set-aside" if is_set_aside(site) else "tuning"):
                yield from natural(case, page, site) if file == "natural" else labelled(case, file, page, site)
    yield from map(report, sorted(data.glob("reports/*/")))


def tallied(found: list[Trial]) -> dict[str, tuple[int, int]]:
    counts = Counter((trial.row, trial.met) for trial in found)
    totals = {row: (counts[row, True], counts[row, True] + counts[row, False]) for row in ROWS}
    return {row: share for row, share in totals.items() if share[1]}


def print_misses(found: list[Trial]) -> None:
    for trial in sorted(found, key=lambda trial: list(ROWS).index(trial.row)):
        for field in () if trial.met else trial.fields:
            print(f"[{trial.row}] {trial.case} {field.pointer} = {field.claimed!r:.100}: {field.verdict} {field.rule}")
            print(f"    {field.reason:.150} | {field.snippet!r:.160}")


def print_sites(found: list[Trial]) -> None:
    by_site = defaultdict(list)
    for trial in found:
        by_site[trial.site].append(trial)
    print("| site | met | rows with a miss |\n|---|---|---|")
    for site, own in sorted(by_site.items()):
        short = ", ".join(f"{row} {k}/{n}" for row, (k, n) in tallied(own).items() if k < n)
        print(f"| {site} | {sum(trial.met for trial in own)} of {len(own)} | {short} |")
    print()


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("data", type=Path, metavar="DATA")
    parser.add_argument("--natural", type=Path, default=NATURAL, metavar="FILE", help="other natural claims")
    parser.add_argument("--sites", choices=("all", "tuning", "set-aside"), default="all", help="a third is set aside")
    parser.add_argument("--brief", action="store_true", help="print neither the misses nor the sites")
    given = parser.parse_args()
    data = given.data.parent if (given.data / "cases.jsonl").exists() else given.data
    if not (found := list(trials(data, given.natural, given.sites))):
        parser.error(f"{given.data} holds no cases")
    if not given.brief:
        print_misses(found)
        print_sites(found)
    print("| | share | count |\n|---|---|---|")
    for row, (k, n) in tallied(found).items():
        print(f"| {ROWS[row]} | {k / n:.1%} | {k} of {n} |")


if __name__ == "__main__":
    main()
