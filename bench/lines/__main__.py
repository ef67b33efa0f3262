"""`python -m bench.lines [speed] [strength] [scoring] [specials]`"""

import argparse
import statistics
import time
from collections.abc import Callable
from dataclasses import replace
from functools import partial
from itertools import islice
from random import Random

from bench.lines.greedy import greedy
from bench.report import chosen_parts, mean, share, show, timed
from gridsight.engine.core import Plan
from gridsight.engine.grid import EMPTY
from gridsight.engine.lines import PRESETS, RULES, SCORINGS, State
from gridsight.selfplay import turns
from gridsight.solver.budget import Budget
from gridsight.solver.compiled import kernel
from gridsight.solver.lines import solve
from gridsight.solver.lines.network import Weights, trained
from gridsight.solver.lines.rollouts import REPLIES, judge
from gridsight.solver.lines.rules import flag
from gridsight.solver.lines.search import table_of
from gridsight.solver.lines.shortlist import shortlist
from gridsight.solver.lines.table import SHORTLIST, Table

Player = Callable[[State], Plan[State]]
CLASSIC = State(colors=7, preset="classic")
# Seven colours on 8×8 end a game within a few hundred moves, so no cap hides a difference.
TIGHT = replace(CLASSIC, board=(EMPTY * 8,) * 8)


def thinking(seconds: float) -> Player:
    """On one thread, by that thread's CPU time, which other programs cannot take away."""
    return lambda state: solve(state, Budget(seconds, threads=1), time.thread_time)


def game(player: Player, kind: State, seed: int, cap: int) -> tuple[int, int]:
    """The score and the number of moves."""
    rng = Random(f"bench/{seed}")
    start = RULES.new(
        {"preset": kind.preset, "specials": kind.specials, "scoring": kind.scoring}, rng
    )
    if len(kind.board) != len(start.board):
        start = RULES.deal(kind, rng)
    played = islice(turns(RULES, start, rng, player), cap)
    points = [step.points + luck.points for step, luck in played]
    return sum(points), len(points)


def match(title: str, player: Player, kind: State, args: argparse.Namespace) -> float:
    results = [game(player, kind, args.seed + n, args.moves) for n in range(args.games)]
    scores = [score for score, _ in results]
    alive = sum(moves == args.moves for _, moves in results)
    show(f"{title}: mean score", mean(scores))
    show(f"{title}: alive after {args.moves:,} moves", share(alive, args.games))
    return statistics.fmean(scores)


def strength(args: argparse.Namespace) -> None:
    baseline = match("8×8, greedy", greedy, TIGHT, args)
    for seconds in (0, args.seconds / 5, args.seconds):
        ours = match(f"8×8, {seconds:g} s", thinking(seconds), TIGHT, args)
        show("  times the greedy score", f"{ours / baseline:.1f}")


def points_a_move(games: list[tuple[int, int]]) -> str:
    """All points over all moves, with the interval of that ratio (by the delta method)."""
    points, moves = map(sum, zip(*games, strict=True))
    ratio = points / moves
    return mean([ratio + (score - ratio * length) * len(games) / moves for score, length in games])


def scoring(args: argparse.Namespace) -> None:
    """The player that knows the scoring, against the one for a point a ball."""
    patient = thinking(args.seconds)

    def plain(state: State) -> Plan[State]:
        plan = patient(replace(state, scoring=State.scoring))
        return RULES.replay(state, (step.move for step in plan.steps))

    for preset in args.presets:
        kind = State(colors=PRESETS[preset].colours, preset=preset, scoring=args.scoring)
        for name, player in (("a point a ball", plain), (args.scoring, patient)):
            games = [game(player, kind, args.seed + n, args.moves) for n in range(args.games)]
            moves = sum(length for _, length in games)
            deaths = sum(length < args.moves for _, length in games)
            show(f"{preset}, {args.seconds} s, for {name}: points a move", points_a_move(games))
            show("  deaths", f"{deaths} in {moves:,} moves")


def specials(args: argparse.Namespace) -> None:
    for kind in (TIGHT, replace(TIGHT, specials=True)):
        match(
            f"8×8, {'with' if kind.specials else 'no'} special balls, 0 s", thinking(0), kind, args
        )


@kernel
def judge_often(table: Table, weights: Weights, room: int, times: int) -> None:
    for _ in range(times):
        judge(table, weights, room, flag(False))


def speed(args: argparse.Namespace) -> None:
    rng, weights = Random(args.seed), trained()
    played = islice(turns(RULES, RULES.new({"preset": "classic"}, rng), rng, thinking(0)), 20, 100)
    states = [luck.state for _, luck in played][::4]
    tables, moves = [table_of(state) for state in states], [[*RULES.moves(s)] for s in states]
    tried = [(s, move) for s, legal in zip(states, moves, strict=True) for move in legal[::5]]
    plain = len(tried) / timed(lambda: [RULES.play(*pair) for pair in tried], 3)
    show("plain engine: moves played a second", f"{plain:,.0f}")

    def rate(title: str, room: int, count: Callable[[Table], int]) -> None:
        times = 6000 // room
        judge_often(tables[0], weights, room, 1)
        seconds = sum(timed(partial(judge_often, t, weights, room, times), 3) for t in tables)
        each = times * sum(map(count, tables)) / seconds
        show(f"{title} a second", f"{each:,.0f} = {each / plain:,.0f} times the plain engine")

    rate(
        "search: legal moves evaluated", REPLIES, lambda t: shortlist(t, weights["quick"], 1, False)
    )
    rate("network alone: moves played and judged", SHORTLIST, lambda t: int(t["listed"]))
    spent = [timed(partial(solve, state, Budget(0.02))) for state in states]
    show("an answer with 0.02 s to think takes", f"{1000 * statistics.median(spent):.1f} ms")


PARTS: dict[str, Callable[[argparse.Namespace], None]] = {
    "speed": speed,
    "strength": strength,
    "scoring": scoring,
    "specials": specials,
}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--games", type=int, default=50)
    parser.add_argument("--moves", type=int, default=1000, help="stop a game after this many")
    parser.add_argument("--seconds", type=float, default=0.005, help="CPU time for a move")
    parser.add_argument("--scoring", choices=SCORINGS, default="lines98")
    parser.add_argument("--presets", nargs="+", choices=PRESETS, default=list(PRESETS))
    parser.add_argument("--seed", type=int, default=1)
    parts, args = chosen_parts(parser, list(PARTS))
    for part in parts:
        PARTS[part](args)


if __name__ == "__main__":
    main()
