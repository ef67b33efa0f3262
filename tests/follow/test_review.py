"""What a move is said to cost."""

import pytest

import gridsight
from gridsight.answers import Request
from gridsight.follow.advice import Advice, Adviser
from gridsight.follow.review import Review
from gridsight.follow.tracker import Tracker
from gridsight.follow.watcher import Rest
from tests.follow.readings import random_game, reading_of, take

RULES = gridsight.GAMES["blockblast"].rules


def reviewed(folder, states, **options):
    adviser, review = Adviser(Tracker(Request(options=options, seconds=0.005))), Review(folder, "a")
    for index, state in enumerate(states):
        position = take(adviser.tracker, reading_of(state))
        review.add(Advice(Rest(position, index, index), adviser.answer("a", position)))
    review.write_page()
    return review


def after(state, piece, at, tray=None):
    end = RULES.play(state, RULES.move_from_json({"piece": piece, "at": at})).state
    return gridsight.parse(end.to_json() | ({"pieces": tray} if tray else {}))


def test_a_move_that_leaves_no_room_for_the_rest_of_the_tray_decides_the_game(tmp_path):
    board = ["........"] * 2 + ["..#..#.."] + ["........"] * 2 + ["..#....."] + ["........"] * 2
    start = gridsight.parse({"board": board, "pieces": [["#"], ["###"] * 3, None]})
    (mistake,) = reviewed(tmp_path, [start, after(start, 0, [5, 5])]).mistakes
    assert mistake.cost.danger > 0.5
    assert (tmp_path / mistake.played_picture).is_file()
    assert "to the risk of losing" in (tmp_path / "index.html").read_text(encoding="utf-8")


def test_a_missed_clear_costs_its_points_and_the_combo(tmp_path):
    start = gridsight.parse(
        {"board": ["#######.", "#......."] + ["........"] * 6, "pieces": [["#"]]}
    )
    missed, cleared = (after(start, 0, at, [["##"]] * 3) for at in ([5, 5], [0, 7]))
    (mistake,) = reviewed(tmp_path, [start, missed], combo=11).mistakes
    assert str(mistake.cost) == "It ends the combo and gives up 240 points."
    assert not reviewed(tmp_path, [start, cleared], combo=11).mistakes
    assert [path.name for path in sorted((tmp_path / "pictures").iterdir())] == [
        "0001-best.jpg",
        "0002-best.jpg",
    ]


@pytest.mark.parametrize("name", gridsight.GAMES)
def test_every_game_is_reviewed(tmp_path, name):
    states = [state for state, _ in random_game(name, 1, 5)]
    entries = reviewed(tmp_path, states, moves=20).entries
    judged = [entry for entry in entries if entry.played]
    assert len(entries) == len(states) > len(judged) > 0
    assert all(entry.cost for entry in judged)


def test_an_earlier_review_is_replaced_only_when_there_is_a_position(tmp_path):
    states = [state for state, _ in random_game("blockblast", 1, 2)]
    reviewed(tmp_path, states)
    earlier = {path: path.read_bytes() for path in tmp_path.rglob("*.*")}
    Review(tmp_path, "a recording with no game in it")
    assert {path: path.read_bytes() for path in tmp_path.rglob("*.*")} == earlier
    reviewed(tmp_path, states[:1])
    assert [path.name for path in (tmp_path / "pictures").iterdir()] == ["0001-best.jpg"]
