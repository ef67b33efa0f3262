"""Measure the Block Blast solver beside its baselines: `python -m bench.blockblast [PART...]`.

speed: a default decision against the classic method. survive and score: each goal's strength.
strength: both. Training uses other seeds, and another generator, than these games.
"""

import argparse
import math
import statistics
from collections.abc import Callable, Iterator
from functools import partial
from itertools import chain, count, islice
from random import Random

from bench.blockblast.baselines import compiled_classic, most_points
from bench.blockblast.classic import classic
from bench.report import Z, chosen_parts, mean, share, show, timed
from gridsight.engine.blockblast import GOALS, RULES, SLOTS, Move, State, deal
from gridsight.engine.core import Plan
from gridsight.solver.blockblast.plans import best_plan, moves_of, ranked
from gridsight.solver.budget import Budget

Player = Callable[[State], list[Move]]
GAME_TRAYS = 300


def ours(budget: Budget) -> Player:
    """The moves of `solve`, without the work of its words and alternatives."""
    return lambda state: moves_of(ranked(state, budget)[0])


def trays(player: Player, goal: str, dealer: str, seed: int) -> Iterator[Plan[State]]:
    """One game's trays, as long as they are placed whole."""
    rng = Random(seed)
    state = RULES.new({"goal": goal, "dealer": dealer}, rng)
    while len(moves := player(state)) == SLOTS:
        plan = RULES.replay(state, moves)
        yield plan
        state = deal(plan.end, rng)


def ratio(above: list[float], below: list[float]) -> str:
    """The ratio of two independent means, with its interval."""
    spread = sum(statistics.variance(x) / statistics.fmean(x) ** 2 / len(x) for x in (above, below))
    value = statistics.fmean(above) / statistics.fmean(below)
    return f"{value:,.1f} ± {value * Z * math.sqrt(spread):,.1f}"


def survive(args: argparse.Namespace, player: Player) -> None:
    lives = []
    for name, one in (("classic method", compiled_classic), ("ours", player)):
        seeds = range(args.seed, args.seed + args.deaths)
        lives.append([float(sum(1 for _ in trays(one, "survive", args.dealer, s))) for s in seeds])
        show(f"trays per death, {args.dealer}, {args.deaths} deaths: {name}", mean(lives[-1]))
    show("ours / classic method", ratio(lives[1], lives[0]))


def score(args: argparse.Namespace, player: Player) -> None:
    totals = []
    for name, one in (("most points in each tray", most_points), ("ours", player)):
        points, dry = [], 0
        for seed in range(args.seed, args.seed + args.games):
            game = list(islice(trays(one, "score", "fair", seed), GAME_TRAYS))
            points.append(float(sum(plan.points for plan in game)))
            dry += sum(not plan.end.combo for plan in game)
        totals.append(points)
        show(f"points in {GAME_TRAYS} fair trays: {name}", mean(points))
        show(f"trays without a clear: {name}", share(dry, args.games * GAME_TRAYS))
    show("ours / most points in each tray", ratio(totals[1], totals[0]))


def speed(args: argparse.Namespace, player: Player) -> None:
    """Whole decisions, past the cache: search, risk, reasons, alternatives and their replay."""
    for goal in GOALS:
        games = (trays(player, goal, "observed", seed) for seed in count(args.seed))
        plans = islice(chain.from_iterable(games), 10, 10 + 10 * args.positions, 10)
        states = [plan.start for plan in plans]
        best_plan(states[0], Budget(0.001))
        quick = [timed(partial(best_plan, state, Budget(0.001)), repeats=5) for state in states]
        slow = [timed(partial(classic, state)) for state in states]
        show(f"{goal}: a default decision, ms", mean([1000 * seconds for seconds in quick]))
        show(f"{goal}: the classic method in plain Python, ms", mean([1000 * s for s in slow]))
        show(f"{goal}: times faster", ratio(slow, quick))


PARTS = {"speed": [speed], "strength": [survive, score], "survive": [survive], "score": [score]}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--positions", type=int, default=20, help="speed: for each goal")
    parser.add_argument("--deaths", type=int, default=200, help="survive")
    parser.add_argument("--dealer", choices=("uniform", "observed"), default="uniform")
    parser.add_argument("--games", type=int, default=100, help="score")
    parser.add_argument("--seconds", type=float, default=0.001)
    parser.add_argument("--seed", type=int, default=1, help="of the first game")
    parts, args = chosen_parts(parser, list(PARTS))
    if min(args.positions, args.deaths, args.games) < 2:
        parser.error("an interval needs at least 2 positions, deaths and games")
    for measure in dict.fromkeys(measure for part in parts for measure in PARTS[part]):
        measure(args, ours(Budget(args.seconds)))


if __name__ == "__main__":
    main()
