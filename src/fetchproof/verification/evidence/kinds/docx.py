"""Word documents."""

import re
import zipfile
from typing import IO

import mammoth
from selectolax.lexbor import LexborHTMLParser, LexborNode

from fetchproof.verification.evidence.kinds.grid import Tables

_ONLY_PICTURES = "Word documents that hold only pictures, such as scanned pages (run OCR on them first)"
_STYLES = "p[style-name='Title'] => h1:fresh\nstrike => del"
_MARGIN = re.compile(r"word/(header|footer)\d*\.xml")


def to_html(file: IO[bytes]) -> tuple[str, str | None]:
    without_data = mammoth.images.img_element(lambda _: {})
    page = LexborHTMLParser(mammoth.convert_to_html(file, style_map=_STYLES, convert_image=without_data).value)
    for table in page.css("table"):
        _mark_header(table)
    # mammoth leaves out the pages' headers and footers.
    archive = zipfile.ZipFile(file)
    margins = "".join(archive.read(name).decode() for name in archive.namelist() if _MARGIN.fullmatch(name))
    lines = ("".join(re.findall(r"<w:t(?: [^>]*)?>([^<]*)", line)) for line in re.split(r"</w:p>|<w:tab/>", margins))
    html = (page.html or "") + "".join(f"<p>{line}</p>" for line in lines if line)
    return html, _ONLY_PICTURES if page.css_first("img") and not page.text().strip() else None


def _mark_header(table: LexborNode) -> None:
    """Few authors mark their header row as one."""
    rows, found = table.css("tr"), Tables()
    found.html(grid := [[cell.text() for cell in row.iter()] for row in rows])
    if found.header and found.header in grid:
        row = rows[grid.index(found.header)]
        row.inner_html = re.sub(r"(</?)td\b", r"\1th", row.inner_html or "")
