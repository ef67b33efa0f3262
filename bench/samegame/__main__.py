"""SameGame's benchmarks: `python -m bench.samegame [PART...]`."""

import argparse
import json
import time
from dataclasses import replace
from pathlib import Path
from random import Random

from bench.report import SHARED, chosen_parts, mean, share, show, timed
from bench.samegame import baselines
from gridsight.engine.core import Plan
from gridsight.engine.samegame import RULES, State
from gridsight.solver.budget import Budget, cores
from gridsight.solver.samegame import solve
from gridsight.solver.samegame.search import Search

STANDARD = SHARED / "data" / "samegame-standard20.json"
RULE_ROWS = ("jawbreaker", 2), ("popstar", 2), ("colorblast", 3), ("colorblast", 4)
LONGER = 30  # times the time, for the boards that were not emptied


def random_boards(rules: str, count: int, seed: int) -> list[State]:
    return [RULES.new({"rules": rules}, Random(seed + game)) for game in range(count)]


def speed(args: argparse.Namespace) -> None:
    boards = random_boards("standard", args.games or 5, args.seed)
    seconds = args.seconds or 0.5
    solve(boards[0], Budget(0.01))

    def pace(threads: int) -> tuple[float, float]:
        plans: list[Plan[State]] = []
        taken = timed(lambda: plans.extend(solve(b, Budget(seconds, threads)) for b in boards))
        return sum(p.facts["positions"] for p in plans) / taken, sum(p.points for p in plans)

    (one, _), (two, points) = pace(1), pace(2)
    random = sum(baselines.score(baselines.playouts, board, seconds, 2) for board in boards)
    show("positions a second, one thread", f"{one:,.0f}")
    show("positions a second, two threads", f"{two:,.0f}")
    show("gain from the second thread", f"{two / one:.2f}×")
    show(f"points against random playouts, {seconds} s each", f"{points / random:.2f}×")


def compare(title: str, boards: list[State], args: argparse.Namespace) -> None:
    seconds = args.seconds or 2.0
    plans = [solve(board, Budget(seconds, args.threads)) for board in boards]
    total = sum(plan.points for plan in plans)
    show(f"{title}, {seconds} s: total", f"{total:,}")
    show("  a board", mean([plan.points for plan in plans]))
    show("  emptied", share(sum(plan.facts["cleared"] for plan in plans), len(plans)))
    for name in args.against:
        method = getattr(baselines, name)
        other = sum(baselines.score(method, board, seconds, args.threads) for board in boards)
        show(f"  total of {name}, and ours against it", f"{other:,}; {total / other:.2f}×")


def strength(args: argparse.Namespace) -> None:
    compare("random 12×10 boards", random_boards("colorblast", args.games or 20, args.seed), args)


def standard(args: argparse.Namespace) -> None:
    if not args.positions.is_file():
        raise SystemExit(f"{args.positions} is missing: name the file with --positions")
    rows = json.loads(args.positions.read_text())["positions"][: args.games]
    compare("standard positions", [State(tuple(board), "standard") for board in rows], args)


def clear(args: argparse.Namespace) -> None:
    boards, seconds = random_boards("clear", args.games or 100, args.seed), args.seconds or 2.0

    def not_emptied(boards: list[State], seconds: float) -> list[State]:
        return [b for b in boards if not solve(b, Budget(seconds, args.threads)).facts["cleared"]]

    left = not_emptied(boards, seconds)
    show(f"10×16 boards emptied in {seconds} s", share(len(boards) - len(left), len(boards)))
    more = len(left) - len(not_emptied(left, LONGER * seconds))
    show(f"  more in {LONGER} times the time", f"{more} of {len(left)}")


def rules(args: argparse.Namespace) -> None:
    """Each rule set against the plan for the default rules, by one thread's CPU time."""
    seconds = args.seconds or 0.1

    def planned(state: State) -> Plan[State]:
        return Search(state, Budget(seconds, 1), time.thread_time).plan()

    for name, min_group in RULE_ROWS:
        settings = {"rules": name, "min_group": min_group}
        boards = [RULES.new(settings, Random(args.seed + n)) for n in range(args.games or 20)]
        ours = [planned(board).points for board in boards]
        show(f"{name}, groups of {min_group}, {seconds} s", mean(ours))
        if name != State.rules:
            plans = [(board, planned(replace(board, rules=State.rules))) for board in boards]
            points = [RULES.replay(b, (step.move for step in p.steps)).points for b, p in plans]
            show(f"  the plan for {State.rules}, by these rules", mean(points))
        playouts = baselines.playouts
        points = [baselines.score(playouts, b, seconds, 1, time.thread_time) for b in boards]
        show("  random playouts", mean(points))


def main() -> None:
    parts = {part.__name__: part for part in (speed, strength, standard, clear, rules)}
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--games", type=int, help="boards in each part")
    parser.add_argument("--seconds", type=float, help="for each board")
    parser.add_argument("--threads", type=int, default=cores())
    parser.add_argument("--seed", type=int, default=20_000)
    parser.add_argument(
        "--against", nargs="*", choices=("playouts", "nested"), default=["playouts"]
    )
    parser.add_argument("--positions", type=Path, default=STANDARD, help="the standard positions")
    names, args = chosen_parts(parser, list(parts))
    for name in names:
        parts[name](args)


if __name__ == "__main__":
    main()
