from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace
from functools import cache
from itertools import combinations_with_replacement, permutations
from math import prod
from random import Random
from threading import Event

import numpy as np
import pytest

from gridsight.engine.blockblast import (
    GOALS,
    OBSERVED,
    RULES,
    SHAPES,
    State,
    deal,
    fits,
    full_lines,
    moves,
    play,
    shape_name,
    trimmed,
)
from gridsight.engine.grid import neighbours, tiles, without
from gridsight.solver.blockblast import plans, solve
from gridsight.solver.blockblast.bitboard import Bits, board_bits, shape_words
from gridsight.solver.blockblast.choice import FINALIST, decide, new_desk
from gridsight.solver.blockblast.goals import stakes_of
from gridsight.solver.blockblast.network import shipped, weights_file
from gridsight.solver.budget import Budget
from tests.helpers import referee, tool

QUICK = Budget(0.001)
DOT, SQUARE, BIG = ("#",), ("##", "##"), ("###",) * 3
CHEQUERED = ("#.#.#.#.", ".#.#.#.#") * 4


def board(*rows):
    return (*rows, *State.board)[:8]


def random_cells(rng, rows, columns, fill):
    return tuple(
        "".join("#" if rng.random() < fill else "." for _ in range(columns)) for _ in range(rows)
    )


def crowded(seed):
    """Known and unknown shapes, twins, used slots, and sometimes lines that are already full."""
    rng = Random(seed)
    odd = trimmed(random_cells(rng, rng.randint(1, 5), rng.randint(1, 5), 0.3))
    stock = [*rng.sample(SHAPES, 4), odd, ("##",)]
    tray = tuple(None if rng.random() < 0.1 else rng.choice(stock) for _ in range(3))
    rows = random_cells(rng, 8, 8, rng.uniform(0.55, 0.75))
    return State(rows, tray, combo=rng.choice([0, 3, 12]), goal=rng.choice(GOALS))


@cache
def brute_force(state):
    """Every (pieces placed, board) that the plain engine can reach."""
    ends = {(0, state.board)}
    for move in moves(state):
        after = replace(play(state, move).state, combo=0)
        ends |= {(placed + 1, end) for placed, end in brute_force(after)}
    return ends


@cache
def played(goal, count=150):
    """The plans of one game."""
    rng = Random(7)
    found = [solve(RULES.new({"goal": goal}, rng), QUICK)]
    while len(found) < count:
        found.append(solve(deal(found[-1].end, rng), QUICK))
    return found


def test_the_search_reaches_every_end_that_brute_force_reaches():
    desk, out, depths = new_desk(4000), np.zeros(4000, FINALIST), set()
    for state in map(crowded, range(80)):
        most = max(placed for placed, _ in brute_force(state))
        wanted = {board_bits(end) for placed, end in brute_force(state) if placed == most}
        tray = np.array([shape_words(piece) for piece in state.pieces], Bits)
        start, weights = Bits(board_bits(state.board)), shipped(state.goal)
        count = decide(start, Bits(0), tray, len(out), stakes_of(state), weights, desk, out)
        assert sorted(out["board"][:count].tolist()) == sorted(wanted), state.to_text()
        plan = solve(state, QUICK)
        assert len(plan.steps) == most
        assert plan.facts["complete"] == (most == sum(map(bool, state.pieces)))
        depths.add(most)
    assert depths == {0, 1, 2, 3}


@pytest.mark.parametrize(("seed", "fill"), [(1, 0.3), (2, 0.55), (3, 0.7)])
def test_risk_is_exact(shared, seed, fill):
    rules = tool("refereed.blockblast")

    @cache
    def after(bits, shape):
        return {rules.clear(bits | m)[0] for m in rules.masks(shape).values() if not bits & m}

    @cache
    def room(bits, shape):
        return any(not bits & mask for mask in rules.masks(shape).values())

    rows = random_cells(Random(seed), 8, 8, fill)
    rows = without(rows, [cell for line in full_lines(rows) for cell in line])
    start, risk = board_bits(rows), 0
    for tray in combinations_with_replacement(SHAPES, 3):
        orders = set(permutations(tray))
        ways = (room(y, c) for a, b, c in orders for x in after(start, a) for y in after(x, b))
        risk += 0 if any(ways) else len(orders) * prod(OBSERVED[piece] for piece in tray)
    assert 0 < risk < 1
    assert solve(State(rows), QUICK).facts["risk"] == pytest.approx(risk, abs=1e-12)


