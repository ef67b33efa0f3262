from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace
from random import Random
from threading import Event

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from gridsight.engine.columns import (
    MODES,
    RULES,
    Move,
    deal,
    from_json,
    heights,
    moves,
    outcome,
    play,
    row_is_due,
    turns,
)
from gridsight.engine.errors import BadPosition
from gridsight.solver.budget import Budget
from gridsight.solver.columns import solve
from gridsight.solver.columns import well as compiled
from gridsight.solver.columns.encoding import all_pieces, piece_of, terms_of, well_of
from tests.helpers import referee

QUICK = Budget(0, threads=1)  # the known pieces only, so the same every time
FULL = Budget(60, threads=2)  # every line, which ends long before that


def position(*rows, height=13, **keys):
    width = len(rows[0]) if rows else 6
    return from_json({"board": ["." * width] * (height - len(rows)) + list(rows), **keys})


def check_drop(state, move):
    step, after = play(state, move), well_of(state)
    compiled.drop(
        well_of(state), after, move.column, piece_of(move.tiles, state.kinds), terms_of(state)
    )
    assert 10 * after[compiled.WEIGHTED] == step.points
    assert after[compiled.STEPS] == len(step.chain)
    if row_is_due(step.state):
        assert after[compiled.COUNT] == 20 or after[compiled.STATUS] != compiled.PLAYING
        return step
    assert (None, "lost", "won")[after[compiled.STATUS]] == outcome(step.state)
    if not outcome(step.state):
        wanted = well_of(step.state)
        own = {"timer": [compiled.CLOCK], "rising": [compiled.COUNT]}.get(state.mode, [])
        words = [*own, compiled.WANTED, *range(compiled.FIRST, compiled.WELL_WORDS)]
        assert after[words].tolist() == wanted[words].tolist()
    return step


@settings(max_examples=30)
@given(st.integers(0, 2**32), st.sampled_from([(13, 6), (6, 4), (30, 12), (30, 4)]))
def test_the_compiled_rules_agree_with_the_plain_ones(seed, size):
    rng = Random(seed)
    chosen = {"mode": rng.choice(MODES), "colors": rng.choice((3, 4, 6, 10)), "bombs": True}
    chosen |= {"length": rng.choice((1, 2, 3, 3)), "level": rng.choice((1, 20)), "seconds": 70}
    state = RULES.new({**chosen, "rows": size[0], "columns": size[1]}, rng)
    for _ in range(80):
        if outcome(state):
            break
        state = deal(check_drop(state, rng.choice(list(moves(state)))).state, rng)


def test_a_column_of_32_tiles_collapses_exactly():
    rows = [tile + "..." for tile in ("jih" * 10)[:29]]
    state = position(*rows, height=30, falling="jjj", colors=10)
    assert check_drop(state, Move(0, "jjj")).chain == (4,)


@pytest.mark.parametrize("piece", ["abc", "aab", "ab", "a"])
def test_cycling_agrees_with_the_engine(piece):
    second = turns(piece)[1 % len(piece)]
    assert compiled.cycled(piece_of(piece, "abc")) == piece_of(second, "abc")


def test_the_pieces_to_come_are_all_there_are():
    pieces, chances = all_pieces(6, 3)
    assert (len(pieces), chances.sum()) == (76, pytest.approx(1))
    assert np.isclose(chances, 1 / 216).sum() == 6


@pytest.mark.parametrize(
    ("keys", "pieces"),
    [
        ({"falling": "abc", "next": "dd"}, ["abc", "dd"]),
        ({"falling": "abc"}, ["abc"]),
        ({"next": "dde"}, ["dde"]),
    ],
)
def test_a_plan_has_a_step_for_each_known_piece(keys, pieces):
    plan = solve(position("ab....", **keys), Budget(0.01))
    assert [sorted(step.move.tiles) for step in plan.steps] == [sorted(piece) for piece in pieces]
    assert len(plan.facts["keys"]) == len(pieces)


def test_with_no_piece_it_asks_for_one():
    with pytest.raises(BadPosition, match="neither a falling nor a next piece"):
        solve(position("ab...."), QUICK)


def test_a_finished_game_is_an_answer_with_no_steps():
    assert solve(position(falling="abc", mode="timer", seconds=0), QUICK).steps == ()


CROWDED = ("bcde", "deba", "bcde", "deba", "bcde")


