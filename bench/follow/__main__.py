"""Following a game: accuracy on drawn recordings, the delay, the idle cost, a recording's speed."""

import argparse
import statistics
import time
from collections import Counter
from collections.abc import Iterator
from itertools import islice
from pathlib import Path
from tempfile import TemporaryDirectory

import av

import gridsight
from bench.follow.film import CODECS, Film, record
from bench.follow.outcomes import outcomes
from bench.report import chosen_parts, share, show
from gridsight.answers import Request
from gridsight.follow import screen
from gridsight.follow.advice import Advice, Adviser
from gridsight.follow.recording import Recording
from gridsight.follow.review import Review
from gridsight.follow.sources import from_frames
from gridsight.follow.tracker import Tracker
from gridsight.follow.watcher import TICK, Frame, Watcher

SUFFIXES = {"libx264": ".mp4", "libx265": ".mov", "libvpx-vp9": ".webm"}


def followed(path: Path) -> Iterator[Advice]:
    return from_frames(path.name, Recording(path).frames(), Adviser(Tracker(Request())))


def accuracy(folder: Path, given: argparse.Namespace) -> None:
    """Every other film begins in mid-game, at a combo that only the score can tell."""
    total = Counter[str]()
    for seed in range(given.seed, given.seed + given.games):
        film, codec = Film(seed, given.moves, 432, combo=seed % 2 * 12), list(CODECS)[seed % 3]
        path = record(film, folder / f"game{SUFFIXES[codec]}", codec)
        total += outcomes(film.truth, [advice.to_json() for advice in followed(path)])
    show(
        "positions that come out once, and right", share(total.pop("once"), total.pop("positions"))
    )
    for fault in ("wrong in silence", "wrong and flagged", "wrong combo", "unknown combo"):
        show(fault, total[fault])


def delay(folder: Path, given: argparse.Namespace) -> None:
    """From the first frame at rest to the hint: the film's time, plus the work's."""
    film, adviser = (
        Film(given.seed, given.moves, 720, rate=round(3 / TICK)),
        Adviser(Tracker(Request())),
    )
    watcher, rests, delays = Watcher(adviser.tracker), dict[int, float](), []
    for index, pixels in enumerate(film.frames()):
        rests.setdefault(len(film.truth), index / film.rate)
        if index % 3 == 0:
            began = time.perf_counter()
            for rest in watcher.see(Frame(pixels, index, index / film.rate)):
                adviser.answer("", rest.position)
                waited = index / film.rate - rests[len(film.truth)]
                delays.append(waited + time.perf_counter() - began)
    figures = statistics.median(delays), statistics.quantiles(delays, n=20)[-1], max(delays)
    show(
        "from rest to hint: median, 95th percentile, most",
        "{:.2f}, {:.2f}, {:.2f} s".format(*figures),
    )


def idle(folder: Path, given: argparse.Namespace) -> None:
    """Of the screen that there is, which should be still. Under Xvfb: `xvfb-run python -m ...`."""
    watcher, frames = Watcher(Tracker(Request())), screen.frames()
    try:
        for count in (8, 80):  # the first ticks read the screen
            began, used = time.perf_counter(), time.process_time()
            for frame in islice(frames, count):
                list(watcher.see(frame))
    except gridsight.GridsightError as error:
        return show("a still screen", error)
    load = (time.process_time() - used) / (time.perf_counter() - began)
    return show("a still screen of {1}×{0}".format(*frame.pixels.shape), f"{load:.1%} of a core")


def looped(clip: Path, path: Path, seconds: float) -> Path:
    """The clip again and again, with no new encoding."""
    with av.open(str(path), "w") as target:
        with av.open(str(clip)) as source:
            stream = target.add_stream_from_template(source.streams.video[0])
            length = (source.duration or 0) / av.time_base + 0.1
        for start in (length * lap for lap in range(round(seconds / length))):
            with av.open(str(clip)) as source:
                for packet in source.demux(video=0):
                    if packet.dts is not None and packet.pts is not None:
                        shift = round(start / packet.time_base)
                        packet.pts, packet.dts = packet.pts + shift, packet.dts + shift
                        packet.stream = stream
                        target.mux(packet)
    return path


def speed(folder: Path, given: argparse.Namespace) -> None:
    clip = record(Film(given.seed, 20, 1080), folder / "clip.mp4")
    path = looped(clip, folder / "long.mp4", 60 * given.minutes)
    began, used = time.perf_counter(), time.process_time()
    review = Review(folder / "review", path.name)
    for advice in followed(path):
        review.add(advice)
    review.write_page()
    spent = f"{time.perf_counter() - began:.0f} s, {time.process_time() - used:.0f} s of CPU"
    what = f"{Recording(path).seconds / 60:.1f} min of 1080×1920 at 30 Hz"
    show(f"the review of {what}, {len(review.entries)} positions", spent)


PARTS = {"accuracy": accuracy, "delay": delay, "idle": idle, "speed": speed}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--games", type=int, default=6)
    parser.add_argument("--moves", type=int, default=50, help="the most in a game")
    parser.add_argument("--minutes", type=float, default=10)
    parser.add_argument("--seed", type=int, default=100)
    parts, given = chosen_parts(parser, list(PARTS))
    gridsight.solve(gridsight.read(gridsight.sample_files("blockblast")[0]).state)
    with TemporaryDirectory() as folder:
        for part in parts:
            PARTS[part](Path(folder), given)


if __name__ == "__main__":
    main()
