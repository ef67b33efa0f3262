from collections import Counter
from random import Random

import pytest

from gridsight.engine.blockblast import (
    BLOCK_BLAST,
    DEALERS,
    FAMILIES,
    PRESETS,
    RULES,
    Move,
    State,
    deal,
    fits,
    from_json,
    line_points,
    placeable,
    play,
    shape_name,
)
from gridsight.engine.blockblast.rules import board_bits
from gridsight.engine.errors import BadPosition, IllegalMove
from tests.helpers import tool

DOT, SQUARE, BIG = ("#",), ("##", "##"), ("###",) * 3
CHEQUERED = ("#.#.#.#.", ".#.#.#.#") * 4


def board(*rows):
    """These rows at the top of an empty board."""
    return (*rows, *State.board)[:8]


def test_a_piece_fills_its_cells_and_pays_one_point_for_each():
    step = play(State(pieces=(None, (".#", "##"), DOT)), Move(1, (0, 6)))
    assert step.state.board == board(".......#", "......##")
    assert step.state.pieces == (None, None, DOT)
    assert (step.points, step.cleared) == (3, frozenset())


def test_a_row_and_a_column_clear_at_once_and_nothing_falls():
    rows = (".#######", "#..#....", *["#......."] * 6)
    step = play(State(rows, (DOT, DOT, None), combo=1), Move(0, (0, 0)))
    assert step.state.board == board("........", "...#....")
    assert (len(step.cleared), step.state.combo, step.points) == (15, 3, 1 + 3 * 10 * 2)


@pytest.mark.parametrize(
    ("lines", "combo", "points"),
    [(0, 7, 0), (1, 1, 10), (1, 5, 50), (1, 6, 90), (2, 10, 300), (3, 5, 300), (3, 14, 1680)],
)
def test_what_lines_pay(lines, combo, points):
    assert line_points(lines, combo) == points


@pytest.mark.parametrize(("before", "after"), [(None, 1), (0, 1), (1, 3), (9, 11)])
def test_the_first_clear_sets_the_combo_to_one_and_later_ones_add_their_lines(before, after):
    state = State(board("######..", "######..", "#......."), (SQUARE, DOT, DOT), before)
    assert play(state, Move(0, (0, 6))).state.combo == after


def test_emptying_the_board_pays_300_more():
    assert play(State(board("#######."), (DOT,) * 3, 0), Move(0, (0, 7))).points == 311


@pytest.mark.parametrize(("cleared", "combo"), [(False, 0), (True, 4)])
def test_the_combo_ends_with_a_tray_that_cleared_nothing(cleared, combo):
    state = play(State(pieces=(DOT, DOT, None), combo=4, cleared=cleared), Move(0, (0, 0))).state
    assert state.combo == 4
    state = play(state, Move(1, (0, 1))).state
    assert (state.combo, state.cleared) == (combo, False)


def test_only_targets_in_a_cleared_line_go():
    state = State(board("#######.", "#......."), (DOT,) * 3, targets=frozenset({(0, 2), (1, 0)}))
    assert play(state, Move(0, (0, 7))).state.targets == {(1, 0)}


def test_a_line_that_was_already_full_clears_with_the_next_piece():
    step = play(State(board("########"), (DOT,) * 3), Move(0, (1, 1)))
    assert step.state.board == board("........", ".#......")


@pytest.mark.parametrize(
    ("move", "why"),
    [
        (Move(1, (4, 4)), "slot 2 of the tray holds no piece"),
        (Move(-1, (4, 4)), "holds no piece"),
        (Move(3, (4, 4)), "holds no piece"),
        (Move(0, (7, 0)), "sticks out"),
        (Move(0, (3, -1)), "sticks out"),
        (Move(0, (0, 0)), "cover the block at row 2, column 2"),
    ],
)
def test_an_illegal_move_says_why(move, why):
    with pytest.raises(IllegalMove, match=why):
        play(State(board("........", ".#......"), (SQUARE, None, DOT)), move)


def test_a_piece_may_straddle_blocks():
    assert (0, 1) in fits(CHEQUERED, ("#.#", ".#."))
    assert not list(fits(CHEQUERED, ("##",)))


def test_the_game_is_over_only_when_no_piece_fits():
    assert RULES.outcome(State(CHEQUERED, (SQUARE, BIG, None))) == "over"
    assert RULES.outcome(State(CHEQUERED, (SQUARE, BIG, DOT))) is None
    assert RULES.outcome(State(CHEQUERED)) is None


