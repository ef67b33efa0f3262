"""Puts Practice on the page. Its requests go to routes/practice.py."""

import streamlit as st

from gridsight.engine.core import State
from gridsight.engine.grid import Json
from gridsight.games import GAMES
from gridsight.page import assets
from gridsight.page.fields import field_json

GAME_STYLES = [f"practice/games/{name}.css" for name in GAMES]

TABLE = st.components.v2.component(
    "gridsight_practice",
    js=assets.loader("practice/web/main.js", *(f"practice/games/{name}.js" for name in GAMES)),
    css=assets.text("web/base.css", "board/board.css", "practice/web/practice.css", *GAME_STYLES),
)


def catalogue() -> list[Json]:
    return [
        {
            "name": game.name,
            "title": game.title,
            "settings": [field_json(o, o.default) for o in game.settings],
        }
        for game in GAMES.values()
    ]


def playable(start: State | None) -> Json | None:
    if start is None or GAMES[start.game].rules.outcome(start):
        return None
    return start.to_json()


def show(start: State | None) -> None:
    """The Practice view. `start` is a position from which the player may go on."""
    TABLE(key="practice-table", data={"games": catalogue(), "start": playable(start)})
