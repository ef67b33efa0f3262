"""Hints: a screenshot goes in, and the moves come out.

The browser (main.js) sends actions, a Visit (visit.py) does them, and view.py says what to show.
"""

import streamlit as st

from gridsight.page import assets
from gridsight.page.hints.phone import phone_view
from gridsight.page.hints.view import view
from gridsight.page.hints.visit import Visit
from gridsight.page.search import Search
from gridsight.page.uploads import arrived

STYLES = (
    "hints/start.css",
    "hints/plan.css",
    "hints/hints.css",
    "hints/editor.css",
    "hints/following.css",
)
COMPONENT = assets.component("hints", "hints/main.js", "board/board.css", "web/intake.css", *STYLES)
POLL = 0.02  # seconds


def show(visit: Visit) -> None:
    message, files = st.session_state.get("hints", {}).get("actions"), arrived("screenshot")
    with visit.lock:
        if message:
            visit.obey(message)
        for file in files:
            visit.take(*file)
        shown = view(visit)
    if "start" in shown:
        shown["start"]["phone"] = phone_view()
    COMPONENT(key="hints", data=shown, on_actions_change=lambda: None)
    if visit.search and visit.slides and shown.get("plan", {}).get("thinking"):
        wait_for(visit.search, first=not visit.slides.plan)
        st.rerun()


def wait_for(search: Search, first: bool) -> None:
    """Until there is a first plan, or else the last."""
    while not (search.answered if first else search.done).wait(POLL):
        st.session_state.get("hints")  # here Streamlit ends this run if the player has acted
