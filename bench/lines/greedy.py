"""The baseline: make the longest open run."""

from gridsight.engine.core import Plan
from gridsight.engine.grid import EMPTY, Cell, inside, tiles
from gridsight.engine.lines import RULES, Move, State
from gridsight.engine.lines.balls import DIRECTIONS


def open_run(state: State, cell: Cell, ball: str) -> frozenset[Cell]:
    """The longest run of a ball at `cell` that has room to become a line, less the cell itself."""
    board, best = state.board, frozenset[Cell]()
    for down, right in DIRECTIONS:
        run, room = set(), 1
        for sign in (1, -1):
            r, c, unbroken = cell[0] + sign * down, cell[1] + sign * right, True
            while inside(board, (r, c)) and board[r][c] in (ball, EMPTY):
                unbroken = unbroken and board[r][c] == ball
                run |= {(r, c)} if unbroken else set()
                r, c, room = r + sign * down, c + sign * right, room + 1
        if room >= state.line and len(run) > len(best):
            best = frozenset(run)
    return best


def greedy(state: State) -> Plan[State]:
    """Among equal runs, it takes the ball whose own run is the shortest."""
    balls = tiles(state.board)
    left = {cell: len(open_run(state, cell, ball)) for cell, ball in balls.items()}
    runs: dict[tuple[Cell, str], frozenset[Cell]] = {}

    def merit(move: Move) -> tuple[int, int]:
        key = move.target, balls[move.start]
        if key not in runs:
            runs[key] = open_run(state, *key)
        return 0 if move.start in runs[key] else len(runs[key]), -left[move.start]

    return RULES.replay(state, [max(RULES.moves(state), key=merit)])
