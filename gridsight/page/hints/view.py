"""A Visit as the JSON that main.js shows."""

import json
from functools import cache
from itertools import chain
from typing import Any

import gridsight
from gridsight import answers
from gridsight.answers import Answer
from gridsight.engine import limits
from gridsight.engine.core import Plan
from gridsight.engine.grid import Json, counted, tiles
from gridsight.follow.games import succession_of
from gridsight.follow.recording import MOST_BYTES
from gridsight.games import GAMES, TITLES, title_of
from gridsight.games.game import Option
from gridsight.page import pictures
from gridsight.page.board import drawing
from gridsight.page.fields import field_json
from gridsight.page.hints.comparison import alternatives
from gridsight.page.hints.draft import BOARD, Draft
from gridsight.page.hints.reviewing import Reviewing
from gridsight.page.hints.slides import Slides
from gridsight.page.hints.visit import Visit
from gridsight.page.words import sentence
from gridsight.pixels import with_pixels
from gridsight.recognition import doubt_of_game
from gridsight.vision.loading import load

THUMBNAIL = 400  # pixels


def view(visit: Visit) -> Json:
    """Of "start", "corners", "review" and "plan", only the visitor's screen is there."""
    shown: Json = {
        "visit": visit.name,
        "confirmed": dict(visit.confirmed),
        "choices": dict(visit.tracker.settings),
        "uploads": visit.uploads,
        "problem": visit.problem,
        "limits": {"bytes": limits.IMAGE_BYTES, "files": 1, "recording": MOST_BYTES},
        "games": [
            {"name": name, "title": game.title, "sizes": limits.BOARDS[name]}
            for name, game in GAMES.items()
        ],
    }
    if visit.screen == "corners" and visit.unread:
        picture, _ = visit.unread.preview
        corners = {"picture": picture, "game": visit.favourite, "serial": visit.uploads}
        return shown | {"corners": corners}
    if visit.screen == "review" and visit.review:
        return shown | {"review": review_view(visit, visit.review)}
    if visit.screen == "plan" and (slides := visit.planned()):
        return shown | {"plan": plan_view(visit, slides)}
    resumable = {"plan": bool(visit.draft), "review": bool(visit.review)}
    blanks = [{"name": name, "title": title} for name, title in TITLES.items()]
    return shown | {"start": {"samples": samples(), "blanks": blanks, "resumable": resumable}}


@cache
def samples() -> list[Json]:
    """One of each game first, so that a phone's first few show the range."""
    ranked = [
        (rank, file) for game in GAMES for rank, file in enumerate(gridsight.sample_files(game))
    ]
    return [
        {
            "name": file.name,
            "title": (title := title_of(json.loads(file.with_suffix(".json").read_bytes()))),
            "label": f"Sample of {title}: {file.stem.partition('-')[2]}",
            "url": pictures.data_url(pictures.within(load(file.read_bytes()).pixels, THUMBNAIL)),
        }
        for _, file in sorted(ranked, key=lambda entry: entry[0])
    ]


def plan_view(visit: Visit, slides: Slides) -> Json:
    draft, plan, search = slides.draft, slides.plan, visit.search
    game, reading = draft.game, draft.reading
    asked = [o for o in game.options if o.ask and reading and value(draft, o) is None]
    counters = succession_of(game.name).counter_options
    hidden = {option.stands_for for option in game.options}
    hidden |= {option.key for option in game.options if not option.applies(draft.state)}
    others = [option for option in game.options if option not in asked and option.key not in hidden]
    tally = [o for o in others if o.key in counters and type(o.default) is int][:1]
    return {
        "source": visit.source,
        "edition": slides.edition,
        "game": game.name,
        "otherGames": reading.other_games if reading and not draft.confirmed else (),
        "notices": notices(draft),
        "asked": [field_json(option, None) for option in asked],
        "options": [field_json(o, value(draft, o)) for o in others if o not in tally],
        "tally": [field_json(option, value(draft, option)) for option in tally],
        "thinking": thinking(visit, plan),
        "fault": sentence(draft.fault) if draft.fault else search and search.failure,
        "summary": summary(draft, plan),
        "slides": slides.texts(),
        "slide": slides.shown,
        "pictures": slides.pictures(),
        "alternatives": alternatives(visit.plans, plan, draft.sure),
        "answer": json.dumps(answer(draft, plan), ensure_ascii=False),
        "canUndo": len(visit.drafts) > 1,
        "rereadable": bool(reading),
        "editor": editor(draft, visit.source),
    }


