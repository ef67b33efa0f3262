"""Colours and tile styles, and how one tile is painted."""

from dataclasses import dataclass
from functools import lru_cache
from random import Random

from PIL import Image, ImageDraw

from samples.drawer.scene import BACKDROPS, RGB, WHITE, grained, hsv, mixed, shaded, write

UNIT = 120  # tiles are painted this large, then reduced
STYLES = (
    *["bevel"] * 3,
    "flat",
    "rounded",
    "glossy",
    "inlaid",
    "wood",
    "neon",
    "outlined",
    "fused",
)
FLOORS = ("ruled", "ruled", "wells", "wells", "chequered", "plain", "dotted")
RAINBOW: tuple[RGB, ...] = (
    (214, 58, 62), (240, 128, 40), (240, 190, 56), (66, 184, 76),
    (62, 184, 232), (70, 104, 228), (148, 88, 214),
)  # fmt: skip


@dataclass(frozen=True)
class Theme:
    page: RGB
    floor: RGB  # an empty cell
    blocks: tuple[RGB, ...]
    style: str = "bevel"
    flooring: str = "ruled"
    backdrop: str = "flat"
    ruling: float = -0.22  # the shade of the lines between empty cells
    gap: float = 0.02  # between blocks, in cells
    shadow: bool = True  # under the tray's pieces


def apart(a: RGB, b: RGB) -> float:
    return float(sum((u - v) ** 2 for u, v in zip(a, b, strict=True)) ** 0.5)


def random_theme(rng: Random) -> Theme:
    hue, light = rng.random(), rng.random() < 0.3
    if light:
        page = hsv(hue, rng.uniform(0, 0.35), rng.uniform(0.85, 1))
        floor = shaded(page, rng.choice((-0.12, -0.2, -0.55, 0.6)))
    else:
        page = hsv(hue, rng.uniform(0, 0.7), rng.uniform(0.12, 0.65))
        floor = shaded(page, rng.choice((-0.35, -0.5, -0.6, 0.1)))
    blocks: tuple[RGB, ...] = ()
    while not blocks:
        # As close to the page and the floor as a player can still comfortably see.
        blocks = tuple(c for c in palette(rng, hue) if min(apart(c, page), apart(c, floor)) > 55)
    style = rng.choice(STYLES)
    gap = rng.uniform(0.01, 0.04) if style == "bevel" else rng.uniform(0.03, 0.14)
    ruling = rng.uniform(0.04, 0.25) * (1 if sum(floor) < 130 else rng.choice((-1, -1, 1)))
    flooring, backdrop = rng.choice(FLOORS), rng.choice(BACKDROPS)
    return Theme(page, floor, blocks, style, flooring, backdrop, ruling, gap, rng.random() < 0.5)


def palette(rng: Random, hue: float) -> tuple[RGB, ...]:
    pastel = tuple(hsv(rng.random(), 0.25, rng.uniform(0.6, 0.9)) for _ in range(5))
    vivid = tuple(hsv(rng.random(), rng.uniform(0.5, 1), rng.uniform(0.6, 1)) for _ in range(6))
    tone_on_tone = (hsv(hue, rng.uniform(0.35, 0.7), rng.uniform(0.55, 0.95)),)
    return rng.choice((RAINBOW, RAINBOW, pastel, vivid, vivid[:1], tone_on_tone))


