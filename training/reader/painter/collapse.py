"""Collapse: a full board of cubes in named colours, with obstacles and specials among them."""

import numpy as np

from gridsight.vision.classes import CUBES, ITEM_CODES, Holds
from training.reader.painter import shapes
from training.reader.painter.canvas import Sprite, resized
from training.reader.painter.chance import Chance, Colour, hsv
from training.reader.painter.counters import SCORE, Counter, any_score, captioned
from training.reader.painter.displays import moves_display
from training.reader.painter.floors import Floor, cell_size, staged
from training.reader.painter.items import collapse_item, rocket
from training.reader.painter.scene import Grid, Scene
from training.reader.painter.tiles import Art, tiled

HUES = (-0.025, 0.025), (0.195, 0.42), (0.51, 0.65), (0.095, 0.165), (0.73, 0.89), (0.86, 0.94)
MAGENTA = 0.83  # the hue from which a dark cube is purple and a light one pink
OBSTACLES = Holds.BOX, Holds.BOX, Holds.STONE, Holds.VASE, Holds.VASE, Holds.CHALICE_BOX
SPECIALS = Holds.ROCKET_ACROSS, Holds.TNT


def cube_colour(chance: Chance, cube: int, strength: float) -> Colour:
    hue, u = chance.uniform(*HUES[cube]), chance.uniform
    if CUBES[cube] == "k":
        return hsv(hue, u(0.3, 0.65), u(0.92, 1))
    value = u(0.55, 0.75) if hue > MAGENTA else u(0.82 if CUBES[cube] == "y" else 0.62, 1)
    return hsv(hue, min(1, strength + u(-0.08, 0.1)), value)


