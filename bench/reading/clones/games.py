"""One seeded clone of each game: its look, its page and its label."""

from collections.abc import Callable
from dataclasses import replace
from pathlib import Path
from random import Random
from typing import Any

from bench.reading.clones.counters import counters
from bench.reading.clones.styles import (
    BALLS,
    FIGURES,
    PALETTES,
    SQUARES,
    Look,
    box,
    centred,
    tile_style,
    tiled,
)
from gridsight.engine.grid import EMPTY, Json
from gridsight.games import GAMES

Clone = tuple[Look, str, Json]


def played(rng: Random, game: str, settings: Json, moves: int) -> Any:
    """The state after random moves, short of the game's end."""
    rules = GAMES[game].rules
    state = rules.new(settings, rng)
    for _ in range(moves):
        after = rules.deal(rules.play(state, rng.choice(list(rules.moves(state)))).state, rng)
        if rules.outcome(after):
            break
        state = after
    return state


def blockblast(rng: Random, font: Path | None = None) -> Clone:
    """With a `font`, the score is in the label too."""
    position = played(rng, "blockblast", {}, rng.choice((0, 3, 6, 6, 9, 9, 10, 11, 12))).to_json()
    look = Look.any(rng, ("thin", "gaps", "gaps", "gaps", "bold"))
    side = look.cell_size(rng, 11, 8)
    tile = tile_style(rng, rng.choice(list(SQUARES)), 1 if look.ruling == "gaps" else 0.95)
    board = [
        "".join(x if x == EMPTY else rng.choice("abcde") for x in r) for r in position["board"]
    ]
    card = rng.choice(("", "background:#8883;border-radius:10px", "border:2px dashed #8888"))
    small, slots = side * rng.uniform(0.38, 0.5), ""
    for piece in position["pieces"]:
        colour = rng.choice("abcdefg")
        rows = [row.replace("#", colour) for row in piece or ()]
        inside = look.grid(tiled(rows, tile), small, bare=True) if piece else ""
        slots += centred(f"width:{2.6 * side}px;height:{2.6 * side}px;{card}", inside)
    tray = centred(f"gap:{0.12 * side}px", slots)
    label, header = {key: position[key] for key in ("game", "board", "pieces")}, ""
    if font:
        label["score"] = score = int(10 ** rng.uniform(0, 6))
        header = counters(rng, look.shade, font, {"Score": score, "Best": 2 * score + 417})
    grid = look.grid(tiled(board, tile), side)
    return look, look.page(rng, "Block Blast", grid, below=tray, counters=header), label


def samegame(rng: Random) -> Clone:
    rows, columns = rng.choice(((10, 15), (10, 10), (10, 20), (12, 12), (15, 15), (8, 12), (14, 9)))
    rules, colours = GAMES["samegame"].rules, "abcdef"[: rng.randint(3, 6)]
    state = rules.from_json({"board": [rng.choices(colours, k=columns) for _ in range(rows)]})
    for _ in range(rng.choice((0, 0, 4, 8, 14))):
        if not rules.outcome(state):
            state = rules.play(state, rng.choice(list(rules.moves(state)))).state
    look = Look.any(rng, ("none", "none", "none", "thin", "gaps"))
    kind = rng.choice([*SQUARES, *BALLS, *FIGURES])
    tile = tile_style(rng, kind, rng.choice((1, 0.95, 0.88)))
    grid = look.grid(tiled(state.board, tile), look.cell_size(rng, rows, columns))
    return look, look.page(rng, "SameGame", grid), {"game": "samegame", "board": list(state.board)}


