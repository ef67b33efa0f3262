"""JSON or typed text → the State of whichever game it is."""

import re
from collections.abc import Callable, Mapping, Sequence
from dataclasses import replace
from typing import Any

from gridsight.engine import limits
from gridsight.engine.core import State
from gridsight.engine.decoding import TOO_LONG, decode, load_literal
from gridsight.engine.errors import BadPosition, BadTable
from gridsight.engine.grid import Json
from gridsight.engine.notation import Notation
from gridsight.engine.text import Typed, sort_lines, squashed
from gridsight.games import GAMES, SPELLINGS, game_named, implied_keys
from gridsight.games.game import Game

AROUND_JSON = re.compile(r"^[ \t]*(```|//).*", re.MULTILINE)  # a code fence, or a comment's line
OBJECT = re.compile(r"\s*\{(?!\s*\{)")  # two braces begin an array in C
FEWEST_ROWS = 3  # of a board that names no game: any one word would pass for a row of tiles
NAME_THE_GAME = 'name the game with --game, a first line such as "samegame", or a "game" key'


def parse(
    source: str | bytes | Mapping[str, Any], game: str | None = None, **options: Any
) -> State:
    """The State of a position: a dict, JSON, typed text or a level file's contents.

    `options`, such as `combo=3`, replace the position's own keys. Raises BadPosition.
    """
    if isinstance(source, Mapping):
        return from_json(dict(source), game, options)
    if not isinstance(source, str | bytes):
        raise BadPosition(f"a {type(source).__name__} is no position: give text or a dict")
    if len(source) > limits.TEXT_BYTES:
        raise BadPosition(TOO_LONG)
    text = (source if isinstance(source, str) else decode(source)).lstrip("\ufeff")
    bare = AROUND_JSON.sub("", text)
    if OBJECT.match(bare):
        position = load_literal(bare)
        if not isinstance(position, dict):
            raise BadPosition("this is more than one position: give one at a time")
        return from_json(position, game, options)
    if re.match(r"\s*\[\s*\{", text):
        raise BadPosition(
            "this is a list of positions: give one, or one a line to `solve - --json`"
        )
    return from_text(sort_lines(bare, SPELLINGS), game, options)


def from_json(position: Json, name: str | None, options: Json) -> State:
    said = position.get("game")
    game = named_game(said, name) or guessed_game(lambda notation: notation.tabled(position))
    return built(game, with_implied(position, said, name), options)


def from_text(typed: Typed, name: str | None, options: Json) -> State:
    titles = [word for title in typed.titles for word in SPELLINGS if word == squashed(title)]
    try:
        said = typed.keys.get("game", titles[0] if titles else None)
        game = named_game(said, name) or mentioned_game(typed)
        if not game and not typed.lists and 0 < len(typed.rows) < FEWEST_ROWS:
            raise BadPosition(f"this does not look like a board: if it is one, {NAME_THE_GAME}")
        game = game or guessed_game(lambda notation: notation.read(typed))
        position = game.rules.state_type.notation.read(typed)
        return built(game, with_implied(position, said, name), options, typed.warnings)
    except BadPosition as error:
        raise typed.located(error) from None


def with_implied(position: Json, *names: object) -> Json:
    for name in names:
        position = position | implied_keys(name)
    return position


def built(game: Game[Any], position: Json, options: Json, warnings: Sequence[str] = ()) -> State:
    own, guesses = game.rules.state_type.notation.respelt(position | own_options(game, options))
    state: State = game.rules.from_json(own)
    return replace(state, warnings=(*warnings, *guesses)) if warnings or guesses else state


def named_game(said: object, asked: str | None) -> Game[Any] | None:
    games = [game_named(name) for name in (said, asked) if name is not None]
    if len({game.name for game in games}) > 1:
        raise BadPosition(
            f"this is a position of {games[0].title}, not {games[1].title}: leave out --game"
        )
    return games[0] if games else None


def mentioned_game(typed: Typed) -> Game[Any] | None:
    """The one game whose title, capitals and all, stands in a longer heading."""
    games = [game for game in GAMES.values() if game.title in " ".join(typed.titles)]
    return games[0] if len(games) == 1 else None


def guessed_game(position_in: Callable[[Notation], Json]) -> Game[Any]:
    """The first game that claims the position, or else the only one whose rules it can follow."""
    possible, errors = [], []
    for game in GAMES.values():
        try:
            position = position_in(game.rules.state_type.notation)
            if game.rules.claims(position):
                return game
            built(game, position, {})
            possible.append(game)
        except BadPosition as error:
            errors.append(error)
    if len(possible) == 1:
        return possible[0]
    if possible:
        titles = " or ".join(game.title for game in possible)
        raise BadPosition(f"this could be {titles}: {NAME_THE_GAME}")
    for fault in errors:
        if isinstance(fault, BadTable):
            raise fault
    raise BadPosition(f"this is no position of a game that we know: {NAME_THE_GAME} to see why")


def own_options(game: Game[Any], options: Json) -> Json:
    """Those that are given and are this game's. Other games' pass, so that a mixed batch works."""
    keys = {g.name: {o.key for o in g.givens} for g in GAMES.values()}
    for key in options:
        if not any(key in own for own in keys.values()):
            known = ", ".join(sorted(keys[game.name]))
            raise BadPosition(f"there is no option {key!r}: {game.title} takes {known}")
    given = {k: v for k, v in options.items() if k in keys[game.name] and v is not None}
    return {key: value for key, value in given.items() if not is_anothers(game, key, value)}


def is_anothers(game: Game[Any], key: str, value: object) -> bool:
    """Games may share a key, as they do "rules", and each have their own choices."""
    offers = [g for g in GAMES.values() for o in g.options if o.key == key and value in o.choices]
    return bool(offers) and all(other is not game for other in offers)


def with_options(state: State, options: Json) -> State:
    game = GAMES[state.game]
    return built(game, state.to_json(), options) if own_options(game, options) else state
