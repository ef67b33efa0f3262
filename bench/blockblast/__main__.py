"""Measure the Block Blast solver beside its baselines: `python -m bench.blockblast [PART...]`.

speed: a default decision against the classic method. survive and score: each goal's strength.
strength: both. rate: deaths in so many trays, counted and by the exact risks. split: the same rate
by splitting, which needs far fewer trays. adventure: levels with gems. `--rules` picks a sibling.
Training uses other seeds, and another generator, than these games.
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

from numpy.random import default_rng

from bench.blockblast.adventure import Player, pieces_needed
from bench.blockblast.baselines import compiled_classic, most_points
from bench.blockblast.classic import classic
from bench.blockblast.death_rate import (
    BURN_IN,
    POPULATION,
    Chooser,
    count_interval,
    game,
    risk_after,
    splitting,
    sum_interval,
)
from bench.report import Z, chosen_parts, mean, share, show, timed
from gridsight.engine.blockblast import BLOCK_BLAST, GOALS, PRESETS, RULES, SLOTS, Move, State, deal
from gridsight.engine.core import Plan
from gridsight.solver.blockblast.goals import last_tray_objective
from gridsight.solver.blockblast.plans import best_plan, candidates_of, moves_of, ranked
from gridsight.solver.blockblast.search import PLACES
from gridsight.solver.budget import Budget

GAME_TRAYS = 300
BATCHES = 50  # for the interval of a rate: risks come in runs, so trays are not independent
STEPS = 10  # trays of each game in a batch of `split`


def chooser(budget: Budget) -> Chooser:
    """The choice of `solve`, without the work of its words and alternatives."""
    return lambda state: ranked(state, budget, wanted=1)[0]


def ours(budget: Budget) -> Player:
    return lambda state: moves_of(state, chooser(budget)(state))


def most_gems(state: State) -> list[Move]:
    """Of the ways to place the tray, one that collects the most gems, then the most points."""
    return moves_of(state, candidates_of(state, last_tray_objective(state), PLACES, 1)[0])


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


def survive(args: argparse.Namespace, budget: Budget) -> None:
    lengths = []
    for name, one in (("classic method", compiled_classic), ("ours", ours(budget))):
        seeds = range(args.seed, args.seed + args.deaths)
        games = (trays(one, args.rules, "survive", args.dealer, seed) for seed in seeds)
        lengths.append([float(sum(1 for _ in game)) for game in games])
        show(f"trays per death, {args.dealer}, {args.deaths} deaths: {name}", mean(lengths[-1]))
    show("ours / classic method", ratio(lengths[1], lengths[0]))


def first_position(args: argparse.Namespace, goal: str) -> State:
    return State(PRESETS[args.rules].empty, goal=goal, dealer=args.dealer, rules=args.rules)


def lives(trays: int, deaths: float, fewest: float, most: float) -> str:
    """Trays per death, from a number of deaths and its interval."""
    figures = (trays / number if number else math.inf for number in (deaths, most, fewest))
    return "{:,.0f} ({:,.0f} to {:,.0f})".format(*figures)


def rate(args: argparse.Namespace, budget: Budget) -> None:
    start, choose, rng = first_position(args, args.goal), chooser(budget), Random(args.seed)
    risk_after(start, choose(deal(start, rng))._replace(risk=1.0))  # compile
    risks, played, deaths, won, began = [0.0] * BATCHES, 0, 0, 0, time.process_time()
    while played < args.trays:
        points = 0
        for state, chosen in islice(game(start, choose, rng), args.trays - played):
            risks[played * BATCHES // args.trays] += risk_after(state, chosen)
            played, deaths = played + 1, deaths + (chosen.pieces < SLOTS)
            if args.points and chosen.pieces == SLOTS:
                points += RULES.replay(state, moves_of(state, chosen)).points
                if points >= args.points:
                    won += 1
                    break
    expected = sum(risks), *sum_interval(risks)
    show(f"{args.rules}, {args.goal}, {args.dealer}: trays", f"{played:,}")
    show("ms a tray", f"{1000 * (time.process_time() - began) / played:.2f}")
    show("deaths: counted", deaths)
    show("deaths: the sum of the exact risks", "{:,.3f} ({:,.3f} to {:,.3f})".format(*expected))
    show("trays per death, counted", lives(played, deaths, *count_interval(deaths)))
    show("trays per death, by the exact risks", lives(played, *expected))
    if args.points and won + deaths:
        show(f"games that reach {args.points:,} points", share(won, won + deaths))


def split(args: argparse.Namespace, budget: Budget) -> None:
    run = splitting(first_position(args, "survive"), chooser(budget), default_rng(args.seed))
    risks = islice(run, BURN_IN, None)
    batches = [statistics.fmean(islice(risks, STEPS)) for _ in range(args.batches)]
    risk, half = statistics.fmean(batches), Z * statistics.stdev(batches) / math.sqrt(len(batches))
    show(f"{args.rules}, survive, {args.dealer}: trays", f"{args.batches * STEPS * POPULATION:,}")
    show("trays per death, by splitting", lives(1, risk, max(risk - half, 0), risk + half))


def score(args: argparse.Namespace, budget: Budget) -> None:
    totals = []
    for name, one in (("most points in each tray", most_points), ("ours", ours(budget))):
        points, dry = [], 0
        for seed in range(args.seed, args.seed + args.games):
            game = list(islice(trays(one, args.rules, "score", "fair", seed), GAME_TRAYS))
            points.append(float(sum(plan.points for plan in game)))
            dry += sum(not any(step.cleared for step in plan.steps) for plan in game)
        totals.append(points)
        show(f"points in {GAME_TRAYS} fair trays: {name}", mean(points))
        show(f"trays without a clear: {name}", share(dry, args.games * GAME_TRAYS))
    show("ours / most points in each tray", ratio(totals[1], totals[0]))


def adventure(args: argparse.Namespace, budget: Budget) -> None:
    def blind(state: State) -> list[Move]:
        return ours(budget)(replace(state, piece_targets=State.piece_targets))

    players = {
        "most gems in each tray": most_gems,
        "blind to the tray's gems": blind,
        "ours": ours(budget),
    }
    seeds = range(args.seed, args.seed + args.levels)
    for dealer, (name, one) in product(("fair", "observed"), players.items()):
        needed = [pieces_needed(one, args.rules, dealer, seed) for seed in seeds]
        won = [float(pieces) for pieces in needed if pieces]
        show(f"{dealer}, levels won: {name}", share(len(won), args.levels))
        show(f"{dealer}, pieces for a win: {name}", mean(won) if won else "none")


def speed(args: argparse.Namespace, budget: Budget) -> None:
    """Whole decisions, past the cache: search, risk, reasons, alternatives and their replay."""
    for goal in GOALS:
        games = (
            trays(ours(budget), args.rules, goal, "observed", seed) for seed in count(args.seed)
        )
        plans = islice(chain.from_iterable(games), 10, 10 + 10 * args.positions, 10)
        states = [plan.start for plan in plans]
        best_plan(states[0], Budget(0.001))
        quick = [timed(partial(best_plan, state, Budget(0.001)), repeats=5) for state in states]
        slow = [timed(partial(classic, state)) for state in states]
        show(f"{goal}: a default decision, ms", mean([1000 * seconds for seconds in quick]))
        show(f"{goal}: the classic method in plain Python, ms", mean([1000 * s for s in slow]))
        show(f"{goal}: times faster", ratio(slow, quick))


PARTS = {"strength": [survive, score]} | {
    measure.__name__: [measure] for measure in (speed, survive, score, rate, split, adventure)
}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--rules", choices=PRESETS, default=BLOCK_BLAST.name)
    parser.add_argument("--positions", type=int, default=20, help="speed: for each goal")
    parser.add_argument("--deaths", type=int, default=200, help="survive")
    parser.add_argument("--dealer", choices=("uniform", "observed"), default="uniform")
    parser.add_argument("--games", type=int, default=100, help="score")
    parser.add_argument("--trays", type=int, default=1_000_000, help="rate")
    parser.add_argument("--goal", choices=GOALS, default="survive", help="rate")
    parser.add_argument("--points", type=int, help="rate: end a game at so many, with no combo")
    parser.add_argument("--batches", type=int, default=50, help="split: of 2,000 trays each")
    parser.add_argument("--levels", type=int, default=500, help="adventure")
    parser.add_argument("--seconds", type=float, default=0.001)
    parser.add_argument("--seed", type=int, default=1, help="of the first game")
    parts, args = chosen_parts(parser, list(PARTS))
    if (
        min(args.positions, args.deaths, args.games, args.levels, args.batches) < 2
        or args.trays < BATCHES
    ):
        parser.error(f"give at least {BATCHES} trays, and at least 2 of everything else")
    for measure in dict.fromkeys(measure for part in parts for measure in PARTS[part]):
        measure(args, Budget(args.seconds))


if __name__ == "__main__":
    main()
