import json
from random import Random

import pytest

import gridsight
from gridsight.engine.collapse import (
    LEVELS,
    OBSTACLES,
    RULES,
    Move,
    from_json,
    hints,
    outcome,
    play,
    standing,
)
from gridsight.engine.collapse.levels import shipped
from gridsight.engine.errors import BadPosition, IllegalMove


def position(rows, moves=5):
    return from_json({"board": [row.split() for row in rows.split("/")], "moves": moves})


def shown(state):
    return " / ".join(" ".join(row) for row in state.board)


def tapped(rows, r, c):
    return shown(play(position(rows), Move((r, c))).state)


def level(grid, width=2, height=2):
    return {"grid_width": width, "grid_height": height, "move_count": 7, "grid": grid}


@pytest.mark.parametrize(
    ("before", "tap", "after"),
    [
        pytest.param("g b r / r r s", (1, 0), ". . r / g b s", id="a blast leaves stone"),
        pytest.param("r r bo / s s bo", (0, 0), ". . . / s s bo", id="a box breaks"),
        pytest.param("r r / r v / s s", (0, 0), ". . / . v1 / s s", id="a vase is hit once"),
        pytest.param("v g / b g / b s", (1, 0), ". g / . g / v1 s", id="a vase falls"),
        pytest.param("s g / b g / b s", (1, 0), "s g / . g / . s", id="stone does not fall"),
        pytest.param("r r r r / s s s s", (0, 2), ". . ro . / s s s s", id="a rocket"),
        pytest.param("r r r / r r r / s s s", (0, 2), ". . . / . . t / s s s", id="a TNT"),
        pytest.param("r r t / s s s", (0, 0), ". . t / s s s", id="a blast fires no special"),
        pytest.param("r hro r / bo s bo", (0, 1), ". . . / bo s bo", id="covered cubes harm none"),
        pytest.param("vro r / s g / v s", (0, 0), ". r / . g / v1 s", id="nothing shields"),
        pytest.param("hro s vro / s s s", (0, 0), ". . . / s s .", id="a chain"),
        pytest.param("r r / ch ch / ch ch", (0, 0), ". . / ch10 ch10 / ch10 ch10", id="the door"),
        pytest.param(
            "r r r / ch9 ch9 r / ch9 ch9 g", (0, 2), ". . . / ch6 ch6 ro / ch6 ch6 g",
            id="a chalice for each cube that touches",
        ),
        pytest.param("t ch9 ch9 / s ch9 ch9", (0, 0), ". ch5 ch5 / . ch5 ch5", id="or each cell"),
        pytest.param("t ch ch / s ch ch", (0, 0), ". ch10 ch10 / . ch10 ch10", id="and no more"),
        pytest.param(
            "hro ch ch g t / s ch ch s s", (0, 0), ". ch8 ch8 . . / s ch8 ch8 . .",
            id="the first explosion opens the door",
        ),
        pytest.param(
            "r r g g / ch3 ch3 ch3 ch3 / ch3 ch3 ch3 ch3", (0, 0),
            ". . g g / ch1 ch1 ch3 ch3 / ch1 ch1 ch3 ch3", id="boxes that touch",
        ),
    ],
)  # fmt: skip
def test_a_tap(before, tap, after):
    assert tapped(before, *tap) == after


@pytest.mark.parametrize(
    ("cluster", "covers"),
    [
        (["t"], lambda r, c: r <= 2 and c <= 2),
        (["hro", "hro"], lambda r, c: r == 0 or c == 0),
        (["vro", "hro", "vro"], lambda r, c: r == 0 or c == 0),
        (["vro", "t", "hro"], lambda r, c: r <= 1 or c <= 1),
        (["hro", "t", "t"], lambda r, c: r <= 3 and c <= 3),
    ],
)
def test_a_cluster_is_one_explosion_on_the_tapped_cell(cluster, covers):
    board = [["s"] * 9 for _ in range(9)]
    board[4][4 : 4 + len(cluster)] = cluster
    (phase,) = play(from_json({"board": board}), Move((4, 4))).phases
    cells = {(r, c) for r in range(9) for c in range(9) if covers(abs(r - 4), abs(c - 4))}
    assert phase.swept == phase.cleared == cells


def test_specials_fire_in_the_order_in_which_they_were_hit():
    state = position("s s hro s s / s s s s s / vro s t s s / s s s s s / s s s s s / vro s s s s")
    phases = play(state, Move((2, 2))).phases
    specials = [(2, 2), (0, 2), (2, 0), (5, 0)]
    assert [[cell for cell in specials if cell in phase.cleared] for phase in phases] == [
        [cell] for cell in specials
    ]


def test_hints_name_what_a_group_would_leave():
    state = position("r r r r / g g g b / g g g b / y y y s")
    assert hints(state) == {(0, c): "ro" for c in range(4)} | {
        (r, c): "t" for r in (1, 2) for c in range(3)
    }


def test_chance_turns_a_rocket_and_fills_only_what_is_open_to_the_top():
    seen = [RULES.deal(position(". . / s ro / . s"), Random(seed)).board for seed in range(40)]
    assert {board[1][1] for board in seen} == {"hro", "vro"}
    assert {board[0][0] for board in seen} == set("rgby")
    assert {board[2][0] for board in seen} == {"."}


