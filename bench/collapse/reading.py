"""The reader on drawn screenshots, each after one kind of damage."""

import re
from collections import Counter
from random import Random

import numpy as np

from bench.report import share, show
from engine.errors import NoBoard
from gridsight.labels import mismatch
from samples.drawer.collapse import draw
from samples.drawer.damage import damaged
from vision.collapse import read
from vision.picture import Picture
from vision.reading import Hint

COUNT = re.compile(r"ch\d+")  # what an open chalice box has left, which is always flagged


def uncounted(board: list[list[str]]) -> list[list[str]]:
    return [[COUNT.sub("open", code) for code in row] for row in board]


def judged(seed: int) -> str:
    image, label = draw(seed)
    image, _, _ = damaged(Random(seed), image, tuple(label["box"]))
    try:
        reading = read(Picture(np.asarray(image)), Hint())
    except NoBoard:
        return "refused"
    seen = reading.to_json()
    if not mismatch(label, seen):
        return "right"
    if reading.sure:
        return "silent"
    close = uncounted(label["board"]) == uncounted(seen["board"])
    return "flagged, right but for a number of chalices" if close else "flagged"


def reading(seeds: range) -> None:
    for verdict, number in Counter(map(judged, seeds)).most_common():
        show(f"drawn screenshots: {verdict}", share(number, len(seeds)))
