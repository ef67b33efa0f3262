"""Reading the score, or the moves left. A number that is not certain is left out."""

import itertools
from collections import Counter
from dataclasses import dataclass
from statistics import fmean

import numpy as np

from gridsight.vision import layers, networks
from gridsight.vision.classes import DIGITS, ROLES
from gridsight.vision.crops import (
    DIGIT_HEIGHT,
    NUMBER_SIZE,
    Floats,
    Matrix,
    crop,
    mapped,
    number_matrix,
    planes,
    scaling,
    steps,
)
from gridsight.vision.edges import STRAIGHT, sharp_steps
from gridsight.vision.locate import NUMBER, Spot, View
from gridsight.vision.picture import Picture
from gridsight.vision.sampling import FAINT

CERTAIN = 0.9  # the least chance of the number that is read in a crop
# Each crop's scale, and its shift down, in digits. If the first two disagree, more are tried.
LOOKS = ((1.1, 0.05), (0.92, -0.05)), ((0.72, 0), (1.38, 0), (1, -0.3), (1, 0.3))
GLIMPSE = 0.1  # the least chance of a number near a spot that is read
CENTRED = 0.45  # digit heights by which the first crop may miss the number, and still have a vote
BLANK = 0.9999  # the chance from which a column surely has no digit
MAJORITY = 0.75  # of the crops in which anything is read
ROLE = 0.7  # the least chance that it is the number wanted; at 0.55, a level passed for the moves
# A number's weight is that chance, squared, times the finder's; less if it cannot be read.
WANTED, CLOSE = 0.15, 0.3  # the least weight, and the share of it from which another is a rival
ILLEGIBLE = 0.15
LINE = 2  # digit heights to the next line of text: the finder blurs small ones together
SMALLEST = 5  # pixels of a digit's height
# In digit heights: how far from the outer digit a cut is sought, how far up or down it must run,
# and the widest gap between two digits.
REACH, LONG, GAP = 1.1, 3, 0.2


@dataclass(frozen=True)
class Number:
    value: int | None  # None unless it is certain
    shown: float  # the chance that the picture shows it, legibly or not


def chance_of(chances: Floats, labels: list[int]) -> float:
    """The forward algorithm of CTC: the chance of a text, however its digits are spaced."""
    path = np.array([0, *itertools.chain.from_iterable((label, 0) for label in labels)])
    skips = np.concatenate([[False, False], path[2:] != path[:-2]])[: len(path)]
    state = np.zeros(len(path) + 2)
    state[2] = 1
    for column in chances[:, path]:
        state[2:] = (state[2:] + state[1:-1] + state[:-2] * skips) * column
    return float(state[-2:].sum())


def decoded(logits: Floats) -> str:
    """Columns × (blank and digits) as text; empty if it is unclear."""
    chances = layers.softmax(logits)
    inked = chances[:, 0] < BLANK
    chances = chances[inked | np.append(True, inked[:-1])]  # a run of blanks says no more than one
    labels = [label for label, _ in itertools.groupby(chances.argmax(1).tolist()) if label]
    return "".join(DIGITS[n - 1] for n in labels) if chance_of(chances, labels) > CERTAIN else ""


@dataclass(frozen=True)
class Look:
    """What the digit network makes of one crop."""

    text: str  # of the number in its middle
    role: float  # the chance that this is the number wanted
    ends: tuple[Matrix, Matrix]  # to the picture, from digit heights outward of its outer digits
    glimpse: float  # the chance that the number wanted is in the crop, in the likeliest place
    aim: Matrix  # to the frame, from digit heights round that place

    @classmethod
    def at(cls, picture: Picture, frame: Matrix, game: str, scale: float, shift: float) -> "Look":
        matrix, wanted = number_matrix(0, shift, scale), ROLES.index(game)
        pixels = planes(crop(picture, frame @ matrix, *NUMBER_SIZE))[None]
        (columns,), (roles,), (aims,) = networks.digits(layers.trained("digits"), pixels)
        column = int(aims[:, wanted].argmax())
        down, size = aims[column, len(ROLES) :]
        middle, height = NUMBER_SIZE[1] / 2 + down * DIGIT_HEIGHT, DIGIT_HEIGHT * np.exp(size)
        role, glimpse = layers.sigmoid(np.array([roles[wanted], aims[column, wanted]])).tolist()
        text = decoded(columns) if scale * steps(frame, 0, 0)[1] > SMALLEST else ""
        inked = np.flatnonzero(columns.argmax(1)) if text else [column]
        left, right = (
            frame @ matrix @ scaling(2 * at + 1, middle, way * height, height)
            for at, way in ((inked[0], -1), (inked[-1], 1))
        )
        aim = matrix @ scaling(2 * column + 1, middle, height, height)
        return cls(text, role, (left, right), glimpse, aim)


