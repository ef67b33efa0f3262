from collections import Counter
from dataclasses import replace
from random import Random

import pytest

from gridsight.engine.errors import BadPosition, IllegalMove
from gridsight.engine.grid import tiles
from gridsight.engine.lines import RULES, Move, State, deal, from_json, moves, play
from gridsight.engine.lines.dealer import with_queue


def position(*rows, side=9, **keys):
    board = [row.ljust(side, ".") for row in (*rows, *[""] * (side - len(rows)))]
    return from_json({"board": board, **keys})


def test_a_ball_takes_a_shortest_path_round_the_others():
    step = play(position("ab", ".b"), Move((0, 0), (0, 2)))
    assert step.phases[0].path == ((0, 0), (1, 0), (2, 0), (2, 1), (2, 2), (1, 2), (0, 2))
    assert (step.points, step.state.due, step.state.board[0]) == (0, True, ".ba......")


@pytest.mark.parametrize(
    ("move", "why"),
    [
        (Move((0, 0), (1, 1)), "no path"),  # a ball does not move diagonally
        (Move((5, 5), (1, 1)), "no ball"),
        (Move((0, 1), (1, 0)), "already holds"),
        (Move((0, 1), (0, 1)), "already holds"),
        (Move((0, 1), (0, 9)), "off the board"),
        (Move((-1, 0), (4, 4)), "off the board"),
    ],
)
def test_an_illegal_move_says_why(move, why):
    with pytest.raises(IllegalMove, match=why):
        play(position("ab", "c"), move)


def test_the_moves_are_every_ball_to_every_cell_that_it_reaches():
    found = list(moves(position("ab", "c")))
    assert Counter(move.start for move in found) == {(0, 1): 78, (1, 0): 78}


@pytest.mark.parametrize(
    ("rows", "keys", "target", "points"),
    [
        (["aa.aa"], {}, (0, 2), 5),
        (["aaa.aaa"], {}, (0, 3), 7),
        (["a", ".a", "", "...a", "....a"], {}, (2, 2), 5),
        (["....a", "...a", "", ".a", "a"], {}, (2, 2), 5),
        (["a", ".a", "aa.aa", "...a", "....a"], {}, (2, 2), 9),  # two lines share a ball
        (["aa.a"], {}, (0, 2), 0),
        (["aa.a"], {"line": 4}, (0, 2), 4),
        (["aa.aa"], {"line": 6}, (0, 2), 0),
        (["a1.*a"], {"doubles": {"1": "ab"}}, (0, 2), 5),
        (["a1.*a"], {"doubles": {"1": "bc"}}, (0, 2), 0),
        (["aa.*b"], {}, (0, 2), 0),
        (["aa.a!", "...bcd"], {}, (0, 2), 8),
        (["aa.a!", ".....!", "......b", ".......c"], {}, (0, 2), 7),  # one sets off the other
    ],
)
def test_points(rows, keys, target, points):
    state = position(*rows, *[""] * (8 - len(rows)), "f.......a", **keys)
    step = play(state, Move((8, 8), target))
    assert step.points == len(step.cleared) == points
    assert len(tiles(step.state.board)) == len(tiles(state.board)) - points
    assert step.state.due == (points == 0)


def test_a_double_counts_in_two_lines_of_different_colours():
    state = position("b", ".b", "aa.aa", "...b", "....b", "", "c.1", doubles={"1": "ab"})
    assert play(state, Move((6, 2), (2, 2))).points == 9


def test_the_queue_lands_after_a_quiet_move_and_only_then():
    state = position("aaaa", ".....a", "b", next="cde")
    assert RULES.chance(play(state, Move((1, 5), (0, 4))).state, Random(1)).phases == ()
    quiet = play(state, Move((2, 0), (3, 0))).state
    with pytest.raises(IllegalMove, match="new balls land"):
        play(quiet, Move((3, 0), (4, 0)))
    landed = RULES.chance(quiet, Random(1))
    assert sorted(ball for _, ball in landed.phases[0].placed) == list("cde")
    assert not landed.state.due


def test_an_emptied_board_gets_the_queue():
    step = play(position("aaaa", ".....a", next="bc"), Move((1, 5), (0, 4)))
    assert sorted(tiles(deal(step.state, Random(1)).board).values()) == ["b", "c"]


