"""Tight groups of cells that look alike, as the sorter network takes them.

The cell network judges each cell. The sorter then compares whole groups, so it can weigh how much
two of them differ against how little their own cells do.
"""

import math
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np
from numpy.typing import NDArray

from gridsight.vision import context, layers, likeness, networks
from gridsight.vision.cells import Cells, Flags, Indices
from gridsight.vision.classes import GAMES, Holds
from gridsight.vision.crops import CELL, Floats, patches_of, steps
from gridsight.vision.layers import softmax, squared_distances
from gridsight.vision.picture import Picture, Pixels

MOST_GROUPS = 32
TIGHT = 0.6  # the distance within which cells share a group
INNER = np.s_[..., 4:-4, 4:-4, :]  # of a cell's patch: 12 pixels a side, without its rim
RANKS = 14, 72, 130, 141  # among the differences of those pixels
FLOOR = 1e-4  # added to each of the cell network's chances
OWN_FEATURES, PAIR_FEATURES = 48, 22


def tight_groups(distances: Floats, within: float) -> Indices:
    """By farthest points, until every cell is close to one."""
    seeds = [0]
    while len(seeds) < MOST_GROUPS and (nearest := distances[seeds].min(0)).max() > within:
        seeds.append(int(nearest.argmax()))
    return np.unique(distances[seeds].argmin(0), return_inverse=True)[1]


def averaging(labels: Indices) -> Floats:
    """The matrix that takes the mean over each group."""
    members = np.unique(labels)[:, None] == labels
    return np.asarray(members / members.sum(1, keepdims=True), np.float32)


def scaled(levels: NDArray[np.floating]) -> NDArray[np.floating]:
    """From 0 to 255 into about −1 to 2, with most room for small differences."""
    return np.asarray(np.log1p(np.maximum(levels, 0)) / 2 - 1)


@dataclass(frozen=True)
class Members:
    """The flagged cells of a board and of its pieces, in one row."""

    outputs: Floats
    traits: Floats
    pixels: Pixels
    places: Indices  # the number of its grid, its row and its column
    pitches: Floats

    @classmethod
    def of(cls, picture: Picture, grids: list[tuple[Cells, Flags]]) -> "Members":
        parts = [
            (
                cells.outputs[flags],
                cells.traits[flags],
                patches_of(cells.window.flattened(picture))[INNER][flags],
                np.insert(np.argwhere(flags), 0, n, axis=1),
                np.full(flags.sum(), min(steps(cells.window.matrix, 0, 0)), np.float32),
            )
            for n, (cells, flags) in enumerate(grids)
        ]
        return cls(*map(np.concatenate, zip(*parts, strict=True)))

    @cached_property
    def over(self) -> Flags:
        """For each two cells: does the first lie right above the second?"""
        return self.neighbours(1, 0)

    @cached_property
    def touching(self) -> Flags:
        before = self.over | self.neighbours(0, 1)
        return before | before.T

    def neighbours(self, down: int, across: int) -> Flags:
        numbers = self.places @ (10_000, 100, 1)
        return np.asarray(numbers[:, None] + 100 * down + across == numbers)


@dataclass(frozen=True)
class Groups:
    labels: Indices  # each cell's group
    own: Floats  # groups × OWN_FEATURES
    pairs: Floats  # groups × groups × PAIR_FEATURES
    apart: Floats  # groups × groups, to the cell network
    distinct: Flags  # groups × groups: their pixels show two sprites

    @classmethod
    def of(cls, cells: Members, game: str) -> "Groups":
        outputs, squares = cells.outputs, likeness.compared(cells.traits)
        holds, grids = softmax(outputs[:, context.HOLDS]), cells.places[:, 0]
        logs, taken = np.log(holds + FLOOR), 1 - holds[:, 0]
        apart = context.apart(outputs, likeness.differences(squares))
        distances = apart * np.outer(taken, taken) + squares[0] / 12**2
        distances += squared_distances(logs, logs) / 6 + 4 * (grids[:, None] != grids)
        labels = tight_groups(distances, TIGHT)
        means, points = averaging(labels), outputs[:, context.KIND]
        learnt = apart, squared_distances(points, points), np.sqrt(squares[0])
        averaged = [means @ one @ means.T for one in learnt]
        between = [scaled(one) for one in averaged]
        judged = np.hstack([holds[:, :4], logs / 5 + 1, np.tanh(outputs[:, :2] / 8)])
        judged = np.hstack([judged, np.tanh(outputs[:, context.TRUST])])
        whole = [*(game == name for name in GAMES[:-1]), math.log(len(labels)) / 3 - 1]
        (looks, unlike), (lie, near) = by_pixels(cells, means), by_places(cells, labels)
        own = *looks, *lie, np.diag(between[0]), np.diag(between[2])
        return cls(
            labels,
            np.column_stack([*own, means @ judged, np.tile(whole, (len(means), 1))]).astype("f4"),
            np.stack([*between, *unlike, *near], -1).astype(np.float32),
            averaged[0],
            means @ likeness.distinct_sprites(squares[0], cells.touching) @ means.T > 0.5,
        )

    def sorted(self) -> tuple[Floats, Floats]:
        """The logit that two groups are of one kind, and what to add to each one's of Holds."""
        alike, holds = networks.sorter(layers.trained("sorter"), self.own[None], self.pairs[None])
        return alike[0], holds[0]


