"""SameGame's benchmarks: `python -m bench.samegame [PART...]`."""

import argparse
import json
from collections import Counter
from pathlib import Path
from random import Random

import numpy as np

from bench.report import chosen_parts, mean, share, show, timed
from bench.samegame import baselines
from engine.core import Plan
from engine.errors import NoBoard
from engine.samegame import RULES, State
from gridsight.labels import mismatch
from samples.drawer.damage import damaged
from samples.drawer.samegame import draw
from solver.budget import Budget, cores
from solver.samegame import solve
from vision.picture import Picture
from vision.reading import Hint
from vision.samegame import read

STANDARD = Path(__file__).parents[3] / "shared" / "data" / "samegame-standard20.json"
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


def outcome_of_reading(seed: int) -> str:
    """Every second picture is damaged."""
    image, label = draw(seed)
    if seed % 2:
        image, _, _ = damaged(Random(seed), image, label["box"])
    try:
        reading = read(Picture(np.asarray(image)), Hint())
    except NoBoard:
        return "refused"
    if mismatch(label, reading.to_json()):
        return "wrong and silent" if reading.sure else "wrong but flagged"
    return "right" if reading.sure else "right but flagged"


def reading(args: argparse.Namespace) -> None:
    count = args.games or 300
    outcomes = Counter(outcome_of_reading(args.seed + n) for n in range(count))
    for outcome, hits in outcomes.most_common():
        show(f"drawn pictures {outcome}", share(hits, count))


def main() -> None:
    parts = {part.__name__: part for part in (speed, strength, standard, clear, reading)}
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--games", type=int, help="boards, or pictures, in each part")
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
