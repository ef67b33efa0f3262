"""A folder into which screenshots are synced → each new one, once it is whole."""

import os
import time
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

from gridsight.engine.errors import BadFile
from gridsight.files import IMAGE_SUFFIXES, contents, is_own
from gridsight.vision.loading import load
from gridsight.vision.picture import Pixels

POLL = 0.1  # seconds
IDLE_SHARE = 0.05  # of a core: a folder of thousands of files is listed less often
RECENT = 600  # seconds: screenshots that were there so shortly before are of the game so far
PATIENCE = 5.0  # seconds for which a file may stay cut off before that is reported
Stamp = tuple[int, int]  # when a file was changed, in nanoseconds, and its size


@dataclass(frozen=True)
class Arrival:
    path: Path
    pixels: Pixels | BadFile


class Folder:
    def __init__(self, path: Path) -> None:
        self.path = path
        old = time.time_ns() - RECENT * 10**9
        self.done = {name: stamp for name, stamp in self.listing().items() if stamp[0] < old}
        self.waiting: dict[str, tuple[Stamp, float]] = {}  # each with when it was first seen so

    def listing(self) -> dict[str, Stamp]:
        """Programs that sync write under a hidden name or another suffix first."""
        try:
            entries = list(os.scandir(self.path))
        except OSError as error:
            raise BadFile(f"the folder cannot be listed ({error.strerror}): check it") from None
        found = {}
        for entry in entries:
            name = Path(entry.name)
            if (
                name.suffix.lower() in IMAGE_SUFFIXES
                and entry.name[0] not in ".~"
                and not is_own(name)
            ):
                with suppress(OSError):  # it has gone again
                    if entry.is_file():
                        found[entry.name] = entry.stat().st_mtime_ns, entry.stat().st_size
        return found

    def arrivals(self, listing: dict[str, Stamp], now: float) -> Iterator[Arrival]:
        """The new files that are as they were at the last look, the oldest first."""
        new = sorted((stamp[0], name) for name, stamp in listing.items() - self.done.items())
        earlier, self.waiting = self.waiting, {}
        for _, name in new:
            stamp, since = earlier.get(name, (None, now))
            if stamp != listing[name]:
                self.waiting[name] = listing[name], now
                continue
            try:
                pixels: Pixels | BadFile = load(contents(self.path / name)).pixels
            except BadFile as error:
                if now < since + PATIENCE:
                    self.waiting[name] = stamp, since
                    continue
                pixels = error
            self.done[name] = stamp
            yield Arrival(self.path / name, pixels)

    def __iter__(self) -> Iterator[Arrival]:
        while True:
            began = time.monotonic()
            listing = self.listing()
            pause = max(POLL, (time.monotonic() - began) / IDLE_SHARE)
            yield from self.arrivals(listing, began)
            time.sleep(POLL if self.waiting else pause)
