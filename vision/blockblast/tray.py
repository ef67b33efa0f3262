"""The tray: up to three things in a line, whose cells are of one size."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass, field, replace
from functools import cache

import numpy as np

from gridsight.engine.blockblast import OBSERVED, SIDE, SLOTS
from gridsight.vision.blockblast.pieces import FUSED, USUAL_SCALE, Candidate, Shape, candidate
from gridsight.vision.blockblast.things import DETAIL, Area, Surroundings
from gridsight.vision.geometry import Lattice
from gridsight.vision.lattice.edges import Reals
from gridsight.vision.picture import Picture, Pixels

SLOT_NAMES = ("left", "middle", "right")
SLOT_CENTRES = np.array([1.37, 4.0, 6.64])  # board cells, on phones
USUAL_DISTANCE = 6.4  # from the board's centre to the tray's
SCALES, GAPS = (grid.ravel() for grid in np.meshgrid(np.geomspace(0.13, 1.1, 108), [0, 0.1, 0.25]))
OFF_SCALE = np.abs(np.log(SCALES / USUAL_SCALE))
SCALE_ODDS = -0.6 * OFF_SCALE - 1.2 * OFF_SCALE**2 - GAPS
MOST_ODDS = 7  # that one piece can earn
SINGLE = ("#",)
SLACK = 0.17  # cells by which a piece's outline is measured too long or short


@dataclass(frozen=True)
class Place:
    """Where a tray can be."""

    area: Area
    axis: int  # along which its pieces stand in line: 0 for x, 1 for y
    least: int = 1  # clear pieces that prove a tray here


BELOW = Place(Area(-2, 8.12, 10, 15), 0)
ELSEWHERE = (
    Place(Area(8.12, -2, 15, 10), 1),
    Place(Area(-7, -2, -0.12, 10), 1),
    Place(Area(-2, -7, 10, -0.12), 0, least=SLOTS),  # where a score can pass for a bar
)


@dataclass(frozen=True)
class Seen:
    candidate: Candidate
    shape: Shape
    odds: float  # that it is this piece and not nothing
    margin: float  # over the best reading of the tray in which it is another piece


@dataclass(frozen=True)
class Line:
    pieces: tuple[Seen, ...] = ()
    odds: float = 0.0


@dataclass(frozen=True)
class Tray:
    slots: tuple[Seen | None, ...] | None = None  # None: the picture does not show a tray
    warnings: tuple[str, ...] = ()
    masks: dict[str, Pixels] = field(default_factory=dict)

    @property
    def pieces(self) -> list[Seen]:
        return [seen for seen in self.slots or () if seen]

    @property
    def proof(self) -> int:
        """How many of its pieces can be nothing else."""
        return sum(clear(seen) and seen.shape.piece != SINGLE for seen in self.pieces)

    @property
    def fused(self) -> bool:
        """Does this theme draw no line between blocks?"""
        parted = [seen.shape.seams for seen in self.pieces if seen.shape.seams is not None]
        return max(parted, default=1) < FUSED


def odds_by_scale(one: Candidate) -> Reals:
    """For each of its shapes, the odds at each size of cell."""
    sizes = np.array([(len(shape.piece[0]), len(shape.piece)) for shape in one.shapes])
    measured = np.array([one.area.width, one.area.height])[:, None] / SCALES + GAPS
    slack = SLACK + 0.02 * sizes[..., None]
    misfit = (((measured - sizes[..., None]) / slack) ** 2).sum(1) / 2
    return np.asarray(np.array([shape.odds for shape in one.shapes])[:, None] - misfit, np.float64)


def distinct(candidates: list[Candidate]) -> list[Candidate]:
    """A piece is found twice if its slot is a thing too: by itself, and as the slot's content."""
    kept: list[Candidate] = []
    for one in sorted(candidates, key=lambda one: -max(shape.odds for shape in one.shapes)):
        a = one.area
        if not any(a.grown(0.15).holds(b.area) and b.area.grown(0.15).holds(a) for b in kept):
            kept.append(one)
    return kept


def read_line(candidates: list[Candidate]) -> Line:
    """The best three or fewer, at the size of cell that suits them all."""
    candidates = distinct([one for one in candidates if one.shapes])
    if not candidates:
        return Line()
    tables = [odds_by_scale(one) for one in candidates]
    gains = np.array([table.max(0).clip(0) for table in tables])
    totals = np.sort(gains, axis=0)[-SLOTS:].sum(0) + SCALE_ODDS
    scale = int(totals.argmax())
    pieces = []
    for i in np.argsort(-gains[:, scale])[:SLOTS]:
        if gains[i, scale] > 0:
            best = int(tables[i][:, scale].argmax())
            rivals = np.delete(tables[i], best, axis=0) + totals - gains[i]
            margin = totals[scale] - rivals.max(initial=-np.inf)
            one = candidates[i]
            odds = gains[i, scale] + 3 * SCALE_ODDS[scale] / np.count_nonzero(gains[:, scale]) ** 2
            pieces.append(Seen(one, one.shapes[best], float(odds), float(margin)))
    if all(seen.shape.piece == SINGLE for seen in pieces):
        # Any light or button passes for a single cell, so three prove no more than one.
        odds = float(gains[:, scale].max() + 3 * SCALE_ODDS[scale])
        return Line(tuple(replace(seen, odds=odds) for seen in pieces), odds)
    return Line(tuple(pieces), float(totals[scale]))


