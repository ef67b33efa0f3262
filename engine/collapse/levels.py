"""Level files, and the ten that ship with Gridsight."""

import json
from importlib.resources import files
from random import Random

from gridsight.engine import fields, limits
from gridsight.engine.collapse.items import CODES, CUBES, OBSTACLES, bodies
from gridsight.engine.collapse.state import MOST_MOVES, Board, State, in_order
from gridsight.engine.errors import BadPosition
from gridsight.engine.grid import Cell, Grid, Json, inside, name

LEVELS = 10
RANDOM_CUBE = "rand"
# Some real files have the corners wrong, so a corner says no more than "part of a shut box".
CORNERS = dict.fromkeys(("cbbl", "cbbr", "cbtl", "cbtr"), "ch")
LEGEND = (
    "r, g, b, y, p, k (cubes), hro, vro (rockets), t (TNT), bo (box), s (stone), v, v1 (vases), "
    "ch, ch1 to ch10 (chalice box), x (unknown) or . (empty)"
)


def is_level(data: Json) -> bool:
    return "board" not in data and any(key in data for key in ("grid", "grid_width", "grid_height"))


def broken_body(board: Grid) -> Cell | None:
    """The bottom left cell of a large obstacle whose other cells are missing or differ."""
    seen: set[Cell] = set()
    for body in bodies(board):
        codes = {board[r][c] if inside(board, (r, c)) else None for r, c in body}
        if len(codes) > 1 or seen.intersection(body):
            return body[0]
        seen.update(body)
    return None


def check_bodies(board: Grid) -> None:
    if corner := broken_body(board):
        obstacle = OBSTACLES[board[corner[0]][corner[1]]]
        raise BadPosition(
            f"the {obstacle.name} at {name(corner)} is not whole: give it "
            f"{obstacle.side}×{obstacle.side} cells, up and right from there, all with one code",
            row=corner[0],
        )


def required(level: Json, key: str, low: int, high: int) -> int:
    if level.get(key) is None:
        raise BadPosition(f'the level has no "{key}": give a whole number from {low} to {high}')
    return fields.whole(level, key, low, low, high)


def layout(level: Json) -> Board:
    """The level's codes in rows from the top, `rand` among them."""
    low, high = limits.BOARDS[State.game]
    columns = required(level, "grid_width", low[1], high[1])
    rows = required(level, "grid_height", low[0], high[0])
    grid = fields.items(level, "grid")
    if len(grid) != rows * columns:
        raise BadPosition(
            f'"grid" has {len(grid)} entries, but a "grid_width" of {columns} and a "grid_height" '
            f"of {rows} need {rows * columns}: give one for each cell, from the bottom left"
        )
    codes = [code.strip().lower() if isinstance(code, str) else "" for code in grid]
    for index, code in enumerate(codes):
        if code not in CODES and code not in CORNERS and code != RANDOM_CUBE:
            place = name((rows - 1 - index // columns, index % columns))
            raise BadPosition(
                f'entry {index + 1} of "grid" ({place}) is {fields.shown(grid[index])}: '
                f"use rand, cbBL, cbBR, cbTL, cbTR, {LEGEND}"
            )
    codes = [CORNERS.get(code, code) for code in codes]
    board = tuple(tuple(codes[r * columns : (r + 1) * columns]) for r in reversed(range(rows)))
    check_bodies(board)
    return board


def start(level: Json, rng: Random) -> State:
    """The level's first position, with its random cubes drawn."""
    rows = layout(level)
    cubes = in_order({*CUBES}.union(*rows))
    board = tuple(
        tuple(rng.choice(cubes) if code == RANDOM_CUBE else code for code in row) for row in rows
    )
    return State(board, required(level, "move_count", 0, MOST_MOVES), board != rows, cubes)


def shipped(number: int) -> Json:
    """One of our own levels, from 1."""
    text = (files(__package__) / "shipped" / f"level_{number:02}.json").read_text("utf-8")
    return dict(json.loads(text))
