"""A short lookahead for boards in danger: a race of the candidates over sampled next trays.

Each round doubles the trays. A candidate stays in the race while its expected improvement on the
leader is worth the trays that it would take to find out. So the work grows with the danger, and
it never depends on the clock.
"""

import math
from statistics import NormalDist

import numpy as np

from gridsight.solver.blockblast.choice import Candidate, new_workspace
from gridsight.solver.blockblast.geometry import Geometry
from gridsight.solver.blockblast.goals import Objective
from gridsight.solver.blockblast.lookahead import Sampler
from gridsight.solver.blockblast.network import Weights
from gridsight.solver.budget import Budget

BREADTH, SHORTLIST = 5, 8  # of the search of a sampled tray
ROUNDS = (32, 32, 64, 128, 256)  # trays
ERROR = 0.15  # the standard deviation of a forecast of later deaths, as a share of it
PRICE = 3e-9  # divided by the thinking time: the chance of death that a sampled tray must save
NORMAL = NormalDist()


def contends(
    candidate: Candidate, leader: Candidate, played: int, objective: Objective, budget: Budget
) -> bool:
    """Is the candidate worth more trays, after so many?"""
    known = objective.prior_trays + played
    spread = ERROR * math.hypot(candidate.future, leader.future)
    spread *= math.sqrt(objective.prior_trays / known)
    if not spread:  # with no piece to place, nothing is forecast
        return False
    behind = (candidate.cost - leader.cost) / spread
    improvement = spread * (NORMAL.pdf(behind) - behind * NORMAL.cdf(-behind))
    return improvement * budget.seconds > known * PRICE * objective.death


def in_danger(leader: Candidate, objective: Objective, budget: Budget) -> bool:
    """Would a candidate as good as the leader be worth a race?"""
    return contends(leader, leader, 0, objective, budget)


def raced(
    geometry: Geometry,
    candidates: list[Candidate],
    objective: Objective,
    weights: Weights,
    budget: Budget,
) -> list[Candidate]:
    """The candidates in the order in which they finish, with their costs corrected."""
    rng, work = np.random.default_rng(budget.seed % 2**64), new_workspace(geometry, SHORTLIST)
    running, played = candidates, 0
    dropped: list[Candidate] = []
    for trays in ROUNDS:
        leader, *others = running
        close = [one for one in others if contends(one, leader, played, objective, budget)]
        if not close or budget.stop.is_set():
            break
        running, dropped = [leader, *close], [one for one in others if one not in close] + dropped
        errors = Sampler(geometry, running, objective, weights, BREADTH).errors(trays, rng, work)
        played += trays
        changes = (errors / (objective.prior_trays + played)).tolist()
        running = sorted(
            one._replace(cost=one.cost + change, future=one.future + change)
            for one, change in zip(running, changes, strict=True)
        )
    return running + dropped
