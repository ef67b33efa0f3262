"""A tap and all that follows from it: a blast or a chain of explosions, damage, and falling."""

from collections import deque
from collections.abc import Callable, Iterator
from itertools import product

from gridsight.engine.collapse.items import (
    COLOURS,
    DOWN,
    OBSTACLES,
    SPECIALS,
    TNT,
    Obstacle,
    bodies,
    is_fixed,
    life,
    reward,
    standing,
)
from gridsight.engine.collapse.state import Board, Move, State, changed
from gridsight.engine.core import Phase, Step
from gridsight.engine.errors import IllegalMove
from gridsight.engine.grid import (
    EMPTY,
    Cell,
    Grid,
    falls,
    inside,
    name,
    neighbours,
    region,
    size,
    tiles,
)

Cells = frozenset[Cell]
WHOLE = 99  # a reach that spans any board


def group_at(board: Grid, cell: Cell) -> Cells:
    """What a tap there uses up: the cubes of one colour, or the specials, that hang together."""
    code = board[cell[0]][cell[1]]
    return region(board, cell, SPECIALS.__contains__ if code in SPECIALS else code.__eq__)


def groups(board: Grid) -> Iterator[Cells]:
    """Every group of two or more cubes."""
    seen: set[Cell] = set()
    for cell, code in tiles(board).items():
        if code in COLOURS and cell not in seen:
            seen |= (group := group_at(board, cell))
            if len(group) > 1:
                yield group


def hints(state: State) -> dict[Cell, str]:
    """The cubes that carry a hint icon, each with the special that its group would leave."""
    made = {cell: reward(len(group)) for group in groups(state.board) for cell in group}
    return {cell: code for cell, code in made.items() if code != EMPTY}


def taps(board: Grid) -> Iterator[Cell]:
    for cell, code in tiles(board).items():
        if code in SPECIALS or (
            code in COLOURS and any(board[r][c] == code for r, c in neighbours(board, cell))
        ):
            yield cell


def moves(state: State) -> Iterator[Move]:
    return map(Move, taps(state.board) if state.moves != 0 else ())


def around(board: Grid, centre: Cell, up: int, sideways: int) -> Cells:
    """The cells within so many rows and columns of the centre."""
    (r, c), (rows, columns) = centre, size(board)
    heights = range(max(r - up, 0), min(r + up + 1, rows))
    return frozenset(product(heights, range(max(c - sideways, 0), min(c + sideways + 1, columns))))


def pattern(board: Grid, centre: Cell, specials: list[str]) -> Cells:
    """What one special covers, or several that are used up together."""
    tnts = specials.count(TNT)
    if tnts > 1:
        return around(board, centre, 3, 3)
    if len(specials) > 1:
        return around(board, centre, tnts, WHOLE) | around(board, centre, WHOLE, tnts)
    if tnts:
        return around(board, centre, 2, 2)
    return around(board, centre, *((WHOLE, 0) if specials == [DOWN] else (0, WHOLE)))


def damaged(board: Grid, harm: Callable[[Obstacle, tuple[Cell, ...]], int]) -> dict[Cell, str]:
    """The new code of each cell of the obstacles that are harmed."""
    changes: dict[Cell, str] = {}
    for body in bodies(board):
        code = board[body[0][0]][body[0][1]]
        if damage := harm(OBSTACLES[code], body):
            changes |= dict.fromkeys(body, OBSTACLES[code].after(code, damage))
    return changes


def strike(gone: Cells, hits: dict[Cell, str], swept: Cells = frozenset()) -> Phase:
    broken = {cell for cell, code in hits.items() if code == EMPTY}
    worn = tuple((cell, code) for cell, code in hits.items() if code != EMPTY)
    return Phase(swept=swept, hit=frozenset(hits), cleared=gone | broken, placed=worn)


def after(board: Board, phase: Phase) -> Board:
    emptied = dict.fromkeys([*phase.cleared, *(source for source, _ in phase.moved)], EMPTY)
    arrived = {to: board[r][c] for (r, c), to in phase.moved}
    return changed(board, emptied | arrived | dict(phase.placed))


def blast(board: Board, tap: Cell) -> list[Phase]:
    group = group_at(board, tap)
    if len(group) < 2:
        raise IllegalMove(f"the cube at {name(tap)} touches no cube of its colour")

    def harm(obstacle: Obstacle, body: tuple[Cell, ...]) -> int:
        return obstacle.blast.of(len(group & {n for cell in body for n in neighbours(board, cell)}))

    made = reward(len(group))
    making = [] if made == EMPTY else [Phase(placed=((tap, made),))]
    return [strike(group, damaged(board, harm)), *making]


def explosion(board: Board, used: Cells, swept: Cells) -> Phase:
    """One explosion. Other specials that it covers stay, until each fires in its turn."""
    cubes = {(r, c) for r, c in swept if board[r][c] in COLOURS}
    hits = damaged(board, lambda obstacle, body: obstacle.explosion.of(len(swept & {*body})))
    return strike(used | cubes, hits, swept)


def chain(board: Board, tap: Cell) -> list[Phase]:
    """The tapped explosion, then those of the specials that are hit, first hit first."""
    cluster = group_at(board, tap)
    lit, waiting, phases = set(cluster), deque([(tap, cluster)]), []
    while waiting:
        centre, used = waiting.popleft()
        swept = pattern(board, centre, [board[r][c] for r, c in used])
        phases.append(explosion(board, used, swept))
        board = after(board, phases[-1])
        caught = sorted((r, c) for r, c in swept - lit if board[r][c] in SPECIALS)
        lit.update(caught)
        waiting.extend((cell, frozenset({cell})) for cell in caught)
    return phases


def tapped_code(state: State, tap: Cell) -> str:
    if state.moves == 0:
        raise IllegalMove("no moves are left")
    if not inside(state.board, tap):
        raise IllegalMove(f"{name(tap)} is off the board")
    code = state.board[tap[0]][tap[1]]
    if code not in COLOURS and code not in SPECIALS:
        raise IllegalMove(f"{name(tap)} holds neither a cube nor a special")
    return code


def total_life(board: Grid) -> int:
    return sum(map(life, standing(board)))


def play(state: State, move: Move) -> Step[State]:
    """Blast or explode, then let tiles fall. The points are the life that obstacles lose."""
    board = state.board
    phases = (blast if tapped_code(state, move.tap) in COLOURS else chain)(board, move.tap)
    for phase in phases:
        board = after(board, phase)
    if falling := falls(board, is_fixed):
        phases.append(Phase(moved=tuple(falling.items())))
        board = after(board, phases[-1])
    points = total_life(state.board) - total_life(board)
    left = None if state.moves is None else state.moves - 1
    return Step(State(board, left, cubes=state.cubes), points, tuple(phases), move)
