"""Drawn SameGame screenshots: a seeded generator of looks, and the shipped samples."""

import math
from collections.abc import Iterator
from dataclasses import dataclass
from random import Random
from string import ascii_lowercase

from PIL import Image, ImageDraw

from gridsight.engine.grid import Cell, Json, Rows, neighbours, size, tiles
from gridsight.engine.samegame import State, groups, moves, play
from gridsight.vision.colours import distances, lab
from samples.drawer.scene import (
    BACKDROPS,
    BLACK,
    RGB,
    WHITE,
    Box,
    backdrop,
    hsv,
    ink_on,
    mixed,
    shaded,
    status_bar,
    window,
    write,
)

ARTS = ("flat", "merging", "square", "rounded", "bevel", "disc", "ball", "gem", "emblem", "letter")
SHAPED = ARTS[4:]  # a tile of these can have the background's colour and still be seen
FINE = 3  # tiles are drawn this many times too large, and reduced


@dataclass(frozen=True)
class Look:
    art: str
    colours: tuple[RGB, ...]
    ground: RGB
    cell: tuple[int, int]  # width, height
    gap: float = 0.04  # of a cell, on each side of a tile
    ground_kind: str = "flat"
    ruled: bool = False
    frame: str = "phone"  # or "window", or "bare"
    highlight: str = ""  # "brighter", "outlined" or "dotted"


def distinct_colours(rng: Random, count: int, ground: RGB, shaped: bool) -> tuple[RGB, ...]:
    pure = [(r, g, b) for r in (0, 255) for g in (0, 255) for b in (0, 255)]
    pure += [(255, 160, 0), (255, 175, 175), (128, 128, 128), (0, 128, 0), (128, 0, 128)]
    primaries, muted = rng.random() < 0.3, rng.random() < 0.3
    colours, apart = [ground], 30.0
    while len(colours) <= count:
        saturation = rng.uniform(0.3, 0.6) if muted else rng.uniform(0.55, 1)
        colour = (
            rng.choice(pure) if primaries else hsv(rng.random(), saturation, rng.uniform(0.55, 1))
        )
        if distances(lab([colour]), lab(colours[shaped:] or [ground])).min() > apart:
            colours.append(colour)
        apart = max(18.0, apart - 0.03)
    return tuple(colours[1:])


