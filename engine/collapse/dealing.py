"""All chance (a new rocket's direction, the refill, the free shuffle), and the end of a level."""

from dataclasses import replace
from random import Random

from gridsight.engine.collapse.items import ACROSS, COLOURS, DOWN, NEW_ROCKET, standing
from gridsight.engine.collapse.rules import after, taps
from gridsight.engine.collapse.state import Board, State
from gridsight.engine.core import Outcome, Phase, Step
from gridsight.engine.grid import EMPTY, Cell, neighbours, size, tiles


def open_to_the_top(board: Board) -> list[Cell]:
    """The empty cells that new cubes can reach."""
    rows, columns = size(board)
    depths = [next((r for r in range(rows) if board[r][c] != EMPTY), rows) for c in range(columns)]
    return [(r, c) for c, depth in enumerate(depths) for r in range(depth)]


def cubes_of(board: Board) -> dict[Cell, str]:
    return {cell: code for cell, code in tiles(board).items() if code in COLOURS}


def shuffle_helps(board: Board) -> bool:
    """Two cubes share a colour, and two cubes touch."""
    cubes = cubes_of(board)
    touching = any(other in cubes for cell in cubes for other in neighbours(board, cell))
    return touching and len(set(cubes.values())) < len(cubes)


def arrivals(board: Board, colours: str, rng: Random) -> Phase:
    new_rockets = [cell for cell, code in tiles(board).items() if code == NEW_ROCKET]
    turned = [(cell, rng.choice((ACROSS, DOWN))) for cell in new_rockets]
    refill = [(cell, rng.choice(colours)) for cell in open_to_the_top(board)]
    return Phase(placed=(*turned, *refill))


def shuffle(board: Board, rng: Random) -> Phase:
    """The first shuffle that gives a tap; `shuffle_helps` must hold."""
    cells = list(cubes_of(board))
    while True:
        pairs = zip(cells, rng.sample(cells, len(cells)), strict=True)
        phase = Phase(moved=tuple((source, to) for source, to in pairs if source != to))
        if any(taps(after(board, phase))):
            return phase


def chance(state: State, rng: Random) -> Step[State]:
    board, phases = state.board, []
    if (arriving := arrivals(board, state.cubes, rng)).placed:
        phases.append(arriving)
        board = after(board, arriving)
    if not any(taps(board)) and state.moves != 0 and standing(board) and shuffle_helps(board):
        phases.append(shuffle(board, rng))
        board = after(board, phases[-1])
    return Step(replace(state, board=board), phases=tuple(phases))


def outcome(state: State) -> Outcome | None:
    board = state.board
    if not standing(board):
        return "won"
    playable = any(taps(board)) or open_to_the_top(board) or shuffle_helps(board)
    return None if playable and state.moves != 0 else "lost"