@pytest.mark.parametrize("budget", [QUICK, FULL])
def test_it_finds_the_only_move_that_survives(budget):
    state = position("b.dg", "deba", "bcde", "deba", "bcde", height=6, falling="eef", next="fff")
    assert [move for move in moves(state) if not outcome(play(state, move).state)] == [
        Move(1, "fee")
    ]
    assert solve(state, budget).steps[0].move == Move(1, "fee")


def test_a_lost_position_still_gets_its_move():
    plan = solve(position(*CROWDED, height=6, falling="fgh", next="fff"), QUICK)
    assert (len(plan.steps), outcome(plan.end)) == (1, "lost")


def test_it_keeps_to_the_columns_in_reach():
    state = position("cc.d..", "aa.e..", "bb.d..", falling={"column": 4, "row": 9, "tiles": "cab"})
    assert solve(state, QUICK).steps[0].move.column in (4, 5)


def test_a_bomb_goes_on_the_column_that_threatens():
    rows = [f"..{tile}..." for tile in "abcabcabcab"]
    assert solve(position(*rows, falling="3", next="def"), QUICK).steps[0].move.column == 2


def states_of_a_game(count, **chosen):
    rng = Random(3)
    state = RULES.new(chosen, rng)
    for _ in range(count):
        yield state
        state = deal(solve(state, QUICK).steps[0].state, rng)


def test_a_chain_is_saved_up_unless_the_clock_needs_it_now():
    def saves(state):
        return not solve(state, QUICK).steps[0].chain and any(
            len(play(state, m).chain) > 1 for m in moves(state)
        )

    waiting = [state for state in states_of_a_game(80) if saves(state)]
    assert waiting
    for state in waiting:
        assert not outcome(solve(replace(state, mode="timer", seconds=2), QUICK).steps[0].state)


def test_rising_plays_for_the_counter():
    states = list(states_of_a_game(80))

    def rows_risen(mode):
        plans = (solve(replace(state, mode=mode, counter=2), QUICK) for state in states)
        return sum(not plan.steps[0].chain for plan in plans)

    assert rows_risen("rising") < rows_risen("classic")


def test_no_column_is_filled_as_a_row_nears():
    rows = (
        "..e...",
        "..b...",
        "..e...",
        "..ebe.",
        "..bab.",
        "efbad.",
        "feddc.",
        "cabebf",
        "dfabda",
    )
    state = position(*rows, falling="bef", next="acc", mode="rising", counter=5)
    assert max(heights(solve(state, QUICK).steps[0].state.board)) < state.room


def test_a_plan_ends_where_a_row_rises():
    plan = solve(position(falling="abc", next="def", mode="rising", counter=1), QUICK)
    assert len(plan.steps) == 1
    assert row_is_due(plan.end)


def test_a_board_in_an_animation_is_flagged():
    plan = solve(position("..a...", "......", "aa....", falling="bcd"), QUICK)
    assert "floats" in plan.facts["warnings"][0]
    assert max(heights(plan.end.board)) == 3


def test_it_tells_the_chain_that_it_leaves_ready():
    state = list(states_of_a_game(12))[-1]
    plan = solve(state, QUICK)
    spaced = [tile + spacers for tile in "abcdef" for spacers in ("", "x", "xy")]
    ends = (replace(plan.end, falling=plan.end.entering(piece)) for piece in spaced)
    longest = max(
        len(play(end, Move(c, end.falling.tiles)).chain) for end in ends for c in range(6)
    )
    assert plan.facts["chain_ready"] == longest > 0


def test_threads_and_callers_do_not_disturb_each_other():
    states = list(states_of_a_game(8, length=2))
    with ThreadPoolExecutor(4) as pool:
        together = list(pool.map(lambda state: solve(state, FULL).steps, states))
    assert together == [solve(state, replace(FULL, threads=1)).steps for state in states]


def test_a_stop_gives_the_plan_so_far():
    stop = Event()
    stop.set()
    state = list(states_of_a_game(10))[-1]
    assert solve(state, replace(FULL, stop=stop)).steps == solve(state, QUICK).steps


def test_a_refereed_match(shared):
    figures = referee("columns", "--games", 2, "--turns", 150, "--seconds", 0.001)
    assert (figures["pieces"], figures["deaths"]) == (300, 0)
    assert figures["points_per_piece"] > 75
