"""The commands as a whole: start-up, choosing the game from a picture, and batches."""

import argparse
import os
import shutil
import statistics
import subprocess
import sys
import tempfile
from collections.abc import Sequence
from functools import partial
from itertools import cycle, islice
from pathlib import Path

import gridsight
from bench.report import SHARED, chosen_parts, peak_megabytes, show, timed
from gridsight.files import IMAGE_SUFFIXES
from gridsight.vision.loading import load

COMMAND = [sys.executable, "-m", "gridsight"]
BARE_IMPORT = [sys.executable, "-c", "import click, cv2, numba, numpy, PIL.Image, platformdirs"]
SCREENSHOTS = SHARED / "screenshots"


def screenshots(game: str) -> list[Path]:
    """The real ones where they are at hand, or else our samples."""
    real = [path for path in sorted(SCREENSHOTS.glob(f"{game}/*")) if path.suffix in IMAGE_SUFFIXES]
    return real or gridsight.sample_files(game)


def run(command: Sequence[str]) -> str:
    """With bytecode kept, as it is for anything installed."""
    usual = {key: value for key, value in os.environ.items() if key != "PYTHONDONTWRITEBYTECODE"}
    return subprocess.run(command, check=True, capture_output=True, text=True, env=usual).stdout


def startup(arguments: argparse.Namespace) -> None:
    solve = [*COMMAND, "solve", str(gridsight.sample_files("blockblast")[0])]
    commands = {"bare import": BARE_IMPORT, "solve shot.png": solve, "--help": [*COMMAND, "--help"]}
    run(solve)
    rounds = [[timed(partial(run, command)) for command in commands.values()] for _ in range(11)]
    times = [statistics.median(column) for column in zip(*rounds, strict=True)]
    for name, seconds in zip(commands, times, strict=True):
        show(f"start-up: {name}", f"{seconds * 1000:.0f} ms = {seconds / times[0]:.2f}×")


def choice(arguments: argparse.Namespace) -> None:
    totals = [0.0, 0.0]
    for game in gridsight.GAMES:
        named = chosen = 0.0
        files = [path for path in screenshots(game) if is_read(path, game)]
        for path in files:
            pixels = load(path.read_bytes()).pixels
            named += timed(partial(gridsight.read, pixels, game), 3)
            chosen += timed(partial(gridsight.read, pixels), 3)
        totals = [totals[0] + named, totals[1] + chosen]
        each = f"{1000 * chosen / len(files):.0f} ms against {1000 * named / len(files):.0f} ms"
        show(f"no game named, decoding excluded: {game}", f"{each} = {chosen / named:.2f}×")
    show("no game named, decoding excluded: all", f"{totals[1] / totals[0]:.2f}×")


def is_read(path: Path, game: str) -> bool:
    try:
        return bool(gridsight.read(path).state.game == gridsight.read(path, game).state.game)
    except gridsight.NoBoard:
        return False


def one_batch(images: int, jobs: int) -> tuple[float, float]:
    """Seconds, and the peak megabytes of its largest process."""
    with tempfile.TemporaryDirectory() as folder:
        for index, path in enumerate(islice(cycle(screenshots("blockblast")), images)):
            shutil.copy(path, Path(folder, f"{index}{path.suffix}"))
        batch = [*COMMAND, "batch", folder, "--out", f"{folder}/out", "--jobs", str(jobs)]
        peaks: list[float] = []
        seconds = timed(lambda: peaks.append(peak_megabytes(batch, check=False)))
        assert len(Path(folder, "out", "results.jsonl").read_bytes().splitlines()) == images
    return seconds, peaks[0]


def batch(arguments: argparse.Namespace) -> None:
    images = arguments.images
    (_, small), (two, large) = one_batch(images // 10, 2), one_batch(images, 2)
    one, _ = one_batch(images, 1)
    show(
        f"batch of {images:,}: two jobs against one", f"{two:.1f} s, {one:.1f} s = {one / two:.2f}×"
    )
    show("peak memory against a tenth of the images", f"{large:.0f} MB = {large / small:.2f}×")


PARTS = {part.__name__: part for part in (startup, choice, batch)}

if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--images", type=int, default=1000, help="the size of the batch")
    parts, flags = chosen_parts(parser, list(PARTS))
    for name in parts:
        PARTS[name](flags)
