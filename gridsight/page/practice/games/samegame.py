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


def rules(state: State) -> str:
    pays, least = state.rule_set, state.min_group
    sizes = f"5 tiles pay {pays.group(5)}, and 10 pay {pays.group(10)}."
    worth = sizes if pays.scores_groups else "Only the tiles that are left count."
    bonus = f" An empty board pays {pays.left(0):,}." if pays.left(0) else ""
    return f"The {state.rules} rules, with groups of {least} or more. {worth}{bonus}"


AIDS = Aids(preview, goes_on=has_group, compare=compare, rules=rules)
