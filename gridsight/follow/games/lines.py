"""Color Lines from picture to picture: one ball moves, and then others land anywhere."""

from collections import Counter
from collections.abc import Iterator, Mapping

from gridsight.engine.grid import EMPTY, Cell, region, tiles
from gridsight.engine.lines import Move, State
from gridsight.engine.lines.dealer import FIRST_BALLS
from gridsight.follow.succession import Seen, Succession

USUAL_QUEUE = 3


class Lines(Succession[State]):
    def expected(self, state: State) -> Mapping[Cell, str]:
        return tiles(state.board) if state.due else super().expected(state)

    def shows(self, seen: Seen[State], end: State) -> bool:
        if not super().shows(seen, end):
            return False
        landed = tiles(seen.state.board).keys() - tiles(end.board).keys()
        most = max(len(end.next), USUAL_QUEUE)
        return not end.due or (bool(landed | seen.loose) and len(landed - seen.loose) <= most)

    def candidates(self, state: State, seen: Seen[State]) -> Iterator[Move]:
        """From a cell whose ball has gone, to one that has a new ball or is beside a gone one."""
        old, new = tiles(state.board), tiles(seen.state.board)
        votes = Counter((ball, new[cell]) for cell, ball in old.items() if cell in new)
        names = {ours: theirs for (ours, theirs), _ in reversed(votes.most_common())}
        gone = {cell for cell, ball in old.items() if new.get(cell, EMPTY) != names.get(ball)}
        alone = {cell for cell, ball in old.items() if votes[ball, new.get(cell, EMPTY)] == 1}
        targets = new.keys() - old.keys() | seen.loose
        if len(gone) > 1:
            targets |= {(r + i, c + j) for r, c in gone for i in (-1, 0, 1) for j in (-1, 0, 1)}
        for start in sorted((gone or alone) | (seen.loose & old.keys())):
            reach = region(state.board, start, EMPTY.__eq__) - {start}
            yield from (Move(start, target) for target in sorted(reach & targets))

    def midway(self, before: State | None, seen: Seen[State]) -> bool:
        """A ball is on its way, or has arrived and the new ones have not."""
        if before is None:
            return False
        old, new = tiles(before.board).keys(), tiles(seen.state.board).keys()
        return len(old - new) == 1 and len(new - old) <= 1

    def restarts(self, before: State, seen: State) -> bool:
        return len(tiles(seen.board)) <= FIRST_BALLS


SUCCESSION = Lines(State.game)
