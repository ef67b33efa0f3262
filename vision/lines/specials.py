"""The three special balls as our own page draws them, told by the colours round their ring."""

import numpy as np

from engine.lines import DYNAMITE, GRADIENT
from vision.cells import Floats
from vision.lines.things import SIDE, Things, quantiles

DOUBLE = "="  # until it is given its digit
SECTORS = 12
ANGLES = (np.arange(SECTORS) + 0.5) * 2 * np.pi / SECTORS  # clockwise from the top
RING = 0.68  # radii: outside the emblem, inside the rim


def rings(things: Things) -> Floats:
    """The Lab colours round each ball, the right half first."""
    reach = RING * things.radii[:, None]
    x, y = things.centres.T[..., None] + [reach * np.sin(ANGLES), -reach * np.cos(ANGLES)]
    rows, columns = (((at + 0.5) * SIDE).astype(int).clip(0, SIDE - 1) for at in (y, x))
    return things.colours[np.arange(len(things))[:, None], rows, columns]


def kind(ring: Floats, centre: Floats) -> str:
    hues = ring[:, 1] + 1j * ring[:, 2]
    chroma = np.abs(hues)
    if np.sort(ring[:, 0])[-4] < 16 and np.median(chroma) < 15 and centre[2] > 30:
        return DYNAMITE
    turns = np.angle(np.roll(hues, -1) * hues.conj())
    if np.median(chroma) > 20 and turns.sum() > 6 and np.sort(turns)[-3] > 0.5:
        return GRADIENT  # its hue goes once round the wheel
    halves = ring[1:5], ring[7:11]
    right, left = (np.median(half, axis=0) for half in halves)
    uneven = max(np.sort(np.linalg.norm(h - np.median(h, axis=0), axis=1))[2] for h in halves)
    gap = float(np.linalg.norm(right[1:] - left[1:]))
    across = np.linalg.norm(ring[[0, 5]] - ring[[11, 6]], axis=1).min()  # the seam is sharp
    return DOUBLE if gap > max(18, 4 * uneven) and across > 0.6 * gap else ""


def kinds(things: Things) -> list[str]:
    """Each thing's special kind; "" for a plain ball."""
    ring = rings(things)
    spread = np.ptp(ring[..., 1:], axis=1).max(axis=1, initial=0)
    odd = (things.roundness > 0.9) & ((spread > 15) | (np.median(ring[..., 0], axis=1) < 16))
    found = [""] * len(things)
    for i in np.flatnonzero(odd):
        found[i] = kind(ring[i], np.median(things.colours[i][things.reach[i] <= 0.3], axis=0))
    return found


def halves(things: Things) -> Floats:
    """The looks of each thing's left and right half, as things × 2 × look."""
    x = things.places[0]
    sides = [quantiles(things.colours, things.cores & side) for side in (x < -0.12, x > 0.12)]
    return np.stack(sides, axis=1)
