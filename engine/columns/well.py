"""Runs, gravity and chains. Tiles are kept by cell, since a piece can land above the well."""

from collections.abc import Mapping

from gridsight.engine.core import Phase
from gridsight.engine.grid import EMPTY, Cell, Rows, falls, name, size, tiles

Tiles = Mapping[Cell, str]
DIRECTIONS = ((0, 1), (1, 0), (1, 1), (1, -1))


def heights(board: Rows) -> list[int]:
    """Of each column's highest tile."""
    return [len("".join(column).lstrip(EMPTY)) for column in zip(*board, strict=True)]


def runs(well: Tiles) -> frozenset[Cell]:
    """Every cell in a run of three or more."""
    found: set[Cell] = set()
    for (r, c), tile in well.items():
        for down, right in DIRECTIONS:
            before, after = (r - down, c - right), (r + down, c + right)
            if well.get(before) == tile == well.get(after):
                found.update((before, (r, c), after))
    return frozenset(found)


def floating(board: Rows) -> list[Cell]:
    return sorted(falls(board))


def unrest(board: Rows) -> str | None:
    """Why no game would show this board between two moves."""
    if loose := floating(board):
        return f"the tile at {name(loose[0])} floats"
    if matched := runs(tiles(board)):
        return f"a run is still on the board at {name(min(matched))}"
    return None


def vanish(well: Tiles, gone: frozenset[Cell], rows: int) -> tuple[Tiles, Phase]:
    """Take tiles out and let the others fall. The phase tells only of cells inside the well."""
    floors: dict[int, int] = {}
    rests = {}
    for r, c in sorted(well.keys() - gone, reverse=True):
        floors[c] = floors.get(c, rows) - 1
        rests[r, c] = (floors[c], c)
    shifts = [(start, end) for start, end in rests.items() if start != end and end[0] >= 0]
    phase = Phase(
        cleared=frozenset(cell for cell in gone if cell[0] >= 0),
        moved=tuple((start, end) for start, end in shifts if start[0] >= 0),
        placed=tuple((end, well[start]) for start, end in shifts if start[0] < 0),
    )
    return {end: well[start] for start, end in rests.items()}, phase


def chain(well: Tiles, rows: int) -> tuple[Tiles, list[Phase], list[int]]:
    """The well at rest, and each step's phase and number of tiles."""
    phases, steps = [], []
    while gone := runs(well):
        well, phase = vanish(well, gone, rows)
        phases.append(phase)
        steps.append(len(gone))
    return well, phases, steps


def as_board(well: Tiles, like: Rows) -> Rows:
    rows, columns = size(like)
    return tuple("".join(well.get((r, c), EMPTY) for c in range(columns)) for r in range(rows))


def at_rest(board: Rows) -> tuple[Rows, list[Phase]]:
    """A board caught in an animation, when that has ended."""
    well, fall = vanish(tiles(board), frozenset(), len(board))
    well, phases, _ = chain(well, len(board))
    phases = [fall, *phases] if fall.moved else phases
    return as_board(well, board) if phases else board, phases
