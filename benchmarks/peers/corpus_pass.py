"""One pass over a corpus's cases: `verify` each, or only read and `parse` its page with selectolax."""

import gzip
import json
import sys
from pathlib import Path

corpus, work = Path(sys.argv[1]), sys.argv[2]
cases = [json.loads(line) for line in (corpus / "cases.jsonl").read_bytes().splitlines()]

if work == "verify":
    from fetchproof import verify

    for case in cases:
        verify(case["claim"], [corpus / case["page"]])
else:
    from selectolax.lexbor import LexborHTMLParser

    for case in cases:
        LexborHTMLParser(gzip.decompress((corpus / case["page"]).read_bytes()).decode(errors="replace"))
