"""The table of games."""

from importlib import import_module
from typing import Any

from gridsight.engine.errors import BadPosition
from gridsight.engine.fields import shown
from gridsight.engine.grid import Json
from gridsight.engine.text import squashed
from gridsight.games.game import Game

NAMES = ("blockblast", "samegame", "lines", "columns", "collapse")
GAMES: dict[str, Game[Any]] = {name: import_module(f"{__name__}.{name}").GAME for name in NAMES}
# Each game by its name and by its title, in lower case with no spaces.
SPELLINGS = {squashed(word): game for game in GAMES.values() for word in (game.name, game.title)}
# A sibling's name stands for its game and its rules.
SIBLINGS = {n: game for game in GAMES.values() for n in game.rules.siblings if n not in GAMES}
SPELLINGS |= SIBLINGS
GAME_CHOICES = (*GAMES, *SIBLINGS)
TITLES = {name: game.title for name, game in GAMES.items()} | {
    name: option.title_of(name)
    for name, game in SIBLINGS.items()
    for option in game.options
    if name in option.choices
}


def title_of(position: Json) -> str:
    """The title of a valid position's game, or of the sibling whose rules it has."""
    return TITLES[position["rules"] if position.get("rules") in SIBLINGS else position["game"]]


def game_named(name: object) -> Game[Any]:
    if type(name) in (str, int) and squashed(str(name)) in SPELLINGS:
        return SPELLINGS[squashed(str(name))]
    raise BadPosition(f"there is no game {shown(name)}: give one of {', '.join(GAME_CHOICES)}")


def implied_keys(name: object) -> Json:
    """What a game's name says of a position: "woodoku" is short for its rules too."""
    word = squashed(name) if isinstance(name, str) else str(name) if type(name) is int else ""
    return {"rules": word} if word in SIBLINGS else {}
