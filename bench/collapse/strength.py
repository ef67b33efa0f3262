"""Whole levels, played by the search and by a greedy player; and how honest the chances are."""

import operator
import time
from collections.abc import Callable, Iterable
from dataclasses import dataclass, replace
from random import Random

from bench.collapse.levels import random_level
from bench.report import mean, share, show
from gridsight.engine.collapse import RULES, SPECIALS, Move, State, groups, outcome, play
from gridsight.engine.core import Plan
from gridsight.engine.grid import Json, tiles
from gridsight.selfplay import turns
from gridsight.solver.collapse import load_kernels
from gridsight.solver.collapse.search import Search

Player = Callable[[State], Plan[State]]
BANDS = 5
AMPLE = 100  # moves; a lost game counts as this many


@dataclass(frozen=True)
class Result:
    won: bool
    spare: int
    chances: list[float]  # as stated before each tap that was not sure to win or to lose


def greedy(state: State) -> Plan[State]:
    """The tap that does the most damage now, else the largest group."""
    sizes = {min(group): len(group) for group in groups(state.board)}
    sizes |= {cell: 1 for cell, code in tiles(state.board).items() if code in SPECIALS}
    best = max(sizes, key=lambda tap: (play(state, Move(tap)).points, sizes[tap]))
    return RULES.replay(state, [Move(best)])


def searcher(seconds: float) -> Player:
    """It thinks for so much CPU time on one thread, whatever else the machine is doing."""
    load_kernels()

    def player(state: State) -> Plan[State]:
        began = time.thread_time()
        spent = (lambda _: (time.thread_time() - began) / seconds) if seconds else lambda _: 1
        verdict = Search(state, spent).verdict()
        return RULES.replay(state, [Move(verdict.tap)], win_chance=verdict.win_chance)

    return player


def game(start: State, player: Player, rng: Random) -> Result:
    stated: list[float] = []

    def planner(state: State) -> Plan[State]:
        plan = player(state)
        stated.append(plan.facts.get("win_chance", 0))
        return plan

    end = [start, *(luck.state for _, luck in turns(RULES, start, rng, planner))][-1]
    return Result(outcome(end) == "won", end.moves or 0, [p for p in stated if 0 < p < 1])


def match(level: Json, player: Player, seeds: range, cut: bool) -> list[Result]:
    results = []
    for seed in seeds:
        rng = Random(f"{level['level_number']} {seed}")
        start = RULES.new({"level": level}, rng)
        moves = level["move_count"] - cut * round(level["move_count"] / 3)
        results.append(game(replace(start, moves=moves), player, rng))
    return results


def wins(results: Iterable[Result]) -> int:
    return sum(result.won for result in results)


def honesty(results: list[Result]) -> None:
    cases = [(chance, result.won) for result in results for chance in result.chances]
    for band in range(BANDS):
        within = [(chance, won) for chance, won in cases if int(chance * BANDS) == band]
        if within:
            stated, won = (sum(column) for column in zip(*within, strict=True))
            what = f"stated {band / BANDS:.0%} to {(band + 1) / BANDS:.0%}"
            show(f"{what}: on average {stated / len(within):.1%}; won", share(won, len(within)))


def win_rate(levels: list[Json], seeds: range, seconds: float) -> None:
    """Levels with the moves that their files allow, and with a third fewer."""
    everything: list[Result] = []
    for cut, rules in ((False, "all moves"), (True, "moves cut by a third")):
        for who, player in (("greedy", greedy), ("search", searcher(seconds))):
            matches = [match(level, player, seeds, cut) for level in levels]
            results = [result for one in matches for result in one]
            show(f"{rules}, {who}: won", share(wins(results), len(results)))
            show("  by level", " ".join(str(wins(one)) for one in matches))
            show("  moves to spare, a loss as 0", mean([r.spare * r.won for r in results]))
            everything += results
    honesty(everything)


def moves_to_win(player: Player, seed: int) -> int:
    rng = Random(f"strength {seed}")
    result = game(replace(random_level(rng), moves=AMPLE), player, rng)
    return AMPLE - result.spare * result.won


def strength(seeds: range, seconds: float) -> None:
    """Random levels with moves enough for any player, so that a better one always shows."""
    times = 0, seconds / 3, seconds
    before: list[int] = []
    for who, player in {"greedy": greedy, **{f"{s:g} s": searcher(s) for s in times}}.items():
        moves = [moves_to_win(player, seed) for seed in seeds]
        show(f"moves to win, {who}", mean(moves))
        if before:
            show("  fewer than the row above", mean([*map(operator.sub, before, moves)]))
        before = moves


def chances(seeds: range, seconds: float) -> None:
    """Random levels with about the moves that they need, so that every chance occurs."""
    player, results = searcher(seconds), []
    for seed in seeds:
        rng = Random(f"chances {seed}")
        start = random_level(rng)
        if outcome(start) is None:
            needed = Search(start, lambda _: 1).verdict().moves_needed
            moves = min(round(needed * rng.uniform(0.7, 1.2)) + 1, 12)
            results.append(game(replace(start, moves=moves), player, rng))
    honesty(results)
