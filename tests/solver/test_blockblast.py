from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace
from functools import cache
from itertools import combinations_with_replacement, permutations
from math import prod
from random import Random
from threading import Event

import numpy as np
import pytest
from numpy.random import default_rng

from gridsight.engine.blockblast import (
    GOALS,
    PRESETS,
    RULES,
    State,
    deal,
    fits,
    full_lines,
    moves,
    play,
    shape_name,
    trimmed,
)
from gridsight.engine.blockblast.rules import board_bits
from gridsight.engine.grid import neighbours, tiles, without
from gridsight.solver.blockblast import plans, solve
from gridsight.solver.blockblast.choice import CANDIDATE, Candidate, decide, new_workspace
from gridsight.solver.blockblast.geometry import geometry_of, words
from gridsight.solver.blockblast.goals import objective_of
from gridsight.solver.blockblast.lookahead import Sampler
from gridsight.solver.blockblast.network import shipped, weights_file
from gridsight.solver.blockblast.search import PLACES
from gridsight.solver.budget import Budget
from tests.helpers import referee, tool

QUICK = Budget(0.001)
DOT, SQUARE, BIG = ("#",), ("##", "##"), ("###",) * 3
CHEQUERED = ("#.#.#.#.", ".#.#.#.#") * 4
NO_GEMS = frozenset()
every_preset = pytest.mark.parametrize("rules", PRESETS)


def board(*rows, side=8):
    return (*rows, *["." * side] * side)[:side]


def random_cells(rng, rows, columns, fill):
    return tuple(
        "".join("#" if rng.random() < fill else "." for _ in range(columns)) for _ in range(rows)
    )


def crowded(seed, rules="blockblast"):
    """Known and unknown shapes, twins, used slots, and sometimes lines that are already full."""
    rng, preset = Random(seed), PRESETS[rules]
    odd = trimmed(random_cells(rng, rng.randint(1, 5), rng.randint(1, 5), 0.3))
    stock = [*rng.sample(preset.shapes, 4), odd, ("##",)]
    tray = tuple(None if rng.random() < 0.1 else rng.choice(stock) for _ in range(3))
    rows = random_cells(rng, preset.side, preset.side, rng.uniform(0.55, 0.75))
    return State(rows, tray, combo=rng.choice([0, 3, 12]), goal=rng.choice(GOALS))


@cache
def brute_force(state):
    """Every (pieces placed, board, gems left) that the plain engine can reach."""
    ends = {(0, state.board, state.gems)}
    for move in moves(state):
        after = replace(play(state, move).state, combo=0, cleared=False)
        ends |= {(placed + 1, *rest) for placed, *rest in brute_force(after)}
    return ends


@cache
def played(goal, rules="blockblast", count=150):
    """The plans of one game."""
    rng = Random(7)
    found = [solve(RULES.new({"goal": goal, "rules": rules}, rng), QUICK)]
    while len(found) < count:
        found.append(solve(deal(found[-1].end, rng), QUICK))
    return found


def ends_of(state, breadth):
    geometry, out = geometry_of(state.rules), np.zeros(9000, CANDIDATE)
    position = words(board_bits(state.board)), words(0), plans.tray_words(state)
    tools = objective_of(state), shipped(geometry, state.goal), new_workspace(geometry, len(out))
    count = decide(geometry, *position, breadth, len(out), *tools, out)
    return sorted(Candidate._make(one).board for one in out[:count].tolist())


@every_preset
def test_the_search_reaches_every_end_that_brute_force_reaches(rules):
    depths = set()
    for state in (crowded(seed, rules) for seed in range(80 if rules == "blockblast" else 30)):
        most = max(placed for placed, *_ in brute_force(state))
        wanted = {board_bits(end) for placed, end, _ in brute_force(state) if placed == most}
        assert ends_of(state, PLACES) == sorted(wanted), state.to_text()
        assert set(ends_of(state, 0)) <= wanted  # however much is pruned, as many are placed
        plan = solve(state, QUICK)
        assert len(plan.steps) == most
        assert plan.facts["complete"] == (most == sum(map(bool, state.pieces)))
        depths.add(most)
    assert depths >= {1, 2, 3}


@pytest.mark.parametrize(
    ("rules", "seed", "fill"),
    [
        ("blockblast", 1, 0.3),
        ("blockblast", 2, 0.55),
        ("blockblast", 3, 0.7),
        ("woodoku", 1, 0.45),
        ("woodoku", 2, 0.65),
        ("1010", 1, 0.3),
        ("1010", 2, 0.7),
    ],
)
def test_risk_is_exact(shared, rules, seed, fill):
    other, preset = tool("refereed.blockblast"), PRESETS[rules]

    @cache
    def after(bits, shape):
        masks = other.masks(shape, rules).values()
        return {other.clear(bits | mask, rules)[0] for mask in masks if not bits & mask}

    @cache
    def room(bits, shape):
        return any(not bits & mask for mask in other.masks(shape, rules).values())

    rows = random_cells(Random(seed), preset.side, preset.side, fill)
    rows = without(rows, [cell for line in full_lines(rows) for cell in line])
    start, risk = board_bits(rows), 0
    for tray in combinations_with_replacement(preset.shapes, 3):
        orders = set(permutations(tray))
        ways = (room(y, c) for a, b, c in orders for x in after(start, a) for y in after(x, b))
        risk += 0 if any(ways) else len(orders) * prod(preset.chances[piece] for piece in tray)
    assert 0 < risk < 1
    assert solve(State(rows), QUICK).facts["risk"] == pytest.approx(risk, abs=1e-12)


