"""From playouts to the chance to win.

A *trail* is the network's moves to go after the first tap and after each later move; 0 once won.
"""

import numpy as np

from gridsight.solver.collapse.playouts import Floats

# The search wins sooner than the network that plays its playouts. Each move but the last two is
# worth so much more to it: a little near the end, more with each move to go, and a third at most.
# Fitted on 100 random levels; `python -m bench.collapse chances` checks it on others.
LEAD, LEAD_PER_MOVE, MOST_LEAD = 0.05, 0.03, 0.33
# With n moves to go by the network, the true number has a logistic scale of about SCATTER × √n.
SCATTER = 0.42
SPARE_MOVE = 0.01  # a move to spare is worth this much chance to win


def moves_played(trails: Floats) -> Floats:
    return np.asarray(1 + np.count_nonzero(trails[..., :-1], axis=-1), np.float64)


def moves_needed(trails: Floats) -> Floats:
    return moves_played(trails) + trails[..., -1]


def allowance(moves: Floats | int) -> Floats:
    """The moves in which the network does what the search does in `moves`."""
    early = np.maximum(moves - 2, 0)
    return np.asarray(
        moves + early * np.minimum(LEAD + LEAD_PER_MOVE * early, MOST_LEAD), np.float64
    )


def at_own_pace(moves: float) -> float:
    """The moves in which the search does what the network does in `moves`."""
    own = np.arange(moves + 1, dtype=np.float64)
    return float(np.interp(moves, allowance(own), own))


def win_chance(trails: Floats, moves: int) -> Floats:
    """For trails that end within the moves left."""
    to_go, spare = trails[..., -1], moves - moves_played(trails)
    lead = (allowance(spare) + 0.5 - to_go) / (SCATTER * np.sqrt(np.maximum(to_go, 1)))
    return np.where(to_go == 0, 1, (spare > 0) * (1 + np.tanh(lead / 2)) / 2)


def merit(trails: Floats, moves: int) -> Floats:
    """What the search maximises: the chance to win, then the moves to spare."""
    return win_chance(trails, moves) - SPARE_MOVE * moves_needed(trails)


def within_reach(trails: Floats, moves: int) -> Floats:
    """For trails that are played to the end: would the search have won in time?"""
    return np.clip(allowance(moves) + 1 - moves_needed(trails), 0, 1)
