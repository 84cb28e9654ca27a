"""What the two HTML pages share: escaping, and one file that holds its own style and script."""

import base64
import hashlib
from pathlib import Path

import jinja2
import msgspec
from markupsafe import Markup

from fetchproof.reports import wording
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
)
_ENVIRONMENT.globals["words"] = wording


def render_page(template: str, scripts: tuple[str, ...], **context: object) -> str:
    """The page's policy lets only these scripts run, and lets nothing reach the network."""
    script = "\n".join(_read(name) for name in ("page.js", *scripts))
    digest = base64.b64encode(hashlib.sha256(script.encode()).digest()).decode()
    return _ENVIRONMENT.get_template(template).render(
        style=Markup(_read("page.css")), script=Markup(script), script_digest=digest, **context
    )


def embedded(data: object) -> Markup:
    """JSON for a `<script>` element. Without `<`, no text can close the element or open a comment in it."""
    return Markup(msgspec.json.encode(data).replace(b"<", b"\\u003c").decode())


def _read(name: str) -> str:
    return (_TEMPLATES / name).read_text(encoding="utf-8")
