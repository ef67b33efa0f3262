"""Measure the Block Blast solver beside its baselines: `python -m bench.blockblast [PART...]`.

speed: a default decision against the classic method. survive and score: each goal's strength.
strength: both. rate: deaths too rare to count. adventure: levels with gems. `--rules` picks a
sibling. Training uses other seeds, and another generator, than these games.
"""

import argparse
import math
import statistics
import time
from collections.abc import Iterator
from dataclasses import replace
from functools import partial
from itertools import chain, count, islice, product
from random import Random

from bench.blockblast.adventure import Player, pieces_needed
from bench.blockblast.baselines import compiled_classic, most_points
from bench.blockblast.classic import classic
from bench.blockblast.death_rate import risks_run, sum_interval
from bench.report import Z, chosen_parts, mean, share, show, timed
from gridsight.engine.blockblast import BLOCK_BLAST, GOALS, PRESETS, RULES, SLOTS, Move, State, deal
from gridsight.engine.core import Plan
from gridsight.solver.blockblast.goals import last_stakes
from gridsight.solver.blockblast.plans import best_plan, finalists_of, moves_of, ranked
from gridsight.solver.blockblast.search import PLACES
from gridsight.solver.budget import Budget

GAME_TRAYS = 300
BATCHES = 50  # for the interval of a rate: risks come in runs, so trays are not independent
SCORED_TRAYS = 2_000
MILLION = 1_000_000


def ours(budget: Budget) -> Player:
    """The moves of `solve`, without the work of its words and alternatives."""
    return lambda state: moves_of(state, ranked(state, budget, wanted=1)[0])


def most_gems(state: State) -> list[Move]:
    """Of the ways to place the tray, one that collects the most gems, then the most points."""
    return moves_of(state, finalists_of(state, last_stakes(state), PLACES, 1)[0])


def trays(player: Player, rules: str, goal: str, dealer: str, seed: int) -> Iterator[Plan[State]]:
    """One game's trays, as long as they are placed whole."""
    rng = Random(seed)
    state = RULES.new({"rules": rules, "goal": goal, "dealer": dealer}, rng)
    while len(moves := player(state)) == SLOTS:
        plan = RULES.replay(state, moves)
        yield plan
        state = deal(plan.end, rng)


def ratio(above: list[float], below: list[float]) -> str:
    """The ratio of two independent means, with its interval."""
    spread = sum(statistics.variance(x) / statistics.fmean(x) ** 2 / len(x) for x in (above, below))
    value = statistics.fmean(above) / statistics.fmean(below)
    digits = 1 if value >= 10 else 2
    return f"{value:,.{digits}f} ± {value * Z * math.sqrt(spread):,.{digits}f}"


def survive(args: argparse.Namespace, player: Player) -> None:
    lives = []
    for name, one in (("classic method", compiled_classic), ("ours", player)):
        seeds = range(args.seed, args.seed + args.deaths)
        games = (trays(one, args.rules, "survive", args.dealer, seed) for seed in seeds)
        lives.append([float(sum(1 for _ in game)) for game in games])
        show(f"trays per death, {args.dealer}, {args.deaths} deaths: {name}", mean(lives[-1]))
    show("ours / classic method", ratio(lives[1], lives[0]))


def rate(args: argparse.Namespace, player: Player) -> None:
    games = (trays(player, args.rules, args.goal, "observed", seed) for seed in count(args.seed))
    sample = islice(chain.from_iterable(games), SCORED_TRAYS)
    points = statistics.fmean(plan.points for plan in sample)
    run = risks_run(args.rules, args.goal, Budget(args.seconds), args.seed)
    size, began = args.trays // BATCHES, time.process_time()
    batches = [list(map(sum, zip(*islice(run, size), strict=True))) for _ in range(BATCHES)]
    risks, deaths = zip(*batches, strict=True)
    expected, played = (sum(risks), *sum_interval(risks)), size * BATCHES
    life, most, least = (played / x if x else math.inf for x in expected)
    show(f"{args.rules}, {args.goal}, observed: trays", f"{played:,}")
    show("ms a tray", f"{1000 * (time.process_time() - began) / played:.2f}")
    show("deaths: counted", sum(deaths))
    show("deaths: the sum of the exact risks", "{:,.3f} ({:,.3f} to {:,.3f})".format(*expected))
    show("trays per death, by the exact risks", f"{life:,.0f} ({least:,.0f} to {most:,.0f})")
    if not PRESETS[args.rules].scoring.multiplies:
        lucky = (math.exp(-MILLION / points / length) for length in (life, least, most))
        show(f"points a tray, in {SCORED_TRAYS:,} trays", f"{points:.1f}")
        show("games that reach a million points", "{:.1%} ({:.1%} to {:.1%})".format(*lucky))


