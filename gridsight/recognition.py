"""Which game a picture shows: ask the readers, likeliest first, until one is certain."""

from dataclasses import replace
from typing import Any

from gridsight.engine.errors import BadPosition, NoBoard
from gridsight.games import GAMES
from gridsight.vision.glance import likely_games
from gridsight.vision.picture import Picture
from gridsight.vision.reading import Hint, Reading

# Levels of Reading.fit.
CERTAIN = 0.9
LIKELY = 0.65
PLAUSIBLE = 0.5


def read_any_game(picture: Picture, hint: Hint) -> Reading[Any]:
    readings = []
    for name in likely_games(picture):
        try:
            reading = GAMES[name].read(picture, hint)
        except (NoBoard, BadPosition):  # the second: this game has no board of the size given
            continue
        if reading.fit > CERTAIN:
            return reading
        if reading.fit > PLAUSIBLE:
            readings.append(reading)
    if not readings:
        raise NoBoard(
            "no game's board was found: send a screenshot that shows the whole board, "
            "or name the game and mark its grid (--game, --box)"
        )
    return with_doubt_of_game(*sorted(readings, key=lambda reading: -reading.fit))


def with_doubt_of_game(best: Reading[Any], *others: Reading[Any]) -> Reading[Any]:
    if not others and best.fit > LIKELY:
        return best
    names = tuple(other.state.game for other in others)
    titles = " or ".join(GAMES[name].title for name in names) or "another game"
    warning = f"read as {GAMES[best.state.game].title}, but it may be {titles}: name the game if so"
    return replace(best, other_games=names, warnings=(*best.warnings, warning))
