"""Each game's Succession, in a module of the game's name."""

from importlib import import_module
from typing import Any, cast

from gridsight.follow.succession import Succession


def succession_of(game: str) -> Succession[Any]:
    return cast(Succession[Any], import_module(f"{__name__}.{game}").SUCCESSION)
