"""The networks' weights as they ship: a byte for each, and a scale for each output of a layer."""

from collections.abc import Iterator, Mapping
from functools import cache
from pathlib import Path

import numpy as np

from gridsight.vision.crops import Floats

WEIGHTS = Path(__file__).with_name("weights")
SCALE = ".scale"  # after the name of an array that is quantised
SMALL = 4096  # weights of an array that is left as it is
RESIDENT = 1_500_000  # bytes of a file whose weights stay in memory as floats


def save(path: Path, arrays: Mapping[str, Floats]) -> None:
    stored = dict(arrays)
    for name, array in arrays.items():
        if array.size > SMALL:
            scale = np.abs(array).reshape(-1, array.shape[-1]).max(0) / 127 + 1e-12
            stored[name], stored[name + SCALE] = np.rint(array / scale).astype(np.int8), scale
    np.savez(path, allow_pickle=False, **stored)


class Quantised(Mapping[str, Floats]):
    """Each array becomes floats when it is used."""

    def __init__(self, path: Path) -> None:
        with np.load(path) as named:
            self.stored = dict(named)
        self.scales = {name: self.stored.pop(name + SCALE, 1) for name in list(self.stored)}

    def __getitem__(self, name: str) -> Floats:
        return np.asarray(self.stored[name] * self.scales[name], np.float32)

    def __iter__(self) -> Iterator[str]:
        return iter(self.stored)

    def __len__(self) -> int:
        return len(self.stored)


@cache
def arrays(name: str) -> Mapping[str, Floats]:
    path = WEIGHTS / f"{name}.npz"
    return dict(Quantised(path)) if path.stat().st_size < RESIDENT else Quantised(path)
