from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace
from itertools import count, islice, product
from random import Random
from threading import Event

import pytest

from gridsight.engine.grid import EMPTY, size, tiles, with_tiles, without
from gridsight.engine.lines import RULES, Move, State, finished_lines, moves, play
from gridsight.engine.lines.dealer import with_queue
from gridsight.selfplay import turns
from gridsight.solver.budget import Budget
from gridsight.solver.lines import rules, solve
from gridsight.solver.lines.bitboards import CELLS
from gridsight.solver.lines.network import trained, worth
from gridsight.solver.lines.search import table_of
from gridsight.solver.lines.shortlist import shortlist
from gridsight.solver.lines.table import SHORTLIST, WALL, cell_at, index
from tests.engine.test_lines import position
from tests.helpers import referee


def think(state, seconds=0.02, **budget):
    """With a clock that ticks at each look, so that the work is the same on any machine."""
    ticks = count()
    return solve(state, Budget(seconds, 1, **budget), lambda: next(ticks) * seconds / 10)


def scattered(state, share, rng):
    """The state with balls on this share of its cells, and a queue."""
    cells = list(product(*map(range, size(state.board))))
    chosen = rng.sample(cells, min(round(share * len(cells)), len(cells) - 4))
    state = with_queue(state, rng, len(chosen))
    board = with_tiles(state.board, dict(zip(chosen, state.next, strict=True)))
    lines = finished_lines(board, state.line, state.doubles)
    return with_queue(replace(state, board=without(board, (line[0] for line in lines))), rng)


def any_position(seed):
    rng = Random(seed)
    rows, columns = rng.choice([(5, 5), (9, 9), (15, 15), (7, 15), (15, 6), (15, 20), (20, 20)])
    line = min(rng.choice((4, 4, 5, 5, 6, 7)), max(rows, columns))
    blank = State((EMPTY * columns,) * rows, colors=rng.choice((2, 3, 10)), line=line)
    return scattered(replace(blank, specials=True), rng.uniform(0.5, 0.9), rng)


@pytest.mark.parametrize("seed", range(16))
def test_the_compiled_rules_agree_with_the_plain_ones(seed):
    state = any_position(seed)
    table, legal = table_of(state), list(moves(state))
    assert shortlist(table, trained()["quick"], SHORTLIST, False) == len(legal)
    numbers = table["moves"][: table["listed"]].tolist()
    listed = [Move(*(cell_at(table, cell) for cell in divmod(n, CELLS))) for n in numbers]
    assert listed and set(listed) <= set(legal)
    finishing, before = play(state, listed[0]).points > 0, table["balls"].copy()
    for move in listed[:15] + Random(seed).sample(legal, min(25, len(legal))):
        step = play(state, move)
        number = index(table, move.start) * CELLS + index(table, move.target)
        assert rules.play(table, number) == step.points
        left = {cell_at(table, i) for i, ball in enumerate(table["balls"]) if 0 < ball < WALL}
        assert left == set(tiles(step.state.board))
        if move in listed or not finishing:  # a full shortlist can leave finishing moves out
            assert bool(step.points) == finishing
        rules.undo(table, 0)
        assert (table["balls"] == before).all()


@pytest.mark.parametrize("seed", range(8))
def test_a_plan_ends_with_the_first_move_that_brings_balls(seed):
    plan = think(any_position(seed), 0.005)
    assert [step.state.due for step in plan.steps] == [False] * (len(plan.steps) - 1) + [True]


def test_worth_is_the_same_in_a_mirror_and_under_other_names():
    state = scattered(State(colors=7), 0.5, Random(1))
    names = str.maketrans("abcdefg", "gabcdef")
    other = replace(
        state,
        board=tuple("".join(column).translate(names) for column in zip(*state.board, strict=True)),
        next=state.next.translate(names),
    )
    one, two = (worth(table_of(s), trained()) for s in (state, other))
    assert one == pytest.approx(two, abs=1e-3)


def test_it_finishes_every_line_before_the_queue_lands():
    plan = think(position("aaaa", "", "bbbb", "", "a.b.c.d", next="cde"))
    assert [step.points for step in plan.steps] == [5, 5, 0]


@pytest.mark.parametrize(("scoring", "points"), [("balls", 5), ("lines98", 0)])
def test_it_waits_for_a_longer_line_only_where_that_pays(scoring, points):
    state = position(
        "", "", "", "", "aa.aa", "", "a.b.a.c.a", "", "a.a", next="bc", scoring=scoring
    )
    assert think(state).steps[0].points in (points, 6 * bool(points))


def test_a_prize_is_the_most_balls_that_can_vanish_together():
    state = position("..a", "..a", "aa.aa.ab", "..a", "..ab", scoring="lines98")
    table = table_of(state)
    worth(table, trained(patient=True))
    premium = table["premium"]
    by_moves_ahead = table["prizes"].reshape(4, -1).sum(axis=1).cumsum()
    assert by_moves_ahead[:2] == pytest.approx([premium[9], premium[11]])


def test_it_makes_the_four_that_a_known_arrival_finishes():
    rows = "aaa..", "cdeab", "eabcd", "bcdea", "deabc"
    state = position(*rows, side=5, next="aff", arrivals=[[0, 4, "a"]])
    assert think(state).steps[0].move == Move((1, 3), (0, 3))


def test_it_builds_where_the_last_ball_can_get_through():
    state = position("aaa..b", "cdcdef", "", "", "..ddd", "", "", "a.d...a.d", next="bce")
    assert think(state).steps[0].move.target in ((4, 0), (4, 1), (4, 5), (4, 6))


def test_it_sets_dynamite_off_where_it_blasts_most():
    rows = "...cde", "aaaa.c", "...d.e", "", "..!", "", "", "", "bbbb"
    assert think(position(*rows, next="cde")).steps[0].points == 11


def test_it_keeps_a_gradient_ball_where_a_plain_one_will_do():
    state = position("aaaa", "", "b.c.d.e", "", "a..*", "", "b.c.d", next="bce")
    assert think(state).steps[0].move.start == (4, 0)


@pytest.mark.parametrize(
    "state",
    [position("abcde", "cdeab", "eabcd", "bcdea", "deabc", side=5), State(), position("a", due=1)],
)
def test_no_move_is_an_answer_with_no_steps(state):
    assert think(state).steps == ()


def test_a_stop_ends_a_long_think():
    stop = Event()
    stop.set()
    assert solve(position("aab", "c"), Budget(3600, stop=stop)).steps


def test_threads_do_not_disturb_each_other():
    states = [any_position(seed) for seed in range(4)]
    with ThreadPoolExecutor(4) as pool:
        assert list(pool.map(think, states)) == [think(state) for state in states]


def test_even_with_no_time_it_outlives_a_default_game():
    for seed in range(3):
        rng = Random(seed)
        game = turns(RULES, RULES.new({}, rng), rng, lambda state: think(state, 0))
        assert len(list(islice(game, 400))) == 400


@pytest.mark.parametrize("preset", ["default", "classic"])
def test_a_refereed_match(shared, preset):
    figures = referee("lines", "--preset", preset, "--games", 1, "--turns", 100, "--seconds", 0.003)
    assert figures["deaths"] == 0
    assert figures["mean_score"] > 120
