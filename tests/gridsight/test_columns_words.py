from gridsight.drawing.marks import Area, Badge, Caption, Ghost
from gridsight.engine.columns import RULES, Move, from_json, play
from gridsight.games.columns import GAME


def position(*rows, **keys):
    return from_json({"board": ["......"] * (13 - len(rows)) + list(rows), **keys})


def of_kind(marks, kind):
    return [mark for mark in marks if isinstance(mark, kind)]


def test_the_overlay_shows_the_landing_the_keys_and_each_step_of_the_chain():
    state = position(".b....", "aa.b..", falling="acb")
    step = play(state, Move(2, "cba"))
    marks = list(GAME.marks(state, step))
    assert of_kind(marks, Ghost) == [Ghost((10, 2), "c"), Ghost((11, 2), "b"), Ghost((12, 2), "a")]
    assert of_kind(marks, Caption) == [Caption("cycle once")]
    # The b's are numbered where they lie when the piece lands, and not where they vanish.
    assert {badge.cell: badge.text for badge in of_kind(marks, Badge)} == {
        (12, 0): "1", (12, 1): "1", (12, 2): "1", (11, 1): "2", (11, 2): "2", (12, 3): "2",
    }  # fmt: skip
    assert GAME.describe(state, step) == (
        "Cycle once: the piece lands in column 3 and removes 6 tiles in a chain of 2 steps."
    )


def test_a_bomb_marks_what_it_destroys():
    state = position("a.....", "b.....", "c.....", falling="2")
    step = play(state, Move(0, "2"))
    assert Area(frozenset({(10, 0), (11, 0)}), "hit") in GAME.marks(state, step)
    assert (
        GAME.describe(state, step)
        == "Left 2: the green bomb lands in column 1 and destroys 2 tiles."
    )
    assert GAME.describe(state, play(state, Move(2, "2"))).endswith("vanishes on the floor.")


def test_the_summary_tells_what_the_mode_counts():
    def summary(**keys):
        return " ".join(
            GAME.summary(RULES.replay(position(falling="abc", **keys), [Move(0, "abc")]))
        )

    assert "changes by -2 s. Planned for the timer mode, with 6 kinds of tile and 30 s" in summary(
        mode="timer", seconds=30
    )
    assert "changes by -2, and a row rises" in summary(mode="rising", counter=2)
    assert "No move saves the game" in summary(mode="timer", seconds=1)


def test_the_status_shows_the_level_and_its_target():
    status = GAME.status(position(mode="timer", seconds=65, level=2, removed=7))
    assert status == {"Level": "2", "Tiles": "7 of 30", "Time": "1:05"}


def test_an_edited_piece_stays_where_it_is():
    start = position(falling={"column": 4, "row": 5, "tiles": "abc"}).to_json()
    edited = from_json(GAME.with_part(start, "falling", (".", "d", "e")))
    assert (edited.falling.column, edited.falling.lowest, edited.falling.tiles) == (4, 7, "de")
