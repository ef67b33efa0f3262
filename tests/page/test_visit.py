"""What a visitor can do in Hints, for every game, without a browser."""

import io
import json
from dataclasses import replace
from itertools import count

import pytest
from PIL import Image

import gridsight
from gridsight.drawing import overlay
from gridsight.engine import limits
from gridsight.engine.grid import EMPTY
from gridsight.games import GAMES
from gridsight.page import inspection, search, visits
from gridsight.page.hints.shot import KEPT
from gridsight.page.hints.view import view
from gridsight.page.hints.visit import SHOT_BYTES, UNDO_DEPTH, Visit
from gridsight.recognition import doubt_of_game
from tests.follow.readings import blocks, random_game, reading_of

NUMBERS = count(1)
every_game = pytest.mark.parametrize("game", GAMES.values(), ids=GAMES)


@pytest.fixture(autouse=True)
def short_thinking(monkeypatch):
    monkeypatch.setattr(search.Search, "of", lambda state: search.Search(state, (0.005,)))


def do(visit, verb, **details):
    action = {"n": next(NUMBERS), "verb": verb, "details": details}
    visit.obey({"sender": "test", "actions": [action]})


def shown(visit):
    """The plan's view as the browser gets it, once the thinking is done."""
    view(visit)
    if visit.search:
        assert visit.search.done.wait(120)
    return json.loads(json.dumps(view(visit)))["plan"]


def sample(name, index=0):
    file = gridsight.sample_files(name)[index]
    return file.name, file.read_bytes()


def visiting(upload):
    visit = Visit()
    visit.take(*upload)
    assert not visit.problem
    return visit


@every_game
def test_a_sample_gets_a_plan_with_a_picture_for_its_last_step(game):
    visit = visiting(sample(game.name))
    plan = shown(visit)
    assert plan["game"] == game.name
    assert plan["summary"]
    assert gridsight.parse(plan["answer"]) == visit.draft.state
    last = len(plan["slides"]) - 1
    do(visit, "show", slide=last, edition=plan["edition"])
    assert list(shown(visit)["pictures"]) == [str(last)]
    json.dumps(inspection.view(visit.draft.reading), allow_nan=False)


@every_game
def test_every_tile_option_and_size_can_be_set_by_hand(game):
    visit = Visit()
    do(visit, "draw", game=game.name)
    editor = shown(visit)["editor"]
    corner = [len(editor["grids"][0]["cells"]) - 1, 0]
    for code in editor["palette"]:
        do(visit, "paint", key="", cell=corner, code=code)
        assert (visit.draft.state.board[-1][0], visit.draft.fault) == (code, "")
        assert code in editor["sprites"]
    for option in game.options:
        do(visit, "option", key=option.key, value=option.default)
        assert not visit.draft.fault
    for size in limits.BOARDS[game.name]:
        do(visit, "resize", size=list(size))
        assert shown(visit)["pictures"]["0"]["planes"][""]["rows"] == size[0]
    assert not visit.problem


@every_game
def test_played_moves_carry_the_board_on_and_can_be_undone(game):
    visit = visiting(sample(game.name))
    before = shown(visit)
    plan = visit.slides.plan
    do(visit, "played", slide=0)
    do(visit, "played", slide=0)  # a second tap on the button
    assert not visit.draft.fault
    assert visit.draft.state.board == (plan.end if game.together else plan.before(1)).board
    assert shown(visit)["source"] != before["source"]
    do(visit, "undo")
    assert visit.draft.state == plan.start


def test_actions_that_are_sent_again_are_done_once():
    visit = visiting(sample("blockblast"))
    actions = [
        {"n": n, "verb": "option", "details": {"key": "combo", "value": n}} for n in (1, 2, 3)
    ]
    for sent in (actions[:2], actions, actions[1:]):
        visit.obey({"sender": "a", "actions": sent})
    assert [draft.state.combo for draft in visit.drafts] == [None, 1, 2, 3]


def test_undo_is_bounded():
    visit = visiting(sample("blockblast"))
    for combo in range(UNDO_DEPTH + 50):
        do(visit, "option", key="combo", value=combo)
    assert len(visit.drafts) == UNDO_DEPTH


def test_an_action_after_a_restart_says_what_to_do():
    visit = Visit()
    do(visit, "paint", key="", cell=[0, 0], code="#")
    assert "send the screenshot again" in view(visit)["problem"]


def test_the_goal_lasts_to_the_next_screenshot():
    visit = visiting(sample("blockblast"))
    do(visit, "option", key="goal", value="survive")
    visit.take(*sample("blockblast", 1))
    assert visit.draft.state.goal == "survive"


def showing(monkeypatch, visit, state, **others):
    """Send a screenshot that is read as `state`."""
    monkeypatch.setattr(gridsight.api, "read", lambda *_, **__: reading_of(state, **others))
    visit.take(*sample("blockblast"))


