"""Bodies within limits, and errors as JSON with the right status."""

import logging
from collections.abc import AsyncIterator, Awaitable, Callable
from http import HTTPMethod, HTTPStatus

from starlette.datastructures import UploadFile
from starlette.formparsers import MultiPartException, MultiPartParser
from starlette.requests import ClientDisconnect, Request
from starlette.responses import JSONResponse, Response
from starlette.routing import Route

from gridsight.engine import limits
from gridsight.engine.errors import BadPosition, CannotWrite, GridsightError
from gridsight.files import TOO_LARGE
from gridsight.page.words import OUR_FAULT
from gridsight.vision.loading import NotAnImage, TooLarge

FORM_ROOM = 2**16  # bytes that a form may have besides its file


class BadRequest(GridsightError):
    """A request that is wrong whatever its picture shows."""


class Gone(GridsightError):
    """A visit that the server no longer has."""


STATUSES = {  # the first that fits
    TooLarge: HTTPStatus(413),
    NotAnImage: HTTPStatus.UNSUPPORTED_MEDIA_TYPE,
    BadRequest: HTTPStatus.BAD_REQUEST,
    BadPosition: HTTPStatus.BAD_REQUEST,
    Gone: HTTPStatus.GONE,
    CannotWrite: HTTPStatus.INSUFFICIENT_STORAGE,
    GridsightError: HTTPStatus(422),
}


def posted(path: str, handle: Callable[[Request], Awaitable[Response]]) -> Route:
    async def endpoint(request: Request) -> Response:
        if request.method != HTTPMethod.POST:
            wrong = {"error": f"this address takes POST, not {request.method}: post the file to it"}
            return JSONResponse(wrong, HTTPStatus.METHOD_NOT_ALLOWED, {"Allow": "POST"})
        try:
            return await handle(request)
        except ClientDisconnect:
            return Response(status_code=HTTPStatus.BAD_REQUEST)
        except GridsightError as error:
            status = next(status for kind, status in STATUSES.items() if isinstance(error, kind))
            return JSONResponse({"error": str(error)}, status)
        except Exception:
            logging.getLogger(__name__).exception("%s met a fault", path)
            return JSONResponse({"error": OUR_FAULT}, HTTPStatus.INTERNAL_SERVER_ERROR)

    return Route(path, endpoint, methods=list(HTTPMethod))


async def chunks(request: Request, most: int, refusal: str) -> AsyncIterator[bytes]:
    """The body. One that says that it is too long is refused before any of it is read."""
    if int(request.headers.get("content-length", 0)) > most:
        raise TooLarge(refusal)
    async for chunk in request.stream():
        if (most := most - len(chunk)) < 0:
            raise TooLarge(refusal)
        yield chunk


async def image_of(request: Request) -> tuple[str, bytes]:
    """The name and the bytes of the image: the body itself, or a form's one file."""
    body = chunks(request, limits.IMAGE_BYTES + FORM_ROOM, TOO_LARGE)
    name, data = "-", b""
    if request.headers.get("content-type", "").lower().startswith("multipart/form-data"):
        try:
            form = await MultiPartParser(request.headers, body, max_files=1).parse()  # type: ignore[arg-type]
        except (MultiPartException, ValueError) as error:
            raise BadRequest(f"the form cannot be read ({error}): send one file in it") from None
        for file in form.values():
            if isinstance(file, UploadFile):
                name, data = file.filename or name, await file.read()
    else:
        data = b"".join([chunk async for chunk in body])
    if not data:
        raise BadRequest("there is no image: send it as the body, or as a form's file")
    return name, data
