"""Each game's own part of Practice: a .py, a .js and a .css of its name."""

from importlib import import_module
from typing import Any, cast

from gridsight.games.game import Game
from gridsight.page.practice.games.aids import Aids


def aids_for(game: Game[Any]) -> Aids[Any]:
    return cast(Aids[Any], import_module(f"{__name__}.{game.name}").AIDS)
