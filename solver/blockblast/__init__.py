"""Block Blast: an exhaustive search of the tray, judged by a learnt forecast and the exact risk."""

from gridsight.solver.blockblast.plans import solve

__all__ = ["solve"]