def paint_block(pen: ImageDraw.ImageDraw, theme: Theme, colour: RGB) -> None:
    a, b = UNIT * theme.gap / 2, UNIT * (1 - theme.gap / 2) - 1
    whole, c, d = (a, a, b, b), a + 0.14 * UNIT, b - 0.14 * UNIT
    if theme.style in ("bevel", "wood"):
        pen.rectangle((0, 0, UNIT, UNIT), (*shaded(colour, -0.7), 255 * (theme.gap < 0.05)))
        pen.polygon([(a, a), (b, a), (d, c), (c, c)], shaded(colour, 0.45))
        pen.polygon([(a, a), (c, c), (c, d), (a, b)], shaded(colour, 0.12))
        pen.polygon([(b, a), (b, b), (d, d), (d, c)], shaded(colour, -0.16))
        pen.polygon([(a, b), (c, d), (d, d), (b, b)], shaded(colour, -0.38))
        pen.rectangle((c, c, d, d), colour)
    elif theme.style == "flat":
        pen.rectangle(whole, colour)
    elif theme.style in ("outlined", "fused"):
        line = (0, 0, 0) if theme.style == "outlined" else None
        pen.rectangle((0, 0, UNIT - 1, UNIT - 1), colour, line, 4)
    elif theme.style == "rounded":
        pen.rounded_rectangle(whole, 0.22 * UNIT, colour)
    elif theme.style == "glossy":
        pen.rounded_rectangle(whole, 0.16 * UNIT, shaded(colour, -0.3))
        pen.rounded_rectangle((a, a, b, b - 0.09 * UNIT), 0.16 * UNIT, colour)
        pen.rounded_rectangle((c, c - 6, d, c + 0.16 * UNIT), 0.1 * UNIT, shaded(colour, 0.4))
    elif theme.style == "inlaid":
        pen.rounded_rectangle(whole, 8, colour, shaded(colour, -0.35), 4)
        pen.rounded_rectangle((c + 10, c + 10, d - 10, d - 10), 6, shaded(colour, 0.25))
    else:
        pen.rounded_rectangle(whole, 12, mixed(theme.floor, colour, 0.55), shaded(colour, 0.3), 11)


@lru_cache(maxsize=64)
def block(theme: Theme, colour: RGB, side: int, ornament: str = "") -> Image.Image:
    """A block on a clear ground, with a "gem", a "clock" or nothing on it."""
    tile = Image.new("RGBA", (UNIT, UNIT), (*colour, 0))
    pen, middle = ImageDraw.Draw(tile), (UNIT / 2, UNIT / 2)
    paint_block(pen, theme, colour)
    if theme.style == "wood":
        tile.paste(grained(Random(side), tile.convert("RGB"), 7), mask=tile)
    if ornament == "gem":
        gem = RAINBOW[sum(colour) % len(RAINBOW)]
        pen.regular_polygon((*middle, 0.4 * UNIT), 4 + sum(colour) % 3, 45, gem, WHITE, 3)
        pen.regular_polygon((*middle, 0.2 * UNIT), 4 + sum(colour) % 3, 45, shaded(gem, 0.5))
    elif ornament == "clock":
        pen.circle(middle, 0.32 * UNIT, WHITE, (150, 180, 230), 6)
        write(tile, middle, str(1 + sum(colour) % 9), 0.45 * UNIT, (50, 60, 170))
    return tile.resize((side, side), Image.Resampling.BOX)


@lru_cache(maxsize=4)
def empty_cell(theme: Theme, side: int, odd: bool) -> Image.Image:
    line = shaded(theme.floor, theme.ruling)
    tile = Image.new("RGB", (UNIT, UNIT), theme.floor)
    pen = ImageDraw.Draw(tile)
    if theme.flooring == "ruled":
        pen.rectangle((0, 0, UNIT - 1, UNIT - 1), outline=line, width=2)
    elif theme.flooring == "wells":
        inset = max(3, UNIT * theme.gap / 2)
        pen.rectangle((0, 0, UNIT, UNIT), line)
        pen.rounded_rectangle((inset, inset, UNIT - 1 - inset, UNIT - 1 - inset), 14, theme.floor)
    elif theme.flooring == "chequered" and odd:
        pen.rectangle((0, 0, UNIT, UNIT), mixed(theme.floor, line, 0.3))
    elif theme.flooring == "dotted":
        pen.circle((UNIT / 2, UNIT / 2), 7, line)
    return tile.resize((side, side), Image.Resampling.BOX)
