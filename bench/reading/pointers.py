"""Real screenshots with the mark that a pointer or a finger leaves on an empty cell."""

from collections.abc import Callable
from functools import partial
from pathlib import Path
from random import Random

from PIL import Image, ImageDraw

from bench.reading.drags import cell, corner
from bench.reading.mishaps import Mishap, after, pitch_of
from bench.reading.outcomes import Labelled, ordinary
from gridsight.engine.grid import EMPTY, Cell, Json, tiles

HIGHLIGHTS = (255, 255, 255), (0, 0, 0), (255, 220, 0), (60, 130, 255), (40, 220, 90)


def empty_cells(label: Json) -> list[Cell]:
    rows = enumerate(label["board"])
    return [(r, c) for r, row in rows for c, code in enumerate(row) if code == EMPTY]


def washed(image: Image.Image, label: Json, rng: Random, cells: list[Cell]) -> Image.Image:
    inset, wash = rng.uniform(0, 0.08), (*rng.choice(HIGHLIGHTS), rng.randrange(25, 90))
    for r, c in cells:
        box = *corner(label, r + inset, c + inset), *corner(label, r + 1 - inset, c + 1 - inset)
        ImageDraw.Draw(image, "RGBA").rectangle(box, wash)
    return image


def hovered(image: Image.Image, label: Json, rng: Random) -> Image.Image:
    """A wash of colour over the cell under the pointer."""
    return washed(image, label, rng, [rng.choice(empty_cells(label))])


def previewed(image: Image.Image, label: Json, rng: Random) -> Image.Image:
    """A wash over the cells that a piece of the tray would fill, if one fits."""
    free, pieces = empty_cells(label), [tiles(piece) for piece in label["pieces"] or () if piece]
    places = ([(r + y, c + x) for y, x in piece] for piece in pieces for r, c in free)
    return washed(image, label, rng, rng.choice([x for x in places if set(x) <= set(free)] or [[]]))


def touched(image: Image.Image, label: Json, rng: Random) -> Image.Image:
    """The pale disc with which a screen recording shows a touch."""
    r, c = (x + rng.uniform(0.35, 0.65) for x in rng.choice(empty_cells(label)))
    disc = (*[rng.choice((160, 255))] * 3, rng.randrange(70, 150))
    radius, rim = pitch_of(label) * rng.uniform(0.2, 0.55), rng.choice((None, "#fffc"))
    ImageDraw.Draw(image, "RGBA").circle(corner(label, r, c), radius, disc, rim, 2)
    return image


def routed(image: Image.Image, label: Json, rng: Random) -> Image.Image:
    """Dots along a way that a ball can take, in its colour or in a highlight's."""
    free, (r, c) = set(empty_cells(label)), rng.choice([*tiles(label["board"])])
    ball, radius = cell(image, label, r, c), pitch_of(label) * rng.uniform(0.08, 0.22)
    colour = rng.choice([ball.resize((3, 3)).getpixel((1, 1)), rng.choice(HIGHLIGHTS)])
    for _ in range(rng.randint(2, 9)):
        if steps := sorted(free & {(r + 1, c), (r - 1, c), (r, c + 1), (r, c - 1)}):
            r, c = rng.choice(steps)
            free.remove((r, c))
            ImageDraw.Draw(image).circle(corner(label, r + 0.5, c + 0.5), radius, colour)
    return image


def kinds(shared: Path) -> dict[str, Callable[[int], Labelled]]:
    """From the folders `blockblast` and `lines`, two levels down."""

    def of(mark: Mishap, game: str) -> Callable[[int], Labelled]:
        found = (x for folder in sorted(shared.glob(f"*/{game}")) for x in ordinary(folder).items())
        return partial(after, mark, {path: label for path, label in found if empty_cells(label)})

    marks: dict[str, list[Mishap]] = {
        "blockblast": [hovered, previewed],
        "lines": [touched, routed],
    }
    return {mark.__name__: of(mark, game) for game, some in marks.items() for mark in some}
