"""Columns: every move of the two known pieces, then the expectation over the piece after them."""

from gridsight.solver.columns.planning import solve

__all__ = ["solve"]
