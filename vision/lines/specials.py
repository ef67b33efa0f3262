"""The three special balls as our own page draws them, told by the colours round their ring."""

import numpy as np
from numpy.typing import NDArray

from gridsight.engine.lines import DYNAMITE, GRADIENT
from gridsight.vision.cells import Floats, median
from gridsight.vision.lines.things import SIDE, Flags, Things, quantiles

Hues = NDArray[np.complexfloating]  # Lab's a + ib

DOUBLE = "="  # until it is given its digit
SECTORS = 12
ANGLES = (np.arange(SECTORS) + 0.5) * 2 * np.pi / SECTORS  # clockwise from the top
RING = 0.68  # radii: outside the emblem, inside the rim


def rings(things: Things) -> Floats:
    """The Lab colours round each ball, the right half first."""
    reach = RING * things.radii[:, None]
    x, y = things.centres.T[..., None] + [reach * np.sin(ANGLES), -reach * np.cos(ANGLES)]
    rows, columns = (((at + 0.5) * SIDE).astype(int).clip(0, SIDE - 1) for at in (y, x))
    return np.asarray(things.colours[np.arange(len(things))[:, None], rows, columns])


def is_dynamite(things: Things, ring: Floats, hues: Hues) -> Flags:
    """A black bomb on a pale ball, with a spark at the top right."""
    dark = (things.colours[..., 0] < 22) & (things.reach < 0.3)
    black = dark.sum((1, 2)) > 0.5 * (things.reach < 0.3).sum((1, 2))
    pale = (median(ring[..., 0], 1) > 55) & (median(np.abs(hues), 1) < 32)
    spark = np.abs(hues[:, :3] - hues[:, 5:].mean(axis=1, keepdims=True)).max(axis=1) > 22
    return np.asarray(black & pale & spark)


def is_gradient(hues: Hues) -> Flags:
    """Its hue goes once round the wheel."""
    turns = np.sort(np.angle(np.roll(hues, -1, axis=1) * hues.conj()))
    return np.asarray((median(np.abs(hues), 1) > 20) & (turns.sum(1) > 6) & (turns[:, -3] > 0.5))


def is_double(ring: Floats) -> Flags:
    """Its halves have each one colour, and meet at a sharp, upright seam."""
    sides = np.stack([ring[:, 1:5], ring[:, 7:11]])
    usual = median(sides, axis=2)
    uneven = median(np.linalg.norm(sides - usual[:, :, None], axis=-1), axis=2).max(axis=0)
    gap = np.linalg.norm(usual[0, :, 1:] - usual[1, :, 1:], axis=-1)
    seam = np.linalg.norm(ring[:, [0, 5]] - ring[:, [11, 6]], axis=-1).min(axis=1)
    return np.asarray((gap > np.maximum(18, 4 * uneven)) & (seam > 0.6 * gap))


def kinds(things: Things) -> NDArray[np.str_]:
    """Each thing's special kind; "" for a plain ball."""
    ring = rings(things)
    hues = ring[..., 1] + 1j * ring[..., 2]
    tests = is_dynamite(things, ring, hues), is_gradient(hues), is_double(ring)
    round_ = things.roundness > 0.93
    return np.select([round_ & test for test in tests], [DYNAMITE, GRADIENT, DOUBLE], "")


def has_star(thing: Things) -> bool:
    """Our gradient ball has a white one. Another program's rainbow may have another rule."""
    light, a, b = median(thing.colours[thing.reach <= 0.2], axis=0)
    return bool(light > 68 and np.hypot(a, b) < 30)


def halves(things: Things) -> Floats:
    """The looks of each thing's left and right half, as things × 2 × look."""
    x = things.places[0]
    sides = [quantiles(things.colours, things.cores & side) for side in (x < -0.12, x > 0.12)]
    return np.stack(sides, axis=1)