def test_risk_and_unfit_shapes_are_those_of_the_board_that_the_plan_leaves():
    for state in map(crowded, range(40)):
        plan = solve(state, QUICK)
        for one in (plan, *plan.alternatives):
            alone = solve(State(one.end.board), QUICK).facts["risk"]
            assert one.facts["risk"] == (alone if one.facts["complete"] else 1)
            unfit = {shape_name(s) for s in SHAPES if not any(fits(one.end.board, s))}
            assert {name.split(" (")[0] for name in one.facts["unfit"]} == unfit


def test_no_tray_and_no_move_are_answers():
    plan = solve(State(), QUICK)
    assert (plan.steps, plan.facts["complete"], plan.facts["risk"]) == ((), False, 0)
    plan = solve(State(CHEQUERED, (BIG, SQUARE, None)), QUICK)
    assert (plan.steps, plan.facts["complete"], plan.facts["risk"]) == ((), False, 1)
    assert solve(State(("#" * 8,) * 8, (DOT,) * 3), QUICK).steps == ()


@pytest.mark.parametrize("goal", GOALS)
@pytest.mark.parametrize("tray", [(DOT, ("##",), ("#", "#")), (("#####",) * 5, DOT, ("#...#",))])
def test_the_smallest_and_the_largest_pieces_on_an_empty_board(goal, tray):
    assert solve(State(pieces=tray, goal=goal), QUICK).facts["complete"]


@pytest.mark.parametrize("goal", GOALS)
def test_the_last_tray_of_a_game_takes_the_points(goal):
    rows = ("#######.", *CHEQUERED[1:])
    plan = solve(State(rows, (DOT, BIG, None), combo=4, goal=goal), QUICK)
    assert (plan.points, plan.facts["complete"]) == (51, False)


def test_a_clear_makes_room_for_a_piece_that_did_not_fit():
    rows = ("######..", "######..", *CHEQUERED[2:])
    plan = solve(State(rows, (("#####",) * 2, None, SQUARE)), QUICK)
    assert [step.move.piece for step in plan.steps] == [2, 0]


@pytest.mark.parametrize("combo", [None, 0, 4])
def test_score_empties_the_board(combo):
    plan = solve(State(board("######..", "######.."), (None, SQUARE, None), combo), QUICK)
    assert plan.end.board == State.board
    assert "empties the board" in plan.facts["reason"]


def test_score_builds_up_clears_of_three_lines():
    def large(goal):
        return sum(len(step.cleared) > 16 for plan in played(goal) for step in plan.steps)

    assert large("score") > 2 * large("survive") + 5


def test_score_saves_a_line_for_the_next_tray_where_it_would_have_none():
    state = State(board("######..", "######..", "#......."), (SQUARE, None, None), combo=30)
    end = solve(state, QUICK).end
    assert (end.combo, end.board[0]) == (31, "######..")


def test_score_keeps_the_combo_where_survive_lets_it_go():
    dry = [plan.start for plan in played("survive") if plan.start.combo and not plan.end.combo]
    kept = [solve(replace(state, goal="score", combo=None), QUICK).end.combo for state in dry]
    assert sum(map(bool, kept)) >= 3
    assert sum(not plan.end.combo for plan in played("score")[5:]) <= 2


def test_neither_points_nor_targets_buy_a_real_chance_of_death():
    for state in map(crowded, range(120)):
        safest = solve(replace(state, goal="survive"), QUICK).facts["risk"]
        for targets in (frozenset(), frozenset(tiles(state.board))):
            plan = solve(replace(state, goal="score", combo=50, targets=targets), QUICK)
            assert plan.facts["risk"] <= safest + plans.DARING


