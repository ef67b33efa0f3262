"""Collapse from picture to picture: one tap, and then the board is refilled."""

from collections.abc import Mapping

from gridsight.engine.collapse import NEW_ROCKET, OBSTACLES, SPECIALS, State, standing
from gridsight.engine.collapse.dealing import open_to_the_top
from gridsight.engine.collapse.items import life
from gridsight.engine.collapse.state import changed
from gridsight.engine.grid import Cell, Json, counted
from gridsight.follow.succession import Seen, Succession


class Collapse(Succession[State]):
    counters = ("moves",)

    def expected(self, state: State) -> Mapping[Cell, str]:
        refilled, cells = set(open_to_the_top(state.board)), super().expected(state)
        return {cell: x for cell, x in cells.items() if cell not in refilled and x != NEW_ROCKET}

    def look(self, tile: str) -> str:
        return OBSTACLES[tile].name if tile in OBSTACLES else tile

    def shows(self, seen: Seen[State], end: State) -> bool:
        """A refill brings no special, and a count on the screen tells how many taps there were."""
        refilled = set(open_to_the_top(end.board)) - seen.loose
        return (
            super().shows(seen, end)
            and not any(seen.state.board[r][c] in SPECIALS for r, c in refilled)
            and (None in (end.moves, seen.state.moves) or end.moves == seen.state.moves)
        )

    def assumption(self, state: State) -> str:
        """A tap among new cubes leaves a board that the refill alone could have left."""
        return f"{counted(state.moves or 0, 'move')} left, if no tap went unseen"

    def carried(self, end: State, seen: State) -> Json:
        """The damage that obstacles have taken, which a picture may not show."""
        worn = {
            (r, c): tile
            for (r, c), tile in self.expected(end).items()
            if self.look(tile) == self.look(seen.board[r][c])
            and life(tile) < life(seen.board[r][c])
        }
        return {"board": changed(seen.board, worn)} if worn else {}

    def midway(self, before: State | None, seen: Seen[State]) -> bool:
        return bool(open_to_the_top(seen.state.board))

    def restarts(self, before: State, seen: State) -> bool:
        return len(standing(seen.board)) > len(standing(before.board))


SUCCESSION = Collapse(State.game)
