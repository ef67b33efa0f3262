"""Collapse in Practice: what a tap takes, and the obstacles that are left."""

from collections import Counter

from engine.collapse import OBSTACLES, SPECIALS, State, group_at, groups, standing
from engine.grid import Json, tiles
from gridsight.page.practice.games.aids import Aids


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


AIDS = Aids(preview)
