"""The top of a game's screen alone: its counters, at a fraction of a whole screen's cost."""

import numpy as np

from gridsight.vision.crops import mapped
from training.reader.painter.backdrops import backdrop
from training.reader.painter.canvas import resized
from training.reader.painter.chance import Chance
from training.reader.painter.covers import board_rect
from training.reader.painter.displays import moves_display, score_display
from training.reader.painter.scene import Scene
from training.reader.painter.widgets import logo

COLUMNS, ROWS = 13, 4  # of cells that it spans; the last row is the board's


def header(chance: Chance, screen: Scene) -> Scene:
    """It stands above the first row of the screen's board, in any game's manner."""
    game = chance.weighted(blockblast=3, samegame=2, collapse=4)
    pitch, ground = chance.randint(24, 56), chance.ground()
    canvas, top = backdrop(chance, COLUMNS * pitch, ROWS * pitch, ground), (ROWS - 1) * pitch
    scene, middle = Scene(game, canvas, ground, screen.fonts, pitch), canvas.width / 2
    left, upper, width, _ = board_rect(screen)
    (x, end), (y, _) = (
        mapped(screen.view, np.array([left, left + width]), upper).clip(0).astype(int)
    )
    if (row := screen.canvas.pixels[y : y + screen.pitch, x:end]).size:
        canvas.take(canvas.centre(resized(row, 0.7 * canvas.width, pitch), middle, top + pitch / 2))
    if game == "blockblast" and chance.often(0.15):
        logo(chance, scene, middle, top)
    (moves_display if game == "collapse" else score_display)(chance, scene, middle, top)
    return scene
