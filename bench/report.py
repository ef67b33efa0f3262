"""Timing, confidence intervals and printing, for all benchmarks."""

import argparse
import math
import statistics
import subprocess
import sys
import time
from collections.abc import Callable, Sequence
from pathlib import Path

Z = 1.96  # intervals are 95 %
SHARED = Path(__file__).parents[2] / "shared"  # real screenshots and levels, which do not ship
# A fresh process stands between, as a child begins with the peak of the one that starts it.
PEAK_MEMORY = (
    "import resource, subprocess, sys;"
    "done = subprocess.run(sys.argv[1:], capture_output=True);"
    "print(resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss);"
    "sys.exit(done.returncode)"
)


def timed(work: Callable[[], object], repeats: int = 1) -> float:
    """The median of the seconds that `work` takes."""
    times = []
    for _ in range(repeats):
        began = time.perf_counter()
        work()
        times.append(time.perf_counter() - began)
    return statistics.median(times)


def mean(values: Sequence[float]) -> str:
    half = Z * statistics.stdev(values) / math.sqrt(len(values)) if len(values) > 1 else math.nan
    middle = statistics.fmean(values)
    digits = 0 if abs(middle) >= 100 else 2
    return f"{middle:,.{digits}f} ± {half:,.{digits}f}"


def share(hits: int, tries: int) -> str:
    """A percentage with its Wilson interval."""
    middle = (hits + Z**2 / 2) / (tries + Z**2)
    half = Z * math.sqrt(hits * (tries - hits) / tries + Z**2 / 4) / (tries + Z**2)
    return f"{hits}/{tries} = {hits / tries:.1%} ({middle - half:.1%} to {middle + half:.1%})"


def show(what: str, figure: object) -> None:
    print(f"{what:<58} {figure}", flush=True)


def chosen_parts(
    parser: argparse.ArgumentParser, parts: Sequence[str]
) -> tuple[list[str], argparse.Namespace]:
    """Parse the command line, whose plain words name some of `parts`; with none, all of them."""
    parser.add_argument("parts", nargs="*", metavar="PART", help=f"any of {', '.join(parts)}")
    arguments = parser.parse_args()
    if unknown := set(arguments.parts) - set(parts):
        parser.error(f"there is no part {unknown.pop()}: give any of {', '.join(parts)}")
    return arguments.parts or list(parts), arguments


def peak_megabytes(command: list[str], check: bool = True) -> float:
    """Of the command's largest process."""
    measured = [sys.executable, "-c", PEAK_MEMORY, *command]
    peak = int(subprocess.run(measured, capture_output=True, check=check).stdout)
    return peak / (2**20 if sys.platform == "darwin" else 2**10)
