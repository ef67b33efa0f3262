"""Columns from picture to picture: a position lasts for as long as one piece falls."""

from collections.abc import Hashable, Mapping, Sequence
from dataclasses import replace
from itertools import permutations

from gridsight.engine.columns import State, row_is_due, unrest
from gridsight.engine.grid import Cell, Json, tiles
from gridsight.follow.succession import Seen, Succession


class Columns(Succession[State]):
    counters = ("level", "removed", "seconds", "counter")

    def expected(self, state: State) -> Mapping[Cell, str]:
        cells = super().expected(state)
        return {(r - 1, c): x for (r, c), x in cells.items() if r} if row_is_due(state) else cells

    def shows(self, seen: Seen[State], end: State) -> bool:
        """Pieces can vanish and leave the well as it was. Then only the piece in sight tells."""
        names, ours, theirs = self.naming(self.expected(end), seen), end.piece, seen.state.piece
        if names is None or seen.warned or not (ours and theirs and ours.tiles.isalpha()):
            return names is not None
        for order in permutations(theirs.tiles):
            pairs = {*names.items(), *zip(ours.tiles, order, strict=False)}
            if len(pairs) == len(dict(pairs)) == len({name for _, name in pairs}):
                return True
        return False

    def agreed(self, ends: Sequence[State]) -> Json:
        """With the counter as it starts again once a row has risen."""
        return super().agreed(
            [replace(e, counter=e.settings.first_counter) if row_is_due(e) else e for e in ends]
        )

    def midway(self, before: State | None, seen: Seen[State]) -> bool:
        return not seen.state.piece or bool(unrest(seen.state.board))

    def restarts(self, before: State, seen: State) -> bool:
        return not tiles(seen.board)

    def identity(self, state: State) -> Hashable:
        return state.board, "".join(sorted(state.piece.tiles if state.piece else ""))


SUCCESSION = Columns(State.game)
