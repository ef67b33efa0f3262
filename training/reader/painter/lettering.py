"""Text in the machine's fonts, with the effects that games give it."""

import os
import string
from functools import cache
from pathlib import Path

import cv2
import numpy as np
from numpy.typing import NDArray
from PIL import Image, ImageDraw, ImageFont

from training.reader.painter.canvas import Sprite, over, resized, solid
from training.reader.painter.chance import BLACK, WHITE, Chance, Colour, mix, rgb, shade

Mask = NDArray[np.uint8]
FONT_FOLDER = Path("/usr/share/fonts")
MORE_FONTS = "PAINTER_FONTS"  # the environment variable that names another folder of them
NO_LETTERS = (
    "Emoji",
    "Symbol",
    "D050000L",
    "Tamil",
    "Weather",
    "Math",
    "Thin",
    "Hairline",
    "-100-",
)
MARGIN = 6  # columns on each side of a mask, for what overhangs
FAT = 0.72  # the share of its box that an 8 fills, from which a font can be made no bolder


@cache
def font_families(folder: Path) -> list[list[Path]]:
    """Its fonts that have digits, by folder. With none, all lettering is in Pillow's own font."""
    families: dict[Path, list[Path]] = {}
    for path in sorted([*folder.rglob("*.[ot]tf"), *folder.rglob("*.woff")]):
        if not any(word in path.name for word in NO_LETTERS):
            face = ImageFont.truetype(path)
            if bytes(face.getmask("1")) != bytes(face.getmask("8")):
                families.setdefault(path.parent, []).append(path)
    return list(families.values())


def any_font(chance: Chance) -> Path | None:
    """Most programs use one of the system's few families."""
    more = os.environ.get(MORE_FONTS)
    families = font_families(Path(more) if more and chance.often(0.65) else FONT_FOLDER)
    return chance.choice(chance.choice(families)) if families else None


@cache
def typeface(font: Path | None) -> ImageFont.FreeTypeFont:
    face = ImageFont.load_default(40) if font is None else ImageFont.truetype(font, 40)
    assert isinstance(face, ImageFont.FreeTypeFont)
    _, top, _, bottom = face.getbbox("8")
    return face.font_variant(size=40 * 30 / (bottom - top))


@cache
def glyph(font: Path | None, character: str) -> Mask:
    """A character's mask, 48 rows tall, with capitals about 30 rows tall on row 38."""
    face = typeface(font)
    image = Image.new("L", (max(4, round(face.getlength(character))) + 2 * MARGIN, 48))
    ImageDraw.Draw(image).text((MARGIN, 38), character, 255, face, "ls")
    return np.asarray(image)


@cache
def is_fat(font: Path | None) -> bool:
    x, y, width, height = cv2.boundingRect(eight := glyph(font, "8"))
    return bool(eight[y : y + height, x : x + width].mean() > 255 * FAT)


class Lettering:
    """One font with its weight, width, spacing, slant, fill and outline."""

    def __init__(self, chance: Chance, fonts: bool = True) -> None:
        u, often = chance.uniform, chance.often
        self.font = any_font(chance) if fonts else None
        self.bold = chance.choice((0, 0, 0, 0, 0, 0, 2, 2, 3, 4, -2))  # below 0, it is thinned
        self.stretch = chance.choice((1, 1, 1, chance.scale(0.75, 1.5)))
        self.spacing = chance.randint(-2, 7) * often(0.2)
        self.slant = u(0.1, 0.28) * often(0.06)
        self.blocky = u(3.6, 5) * often(0.05)
        self.fade = u(0.2, 0.5) * chance.choice((-1, 1)) * often(0.15)  # from the top to the foot
        self.outline = chance.choice((BLACK, WHITE, chance.colour())) if often(0.25) else None
        self.rim = chance.choice((3, 5, 5, 7, 9))  # the outline's width, on both sides together
        self.shadow = chance.randint(2, 4) * often(0.4)  # the outline is cast so far down
        self.aside = often(0.5)  # and to the right
        self.glow = u(2, 4) * often(0.1)  # a blurred copy lies under it
        self.glows_dark = often(0.5)

    def ends(self, text: str) -> NDArray[np.int64]:
        """In its mask, where the first character begins and each one ends."""
        widths = [glyph(self.font, character).shape[1] - 2 * MARGIN for character in text]
        return np.cumsum([MARGIN, *(width + self.spacing for width in widths)])

    def mask(self, text: str) -> Mask:
        ends = self.ends(text)
        mask = np.zeros((48, ends[-1] + MARGIN + max(0, -self.spacing)), np.uint8)
        for character, start in zip(text, ends.tolist(), strict=False):
            ink = glyph(self.font, character)
            place = mask[:, start - MARGIN : start - MARGIN + ink.shape[1]]
            np.maximum(place, ink, out=place)
        if self.slant:
            shear = np.array([[1, -self.slant, 24 * self.slant], [0, 1, 0]])
            mask = np.asarray(cv2.warpAffine(mask, shear, mask.shape[::-1]), np.uint8)
        return mask

    def __call__(self, text: str, height: float, colour: Colour) -> Sprite:
        """`height` is that of a digit. The sprite is centred on the digits' middle."""
        mask: cv2.typing.MatLike = self.mask(text)
        if self.bold > 0 and not is_fat(self.font):
            mask = cv2.dilate(mask, np.ones((self.bold, self.bold), np.uint8))
        elif self.bold < 0 and (thin := cv2.erode(mask, np.ones((2, 2)))).sum() > 0.55 * mask.sum():
            mask = thin
        if self.blocky:
            coarse = resized(mask, mask.shape[1] / self.blocky, 48 / self.blocky)
            sharp = (coarse > 0.45 * coarse.max()).astype(np.uint8) * 255
            mask = cv2.resize(sharp, mask.shape[::-1], interpolation=cv2.INTER_NEAREST)
        size = mask.shape[1] * self.stretch * height / 30, 48 * height / 30

        def layer(shape: cv2.typing.MatLike, paint: Colour) -> Sprite:
            return solid(rgb(resized(shape, *size)) / 255, paint)

        down = np.linspace(-0.3, 1.3, max(1, round(size[1]))).clip(0, 1)[:, None, None]
        sprite = layer(mask, mix(colour, shade(colour, self.fade), down))
        if self.outline is not None and np.abs(self.outline - colour).max() >= 100:
            wide = cv2.dilate(mask, cv2.getStructuringElement(cv2.MORPH_ELLIPSE, (self.rim,) * 2))
            cast = np.roll(wide, (self.shadow, self.shadow * self.aside), (0, 1))
            sprite = over(sprite, layer(cast, self.outline))
        if self.glow:
            halo = cv2.GaussianBlur(mask, (0, 0), self.glow)
            sprite = over(sprite, layer(halo, BLACK if self.glows_dark else colour))
        return sprite


def words(chance: Chance, count: int = 1) -> str:
    letters = string.ascii_lowercase + "aeiou" * 3
    text = " ".join("".join(chance.choices(letters, k=chance.randint(2, 8))) for _ in range(count))
    return chance.choice((text.upper(), text.title(), text.capitalize()))
