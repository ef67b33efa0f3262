from dataclasses import replace
from functools import cache
from random import Random

import pytest

from gridsight.engine.columns import (
    RULES,
    Falling,
    Move,
    deal,
    elapse,
    from_json,
    moves,
    outcome,
    play,
    presses,
    runs,
    seconds_per_row,
    unrest,
)
from gridsight.engine.errors import BadPosition, IllegalMove
from gridsight.engine.grid import tiles

# Tiles in one step, Timer's seconds, Rising's change, and the bomb.
TABLE = [
    (3, 1, -1, None), (4, 2, 0, "1"), (5, 3, 1, "2"), (6, 5, 3, "3"), (7, 8, 4, "3"),
    (8, 10, 6, "3"), (9, 12, 8, "3"), (10, 14, 8, "3"), (11, 17, 8, "3"), (12, 20, 8, "3"),
    (13, 20, 8, "3"),
]  # fmt: skip
CHAIN = ("......", "cab...", "acb...")  # "cba" in column 2 sets off three steps


def position(*rows, height=13, **keys):
    width = len(rows[0]) if rows else 6
    return from_json({"board": ["." * width] * (height - len(rows)) + list(rows), **keys})


@cache
def rows_losing(count):
    """A well from which "aaa", dropped in the middle, takes this many tiles in one step."""
    rng = Random(count)
    while True:
        well = {}
        for cell in rng.sample([(r, c) for r in range(7) for c in range(5)], 35):
            if cell[1] != 2 or cell[0] > 4:
                liked = rng.random() < count / 14 and not runs(well | {cell: "a"})
                well[cell] = "a" if liked else "bcdef"[(2 * cell[0] + cell[1]) % 5]
        rows = ["".join(well.get((r, c), ".") for c in range(5)) for r in range(7)]
        if play(position(*rows, falling="aaa"), Move(2, "aaa")).chain == (count,):
            return rows


@pytest.mark.parametrize(("count", "seconds", "change", "bomb"), TABLE)
def test_every_entry_of_the_tables(count, seconds, change, bomb):
    def after(**keys):
        step = play(
            position(*rows_losing(count), falling="aaa", next="bcd", **keys), Move(2, "aaa")
        )
        assert (step.points, len(step.cleared)) == (10 * count, count)
        return step.state

    assert after(mode="timer", seconds=100).seconds == 100 - 2 + seconds
    assert after(mode="rising", counter=10).counter == 10 + change
    assert after(mode="rising", counter=19).counter == min(20, 19 + change)
    assert after(bombs=True).next == bomb
    assert after().next is None


def test_runs_go_across_down_and_along_both_diagonals():
    assert play(position("aa....", falling="bca"), Move(2, "bca")).cleared == {
        (12, c) for c in range(3)
    }
    assert play(position("a.....", falling="baa"), Move(0, "baa")).cleared == {
        (r, 0) for r in (10, 11, 12)
    }
    rising = play(position(".a....", "ab....", falling="acd"), Move(2, "acd"))
    assert rising.cleared == {(12, 0), (11, 1), (10, 2)}
    sinking = play(position(".a....", ".ba...", falling="acd"), Move(0, "acd"))
    assert sinking.cleared == {(10, 0), (11, 1), (12, 2)}


def test_a_chain_of_three_steps_pays_by_its_step():
    step = play(position(*CHAIN, falling="cba", mode="timer", seconds=50), Move(2, "cba"))
    assert step.chain == (3, 3, 3)
    assert step.points == 30 + 60 + 90
    assert step.state.removed == 9
    assert step.state.seconds == 50 - 2 + 1 + (1 + 2) + (1 + 2)


def test_rising_reads_its_table_with_the_whole_chain():
    step = play(position(*CHAIN, falling="cba", mode="rising", counter=5), Move(2, "cba"))
    assert step.state.counter == 5 + 8


def test_a_bomb_is_earned_by_the_largest_step_and_not_by_the_chain():
    assert (
        play(position(*CHAIN, falling="cba", next="ddd", bombs=True), Move(2, "cba")).state.next
        is None
    )


