"""Frames → each position once, when it has come to rest.

Few frames are read: those in which the board has changed and is still again. A reading that the
last position explains is taken at once. Any other is held until it has lasted a while, or until a
later one follows from it.
"""

import math
from collections import deque
from collections.abc import Iterator
from dataclasses import dataclass, field, replace
from functools import partial
from typing import Any

from gridsight.answers import read_as
from gridsight.engine.errors import BadFile, BadPosition, NoBoard
from gridsight.follow.games import succession_of
from gridsight.follow.motion import differs, thumbnail, watched_area
from gridsight.follow.succession import Seen
from gridsight.follow.tracker import Position, Tracker, comparable, succeed
from gridsight.vision.geometry import Box
from gridsight.vision.picture import Pixels
from gridsight.vision.reading import Reading

# All in seconds.
TICK = 0.125  # between the frames that a source gives
REST = 0.1  # without motion
IN_MOTION = 0.75  # between readings while the board moves
ANIMATED = 0.24  # the same, in a game whose board is never still
ELSEWHERE = 2.0  # the same, while only what is round the board changes
# How long a reading must last if it...
HOLD_MOVING = 0.2  # is the first, or is of a moving picture
HOLD_UNSURE = 0.35  # follows, but with doubts or with a score that may still be counting
HOLD_COVERED = 1.5  # follows, but with doubts where there were none: something is over the board
HOLD_GAP = 0.6  # does not follow; twice that with doubts
HOLD_MIDWAY = 3.0  # looks like a move under way
STONES = 4  # held readings that are kept


@dataclass(frozen=True)
class Frame:
    pixels: Pixels = field(repr=False)
    index: int
    seconds: float


@dataclass(frozen=True)
class Rest:
    """A position, and the frame in which it came to rest."""

    position: Position
    frame: int
    seconds: float


@dataclass(frozen=True, eq=False)
class Held:
    reading: Reading[Any]
    rest: Rest
    since: float  # when it was first read so
    until: float  # when to read it again
    midway: bool