@pytest.mark.parametrize("goal", GOALS)
@pytest.mark.parametrize("row", [0, 4])
def test_the_plan_clears_the_line_with_the_target(goal, row):
    rows = board("#####...", *State.board[:3], "#####...")
    state = State(rows, (("###",), None, None), goal=goal, targets=frozenset({(row, 1)}))
    plan = solve(state, QUICK)
    assert not plan.end.targets
    assert "clears 1 gem" in plan.facts["reason"]


def test_a_target_out_of_reach_is_brought_nearer():
    rows = board(*State.board[:3], "...#....")
    state = State(rows, (("###",), None, None), goal="survive", targets=frozenset({(3, 3)}))
    assert solve(state, QUICK).end.board[3].count("#") == 4


def holes(rows):
    cells = [(r, c) for r in range(8) for c in range(8) if rows[r][c] == "."]
    return sum(all(rows[r][c] == "#" for r, c in neighbours(rows, cell)) for cell in cells)


def test_reasons_are_true_and_alternatives_differ():
    checked = set()
    for plan in [*played("score"), *played("survive")]:
        ends = [one.end.board for one in (plan, *plan.alternatives)]
        assert len(set(ends)) == 3
        start, end = plan.start, plan.end
        truths = {
            "keeps the combo": start.combo and end.combo > start.combo,
            "avoids a one-cell hole": holes(end.board) < max(map(holes, ends)),
            "gets rid of a one-cell hole": holes(end.board) < holes(start.board),
            "room for the 3×3": any(fits(end.board, BIG)),
            "room for every shape": all(any(fits(end.board, shape)) for shape in SHAPES),
            "room for any three pieces": plan.facts["risk"] == 0,
            "2 lines at once": any(len(step.cleared) in (15, 16) for step in plan.steps),
        }
        claims = {claim for claim in truths if claim in plan.facts["reason"]}
        assert all(truths[claim] for claim in claims), plan.facts["reason"]
        checked |= claims
    assert checked == set(truths)


def test_the_cache_answers_again_and_stays_bounded(monkeypatch):
    monkeypatch.setattr(plans, "SOLVED", type(plans.SOLVED)())
    monkeypatch.setattr(plans, "REMEMBERED", 3)
    first = solve(crowded(0), QUICK)
    assert solve(crowded(0), QUICK) is first
    for seed in range(1, 6):
        solve(crowded(seed), QUICK)
    assert len(plans.SOLVED) == 3
    assert solve(crowded(0), QUICK) is not first


def test_threads_get_the_answers_that_one_gets():
    states = [plan.start for plan in played("score")]
    with ThreadPoolExecutor(4) as pool:
        answers = list(pool.map(lambda state: plans.best_plan(state, QUICK), states))
    assert answers == played("score")


def test_looking_ahead_corrects_the_costs_and_can_be_stopped(monkeypatch):
    monkeypatch.setattr("gridsight.solver.blockblast.lookahead.ENOUGH", 60)
    state, stop = played("survive")[20].start, Event()
    stop.set()
    stopped = plans.ranked(state, Budget(3600, stop=stop))
    deep = plans.ranked(state, Budget(3600, threads=2))
    assert stopped[0].cost <= plans.ranked(state, QUICK)[0].cost
    assert {one.board for one in deep} == {one.board for one in stopped}
    assert not {one.cost for one in deep} & {one.cost for one in stopped}
    assert deep == plans.ranked(state, Budget(3600, threads=2))


def test_the_weights_are_small():
    assert sum(weights_file(goal).stat().st_size for goal in GOALS) < 2_000_000


def test_refereed_survival(shared):
    figures = referee("blockblast", "--goal", "survive", "--games", 4, "--turns", 300)
    assert figures["trays"] >= 800  # the classic method would die about three times as soon


def test_refereed_score(shared):
    words = ("--goal", "score", "--dealer", "fair", "--games", 3, "--turns", 300)
    figures = referee("blockblast", *words)
    assert figures["trays_without_clear"] < 0.02
    assert figures["points_per_game"] > 500_000
