"""The tray network's examples: a painted tray, with its pieces as the reader might find them."""

from collections.abc import Iterator
from dataclasses import replace

import numpy as np

from gridsight.engine.blockblast import SLOTS
from gridsight.vision.cells import dilated
from gridsight.vision.crops import STRIDE, Window, scaling
from gridsight.vision.games.blockblast import fading
from gridsight.vision.games.blockblast.strip import COLUMNS, Strip
from gridsight.vision.picture import Picture
from gridsight.vision.sampling import middles
from training.reader.cells import shaken
from training.reader.overlays import UNKNOWN
from training.reader.painter import damage
from training.reader.painter.canvas import Rect
from training.reader.painter.chance import Chance
from training.reader.painter.scene import Grid, Indices, Scene, Slot
from training.reader.task import Example
from training.reader.views import View, Wear, bounds, cover_by_cell, cover_in

STRIPS = 4  # from each screen
MISSED, MISSED_IF_FADED = 0.09, 0.25  # the share of the pieces that go unmarked
FAINT = 0.3  # the opacity under which a piece may be missed
HIDDEN, GRAZED = 0.45, 0.03  # shares of a piece's place that are covered


def cut_short(scene: Scene, chance: Chance) -> Scene:
    """A copy whose picture ends somewhere along the tray."""
    assert scene.tray
    x, y, width, height = bounds(scene.view, scene.tray)
    edges = [0.0, 0.0, *map(float, scene.canvas.pixels.shape[1::-1])]
    axis, end = int(height > width), chance.randrange(2)
    place = (x, y)[axis] + (2 * end - 1) * max(width, height) * chance.uniform(0.15, 0.5)
    edges[axis + 2 * end] = max(place, 8 * end)
    damage.crop(scene := replace(scene), *edges)
    return scene


def hidden(view: View, slot: Slot) -> float:
    """The share of its piece's place that is covered, or beyond the picture."""
    x, y, width, height = slot.rect
    place = Window(scaling(x, y, width / 4, height / 4), 4, 4)
    seen = Window(view.matrix @ place.matrix, 4, 4).visible(view.picture)
    return 1 - float((seen * (1 - cover_in(view.scene.cover, place.matrix, 4, 4))).mean())


def is_amiss(slot: Slot, hidden: float) -> int:
    """Should the reader warn of this slot, if it found no piece there?"""
    if hidden > HIDDEN or slot.lifted or (slot.piece and slot.opacity > FAINT):
        return 1
    return UNKNOWN if slot.piece or hidden > GRAZED else 0


def is_touched(scene: Scene, piece: Grid) -> int:
    """Does a cover lie on its blocks, or where it might have more?"""
    cover = cover_by_cell(scene.cover, Window(piece.matrix, *piece.holds.shape).padded(), 4)
    most = cover[dilated(np.pad(piece.holds > 0, 1))].max()
    return 1 if most > HIDDEN else UNKNOWN if most else 0


def miscounted(piece: Grid, chance: Chance, doubled: bool) -> Grid:
    """The same place, cut into other rows or columns."""
    shape = counts = np.array(piece.holds.shape)
    if doubled and shape.max() <= 2:
        counts = 2 * shape
    elif shape.max() > 1 and chance.often(0.5):
        counts = (shape * (1 + chance.choice((-1, 1)) / shape.max())).round().clip(1).astype(int)
    else:
        counts = shape + np.eye(2, dtype=int)[chance.randrange(2)] * chance.choice((1, 1, 2))
    rows, columns = ((np.arange(counts[n]) + 0.5) * shape[n] / counts[n] for n in (0, 1))
    holds = piece.holds[np.ix_(rows.astype(int), columns.astype(int))]
    holds = holds if holds.any() else holds + 1
    return Grid(piece.matrix @ scaling(0, 0, *(shape / counts)[::-1]), holds, holds)


def as_found(view: View, pieces: list[Grid], chance: Chance, axis: int) -> tuple[Strip, list[bool]]:
    """With the errors of the other networks. Also says which pieces are miscounted."""
    assert view.scene.board
    doubled, board = chance.often(0.3), shaken(view.grid(view.scene.board), chance, 0.02)
    wrong = [chance.often(0.12 if doubled and p.holds.size < 3 else 0.025) for p in pieces]
    if doubled and max(max(piece.holds.shape) for piece in pieces) <= 2 and chance.often(0.5):
        wrong = [True] * len(pieces)
    grids = [miscounted(p, chance, doubled) if x else p for p, x in zip(pieces, wrong, strict=True)]
    found = [(shaken(view.grid(g), chance, chance.scale(0.01, 0.1)), g.holds > 0) for g in grids]
    placed = middles(view.picture, board)[view.scene.board.holds > 0]
    signs = fading.signs(view.picture, found, placed)
    return Strip.of(view.picture, board, [window for window, _ in found], signs, axis), wrong


def amiss_columns(view: View, strip: Strip, verdicts: dict[Rect, int]) -> Indices:
    amiss, columns = np.zeros(COLUMNS, np.int64), (np.arange(COLUMNS) + 0.5) * STRIDE
    for rect, verdict in verdicts.items():
        x, _, width, _ = bounds(np.linalg.inv(strip.matrix) @ view.matrix, rect)
        amiss[np.abs(columns - x) < (width + STRIDE) / 2] = verdict
    return amiss


def example(view: View, chance: Chance) -> Example | None:
    scene, found, verdicts = view.scene, list[tuple[int, Slot]](), dict[Rect, int]()
    assert scene.tray
    for n, slot in enumerate(scene.slots):
        share, missed = hidden(view, slot), chance.often(MISSED_IF_FADED if slot.faded else MISSED)
        if slot.piece and share < HIDDEN and not missed:
            found.append((n, slot))
        else:
            verdicts[slot.rect] = is_amiss(slot, share)
    if scene.held and len(found) < SLOTS:
        found = [(UNKNOWN, slot) for slot in (*(slot for _, slot in found), scene.held)]
        verdicts[scene.held.rect] = 1
    if not (pieces := [slot.piece for _, slot in found if slot.piece]):
        return None
    crosswise, spare = len(pieces) == 1 and chance.often(0.2), SLOTS - len(pieces)
    strip, wrong = as_found(
        view, pieces, chance, int((scene.tray[3] >= scene.tray[2]) != crosswise)
    )
    truths: Example = {
        "slots": [n for n, _ in found] + [UNKNOWN] * spare,
        "faded": [slot.faded for _, slot in found] + [UNKNOWN] * spare,
        "touched": [is_touched(scene, piece) for piece in pieces] + [UNKNOWN] * spare,
        "miscounted": wrong + [UNKNOWN] * spare,
        "amiss": amiss_columns(view, strip, verdicts),
        "any_amiss": max(verdicts.values(), key=(0, UNKNOWN, 1).index, default=0),
    }
    return {name: np.where(crosswise, UNKNOWN, own) for name, own in truths.items()} | {
        "pixels": Wear(chance, False)(strip.pixels),
        "marks": strip.marks,
        "middles": np.pad(strip.middles, (0, spare)),
        "crosswise": int(crosswise),
    }


def examples(scene: Scene, chance: Chance) -> Iterator[Example]:
    if scene.slots and scene.tray:
        scenes = (cut_short(scene, chance) if chance.often(0.06) else scene for _ in range(STRIPS))
        views = (View(one, Picture(one.canvas.pixels), one.view, 0) for one in scenes)
        yield from filter(None, (example(view, chance) for view in views))
