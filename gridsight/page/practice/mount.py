"""Puts Practice on the page, as two components: the table that is seen, and its courier.

Streamlit sends a component's styles again whenever its data changes. So requests and replies go
through a courier of a few lines, in a fragment, and the table is sent once.
"""

from dataclasses import asdict

import streamlit as st

from gridsight.engine.core import State
from gridsight.engine.grid import Json
from gridsight.games import GAMES
from gridsight.page import assets
from gridsight.page.practice.coach import Coach
from gridsight.page.practice.replies import reply_to

COURIER_KEY = "practice-courier"
GAME_STYLES = [f"practice/games/{name}.css" for name in GAMES]

TABLE = st.components.v2.component(
    "gridsight_practice",
    js=assets.loader("practice/web/main.js", *(f"practice/games/{name}.js" for name in GAMES)),
    css=assets.text("web/base.css", "board/board.css", "practice/web/practice.css", *GAME_STYLES),
)
COURIER = st.components.v2.component(
    "gridsight_courier", js=assets.loader("practice/web/courier.js")
)


def catalogue() -> list[Json]:
    return [
        {"name": game.name, "title": game.title, "settings": list(map(asdict, game.settings))}
        for game in GAMES.values()
    ]


def playable(start: State | None) -> Json | None:
    if start is None or GAMES[start.game].rules.outcome(start):
        return None
    return start.to_json()


@st.fragment
def courier() -> None:
    coach = st.session_state.setdefault("practice-coach", Coach())
    request = (st.session_state.get(COURIER_KEY) or {}).get("request")
    reply = reply_to(request, coach) if isinstance(request, dict) else {}
    COURIER(key=COURIER_KEY, data=reply, on_request_change=lambda: None)


def show(start: State | None) -> None:
    """The Practice view. `start` is a position from which the player may go on."""
    TABLE(key="practice-table", data={"games": catalogue(), "start": playable(start)})
    courier()