@every_preset
def test_risk_and_unfit_shapes_are_those_of_the_board_that_the_plan_leaves(rules):
    for state in (crowded(seed, rules) for seed in range(30)):
        plan = solve(state, QUICK)
        for one in (plan, *plan.alternatives):
            alone = solve(State(one.end.board), QUICK).facts["risk"]
            assert one.facts["risk"] == (alone if one.facts["complete"] else 1)
            unfit = {shape_name(s) for s in state.preset.shapes if not any(fits(one.end.board, s))}
            assert {name.split(" (")[0] for name in one.facts["unfit"]} == unfit


@every_preset
def test_a_turned_or_mirrored_board_has_the_same_forecast(rules):
    def future(rows):
        state = State(rows, (DOT, None, None), goal="score")
        ends = plans.candidates_of(state, objective_of(state), PLACES, plans.CANDIDATES)
        return [end.future for end in ends[:3]]

    side = PRESETS[rules].side
    rows, other = (random_cells(Random(seed), side, side, 0.45) for seed in (0, 1))
    for image in (rows[::-1], tuple(map("".join, zip(*rows, strict=True)))):
        assert future(image) == pytest.approx(future(rows), rel=1e-3)
    assert future(other) != pytest.approx(future(rows), rel=1e-3)


def test_no_tray_and_no_move_are_answers():
    plan = solve(State(), QUICK)
    assert (plan.steps, plan.facts["complete"], plan.facts["risk"]) == ((), False, 0)
    plan = solve(State(CHEQUERED, (BIG, SQUARE, None)), QUICK)
    assert (plan.steps, plan.facts["complete"], plan.facts["risk"]) == ((), False, 1)
    assert solve(State(("#" * 8,) * 8, (DOT,) * 3), QUICK).steps == ()


@every_preset
@pytest.mark.parametrize("goal", GOALS)
@pytest.mark.parametrize("tray", [(DOT, ("##",), ("#", "#")), (("#####",) * 5, DOT, ("#...#",))])
def test_the_smallest_and_the_largest_pieces_on_an_empty_board(rules, goal, tray):
    assert solve(State(PRESETS[rules].empty, tray, goal=goal), QUICK).facts["complete"]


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
            assert plan.facts["risk"] <= safest + plans.RISK_MARGIN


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


def test_a_gem_on_a_piece_is_put_where_it_clears():
    """Of two like pieces, only one can be in the row that clears."""
    rows, bar = board("#####..."), ("###",)
    for slot in range(2):
        carried = tuple(frozenset({(0, 1)}) if own == slot else NO_GEMS for own in range(3))
        plan = solve(State(rows, (bar, bar, None), piece_targets=carried), QUICK)
        assert plan.end.gems == 0
        assert "clears 1 gem" in plan.facts["reason"]


def test_woodoku_clears_a_box():
    plan = solve(
        State(board("###......", "###......", "#........", side=9), (("##",), None, None)), QUICK
    )
    assert (plan.end.board, plan.points) == (PRESETS["woodoku"].empty, 18)


@cache
def richest(state):
    """The most (pieces placed, gems collected, points) by the plain engine, in that order."""
    ways = [(0, 0, 0)]
    for step in (play(state, move) for move in moves(state)):
        placed, gems, points = richest(step.state)
        ways.append((placed + 1, gems + state.gems - step.state.gems, points + step.points))
    return max(ways)


@every_preset
@pytest.mark.parametrize("gems", [0, 6])
def test_a_last_tray_takes_the_most_gems_and_then_the_most_points(rules, gems):
    """That takes the pieces' sizes, the rising combo, Woodoku's streak and its unpaid cells."""
    found = set()
    for seed in range(40):
        state, rng = crowded(seed, rules), Random(seed)
        tray = (*rng.sample(state.preset.shapes, 2), ("#####",) * 5)
        carried = tuple(frozenset(list(tiles(piece))[-1:] if gems else ()) for piece in tray)
        targets = frozenset(rng.sample(sorted(tiles(state.board)), gems))
        combo = rng.choice([None, 0, 4, 9, 1000]) if state.preset.scoring.has_combo else None
        state = replace(state, pieces=tray, combo=combo, targets=targets, piece_targets=carried)
        plan = solve(state, QUICK)
        if not plan.facts["complete"]:
            result = len(plan.steps), state.gems - plan.end.gems, plan.points
            assert result == richest(state), state.to_text()
            found.add(result)
    assert len(found) > 10


def holes(rows):
    cells = [(r, c) for r, row in enumerate(rows) for c, code in enumerate(row) if code == "."]
    return sum(all(rows[r][c] == "#" for r, c in neighbours(rows, cell)) for cell in cells)


