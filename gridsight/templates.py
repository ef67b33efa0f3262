"""The HTML files that we write. Jinja2 escapes all that goes into them."""

from pathlib import Path
from typing import Any

from jinja2 import Environment, FileSystemLoader, StrictUndefined

from gridsight.files import printable

TEMPLATES = Environment(
    loader=FileSystemLoader(Path(__file__).parent),
    autoescape=True,
    undefined=StrictUndefined,
    trim_blocks=True,
    lstrip_blocks=True,
)
TEMPLATES.filters["printable"] = printable


def rendered(name: str, **values: Any) -> str:
    """`name` is a template's path in this package."""
    return TEMPLATES.get_template(name).render(**values)
