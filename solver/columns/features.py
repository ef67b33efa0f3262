"""What the evaluation sees of a well.

A *pattern* tells where a tile's likes lie around it. A *trigger* is one tile that would set off a
chain if a piece brought it to its cell. *Inputs* are the facts about the whole well, each one-hot.
"""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from gridsight.solver.columns.well import (
    COUNT,
    RISING,
    STEPS,
    WEIGHTED,
    WELL_WORDS,
    Ints,
    Terms,
    code_at,
    column_at,
    copy,
    height,
    run_chain,
    store,
    tallest,
    topped,
)
from gridsight.solver.compiled import step

USUAL_ROOM = 12  # a taller well is played as if it had this room, so that it stays low too
WALL = 32  # in place of the five cells of a neighbouring column
SIDES = (WALL + 1) * (WALL + 2) // 2  # left and right, in either order
PATTERNS = SIDES * 16 * 4
SPACER = 14  # this code and the next stand for a piece's tiles under a trigger
MARGIN = 2  # masks have empty columns at each side and empty cells under the floor
MASK_WORDS = 16  # for each code

# Where each group of inputs begins. Input 0 stands for nothing, and has no weights.
FREE = 1  # each column's free cells, by its place
SLOPE = FREE + 4 * 14  # the step from each column to the next
FILL = SLOPE + 2 * 13
PEAK = FILL + 25
TRIGGER = PEAK + 14  # each trigger's height above its column, and its chain's steps
KIND = TRIGGER + 3 * 10  # each kind's longest chain
BEST = KIND + 11
SECOND = BEST + 24  # the best points of any other kind
RELIEF = SECOND + 24  # the peak after the best chain
MODE = RELIEF + 14
DEAL = MODE + 3  # the length of pieces and the number of kinds
COUNTER = DEAL + 3 * 4
INPUTS = COUNTER + 11
GROUPS = SIDES, FREE, SLOPE, FILL, PEAK, TRIGGER, KIND, BEST, SECOND, RELIEF, MODE, DEAL, COUNTER
HIDDEN = 32


class Scratch(NamedTuple):
    """One thread's working memory."""

    trial: Ints  # a well
    masks: Ints  # for each code and column, one bit a cell
    patterns: NDArray[np.uint32]
    inputs: NDArray[np.uint32]
    hidden: NDArray[np.float32]


def new_scratch() -> Scratch:
    trial, masks = np.zeros(WELL_WORDS, np.int64), np.zeros(16 * MASK_WORDS, np.int64)
    patterns, inputs = np.zeros((2, 512), np.uint32)
    return Scratch(trial, masks, patterns, inputs, np.zeros(HIDDEN, np.float32))


@step
def mask_at(masks: Ints, code: int, c: int) -> int:
    return int(masks[np.uint64(code * MASK_WORDS + MARGIN + c)])


@step
def fill_masks(well: Ints, masks: Ints, width: int) -> None:
    for word in range(len(masks)):
        masks[word] = 0
    for c in range(width):
        column = column_at(well, c)
        for level in range(height(column)):
            masks[np.uint64(code_at(column, level) * MASK_WORDS + MARGIN + c)] |= 4 << level


@step
def list_patterns(well: Ints, masks: Ints, width: int, patterns: NDArray[np.uint32]) -> int:
    """For each tile: its likes within two rows in its own and both next columns, and its depth."""
    count = 0
    for c in range(width):
        column = column_at(well, c)
        top = height(column)
        for level in range(top):
            code = code_at(column, level)
            left = (mask_at(masks, code, c - 1) >> level) & 31 if c else WALL
            right = (mask_at(masks, code, c + 1) >> level) & 31 if c < width - 1 else WALL
            own = mask_at(masks, code, c) >> level
            more, depth = max(left, right), top - 1 - level
            sides = (more * (more + 1) >> 1) + min(left, right)
            layer = (depth > 0) + (depth > 2) + (depth > 4)
            patterns[np.uint64(count)] = sides << 6 | (own & 3 | own >> 1 & 12) << 2 | layer
            count += 1
    return count


