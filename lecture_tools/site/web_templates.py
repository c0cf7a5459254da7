"""Filling in the pages, and the parts of pages, under web/."""

from pathlib import Path
from typing import Any

import jinja2

WEB = Path(__file__).with_name("web")
# Most values are Markdown or HTML already, so a template itself escapes those that are plain text.
_TEMPLATES = jinja2.Environment(
    loader=jinja2.FileSystemLoader(WEB),
    trim_blocks=True,
    lstrip_blocks=True,
    undefined=jinja2.StrictUndefined,
)


def render(template: str, /, **values: Any) -> str:
    return _TEMPLATES.get_template(template).render(values)
