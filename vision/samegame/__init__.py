"""Reading a SameGame board of any size, colours and art.

The lattice finder gives the cells' pitch (tuning.py). Every cell of that pitch in the picture is
measured (survey.py). The tiles are those that recur, well mixed (seeds.py), and stand on one floor
(stacks.py). They are then sorted into colours (palette.py).
"""

from gridsight.vision.samegame.reader import read

__all__ = ["read"]
