"""How well each cell matches each item, from 0 to 1, by its colours and where they lie."""

import numpy as np

from gridsight.engine.collapse import ACROSS, CUBES, DOWN, TNT
from gridsight.vision.cells import Floats
from gridsight.vision.collapse.paints import RADIUS, Paint, Sheet, Zone
from gridsight.vision.collapse.shapes import every, ramp

Matches = dict[str, Floats]  # a code → rows × columns

CUBE_PAINTS = {"r": Paint.RED, "g": Paint.GREEN, "b": Paint.BLUE, "y": Paint.YELLOW}
BLOCKS = (*CUBES, "bo", "s")  # of one colour, so that bare ground can pass for them
WARM = Paint.RED, Paint.ORANGE, Paint.YELLOW
GOLD = Paint.ORANGE, Paint.YELLOW
STRIPES = Paint.BLUE, Paint.PURPLE, Paint.GREY


def blocks(sheet: Sheet, uneven: Floats) -> Matches:
    """Cubes, boxes and stones are of one colour. An icon may take a cube's middle, and be white."""
    share, value = sheet.share, sheet.mean(Zone.RING).max(axis=-1)
    matches = {
        code: every(
            ramp(share(Zone.RING, paint), 0.3, 0.6),
            ramp(share(Zone.BODY, paint, Paint.GREY, Paint.DARK), 0.65, 0.85),
            ramp(share(Zone.RING, paint, Paint.GREY), 0.65, 0.85),
            ramp(value, 85, 115),
        )
        for code, paint in CUBE_PAINTS.items()
    }
    matches["bo"] = every(
        ramp(share(Zone.BODY, Paint.ORANGE), 0.6, 0.85),
        ramp(share(Zone.CORNERS, Paint.ORANGE), 0.4, 0.7),
        ramp(value, 245, 215),
        ramp(value, 70, 100),
        ramp(uneven, 44, 30),
    )
    matches["s"] = every(ramp(share(Zone.BODY, Paint.GREY), 0.65, 0.88), ramp(value, 65, 95))
    return matches


def under_icons(sheet: Sheet, outline: Floats) -> Matches:
    """A cube whose hint icon is a rocket or a TNT in full colour still shows round the icon."""
    return {
        code: every(
            ramp(sheet.share(Zone.CORNERS, paint), 0.8, 0.95),
            ramp(sheet.share(Zone.RING, paint), 0.3, 0.45),
            ramp(sheet.mean(Zone.CORNERS).max(axis=-1), 100, 130),
            ramp(outline, 0.4, 0.6),
        )
        for code, paint in CUBE_PAINTS.items()
    }


def vases(sheet: Sheet) -> Matches:
    """Purple with a pale band; a crack is a dark hole in the middle."""
    share = sheet.share
    vase = every(
        ramp(share(Zone.BODY, Paint.PURPLE), 0.1, 0.25),
        ramp(share(Zone.BODY, Paint.GREY), 0.02, 0.1),
        ramp(share(Zone.BODY, Paint.PURPLE, Paint.GREY, Paint.DARK), 0.7, 0.88),
    )
    darkest = np.sort(sheet.cells[:, :, RADIUS < 0.22].max(axis=-1))[..., 7]
    crack = ramp(darkest / (sheet.mean(Zone.RING).max(axis=-1) + 1), 0.7, 0.48)
    return {"v": every(vase, 1 - crack), "v1": every(vase, crack)}


def specials(sheet: Sheet, uneven: Floats) -> Matches:
    """A rocket is two golden cones on a striped body; TNT is a barrel in reds and golds."""
    share = sheet.share
    top, bottom, left, right = (
        share(end, *GOLD) for end in (Zone.TOP, Zone.BOTTOM, Zone.LEFT, Zone.RIGHT)
    )
    upright, level = every(top, bottom), every(left, right)
    lean = (
        (top + bottom - left - right) / 2
        + share(Zone.WAIST, *STRIPES)
        - share(Zone.SPINE, *STRIPES)
    )
    striped = ramp(share(Zone.HEART, *STRIPES), 0.15, 0.4)
    coloured = ramp(share(Zone.HEART, Paint.BLUE, Paint.PURPLE), 0.04, 0.18)
    return {
        DOWN: every(striped, coloured, ramp(upright, 0.15, 0.42), ramp(lean, -0.15, 0.25)),
        ACROSS: every(striped, coloured, ramp(level, 0.15, 0.42), ramp(-lean, -0.15, 0.25)),
        TNT: every(
            ramp(share(Zone.BODY, *WARM), 0.5, 0.68),
            ramp(share(Zone.HEART, *WARM, Paint.DARK), 0.65, 0.85),
            ramp(share(Zone.BODY, *GOLD), 0.12, 0.25),
            ramp(sheet.shares[:, Zone.BODY].max(axis=0), 0.92, 0.78),
            ramp(uneven, 17, 28),
        ),
    }


def bare(sheet: Sheet, uneven: Floats, outlined: Floats) -> Floats:
    """An empty cell is plain, and either dim or without an outline."""
    dim = ramp(sheet.mean(Zone.BODY).max(axis=-1), 105, 80)
    return every(ramp(uneven, 20, 8), np.maximum(1 - outlined, dim))
