"""SameGame: columns of tiles, from a full board down to the last few."""

import cv2
import numpy as np

from training.reader.painter.canvas import Sprite, faded, over, resized
from training.reader.painter.chance import Chance
from training.reader.painter.counters import SCORE, any_score, captioned
from training.reader.painter.displays import score_display
from training.reader.painter.floors import Floor, cell_size, staged
from training.reader.painter.lettering import Lettering, words
from training.reader.painter.scene import Grid, Indices, Scene, letters
from training.reader.painter.shapes import SIDE
from training.reader.painter.tiles import Art, highlighted, spun, tiled
from training.reader.painter.widgets import mascot

USUAL_SIZES = (10, 10), (10, 10), (10, 10), (8, 8), (10, 15), (10, 20), (12, 12), (15, 15)


def after_a_move(chance: Chance, kinds: Indices) -> Indices:
    """A group goes or, where a few tries find none, a single tile."""
    tiles = np.argwhere(kinds >= 0)
    for _ in range(5):
        r, c = tiles[chance.randrange(len(tiles))].tolist()
        left = kinds.astype(np.float32, "C")
        if cv2.floodFill(left, None, (c, r), (-1,))[0] > 1:
            break
    fallen = np.take_along_axis(left, np.argsort(left >= 0, 0, kind="stable"), 0)
    return fallen[:, np.argsort(fallen[-1] < 0, kind="stable")].astype(np.int64)


