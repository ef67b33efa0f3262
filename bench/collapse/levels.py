"""Seeded random levels of every sort, for measuring and training the solver."""

from collections.abc import Callable
from random import Random

from gridsight.engine.collapse import ACROSS, CUBES, DOWN, TNT, State, deal, standing
from gridsight.engine.collapse.state import changed
from gridsight.engine.grid import Cell

Shape = Callable[[int, int], bool]  # (rows from the floor, columns from the left) → is it covered?
MOVES = 99


def shape(rng: Random, rows: int, columns: int) -> Shape:
    """A floor, a mound, walls, pillars, a block, a frame, a ceiling or a scatter."""
    depth, reach, period = rng.randint(1, 3), rng.randint(2, 5), rng.randint(2, 4)
    low, near = rng.randrange(rows - 2), rng.randrange(columns - 2)
    high, far = rng.randint(low + 1, rows - 1), rng.randint(near + 1, columns - 1)
    shapes: list[Shape] = [
        lambda y, x: y < depth,
        lambda y, x: y < depth,
        lambda y, x: y + abs(2 * x - columns + 1) // 2 < reach,
        lambda y, x: y + min(x, columns - 1 - x) < reach,
        lambda y, x: min(x, columns - 1 - x) < (depth + 1) // 2 and y <= reach,
        lambda y, x: x % period == near % period and low // 2 <= y <= high,
        lambda y, x: low <= y <= min(high, low + 3) and near <= x <= far,
        lambda y, x: (
            low <= y <= high and near <= x <= far and (y in (low, high) or x in (near, far))
        ),
        lambda y, x: y >= rows - (depth + 1) // 2 and x % period > 0,
        lambda y, x: rng.random() < 0.05 * depth,
    ]
    return rng.choice(shapes)


def chalice_boxes(rng: Random, rows: int, columns: int) -> dict[Cell, str]:
    cells: dict[Cell, str] = {}
    for _ in range(rng.choice((0, 0, 0, 1, 2, 4, 6))):
        top = rng.choice((rows - 2, rows - 2, rows - 4, rng.randrange(rows - 1)))
        left = rng.choice((0, columns - 2, rng.randrange(columns - 1), rng.randrange(columns - 1)))
        body = [(top + r, left + c) for r in (0, 1) for c in (0, 1)]
        if not any(cell in cells for cell in body):
            cells |= dict.fromkeys(body, "ch")
    return cells


def random_level(rng: Random) -> State:
    rows, columns = (rng.choice((6, 7, 7, 8, 8, 8, 9, 9, 9, 10, 10, 11, 12)) for _ in range(2))
    cells = [(r, c) for r in range(rows) for c in range(columns)]
    colours = rng.choices(tuple(CUBES), k=4 * 9) if rng.random() < 0.9 else ["b"] * 9 + ["r"]
    board = [rng.choices(colours, k=columns) for _ in range(rows)]
    boxes = chalice_boxes(rng, rows, columns)
    layers: dict[Cell, str] = {}
    for _ in range(rng.randint(0 if boxes else 1, 2)):
        covers, code = shape(rng, rows, columns), rng.choice(("s", "s", "v", "v", "bo"))
        layers |= {(r, c): code for r, c in cells if covers(rows - 1 - r, c)}
    for cell in rng.sample(cells, rng.choice((0, 0, 0, 1, 2, 4, 12))):
        layers[cell] = rng.choice((ACROSS, DOWN, TNT))
    level = State(changed(board, layers | boxes), MOVES)
    fair = standing(level.board) and len(layers | boxes) < 0.6 * len(cells)
    return deal(level, rng) if fair else random_level(rng)
