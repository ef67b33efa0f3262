"""Block Blast in Practice: where each piece fits, and whole trays compared."""

from dataclasses import replace
from random import Random

from gridsight.engine.blockblast import State, moves, play
from gridsight.engine.core import Plan
from gridsight.engine.grid import Json, counted
from gridsight.page.practice.games.aids import Aids

NOTABLE_RISK = 0.01  # a smaller difference would round to the same percentage


def preview(state: State) -> Json:
    """Every placement, with the cells that it fills and those that it clears."""
    steps = (play(state, move) for move in moves(state))
    return {
        "placements": [
            {
                "move": step.move.to_json(),
                "cells": [cell for cell, _ in step.phases[0].placed],
                "cleared": sorted(step.cleared),
            }
            for step in steps
        ]
    }


def complete(state: State, _rng: Random) -> State:
    """A game goes on from no combo, where the position gives none."""
    return replace(state, combo=state.combo or 0) if state.preset.scoring.has_combo else state


def has_pieces(state: State) -> bool:
    return any(state.pieces or ())


def compare(yours: Plan[State], best: Plan[State]) -> str:
    if yours.end == best.end and yours.points >= best.points:
        return "That fits the solver's plan for this tray."
    if has_pieces(yours.end) and not has_pieces(best.end):
        return "The rest of this tray no longer fits. The solver could place all of it: try Undo."
    if best.start.plays_for_combo and best.end.combo and not yours.end.combo:
        return f"The solver's plan ends this tray at combo {best.end.combo}; yours, at none."
    risk, least = yours.facts.get("risk"), best.facts.get("risk")
    if risk is not None and least is not None and risk - least >= NOTABLE_RISK:
        return f"The next tray may not fit: a risk of {risk:.0%}, against the solver's {least:.0%}."
    gap = yours.points - best.points
    if gap > 0:
        return f"{counted(gap, 'point')} more from this tray; the solver prefers its own board."
    if gap < 0:
        return f"The solver's plan gets {counted(-gap, 'point')} more from this tray."
    return "As many points from this tray as the solver's plan, which leaves another board."


def rules(state: State) -> str:
    box = state.preset.box
    regions = f"rows, columns and {box}×{box} boxes" if box else "rows and columns"
    return f"{state.preset.title}: full {regions} clear."


AIDS = Aids(preview, complete, goes_on=has_pieces, compare=compare, rules=rules)