def score(args: argparse.Namespace, player: Player) -> None:
    totals = []
    for name, one in (("most points in each tray", most_points), ("ours", player)):
        points, dry = [], 0
        for seed in range(args.seed, args.seed + args.games):
            game = list(islice(trays(one, args.rules, "score", "fair", seed), GAME_TRAYS))
            points.append(float(sum(plan.points for plan in game)))
            dry += sum(not any(step.cleared for step in plan.steps) for plan in game)
        totals.append(points)
        show(f"points in {GAME_TRAYS} fair trays: {name}", mean(points))
        show(f"trays without a clear: {name}", share(dry, args.games * GAME_TRAYS))
    show("ours / most points in each tray", ratio(totals[1], totals[0]))


def adventure(args: argparse.Namespace, player: Player) -> None:
    def blind(state: State) -> list[Move]:
        return player(replace(state, piece_targets=State.piece_targets))

    players = {
        "most gems in each tray": most_gems,
        "blind to the tray's gems": blind,
        "ours": player,
    }
    seeds = range(args.seed, args.seed + args.levels)
    for dealer, (name, one) in product(("fair", "observed"), players.items()):
        needed = [pieces_needed(one, args.rules, dealer, seed) for seed in seeds]
        won = [float(pieces) for pieces in needed if pieces]
        show(f"{dealer}, levels won: {name}", share(len(won), args.levels))
        show(f"{dealer}, pieces for a win: {name}", mean(won) if won else "none")


def speed(args: argparse.Namespace, player: Player) -> None:
    """Whole decisions, past the cache: search, risk, reasons, alternatives and their replay."""
    for goal in GOALS:
        games = (trays(player, args.rules, goal, "observed", seed) for seed in count(args.seed))
        plans = islice(chain.from_iterable(games), 10, 10 + 10 * args.positions, 10)
        states = [plan.start for plan in plans]
        best_plan(states[0], Budget(0.001))
        quick = [timed(partial(best_plan, state, Budget(0.001)), repeats=5) for state in states]
        slow = [timed(partial(classic, state)) for state in states]
        show(f"{goal}: a default decision, ms", mean([1000 * seconds for seconds in quick]))
        show(f"{goal}: the classic method in plain Python, ms", mean([1000 * s for s in slow]))
        show(f"{goal}: times faster", ratio(slow, quick))


PARTS = {"strength": [survive, score]} | {
    measure.__name__: [measure] for measure in (speed, survive, score, rate, adventure)
}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--rules", choices=PRESETS, default=BLOCK_BLAST.name)
    parser.add_argument("--positions", type=int, default=20, help="speed: for each goal")
    parser.add_argument("--deaths", type=int, default=200, help="survive")
    parser.add_argument("--dealer", choices=("uniform", "observed"), default="uniform")
    parser.add_argument("--games", type=int, default=100, help="score")
    parser.add_argument("--trays", type=int, default=MILLION, help="rate")
    parser.add_argument("--goal", choices=GOALS, default="survive", help="rate")
    parser.add_argument("--levels", type=int, default=500, help="adventure")
    parser.add_argument("--seconds", type=float, default=0.001)
    parser.add_argument("--seed", type=int, default=1, help="of the first game")
    parts, args = chosen_parts(parser, list(PARTS))
    if min(args.positions, args.deaths, args.games, args.levels) < 2 or args.trays < BATCHES:
        parser.error(f"give at least 2 positions, deaths, games and levels, and {BATCHES} trays")
    for measure in dict.fromkeys(measure for part in parts for measure in PARTS[part]):
        measure(args, ours(Budget(args.seconds)))


if __name__ == "__main__":
    main()