@pytest.mark.parametrize(("bomb", "left"), [("1", "bcd"), ("2", "cd"), ("3", "d")])
def test_each_bomb_destroys_its_tiles_from_the_top(bomb, left):
    step = play(position("a.....", "b.....", "c.....", "d.....", falling=bomb), Move(0, bomb))
    assert "".join(tiles(step.state.board).values()) == left
    assert step.points == step.state.removed == 0


def test_a_bomb_vanishes_on_the_floor():
    assert not tiles(play(position("a.....", falling="3"), Move(0, "3")).state.board)
    assert tiles(play(position("a.....", falling="3"), Move(4, "3")).state.board) == {(12, 0): "a"}


@pytest.mark.parametrize("shown", ["bcd", None])
def test_a_bomb_comes_after_the_piece_already_shown(shown):
    state = position(*rows_losing(5), falling="aaa", next=shown, bombs=True)
    after = deal(play(state, Move(2, "aaa")).state, Random(0))
    assert shown in (None, after.falling.tiles)
    assert len(after.falling.tiles) == 3
    assert after.next == "2"


@pytest.mark.parametrize(
    ("piece", "orders"),
    [("abc", {"abc", "bca", "cab"}), ("ab", {"ab", "ba"}), ("a", {"a"}), ("aaa", {"aaa"})],
)
def test_a_piece_only_cycles(piece, orders):
    listed = list(moves(position(falling=piece)))
    assert {move.tiles for move in listed} == orders
    assert len(listed) == 6 * len(orders)


def test_the_keys_cycle_upward():
    state = position(falling="abc")
    assert presses(state, Move(0, "cab")) == "cycle twice, left 2"
    assert presses(state, Move(5, "bca")) == "cycle once, right 3"
    assert presses(state, Move(2, "abc")) == "straight down"


def test_a_low_piece_cannot_pass_a_column():
    rows = (".a..b.", ".b..a.", ".a..b.")
    low, high = (position(*rows, falling={"column": 2, "row": r, "tiles": "cde"}) for r in (8, 7))
    assert {move.column for move in moves(low)} == {2, 3}
    assert {move.column for move in moves(high)} == set(range(6))
    with pytest.raises(IllegalMove, match="bar the piece's way to column 1"):
        play(low, Move(0, "cde"))


@pytest.mark.parametrize(
    ("state", "move", "why"),
    [
        (position(falling="abc"), Move(0, "cba"), "cannot be cycled"),
        (position(falling="abc"), Move(6, "abc"), "no column 7"),
        (position(), Move(0, "abc"), "no piece"),
        (position(falling="abc", mode="timer", seconds=0), Move(0, "abc"), "over"),
        (position(falling="abc", mode="rising", counter=0), Move(0, "abc"), "row must rise"),
    ],
)
def test_illegal_moves_say_why(state, move, why):
    with pytest.raises(IllegalMove, match=why):
        play(state, move)


def test_tiles_above_the_well_join_the_chain_and_fall_in():
    rows = ("a...", "a...", "b...", "c...", "b...")
    step = play(position(*rows, height=6, falling="dea"), Move(0, "dea"))
    assert [row[0] for row in step.state.board] == list(".debcb")
    assert outcome(step.state) is None
    assert outcome(play(position(*rows, height=6, falling="dea"), Move(0, "ead")).state) == "lost"


def test_a_tile_in_the_top_row_ends_the_game():
    rows = ("a...", "b...", "a...")
    assert outcome(play(position(*rows, height=6, falling="cde"), Move(0, "cde")).state) == "lost"
    assert outcome(play(position(*rows, height=7, falling="cde"), Move(0, "cde")).state) is None


def test_a_finished_level_pays_seconds_and_refills_the_counter():
    def after(**keys):
        return play(position(falling="aaa", level=3, removed=33, **keys), Move(0, "aaa")).state

    assert (after().level, after().removed, after().target) == (4, 1, 40)
    assert after(mode="timer", seconds=10).seconds == 10 - 2 + 1 + 15
    assert after(mode="rising", counter=1).counter == 20