def lines(rng: Random) -> Clone:
    state = played(rng, "lines", {"preset": "classic"}, rng.choice((0, 2, 5, 8, 12, 16)))
    label: Json = {"game": "lines", "board": list(state.board)}
    look = Look.any(rng, ("thin", "bold", "gaps", "gaps", "bevel", "bevel", "chequer"))
    kind = rng.choice([*BALLS, *BALLS, *BALLS, "rounded", "emoji", "shape"])
    tile, side = tile_style(rng, kind, rng.uniform(0.68, 0.9)), look.cell_size(rng, 10, 9)
    cells, queue, shown = (
        tiled(state.board, tile),
        "",
        rng.choice(("row", "row", "cells", "", "on")),
    )
    if shown:
        label["next"] = state.next
    if shown == "on":
        free = [(r, c) for r, row in enumerate(cells) for c, held in enumerate(row) if not held]
        for (r, c), code in zip(rng.sample(free, len(state.next)), state.next, strict=True):
            cells[r][c] = centred("width:100%;height:100%;transform:scale(.42)", tile(code))
    elif shown:
        small = side * (1 if shown == "cells" else rng.uniform(0.55, 1))
        queue = box("", "Next:") + look.grid(tiled([state.next], tile), small, shown == "row")
    return look, look.page(rng, "Color Lines", look.grid(cells, side), queue), label


def columns(rng: Random) -> Clone:
    rows, width = rng.choice(((13, 6), (13, 6), (13, 6), (12, 6), (15, 7), (16, 8), (18, 6)))
    settings = {"rows": rows, "columns": width, "difficulty": rng.choice(("normal", "hard"))}
    state = played(rng, "columns", settings, rng.choice((1, 3, 5, 8, 11, 14)))
    heights = [sum(row[c] != EMPTY for row in state.board) for c in range(width)]
    column = rng.choice([c for c in range(width) if heights[c] <= rows - 4])
    row = rng.randint(0, rows - 4 - heights[column])
    falling = {"column": column, "row": row, "tiles": state.falling.tiles}
    label: Json = {"game": "columns", "board": list(state.board), "falling": falling}
    look = Look.any(rng, ("none", "none", "thin", "thin", "bold", "gaps", "chequer"))
    if look.ruling == "none":
        look = replace(look, frame="border:3px solid #888")
    tile = tile_style(rng, rng.choice([*SQUARES, "ball", "disc", *FIGURES]), rng.choice((1, 0.92)))
    side, cells, coming = look.cell_size(rng, rows + 2, width), tiled(state.board, tile), ""
    for offset, code in enumerate(state.falling.tiles):
        cells[row + offset][column] = tile(code)
    if rng.random() < 0.75:
        label["next"] = state.next
        stack = look.grid(
            tiled(state.next, tile), side * rng.choice((1, 1, 0.7)), rng.random() < 0.5
        )
        coming = centred("flex-direction:column;gap:8px", box("", "Next") + stack)
    well = centred("gap:20px;align-items:start", look.grid(cells, side) + coming)
    return look, look.page(rng, "Columns", well), label


def collapse(rng: Random, font: Path | None = None) -> Clone:
    rows, width = rng.choice(((9, 9), (9, 9), (8, 8), (10, 10), (10, 9), (10, 8), (7, 7)))
    board = [rng.choices("abcd", k=width) for _ in range(rows)]
    look = Look.any(rng, ("none", "none", "thin", "gaps", "gaps"))
    kind = rng.choice([*SQUARES, "shape", "gem"])
    tile = tile_style(
        rng, kind, rng.choice((1, 0.95, 0.88)), PALETTES[:4]
    )  # its colours have names
    shown = {"Moves": rng.randint(1, 50), "Score": 10 * rng.randint(0, 500)}
    plain = "".join(box("", f"{caption}: {value}") for caption, value in shown.items())
    header = counters(rng, look.shade, font, shown) if font else plain
    grid = look.grid(tiled(["".join(row) for row in board], tile), look.cell_size(rng, rows, width))
    named = [["rgby"["abcd".index(code)] for code in row] for row in board]
    label = {"game": "collapse", "board": named, "moves": shown["Moves"]}
    return look, look.page(rng, "Blast", grid, counters=header), label


CLONES: dict[str, Callable[[Random], Clone]] = {
    "blockblast": blockblast,
    "samegame": samegame,
    "lines": lines,
    "columns": columns,
    "collapse": collapse,
}
WITH_NUMBERS = {"blockblast": blockblast, "collapse": collapse}