def test_an_arrival_lands_on_its_cell_and_can_score():
    state = position("aaaa", "b", arrivals=[[0, 4, "a"], [5, 5, "c"]])
    assert state.next == "ac"
    landed = RULES.chance(play(state, Move((1, 0), (5, 5))).state, Random(1))
    assert landed.points == 5
    assert landed.state.board[5][5] == "b"  # and the ball that was to land there went elsewhere
    assert sorted(tiles(landed.state.board).values()) == ["b", "c"]


def test_the_game_ends_when_no_cell_is_free():
    state = position("abcde", "cdeab", "eabcd", "bcdea", "deab.", side=5, next="fff")
    assert RULES.outcome(state) is None
    end = deal(play(state, Move((4, 3), (4, 4))).state, Random(1))
    assert (RULES.outcome(end), list(moves(end))) == ("over", [])


@pytest.mark.parametrize(
    ("preset", "colours", "lengths"), [("default", "abcdef", {2, 3}), ("classic", "abcdefg", {3})]
)
def test_presets(preset, colours, lengths):
    games = [RULES.new({"preset": preset}, Random(seed)) for seed in range(40)]
    assert {len(tiles(game.board)) for game in games} == {5}
    assert {len(game.next) for game in games} == lengths
    assert {ball for game in games for ball in game.next} == set(colours)


def test_each_special_ball_is_three_in_a_hundred():
    rng = Random(1)
    dealt = "".join(with_queue(State(specials=True), rng, 10).next for _ in range(600))
    counts = Counter("double" if ball.isdigit() else ball for ball in dealt)
    assert all(140 < counts[kind] < 220 for kind in ("double", "*", "!"))


def test_a_double_never_takes_the_digit_of_one_in_play():
    state = replace(position("1", doubles={"1": "ab"}), specials=True)
    for seed in range(20):
        dealt = with_queue(state, Random(seed), 500)
        assert dict(dealt.doubles)["1"] == "ab"
        assert {ball for ball in dealt.next if ball.isdigit()} <= set(dict(dealt.doubles))


def test_colours_are_six_or_as_many_as_are_seen():
    assert position("xy").letters == "abcdxy"
    assert position("abcdefg", next="h").colors == 8


def test_doubles_can_be_typed_into_a_field():
    assert position("12", doubles="1=ab, 2=CD").doubles == (("1", "ab"), ("2", "cd"))


@pytest.mark.parametrize(
    ("scoring", "points"),
    [("balls", [4, 5, 7, 9]), ("lines98", [12, 10, 18, 42]), ("gnome", [0, 10, 25, 36])],
)
def test_a_scoring_pays_for_the_balls_that_vanish_together(scoring, points):
    for row, expected in zip(("aa.a", "aa.aa", "aa.aaaa", "aaaa.aaaa"), points, strict=True):
        state = position(row, "", "a.b", scoring=scoring, line=min(5, len(row)))
        step = play(state, Move((2, 0), (0, row.index("."))))
        assert (step.points, step.state.due) == (expected, False)


@pytest.mark.parametrize(
    ("rows", "keys", "why"),
    [
        (["", ".aa*aa"], {}, "row 2, column 2 to row 2, column 6 are a finished line"),
        (["..#"], {}, 'row 1, column 3 holds "#"'),
        (["1"], {}, 'holds "1".*"doubles"'),
        (["a"], {"next": "a?"}, r'"next" holds "\?"'),
        (["a"], {"next": {}}, '"next" is'),
        (["a"], {"next": "a" * 11}, "at most 10"),
        (["abcdefghi", "jk"], {}, "11 colours"),
        (["a"], {"doubles": {"1": "aa"}}, "two different colours"),
        (["a"], {"doubles": {"12": "ab"}}, "two different colours"),
        (["a"], {"arrivals": [[9, 0, "a"]]}, "off the board"),
        (["a"], {"arrivals": [[1, 1]]}, "not understood"),
        (["a"], {"arrivals": [[1, 1, "a"], [1, 1, "b"]]}, "two balls arrive"),
        (["a"], {"line": 8}, "from 4 to 7"),
        (["a"], {"line": 6, "side": 5}, "no line of 6 fits"),
        (["a"], {"side": 4}, "5×5 to 20×20"),
    ],
)
def test_bad_input_is_named(rows, keys, why):
    with pytest.raises(BadPosition, match=why):
        position(*rows, **keys)
