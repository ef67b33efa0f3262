"""`python -m bench.reading [PART ...]`

speed    reading Block Blast against Pillow's decoding of the same phone-sized PNG files
busy     its time while other processes keep every core busy
scaling  its time and memory at ten times the pixels
memory   the peak of a process that reads those files
drawn    the reader on pictures from the painter that it was not trained on
clones   the reader on web clones of the games, drawn by Chromium
numbers  the reader on web clones whose scores and moves are in the --fonts
covered  the reader on real screenshots with an obstacle over a piece
dragged  the reader on real screenshots with a piece that is being dragged
selected the reader on real Color Lines screenshots with a ball that is lit, darkened or shrunk
pointed  the reader on real screenshots with a highlight, a touch's disc or a path's dots
mishaps  the reader on real screenshots that are blurred, tilted, cut or half covered
puzzles  the reader on Simon Tatham's other puzzles, which it should refuse
"""

import argparse
import json
from collections import Counter
from collections.abc import Callable, Mapping
from functools import partial
from pathlib import Path

import cv2

from bench.browser import chromium
from bench.reading import drags, mishaps, obstacles, pointers, puzzles, selections
from bench.reading.clones import lettered, require_emoji, shot
from bench.reading.clones.games import CLONES, WITH_NUMBERS
from bench.reading.drawn import KINDS
from bench.reading.outcomes import OUTCOMES, Labelled, outcomes
from bench.reading.speed import busy, memory, phone_sized, scaling, speed
from bench.report import SHARED, chosen_parts, show


def accuracy(
    source: str, kinds: Mapping[str, Callable[[int], Labelled]], args: argparse.Namespace
) -> None:
    for kind in [kind for kind in kinds if kind in (args.only or kinds)]:
        count = Counter[str]()
        for seed in range(args.seed, args.seed + args.pictures):
            image, label = kinds[kind](seed)
            count.update(outcomes(image, label))
            if args.save:
                args.save.mkdir(parents=True, exist_ok=True)
                image.save(args.save / f"{source}-{kind}-{seed}.png", compress_level=1)
                (args.save / f"{source}-{kind}-{seed}.json").write_text(json.dumps(label))
        figures = (f"{count[key]} {words}" for key, words in OUTCOMES.items() if count[key])
        show(f"{args.pictures} {source}, {kind}", "; ".join(figures))


def main() -> None:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("--screenshots", type=Path, default=SHARED / "screenshots" / "blockblast")
    parser.add_argument("--repeats", type=int, default=5, help="timings of each file")
    parser.add_argument("--pictures", type=int, default=100, help="of each kind")
    parser.add_argument("--seed", type=int, default=5_000, help="the first picture's")
    parser.add_argument("--only", nargs="+", choices=KINDS, help="kinds of picture")
    parser.add_argument("--save", type=Path, help="a folder for the pictures and their labels")
    parser.add_argument("--fonts", type=Path, nargs="+", help="font files, for the numbers")
    timings = "speed", "busy", "scaling", "memory"
    pictures = "drawn", "clones", "numbers", "puzzles"
    altered = "covered", "dragged", "selected", "pointed", "mishaps"
    parts, args = chosen_parts(parser, (*timings, *pictures, *altered))
    cv2.setNumThreads(1)  # as Pillow decodes on one
    for timing in (speed, busy, scaling):
        if timing.__name__ in parts:
            timing([path.read_bytes() for path in phone_sized(args.screenshots)], args.repeats)
    if "memory" in parts:
        memory(phone_sized(args.screenshots))
    if "drawn" in parts:
        accuracy("drawn", KINDS, args)
    if "covered" in parts:
        accuracy("covered", obstacles.kinds(args.screenshots), args)
    if "dragged" in parts:
        accuracy("drags", drags.kinds(args.screenshots), args)
    if "selected" in parts:
        accuracy("selected", selections.kinds(args.screenshots.parents[1]), args)
    if "pointed" in parts:
        accuracy("pointed", pointers.kinds(args.screenshots.parents[1]), args)
    if "mishaps" in parts:
        accuracy("mishaps", mishaps.kinds(args.screenshots.parent), args)
    if "clones" in parts:
        with chromium() as browser:
            require_emoji(browser)
            accuracy("clones", {game: partial(shot, browser, game) for game in CLONES}, args)
    if "numbers" in parts and not args.fonts:
        show("numbers", "not measured: name some font files with --fonts")
    elif "numbers" in parts:
        with chromium() as browser:
            kinds = {game: partial(lettered, browser, game, args.fonts) for game in WITH_NUMBERS}
            accuracy("numbers", kinds, args)
    if "puzzles" in parts:  # last, as it ends the run where they are not installed
        accuracy("puzzles", {"none": puzzles.new_game}, args)


if __name__ == "__main__":
    main()
