"""Paths, moves and points."""

from collections import deque
from collections.abc import Iterator
from dataclasses import replace

from gridsight.engine.core import Outcome, Phase, Step
from gridsight.engine.errors import IllegalMove
from gridsight.engine.grid import (
    EMPTY,
    Cell,
    Rows,
    inside,
    moved,
    name,
    neighbours,
    region,
    tiles,
    without,
)
from gridsight.engine.lines.balls import blast, finished_lines
from gridsight.engine.lines.state import Move, State


def route(board: Rows, start: Cell, target: Cell) -> tuple[Cell, ...]:
    """A shortest path through empty cells, both ends included; () if there is none."""
    onward, frontier = {target: target}, deque([target])
    while frontier and start not in onward:
        cell = frontier.popleft()
        for r, c in neighbours(board, cell):
            if (r, c) not in onward and (board[r][c] == EMPTY or (r, c) == start):
                onward[r, c] = cell
                frontier.append((r, c))
    if start not in onward:
        return ()
    path = [start]
    while path[-1] != target:
        path.append(onward[path[-1]])
    return tuple(path)


def moves(state: State) -> Iterator[Move]:
    if state.due:
        return
    for start in tiles(state.board):
        for target in sorted(region(state.board, start, EMPTY.__eq__) - {start}):
            yield Move(start, target)


def checked_path(state: State, move: Move) -> tuple[Cell, ...]:
    board, start, target = state.board, move.start, move.target
    if state.due:
        raise IllegalMove("new balls land before the next move")
    for cell in (start, target):
        if not inside(board, cell):
            raise IllegalMove(f"{name(cell)} is off the board")
    if board[start[0]][start[1]] == EMPTY:
        raise IllegalMove(f"there is no ball at {name(start)}")
    if board[target[0]][target[1]] != EMPTY:
        raise IllegalMove(f"{name(target)} already holds a ball")
    if path := route(board, start, target):
        return path
    raise IllegalMove(f"no path of empty cells leads from {name(start)} to {name(target)}")


def settle(state: State, board: Rows) -> tuple[Rows, list[Phase]]:
    """The board without its finished lines: one phase for them, and one for their dynamite."""
    lined = frozenset(c for line in finished_lines(board, state.line, state.doubles) for c in line)
    phases = [Phase(cleared=lined)] if lined else []
    if swept := blast(board, lined):
        phases.append(Phase(swept=swept, cleared=swept.intersection(tiles(board)) - lined))
    return without(board, lined | swept), phases


def paid(state: State, removals: list[Phase]) -> int:
    return state.points(sum(len(phase.cleared) for phase in removals))


def play(state: State, move: Move) -> Step[State]:
    """Move a ball and remove its lines. Unless some went and balls remain, the queue is due."""
    travel = Phase(path=checked_path(state, move), moved=((move.start, move.target),))
    board, removals = settle(state, moved(state.board, dict(travel.moved)))
    after = replace(state, board=board, due=not removals or not tiles(board))
    return Step(after, paid(state, removals), (travel, *removals), move)


def outcome(state: State) -> Outcome | None:
    return None if any(EMPTY in row for row in state.board) else "over"