class Watcher:
    def __init__(self, tracker: Tracker) -> None:
        self.tracker = tracker
        self.area: Box | None = None
        self.previous: Pixels | None = None  # the last frame's thumbnail
        self.moved = 0, 0.0  # the last frame in which the area changed, and its time
        self.read_thumbnail: Pixels | None = None  # of the area, when it was last read
        self.read_whole: Pixels | None = None
        self.read_at = self.calm_at = -math.inf  # calm: the area was as it was last read
        self.animated = False
        self.was_sure = False  # the reading of the last position
        self.held: Held | None = None
        self.stones: deque[Held] = deque(maxlen=STONES)  # held since the last position
        self.readings = 0
        self.found = False  # some frame has shown a position

    def see(self, frame: Frame) -> Iterator[Rest]:
        """The positions that this frame confirms: mostly none."""
        small = thumbnail(frame.pixels, self.area)
        if differs(small, self.previous):
            self.moved = frame.index, frame.seconds
        self.previous, still = small, frame.seconds - self.moved[1] >= REST
        if not self.worth_reading(frame, small, still):
            return
        yield from self.read(frame, still)
        self.read_at = self.calm_at = frame.seconds
        self.previous = self.read_thumbnail = thumbnail(frame.pixels, self.area)
        self.read_whole = thumbnail(frame.pixels)

    def finish(self) -> Iterator[Rest]:
        """At the end of a recording: the last position, though it had no time to prove itself."""
        held = self.held
        if held and not held.midway and (held.rest.position.played or not self.tracker.last):
            yield self.without_score(held)

    def worth_reading(self, frame: Frame, small: Pixels, still: bool) -> bool:
        now = frame.seconds
        if differs(small, self.read_thumbnail):
            waited = now - self.calm_at
            return still or waited >= (ANIMATED if self.animated or self.due(now) else IN_MOTION)
        self.calm_at = now
        if self.due(now):
            return True
        return now - self.read_at >= ELSEWHERE and differs(thumbnail(frame.pixels), self.read_whole)

    def due(self, now: float) -> bool:
        return self.held is not None and now >= self.held.until

    def read(self, frame: Frame, still: bool) -> Iterator[Rest]:
        tracker = self.tracker
        self.readings += 1
        held, self.held, self.animated = self.held, None, False
        try:
            reading = tracker.sighted(partial(read_as, frame.pixels))
            position = tracker.weigh(reading)
        except (NoBoard, BadFile):
            return
        except BadPosition:  # the options do not fit it: once they have fitted, it is a misreading
            if self.found:
                return
            raise
        if position.link != "same" and (stone := self.stepping_stone(reading, position)):
            yield self.without_score(stone)
            position, held = tracker.weigh(reading), None
        if not position.is_news(tracker.last):
            self.accept(position, still)
            return
        rest = Rest(position, *(self.moved if still else (frame.index, frame.seconds)))
        since = now = frame.seconds
        if held and held.rest.position.identity == position.identity:
            if (held.reading.score, held.reading.sure) == (reading.score, reading.sure):
                rest, since = replace(held.rest, position=position), held.since
            if held in self.stones:
                self.stones.remove(held)
        midway = self.is_midway(position)
        until = since + self.patience(position, reading.sure, still, midway)
        if now >= until:
            self.accept(position, still)
            self.was_sure = reading.sure
            yield rest
            return
        if not midway and now < since + HOLD_MIDWAY:  # the score may move, and the board not
            until = min(until, now + HOLD_UNSURE)
        self.held = Held(reading, rest, since, until, midway)
        if not midway:
            self.stones.append(self.held)
        if not tracker.last:
            self.area = watched_area(reading, None)

    def accept(self, position: Position, still: bool) -> None:
        self.tracker.accept(position)
        self.area, self.animated = watched_area(position.reading, self.area), not still
        self.stones.clear()
        self.found = True

    def without_score(self, held: Held) -> Rest:
        """Accept a held reading. Its score did not last, so it may have been counting."""
        position = held.rest.position
        if not position.tallies:
            position = self.tracker.weigh(replace(held.reading, score=None))
        self.accept(position, True)
        return replace(held.rest, position=position)

    def stepping_stone(self, reading: Reading[Any], direct: Position) -> Held | None:
        """A held reading that was a true position after all, since this one follows from it."""
        for stone in reversed(self.stones):
            position = stone.rest.position
            needed = position.link == "follows" or not direct.connected
            if needed and succeed(position, reading, {}).link == "follows":
                return stone
        return None

    def is_midway(self, position: Position) -> bool:
        reading, last = position.reading, self.tracker.last
        before = last.state if last and comparable(last.state, reading.state) else None
        seen = Seen(reading.state, frozenset(reading.doubtful), reading.score)
        succession = succession_of(reading.state.game)
        return succession.midway(None if position.connected else before, seen)

    def patience(self, position: Position, sure: bool, still: bool, midway: bool) -> float:
        """For how long this reading must last to be taken. `sure` is the reader's own word."""
        reading, last = position.reading, self.tracker.last
        scores = [turn.score for turn in last.runs[-1] if turn.score is not None] if last else []
        unpaid = bool(scores) and reading.score == scores[-1]
        if unpaid and len(set(scores)) > 1 and position.link != "same":
            return math.inf  # in this game every move pays, so a piece is only held over the board
        if midway or (unpaid and len(scores) == 1):
            moved = not last or (reading.sure and reading.state.board != last.state.board)
            return HOLD_MIDWAY if moved else math.inf
        if not position.connected:
            return (HOLD_GAP if last else HOLD_MOVING) * (1 if reading.sure else 2)
        if not sure and self.was_sure and not position.tallies:
            return HOLD_COVERED
        counting = not position.tallies and not unpaid and bool(scores or reading.score)
        if counting or not sure:
            return HOLD_UNSURE
        return 0 if still else HOLD_MOVING
