"""Moving, landing, and what each mode makes of a chain."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from typing import cast

from gridsight.engine.columns.state import Falling, Move, State
from gridsight.engine.columns.tables import (
    BOMBS,
    LEVELS,
    bomb_earned,
    counter_change,
    seconds_gained,
)
from gridsight.engine.columns.well import as_board, at_rest, chain, heights, vanish
from gridsight.engine.core import Outcome, Phase, Step
from gridsight.engine.errors import IllegalMove
from gridsight.engine.grid import EMPTY, Cell, Rows, tiles


@dataclass(frozen=True)
class Drop(Step[State]):
    """A Step that also tells what its phases cannot: tiles above the well take part in chains."""

    landing: tuple[Cell, ...] = ()  # where the piece's tiles come to lie, from the top
    chain: tuple[int, ...] = ()  # the tiles removed by each step; these are the last phases


def turns(piece: str) -> list[str]:
    """The piece after 0, 1 and 2 cycles."""
    return [piece[n:] + piece[:n] for n in range(len(piece))]


def presses(state: State, move: Move) -> str:
    """The keys that bring the piece from where it is to where a legal move drops it."""
    piece = cast(Falling, state.piece)
    cycles, shift = turns(piece.tiles).index(move.tiles), move.column - piece.column
    keys = [("", "cycle once", "cycle twice")[cycles]]
    keys += [f"{'left' if shift < 0 else 'right'} {abs(shift)}"] if shift else []
    return ", ".join(filter(None, keys)) or "straight down"


def reach(board: Rows, piece: Falling) -> range:
    """The columns to which the piece can move."""
    row = board[piece.lowest] if piece.lowest >= 0 else EMPTY * len(board[0])
    left, right = row[: piece.column], row[piece.column + 1 :]
    return range(len(left.rstrip(EMPTY)), len(row) - len(right.lstrip(EMPTY)))


def outcome(state: State) -> Outcome | None:
    if state.level == LEVELS and state.removed >= state.target:
        return "won"
    top = state.board[: state.settings.headroom]
    full = (
        any(row.strip(EMPTY) for row in top) and max(heights(at_rest(state.board)[0])) > state.room
    )
    return "lost" if full or (state.mode == "timer" and state.seconds <= 0) else None


def row_is_due(state: State) -> bool:
    return state.mode == "rising" and state.counter <= 0


def moves(state: State) -> Iterator[Move]:
    piece = state.piece
    if piece and not outcome(state) and not row_is_due(state):
        for column in reach(at_rest(state.board)[0], piece):
            yield from (Move(column, order) for order in dict.fromkeys(turns(piece.tiles)))


def checked_piece(state: State, board: Rows, move: Move) -> Falling:
    piece = state.piece
    if outcome(state):
        raise IllegalMove("the game is over")
    if piece is None:
        raise IllegalMove("there is no piece to drop")
    if row_is_due(state):
        raise IllegalMove("the counter has run out, and a row must rise first")
    if move.tiles not in turns(piece.tiles):
        raise IllegalMove(f"the piece {piece.tiles} cannot be cycled into {move.tiles}")
    if not 0 <= move.column < len(board[0]):
        raise IllegalMove(f"the well has no column {move.column + 1}")
    if move.column not in reach(board, piece):
        raise IllegalMove(f"tiles bar the piece's way to column {move.column + 1}")
    return piece


def play(state: State, move: Move) -> Drop:
    """Drop the piece and run the chain. A board caught in an animation first comes to rest."""
    board, phases = at_rest(state.board)
    piece = checked_piece(state, board, move)
    rows, column = len(board), move.column
    top = rows - heights(board)[column]
    landing = tuple((r, column) for r in range(top - len(move.tiles), top))
    path = tuple((r, column) for r in range(max(0, piece.lowest), top))
    steps: list[int] = []
    if move.tiles in BOMBS:
        gone = frozenset((r, column) for r in range(top, min(rows, top + int(move.tiles))))
        well, blast = vanish(tiles(board), gone, rows)
        phases.append(replace(blast, path=path, swept=gone | set(landing)))
    else:
        placed = dict(zip(landing, move.tiles, strict=True))
        phases.append(Phase(path, placed=tuple(x for x in placed.items() if x[0][0] >= 0)))
        well, beats, steps = chain(tiles(board) | placed, rows)
        phases += beats
    after = advanced(replace(state, board=as_board(well, board)), steps)
    after = credited(charged(after, steps), steps)
    return Drop(after, points(state, steps), tuple(phases), move, 0, landing, tuple(steps))


def points(state: State, steps: list[int]) -> int:
    return state.settings.tile_points * sum(s * count for s, count in enumerate(steps, 1))


def advanced(state: State, steps: list[int]) -> State:
    """Move the queue up. A bomb comes after the piece that was already shown."""
    bomb = (bomb_earned(max(steps, default=0)) if state.bombs else None) or state.earned
    if state.falling and state.next:
        return replace(state, falling=state.entering(state.next), next=bomb, earned=None)
    return replace(state, falling=None, next=None, earned=bomb)


def charged(state: State, steps: list[int]) -> State:
    """The clock or the counter after a piece."""
    settings = state.settings
    if state.mode == "timer":
        gain = sum(map(seconds_gained, steps)) + settings.chain_seconds * len(steps[1:])
        return replace(state, seconds=state.seconds + gain - settings.piece_seconds)
    if state.mode == "rising":
        counter = state.counter + counter_change(sum(steps))
        return replace(state, counter=min(counter, settings.first_counter))
    return state


def credited(state: State, steps: list[int]) -> State:
    """Count a chain's tiles toward the level; what is left over counts toward the next."""
    settings = state.settings
    level, removed, seconds, counter = state.level, state.removed, state.seconds, state.counter
    removed += sum(steps)
    while level < LEVELS and removed >= settings.target(level):
        level, removed, counter = (
            level + 1,
            removed - settings.target(level),
            settings.first_counter,
        )
        seconds += settings.level_seconds if state.mode == "timer" else 0
    seconds = max(0, round(seconds, 3))
    return replace(state, level=level, removed=removed, seconds=seconds, counter=counter)


def elapse(state: State, seconds: float) -> State:
    """Charge Timer's clock with real time. Such a game sets "piece_seconds" to 0."""
    if state.mode != "timer":
        return state
    return replace(state, seconds=max(0, round(state.seconds - seconds, 3)))