@step
def triggers(masks: Ints, code: int, c: int, top: int) -> int:
    """The cells above column c, from its top up, in which this tile would complete a run."""
    far_left, left = mask_at(masks, code, c - 2), mask_at(masks, code, c - 1)
    right, far_right = mask_at(masks, code, c + 1), mask_at(masks, code, c + 2)
    own = mask_at(masks, code, c)
    cells = own << 1 & own << 2 | left & (far_left | right) | right & far_right
    cells |= left << 1 & (far_left << 2 | right >> 1) | right >> 1 & far_right >> 2
    cells |= left >> 1 & (far_left >> 2 | right << 1) | right << 1 & far_right << 2
    return cells >> (top + MARGIN)


@step
def set_off(well: Ints, trial: Ints, width: int, c: int, lift: int, code: int) -> None:
    copy(well, trial, width)
    column = column_at(well, c)
    for spacer in range(lift):
        column = topped(column, SPACER + spacer)
    store(trial, c, topped(column, code))
    run_chain(trial, width)


@step
def free_cells(top: int, terms: Terms) -> int:
    return max(0, min(terms.room, USUAL_ROOM) + 1 - top)


@step
def size_class(weighted: int) -> int:
    return min(23, int(1.4 * np.sqrt(weighted)))


@step
def list_chains(well: Ints, terms: Terms, scratch: Scratch, count: int) -> int:
    """Inputs for every trigger, each kind's longest chain, and the two best kinds' points."""
    trial, masks, inputs = scratch.trial, scratch.masks, scratch.inputs
    best = second = 0
    relief = tallest(well, terms.width)
    for code in range(1, terms.colors + 1):
        most = longest = 0
        for c in range(terms.width):
            top = height(column_at(well, c))
            cells = triggers(masks, code, c, top) & ((1 << terms.length) - 1)
            while cells:
                lift = ((cells & -cells) >> 1) & 3  # of bit 0, 1 or 2
                cells &= cells - 1
                set_off(well, trial, terms.width, c, lift, code)
                inputs[count] = TRIGGER + 10 * lift + min(trial[STEPS], 10) - 1
                count += 1
                if trial[WEIGHTED] > max(best, most):
                    relief = tallest(trial, terms.width)
                most, longest = max(most, trial[WEIGHTED]), max(longest, trial[STEPS])
        inputs[count] = KIND + min(longest, 10)
        count += 1
        best, second = max(best, most), max(second, min(best, most))
    inputs[count], inputs[count + 1] = BEST + size_class(best), SECOND + size_class(second)
    inputs[count + 2] = RELIEF + free_cells(relief, terms)
    return count + 3


@step
def list_outline(well: Ints, terms: Terms, inputs: NDArray[np.uint32]) -> int:
    """Inputs for the columns' heights and for the game's terms."""
    count = free = before = 0
    for c in range(terms.width):
        top, inward = height(column_at(well, c)), min(c, terms.width - 1 - c)
        place = 3 if c == terms.entry else min(inward, 2)
        inputs[count] = FREE + 14 * place + free_cells(top, terms)
        slope = min(6, max(-6, top - before if 2 * c <= terms.width else before - top))
        inputs[count + 1] = SLOPE + 13 * (c == 1 or not inward) + 6 + slope if c else 0
        count, free, before = count + 2, free + free_cells(top, terms), top
    inputs[count] = FILL + min(24, 2 * free // terms.width)
    inputs[count + 1] = PEAK + free_cells(tallest(well, terms.width), terms)
    inputs[count + 2] = MODE + terms.mode
    inputs[count + 3] = DEAL + 4 * (terms.length - 1) + min(3, max(0, terms.colors - 4))
    counter = min(10, max(0, well[COUNT] + 1) // 2)
    inputs[count + 4] = COUNTER + counter if terms.mode == RISING else 0
    return count + 5
