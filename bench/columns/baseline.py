"""The greedy player: most tiles now, else the lowest column."""

from gridsight.engine.columns import RULES, Move, State, heights, turns
from gridsight.engine.core import Plan
from gridsight.solver.columns.encoding import piece_of, terms_of, well_of
from gridsight.solver.columns.well import TILES, drop


def greedy(state: State) -> Plan[State]:
    """It counts tiles with the solver's kernel, only to be quick."""
    assert state.piece
    source, terms, tops, kinds = well_of(state), terms_of(state), heights(state.board), state.kinds
    after = source.copy()

    def merit(move: Move) -> tuple[int, int]:
        drop(source, after, move.column, piece_of(move.tiles, kinds), terms)
        return int(after[TILES]), -tops[move.column]

    moves = (Move(c, order) for c in range(terms.width) for order in turns(state.piece.tiles))
    return RULES.replay(state, [max(moves, key=merit)])
