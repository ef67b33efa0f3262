"""Block Blast: a search of the tray, judged by a value network, the exact risk and a lookahead."""

from gridsight.solver.blockblast.plans import solve

__all__ = ["solve"]
