"""The table of games."""

from importlib import import_module
from importlib.util import find_spec
from typing import Any

from gridsight.games.game import Game

NAMES = ("blockblast", "samegame", "lines", "columns", "collapse")
GAMES: dict[str, Game[Any]] = {
    name: import_module(f"{__name__}.{name}").GAME
    for name in NAMES
    if find_spec(f"{__name__}.{name}")
}
