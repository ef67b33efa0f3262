"""The screenshots that we drew ourselves, which ship with the package."""

from pathlib import Path

HERE = Path(__file__).parent
FOLDER = HERE / "samples" if (HERE / "samples").is_dir() else HERE.parent / "samples"


def sample_files(game: str | None = None) -> list[Path]:
    """Each is named `<game>-<name>.png`, and has its label beside it."""
    return sorted(FOLDER.glob(f"{game or '*'}-*.png"))