def thinking(visit: Visit, shown: Plan[Any] | None) -> str:
    running = visit.search and visit.search.running
    overtaken = visit.plans and not any(plan is shown for plan in visit.plans)  # just now
    if not (running or overtaken):
        return ""
    return "Looking for a better plan…" if shown else "Thinking…"


def summary(draft: Draft, plan: Plan[Any] | None) -> list[str]:
    if not plan:
        return []
    if draft.unfinished and not plan.steps and not tiles(draft.state.board):
        return ["Draw the position.", "The moves follow as you tap."]
    return answers.summary(plan, draft.sure)


def notices(draft: Draft) -> list[str]:
    if draft.confirmed:
        return []
    if not (reading := draft.reading):
        guesses = draft.shot.answer.state.warnings if draft.shot else ()
        return [sentence(text) for text in (*guesses, *draft.warnings)]
    replaced = reading.other_games and doubt_of_game(reading)  # those games get buttons instead
    warnings = [text for text in reading.warnings if text != replaced]
    unsure = f"unsure of {counted(len(draft.doubtful), 'marked cell')}: tap any that is wrong"
    texts = (*warnings, unsure if draft.doubtful else "", draft.assumed)
    return [sentence(text) for text in texts if text]


def value(draft: Draft, option: Option) -> object:
    if option.current:
        return option.current(draft.state)
    found = (draft.position if draft.fault else draft.state.to_json()).get(option.key)
    if isinstance(found, dict):
        return " ".join(f"{key}={item}" for key, item in found.items())
    if found is None and (option.choices or option.key in draft.given):
        return option.default
    return found


def answer(draft: Draft, plan: Plan[Any] | None) -> Json:
    """What `gridsight solve --json` prints, with the player's corrections."""
    shot = draft.shot
    record = Answer(
        shot.upload.name if shot else "", draft.state, None, plan, draft.assumed
    ).to_json()
    if not (shot and shot.lattice and draft.reading):
        return record | {"warnings": [*record["warnings"], *draft.warnings]}
    score = {} if draft.reading.score is None else {"score": draft.reading.score}
    seen = {
        "box": shot.lattice.box,
        "doubtful": draft.doubtful,
        "warnings": draft.warnings,
        **score,
    }
    return record | seen | ({"plan": with_pixels(plan, shot.lattice, shot.parts)} if plan else {})


def review_view(visit: Visit, review: Reviewing) -> Json:
    done = review.done.is_set()
    return {
        "name": review.name,
        "share": review.share,
        "positions": review.positions,
        "done": done,
        "problem": review.failure,
        "folder": done and bool(review.files) and f"/visits/{visit.name}/review/{review.edition}",
    }


def editor(draft: Draft, source: str) -> Json:
    game, state = draft.game, draft.state
    presets = [preset for part in game.parts(state) for preset in part.presets]
    art = drawing(game, state, draft.grid(BOARD), *draft.rooms.values(), *presets)
    for code, url in draft.shot.sprites.items() if draft.shot else ():
        if code in art["sprites"]:
            art["sprites"][code]["url"] = url
    cells = draft.grid(BOARD) if draft.fault else art["faces"]
    grids: list[Json] = [{"key": BOARD, "label": "Board", "cells": cells, "presets": ()}] + [
        {"key": p.key, "label": p.label, "cells": draft.grid(p.key), "presets": p.presets}
        for p in game.parts(state)
    ]
    return {
        "look": [source, game.name, bool(draft.shot)],  # it changes when the sprites do
        "grids": [grid | {"marked": draft.marks(grid["key"])} for grid in grids],
        "marker": game.marker and {"label": game.marker.label, "help": game.marker.help},
        "palette": list(game.palette(state)),
        "sprites": art["sprites"],
        "doubtful": draft.doubtful,
        "original": draft.shot and draft.shot.original,
        "read": draft.reading and draft.reading.state.board,
        "tiles": dict(zip(chain(*cells), chain(*draft.grid(BOARD)), strict=True)),  # by face
        "sizes": None if game.rules.siblings else limits.BOARDS[game.name],  # the rules set it
        "unfinished": draft.unfinished,
    }
