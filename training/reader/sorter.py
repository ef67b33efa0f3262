"""Training the sorter, on what the trained cell network makes of pictures that are new to it."""

from collections.abc import Iterator
from dataclasses import astuple

import cv2
import numpy as np
from torch import Tensor
from torch.nn import functional

from gridsight.vision import context, networks
from gridsight.vision.cells import CAREFUL, Cells, Flags, Indices
from gridsight.vision.choice import NONE
from gridsight.vision.classes import COLOURLESS, Holds
from gridsight.vision.crops import looked_up, steps
from gridsight.vision.games import decoder
from gridsight.vision.groups import FLOOR, Groups, Members, averaging
from gridsight.vision.layers import softmax
from gridsight.vision.locate import View, content
from gridsight.vision.picture import Picture
from gridsight.vision.reading import Hint
from gridsight.vision.upright import sight
from training.reader import pictures, untrained
from training.reader.overlays import UNKNOWN
from training.reader.painter.chance import Chance
from training.reader.painter.scene import Scene
from training.reader.task import Batch, Example, Task
from training.reader.untrained import Network
from training.reader.views import Wear

COVERED = 40  # of 255: so much of a cell under a cover leaves its truth unknown


def example(cells: Members, game: str, kinds: Indices, holds: Indices | None) -> Example:
    """Where a cell's truth is unknown, as under a cover, the cell network's answer must stand."""
    groups = Groups.of(cells, game)
    means, chances = averaging(groups.labels), softmax(cells.outputs[:, context.HOLDS])
    chances[:, Holds.TILE] += chances[:, Holds.FALLING]
    chances[:, Holds.FALLING] = 0
    shares = np.sign(means) @ (kinds[:, None] == np.unique(kinds[kinds >= 0]))
    known = shares.sum(1, keepdims=True)
    shares /= known.clip(1)
    true = 0 * chances
    if holds is not None:
        true = np.where(holds[:, None] < 0, chances, np.eye(len(Holds))[holds])
    arrays = {
        "pairs": groups.pairs,
        "own": groups.own,
        "alike": shares @ shares.T,
        "known": (known * known.T > 0) & ~np.eye(len(means), dtype=bool),
        "prior": means @ np.log(chances + FLOOR),
        "holds": means @ true,
    }
    return {name: array.astype(np.float16) for name, array in arrays.items()}


def with_fewer_kinds(
    tiles: Members, game: str, kinds: Indices, chance: Chance
) -> Iterator[Example]:
    """A sorter that always saw several kinds would find them in the noise among tiles of one."""
    present = np.unique(kinds[kinds >= 0]).tolist()
    count = chance.choice((1, chance.randint(1, len(present))))
    kept = np.isin(kinds, chance.sample(present, count))
    if kept.sum() > 1 and chance.often(0.6):
        yield example(Members(*(part[kept] for part in astuple(tiles))), game, kinds[kept], None)


def truths(scene: Scene, grids: list[tuple[Cells, Flags]]) -> Indices:
    """The kind of each flagged cell, and what it holds; UNKNOWN off a grid or under a cover."""
    matrix, found = scene.view, []
    for cells, flags in grids:
        own = np.full((2, *flags.shape), UNKNOWN)
        for grid in filter(None, [scene.board, *scene.pieces, scene.falling]):
            x, y = at = cells.window.middles_on(matrix @ grid.matrix)
            pitch = steps(np.linalg.inv(matrix @ grid.matrix) @ cells.window.matrix, 0, 0)[0]
            fits = (np.abs(at % 1 - 0.5) < 0.25).all(0) & (0.75 < pitch < 1.33)
            if grid is scene.falling:  # between rows, it fills a part of some cells
                own[:, (np.abs(x - 0.5) < 0.5) & (y > -0.4) & (y < len(grid.holds) + 0.4)] = UNKNOWN
            seen = [looked_up(plane, at, UNKNOWN) for plane in (grid.kinds, grid.holds)]
            own = np.maximum(own, np.where(fits, seen, UNKNOWN))
        if scene.cover is not None:
            cover = cv2.blur(scene.cover[..., 0], (scene.pitch, scene.pitch))
            own[:, looked_up(cover, cells.window.middles_on(matrix), 0) > COVERED] = UNKNOWN
        found.append(own[:, flags])
    return np.concatenate(found, axis=1)


def examples_of(seed: int) -> Iterator[Example]:
    """Of all the board's cells, and of its tiles with the pieces'."""
    scene, chance = pictures.screenshot(seed, scaled=0.67), Chance(seed + 2)
    pixels, game = scene.canvas.pixels, scene.game
    picture = Picture(Wear(chance, game == "collapse")(pixels) if chance.often(0.35) else pixels)
    seen = sight(View(picture, content(picture)), Hint()) if game != NONE else None
    if not seen or not (found := seen.extent_for(decoder(game).sizes)):
        return
    board = seen.board(found)
    grids = [(board, np.ones(board.taken.shape, bool))]
    _, holds = truths(scene, grids)
    if seen.network == CAREFUL and (holds >= 0).mean() > 0.6:
        yield example(Members.of(picture, grids), game, 0 * holds + UNKNOWN, holds)
    grids = [(board, np.isin(board.holds.argmax(-1), (Holds.TILE, Holds.PREVIEW)))]
    grids += [(p.cells, p.mask) for p in seen.pieces if p.odds > 0 and not p.lies_on(board)]
    kinds, _ = truths(scene, grids)
    if game != COLOURLESS and len(kinds) > 1 and (kinds >= 0).mean() > 0.7:
        tiles = Members.of(picture, grids)
        yield example(tiles, game, kinds, None)
        yield from with_fewer_kinds(tiles, game, kinds, chance)


def losses(network: Network, batch: Batch) -> dict[str, Tensor]:
    alike, holds = networks.sorter(network, batch["own"], batch["pairs"])
    kinds = functional.binary_cross_entropy_with_logits(
        alike.float(), batch["alike"], batch["known"], reduction="sum"
    )
    fits = (holds.float() + batch["prior"]).log_softmax(-1) * batch["holds"]
    sums = {"kinds": kinds / (alike.shape[1] + 3), "holds": -0.4 * fits.sum()}
    return {name: loss / len(alike) for name, loss in sums.items()}


SORTER = Task(untrained.sorter, None, losses, steps=22_000, batch=32, steepest=1)
