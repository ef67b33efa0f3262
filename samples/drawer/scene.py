"""What surrounds a board: backdrops, a phone's status bar, advertisements, a desktop."""

import colorsys
from functools import cache
from random import Random

import cv2
import numpy as np
from PIL import Image, ImageDraw, ImageFont, ImageOps

RGB = tuple[int, int, int]
Size = tuple[int, int]  # width, height
Box = tuple[int, int, int, int]

WHITE, BLACK = (255, 255, 255), (0, 0, 0)
BACKDROPS = ("flat", "gradient", "glow", "grain", "shapes")
SLOGANS = ("Play now", "Fresh deals daily", "Win the lot", "Learn to juggle", "50% off")


@cache
def font(size: int) -> ImageFont.FreeTypeFont | ImageFont.ImageFont:
    return ImageFont.load_default(max(size, 4))


def write(image: Image.Image, at: tuple[float, float], text: str, size: float, ink: RGB) -> None:
    """Text centred on a point."""
    ImageDraw.Draw(image).text(at, text, ink, font(round(size)), anchor="mm")


def hsv(hue: float, saturation: float, value: float) -> RGB:
    r, g, b = (round(255 * v) for v in colorsys.hsv_to_rgb(hue % 1, saturation, value))
    return r, g, b


def mixed(a: RGB, b: RGB, share: float) -> RGB:
    """`a`, with a share of `b` in it."""
    r, g, blue = (round(u + (v - u) * share) for u, v in zip(a, b, strict=True))
    return r, g, blue


def shaded(colour: RGB, amount: float) -> RGB:
    """Toward white for a positive amount, toward black for a negative one."""
    return mixed(colour, WHITE if amount > 0 else BLACK, abs(amount))


def ink_on(colour: RGB) -> RGB:
    return (40, 40, 48) if sum(colour) > 520 else WHITE


def grained(rng: Random, image: Image.Image, depth: float) -> Image.Image:
    """With the streaks of wood, about `depth` grey levels deep."""
    shape = max(2, image.height // 5), max(2, image.width // 70)
    streaks = np.random.default_rng(rng.getrandbits(32)).normal(0, depth, shape).astype("f4")
    spread = cv2.resize(streaks, image.size, interpolation=cv2.INTER_CUBIC)
    return Image.fromarray((np.asarray(image) + spread[..., None]).clip(0, 255).astype(np.uint8))


def backdrop(rng: Random, size: Size, colour: RGB, kind: str | None = None) -> Image.Image:
    """One of BACKDROPS, about this colour."""
    kind = kind or rng.choice(BACKDROPS)
    if kind in ("gradient", "glow"):
        ramp = Image.linear_gradient("L") if kind == "gradient" else Image.radial_gradient("L")
        ends = shaded(colour, rng.uniform(0.03, 0.15)), shaded(colour, -rng.uniform(0.05, 0.25))
        return ImageOps.colorize(ramp, *ends).resize(size, Image.Resampling.BILINEAR)
    image = Image.new("RGB", size, colour)
    if kind == "shapes":
        pen = ImageDraw.Draw(image)
        for _ in range(24):
            x, y, radius = rng.random() * size[0], rng.random() * size[1], rng.random() * min(size)
            tint = shaded(colour, rng.uniform(-0.06, 0.04))
            pen.regular_polygon(
                (x, y, 4 + radius / 4), rng.choice((3, 40)), rng.randrange(90), tint
            )
    return grained(rng, image, rng.uniform(1.5, 4)) if kind == "grain" else image


def status_bar(image: Image.Image, ink: RGB) -> None:
    """A phone's clock, signal and battery, along the top."""
    unit, pen = image.width / 100, ImageDraw.Draw(image)
    write(image, (13 * unit, 5 * unit), "9:41", 4.2 * unit, ink)
    for bar in range(4):
        x = (77 + 1.4 * bar) * unit
        pen.rectangle((x, (5.4 - 0.7 * bar) * unit, x + 0.8 * unit, 6.4 * unit), ink)
    pen.rounded_rectangle((86 * unit, 3.4 * unit, 93 * unit, 6.6 * unit), 0.9 * unit, ink)


def advertisement(rng: Random, size: Size) -> Image.Image:
    width, height = size
    colour = rng.choice((WHITE, hsv(rng.random(), 0.7, 0.9), hsv(rng.random(), 0.5, 0.25)))
    image = Image.new("RGB", size, colour)
    pen = ImageDraw.Draw(image)
    icon, button = (hsv(rng.random(), 0.75, 0.8) for _ in range(2))
    pen.rounded_rectangle((0.1 * height, 0.1 * height, 0.9 * height, 0.9 * height), 4, icon)
    pen.rounded_rectangle((0.76 * width, 0.25 * height, 0.97 * width, 0.75 * height), 9, button)
    write(image, (0.45 * width, height / 2), rng.choice(SLOGANS), 0.36 * height, ink_on(colour))
    write(image, (0.865 * width, height / 2), "OPEN", 0.26 * height, WHITE)
    return image


def window(rng: Random, content: Image.Image, title: str) -> tuple[Image.Image, tuple[int, int]]:
    """The content in a desktop window, and where its corner then lies."""
    edge, bar = rng.randint(1, 8), rng.randint(22, 36)
    colour = rng.choice(((232, 232, 236), (44, 44, 50), (60, 110, 190)))
    framed = ImageOps.expand(content, (edge, bar, edge, edge), colour)
    write(framed, (framed.width / 2, bar / 2), title, bar / 2, ink_on(colour))
    for i, light in enumerate(((240, 96, 88), (246, 190, 60), (70, 196, 80))):
        ImageDraw.Draw(framed).circle((bar * (0.6 + 0.7 * i), bar / 2), bar / 5, light)
    return framed, (edge, bar)


def on_desktop(rng: Random, image: Image.Image, box: Box) -> tuple[Image.Image, Box]:
    """The picture in a window beside a page of text, and where the box then lies."""
    size = rng.choice(((1366, 768), (1600, 900), (1920, 1080)))
    desktop = backdrop(rng, size, hsv(rng.random(), 0.4, rng.uniform(0.2, 0.8)))
    page = Image.new("RGB", (size[0] // 3, size[1] * 2 // 3), (250, 250, 250))
    for y in range(16, page.height, 24):
        write(page, (page.width / 2, y), ", ".join(rng.sample(SLOGANS, 3)), 15, BLACK)
    desktop.paste(window(rng, page, "Notes")[0], (rng.randrange(size[0] // 2), 40))
    scale = min(1, rng.uniform(0.75, 0.92) * size[1] / image.height, 0.9 * size[0] / image.width)
    smaller = round(image.width * scale), round(image.height * scale)
    framed, (dx, dy) = window(rng, image.resize(smaller, Image.Resampling.BICUBIC), "Game")
    x, y = rng.randint(0, size[0] - framed.width), rng.randint(0, size[1] - framed.height)
    desktop.paste(framed, (x, y))
    x0, y0, x1, y1 = (round(v * scale) for v in box)
    return desktop, (x0 + x + dx, y0 + y + dy, x1 + x + dx, y1 + y + dy)
