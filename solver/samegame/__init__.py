"""SameGame: plan the whole game by beam searches under a trained estimate."""

from gridsight.solver.samegame.search import solve

__all__ = ["solve"]
