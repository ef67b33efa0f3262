"""What a batch works on."""

import os
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from pathlib import Path

from gridsight.files import IMAGE_SUFFIXES, is_own


@dataclass(frozen=True)
class Item:
    file: str  # as the user knows it
    identity: str  # the same only for the same input
    data: bytes | None = field(default=None, repr=False)  # None: it is on disk


def uploaded(files: Iterable[tuple[str, bytes]]) -> list[Item]:
    """Inputs that are in memory, each with its name."""
    return [Item(name, f"{index}/{name}", data) for index, (name, data) in enumerate(files)]


def find_items(paths: Iterable[str]) -> list[Item]:
    """Each file once, and the images in each folder and below it. Never our own pictures."""
    found: dict[str, Item] = {}
    for path in paths:
        for file in images_under(path) if os.path.isdir(path) else [path]:  # noqa: PTH112
            real = os.path.realpath(file)
            if not is_own(Path(real)):
                found.setdefault(real, Item(file, real))
    return list(found.values())


def images_under(top: str) -> Iterator[str]:
    unreadable: list[OSError] = []
    for folder, folders, names in os.walk(top, onerror=unreadable.append):
        folders[:] = sorted(name for name in folders if not name.startswith("."))
        files = (Path(folder, name) for name in sorted(names) if not name.startswith("."))
        yield from (str(file) for file in files if is_image(file))
    yield from (error.filename for error in unreadable)  # so that each gets its line of failure


def is_image(file: Path) -> bool:
    """By its name or, since apps drop and mangle extensions, by its first bytes."""
    from gridsight.vision.loading import looks_like_image

    try:
        if file.exists() and not file.is_file():
            return False
        if file.suffix.lower() in IMAGE_SUFFIXES:
            return True
        with file.open("rb") as stream:
            return looks_like_image(stream.read(64))
    except OSError:
        return False
