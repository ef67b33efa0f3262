"""Reading a Color Lines screenshot: the grid, its balls, and the balls that come next."""

from gridsight.vision.lines.reader import read

__all__ = ["read"]
