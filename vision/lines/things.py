"""What stands out from the floor of a small square picture, its size, and its look."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
from numpy.typing import NDArray

from gridsight.vision.cells import Floats, median
from gridsight.vision.colours import lab

Flags = NDArray[np.bool_]

SIDE = 24  # pixels a patch
Y, X = ((np.indices((SIDE, SIDE)) + 0.5) / SIDE - 0.5).astype(np.float32)  # in patches
RADIUS = np.hypot(X, Y)
SQUARE = np.maximum(np.abs(X), np.abs(Y))
FACE = (SQUARE < 0.46) & (RADIUS < 0.5)  # where a ball can be
HEART = RADIUS < 0.2
CORNERS = (SQUARE < 0.43) & (RADIUS > 0.49)  # where none is, and no ruling either
GLOW = 0.24  # shadows and glows differ from the floor by less than this share of what a ball does
# A look is each channel's means between these quantiles. They do not change with a ball's size or
# place, and the outer two tell apart figures that differ in a small part only.
QUANTILES = np.array([0.03, 0.2, 0.4, 0.6, 0.8, 0.97])
CORE = 0.74  # of a ball's radius: its rim is mixed with the floor


def largest(differences: Floats) -> Floats:
    """The largest channel, without its sign."""
    size = np.abs(differences)
    return np.maximum(np.maximum(size[..., 0], size[..., 1]), size[..., 2])


def corner_colours(patches: Floats) -> Floats:
    return median(patches[:, CORNERS], axis=1)[:, None, None]


def filled(masks: Flags) -> Flags:
    """With every pixel that has some of the mask on all four sides."""
    whole = np.ones_like(masks)
    for axis in (1, 2):
        whole &= np.logical_or.accumulate(masks, axis)
        whole &= np.flip(np.logical_or.accumulate(np.flip(masks, axis), axis), axis)
    return whole


def opened(masks: Flags) -> Flags:
    """Without what is thinner than 3 pixels: a frame round the cell, or a ruling a little off."""
    core = masks[:, :-2] & masks[:, 1:-1] & masks[:, 2:]
    core = np.pad(core[..., :-2] & core[..., 1:-1] & core[..., 2:], ((0, 0), (2, 2), (2, 2)))
    wide = core[:, :-2] | core[:, 1:-1] | core[:, 2:]
    return np.asarray(wide[..., :-2] | wide[..., 1:-1] | wide[..., 2:])


def quantiles(colours: Floats, masks: Flags) -> Floats:
    """Of each patch's Lab colours under its mask, as patches × 5 × 3."""
    values = np.where(masks[..., None], colours, 999).reshape(len(masks), SIDE * SIDE, 3)
    sums = np.sort(values.swapaxes(1, 2).copy()).cumsum(axis=2)
    places = (masks.sum((1, 2))[:, None] * QUANTILES).astype(int)[:, None]
    starts = np.minimum(places[..., :-1], places[..., 1:] - 1)  # no band is empty
    before = np.take_along_axis(sums, starts, 2) * (starts >= 0)
    means = (np.take_along_axis(sums, places[..., 1:], 2) - before) / (places[..., 1:] - starts)
    return np.asarray(means.swapaxes(1, 2), np.float32)


