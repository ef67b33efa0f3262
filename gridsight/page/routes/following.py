"""What the page sends past Streamlit: the frames of a shared window, and recordings."""

from http import HTTPStatus
from pathlib import Path
from tempfile import TemporaryDirectory

from starlette.concurrency import run_in_threadpool
from starlette.requests import Request
from starlette.responses import FileResponse, JSONResponse, PlainTextResponse, Response

from gridsight.files import writing
from gridsight.follow.recording import MOST_BYTES, TOO_LARGE
from gridsight.page.hints.visit import Visit
from gridsight.page.routes.http import Gone, chunks, image_of
from gridsight.page.visits import VISITS


def visit_of(request: Request) -> Visit:
    if visit := VISITS.find(request.path_params["visit"]):
        return visit
    raise Gone("Gridsight has been started again: reload the page")


async def frame(request: Request) -> Response:
    """The reply has the new hint, if there is one: a hidden tab is slow to show it otherwise."""
    visit, (_, data) = visit_of(request), await image_of(request)
    return JSONResponse(
        await run_in_threadpool(visit.see, request.query_params.get("share", ""), data)
    )


async def recording(request: Request) -> Response:
    visit, folder = visit_of(request), TemporaryDirectory(prefix="gridsight-")
    path = Path(folder.name, "recording")
    try:
        with writing(path), path.open("wb") as file:
            async for chunk in chunks(request, MOST_BYTES, TOO_LARGE):
                await run_in_threadpool(file.write, chunk)
        name = request.query_params.get("name", path.name)
        await run_in_threadpool(visit.take_recording, name, folder, path)
    except BaseException:
        folder.cleanup()
        raise
    return JSONResponse({})


async def review_file(request: Request) -> Response:
    visit = VISITS.find(request.path_params["visit"])
    if visit and visit.review and (path := visit.review.files.get(request.path_params["name"])):
        return FileResponse(path)
    return PlainTextResponse("This review is no longer here.", HTTPStatus.NOT_FOUND)
