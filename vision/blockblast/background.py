"""What an empty cell looks like, learnt from the board itself."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from gridsight.engine.blockblast import SIDE
from gridsight.vision.cells import Floats, colours, median
from gridsight.vision.picture import Pixels

Flags = NDArray[np.bool_]

ALIKE = 11.0  # cells this close in RGB are of one kind, and so are chains of them
ROW, COLUMN = np.indices((SIDE, SIDE)).reshape(2, -1)
ODD = (ROW + COLUMN) % 2 == 1
Y, X = (ROW - 3.5) / 3.5, (COLUMN - 3.5) / 3.5
# The empty colour may drift with a gradient or a photo's light, and may be chequered.
TERMS = np.stack([np.ones(SIDE * SIDE), X, Y, ODD - 0.5, X * X, Y * Y, X * Y], axis=1)
STIFFNESS = np.diag([0, 0.3, 0.3, 0.3, 1, 1, 1])


@dataclass(frozen=True)
class Background:
    cells: Flags  # those that it was learnt from, row by row
    patches: Floats  # how each cell would look if it were empty
    margin: float  # by how much it beat the next kind of cell: under 1 is a close call


def length(vectors: NDArray[np.floating]) -> Floats:
    return np.asarray(np.sqrt(np.square(vectors) @ np.ones(3, np.float32)), np.float32)


def kinds(colour: Floats) -> list[Flags]:
    """The cells, grouped by colour. The two shades of a chequered board are one group."""
    apart = length(colour[:, None] - colour)
    linked = (apart < ALIKE).astype(np.float32)
    for _ in range(4):
        linked = np.sign(linked @ linked)
    first = linked.argmax(1)
    groups = sorted((first == cell for cell in np.unique(first)), key=lambda g: -g.sum())
    large = [i for i, group in enumerate(groups) if group.sum() >= 3]
    pairs = [
        (apart[groups[odd]][:, groups[even]].min(), odd, even)
        for odd in large
        if ODD[groups[odd]].all()
        for even in large
        if not ODD[groups[even]].any()
    ]
    gap, odd, even = min(pairs, default=(np.inf, 0, 0))
    if gap > 5 * ALIKE:
        return groups
    return [groups[odd] | groups[even], *(g for i, g in enumerate(groups) if i not in (odd, even))]


def relief(cells: Pixels, colour: Floats) -> Floats:
    """How far each cell is from flat, its outline apart."""
    inner = cells[:, 2:-1:3, 2:-1:3].astype(np.float32)
    return np.asarray(length(inner - colour[:, None, None]).mean((1, 2)), np.float32)


def emptiness(
    group: Flags, colour: Floats, rough: Floats, gaps: Floats, tray: Sequence[Floats]
) -> float:
    """The evidence, in rough log odds, that a group of cells is the empty one."""
    own = colour[group].mean(0)
    lines_reached = len(set(ROW[group])) + len(set(COLUMN[group]))
    in_tray = any(length(piece - own) < 16 for piece in tray)
    return float(
        -0.9 * (2 * SIDE - lines_reached)  # at rest, every row and column has an empty cell
        - 2.0 * np.log(rough[group].mean() + 3)  # blocks are bevelled or textured
        - 1.2 * np.log(length(gaps[group] - colour[group]).mean() + 10)  # and end at a gap
        - np.ptp(own) / 50  # and are colourful
        - 2.5 * in_tray
    )


def field(colour: Floats, group: Flags) -> Floats:
    """A smooth colour for every cell, fitted to those of the group."""
    terms = TERMS[group]
    weights = np.linalg.solve(terms.T @ terms + STIFFNESS, terms.T @ colour[group])
    return np.asarray(TERMS @ weights, np.float32)


def learn(cells: Pixels, tray: Sequence[Floats]) -> Background:
    """From the 64 cells' patches, and the colours of the tray's pieces."""
    colour = colours(cells[:, ::2, ::2], 0.2)
    rough = relief(cells, colour)
    gaps = median(cells[:, [0, 0, -1, -1], [0, -1, 0, -1]], axis=1)
    groups = kinds(colour)[:5]
    odds = np.array([emptiness(group, colour, rough, gaps, tray) for group in groups])
    group = groups[odds.argmax()]
    while (missed := ~group & (length(colour - field(colour, group)) < ALIKE)).any():
        group = group | missed
    rivals = [odd for odd, other in zip(odds, groups, strict=True) if not (other & group).any()]
    smooth = field(colour, group)[:, None, None]
    some = np.flatnonzero(group)[:: 1 + group.sum() // 12]
    pattern = median(cells[some] - smooth[some], axis=0)
    return Background(group, smooth + pattern, float(odds.max() - max(rivals, default=-np.inf)))
