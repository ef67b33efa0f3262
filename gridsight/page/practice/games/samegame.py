"""SameGame in Practice: every group with its worth, and whole games compared."""

from gridsight.engine.core import Plan
from gridsight.engine.grid import Json, counted
from gridsight.engine.samegame import State, groups, has_group
from gridsight.page.practice.games.aids import Aids


def preview(state: State) -> Json:
    paid = state.rule_set.scores_groups
    return {
        "groups": [
            {"cells": sorted(group), "points": state.rule_set.group(len(group)) if paid else None}
            for group in groups(state.board, state.min_group)
        ]
    }


def compare(yours: Plan[State], best: Plan[State]) -> str:
    gap = yours.points - best.points
    if not gap:
        return "Not the solver's move, but it finds as good an ending after yours."
    worth = f"{counted(abs(gap), 'point')} {'better' if gap > 0 else 'worse'}"
    return f"The best ending that the solver finds after your move is {worth} than after its own."


AIDS = Aids(preview, goes_on=has_group, compare=compare)
