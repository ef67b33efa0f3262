"""Simon Tatham's puzzles as they draw themselves: real grids that are no game of ours."""

import subprocess
import tempfile
from pathlib import Path

from PIL import Image

from bench.reading.outcomes import Labelled

FOLDER = Path("/usr/games")  # where Debian's sgt-puzzles lie
LIKE_OURS = "sgt-samegame", "sgt-flood"  # a new game of Flood is a legal SameGame board


def programs() -> list[Path]:
    return [path for path in sorted(FOLDER.glob("sgt-*")) if path.name not in LIKE_OURS]


def new_game(seed: int) -> Labelled:
    """The seed picks the puzzle and its deal. The program needs a display."""
    if not (found := programs()):
        raise SystemExit("the puzzles are missing: install sgt-puzzles")
    program = found[seed % len(found)]
    preset = subprocess.check_output([program, "--list-presets"], text=True).split()[0]
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder) / "puzzle.png"
        command = program, "--screenshot", path, f"{preset}#{seed}"
        if subprocess.run(command, capture_output=True).returncode:
            raise SystemExit("the puzzle did not open: with no display, start with xvfb-run")
        return Image.open(path).convert("RGB"), {"game": None}
