"""SameGame: columns of tiles, from a full board down to the last few."""

import cv2
import numpy as np

from training.reader.painter.canvas import Lettering, Sprite, over, resized
from training.reader.painter.chance import Chance
from training.reader.painter.counters import SCORE, any_score, captioned
from training.reader.painter.floors import Floor, cell_size, staged
from training.reader.painter.scene import Grid, Indices, Scene, letters
from training.reader.painter.shapes import SIDE
from training.reader.painter.tiles import Art, highlighted, tiled


def position(chance: Chance, rows: int, columns: int, colours: int) -> Indices:
    kinds = chance.arrays.integers(colours, size=(rows, columns))
    if chance.often(0.35):
        return kinds
    level = chance.choice((chance.uniform(0.5, 1.1), chance.uniform(0.1, 1)))
    hills = chance.noise(1, columns, 1, chance.scale(1, 6))[0] * chance.uniform(0.05, 0.25)
    slope = np.linspace(1, -1, columns) * chance.uniform(-0.1, 0.3)
    heights = np.clip(np.round(rows * (level + hills + slope)), 1, rows)
    if chance.often(0.5):
        heights[max(3, int(columns * min(1, level + chance.uniform(0, 0.5)))) :] = 0
    heights[chance.randrange(3)] = max(2, heights[0])
    if chance.often(0.12):
        heights = (
            heights[::-1] if chance.often(0.5) else np.roll(heights, (heights == 0).sum() // 2)
        )
    kinds[np.arange(rows)[::-1, None] >= heights] = -1
    return kinds


def with_selection(
    chance: Chance, looks: list[Sprite], kinds: Indices
) -> tuple[list[Sprite], Indices]:
    """The sprites and their indices, with the group under the pointer lit up."""
    seed = tuple(chance.choice(np.argwhere(kinds >= 0).tolist()))
    groups = cv2.connectedComponents((kinds == kinds[seed]).astype(np.uint8), connectivity=4)[1]
    chosen = highlighted(chance, looks[kinds[seed]])
    if chance.often(0.25):  # or all others are dimmed
        dim = chance.uniform(0.55, 0.85)
        looks = [np.asarray(look * (dim, dim, dim, 1), np.uint8) for look in looks]
    return [*looks, chosen], np.where(groups == groups[seed], len(looks), kinds)


def bridges(looks: list[Sprite], kinds: Indices, cell: tuple[int, int], width: float) -> Sprite:
    """Bars that join the tiles of each group."""
    sheet = np.zeros((len(kinds) * cell[1], kinds.shape[1] * cell[0], 4), np.uint8)
    for r, c in np.argwhere(kinds >= 0).tolist():
        paint = looks[kinds[r, c]][SIDE // 2, SIDE // 2].tolist()
        for other in (r + 1, c), (r, c + 1):
            if other[0] < len(kinds) and other[1] < kinds.shape[1] and kinds[other] == kinds[r, c]:
                ends = ((np.array([(c, r), other[::-1]]) + 0.5) * cell).astype(int).tolist()
                cv2.line(sheet, ends[0], ends[1], paint, max(1, int(width * min(cell)) - 1))
    return sheet


def legend(chance: Chance, scene: Scene, looks: list[Sprite]) -> None:
    """A tile of each colour with how many are left, which is no queue."""
    side, font = (
        max(9, round(scene.pitch * chance.uniform(0.5, 1.1))),
        Lettering(chance, scene.fonts),
    )
    across, down = chance.choice(((1, 0), (1, 0), (0, 1)))
    step = side * chance.uniform(1.05, 1.7)
    size = (len(looks) * step, 2 * side) if across else (2.5 * side, len(looks) * step)
    if place := scene.canvas.room(chance, *size):
        ink = chance.ink(scene.canvas.colour_at(*place))
        for n, look in enumerate(looks):
            x, y = np.add(place, side / 2) + np.multiply((across, down), n * step)
            scene.canvas.centre(resized(look, side, side), x, y)
            count = font(str(chance.randint(0, 45)), side * 0.55, ink)
            scene.canvas.centre(count, x + 1.3 * down * side, y + across * side)


def paint(chance: Chance, fonts: bool) -> Scene:
    rows = chance.choice((chance.randint(5, 10), chance.randint(8, 16), chance.randint(4, 22)))
    columns = int(np.clip(rows * chance.choice((1, 1.5, chance.scale(0.6, 2))), 5, 32))
    floor = Floor(chance, chance.weighted(bare=7, ruled=2, hollows=1.5, checked=0.4))
    cell, colours = (
        cell_size(chance, (rows, columns)),
        chance.choice((3, 3, 4, 4, 5, 5, 6, 2, 7, 9)),
    )
    if pictured := chance.often(0.15):
        floor.opacity, floor.colour = 0, floor.ground
    top = cell[0] * chance.choice((0, chance.uniform(0.7, 3)))
    scene, x, y = staged(
        "samegame",
        floor,
        fonts,
        (rows, columns),
        cell,
        (0, top, 0, cell[0] * chance.choice((0, 0, 1.5))),
        8 if pictured else 0.6,
    )
    art = Art(
        chance,
        chance.weighted(block=10, ball=5, figure=2, emoji=1, letter=0.5),
        fonts,
        emblems=0.45,
    )
    kinds = position(chance, rows, columns, colours)
    joined = art.body == "block" and chance.often(0.15)
    if joined:  # tiles of a group merge into one shape
        art.flatten()
    looks, shown = art.tiles(colours, floor.colour), kinds
    if chance.often(0.25):
        looks, shown = with_selection(chance, looks, kinds)
    board = tiled(looks, shown, *cell)
    if joined and chance.often(0.6):
        fine, t = (
            np.kron(kinds, np.ones(cell[::-1], np.uint8)).astype(np.float32),
            chance.randint(2, 4),
        )
        board[cv2.morphologyEx(fine, cv2.MORPH_GRADIENT, np.ones((t, t))) > 0] = 0
    elif not joined and not art.shaped and art.size < 0.95 and chance.often(0.1):
        board = over(board, bridges(looks, kinds, cell, art.size * chance.uniform(0.4, 1)))
    scene.canvas.put(board, x, y)
    first = int((kinds[-1] >= 0).argmax())
    scene.board, scene.label = Grid.of(kinds, x, y, *cell), {"board": letters(kinds[:, first:])}
    if first:  # the columns close to the right or to the middle, which is read with a warning
        scene.label["difficulty"] = "hard"
    if chance.often(0.15):
        legend(chance, scene, looks[:colours])
    if chance.often(0.7):
        captioned(chance, scene).anywhere(
            any_score(chance), chance.choice(SCORE), cell[0] * chance.uniform(0.3, 0.9)
        )
    return scene
