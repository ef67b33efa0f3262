"""SameGame from picture to picture: tiles only ever vanish."""

from collections import Counter
from collections.abc import Iterable
from typing import Any

from gridsight.engine.grid import EMPTY
from gridsight.engine.samegame import State
from gridsight.follow.succession import Seen, Succession


def stock(state: State) -> list[int]:
    """The tiles of each colour, the most first."""
    return sorted(Counter("".join(state.board).replace(EMPTY, "")).values(), reverse=True)


class SameGame(Succession[State]):
    depth = 4

    def candidates(self, state: State, seen: Seen[State]) -> Iterable[Any]:
        have, left = stock(state), stock(seen.state)
        lacking = sum(max(0, need - own) for own, need in zip(have, left, strict=False))
        if lacking > len(seen.loose) or sum(have) + len(seen.loose) <= sum(left):
            return ()
        return self.game.rules.moves(state)

    def midway(self, before: State | None, seen: Seen[State]) -> bool:
        """A group that is selected has another look, and no tile has gone yet."""
        if before is None:
            return False
        pairs = list(zip("".join(before.board), "".join(seen.state.board), strict=False))
        kept = sum(count for _, count in Counter(pairs).most_common(len(stock(before)) + 1))
        return sum(stock(before)) == sum(stock(seen.state)) and kept > len(pairs) / 2

    def restarts(self, before: State, seen: State) -> bool:
        return sum(stock(seen)) >= sum(stock(before))


SUCCESSION = SameGame(State.game)
