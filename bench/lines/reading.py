"""The reader on generated screenshots."""

from collections import Counter
from random import Random

import numpy as np

from bench.report import share, show
from engine.errors import NoBoard
from gridsight.labels import mismatch
from samples.drawer.damage import damaged
from samples.drawer.lines import draw
from vision.lines import read
from vision.picture import Picture
from vision.reading import Hint


def outcome(seed: int) -> str:
    image, label = draw(seed)
    pixels = np.asarray(damaged(Random(seed), image, label["box"])[0])
    try:
        reading = read(Picture(pixels), Hint())
    except NoBoard:
        return "refused"
    invented = reading.state.next and "next" not in label
    if invented or mismatch(label, reading.to_json()):
        return "wrong and silent" if reading.sure else "wrong and flagged"
    return "right" if reading.sure else "right, with a false alarm"


def accuracy(seeds: range) -> None:
    for name, count in sorted(Counter(map(outcome, seeds)).items()):
        show(f"generated screenshots: {name}", share(count, len(seeds)))
