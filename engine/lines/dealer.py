"""New balls: drawing the queue, and landing it."""

from dataclasses import replace
from itertools import product
from random import Random
from string import digits

from gridsight.engine import fields
from gridsight.engine.core import Phase, Step
from gridsight.engine.grid import EMPTY, Cell, Json, size, tiles, with_tiles
from gridsight.engine.lines.balls import DYNAMITE, GRADIENT
from gridsight.engine.lines.rules import paid, settle
from gridsight.engine.lines.state import PRESETS, SCORINGS, State

FIRST_BALLS = 5
SPECIAL_SHARE = 0.03  # of the balls dealt, for each of the three kinds


def with_double(state: State, pair: str, rng: Random) -> State:
    """Queue a double-colour ball: under its pair's digit, or one that no ball is using."""
    named, in_play = dict(state.doubles), "".join([*state.board, state.next])
    same = [digit for digit in named if named[digit] == pair]
    unused = sorted(set(digits).difference(in_play), key=lambda d: (d in named, d == "0", d))
    if not same and not unused:
        return replace(state, next=state.next + rng.choice(digits))
    digit = (same or unused)[0]
    doubles = tuple(sorted({**named, digit: pair}.items()))
    return replace(state, next=state.next + digit, doubles=doubles)


def with_queue(state: State, rng: Random, length: int = 0) -> State:
    """Draw the queue anew, as long as the preset says unless `length` is given."""
    letters = state.letters
    state = replace(state, next="", arrivals=())
    for _ in range(length or rng.choice(PRESETS[state.preset].queues)):
        kind = int(rng.random() / SPECIAL_SHARE) if state.specials else None
        if kind == 0:
            state = with_double(state, "".join(sorted(rng.sample(letters, 2))), rng)
        else:
            ball = GRADIENT if kind == 1 else DYNAMITE if kind == 2 else rng.choice(letters)
            state = replace(state, next=state.next + ball)
    return state


def landing(state: State, rng: Random) -> dict[Cell, str]:
    """Where the queue lands: each ball on its known cell if that is free, else at random."""
    board, others = state.board, list(state.next)
    known = {(r, c): ball for (r, c), ball in state.arrivals if board[r][c] == EMPTY}
    for ball in known.values():
        others.remove(ball)
    cells = product(*map(range, size(board)))
    free = [(r, c) for r, c in cells if board[r][c] == EMPTY and (r, c) not in known]
    return known | dict(zip(rng.sample(free, min(len(free), len(others))), others, strict=False))


def chance(state: State, rng: Random) -> Step[State]:
    """Land the queue if it is due, and again while the board has no ball to move."""
    phases: list[Phase] = []
    points = 0
    while state.due or not tiles(state.board):
        state = state if state.next else with_queue(state, rng)
        landed = landing(state, rng)
        board, removals = settle(state, with_tiles(state.board, landed))
        phases += [Phase(placed=tuple(landed.items())), *removals]
        points += paid(state, removals)
        state = with_queue(replace(state, board=board, due=False), rng)
    return Step(state, points, tuple(phases))


def new(settings: Json, rng: Random) -> State:
    preset = fields.choice(settings, "preset", State.preset, PRESETS)
    specials = fields.flag(settings, "specials")
    scoring = fields.choice(settings, "scoring", State.scoring, SCORINGS)
    blank = State(colors=PRESETS[preset].colours, preset=preset, specials=specials, scoring=scoring)
    return chance(with_queue(blank, rng, FIRST_BALLS), rng).state