def test_reasons_are_true_and_alternatives_differ():
    checked = set()
    for plan in (plan for goal in GOALS for rules in PRESETS for plan in played(goal, rules)):
        ends = [one.end.board for one in (plan, *plan.alternatives)]
        assert len(set(ends)) == len(ends)
        assert len(ends) == 3 or plan.start.rules != "blockblast"
        start, end = plan.start, plan.end
        truths = {
            "keeps the combo": start.combo and end.combo > start.combo,
            "avoids a one-cell hole": holes(end.board) < max(map(holes, ends)),
            "gets rid of a one-cell hole": holes(end.board) < holes(start.board),
            "room for the 3×3": any(fits(end.board, BIG)),
            "room for every shape": all(
                any(fits(end.board, shape)) for shape in start.preset.shapes
            ),
            "room for any three pieces": plan.facts["risk"] == 0,
            "clears 2 lines at once": any(
                2 * len(start.board) - len(step.cleared) in (0, 1) for step in plan.steps
            ),
            "clears 1 line with 1 box": any(len(step.cleared) in (15, 18) for step in plan.steps),
        }
        claims = {claim for claim in truths if claim in plan.facts["reason"]}
        assert all(truths[claim] for claim in claims), plan.facts["reason"]
        checked |= claims
    assert checked == set(truths)


def test_the_cache_answers_again_and_stays_bounded(monkeypatch):
    monkeypatch.setattr(plans, "SOLVED", type(plans.SOLVED)())
    monkeypatch.setattr(plans, "CACHED", 3)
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
    monkeypatch.setattr("gridsight.solver.blockblast.lookahead.MOST_TRAYS", 60)
    state, stop = played("survive")[20].start, Event()
    stop.set()
    stopped = plans.ranked(state, Budget(3600, stop=stop))
    deep = plans.ranked(state, Budget(3600, threads=2))
    assert stopped[0].cost <= plans.ranked(state, QUICK)[0].cost
    assert {one.board for one in deep} == {one.board for one in stopped}
    assert not {one.cost for one in deep} & {one.cost for one in stopped}
    assert deep == plans.ranked(state, Budget(3600, threads=2))


@cache
def in_trouble():
    """Full trays that can be placed, on boards that they leave in danger."""
    states = (replace(crowded(seed), goal="survive") for seed in range(200))
    return [state for state in states if 0.01 < solve(state, QUICK).facts["risk"] < 0.5]


def test_a_race_finds_better_plans_than_the_network_alone():
    """By the judgement of other trays than the race saw."""
    geometry, losses = geometry_of("blockblast"), []
    weights, work = shipped(geometry, "survive"), new_workspace(geometry, 8)
    for state in in_trouble():
        objective = objective_of(state)
        ends = plans.candidates_of(state, objective, PLACES, plans.LOOKED_AT)
        chosen = plans.ranked(state, QUICK)[0]
        rivals = [ends[0], next(end for end in ends if end.board == chosen.board)]
        if rivals[0] != rivals[1]:
            errors = Sampler(geometry, rivals, objective, weights, 5).errors(
                1000, default_rng(1), work
            )
            costs = [end.cost for end in rivals] + errors / 1000
            losses.append(costs[1] / costs[0] - 1)
    assert len(losses) >= 3
    assert np.mean(losses) < 0


def test_only_danger_starts_a_race_and_a_stop_ends_it():
    def corrected(state, budget):
        ends = plans.candidates_of(state, objective_of(state), PLACES, plans.LOOKED_AT)
        return plans.ranked(state, budget)[0].cost not in {end.cost for end in ends}

    stopped = Budget(0.001, stop=Event())
    stopped.stop.set()
    assert any(corrected(state, QUICK) for state in in_trouble())
    assert not any(corrected(state, stopped) for state in in_trouble())
    ordinary = [plan.start for plan in played("survive")]
    raced = [sum(corrected(state, Budget(time)) for state in ordinary) for time in (0.001, 0.01)]
    assert raced[0] < min(raced[1], len(ordinary) / 5)


@every_preset
def test_the_weights_are_small(rules):
    assert sum(weights_file(geometry_of(rules), goal).stat().st_size for goal in GOALS) < 2_000_000


def test_refereed_survival(shared):
    figures = referee("blockblast", "--goal", "survive", "--games", 4, "--turns", 300)
    assert figures["trays"] >= 800  # the classic method would die about three times as soon


@pytest.mark.parametrize("rules", ["woodoku", "1010"])
def test_refereed_siblings(shared, rules):
    words = ("blockblast", "--rules", rules, "--games", 2, "--turns", 200)
    careful = referee(*words, "--dealer", "observed")
    greedy = referee(*words, "--dealer", "fair", "--goal", "score")
    assert careful["deaths"] == 0
    assert greedy["points_per_game"] > 1.2 * careful["points_per_game"]


def test_refereed_score(shared):
    words = ("--goal", "score", "--dealer", "fair", "--games", 3, "--turns", 300)
    figures = referee("blockblast", *words)
    assert figures["trays_without_clear"] < 0.02
    assert figures["points_per_game"] > 500_000