@dataclass(frozen=True, eq=False)
class Things:
    """Patches, and on each the pixels that are not floor."""

    patches: Floats
    floors: Floats  # each patch's floor, as one RGB
    contrast: Floats  # of each pixel with the floor
    marked: Flags

    @classmethod
    def on(cls, patches: Floats, floors: Floats, faintest: float, within: Flags = FACE) -> "Things":
        contrast = largest(patches - floors) * within
        peak = np.sort(contrast.reshape(len(patches), SIDE * SIDE))[:, -12, None, None]
        marked = opened(contrast > np.maximum(faintest, GLOW * peak))
        # A pale ball with a thin dark outline would be taken for that outline's glow.
        pale = ~marked[:, HEART].any(1) & ((contrast[:, HEART] > faintest).mean(1) > 0.9)
        marked[pale] = opened(contrast[pale] > faintest)
        return cls(patches, floors[:, floors.shape[1] // 2, floors.shape[2] // 2], contrast, marked)

    def __len__(self) -> int:
        return len(self.patches)

    def __getitem__(self, which: Flags | NDArray[np.intp] | list[int]) -> "Things":
        patches, floors = self.patches[which], self.floors[which]
        return Things(patches, floors, self.contrast[which], self.marked[which])

    @cached_property
    def masks(self) -> Flags:
        """The outlines, filled: a gleam can have the floor's colour."""
        return filled(self.marked)

    @cached_property
    def areas(self) -> Floats:
        """In patches."""
        return np.asarray(self.masks.mean((1, 2), dtype=np.float32))

    @property
    def radii(self) -> Floats:
        return np.asarray(np.sqrt(self.areas / np.pi), np.float32)

    @cached_property
    def centres(self) -> Floats:
        """(x, y) from the middle of the patch."""
        sums = self.masks.reshape(len(self), SIDE * SIDE) @ np.stack([X.ravel(), Y.ravel()], 1)
        return np.asarray(sums / np.maximum(self.areas * SIDE**2, 1)[:, None], np.float32)

    @cached_property
    def places(self) -> tuple[Floats, Floats]:
        """Each pixel's x and y from its thing's centre, in that thing's radii."""
        radii = np.maximum(self.radii, 1 / SIDE)[:, None, None]
        x, y = self.centres.T[..., None, None]
        return (X - x) / radii, (Y - y) / radii

    @cached_property
    def reach(self) -> Floats:
        x, y = self.places
        return np.sqrt(x * x + y * y)

    @cached_property
    def roundness(self) -> Floats:
        """The share of a thing that lies in the disc of its own area: 0.91 for a square."""
        inside = (self.masks & (self.reach < 1.02)).mean((1, 2), dtype=np.float32)
        return np.asarray(inside / np.maximum(self.areas, 1e-6), np.float32)

    @cached_property
    def all_round(self) -> bool:
        """They are balls, but for a few, and not gems or figures."""
        return bool(np.sort(self.roundness)[len(self) // 5] > 0.935)

    @cached_property
    def solidity(self) -> Floats:
        """The share of a thing's core that is not floor: little for a ring or a letter."""
        marked = (self.marked & self.cores).sum((1, 2))
        return np.asarray(marked / self.cores.sum((1, 2)), np.float32)

    @cached_property
    def cores(self) -> Flags:
        cores = self.masks & (self.reach < CORE)
        return np.where(cores.any((1, 2), keepdims=True), cores, RADIUS < 0.1)

    @cached_property
    def colours(self) -> Floats:
        return lab(self.patches)

    @property
    def chroma(self) -> Floats:
        """How colourful each thing is, on average over its core."""
        chroma = np.hypot(self.colours[..., 1], self.colours[..., 2])
        return np.asarray((chroma * self.cores).sum((1, 2)) / self.cores.sum((1, 2)), np.float32)

    def stencilled(self) -> Floats:
        """Looks through one stencil for all, which no shadow or lit cell can widen.

        It follows a plump thing that is off centre, as a bouncing ball is.
        """
        usual = median(self.centres, axis=0)
        x, y = np.abs(self.centres - usual).T
        moved = (np.hypot(x, y) > 0.05) & (self.all_round | (x < 0.03) & (self.roundness > 0.87))
        x, y = np.where(moved[:, None], self.centres, usual).T[..., None, None]
        disc = np.hypot(X - x, Y - y) < CORE * np.median(self.radii)
        if self.all_round:
            return quantiles(self.colours, disc)
        floor = lab(median(self.floors, axis=0))
        return quantiles(np.where(self.masks[..., None], self.colours, floor), disc)

    @cached_property
    def looks(self) -> Floats:
        return quantiles(self.colours, self.cores)
