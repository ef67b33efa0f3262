"""Block Blast from picture to picture: the tray says which pieces went, the score at what combo."""

from collections.abc import Iterator, Sequence

from gridsight.engine.blockblast import SLOTS, State
from gridsight.engine.core import Plan
from gridsight.engine.grid import Json, tiles
from gridsight.follow.games.blockblast.combo import counted
from gridsight.follow.games.blockblast.placements import placements
from gridsight.follow.succession import Count, Seen, Succession, Turn

FEW_BLOCKS = 9  # a board with no more may well have been emptied by play that we missed


def slots(state: State) -> set[int]:
    return {slot for slot, piece in enumerate(state.pieces or ()) if piece}


def same_tray(before: State, seen: State) -> bool:
    """Each piece in sight was in that slot before."""
    old, new = before.pieces or (None,) * SLOTS, seen.pieces or ()
    return all(old[slot] == new[slot] for slot in slots(seen))


class BlockBlast(Succession[State]):
    counters = ("combo", "cleared")

    def unchanged(self, before: State, seen: Seen[State]) -> bool:
        kept = same_tray(before, seen.state) and slots(before) == slots(seen.state)
        return (kept or not slots(before)) and self.shows(seen, before)

    def ways(
        self, before: State, seen: Seen[State], hint: Plan[State] | None
    ) -> Iterator[Plan[State]]:
        if len(slots(seen.state)) == SLOTS:
            used = slots(before)
        elif same_tray(before, seen.state):
            used = slots(before) - slots(seen.state)
        else:
            return
        for moves in placements(before, used, seen.state.board, seen.loose) if used else ():
            yield self.game.rules.replay(before, moves)

    def count(
        self, past: Sequence[Turn[State]], ways: list[Plan[State]], seen: Seen[State]
    ) -> Count:
        outcomes, tallies = counted(past, ways, seen.score)
        counters = self.agreed([outcome.end for outcome in outcomes])
        if counters["combo"] is None and past[-1].state.combo is None:
            possible = {tuple(step.move for step in outcome.steps) for outcome in outcomes}
            outcomes = [way for way in ways if tuple(step.move for step in way.steps) in possible]
        return Count(outcomes, counters, tallies)

    def carried(self, end: State, seen: State) -> Json:
        """Gems that the player has marked, where the picture shows none."""
        if seen.gems:
            return {}
        keys = ("targets", "piece_targets") if same_tray(end, seen) else ("targets",)
        return {key: cells for key, cells in end.to_json().items() if key in keys}

    def midway(self, before: State | None, seen: Seen[State]) -> bool:
        """The next tray is still to come; or a piece is in the player's hand."""
        if before is None or not slots(seen.state):
            return not slots(seen.state)
        lifted = same_tray(before, seen.state) and len(slots(before) - slots(seen.state)) <= 1
        kept = tiles(before.board).keys() <= tiles(seen.state.board).keys() | seen.loose
        return lifted and kept and not any(self.ways(before, seen, None))

    def restarts(self, before: State, seen: State) -> bool:
        return not tiles(seen.board) and len(tiles(before.board)) > FEW_BLOCKS

    def forfeit(self, best: State, end: State) -> str:
        return "ends the combo" if end.combo == 0 and (best.combo or 0) > 1 else ""

    def opening(self, seen: Seen[State], restarted: bool) -> Json:
        fresh = not tiles(seen.state.board) and (restarted or seen.score == 0)
        return {"combo": 0} if fresh else {}


SUCCESSION = BlockBlast(State.game)
