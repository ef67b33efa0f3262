"""A seeded set of tiles, as one program might draw them."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from random import Random

from PIL import Image, ImageEnhance
from PIL.ImageDraw import ImageDraw

from gridsight.art import collapse as art
from gridsight.art.brush import EMBLEMS, UNIT, block, emblem
from gridsight.engine.collapse import CUBES, TNT
from samples.drawer.scene import RGB, WHITE, hsv, shaded

HUES = {"r": (-8, 8), "y": (46, 56), "g": (95, 140), "b": (198, 222)}  # degrees
FULL = (0, 0, UNIT - 1, UNIT - 1)
BODIES: dict[str, Callable[[ImageDraw, RGB], None]] = {
    "bevelled": block,
    "outlined": lambda pen, c: pen.rounded_rectangle(FULL, 44, c, shaded(c, -0.45), 10),
    "glossy": lambda pen, c: pen.rounded_rectangle(FULL, 30, c, shaded(c, 0.3), 16),
    "flat": lambda pen, c: pen.rounded_rectangle((6, 6, UNIT - 7, UNIT - 7), 8, c),
    "gem": lambda pen, c: pen.regular_polygon((120, 120, 126), 8, 0, c, shaded(c, -0.3), 10),
}


@dataclass(frozen=True)
class Sprites:
    """With the defaults, Gridsight's own art."""

    colours: dict[str, RGB] | None = None
    emblems: tuple[str, ...] = ()  # one for each colour, or none
    body: str = "bevelled"
    hints: str = "embossed"  # or "white", or "none"
    special_size: float = 1.0  # as a share of a cube's
    turn: int = 0  # of the obstacles' and specials' hues, in 256ths
    brightness: float = 1.0
    saturation: float = 1.0

    @classmethod
    def random(cls, rng: Random) -> "Sprites":
        def colour(code: str) -> RGB:
            value = rng.uniform(0.88, 1) if code == "y" else rng.uniform(0.65, 0.98)
            return hsv(rng.uniform(*HUES[code]) / 360, rng.uniform(0.65, 1), value)

        return cls(
            colours={code: colour(code) for code in CUBES},
            emblems=tuple(rng.sample(EMBLEMS, 4)) if rng.random() < 0.85 else (),
            body=rng.choice(("bevelled", "outlined", *BODIES)),
            hints=rng.choice(("embossed", "embossed", "white", "none")),
            special_size=rng.uniform(0.8, 1.05),
            turn=rng.randint(-3, 3),
            brightness=rng.uniform(0.85, 1.15),
            saturation=rng.uniform(0.85, 1.25),
        )

    def cube(self, pen: ImageDraw, code: str, hint: str) -> None:
        if self.colours is None:
            art.cube(pen, code, hint)
            return
        colour = self.colours[code]
        BODIES[self.body](pen, colour)
        if hint and self.hints != "none":
            ink = WHITE if self.hints == "white" else shaded(colour, -0.35)
            emblem(pen, "star" if hint == TNT else "x", ink, 60)
        elif self.emblems:
            emblem(pen, self.emblems[list(CUBES).index(code)], shaded(colour, -0.2), 56)

    def sprite(self, face: str) -> Image.Image:
        """A tile on a clear ground, UNIT pixels square; a chalice box whole."""
        code, _, detail = face.partition("-")
        image = Image.new("RGBA", (UNIT, UNIT))
        paint = partial(self.cube, code=code, hint=detail) if code in CUBES else art.PAINTERS[code]
        if paint:
            paint(ImageDraw(image))
        return image if code in CUBES else self.retouched(image)

    def retouched(self, image: Image.Image) -> Image.Image:
        hue, *others = image.convert("RGB").convert("HSV").split()
        hue = hue.point([(value + self.turn) % 256 for value in range(256)])
        tinted = Image.merge("HSV", (hue, *others)).convert("RGB")
        tinted = ImageEnhance.Color(tinted).enhance(self.saturation)
        tinted = ImageEnhance.Brightness(tinted).enhance(self.brightness)
        tinted.putalpha(image.getchannel("A"))
        return tinted
