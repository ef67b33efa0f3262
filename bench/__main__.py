"""Run every benchmark of docs/benchmarks.md, or only the speed ratios."""

import argparse
import subprocess
import sys
from pathlib import Path

from bench.report import chosen_parts
from gridsight.games import GAMES

LEVELS = Path(__file__).parents[2] / "shared" / "data" / "levels" / "chalice"
REAL_LEVELS = ["--levels", str(LEVELS)] if LEVELS.is_dir() else []
RUNS = {
    "speed": [
        *([game, "speed"] for game in GAMES),
        ["reading", "speed", "scaling"],
        ["commands"],
        ["page"],
    ],
    "strength": [
        ["blockblast", "strength"],
        ["collapse", "strength", *REAL_LEVELS, "--seconds", "0.05", "--seed", "2000"],
        ["collapse", "chances", "--seconds", "0.03"],
        ["columns", "strength"],
    ],
    "reading": [
        ["reading", "accuracy"],
        ["collapse", "reading", "--cases", "150", "--seed", "3000"],
        ["columns", "reading", "--seed", "2", "--pictures", "200"],
    ],
}


def main() -> None:
    parts, _ = chosen_parts(argparse.ArgumentParser(description=__doc__), list(RUNS))
    failed = False
    for module, *words in (run for part in parts for run in RUNS[part]):
        print(f"\n$ python -m bench.{module}", *words, flush=True)
        failed |= bool(subprocess.call([sys.executable, "-m", f"bench.{module}", *words]))
    sys.exit(failed)


if __name__ == "__main__":
    main()
