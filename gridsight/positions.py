"""JSON or typed text → the State of whichever game it is."""

import re
from collections.abc import Callable, Mapping
from typing import Any

from gridsight.engine import limits
from gridsight.engine.core import State
from gridsight.engine.decoding import TOO_LONG, decode, load_json
from gridsight.engine.errors import BadPosition
from gridsight.engine.grid import Json
from gridsight.engine.text import Typed, sort_lines, squashed
from gridsight.games import GAMES, SPELLINGS, game_named
from gridsight.games.game import Game

AROUND_JSON = re.compile(r"^[ \t]*(```|//).*", re.MULTILINE)  # a code fence, or a comment's line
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
    if bare.lstrip().startswith("{"):
        return from_json(load_json(bare), game, options)
    if re.match(r"\s*\[\s*\{", text):
        raise BadPosition(
            "this is a list of positions: give one, or one a line to `solve - --json`"
        )
    return from_text(sort_lines(text, frozenset(SPELLINGS)), game, options)


def from_json(position: Json, name: str | None, options: Json) -> State:
    game = named_game(position.get("game"), name) or guessed_game(lambda _: position)
    return built(game, position, options)


def from_text(typed: Typed, name: str | None, options: Json) -> State:
    def position_of(game: Game[Any]) -> Json:
        return dict(game.rules.state_type.notation.read(typed))

    titles = [word for title in typed.titles for word in SPELLINGS if word == squashed(title)]
    try:
        said = typed.keys.get("game", titles[0] if titles else None)
        game = named_game(said, name) or mentioned_game(typed)
        if not game and 0 < len(typed.rows) < FEWEST_ROWS:
            raise BadPosition(f"this does not look like a board: if it is one, {NAME_THE_GAME}")
        game = game or guessed_game(position_of)
        return built(game, position_of(game), options)
    except BadPosition as error:
        raise typed.located(error) from None


def built(game: Game[Any], position: Json, options: Json) -> State:
    state: State = game.rules.from_json(position | own_options(game, options))
    return state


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


def guessed_game(position_of: Callable[[Game[Any]], Json]) -> Game[Any]:
    """The first game that claims the position, or else the only one whose rules it can follow."""
    possible, errors = [], []
    for game in GAMES.values():
        try:
            position = position_of(game)
            if game.rules.claims(position):
                return game
            game.rules.from_json(position)
            possible.append(game)
        except BadPosition as error:
            errors.append((game, error))
    if len(possible) == 1:
        return possible[0]
    if possible:
        titles = " or ".join(game.title for game in possible)
        raise BadPosition(f"this could be {titles}: {NAME_THE_GAME}")
    for _, fault in errors:  # one that every game finds, or that one finds in its own notation
        common = sum(str(fault) == str(other) for _, other in errors) >= len(errors) - 1
        if common or str(fault).startswith("line "):
            raise fault
    raise BadPosition(f"this is no position of a game that we know: {NAME_THE_GAME} to see why")


def own_options(game: Game[Any], options: Json) -> Json:
    """Those that are given and are this game's. Other games' pass, so that a mixed batch works."""
    keys = {g.name: {o.key for o in (*g.options, *g.cell_lists)} for g in GAMES.values()}
    for key in options:
        if not any(key in own for own in keys.values()):
            known = ", ".join(sorted(keys[game.name]))
            raise BadPosition(f"there is no option {key!r}: {game.title} takes {known}")
    return {k: value for k, value in options.items() if k in keys[game.name] and value is not None}


def with_options(state: State, options: Json) -> State:
    game = GAMES[state.game]
    return built(game, state.to_json(), options) if own_options(game, options) else state
