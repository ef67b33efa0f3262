"""Collapse in Practice: what a tap takes, the obstacles that are left, and the chance to win."""

from collections import Counter
from dataclasses import replace
from random import Random

from gridsight.engine.collapse import (
    OBSTACLES,
    SPECIALS,
    State,
    group_at,
    groups,
    outcome,
    standing,
)
from gridsight.engine.core import Plan
from gridsight.engine.grid import Json, name, tiles
from gridsight.games.collapse import percent
from gridsight.page.practice.games.aids import Aids

PRACTICE_MOVES = 20


def complete(state: State, rng: Random) -> State:
    """A position may not say how many moves are left, and a game needs a limit."""
    return replace(state, moves=PRACTICE_MOVES) if state.moves is None else state


def preview(state: State) -> Json:
    board = state.board
    clusters = {group_at(board, cell) for cell, code in tiles(board).items() if code in SPECIALS}
    codes = standing(board)
    looks = {OBSTACLES[code].name: code for code in sorted(codes, reverse=True)}
    left = Counter(OBSTACLES[code].name for code in codes)
    return {
        "groups": [{"cells": sorted(group)} for group in (*groups(board), *clusters)],
        "obstacles": [{"name": x, "code": looks[x], "left": left[x]} for x in sorted(left)],
    }


def compare(yours: Plan[State], best: Plan[State]) -> str:
    if outcome(yours.steps[0].state) == "won":
        return "That wins the level."
    tap = f"The solver's tap was {name(best.steps[0].move.tap)}"
    if "win_chance" not in best.facts:
        return f"{tap}."
    before, now = (percent(plan.facts.get("win_chance", 0)) for plan in (best, yours))
    return f"{tap}, with {before} to win. After yours and the refill: {now}."


AIDS = Aids(preview, complete, goes_on=lambda state: not outcome(state), compare=compare)
