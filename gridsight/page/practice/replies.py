"""The server's half of Practice: each request of the browser, answered by an engine."""

from collections.abc import Callable
from dataclasses import dataclass
from random import Random
from typing import Any

from gridsight.engine import fields
from gridsight.engine.core import Plan, State, Step
from gridsight.engine.errors import BadPosition
from gridsight.engine.grid import Json
from gridsight.games import GAMES
from gridsight.games.game import Game
from gridsight.page.board import drawing, mark_json, phase_json
from gridsight.page.practice.coach import Coach
from gridsight.page.practice.games import aids_for
from gridsight.page.practice.verdict import verdict_on
from gridsight.page.words import explained

LARGEST_SEED = 999_999_999
PENDING = {"pending": True}  # the solver is still at work, and the browser asks again


def dice(seed: int, turn: int) -> Random:
    """Chance depends on the seed and the turn alone, so an undo cannot draw again."""
    return Random(f"{seed} {turn}" if turn else seed)


@dataclass(frozen=True)
class Request:
    body: Json
    coach: Coach

    @property
    def game(self) -> Game[Any]:
        return GAMES[fields.choice(self.body, "game", next(iter(GAMES)), GAMES)]

    def object(self, key: str) -> Json:
        value = self.body.get(key)
        if not isinstance(value, dict):
            raise BadPosition(f"the request has no {key}: start a new game")
        return value

    def state(self) -> Any:
        return self.game.rules.from_json(self.object("position"))

    def move(self) -> Any:
        return self.game.rules.move_from_json(self.object("move"))

    def rng(self) -> Random:
        seed = fields.whole(self.body, "seed", 0, high=LARGEST_SEED)
        return dice(seed, fields.whole(self.body, "turn", 0))


def view(request: Request, state: State, *steps: Step[Any]) -> Json:
    """All that the browser shows of a state, and the steps that led to it."""
    game, phases = request.game, [phase for step in steps for phase in step.phases]
    outcome = game.rules.outcome(state)
    if not outcome:
        request.coach.think(state)
    shown = drawing(game, state, [[code for phase in phases for _, code in phase.placed]])
    known = request.object("known")  # the sprites that the browser has, by their names
    return {
        "position": state.to_json(),
        "faces": shown["faces"],
        "sprites": {
            code: s for code, s in shown["sprites"].items() if known.get(code) != s["name"]
        },
        "marked": game.marked(state),
        "parts": [
            {"label": part.label, "cells": list(map(list, part.cells)), "marked": part.marked}
            for part in game.parts(state)
        ],
        "rules": aids_for(game).rules(state),
        "status": dict(game.status(state)),
        "preview": aids_for(game).preview(state),
        "outcome": outcome,
        "steps": [
            {
                "points": step.points,
                "bonus": step.bonus,
                "phases": list(map(phase_json, step.phases)),
            }
            for step in steps
        ],
    }


def first_view(request: Request, state: State) -> Json:
    """A position from Hints may still lack its pieces, its queue or its refill."""
    game, rng = request.game, request.rng()
    return view(request, game.rules.deal(aids_for(game).complete(state, rng), rng))


def new(request: Request) -> Json:
    return first_view(request, request.game.rules.new(request.object("settings"), request.rng()))


def resume(request: Request) -> Json:
    return first_view(request, request.state())


def play(request: Request) -> Json:
    """Charge the clock, if the game has one; then the move, if there is time left for it."""
    rules, seconds = request.game.rules, fields.whole(request.body, "milliseconds", 0) / 1000
    before = aids_for(request.game).elapse(request.state(), seconds)
    if rules.outcome(before):
        return view(request, before)
    step = rules.play(before, request.move())
    dealt = rules.chance(step.state, request.rng())
    request.coach.follow(before, step)
    return view(request, dealt.state, step, dealt)


def hint(request: Request) -> Json:
    game, state = request.game, request.state()
    plan: Plan[Any] | None = request.coach.plan(state)
    if plan is None:
        return PENDING
    if not plan.steps:
        return {"move": None, "text": " ".join(game.summary(plan)), "marks": []}
    step = plan.steps[0]
    marks = list(map(mark_json, game.marks(state, step)))
    return {"move": step.move.to_json(), "text": game.describe(state, step), "marks": marks}


def verdict(request: Request) -> Json:
    rules, before = request.game.rules, request.state()
    step = rules.play(before, request.move())
    text = verdict_on(request.coach, before, step, rules.deal(step.state, request.rng()))
    return PENDING if text is None else {"text": text}


ANSWERS: dict[str, Callable[[Request], Json]] = {
    answer.__name__: answer for answer in (new, resume, play, hint, verdict)
}


def reply_to(body: Json, coach: Coach) -> Json:
    """The reply has a "result" or an "error"."""
    try:
        return {"result": ANSWERS[fields.choice(body, "ask", "new", ANSWERS)](Request(body, coach))}
    except Exception as error:
        return {"error": explained(error)}