def test_the_moves_left_are_asked_for_and_count_down_whatever_is_played(monkeypatch):
    visit, (first, second, *_, later) = Visit(), random_game("collapse", 0, 5, level=3)
    showing(monkeypatch, visit, first[0])
    assert [option["key"] for option in shown(visit)["asked"]] == ["moves"]
    do(visit, "option", key="moves", value=9)
    showing(monkeypatch, visit, second[0])
    assert (visit.draft.state.moves, shown(visit)["asked"]) == (8, [])
    assert shown(visit)["notices"] == ["8 moves left, if no tap went unseen."]
    assert "unseen" in json.loads(shown(visit)["answer"])["assumed"]
    do(visit, "option", key="moves", value=7)
    assert not shown(visit)["notices"]
    showing(monkeypatch, visit, later[0])
    assert shown(visit)["asked"]


def test_successive_screenshots_give_the_combo(monkeypatch):
    visit = Visit()
    for state, score in list(blocks(1, 3, combo=8))[::3]:
        showing(monkeypatch, visit, state, score=score)
    assert visit.draft.state.combo == state.combo > 8


def test_the_choice_of_rules_outlasts_another_game_and_the_visit():
    visit = visiting(sample("samegame"))
    do(visit, "option", key="rules", value="clear")
    visit.take(*sample("blockblast"))
    later = Visit()
    do(later, "remember", choices=json.loads(json.dumps(view(visit)["choices"])))
    for each in (visit, later):
        each.take(*sample("samegame", 1))
        assert each.draft.state.rules == "clear"


@pytest.mark.parametrize(("name", "side"), [("woodoku", 9), ("1010", 10)])
def test_a_sibling_is_drawn_by_hand(name, side):
    visit = Visit()
    do(visit, "draw", game=name)
    do(visit, "paint", key="", cell=[side - 1, side - 1], code="#")
    assert (visit.draft.state.rules, visit.draft.state.board[-1]) == (name, "." * (side - 1) + "#")
    assert bool(shown(visit)["tally"]) == (name == "woodoku")  # 1010! has no combo
    do(visit, "option", key="rules", value="blockblast")
    assert (len(visit.draft.state.board), visit.draft.fault) == (8, "")


def test_an_unsure_reading_promises_nothing_until_the_player_has_checked_it(monkeypatch):
    visit = Visit()
    showing(monkeypatch, visit, next(blocks(0))[0], warnings=("a piece is covered",))
    assert "Risk" not in json.dumps([shown(visit)[key] for key in ("summary", "alternatives")])
    do(visit, "confirm")
    assert "Risk" in " ".join(shown(visit)["summary"])
    assert not shown(visit)["notices"]


def test_doubts_outlast_an_option_and_played_moves(monkeypatch):
    visit, (state, _) = Visit(), next(blocks(0))
    showing(monkeypatch, visit, state, doubtful=((7, 7),))
    do(visit, "option", key="goal", value="survive")
    showing(monkeypatch, visit, state, doubtful=((7, 7),))
    assert visit.draft.doubtful == [(7, 7)]
    shown(visit)
    do(visit, "played", slide=1)
    assert "unsure" in shown(visit)["notices"][0]
    assert "Risk" not in " ".join(shown(visit)["summary"])


def test_the_picture_of_an_unsure_reading_says_so_by_itself(monkeypatch):
    labels, visit = [], Visit()
    monkeypatch.setattr(overlay.pen, "label", lambda _pixels, _at, text, *_: labels.append(text))
    showing(monkeypatch, visit, next(blocks(0))[0], warnings=("a piece is covered",))
    shown(visit)
    assert overlay.UNSURE in labels
    labels.clear()
    do(visit, "confirm")
    shown(visit)
    assert labels and overlay.UNSURE not in labels


def test_the_names_of_double_colours_are_of_one_picture():
    visit = visiting(sample("lines"))
    do(visit, "option", key="doubles", value="1=ab")
    do(visit, "option", key="scoring", value="gnome")
    assert visit.draft.state.doubles
    visit.take(*sample("lines", 1))
    assert (visit.draft.state.doubles, visit.draft.state.scoring) == ((), "gnome")


