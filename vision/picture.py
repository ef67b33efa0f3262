"""An upright sRGB image, and the smaller copies made of it."""

from collections.abc import Callable, Hashable
from typing import Any, TypeVar, cast

import cv2
import numpy as np
from numpy.typing import NDArray

Pixels = NDArray[np.uint8]  # height × width × RGB
T = TypeVar("T")


class Picture:
    def __init__(self, pixels: Pixels) -> None:
        self.pixels = pixels
        self.height, self.width = pixels.shape[:2]
        self._memory: dict[Hashable, Any] = {}

    def once(self, work: Callable[..., T], *arguments: Hashable) -> T:
        """`work(self, *arguments)`, remembered, so that many crops share one smaller copy."""
        key = (work, *arguments)
        if key not in self._memory:
            self._memory[key] = work(self, *arguments)
        return cast(T, self._memory[key])

    def reduced(self, longest: int) -> tuple[Pixels, float]:
        """A copy with no side over `longest`, and its pixels per pixel of the original."""
        return self.once(reduce, longest)


def reduce(picture: Picture, longest: int) -> tuple[Pixels, float]:
    scale = longest / max(picture.width, picture.height)
    if scale >= 1:
        return picture.pixels, 1.0
    size = max(1, round(picture.width * scale)), max(1, round(picture.height * scale))
    return cast(Pixels, cv2.resize(picture.pixels, size, interpolation=cv2.INTER_AREA)), scale
