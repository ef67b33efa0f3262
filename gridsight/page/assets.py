"""The page's scripts and styles, which lie in files beside the Python that mounts them."""

import hashlib
import json
from http import HTTPStatus
from pathlib import Path

import streamlit as st
from starlette.requests import Request
from starlette.responses import Response
from starlette.routing import Route
from streamlit.components.v2.types import ComponentRenderer

PAGE = Path(__file__).parent
MODULES = {path.relative_to(PAGE).as_posix(): path.read_bytes() for path in PAGE.rglob("*.js")}
# The address changes with the scripts, so a browser may keep them for good.
ADDRESS = f"/modules/{hashlib.sha256(repr(sorted(MODULES.items())).encode()).hexdigest()[:12]}"


async def module(request: Request) -> Response:
    if (source := MODULES.get(request.path_params["name"])) is None:
        return Response(status_code=HTTPStatus.NOT_FOUND)
    headers = {"Cache-Control": "private, max-age=31536000, immutable"}
    return Response(source, headers=headers, media_type="text/javascript")


ROUTES = [Route("/modules/{version}/{name:path}", module)]


def text(*files: str) -> str:
    """The files, named from this folder, joined."""
    return "\n".join((PAGE / file).read_text(encoding="utf-8") for file in files)


def loader(*modules: str) -> str:
    """A component's script: it imports these ES modules, and the first one's default is its own."""
    addresses = json.dumps([f"{ADDRESS}/{name}" for name in modules])
    return (
        f"const [main] = await Promise.all({addresses}.map((path) => import(origin + path)));\n"
        "export default main.default;"
    )


def component(name: str, script: str, *styles: str) -> ComponentRenderer:
    """A component in the look that all share. Its files are named from this folder."""
    return st.components.v2.component(
        f"gridsight_{name}", js=loader(script), css=text("web/base.css", *styles)
    )
