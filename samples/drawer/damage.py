"""What happens to a screenshot on its way to us. Each step also moves the board's box."""

import io
from collections.abc import Callable
from random import Random

import cv2
import numpy as np
from PIL import Image, ImageFilter

from samples.drawer.scene import Box, hsv, on_desktop

Shown = tuple[Image.Image, Box]


def saved(image: Image.Image, kind: str, quality: int) -> Image.Image:
    file = io.BytesIO()
    image.save(file, kind, quality=quality, method=0)
    return Image.open(file).convert("RGB")


def untouched(rng: Random, image: Image.Image, box: Box) -> Shown:
    return image, box


def compressed(rng: Random, image: Image.Image, box: Box) -> Shown:
    return saved(image, rng.choice(("JPEG", "JPEG", "WEBP")), rng.randint(50, 90)), box


def shrunk(rng: Random, image: Image.Image, box: Box) -> Shown:
    """Smaller, but with a board of 260 pixels or more if it had one."""
    scale = min(1, max(rng.uniform(0.4, 0.8), 260 / (box[2] - box[0])))
    size = round(image.width * scale), round(image.height * scale)
    x0, y0, x1, y1 = (round(v * scale) for v in box)
    return saved(image.resize(size, Image.Resampling.LANCZOS), "JPEG", 85), (x0, y0, x1, y1)


def blurred(rng: Random, image: Image.Image, box: Box) -> Shown:
    return image.filter(ImageFilter.GaussianBlur(rng.uniform(0.5, 1.2))), box


def tinted(rng: Random, image: Image.Image, box: Box) -> Shown:
    """Through a night filter."""
    gains = rng.uniform(0.8, 1), rng.uniform(0.7, 0.85), rng.uniform(0.5, 0.7)
    return image.point([round(v * gain) for gain in gains for v in range(256)]), box


def few_colours(rng: Random, image: Image.Image, box: Box) -> Shown:
    return image.quantize(256, Image.Quantize.FASTOCTREE).convert("RGB"), box


def photographed(rng: Random, image: Image.Image, box: Box) -> Shown:
    """By a second phone: turned, in perspective, unevenly lit, blurred and noisy."""
    (width, height), short = image.size, min(image.size)
    margin = round(0.12 * max(image.size))
    corners = np.array([(0, 0), (width, 0), (width, height), (0, height)], np.float32)
    turn = cv2.getRotationMatrix2D((width / 2, height / 2), rng.uniform(-7, 7), 1)
    noise = np.random.default_rng(rng.getrandbits(32))
    moved = (
        corners @ turn[:, :2].T + turn[:, 2] + margin + noise.uniform(-1, 1, (4, 2)) * short / 16
    )
    warp = cv2.getPerspectiveTransform(corners, moved.astype(np.float32))
    size, table = (width + 2 * margin, height + 2 * margin), hsv(rng.random(), 0.3, 0.35)
    photo = cv2.warpPerspective(np.asarray(image), warp, size, borderValue=table)
    light = noise.uniform(0.72, 1.05, (2, 2)).astype(np.float32)
    lit = (
        cv2.GaussianBlur(photo, (0, 0), rng.uniform(0.6, 1.1)) * cv2.resize(light, size)[..., None]
    )
    lit += 10 + rng.uniform(2, 4) * noise.standard_normal(lit.shape, np.float32)
    x0, y0, x1, y1 = box
    quad = np.array([[(x0, y0), (x1, y0), (x1, y1), (x0, y1)]], np.float32)
    x, y, w, h = cv2.boundingRect(cv2.perspectiveTransform(quad, warp))
    return saved(Image.fromarray(lit.clip(0, 255).astype(np.uint8)), "JPEG", 85), (
        x,
        y,
        x + w,
        y + h,
    )


DAMAGE: tuple[Callable[[Random, Image.Image, Box], Shown], ...] = (
    untouched, compressed, shrunk, blurred, tinted, few_colours, on_desktop,
)  # fmt: skip


def damaged(rng: Random, image: Image.Image, box: Box) -> tuple[Image.Image, Box, str]:
    """After one kind of DAMAGE, with its name. A photo is harder, and is asked for by name."""
    damage = rng.choice(DAMAGE)
    return *damage(rng, image, box), damage.__name__
