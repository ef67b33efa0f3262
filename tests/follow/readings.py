"""Readings made of engine states, as a faultless reader would give them."""

from dataclasses import replace
from random import Random
from string import ascii_lowercase

import numpy as np

import gridsight
from gridsight.engine.grid import size
from gridsight.follow.games import succession_of
from gridsight.vision.geometry import Lattice
from gridsight.vision.reading import Reading

SHOWN = ("game", "board", "pieces", "next", "falling")


def reading_of(state, score=None, rename=None, **others):
    """It has only what a picture shows. With `rename`, a seed, the colours get other letters."""
    position = {key: value for key, value in state.to_json().items() if key in SHOWN}
    if rename is not None and gridsight.GAMES[state.game].free_names:
        table = str.maketrans(ascii_lowercase, "".join(Random(rename).sample(ascii_lowercase, 26)))
        position["board"] = [row.translate(table) for row in position["board"]]
        if "next" in position:
            position["next"] = position["next"].translate(table)
        if falling := position.get("falling"):
            falling["tiles"] = falling["tiles"].translate(table)
    lattice = Lattice.in_box((0, 0, 64, 64), *size(state.board))
    image = np.zeros((64, 64, 3), np.uint8)
    return Reading(gridsight.parse(position), image, lattice, {}, score=score, **others)


def misread(reading, cell, tile, doubted=True):
    board = [list(row) for row in reading.state.board]
    board[cell[0]][cell[1]] = tile
    state = gridsight.parse(reading.state.to_json() | {"board": board})
    return replace(reading, state=state, doubtful=(*reading.doubtful, cell) if doubted else ())


def take(tracker, reading):
    return tracker.take(lambda _: reading)


def random_game(name, seed, moves, **settings):
    """Each state with the step that led to it, None for the first."""
    rules, rng = succession_of(name).game.rules, Random(seed)
    state = rules.new(settings, rng)
    yield state, None
    for _ in range(moves):
        if rules.outcome(state):
            return
        steps = [rules.play(state, move) for move in some(list(rules.moves(state)), rng)]
        step = max(steps, key=lambda s: (len(s.cleared), -sum(s.move.to_json().get("at", ()))))
        state = rules.deal(step.state, rng)
        yield state, step


def some(moves, rng):
    return rng.sample(moves, min(len(moves), 40))


def blocks(seed, moves=40, combo=0, **settings):
    """A game of the block puzzle: each state with its score."""
    score, carried = 5000, None
    for state, step in random_game("blockblast", seed, moves, **settings):
        if carried is None:
            carried = replace(state, combo=combo if state.combo is not None else None)
        else:
            step = gridsight.GAMES["blockblast"].rules.play(carried, step.move)
            score += step.points
            carried = replace(step.state, pieces=state.pieces)
        yield carried, score
