import json
from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace
from random import Random

import numpy as np
import pytest

from bench.collapse.levels import random_level
from bench.collapse.strength import game, greedy, wins
from gridsight.engine.collapse import OBSTACLES, RULES, Move, State, deal, outcome, play
from gridsight.engine.collapse.dealing import cubes_of, open_to_the_top
from gridsight.engine.collapse.state import changed
from gridsight.games.collapse import GAME
from gridsight.solver.budget import Budget
from gridsight.solver.collapse import solve
from gridsight.solver.collapse.board import cell_of, loaded, packed, store, unpacked
from gridsight.solver.collapse.cells import SCRATCH, WORDS
from gridsight.solver.collapse.playouts import list_taps
from gridsight.solver.collapse.rules import dealt, played
from gridsight.solver.collapse.search import FEWEST, Search
from gridsight.solver.compiled import kernel
from tests.engine.test_collapse import position
from tests.helpers import referee


@kernel
def compiled_step(planes, tap, luck, refill):
    board = played(unpacked(planes), loaded(tap, 0))
    if refill:
        board = dealt(board, luck)
    after = planes.copy()
    inside, cubes, specials, small, large, _ = board
    for index, cells in enumerate((inside, *cubes[:], *specials[:], *small[:], *large[:])):
        store(after, index, cells)
    return after


def plane_of(cell, rows):
    lanes = np.zeros(4 * WORDS, np.uint16)
    lanes[cell[1]] = 1 << (rows - 1 - cell[0])
    return lanes.view(np.uint64)


def compiled(state, tap):
    return compiled_step(packed(state), plane_of(tap, len(state.board))[None], np.uint64(0), False)


