"""What happens to a game's picture."""

import cv2
import numpy as np

from gridsight.vision.classes import Holds
from gridsight.vision.crops import scaling
from training.reader.painter.backdrops import scenery
from training.reader.painter.canvas import Canvas, solid
from training.reader.painter.chance import BLACK, WHITE, Chance, rgb
from training.reader.painter.covers import board_rect
from training.reader.painter.scene import Scene


def sheen(chance: Chance, scene: Scene) -> None:
    """A light or a shade over the board and its tiles, so that no two are exact copies."""
    x, y, width, height = map(round, board_rect(scene))
    veil = chance.noise(height, width, *(scene.pitch * chance.scale(3, 20) for _ in "yx"))
    share = rgb(np.clip((veil + 1) * chance.uniform(0.02, 0.08), 0, 0.25))
    scene.canvas.put(solid(share, chance.choice((BLACK, WHITE))), x, y)


def dim(chance: Chance, scene: Scene) -> None:
    """The screen is about to sleep, or its photo is too dark."""
    scene.canvas.pixels[:] = scene.canvas.pixels * np.float32(chance.uniform(0.3, 0.65))


def crop(scene: Scene, x0: float, y0: float, x1: float, y1: float) -> None:
    canvas, left, top = scene.canvas, max(0, int(x0)), max(0, int(y0))
    scene.canvas = Canvas(canvas.pixels[top : int(y1), left : int(x1)])
    scene.canvas.taken, scene.view = canvas.taken, scaling(-left, -top, 1, 1) @ scene.view


def cut(chance: Chance, scene: Scene) -> None:
    """The picture's edge runs through the board."""
    (x, y, width, height), depth = board_rect(scene), scene.pitch * chance.uniform(0.3, 0.75)
    edges, side = (
        [0.0, 0.0, scene.canvas.width, scene.canvas.height],
        chance.choice((0, 1, 2, 3, 3, 3)),
    )
    edges[side] = (x + depth, y + depth, x + width - depth, y + height - depth)[side]
    crop(scene, *edges)


def trim(chance: Chance, scene: Scene) -> None:
    """The picture is cropped to its board, as if to ask about that alone."""
    assert scene.board
    x, y, width, height = board_rect(scene)
    left, top, right, bottom = chance.arrays.uniform(-0.02, 0.12, 4) * scene.pitch
    crop(scene, x - left, y - top, x + width + right, y + height + bottom)
    scene.pieces, scene.decoys, scene.numbers, scene.slots, scene.tray = [], [], [], [], None
    previews = (scene.board.holds == Holds.PREVIEW).any()
    for key in {"pieces", "score", "moves", *["next"] * (not previews)} & set(scene.label):
        scene.label[key] = None


def photograph(chance: Chance, scene: Scene) -> None:
    """The screen as a camera sees it: at an angle, unevenly lit, soft and noisy."""
    canvas, u = scene.canvas, chance.uniform
    w, h, border = canvas.width, canvas.height, u(0.06, 0.2)
    size = int(w * (1 + 2 * border)), int(h * (1 + 2 * border))
    corners, turn = rgb([(0, 0), (w, 0), (w, h), (0, h)]), np.radians(chance.gauss(0, 3))
    moved = (corners - (w / 2, h / 2)) @ [
        [np.cos(turn), np.sin(turn)],
        [-np.sin(turn), np.cos(turn)],
    ]
    moved += chance.arrays.uniform(-1, 1, (4, 2)) * (w, h) * u(0.01, 0.065) + np.divide(size, 2)
    matrix = cv2.getPerspectiveTransform(corners, rgb(moved))
    table = chance.choice(
        (
            scenery(chance, *size, chance.ground()).pixels,
            np.full((*size[::-1], 3), chance.ground(), np.uint8),
        )
    )
    cv2.polylines(table, [moved.astype(np.int32)], True, (15, 15, 18), chance.randint(1, 24))
    centres = scaling(-0.5, -0.5, 1, 1) @ matrix @ scaling(0.5, 0.5, 1, 1)
    photo = cv2.warpPerspective(
        canvas.pixels, centres, size, table, borderMode=cv2.BORDER_TRANSPARENT
    )
    photo = cv2.GaussianBlur(photo, (0, 0), u(0.3, 0.9))
    gain = u(0.7, 1.05) + u(0.02, 0.1) * chance.noise(*size[::-1], max(size) / u(1, 2))
    moire = np.sin(
        np.arange(size[0]) * u(0.2, 1.5) + np.arange(size[1])[:, None] * u(-0.6, 0.6),
        dtype=np.float32,
    )
    glare = (
        u(0, 25)
        + u(0, 12) * chance.noise(*size[::-1], max(size) / 2)
        + moire * u(0, 4)
        + chance.noise(*size[::-1], 1) * u(0, 4)
    )
    lit = photo * gain[..., None] * rgb(chance.arrays.uniform(0.9, 1.08, 3)) + glare[..., None]
    scene.canvas = Canvas(np.clip(lit, 0, 255).astype(np.uint8))
    scene.canvas.taken, scene.view = canvas.taken, matrix @ scene.view
