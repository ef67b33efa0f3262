"""Which game a picture shows."""

from dataclasses import replace
from typing import Any

from engine.errors import BadPosition, NoBoard
from gridsight.games import GAMES
from vision.picture import Picture
from vision.reading import Hint, Reading

CERTAIN = 0.9
PLAUSIBLE = 0.5


def read_any_game(picture: Picture, hint: Hint) -> Reading[Any]:
    readings = []
    for game in GAMES.values():
        try:
            reading = game.read(picture, hint)
        except (NoBoard, BadPosition, ImportError):
            continue
        if reading.fit > CERTAIN:
            return reading
        if reading.fit >= PLAUSIBLE:
            readings.append(reading)
    if not readings:
        raise NoBoard(
            "no game's board was found: send a screenshot that shows the whole board, "
            "or name the game and mark its grid (--game, --box)"
        )
    best, *others = sorted(readings, key=lambda reading: -reading.fit)
    if not others:
        return best
    names = tuple(other.state.game for other in others)
    titles = " or ".join(GAMES[name].title for name in names)
    warning = f"read as {GAMES[best.state.game].title}, but it may be {titles}: name the game if so"
    return replace(best, other_games=names, warnings=(*best.warnings, warning))