def random_positions(levels):
    rng = Random(8)
    for _ in range(levels):
        state = replace(random_level(rng), moves=20)
        if rng.random() < 0.4:  # as in other blast games
            cubes = cubes_of(state.board)
            others = {cell: rng.choice("ppkkx") for cell in rng.sample([*cubes], len(cubes) // 3)}
            state = State(changed(state.board, others), 20)
        while not outcome(state):
            move = rng.choice(list(RULES.moves(state)))
            after = play(state, move).state
            yield state, move, after
            state = deal(after, rng)


def searched(state, turns=3000):
    return Search(state, lambda played: played / turns).verdict()


def test_the_compiled_rules_agree_with_the_engine():
    checked, codes = 0, set()
    for state, move, after in random_positions(250):
        assert (compiled(state, move.tap) == packed(after)).all(), (state.to_text(), move)
        checked, codes = checked + 1, codes.union(*state.board)
    assert checked > 4000
    assert codes >= {*OBSTACLES, *"pkx"}


def test_the_compiled_rules_fire_a_chain_in_the_same_order():
    """The order decides which explosion is spent on a door."""
    rng = Random(3)
    for _ in range(300):
        board = [rng.choices(["r", "s", "hro", "vro", "t"], [9, 9, 2, 2, 1], k=8) for _ in range(8)]
        boxes = {
            (r + dr, c + dc): "ch" for r, c in ((1, 1), (4, 5)) for dr in (0, 1) for dc in (0, 1)
        }
        state = State(changed(board, boxes | {(3, 3): "t"}))
        assert (compiled(state, (3, 3)) == packed(play(state, Move((3, 3))).state)).all()


@pytest.mark.parametrize("cubes", ["rg", "rgk", "rgby", "rgbyp", "rgbypk"])
def test_the_compiled_refill_is_the_engines(cubes):
    state = replace(position("r r t / r s t / r g s"), cubes=cubes)
    fallen = play(state, Move((2, 0))).state
    kinds = 2 * len(cubes) ** len(open_to_the_top(fallen.board))
    expected = {packed(deal(fallen, Random(seed))).tobytes() for seed in range(kinds * 12)}
    planes, tap = packed(state), plane_of((2, 0), 3)[None]
    lucks = np.arange(kinds * 100, dtype=np.uint64)
    drawn = Counter(compiled_step(planes, tap, luck, True).tobytes() for luck in lucks)
    assert set(drawn) == expected
    assert len(expected) == kinds == 2 * len(cubes) ** 3
    assert all(60 < times < 140 for times in drawn.values())


def test_the_taps_tried_give_every_result_there_is():
    for state, _, _ in random_positions(3):
        taps = np.zeros((SCRATCH, WORDS), np.uint64)
        found = taps[: list_taps(packed(state), taps)]
        tried = {play(state, Move(cell_of(tap, len(state.board)))).state for tap in found}
        assert tried == {play(state, move).state for move in RULES.moves(state)}


def test_a_winning_tap_is_sure_and_a_hopeless_one_says_so():
    plan = solve(position("g g r r / b y s hro"), Budget(5))
    assert (plan.steps[0].move.tap, plan.facts["win_chance"]) == ((1, 3), 1)
    assert solve(position("g g r r / b y s s", moves=1), Budget(5)).facts["win_chance"] == 0


def test_it_builds_a_combo_on_the_right_cell():
    """Only a second TNT beside the first reaches both stones."""
    rows = "r r r r r r s g / g b y t b y b g / b y g b y g y b / y g b y g b g y / s b y g b y b g"
    verdict = searched(position(rows, moves=2))
    assert verdict.tap == (0, 3)
    assert verdict.win_chance > 0.95


def test_the_chance_is_that_of_the_rockets_direction():
    """The only tap leaves a rocket in the stones' row, and one move to fire it."""
    verdict = searched(position("b y b y r r y b y b / s g y g r r b g b s", moves=2))
    assert verdict.win_chance == pytest.approx(0.5, abs=0.08)


@pytest.mark.parametrize(
    ("rows", "moves", "chance"), [("r r / g g", 0, 1), ("r r / s s", 0, 0), ("r g / s s", 3, 0)]
)
def test_a_finished_level_has_no_step(rows, moves, chance):
    plan = solve(position(rows, moves), Budget(5))
    assert (plan.steps, plan.facts) == ((), {"win_chance": chance})


@pytest.mark.parametrize(("corner", "moves"), [("s", None), ("x", 9)])
def test_no_chance_is_stated_without_the_moves_or_beside_an_unknown_item(corner, moves):
    plan = solve(position(f"g g r r / b b s y / {corner} v y y", moves), Budget(0.01))
    assert plan.steps and plan.alternatives
    assert "win_chance" not in json.dumps(plan.to_json())
    assert "%" not in " ".join([GAME.headline(plan), *GAME.summary(plan)])


def test_with_no_obstacle_it_takes_the_tap_that_removes_most():
    plan = solve(position("r r b / g b b / g y b"), Budget(0.01))
    assert (len(plan.steps[0].cleared), plan.facts) == (4, {})
    assert GAME.summary(plan)[0].startswith("No obstacle")


def test_without_the_moves_it_takes_the_tap_that_wins_soonest():
    rows = "r r r r r r s g / g b y t b y b g / b y g b y g y b / y g b y g b g y / s b y g b y b g"
    verdict = searched(position(rows, moves=None))
    assert (verdict.tap, round(verdict.moves_needed)) == ((0, 3), 2)


def test_a_board_that_waits_for_a_shuffle_has_no_step_but_a_chance():
    plan = solve(position("r g r / bo bo bo"), Budget(0.01))
    assert not plan.steps
    assert plan.facts["win_chance"] > 0.5


@pytest.mark.parametrize("threads", [1, 3])
def test_with_no_time_left_the_chances_still_rest_on_playouts(threads):
    """The network has seen no board so small, and gives these sure wins next to no chance."""
    plan = solve(position("r r g g b b / bo bo bo bo bo bo", moves=3), Budget(0, threads))
    assert len(plan.alternatives) == 2
    assert all(one.facts["win_chance"] > 0.6 for one in (plan, *plan.alternatives))
    assert plan.facts["playouts"] >= FEWEST


def test_a_stopped_search_still_answers_from_many_threads():
    state, budget = RULES.new({"level": 7}, Random(1)), Budget(3600, threads=2)
    budget.stop.set()
    with ThreadPoolExecutor(4) as pool:
        plans = list(pool.map(lambda _: solve(state, budget), range(4)))
    assert len({plan.steps for plan in plans}) == 1
    chances = [plan.facts["win_chance"] for plan in (plans[0], *plans[0].alternatives)]
    assert len(chances) == 3
    assert chances[0] == max(chances)


def test_it_beats_the_greedy_player():
    def search(state):
        return RULES.replay(state, [Move(searched(state, 300).tap)])

    starts = [RULES.new({"level": n}, Random(n)) for n in (3, 4, 5, 6, 7, 8)] * 2
    ours, theirs = (
        wins(game(start, player, Random(seed)) for seed, start in enumerate(starts))
        for player in (search, greedy)
    )
    assert ours >= 10
    assert theirs <= ours - 3


def test_a_refereed_match(shared):
    levels = sorted((shared / "data" / "levels" / "chalice").glob("*.json"))
    figures = referee("collapse", *levels, "--games", 1, "--seconds", 0.01)
    assert figures["win_rate"] >= 0.8
