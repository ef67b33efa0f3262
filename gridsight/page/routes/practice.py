"""Practice's requests. Each holds its whole position, so the server keeps only the coach."""

from functools import lru_cache
from threading import Lock

from starlette.concurrency import run_in_threadpool
from starlette.requests import Request
from starlette.responses import JSONResponse, Response

from gridsight.engine import limits
from gridsight.engine.decoding import TOO_LONG, decode, load_json
from gridsight.page.practice.coach import Coach
from gridsight.page.practice.replies import reply_to
from gridsight.page.routes.http import BadRequest, chunks

PLAYERS = 64  # whose coaches are kept


@lru_cache(maxsize=PLAYERS)
def coach_of(player: str) -> tuple[Coach, Lock]:
    return Coach(), Lock()


async def answer(request: Request) -> Response:
    data = b"".join([chunk async for chunk in chunks(request, limits.TEXT_BYTES, TOO_LONG)])
    if not isinstance(body := load_json(decode(data)), dict):
        raise BadRequest("this is no request of Practice: reload the page")
    coach, lock = coach_of(request.query_params.get("player", ""))

    def reply() -> Response:
        with lock:
            return JSONResponse(reply_to(body, coach))

    return await run_in_threadpool(reply)
