"""A picture being painted, and the sprites that are put on it."""

import cv2
import numpy as np
from cv2.typing import MatLike
from numpy.typing import NDArray

from training.reader.painter.chance import Chance, Colour, Floats, rgb

Sprite = NDArray[np.uint8]  # RGBA, with the colours multiplied by the alpha
Rect = tuple[int, int, int, int]  # x, y, width, height


def solid(mask: Floats, colour: Floats) -> Sprite:
    """The sprite of a mask from 0 to 1, in one colour or a colour for each pixel."""
    sprite = np.empty((*mask.shape, 4), np.uint8)
    sprite[..., :3] = np.clip(colour, 0, 255) * mask[..., None]
    sprite[..., 3] = mask * 255
    return sprite


def over(top: Sprite, bottom: Sprite) -> Sprite:
    """`top` laid on `bottom`, which may lack an alpha."""
    channels = bottom.shape[2]
    hole = cv2.merge([255 - top[..., 3]] * channels)
    upper = top if channels == 4 else cv2.cvtColor(top, cv2.COLOR_RGBA2RGB)
    return np.asarray(cv2.add(cv2.multiply(bottom, hole, scale=1 / 255), upper), np.uint8)


def resized(sprite: MatLike, width: float, height: float) -> Sprite:
    method = cv2.INTER_AREA if width < sprite.shape[1] else cv2.INTER_LINEAR
    size = max(1, round(width)), max(1, round(height))
    return np.asarray(cv2.resize(sprite, size, interpolation=method), np.uint8)


def faded(sprite: Sprite, opacity: float) -> Sprite:
    return np.asarray(cv2.convertScaleAbs(sprite, alpha=opacity), np.uint8)


class Canvas:
    def __init__(self, pixels: NDArray[np.uint8]) -> None:
        self.pixels = pixels
        self.height, self.width = pixels.shape[:2]
        self.taken: list[Rect] = []

    def put(self, sprite: Sprite, x: float, y: float) -> Rect:
        left, top, (height, width) = round(x), round(y), sprite.shape[:2]
        x0, y0 = max(left, 0), max(top, 0)
        x1, y1 = min(left + width, self.width), min(top + height, self.height)
        if x0 < x1 and y0 < y1:
            part, under = sprite[y0 - top : y1 - top, x0 - left : x1 - left], np.s_[y0:y1, x0:x1]
            self.pixels[under] = part if part.shape[2] == 3 else over(part, self.pixels[under])
        return left, top, width, height

    def centre(self, sprite: Sprite, x: float, y: float) -> Rect:
        return self.put(sprite, x - sprite.shape[1] / 2, y - sprite.shape[0] / 2)

    def panel(
        self, rect: tuple[float, ...], colour: Colour, radius: float = 0, opacity: float = 1
    ) -> None:
        x, y, width, height = (round(v) for v in rect)
        if width < 1 or height < 1:
            return
        sprite = np.zeros((height, width, 4), np.uint8)
        paint, r = [*(colour * opacity).tolist(), 255 * opacity], int(radius)
        r = max(0, min(r, (min(width, height) - 1) // 2))
        cv2.rectangle(sprite, (r, 0), (width - 1 - r, height - 1), paint, -1)
        if r:
            cv2.rectangle(sprite, (0, r), (width - 1, height - 1 - r), paint, -1)
            for corner in ((a, b) for a in (r, width - 1 - r) for b in (r, height - 1 - r)):
                cv2.circle(sprite, corner, r, paint, -1, cv2.LINE_AA)
        self.put(sprite, x, y)

    def frame(self, rect: tuple[float, ...], colour: Colour, thickness: float) -> None:
        """A border just outside `rect`."""
        (x, y, w, h), t = (round(v) for v in rect), max(1, round(thickness))
        for side in (x - t, y - t, w + 2 * t, t), (x - t, y + h, w + 2 * t, t):
            self.panel(side, colour)
        for side in (x - t, y, t, h), (x + w, y, t, h):
            self.panel(side, colour)

    def dashes(self, rect: tuple[float, ...], colour: Colour, length: int) -> None:
        """A dashed border."""
        x, y, w, h = (round(v) for v in rect)
        for along in range(0, w - length, 2 * length):
            for top in y, y + h:
                self.panel((x + along, top, length, 1), colour)
        for along in range(0, h - length, 2 * length):
            for left in x, x + w:
                self.panel((left, y + along, 1, length), colour)

    def colour_at(self, x: float, y: float) -> Colour:
        row, column = min(max(int(y), 0), self.height - 1), min(max(int(x), 0), self.width - 1)
        return rgb(self.pixels[row, column])

    def is_free(self, x: float, y: float, width: float, height: float) -> bool:
        inside = x >= 0 and y >= 0 and x + width <= self.width and y + height <= self.height
        return inside and not any(
            x < a + w and a < x + width and y < b + h and b < y + height
            for a, b, w, h in self.taken
        )

    def take(self, rect: tuple[float, ...], margin: float = 0) -> None:
        x, y, w, h = rect
        self.taken.append(
            (int(x - margin), int(y - margin), int(w + 2 * margin), int(h + 2 * margin))
        )

    def room(self, chance: Chance, width: float, height: float) -> tuple[int, int] | None:
        """Takes a free place of this size, if a few tries find one."""
        for _ in range(12):
            x = chance.choice((chance.random(), chance.random(), 0.5)) * (self.width - width)
            y = chance.random() * (self.height - height)
            if self.is_free(x, y, width, height):
                self.take((x, y, width, height))
                return int(x), int(y)
        return None
