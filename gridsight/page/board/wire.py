"""Tiles, phases and marks as the JSON that board.js takes."""

import base64
import io
from collections.abc import Iterable
from dataclasses import dataclass, field
from functools import lru_cache
from typing import Any

from PIL import Image, ImageChops

from gridsight.drawing import marks
from gridsight.engine.core import Phase, State
from gridsight.engine.grid import EMPTY, Grid, Json
from gridsight.games.game import Game

Sprites = dict[str, dict[str, str]]  # an art code → its "url" and its "name"

SIDE = 128  # pixels: a cell is about 44 CSS pixels wide on a phone, which draws 3 for each
SOLID = 24  # a pixel that differs this much from the empty cell is wholly the tile's


@dataclass(frozen=True)
class Look:
    """What tells one sprite from another. The name does where a code's art varies by state."""

    game_name: str  # only for the comparison
    code: str
    name: str
    game: Game[Any] = field(compare=False)
    state: State = field(compare=False)


def cut_out(tile: Image.Image, empty: Image.Image) -> Image.Image:
    """The tile without the cell behind it, so that it can move over other cells."""
    red, green, blue = ImageChops.difference(tile, empty).split()
    difference = ImageChops.lighter(red, ImageChops.lighter(green, blue))
    sprite = tile.copy()
    sprite.putalpha(difference.point(lambda value: min(255, value * 255 // SOLID)))
    return sprite


@lru_cache(maxsize=512)
def sprite_url(look: Look) -> str:
    image = look.game.tile(look.state, look.code, SIDE)
    if look.code != EMPTY:
        image = cut_out(image, look.game.tile(look.state, EMPTY, SIDE))
    file = io.BytesIO()
    image.save(file, "WEBP", quality=90, method=2)
    return "data:image/webp;base64," + base64.b64encode(file.getvalue()).decode()


def sprites(game: Game[Any], state: State, codes: Iterable[str]) -> Sprites:
    """The sprites of some art codes, and of the empty cell."""
    palette = {EMPTY: "empty", **game.palette(state)}
    for face_row, row in zip(game.faces(state), state.board, strict=True):
        palette |= {face: palette.get(code, code) for face, code in zip(face_row, row, strict=True)}
    names = {code: palette.get(code, code) for code in sorted({EMPTY, *codes})}
    return {
        code: {"url": sprite_url(Look(game.name, code, name, game, state)), "name": name}
        for code, name in names.items()
    }


def faces(game: Game[Any], state: State) -> list[list[str]]:
    """The art code of every cell."""
    return [list(row) for row in game.faces(state)]


def drawing(game: Game[Any], state: State, *others: Grid) -> Json:
    """A board's "faces", with the "sprites" for it, the palette, the parts and other grids."""
    grid = faces(game, state)
    grids = (grid, *(part.cells for part in game.parts(state)), *others)
    codes = {code for each in grids for row in each for code in row} | set(game.palette(state))
    return {"faces": grid, "sprites": sprites(game, state, codes)}


def phase_json(phase: Phase) -> Json:
    return {
        "path": phase.path,
        "swept": sorted(phase.swept),
        "hit": sorted(phase.hit),
        "cleared": sorted(phase.cleared),
        "moved": phase.moved,
        "placed": phase.placed,
    }


def mark_json(mark: marks.Mark) -> Json:
    """A mark for Board.mark. One that lies beside the board has no cells."""
    match mark:
        case marks.Area(cells, role, filled):
            return {"kind": f"{role} filled" if filled else role, "cells": sorted(cells)}
        case marks.Badge(cell, text, small):
            kind = "badge small" if small else "badge"
            return {"kind": kind, "cells": [cell] if text else [], "text": text}
        case marks.Ring(cell):
            return {"kind": "ring", "cells": [cell]}
        case marks.Arrow(path):
            return {"kind": "trail", "cells": path[1:-1]}
        case marks.Ghost(cell, code):
            return {"kind": "ghost", "cells": [cell], "code": code}
        case marks.PartBadge(key):
            return {"kind": "part", "cells": [], "text": key}
        case marks.Caption(text):
            return {"kind": "caption", "cells": [], "text": text}