def region(chance: Chance, rows: int, columns: int) -> np.ndarray:
    """Where a level puts one kind of obstacle."""
    r, c = np.indices((rows, columns))
    depth, inward = chance.randint(1, max(1, rows // 2)), np.minimum(c, columns - 1 - c)
    return chance.choice([
        r >= rows - depth, r >= rows - depth, inward < chance.randint(1, 2),
        (r >= rows - depth - 1) & (inward >= 1), (r >= rows - depth) & ((r + c) % 2 == 0),
        r == chance.randrange(rows), chance.arrays.random(r.shape) < chance.uniform(0.05, 0.3),
    ])  # fmt: skip


def paint(chance: Chance, fonts: bool) -> Scene:
    u = chance.uniform
    rows, columns = (
        chance.choice((chance.randint(6, 10), chance.randint(8, 10), chance.randint(5, 12)))
        for _ in "rc"
    )
    columns = rows if chance.often(0.4, "square") else columns
    floor = Floor(chance, chance.weighted(bare=8, checked=1, hollows=1))
    floor.opacity = chance.choice((0, 1, 1, floor.opacity))
    cell = cell_size(chance, (rows, columns), uneven=0.15)
    room = (
        0,
        cell[0] * chance.choice((0, u(1, 3), u(2, 5), u(2, 5))),
        cell[0] * chance.choice((0, 0, 0, u(4, 10))),
        0,
    )
    scene, x, y = staged("collapse", floor, fonts, (rows, columns), cell, room, 4)
    plain = chance.often(0.3, "plain")  # as hobby clones draw it: any tiles, and no items
    others = 3 if plain else 0.5
    body = chance.weighted(block=20, ball=others, figure=others)
    art = Art(chance, body, fonts, emblems=0.2 if plain else 0.9)
    art.emblem, art.inks = art.emblem and chance.weighted(own=3, same=1), []
    if art.body == "block" and not plain and chance.often(0.85):
        art.corner, art.size, art.blocky = u(0.15, 0.5), u(0.88, 1.02), 0
        art.emblem_tone = chance.choice((-1, 1)) * u(0.1, 0.5)
        art.bevel, art.relief = u(0.1, 0.3), u(0.15, 0.45)
    cubes = [*range(4), *chance.choice(([], [], [], [4], [4], [4, 5], [5]))]
    cubes = chance.sample(cubes, len(cubes) - chance.often(0.15))
    if chance.often(0.3):
        cubes = chance.sample(range(len(CUBES)), chance.choice((3, 4, 5, 5, 6, 6)))
    strength = chance.choice((u(0.75, 1), u(0.5, 1)))
    colours = [cube_colour(chance, cube, strength) for cube in range(len(CUBES))]
    sprites: list[Sprite] = [art.tile(colour, cube) for cube, colour in enumerate(colours)]
    kinds = np.array(chance.choices(cubes, k=rows * columns)).reshape(rows, columns)
    board, shown = Grid.of(kinds, x, y, *cell), kinds.copy()
    for _ in range(0 if plain else chance.choice((0, 1, 2, 3, 6))):  # icons on a large group
        cube, r, c = chance.choice(cubes), chance.randrange(rows), chance.randrange(columns)
        outline = (
            shapes.inset(rocket(chance), 0.7, degrees=chance.choice((0, 45, -45)))[..., 3]
            / np.float32(1000)
            - 0.12
        )
        tone, art.emblem_tone = art.emblem_tone, chance.choice((u(0.4, 1), art.emblem_tone))
        sprites.append(
            art.tile(
                colours[cube],
                cube,
                chance.choice((outline, shapes.any_figure(chance, u(0.5, 0.7)))),
            )
        )
        group, art.emblem_tone = np.zeros(kinds.shape, bool), tone
        group[r : r + chance.randint(1, 4), c : c + chance.randint(2, 4)] = True
        group &= chance.arrays.random(kinds.shape) < chance.choice((1, 0.75))
        shown[group], board.kinds[group] = len(sprites) - 1, cube
    items = chance.sample(OBSTACLES, chance.choice((0, 0, 0, 1, 1, 1, 1, 2, 2, 3)))
    items += chance.sample(SPECIALS, chance.choice((0, 0, 0, 1, 2))) + [
        Holds.UNKNOWN_ITEM
    ] * chance.often(0.12)
    items *= not plain
    large: list[tuple[Sprite, int, int]] = []
    for item in sorted(set(items), key=lambda item: item == Holds.CHALICE_BOX):
        if item == Holds.CHALICE_BOX:
            pair = [collapse_item(chance, Holds(item + n), fonts)[0] for n in (0, 1)]
            for c in range(chance.randint(0, 2), columns - 1, chance.randint(2, 4)):
                r, is_open = rows - chance.choice((2, 2, 4)), chance.often(0.3)
                board.holds[r : r + 2, c : c + 2], shown[r : r + 2, c : c + 2] = item + is_open, -1
                large.append((pair[is_open], r, c))
            continue
        looks = collapse_item(chance, item, fonts)
        mask = (
            chance.arrays.random(kinds.shape) < u(0.02, 0.07)
            if item in SPECIALS
            else region(chance, rows, columns)
        )
        variant = (chance.arrays.random(kinds.shape) < (0.5 if item in SPECIALS else u(0, 0.5))) * (
            len(looks) - 1
        )
        board.holds[mask], shown[mask] = (item + variant)[mask], (len(sprites) + variant)[mask]
        sprites += looks
    if chance.often(0.25):  # cells under a fixed obstacle are not refilled
        sheltered = np.cumsum(np.isin(board.holds, (Holds.BOX, Holds.STONE)), 0) > 0
        bare = sheltered & (board.holds == Holds.TILE) & (chance.arrays.random(columns) < 0.4)
        bare[-1, ::2] = bare[:, 0] = bare[:, -1] = False
        board.holds[bare], shown[bare] = Holds.EMPTY, -1
    board.kinds[board.holds != Holds.TILE] = -1
    scene.canvas.put(tiled(sprites, shown, *cell), x, y)
    for sprite, r, c in large:
        scene.canvas.put(
            resized(sprite, 2 * cell[0], 2 * cell[1]), x + c * cell[0], y + r * cell[1]
        )
    codes = {**ITEM_CODES, Holds.EMPTY: ".", Holds.OPEN_CHALICE_BOX: "?"}
    text = [
        [codes.get(h, CUBES[k]) for h, k in zip(*row, strict=True)]
        for row in zip(board.holds.tolist(), board.kinds.tolist(), strict=True)
    ]
    scene.board, scene.label = board, {"board": text}
    if np.isin(board.holds, (Holds.UNKNOWN_ITEM, Holds.OPEN_CHALICE_BOX)).any():
        scene.label["difficulty"] = "hard"
    if chance.often(0.9 if items or plain else 0.7):
        moves_display(chance, scene, x + columns * cell[0] / 2, y)
    elif chance.often(0.4):
        captioned(chance, scene).anywhere(any_score(chance), chance.choice(SCORE), cell[0] / 2)
    if "moves" not in scene.label and (board.holds == Holds.TILE).all():  # SameGame could show it
        scene.label["difficulty"] = "hard"
    for sprite in chance.sample(sprites, chance.randint(0, 3)):  # the level's goals, with counts
        side = cell[0] * u(0.6, 1.1)
        if place := scene.canvas.room(chance, side, side):
            scene.canvas.put(resized(sprite, side, side), *place)
            Counter(chance, scene, "", False).show(
                chance.randint(1, 40), "", place[0] + side * 1.4, place[1] + side * 0.8, side * 0.35
            )
    return scene
