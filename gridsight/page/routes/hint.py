"""POST /hint: a screenshot in, the picture with the moves out. Successive posts are one game."""

from dataclasses import dataclass, field
from functools import lru_cache, partial
from threading import Lock

import click
from starlette.concurrency import run_in_threadpool
from starlette.requests import Request as HttpRequest
from starlette.responses import JSONResponse, Response

from gridsight.answers import Request, read_as
from gridsight.cli import options
from gridsight.drawing.overlay import draw_plan
from gridsight.files import encoded
from gridsight.follow.advice import Adviser, with_history
from gridsight.follow.tracker import Tracker
from gridsight.page.hints.shot import DECODING
from gridsight.page.routes.http import BadRequest, image_of

USUAL_SECONDS = 1.0  # the most thinking time, unless the query gives another
MOST_SECONDS = 60.0
PLAYERS = 256  # whose games are remembered
LONGEST = 2000  # pixels


@click.command()
@options.game
@options.solving
@click.option("--crop", is_flag=True)
@click.option("--session", default="")
@click.option("--key")
def query() -> None:
    """The query's names and values are those of the flags of `gridsight solve`."""


NAMES = {flag.removeprefix("--"): option.name for option in query.params for flag in option.opts}


@dataclass
class Player:
    adviser: Adviser = field(default_factory=lambda: Adviser(Tracker(Request()), USUAL_SECONDS))
    lock: Lock = field(default_factory=Lock)


@lru_cache(maxsize=PLAYERS)
def player_of(session: str) -> Player:
    return Player()


def parsed(http: HttpRequest) -> tuple[Request, bool, str]:
    """What the query asks for; whether to crop; and the name of the game that it goes on with."""
    given = {name.replace("_", "-"): value for name, value in http.query_params.items() if value}
    if unknown := sorted(given.keys() - NAMES.keys()):
        raise BadRequest(f"there is no option {unknown[0][:40]!r}: give any of {', '.join(NAMES)}")
    values = {NAMES[name]: value for name, value in given.items()}
    try:
        flags = query.make_context("hint", [], default_map=values).params
    except click.UsageError as error:
        raise BadRequest(error.format_message().replace("'--", "'")) from None
    del flags["key"]
    crop, session = flags.pop("crop"), flags.pop("session")
    if (flags["seconds"] or 0) > MOST_SECONDS:
        raise BadRequest(f"a hint thinks for at most {MOST_SECONDS:g} seconds: give fewer")
    return options.request_of(flags), crop, session or (http.client.host if http.client else "")


async def answer(http: HttpRequest) -> Response:
    request, crop, session = parsed(http)
    name, data = await image_of(http)
    player = player_of(session)

    def work() -> Response:
        with player.lock:
            player.adviser.tracker.request = request
            with DECODING:
                position = player.adviser.tracker.take(partial(read_as, data))
            answer = player.adviser.answer(name, position)
        assert answer.plan
        if "application/json" in http.headers.get("accept", "").split(",")[0]:
            return JSONResponse(with_history(answer, position))
        view = draw_plan(position.reading, answer.plan, None, crop, LONGEST, note=answer.assumed)
        return Response(encoded(view.image(), ".jpg"), media_type="image/jpeg")

    return await run_in_threadpool(work)
