"""What the reader saw: the grid, the sample points, and each cell's ratio and deciding method."""

from typing import Any

import numpy as np

from gridsight.drawing import pen, scene
from gridsight.drawing.overlay import STEP_COLOURS
from gridsight.engine.grid import EMPTY, tiles
from gridsight.games import GAMES
from gridsight.vision.geometry import Lattice
from gridsight.vision.picture import Pixels
from gridsight.vision.reading import Reading

FILLED, GRID, DOUBT = STEP_COLOURS


def draw_detection(
    reading: Reading[Any], crop: bool, longest: int, labels: bool = True
) -> scene.Scene:
    view = scene.from_reading(reading, crop, longest)
    pixels, lattice, pitch = view.pixels, view.lattice, view.lattice.pitch
    pen.tint(pixels, [np.array(lattice.corners)], pen.DARK, 0.3)
    draw_grid(pixels, lattice)
    for (r, c), evidence in reading.evidence.items():
        code = reading.state.board[r][c]
        for x, y in (np.reshape(evidence.samples, (-1, 2)) - view.origin) * view.scale:
            pen.disc(pixels, (x, y), 0.02 * pitch, pen.WHITE if code == EMPTY else FILLED)
        if not labels:
            continue
        paper = DOUBT if (r, c) in reading.doubtful else pen.WHITE if code == EMPTY else FILLED
        doubt = "?" * ((r, c) in reading.doubtful)
        for down, text in ((0.15, f"{code}{doubt} {evidence.ratio:.0%}"), (0.85, evidence.method)):
            centre = lattice.point(r + down, c + 0.5)
            pen.label(pixels, centre, text, pitch * min(0.26, 2.2 / len(text)), pen.DARK, paper)
    for part in GAMES[reading.state.game].parts(reading.state):
        if place := view.parts.get(part.key):
            draw_grid(pixels, place)
            for cell, code in tiles(part.cells).items():
                pen.label(pixels, place.centre(cell), code, 0.55 * place.pitch, pen.DARK, FILLED)
    return view


def draw_grid(pixels: Pixels, lattice: Lattice) -> None:
    rows, columns = lattice.size
    lines = [lattice.points(r, [0, columns]) for r in range(rows + 1)]
    lines += [lattice.points([0, rows], c) for c in range(columns + 1)]
    pen.stroke(pixels, lines, GRID, 0.015 * lattice.pitch, closed=False)
