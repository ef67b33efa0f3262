"""The server's half of Practice, with no browser, and with plans made by hand."""

import json
import re
from dataclasses import replace
from random import Random

import pytest

from gridsight.engine import blockblast, collapse, samegame
from gridsight.engine.core import Plan
from gridsight.games import GAMES
from gridsight.page.practice.coach import Coach
from gridsight.page.practice.replies import reply_to
from gridsight.page.practice.verdict import AGREED, verdict_on
from gridsight.page.search import Search
from gridsight.page.words import OUR_FAULT


class Scripted(Coach):
    """A coach that knows these plans, and is for ever thinking about any other position."""

    def __init__(self, *plans):
        super().__init__()
        self.searches = {plan.start: Search(plan.start, (), plan) for plan in plans}

    def think(self, state):
        return self.searches.setdefault(state, Search(state, ()))


def judged(before, step, *plans):
    return verdict_on(Scripted(*plans), before, step, step.state)


def ask(what, game, coach=None, **details):
    request = {"ask": what, "game": game, "known": {}, **details}
    reply = json.loads(json.dumps(reply_to(request, coach or Scripted())))
    return reply.get("result") or reply["error"]


@pytest.mark.parametrize("name", GAMES)
def test_views_follow_the_seed_and_carry_every_sprite(name):
    rules, choice = GAMES[name].rules, Random(0).choice
    view = ask("new", name, settings={"specials": True, "bombs": True}, seed=4)
    assert view["position"] != ask("new", name, settings={}, seed=5)["position"]
    known = {code: sprite["name"] for code, sprite in view["sprites"].items()}
    for turn in range(1, 8):
        position, details = view["position"], {"seed": 4, "turn": turn, "known": known}
        assert ask("resume", name, position=position, **details)["position"] == position
        move = choice(list(rules.moves(rules.from_json(position)))).to_json()
        view = ask("play", name, position=position, move=move, **details)
        assert view == ask("play", name, position=position, move=move, **details)
        assert all(known.get(code) != sprite["name"] for code, sprite in view["sprites"].items())
        known = known | {code: sprite["name"] for code, sprite in view["sprites"].items()}
        placed = [x for step in view["steps"] for p in step["phases"] for _, x in p["placed"]]
        assert {*placed, *(code for row in view["faces"] for code in row)} <= set(known)
        if view["outcome"]:
            break


@pytest.mark.parametrize(
    ("position", "key"),
    [
        ({"game": "blockblast", "board": ["#......."] * 7 + ["." * 8]}, "pieces"),
        ({"game": "lines", "board": ["a...."] + ["....."] * 4}, "next"),
        ({"game": "columns", "board": ["......"] * 11 + ["a.....", "......"]}, "falling"),
    ],
)
def test_what_a_screenshot_lacks_is_dealt(position, key):
    view = ask("resume", position["game"], position=position, seed=1)
    assert view["position"][key] and not view["outcome"]


def test_the_clock_is_charged_real_time_and_ends_the_game():
    position = ask("new", "columns", settings={"mode": "timer"}, seed=1)["position"]
    drop = {"position": position, "move": {"column": 0, "tiles": position["falling"]["tiles"]}}
    assert ask("play", "columns", milliseconds=500, **drop)["preview"]["clock"] == 179.5
    late = ask("play", "columns", milliseconds=180_000, **drop)
    assert (late["outcome"], late["steps"]) == ("lost", [])


@pytest.mark.parametrize(
    "details",
    [
        {"position": None},
        {"position": {"board": 3}},
        {"move": {"tap": [0, 2]}},
        {"move": "x"},
        {"seed": -1},
        {"known": []},
    ],
)
def test_a_bad_request_gets_a_sentence(details):
    good = {"position": {"board": ["aab"]}, "move": {"tap": [0, 0]}}
    assert ask("play", "samegame", **good)["outcome"] == "over"
    error = ask("play", "samegame", **good | details)
    assert error != OUR_FAULT and error.endswith(".")


def test_a_hint_is_pending_until_there_is_a_plan_and_then_follows_it():
    start = samegame.State(("aabbb",))
    plan = samegame.RULES.replay(start, [samegame.Move((0, 0))] * 2)
    assert ask("hint", "samegame", position=start.to_json()) == {"pending": True}
    coach = Scripted(plan)
    move = ask("hint", "samegame", coach, position=start.to_json())["move"]
    after = ask("play", "samegame", coach, position=start.to_json(), move=move)["position"]
    assert "3 tiles" in ask("hint", "samegame", coach, position=after)["text"]


def test_samegame_moves_are_judged_by_their_endings():
    start = samegame.State(("aabbaa",))
    best = samegame.RULES.replay(start, map(samegame.Move, [(0, 2), (0, 0)]))
    worse = samegame.RULES.replay(start, map(samegame.Move, [(0, 0)] * 3))
    rest = Plan(worse.steps[0].state, worse.steps[1:])
    assert judged(start, samegame.play(start, samegame.Move((0, 3))), best) == AGREED
    assert judged(start, worse.steps[0], best) is None
    assert "4 points worse" in judged(start, worse.steps[0], best, rest)


def test_collapse_moves_are_judged_by_the_chance_to_win():
    start = collapse.from_json({"board": ["rrgg", "ssss"], "moves": 5})
    best = collapse.RULES.replay(start, [collapse.Move((0, 0))], win_chance=0.8)
    step = collapse.play(start, collapse.Move((0, 2)))
    text = judged(start, step, best, Plan(step.state, (), {"win_chance": 0.35}))
    assert re.search("row 1, column 1, with 80 %.*: 35 %", text)


def test_block_blast_moves_are_judged_by_the_whole_tray():
    start = blockblast.State(("######..", "#.......", *["." * 8] * 6), (("#",), ("#",), None), 3)

    def verdict(*moves, state=start):
        yours = blockblast.RULES.replay(state, [blockblast.Move(*move) for move in moves])
        best = blockblast.RULES.replay(state, [blockblast.Move(n, (0, 6 + n)) for n in (0, 1)])
        return judged(state, yours.steps[0], best, Plan(yours.steps[0].state, yours.steps[1:]))

    assert "fits the solver's plan" in verdict((1, (0, 7)), (0, (0, 6)))
    assert "at combo 4; yours, at none" in verdict((0, (5, 5)), (1, (0, 6)))
    assert "no longer fits" in verdict((0, (5, 5)))
    assert "40 points more" in verdict((0, (5, 5)), (1, (0, 6)), state=replace(start, cleared=True))
