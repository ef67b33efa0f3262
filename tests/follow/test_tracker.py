"""The tracker, on readings made of engine states."""

import json
from dataclasses import replace

import pytest

import gridsight
from gridsight.answers import Request
from gridsight.follow.advice import Adviser, remainder
from gridsight.follow.tracker import Tracker
from tests.follow.readings import blocks, misread, random_game, reading_of, take

BLOCKS = gridsight.GAMES["blockblast"].rules


@pytest.mark.parametrize("name", gridsight.GAMES)
def test_each_move_is_found_whatever_the_colours_are_called(name):
    links, known = [], 0
    for seed in range(3):
        tracker = Tracker(Request())
        for index, (state, step) in enumerate(random_game(name, seed, 12)):
            position = take(tracker, reading_of(state, rename=index))
            if step:
                links.append(position.link)
            if position.played:
                (found,) = position.played.steps
                assert found.phases[-1].cleared == step.phases[-1].cleared
                assert found.phases[0].path[-1:] == step.phases[0].path[-1:]
                known += 1
            assert take(tracker, reading_of(state, rename=99)).link == "same"
    assert links.count("follows") >= 0.95 * len(links)  # new balls can finish a line unseen
    # A ball that lands may look like the one that was moved, and then the move cannot be told.
    assert known >= (0.4 if name == "lines" else 0.9) * len(links)


@pytest.mark.parametrize("every", [1, 3])
@pytest.mark.parametrize("seed", range(6))
def test_the_score_gives_the_combo_from_the_first_clear_on(seed, every):
    tracker, game, cleared = Tracker(Request()), list(blocks(seed, combo=7 * seed)), False
    for index in range(0, len(game), every):
        state, score = game[index]
        position = take(tracker, reading_of(state, score))
        cleared |= index > 0 and score - game[index - every][1] > 9 * every
        assert position.link == ("follows" if index else "start")
        assert position.state.combo in ((state.combo,) if cleared else (state.combo, None))
        if position.played and cleared:
            assert position.played.points == score - game[index - every][1]
    assert cleared


def test_the_real_apps_scores_give_its_combos(shared):
    rests = json.loads((shared / "recordings" / "theflorr.json").read_text())["rests"]
    tracker = Tracker(Request())
    found = [take(tracker, reading_of(gridsight.parse(rest), rest["score"])) for rest in rests]
    combos = [position.state.combo for position in found]
    assert combos == [None, None, 22, 23, 23, 25, 25, 25, 27, 27, 28, 28]
    assert [len(position.played.steps) for position in found[1:]] == [1] * 11


@pytest.mark.parametrize("seed", range(4))
def test_with_no_score_a_given_combo_is_carried_and_an_unknown_one_is_never_guessed(seed):
    told, untold = Tracker(Request(options={"combo": 9, "goal": "survive"})), Tracker(Request())
    for state, _ in blocks(seed, combo=9):
        assert take(told, reading_of(state)).state == replace(state, goal="survive")
        assert take(untold, reading_of(state)).state.combo in (None, state.combo)


def test_joining_in_mid_tray_does_not_assume_that_nothing_has_cleared():
    state = gridsight.parse({"board": ["#......."] + ["........"] * 7, "pieces": [["#"]]})
    after = replace(BLOCKS.play(state, next(BLOCKS.moves(state))).state, pieces=(("#",),) * 3)
    tracker = Tracker(Request())
    take(tracker, reading_of(state, 100))
    assert take(tracker, reading_of(after, 101)).state.combo is None


@pytest.mark.parametrize("rules", ["woodoku", "1010"])
def test_the_siblings_are_followed_a_tray_at_a_time(rules):
    tracker, game = Tracker(Request()), list(blocks(1, 18, rules=rules))[::3]
    positions = [take(tracker, reading_of(*turn)) for turn in game]
    assert [len(position.played.steps) for position in positions[1:]] == [3] * (len(game) - 1)
    assert positions[-1].state.rules == rules


def test_the_last_position_settles_a_doubtful_cell():
    (first, _), (second, _) = list(blocks(0, 7))[-2:]
    tracker = Tracker(Request())
    take(tracker, reading_of(first))
    wrong = "." if second.board[3][3] == "#" else "#"
    position = take(tracker, misread(reading_of(second), (3, 3), wrong))
    assert (position.state.board, position.reading.sure) == (second.board, True)


def test_a_doubt_that_a_move_could_explain_stays():
    before = gridsight.parse({"board": ["........"] * 8, "pieces": [["#"], ["##"], None]})
    after = replace(before, board=("#.......", *before.board[1:]), pieces=(None, ("##",), None))
    tracker = Tracker(Request())
    take(tracker, reading_of(before))
    position = take(tracker, reading_of(after, doubtful=((0, 0), (5, 5))))
    assert (position.link, position.played) == ("follows", None)
    assert position.reading.doubtful == ((0, 0), (5, 5))


def test_a_skipped_tray_and_a_new_game_get_no_moves():
    game, tracker = list(blocks(2, 12)), Tracker(Request(options={"combo": 0}))
    take(tracker, reading_of(*game[3]))
    skipped = take(tracker, reading_of(*game[9]))
    assert (skipped.link, skipped.played, skipped.state.combo) == ("gap", None, None)
    fresh = take(tracker, reading_of(next(blocks(5))[0], 0))
    assert (fresh.link, fresh.played, fresh.state.combo) == ("new game", None, 0)


