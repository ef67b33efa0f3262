"""The combo, from what was known before and from the rise of the score."""

from bisect import bisect_left
from collections.abc import Iterator, Sequence
from dataclasses import replace

from gridsight.engine.blockblast import RULES, State
from gridsight.engine.core import Plan
from gridsight.follow.succession import Turn

ANY_COMBO = (0, 1, 2)  # they stand for all: what comes out alike for these does so for any
COMBOS = range(1, 2**14)
Legs = Sequence[Plan[State]]


def counted(
    past: Sequence[Turn[State]], ways: list[Plan[State]], score: int | None
) -> tuple[list[Plan[State]], bool]:
    """The ways, played at each combo that they may have had; and whether the score was foreseen.

    A score that no combo explains, as where the app rescales its points, is passed over.
    """
    anchor = last_scored(past)
    if score is not None and anchor is not None:
        rise = score - (past[anchor].score or 0)
        between = [turn.played for turn in past[anchor + 1 :] if turn.played]
        start, flags = past[anchor].state, cleared_flags(past[: anchor + 1])
        routes = [(*between, way) for way in ways]
        runs = [(legs, flag) for legs in routes for flag in flags]
        foreseen = [replayed(legs, combo, flag) for legs, flag in runs for combo in combos(start)]
        fitting = [way for points, way in foreseen if points == rise]
        if fitting and (start.combo is not None or len(fitting) == len(foreseen)):
            return fitting, True
        if fitting := [way for legs, flag in runs for way in paying(legs, flag, rise)]:
            return fitting, False
    return [
        replayed([way], combo, flag)[1]
        for way in ways
        for combo in combos(past[-1].state)
        for flag in cleared_flags(past)
    ], False


def last_scored(past: Sequence[Turn[State]]) -> int | None:
    """The latest turn with a score, if all moves since are known."""
    for index in reversed(range(len(past))):
        if past[index].score is not None:
            return index
        if not past[index].played:
            break
    return None


def combos(state: State) -> Sequence[int]:
    return ANY_COMBO if state.combo is None else (state.combo,)


def cleared_flags(past: Sequence[Turn[State]]) -> set[bool]:
    """Whether this tray has cleared a line: either, if we came in after it was dealt."""
    state = past[-1].state
    watched = state.combo is not None or any(all(turn.state.pieces or [0]) for turn in past)
    return {state.cleared, state.cleared or not watched}


def replayed(legs: Legs, combo: int | None, cleared: bool) -> tuple[int, Plan[State]]:
    """The points of all legs, and the last leg, had the first begun at this combo."""
    points = 0
    for leg in legs:
        start = replace(leg.start, combo=combo, cleared=cleared)
        plan = RULES.replay(start, (step.move for step in leg.steps))
        points, combo, cleared = points + plan.points, plan.end.combo, plan.end.cleared
    return points, plan


def paying(legs: Legs, cleared: bool, rise: int) -> Iterator[Plan[State]]:
    """The last leg at each combo that pays `rise`. From 1 on, a higher combo never pays less."""
    index = bisect_left(COMBOS, rise, key=lambda combo: replayed(legs, combo, cleared)[0])
    for combo in (0, *COMBOS[index : index + 2]):
        points, way = replayed(legs, combo, cleared)
        if points == rise:
            yield way
