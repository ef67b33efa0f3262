"""Columns' benchmarks: `python -m bench.columns [speed] [strength]`."""

import argparse
from collections.abc import Callable
from itertools import islice
from random import Random

import numpy as np

from bench.columns.baseline import greedy
from bench.report import chosen_parts, mean, share, show, timed
from gridsight.engine.columns import DIFFICULTIES, MODES, RULES, State, moves, outcome, play
from gridsight.engine.core import Plan
from gridsight.engine.grid import Json
from gridsight.selfplay import turns
from gridsight.solver.budget import Budget
from gridsight.solver.columns import solve
from gridsight.solver.columns.encoding import piece_of, terms_of, well_of
from gridsight.solver.columns.well import WEIGHTED, Ints, Terms, drop
from gridsight.solver.compiled import kernel

Player = Callable[[State], Plan[State]]
REPEATS = 200  # of the compiled placements, to make their time measurable


def solver(seconds: float) -> Player:
    return lambda state: solve(state, Budget(seconds, threads=1))


@kernel
def place_all(wells: Ints, placements: Ints, terms: Terms, after: Ints, repeats: int) -> int:
    """Each placement is a well's number, a column and a piece. Returns their points."""
    weighted = 0
    for _ in range(repeats):
        for i in range(len(placements)):
            drop(wells[placements[i, 0]], after, placements[i, 1], placements[i, 2], terms)
            weighted += after[WEIGHTED]
    return 10 * weighted // repeats


def speed(args: argparse.Namespace) -> None:
    """Every move of positions from the solver's own game, with its whole chain."""
    rng = Random(args.seed)
    game = turns(RULES, RULES.new({}, rng), rng, solver(0))
    states = [luck.state for _, luck in islice(game, args.positions) if not outcome(luck.state)]
    legal = [(i, state, move) for i, state in enumerate(states) for move in moves(state)]
    wells, terms = np.array([well_of(state) for state in states]), terms_of(states[0])
    placements = np.array([(i, m.column, piece_of(m.tiles, s.kinds)) for i, s, m in legal])

    def plain() -> int:
        return sum(play(state, move).points for _, state, move in legal)

    def compiled() -> int:
        return place_all(wells, placements, terms, wells[0].copy(), REPEATS)

    if plain() != compiled():
        raise SystemExit("the compiled rules and the plain ones give different points")
    slow, fast = len(legal) / timed(plain, 3), REPEATS * len(legal) / timed(compiled, 3)
    show("placements a second, plain engine", f"{slow:,.0f}")
    show("placements a second, compiled", f"{fast:,.0f}")
    show("  ratio", f"{fast / slow:,.0f}")
    for seconds in (0, 0.02):
        times = [1000 * timed(lambda: solver(seconds)(state)) for state in states]  # noqa: B023
        show(f"ms for a plan with {seconds:g} s to think", mean(times))


def match(player: Player, settings: Json, seeds: range) -> tuple[int, list[float]]:
    """The games won, and each game's points a piece."""
    won, rates = 0, []
    for seed in seeds:
        rng = Random(seed)
        played = list(turns(RULES, RULES.new(settings, rng), rng, player))
        won += outcome(played[-1][1].state) == "won"
        rates.append(sum(step.points + luck.points for step, luck in played) / len(played))
    return won, rates


def strength(args: argparse.Namespace) -> None:
    seeds = range(args.seed, args.seed + args.games)
    for mode in args.modes:
        settings = {
            **{key: vars(args)[key] for key in ("difficulty", "length", "bombs")},
            "mode": mode,
        }
        means = []
        for name, player in (("solver", solver(args.seconds)), ("greedy", greedy)):
            won, rates = match(player, settings, seeds)
            show(f"{mode}, {name}: all 20 levels", share(won, args.games))
            show(f"{mode}, {name}: points a piece", mean(rates))
            means.append(np.mean(rates))
        show(f"{mode}: ratio of points a piece", f"{means[0] / means[1]:.2f}")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("--positions", type=int, default=200)
    parser.add_argument("--games", type=int, default=50)
    parser.add_argument("--seconds", type=float, default=0, help="0: the two known pieces only")
    parser.add_argument("--modes", nargs="+", choices=MODES, default=MODES)
    parser.add_argument("--difficulty", choices=DIFFICULTIES, default="hard")
    parser.add_argument("--length", type=int, choices=(1, 2, 3), default=3)
    parser.add_argument("--bombs", action="store_true")
    every = {part.__name__: part for part in (speed, strength)}
    parts, args = chosen_parts(parser, list(every))
    for part in parts:
        every[part](args)


if __name__ == "__main__":
    main()
