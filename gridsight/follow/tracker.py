"""The tracker: readings in order → positions that know what no single picture shows."""

from collections.abc import Callable, Collection, Hashable
from contextlib import suppress
from dataclasses import dataclass, replace
from itertools import islice
from math import dist
from typing import Any, Literal

from gridsight.answers import Request
from gridsight.engine.core import Plan, State
from gridsight.engine.errors import BadPosition, NoBoard
from gridsight.engine.grid import Cell, Json, size
from gridsight.follow.games import succession_of
from gridsight.follow.succession import Count, Seen, Succession, Turn
from gridsight.positions import with_options
from gridsight.vision.reading import Reading

# "same": no move was made. "follows": moves lead here. "gap": we missed some, or took one back.
Link = Literal["start", "same", "follows", "gap", "new game"]
Run = tuple[Turn[Any], ...]  # turns that follow from one another, the latest last
Read = Callable[[Request], Reading[Any]]  # one picture, read as the request says

RUN_LENGTH = 8
LOOK_BACK = 3  # positions from which a reading may follow: the last may have been a misreading
MOST_WAYS = 120  # with more, the picture hides too much to tell
MOST_HIDDEN = 0.5  # of a board's cells


@dataclass(frozen=True, eq=False)
class Position:
    reading: Reading[Any]  # with what is carried on, and without the doubts that the past settles
    link: Link
    runs: tuple[Run, ...]  # its own run last, after those of the positions before it
    tallies: bool = False  # the score is what the moves should have paid
    rewound: bool = False  # it follows from an earlier position than the last
    assumed: str = ""  # what its counters rest on, where no picture bears that out

    @property
    def state(self) -> State:
        state: State = self.reading.state
        return state

    @property
    def played(self) -> Plan[Any] | None:
        """The moves from the position before; None if they are not known."""
        return self.runs[-1][-1].played if self.link == "follows" else None

    @property
    def connected(self) -> bool:
        return self.link in ("same", "follows") or self.rewound

    @property
    def identity(self) -> Hashable:
        return succession_of(self.state.game).identity(self.state)

    def is_news(self, last: "Position | None") -> bool:
        """With no move made, it is if a doubt has turned out otherwise, or the pieces have come."""
        if not last or self.link != "same":
            return True
        lacking = not last.reading.sure or succession_of(last.state.game).chance_is_due(last.state)
        return lacking and self.reading.sure and self.identity != last.identity


class Tracker:
    """`request.options` that moves change, such as the combo, are of the next position only."""

    def __init__(self, request: Request) -> None:
        self.request = request
        self.settings: dict[str, Json] = {}  # by game: the options of earlier requests that last
        self.last: Position | None = None  # without its picture
        self.hint: Plan[Any] | None = None  # what the player was last advised

    def take(self, read: Read) -> Position:
        """The position in the next screenshot. Raises what `read` raises."""
        return self.accept(self.weigh(self.sighted(read)))

    def weigh(self, reading: Reading[Any]) -> Position:
        try:
            options = self.settings.get(reading.state.game, {}) | self.request.options
            return succeed(self.last, reading, options, self.hint)
        except BadPosition:  # a remembered choice may not fit this board
            return succeed(self.last, reading, self.request.options, self.hint)

    def accept(self, position: Position) -> Position:
        game, reading = position.state.game, position.reading
        transient = succession_of(game).transient
        lasting = {k: value for k, value in self.request.options.items() if k not in transient}
        self.settings[game] = self.settings.get(game, {}) | lasting
        self.request = replace(self.request, options=lasting)
        self.last = replace(position, reading=replace(reading, image=reading.image[:0].copy()))
        return position

    def correct(self, state: State, score: int | None, doubtful: Collection[Cell]) -> None:
        """Go on from a state that the player has edited. `doubtful` is what they left unchecked."""
        if self.last:
            reading = replace(
                self.last.reading, state=state, score=score, doubtful=tuple(doubtful), warnings=()
            )
            turn = Turn(state, score, frozenset(doubtful))
            self.last = Position(reading, "start", (*self.last.runs[1:], (turn,)))

    def sighted(self, read: Read) -> Reading[Any]:
        """Read a picture. Unless that goes on from the last, try the last one's game and grid.

        So a board stays in sight when it is too empty to be found, or could be another game's.
        """
        request = replace(self.request, options={})
        try:
            reading = read(request)
        except NoBoard:
            if reading_in_place := self.in_place(read, request):
                return reading_in_place
            raise
        if reading.other_games or not self.weigh(reading).connected:
            return self.in_place(read, request, reading) or reading
        return reading

    def in_place(
        self, read: Read, request: Request, found: Reading[Any] | None = None
    ) -> Reading[Any] | None:
        if not self.last:
            return None
        last, game = self.last.reading, self.last.state.game
        there = replace(request, game=game, box=last.box, size=last.lattice.size)
        if found and not found.other_games and same_grid(found, last):
            return None
        with suppress(NoBoard, BadPosition):
            reading = read(there)
            if self.weigh(reading).connected:
                return reading
        return None


