"""The table of games."""

from importlib import import_module
from typing import Any

from gridsight.engine.errors import BadPosition
from gridsight.engine.fields import shown
from gridsight.engine.text import squashed
from gridsight.games.game import Game

NAMES = ("blockblast", "samegame", "lines", "columns", "collapse")
GAMES: dict[str, Game[Any]] = {name: import_module(f"{__name__}.{name}").GAME for name in NAMES}
# Each game by its name and by its title, in lower case with no spaces.
SPELLINGS = {squashed(word): game for game in GAMES.values() for word in (game.name, game.title)}


def game_named(name: object) -> Game[Any]:
    if isinstance(name, str) and squashed(name) in SPELLINGS:
        return SPELLINGS[squashed(name)]
    raise BadPosition(f"there is no game {shown(name)}: give one of {', '.join(GAMES)}")
