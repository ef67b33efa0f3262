"""Reading a picture, with the doubt of its game in the games' own titles."""

from dataclasses import replace
from typing import Any

from gridsight.games import GAMES
from gridsight.vision.picture import Picture
from gridsight.vision.read import read
from gridsight.vision.reading import Hint, Reading


def recognise(picture: Picture, hint: Hint, game: str | None) -> Reading[Any]:
    reading, certain = read(picture, hint, game)
    return (
        reading
        if certain
        else replace(reading, warnings=(*reading.warnings, doubt_of_game(reading)))
    )


def doubt_of_game(reading: Reading[Any]) -> str:
    titles = " or ".join(GAMES[name].title for name in reading.other_games) or "another game"
    return f"read as {GAMES[reading.state.game].title}, but it may be {titles}: name the game if so"
