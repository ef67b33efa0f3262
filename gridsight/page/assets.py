"""The page's scripts and styles, which lie in files beside the Python that mounts them."""

from pathlib import Path

import streamlit as st
from streamlit.components.v2.types import ComponentRenderer

from gridsight.page.board import bundle

PAGE = Path(__file__).parent


def text(*files: str) -> str:
    """The files, named from this folder, joined."""
    return "\n".join((PAGE / file).read_text(encoding="utf-8") for file in files)


def component(name: str, script: str, *styles: str) -> ComponentRenderer:
    """A component in the look that all share. Its files are named from this folder."""
    return st.components.v2.component(
        f"gridsight_{name}", js=bundle(PAGE / script), css=text("web/base.css", *styles)
    )
