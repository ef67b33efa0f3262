"""From the likely lattices to one Reading."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import islice

import numpy as np

from gridsight.engine import limits
from gridsight.engine.errors import NoBoard
from gridsight.engine.grid import EMPTY, Cell, Rows, falls
from gridsight.engine.samegame import State, slides, unrest
from gridsight.vision import cells
from gridsight.vision.colours import APART, SURE, Floats, Labels, distances, letters
from gridsight.vision.geometry import Box, Lattice
from gridsight.vision.lattice import find_lattices, snapped
from gridsight.vision.lattice.windows import cut_out
from gridsight.vision.picture import Picture
from gridsight.vision.reading import Evidence, Hint, Reading
from gridsight.vision.samegame.backdrop import faded, phantoms
from gridsight.vision.samegame.likeness import (
    likeness,
    takes_background,
    takes_frame,
    unfair,
    unmatched,
)
from gridsight.vision.samegame.masks import components
from gridsight.vision.samegame.palette import UNSURE, Palette, sort_tiles, tint
from gridsight.vision.samegame.stacks import Stacks, find_stacks, marked_stacks
from gridsight.vision.samegame.survey import OFFSETS, Survey, kinds, surveyed, widened
from gridsight.vision.samegame.tuning import proposals, tuned

TRIED = 4  # lattices
FEWEST = 6  # tiles
CLEAN = 0.9  # the quality at which no further lattice is tried
LATER = 0.75  # what each place down a list of attempts leaves of an attempt's weight
NOT_FOUND = (
    "no SameGame board was found: send a screenshot that shows all of it, "
    "or mark the board and give its rows and columns"
)


@dataclass(frozen=True, eq=False)
class Attempt:
    """The picture as read on one lattice."""

    survey: Survey
    stacks: Stacks
    palette: Palette
    window: tuple[slice, slice]
    rank: int = 0  # of its lattice among those proposed

    @cached_property
    def lattice(self) -> Lattice:
        rows, columns = self.window
        size = int(rows.stop - rows.start), int(columns.stop - columns.start)
        return self.survey.lattice.window(rows.start, columns.start, *size)

    @cached_property
    def colour(self) -> Labels:
        return self.palette.colour[self.window]

    @cached_property
    def confidence(self) -> Floats:
        sure = np.where(self.stacks.unsure, UNSURE, self.palette.confidence)
        return np.asarray(sure[self.window], np.float32)

    @cached_property
    def quality(self) -> float:
        """Near 1 if the tiles are sure and at rest, and as often alike as chance has it."""
        colour, tiles = self.colour, self.colour >= 0
        holes = (np.maximum.accumulate(tiles) & ~tiles).sum()
        unsure, lit = self.confidence < SURE, self.palette.lit[self.window]
        faults = (unsure & ~lit).sum() + holes
        faults += max(len(components(unsure & lit)[1]) - 1, (unsure & lit).sum() / 4)
        pairs = min(
            ((view[1:] == view[:-1]) & (view[1:] >= 0)).sum() for view in (colour, colour.T)
        )
        chance = tiles.sum() / len(self.palette.numbers)
        return float(max(0, 1 - 2 * faults / tiles.sum()) * min(1, 0.3 + 4 * (pairs + 2) / chance))

    @property
    def weight(self) -> float:
        return float(self.quality**2 * (self.colour >= 0).sum() ** 0.5)


def sorted_stacks(survey: Survey, stacks: Stacks, kind: Labels) -> tuple[Stacks, Palette]:
    palette = sort_tiles(survey, stacks.tiles, kind)
    tiles = stacks.tiles & ~phantoms(survey, palette.colour)
    if 0 < tiles.sum() < stacks.tiles.sum():
        return replace(stacks, tiles=tiles), sort_tiles(survey, tiles, kind)
    return stacks, palette


def attempted(picture: Picture, core: Lattice, fixed: bool = False) -> Attempt | None:
    """Unless the core is `fixed`, the board may reach beyond it."""
    whole = slice(0, core.rows), slice(0, core.columns)
    lattice, place = (core, whole) if fixed else widened(picture, core)
    survey = surveyed(picture, lattice)
    kind, in_core = kinds(survey, place), np.zeros(lattice.size, bool)
    in_core[place] = True
    attempts = []
    for stacks in find_stacks(survey, kind, in_core, fixed):
        stacks, palette = sorted_stacks(survey, stacks, kind)
        if fixed or (stacks.tiles.sum() >= FEWEST and len(palette.numbers) > 1):
            attempts.append(Attempt(survey, stacks, palette, whole if fixed else stacks.window))
            if attempts[-1].quality >= CLEAN and stacks.tiles.sum() >= 0.4 * in_core.sum():
                break
    if fixed and not attempts:
        stacks = marked_stacks(survey)
        if stacks.tiles.any():
            return Attempt(survey, stacks, sort_tiles(survey, stacks.tiles, kind), whole)
    return likeliest(attempts) if attempts else None


def likeliest(attempts: list[Attempt]) -> Attempt:
    return attempts[int(np.argmax([a.weight * LATER**rank for rank, a in enumerate(attempts)]))]


def refined(picture: Picture, core: Lattice) -> Attempt | None:
    """A lattice that was fitted to a part of the board drifts, so it is fitted again to all."""
    first = attempted(picture, core)
    if first is None or min(first.lattice.size) < 2:
        return first
    grew = np.prod(first.lattice.size) > 1.3 * np.prod(core.size)
    if (first.quality == 1 and not grew) or first.quality < 0.3 or max(first.lattice.size) > 40:
        return first
    second = attempted(picture, tuned(picture, first.lattice))
    return second if second and second.weight >= 0.97 * first.weight else first


def undivided(picture: Picture, attempt: Attempt | None) -> Attempt | None:
    """At half the pitch every tile is read as four, which no deal gives."""
    if attempt is None or (attempt.colour >= 0).sum() < 4 * FEWEST:
        return attempt
    colour = attempt.colour
    wholes = colour[::2, ::2]
    if not np.array_equal(wholes.repeat(2, axis=0).repeat(2, axis=1), colour):
        return attempt
    return attempted(picture, Lattice(len(wholes), wholes.shape[1], attempt.lattice.corners))


def best_attempt(picture: Picture, size: tuple[int, int] | None) -> Attempt:
    attempts = []
    for rank, attempt in enumerate(candidates(picture, size)):
        if attempt:
            attempts.append(replace(attempt, rank=rank))
            if attempt.quality >= CLEAN and (attempt.colour >= 0).sum() >= 20:
                break
    if not attempts:
        raise NoBoard(NOT_FOUND)
    return likeliest(attempts)


def candidates(picture: Picture, size: tuple[int, int] | None) -> Iterator[Attempt | None]:
    if size:
        return (attempted(picture, one.lattice, True) for one in find_lattices(picture, size)[:3])
    lattices = islice(proposals(picture), TRIED)
    return (undivided(picture, refined(picture, lattice)) for lattice in lattices)


def in_box(picture: Picture, box: Box, size: tuple[int, int] | None) -> Attempt | None:
    if size:
        return attempted(picture, snapped(picture, Lattice.in_box(box, *size)), fixed=True)
    x0, y0, x1, y1 = box
    margin = round(0.03 * max(x1 - x0, y1 - y0))  # a finger is a little off
    part, back = cut_out(picture, (x0 - margin, y0 - margin, x1 + margin, y1 + margin))
    if min(part.width, part.height) < 16:
        return None
    return attempted(picture, back(best_attempt(part, None).lattice), fixed=True)


def board_of(attempt: Attempt) -> Rows:
    numbers, most = attempt.palette.numbers, limits.BOARDS[State.game][1]
    rows, columns = attempt.lattice.size
    if rows > most[0] or columns > most[1]:
        raise NoBoard(
            f"the board has {rows} rows and {columns} columns or more: "
            f"send one of at most {most[0]}×{most[1]}"
        )
    if len(numbers) > limits.COLOURS:
        raise NoBoard(
            f"the tiles show more than {limits.COLOURS} colours: "
            "send a board with fewer, or a clearer screenshot"
        )
    names = letters([tint(attempt.survey.looks[attempt.palette.colour == n]) for n in numbers])
    code = {-1: EMPTY, **dict(zip(numbers, names, strict=True))}
    return tuple("".join(code[number] for number in row) for row in attempt.colour.tolist())


def evidence(attempt: Attempt) -> dict[Cell, Evidence]:
    survey, window = attempt.survey, attempt.window
    looks, tiles = survey.looks[window], attempt.colour >= 0
    ratios = tiles.astype(float)
    if not tiles.all():
        backdrop = np.median(looks[~tiles].reshape(-1, 3), axis=0)
        ratios = (distances(looks.reshape(-1, 3), [backdrop]) > APART).reshape(*tiles.shape, -1)
        ratios = ratios.mean(axis=-1)
    colours = cells.colours(survey.patches[window]).astype(int).tolist()
    methods = np.where(attempt.palette.lit[window], "hue", np.where(tiles, "colour", "gravity"))
    return {
        (r, c): Evidence(
            points,
            tuple(colours[r][c]),
            float(ratios[r, c]),
            str(methods[r, c]),
            float(attempt.confidence[r, c]),
        )
        for (r, c), points in cells.sample_points(attempt.lattice, OFFSETS[1:]).items()
    }


def warnings(attempt: Attempt, board: Rows) -> Iterator[str]:
    if fault := unrest(board):
        yield fault
    if takes_background(board):
        yield "one colour may be empty cells or another game's obstacles: check the board"
    elif unfair(board):
        yield "one colour is unusually common: check that it is not two colours, or empty cells"
    if unmatched(board):
        yield "hardly any tiles are alike, so the grid may be wrong: check it, or mark the board"
    if takes_frame(board):
        yield "a side of the board is all of one colour, and may be its frame: check the edges"
    few = (attempt.colour >= 0).sum() < 30
    if attempt.stacks.cut_off or (attempt.rank and few):  # a part of a board can pass for one
        yield "the board may go on beyond what was read: check its edges, or mark it"


def fit(attempt: Attempt, board: Rows, upright: bool) -> float:
    """Each fallback lowers it: with enough of them, parts of other games' tiles make a board."""
    fallbacks = bool(attempt.rank) + (not attempt.stacks.scattered)
    return float(attempt.quality**3 * likeness(board, upright) * 0.6**fallbacks)


def read(picture: Picture, hint: Hint) -> Reading[State]:
    attempt = in_box(picture, hint.box, hint.size) if hint.box else best_attempt(picture, hint.size)
    if attempt is None or (attempt.quality < 0.3 and not hint.box):
        raise NoBoard(NOT_FOUND)
    board = board_of(attempt)
    pale = faded(attempt.survey, attempt.stacks.tiles)[attempt.window]
    unsure = {(int(r), int(c)) for r, c in np.argwhere((attempt.confidence < SURE) | pale)}
    restless = falls(board) or {cell for cell in slides(board) if cell[0] == len(board) - 1}
    return Reading(
        State(board),
        picture.pixels,
        attempt.lattice,
        evidence(attempt),
        doubtful=tuple(sorted(unsure.union(restless))),
        warnings=tuple(warnings(attempt, board)),
        masks={
            "Tiles among all cells": attempt.stacks.tiles.astype(np.uint8) * 255,
            "Cell colours": cells.colours(attempt.survey.patches).astype(np.uint8),
        },
        fit=fit(attempt, board, upright=picture.height > 1.3 * picture.width),
    )
