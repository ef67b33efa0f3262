"""Reading a SameGame board of any size, colours and art.

The lattice finder gives the cells' pitch. Every cell of that pitch in the picture is then measured
(survey.py); the tiles are those that recur, mixed, and stand on one floor (stacks.py); and they are
sorted into colours (palette.py).
"""

from vision.samegame.reader import read

__all__ = ["read"]
