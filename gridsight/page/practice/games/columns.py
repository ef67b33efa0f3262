"""Columns in Practice: a real clock, and what the browser needs to let a piece fall."""

from dataclasses import replace
from random import Random

from gridsight.engine.columns import State, at_rest, elapse, heights, seconds_per_row
from gridsight.engine.grid import Json
from gridsight.page.practice.games.aids import Aids


def preview(state: State) -> Json:
    return {
        "heights": heights(state.board),
        "entry": state.settings.entry,
        "length": state.length,
        "seconds_per_row": seconds_per_row(state.level),
        "clock": state.seconds if state.mode == "timer" else None,
    }


def complete(state: State, rng: Random) -> State:
    """The board at rest, and no charge for a piece, since the clock is real."""
    settings = replace(state.settings, piece_seconds=0)
    return replace(state, board=at_rest(state.board)[0], settings=settings)


AIDS = Aids(preview, complete, elapse)