def test_gems_stay_on_a_piece_as_it_is_redrawn_and_until_it_is_played():
    visit = Visit()
    do(visit, "draw", game="woodoku")
    for key in ("piece 0", "piece 2"):
        do(visit, "fill", key=key, cells=["...", ".##"])
        do(visit, "mark", key=key, cell=[1, 2], on=True)
    do(visit, "mark", key="piece 0", cell=[4, 4], on=True)  # no block is there
    assert visit.draft.state.to_json()["piece_targets"] == [[[0, 1]], [], [[0, 1]]]
    do(visit, "paint", key="piece 0", cell=[0, 2], code="#")
    assert visit.draft.state.to_json()["piece_targets"] == [[[1, 1]], [], [[0, 1]]]
    assert [grid["marked"] for grid in shown(visit)["editor"]["grids"]] == [
        [],
        [[1, 2]],
        [],
        [[1, 2]],
    ]
    do(visit, "played", slide=1)
    state = visit.draft.state
    assert (len(state.targets), state.gems) == (1, 2)
    do(visit, "undo")
    do(visit, "paint", key="piece 0", cell=[1, 2], code=EMPTY)
    do(visit, "fill", key="piece 2", cells=["##"])
    assert (visit.draft.state.gems, visit.draft.fault, visit.problem) == (0, "", "")


def test_the_longest_unused_visits_are_forgotten_when_memory_is_short(monkeypatch):
    monkeypatch.setattr(visits, "MOST_BYTES", 2 * SHOT_BYTES)
    kept, (a, b, c) = visits.Visits(), (Visit() for _ in "abc")
    for visit in (a, b, a, c):
        do(visit, "draw", game="lines")
        kept.keep(visit)
    assert [kept.find(visit.name) for visit in (a, b, c)] == [a, None, c]


def test_balls_that_arrived_can_be_entered_after_a_played_move():
    board = ["a.b.c....", *[EMPTY * 9] * 8]
    visit = visiting(("typed.json", json.dumps({"game": "lines", "board": board}).encode()))
    shown(visit)
    do(visit, "played", slide=0)
    assert shown(visit)["editor"]["unfinished"]
    do(visit, "paint", key="", cell=[8, 8], code="a")
    assert shown(visit)["slides"]


def test_a_doubtful_cell_is_marked_until_it_is_set(monkeypatch):
    read = gridsight.api.read
    doubts = {"doubtful": ((1, 2), (3, 4)), "warnings": ("a piece is covered",)}
    monkeypatch.setattr(gridsight.api, "read", lambda *a, **k: replace(read(*a, **k), **doubts))
    visit = visiting(sample("blockblast"))
    assert shown(visit)["notices"][0] == "A piece is covered."
    do(visit, "paint", key="", cell=[1, 2], code="#")
    assert shown(visit)["editor"]["doubtful"] == [[3, 4]]


def test_two_plausible_games_are_both_offered_and_the_choice_is_remembered(monkeypatch):
    readings = {name: gridsight.read(sample(name)[1], name) for name in ("lines", "samegame")}
    unsure = replace(readings["lines"], other_games=("samegame",))
    unsure = replace(unsure, warnings=(doubt_of_game(unsure),))
    monkeypatch.setattr(gridsight.api, "read", lambda _, game, **k: readings.get(game, unsure))
    visit = visiting(sample("lines"))
    plan = shown(visit)
    assert (plan["game"], plan["otherGames"], plan["notices"]) == ("lines", ["samegame"], [])
    do(visit, "game", name="samegame")
    assert shown(visit)["game"] == "samegame"
    visit.take(*sample("lines"))
    assert shown(visit)["game"] == "samegame"


def test_a_picture_with_no_grid_offers_corners_and_keeps_the_last_result():
    visit = visiting(sample("blockblast"))
    before, blank = shown(visit), io.BytesIO()
    Image.new("RGB", (300, 500), "teal").save(blank, "PNG")
    visit.take("blank.png", blank.getvalue())
    assert view(visit)["corners"]["picture"]["height"] == 500
    do(visit, "screen", name="plan")
    assert shown(visit) == before


def test_a_huge_picture_is_kept_small_and_answered_in_its_own_pixels():
    small, huge = Image.open(gridsight.sample_files("blockblast")[0]), io.BytesIO()
    times = KEPT // small.height + 1
    small.convert("RGB").resize((small.width * times, small.height * times)).save(huge, "JPEG")
    visit = visiting(("huge.jpg", huge.getvalue()))
    assert max(visit.draft.reading.image.shape) == KEPT
    box = [edge * times for edge in gridsight.read(small).box]
    assert json.loads(shown(visit)["answer"])["box"] == pytest.approx(box, abs=4 * times)


def test_an_alternative_can_be_shown():
    visit = visiting(sample("blockblast"))
    best = json.loads(shown(visit)["answer"])["plan"]
    do(visit, "alternative", index=1)
    assert json.loads(shown(visit)["answer"])["plan"] == best["alternatives"][0]


def test_a_longer_search_keeps_the_plan_until_an_edit_stops_it():
    visit = visiting(sample("samegame"))
    before = shown(visit)
    do(visit, "longer")
    running, plan = visit.search, view(visit)["plan"]
    assert (plan["thinking"], plan["edition"]) == ("Looking for a better plan…", before["edition"])
    do(visit, "option", key="rules", value="clear")
    view(visit)
    assert running.stop.is_set()
