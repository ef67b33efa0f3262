"""`python -m samples.drawer [GAME...]` draws the shipped samples again, with their labels."""

import argparse
import importlib
import io
import json
from pathlib import Path

from PIL import Image

from gridsight.engine.limits import BOARDS

LARGEST = 100_000  # bytes: the samples ship in the wheel
FOLDER = Path(__file__).parent.parent


def small_png(image: Image.Image) -> bytes:
    """In full colour if that is small enough, or else with a palette."""
    file = io.BytesIO()
    image.save(file, "PNG", optimize=True)
    if file.tell() >= LARGEST:
        file = io.BytesIO()
        fewer = image.convert("RGB").quantize(256, Image.Quantize.MAXCOVERAGE, kmeans=2)
        fewer.save(file, "PNG", optimize=True)
    return file.getvalue()


def write_samples(game: str, folder: Path) -> None:
    for name, image, label in importlib.import_module(f"samples.drawer.{game}").samples():
        path = folder / f"{game}-{name}.png"
        size = path.write_bytes(small_png(image))
        label = {**label, "source": "drawn by samples/drawer"}
        path.with_suffix(".json").write_bytes(json.dumps(label).encode() + b"\n")
        print(f"{path.name}: {size / 1000:.0f} kB")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("games", nargs="*", metavar="GAME", help=f"of {', '.join(BOARDS)}")
    parser.add_argument("--out", type=Path, default=FOLDER, help="the folder to write to")
    args = parser.parse_args()
    if unknown := set(args.games) - set(BOARDS):
        parser.error(f"there is no game {unknown.pop()}: choose from {', '.join(BOARDS)}")
    args.out.mkdir(parents=True, exist_ok=True)
    for game in args.games or BOARDS:
        write_samples(game, args.out)


if __name__ == "__main__":
    main()
