"""What the two HTML pages share: escaping, and one file that holds its own style and script."""

import base64
import hashlib
import io
from pathlib import Path

import jinja2
import msgspec
from markupsafe import Markup

from fetchproof.benchmark.reports import wording
from fetchproof.text import printable

_TEMPLATES = Path(__file__).with_name("templates")


def _legible(value: object) -> object:
    return printable(value) if type(value) is str else value


_ENVIRONMENT = jinja2.Environment(
    loader=jinja2.FileSystemLoader(_TEMPLATES),
    autoescape=True,
    undefined=jinja2.StrictUndefined,
    trim_blocks=True,
    lstrip_blocks=True,
    finalize=_legible,
    optimized=False,  # Each template is rendered once, and folding its constants costs more than it saves.
)
_ENVIRONMENT.globals["words"] = wording


def render_page(template: str, scripts: tuple[str, ...], **context: object) -> bytes:
    """The page's policy lets only these scripts run, and lets nothing reach the network."""
    script = "\n".join(_read(name) for name in ("page.js", *scripts))
    digest = base64.b64encode(hashlib.sha256(script.encode()).digest()).decode()
    parts = _ENVIRONMENT.get_template(template).generate(
        style=Markup(_read("page.css")), script=Markup(script), script_digest=digest, **context
    )
    # Encoded part by part: a single emoji would make the whole page, as one string, four times as large.
    page = io.BytesIO()
    page.writelines(part.encode() for part in parts)
    return page.getvalue()


def embedded(data: object) -> Markup:
    """JSON for a `<script>` element. Without `<`, no text can close the element or open a comment in it."""
    return Markup(msgspec.json.encode(data).replace(b"<", b"\\u003c").decode())


def _read(name: str) -> str:
    return (_TEMPLATES / name).read_text(encoding="utf-8")
