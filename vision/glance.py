"""A first guess at a picture's game, from the lattice that the readers need anyway.

It only sets the order in which they are asked: a wrong guess costs time, not the answer.
"""

from collections.abc import Callable, Iterator
from dataclasses import dataclass

import numpy as np

from gridsight.engine.limits import BOARDS
from gridsight.vision.cells import colours, patches
from gridsight.vision.lattice import at_a_glance, find_lattices, fitted
from gridsight.vision.picture import Picture

CLEAR_GRID = 0.8  # a lattice's score
ALIKE = 20  # levels in each channel, between cells of one colour


@dataclass(frozen=True)
class Glance:
    rows: int = 0
    columns: int = 0
    ruled: float = 0.0
    plain: float = 0.0  # the share of cells that have the commonest colour
    upright: bool = False  # the picture is a phone's

    @property
    def gridded(self) -> bool:
        return min(self.rows, self.columns) >= 5 and self.ruled > 0.28

    @property
    def crowded(self) -> bool:
        """A full board of four colours has a third of one at most; one with room has more."""
        return self.gridded and self.plain < 0.36


# Each game's marks, of which a picture of it bears all, or nearly.
MARKS: dict[str, Callable[[Glance], tuple[bool, ...]]] = {
    "blockblast": lambda g: (g.gridded, abs(g.rows - 8) + abs(g.columns - 8) <= 1, g.plain > 0.25),
    "lines": lambda g: (g.gridded and g.ruled > 0.6, g.rows < 1.3 * g.columns, not g.crowded),
    "collapse": lambda g: (g.crowded, g.rows <= 12 and g.columns <= 10, g.upright),
    "columns": lambda g: (not g.gridded or g.rows > 1.5 * g.columns, not g.crowded, g.columns < 9),
    "samegame": lambda g: (g.gridded, g.plain < 0.6, g.columns >= 10 or not g.upright),
}


def glance(picture: Picture) -> Glance:
    for found in find_lattices(picture)[:1]:
        cells = colours(patches(picture, found.lattice, 6)).reshape(-1, 3)
        alike = np.abs(cells[:: 1 + len(cells) // 60, None] - cells).max(axis=2) < ALIKE
        upright = picture.height > 1.3 * picture.width
        return Glance(*found.lattice.size, found.ruled, float(alike.mean(axis=1).max()), upright)
    return Glance()


def shows(picture: Picture, size: tuple[int, int]) -> bool:
    """Is there a clear grid of just this size, and no part of a larger one?"""
    fits = (fitted(picture, grid) for grid in at_a_glance(picture, size))
    return any(found.score > CLEAR_GRID and found.continued < 0.4 for found in fits)


def likely_games(picture: Picture) -> Iterator[str]:
    """Every game, the likeliest first. A board of one fixed size shows in a thumbnail."""
    fixed = {name: low for name, (low, high) in BOARDS.items() if high[0] - low[0] <= 2}
    obvious = [name for name, low in fixed.items() if shows(picture, low)]
    yield from obvious
    seen = glance(picture)
    ranked = sorted(MARKS, key=lambda name: -sum(MARKS[name](seen)))
    yield from (name for name in ranked if name not in obvious)
