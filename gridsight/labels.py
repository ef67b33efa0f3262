"""Does a reading agree with a label? A label is a position in which `?` is any tile."""

from collections.abc import Iterator
from itertools import permutations
from typing import Any

from gridsight.engine.grid import EMPTY, Json, name
from gridsight.games import GAMES

UNKNOWN = "?"
Pairs = list[tuple[str, str]]  # (the label's tile, the tile read)


def mismatch(label: Json, position: Json) -> str | None:
    """The first thing that `position` has wrong, or None."""
    if label.get("game") is None:
        return None if "error" in position else "a board was read where there is none"
    if "error" in position:
        return "not read"
    if label["game"] != position["game"]:
        return f"read as {position['game']}"
    game = GAMES[position["game"]]
    wanted, seen = game.visible(label["board"]), game.visible(position["board"])
    if [*map(len, wanted)] != [*map(len, seen)]:
        return "the board's size"
    names = {EMPTY: EMPTY}
    for r, rows in enumerate(zip(wanted, seen, strict=True)):
        for c, pair in enumerate(zip(*rows, strict=True)):
            if not agree([pair], names, game.free_names):
                return name((r, c))
    for key, ordered in game.seen_keys.items():
        if label.get(key) is None:
            continue
        if not game.free_names:
            if label[key] != position.get(key):
                return key
            continue
        ways = pairings(tiles_of(label[key]), tiles_of(position.get(key)), ordered)
        fitting = next((way for way in ways if agree(way, dict(names), free=True)), None)
        if fitting is None:
            return key
        agree(fitting, names, free=True)
    return None


def agree(pairs: Pairs, names: dict[str, str], free: bool) -> bool:
    """Where colours are named freely, `names` learns which of ours is which of the label's."""
    for wanted, seen in pairs:
        if wanted == UNKNOWN:
            continue
        if free and wanted not in names and seen not in names.values():
            names[wanted] = seen
        if names.get(wanted, None if free else wanted) != seen:
            return False
    return True


def tiles_of(value: Any) -> str:
    return str(value.get("tiles", "") if isinstance(value, dict) else value or "")


def pairings(wanted: str, seen: str, ordered: bool) -> Iterator[Pairs]:
    if len(wanted) == len(seen):
        for order in [tuple(wanted)] if ordered else permutations(wanted):
            yield list(zip(order, seen, strict=True))