def test_a_board_with_no_tap_is_shuffled_for_free_or_lost():
    stuck = position("r g r / s s s")
    after = RULES.deal(stuck, Random(1))
    assert outcome(stuck) is None
    assert (after.moves, after.board[0]) in [(5, ("r", "r", "g")), (5, ("g", "r", "r"))]
    assert outcome(position("r g b / s s s")) == outcome(position("r s r / s s s")) == "lost"


def test_the_last_move_plays_out_before_the_level_is_judged():
    assert outcome(play(position("r r / bo g", moves=1), Move((0, 0))).state) == "won"
    assert outcome(play(position("r r / s g", moves=1), Move((0, 0))).state) == "lost"


@pytest.mark.parametrize(
    ("rows", "moves", "tap", "why"),
    [
        ("r g / s s", 5, (0, 0), "touches no cube"),
        ("r r / s s", 5, (1, 0), "neither a cube nor a special"),
        ("r r / s s", 5, (-1, 0), "off the board"),
        ("r r / s s", 0, (0, 0), "no moves are left"),
    ],
)
def test_an_illegal_tap_says_why(rows, moves, tap, why):
    with pytest.raises(IllegalMove, match=why):
        play(position(rows, moves), Move(tap))


def test_a_level_starts_at_the_bottom_left_and_forgives_wrong_corners():
    state = from_json(level(["cbBL", "cbBL", "s", "cbTR", "cbBR", "rand"], width=3))
    assert [row[:2] for row in state.board] == [("ch", "ch")] * 2
    assert (state.board[1][2], state.moves, state.drawn) == ("s", 7, True)


@pytest.mark.parametrize(
    ("data", "why"),
    [
        (level(["r"] * 5), '"grid" has 5 entries.* need 4'),
        (level(["r", "s", "zz", "r"]), r'entry 3 of "grid" \(row 1, column 1\) is "zz"'),
        (level(["r", ["s"], "r", "r"]), r"entry 2 .*row 2, column 2"),
        (level(["r", "cbBL", "r", "cbTL"]), "chalice box at row 2, column 2 is not whole"),
        (level(["r"] * 26, width=13), '"grid_width" is 13'),
        ({"grid": ["r"] * 4, "grid_width": 2, "grid_height": 2}, 'no "move_count"'),
        ({"board": [["ch3", "ch3"], ["ch3", "ch4"]]}, "is not whole"),
    ],
)
def test_a_fault_is_named_with_its_place(data, why):
    with pytest.raises(BadPosition, match=why):
        from_json(data)


def test_a_level_saved_on_windows_loads():
    text = "\ufeff" + json.dumps(shipped(4), indent=2).replace("\n", "\r\n")
    assert gridsight.parse(text) == from_json(shipped(4))


def test_our_levels_use_every_obstacle():
    starts = [RULES.new({"level": n}, Random(n)) for n in range(1, LEVELS + 1)]
    used = {OBSTACLES[code].name for start in starts for code in standing(start.board)}
    assert used == {obstacle.name for obstacle in OBSTACLES.values()}
    assert [outcome(start) for start in starts] == [None] * 10


def test_all_real_levels_load(shared):
    files = sorted((shared / "data" / "levels").glob("*/*.json"))
    states = {(f.parent.name, f.name): from_json(json.loads(f.read_bytes())) for f in files}
    assert len(states) == 40
    for name in ("level_03.json", "level_09.json"):  # the early issue has their corners wrong
        assert states["chalice-early", name] == states["chalice", name]
        assert standing(states["chalice", name].board) == ["ch"] * 4


def test_unknown_moves_stay_unknown():
    state = from_json({"board": ["rrg", "ssg"]})
    after = play(state, Move((0, 0))).state
    assert (state.moves, after.moves, outcome(after)) == (None, None, None)
    assert "moves" not in after.to_json()


def test_an_unknown_item_only_falls():
    state = position("x k / p k / p s / t s")
    with pytest.raises(IllegalMove, match="neither a cube nor a special"):
        play(state, Move((0, 0)))
    assert [row[0] for row in play(state, Move((1, 0))).state.board] == [".", ".", "x", "t"]
    assert standing(position("x t / s x").board) == ["s"]
    assert play(position("x t / s x"), Move((0, 1))).state.board == ((".", "."), ("x", "x"))


@pytest.mark.parametrize(
    ("row", "rows", "colours"),
    [("rrgbkk", 6, "rgbk"), ("rrggbb", 6, "rgb"), ("rgbypk", 6, "rgbypk"), ("ppp", 1, "rgbp")],
)
def test_refills_bring_the_boards_colours(row, rows, colours):
    state = from_json({"board": ["." * len(row)] * 5 + [row] * rows + ["s" * len(row)]})
    refills = [RULES.deal(state, Random(seed)).board[:5] for seed in range(5)]
    assert {code for board in refills for line in board for code in line} == set(colours)


def test_a_colour_that_is_blasted_away_is_still_dealt():
    after = play(position("p p k / r g b / y s s"), Move((0, 0))).state
    assert from_json(after.to_json()) == after
    assert after.cubes == "rgbypk"