def position(chance: Chance, rows: int, columns: int, colours: int) -> Indices:
    """Play leaves towers and valleys, and at last a few short columns."""
    kinds = chance.arrays.integers(colours, size=(rows, columns))
    if chance.often(0.27):
        return kinds
    early, late = kinds.size * chance.uniform(0.2, 1), chance.scale(4, max(20, kinds.size / 4))
    left = chance.choice((early, early, late))
    while ((after := after_a_move(chance, kinds)) >= 0).sum() >= left:
        kinds = after
    if chance.often(0.15):  # a good player empties whole columns
        kinds[:, chance.randint(2, 5) :] = kinds[: -chance.randint(2, rows)] = -1
    if chance.often(0.1):
        gone = int((kinds[-1] < 0).sum())
        return np.roll(kinds, chance.choice((gone, gone // 2)), 1)
    return kinds


def group_of(kinds: Indices, r: int, c: int) -> np.ndarray:
    groups = cv2.connectedComponents((kinds == kinds[r, c]).astype(np.uint8), connectivity=4)[1]
    return np.asarray(groups == groups[r, c])


def with_selection(
    chance: Chance, art: Art, looks: list[Sprite], kinds: Indices
) -> tuple[list[Sprite], Indices]:
    """The sprites and their indices, with the group under the pointer lit up."""
    seeds = chance.choices(np.argwhere(kinds >= 0).tolist(), k=chance.choice((1, 6)))
    group = max((group_of(kinds, *seed) for seed in seeds), key=np.count_nonzero)
    chosen = highlighted(chance, looks[kinds[group][0]], shrinks=True, pales=art.emblem == "letter")
    if chance.often(0.25):  # or all others are dimmed
        dim = chance.uniform(0.55, 0.85)
        looks = [np.asarray(look * (dim, dim, dim, 1), np.uint8) for look in looks]
    return [*looks, chosen], np.where(group, len(looks), kinds)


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
        max(9, round(scene.pitch * chance.uniform(0.35, 1.1))),
        Lettering(chance, scene.fonts),
    )
    across, down = chance.choice(((1, 0), (1, 0), (0, 1)))
    step = side * chance.uniform(1.05, 1.9)
    size = (len(looks) * step, 2 * side) if across else (2.5 * side, len(looks) * step)
    if place := scene.canvas.room(chance, *size):
        ink = chance.ink(scene.canvas.colour_at(*place))
        for n, look in enumerate(looks):
            x, y = np.add(place, side / 2) + np.multiply((across, down), n * step)
            scene.canvas.centre(resized(look, side, side), x, y)
            count = font(str(chance.randint(0, 45)), side * 0.55, ink)
            scene.canvas.centre(count, x + 1.3 * down * side, y + across * side)
        nothing = np.full((1, len(looks)) if across else (len(looks), 1), -1)
        left, top = np.add(place, (side - step) / 2)
        scene.decoys.append(Grid.of(nothing, left, top, step, step))


def watermark(chance: Chance, scene: Scene, x: int, y: int, width: int, height: int) -> None:
    """A large picture and the game's name, which show where the tiles have gone."""
    u, canvas = chance.uniform, scene.canvas
    x, y, side = (
        x + round(width * u(0.4, 0.7)),
        y + round(height * u(0.25, 0.5)),
        min(width, height),
    )
    if chance.often(0.75):
        size = side * u(0.45, 0.9)
        picture = resized(mascot(chance, scene.fonts), size, size)
        canvas.centre(faded(picture, chance.choice((1, u(0.2, 0.7)))), x, y)
    font, ink = Lettering(chance, scene.fonts), chance.ink(canvas.colour_at(x, y))
    tall = side * u(0.05, 0.11)
    for line in range(chance.randint(0, 2)):
        canvas.centre(faded(font(words(chance), tall, ink), u(0.25, 0.8)), x, y + 1.6 * tall * line)


def paint(chance: Chance, fonts: bool) -> Scene:
    rows = chance.choice((chance.randint(5, 10), chance.randint(8, 16), chance.randint(4, 22)))
    columns = int(
        np.clip(rows * chance.choice((1, 1.5, chance.scale(0.5, 2), chance.scale(0.5, 1))), 5, 32)
    )
    if chance.often(0.3, "usual"):
        rows, columns = chance.choice(USUAL_SIZES)
    floor = Floor(chance, chance.weighted(bare=7, ruled=2, hollows=1.5, checked=0.4))
    cell, colours = (
        cell_size(chance, (rows, columns)),
        chance.choice((3, 3, 4, 4, 5, 5, 6, 2, 7, 9)),
    )
    if pictured := chance.often(0.15):
        floor.opacity, floor.colour = 0, floor.ground
    top = cell[0] * chance.choice((0, chance.uniform(0.7, 3)))
    keyed = chance.often(0.2)
    side = cell[0] * chance.uniform(3, 9) * chance.often(0.6 if keyed else 0.1)
    left, right = chance.sample((side, 0), 2)
    scene, x, y = staged(
        "samegame",
        floor,
        fonts,
        (rows, columns),
        cell,
        (left, top, right, cell[0] * chance.choice((0, 0, 1.5))),
        8 if pictured else 0.6,
    )
    art = Art(
        chance,
        chance.weighted(block=10, ball=6, figure=2, emoji=1.6, letter=0.5),
        fonts,
        emblems=0.45,
    )
    kinds = position(chance, rows, columns, colours)
    joined = art.body == "block" and chance.often(0.2)
    if joined or (art.body == "block" and chance.often(0.08)):  # a group is one shape
        art.flatten()
    looks, shown = art.tiles(colours, floor.colour), kinds
    if floor.style == "bare" and chance.often(0.15):
        watermark(chance, scene, x, y, columns * cell[0], rows * cell[1])
    if chance.often(0.33):
        looks, shown = with_selection(chance, art, looks, kinds)
    spinning = art.body == "ball" and chance.often(0.12)
    sprites, indices = spun(chance, looks, shown) if spinning else (looks, shown)
    board = tiled(sprites, indices, *cell)
    if chance.often(0.65 if joined else 0.04):  # a gap or a line round each group
        fine, t = (
            np.kron(kinds, np.ones(cell[::-1], np.uint8)).astype(np.float32),
            chance.randint(2, 4),
        )
        line = chance.choice((0, (0, 0, 0, 255)))
        board[cv2.morphologyEx(fine, cv2.MORPH_GRADIENT, np.ones((t, t))) > 0] = line
    elif not joined and not art.shaped and art.size < 0.95 and chance.often(0.1):
        board = over(board, bridges(looks, kinds, cell, art.size * chance.uniform(0.4, 1)))
    scene.canvas.put(board, x, y)
    first = int((kinds[-1] >= 0).argmax())
    scene.board, scene.label = Grid.of(kinds, x, y, *cell), {"board": letters(kinds[:, first:])}
    if first:  # the columns close to the right or to the middle, which is read with a warning
        scene.label["difficulty"] = "hard"
    if keyed:
        legend(chance, scene, looks[:colours])
    if chance.often(0.3):
        score_display(chance, scene, x + columns * cell[0] / 2, y)
        scene.label.pop("score", None)  # only a block game's is read
    elif chance.often(0.6):
        captioned(chance, scene).anywhere(
            any_score(chance), chance.choice(SCORE), cell[0] * chance.uniform(0.3, 0.9), True
        )
    return scene
