"""Reading Block Blast: `python -m bench.reading [speed] [scaling] [accuracy]`.

speed     reading against Pillow's decoding of the same phone-sized PNG files
scaling   time and memory at ten times the pixels
accuracy  on generated themes, photos and bad moments
"""

import argparse
import io
import statistics
import tracemalloc
from collections import Counter
from collections.abc import Callable
from functools import partial
from pathlib import Path

import cv2
import numpy as np
from PIL import Image

from bench.report import share, show, timed
from engine.errors import NoBoard
from engine.grid import Json
from samples.drawer import blockblast as drawer
from vision.blockblast import read
from vision.loading import load
from vision.picture import Picture, Pixels
from vision.reading import Hint

ROOT = Path(__file__).parent.parent
PARTS = ("speed", "scaling", "accuracy")
KINDS = {"screens": drawer.draw, "photos": drawer.draw_photo, "bad moments": drawer.draw_moment}


def read_pixels(pixels: Pixels) -> None:
    read(Picture(pixels), Hint())  # a new Picture, which remembers nothing


def decode(data: bytes) -> None:
    Image.open(io.BytesIO(data)).load()


def phone_sized(folder: Path) -> list[bytes]:
    files = []
    for path in sorted(folder.glob("*.png")):
        with Image.open(path) as image:
            if image.format == "PNG" and image.height > max(2000, 1.9 * image.width):
                files.append(path.read_bytes())
    if not files:
        raise SystemExit(f"{folder} holds no phone-sized PNG screenshot: give --screenshots")
    return files


def speed(files: list[bytes], repeats: int) -> None:
    decoding, reading = [], []
    for data in files:
        pixels = load(data).pixels
        decoding.append(timed(partial(decode, data), repeats))
        reading.append(timed(partial(read_pixels, pixels), repeats))
    ratios = [ours / theirs for ours, theirs in zip(reading, decoding, strict=True)]
    show(
        f"Pillow's decoding, mean of {len(files)} files",
        f"{statistics.fmean(decoding) * 1e3:.1f} ms",
    )
    show("reading, decoding excluded", f"{statistics.fmean(reading) * 1e3:.1f} ms")
    show("reading ÷ decoding, all files (target: at most 1)", f"{sum(reading) / sum(decoding):.2f}")
    show("  by file: median, worst", f"{statistics.median(ratios):.2f}, {max(ratios):.2f}")


def peak_bytes(pixels: Pixels) -> int:
    """The most that a reading holds in arrays, the picture itself included."""
    tracemalloc.start()
    read_pixels(pixels)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    return peak + pixels.nbytes


def scaling(files: list[bytes], repeats: int) -> None:
    costs = np.zeros((2, 2))
    for data in files[::6]:
        small = load(data).pixels
        large = np.asarray(cv2.resize(small, None, fx=10**0.5, fy=10**0.5), np.uint8)
        costs += [(timed(partial(read_pixels, p), repeats), peak_bytes(p)) for p in (small, large)]
    time, memory = costs[1] / costs[0]
    show("time at ten times the pixels (target: at most 10)", f"{time:.1f}×")
    show("memory at ten times the pixels (target: at most 10)", f"{memory:.1f}×")


def outcome(image: Image.Image, label: Json) -> str:
    """Right, a false alarm (right but unsure), flagged (wrong but unsure), refused or silent."""
    try:
        reading = read(load(image), Hint())
    except NoBoard:
        return "refused"
    answer = reading.to_json()
    if all(answer[key] == label[key] for key in ("board", "pieces")):
        return "right" if reading.sure else "false alarm"
    return "silent" if reading.sure else "flagged"


def outcomes(draw: Callable[[int], tuple[Image.Image, Json]], seeds: range) -> Counter[str]:
    return Counter(outcome(*draw(seed)) for seed in seeds)


def accuracy(count: int, first: int) -> None:
    for kind, draw in KINDS.items():
        seeds = range(first, first + (count if draw is drawer.draw else max(1, count // 4)))
        counts = outcomes(draw, seeds)
        show(f"generated {kind}: right", share(counts["right"] + counts["false alarm"], len(seeds)))
        show("  wrong in silence", share(counts["silent"], len(seeds)))
        rest = counts["flagged"], counts["refused"], counts["false alarm"]
        show("  flagged, refused, false alarms", ", ".join(map(str, rest)))


def main() -> None:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("parts", nargs="*", metavar="PART", help="all three unless given")
    parser.add_argument(
        "--screenshots", type=Path, default=ROOT.parent / "shared/screenshots/blockblast"
    )
    parser.add_argument("--repeats", type=int, default=5, help="timings of each file")
    parser.add_argument("--pictures", type=int, default=600, help="generated screens")
    parser.add_argument("--seed", type=int, default=200_000, help="the first picture's")
    args = parser.parse_args()
    if unknown := set(args.parts) - set(PARTS):
        parser.error(f"there is no part {unknown.pop()}: choose from {', '.join(PARTS)}")
    cv2.setNumThreads(1)  # as Pillow decodes on one
    for part in args.parts or PARTS:
        if part == "accuracy":
            accuracy(args.pictures, args.seed)
        else:
            (speed if part == "speed" else scaling)(phone_sized(args.screenshots), args.repeats)


if __name__ == "__main__":
    main()
