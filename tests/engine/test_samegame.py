import json
from random import Random

import pytest

from gridsight.engine.errors import BadPosition, IllegalMove
from gridsight.engine.samegame import RULES, Move, State, end_bonus, groups, outcome, play


def test_the_published_solutions_replay_to_their_scores(shared):
    boards = json.loads((shared / "data/samegame-standard20.json").read_text())["positions"]
    total = 0
    for solution in json.loads((shared / "data/samegame-solutions.json").read_text()):
        state = RULES.from_json({"board": boards[solution["position"] - 1], "rules": "standard"})
        plan = RULES.replay(state, [Move(tuple(tap)) for tap in solution["taps"]])
        assert plan.points == solution["score"]
        total += plan.points
    assert total == 72_665


def test_tiles_fall_and_then_columns_close():
    step = play(State(("c.d", "aab", "bad")), Move((1, 0)))
    assert step.state.board == (".d.", "cb.", "bd.")
    assert step.cleared == {(1, 0), (1, 1), (2, 1)}
    assert (step.points, step.bonus) == (1, 0)
    assert step.phases[1].moved == (((0, 0), (1, 0)),)
    assert dict(step.phases[2].moved) == {(r, 2): (r, 1) for r in range(3)}


@pytest.mark.parametrize(("size", "points"), [(2, 0), (5, 9), (12, 100), (20, 324)])
def test_points_of_a_group(size, points):
    assert play(State(("a" * size + "bb",)), Move((0, 0))).points == points


@pytest.mark.parametrize(
    ("rules", "emptied", "stuck"),
    [
        ("colorblast", 1009, 9),
        ("standard", 1009, 4),
        ("clear", 0, -8),
        ("jawbreaker", 20, 20),
        ("popstar", 2125, 125 + 720),
    ],
)
def test_each_rule_set_ends_in_its_own_way(rules, emptied, stuck):
    def points(row):
        return RULES.replay(State((row,), rules), [Move((0, 0))]).points

    assert points("aaaaa") == emptied
    assert points("aaaaabcbcbcbd") == stuck


def test_no_bonus_or_outcome_while_a_group_is_left():
    going, stuck, empty = (State((row,), "clear") for row in ("abb", "aba", "..."))
    assert (end_bonus(going), end_bonus(stuck)) == (0, -3)
    assert [outcome(state) for state in (going, stuck, empty)] == [None, "over", "won"]


def test_a_group_under_the_minimum_cannot_be_tapped():
    state = RULES.from_json({"board": ["aabbb"], "min_group": 3})
    assert list(RULES.moves(state)) == [Move((0, 2))]
    assert outcome(play(state, Move((0, 2))).state) == "over"
    with pytest.raises(IllegalMove, match="has 2 tiles, and a tap needs 3"):
        play(state, Move((0, 0)))


def test_a_row_does_not_touch_the_next_one_round_the_edge():
    assert not list(groups(("ab", "ba")))
    assert outcome(State(("ab", "ba"))) == "over"


@pytest.mark.parametrize(
    ("tap", "why"),
    [
        ((0, 2), "no tile at row 1"),
        ((-1, 0), "no tile"),
        ((2, 0), "no tile"),
        ((0, 1), "touches no"),
    ],
)
def test_illegal_taps(tap, why):
    with pytest.raises(IllegalMove, match=why):
        play(State(("ab.", "acc")), Move(tap))


@pytest.mark.parametrize(
    ("position", "why"),
    [
        ({"board": ["ab", "a."]}, "row 1, column 2 floats.*animation or another game's rules"),
        ({"board": ["a.b"]}, "column 2 is empty.*animation"),
        ({"board": [".ab"]}, "column 1 is empty"),
        ({"board": ["abcdefghijk"]}, "11 colours"),
        ({"board": ["a" * 33]}, "33 columns"),
        ({"board": ["a"] * 33}, "33 rows"),
        ({"board": ["a#"]}, "column 2 holds"),
        ({"board": ["aa"], "rules": "mine"}, "colorblast, standard, clear"),
    ],
)
def test_bad_positions_are_explained(position, why):
    with pytest.raises(BadPosition, match=why):
        RULES.from_json(position)


def test_digits_become_letters_that_the_board_does_not_use():
    assert RULES.from_json({"board": ["01a", "11a"]}).board == ("bca", "cca")


@pytest.mark.parametrize(
    ("rules", "size"), [("colorblast", (10, 12)), ("standard", (15, 15)), ("clear", (16, 10))]
)
def test_new_boards(rules, size):
    board = RULES.new({"rules": rules}, Random(1)).board
    assert (len(board), len(board[0])) == size
    assert set("".join(board)) == set("abcde")


def test_claims():
    assert RULES.claims({"board": ["ab.", "abb"]})
    assert not RULES.claims({"board": ["...", "abb"]})
    assert not RULES.claims({"board": ["ab.", "abb"], "next": "abc"})