def checked(picture: Picture, board: Cells, game: str) -> Cells:
    """The board, with the sorter's corrections to what its cells hold."""
    groups = Groups.of(Members.of(picture, [(board, np.ones(board.taken.shape, bool))]), game)
    _, corrections = groups.sorted()
    corrections[:, Holds.FALLING] = corrections[:, Holds.TILE]  # it does not tell those apart
    outputs = board.outputs.copy()
    logs = np.log(softmax(outputs[..., context.HOLDS]) + FLOOR)
    outputs[..., context.HOLDS] = logs + corrections[groups.labels].reshape(logs.shape)
    return replace(board, outputs=outputs)


Features = tuple[list[NDArray[np.floating]], list[NDArray[np.floating]]]  # own, and of pairs


def by_pixels(cells: Members, means: Floats) -> Features:
    """From the mean look of each group, in which noise and a textured floor fade."""
    traits, pixels = means @ cells.traits, means @ cells.pixels.reshape(len(cells.pixels), -1)
    pixels = pixels.reshape(len(means), -1, 3).transpose(2, 0, 1).copy()
    ranked = np.sort(np.abs(pixels[:, :, None] - pixels[:, None]).max(0))
    grey, middle = pixels.mean(0), traits[:, likeness.COMPARED[1]]
    contrast, value = grey.std(1), middle.mean(1)
    pattern = 30 * (grey - grey.mean(1)[:, None]) / (contrast[:, None] + 5)
    tint = middle @ likeness.OPPONENTS @ (1, 1j)
    parts = *(traits[:, part] for part in (*likeness.COMPARED, likeness.THUMBNAIL)), pattern
    levels = [np.sqrt(likeness.mean_squares(part)) for part in parts]
    levels += [*ranked.T[list(RANKS)], np.abs(np.angle(np.outer(tint, tint.conj()), deg=True))]
    signed = [np.tanh((x[:, None] - x) / 40) for x in (value, np.abs(tint))]
    own = (
        np.abs(tint) / 100,
        value / 128 - 1,
        scaled(contrast),
        np.log(means @ cells.pitches / CELL),
    )
    return list(own), [*map(scaled, levels), *signed]


def by_places(cells: Members, labels: Indices) -> Features:
    """A selected group hangs together, a floor may be chequered, and most tiles rest on others."""
    means, sizes, places = averaging(labels), np.bincount(labels), cells.places
    members, (grids, rows, columns) = np.sign(means), places.T
    touching = members @ cells.touching @ members.T
    expected = touching.sum() * np.outer(sizes, sizes) / len(labels) ** 2
    over = means @ cells.over @ members.T
    spread = (places[:, 1:] - places[:, 1:].mean(0)) / (places[:, 1:].std(0) + 1)
    middles = (means @ spread).astype(np.float32)
    own = [
        np.log(sizes) / 2,
        means @ (grids > 0),
        np.diag(touching) / sizes / 2,
        np.abs(means @ ((rows + columns) % 2 * 2 - 1)),
        np.sqrt((means @ spread**2 - middles**2).clip(0).sum(1)),
        middles[:, 0],
        means @ (rows == rows.max()),
    ]
    far = np.sqrt(squared_distances(middles, middles).clip(0))
    surplus = np.log((touching + 1) / (expected + 1))
    return own, [np.log1p(touching), surplus, over, over.T, far, np.eye(len(sizes))]
