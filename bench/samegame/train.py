"""Train one of the solver's two estimates: `python -m bench.samegame.train score` (or `clear`).

It is TD(λ). The network plays greedy games, from new boards and from boards that a narrow beam
reached, and is drawn toward what the rest of each game brought.
"""

import argparse
from collections import deque
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

import numpy as np

from bench.report import show
from bench.samegame.learner import Learner, Lessons
from gridsight.solver.compiled import entry, step
from gridsight.solver.lanes import some
from gridsight.solver.samegame.beam import BEST, Beam, advance, new_beam
from gridsight.solver.samegame.board import (
    CLEAR_BONUS,
    Board,
    Goal,
    copy,
    count_colours,
    ending,
    expand,
    movable,
    points,
)
from gridsight.solver.samegame.features import FEATURES, STAKES, ranked
from gridsight.solver.samegame.network import PRICES, estimate, weights_file


class Course(NamedTuple):
    goal: Goal
    sizes: tuple[tuple[int, int], ...]  # of the usual boards
    optimism: float
    rounds: int


# Greedy play seldom empties a board, so the bonus alone would teach it little. A price on each tile
# that is left raised a beam's mean from 1,990 to 2,230, and optimism raised it to 2,520.
COURSES = {
    "score": Course(Goal(1, 300, 0, 30), ((15, 15), (15, 15), (15, 15), (10, 12)), 6, 2000),
    "clear": Course(Goal(0, CLEAR_BONUS, 0, 1), ((16, 10),), 3, 600),
}
SEED = 2**40  # far from the seeds that are measured
NEW_GAMES, RESUMED_GAMES, STEPS = 12, 60, 8  # in a round
BEAM_EVERY, BEAM_WIDTH = 4, 30  # rounds, and places
KEPT_LESSONS, KEPT_BOARDS, BATCH = 20_000, 8_000, 512
LONGEST_GAME = 450
RATE = 3e-3
TRUST = 0.8, 0.5  # λ at first and at the end


@step
def value(beam: Beam, board: Board) -> float:
    count_colours(board, beam.counts)
    groups = movable(board)
    if not some(groups):
        return float(ending(beam.counts, beam.goal))
    return estimate(board, beam.counts, groups, beam.favourite, beam.weights, beam.scratch)


@entry
def play_out(beam: Beam, board: Board, lessons: Lessons, at: int, trust: float) -> int:
    """Play greedily, and write a lesson for each board from `at` on; return where they end."""
    taps, sizes, gains, first = beam.notes[0], beam.notes[1], beam.notes[2], at
    while some(movable(board)):
        count_colours(board, beam.counts)
        saved, _ = ranked(beam.counts, beam.favourite)
        moves, _ = expand(board, saved, beam.window, beam.children, taps, sizes)
        best, choice = -np.inf, 0
        for move in range(moves + 1):  # the last turn is the board's own, for its features
            worth = value(beam, beam.children[move] if move < moves else board)
            worth += beam.goal.scores_groups * points(sizes[move % moves])
            if move < moves and worth > best:
                best, choice = worth, move
        for feature in range(FEATURES):
            lessons.features[at, feature] = beam.scratch[0, feature]
        for stake in range(STAKES):
            lessons.stakes[at, stake] = beam.scratch[1, stake] * beam.weights[PRICES, stake]
        lessons.targets[at] = best
        gains[at - first] = beam.goal.scores_groups * points(sizes[choice])
        copy(beam.children[choice], board)
        at += 1
    for index in range(at - 2, first - 1, -1):
        later = gains[index - first] + lessons.targets[index + 1]
        lessons.targets[index] += trust * (later - lessons.targets[index])
    return at


