"""Frames, or a folder's screenshots → advice for each new position."""

import time
from collections.abc import Iterable, Iterator
from functools import partial

from gridsight.answers import read_as
from gridsight.engine.errors import BadFile, GridsightError, NoBoard
from gridsight.follow.advice import Advice, Adviser
from gridsight.follow.folder import Arrival
from gridsight.follow.watcher import Frame, Rest, Watcher


def from_frames(name: str, frames: Iterable[Frame], adviser: Adviser) -> Iterator[Advice]:
    watcher = Watcher(adviser.tracker)

    def rests() -> Iterator[Rest]:
        for frame in frames:
            yield from watcher.see(frame)
        yield from watcher.finish()

    for rest in rests():
        yield Advice(rest, adviser.answer(name, rest.position))
    if not adviser.tracker.last:
        raise NoBoard(
            "no game's board comes to rest in it: name the game and mark its grid (--game, --box)"
        )


def from_screenshots(
    arrivals: Iterable[Arrival], adviser: Adviser
) -> Iterator[Advice | tuple[str, GridsightError]]:
    """A screenshot that cannot be read gives its name and why."""
    tracker, began = adviser.tracker, time.monotonic()
    for index, arrival in enumerate(arrivals):
        last = tracker.last
        try:
            if isinstance(arrival.pixels, BadFile):
                raise arrival.pixels
            position = tracker.take(partial(read_as, arrival.pixels))
        except GridsightError as error:
            yield str(arrival.path), error
            continue
        if position.is_news(last):
            rest = Rest(position, index, time.monotonic() - began)
            yield Advice(rest, adviser.answer(str(arrival.path), position))
