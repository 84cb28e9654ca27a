"""What the two HTML pages share: escaping, and one file that holds its own style and script."""

import base64
import hashlib
from functools import cache
from pathlib import Path

import jinja2
import msgspec
from markupsafe import Markup

from fetchproof.text import printable

_TEMPLATES = Path(__file__).with_name("templates")


@cache
def _environment(folder: Path) -> jinja2.Environment:
    return jinja2.Environment(
        loader=jinja2.FileSystemLoader([folder, _TEMPLATES]),
        autoescape=True,
        undefined=jinja2.StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
        finalize=lambda value: printable(value) if type(value) is str else value,
        optimized=False,  # Each template is rendered once, and folding its constants costs more than it saves.
    )


def render_page(template: Path, scripts: tuple[str, ...], **context: object) -> bytes:
    """The page's policy lets only these scripts from the template's folder run, and nothing reach the network."""
    script = "\n".join(map(_read, [_TEMPLATES / "page.js", *map(template.with_name, scripts)]))
    digest = base64.b64encode(hashlib.sha256(script.encode()).digest()).decode()
    page = _environment(template.parent).get_template(template.name)
    parts = page.generate(
        style=Markup(_read(_TEMPLATES / "page.css")), script=Markup(script), script_digest=digest, **context
    )
    # Encoded part by part: a single emoji would make the whole page, as one string, four times as large.
    return b"".join(part.encode() for part in parts)


def embedded(data: object) -> Markup:
    """JSON for a `<script>` element. Without `<`, no text can close the element or open a comment in it."""
    return Markup(msgspec.json.encode(data).replace(b"<", b"\\u003c").decode())


def _read(file: Path) -> str:
    return file.read_text(encoding="utf-8")
