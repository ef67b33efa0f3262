"""Everything that can lie in a cell, and the table of obstacles."""

from collections.abc import Iterator
from dataclasses import dataclass
from enum import Enum

from gridsight.engine.grid import EMPTY, Cell, Grid, size

CUBES = {"r": "red cube", "g": "green cube", "b": "blue cube", "y": "yellow cube"}
COLOURS = CUBES | {"p": "purple cube", "k": "pink cube"}  # with those of other blast games
UNKNOWN = "x"  # an item that we do not know: it falls, and nothing else is assumed of it
ACROSS, DOWN, TNT = "hro", "vro", "t"
NEW_ROCKET = "ro"  # a rocket that chance has yet to turn across or down
SPECIALS = {ACROSS: "rocket across", DOWN: "rocket down", TNT: "TNT", NEW_ROCKET: "new rocket"}
ROCKET_GROUP, TNT_GROUP = 4, 6  # the smallest groups that leave one


class Harm(Enum):
    """The life that an obstacle loses to one blast or one explosion."""

    NONE = "nothing"
    ONCE = "1"
    EACH = "1 for each cube that touches it, or each of its cells that is covered"

    def of(self, touches: int) -> int:
        return {Harm.NONE: 0, Harm.ONCE: min(touches, 1), Harm.EACH: touches}[self]


@dataclass(frozen=True)
class Obstacle:
    name: str
    stages: tuple[str, ...]  # its code with a life of 1, of 2, ...
    blast: Harm = Harm.ONCE
    explosion: Harm = Harm.ONCE
    falls: bool = False
    side: int = 1  # in cells
    leaves: str = EMPTY  # what stands in its place once its life is gone

    def life(self, code: str) -> int:
        return self.stages.index(code) + 1

    def after(self, code: str, damage: int) -> str:
        left = self.life(code) - damage
        return self.stages[left - 1] if left > 0 else self.leaves


TABLE = (
    Obstacle("box", ("bo",)),
    Obstacle("stone", ("s",), blast=Harm.NONE),
    Obstacle("vase", ("v1", "v"), falls=True),
    Obstacle("chalice box", ("ch",), side=2, leaves="ch10"),
    Obstacle("chalice box", tuple(f"ch{n}" for n in range(1, 11)), Harm.EACH, Harm.EACH, side=2),
)
OBSTACLES = {code: obstacle for obstacle in TABLE for code in obstacle.stages}
CODES = frozenset({EMPTY, UNKNOWN, *COLOURS, *SPECIALS, *OBSTACLES})


def is_fixed(code: str) -> bool:
    return code in OBSTACLES and not OBSTACLES[code].falls


def life(code: str) -> int:
    """All the damage that is still to be done to a tile, through whatever it leaves."""
    obstacle = OBSTACLES.get(code)
    return obstacle.life(code) + life(obstacle.leaves) if obstacle else 0


def reward(cubes: int) -> str:
    """What a blast of so many cubes leaves on the tapped cell."""
    return TNT if cubes >= TNT_GROUP else NEW_ROCKET if cubes >= ROCKET_GROUP else EMPTY


def bodies(board: Grid) -> Iterator[tuple[Cell, ...]]:
    """The cells of each obstacle, bottom left first.

    Large obstacles may touch, so the board is walked from the bottom left, and a cell that is not
    yet covered starts the next one. On a board that has not been checked, a body may stick out.
    """
    rows, columns = size(board)
    covered: set[Cell] = set()
    for r in reversed(range(rows)):
        for c in range(columns):
            if board[r][c] in OBSTACLES and (r, c) not in covered:
                span = range(OBSTACLES[board[r][c]].side)
                body = tuple((r - up, c + right) for up in span for right in span)
                covered.update(body)
                yield body


def standing(board: Grid) -> list[str]:
    """The code of each obstacle on the board."""
    return [board[r][c] for (r, c), *_ in bodies(board)]