def succeed(
    last: Position | None, reading: Reading[Any], options: Json, hint: Plan[Any] | None = None
) -> Position:
    """What `reading` is, coming after `last`."""
    runs = last.runs if last else ()
    for back, run in enumerate(reversed(runs)):
        if position := continuation(run, reading, options, None if back else hint):
            earlier = runs[: len(runs) - back - (position.link == "same")]
            position = replace(position, runs=(*earlier, *position.runs)[-LOOK_BACK:])
            return replace(position, link="gap", rewound=True) if back else position
    succession = succession_of(reading.state.game)
    link: Link = "new game" if runs and restarts(runs[-1], reading) else "gap" if runs else "start"
    known = succession.opening(Seen(reading.state, score=reading.score), link == "new game")
    state = with_options(completed(reading.state, known), options)
    turn = Turn(state, reading.score, frozenset(reading.doubtful), warned=bool(reading.warnings))
    return Position(replace(reading, state=state), link, (*runs, (turn,))[-LOOK_BACK:])


def same_grid(a: Reading[Any], b: Reading[Any]) -> bool:
    return comparable(a.state, b.state) and dist(a.box, b.box) < a.lattice.pitch / 8


def comparable(a: State, b: State) -> bool:
    return a.game == b.game and size(a.board) == size(b.board)


def restarts(run: Run, reading: Reading[Any]) -> bool:
    before = run[-1]
    if not comparable(before.state, reading.state):
        return True
    if before.score is not None and reading.score is not None:
        return reading.score < before.score
    return succession_of(before.state.game).restarts(before.state, reading.state)


def continuation(
    run: Run, reading: Reading[Any], options: Json, hint: Plan[Any] | None
) -> Position | None:
    """The position if it is the run's last, or follows from that."""
    before, succession = run[-1], succession_of(reading.state.game)
    loose, warned = before.doubtful.union(reading.doubtful), bool(reading.warnings)
    seen = Seen(reading.state, loose, reading.score, warned or before.warned)
    rows, columns = size(reading.state.board)
    if not comparable(before.state, seen.state) or len(seen.loose) > MOST_HIDDEN * rows * columns:
        return None
    same = succession.unchanged(before.state, seen)
    hint = hint if hint and hint.start == before.state else None
    search = () if same and not seen.loose else succession.ways(before.state, seen, hint)
    ways = list(islice(search, MOST_WAYS + 1))
    if not same and not 0 < len(ways) <= MOST_WAYS:
        return None
    if same:
        past, ends = run[:-1], [before.state, *(way.end for way in ways)]
        count = Count([], succession.agreed([before.state]))
        if past and before.ways and seen.score not in (None, before.score):  # it was still counting
            count = succession.count(past, list(before.ways), seen)
        turn = replace(before, score=before.score if seen.score is None else seen.score)
    else:
        past, count = run, succession.count(run, ways, seen)
        ends = [way.end for way in count.ways]
        turn = Turn(seen.state, seen.score, ways=tuple(ways), played=taken(count.ways, hint))
    if not before.doubtful:
        reading = settled(succession, reading, ends)
    known = completed(reading.state, count.counters)
    assumed = succession.assumption(known) if known != reading.state else ""
    with suppress(BadPosition):
        known = succession.game.rules.from_json(
            known.to_json() | succession.carried(ends[0], known)
        )
    state = with_options(known, options)
    if any(options.get(key) is not None for key in succession.counter_options):
        past, assumed = (), ""  # the player's word overrules what the past implies
    turn = replace(turn, state=state, doubtful=frozenset(reading.doubtful), warned=warned)
    link: Link = "same" if same else "follows"
    own = (*past, turn)[-RUN_LENGTH:]
    return Position(replace(reading, state=state), link, (own,), count.tallies, assumed=assumed)


def taken(ways: list[Plan[Any]], hint: Plan[Any] | None) -> Plan[Any] | None:
    """The way that we advised; else any, if all leave one board. Else it cannot be known."""
    advised = [step.state.board for step in hint.steps] if hint else []
    for way in ways:
        if [step.state.board for step in way.steps] == advised[: len(way.steps)]:
            return way
    return ways[0] if len({way.end.board for way in ways}) == 1 else None


def completed(state: State, counters: Json) -> State:
    """With those counters that its picture does not show."""
    position = state.to_json()
    missing = {k: v for k, v in counters.items() if v is not None and position.get(k) is None}
    rules = succession_of(state.game).game.rules
    return rules.from_json(position | missing) if missing else state


def settled(succession: Succession[Any], reading: Reading[Any], ends: list[State]) -> Reading[Any]:
    """The reading with each doubtful cell on which all of `ends` agree."""
    if not reading.doubtful:
        return reading
    seen = Seen(reading.state, frozenset(reading.doubtful))
    options: dict[Cell, set[str | None]] = {cell: set() for cell in reading.doubtful}
    for end in ends:
        expected = succession.expected(end)
        names = succession.naming(expected, seen) or {}
        for cell, found in options.items():
            tile = expected.get(cell)
            free = succession.game.free_names and tile is not None and tile.isalnum()
            found.add(names.get(tile or "") if free else tile)
    certain = {cell: tile for cell, (tile, *others) in options.items() if tile and not others}
    board = [
        [certain.get((r, c), tile) for c, tile in enumerate(row)]
        for r, row in enumerate(reading.state.board)
    ]
    try:
        state = succession.game.rules.from_json(reading.state.to_json() | {"board": board})
    except BadPosition:
        return reading
    doubtful = tuple(cell for cell in reading.doubtful if cell not in certain)
    return replace(reading, state=state, doubtful=doubtful)
