"""The stock of painted pictures that the networks learn from, kept in shards of JPEG files."""

import pickle
from collections.abc import Callable, Iterable
from dataclasses import dataclass, replace
from pathlib import Path
from typing import TypeVar

import cv2
import numpy as np

from gridsight.vision.picture import Picture, Pixels
from training.reader.painter import paint
from training.reader.painter.canvas import Canvas
from training.reader.painter.chance import Chance
from training.reader.painter.scene import Scene

T = TypeVar("T")
SHARD = 500  # pictures
FIRST_SEED = 1_000_000  # the seeds below are for tests and benchmarks


@dataclass
class Stored:
    scene: Scene  # without its pixels and its cover
    jpeg: bytes
    cover: bytes | None

    def picture(self) -> Picture:
        pixels = decoded(self.jpeg, cv2.IMREAD_COLOR)
        return Picture(np.asarray(cv2.cvtColor(pixels, cv2.COLOR_BGR2RGB), np.uint8))

    def hidden(self) -> Pixels | None:
        """The scene's cover."""
        return decoded(self.cover, cv2.IMREAD_GRAYSCALE) if self.cover else None


def decoded(data: bytes, form: int) -> Pixels:
    return np.asarray(cv2.imdecode(np.frombuffer(data, np.uint8), form), np.uint8)


def stored(seed: int) -> Stored:
    scene, chance = paint(seed), Chance(seed + 1)
    settings = [cv2.IMWRITE_JPEG_QUALITY, chance.randint(60, 95)]
    if chance.often(0.7):  # nearly lossless, as a PNG is
        settings = [
            cv2.IMWRITE_JPEG_QUALITY,
            96,
            cv2.IMWRITE_JPEG_SAMPLING_FACTOR,
            cv2.IMWRITE_JPEG_SAMPLING_FACTOR_444,
        ]
    jpeg = cv2.imencode(".jpg", cv2.cvtColor(scene.canvas.pixels, cv2.COLOR_RGB2BGR), settings)[1]
    cover = None if scene.cover is None else cv2.imencode(".png", scene.cover[..., 0])[1].tobytes()
    bare = Canvas(scene.canvas.pixels[:0].copy())
    bare.taken = scene.canvas.taken
    return Stored(replace(scene, canvas=bare, cover=None), jpeg.tobytes(), cover)


def stock(folder: Path, name: str, seeds: range, make: Callable[[int], Iterable[T]]) -> list[T]:
    """What `make` gives for each seed. Only the shards that are missing are made."""
    folder.mkdir(parents=True, exist_ok=True)
    items: list[T] = []
    for start in range(0, len(seeds), SHARD):
        path = folder / f"{name}-{start:06}.pickle"
        if not path.exists():
            shard = [item for seed in seeds[start : start + SHARD] for item in make(seed)]
            path.with_suffix(".part").write_bytes(pickle.dumps(shard))
            path.with_suffix(".part").replace(path)
            print(f"{name}: {min(start + SHARD, len(seeds))} of {len(seeds)}", flush=True)
        items += pickle.loads(path.read_bytes())
    return items