def random_board(course: Course, rng: np.random.Generator) -> Board:
    """Mostly of the usual kinds; the rest of any size and number of colours."""
    (rows, columns), colours, kind = course.sizes[rng.integers(len(course.sizes))], 5, rng.random()
    if kind < 0.25:
        rows, columns = rng.integers(8, 31 if kind < 0.04 else 17, 2)
        colours = rng.choice([2, 3, 3, 3, 4, 4, 4, 4, 5, 6, 6, 7, 8, 10])
    side = 16 if max(rows, columns) <= 16 else 32
    cells = rng.integers(colours, size=(columns, rows)) == np.arange(colours)[:, None, None]
    board = np.zeros((colours, side), f"uint{side}")
    board[:, :columns] = (cells << np.arange(rows)).sum(axis=-1)
    return board


class School:
    def __init__(self, course: Course, seed: int) -> None:
        self.course, self.rng = course, np.random.default_rng(SEED + seed)
        self.learner = Learner(self.rng, course.optimism, course.goal)
        self.weights = self.learner.exported()
        rows = KEPT_LESSONS + LONGEST_GAME
        shapes = (rows, FEATURES), (rows, STAKES), (rows,)
        self.lessons = Lessons(*(np.zeros(shape, np.float32) for shape in shapes))
        self.next = self.written = 0
        self.reached: deque[tuple[Beam, Board]] = deque(maxlen=KEPT_BOARDS)

    def new_game(self, width: int = 1) -> Beam:
        """It keeps the boards of all its layers."""
        start = random_board(self.course, self.rng)
        favourite = int(self.rng.integers(len(start)))
        layers = int(np.bitwise_count(start).sum()) + 1
        width = width if start.shape[1] == 16 else min(width, 3)
        return new_beam(
            start, self.course.goal, self.weights, width, self.rng, favourite, recent=layers
        )

    def explore(self) -> int:
        beam = self.new_game(BEAM_WIDTH)
        advance(beam, 2**60)
        boards = beam.boards[np.arange(beam.boards.shape[1]) < beam.filled[:, None]]
        picks = self.rng.integers(len(boards), size=300 if boards.shape[2] == 16 else 60)
        self.reached.extend((beam, board) for board in boards[picks])
        return int(beam.status[BEST])

    def play(self, trust: float) -> None:
        games = [(beam, beam.start) for beam in (self.new_game() for _ in range(NEW_GAMES))]
        games += [self.reached[i] for i in self.rng.integers(len(self.reached), size=RESUMED_GAMES)]
        for beam, board in games:
            end = play_out(beam, board.copy(), self.lessons, self.next, trust)
            self.written, self.next = max(self.written, end), end if end < KEPT_LESSONS else 0

    def learn(self, rate: float) -> None:
        if not self.learner.steps:
            self.learner.whiten(self.lessons.features[: self.written])
        for picks in self.rng.integers(self.written, size=(STEPS, BATCH)):
            self.learner.learn(Lessons(*(part[picks] for part in self.lessons)), rate)
        self.weights[:] = self.learner.exported()

    def rounds(self, count: int) -> Iterator[int]:
        """Train, at a falling rate; yield the score of each beam on the way."""
        for number in range(count):
            if number % BEAM_EVERY == 0:
                yield self.explore()
            self.play(TRUST[0] + (TRUST[1] - TRUST[0]) * number / count)
            self.learn(RATE * (1 - number / count))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("course", choices=COURSES)
    parser.add_argument("--rounds", type=int, help="default: as for the weights that ship")
    parser.add_argument("--seed", type=int, default=0)
    parser.add_argument("--out", type=Path, help="default: the solver's own file")
    args = parser.parse_args()
    course, scores = COURSES[args.course], []
    school = School(course, args.seed)
    for score in school.rounds(args.rounds or course.rounds):
        scores.append(score)
        if len(scores) % 100 == 0:
            show(
                f"median of beams up to round {len(scores) * BEAM_EVERY}", np.median(scores[-100:])
            )
    np.save(args.out or weights_file(course.goal), school.weights)


if __name__ == "__main__":
    main()
