"""Training the phase network: where in its cell each place of a grid lies."""

from collections.abc import Iterator

import numpy as np
from torch import Tensor

from gridsight.vision import networks
from gridsight.vision.crops import PHASE_PITCH, STRIDE, crop, mapped, scaling, steps
from training.reader import augment, untrained
from training.reader.painter.chance import Chance
from training.reader.painter.scene import Scene
from training.reader.task import Batch, Example, Task
from training.reader.untrained import Network
from training.reader.views import View, Wear, extent

SIDE = 96


def examples(scene: Scene, chance: Chance) -> Iterator[Example]:
    if scene.board is None or (scene.game == "none" and chance.often(0.5)):
        return
    view = View.of(scene, chance, turned=0.05)
    ys, xs = (np.indices((SIDE // STRIDE,) * 2, np.float32) + 0.5) * STRIDE
    for source in [scene.board] * (3 if scene.game == "columns" else 2) + scene.pieces:
        grid, is_board = view.grid(source), source is scene.board
        left, top, columns, rows = extent(grid, scene.game)
        u, v = (
            start + count / 2 + chance.uniform(-1, 1) * max(0.5, count / 2 - 2.5)
            for start, count in ((left, columns), (top, rows))
        )
        (x, y), error = (
            mapped(grid.matrix, u, v),
            np.exp(np.clip(chance.gauss(0, 0.13), -0.32, 0.32)),
        )
        across, down = (
            step * error * chance.scale(0.93, 1.07) / PHASE_PITCH
            for step in steps(grid.matrix, u, v)
        )
        across *= chance.choice((1, -1))
        matrix = scaling(x - across * SIDE / 2, y - down * SIDE / 2, across, down)
        us, vs = mapped(np.linalg.inv(grid.matrix) @ matrix, xs, ys)
        inside = (np.abs(us - left - columns / 2) < columns / 2 + 0.2) & (
            np.abs(vs - top - rows / 2) < rows / 2 + 0.2
        )
        angles = 2 * np.pi * us * np.sign(across), 2 * np.pi * vs
        yield {
            "pixels": Wear(chance, False)(crop(view.picture, matrix, SIDE, SIDE)),
            "truth": np.array([f(angle) for angle in angles for f in (np.cos, np.sin)], np.float32),
            "weight": (inside * (1 if is_board else 0.6) / (inside.sum() + 8)).astype(np.float32),
        }


def losses(network: Network, batch: Batch) -> dict[str, Tensor]:
    waves = networks.phase(network, batch["pixels"]).permute(0, 3, 1, 2)
    errors = (waves - batch["truth"]) ** 2
    return {"phase": (errors.sum(1) * batch["weight"]).sum() / len(batch["pixels"])}


PHASE = Task(untrained.phase, examples, losses, augment.tinted, steps=14_000, batch=24)
