"""Who may use the server. One guard stands before every route and the socket.

On the loopback address, whoever is at this computer may. Off it, whoever has the key.
A page of another site never may.
"""

import ipaddress
import os
import secrets
from functools import cache
from http import HTTPStatus
from pathlib import Path
from urllib.parse import urlsplit

import platformdirs
import streamlit as st
from starlette.datastructures import MutableHeaders
from starlette.requests import HTTPConnection
from starlette.responses import JSONResponse, PlainTextResponse, Response
from starlette.types import ASGIApp, Message, Receive, Scope, Send
from starlette.websockets import WebSocketClose

from gridsight.files import writing

COOKIE = "gridsight-key"
COOKIE_SECONDS = 400 * 86_400  # the most that browsers keep one
KEY_BYTES = 16
NO_KEY = "the key is missing or old: open the link, or scan the code, that `gridsight serve` prints"
OTHER_HOST = "this server answers to localhost only: for other names, start it with --host 0.0.0.0"
OTHER_SITE = "a page of another site may not use Gridsight: open Gridsight's own address"


def is_loopback(host: str) -> bool:
    try:
        return ipaddress.ip_address(host).is_loopback
    except ValueError:
        return host == "localhost" or host.endswith(".localhost")


def key_file() -> Path:
    folder = os.environ.get("GRIDSIGHT_CONFIG") or platformdirs.user_config_dir("gridsight")
    return Path(folder, "key")


def stored_key(renew: bool = False) -> str:
    """It is made once and kept, so that a phone's bookmark outlasts a restart."""
    file = key_file()
    with writing(file):
        key = "" if renew or not file.exists() else file.read_text("ascii", "ignore").strip()
        if len(key) < KEY_BYTES:
            key = secrets.token_urlsafe(KEY_BYTES)
            file.parent.mkdir(parents=True, exist_ok=True)
            file.touch(0o600)
            file.write_text(key, "ascii")
    return key


@cache
def required_key() -> str | None:
    """None while the server listens on the loopback address alone."""
    return None if is_loopback(st.get_option("server.address") or "") else stored_key()


def offered_keys(request: HTTPConnection) -> list[str]:
    scheme, _, token = request.headers.get("authorization", "").partition(" ")
    bearer = token.strip() if scheme.lower() == "bearer" else ""
    return [request.query_params.get("key", ""), bearer, request.cookies.get(COOKIE, "")]


def refusal(request: HTTPConnection, key: str | None) -> tuple[HTTPStatus, str] | None:
    host, origin = request.headers.get("host", "").lower(), request.headers.get("origin")
    if origin is not None and origin.lower() not in (f"http://{host}", f"https://{host}"):
        return HTTPStatus.FORBIDDEN, OTHER_SITE
    if key is None:  # a site can point its own name at 127.0.0.1, but its Host gives it away
        return None if is_loopback(host_name(host)) else (HTTPStatus.FORBIDDEN, OTHER_HOST)
    if any(secrets.compare_digest(key.encode(), x.encode()) for x in offered_keys(request)):
        return None
    return HTTPStatus.UNAUTHORIZED, NO_KEY


def host_name(header: str) -> str:
    try:
        return urlsplit(f"//{header}").hostname or ""
    except ValueError:
        return ""


def refused(request: HTTPConnection, status: HTTPStatus, cause: str) -> ASGIApp:
    if request.scope["type"] == "websocket":
        return WebSocketClose()
    headers = {"WWW-Authenticate": "Bearer"} if status == HTTPStatus.UNAUTHORIZED else {}
    if "text/html" in request.headers.get("accept", ""):
        return PlainTextResponse(f"Gridsight: {cause}.", status, headers)
    return JSONResponse({"error": cause}, status, headers)


def cookie_header(key: str) -> str:
    response = Response()
    response.set_cookie(COOKIE, key, COOKIE_SECONDS, httponly=True, samesite="lax")
    return response.headers["set-cookie"]


class Guard:
    def __init__(self, app: ASGIApp) -> None:
        self.app = app

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] == "lifespan":
            return await self.app(scope, receive, send)
        request, key = HTTPConnection(scope), required_key()
        if denial := refusal(request, key):
            return await refused(request, *denial)(scope, receive, send)

        async def send_with_headers(message: Message) -> None:
            if message["type"] == "http.response.start":
                headers = MutableHeaders(scope=message)
                headers.append("Content-Security-Policy", "frame-ancestors 'self'")
                if key and "key" in request.query_params:
                    headers.append("Set-Cookie", cookie_header(key))
            await send(message)

        return await self.app(scope, receive, send_with_headers)