def test_the_twentieth_level_wins():
    for removed, ending in ((116, None), (117, "won")):
        step = play(position(falling="aaa", level=20, removed=removed), Move(0, "aaa"))
        assert outcome(step.state) == ending


def test_timer_ends_at_zero_by_pieces_or_by_a_real_clock():
    assert (
        outcome(play(position(falling="abc", mode="timer", seconds=2), Move(0, "abc")).state)
        == "lost"
    )
    real = position(falling="abc", mode="timer", seconds="0:03", piece_seconds=0)
    assert play(real, Move(0, "abc")).state.seconds == 3
    assert elapse(real, 1.25).seconds == 1.75
    assert outcome(elapse(real, 4)) == "lost"
    assert elapse(replace(real, mode="classic"), 4).seconds == 3
    assert all(seconds_per_row(level + 1) < seconds_per_row(level) for level in range(1, 20))


@pytest.mark.parametrize("seed", range(20))
def test_a_row_without_runs_rises_when_the_counter_runs_out(seed):
    state = position("aabb..", "bbaacc", falling="cdc", mode="rising", counter=2, colors=4)
    fallen = play(state, Move(0, "cdc")).state
    assert fallen.counter == 0
    step = RULES.chance(fallen, Random(seed))
    assert step.state.board[:-1] == fallen.board[1:]
    assert set(step.state.board[-1]) <= set("abcd")
    assert (step.state.counter, step.points, unrest(step.state.board)) == (20, 0, None)


@pytest.mark.parametrize(("difficulty", "kinds"), [("easy", 4), ("normal", 5), ("hard", 6)])
@pytest.mark.parametrize("length", [1, 2, 3])
def test_new_games_deal_their_kinds_and_length(difficulty, kinds, length):
    games = [RULES.new({"difficulty": difficulty, "length": length}, Random(s)) for s in range(40)]
    assert {tile for game in games for tile in game.next} == set("abcdef"[:kinds])
    assert {(game.falling.column, game.falling.lowest, len(game.next)) for game in games} == {
        (2, 0, length)
    }


def test_the_open_rules_are_settings():
    keys = {"entry": 0, "tile_points": 1, "target_base": 1, "target_step": 2, "headroom": 2}
    state = position(falling="aaa", **keys)
    step = play(state, Move(0, "aaa"))
    assert (state.falling, state.room) == (Falling(0, -2, "aaa"), 11)
    assert (step.points, step.state.level) == (3, 2)
    assert from_json(step.state.to_json()) == step.state


def test_a_board_in_an_animation_comes_to_rest_for_no_points():
    state = position("..a...", "......", "aa....", falling="bcd")
    assert unrest(state.board) == "the tile at row 11, column 3 floats"
    assert "run" in unrest(position("aaa...").board)
    step = play(state, Move(0, "bcd"))
    assert (step.points, "".join(tiles(step.state.board).values())) == (0, "bcd")


@pytest.mark.parametrize(
    ("rows", "keys", "why"),
    [
        (["a#...."], {}, "row 13, column 2"),
        (["abc"], {}, "3 columns"),
        (["abcdefghijk."], {}, "11 kinds"),
        ([], {"next": "abcd"}, "1 to 3 letters"),
        ([], {"falling": "4"}, "bomb as 1, 2 or 3"),
        ([], {"falling": {"column": 1}}, 'no "tiles"'),
        ([], {"falling": {"column": 6, "tiles": "abc"}}, '"column" is 6'),
        (["..a..."], {"falling": {"row": 10, "tiles": "abc"}}, "not above the tile"),
        ([], {"seconds": float("nan")}, "time left"),
        ([], {"counter": 21}, '"counter" is 21'),
        ([], {"level": 21}, '"level" is 21'),
        ([], {"mode": "zen"}, "classic, timer, rising"),
    ],
)
def test_bad_positions_name_their_fault(rows, keys, why):
    with pytest.raises(BadPosition, match=why):
        position(*rows, **keys)
