from gridsight.drawing.marks import Area, Arrow, Ring
from gridsight.engine.lines import RULES, Move, State, from_json
from gridsight.games.lines import GAME
from tests.engine.test_lines import position


def test_a_move_shows_its_ball_its_path_and_the_line_that_it_builds():
    state = position("aa.a", "..b", "a")
    step = RULES.play(state, Move((2, 0), (0, 4)))
    marks = list(GAME.marks(state, step))
    assert Ring((2, 0)) in marks
    assert Arrow(step.phases[0].path) in marks
    assert Area(tuple((0, c) for c in range(5)), "builds") in marks
    assert GAME.describe(state, step).endswith("row 1, column 5: it makes 4 of a line of 5.")


def test_a_removal_marks_all_that_goes():
    state = position("aa.aa", "", "!", "b")
    step = RULES.play(state, Move((2, 0), (0, 2)))
    assert Area(frozenset((0, c) for c in range(5)), "goes") in GAME.marks(state, step)
    assert GAME.describe(state, step) == (
        "Move the dynamite at row 3, column 1 to row 1, column 3: it removes 5 balls."
    )


def test_a_plan_with_no_steps_says_why():
    full = position("abcde", "cdeab", "eabcd", "bcdea", "deabc", side=5)
    assert "full" in GAME.summary(RULES.replay(full, []))[0]
    assert "no ball" in GAME.summary(RULES.replay(State(), []))[0]


def test_a_new_queue_keeps_only_its_own_arrivals():
    state = position("a", arrivals=[[1, 1, "b"], [2, 2, "c"]])
    edited = from_json(GAME.with_part(state.to_json(), "next", ("c.d",)))
    assert (edited.next, edited.arrivals) == ("cd", (((2, 2), "c"),))


def test_the_editor_offers_every_ball_and_each_looks_different():
    state = position("hr1oy", doubles={"1": "hr"})
    palette = GAME.palette(state)
    assert set("hroy1*!.") < set(palette)
    assert len({GAME.tile(state, code, 24).tobytes() for code in palette}) == len(palette)


def test_a_hint_says_that_it_waits_and_names_its_scoring():
    def summary(*rows):
        state = position(*rows, next="bc", scoring="lines98")
        return " ".join(GAME.summary(RULES.replay(state, [Move((2, 0), (0, 5))])))

    assert "a longer one pays more" in summary("aa.aa", "", "a")
    assert "longer" not in summary("aa.aa", "", "b")
    assert summary("aa.aa", "", "b").endswith("6 colours, lines of 5 and lines98 scoring.")
