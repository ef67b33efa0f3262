"""Which frames become positions. A frame here is a plain colour that stands for a reading."""

from dataclasses import replace

import numpy as np
import pytest

import gridsight
from gridsight.answers import Request
from gridsight.follow.tracker import Tracker
from gridsight.follow.watcher import TICK, Frame, Watcher
from tests.follow.readings import reading_of

RULES = gridsight.GAMES["blockblast"].rules
START = gridsight.parse(
    {"board": ["#######.", "#......."] + ["........"] * 6, "pieces": [["#"]] * 3}
)


def after(state, piece, at):
    return RULES.play(state, RULES.move_from_json({"piece": piece, "at": at})).state


PLACED = after(START, 0, [5, 5])
CLEARED = after(PLACED, 1, [0, 7])
LAST = after(CLEARED, 2, [7, 7])
DEALT = replace(LAST, pieces=(("##",),) * 3)


@pytest.fixture
def watch(monkeypatch):
    """watch((seconds, state or None, score), ...) gives the rests, and the count of readings."""

    def run(*scenes, **options):
        def read(pixels, *_, **__):
            _, state, score = scenes[pixels[-1, -1, 0]]
            if state is None:
                raise gridsight.NoBoard("none")
            return reading_of(state, score)

        monkeypatch.setattr(gridsight.api, "read", read)
        watcher, rests, index, looks = Watcher(Tracker(Request(options=options))), [], 0, {}
        for number, (seconds, state, _) in enumerate(scenes):
            noise = np.random.default_rng(looks.setdefault(state, number))
            pixels = noise.integers(0, 256, (8, 8, 3), np.uint8).repeat(9, 0).repeat(9, 1)
            pixels[-1, -1] = number  # outside the board, and too small to be seen as motion
            for _ in range(round(seconds / TICK)):
                rests += [
                    (index * TICK, r) for r in watcher.see(Frame(pixels, index, index * TICK))
                ]
                index += 1
        return rests, watcher.readings

    return run


def boards(rests):
    return [rest.position.state.board for _, rest in rests]


def test_a_position_comes_once_and_at_once_and_a_still_screen_is_not_read_again(watch):
    rests, readings = watch((60, START, 10), (60, PLACED, 11))
    assert boards(rests) == [START.board, PLACED.board]
    assert [(rest.frame, rest.seconds) for _, rest in rests] == [(0, 0), (480, 60)]
    assert rests[1][0] == 60 + TICK
    assert readings <= 4


def test_an_advertisement_and_a_piece_in_the_hand_are_no_positions(watch):
    lifted = replace(START, pieces=(None, *START.pieces[1:]))
    rests, _ = watch((1, START, 10), (5, None, 0), (1, START, 10), (9, lifted, 10), (1, PLACED, 11))
    assert boards(rests) == [START.board, PLACED.board]
    assert rests[1][1].position.link == "follows"


def test_a_piece_held_over_the_board_pays_nothing_and_so_is_not_played(watch):
    hover = after(PLACED, 1, [3, 3])
    rests, _ = watch((1, START, 10), (1, PLACED, 11), (9, hover, 11), (2, CLEARED, 62))
    assert boards(rests) == [START.board, PLACED.board, CLEARED.board]


def test_a_score_that_counts_up_is_waited_for(watch):
    counting = [(2 * TICK, CLEARED, score) for score in (11, 22, 32, 42)]  # three are some combo's
    rests, _ = watch((1, PLACED, 11), *counting, (1, CLEARED, 62))
    assert [(r.position.reading.score, r.position.state.combo) for _, r in rests] == [
        (11, None),
        (62, 5),
    ]


def test_a_position_that_is_left_while_the_score_counts_still_comes_out(watch):
    rests, _ = watch((1, PLACED, 11), (2 * TICK, CLEARED, 30), (1, LAST, 63), (1, DEALT, 63))
    assert boards(rests) == [PLACED.board, CLEARED.board, DEALT.board]
    assert rests[1][1].position.reading.score is None
    assert (rests[2][1].position.state.pieces, rests[2][1].position.state.combo) == (
        DEALT.pieces,
        5,
    )


def test_a_frame_that_the_options_do_not_fit_ends_only_a_game_that_has_not_begun(watch):
    larger = gridsight.parse({"board": ["." * 9] * 9, "pieces": [["#"]]})
    rests, _ = watch((1, START, 10), (2, larger, 10), (1, PLACED, 11), rules="blockblast")
    assert boards(rests) == [START.board, PLACED.board]
    with pytest.raises(gridsight.BadPosition, match="9×9"):
        watch((1, larger, 10), rules="blockblast")
