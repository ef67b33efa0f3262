"""How one position of a game leads to the next that a picture shows. A game overrides a little."""

from collections.abc import Hashable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from random import Random
from typing import Any, Generic, NamedTuple

from gridsight.engine.core import Plan, S
from gridsight.engine.grid import Cell, Json
from gridsight.games import GAMES

MOST_PLAYS = 600  # that one search tries, which keeps it to some tens of milliseconds


@dataclass(frozen=True)
class Seen(Generic[S]):
    """A state as a picture shows it."""

    state: S
    loose: frozenset[Cell] = frozenset()  # cells that may hold anything
    score: int | None = None
    warned: bool = False  # of this picture or the last, so the pieces may be misread


@dataclass(frozen=True)
class Turn(Generic[S]):
    """What is remembered of a position."""

    state: S
    score: int | None = None
    doubtful: frozenset[Cell] = frozenset()
    ways: tuple[Plan[S], ...] = ()  # all that lead here from the turn before
    played: Plan[S] | None = field(default=None, repr=False)  # the one of them that was taken
    warned: bool = False


class Count(NamedTuple):
    """What follows from the ways to a position."""

    ways: list[Plan[Any]]  # those that remain possible
    counters: Json  # None for one that is not known
    tallies: bool = False  # the score is what was known before predicts


class Succession(Generic[S]):
    counters: tuple[str, ...] = ()  # keys that moves change, and that a picture may not show
    depth = 1  # the most moves that are looked for between two pictures

    def __init__(self, game: str) -> None:
        self.game = GAMES[game]
        spellings = (o.key for o in self.game.options if o.stands_for in self.counters)
        self.counter_options = {*self.counters, *spellings}
        # Options that hold for one position, and are no choice of rules.
        self.transient = self.counter_options | {o.key for o in self.game.options if not o.lasts}

    def expected(self, state: S) -> Mapping[Cell, str]:
        """The cells that chance leaves as they are."""
        return {(r, c): x for r, row in enumerate(state.board) for c, x in enumerate(row)}

    def look(self, tile: str) -> str:
        """The same for tiles that a picture may not tell apart."""
        return tile

    def naming(self, expected: Mapping[Cell, str], seen: Seen[S]) -> dict[str, str] | None:
        """What the picture calls each of our colours. None if it shows something else."""
        names: dict[str, str] = {}
        for (r, c), ours in expected.items():
            theirs = seen.state.board[r][c]
            if (r, c) in seen.loose:
                continue
            if self.game.free_names and ours.isalnum() and theirs.isalnum():
                if names.setdefault(ours, theirs) != theirs:
                    return None
            elif self.look(ours) != self.look(theirs):
                return None
        return names if len(set(names.values())) == len(names) else None

    def shows(self, seen: Seen[S], end: S) -> bool:
        """Can `seen` be `end`, after whatever chance is due?"""
        return self.naming(self.expected(end), seen) is not None

    def unchanged(self, before: S, seen: Seen[S]) -> bool:
        return self.shows(seen, before)

    def candidates(self, state: S, seen: Seen[S]) -> Iterable[Any]:
        """The moves that may be on the way to `seen`."""
        return self.game.rules.moves(state)

    def ways(self, before: S, seen: Seen[S], hint: Plan[S] | None) -> Iterator[Plan[S]]:
        """The shortest sequences of moves that lead to `seen`. Failing those, a part of `hint`."""
        ends, plays = {before: Plan(before, ())}, 0
        for _ in range(self.depth):
            onward: dict[S, Plan[S]] = {}
            for state, way in ends.items():
                if plays > MOST_PLAYS:
                    break
                for move in self.candidates(state, seen):
                    step, plays = self.game.rules.play(state, move), plays + 1
                    onward.setdefault(step.state, Plan(before, (*way.steps, step)))
            if found := [way for end, way in onward.items() if self.shows(seen, end)]:
                yield from found
                return
            ends = {end: way for end, way in onward.items() if not self.chance_is_due(end)}
        for count, step in enumerate(hint.steps if hint else (), 1):
            if hint and self.shows(seen, step.state):
                yield Plan(before, hint.steps[:count])

    def count(self, past: Sequence[Turn[S]], ways: list[Plan[S]], seen: Seen[S]) -> Count:
        """`past` is the last few turns that follow from one another, the latest last."""
        return Count(ways, self.agreed([way.end for way in ways]))

    def agreed(self, ends: Sequence[S]) -> Json:
        """The counters, each None unless all of `ends` have it alike."""
        positions = [end.to_json() for end in ends]
        values = {key: {position.get(key) for position in positions} for key in self.counters}
        return {key: found.pop() if len(found) == 1 else None for key, found in values.items()}

    def assumption(self, state: S) -> str:
        """What to say of counters that were counted on, where a move can go unseen."""
        return ""

    def carried(self, end: S, seen: S) -> Json:
        """Keys other than the counters that `end` knows better than the picture."""
        return {}

    def midway(self, before: S | None, seen: Seen[S]) -> bool:
        """Does it look like a move that is under way?"""
        return False

    def restarts(self, before: S, seen: S) -> bool:
        """Is `seen`, which does not follow from `before`, of a new game?"""
        return False

    def opening(self, seen: Seen[S], restarted: bool) -> Json:
        """The counters that are known of a position that follows from none."""
        return {}

    def forfeit(self, best: S, end: S) -> str:
        """What a move that leads to `end` loses besides points, in a few words."""
        return ""

    def identity(self, state: S) -> Hashable:
        """What stays the same for as long as the player makes no move."""
        return state.board, tuple(part.cells for part in self.game.parts(state))

    def chance_is_due(self, state: S) -> bool:
        return bool(self.game.rules.deal(state, Random(0)) != state)
