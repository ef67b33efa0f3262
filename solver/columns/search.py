"""The compiled search. A *move* is 3 × its column + its number of cycles."""

import numpy as np
from numpy.typing import NDArray

from gridsight.solver.columns.features import Scratch
from gridsight.solver.columns.value import DISCOUNT, Weights, gain, worth
from gridsight.solver.columns.well import PLAYING, STATUS, Ints, Terms, cycled, drop, orders
from gridsight.solver.compiled import kernel

Floats = NDArray[np.float64]


@kernel
def value_moves(
    source: Ints, piece: int, terms: Terms, weights: Weights, scratch: Scratch,
    wells: Ints, gains: Floats, values: Floats,
) -> float:  # fmt: skip
    """Fill in the well, the gain and the value of each move, and return the best value.

    An order that repeats another gets the value −∞.
    """
    best, different = -np.inf, orders(piece)
    for cycles in range(3):
        for c in range(terms.width):
            move = 3 * c + cycles
            values[move] = -np.inf
            if cycles < different:
                well = wells[move]
                drop(source, well, c, piece, terms)
                gains[move] = gain(well, terms)
                values[move] = gains[move] + DISCOUNT * worth(well, terms, weights, scratch)
                best = max(best, values[move])
        piece = cycled(piece)
    return best


@kernel
def value_replies(
    sources: Ints, piece: int, terms: Terms, weights: Weights, scratch: Scratch,
    wells: Ints, gains: Floats, values: Floats, wanted: Ints,
) -> None:  # fmt: skip
    """`value_moves` from each of the wanted wells in which the game goes on."""
    for i in wanted:
        if sources[i, STATUS] == PLAYING:
            value_moves(sources[i], piece, terms, weights, scratch, wells[i], gains[i], values[i])


@kernel
def value_pieces(
    source: Ints, pieces: Ints, terms: Terms, weights: Weights, scratch: Scratch,
    wells: Ints, gains: Floats, values: Floats, best: Floats,
) -> None:  # fmt: skip
    """Fill in the value of the best move of each piece that may come."""
    for i in range(len(pieces)):
        best[i] = value_moves(source, pieces[i], terms, weights, scratch, wells, gains, values)