def lines_of(things: list[Area], axis: int) -> Iterator[tuple[float, list[Area]]]:
    """Things that stand in line, with the odds that a tray lies there, the likeliest first."""

    def span(thing: Area) -> tuple[float, float]:
        return (thing.left, thing.right) if axis else (thing.top, thing.bottom)

    def in_line(a: Area, b: Area) -> bool:
        (a0, a1), (b0, b1) = span(a), span(b)
        return min(a1, b1) - max(a0, b0) > 0.4 * min(a1 - a0, b1 - b0)

    weighed = []
    for line in dict.fromkeys(tuple(b for b in things if in_line(a, b)) for a in things):
        distance = abs(sum(thing.centre[1 - axis] for thing in line) / len(line) - SIDE / 2)
        odds = -1.2 * abs(distance - USUAL_DISTANCE) - 0.8 * min(max(0, len(line) - 4), 5)
        weighed.append((odds, sorted(line, key=lambda t: -t.width * t.height)[:6]))
    yield from sorted(weighed, key=lambda pair: -pair[0])[:4]


def clear(seen: Seen) -> bool:
    one, cell = seen.candidate, seen.candidate.area.height / len(seen.shape.piece)
    whole = one.spare < 0.7 * cell  # or else a block may have been left out
    distinct = one.contrast > 25 and seen.shape.blur < 0.25
    return whole and distinct and seen.odds > 1.5 and seen.margin > 1.5


def is_plain(shape: Shape) -> bool:
    return shape.blur < 0.15 and (shape.seams or 0) > 0.45 and shape.odds > 1.5


def is_part(thing: Area, whole: Area) -> bool:
    smaller = thing.width < 0.8 * whole.width or thing.height < 0.8 * whole.height
    return smaller and whole.grown(0.15).holds(thing)


def best_lines(
    around: Surroundings, axis: int, examine: Callable[[Area], Candidate]
) -> Iterator[Line]:
    """Ever better ones. Faint edges find dim pieces; bold ones part a piece from its backdrop."""
    best = -1.0
    wholes: list[Area] = []  # plain pieces, of which bolder edges show only a part
    for factor in (1, 2.2, 4.5):
        better = None
        found = around.things(factor * around.faintest)
        found = [thing for thing in found if not any(is_part(thing, whole) for whole in wholes)]
        for odds, things in lines_of(found, axis):
            if odds + MOST_ODDS * len(things) <= best:
                continue
            line = read_line([examine(thing) for thing in things])
            wholes += [seen.candidate.area for seen in line.pieces if is_plain(seen.shape)]
            if line.pieces and line.odds + odds > best:
                better, best = line, line.odds + odds
                if sum(map(clear, line.pieces)) == SLOTS:
                    break
        if better:
            yield better


def nearest_slots(places: Reals) -> tuple[float, tuple[int, ...]]:
    """For one or two pieces in order: how far the worse one lies from its slot, and the slots."""
    ways = [(0,), (1,), (2,)] if len(places) == 1 else [(0, 1), (0, 2), (1, 2)]
    return min((float(np.abs(SLOT_CENTRES[list(way)] - places).max()), way) for way in ways)


def in_slots(
    pieces: tuple[Seen, ...], axis: int, visible: Area
) -> tuple[tuple[Seen | None, ...], bool]:
    """The pieces by slot, and whether each lies plainly in its own."""
    ordered = sorted(pieces, key=lambda seen: seen.candidate.area.centre[axis])
    if len(ordered) == SLOTS:
        return tuple(ordered), True
    places = np.array([seen.candidate.area.centre[axis] for seen in ordered])
    # A tray can be wider than the board.
    miss, way = nearest_slots(places.clip(SLOT_CENTRES[0], SLOT_CENTRES[-1]))
    plain = miss < 0.9 and np.abs(places - SIDE / 2).min() < SIDE / 2 + 1
    if not axis:  # a panel beside the board moves it off the page's middle, where the tray stays
        page_miss, page_way = nearest_slots(places + SIDE / 2 - visible.centre[0])
        if page_way != way and page_miss < min(0.6, nearest_slots(places)[0] - 0.3):
            way, plain = page_way, False
    taken = dict(zip(way, ordered, strict=True))
    return tuple(taken.get(slot) for slot in range(SLOTS)), bool(plain)


