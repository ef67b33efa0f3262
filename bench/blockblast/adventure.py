"""Seeded levels with gems on the board and on the tray's pieces. They are our own design."""

from collections.abc import Callable
from dataclasses import replace
from random import Random

from gridsight.engine.blockblast import BLOCK, PRESETS, Move, State, deal, full_lines, play
from gridsight.engine.grid import Cell, tiles, with_tiles

Player = Callable[[State], list[Move]]
FILL = 0.2  # at least, of the first board: random pieces and their mirror images
ON_BOARD = 10  # gems
CARRYING = 0.4  # the share of pieces that bring a gem
ASKED = 25  # gems
MOST_PIECES = 300


def first_board(rules: str, dealer: str, rng: Random) -> State:
    preset, side = PRESETS[rules], PRESETS[rules].side
    left: set[Cell] = set()
    while len(left) < FILL * side**2 / 2:
        piece = rng.choice([shape for shape in preset.shapes if len(shape[0]) <= side // 2])
        top, start = rng.randint(0, side - len(piece)), rng.randint(0, side // 2 - len(piece[0]))
        left |= {(top + r, start + c) for r, c in tiles(piece)}
    board = with_tiles(preset.empty, {(r, x): BLOCK for r, c in left for x in (c, side - 1 - c)})
    if full_lines(board, preset):
        return first_board(rules, dealer, rng)
    targets = frozenset(rng.sample(sorted(tiles(board)), ON_BOARD))
    level = deal(State(board, combo=0, targets=targets, rules=rules), rng)  # the first tray is fair
    return replace(level, dealer=dealer)


def pieces_needed(player: Player, rules: str, dealer: str, seed: int) -> int | None:
    """To collect what the level asks for; None if it is lost."""
    rng = Random(seed)
    state, collected, placed = first_board(rules, dealer, rng), 0, 0
    while placed < MOST_PIECES:
        state = deal(state, rng)
        cells = [sorted(tiles(piece or ())) for piece in state.pieces or ()]
        carried = (frozenset(rng.sample(own, int(rng.random() < CARRYING))) for own in cells)
        state = replace(state, piece_targets=tuple(carried))
        for move in player(state):
            after = play(state, move).state
            state, collected, placed = after, collected + state.gems - after.gems, placed + 1
            if collected >= ASKED:
                return placed
        if any(state.pieces or ()):
            break
    return None
