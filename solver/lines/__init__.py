"""Color Lines' solver: a shortlist of moves, a small network to judge them, and rollouts."""

from gridsight.solver.lines.search import solve

__all__ = ["solve"]
