"""The frame around the views: the name, the navigation, and the net under every error."""

import logging
from base64 import b64encode
from importlib import import_module

import streamlit as st

from gridsight.page import assets

VIEWS = ("Hints", "Inspect", "Batch", "Practice")
LOGO = f"data:image/svg+xml;base64,{b64encode(assets.text('web/logo.svg').encode()).decode()}"
STYLE = f"<style>{assets.text('web/shell.css')}</style>"


def show() -> None:
    st.set_page_config("Gridsight", LOGO, layout="wide")
    st.html(STYLE)
    view = masthead()
    try:
        if view == "Practice":
            import_module("gridsight.page.practice").show(None)
    except Exception:
        logging.getLogger(__name__).exception("The %s view failed", view)
        st.error("Something went wrong in Gridsight. Reload the page and try again.")


def masthead() -> str:
    """The name and the navigation. The view is in the address, so a reload keeps it."""
    with st.container(
        key="masthead",
        horizontal=True,
        horizontal_alignment="distribute",
        vertical_alignment="center",
    ):
        brand = f'<div class="brand"><img src="{LOGO}" alt=""><span>Gridsight</span></div>'
        st.html(brand, width="content")
        return st.segmented_control(
            "View",
            VIEWS,
            default=VIEWS[0],
            required=True,
            key="view",
            bind="query-params",
            label_visibility="collapsed",
        )
