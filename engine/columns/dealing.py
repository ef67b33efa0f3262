"""All chance: new pieces, and Rising's rows."""

from dataclasses import replace
from random import Random

from gridsight.engine import fields, limits
from gridsight.engine.columns.position import from_json
from gridsight.engine.columns.rules import credited, outcome, points, row_is_due
from gridsight.engine.columns.state import COLUMNS, ROWS, State
from gridsight.engine.columns.tables import DIFFICULTIES
from gridsight.engine.columns.well import as_board, at_rest, chain, runs
from gridsight.engine.core import Phase, Step
from gridsight.engine.grid import EMPTY, Json, size, tiles


def risen(state: State, rng: Random) -> Step[State]:
    """Push a row up from the bottom. Its tiles make no run, unless every kind would."""
    board, phases = at_rest(state.board)
    rows, columns = size(board)
    well = {(r - 1, c): tile for (r, c), tile in tiles(board).items()}
    lifted = tuple(((r + 1, c), (r, c)) for r, c in well)
    row = [(rows - 1, c) for c in range(columns)]
    for cell in row:
        near = {(r, c): x for (r, c), x in well.items() if r >= rows - 3 and abs(c - cell[1]) < 3}
        kinds = rng.sample(state.kinds, state.colors)
        well[cell] = next((x for x in kinds if cell not in runs(near | {cell: x})), kinds[0])
    phases.append(Phase(moved=lifted, placed=tuple((cell, well[cell]) for cell in row)))
    rested, beats, steps = chain(well, rows)
    after = replace(state, board=as_board(rested, board), counter=state.settings.first_counter)
    if (piece := state.falling) and piece.lowest > 0:  # lifted too, to stay clear of the tiles
        after = replace(after, falling=replace(piece, row=piece.row - 1))
    return Step(credited(after, steps), points(state, steps), (*phases, *beats))


def refilled(state: State, rng: Random) -> State:
    if state.falling and state.next:
        return state
    kinds = state.kinds

    def piece() -> str:
        return "".join(rng.choices(kinds, k=state.length))

    falling = state.piece or state.entering(piece())
    return replace(state, falling=falling, next=state.earned or piece(), earned=None)


def chance(state: State, rng: Random) -> Step[State]:
    step = risen(state, rng) if row_is_due(state) and not outcome(state) else Step(state)
    return step if outcome(step.state) else replace(step, state=refilled(step.state, rng))


def new(settings: Json, rng: Random) -> State:
    """Beside the keys of a position, the settings are "difficulty", "rows" and "columns"."""
    (low_rows, low_columns), (high_rows, high_columns) = limits.BOARDS[State.game]
    rows = fields.whole(settings, "rows", ROWS, low_rows, high_rows)
    columns = fields.whole(settings, "columns", COLUMNS, low_columns, high_columns)
    kinds = DIFFICULTIES[fields.choice(settings, "difficulty", "hard", DIFFICULTIES)]
    given = {key: value for key, value in settings.items() if value is not None}
    empty = from_json({"colors": kinds, **given, "board": [EMPTY * columns] * rows})
    return refilled(empty, rng)