def test_the_shapes_and_their_chances_are_the_referees(shared):
    assert len(BLOCK_BLAST.shapes) == 41
    assert pytest.approx({s: n / 978 for s, n in tool("refereed.blockblast").WEIGHTS.items()}) == (
        BLOCK_BLAST.chances
    )


@pytest.mark.parametrize(("dealer", "share"), [("uniform", 1 / 41), ("observed", 53 / 978)])
def test_blind_dealers_keep_to_their_chances(dealer, share):
    rng = Random(1)
    dealt = Counter(piece for _ in range(4000) for piece in DEALERS[dealer](State(CHEQUERED), rng))
    assert set(dealt) == set(BLOCK_BLAST.shapes)
    assert dealt[BIG] / 12000 == pytest.approx(share, rel=0.15)


def test_the_fair_dealer_deals_only_what_can_be_placed():
    rows, rng = (*CHEQUERED[:6], "#.#.#...", ".#.#.#.."), Random(1)
    assert all(placeable(deal(State(rows), rng)) for _ in range(5))
    assert not all(placeable(deal(State(rows, dealer="observed"), rng)) for _ in range(5))


def test_a_tray_is_dealt_only_once_it_is_empty():
    state = State(pieces=(None, DOT, None))
    assert deal(state, Random(1)) == state


def test_shape_names():
    assert all(name in shape_name(one) for name, one in FAMILIES.items())
    assert shape_name(("#",) * 4) == "upright bar of 4"
    assert shape_name(("##.", "###")) == "5-cell piece"


def test_pieces_are_trimmed_and_limited_to_five_by_five():
    position = {"board": State.board, "pieces": [["...", ".#."], None, ["#" * 5] * 5]}
    assert from_json(position).pieces == (DOT, None, ("#####",) * 5)
    with pytest.raises(BadPosition, match="at most 5×5"):
        from_json({**position, "pieces": [["######"]]})


@pytest.mark.parametrize("rules", PRESETS)
def test_each_preset_deals_clears_and_scores_as_the_referee_does(shared, rules):
    referee, rng, clears = tool("refereed.blockblast"), Random(1), 0
    weights = referee.weights(rules)
    assert PRESETS[rules].chances == pytest.approx(
        {shape: weight / sum(weights.values()) for shape, weight in weights.items()}
    )
    for _ in range(6):
        state = RULES.new({"rules": rules}, rng)
        for _ in range(12):
            start, steps = state, []
            while options := [play(state, move) for move in RULES.moves(state)]:
                steps.append(max(options, key=lambda step: step.points))
                state = steps[-1].state
            if any(state.pieces):
                break
            played = [step.to_json() for step in steps]
            bits, combo, _, cleared = referee.play_tray(
                rules, board_bits(start.board), start.combo or 0, start.pieces, played
            )
            assert (bits, combo) == (board_bits(state.board), state.combo or 0)
            state, clears = deal(state, rng), clears + cleared
    assert clears > 20


def test_in_woodoku_a_box_clears_and_only_cells_that_stay_pay():
    rows = ("###......", "###......", "##.......", *["." * 9] * 6)
    step = play(State(rows, (("##",), DOT, None), combo=2), Move(0, (2, 2)))
    assert (step.state.rules, step.state.combo, step.points) == ("woodoku", 3, 1 + 18 + 9)
    assert step.state.board[:3] == ("." * 9, "." * 9, "...#.....")
    assert play(step.state, Move(1, (8, 8))).state.combo == 0


def test_a_piece_brings_its_gems_to_the_board_unless_they_clear_at_once():
    position = {"board": board("######.."), "pieces": [None, SQUARE]}
    state = from_json({**position, "piece_targets": [None, [[0, 0], [1, 1]]]})
    assert (state.gems, from_json(state.to_json())) == (2, state)
    after = play(state, Move(1, (0, 6))).state
    assert (after.targets, after.gems) == ({(1, 7)}, 1)
    with pytest.raises(BadPosition, match="no block there"):
        from_json({**position, "piece_targets": [[[0, 0]]]})


def test_rules_that_do_not_suit_the_board_are_refused():
    with pytest.raises(BadPosition, match="played on 10×10"):
        from_json({"board": State.board, "rules": 1010})
