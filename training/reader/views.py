"""A painted scene as one training example sees it: turned, tinted and blurred."""

from dataclasses import dataclass

import cv2
import numpy as np

from gridsight.vision.crops import Matrix, Window, mapped, quarter_turn, scaling
from gridsight.vision.picture import Picture, Pixels
from training.reader.painter.chance import Chance
from training.reader.painter.scene import Grid, Scene


@dataclass
class View:
    scene: Scene
    picture: Picture
    matrix: Matrix  # from the scene's canvas to the picture
    turns: int

    @classmethod
    def of(cls, scene: Scene, chance: Chance, turned: float) -> "View":
        pixels, matrix = scene.canvas.pixels, scene.view
        turns = chance.choice((1, 1, 2, 3, 3)) if chance.often(turned) else 0
        for _ in range(turns):
            matrix = quarter_turn(pixels.shape[1]) @ matrix
            pixels = np.asarray(cv2.rotate(pixels, cv2.ROTATE_90_COUNTERCLOCKWISE), np.uint8)
        return cls(scene, Picture(pixels), matrix, turns)

    def grid(self, grid: Grid) -> Grid:
        """With its rows and columns as they lie in the picture."""
        matrix, columns = self.matrix @ grid.matrix, grid.holds.shape[::-1]
        for n in range(self.turns):
            matrix = matrix @ np.linalg.inv(quarter_turn(columns[n % 2]))
        gems = None if grid.gems is None else np.rot90(grid.gems, self.turns)
        return Grid(
            matrix, np.rot90(grid.holds, self.turns), np.rot90(grid.kinds, self.turns), gems
        )


def bounds(matrix: Matrix, rect: tuple[float, ...]) -> tuple[float, float, float, float]:
    """The middle and the size of a rectangle's image."""
    x, y, w, h = rect
    xs, ys = mapped(
        matrix,
        np.array([x, x + w, x + w / 2, x + w / 2]),
        np.array([y + h / 2, y + h / 2, y, y + h]),
    )
    return float(xs.mean()), float(ys.mean()), float(np.ptp(xs)), float(np.ptp(ys))


def extent(grid: Grid, game: str) -> tuple[int, int, int, int]:
    """The left, top, width and height of what must be found: in SameGame, only the tiles."""
    if game != "samegame":
        return 0, 0, grid.holds.shape[1], grid.holds.shape[0]
    left, top, width, height = cv2.boundingRect((grid.holds > 0).astype(np.uint8))
    return left, top, width, height


def cover_in(mask: Pixels | None, matrix: Matrix, width: int, height: int) -> np.ndarray:
    """From 0 to 1. `matrix` leads from the result to the scene's canvas."""
    if mask is None:
        return np.zeros((height, width), np.float32)
    centres = scaling(-0.5, -0.5, 1, 1) @ matrix @ scaling(0.5, 0.5, 1, 1)
    seen = cv2.warpPerspective(mask, centres, (width, height), flags=cv2.WARP_INVERSE_MAP)
    return seen[..., 0] / np.float32(255)


def cover_by_cell(mask: Pixels | None, window: Window, side: int) -> np.ndarray:
    """The covered share of each cell of a window on the canvas, from `side` × `side` samples."""
    matrix = window.matrix @ scaling(0, 0, 1 / side, 1 / side)
    cover = cover_in(mask, matrix, side * window.columns, side * window.rows)
    return np.asarray(cover.reshape(window.rows, side, -1, side).mean((1, 3)))


def as_jpeg(pixels: np.ndarray, quality: int) -> Pixels:
    settings = cv2.IMWRITE_JPEG_QUALITY, quality
    saved = cv2.imencode(".jpg", cv2.cvtColor(pixels, cv2.COLOR_RGB2BGR), settings)[1]
    return np.asarray(cv2.imdecode(saved, cv2.IMREAD_COLOR), np.uint8)[..., ::-1].copy()


class Wear:
    """What sending, a camera and a night mode do to a picture. It treats all its crops alike."""

    def __init__(self, chance: Chance, named_colours: bool) -> None:
        u, often = chance.uniform, chance.often
        levels = np.linspace(0, 1, 256)[:, None] ** (chance.scale(0.75, 1.35) if often(0.4) else 1)
        gain = chance.arrays.uniform(0.93, 1.04, 3) * (u(0.7, 1.1) if often(0.3) else 1)
        if often(0.1):
            gain = np.array([1, u(0.75, 0.95), u(0.55, 0.85)]) * u(0.75, 1)
        table = levels * gain * 255 + (u(0, 25) if often(0.15) else 0)
        if often(0.05):
            step = chance.randint(6, 20)
            table = np.round(table / step) * step
        if not named_colours and often(0.08):  # a light theme from a dark one, and the reverse
            table = 255 - table
        self.table = np.clip(table, 0, 255).astype(np.uint8)[None]
        self.order = [0, 1, 2] if named_colours or often(0.5) else chance.sample(range(3), 3)
        self.blur = u(0.4, 0.95) if often(0.18) else 0
        self.sharpen = u(0.3, 1) if often(0.25) else 0
        self.falloff = (u(0, 2 * np.pi), u(0.1, 0.35)) if often(0.15) else None
        self.quality = chance.randint(50, 90) if often(0.08) else 0

    def __call__(self, pixels: Pixels) -> Pixels:
        worn = cv2.transform(pixels, np.eye(3)[self.order])
        if self.falloff:  # the light in a photo
            (angle, depth), (height, width) = self.falloff, worn.shape[:2]
            y, x = np.ogrid[-1 : 1 : height * 1j, -1 : 1 : width * 1j]
            ramp = np.clip(x * np.cos(angle) + y * np.sin(angle), -1, 1)
            worn = (worn * (1 - depth * (ramp[..., None] + 1) / 2)).astype(np.uint8)
        if self.blur:
            worn = cv2.GaussianBlur(worn, (0, 0), self.blur)
        elif self.sharpen:
            worn = cv2.addWeighted(
                worn, 1 + self.sharpen, cv2.GaussianBlur(worn, (3, 3), 0), -self.sharpen, 0
            )
        if self.quality:
            worn = as_jpeg(worn, self.quality)
        return np.asarray(cv2.LUT(worn, self.table), np.uint8)