def is_cut(picture: Picture, end: Matrix) -> bool:
    """Does the ink run up to a long straight edge, the picture's or a cover's?"""
    gap, reach, long = (round(n * DIGIT_HEIGHT) for n in (GAP, REACH, LONG))
    matrix = end @ scaling(-GAP, -LONG, 1 / DIGIT_HEIGHT, 1 / DIGIT_HEIGHT)
    strip = crop(picture, matrix, gap + reach, 2 * long).astype(np.float32)
    sharp = sharp_steps(strip.swapaxes(0, 1), FAINT).T
    top, foot = long - DIGIT_HEIGHT // 2, long + DIGIT_HEIGHT // 2
    edges = np.flatnonzero(np.maximum(sharp[:top].mean(0), sharp[foot:].mean(0)) > STRAIGHT)
    ink = np.ptp(strip[top:foot], axis=0).max(-1)
    return any(ink[x - gap : x + 1].max() > ink.max() / 2 for x in edges if x >= gap)


def frame_of(view: View, spot: Spot, plane: Matrix) -> Matrix:
    """To the picture, from digit heights round a spot's middle. It has the tilt of `plane`."""
    x, y = mapped(np.linalg.inv(plane) @ view.matrix, spot.x, spot.y)
    height = spot.height * steps(view.matrix, 0, 0)[1]
    return np.asarray(plane @ scaling(x, y, *(height / step for step in steps(plane, x, y))))


def number_near(picture: Picture, frame: Matrix, game: str) -> tuple[float, str]:
    """The chance that it is the number wanted, and its digits if two crops or more agree.

    The finder may point at a caption or an emblem, so the first crop aims the others.
    """
    first = Look.at(picture, frame, game, *LOOKS[0][0])
    if first.glimpse < GLIMPSE:
        return 0, ""
    looks = [first] * bool(np.abs(first.aim - np.eye(3)).max() < CENTRED)
    for crops in LOOKS[0][len(looks) :], LOOKS[1]:
        looks += [Look.at(picture, frame @ first.aim, game, *one) for one in crops]
        votes = Counter(look.text for look in looks if look.text)
        for text, count in votes.most_common(1):
            if count >= max(2, MAJORITY * votes.total()):
                agreed = [look for look in looks if look.text == text]
                whole = not any(is_cut(picture, end) for end in agreed[0].ends)
                return fmean(look.role for look in agreed), text if whole else ""
        if max(look.role for look in looks) < ROLE / 2:
            break
    return fmean(look.role for look in looks), ""


def wanted_number(view: View, plane: Matrix, game: str) -> Number:
    """`plane` is the board's matrix, whose tilt the number shares."""
    found: list[tuple[float, float, str]] = []  # weight, role and text

    def read(spot: Spot, down: float = 0) -> None:
        if spot.strength > CLOSE * max([WANTED, *(weight for weight, _, _ in found)]):
            frame = frame_of(view, spot, plane) @ scaling(0, down, 1, 1)
            role, text = number_near(view.picture, frame, game)
            found.append((role**2 * spot.strength * (1 if text else ILLEGIBLE), role, text))

    for spot in (spots := view.peaks(NUMBER, 4)):
        read(spot)
    if spots and all(role < ROLE for _, role, _ in found):
        read(spots[0], -LINE)
        read(spots[0], LINE)
    best, role, text = max(found, default=(0, 0, ""))
    rival = max((weight for weight, _, other in found if other != text), default=0)
    certain = text and role > ROLE and best > WANTED and rival < CLOSE * best
    return Number(int(text) if certain else None, max((one[1] for one in found), default=0))
