"""The one format of weight files: named arrays, a hash of the features, and their command."""

import hashlib
import json
import zlib
from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Any
from zipfile import BadZipFile

import numpy as np
from numpy.typing import ArrayLike, NDArray

from gridsight.engine.errors import BadFile

Floats = NDArray[np.float32]
Arrays = dict[str, Floats]
CACHE_LINE = 64  # bytes


@dataclass(frozen=True)
class Layout:
    """What a network's kernel expects. Kernels check no index, so loading checks all of this."""

    features: object  # what the inputs mean: names, numbers, arrays of whole numbers, or lists
    shapes: Mapping[str, tuple[int, ...]]  # of each array
    halved: tuple[str, ...] = ()  # the large arrays, which are stored as float16
    step: float = 0.0  # those are rounded to multiples of this, if they must compress further

    @property
    def digest(self) -> str:
        text = json.dumps(self.features, default=lambda array: array.astype("<i4").tobytes().hex())
        return hashlib.sha256(text.encode()).hexdigest()[:16]


def aligned(values: ArrayLike, kind: Any = np.float32) -> NDArray[Any]:
    """A copy that starts on a cache line, so that no vector lies across two."""
    source = np.asarray(values, kind)
    room = np.empty(source.nbytes + CACHE_LINE, np.uint8)
    start = -room.ctypes.data % CACHE_LINE
    copy: NDArray[Any] = room[start : start + source.nbytes].view(kind).reshape(source.shape)
    copy[...] = source
    return copy


def fault(arrays: Mapping[str, NDArray[Any]], layout: Layout) -> str:
    """Why the arrays do not suit the layout; empty if they do."""
    if set(arrays) != set(layout.shapes):
        return f"it has the arrays {sorted(arrays)}, not {sorted(layout.shapes)}"
    for name, shape in layout.shapes.items():
        if arrays[name].shape != shape:
            return f"its array {name} has the shape {arrays[name].shape}, not {shape}"
        if arrays[name].dtype.kind != "f" or not np.isfinite(arrays[name]).all():
            return f"its array {name} holds values that are no finite numbers"
    return ""


def halved(values: ArrayLike, step: float) -> NDArray[np.float16]:
    return np.asarray(np.rint(np.divide(values, step)) * step if step else values, np.float16)


def save(file: Path, layout: Layout, arrays: Mapping[str, ArrayLike], command: str) -> None:
    """Write the file in one step, so that a run that is cut short leaves the last one whole."""
    stored: dict[str, Any] = {
        name: halved(array, layout.step) if name in layout.halved else np.asarray(array, np.float32)
        for name, array in arrays.items()
    }
    if wrong := fault(stored, layout):
        raise ValueError(f"{file} was not written: {wrong}")
    draft = file.with_name(f"{file.name}.part")
    with draft.open("wb") as stream:
        np.savez_compressed(stream, features=layout.digest, command=command, **stored)
    draft.replace(file)


def load(file: Path, layout: Layout) -> Arrays:
    """The arrays as aligned float32. Raises BadFile unless they are exactly the layout's."""
    try:
        with file.open("rb") as stream, np.lib.npyio.NpzFile(stream) as saved:
            arrays = dict(saved)
    except (OSError, ValueError, BadZipFile, zlib.error) as error:
        wrong = f"it cannot be read ({error})"
    else:
        digest, _ = str(arrays.pop("features", "")), arrays.pop("command", "")
        wrong = fault(arrays, layout) if digest == layout.digest else "it is for other features"
    if wrong:
        raise BadFile(
            f"the weight file {file} does not suit this solver, as {wrong}: "
            "install Gridsight again, or train the weights anew"
        )
    return {name: aligned(array) for name, array in arrays.items()}


def command_of(file: Path) -> str:
    """The command that made the file."""
    with np.load(file) as saved:
        return str(saved["command"])