def test_one_misreading_does_not_lose_the_combo():
    game, tracker = list(blocks(1, 5, combo=4)), Tracker(Request(options={"combo": 4}))
    for turn in game[:2]:
        take(tracker, reading_of(*turn))
    wrong = "." if game[1][0].board[7][7] == "#" else "#"
    assert take(tracker, misread(reading_of(game[1][0]), (7, 7), wrong, False)).link == "gap"
    position = take(tracker, reading_of(*game[2]))
    assert (position.state, position.played) == (game[2][0], None)


def test_the_moves_left_count_down_and_the_rules_last():
    tracker = Tracker(Request(options={"moves": 30}))
    game = list(random_game("collapse", 0, 4, level=3))
    assert [take(tracker, reading_of(state)).state.moves for state, _ in game] == [
        30,
        29,
        28,
        27,
        26,
    ]
    tracker = Tracker(Request(options={"rules": "clear"}))
    game = list(random_game("samegame", 0, 4))[::2]
    positions = [take(tracker, reading_of(state)) for state, _ in game]
    assert [(p.state.rules, len(p.played.steps)) for p in positions[1:]] == [("clear", 2)] * 2


def test_a_plan_for_the_whole_game_is_kept_while_the_player_follows_it():
    (state, _), tracker = next(random_game("samegame", 1, 0)), Tracker(Request(seconds=0.05))
    adviser = Adviser(tracker)
    plan = adviser.answer("", take(tracker, reading_of(state))).plan
    tracker.request = Request(seconds=0)
    position = take(tracker, reading_of(plan.before(9), rename=1))
    assert len(position.played.steps) == 9
    assert adviser.answer("", position).plan.points >= plan.points - position.played.points


def test_a_board_that_is_no_longer_found_is_read_where_it_was():
    first, second = (reading_of(state) for state, _ in random_game("samegame", 0, 1))

    def only_when_told(request):
        if (request.game, request.box, request.size) != ("samegame", first.box, (10, 12)):
            raise gridsight.NoBoard("none")
        return second

    tracker = Tracker(Request())
    take(tracker, first)
    assert tracker.take(only_when_told).link == "follows"


def test_a_count_that_a_hidden_tap_would_spoil_says_so_and_one_on_the_screen_shows_the_tap():
    before = gridsight.parse({"game": "collapse", "board": ["rrg", "bys"]})
    after = gridsight.parse({"game": "collapse", "board": ["ybg", "bys"]})

    def second(state):
        tracker = Tracker(Request(options={"moves": 9}))
        assert not take(tracker, reading_of(before)).assumed
        return take(tracker, replace(reading_of(state), state=state))

    counted = second(after)
    assert (counted.state.moves, counted.assumed) == (8, "8 moves left, if no tap went unseen")
    assert second(before).assumed.startswith("9 moves")  # a refill can bring the same cubes
    once, twice = (second(replace(after, moves=moves)) for moves in (8, 7))
    assert (once.link, len(once.played.steps), once.assumed) == ("follows", 1, "")
    assert (twice.link, twice.played, twice.state.moves) == ("gap", None, 7)
    assert second(replace(before, moves=8)).link == "follows"
    assert second(replace(after, board=(("t", "b", "g"), after.board[1]))).link == "gap"


@pytest.mark.parametrize("coming", ["abc", "bbb"])
def test_three_alike_that_vanish_as_they_land_are_a_move(coming):
    well = {"game": "columns", "board": ["......"] * 12 + ["ab...."]}
    before, after = (
        gridsight.parse(well | {"falling": {"column": 2, "row": 0, "tiles": piece}, "next": coming})
        for piece in ("aaa", coming)
    )
    tracker = Tracker(Request())
    take(tracker, reading_of(before))
    assert take(tracker, reading_of(before, rename=1)).link == "same"
    position = take(tracker, reading_of(after, rename=2))
    assert (position.link, position.state.removed) == ("follows", 3)


def test_another_piece_over_a_well_that_looks_the_same_is_a_gap_unless_it_may_be_misread():
    def reading(piece, **others):
        well = {"game": "columns", "board": ["......"] * 12 + ["ab...."], "next": "ccd"}
        falling = {"column": 2, "row": 0, "tiles": piece}
        return reading_of(gridsight.parse(well | {"falling": falling}), **others)

    def link(first, second):
        tracker = Tracker(Request())
        take(tracker, first)
        return take(tracker, second).link

    assert link(reading("abc"), reading("bca", rename=1)) == "same"
    assert link(reading("abc"), reading("acd")) == "gap"
    assert link(reading("abc", warnings=("the piece is unclear",)), reading("acd")) == "same"


def test_gems_that_the_player_marked_stay_on_their_pieces():
    tray = {"pieces": [["#"], ["##"], None], "piece_targets": [[[0, 0]], [[0, 1]]]}
    before, tracker = gridsight.parse({"board": ["........"] * 8} | tray), Tracker(Request())
    take(tracker, reading_of(before))
    tracker.correct(before, None, ())
    after = BLOCKS.play(before, next(BLOCKS.moves(before))).state
    assert take(tracker, reading_of(after)).state == after


def test_a_plan_for_other_rules_is_not_kept():
    start, tracker = gridsight.parse("samegame\naabbaacc"), Tracker(Request())
    plan = Adviser(tracker).answer("", take(tracker, reading_of(start))).plan
    position = take(tracker, reading_of(plan.before(1)))
    assert remainder(plan, position).steps == plan.steps[1:]
    popstar = replace(position.reading, state=replace(position.state, rules="popstar"))
    assert remainder(plan, replace(position, reading=popstar)) is None
