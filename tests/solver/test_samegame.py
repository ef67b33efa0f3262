import itertools
from functools import cache
from random import Random
from threading import Event

import numpy as np
import pytest

from gridsight.engine.errors import BadPosition
from gridsight.engine.grid import tiles
from gridsight.engine.samegame import RULE_SETS, RULES, State, end_bonus, moves, outcome, play
from gridsight.solver.budget import Budget
from gridsight.solver.samegame import beam, search, solve
from gridsight.solver.samegame.board import goal_of, packed
from gridsight.solver.samegame.network import trained
from tests.helpers import referee


def dealt(seed, rows, columns, colours, rules="standard", min_group=2):
    rng, letters = Random(seed), "abcdefghij"[:colours]
    board = tuple("".join(rng.choices(letters, k=columns)) for _ in range(rows))
    return State(board, rules, min_group)


@cache
def perfect(state):
    steps = [play(state, move) for move in moves(state)]
    return max((step.points + perfect(step.state) for step in steps), default=end_bonus(state))


def after_work(state, positions, seed=0):
    """A search whose clock is the number of positions, so that load cannot change its result."""
    running = search.Search(state, Budget(positions * 1e-6, 1, seed), lambda: 0)
    counted, advance = [0], beam.advance

    def counting(one, more):
        before = one.status[beam.POSITIONS]
        going = advance(one, more)
        counted[0] += one.status[beam.POSITIONS] - before + 100
        return going

    running.clock = lambda: counted[0] * 1e-6
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(beam, "advance", counting)
        return running.plan()


@pytest.mark.parametrize("rules", RULE_SETS)
@pytest.mark.parametrize("min_group", [2, 3, 4])
def test_small_boards_are_solved_to_a_proved_optimum(rules, min_group):
    for seed in range(8):
        state = dealt(seed, 4, 4 + seed % 2, 2 + seed % 3, rules, min_group)
        plan = solve(state, Budget(30, 2))
        assert plan.facts["optimal"]
        assert plan.points == perfect(state)
        assert plan.facts["cleared"] == (outcome(plan.end) == "won")


@pytest.mark.parametrize(("rules", "min_group"), [("standard", 2), ("popstar", 3)])
@pytest.mark.parametrize("shape", [(16, 16, 4), (1, 16, 2), (16, 1, 3), (17, 9, 7), (32, 32, 10)])
def test_the_kernel_counts_as_the_rules_do(shape, rules, min_group):
    state, rng = dealt(1, *shape, rules, min_group), np.random.default_rng(0)
    goal = goal_of(state.rule_set, min_group)
    # With so few layers of boards kept, most parents are replayed from the start.
    found = beam.new_beam(
        packed(state.board), goal, trained(state.rule_set, min_group), 3, rng, recent=3
    )
    while beam.advance(found, 1000):
        pass
    steps = list(search.played(state, beam.best_taps(found), mirrored=False))
    assert outcome(steps[-1].state)
    assert sum(step.points + step.bonus for step in steps) == found.status[beam.BEST]


def test_a_beam_skips_many_of_the_moves_that_it_has_seen():
    state, rng = dealt(0, 15, 15, 5), np.random.default_rng(0)
    goal, weights = goal_of(state.rule_set), trained(state.rule_set)
    found = beam.new_beam(packed(state.board), goal, weights, 200, rng)
    beam.advance(found, 2**60)
    assert 1 < found.status[beam.POSITIONS] / found.status[beam.VISITS] < 0.6 * beam.WINDOW


@pytest.mark.parametrize(("counts", "colours"), [((55, 52, 46), "ab"), ((45,) * 5, "abcde")])
def test_only_colours_near_the_commonest_are_saved(counts, colours):
    board = ("".join(letter * count for letter, count in zip("abcde", counts, strict=False)),)
    assert {approach.colour for approach in search.approaches(board)} == set(colours)


def test_the_largest_score_fits():
    plan = solve(State(("a" * 32,) * 32, "popstar"), Budget(5, 2))
    assert (plan.points, plan.facts["optimal"]) == (5 * 1024**2 + 2000, True)


def test_large_boards_are_played_well_and_not_called_optimal():
    plans = [after_work(dealt(seed, 15, 15, 5), 1_000_000) for seed in range(4)]
    assert np.mean([plan.points for plan in plans]) > 2700
    assert all(outcome(plan.end) and not plan.facts["optimal"] for plan in plans)


def test_under_clear_the_board_is_emptied():
    for seed in range(5):
        plan = after_work(RULES.new({"rules": "clear"}, Random(seed)), 2_000_000)
        assert (plan.points, plan.facts["cleared"], plan.facts["optimal"]) == (0, True, True)


def test_empty_rows_and_columns_do_not_move_the_taps():
    inner = dealt(2, 9, 9, 4)
    state = State(("." * 20,) * 12 + tuple(row + "." * 11 for row in inner.board), inner.rules)
    assert after_work(state, 100_000).points == after_work(inner, 100_000).points


@pytest.mark.parametrize(
    ("board", "rules", "points"),
    [("abababa", "standard", -5), ("aba", "clear", -3), ("...", "colorblast", 1000)],
)
def test_a_finished_game_has_no_steps_and_its_bonus(board, rules, points):
    plan = solve(State((board,), rules), Budget(1))
    assert (plan.steps, plan.points, plan.facts["optimal"]) == ((), points, True)


def test_a_board_in_motion_is_refused():
    with pytest.raises(BadPosition, match="floats"):
        solve(State(("aa", "b.")), Budget(1))


def test_no_time_still_gives_a_whole_plan():
    assert outcome(solve(dealt(3, 15, 15, 5), Budget(0)).end)


def test_a_stop_gives_the_best_plan_so_far():
    stop, told, calls = Event(), [], itertools.count()

    def progress(points):
        told.append(points)
        if next(calls):
            stop.set()

    plan = solve(dealt(4, 15, 15, 5), Budget(8, 2, stop=stop, progress=progress))
    assert stop.is_set()
    assert told == sorted(set(told))
    assert plan.points == told[-1]
    assert outcome(plan.end)


@pytest.mark.parametrize(
    ("shape", "threads"), [((15, 15, 5), 2), ((32, 32, 10), 1), ((3, 4, 2), 8)]
)
def test_the_longest_search_keeps_to_its_memory(shape, threads):
    state = dealt(5, *shape)
    running = search.Search(state, Budget(3600, threads))
    running.pace = 1e-9
    run = search.Run(running.unscouted[0], 1)
    widest = running.new_beam(run, state.board, 0, running.deadline, np.random.default_rng(0))
    used = sum(part.nbytes for part in widest if isinstance(part, np.ndarray))
    assert 0.5 * search.MEMORY < threads * used < 1.05 * search.MEMORY < 0.7 * 2**30
    assert len(widest.heaps) == len(tiles(state.board)) + 1


def test_a_refereed_match(shared):
    for rules in (
        ["--standard"],
        ["--rules", "jawbreaker"],
        ["--rules", "popstar", "--min-group", 3],
    ):
        assert referee("samegame", *rules, "--games", 2, "--seconds", 0.1)["total"] > 1000