def doubts(
    slots: tuple[Seen | None, ...], around: Surroundings, axis: int, visible: Area
) -> Iterator[str]:
    pieces = [seen for seen in slots if seen]
    level = float(np.mean([seen.candidate.area.centre[1 - axis] for seen in pieces]))
    parted = max((seen.shape.seams or 0 for seen in pieces), default=0)
    for name, centre, seen in zip(SLOT_NAMES, SLOT_CENTRES, slots, strict=True):
        if seen is None:
            x, y = (level, centre) if axis else (centre, level)
            if around.clutter(Area(x, y, x, y).grown(0.6)) > 0.03:
                yield f"the {name} slot holds something that is no clear piece: check it"
        elif not visible.holds(seen.candidate.area.grown(0.03)):
            yield f"the {name} piece is cut off: check it, or send the whole screen"
        elif not clear(seen) or (seen.shape.seams or 1) < 0.5 * parted:
            yield f"the {name} piece is hard to make out: check its shape"
        elif seen.shape.piece not in OBSERVED and seen.odds < 2.6:
            yield f"the {name} piece has an unusual shape: check it"
    if len(pieces) < SLOTS and (
        (not axis and hangs_below(around, pieces))
        or any(
            is_stray(thing, pieces, axis, level)
            for thing in around.things(2.2 * around.faintest)
            if around.clutter(thing.grown(-0.2 * thing.thickness)) > 0.1
        )
    ):
        yield "a piece may be in mid-drag: let go of it, and take the screenshot again"


def hangs_below(around: Surroundings, pieces: list[Seen]) -> bool:
    """Does an upright edge leave the board's lower side, as a piece that lies across it makes?"""
    bottom = min(SIDE + 0.6, *(seen.candidate.area.top - 0.1 for seen in pieces))
    steps = around.steps_in(Area(0.3, SIDE + 0.15, SIDE - 0.3, bottom))
    if len(steps) < 0.4 * DETAIL:
        return False
    return bool((steps > 2.2 * around.faintest).all(0).any())


def is_stray(thing: Area, pieces: list[Seen], axis: int, level: float) -> bool:
    """Is it as large as a piece, no further off than the tray, and none of the tray's?"""
    nearer = abs(thing.centre[1 - axis] - SIDE / 2) < abs(level - SIDE / 2) + 0.8
    beside = -0.5 < thing.centre[axis] < SIDE + 0.5
    taken = any(thing.grown(0.3).holds(seen.candidate.area) for seen in pieces)
    return (
        nearer
        and beside
        and not taken
        and thing.thickness > 0.4
        and thing.width < 5.3 * thing.thickness
    )


def visible_area(picture: Picture, board: Lattice) -> Area:
    """How far the picture reaches along the board's middle row and column."""
    steps = np.arange(-24, 32, 0.04)
    spans = []
    for points in (board.points(SIDE / 2, steps), board.points(steps, SIDE / 2)):
        inside = steps[((points >= 0) & (points <= (picture.width, picture.height))).all(1)]
        spans.append((float(inside.min(initial=SIDE / 2)), float(inside.max(initial=SIDE / 2))))
    (left, right), (top, bottom) = spans
    return Area(left, top, right, bottom)


def tray_at(picture: Picture, board: Lattice, place: Place, visible: Area) -> Tray:
    area = Area(
        max(place.area.left, visible.left),
        max(place.area.top, visible.top),
        min(place.area.right, visible.right),
        min(place.area.bottom, visible.bottom),
    )
    if area.thickness < 0.7:
        return Tray()
    around = Surroundings(picture, board, area)
    examine = cache(lambda thing: candidate(picture, board, thing, around.faintest))
    masks = {"The tray": around.pixels, "The tray's edges": around.edges(around.faintest) * 255}
    tray = Tray(masks=masks)
    for line in best_lines(around, place.axis, examine):
        slots, plain = in_slots(line.pieces, place.axis, visible)
        warnings = list(doubts(slots, around, place.axis, visible))
        if not plain:
            warnings.append("the pieces lie between the tray's slots: check which slot is used")
        tray = Tray(slots, tuple(warnings), masks)
        if tray.proof and not warnings:
            break
    return tray


def has_header(picture: Picture, board: Lattice, visible: Area) -> bool:
    """Does a score stand above the board, as on a whole screen and not on a crop of the board?"""
    if visible.top > -1.5:
        return False
    above = Surroundings(picture, board, Area(1, max(-3, visible.top), SIDE - 1, -0.5))
    return any(thing.thickness > 0.3 for thing in above.things(2.2 * above.faintest))


def read_tray(picture: Picture, board: Lattice, anywhere: bool) -> Tray:
    """The tray below the board or, if it may be `anywhere`, on another side."""
    visible = visible_area(picture, board)
    below = tray_at(picture, board, BELOW, visible)
    if below.proof > 1 or (below.pieces and not below.warnings):
        return below
    whole_screen = has_header(picture, board, visible)
    for place in ELSEWHERE if anywhere else ():
        other = tray_at(picture, board, place, visible)
        unsure = other.warnings and not whole_screen
        if other.proof >= max(place.least, below.proof + 1, 2 if unsure else 1):
            return other
    if below.pieces:
        return below
    room_below = visible.bottom > SIDE / 2 + USUAL_DISTANCE - 0.5
    if room_below and whole_screen:
        warning = "no piece shows in the tray: wait for the next three, or enter them"
        return Tray((None,) * SLOTS, (warning,), below.masks)
    if room_below or max(-visible.left, visible.right - SIDE) > 2:
        return Tray(None, ("no tray shows beside the board: enter the pieces",), below.masks)
    return Tray()
