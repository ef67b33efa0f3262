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
    """The seed picks the puzzle and its deal."""
    if not (found := programs()):
        raise SystemExit("the puzzles are missing: install sgt-puzzles")
    program = found[seed % len(found)]
    preset = subprocess.check_output([program, "--list-presets"], text=True).split()[0]
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder) / "puzzle.png"
        command = program, "--screenshot", path, f"{preset}#{seed}"
        subprocess.run(command, check=True)
        return Image.open(path).convert("RGB"), {"game": None}
