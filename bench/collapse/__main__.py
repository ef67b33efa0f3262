"""`python -m bench.collapse [speed] [strength] [wins] [chances]`"""

import argparse
import json
from pathlib import Path
from random import Random

from bench.collapse.speed import speed
from bench.collapse.strength import chances, strength, win_rate
from bench.report import chosen_parts
from gridsight.engine.collapse import LEVELS, RULES
from gridsight.engine.collapse.levels import shipped


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--levels", type=Path, help="a folder of level files; by default, ours")
    parser.add_argument("--games", type=int, default=20, help="for wins, of each level")
    parser.add_argument("--seconds", type=float, default=0.1, help="of CPU time for each tap")
    parser.add_argument("--moves", type=int, default=500, help="for speed, from each level")
    parser.add_argument("--cases", type=int, default=200, help="for strength and chances")
    parser.add_argument("--seed", type=int, default=1000, help="the first")
    parts, args = chosen_parts(parser, ("speed", "strength", "wins", "chances"))
    levels = [shipped(number) for number in range(1, LEVELS + 1)]
    if args.levels:
        levels = [json.loads(file.read_bytes()) for file in sorted(args.levels.glob("*.json"))]
        if not levels:
            parser.error(f"there is no level file in {args.levels}")
    if "speed" in parts:
        speed([RULES.new({"level": level}, Random(args.seed)) for level in levels], args.moves)
    if "strength" in parts:
        strength(range(args.seed, args.seed + args.cases), args.seconds)
    if "wins" in parts:
        win_rate(levels, range(args.seed, args.seed + args.games), args.seconds)
    if "chances" in parts:
        chances(range(args.seed, args.seed + args.cases), args.seconds)


if __name__ == "__main__":
    main()