def random_look(rng: Random, colours: int, shape: tuple[int, int]) -> Look:
    art = rng.choice(ARTS)
    greys = [BLACK, WHITE, (238, 238, 238), (30, 30, 34), (128, 128, 128)]
    ground = rng.choice([*greys, *(hsv(rng.random(), 0.4, v) for v in (0.2, 0.3, 0.9))])
    width = rng.randint(20, max(24, min(60, 800 // max(shape))))
    return Look(
        art,
        distinct_colours(rng, colours, ground, art in ("bevel", "ball")),
        ground,
        (width, round(width * rng.choice((1, 1, 1, 1, 0.9, 1.1)))),
        gap=0 if art == "flat" else rng.uniform(0.02, 0.1 if art in SHAPED else 0.06),
        ground_kind=rng.choice(("flat", "flat", *BACKDROPS)),
        ruled=rng.random() < 0.2,
        frame=rng.choice(("phone", "window", "window", "bare")),
        highlight=rng.choice(("", "", "", "", "brighter", "outlined", "dotted")),
    )


def random_board(rng: Random, shape: tuple[int, int], colours: int, removed: float) -> Rows:
    """A new board, after random moves have taken a share of its tiles."""
    letters = ascii_lowercase[:colours]
    state = State(tuple("".join(rng.choices(letters, k=shape[1])) for _ in range(shape[0])))
    while len(tiles(state.board)) > (1 - removed) * shape[0] * shape[1]:
        if not (possible := list(moves(state))):
            break
        state = play(state, rng.choice(possible)).state
    return state.board


def polygon(box: tuple[float, ...], corners: int, scale: float) -> list[tuple[float, float]]:
    x0, y0, x1, y1 = box
    angles = (2 * math.pi * i / corners for i in range(corners))
    offsets = ((scale * math.sin(a), -scale * math.cos(a)) for a in angles)
    return [((x0 + x1 + dx * (x1 - x0)) / 2, (y0 + y1 + dy * (y1 - y0)) / 2) for dx, dy in offsets]


def sprite(look: Look, index: int, lit: bool) -> Image.Image:
    width, height = (FINE * side for side in look.cell)
    image = Image.new("RGBA", (width, height), (*look.ground, 0))
    pen, colour = ImageDraw.Draw(image), look.colours[index]
    colour = shaded(colour, 0.4) if lit and look.highlight == "brighter" else colour

    def inset(share: float, up: float = 0) -> tuple[float, float, float, float]:
        a, b = look.gap + share - up, look.gap + share + up
        return a * width, a * height, (1 - b) * width - 1, (1 - b) * height - 1

    box = x0, y0, x1, y1 = inset(0)
    match look.art:
        case "rounded" | "emblem":
            pen.rounded_rectangle(box, width / 6, shaded(colour, -0.25))
            pen.rounded_rectangle((x0, y0, x1, y1 - height / 16), width / 6, colour)
        case "bevel" | "letter":
            pen.rectangle(box, shaded(colour, -0.4))
            pen.polygon([(x0, y0), (x1, y0), (x0, y1)], shaded(colour, 0.45))
            pen.rectangle(inset(0.09), colour)
        case "disc":
            pen.ellipse(box, colour)
        case "ball":
            for ring in range(12):
                pen.ellipse(inset(ring / 33, ring / 90), shaded(colour, ring / 12 - 0.4))
        case "gem":
            pen.polygon(polygon(box, 4 + index % 5, 1), shaded(colour, -0.25))
            pen.polygon(polygon(box, 4 + index % 5, 0.6), shaded(colour, 0.15))
        case _:
            pen.rectangle(box, colour)
    if look.art == "emblem":
        pen.polygon(polygon(box, (24, 3, 4, 5, 6)[index % 5], 0.45), shaded(colour, 0.6))
    if look.art == "letter":
        write(image, (width / 2, height / 2), "ABCDEFGHIJ"[index], height / 2, ink_on(colour))
    if lit and look.highlight == "outlined":
        pen.rounded_rectangle(box, width / 5, outline=ink_on(look.ground), width=width // 14)
    if lit and look.highlight == "dotted":
        pen.rectangle(inset(0.36 - look.gap), ink_on(colour))
    return image.resize(look.cell, Image.Resampling.BOX)


def paint_board(
    image: Image.Image, box: Box, board: Rows, look: Look, lit: frozenset[Cell]
) -> None:
    pen, (width, height) = ImageDraw.Draw(image), look.cell
    if look.ruled:
        line = mixed(look.ground, ink_on(look.ground), 0.15)
        for x in range(box[0], box[2] + 1, width):
            pen.line((x, box[1], x, box[3]), line)
        for y in range(box[1], box[3] + 1, height):
            pen.line((box[0], y, box[2], y), line)
    sprites = [[sprite(look, i, on) for on in (False, True)] for i in range(len(look.colours))]
    for (r, c), tile in tiles(board).items():
        x, y, index = box[0] + c * width, box[1] + r * height, ascii_lowercase.index(tile)
        own = sprites[index][(r, c) in lit]
        if look.art == "merging":
            for down, right in neighbours(board, (r, c)):
                if board[down][right] == tile and (down, right) > (r, c):
                    bridge = sprites[index][False]
                    at = x + (right - c) * width // 2, y + (down - r) * height // 2
                    image.paste(bridge, at, bridge)
        image.paste(own, (x, y), own)


def screen(rng: Random, board: Rows, look: Look) -> tuple[Image.Image, Json]:
    (rows, columns), unit = size(board), look.cell[0]
    width, height = columns * unit, rows * look.cell[1]
    left = rng.choice((0, 3, unit // 2, 2 * unit)) if look.frame != "phone" else unit // 3
    top, bottom = (rng.choice((left, 2 * unit)) for _ in range(2))
    if look.frame == "phone":
        spare = max(4 * unit, 2 * width - height)
        top, bottom = round(0.55 * spare), round(0.45 * spare)
    image = backdrop(rng, (width + 2 * left, top + height + bottom), look.ground, look.ground_kind)
    ink, middle, box = ink_on(look.ground), image.width / 2, (left, top, left + width, top + height)
    if look.frame == "phone":
        status_bar(image, ink)
        write(image, (middle, top * 0.45), "Color Blast", width / 12, ink)
    if top >= 2 * unit:
        write(image, (middle, top - unit), f"Score {rng.randint(0, 999)}", 0.7 * unit, ink)
    if bottom >= 2 * unit:
        y = box[3] + min(bottom / 2, 2 * unit)
        button = middle - 2 * unit, y - unit / 2, middle + 2 * unit, y + unit / 2
        ImageDraw.Draw(image).rounded_rectangle(button, unit / 3, mixed(look.ground, ink, 0.2))
        write(image, (middle, y), "Play again", unit / 2, ink)
    lit = rng.choice([*groups(board)] or [frozenset()]) if look.highlight else frozenset()
    paint_board(image, box, board, look, lit)
    if look.frame == "window":
        image, (x, y) = window(rng, image, "SameGame")
        box = box[0] + x, box[1] + y, box[2] + x, box[3] + y
    return image, {**State(board).to_json(), "box": list(box)}


def draw(seed: int) -> tuple[Image.Image, Json]:
    rng = Random(seed)
    shape = rng.choice(
        ((10, 12), (10, 15), (15, 15), (16, 10), (rng.randint(6, 18), rng.randint(6, 24)))
    )
    colours = rng.choice((3, 3, 4, 4, 5, 5, 5, 6, 7))
    board = random_board(rng, shape, colours, rng.choice((0, 0, 0.05, 0.3, 0.5, 0.7)))
    look = random_look(rng, colours, shape)
    image, label = screen(rng, board, look)
    return image, {**label, "tags": [look.art, look.frame, look.ground_kind, look.highlight]}


def samples() -> Iterator[tuple[str, Image.Image, Json]]:
    bright = (236, 78, 82), (66, 140, 244), (250, 206, 62), (62, 190, 110), (176, 102, 232)
    scenes = {
        "fresh": ((10, 12), 0.0, Look("emblem", bright, (26, 30, 56), (54, 54))),
        "marbles": ((12, 12), 0.35, Look("ball", bright[:4], (244, 238, 226), (54, 54))),
        "flat": ((15, 15), 0.15, Look("merging", bright, (24, 24, 28), (44, 44))),
    }
    for seed, (name, (shape, removed, look)) in enumerate(scenes.items()):
        rng = Random(seed)
        yield name, *screen(rng, random_board(rng, shape, len(look.colours), removed), look)
